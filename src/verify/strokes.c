#include "verify/strokes.h"

#include "base/error.h"
#include "render/image/image.h"
#include "verify/derive.h"
#include "verify/primitives.h"

/* What a colour shows, beside the GF_STROKE_DUE_ bits: that no stroke reached the place, though one might have; or that
 * the only one that might have, did. The last says that the CPU's colour is another. */
enum { MISSED = 32, DRAWN = 64, DIFFERS = 128 };

/* Of a pixel of the window, or of a texel. */
typedef struct sighting {
    uint16_t x, y; /* where the frame shows it, from the top left */
    uint8_t shown;
} sighting;

struct gf_stroke_check {
    const gf_draw_list *list;
    const gf_image *frame, *drawn;
    const gf_tolerance *tolerance;
    gf_mask wanted;
    bool wants_all, lacks_memory;
    size_t window;        /* the number of its last pass */
    sighting **sightings; /* for each pass: NULL, or those of the picture that it ends in, from the bottom */
};

/* One picture, as its strokes are gone through. */
typedef struct picture {
    gf_stroke_check *check;
    const sighting *sightings;
    int width, height;
    gf_stroke_findings *findings;
    size_t draw;
    const sighting *last_missed;
} picture;

typedef void stroke_callback(picture *self, const gf_draw_context *context, size_t stroke);

/* Those on a pass's target, from when it was last cleared whole. One whose pixels may be discarded is not `plain`, and
 * what shows beside it may be another's. */
static void visit_strokes(picture *self, size_t last_pass, bool plain_only, stroke_callback *visit)
{
    const gf_draw_list *list = self->check->list;
    for (size_t p = last_pass + 1; p-- > 0;) {
        const gf_pass *pass = &list->passes[p];
        if (pass->desc.target != list->passes[last_pass].desc.target)
            continue;
        for (size_t number = pass->first_draw; number < pass->first_draw + pass->draw_count; number++) {
            gf_draw_context context = gf_draw_context_of(list, &pass->desc, number, self->check->tolerance);
            if (!gf_is_stroked(context.draw) ||
                (plain_only && (context.state.alpha_func != GF_FUNC_ALWAYS || context.draw->origin.recorded->unknown)))
                continue;
            for (size_t i = 0; i < context.draw->desc.index_count / gf_primitive_of(context.draw); i++)
                visit(self, &context, i);
        }
        if (pass->desc.clear)
            return;
    }
}

static bool differs(const gf_stroke_check *check, int x, int row)
{
    int y = check->frame->height - 1 - row;
    return memcmp(gf_image_at(check->frame, x, y), gf_image_at(check->drawn, x, y), 3) != 0;
}

static bool differs_in(const gf_stroke_check *check, gf_area area)
{
    for (int row = area.bottom; row < area.top; row++)
        for (int x = area.left; x < area.right; x++)
            if (differs(check, x, row))
                return true;
    return false;
}

static void want_if_it_differs(void *context, gf_area area, int most)
{
    (void)most;
    const gf_stroke_check *check = context;
    if (!differs_in(check, area))
        return;
    for (int row = area.bottom; row < area.top; row++)
        for (int x = area.left; x < area.right; x++)
            gf_mask_add(&check->wanted, x, row);
}

static void want_stroke(picture *self, const gf_draw_context *context, size_t stroke)
{
    if (gf_primitive_of(context->draw) == GF_LINES)
        gf_line_visit_sections(context, stroke, want_if_it_differs, self->check);
    want_if_it_differs(self->check, gf_small_stroke_area(context, stroke), 0);
}

static bool has_strokes_off_screen(const gf_draw_list *list)
{
    for (const gf_pass *pass = list->passes; pass < list->passes + list->pass_count; pass++)
        for (size_t i = 0; i < pass->draw_count && pass->desc.target != GF_TARGET_FRAME; i++)
            if (gf_is_stroked(&list->draws[pass->first_draw + i]))
                return true;
    return false;
}

gf_status gf_stroke_check_begin(const gf_draw_list *list, const gf_image *frame, const gf_image *drawn,
                                const gf_tolerance *tolerance, gf_stroke_check **out, gf_error *error)
{
    gf_stroke_check check = {.list = list, .frame = frame, .drawn = drawn, .tolerance = tolerance};
    *out = NULL;
    if (!gf_has_strokes(list) || !differs_in(&check, (gf_area){0, 0, frame->width, frame->height}))
        return GF_OK;
    for (size_t p = 0; p < list->pass_count; p++)
        check.window = list->passes[p].desc.target == GF_TARGET_FRAME ? p : check.window;
    /* A target may show anywhere in the frame. */
    check.wants_all = has_strokes_off_screen(list);
    GF_TRY(gf_mask_init(&check.wanted, frame->width, frame->height, error));
    if (!check.wants_all)
        visit_strokes(&(picture){.check = &check}, check.window, false, want_stroke);
    check.sightings = gf_alloc(list->pass_count, sizeof(sighting *));
    if (!check.sightings || !(*out = gf_alloc(1, sizeof **out))) {
        gf_free(check.sightings);
        gf_mask_free(&check.wanted);
        return gf_fail_memory(error);
    }
    **out = check;
    return GF_OK;
}

const gf_mask *gf_stroke_check_wanted(const gf_stroke_check *check)
{
    return check->wants_all ? NULL : &check->wanted;
}

static bool holds(gf_packed_range range, const uint8_t *color)
{
    for (int channel = 0; channel < 3; channel++)
        if (color[channel] < range[GF_LOW + channel] || color[channel] > range[GF_HIGH + channel])
            return false;
    return true;
}

static unsigned shown_by(const gf_pixels *pixels, size_t at, const uint8_t *color)
{
    unsigned possible = gf_pixel_strokes(pixels, at), by_any = 0, by_all = ~0u;
    if (!(possible & GF_STROKE_REACHED))
        return 0;
    for (int i = 0; i <= pixels->other_count[at]; i++) {
        const gf_candidate *candidate = gf_pixel_candidate(pixels, at, i);
        if (holds(candidate->color, color)) {
            by_any |= candidate->stroke;
            by_all &= candidate->stroke;
        }
    }
    if (by_any & GF_STROKE_REACHED)
        return by_all & GF_STROKE_SURE && !(possible & GF_STROKE_TWICE) ? DRAWN : 0;
    return MISSED | (by_all & possible & (GF_STROKE_DUE_IN_ROW | GF_STROKE_DUE_IN_COLUMN));
}

static gf_target_size size_after(const gf_stroke_check *check, size_t pass)
{
    return check->list->targets[check->list->passes[pass].desc.target];
}

void gf_stroke_check_add(gf_stroke_check *check, const gf_strip *strip, int x, int row)
{
    const size_t at = gf_strip_at(strip, x, row);
    const int y = check->frame->height - 1 - row;
    const unsigned shown = shown_by(&strip->pixels, at, gf_image_at(check->frame, x, y));
    if (!shown)
        return;
    gf_stroke_owner owner = strip->pixels.owners[at];
    if (!owner.passes)
        owner = (gf_stroke_owner){(uint32_t)check->window + 1, (uint16_t)x, (uint16_t)row};
    const gf_target_size size = size_after(check, owner.passes - 1);
    sighting **all = &check->sightings[owner.passes - 1];
    if (!*all && !(*all = gf_alloc((size_t)size.width * (size_t)size.height, sizeof **all))) {
        check->lacks_memory = true;
        return;
    }
    sighting *seen = &(*all)[owner.y * size.width + owner.x];
    if (!(seen->shown & DIFFERS))
        *seen = (sighting){(uint16_t)x, (uint16_t)y, seen->shown};
    seen->shown |= (uint8_t)(shown | (differs(check, x, row) ? DIFFERS : 0));
}

static void add_fault(const picture *self, gf_stroke_faults *faults, const sighting *seen)
{
    int x = seen->x, y = seen->y, row = self->check->frame->height - 1 - y;
    faults->box = gf_area_around(faults->box, (gf_area){x, row, x + 1, row + 1});
    if (faults->count++ == 0 || y < faults->y || (y == faults->y && x < faults->x)) {
        faults->x = x;
        faults->y = y;
    }
}

static void count_gaps(const picture *self)
{
    for (int y = 1, width = self->width; y < self->height - 1; y++)
        for (int x = 1; x < width - 1; x++) {
            const sighting *at = &self->sightings[y * width + x];
            if ((at->shown & GF_STROKE_DUE_IN_ROW && at[-1].shown & at[1].shown & MISSED) ||
                (at->shown & GF_STROKE_DUE_IN_COLUMN && at[-width].shown & at[width].shown & MISSED))
                add_fault(self, &self->findings->gaps, at);
        }
}

static void count_excess(void *context, gf_area section, int most)
{
    const picture *self = context;
    const sighting *extra = NULL;
    int count = 0, unseen = 0;
    for (int y = section.top; y-- > section.bottom;)
        for (int x = section.left; x < section.right; x++) {
            const sighting *at = &self->sightings[y * self->width + x];
            count += (at->shown & DRAWN) != 0;
            unseen += !at->shown;
            extra = at->shown & DRAWN && at->shown & DIFFERS ? at : extra;
        }
    if (!gf_area_is_empty(section))
        self->findings->followed[self->draw] += unseen ? -1 : 1;
    if (count > most && extra)
        add_fault(self, &self->findings->excess, extra);
}

static bool is_missed(void *context, int x, int y)
{
    picture *self = context;
    const sighting *at = &self->sightings[y * self->width + x];
    if (at->shown & DIFFERS)
        self->last_missed = at;
    return at->shown & MISSED;
}

static void judge_stroke(picture *self, const gf_draw_context *context, size_t stroke)
{
    self->draw = context->number;
    if (gf_primitive_of(context->draw) == GF_LINES)
        gf_line_visit_sections(context, stroke, count_excess, self);
    self->last_missed = NULL;
    if (gf_small_stroke_is_missing(context, stroke, is_missed, self) && self->last_missed)
        add_fault(self, &self->findings->missing, self->last_missed);
}

gf_status gf_stroke_check_conclude(gf_stroke_check *check, gf_stroke_findings *out, gf_error *error)
{
    if (check->lacks_memory)
        return gf_fail_memory(error);
    for (size_t pass = 0; pass < check->list->pass_count; pass++) {
        const gf_target_size size = size_after(check, pass);
        picture self = {check, check->sightings[pass], size.width, size.height, out, 0, NULL};
        if (!self.sightings)
            continue;
        count_gaps(&self);
        visit_strokes(&self, pass, true, judge_stroke);
    }
    return GF_OK;
}

void gf_stroke_check_destroy(gf_stroke_check *check)
{
    if (!check)
        return;
    for (size_t pass = 0; pass < check->list->pass_count; pass++)
        gf_free(check->sightings[pass]);
    gf_free(check->sightings);
    gf_mask_free(&check->wanted);
    gf_free(check);
}
