/* The inside of a gf_renderer. */
#ifndef GF_RENDER_RENDERER_H
#define GF_RENDER_RENDERER_H

#include <goldframe/renderer.h>

#include "render/gl/gl.h"

/* NULL for the CPU back end. It lives as long as the renderer. */
gf_gl *gf_renderer_gl(gf_renderer *renderer);

/* While this is on, the CPU may leave out a frame's first off-screen pass if it is the same as an earlier frame's. No
 * texture that is drawn meanwhile may ever be edited. */
void gf_renderer_reuse_grab(gf_renderer *renderer, bool reuses);

#endif
