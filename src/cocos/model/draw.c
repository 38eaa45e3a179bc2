/* A pose as draws: each part with its material's state, and then the skeleton. */
#include "base/minmax.h"
#include "cocos/model/surface.h"

#include "base/float_mode.h"
#include "base/quaternion.h"

#include <stdio.h>
#include <stdlib.h>

/* In pixels. */
#define LINE_WIDTH 1.0f
#define POINT_WIDTH 3.0f
#define BONE_WIDTH 2.0f
#define JOINT_WIDTH 5.0f

typedef struct drawing {
    const gf_pose *pose;
    gf_draw_list *list;
    const gf_model_style *style;
    gf_bundle_rules rules;
    gf_mat4 matrix;
    const bool *hidden; /* for each part, or NULL */
} drawing;

static gf_status add(const drawing *job, gf_draw *draw, const char *name, gf_error *error)
{
    const char *owner = job->style->label ? job->style->label : "";
    char label[512];
    snprintf(label, sizeof label, "%s%s%s", owner, *owner && *name ? "/" : "", name);
    gf_draw_desc desc = draw->desc;
    desc.label = label;
    return desc.index_count ? gf_draw_list_add_with_origin(job->list, &desc, &draw->origin, error) : GF_OK;
}

static gf_draw begin(const drawing *job, const gf_vec3 *positions, size_t count)
{
    gf_draw draw = {gf_draw_defaults(), {.kind = GF_DRAW_MODEL}};
    draw.desc.positions.data = positions;
    draw.desc.positions.stride = sizeof *positions;
    draw.desc.vertex_count = draw.desc.index_count = count;
    draw.desc.matrix = job->matrix;
    return draw;
}

/* In glTF a mirrored node makes fronts clockwise, even though it does not move a skinned mesh. A skin may mirror too;
 * its vertices vote, so that one bone that is turned inside out does not decide for them all. */
static bool is_mirrored(const gf_pose *pose, const gf_part *part)
{
    enum { VOTERS = 64 };
    gf_mat4 frame = gf_pose_frame(pose, part->node);
    bool by_node = gf_mat4_determinant3(&frame) < 0;
    if (!part->skin || (by_node && !pose->model->is_bundle))
        return by_node;
    gf_skin_job skinning = gf_pose_skin_job(pose, part);
    int votes = 0;
    for (size_t v = 0; v < skinning.vertex_count; v += skinning.vertex_count / VOTERS + 1) {
        gf_mat4 matrix = gf_skin_matrix(&skinning, v);
        double volume = gf_mat4_determinant3(&matrix);
        votes += (volume < 0) - (volume > 0);
    }
    return votes > 0;
}

/* A mirror turns the winding round, so the cull must follow it to keep the outside in view. */
static gf_cull cull_of(const drawing *job, const gf_part *part)
{
    if (part->material.double_sided)
        return GF_CULL_NONE;
    if (job->rules.mirror_shows_inside)
        return GF_CULL_BACK;
    bool mirrored = is_mirrored(job->pose, part) != (gf_mat4_determinant3(&job->style->model_view) < 0);
    return mirrored ? GF_CULL_FRONT : GF_CULL_BACK;
}

/* The part's material, with the texture that is to be drawn. */
static gf_material material_of(const drawing *job, const gf_part *part)
{
    gf_material material = part->material;
    if (job->style->replace_texture) {
        material.texture = job->style->texture;
    } else if (material.tinted) {
        material.texture = material.tinted;
        material.color = (gf_vec4){1, 1, 1, material.color.w};
    }
    return material;
}

static void set_texture(const drawing *job, const gf_part *part, const gf_image *texture, gf_draw_desc *desc)
{
    bool clamps = job->style->replace_texture && job->pose->model->is_bundle;
    if (!texture || !part->mesh->texcoords)
        return;
    desc->texture = texture;
    desc->texcoords = (gf_attribute){part->mesh->texcoords, sizeof(gf_vec2)};
    desc->filter = part->material.filter;
    desc->wrap_u = clamps ? GF_WRAP_CLAMP : part->material.wrap_u;
    desc->wrap_v = clamps ? GF_WRAP_CLAMP : part->material.wrap_v;
}

static void set_blend(const drawing *job, const gf_material *material, gf_draw_desc *desc)
{
    bool is_masked = material->alpha_mode == GF_ALPHA_MODE_MASK;
    if (job->rules.blend == GF_BUNDLE_BLEND_STRAIGHT) {
        desc->blend = (gf_blend){GF_BLEND_SRC_ALPHA, GF_BLEND_ONE_MINUS_SRC_ALPHA};
    } else if (material->alpha_mode == GF_ALPHA_MODE_BLEND && job->rules.blend != GF_BUNDLE_BLEND_NONE) {
        desc->depth_write = job->pose->model->is_bundle;
        desc->straight_colors = material->has_straight_colors && desc->colors.data;
    } else if (is_masked ||
               (material->alpha_mode == GF_ALPHA_MODE_OPAQUE && job->style->replace_texture && desc->texture)) {
        /* This replaces the colour but adds the alphas, so that the texture's alpha leaves no hole in the frame. */
        desc->blend = (gf_blend){GF_BLEND_ONE, GF_BLEND_CONSTANT_COLOR};
        desc->blend_color = (gf_color){0, 0, 0, 255};
        desc->alpha_cutoff = is_masked ? material->alpha_cutoff : 0;
        desc->opaque_after_cutoff = is_masked;
    } else {
        desc->blend = (gf_blend){GF_BLEND_ONE, GF_BLEND_ZERO};
    }
}

static gf_draw_skin skin_of(const gf_pose *pose, const gf_part *part)
{
    if (!part->skin)
        return (gf_draw_skin){0};
    gf_skin_job job = gf_pose_skin_job(pose, part);
    return (gf_draw_skin){.influences = job.influences,
                          .joint_count = part->skin->joint_count,
                          .bind_positions = job.positions,
                          .joints = job.joints,
                          .weights = job.weights,
                          .palette = job.palette,
                          .joint_names = part->skin->joint_names};
}

static gf_status draw_part(const drawing *job, const gf_part *part, gf_error *error)
{
    const gf_mesh *mesh = part->mesh;
    if (mesh->index_count == 0 || job->style->color.a == 0 ||
        (job->hidden && job->hidden[part - job->pose->model->parts]))
        return GF_OK;
    gf_draw draw = begin(job, job->pose->vertices + part->first_vertex, mesh->vertex_count);
    draw.origin.skin = skin_of(job->pose, part);
    draw.desc.indices = mesh->indices;
    draw.desc.index_count = mesh->index_count;
    draw.desc.colors.data = job->rules.ignores_colors ? NULL : mesh->colors;
    draw.desc.depth_test = job->style->depth_test;
    draw.desc.cull = cull_of(job, part);
    gf_material material = material_of(job, part);
    set_texture(job, part, material.texture, &draw.desc);
    set_blend(job, &material, &draw.desc);

    gf_primitive shown = job->style->draw > mesh->primitive ? job->style->draw : mesh->primitive;
    float *light = NULL;
    if (job->style->shading == GF_SHADING_HEADLIGHT && !material.is_unlit &&
        (mesh->normals || shown == GF_PRIMITIVE_TRIANGLES))
        GF_TRY(gf_surface_light(job->list, &draw, job->pose, part, &job->style->model_view, &light, error));
    GF_TRY(gf_surface_color(job->list, &draw, &material, light, error));
    gf_surface_tint(&draw.desc, job->style->color);
    if (shown != GF_PRIMITIVE_TRIANGLES)
        GF_TRY(gf_surface_outline(job->list, &draw, mesh->primitive, shown,
                                  shown == GF_PRIMITIVE_LINES ? LINE_WIDTH : POINT_WIDTH, error));
    return add(job, &draw, part->name, error);
}

typedef struct blended_part {
    float z; /* of its middle, in the eye's space */
    size_t part;
} blended_part;

static int farthest_first(const void *left, const void *right)
{
    const blended_part *a = left, *b = right;
    return a->z != b->z ? (a->z > b->z) - (a->z < b->z) : (a->part > b->part) - (a->part < b->part);
}

static float middle_z(const drawing *job, const gf_part *part)
{
    const gf_vec3 *vertices = job->pose->vertices + part->first_vertex;
    float least = FLT_MAX, most = -FLT_MAX;
    for (size_t v = 0; v < part->mesh->vertex_count; v++) {
        float z = gf_mat4_apply(&job->style->model_view, vertices[v]).z;
        least = gf_min_float(z, least);
        most = gf_max_float(z, most);
    }
    return least / 2 + most / 2;
}

/* A bundle's parts go in file order, as in the engine. Otherwise the blended ones wait, and go from back to front. */
static gf_status draw_parts(const drawing *job, gf_error *error)
{
    const gf_model *model = job->pose->model;
    blended_part *blended = gf_arena_alloc(&job->list->arena, model->part_count, sizeof *blended);
    if (!blended)
        return gf_fail_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < model->part_count; i++) {
        if (model->is_bundle || model->parts[i].material.alpha_mode != GF_ALPHA_MODE_BLEND)
            GF_TRY(draw_part(job, &model->parts[i], error));
        else
            blended[count++] = (blended_part){middle_z(job, &model->parts[i]), i};
    }
    qsort(blended, count, sizeof *blended, farthest_first);
    for (size_t i = 0; i < count; i++)
        GF_TRY(draw_part(job, &model->parts[blended[i].part], error));
    return GF_OK;
}

static gf_status draw_marks(const drawing *job, const gf_vec3 *points, size_t count, gf_primitive kind, gf_error *error)
{
    gf_draw draw = begin(job, points, count);
    draw.desc.color = kind == GF_PRIMITIVE_LINES ? (gf_color){255, 200, 0, 255} : (gf_color){255, 64, 32, 255};
    GF_TRY(
        gf_surface_outline(job->list, &draw, kind, kind, kind == GF_PRIMITIVE_LINES ? BONE_WIDTH : JOINT_WIDTH, error));
    return add(job, &draw, kind == GF_PRIMITIVE_LINES ? "bones" : "joints", error);
}

/* A dot at each head, and a line along each bone and from its parent's tail. A bone with no length is all head. */
static gf_status draw_skeleton(const drawing *job, gf_error *error)
{
    const gf_model *model = job->pose->model;
    gf_vec3 *heads = gf_arena_alloc(&job->list->arena, 5 * model->bone_count, sizeof *heads);
    if (!heads)
        return gf_fail_memory(error);
    gf_vec3 *ends = heads + model->bone_count;
    size_t count = 0;
    for (size_t bone = 0; bone < model->bone_count; bone++) {
        uint32_t node = model->bones[bone], parent = model->nodes[node].parent;
        ends[count++] = heads[bone] = gf_pose_point_on_bone(job->pose, node, 0);
        ends[count++] = gf_pose_point_on_bone(job->pose, node, 1);
        if (parent != GF_NO_NODE && model->nodes[parent].is_bone) {
            ends[count++] = gf_pose_point_on_bone(job->pose, parent, 1);
            ends[count++] = heads[bone];
        }
    }
    GF_TRY(draw_marks(job, ends, count, GF_PRIMITIVE_LINES, error));
    return draw_marks(job, heads, model->bone_count, GF_PRIMITIVE_POINTS, error);
}

gf_status gf_pose_draw_as(const gf_pose *pose, gf_draw_list *list, const gf_model_style *style, gf_bundle_rules rules,
                          gf_error *error)
{
    if (list->pass_count == 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a model needs a pass; call gf_draw_list_add_pass first");
    drawing job = {pose,
                   list,
                   style,
                   pose->model->is_bundle ? rules : (gf_bundle_rules){0},
                   gf_mat4_multiply(&style->projection, &style->model_view),
                   NULL};
    if (style->hide_count) {
        bool *hidden = gf_arena_alloc(&list->arena, pose->model->part_count, sizeof *hidden);
        if (!hidden)
            return gf_fail_memory(error);
        for (size_t i = 0; i < style->hide_count; i++)
            GF_TRY(gf_model_mark_parts(pose->model, style->hide[i], hidden, error));
        job.hidden = hidden;
    }
    GF_TRY(draw_parts(&job, error));
    return style->show_bones ? draw_skeleton(&job, error) : GF_OK;
}

gf_status gf_pose_draw(const gf_pose *pose, gf_draw_list *list, const gf_model_style *style, gf_error *error)
{
    gf_model_style known = style ? *style : gf_model_style_defaults();
    if ((unsigned)known.draw > GF_PRIMITIVE_POINTS || (unsigned)known.shading > GF_SHADING_HEADLIGHT)
        return gf_fail(error, GF_ERROR_ARGUMENT, "gf_model_style has an unknown `draw` or `shading`");
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = gf_pose_draw_as(pose, list, &known, (gf_bundle_rules){0}, error);
    gf_float_mode_leave(callers);
    return status;
}
