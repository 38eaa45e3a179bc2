/* One instance of a model: it collects clips, and turns them into world matrices and vertices. */
#include "cocos/model/pose.h"

#include "base/cpu.h"
#include "base/float_mode.h"
#include "base/minmax.h"
#include "base/quaternion.h"

#include <math.h>

const gf_mat4 *gf_pose_world(const gf_pose *pose, uint32_t node)
{
    static const gf_mat4 identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    return node == GF_NO_NODE ? &identity : &pose->world[node];
}

gf_mat4 gf_pose_frame(const gf_pose *pose, uint32_t node)
{
    const gf_model *model = pose->model;
    const gf_mat4 *world = gf_pose_world(pose, node);
    if (!model->has_skeleton_frame || node == GF_NO_NODE || !model->nodes[node].is_bone)
        return *world;
    return gf_mat4_multiply(&pose->world[model->skeleton_frame], world);
}

static gf_mat4 local_matrix(const gf_model_node *node, const gf_posed_node *state)
{
    if (node->matrix && (state->placed.keying == GF_AT_REST || node->ignores_keys))
        return *node->matrix;
    const gf_placement *placement = &state->placement;
    gf_mat4 keyed = gf_mat4_compose(placement->translation, placement->rotation, placement->scale);
    return node->matrix && node->keys_follow_matrix ? gf_mat4_multiply(node->matrix, &keyed) : keyed;
}

static void place_nodes(gf_pose *pose)
{
    const gf_model *model = pose->model;
    for (size_t i = 0; i < model->node_count; i++) {
        uint32_t node = model->order[i], parent = model->nodes[node].parent;
        gf_mat4 local = local_matrix(&model->nodes[node], &pose->nodes[node]);
        if (parent != GF_NO_NODE) {
            local.m[12] += pose->nodes[parent].placement.length;
            local = gf_mat4_multiply(&pose->world[parent], &local);
        }
        pose->world[node] = local;
    }
}

static void fill_palette(gf_pose *pose, const gf_skin *skin)
{
    gf_mat4 *palette = pose->palettes + skin->first_joint;
    for (size_t j = 0; j < skin->joint_count; j++) {
        palette[j] = gf_mat4_multiply(gf_pose_world(pose, skin->nodes[j]), &skin->inverse_binds[j]);
        if (skin->frame != GF_NO_NODE)
            palette[j] = gf_mat4_multiply(&pose->world[skin->frame], &palette[j]);
    }
}

/* Several targets go in each pass, since storing the sums costs more than reading the offsets. */
enum { TARGETS_A_PASS = 4 };

typedef struct morph_pass {
    const float *offsets[TARGETS_A_PASS];
    float weights[TARGETS_A_PASS];
} morph_pass;

static inline __attribute__((always_inline)) void add_targets(morph_pass pass, int targets, float *sums, size_t count)
{
    size_t i = 0;
    for (gf_float4 sum, offset; i + 4 <= count; i += 4) {
        memcpy(&sum, sums + i, sizeof sum);
#pragma GCC unroll 4
        for (int t = 0; t < targets; t++) {
            memcpy(&offset, pass.offsets[t] + i, sizeof offset);
            sum += pass.weights[t] * offset;
        }
        memcpy(sums + i, &sum, sizeof sum);
    }
    for (; i < count; i++)
        for (int t = 0; t < targets; t++)
            sums[i] += pass.weights[t] * pass.offsets[t][i];
}

const gf_vec3 *gf_pose_morph(const gf_pose *pose, const gf_part *part, bool normals, gf_vec3 *out)
{
    const gf_mesh *mesh = part->mesh;
    const gf_vec3 *base = normals ? mesh->normals : mesh->positions;
    if (mesh->target_count == 0)
        return base;
    const float *weights = pose->morph_weights + pose->model->nodes[part->node].first_morph;
    memcpy(out, base, mesh->vertex_count * sizeof *out);
    morph_pass pass = {0};
    int waiting = 0;
    for (size_t t = 0; t < mesh->target_count; t++) {
        const gf_vec3 *offsets = normals ? mesh->targets[t].normals : mesh->targets[t].positions;
        if (!offsets || weights[t] == 0)
            continue;
        pass.offsets[waiting] = (const float *)offsets;
        pass.weights[waiting++] = weights[t];
        if (waiting == TARGETS_A_PASS) {
            add_targets(pass, TARGETS_A_PASS, (float *)out, 3 * mesh->vertex_count);
            waiting = 0;
        }
    }
    for (int t = 0; t < waiting; t++)
        add_targets((morph_pass){{pass.offsets[t]}, {pass.weights[t]}}, 1, (float *)out, 3 * mesh->vertex_count);
    return out;
}

gf_skin_job gf_pose_skin_job(const gf_pose *pose, const gf_part *part)
{
    const gf_mesh *mesh = part->mesh;
    return (gf_skin_job){.vertex_count = mesh->vertex_count,
                         .influences = mesh->influences,
                         .positions = mesh->target_count ? pose->morphed + part->first_vertex : mesh->positions,
                         .joints = mesh->joints,
                         .weights = mesh->weights,
                         .palette = pose->palettes + part->skin->first_joint};
}

static void move_vertices(gf_pose *pose, const gf_part *part)
{
    gf_vec3 *out = pose->vertices + part->first_vertex;
    const gf_vec3 *positions = part->mesh->positions;
    if (part->mesh->target_count)
        positions = gf_pose_morph(pose, part, false, pose->morphed + part->first_vertex);
    if (part->skin) {
        gf_skin_job job = gf_pose_skin_job(pose, part);
        pose->skin(&job, out);
        return;
    }
    gf_mat4 world = gf_pose_frame(pose, part->node);
    for (size_t v = 0; v < part->mesh->vertex_count; v++) {
        gf_vec4 moved = gf_mat4_apply(&world, positions[v]);
        out[v] = (gf_vec3){moved.x, moved.y, moved.z};
    }
}

static void evaluate(gf_pose *pose)
{
    const gf_model *model = pose->model;
    gf_float_mode callers = gf_float_mode_enter();
    gf_pose_mix(pose);
    place_nodes(pose);
    for (size_t i = 0; i < model->skin_count; i++)
        fill_palette(pose, model->skins[i]);
    for (size_t i = 0; i < model->part_count; i++)
        move_vertices(pose, &model->parts[i]);
    gf_float_mode_leave(callers);
}

static bool allocate(gf_pose *pose)
{
    const gf_model *model = pose->model;
    pose->nodes = gf_alloc(model->node_count, sizeof *pose->nodes);
    pose->morph_weights = gf_alloc(model->morph_count, sizeof *pose->morph_weights);
    pose->world = gf_alloc(model->node_count, sizeof *pose->world);
    pose->palettes = gf_alloc_aligned(model->joint_count, sizeof *pose->palettes);
    pose->vertices = gf_alloc_aligned(model->vertex_count, sizeof *pose->vertices);
    pose->morphed = gf_alloc_aligned(model->morph_count ? model->vertex_count : 0, sizeof *pose->morphed);
    return pose->nodes && pose->morph_weights && pose->world && pose->palettes && pose->vertices && pose->morphed;
}

gf_status gf_pose_create(const gf_model *model, gf_isa isa, gf_pose **out, gf_error *error)
{
    *out = NULL;
    if (!model)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a pose needs a model");
    GF_TRY(gf_isa_resolve(isa, &isa, error));
    gf_pose *pose = gf_alloc(1, sizeof *pose);
    if (!pose)
        return gf_fail_memory(error);
    pose->model = gf_model_retain(model);
    pose->isa = isa;
    pose->skin = gf_skin_kernel_for(isa);
    if (!allocate(pose)) {
        gf_pose_destroy(pose);
        return gf_fail_memory(error);
    }
    evaluate(pose);
    *out = pose;
    return GF_OK;
}

static void clear_pending(gf_pose *pose)
{
    for (size_t i = 0; i < pose->pending_count; i++)
        gf_model_destroy((gf_model *)pose->pending[i].sample.source);
    pose->pending_count = 0;
}

void gf_pose_destroy(gf_pose *pose)
{
    if (!pose)
        return;
    clear_pending(pose);
    gf_free(pose->pending);
    gf_free(pose->nodes);
    gf_free(pose->morph_weights);
    gf_free(pose->world);
    gf_free(pose->palettes);
    gf_free(pose->vertices);
    gf_free(pose->morphed);
    gf_model_destroy(pose->model);
    gf_free(pose);
}

static float key_time(const gf_clip_sample *sample)
{
    if (!sample->source->is_bundle)
        return sample->from + sample->t * sample->span;
    float length = sample->source->clips[sample->clip].length;
    return length > 0 ? sample->from / length + sample->t * (sample->span / length) : 0;
}

/* A player keeps the place in the order that its first sample of the tick took, unless the last one is to win. */
static bool queue_clip(gf_pose *pose, const gf_clip_sample *sample, bool from_stage)
{
    if (!(sample->weight > 0))
        return true;
    size_t at = from_stage ? 0 : pose->pending_count;
    while (at < pose->pending_count && pose->pending[at].sample.player != sample->player)
        at++;
    if (!GF_RESERVE(pose->pending, pose->pending_capacity, at + 1))
        return false;
    gf_model_retain(sample->source);
    if (at < pose->pending_count)
        gf_model_destroy((gf_model *)pose->pending[at].sample.source);
    else
        pose->pending_count++;
    for (; sample->replaces && at + 1 < pose->pending_count; at++)
        pose->pending[at] = pose->pending[at + 1];
    pose->pending[at] = (gf_pending_clip){*sample, key_time(sample), from_stage};
    return true;
}

void gf_pose_queue_clip(gf_pose *pose, const gf_clip_sample *sample)
{
    pose->out_of_memory |= !queue_clip(pose, sample, true);
}

gf_status gf_pose_add_clip(gf_pose *pose, const gf_model *source, size_t clip, float seconds, float weight,
                           gf_error *error)
{
    source = source ? source : pose->model;
    GF_TRY(gf_model_check_clip(pose->model, source, clip, error));
    if (!isfinite(seconds) || !isfinite(weight))
        return gf_fail(error, GF_ERROR_ARGUMENT, "a clip's time and weight must be finite");
    gf_float_mode callers = gf_float_mode_enter();
    bool kept =
        queue_clip(pose, &(gf_clip_sample){.source = source, .clip = clip, .from = seconds, .weight = weight}, false);
    gf_float_mode_leave(callers);
    return kept ? GF_OK : gf_fail_memory(error);
}

gf_status gf_pose_update(gf_pose *pose, gf_error *error)
{
    bool out_of_memory = pose->out_of_memory;
    if (pose->pending_count > 0 && !out_of_memory)
        evaluate(pose);
    clear_pending(pose);
    pose->out_of_memory = false;
    return out_of_memory ? gf_fail_memory(error) : GF_OK;
}

const gf_vec3 *gf_pose_vertices(const gf_pose *pose, size_t *count)
{
    if (count)
        *count = pose->model->vertex_count;
    return pose->vertices;
}

gf_mat4 gf_pose_bone(const gf_pose *pose, size_t bone)
{
    return *gf_pose_world(pose, bone < pose->model->bone_count ? pose->model->bones[bone] : GF_NO_NODE);
}

const gf_mat4 *gf_pose_palette(const gf_pose *pose, size_t mesh)
{
    const gf_skin *skin = mesh < pose->model->part_count ? pose->model->parts[mesh].skin : NULL;
    return skin ? pose->palettes + skin->first_joint : NULL;
}

gf_vec3 gf_pose_point_on_bone(const gf_pose *pose, uint32_t node, float along)
{
    gf_mat4 frame = gf_pose_frame(pose, node);
    gf_vec4 point = gf_mat4_apply(&frame, (gf_vec3){along * pose->nodes[node].placement.length, 0, 0});
    return (gf_vec3){point.x, point.y, point.z};
}

static void grow_bounds(gf_vec3 *low, gf_vec3 *high, gf_vec3 p, bool is_first)
{
    if (is_first)
        *low = *high = p;
    *low = (gf_vec3){gf_min_float(p.x, low->x), gf_min_float(p.y, low->y), gf_min_float(p.z, low->z)};
    *high = (gf_vec3){gf_max_float(p.x, high->x), gf_max_float(p.y, high->y), gf_max_float(p.z, high->z)};
}

void gf_pose_bounds(const gf_pose *pose, gf_vec3 *low, gf_vec3 *high)
{
    const gf_model *model = pose->model;
    gf_float_mode callers = gf_float_mode_enter();
    *low = *high = (gf_vec3){0, 0, 0};
    for (size_t v = 0; v < model->vertex_count; v++)
        grow_bounds(low, high, pose->vertices[v], v == 0);
    for (size_t end = 0; model->vertex_count == 0 && end < 2 * model->bone_count; end++)
        grow_bounds(low, high, gf_pose_point_on_bone(pose, model->bones[end / 2], (float)(end % 2)), end == 0);
    gf_float_mode_leave(callers);
}
