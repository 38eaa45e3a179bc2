/* The steps between a posed part and its draw. Each changes the draw, and keeps its buffers in the list's arena. */
#ifndef GF_COCOS_MODEL_SURFACE_H
#define GF_COCOS_MODEL_SURFACE_H

#include "cocos/model/pose.h"
#include "render/draw/list.h"

/* Sets the draw's colours: the material's times the vertices', and times `light` for each vertex if that is given. They
 * then take the place of the levels in `light`. */
gf_status gf_surface_color(gf_draw_list *list, gf_draw *draw, const gf_material *material, float *light,
                           gf_error *error);

/* Multiplies the colours that gf_surface_color set by `tint`, and blends the draw by its alpha. */
void gf_surface_tint(gf_draw_desc *desc, gf_color tint);

/* The headlight's strength at each vertex. A mesh with no normals first gets vertices of its own for each triangle. */
gf_status gf_surface_light(gf_draw_list *list, gf_draw *draw, const gf_pose *pose, const gf_part *part,
                           const gf_mat4 *model_view, float **light, gf_error *error);

/* Turns a draw whose indices are primitives of the kind `given` into quads of a fixed width in pixels: one along each
 * edge for GF_PRIMITIVE_LINES, or one on each vertex for GF_PRIMITIVE_POINTS. They are flat on the screen, and face
 * every way. */
gf_status gf_surface_outline(gf_draw_list *list, gf_draw *draw, gf_primitive given, gf_primitive wanted, float width,
                             gf_error *error);

#endif
