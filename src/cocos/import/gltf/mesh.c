/* Meshes: each primitive's attributes, influences, morph targets and indices. */
#include "cocos/import/gltf/gltf.h"

#include "base/limits.h"
#include "base/trig.h"

#include <stdio.h>

enum { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN };

typedef struct attribute_name {
    char text[32];
} attribute_name;

static attribute_name numbered(const char *stem, size_t set)
{
    attribute_name name;
    snprintf(name.text, sizeof name.text, "%s_%zu", stem, set);
    return name;
}

/* An attribute that is not there gives an empty array. */
static gf_status read_attribute(gf_gltf *gltf, const gf_json *attributes, const char *name, size_t width,
                                const gf_mesh *mesh, gf_gltf_array *out)
{
    gf_gltf_item accessor;
    gf_gltf_array *array;
    *out = (gf_gltf_array){0};
    GF_TRY(gf_gltf_follow(gltf, GF_EXACT_KEY(attributes, name), GF_GLTF_ACCESSORS, &accessor));
    if (!accessor.json)
        return GF_OK;
    GF_TRY((strncmp(name, "JOINTS_", 7) == 0 ? gf_gltf_integers : gf_gltf_floats)(gltf, accessor, width, &array));
    if (mesh->positions && array->count != mesh->vertex_count)
        return gf_gltf_fail(gltf, "%s, which is accessors[%zu], has %zu elements, but there are %zu vertices", name,
                            accessor.index, array->count, mesh->vertex_count);
    *out = *array;
    return GF_OK;
}

static gf_status read_vectors(gf_gltf *gltf, const gf_json *attributes, const char *name, const gf_mesh *mesh,
                              const gf_vec3 **out)
{
    gf_gltf_array array;
    GF_TRY(read_attribute(gltf, attributes, name, 3, mesh, &array));
    *out = (const gf_vec3 *)array.floats;
    return GF_OK;
}

static gf_status read_colors(gf_gltf *gltf, const gf_json *attributes, gf_mesh *mesh)
{
    gf_gltf_array array;
    GF_TRY(read_attribute(gltf, attributes, "COLOR_0", 0, mesh, &array));
    mesh->colors = (const gf_vec4 *)array.floats;
    if (!array.floats || array.width == 4)
        return GF_OK;
    if (array.width != 3)
        return gf_gltf_fail(gltf, "COLOR_0 must be a VEC3 or a VEC4");
    gf_vec4 *colors;
    GF_TRY(gf_reader_count_output(gltf->reader, 4 * array.count));
    GF_ALLOC_IN_MODEL(gltf->reader, colors, array.count);
    for (size_t v = 0; v < array.count; v++)
        colors[v] = (gf_vec4){array.floats[3 * v], array.floats[3 * v + 1], array.floats[3 * v + 2], 1};
    mesh->colors = colors;
    return GF_OK;
}

/* Scale, then a turn that is anticlockwise on the picture, whose v runs down, and then the offset. */
static gf_status transform_texcoords(gf_gltf *gltf, const gf_gltf_mapping *mapping, gf_mesh *mesh)
{
    gf_vec2 *moved;
    GF_TRY(gf_reader_count_output(gltf->reader, 2 * mesh->vertex_count));
    GF_ALLOC_IN_MODEL(gltf->reader, moved, mesh->vertex_count);
    float sine = gf_sin(mapping->rotation), cosine = gf_cos(mapping->rotation);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        float u = mesh->texcoords[i].x * mapping->scale[0], v = mesh->texcoords[i].y * mapping->scale[1];
        moved[i] = (gf_vec2){cosine * u + sine * v + mapping->offset[0], cosine * v - sine * u + mapping->offset[1]};
    }
    mesh->texcoords = moved;
    return GF_OK;
}

static gf_status read_surface(gf_gltf *gltf, const gf_json *json, gf_gltf_primitive *primitive)
{
    gf_gltf_item material;
    gf_gltf_mapping mapping;
    gf_gltf_array texcoords;
    gf_mesh *mesh = &primitive->mesh;
    GF_TRY(gf_gltf_follow(gltf, GF_EXACT_KEY(json, "material"), GF_GLTF_MATERIALS, &material));
    GF_TRY(gf_gltf_material(gltf, material, &primitive->material, &mapping));
    attribute_name name = numbered("TEXCOORD", (size_t)mapping.set);
    GF_TRY(read_attribute(gltf, gf_json_get(json, "attributes"), name.text, 2, mesh, &texcoords));
    mesh->texcoords = (const gf_vec2 *)texcoords.floats;
    if (!mesh->texcoords || !mapping.texture.json)
        return GF_OK;
    if (mapping.is_transformed)
        GF_TRY(transform_texcoords(gltf, &mapping, mesh));
    return gf_gltf_texture(gltf, mapping.texture, &primitive->material);
}

/* Copies one set of four influences into its place among each vertex's. */
static gf_status read_influence_set(gf_gltf *gltf, const gf_json *attributes, size_t set, gf_gltf_primitive *primitive,
                                    uint32_t *joints, float *weights)
{
    const gf_mesh *mesh = &primitive->mesh;
    gf_gltf_array joint_set, weight_set;
    GF_TRY(read_attribute(gltf, attributes, numbered("JOINTS", set).text, 4, mesh, &joint_set));
    GF_TRY(read_attribute(gltf, attributes, numbered("WEIGHTS", set).text, 4, mesh, &weight_set));
    if (!joint_set.integers || !weight_set.floats)
        return gf_gltf_fail(gltf, "JOINTS_%zu needs WEIGHTS_%zu", set, set);
    for (size_t i = 0; i < 4 * mesh->vertex_count; i++) {
        size_t at = i / 4 * mesh->influences + 4 * set + i % 4;
        joints[at] = joint_set.integers[i];
        weights[at] = weight_set.floats[i];
        if (weights[at] < 0)
            return gf_gltf_fail(gltf, "vertex %zu has a negative weight in WEIGHTS_%zu", i / 4, set);
        if (weights[at] > 0 && joints[at] >= primitive->joints_needed)
            primitive->joints_needed = (size_t)joints[at] + 1;
    }
    return GF_OK;
}

static gf_status read_influences(gf_gltf *gltf, const gf_json *attributes, gf_gltf_primitive *primitive)
{
    gf_mesh *mesh = &primitive->mesh;
    size_t sets = 0;
    while (gf_json_get(attributes, numbered("JOINTS", sets).text))
        if (++sets > GF_MAX_JOINT_SETS)
            return gf_fail(gltf->error, GF_ERROR_LIMIT, "a primitive may have at most %d sets of joints",
                           GF_MAX_JOINT_SETS);
    if (sets == 0)
        return GF_OK;
    mesh->influences = 4 * sets;
    uint32_t *joints;
    float *weights;
    GF_TRY(gf_reader_count_output(gltf->reader, (uint64_t)2 * mesh->influences * mesh->vertex_count));
    GF_ALLOC_IN_MODEL(gltf->reader, joints, mesh->influences * mesh->vertex_count);
    GF_ALLOC_IN_MODEL(gltf->reader, weights, mesh->influences * mesh->vertex_count);
    for (size_t set = 0; set < sets; set++)
        GF_TRY(read_influence_set(gltf, attributes, set, primitive, joints, weights));
    for (size_t v = 0; v < mesh->vertex_count; v++)
        gf_influences_prepare(joints + v * mesh->influences, weights + v * mesh->influences, mesh->influences);
    mesh->joints = joints;
    mesh->weights = weights;
    return GF_OK;
}

static gf_status read_targets(gf_gltf *gltf, const gf_json *list, gf_mesh *mesh)
{
    gf_morph_target *targets;
    GF_TRY(gf_json_expect(list, "targets", GF_JSON_ARRAY, gltf->error));
    GF_ALLOC_IN_MODEL(gltf->reader, targets, gf_json_count(list));
    for (size_t t = 0; t < gf_json_count(list); t++) {
        GF_TRY(read_vectors(gltf, gf_json_item(list, t), "POSITION", mesh, &targets[t].positions));
        GF_TRY(read_vectors(gltf, gf_json_item(list, t), "NORMAL", mesh, &targets[t].normals));
    }
    mesh->target_count = gf_json_count(list);
    mesh->targets = targets;
    return GF_OK;
}

/* How many indices remain once strips, fans and loops are made into lists. Leftovers are dropped, as in GL. */
static size_t separate_count(int mode, size_t given)
{
    switch (mode) {
    case POINTS:
        return given;
    case LINES:
        return given - given % 2;
    case LINE_LOOP:
    case LINE_STRIP:
        return given < 2 ? 0 : 2 * (given - (mode == LINE_STRIP));
    case TRIANGLES:
        return given - given % 3;
    default:
        return given < 3 ? 0 : 3 * (given - 2);
    }
}

/* Which of the file's indices is at place i of that list. */
static size_t separate_source(int mode, size_t given, size_t i)
{
    size_t triangle = i / 3, corner = i % 3;
    switch (mode) {
    case LINE_LOOP:
    case LINE_STRIP:
        return (i / 2 + i % 2) % given;
    case TRIANGLE_STRIP: /* every other triangle is turned over, to keep its winding */
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    case TRIANGLE_FAN:
        return corner == 2 ? 0 : triangle + 1 + corner;
    default:
        return i;
    }
}

static gf_status read_indices(gf_gltf *gltf, const gf_json *json, gf_mesh *mesh)
{
    int mode = TRIANGLES;
    gf_gltf_item accessor;
    gf_gltf_array *given = &(gf_gltf_array){.count = mesh->vertex_count};
    GF_TRY(gf_json_as_int(GF_EXACT_KEY(json, "mode"), POINTS, TRIANGLE_FAN, &mode, gltf->error));
    GF_TRY(gf_gltf_follow(gltf, GF_EXACT_KEY(json, "indices"), GF_GLTF_ACCESSORS, &accessor));
    if (accessor.json)
        GF_TRY(gf_gltf_integers(gltf, accessor, 1, &given));
    mesh->primitive = mode == POINTS     ? GF_PRIMITIVE_POINTS
                      : mode < TRIANGLES ? GF_PRIMITIVE_LINES
                                         : GF_PRIMITIVE_TRIANGLES;
    mesh->index_count = separate_count(mode, given->count);
    uint32_t *indices;
    GF_TRY(gf_reader_count_output(gltf->reader, mesh->index_count));
    GF_ALLOC_IN_MODEL(gltf->reader, indices, mesh->index_count);
    for (size_t i = 0; i < mesh->index_count; i++) {
        size_t source = separate_source(mode, given->count, i);
        indices[i] = given->integers ? given->integers[source] : (uint32_t)source;
        if (indices[i] >= mesh->vertex_count)
            return gf_gltf_fail(gltf, "index %zu of accessors[%zu] is %u, but there are %zu vertices", source,
                                accessor.index, indices[i], mesh->vertex_count);
    }
    mesh->indices = indices;
    return GF_OK;
}

/* One with no positions is left empty, and is skipped, as the specification advises. */
static gf_status read_primitive(gf_gltf *gltf, const gf_json *json, gf_gltf_primitive *primitive)
{
    const gf_json *attributes = gf_json_get(json, "attributes");
    gf_mesh *mesh = &primitive->mesh;
    gf_gltf_array positions;
    if (!gf_json_is(attributes, GF_JSON_OBJECT))
        return gf_json_fail(json, gltf->error, "a primitive needs \"attributes\"");
    GF_TRY(read_attribute(gltf, attributes, "POSITION", 3, mesh, &positions));
    if (positions.count == 0)
        return GF_OK;
    mesh->vertex_count = positions.count;
    mesh->positions = (const gf_vec3 *)positions.floats;
    GF_TRY(read_vectors(gltf, attributes, "NORMAL", mesh, &mesh->normals));
    GF_TRY(read_colors(gltf, attributes, mesh));
    GF_TRY(read_influences(gltf, attributes, primitive));
    GF_TRY(read_targets(gltf, gf_json_get(json, "targets"), mesh));
    GF_TRY(read_indices(gltf, json, mesh));
    GF_TRY(read_surface(gltf, json, primitive));
    return gf_gltf_encode_colors(gltf, primitive);
}

static gf_status read_mesh(gf_gltf *gltf, const gf_json *json, gf_gltf_mesh *mesh)
{
    const gf_json *list = gf_json_get(json, "primitives");
    if (!gf_json_is(list, GF_JSON_ARRAY))
        return gf_gltf_fail(gltf, "a mesh needs a list of \"primitives\"");
    if (!(mesh->name = gf_arena_string(&gltf->reader->model->arena, gf_gltf_name(json))))
        return gf_fail_memory(gltf->error);
    GF_ALLOC_IN_MODEL(gltf->reader, mesh->primitives, gf_json_count(list));
    for (size_t i = 0; i < gf_json_count(list); i++) {
        gf_gltf_primitive *primitive = &mesh->primitives[mesh->count];
        GF_TRY(read_primitive(gltf, gf_json_item(list, i), primitive));
        mesh->count += primitive->mesh.vertex_count > 0;
        if (primitive->mesh.target_count > mesh->target_count)
            mesh->target_count = primitive->mesh.target_count;
    }
    return GF_OK;
}

gf_status gf_gltf_mesh_of(gf_gltf *gltf, gf_gltf_item item, const gf_gltf_mesh **out)
{
    gf_gltf_mesh *mesh = &gltf->meshes[item.index];
    *out = mesh;
    return mesh->primitives ? GF_OK : gf_gltf_within(gltf, item, read_mesh(gltf, item.json, mesh));
}
