/* strokes.c cannot tell the thickness of a short line, nor follow a point or a line through a target that is shrunk. So
 * those are judged by area: a renderer may move them, but covers about as much as the CPU does. */
#ifndef GF_VERIFY_COVERAGE_H
#define GF_VERIFY_COVERAGE_H

#include "verify/range/recorded.h"
#include "verify/traits.h"

typedef struct gf_coverage_fault {
    size_t pixels; /* 0 if they are too few to tell */
    int x, y;      /* the first, from the top left */
} gf_coverage_fault;

typedef struct gf_coverage {
    gf_coverage_fault missing, excess;
} gf_coverage;

/* Adds the faults of the points, or of the lines, to *out. `frame` has no bad pixel under `traits`, and `drawn` is the
 * CPU's picture. Alpha is not looked at. `followed` is as in gf_stroke_findings. */
gf_status gf_compare_coverage(const gf_draw_list *list, gf_recorded_primitive kind, const int64_t *followed,
                              const gf_image *frame, const gf_image *drawn, gf_traits traits, gf_coverage *out,
                              gf_error *error);

#endif
