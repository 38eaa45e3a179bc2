#include "verify/survey.h"

#include "base/float_mode.h"
#include "render/image/image.h"
#include "verify/verdict.h"

/* Beside the GF_LINE_DUE_ bits: a line might have reached the pixel, and its colour shows that none did. */
enum { MISSED = 8 };

typedef struct surveyor {
    const gf_image *frame;
    uint8_t *lines; /* for each pixel, from the top; NULL if there is no line */
    gf_survey *survey;
} surveyor;

static bool holds(gf_packed_range range, const uint8_t *color)
{
    for (int channel = 0; channel < 3; channel++)
        if (color[channel] < range[GF_LOW + channel] || color[channel] > range[GF_HIGH + channel])
            return false;
    return true;
}

static uint8_t find_miss(const gf_pixels *pixels, size_t at, const uint8_t *color)
{
    unsigned possible = 0, due = GF_LINE_DUE_IN_ROW | GF_LINE_DUE_IN_COLUMN;
    for (int i = 0; i <= pixels->other_count[at]; i++) {
        const gf_candidate *candidate = gf_pixel_candidate(pixels, at, i);
        possible |= candidate->line;
        if (!holds(candidate->color, color))
            continue;
        if (candidate->line & GF_LINE_REACHED)
            return 0;
        due &= candidate->line;
    }
    return possible & GF_LINE_REACHED ? (uint8_t)(MISSED | (due & possible)) : 0;
}

static bool is_wide(gf_range range)
{
    for (int channel = 0; channel < 3; channel++)
        if (range[GF_HIGH + channel] - range[GF_LOW + channel] > GF_WIDE_LEVELS)
            return true;
    return false;
}

static bool survey_strip(void *context, const gf_strip *strip)
{
    const surveyor *self = context;
    for (int row = strip->area.bottom, width = self->frame->width; row < strip->area.top; row++)
        for (int x = 0, y = self->frame->height - 1 - row; (x = gf_mask_next(strip->wanted, x, row, width)) < width;
             x++) {
            size_t at = gf_strip_at(strip, x, row);
            gf_unknown unknown = gf_pixel_unknown(&strip->pixels, at);
            if (unknown && is_wide(gf_pixel_hull(&strip->pixels, at)))
                self->survey->unknown[unknown].pixels++;
            if (self->lines)
                self->lines[y * width + x] = find_miss(&strip->pixels, at, gf_image_at(self->frame, x, y));
        }
    return true;
}

static void count_gaps(const surveyor *self)
{
    gf_survey *survey = self->survey;
    for (int y = 1, width = self->frame->width; y < self->frame->height - 1; y++)
        for (int x = 1; x < width - 1; x++) {
            const uint8_t *at = &self->lines[y * width + x];
            bool is_gap = (*at & GF_LINE_DUE_IN_ROW && at[-1] && at[1]) ||
                          (*at & GF_LINE_DUE_IN_COLUMN && at[-width] && at[width]);
            if (!is_gap)
                continue;
            int row = self->frame->height - 1 - y;
            survey->gaps = gf_area_around(survey->gaps, (gf_area){x, row, x + 1, row + 1});
            if (survey->line_gaps++ == 0) {
                survey->gap_x = x;
                survey->gap_y = y;
            }
        }
}

/* A gap differs from the CPU's picture, and shows in the pixels beside it. */
static gf_status want_differences(const gf_image *frame, const gf_image *drawn, gf_mask *wanted, gf_error *error)
{
    GF_TRY(gf_mask_init(wanted, frame->width, frame->height, error));
    for (int y = 1; y < frame->height - 1; y++)
        for (int x = 1; x < frame->width - 1; x++)
            for (int step = -1; step <= 1 && memcmp(gf_image_at(frame, x, y), gf_image_at(drawn, x, y), 3) != 0;
                 step++) {
                gf_mask_add(wanted, x + step, frame->height - 1 - y);
                gf_mask_add(wanted, x, frame->height - 1 - y + step);
            }
    return GF_OK;
}

static gf_status derive(const gf_draw_list *list, gf_traits traits, const gf_mask *wanted, surveyor *self,
                        gf_error *error)
{
    gf_deriver deriver = {0};
    gf_tolerance tolerance = gf_traits_tolerance(traits);
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = gf_derive(&deriver, list, &tolerance, wanted, survey_strip, self, error);
    gf_float_mode_leave(callers);
    gf_deriver_free(&deriver);
    if (status == GF_OK && self->lines)
        count_gaps(self);
    return status;
}

gf_status gf_survey_frame(const gf_draw_list *list, const gf_image *frame, const gf_image *drawn, gf_traits traits,
                          gf_survey *out, gf_error *error)
{
    bool has_lines = false, has_unknown = gf_has_unknown_draws(list);
    *out = (gf_survey){0};
    for (const gf_draw *draw = list->draws; draw < list->draws + list->draw_count; draw++) {
        has_lines |= gf_primitive_of(draw) == GF_LINES;
        if (draw->origin.recorded)
            out->unknown[draw->origin.recorded->unknown].why = draw->origin.recorded->why_unknown;
    }
    if (!has_lines && !has_unknown)
        return GF_OK;
    surveyor self = {.frame = frame, .survey = out};
    if (has_lines && !(self.lines = gf_alloc((size_t)frame->width, (size_t)frame->height)))
        return gf_fail_memory(error);
    gf_mask wanted = {0};
    gf_status status = has_unknown ? GF_OK : want_differences(frame, drawn, &wanted, error);
    if (status == GF_OK)
        status = derive(list, traits, has_unknown ? NULL : &wanted, &self, error);
    gf_mask_free(&wanted);
    gf_free(self.lines);
    return status;
}
