/* Draws small lists by hand, and reads their pixels. */
#ifndef GF_TESTS_RASTER_CANVAS_H
#define GF_TESTS_RASTER_CANVAS_H

#include "render/draw/list.h"
#include "render/image/image.h"
#include "support/stage.h"
#include "support/test.h"

#include <goldframe/renderer.h>

/* Adds a pass that clears the target to transparent black. */
static inline void add_pass(gf_draw_list *list, gf_target target)
{
    gf_pass_desc pass = gf_pass_defaults();
    pass.target = target;
    pass.clear_color.a = 0;
    assert_ok(gf_draw_list_add_pass(list, &pass, &test_error));
}

static inline gf_draw_list *begin_list(int width, int height)
{
    gf_draw_list *list;
    assert_ok(gf_draw_list_create(&list, &test_error));
    assert_ok(gf_draw_list_begin(list, width, height, &test_error));
    add_pass(list, GF_TARGET_FRAME);
    return list;
}

/* All of clip space at depth z, not blended, with texcoords from 0 to 1. The list keeps its corners. */
static inline gf_draw_desc whole_quad(gf_draw_list *list, float z)
{
    static const gf_vec2 texcoords[] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
    static const uint16_t indices[] = {0, 1, 2, 2, 1, 3};
    const gf_vec3 corners[] = {{-1, -1, z}, {1, -1, z}, {-1, 1, z}, {1, 1, z}};
    gf_draw_desc draw = gf_draw_defaults();
    draw.vertex_count = GF_COUNT(corners);
    draw.positions.data = gf_arena_copy(&list->arena, corners, 1, sizeof corners);
    draw.texcoords.data = texcoords;
    draw.indices = indices;
    draw.index_type = GF_INDEX_U16;
    draw.index_count = GF_COUNT(indices);
    draw.blend.destination = GF_BLEND_ZERO;
    return draw;
}

static inline void add_draw(gf_draw_list *list, const gf_draw_desc *draw)
{
    assert_ok(gf_draw_list_add_draw(list, draw, &test_error));
}

#endif
