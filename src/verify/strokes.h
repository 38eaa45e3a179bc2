/* No one pixel of a line or of a small point has to be drawn, but each must be somewhere, and a line no thicker than it
 * may be. The frame's colours tell which pixels they reached, of the window and of the targets that show in it. */
#ifndef GF_VERIFY_STROKES_H
#define GF_VERIFY_STROKES_H

#include "verify/triangle.h"

typedef struct gf_stroke_faults {
    size_t count;
    gf_area box; /* in the frame */
    int x, y;    /* the first, from the top left */
} gf_stroke_faults;

typedef struct gf_stroke_findings {
    gf_stroke_faults gaps;    /* places where a line has no pixel */
    gf_stroke_faults excess;  /* and where it has too many */
    gf_stroke_faults missing; /* points and short lines that have none at all */

    /* For each draw, from zero: above it if the frame shows most of its lines plainly enough for those checks. */
    int64_t *followed;
} gf_stroke_findings;

typedef struct gf_stroke_check gf_stroke_check;

/* `frame` is the picture that is judged and `drawn` the CPU's. *out is NULL if no stroke can differ between them. */
gf_status gf_stroke_check_begin(const gf_draw_list *list, const gf_image *frame, const gf_image *drawn,
                                const gf_tolerance *tolerance, gf_stroke_check **out, gf_error *error);

/* The pixels of the frame that must be derived and added. */
const gf_mask *gf_stroke_check_wanted(const gf_stroke_check *check);

void gf_stroke_check_add(gf_stroke_check *check, const gf_strip *strip, int x, int row);
gf_status gf_stroke_check_conclude(gf_stroke_check *check, gf_stroke_findings *out, gf_error *error);
void gf_stroke_check_destroy(gf_stroke_check *check);

#endif
