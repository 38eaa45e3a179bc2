/* Derives what each pixel of a draw list's frame may hold, a strip at a time, so that memory does not grow with the
 * frame. Only the targets that are sampled are kept whole, at eight bytes for each pixel that was drawn on. */
#ifndef GF_ORACLE_VERIFY_DERIVE_H
#define GF_ORACLE_VERIFY_DERIVE_H

#include "oracle/verify/triangle.h"

/* Buffers that are kept from one frame to the next. Zero is ready for use. */
typedef struct gf_deriver {
    gf_pixels pixels;
    gf_arena arena;
} gf_deriver;

typedef void gf_strip_taker(void *context, const gf_strip *strip);

/* Gives `take` the whole frame, in strips of whole rows, from the top. */
gf_status gf_derive(gf_deriver *deriver, const gf_draw_list *list, const gf_law *law, gf_strip_taker *take,
                    void *context, gf_error *error);

void gf_deriver_free(gf_deriver *deriver);

#endif
