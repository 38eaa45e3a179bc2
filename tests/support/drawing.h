/* Small draw lists made by hand, for tests of what draws and what judges them. */
#ifndef GF_TESTS_SUPPORT_DRAWING_H
#define GF_TESTS_SUPPORT_DRAWING_H

#include <goldframe/renderer.h>

#include "render/draw/list.h"

/* A list whose first pass has cleared the frame to opaque black. The caller destroys it. */
gf_draw_list *test_begin_list(int width, int height);

/* A white rectangle of two triangles, in the frame's pixels, whose texcoords span 0 to 1. The list owns its vertices,
 * which are gf_vec3 and gf_vec2, and may be changed. */
gf_draw_desc test_rectangle(gf_draw_list *list, gf_rect place, float z);

void test_add_draw(gf_draw_list *list, const gf_draw_desc *draw);

/* The caller destroys each. */
gf_renderer *test_renderer(gf_backend backend);
gf_image *test_draw_list(gf_renderer *renderer, const gf_draw_list *list);

#endif
