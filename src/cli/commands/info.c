#include "cli/command.h"

#include "base/words.h"
#include "cocos/import/model_file.h"
#include "file/io/number.h"
#include "file/json/json_write.h"
#include "game/apitrace/source.h"
#include "game/apitrace/summary.h"
#include "render/image/image.h"
#include "tools/output/terminal.h"

static const char *const primitive_names[] = {"triangles", "lines", "points"};
static const char *const alpha_mode_names[] = {"opaque", "mask", "blend"};

typedef struct box {
    gf_vec3 low, high;
} box;

static size_t primitive_count(const gf_mesh *mesh)
{
    return mesh->index_count / (3 - (size_t)mesh->primitive);
}

/* The most bones that weigh on any one vertex. */
static size_t most_influences(const gf_part *part)
{
    const gf_mesh *mesh = part->mesh;
    size_t most = 0;
    for (size_t v = 0; part->skin && v < mesh->vertex_count; v++) {
        size_t count = 0;
        for (size_t i = v * mesh->influences; i < (v + 1) * mesh->influences; i++)
            count += mesh->weights[i] != 0 && part->skin->nodes[mesh->joints[i]] != GF_NO_NODE;
        most = count > most ? count : most;
    }
    return most;
}

/* The name of the bone that a bone hangs from directly, or NULL. */
static const char *parent_of(const gf_model *model, size_t bone)
{
    uint32_t parent = model->nodes[model->bones[bone]].parent;
    return parent != GF_NO_NODE && model->nodes[parent].is_bone ? model->bone_names[model->nodes[parent].bone] : NULL;
}

/* Names are quoted as JSON is, so that one from a damaged file cannot drive the terminal. */
static void begin_line(gf_buffer *out, size_t index, const char *name)
{
    gf_buffer_printf(out, "  %3zu  ", index);
    gf_json_write_string(out, name);
}

static void print_part(gf_buffer *out, const gf_part *part)
{
    const gf_material *material = &part->material;
    gf_buffer_printf(out, ": %zu vertices, %zu %s", part->mesh->vertex_count, primitive_count(part->mesh),
                     primitive_names[part->mesh->primitive]);
    if (part->skin)
        gf_buffer_printf(out, ", up to %zu bones a vertex", most_influences(part));
    if (part->mesh->target_count)
        gf_buffer_printf(out, ", %zu morph targets", part->mesh->target_count);
    if (material->texture)
        gf_buffer_printf(out, ", a %dx%d texture", material->texture->width, material->texture->height);
    gf_buffer_printf(out, "%s%s, %s\n", part->mesh->colors ? ", vertex colours" : "",
                     material->double_sided ? ", double-sided" : "", alpha_mode_names[material->alpha_mode]);
}

static void print_vector(gf_buffer *out, const char *label, gf_vec3 v)
{
    gf_buffer_printf(out, "  %-4s  %12.6g %12.6g %12.6g\n", label, (double)v.x, (double)v.y, (double)v.z);
}

static void print_text(gf_buffer *out, const gf_model *model, box bounds)
{
    gf_buffer_printf(out, "%s: %s, %zu vertices\n\nmeshes: %zu\n", model->files[0], model->format, model->vertex_count,
                     model->part_count);
    for (size_t i = 0; i < model->part_count; i++) {
        begin_line(out, i, model->parts[i].name);
        print_part(out, &model->parts[i]);
    }
    gf_buffer_printf(out, "\nbones: %zu\n", model->bone_count);
    for (size_t i = 0; i < model->bone_count; i++) {
        begin_line(out, i, model->bone_names[i]);
        if (parent_of(model, i)) {
            gf_buffer_add_text(out, ", on ");
            gf_json_write_string(out, parent_of(model, i));
        }
        gf_buffer_add_text(out, "\n");
    }
    gf_buffer_printf(out, "\nclips: %zu\n", model->clip_count);
    for (size_t i = 0; i < model->clip_count; i++) {
        const gf_clip *clip = &model->clips[i];
        begin_line(out, i, clip->name);
        gf_buffer_printf(out, ": %s s, keys on %zu node%s\n", gf_fixed_text(clip->length, 3).text, clip->track_count,
                         gf_plural((int64_t)clip->track_count));
    }
    gf_vec3 low = bounds.low, high = bounds.high;
    gf_buffer_add_text(out, "\nbounds at rest:\n");
    print_vector(out, "min", low);
    print_vector(out, "max", high);
    print_vector(out, "size", (gf_vec3){high.x - low.x, high.y - low.y, high.z - low.z});
}

static void begin_object(gf_buffer *out, const char *name)
{
    gf_json_write_comma(out);
    gf_buffer_add_text(out, "{\"name\":");
    gf_json_write_string(out, name);
}

static void print_json(gf_buffer *out, const gf_model *model, box bounds)
{
    gf_buffer_printf(out, "{\"version\":1,\"format\":\"%s\",\"vertices\":%zu,\"meshes\":[", model->format,
                     model->vertex_count);
    for (size_t i = 0; i < model->part_count; i++) {
        const gf_part *part = &model->parts[i];
        begin_object(out, part->name);
        gf_buffer_printf(out, ",\"vertices\":%zu,\"%s\":%zu,\"influences\":%zu,\"morph_targets\":%zu,\"textured\":%s}",
                         part->mesh->vertex_count, primitive_names[part->mesh->primitive], primitive_count(part->mesh),
                         most_influences(part), part->mesh->target_count, part->material.texture ? "true" : "false");
    }
    gf_buffer_add_text(out, "],\"bones\":[");
    for (size_t i = 0; i < model->bone_count; i++) {
        begin_object(out, model->bone_names[i]);
        gf_json_write_key(out, "parent");
        gf_json_write_string(out, parent_of(model, i));
        gf_buffer_add_text(out, "}");
    }
    gf_buffer_add_text(out, "],\"clips\":[");
    for (size_t i = 0; i < model->clip_count; i++) {
        begin_object(out, model->clips[i].name);
        gf_buffer_printf(out, ",\"length\":%s}", gf_float_text(model->clips[i].length).text);
    }
    gf_buffer_add_text(out, "],\"bounds\":{\"min\":");
    gf_json_write_floats(out, (const float[]){bounds.low.x, bounds.low.y, bounds.low.z}, 3);
    gf_json_write_key(out, "max");
    gf_json_write_floats(out, (const float[]){bounds.high.x, bounds.high.y, bounds.high.z}, 3);
    gf_buffer_add_text(out, "}}\n");
}

static gf_status describe(const gf_model *model, bool as_json, gf_buffer *out, gf_error *error)
{
    gf_pose *pose;
    box bounds;
    GF_TRY(gf_pose_create(model, GF_ISA_BEST, &pose, error));
    gf_pose_bounds(pose, &bounds.low, &bounds.high);
    gf_pose_destroy(pose);
    (as_json ? print_json : print_text)(out, model, bounds);
    return GF_OK;
}

static gf_status describe_file(const gf_arguments *arguments, gf_buffer *out, gf_error *error)
{
    const char *path = arguments->operands[0];
    bool as_json = gf_option_given(arguments, "--json");
    if (gf_is_apitrace_path(path))
        return gf_apitrace_summarize(path, as_json, out, error);
    gf_model *model;
    gf_model_options options = {.skip_textures = gf_option_given(arguments, "--no-textures")};
    GF_TRY(gf_model_load_with(path, options, &model, error));
    gf_status status = describe(model, as_json, out, error);
    gf_model_destroy(model);
    return status;
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    gf_buffer text = {0};
    gf_status status = describe_file(arguments, &text, error);
    if (status == GF_OK)
        status = gf_print_result(&text, error);
    gf_buffer_free(&text);
    return status;
}

static const gf_option options[] = {
    {"--json", NULL, "print one JSON object", 0},
    {"--no-textures", NULL, "leave the textures unread, so that a missing one is no error", 0},
    {0},
};

const gf_command gf_command_info = {
    .name = "info",
    .summary = "list a model's meshes, bones, clips and bounds, or what a GL trace draws",
    .usage = "MODEL|GAME.trace",
    .description =
        "Reads a .gltf, .glb, .c3t, .c3b, .obj or .gfrig file. A clip's name or number is what Animate3D takes as "
        "its \"clip\". The bounds are in the model's own units, each of which a scene draws as one point. Of an "
        "apitrace file, it gives the frames, the draws, each program's uniforms, and anything that is refused.",
    .example = "goldframe info hero.glb\n"
               "goldframe info game.trace",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
