/* What a bundle means: which nodes are bones, which transforms count, and how its parts find their pieces by name. */
#include "cocos/import/bundle/bundle.h"

#include "base/quaternion.h"
#include "file/io/path.h"

#include <stdio.h>

/* Exporters up to this version had already baked some transforms into the vertices. */
enum { LAST_BAKED_VERSION = 6 };

typedef struct assembly {
    gf_bundle *bundle;
    gf_name_entry *mesh_parts, *materials;
} assembly;

static void drop_baked_transforms(gf_bundle *bundle)
{
    size_t roots = 0;
    for (size_t i = 0; i < bundle->nodes.count; i++)
        roots += bundle->nodes.items[i].parent == GF_NO_NODE;
    for (size_t i = 0; roots == 1 && i < bundle->nodes.count; i++)
        bundle->nodes.items[i].transform = gf_mat4_identity();
    for (size_t i = 0; i < bundle->parts.count; i++)
        if (bundle->parts.items[i].joint_count)
            bundle->nodes.items[bundle->parts.items[i].node].transform = gf_mat4_identity();
}

static bool is_only_child(const gf_bundle *bundle, const gf_bundle_node *node, size_t roots)
{
    return (node->parent == GF_NO_NODE ? roots : bundle->nodes.items[node->parent].child_count) == 1;
}

/* The engine makes no node for a mesh that is skinned or is an only child, but merges it into the model itself. */
static void mark_merged_nodes(gf_bundle *bundle, size_t roots)
{
    for (size_t i = 0; i < bundle->parts.count; i++) {
        const gf_bundle_part *part = &bundle->parts.items[i];
        gf_bundle_node *node = part->node == GF_NO_NODE ? NULL : &bundle->nodes.items[part->node];
        if (node && !node->is_bone && (part->joint_count || is_only_child(bundle, node, roots)))
            node->is_merged = true;
    }
}

/* Nothing above a merged node moves it. The model takes the transform of the last one, and the name of the last that is
 * the only child of the model itself, whose keys alone then count. Returns a node that now stands for the model. */
static uint32_t merge_nodes(gf_bundle *bundle)
{
    gf_bundle_node *nodes = bundle->nodes.items;
    size_t roots = 0;
    for (size_t i = 0; i < bundle->nodes.count; i++) {
        if (nodes[i].parent != GF_NO_NODE)
            nodes[nodes[i].parent].child_count++;
        else
            roots += !nodes[i].is_bone;
    }
    mark_merged_nodes(bundle, roots);
    uint32_t last = GF_NO_NODE, named = GF_NO_NODE;
    for (uint32_t i = 0; i < bundle->nodes.count; i++) {
        if (!nodes[i].is_merged)
            continue;
        last = i;
        if (is_only_child(bundle, &nodes[i], roots) &&
            (nodes[i].parent == GF_NO_NODE || nodes[nodes[i].parent].is_merged))
            named = i;
    }
    if (last == GF_NO_NODE)
        return GF_NO_NODE;
    const gf_mat4 identity = gf_mat4_identity(), whole = nodes[last].transform;
    bool moves = false;
    for (size_t i = 0; i < GF_COUNT(whole.m); i++)
        moves |= whole.m[i] != identity.m[i];
    for (uint32_t i = 0; i < bundle->nodes.count; i++) {
        gf_bundle_node *node = &nodes[i];
        if (node->is_merged) {
            node->ignores_keys = i != named;
            node->parent = i == named ? GF_NO_NODE : named;
            node->transform = node->parent == GF_NO_NODE ? whole : identity;
        } else if (node->parent == GF_NO_NODE && !node->is_bone) {
            node->parent = named;
            if (moves && named == GF_NO_NODE)
                node->transform = gf_mat4_multiply(&whole, &node->transform);
        }
    }
    return named == GF_NO_NODE ? last : named;
}

static gf_status add_nodes(gf_bundle *bundle)
{
    gf_model_reader *reader = bundle->reader;
    if (bundle->version > 1 && bundle->version <= LAST_BAKED_VERSION)
        drop_baked_transforms(bundle);
    for (size_t i = 0; i < bundle->nodes.count; i++) {
        gf_bundle_node *given = &bundle->nodes.items[i];
        if (given->parent != GF_NO_NODE)
            given->is_bone = bundle->nodes.items[given->parent].is_bone;
    }
    reader->model->skeleton_frame = merge_nodes(bundle);
    reader->model->has_skeleton_frame = reader->model->skeleton_frame != GF_NO_NODE;
    for (size_t i = 0; i < bundle->nodes.count; i++) {
        const gf_bundle_node *given = &bundle->nodes.items[i];
        gf_mat4 *matrix;
        GF_ALLOC_IN_MODEL(reader, matrix, 1);
        *matrix = given->transform;
        gf_model_node node = {.name = given->id,
                              .parent = given->parent,
                              .matrix = matrix,
                              .keys_follow_matrix = !given->is_bone,
                              .ignores_keys = given->ignores_keys,
                              .is_bone = given->is_bone};
        gf_mat4_decompose(matrix, &node.rest.translation, &node.rest.rotation, &node.rest.scale);
        GF_TRY(gf_model_add_node(reader->model, &node, reader->error));
    }
    return gf_model_index_nodes(reader->model, reader->error);
}

static gf_status make_skin(gf_bundle *bundle, const gf_bundle_part *part, size_t needed, const gf_skin **out)
{
    gf_model_reader *reader = bundle->reader;
    if (needed > part->joint_count)
        return gf_bundle_fail(bundle, part->place, "a vertex of \"%s\" follows bone %zu, but the part has %zu",
                              part->mesh_part, needed - 1, part->joint_count);
    uint32_t *nodes;
    gf_mat4 *inverse_binds;
    GF_ALLOC_IN_MODEL(reader, nodes, part->joint_count);
    GF_ALLOC_IN_MODEL(reader, inverse_binds, part->joint_count);
    for (size_t j = 0; j < part->joint_count; j++) {
        inverse_binds[j] = part->joints[j].inverse_bind;
        if ((nodes[j] = gf_model_find_node(reader->model, part->joints[j].name)) == GF_NO_NODE)
            return gf_bundle_fail(bundle, part->place, "no node is named \"%s\", which is a bone of part \"%s\"",
                                  part->joints[j].name, part->mesh_part);
    }
    gf_skin skin = {
        .joint_count = part->joint_count, .nodes = nodes, .inverse_binds = inverse_binds, .frame = part->node};
    return gf_model_add_skin(reader->model, &skin, out, reader->error);
}

/* The engine ignores a material's colours, and so they are left white. */
static gf_status make_material(const assembly *job, const char *id, bool has_texcoords, gf_material *out)
{
    gf_bundle *bundle = job->bundle;
    size_t found = gf_names_find(job->materials, bundle->materials.count, id);
    *out = (gf_material){.color = {1, 1, 1, 1}, .alpha_mode = GF_ALPHA_MODE_BLEND};
    if (found == SIZE_MAX)
        return GF_OK;
    const gf_bundle_material *given = &bundle->materials.items[found];
    out->wrap_u = given->wrap_u;
    out->wrap_v = given->wrap_v;
    if (!has_texcoords || !given->texture || !*given->texture || bundle->reader->options.skip_textures)
        return GF_OK;
    gf_status status = gf_reader_texture_named(bundle->reader, given->texture, false, out->alpha_mode, &out->texture);
    /* Exporters write a map's label where it has no picture, so a missing file with no extension means no texture. */
    if (status == GF_ERROR_IO && !*gf_path_extension(given->texture))
        return GF_OK;
    return gf_bundle_at(bundle, given->place, status);
}

static gf_status add_part(const assembly *job, const gf_bundle_part *given)
{
    gf_bundle *bundle = job->bundle;
    size_t found = gf_names_find(job->mesh_parts, bundle->mesh_parts.count, given->mesh_part);
    if (found == SIZE_MAX)
        return gf_bundle_fail(bundle, given->place, "no mesh has a part named \"%s\"", given->mesh_part);
    gf_bundle_mesh_part *mesh_part = &bundle->mesh_parts.items[found];
    if (!mesh_part->mesh)
        GF_TRY(gf_bundle_make_mesh(bundle, mesh_part));
    gf_part part = {.name = given->node == GF_NO_NODE ? mesh_part->id : bundle->nodes.items[given->node].id,
                    .mesh = mesh_part->mesh,
                    .node = given->node};
    if (given->joint_count && part.mesh->influences)
        GF_TRY(make_skin(bundle, given, mesh_part->joints_needed, &part.skin));
    GF_TRY(make_material(job, given->material, part.mesh->texcoords != NULL, &part.material));
    return gf_bundle_at(bundle, given->place, gf_reader_add_part(bundle->reader, &part));
}

static gf_status add_parts(gf_bundle *bundle)
{
    assembly job = {.bundle = bundle};
    GF_ALLOC_SCRATCH(bundle->reader, job.mesh_parts, bundle->mesh_parts.count);
    GF_ALLOC_SCRATCH(bundle->reader, job.materials, bundle->materials.count);
    for (size_t i = 0; i < bundle->mesh_parts.count; i++)
        job.mesh_parts[i] = (gf_name_entry){bundle->mesh_parts.items[i].id, i};
    for (size_t i = 0; i < bundle->materials.count; i++)
        job.materials[i] = (gf_name_entry){bundle->materials.items[i].id, i};
    gf_names_sort(job.mesh_parts, bundle->mesh_parts.count);
    gf_names_sort(job.materials, bundle->materials.count);
    for (size_t i = 0; i < bundle->parts.count; i++)
        GF_TRY(add_part(&job, &bundle->parts.items[i]));
    return GF_OK;
}

static gf_status assemble(gf_bundle *bundle)
{
    enum { FORMAT_SIZE = 32 };
    gf_model *model = bundle->reader->model;
    char *format;
    GF_ALLOC_IN_MODEL(bundle->reader, format, FORMAT_SIZE);
    snprintf(format, FORMAT_SIZE, "%s 0.%d", bundle->is_binary ? "c3b" : "c3t", bundle->version);
    model->format = format;
    model->is_bundle = true;
    GF_TRY(add_nodes(bundle));
    for (size_t c = 0; c < model->clip_count; c++)
        for (size_t t = 0; t < model->clips[c].track_count; t++)
            model->clips[c].tracks[t].node = gf_model_find_node(model, model->clips[c].tracks[t].name);
    return add_parts(bundle);
}

gf_status gf_bundle_finish(gf_bundle *bundle, gf_status status)
{
    if (status == GF_OK)
        status = assemble(bundle);
    gf_free(bundle->mesh_parts.items);
    gf_free(bundle->materials.items);
    gf_free(bundle->nodes.items);
    gf_free(bundle->parts.items);
    return status;
}
