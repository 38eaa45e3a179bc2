#include "support/random_list.h"

#include "support/test.h"

#include <math.h>

typedef struct maker {
    uint64_t random;
    test_list_kind kind;
    bool uses_all_state;
    gf_draw_list *list;
    gf_pass_desc pass;
} maker;

/* Packed, so that most of its floats are misaligned. */
enum { POSITION_AT = 1, TEXCOORD_AT = 13, COLOR_AT = 21, VERTEX_BYTES = 37 };

/* Not cmocka's assertion, since programs for other processors are built from this file too. */
#define require(condition) ((condition) ? (void)0 : abort())

static int any_int(maker *self, int low, int high)
{
    return test_random_int(&self->random, low, high);
}

static bool one_in(maker *self, int count)
{
    return any_int(self, 1, count) == 1;
}

static float any_float(maker *self, float low, float high)
{
    static const float wild[] = {0, -0.0f, 1, -1, 1e-42f, 1e-20f, 1e6f, -1e9f, 1e20f, -3e38f, INFINITY, -INFINITY, NAN};
    if (self->kind == TEST_LIST_WILD && one_in(self, 40))
        return wild[any_int(self, 0, (int)GF_COUNT(wild) - 1)];
    return test_random_float(&self->random, low, high);
}

static gf_color any_color(maker *self)
{
    uint32_t bits = test_random(&self->random);
    return (gf_color){(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16),
                      one_in(self, 3) ? 255 : (uint8_t)(bits >> 24)};
}

gf_image *test_random_image(uint64_t *random, int width, int height, bool opaque)
{
    gf_image *image;
    require(gf_image_create(width, height, &image, NULL) == GF_OK);
    uint8_t *pixels = gf_image_edit(image);
    for (size_t i = 0; i < (size_t)width * (size_t)height; i++) {
        uint32_t bits = test_random(random) | (opaque ? 0xff000000 : 0);
        memcpy(pixels + 4 * i, &bits, sizeof bits);
    }
    return image;
}

static void put_vertex(maker *self, char *vertex, gf_vec3 position, gf_vec2 texcoord, gf_color_type type)
{
    memcpy(vertex + POSITION_AT, &position, sizeof position);
    memcpy(vertex + TEXCOORD_AT, &texcoord, sizeof texcoord);
    gf_color bytes = any_color(self);
    memcpy(vertex + COLOR_AT, &bytes, sizeof bytes);
    for (size_t i = 0; type == GF_COLOR_FLOATS && i < 4; i++) {
        float channel = any_float(self, -0.1f, 1.2f);
        memcpy(vertex + COLOR_AT + i * sizeof channel, &channel, sizeof channel);
    }
}

static void index_cells(maker *self, gf_draw_desc *draw, int columns, int rows)
{
    draw->index_type = one_in(self, 2) ? GF_INDEX_U16 : GF_INDEX_U32;
    draw->index_count = (size_t)columns * (size_t)rows * 6;
    size_t size = draw->index_type == GF_INDEX_U16 ? 2 : 4;
    char *indices = gf_arena_alloc(&self->list->arena, draw->index_count, size);
    require(indices != NULL);
    const int corners[6] = {0, 1, columns + 1, 1, columns + 2, columns + 1};
    for (int i = 0; i < (int)draw->index_count; i++) {
        uint32_t wide = (uint32_t)(i / 6 / columns * (columns + 1) + i / 6 % columns + corners[i % 6]);
        uint16_t narrow = (uint16_t)wide;
        memcpy(indices + (size_t)i * size, size == 2 ? (void *)&narrow : (void *)&wide, size);
    }
    draw->indices = indices;
    if (one_in(self, 10))
        draw->index_count = 3;
}

/* A sheet of cells, in pixels. It lies texel on pixel, or is turned and stretched, or is crumpled too. */
static void make_sheet(maker *self, gf_draw_desc *draw, gf_target_size texture)
{
    gf_viewport view = self->pass.viewport;
    bool aligned = one_in(self, 3);
    int most = aligned || one_in(self, 2) ? 2 : 14, columns = any_int(self, 1, most), rows = any_int(self, 1, most);
    gf_vec2 size = {(float)any_int(self, 1, texture.width + 2), (float)any_int(self, 1, texture.height + 2)};
    gf_vec2 start = {(float)any_int(self, -9, view.width / 2), (float)any_int(self, -9, view.height / 2)};
    gf_vec2 across = {1, 0}, up = {0, 1}, shift = {0, 0};
    float crumple = 0, flip = one_in(self, 2) ? 1 : -1;
    if (!aligned) {
        float scale = one_in(self, 2) ? 1.2f : 6;
        across = (gf_vec2){any_float(self, -scale, scale), any_float(self, -scale, scale)};
        up = (gf_vec2){any_float(self, -scale, scale), any_float(self, -scale, scale)};
        crumple = one_in(self, 2) ? 1 : 20;
    }
    if (aligned && one_in(self, 2)) { /* off by about as much as first changes a weight */
        start.x += any_float(self, -0.004f, 0.004f);
        up.y += any_float(self, -0.0001f, 0.0001f);
    }
    if (one_in(self, 4))
        shift = (gf_vec2){(float)any_int(self, -8, 8) / 4, (float)any_int(self, -8, 8) / 4};

    draw->vertex_count = (size_t)(columns + 1) * (size_t)(rows + 1);
    char *vertices = gf_arena_alloc(&self->list->arena, draw->vertex_count, VERTEX_BYTES);
    require(vertices != NULL);
    for (int i = 0; i < (int)draw->vertex_count; i++) {
        int column = i % (columns + 1), row = i / (columns + 1);
        float x = size.x * (float)column / (float)columns, y = size.y * (float)row / (float)rows;
        gf_vec3 position = {start.x + across.x * x + up.x * y + any_float(self, -crumple, crumple),
                            start.y + across.y * x + up.y * y + any_float(self, -crumple, crumple),
                            any_float(self, -crumple, crumple)};
        gf_vec2 texcoord = {x / (float)texture.width + shift.x + any_float(self, 0, 0),
                            (flip < 0 ? 1.0f : 0.0f) + flip * y / (float)texture.height + shift.y +
                                any_float(self, 0, 0)};
        put_vertex(self, vertices + i * VERTEX_BYTES, position, texcoord, draw->color_type);
    }
    draw->positions = (gf_attribute){vertices + POSITION_AT, VERTEX_BYTES};
    draw->texcoords = (gf_attribute){vertices + TEXCOORD_AT, VERTEX_BYTES};
    if (self->kind != TEST_LIST_PLAIN && one_in(self, 4))
        draw->colors = (gf_attribute){vertices + COLOR_AT, VERTEX_BYTES};
    draw->position_size = one_in(self, 5) ? 2 : 3;
    draw->matrix = gf_mat4_ortho((float)view.width, (float)view.height, 16);
    if (!aligned && one_in(self, 2))
        draw->matrix.m[11] = any_float(self, -0.06f, 0.06f);
    if (one_in(self, 8))
        draw->vertex_count -= draw->vertex_count % 3;
    else
        index_cells(self, draw, columns, rows);
}

static void choose_blend(maker *self, gf_draw_desc *draw)
{
    static const gf_blend usual[] = {{GF_BLEND_ONE, GF_BLEND_ONE_MINUS_SRC_ALPHA},
                                     {GF_BLEND_SRC_ALPHA, GF_BLEND_ONE_MINUS_SRC_ALPHA},
                                     {GF_BLEND_ONE, GF_BLEND_ZERO}};
    draw->blend = usual[any_int(self, 0, 2)];
    draw->blend_color = any_color(self);
    if (!one_in(self, 3))
        return;
    do {
        gf_blend_factor_at((size_t)any_int(self, 0, 14), &draw->blend.source);
        gf_blend_factor_at((size_t)any_int(self, 0, 14), &draw->blend.destination);
    } while (gf_blend_check(draw->blend, NULL) != GF_OK);
}

static gf_stencil any_stencil(maker *self)
{
    static const gf_stencil_op ops[] = {GF_STENCIL_ZERO,           GF_STENCIL_INVERT,        GF_STENCIL_KEEP,
                                        GF_STENCIL_REPLACE,        GF_STENCIL_INCREMENT,     GF_STENCIL_DECREMENT,
                                        GF_STENCIL_INCREMENT_WRAP, GF_STENCIL_DECREMENT_WRAP};
    gf_stencil stencil = gf_stencil_defaults();
    stencil.func = (gf_compare_func)any_int(self, GF_FUNC_NEVER, GF_FUNC_ALWAYS);
    stencil.fail = ops[any_int(self, 0, 7)];
    stencil.depth_fail = ops[any_int(self, 0, 7)];
    stencil.pass = ops[any_int(self, 0, 7)];
    stencil.reference = (uint8_t)any_int(self, -2, 2);
    if (one_in(self, 3)) {
        stencil.read_mask = (uint8_t)any_int(self, 0, 255);
        stencil.write_mask = (uint8_t)any_int(self, 0, 255);
    }
    return stencil;
}

static gf_blend_equation any_equation(maker *self)
{
    static const gf_blend_equation equations[] = {GF_EQUATION_MIN, GF_EQUATION_MAX, GF_EQUATION_SUBTRACT,
                                                  GF_EQUATION_REVERSE_SUBTRACT};
    return one_in(self, 4) ? equations[any_int(self, 0, 3)] : GF_EQUATION_ADD;
}

void test_random_state(uint64_t *random, gf_target_size target, gf_draw_desc *draw)
{
    maker own = {.random = *random}, *self = &own;
    choose_blend(self, draw);
    draw->alpha_blend = draw->blend;
    choose_blend(self, draw);
    draw->separate_alpha = one_in(self, 2);
    draw->blend_equation = any_equation(self);
    draw->alpha_equation = any_equation(self);
    draw->masked_channels = one_in(self, 4) ? (unsigned)any_int(self, 1, GF_CHANNEL_ALL) : 0;
    draw->scissor_test = one_in(self, 3);
    draw->scissor.x = any_int(self, -5, target.width / 2);
    draw->scissor.y = any_int(self, -5, target.height / 2);
    draw->scissor.width = any_int(self, 0, target.width + 5);
    draw->scissor.height = any_int(self, 0, target.height + 5);
    draw->stencil_test = one_in(self, 2);
    draw->stencil_front = any_stencil(self);
    draw->stencil_back = one_in(self, 2) ? any_stencil(self) : draw->stencil_front;
    if (one_in(self, 3))
        draw->depth_test = (gf_depth_test)any_int(self, GF_DEPTH_OFF, GF_DEPTH_ALWAYS);
    *random = self->random;
}

static int any_side(maker *self, int most)
{
    return one_in(self, 3) ? 1 << any_int(self, 0, 7) : any_int(self, 1, most);
}

static void add_draw(maker *self)
{
    gf_draw_desc draw = gf_draw_defaults();
    gf_target_size texture = {any_side(self, 200), any_side(self, 70)};
    gf_target target = any_int(self, 0, (int)self->list->target_count - 1);
    gf_image *image = NULL;
    if (target != GF_TARGET_FRAME && target != self->pass.target) {
        draw.texture_target = target;
        texture = self->list->targets[target];
    } else if (!one_in(self, 6)) {
        draw.texture = image = test_random_image(&self->random, texture.width, texture.height, one_in(self, 2));
    }
    if (one_in(self, 3))
        draw.color = any_color(self);
    draw.color_type = one_in(self, 2) ? GF_COLOR_FLOATS : GF_COLOR_BYTES;
    draw.filter = one_in(self, 5) ? GF_FILTER_NEAREST : GF_FILTER_LINEAR;
    if (self->kind != TEST_LIST_PLAIN && one_in(self, 2)) {
        draw.wrap_u = (gf_wrap)any_int(self, 0, 2);
        draw.wrap_v = (gf_wrap)any_int(self, 0, 2);
    }
    draw.depth_test = one_in(self, 2) ? GF_DEPTH_OFF : (gf_depth_test)any_int(self, 1, 2);
    draw.depth_write = !one_in(self, 4);
    draw.cull = one_in(self, 5) ? (gf_cull)any_int(self, 1, 2) : GF_CULL_NONE;
    draw.alpha_cutoff = one_in(self, 6) ? (uint8_t)any_int(self, 1, 255) : 0;
    draw.opaque_after_cutoff = draw.alpha_cutoff % 2;
    choose_blend(self, &draw);
    if (self->uses_all_state && !one_in(self, 4))
        test_random_state(&self->random, self->list->targets[self->pass.target], &draw);
    make_sheet(self, &draw, texture);
    draw.straight_colors = draw.vertex_count % 5 == 1;
    require(gf_draw_list_add_draw(self->list, &draw, NULL) == GF_OK);
    gf_image_destroy(image);
}

static void add_pass(maker *self, gf_target target)
{
    gf_target_size size = self->list->targets[target];
    gf_pass_desc *pass = &self->pass;
    *pass = gf_pass_defaults();
    pass->target = target;
    pass->viewport = (gf_viewport){0, 0, size.width, size.height};
    if (one_in(self, 3))
        pass->viewport = (gf_viewport){any_int(self, -12, 12), any_int(self, -12, 12),
                                       any_int(self, 1, size.width + 30), any_int(self, 1, size.height + 30)};
    pass->has_depth = !one_in(self, 4);
    pass->clear = one_in(self, 2);
    pass->clear_color = one_in(self, 2) ? any_color(self) : (gf_color){0, 0, 0, 0};
    require(gf_draw_list_add_pass(self->list, pass, NULL) == GF_OK);
    for (int draws = any_int(self, 0, 5); draws > 0; draws--)
        add_draw(self);
}

static gf_draw_list *make_list(maker self)
{
    require(gf_draw_list_create(&self.list, NULL) == GF_OK);
    int width = any_side(&self, 300), height = any_side(&self, 70), targets = any_int(&self, 0, 3);
    require(gf_draw_list_begin(self.list, width, height, NULL) == GF_OK);
    for (int i = 0; i < targets; i++) {
        gf_target target;
        width = any_side(&self, 200);
        height = any_side(&self, 70);
        require(gf_draw_list_add_target(self.list, width, height, &target, NULL) == GF_OK);
    }
    for (int passes = any_int(&self, targets, 2 * targets + 1); passes > 0; passes--)
        add_pass(&self, any_int(&self, 0, targets));
    add_pass(&self, GF_TARGET_FRAME);
    return self.list;
}

gf_draw_list *test_random_list(uint32_t number, test_list_kind kind)
{
    return make_list((maker){.random = number, .kind = kind});
}

gf_draw_list *test_random_list_of_all_state(uint32_t number, test_list_kind kind)
{
    return make_list((maker){.random = number, .kind = kind, .uses_all_state = true});
}
