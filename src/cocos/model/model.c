/* Creating, filling and querying a model. */
#include "cocos/model/model.h"

#include "base/limits.h"
#include "base/words.h"
#include "render/image/image.h"

gf_status gf_model_create(gf_model **out, gf_error *error)
{
    *out = gf_alloc(1, sizeof **out);
    if (!*out)
        return gf_fail_memory(error);
    atomic_init(&(*out)->ref_count, 1);
    (*out)->format = "built in code";
    return GF_OK;
}

gf_model *gf_model_retain(const gf_model *model)
{
    gf_model *held = (gf_model *)model;
    if (held)
        atomic_fetch_add(&held->ref_count, 1);
    return held;
}

void gf_model_destroy(gf_model *model)
{
    if (!model || atomic_fetch_sub(&model->ref_count, 1) > 1)
        return;
    for (size_t i = 0; i < model->image_count; i++)
        gf_image_destroy(model->images[i]);
    gf_free(model->nodes);
    gf_free(model->parts);
    gf_free(model->clips);
    gf_free(model->images);
    gf_free(model->files);
    gf_free(model->skins);
    gf_arena_free(&model->arena);
    gf_free(model);
}

static const char *keep_name(gf_model *model, const char *name)
{
    return name && *name ? gf_arena_string(&model->arena, name) : "";
}

gf_status gf_model_add_node(gf_model *model, const gf_model_node *node, gf_error *error)
{
    if (model->node_count >= GF_MAX_NODES)
        return gf_fail(error, GF_ERROR_LIMIT, "a model may have at most %d nodes", GF_MAX_NODES);
    gf_model_node kept = *node;
    kept.name = keep_name(model, node->name);
    if (!kept.name || !GF_RESERVE(model->nodes, model->node_capacity, model->node_count + 1))
        return gf_fail_memory(error);
    model->nodes[model->node_count++] = kept;
    return GF_OK;
}

gf_status gf_model_add_part(gf_model *model, const gf_part *part, gf_error *error)
{
    const gf_mesh *mesh = part->mesh;
    uint64_t work = (uint64_t)mesh->vertex_count * (mesh->influences + mesh->target_count);
    if (model->part_count >= GF_MAX_MODEL_PARTS)
        return gf_fail(error, GF_ERROR_LIMIT, "a model may have at most %d parts", GF_MAX_MODEL_PARTS);
    if (mesh->vertex_count > GF_MAX_VERTICES - model->vertex_count)
        return gf_fail(error, GF_ERROR_LIMIT, "a model may have at most %d vertices", GF_MAX_VERTICES);
    if (mesh->index_count > GF_MAX_INDICES - model->index_count)
        return gf_fail(error, GF_ERROR_LIMIT, "a model may have at most %d indices", GF_MAX_INDICES);
    if (work > GF_MAX_WEIGHTS - model->weight_count)
        return gf_fail(error, GF_ERROR_LIMIT, "a model's vertices may have at most %d bone weights and morph offsets",
                       GF_MAX_WEIGHTS);
    gf_part kept = *part;
    kept.name = keep_name(model, part->name);
    kept.first_vertex = model->vertex_count;
    if (!kept.name || !GF_RESERVE(model->parts, model->part_capacity, model->part_count + 1))
        return gf_fail_memory(error);
    model->parts[model->part_count++] = kept;
    model->vertex_count += mesh->vertex_count;
    model->index_count += mesh->index_count;
    model->weight_count += (size_t)work;
    return GF_OK;
}

gf_status gf_model_add_clip(gf_model *model, const gf_clip *clip, gf_error *error)
{
    gf_clip kept = *clip;
    kept.name = keep_name(model, clip->name);
    if (!kept.name || !GF_RESERVE(model->clips, model->clip_capacity, model->clip_count + 1))
        return gf_fail_memory(error);
    model->clips[model->clip_count++] = kept;
    return GF_OK;
}

gf_status gf_model_add_skin(gf_model *model, const gf_skin *skin, const gf_skin **out, gf_error *error)
{
    if (skin->joint_count > GF_MAX_PALETTE_ENTRIES - model->joint_count)
        return gf_fail(error, GF_ERROR_LIMIT, "a model's skins may have at most %d joints in all",
                       GF_MAX_PALETTE_ENTRIES);
    gf_skin *kept = gf_arena_copy(&model->arena, skin, 1, sizeof *skin);
    if (!kept || !GF_RESERVE(model->skins, model->skin_capacity, model->skin_count + 1))
        return gf_fail_memory(error);
    kept->first_joint = model->joint_count;
    model->joint_count += skin->joint_count;
    *out = model->skins[model->skin_count++] = kept;
    return GF_OK;
}

gf_status gf_model_add_file(gf_model *model, const char *path, gf_error *error)
{
    const char *kept = keep_name(model, path);
    if (!kept || !GF_RESERVE(model->files, model->file_capacity, model->file_count + 1))
        return gf_fail_memory(error);
    model->files[model->file_count++] = kept;
    return GF_OK;
}

gf_status gf_model_add_image(gf_model *model, gf_image *image, gf_error *error)
{
    if (!GF_RESERVE(model->images, model->image_capacity, model->image_count + 1)) {
        gf_image_destroy(image);
        return gf_fail_memory(error);
    }
    model->images[model->image_count++] = image;
    return GF_OK;
}

gf_status gf_model_mark_parts(const gf_model *model, const char *name, bool *hidden, gf_error *error)
{
    bool found = false;
    for (size_t i = 0; i < model->part_count; i++) {
        const gf_part *part = &model->parts[i];
        if (strcmp(part->name, name) == 0 || (part->mesh_name && strcmp(part->mesh_name, name) == 0))
            found = hidden[i] = true;
    }
    if (found)
        return GF_OK;
    gf_nearest nearest = {.typed = name};
    for (size_t i = 0; i < model->part_count; i++)
        gf_nearest_offer(&nearest, model->parts[i].name);
    return gf_fail(error, GF_ERROR_ARGUMENT, "the model has no mesh \"%s\"; the nearest is \"%s\"", name,
                   nearest.word ? nearest.word : "");
}

void gf_texture_prepare(gf_image *image, gf_alpha_mode mode)
{
    if (mode == GF_ALPHA_MODE_BLEND)
        gf_image_premultiply(image);
    if (mode == GF_ALPHA_MODE_OPAQUE)
        for (size_t alpha = 3, end = gf_image_bytes(image); alpha < end; alpha += 4)
            image->pixels[alpha] = 255;
}

void gf_influences_prepare(uint32_t *joints, float *weights, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        joints[i] = weights[i] > 0 ? joints[i] + 1 : 0;
        sum += weights[i];
    }
    for (size_t i = 0; i < count; i++)
        weights[i] = sum > 0 ? (float)(weights[i] / sum) : (float)(i == 0);
}

size_t gf_model_bone_count(const gf_model *model)
{
    return model->bone_count;
}

const char *gf_model_bone_name(const gf_model *model, size_t bone)
{
    return bone < model->bone_count ? model->bone_names[bone] : NULL;
}

gf_status gf_model_find_bone(const gf_model *model, const char *name, size_t *bone, gf_error *error)
{
    for (*bone = 0; *bone < model->bone_count; ++*bone)
        if (strcmp(model->bone_names[*bone], name) == 0)
            return GF_OK;
    *bone = GF_NO_BONE;
    gf_nearest nearest = {.typed = name};
    for (size_t i = 0; i < model->bone_count; i++)
        gf_nearest_offer(&nearest, model->bone_names[i]);
    if (!nearest.word)
        return gf_fail(error, GF_ERROR_ARGUMENT, "no bone is named \"%.100s\"; the model has none", name);
    return gf_fail(error, GF_ERROR_ARGUMENT, "no bone is named \"%.100s\"; the nearest is \"%.100s\"", name,
                   nearest.word);
}

size_t gf_model_mesh_count(const gf_model *model)
{
    return model->part_count;
}

gf_mesh_view gf_model_mesh(const gf_model *model, size_t mesh)
{
    if (mesh >= model->part_count)
        return (gf_mesh_view){0};
    const gf_part *part = &model->parts[mesh];
    gf_mesh_view view = {.name = part->name,
                         .first_vertex = part->first_vertex,
                         .vertex_count = part->mesh->vertex_count,
                         .positions = part->mesh->positions,
                         .normals = part->mesh->normals,
                         .texcoords = part->mesh->texcoords,
                         .primitive = part->mesh->primitive,
                         .indices = part->mesh->indices,
                         .index_count = part->mesh->index_count};
    if (part->skin) {
        view.influences = part->mesh->influences;
        view.joints = part->mesh->joints;
        view.weights = part->mesh->weights;
        view.joint_count = part->skin->joint_count;
        view.inverse_binds = part->skin->inverse_binds;
    }
    return view;
}

size_t gf_model_joint_bone(const gf_model *model, size_t mesh, size_t joint)
{
    uint32_t node = joint < gf_model_mesh(model, mesh).joint_count ? model->parts[mesh].skin->nodes[joint] : GF_NO_NODE;
    return node != GF_NO_NODE && model->nodes[node].is_bone ? model->nodes[node].bone : GF_NO_BONE;
}

size_t gf_model_clip_count(const gf_model *model)
{
    return model->clip_count;
}

const char *gf_model_clip_name(const gf_model *model, size_t clip)
{
    return clip < model->clip_count ? model->clips[clip].name : NULL;
}

float gf_model_clip_length(const gf_model *model, size_t clip)
{
    return clip < model->clip_count ? model->clips[clip].length : 0;
}

gf_status gf_model_find_clip(const gf_model *model, const char *name, size_t *clip, gf_error *error)
{
    enum { MAX_LISTED = 12 };
    for (*clip = 0; *clip < model->clip_count; ++*clip)
        if (strcmp(model->clips[*clip].name, name) == 0)
            return GF_OK;
    for (*clip = 0; *clip < model->clip_count; ++*clip)
        if (gf_same_word(model->clips[*clip].name, name))
            return GF_OK;
    gf_buffer known = {0};
    for (size_t i = 0; i < model->clip_count && i < MAX_LISTED; i++)
        gf_buffer_printf(&known, "%s\"%s\"", i ? ", " : "", model->clips[i].name);
    gf_status status = known.failed ? gf_fail_memory(error)
                                    : gf_fail(error, GF_ERROR_ARGUMENT, "no clip is named \"%s\"; the model has %s%s",
                                              name, model->clip_count ? gf_buffer_text(&known) : "none",
                                              model->clip_count > MAX_LISTED ? " and more" : "");
    gf_buffer_free(&known);
    return status;
}

uint32_t gf_model_find_node(const gf_model *model, const char *name)
{
    size_t found = *name ? gf_names_find(model->by_name, model->node_count, name) : SIZE_MAX;
    return found == SIZE_MAX ? GF_NO_NODE : (uint32_t)(found % model->node_count);
}

gf_status gf_model_check_clip(const gf_model *model, const gf_model *source, size_t clip, gf_error *error)
{
    if (source->clip_count == 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the model has no clips");
    if (clip >= source->clip_count)
        return gf_fail(error, GF_ERROR_ARGUMENT, "there is no clip %zu; the model has %zu, numbered from 0", clip,
                       source->clip_count);
    const gf_clip *wanted = &source->clips[clip];
    if (source == model || wanted->track_count == 0)
        return GF_OK;
    for (size_t i = 0; i < wanted->track_count; i++)
        if (gf_track_node(&wanted->tracks[i], source, model) != GF_NO_NODE)
            return GF_OK;
    return gf_fail(error, GF_ERROR_ARGUMENT, "clip \"%s\" keys no bone that this model has; its first is \"%s\"",
                   wanted->name, wanted->tracks[0].name);
}

uint32_t gf_track_node(const gf_track *track, const gf_model *source, const gf_model *model)
{
    if (source == model)
        return track->node;
    /* Nameless nodes can only be matched by number, which serves two files of one rig. */
    if (!*track->name && track->node < model->node_count && !*model->nodes[track->node].name)
        return track->node;
    return gf_model_find_node(model, track->name);
}
