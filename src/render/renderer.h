/* The inside of a gf_renderer. */
#ifndef GF_RENDER_RENDERER_H
#define GF_RENDER_RENDERER_H

#include <goldframe/renderer.h>

#include "render/gl/gl.h"

/* NULL for the CPU back end. It lives as long as the renderer. */
gf_gl *gf_renderer_gl(gf_renderer *renderer);

#endif
