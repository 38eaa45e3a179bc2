#ifndef GF_TOOLS_OUTPUT_OVERLAY_H
#define GF_TOOLS_OUTPUT_OVERLAY_H

#include <goldframe/draw.h>

/* Draws, over the frame that the list gave, the edges of its grids' cells and of its models' triangles, hidden or not.
 * What is drawn into another grid's texture is left out, since that grid moves it again. */
void gf_overlay_mesh(const gf_draw_list *list, gf_image *frame);

#endif
