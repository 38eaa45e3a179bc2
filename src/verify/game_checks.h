/* What a recorded game's frame needs besides a verdict on each pixel: how many of them are unknown, and why; and
 * whether its lines are there and no thicker than they may be, since no one pixel of a line has to be. */
#ifndef GF_VERIFY_GAME_CHECKS_H
#define GF_VERIFY_GAME_CHECKS_H

#include "verify/coverage.h"
#include "verify/range/recorded.h"
#include "verify/range/sample.h"
#include "verify/traits.h"

typedef struct gf_line_faults {
    size_t count;
    gf_area box;
    int x, y; /* the first, from the top left */
} gf_line_faults;

typedef struct gf_game_findings {
    struct {
        size_t pixels;
        const char *why; /* the list's own text */
    } unknown[GF_UNKNOWNS];
    gf_line_faults gaps;   /* places where a line has no pixel */
    gf_line_faults excess; /* and where it has too many */
    gf_coverage coverage;
} gf_game_findings;

/* `frame` is the picture that is judged and `drawn` the CPU's, both of the list's size. Alpha is not looked at. */
gf_status gf_check_game_frame(const gf_draw_list *list, const gf_image *frame, const gf_image *drawn, gf_traits traits,
                              gf_game_findings *out, gf_error *error);

#endif
