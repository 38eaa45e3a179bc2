/* Reading all that a picture's file holds, to compare it: every frame of an animated PNG, and all 16 bits. */
#ifndef GF_FILE_CODEC_PNG_PICTURE_FRAMES_H
#define GF_FILE_CODEC_PNG_PICTURE_FRAMES_H

#include "render/image/image.h"

/* RGBA of 8 or 16 bits, as two images: the samples' high bytes, and their low ones. */
typedef struct gf_deep_image {
    gf_image *high, *low; /* `low` is NULL for 8 bits */
} gf_deep_image;

/* Of 65535, whatever the depth. `at` counts samples from the top left. */
static inline int gf_deep_sample(gf_deep_image image, size_t at)
{
    return image.high->pixels[at] << 8 | (image.low ? image.low : image.high)->pixels[at];
}

void gf_deep_image_free(gf_deep_image *image);

/* Where a frame of an animation goes, and what becomes of it. */
typedef struct gf_frame_control {
    uint32_t width, height, x, y;
    int dispose, blend;
} gf_frame_control;

typedef struct gf_picture_frames {
    int count;           /* 1 for a still picture */
    bool has_fallback;   /* an animation's picture for viewers that cannot play it is not its first frame */
    int number;          /* of the frame that was last read; -1 is that picture */
    double seconds;      /* for which it shows */
    gf_deep_image shown; /* as a viewer shows it, laid over the frames before */

    const uint8_t *data, *end, *next_chunk, *palette, *transparency;
    gf_frame_control control;
    gf_deep_image under; /* what the last frame covered, if that is to come back */
} gf_picture_frames;

/* Borrows the bytes, which may be of any format. Close it even after a failure. */
gf_status gf_picture_frames_open(const uint8_t *data, size_t size, gf_picture_frames *out, gf_error *error);
void gf_picture_frames_close(gf_picture_frames *frames);

/* Call it while `number` is below `count - 1`. */
gf_status gf_picture_frames_next(gf_picture_frames *frames, gf_error *error);

#endif
