/* An OBJ's groups as parts. Corners that are alike share a vertex, and vertices are in the order of their first use. */
#include "cocos/import/obj/obj.h"

/* A vertex, in a list of those of its group that have the same position. */
typedef struct vertex {
    gf_obj_corner corner;
    uint32_t next; /* from 1 */
} vertex;

typedef struct assembly {
    gf_obj *obj;
    uint32_t *latest; /* the head of each position's list */
    vertex *vertices;
    gf_name_entry *materials;
    size_t material_count;
} assembly;

static uint32_t find_vertex(const assembly *job, gf_obj_corner corner, size_t *count)
{
    enum { MOST_TRIED = 64 }; /* past that a vertex is repeated, so that time stays in proportion */
    uint32_t *head = &job->latest[corner.index[GF_OBJ_POSITION]];
    for (uint32_t at = *head, tried = 0; at && tried < MOST_TRIED; at = job->vertices[at - 1].next, tried++)
        if (memcmp(&job->vertices[at - 1].corner, &corner, sizeof corner) == 0)
            return at - 1;
    job->vertices[*count] = (vertex){corner, *head};
    *head = (uint32_t)++ * count;
    return *head - 1;
}

static gf_status gather(const assembly *job, gf_mesh *mesh)
{
    size_t count = mesh->vertex_count, having[GF_OBJ_KINDS] = {0};
    for (size_t v = 0; v < count; v++)
        for (int kind = 0; kind < GF_OBJ_KINDS; kind++)
            having[kind] += job->vertices[v].corner.index[kind] != GF_OBJ_NONE;
    gf_vec3 *positions, *normals = NULL;
    gf_vec2 *texcoords = NULL;
    GF_ALLOC_IN_MODEL(job->obj->reader, positions, count);
    if (having[GF_OBJ_NORMAL] == count)
        GF_ALLOC_IN_MODEL(job->obj->reader, normals, count);
    if (having[GF_OBJ_TEXCOORD])
        GF_ALLOC_IN_MODEL(job->obj->reader, texcoords, count);
    for (size_t v = 0; v < count; v++) {
        const uint32_t *index = job->vertices[v].corner.index;
        gf_vec3 values[GF_OBJ_KINDS] = {0};
        for (int kind = 0; kind < GF_OBJ_KINDS; kind++)
            if (index[kind] != GF_OBJ_NONE)
                values[kind] = ((const gf_vec3 *)job->obj->values[kind].data)[index[kind]];
        positions[v] = values[GF_OBJ_POSITION];
        if (normals)
            normals[v] = values[GF_OBJ_NORMAL];
        if (texcoords) /* v runs up from the picture's bottom */
            texcoords[v] = (gf_vec2){values[GF_OBJ_TEXCOORD].x, 1 - values[GF_OBJ_TEXCOORD].y};
        job->latest[index[GF_OBJ_POSITION]] = 0;
    }
    mesh->positions = positions;
    mesh->normals = normals;
    mesh->texcoords = texcoords;
    return GF_OK;
}

/* The engine gives the first material to a face that has none that it knows. */
static gf_status find_texture(const assembly *job, const char *name, const gf_image **out)
{
    size_t found = gf_names_find(job->materials, job->material_count, name);
    const gf_obj_material *material =
        (const gf_obj_material *)job->obj->materials.data + (found == SIZE_MAX ? 0 : found);
    if (!material->texture)
        return GF_OK;
    return gf_reader_texture_named(job->obj->reader, material->texture, false, GF_ALPHA_MODE_BLEND, out);
}

static gf_status add_part(const assembly *job, const gf_obj_group *group, size_t corner_count)
{
    gf_model_reader *reader = job->obj->reader;
    const gf_obj_corner *corners = (const gf_obj_corner *)job->obj->corners.data + group->first_corner;
    gf_mesh *mesh;
    uint32_t *indices;
    GF_ALLOC_IN_MODEL(reader, mesh, 1);
    GF_ALLOC_IN_MODEL(reader, indices, corner_count);
    for (size_t i = 0; i < corner_count; i++)
        indices[i] = find_vertex(job, corners[i], &mesh->vertex_count);
    mesh->indices = indices;
    mesh->index_count = corner_count;
    GF_TRY(gather(job, mesh));
    gf_part part = {.name = group->name,
                    .mesh = mesh,
                    .node = GF_NO_NODE,
                    .material = {.color = {1, 1, 1, 1},
                                 .wrap_u = GF_WRAP_CLAMP,
                                 .wrap_v = GF_WRAP_CLAMP,
                                 .alpha_mode = GF_ALPHA_MODE_BLEND}};
    if (mesh->texcoords && job->material_count)
        GF_TRY(find_texture(job, group->material, &part.material.texture));
    return gf_reader_add_part(reader, &part);
}

gf_status gf_obj_add_parts(gf_obj *obj)
{
    const gf_obj_group *groups = (const gf_obj_group *)obj->groups.data;
    size_t group_count = obj->groups.size / sizeof *groups, corner_count = obj->corners.size / sizeof(gf_obj_corner);
    assembly job = {.obj = obj, .material_count = obj->materials.size / sizeof(gf_obj_material)};
    GF_ALLOC_SCRATCH(obj->reader, job.latest, obj->values[GF_OBJ_POSITION].size / sizeof(gf_vec3));
    GF_ALLOC_SCRATCH(obj->reader, job.vertices, corner_count);
    GF_ALLOC_SCRATCH(obj->reader, job.materials, job.material_count);
    for (size_t i = 0; i < job.material_count; i++)
        job.materials[i] = (gf_name_entry){((const gf_obj_material *)obj->materials.data)[i].name, i};
    gf_names_sort(job.materials, job.material_count);
    for (size_t i = 0; i < group_count; i++) {
        size_t end = i + 1 < group_count ? groups[i + 1].first_corner : corner_count;
        GF_TRY(
            gf_at_line(add_part(&job, &groups[i], end - groups[i].first_corner), groups[i].line, obj->reader->error));
    }
    return GF_OK;
}
