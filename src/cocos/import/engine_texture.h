/* What Cocos2d-x does to a picture between its file and GL. */
#ifndef GF_COCOS_IMPORT_ENGINE_TEXTURE_H
#define GF_COCOS_IMPORT_ENGINE_TEXTURE_H

#include "file/codec/picture.h"
#include "file/codec/texture/texels.h"

/* Whether it multiplies the colour by alpha. `color_png_only` is the rule of that name. */
bool gf_engine_premultiplies(gf_picture_facts facts, bool color_png_only);

/* Leaves what GL shows of the picture once the engine has converted it to that format, if it would. */
void gf_engine_convert(gf_image *image, gf_picture_facts facts, gf_texel_format format);

#endif
