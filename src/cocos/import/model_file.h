/* Loading a model of any format. */
#ifndef GF_COCOS_IMPORT_MODEL_FILE_H
#define GF_COCOS_IMPORT_MODEL_FILE_H

#include "cocos/model/model.h"
#include "file/codec/picture_total.h"

/* Zero is what gf_model_load does. */
typedef struct gf_model_options {
    bool skip_textures; /* none is read, so none can be missing */
    /* For a bundle's textures. Off: all are premultiplied. On: only colour PNGs and WebPs are, as from Cocos2d-x 3.17.
     */
    bool premultiply_only_color_png;
    gf_picture_total *pictures; /* of a load that this one is part of */
} gf_model_options;

/* model->files lists what was read. A missing texture's error suggests "texture": null. */
gf_status gf_model_load_with(const char *path, gf_model_options options, gf_model **out, gf_error *error);

/* The same from memory. `path` names it in errors and is where its buffers and textures are looked for; if it is
 * NULL, no file is opened. */
gf_status gf_model_parse(const void *data, size_t size, const char *path, gf_model_options options, gf_model **out,
                         gf_error *error);

/* Reads a picture for gf_model_style's `texture`, by the rules of that model's own: a bundle's TGA is upside down. */
gf_status gf_model_load_texture(const gf_model *model, const char *path, gf_model_options options, gf_image **out,
                                gf_error *error);

/* Whether a path ends as a model file's does, in any letter case. */
bool gf_is_model_path(const char *path);

#endif
