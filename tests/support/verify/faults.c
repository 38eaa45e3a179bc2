#include "support/verify/faults.h"

#include "cocos/action/types.h"
#include "cocos/scene/scene.h"
#include "file/codec/picture.h"
#include "file/json/json_write.h"
#include "render/draw/list.h"
#include "render/image/image.h"
#include "support/drawing.h"
#include "support/test.h"

#include <math.h>

/* One draw of a snapshot, whose buffers are its own and packed, so that they can be changed in place. */
typedef struct victim {
    gf_draw_list *list;
    const gf_pass_desc *pass;
    gf_draw *draw;
    gf_draw_desc *desc;
    uint64_t *random;
} victim;

static void *room(const victim *v, size_t count, size_t size)
{
    void *memory = gf_arena_alloc(&v->list->arena, count, size);
    assert_non_null(memory);
    return memory;
}

static uint32_t *own_indices(const victim *v)
{
    uint32_t *indices = room(v, v->desc->index_count, sizeof *indices);
    for (size_t i = 0; i < v->desc->index_count; i++)
        indices[i] = (uint32_t)gf_draw_index(v->desc, i);
    v->desc->indices = indices;
    v->desc->index_type = GF_INDEX_U32;
    return indices;
}

static bool is_grid(const victim *v)
{
    return v->draw->origin.kind == GF_DRAW_MESH_GRID || v->draw->origin.kind == GF_DRAW_TILED_GRID;
}

static void shift(gf_draw_desc *desc, gf_viewport view, gf_vec2 pixels)
{
    for (int column = 0; column < 16; column += 4) {
        desc->matrix.m[column] += 2 * pixels.x * desc->matrix.m[column + 3] / (float)view.width;
        desc->matrix.m[column + 1] += 2 * pixels.y * desc->matrix.m[column + 3] / (float)view.height;
    }
}

static bool shift_half_a_pixel(const victim *v)
{
    if (v->pass->target != GF_TARGET_FRAME)
        return false;
    shift(v->desc, v->pass->viewport, (gf_vec2){0.5f, 0});
    return true;
}

static bool drop_corners(const victim *v, size_t count)
{
    size_t first = count * (test_random(v->random) % (v->desc->index_count / count));
    memset(own_indices(v) + first, 0, count * sizeof(uint32_t));
    return true;
}

static bool drop_a_tile(const victim *v)
{
    return is_grid(v) && drop_corners(v, 6);
}

static bool drop_a_triangle(const victim *v)
{
    return drop_corners(v, 3);
}

static bool turn_diagonals(const victim *v)
{
    if (!is_grid(v))
        return false;
    uint32_t *indices = own_indices(v);
    for (uint32_t *cell = indices; cell < indices + v->desc->index_count; cell += 6) {
        uint32_t top_right = cell[v->draw->origin.kind == GF_DRAW_MESH_GRID ? 4 : 5];
        memcpy(cell, (uint32_t[]){cell[0], cell[1], top_right, cell[0], top_right, cell[2]}, 6 * sizeof *cell);
    }
    return true;
}

static bool shift_half_a_texel(const victim *v)
{
    if (!gf_draw_is_textured(v->desc))
        return false;
    int width = v->desc->texture ? v->desc->texture->width : v->list->targets[v->desc->texture_target].width;
    for (size_t i = 0; i < v->desc->vertex_count; i++)
        ((gf_vec2 *)v->desc->texcoords.data)[i].x += 0.5f / (float)width;
    return true;
}

static bool filter_nearest(const victim *v)
{
    v->desc->filter = GF_FILTER_NEAREST;
    return gf_draw_is_textured(v->desc);
}

static bool divide_beforehand(const victim *v)
{
    gf_vec3 *divided = room(v, v->desc->vertex_count, sizeof *divided);
    for (size_t i = 0; i < v->desc->vertex_count; i++) {
        gf_vec4 clip = gf_mat4_apply(&v->desc->matrix, gf_draw_position(v->desc, i));
        if (!(clip.w > 0))
            return false;
        divided[i] = (gf_vec3){clip.x / clip.w, clip.y / clip.w, clip.z / clip.w};
    }
    if (v->desc->matrix.m[3] == 0 && v->desc->matrix.m[7] == 0 && v->desc->matrix.m[11] == 0)
        return false;
    v->desc->positions = (gf_attribute){divided, sizeof *divided};
    v->desc->position_size = 3;
    v->desc->matrix = gf_mat4_identity();
    v->draw->origin.skin.influences = 0;
    return true;
}

static bool undo_premultiplying(const victim *v)
{
    gf_image *straight;
    if (!v->desc->texture || v->desc->blend.source != GF_BLEND_ONE)
        return false;
    assert_ok(gf_image_copy(v->desc->texture, &straight, &test_error));
    gf_alpha_convert(straight->pixels, straight->pixels, gf_image_bytes(straight) / 4, GF_SAVE_ALPHA_STRAIGHT);
    gf_image_destroy((gf_image *)v->desc->texture);
    v->desc->texture = straight;
    return true;
}

static bool mistake_source_factor(const victim *v)
{
    v->desc->blend.source = v->desc->blend.source == GF_BLEND_ONE ? GF_BLEND_SRC_ALPHA : GF_BLEND_ONE;
    return true;
}

static bool skip_depth_test(const victim *v)
{
    bool had_one = v->desc->depth_test != GF_DEPTH_OFF;
    v->desc->depth_test = GF_DEPTH_OFF;
    return had_one;
}

static void spread_out(const victim *v, gf_attribute *attribute)
{
    if (!attribute->data)
        return;
    char *spread = room(v, v->desc->index_count, attribute->stride);
    for (size_t i = 0; i < v->desc->index_count; i++)
        memcpy(spread + i * attribute->stride, gf_attribute_at(*attribute, gf_draw_index(v->desc, i)),
               attribute->stride);
    attribute->data = spread;
}

/* Shrinks each triangle by about a thousandth of a pixel, so that no centre which lies on an edge is drawn. */
static bool open_cracks(const victim *v)
{
    gf_draw_desc *desc = v->desc;
    gf_vec3 *shrunk = room(v, desc->index_count, sizeof *shrunk);
    for (size_t at = 0; at < desc->index_count; at += 3) {
        gf_vec3 p[3], centre = {0, 0, 0};
        for (size_t i = 0; i < 3; i++) {
            p[i] = gf_draw_position(desc, gf_draw_index(desc, at + i));
            centre = (gf_vec3){centre.x + p[i].x / 3, centre.y + p[i].y / 3, centre.z + p[i].z / 3};
        }
        gf_vec4 middle = gf_mat4_apply(&desc->matrix, centre);
        float pixels = 1;
        for (size_t i = 0; i < 3; i++) {
            gf_vec4 corner = gf_mat4_apply(&desc->matrix, p[i]);
            pixels =
                fmaxf(pixels, fabsf(corner.x / corner.w - middle.x / middle.w) * (float)v->pass->viewport.width / 2);
            pixels =
                fmaxf(pixels, fabsf(corner.y / corner.w - middle.y / middle.w) * (float)v->pass->viewport.height / 2);
        }
        float t = 0.001f / pixels;
        for (size_t i = 0; i < 3; i++)
            shrunk[at + i] = (gf_vec3){p[i].x + (centre.x - p[i].x) * t, p[i].y + (centre.y - p[i].y) * t,
                                       p[i].z + (centre.z - p[i].z) * t};
    }
    spread_out(v, &desc->texcoords);
    spread_out(v, &desc->colors);
    desc->positions = (gf_attribute){shrunk, sizeof *shrunk};
    desc->position_size = 3;
    desc->vertex_count = desc->index_count;
    desc->indices = NULL;
    v->draw->origin.skin.influences = 0;
    return true;
}

typedef enum fault_place { EVERY_DRAW, ONE_DRAW, AMPLITUDE, CLOCK, READ_BACK } fault_place;

static const struct fault {
    const char *name;
    fault_place place;
    bool (*seed)(const victim *v);
} faults[TEST_FAULT_KINDS] = {
    {"half-pixel shift", EVERY_DRAW, shift_half_a_pixel},
    {"missing tile", ONE_DRAW, drop_a_tile},
    {"missing triangle", ONE_DRAW, drop_a_triangle},
    {"other diagonal", EVERY_DRAW, turn_diagonals},
    {"texcoords half a texel off", EVERY_DRAW, shift_half_a_texel},
    {"nearest for linear", EVERY_DRAW, filter_nearest},
    {"affine for perspective", EVERY_DRAW, divide_beforehand},
    {"alpha not premultiplied", EVERY_DRAW, undo_premultiplying},
    {"wrong blend factor", EVERY_DRAW, mistake_source_factor},
    {"no depth test", EVERY_DRAW, skip_depth_test},
    {"amplitude off by 2%", AMPLITUDE, NULL},
    {"one frame late", CLOCK, NULL},
    {"darker by 4", READ_BACK, NULL},
    {"cracks", EVERY_DRAW, open_cracks},
};

const char *test_fault_name(int kind)
{
    return faults[kind].name;
}

static bool seed_draws(const struct fault *fault, gf_draw_list *list, uint64_t random)
{
    bool seeded = false;
    size_t start = test_random(&random);
    for (size_t i = 0; i < list->draw_count && !(seeded && fault->place == ONE_DRAW); i++) {
        size_t number = (start + i) % list->draw_count;
        const gf_pass *pass = list->passes;
        while (number >= pass->first_draw + pass->draw_count)
            pass++;
        gf_draw *draw = &list->draws[number];
        if (draw->desc.index_count > 0)
            seeded |= fault->seed(&(victim){list, &pass->desc, draw, &draw->desc, &random});
    }
    return seeded;
}

static bool raise_amplitudes(gf_arena *arena, gf_json *value)
{
    const gf_json *name = gf_json_find(value, "type"), *given = gf_json_find(value, "amplitude");
    const gf_action_type *type = gf_json_is(name, GF_JSON_STRING) ? gf_action_type_find(name->string) : NULL;
    const gf_key *key = type ? gf_key_find(type->keys, "amplitude") : NULL;
    bool raised = key;
    if (key)
        assert_ok(gf_json_set(arena, value, "amplitude",
                              gf_json_of_number(1.02 * (given ? given->number : key->fallback[0])), &test_error));
    for (size_t i = 0; i < gf_json_count(value); i++)
        raised |= raise_amplitudes(arena, value->type == GF_JSON_ARRAY ? &value->items[i] : &value->members[i].value);
    return raised;
}

/* NULL if it has no amplitude. */
static gf_scene *with_amplitudes_raised(const gf_scene *scene)
{
    gf_arena arena = {0};
    gf_buffer text = {0};
    gf_json *json;
    gf_scene *changed = NULL;
    gf_scene_extras extras = {0};
    extras.given = gf_scene_assets(scene, &extras.given_count);
    assert_ok(gf_json_copy(&arena, gf_scene_json(scene), &json, &test_error));
    if (raise_amplitudes(&arena, json)) {
        gf_json_write(&text, json, GF_JSON_COMPACT);
        assert_ok(gf_scene_parse(text.data, text.size, gf_scene_path(scene), NULL, &extras, &changed, &test_error));
    }
    gf_buffer_free(&text);
    gf_arena_free(&arena);
    return changed;
}

static gf_draw_list *snapshot_of(gf_scene *scene, int frame)
{
    gf_draw_list *list, *snapshot;
    assert_ok(gf_draw_list_create(&list, &test_error));
    assert_ok(gf_scene_draw(scene, frame, list, &test_error));
    assert_ok(gf_draw_list_snapshot(list, &snapshot, &test_error));
    gf_draw_list_destroy(list);
    return snapshot;
}

bool test_fault_draw(int kind, gf_scene *scene, int frame, gf_renderer *renderer, gf_image *out)
{
    const struct fault *fault = &faults[kind];
    gf_scene *changed = fault->place == AMPLITUDE ? with_amplitudes_raised(scene) : NULL;
    if ((fault->place == AMPLITUDE && !changed) || (fault->place == CLOCK && frame == 0))
        return false;
    gf_draw_list *list = snapshot_of(changed ? changed : scene, frame - (fault->place == CLOCK));
    bool applies = !fault->seed || seed_draws(fault, list, (uint64_t)frame);
    if (applies)
        assert_ok(gf_renderer_draw(renderer, list, out, &test_error));
    for (size_t i = 0; fault->place == READ_BACK && i < gf_image_bytes(out); i++)
        if (i % 4 != 3)
            out->pixels[i] = out->pixels[i] > 4 ? (uint8_t)(out->pixels[i] - 4) : 0;
    gf_draw_list_destroy(list);
    gf_scene_destroy(changed);
    return applies;
}

static bool is_far(const gf_image *a, const gf_image *b, size_t pixel)
{
    bool far = false;
    for (size_t k = 4 * pixel; k < 4 * pixel + 4; k++)
        far |= abs(a->pixels[k] - b->pixels[k]) > 3;
    return far;
}

bool test_fault_counts(const gf_image *right, const gf_image *wrong)
{
    int changed = 0;
    for (size_t i = 0; i < gf_image_bytes(right) / 4 && changed < 8; i++)
        changed += is_far(right, wrong, i);
    return changed >= 8;
}

bool test_fault_has_gap(gf_scene *scene, int frame, gf_renderer *renderer, const gf_image *cracked)
{
    static const gf_vec2 nudges[] = {{0.002f, 0.0007f}, {-0.0007f, 0.002f}, {-0.002f, -0.0007f}, {0.0007f, -0.002f}};
    gf_image *nudged[GF_COUNT(nudges)];
    for (size_t n = 0; n < GF_COUNT(nudges); n++) {
        gf_draw_list *list = snapshot_of(scene, frame);
        for (const gf_pass *pass = list->passes; pass < list->passes + list->pass_count; pass++)
            for (size_t i = 0; i < pass->draw_count; i++)
                shift(&list->draws[pass->first_draw + i].desc, pass->desc.viewport, nudges[n]);
        nudged[n] = test_draw_list(renderer, list);
        gf_draw_list_destroy(list);
    }
    bool has_gap = false;
    for (size_t i = 0; i < gf_image_bytes(cracked) / 4 && !has_gap; i++) {
        has_gap = true;
        for (size_t n = 0; n < GF_COUNT(nudges); n++)
            has_gap &= is_far(nudged[n], cracked, i);
    }
    for (size_t n = 0; n < GF_COUNT(nudges); n++)
        gf_image_destroy(nudged[n]);
    return has_gap;
}
