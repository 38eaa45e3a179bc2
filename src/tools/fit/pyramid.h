/* Some frames at several resolutions. The coarse ones still overlap where a picture has moved far, and so show a search
 * which way to go. All of it is in whole numbers, so that a search takes the same path on every machine. */
#ifndef GF_TOOLS_FIT_PYRAMID_H
#define GF_TOOLS_FIT_PYRAMID_H

#include <goldframe/image.h>

/* Each level has half the width and height of the one before it, and the first has half of a frame's. */
enum { GF_PYRAMID_LEVELS = 5 };

typedef struct gf_pyramid {
    int width, height; /* of a frame */
    int16_t
        *levels[GF_PYRAMID_LEVELS]; /* four lanes a pixel: three colours, times 4, and the activity; frame by frame */
    size_t lengths[GF_PYRAMID_LEVELS];
} gf_pyramid;

/* Free it even if this fails. */
gf_status gf_pyramid_create(int width, int height, size_t frame_count, gf_pyramid *out, gf_error *error);
void gf_pyramid_free(gf_pyramid *pyramid);

/* `still` has one frame: the scene before anything moves. From the second level on, a pixel's activity is how far it is
 * from that. Waves that are out of phase have much the same activity, so they count as nearer than no waves at all.
 * With NULL there is none. */
void gf_pyramid_set_frame(gf_pyramid *pyramid, size_t index, const gf_image *frame, const gf_pyramid *still);

/* The sum, over one level, of (a - origin) * (b - origin). */
double gf_pyramid_product(const gf_pyramid *a, const gf_pyramid *b, const gf_pyramid *origin, int level);

/* The sum of one frame's activity, of which a pixel adds at most `most`. */
double gf_pyramid_activity(const gf_pyramid *pyramid, size_t index, int most);

/* How unlike the first frames of two pyramids are, in ways that other random numbers would change little: in the
 * amount of activity and of its edges; in which columns those edges lie; and in which rows. */
enum { GF_STATISTICS = 3 };
void gf_pyramid_compare_statistics(const gf_pyramid *a, const gf_pyramid *b, double misses[GF_STATISTICS]);

#endif
