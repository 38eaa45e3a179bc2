/* Works out the colours that each pixel of a draw list's frame may have, a strip of rows at a time, so that memory does
 * not grow with the frame. Only sampled targets are kept whole: a lowest and a highest colour for each texel drawn. */
#ifndef GF_VERIFY_DERIVE_H
#define GF_VERIFY_DERIVE_H

#include "verify/triangle.h"

/* Buffers that are kept from one frame to the next. Zero is ready for use. */
typedef struct gf_deriver {
    gf_pixels pixels;
    gf_arena arena;
    gf_packed_range *spare; /* a target's, since fresh memory costs more than a sample of its texels does */
    size_t spare_count;
    gf_recorded_primitive omitted; /* unless 0: leaves out the points, or the lines, that coverage.c judges */
    const int64_t *followed;       /* goes with that, and is as in gf_stroke_findings */
    /* Unless 0, only some of the conformant colours are derived. Each of the low four bits is for one texel in every
     * 2x2 of a target, and says which of its candidates that keeps. The lowest two also say which way a nearest filter
     * goes in a tie. */
    int tie_break;
} gf_deriver;

/* Of a draw of that pass, without its texels. */
gf_draw_context gf_draw_context_of(const gf_draw_list *list, const gf_pass_desc *pass, size_t number,
                                   const gf_tolerance *tolerance);

/* Returns false to be given no more strips. */
typedef bool gf_strip_callback(void *context, const gf_strip *strip);

/* Passes the frame to `on_strip`, in strips of whole rows, from the top. Only the wanted pixels are derived, and of
 * other targets only the texels that those read. */
gf_status gf_derive(gf_deriver *deriver, const gf_draw_list *list, const gf_tolerance *tolerance, const gf_mask *wanted,
                    gf_strip_callback *on_strip, void *context, gf_error *error);

void gf_deriver_free(gf_deriver *deriver);

#endif
