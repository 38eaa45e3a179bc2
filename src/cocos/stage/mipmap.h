/* Which of a sprite's mipmaps is drawn. */
#ifndef GF_COCOS_STAGE_MIPMAP_H
#define GF_COCOS_STAGE_MIPMAP_H

#include <goldframe/draw.h>

/* The level of the draw's texture that GL_LINEAR_MIPMAP_NEAREST takes for its first triangle. */
const gf_image *gf_nearest_mipmap(const gf_draw_desc *draw, gf_viewport viewport);

#endif
