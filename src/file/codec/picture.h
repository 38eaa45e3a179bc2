/* Pictures in memory, and what their files say of themselves. */
#ifndef GF_FILE_CODEC_PICTURE_H
#define GF_FILE_CODEC_PICTURE_H

#include <goldframe/picture.h>

#include "base/buffer.h"

typedef enum gf_picture_format {
    GF_PICTURE_PNG,
    GF_PICTURE_JPEG,
    GF_PICTURE_TGA,
    GF_PICTURE_BMP,
    GF_PICTURE_WEBP, /* this and the rest are read, but not written */
    GF_PICTURE_PVR,  /* this and the rest go to the GPU as they are */
    GF_PICTURE_PKM,
    GF_PICTURE_DDS,
    GF_PICTURE_KTX
} gf_picture_format;

#define GF_PICTURE_FORMATS "PNG, JPEG, WebP, TGA, BMP, PVR, PKM, DDS or KTX"

/* What an engine's rules for textures turn on. */
typedef struct gf_picture_facts {
    gf_picture_format format;
    bool has_alpha;        /* a channel or a tRNS chunk, whether or not any pixel is transparent */
    bool is_grey;          /* stored as grey; a palette never is */
    bool is_premultiplied; /* as stored */
    bool keeps_format;     /* it is packed, compressed or has mipmaps, so an engine converts it to no other */
    const char *packing;   /* "gz", "ccz" or NULL */
    uint64_t pixels;
} gf_picture_facts;

/* "png", "jpg" and so on. */
const char *gf_picture_ending(gf_picture_format format);

/* RGBA, top row first, with straight alpha unless the facts say otherwise. `facts` may be NULL. */
gf_status gf_picture_decode(const void *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error);
gf_status gf_picture_load(const char *path, gf_image **out, gf_picture_facts *facts, gf_error *error);

/* For a golden or a frame that is to be judged, where nothing may go unread. It refuses an animation, and a 16-bit PNG
 * unless 8 bits hold each of its values exactly. */
gf_status gf_picture_load_frame(const char *path, gf_image **out, gf_error *error);

/* Reads only the header. Of the facts, just `format` and `pixels` are sure. */
gf_status gf_picture_measure(const void *data, size_t size, gf_picture_facts *facts, gf_error *error);

/* Whether the name ends as that of a format that can be written, in any letter case. `format` may be NULL. */
bool gf_picture_format_of(const char *path, gf_picture_format *format);

/* The same, but for every format that can be read. */
bool gf_is_art_name(const char *path);

/* The same, but also for animations, and for formats that cannot be read: .apng, .gif, .exr and the like. */
bool gf_is_picture_name(const char *path);

/* Adds a whole file's bytes to `out`. `options` may be NULL. */
gf_status gf_picture_encode(const gf_image *image, gf_picture_format format, const gf_save_options *options,
                            gf_buffer *out, gf_error *error);

/* Copies RGBA pixels, changing their alpha as the mode says. `to` may be `from`. */
void gf_alpha_convert(uint8_t *to, const uint8_t *from, size_t pixel_count, gf_save_alpha mode);

/* Gives a decoded picture straight alpha, if its file had not. */
void gf_picture_straighten(gf_image *image, gf_picture_facts facts);

#endif
