/* What a bundle means: which nodes are bones, which transforms count, and how its parts find their pieces by name. */
#include "format/bundle/bundle.h"

#include "base/quaternion.h"
#include "format/path.h"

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

static gf_status add_nodes(gf_bundle *bundle)
{
    gf_model_reader *reader = bundle->reader;
    if (bundle->version > 1 && bundle->version <= LAST_BAKED_VERSION)
        drop_baked_transforms(bundle);
    for (size_t i = 0; i < bundle->nodes.count; i++) {
        gf_bundle_node *given = &bundle->nodes.items[i];
        if (given->parent != GF_NO_NODE)
            given->is_bone = bundle->nodes.items[given->parent].is_bone;
        gf_mat4 *matrix;
        GF_KEEP(reader, matrix, 1);
        *matrix = given->transform;
        gf_model_node node = {.name = given->id,
                              .parent = given->parent,
                              .matrix = matrix,
                              .keys_follow_matrix = !given->is_bone,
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
    GF_KEEP(reader, nodes, part->joint_count);
    GF_KEEP(reader, inverse_binds, part->joint_count);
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
    /* Exporters write a map's label when it has no picture. A name with no extension is that, if it leads nowhere. */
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
    GF_SCRATCH(bundle->reader, job.mesh_parts, bundle->mesh_parts.count);
    GF_SCRATCH(bundle->reader, job.materials, bundle->materials.count);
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
    GF_KEEP(bundle->reader, format, FORMAT_SIZE);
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
