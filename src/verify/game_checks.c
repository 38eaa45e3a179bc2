#include "verify/game_checks.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "verify/verdict.h"

typedef struct checker {
    int width;
    gf_stroke_check *strokes; /* NULL if they need none */
    gf_game_findings *findings;
} checker;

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
    for (int row = strip->area.bottom; row < strip->area.top; row++)
        for (int x = 0; (x = gf_mask_next(strip->wanted, x, row, self->width)) < self->width; x++) {
            size_t at = gf_strip_at(strip, x, row);
            gf_unknown unknown = gf_pixel_unknown(&strip->pixels, at);
            if (unknown && is_wide(gf_pixel_hull(&strip->pixels, at)))
                self->findings->unknown[unknown].pixels++;
            if (self->strokes)
                gf_stroke_check_add(self->strokes, strip, x, row);
        }
    return true;
}

static gf_status check_strokes_and_unknowns(const gf_draw_list *list, const gf_image *frame, const gf_image *drawn,
                                            gf_traits traits, gf_game_findings *out, gf_error *error)
{
    const gf_tolerance tolerance = gf_traits_tolerance(traits);
    checker self = {.width = frame->width, .findings = out};
    GF_TRY(gf_stroke_check_begin(list, frame, drawn, &tolerance, &self.strokes, error));
    const bool has_unknown = gf_has_unknown_draws(list);
    if (!self.strokes && !has_unknown)
        return GF_OK;
    const gf_mask *wanted = has_unknown ? NULL : gf_stroke_check_wanted(self.strokes);
    gf_deriver deriver = {0};
    gf_status status = gf_derive(&deriver, list, &tolerance, wanted, check_strip, &self, error);
    gf_deriver_free(&deriver);
    if (status == GF_OK && self.strokes)
        status = gf_stroke_check_conclude(self.strokes, &out->strokes, error);
    gf_stroke_check_destroy(self.strokes);
    return status;
}

gf_status gf_check_game_frame(const gf_draw_list *list, const gf_image *frame, const gf_image *drawn, gf_traits traits,
                              gf_game_findings *out, gf_error *error)
{
    bool has_lines = false, has_points = false;
    *out = (gf_game_findings){0};
    for (const gf_draw *draw = list->draws; draw < list->draws + list->draw_count; draw++) {
        has_lines |= gf_primitive_of(draw) == GF_LINES;
        has_points |= gf_primitive_of(draw) == GF_POINTS;
        if (draw->origin.recorded)
            out->unknown[draw->origin.recorded->unknown].why = draw->origin.recorded->why_unknown;
    }
    int64_t *followed = out->strokes.followed = gf_alloc(list->draw_count, sizeof *followed);
    if (!followed)
        return gf_fail_memory(error);
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = check_strokes_and_unknowns(list, frame, drawn, traits, out, error);
    if (status == GF_OK && has_lines)
        status = gf_compare_coverage(list, GF_LINES, followed, frame, drawn, traits, &out->coverage, error);
    if (status == GF_OK && has_points)
        status = gf_compare_coverage(list, GF_POINTS, followed, frame, drawn, traits, &out->coverage, error);
    gf_float_mode_leave(callers);
    gf_free(followed);
    out->strokes.followed = NULL;
    return status;
}
