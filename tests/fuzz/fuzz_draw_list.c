/* The bytes as a run of calls that fill a draw list, with values that are mostly, but not always, allowed. */
#include "fuzz/fuzz.h"

#include "base/memory.h"

enum { MOST_CALLS = 12, MOST_VERTICES = 12, LONGEST_SIDE = 80 };

typedef struct script {
    const uint8_t *at;
    size_t left;
    gf_draw_list *list;
    gf_image *texture;
    void *buffers[MOST_CALLS * 4]; /* each of just its size, so that reading past it is noticed */
    size_t buffer_count;
} script;

static uint8_t next_byte(script *s)
{
    if (!s->left)
        return 0;
    s->left--;
    return *s->at++;
}

/* Below `count`, but once in a while not. */
static int next_choice(script *s, int count)
{
    int byte = next_byte(s);
    return byte == 255 ? (int8_t)next_byte(s) : byte % count;
}

static void fill(script *s, void *to, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)to)[i] = next_byte(s);
}

static float next_float(script *s)
{
    int byte = next_byte(s);
    float value = (float)(byte < 128 ? byte : byte - 240) / 64;
    if (byte >= 240)
        fill(s, &value, sizeof value);
    return value;
}

static uint8_t *new_buffer(script *s, size_t size)
{
    uint8_t *buffer = s->buffers[s->buffer_count++] = gf_alloc(size, 1);
    FUZZ_REQUIRE(buffer != NULL);
    return buffer;
}

static gf_attribute next_attribute(script *s, size_t vertex_count, size_t floats)
{
    size_t gap = next_byte(s) % 4, stride = floats * sizeof(float) + gap;
    uint8_t *data = new_buffer(s, vertex_count ? vertex_count * stride - gap : 0);
    for (size_t i = 0; i < vertex_count * floats; i++)
        memcpy(data + i / floats * stride + i % floats * sizeof(float), &(float){next_float(s)}, sizeof(float));
    return (gf_attribute){data, gap ? stride : 0};
}

static void next_indices(script *s, gf_draw_desc *draw)
{
    draw->index_type = (gf_index_type)(next_byte(s) % 2);
    draw->index_count = (size_t)(next_byte(s) % 8) * 3;
    void *indices = new_buffer(s, draw->index_count * (draw->index_type == GF_INDEX_U16 ? 2 : 4));
    for (size_t i = 0; i < draw->index_count; i++) {
        int index = next_choice(s, draw->vertex_count ? (int)draw->vertex_count : 1);
        if (draw->index_type == GF_INDEX_U16)
            ((uint16_t *)indices)[i] = (uint16_t)index;
        else
            ((uint32_t *)indices)[i] = (uint32_t)index;
    }
    draw->indices = indices;
}

static gf_blend_factor next_factor(script *s)
{
    int choice = next_choice(s, 15);
    return (gf_blend_factor)(choice < 2    ? choice
                             : choice < 11 ? GF_BLEND_SRC_COLOR + choice - 2
                                           : GF_BLEND_CONSTANT_COLOR + choice - 11);
}

static void next_state(script *s, gf_draw_desc *draw)
{
    draw->filter = (gf_filter)next_choice(s, 2);
    draw->wrap_u = (gf_wrap)next_choice(s, 3);
    draw->wrap_v = (gf_wrap)next_choice(s, 3);
    draw->blend.source = next_factor(s);
    draw->blend.destination = next_factor(s);
    draw->depth_test = (gf_depth_test)next_choice(s, 9);
    draw->cull = (gf_cull)next_choice(s, 3);
    draw->alpha_cutoff = next_byte(s);
    draw->depth_write = next_byte(s) % 2;
    fill(s, &draw->color, sizeof draw->color);
    fill(s, &draw->blend_color, sizeof draw->blend_color);
}

static gf_stencil next_stencil(script *s)
{
    gf_stencil stencil = {.func = (gf_compare_func)(GF_FUNC_NEVER + next_choice(s, 8))};
    stencil.fail = (gf_stencil_op)(GF_STENCIL_KEEP + next_choice(s, 4));
    stencil.depth_fail = (gf_stencil_op)(GF_STENCIL_INCREMENT_WRAP + next_choice(s, 2));
    stencil.pass = (gf_stencil_op)(GF_STENCIL_KEEP + next_choice(s, 4));
    stencil.reference = next_byte(s);
    stencil.read_mask = next_byte(s);
    stencil.write_mask = next_byte(s);
    return stencil;
}

static void next_optional_state(script *s, gf_draw_desc *draw)
{
    int has = next_byte(s);
    draw->scissor_test = has & 1;
    draw->stencil_test = has & 2;
    draw->separate_alpha = has & 4;
    draw->masked_channels = (unsigned)next_choice(s, 16);
    draw->blend_equation = (gf_blend_equation)(GF_EQUATION_ADD + next_choice(s, 6));
    draw->alpha_blend.source = next_factor(s);
    draw->alpha_blend.destination = next_factor(s);
    if (has & 8)
        fill(s, &draw->scissor, sizeof draw->scissor);
    else
        draw->scissor = (gf_viewport){has >> 4, 1, 9, 9};
    draw->stencil_front = next_stencil(s);
    draw->stencil_back = next_stencil(s);
}

static void add_draw(script *s)
{
    enum { FLAT = 1, TEXTURE = 2, TARGET = 4, COLORS = 8, FLOAT_COLORS = 16, INDICES = 32, STATE = 64, MORE = 128 };
    gf_draw_desc draw = gf_draw_defaults();
    int has = next_byte(s);
    draw.vertex_count = (size_t)(3 + next_byte(s)) % (MOST_VERTICES + 1);
    draw.position_size = has & FLAT ? 2 : 3;
    draw.positions = next_attribute(s, draw.vertex_count, (size_t)draw.position_size);
    draw.texture = has & TEXTURE ? s->texture : NULL;
    draw.texture_target = has & TARGET ? next_choice(s, 3) : 0;
    if (has & (TEXTURE | TARGET))
        draw.texcoords = next_attribute(s, draw.vertex_count, 2);
    draw.color_type = has & FLOAT_COLORS ? GF_COLOR_FLOATS : GF_COLOR_BYTES;
    if (has & COLORS)
        draw.colors = next_attribute(s, draw.vertex_count, has & FLOAT_COLORS ? 4 : 1);
    if (has & INDICES)
        next_indices(s, &draw);
    if (has & STATE)
        next_state(s, &draw);
    if (has & MORE)
        next_optional_state(s, &draw);
    for (int changes = next_byte(s) % 4; changes; changes--) {
        int element = next_byte(s) % 16;
        draw.matrix.m[element] = next_float(s);
    }
    fuzz_ok(gf_draw_list_add_draw(s->list, &draw, &fuzz_error));
}

static int next_extent(script *s)
{
    int extent = next_choice(s, LONGEST_SIDE);
    if (extent == LONGEST_SIDE - 1)
        fill(s, &extent, sizeof extent);
    return extent;
}

static void add_pass(script *s)
{
    gf_pass_desc pass = gf_pass_defaults();
    int has = next_byte(s);
    pass.has_depth = has & 1;
    pass.clear = has & 2;
    pass.target = next_choice(s, 3);
    int *sides[] = {&pass.viewport.x, &pass.viewport.y, &pass.viewport.width, &pass.viewport.height};
    for (size_t i = 0; has & 4 && i < GF_COUNT(sides); i++)
        *sides[i] = next_extent(s);
    fuzz_ok(gf_draw_list_add_pass(s->list, &pass, &fuzz_error));
}

static void add_target(script *s)
{
    gf_target target;
    int width = next_choice(s, LONGEST_SIDE);
    fuzz_ok(gf_draw_list_add_target(s->list, width, next_choice(s, LONGEST_SIDE), &target, &fuzz_error));
}

void fuzz_draw_list(const uint8_t *data, size_t size)
{
    script s = {.at = data, .left = size};
    int width = 1 + next_byte(&s) % LONGEST_SIDE, height = 1 + next_byte(&s) % LONGEST_SIDE, texture = next_byte(&s);
    FUZZ_REQUIRE(gf_image_create(1 + texture % 16, 1 + texture / 16, &s.texture, &fuzz_error) == GF_OK);
    for (int i = 0; i < gf_image_width(s.texture) * gf_image_height(s.texture) * 4; i++)
        gf_image_edit(s.texture)[i] = (uint8_t)(i * i * 37 + i);
    FUZZ_REQUIRE(gf_draw_list_create(&s.list, &fuzz_error) == GF_OK);
    FUZZ_REQUIRE(gf_draw_list_begin(s.list, width, height, &fuzz_error) == GF_OK);
    for (int call = 0; call < MOST_CALLS && s.left; call++) {
        int kind = call ? next_byte(&s) % 8 : 0;
        (kind == 0 ? add_pass : kind == 1 ? add_target : add_draw)(&s);
    }
    gf_draw_list *snapshot;
    FUZZ_REQUIRE(gf_draw_list_snapshot(s.list, &snapshot, &fuzz_error) == GF_OK);
    fuzz_draw(size % 2 ? s.list : snapshot);
    gf_draw_list_destroy(snapshot);
    gf_draw_list_destroy(s.list);
    gf_image_destroy(s.texture);
    for (size_t i = 0; i < s.buffer_count; i++)
        gf_free(s.buffers[i]);
}
