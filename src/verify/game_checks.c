#include "verify/game_checks.h"

#include "base/float_mode.h"
#include "render/image/image.h"
#include "verify/primitives.h"
#include "verify/verdict.h"

/* What a pixel's colour shows, beside the GF_LINE_DUE_ bits: that no line reached it, though one might have; or that
 * the only line that might have, did. */
enum { MISSED = 64, DRAWN = 128 };

typedef struct checker {
    const gf_draw_list *list;
    const gf_image *frame, *drawn;
    gf_tolerance tolerance;
    gf_mask wanted;
    uint8_t *lines; /* for each pixel, from the top; NULL if there is no line */
    gf_game_findings *findings;
} checker;

static bool holds(gf_packed_range range, const uint8_t *color)
{
    for (int channel = 0; channel < 3; channel++)
        if (color[channel] < range[GF_LOW + channel] || color[channel] > range[GF_HIGH + channel])
            return false;
    return true;
}

static uint8_t find_lines(const gf_pixels *pixels, size_t at, const uint8_t *color)
{
    unsigned possible = 0, shown_by_any = 0, shown_by_all = ~0u;
    for (int i = 0; i <= pixels->other_count[at]; i++) {
        const gf_candidate *candidate = gf_pixel_candidate(pixels, at, i);
        possible |= candidate->line;
        if (holds(candidate->color, color)) {
            shown_by_any |= candidate->line;
            shown_by_all &= candidate->line;
        }
    }
    if (shown_by_any & GF_LINE_REACHED)
        return shown_by_all & GF_LINE_SURE && !(possible & GF_LINE_TWICE) ? DRAWN : 0;
    unsigned due = shown_by_all & possible & (GF_LINE_DUE_IN_ROW | GF_LINE_DUE_IN_COLUMN);
    return possible & GF_LINE_REACHED ? (uint8_t)(MISSED | due) : 0;
}

static bool is_wide(gf_range range)
{
    for (int channel = 0; channel < 3; channel++)
        if (range[GF_HIGH + channel] - range[GF_LOW + channel] > GF_WIDE_LEVELS)
            return true;
    return false;
}

static bool check_strip(void *context, const gf_strip *strip)
{
    const checker *self = context;
    for (int row = strip->area.bottom, width = self->frame->width; row < strip->area.top; row++)
        for (int x = 0, y = self->frame->height - 1 - row; (x = gf_mask_next(strip->wanted, x, row, width)) < width;
             x++) {
            size_t at = gf_strip_at(strip, x, row);
            gf_unknown unknown = gf_pixel_unknown(&strip->pixels, at);
            if (unknown && is_wide(gf_pixel_hull(&strip->pixels, at)))
                self->findings->unknown[unknown].pixels++;
            if (self->lines)
                self->lines[y * width + x] = find_lines(&strip->pixels, at, gf_image_at(self->frame, x, y));
        }
    return true;
}

static void add_fault(const checker *self, gf_line_faults *faults, int x, int y)
{
    int row = self->frame->height - 1 - y;
    faults->box = gf_area_around(faults->box, (gf_area){x, row, x + 1, row + 1});
    if (faults->count++ == 0) {
        faults->x = x;
        faults->y = y;
    }
}

static void count_gaps(const checker *self)
{
    for (int y = 1, width = self->frame->width; y < self->frame->height - 1; y++)
        for (int x = 1; x < width - 1; x++) {
            const uint8_t *at = &self->lines[y * width + x];
            if ((*at & GF_LINE_DUE_IN_ROW && at[-1] & at[1] & MISSED) ||
                (*at & GF_LINE_DUE_IN_COLUMN && at[-width] & at[width] & MISSED))
                add_fault(self, &self->findings->gaps, x, y);
        }
}

static bool differs(const checker *self, int x, int y)
{
    return memcmp(gf_image_at(self->frame, x, y), gf_image_at(self->drawn, x, y), 3) != 0;
}

static void want_if_it_differs(void *context, gf_area section, int most)
{
    (void)most;
    const checker *self = context;
    bool is_wanted = false;
    for (int row = section.bottom; row < section.top; row++)
        for (int x = section.left; x < section.right; x++)
            is_wanted |= differs(self, x, self->frame->height - 1 - row);
    for (int row = section.bottom; is_wanted && row < section.top; row++)
        for (int x = section.left; x < section.right; x++)
            gf_mask_add(&self->wanted, x, row);
}

static void count_excess(void *context, gf_area section, int most)
{
    const checker *self = context;
    int count = 0, extra_x = -1, extra_y = -1;
    for (int y = self->frame->height - section.top; y < self->frame->height - section.bottom; y++)
        for (int x = section.left; x < section.right; x++) {
            if (!(self->lines[y * self->frame->width + x] & DRAWN))
                continue;
            count++;
            if (differs(self, x, y)) {
                extra_x = x;
                extra_y = y;
            }
        }
    if (count > most && extra_x >= 0)
        add_fault(self, &self->findings->excess, extra_x, extra_y);
}

/* Those drawn in the window since it was last cleared whole. One whose pixels may be discarded is not `plain`, and
 * what shows beside it may be another line's. */
static void visit_lines(checker *self, bool plain_only, gf_section_callback *visit)
{
    const gf_draw_list *list = self->list;
    for (size_t p = list->pass_count; p-- > 0;) {
        const gf_pass *pass = &list->passes[p];
        if (pass->desc.target != GF_TARGET_FRAME)
            continue;
        for (size_t number = pass->first_draw; number < pass->first_draw + pass->draw_count; number++) {
            gf_draw_context context = gf_draw_context_of(list, &pass->desc, number, &self->tolerance);
            if (gf_primitive_of(context.draw) != GF_LINES ||
                (plain_only && (context.state.alpha_func != GF_FUNC_ALWAYS || context.draw->origin.recorded->unknown)))
                continue;
            for (size_t line = 0; line < context.draw->desc.index_count / GF_LINES; line++)
                gf_line_visit_sections(&context, line, visit, self);
        }
        if (pass->desc.clear)
            return;
    }
}

static gf_status check_lines_and_unknowns(checker *self, bool derives_all, gf_error *error)
{
    if (!derives_all) {
        GF_TRY(gf_mask_init(&self->wanted, self->frame->width, self->frame->height, error));
        visit_lines(self, false, want_if_it_differs);
    }
    gf_deriver deriver = {0};
    gf_status status =
        gf_derive(&deriver, self->list, &self->tolerance, derives_all ? NULL : &self->wanted, check_strip, self, error);
    gf_deriver_free(&deriver);
    if (status == GF_OK && self->lines) {
        count_gaps(self);
        visit_lines(self, true, count_excess);
    }
    return status;
}

gf_status gf_check_game_frame(const gf_draw_list *list, const gf_image *frame, const gf_image *drawn, gf_traits traits,
                              gf_game_findings *out, gf_error *error)
{
    bool has_lines = false, has_points = false, has_unknown = gf_has_unknown_draws(list);
    *out = (gf_game_findings){0};
    for (const gf_draw *draw = list->draws; draw < list->draws + list->draw_count; draw++) {
        has_lines |= gf_primitive_of(draw) == GF_LINES;
        has_points |= gf_primitive_of(draw) == GF_POINTS;
        if (draw->origin.recorded)
            out->unknown[draw->origin.recorded->unknown].why = draw->origin.recorded->why_unknown;
    }
    if (!has_lines && !has_points && !has_unknown)
        return GF_OK;
    checker self = {
        .list = list, .frame = frame, .drawn = drawn, .tolerance = gf_traits_tolerance(traits), .findings = out};
    if (has_lines && !(self.lines = gf_alloc((size_t)frame->width, (size_t)frame->height)))
        return gf_fail_memory(error);
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = has_lines || has_unknown ? check_lines_and_unknowns(&self, has_unknown, error) : GF_OK;
    if (status == GF_OK && has_lines)
        status = gf_compare_coverage(list, GF_LINES, frame, drawn, traits, &out->coverage, error);
    if (status == GF_OK && has_points)
        status = gf_compare_coverage(list, GF_POINTS, frame, drawn, traits, &out->coverage, error);
    gf_float_mode_leave(callers);
    gf_mask_free(&self.wanted);
    gf_free(self.lines);
    return status;
}
