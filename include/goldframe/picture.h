/* Images to and from picture files. */
#ifndef GOLDFRAME_PICTURE_H
#define GOLDFRAME_PICTURE_H

#include "image.h"

/* Reads a PNG, JPEG, WebP, TGA, BMP, PVR, PKM, DDS or KTX file, bare, .gz or .ccz, whatever its name. The pixels are
 * the file's own: not premultiplied, with no gamma, colour profile or EXIF rotation applied; 16-bit samples keep their
 * high byte. `has_alpha`, which may be NULL, says whether the file has an alpha channel or a tRNS chunk. The caller
 * frees *out with gf_image_destroy. */
GF_API gf_status gf_image_load(const char *path, gf_image **out, bool *has_alpha, gf_error *error);

/* What to do with a frame's alpha on the way out. */
typedef enum gf_save_alpha {
    GF_SAVE_ALPHA_KEEP = 0,    /* the bytes as the colour buffer holds them */
    GF_SAVE_ALPHA_OPAQUE = 1,  /* alpha becomes 255: what a screen shows */
    GF_SAVE_ALPHA_STRAIGHT = 2 /* colour is divided by alpha, which undoes premultiplying */
} gf_save_alpha;

typedef struct gf_save_options {
    gf_save_alpha alpha; /* default GF_SAVE_ALPHA_KEEP */
    bool compact;        /* PNG: take longer for a smaller file, as suits a golden. Default false */
    int quality;         /* JPEG: 1 to 100. Default 92 */
} gf_save_options;

static inline gf_save_options gf_save_options_defaults(void)
{
    gf_save_options options = GF_ZERO;
    options.quality = 92;
    return options;
}

/* Writes the format that the name ends in: .png, .bmp, .tga, .jpg or .jpeg. The folder must exist. The file is replaced
 * in one step, so a failure leaves the old one whole. `options` may be NULL. */
GF_API gf_status gf_image_save(const gf_image *image, const char *path, const gf_save_options *options,
                               gf_error *error);

#endif
