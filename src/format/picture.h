/* Pictures in memory, and what their files say of themselves. */
#ifndef GF_FORMAT_PICTURE_H
#define GF_FORMAT_PICTURE_H

#include <goldframe/picture.h>

#include "base/buffer.h"

typedef enum gf_picture_format { GF_PICTURE_PNG, GF_PICTURE_JPEG, GF_PICTURE_TGA, GF_PICTURE_BMP } gf_picture_format;

/* What an engine's rules for textures turn on. */
typedef struct gf_picture_facts {
    gf_picture_format format;
    bool has_alpha; /* a channel or a tRNS chunk, whether or not any pixel is transparent */
    bool is_grey;   /* stored as grey; a palette never is */
    uint64_t pixels;
} gf_picture_facts;

/* As gf_image_load: straight RGBA, top row first. `facts` may be NULL. */
gf_status gf_picture_decode(const void *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error);
gf_status gf_picture_load(const char *path, gf_image **out, gf_picture_facts *facts, gf_error *error);

/* The same through a meter, which needs `facts`. */
struct gf_picture_meter;
gf_status gf_picture_load_metered(struct gf_picture_meter *meter, const char *path, gf_image **out,
                                  gf_picture_facts *facts, gf_error *error);

/* Reads only the header. Of the facts, just `format` and `pixels` are sure. */
gf_status gf_picture_measure(const void *data, size_t size, gf_picture_facts *facts, gf_error *error);

/* Whether the name ends as a picture's does, in any letter case. `format` may be NULL. */
bool gf_picture_format_of(const char *path, gf_picture_format *format);

/* Adds a whole file's bytes to `out`. `options` may be NULL. */
gf_status gf_picture_encode(const gf_image *image, gf_picture_format format, const gf_save_options *options,
                            gf_buffer *out, gf_error *error);

/* Copies RGBA pixels, changing their alpha as the mode says. `to` may be `from`. */
void gf_alpha_convert(uint8_t *to, const uint8_t *from, size_t pixel_count, gf_save_alpha mode);

#endif
