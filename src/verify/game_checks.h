/* What a recorded game's frame needs besides a verdict on each pixel: how many of them are unknown, and why; and
 * whether its lines and points are there. */
#ifndef GF_VERIFY_GAME_CHECKS_H
#define GF_VERIFY_GAME_CHECKS_H

#include "verify/coverage.h"
#include "verify/range/recorded.h"
#include "verify/strokes.h"
#include "verify/traits.h"

typedef struct gf_game_findings {
    struct {
        size_t pixels;
        const char *why; /* the list's own text */
    } unknown[GF_UNKNOWNS];
    gf_stroke_findings strokes;
    gf_coverage coverage;
} gf_game_findings;

/* `frame` is the picture that is judged and `drawn` the CPU's, both of the list's size. Alpha is not looked at. */
gf_status gf_check_game_frame(const gf_draw_list *list, const gf_image *frame, const gf_image *drawn, gf_traits traits,
                              gf_game_findings *out, gf_error *error);

#endif
