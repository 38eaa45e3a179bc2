/* The bone model: bones with a rotation, an offset and a length; meshes weighted to them; and keys. */
#include "cocos/model/builder.h"

#include "base/float_mode.h"
#include "base/limits.h"
#include "base/quaternion.h"
#include "cocos/model/built_mesh.h"
#include "render/image/image.h"

#include <math.h>
#include <stdlib.h>

typedef struct key {
    uint32_t clip, bone;
    float seconds;
    gf_placement place;
} key;

typedef struct bone_state {
    gf_mat4 inverse_bind;
    size_t keyed_in; /* the number of clips when it last had a key */
    float last_key;
} bone_state;

struct gf_model_builder {
    gf_model *model; /* NULL once finished */
    bone_state *bones;
    key *keys;
    size_t bone_capacity, key_count, key_capacity;
};

gf_status gf_model_builder_for(gf_model *model, gf_model_builder **out, gf_error *error)
{
    *out = gf_alloc(1, sizeof **out);
    if (!*out)
        return gf_fail_memory(error);
    (*out)->model = gf_model_retain(model);
    return GF_OK;
}

gf_status gf_model_builder_create(gf_model_builder **out, gf_error *error)
{
    gf_model *model;
    *out = NULL;
    GF_TRY(gf_model_create(&model, error));
    gf_status status = gf_model_builder_for(model, out, error);
    gf_model_destroy(model);
    return status;
}

void gf_model_builder_destroy(gf_model_builder *builder)
{
    if (!builder)
        return;
    gf_model_destroy(builder->model);
    gf_free(builder->bones);
    gf_free(builder->keys);
    gf_free(builder);
}

static gf_status check_open(const gf_model_builder *builder, gf_error *error)
{
    return builder->model ? GF_OK : gf_fail(error, GF_ERROR_ARGUMENT, "the builder has already finished its model");
}

static gf_status read_place(const gf_bone_place *given, gf_placement *out, gf_error *error)
{
    gf_bone_place p = given ? *given : gf_bone_place_defaults();
    const float numbers[] = {p.rotation.x, p.rotation.y, p.rotation.z, p.rotation.w, p.offset.x, p.offset.y,
                             p.offset.z,   p.scale.x,    p.scale.y,    p.scale.z,    p.length};
    if (!gf_all_finite(numbers, GF_COUNT(numbers)))
        return gf_fail(error, GF_ERROR_ARGUMENT, "a bone's rotation, offset, scale and length must be finite");
    if (p.rotation.x == 0 && p.rotation.y == 0 && p.rotation.z == 0 && p.rotation.w == 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the rotation is all zero; for no rotation, use [0, 0, 0, 1]");
    *out = (gf_placement){p.offset, p.rotation, p.scale, p.length};
    return GF_OK;
}

/* Undoes the parent's frame, the step to its tail and the offset, the rotation, and the scale, in that order. */
static gf_mat4 inverse_bind_of(const gf_model_builder *builder, const gf_model_node *node)
{
    const gf_vec3 zero = {0, 0, 0}, one = {1, 1, 1}, o = node->rest.translation, s = node->rest.scale;
    const gf_quat q = node->rest.rotation;
    bool is_root = node->parent == GF_NO_NODE;
    gf_mat4 inverse = is_root ? gf_mat4_identity() : builder->bones[node->parent].inverse_bind;
    float tail = is_root ? 0 : builder->model->nodes[node->parent].rest.length;
    const gf_mat4 steps[] = {gf_mat4_translation(-(o.x + tail), -o.y, -o.z),
                             gf_mat4_compose(zero, (gf_quat){-q.x, -q.y, -q.z, q.w}, one),
                             gf_mat4_compose(zero, GF_QUAT_IDENTITY, (gf_vec3){1 / s.x, 1 / s.y, 1 / s.z})};
    for (size_t i = 0; i < GF_COUNT(steps); i++)
        inverse = gf_mat4_multiply(&steps[i], &inverse);
    return inverse;
}

static gf_status add_bone(gf_model_builder *builder, gf_model_node *node, gf_error *error)
{
    gf_model *model = builder->model;
    node->rest.rotation = gf_quat_normalize(node->rest.rotation);
    gf_mat4 inverse_bind = inverse_bind_of(builder, node);
    if (gf_first_not_finite(inverse_bind.m, 16) < 16)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a bone's scale at rest cannot be 0");
    if (!GF_RESERVE(builder->bones, builder->bone_capacity, model->node_count + 1))
        return gf_fail_memory(error);
    builder->bones[model->node_count] = (bone_state){.inverse_bind = inverse_bind};
    return gf_model_add_node(model, node, error);
}

gf_status gf_model_builder_add_bone(gf_model_builder *builder, const char *name, size_t parent,
                                    const gf_bone_place *rest, gf_error *error)
{
    GF_TRY(check_open(builder, error));
    size_t count = builder->model->node_count;
    if (count >= GF_MAX_BONES)
        return gf_fail(error, GF_ERROR_LIMIT, "a model may have at most %d bones", GF_MAX_BONES);
    if (parent != GF_NO_PARENT && parent >= count)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the parent is bone %zu, but only %zu have been added", parent, count);
    gf_model_node node = {
        .name = name, .parent = parent == GF_NO_PARENT ? GF_NO_NODE : (uint32_t)parent, .is_bone = true};
    GF_TRY(read_place(rest, &node.rest, error));
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = add_bone(builder, &node, error);
    gf_float_mode_leave(callers);
    return status;
}

gf_status gf_model_builder_add_prepared(gf_model_builder *builder, const gf_mesh_desc *desc, gf_error *error)
{
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = gf_model_add_built_mesh(builder->model, desc, error);
    gf_float_mode_leave(callers);
    return status;
}

gf_status gf_model_builder_add_mesh(gf_model_builder *builder, const gf_mesh_desc *desc, gf_error *error)
{
    gf_mesh_desc known = desc ? *desc : gf_mesh_defaults();
    GF_TRY(check_open(builder, error));
    if (!known.texture)
        return gf_model_builder_add_prepared(builder, &known, error);
    gf_model *model = builder->model;
    gf_image *texture;
    GF_TRY(gf_image_copy(known.texture, &texture, error));
    gf_texture_prepare(texture, known.alpha_mode);
    GF_TRY(gf_model_add_image(model, texture, error));
    known.texture = texture;
    gf_status status = gf_model_builder_add_prepared(builder, &known, error);
    if (status != GF_OK)
        gf_image_destroy(model->images[--model->image_count]);
    return status;
}

gf_status gf_model_builder_add_clip(gf_model_builder *builder, const char *name, float length, gf_error *error)
{
    GF_TRY(check_open(builder, error));
    if (!(length >= 0) || isinf(length))
        return gf_fail(error, GF_ERROR_ARGUMENT, "a clip's length must be 0 or more, and finite");
    return gf_model_add_clip(builder->model, &(gf_clip){.name = name, .length = length}, error);
}

gf_status gf_model_builder_add_key(gf_model_builder *builder, size_t bone, float seconds, const gf_bone_place *place,
                                   gf_error *error)
{
    GF_TRY(check_open(builder, error));
    gf_model *model = builder->model;
    if (model->clip_count == 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a key needs a clip; call gf_model_builder_add_clip first");
    if (bone >= model->node_count)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a key is for bone %zu, but only %zu have been added", bone,
                       model->node_count);
    bone_state *keyed = &builder->bones[bone];
    if (!(seconds >= 0) || isinf(seconds) || (keyed->keyed_in == model->clip_count && seconds <= keyed->last_key))
        return gf_fail(error, GF_ERROR_ARGUMENT, "the keys of bone \"%s\" must have times of 0 or more, which rise",
                       model->nodes[bone].name);
    key added = {.clip = (uint32_t)model->clip_count - 1, .bone = (uint32_t)bone, .seconds = seconds};
    GF_TRY(read_place(place, &added.place, error));
    if (!GF_RESERVE(builder->keys, builder->key_capacity, builder->key_count + 1))
        return gf_fail_memory(error);
    builder->keys[builder->key_count++] = added;
    keyed->keyed_in = model->clip_count;
    keyed->last_key = seconds;
    if (seconds > model->clips[added.clip].length)
        model->clips[added.clip].length = seconds;
    return GF_OK;
}

static int compare_keys(const void *left, const void *right)
{
    const key *a = left, *b = right;
    if (a->clip != b->clip)
        return a->clip < b->clip ? -1 : 1;
    if (a->bone != b->bone)
        return a->bone < b->bone ? -1 : 1;
    return (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

/* One field of each key, as an array of its own. */
static const float *column(gf_model *model, const key *keys, size_t count, size_t offset, size_t width)
{
    float *values = gf_arena_alloc(&model->arena, count, width * sizeof(float));
    for (size_t i = 0; values && i < count; i++)
        memcpy(values + i * width, (const char *)&keys[i] + offset, width * sizeof(float));
    return values;
}

static bool fill_track(gf_model *model, gf_track *track, const key *keys, size_t count)
{
    static const struct {
        size_t offset, width;
    } fields[GF_CHANNEL_MORPH] = {[GF_CHANNEL_TRANSLATION] = {offsetof(key, place.translation), 3},
                                  [GF_CHANNEL_ROTATION] = {offsetof(key, place.rotation), 4},
                                  [GF_CHANNEL_SCALE] = {offsetof(key, place.scale), 3},
                                  [GF_CHANNEL_LENGTH] = {offsetof(key, place.length), 1}};
    const float *times = column(model, keys, count, offsetof(key, seconds), 1);
    *track = (gf_track){.node = keys->bone, .name = model->nodes[keys->bone].name};
    for (size_t p = 0; p < GF_COUNT(fields); p++) {
        const float *values = column(model, keys, count, fields[p].offset, fields[p].width);
        if (!times || !values)
            return false;
        track->channels[p] = (gf_channel){count, fields[p].width, GF_KEYS_LINEAR, times, values};
    }
    return true;
}

/* The end of the run of keys that belong to the same track as keys[first]. */
static size_t track_end(const gf_model_builder *builder, size_t first)
{
    const key *keys = builder->keys;
    size_t end = first;
    while (end < builder->key_count && keys[end].clip == keys[first].clip && keys[end].bone == keys[first].bone)
        end++;
    return end;
}

static gf_status fill_clips(gf_model_builder *builder, gf_error *error)
{
    gf_model *model = builder->model;
    if (builder->key_count == 0)
        return GF_OK;
    qsort(builder->keys, builder->key_count, sizeof(key), compare_keys);
    size_t count = 0;
    for (size_t first = 0; first < builder->key_count; first = track_end(builder, first))
        count++;
    gf_track *track = gf_arena_alloc(&model->arena, count, sizeof *track);
    for (size_t first = 0, end; first < builder->key_count; first = end, track++) {
        gf_clip *clip = &model->clips[builder->keys[first].clip];
        end = track_end(builder, first);
        if (!track || !fill_track(model, track, builder->keys + first, end - first))
            return gf_fail_memory(error);
        if (clip->track_count++ == 0)
            clip->tracks = track;
    }
    return GF_OK;
}

/* All meshes share one skin. Its joint 0 stands still, for vertices with no weights; bone n is joint n + 1. */
static gf_status fill_skin(gf_model_builder *builder, gf_error *error)
{
    gf_model *model = builder->model;
    size_t count = model->node_count + 1;
    uint32_t *nodes = gf_arena_alloc(&model->arena, count, sizeof *nodes);
    gf_mat4 *inverse_binds = gf_arena_alloc(&model->arena, count, sizeof *inverse_binds);
    if (!nodes || !inverse_binds)
        return gf_fail_memory(error);
    for (size_t j = 0; j < count; j++) {
        nodes[j] = j ? (uint32_t)j - 1 : GF_NO_NODE;
        inverse_binds[j] = j ? builder->bones[j - 1].inverse_bind : gf_mat4_identity();
    }
    const gf_skin *skin;
    GF_TRY(gf_model_add_skin(
        model, &(gf_skin){.joint_count = count, .nodes = nodes, .inverse_binds = inverse_binds, .frame = GF_NO_NODE},
        &skin, error));
    for (size_t i = 0; i < model->part_count; i++)
        model->parts[i].skin = model->parts[i].mesh->influences ? skin : NULL;
    return GF_OK;
}

gf_status gf_model_builder_complete(gf_model_builder *builder, gf_error *error)
{
    GF_TRY(fill_skin(builder, error));
    return fill_clips(builder, error);
}

gf_status gf_model_builder_finish(gf_model_builder *builder, gf_model **out, gf_error *error)
{
    *out = NULL;
    GF_TRY(check_open(builder, error));
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = gf_model_builder_complete(builder, error);
    gf_float_mode_leave(callers);
    if (status == GF_OK)
        status = gf_model_finalize(builder->model, error);
    if (status == GF_OK)
        *out = builder->model;
    else
        gf_model_destroy(builder->model);
    builder->model = NULL;
    return status;
}
