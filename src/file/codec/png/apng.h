/* Writing an animated PNG that loops for ever, one frame at a time. */
#ifndef GF_FILE_CODEC_PNG_APNG_H
#define GF_FILE_CODEC_PNG_APNG_H

#include <goldframe/picture.h>

#include "base/buffer.h"

typedef struct gf_apng gf_apng;

/* Browsers show a frame of under 11 ms for 100 ms, so no animation is written to play faster than this. */
enum { GF_APNG_MAX_FPS = 90 };

/* Exactly `frame_count` frames of one size must follow. `fps` may be a fraction, such as 29.97. */
gf_status gf_apng_begin(const char *path, int frame_count, double fps, gf_save_alpha alpha, gf_apng **out,
                        gf_error *error);

/* A frame takes two steps, so that several can be compressed side by side: encode on any thread, into a buffer whose
 * contents it replaces, and add the results in order. */
gf_status gf_apng_encode(const gf_apng *apng, const gf_image *frame, gf_buffer *out, gf_error *error);
gf_status gf_apng_add_encoded(gf_apng *apng, const gf_buffer *encoded, gf_error *error);

/* Each frees the writer; the file appears only on commit. Abandon accepts NULL. */
gf_status gf_apng_commit(gf_apng *apng, gf_error *error);
void gf_apng_abandon(gf_apng *apng);

#endif
