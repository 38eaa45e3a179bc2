#include "support/drawing.h"

#include "support/test.h"

gf_draw_list *test_begin_list(int width, int height)
{
    gf_draw_list *list;
    assert_ok(gf_draw_list_create(&list, &test_error));
    assert_ok(gf_draw_list_begin(list, width, height, &test_error));
    assert_ok(gf_draw_list_add_pass(list, NULL, &test_error));
    return list;
}

gf_draw_desc test_rectangle(gf_draw_list *list, gf_rect place, float z)
{
    static const uint32_t indices[] = {0, 1, 2, 1, 3, 2};
    float right = place.x + place.width, top = place.y + place.height;
    const gf_vec3 positions[] = {{place.x, place.y, z}, {right, place.y, z}, {place.x, top, z}, {right, top, z}};
    const gf_vec2 texcoords[] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
    gf_draw_desc draw = gf_draw_defaults();
    draw.vertex_count = GF_COUNT(positions);
    draw.positions.data = gf_arena_copy(&list->arena, positions, GF_COUNT(positions), sizeof *positions);
    draw.texcoords.data = gf_arena_copy(&list->arena, texcoords, GF_COUNT(texcoords), sizeof *texcoords);
    draw.indices = indices;
    draw.index_count = GF_COUNT(indices);
    draw.matrix = gf_mat4_ortho((float)gf_draw_list_width(list), (float)gf_draw_list_height(list), 100);
    return draw;
}

void test_add_draw(gf_draw_list *list, const gf_draw_desc *draw)
{
    assert_ok(gf_draw_list_add_draw(list, draw, &test_error));
}

gf_renderer *test_renderer(gf_backend backend)
{
    gf_renderer_desc desc = gf_renderer_defaults();
    gf_renderer *renderer;
    desc.backend = backend;
    desc.threads = 1;
    assert_ok(gf_renderer_create(&desc, &renderer, &test_error));
    return renderer;
}

gf_image *test_draw_list(gf_renderer *renderer, const gf_draw_list *list)
{
    gf_image *frame;
    assert_ok(gf_image_create(gf_draw_list_width(list), gf_draw_list_height(list), &frame, &test_error));
    assert_ok(gf_renderer_draw(renderer, list, frame, &test_error));
    return frame;
}
