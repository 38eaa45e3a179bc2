/* One play of a source: the hash of each frame, and the images that would be costly to get again. */
#ifndef GF_ORACLE_GOLDEN_SUM_BUILDER_H
#define GF_ORACLE_GOLDEN_SUM_BUILDER_H

#include "oracle/golden/sum.h"
#include "oracle/runner/runner.h"

/* Of a sequential source, the captured frames are kept and this many bad ones, as far as a fixed memory allows. */
enum { GF_MOST_BAD_FRAMES_KEPT = 8 };

/* Set the first three fields, and zero the rest. */
typedef struct gf_sum_builder {
    gf_worker *worker;
    gf_source *source;
    const gf_sum *stored; /* what tells the bad frames; may be NULL */

    gf_sum sum;
    gf_image **kept; /* for each frame, of a sequential source; NULL where there is none */
    size_t kept_bytes;
    int bad_frames;
} gf_sum_builder;

/* Draws on the CPU each frame that is `wanted`, or all if that is NULL, and puts its hash in the sum. */
gf_status gf_sum_builder_play(gf_sum_builder *builder, const bool *wanted, gf_error *error);

/* Adds the rest of a frames.sum, which only explains. A case that passes never needs it. All frames must be played. */
gf_status gf_sum_builder_complete(gf_sum_builder *builder, gf_error *error);

/* A frame that was played, as it was then. *out lasts as gf_worker_draw's does. */
gf_status gf_sum_builder_image(gf_sum_builder *builder, int frame, const gf_image **out, gf_error *error);

/* Whether gf_sum_builder_image gives that frame without starting a sequential source again. */
static inline bool gf_sum_builder_has_image(const gf_sum_builder *builder, int frame)
{
    return !builder->kept || builder->kept[frame];
}

void gf_sum_builder_free(gf_sum_builder *builder);

#endif
