/* The hashes in a scene's frames.sum that explain: of its assets, and of its nodes' state frame by frame. The manual
 * gives the bytes that each covers. */
#include "base/words.h"
#include "cocos/scene/source.h"

#include <goldframe/node.h>

#include "base/float_mode.h"
#include "cocos/import/atlas.h"
#include "cocos/model/model.h"
#include "cocos/scene/scene.h"
#include "cocos/stage/stage.h"
#include "file/json/json_write.h"
#include "oracle/golden/sum.h"
#include "render/draw/list.h"
#include "render/image/image.h"

#include <stdlib.h>

enum { ASPECT_COUNT = 6 };

/* A node, or the whole frame, and what was last noted of it. */
typedef struct subject {
    const char *name;
    gf_node id;
    bool is_removed;
    uint32_t hashes[ASPECT_COUNT];
} subject;

typedef struct texture {
    const gf_image *image;
    uint32_t hash;
} texture;

typedef struct recorder {
    gf_sum *sum;
    gf_hasher *hasher;
    subject whole_frame, *nodes;
    size_t node_count, node_capacity;
    texture *textures; /* those met so far, by address: the scene holds them, and never changes one */
    size_t texture_count, texture_capacity;
    bool out_of_memory;
    int frame;
} recorder;

static void add_color(gf_hasher *hasher, gf_color color)
{
    gf_hasher_add(hasher, (uint8_t[]){color.r, color.g, color.b, color.a}, 4);
}

static void add_numbers(gf_hasher *hasher, const uint32_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        gf_hasher_add_number(hasher, numbers[i]);
}

#define ADD_FLOATS(hasher, ...) gf_hasher_add_floats(hasher, (float[]){__VA_ARGS__}, GF_COUNT(((float[]){__VA_ARGS__})))
#define ADD_NUMBERS(hasher, ...) add_numbers(hasher, (uint32_t[]){__VA_ARGS__}, GF_COUNT(((uint32_t[]){__VA_ARGS__})))

static uint32_t finish(gf_hasher *hasher)
{
    return gf_short_hash(gf_hasher_finish(hasher));
}

static gf_status add_sheet(gf_hasher *hasher, const char *path, gf_error *error)
{
    gf_arena arena = {0};
    gf_atlas atlas;
    gf_status status = gf_atlas_load(&arena, path, &atlas, error);
    for (size_t i = 0; status == GF_OK && i < atlas.frame_count; i++) {
        const gf_atlas_frame *frame = &atlas.frames[i];
        gf_hasher_add_text(hasher, frame->name);
        ADD_FLOATS(hasher, frame->rect.x, frame->rect.y, frame->rect.width, frame->rect.height, frame->offset.x,
                   frame->offset.y, frame->source_size.x, frame->source_size.y);
        gf_hasher_add_number(hasher, frame->rotated);
        gf_hasher_add_number(hasher, frame->has_anchor);
        if (frame->has_anchor)
            ADD_FLOATS(hasher, frame->anchor.x, frame->anchor.y);
    }
    gf_arena_free(&arena);
    return status;
}

static gf_status add_asset(gf_hasher *hasher, const gf_asset *asset, gf_error *error)
{
    if (asset->image) {
        ADD_NUMBERS(hasher, (uint32_t)asset->image->width, (uint32_t)asset->image->height);
        gf_hasher_add(hasher, asset->image->pixels, gf_image_bytes(asset->image));
        gf_hasher_add_number(hasher, asset->facts.has_alpha);
        return GF_OK;
    }
    if (!asset->model)
        return asset->path ? add_sheet(hasher, asset->path, error) : GF_OK;
    gf_buffer bytes = {0};
    gf_model_serialize(asset->model, &bytes);
    gf_hasher_add(hasher, gf_buffer_text(&bytes), bytes.size);
    gf_status status = gf_buffer_status(&bytes, error);
    gf_buffer_free(&bytes);
    return status;
}

static gf_status record_assets(recorder *recording, const gf_scene *scene, gf_error *error)
{
    gf_sum *sum = recording->sum;
    size_t count;
    const gf_asset *assets = gf_scene_assets(scene, &count);
    for (size_t i = 0; i < count; i++) {
        char *name = gf_arena_string(&sum->arena, assets[i].name);
        if (!name)
            return gf_fail_memory(error);
        for (char *at = strchr(name, '\\'); at; at = strchr(at, '\\'))
            *at = '/';
        GF_TRY(add_asset(recording->hasher, &assets[i], error));
        GF_TRY(gf_sum_add_asset(sum, (gf_sum_asset){name, finish(recording->hasher)}, error));
    }
    if (count)
        qsort(sum->assets, sum->asset_count, sizeof *sum->assets, gf_by_name);
    return GF_OK;
}

/* Corners are taken in clip space, triangle by triangle, so it does not matter how they are shared or batched. */
static uint32_t hash_geometry(gf_hasher *hasher, const gf_draw_list *list)
{
    for (size_t i = 0; i < list->draw_count; i++) {
        const gf_draw_desc *draw = &list->draws[i].desc;
        for (size_t corner = 0; corner < draw->index_count; corner++) {
            size_t vertex = gf_draw_index(draw, corner);
            gf_vec4 clip = gf_mat4_apply(&draw->matrix, gf_draw_position(draw, vertex));
            gf_vec2 texcoord = gf_draw_texcoord(draw, vertex);
            ADD_FLOATS(hasher, clip.x, clip.y, clip.z, clip.w, texcoord.x, texcoord.y);
        }
    }
    return finish(hasher);
}

static uint32_t hash_draw_state(gf_hasher *hasher, const gf_draw_list *list)
{
    for (size_t i = 0; i < list->pass_count; i++)
        if (list->passes[i].desc.clear)
            add_color(hasher, list->passes[i].desc.clear_color);
    for (size_t i = 0; i < list->draw_count; i++) {
        const gf_draw_desc *draw = &list->draws[i].desc;
        ADD_NUMBERS(hasher, draw->blend.source, draw->blend.destination, draw->filter, draw->wrap_u, draw->wrap_v,
                    draw->depth_test, draw->depth_write, draw->cull, draw->alpha_cutoff);
        for (size_t vertex = 0; vertex < (draw->colors.data ? draw->vertex_count : 1); vertex++) {
            float rgba[4];
            gf_draw_color(draw, vertex, rgba);
            gf_hasher_add_floats(hasher, rgba, 4);
        }
    }
    return finish(hasher);
}

static uint32_t hash_texture(recorder *recording, const gf_image *image)
{
    size_t at = 0;
    for (size_t end = recording->texture_count; at < end;) {
        size_t middle = at + (end - at) / 2;
        if (recording->textures[middle].image == image)
            return recording->textures[middle].hash;
        if ((uintptr_t)recording->textures[middle].image < (uintptr_t)image)
            at = middle + 1;
        else
            end = middle;
    }
    if (!GF_RESERVE(recording->textures, recording->texture_capacity, recording->texture_count + 1)) {
        recording->out_of_memory = true;
        return 0;
    }
    texture *place = &recording->textures[at];
    memmove(place + 1, place, (recording->texture_count++ - at) * sizeof *place);
    *place = (texture){image, gf_short_hash(gf_hash_image(image, GF_ISA_BEST))};
    return place->hash;
}

static uint32_t hash_textures(recorder *recording, const gf_draw_list *list)
{
    for (size_t i = 0; i < list->draw_count; i++) {
        const gf_image *image = list->draws[i].desc.texture;
        gf_hasher_add_number(recording->hasher, image ? hash_texture(recording, image) : 0);
    }
    return finish(recording->hasher);
}

static uint32_t hash_image(recorder *recording, const gf_node_desc *node)
{
    if (!node->image)
        return 0;
    ADD_NUMBERS(recording->hasher, hash_texture(recording, node->image), node->rotated);
    if (node->type == GF_NODE_SPRITE)
        ADD_FLOATS(recording->hasher, node->rect.x, node->rect.y, node->rect.width, node->rect.height);
    return finish(recording->hasher);
}

static uint32_t hash_transform(gf_hasher *hasher, const gf_node_properties *node, uint32_t attachment)
{
    if (attachment != GF_NO_NODE)
        gf_hasher_add_number(hasher, attachment);
    ADD_FLOATS(hasher, node->position.x, node->position.y, node->anchor.x, node->anchor.y, node->size.x, node->size.y,
               node->scale.x, node->scale.y, node->scale.z, node->skew.x, node->skew.y, node->rotation);
    ADD_FLOATS(hasher, node->position3d.x, node->position3d.y, node->position3d.z, node->rotation3d.x,
               node->rotation3d.y, node->rotation3d.z, node->rotation3d.w, node->scale3d.x, node->scale3d.y,
               node->scale3d.z);
    ADD_NUMBERS(hasher, node->flip_x, node->flip_y);
    return finish(hasher);
}

static uint32_t hash_camera(gf_hasher *hasher, const gf_window *window)
{
    if (!window->has_camera)
        return 0;
    gf_hasher_add_floats(hasher, window->camera_projection.m, 16);
    gf_hasher_add_floats(hasher, window->camera_view.m, 16);
    return finish(hasher);
}

static uint32_t hash_visibility(gf_hasher *hasher, const gf_node_properties *node)
{
    if (node->visible && node->z == 0)
        return 0;
    ADD_NUMBERS(hasher, node->visible, (uint32_t)node->z);
    return finish(hasher);
}

static uint32_t hash_color(gf_hasher *hasher, const gf_node_state *state, const gf_node_properties *node)
{
    if (state->type == GF_NODE_PLAIN && !state->cascades)
        return 0;
    add_color(hasher, node->color);
    if (state->cascades)
        ADD_NUMBERS(hasher, node->cascade_opacity, node->cascade_color);
    ADD_NUMBERS(hasher, node->blend.source, node->blend.destination);
    return finish(hasher);
}

static uint32_t hash_grid(gf_hasher *hasher, const gf_grid_view *grid)
{
    if (!grid)
        return 0;
    ADD_NUMBERS(hasher, (uint32_t)grid->columns, (uint32_t)grid->rows);
    for (size_t i = 0; i < grid->vertex_count; i++)
        ADD_FLOATS(hasher, grid->current[i].x, grid->current[i].y, grid->current[i].z);
    return finish(hasher);
}

static uint32_t hash_pose(gf_hasher *hasher, const gf_node_state *state)
{
    if (state->type != GF_NODE_MODEL)
        return 0;
    for (size_t i = 0; i < state->bone_count; i++)
        gf_hasher_add_floats(hasher, state->bone_frames[i].m, 16);
    for (size_t i = 0; i < state->vertex_count; i++)
        ADD_FLOATS(hasher, state->vertices[i].x, state->vertices[i].y, state->vertices[i].z);
    return finish(hasher);
}

static gf_status note_changes(recorder *recording, subject *noted, const char *aspects, const uint32_t *hashes,
                              gf_error *error)
{
    for (size_t i = 0; aspects[i]; i++) {
        if (hashes[i] == noted->hashes[i])
            continue;
        noted->hashes[i] = hashes[i];
        GF_TRY(gf_sum_add_note(recording->sum, (gf_sum_note){noted->name, recording->frame, aspects[i], hashes[i]},
                               error));
    }
    return GF_OK;
}

/* A scene file adds no node as it plays, so these are all that there will be. */
static gf_status list_nodes(recorder *recording, const gf_stage *stage, gf_error *error)
{
    for (const gf_tree_node *node = stage->tree.first_named; node; node = node->next_named) {
        const char *name = gf_arena_string(&recording->sum->arena, node->desc.name);
        if (!name || !GF_RESERVE(recording->nodes, recording->node_capacity, recording->node_count + 1))
            return gf_fail_memory(error);
        recording->nodes[recording->node_count++] = (subject){.name = name, .id = node->id};
    }
    return GF_OK;
}

static gf_status record_node(recorder *recording, subject *noted, const gf_stage *stage, gf_error *error)
{
    gf_node node = noted->id;
    if (!gf_node_exists(stage, node)) {
        bool is_new = !noted->is_removed;
        noted->is_removed = true;
        return is_new ? gf_sum_add_note(recording->sum,
                                        (gf_sum_note){noted->name, recording->frame, GF_ASPECT_REMOVAL, 1}, error)
                      : GF_OK;
    }
    gf_node_state state = gf_node_state_defaults();
    gf_node_properties properties = gf_node_properties_empty();
    GF_TRY(gf_node_get_state(stage, node, &state, error));
    GF_TRY(gf_node_get_properties(stage, node, &properties, error));
    gf_tree_node *inside;
    GF_TRY(gf_stage_node(stage, node, &inside, error));
    static const char aspects[] = {GF_ASPECT_TRANSFORM,
                                   GF_ASPECT_VISIBILITY,
                                   GF_ASPECT_COLOR,
                                   GF_ASPECT_GRID,
                                   GF_ASPECT_BONES,
                                   GF_ASPECT_IMAGE,
                                   '\0'};
    uint32_t hashes[ASPECT_COUNT];
    hashes[0] = hash_transform(recording->hasher, &properties, inside->attachment);
    hashes[1] = hash_visibility(recording->hasher, &properties);
    hashes[2] = hash_color(recording->hasher, &state, &properties);
    hashes[3] = hash_grid(recording->hasher, state.grid);
    hashes[4] = hash_pose(recording->hasher, &state);
    hashes[5] = hash_image(recording, &inside->desc);
    return note_changes(recording, noted, aspects, hashes, error);
}

static gf_status record_frame(recorder *recording, gf_source *source, gf_error *error)
{
    const gf_draw_list *list;
    GF_TRY(gf_source_read_list(source, recording->frame, &list, error));
    static const char aspects[] = {GF_ASPECT_GRID, GF_ASPECT_STATE, GF_ASPECT_IMAGE, GF_ASPECT_TRANSFORM, '\0'};
    uint32_t hashes[ASPECT_COUNT] = {0};
    hashes[0] = hash_geometry(recording->hasher, list);
    hashes[1] = hash_draw_state(recording->hasher, list);
    hashes[2] = hash_textures(recording, list);
    const gf_stage *stage = gf_scene_stage(gf_source_scene(source));
    hashes[3] = hash_camera(recording->hasher, &stage->window);
    GF_TRY(note_changes(recording, &recording->whole_frame, aspects, hashes, error));

    if (recording->frame == 0)
        GF_TRY(list_nodes(recording, stage, error));
    for (size_t i = 0; i < recording->node_count; i++)
        GF_TRY(record_node(recording, &recording->nodes[i], stage, error));
    return recording->out_of_memory ? gf_fail_memory(error) : GF_OK;
}

gf_status gf_scene_record(gf_source *source, gf_sum *sum, gf_error *error)
{
    const gf_scene *scene = gf_source_scene(source);
    sum->engine = gf_engine_name(gf_scene_desc(scene).engine);
    recorder recording = {.sum = sum};
    GF_TRY(gf_hasher_create(&recording.hasher, error));
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = record_assets(&recording, scene, error);
    for (; status == GF_OK && recording.frame < source->frame_count; recording.frame++)
        status = record_frame(&recording, source, error);
    gf_float_mode_leave(callers);
    gf_hasher_destroy(recording.hasher);
    gf_free(recording.nodes);
    gf_free(recording.textures);
    return status;
}

gf_status gf_scene_fingerprint(const gf_source *source, gf_hasher *hasher, gf_error *error)
{
    const gf_scene *scene = gf_source_scene(source);
    gf_buffer text = {0};
    gf_json_write(&text, gf_scene_json(scene), GF_JSON_COMPACT);
    gf_status status = gf_buffer_status(&text, error);
    gf_hasher_add_text(hasher, gf_buffer_text(&text));
    size_t count;
    const gf_asset *assets = gf_scene_assets(scene, &count);
    for (size_t i = 0; status == GF_OK && i < count; i++)
        status = add_asset(hasher, &assets[i], error);
    gf_buffer_free(&text);
    return status;
}
