/* Draws an engine's own interleaved buffers, just as they would go to glDrawElements, with no stage at all.
 * usage: own_buffers OUT.png */
#include <goldframe/goldframe.h>

#include <stdio.h>

enum { WIDTH = 160, HEIGHT = 120 };

typedef struct vertex {
    float x, y, z;
    uint8_t color[4];
    float u, v;
} vertex;

static const vertex vertices[] = {
    {20, 15, 0, {255, 80, 80, 255}, 0, 3},
    {145, 25, 0, {80, 255, 80, 255}, 4, 3},
    {30, 100, 0, {80, 80, 255, 255}, 0, 0},
    {130, 110, 0, {255, 255, 255, 255}, 4, 0},
};
static const uint16_t indices[] = {0, 1, 2, 1, 3, 2};
static const uint8_t chequer[] = {255, 255, 255, 255, 110, 110, 110, 255, 110, 110, 110, 255, 255, 255, 255, 255};

static gf_draw_desc describe_quad(const gf_image *texture)
{
    gf_draw_desc draw = gf_draw_defaults();
    draw.vertex_count = 4;
    draw.positions = (gf_attribute){&vertices[0].x, sizeof(vertex)};
    draw.colors = (gf_attribute){vertices[0].color, sizeof(vertex)};
    draw.texcoords = (gf_attribute){&vertices[0].u, sizeof(vertex)};
    draw.indices = indices;
    draw.index_type = GF_INDEX_U16;
    draw.index_count = 6;
    draw.matrix = gf_mat4_ortho(WIDTH, HEIGHT, 1);
    draw.texture = texture;
    draw.filter = GF_FILTER_NEAREST;
    draw.wrap_u = draw.wrap_v = GF_WRAP_REPEAT;
    return draw;
}

int main(int count, char **words)
{
    if (count != 2) {
        fprintf(stderr, "usage: %s OUT.png\n", words[0]);
        return 2;
    }
    gf_image *texture = NULL, *frame = NULL;
    gf_draw_list *list = NULL;
    gf_renderer *renderer = NULL;
    gf_error error;
    /* GF_OK is 0, so the first failure ends the chain. */
    bool failed = gf_image_from_pixels(2, 2, chequer, 0, &texture, &error);

    gf_pass_desc pass = gf_pass_defaults();
    pass.clear_color = (gf_color){20, 30, 50, 255};
    gf_draw_desc draw = describe_quad(texture);
    failed = failed || gf_draw_list_create(&list, &error) || gf_draw_list_begin(list, WIDTH, HEIGHT, &error) ||
             gf_draw_list_add_pass(list, &pass, &error) || gf_draw_list_add_draw(list, &draw, &error) ||
             gf_image_create(WIDTH, HEIGHT, &frame, &error) || gf_renderer_create(NULL, &renderer, &error) ||
             gf_renderer_draw(renderer, list, frame, &error) || gf_image_save(frame, words[1], NULL, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    gf_renderer_destroy(renderer);
    gf_draw_list_destroy(list);
    gf_image_destroy(frame);
    gf_image_destroy(texture);
    return failed;
}
