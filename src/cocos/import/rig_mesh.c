/* A rig's meshes: vertices with weights, faces, and one material each. */
#include "cocos/import/rig.h"

#include "cocos/model/builder.h"

/* What a gf_mesh_desc points at. The optional arrays are made when a vertex first has that key. */
typedef struct arrays {
    gf_vec3 *positions, *normals;
    gf_vec2 *texcoords;
    gf_color *colors;
    uint32_t *bones;
    float *weights;
    size_t influences;
} arrays;

static gf_status read_color(const gf_rig *rig, const gf_json *value, gf_color *out)
{
    int c[4] = {255, 255, 255, 255};
    GF_TRY(gf_json_as_ints(value, "color", gf_json_count(value) == 3 ? 3 : 4, 0, 255, c, rig->error));
    *out = (gf_color){(uint8_t)c[0], (uint8_t)c[1], (uint8_t)c[2], (uint8_t)c[3]};
    return GF_OK;
}

static gf_status read_weights(const gf_rig *rig, const gf_json *given, uint32_t *bones, float *weights)
{
    GF_TRY(gf_json_expect(given, "weights", GF_JSON_OBJECT, rig->error));
    for (size_t i = 0; i < gf_json_count(given); i++) {
        const gf_json_member *member = &given->members[i];
        size_t bone;
        GF_TRY(gf_rig_find_bone(rig, member->key, &member->value, &bone));
        GF_TRY(gf_json_as_float(&member->value, member->key, &weights[i], rig->error));
        if (weights[i] < 0)
            return gf_json_fail(&member->value, rig->error, "the weight of \"%s\" is negative", member->key);
        bones[i] = (uint32_t)bone;
    }
    return GF_OK;
}

/* A vertex that leaves its colour out is white, but a normal or a texcoord has no sensible default. */
static gf_status read_vertex(const gf_rig *rig, const gf_json *json, const arrays *out, size_t v)
{
    static const char *const keys[] = {"position", "normal", "uv", "color", "weights", "source"};
    const gf_json *position = json;
    if (!gf_json_is(json, GF_JSON_ARRAY)) {
        GF_TRY(gf_json_check_keys(json, "a vertex", keys, GF_COUNT(keys), rig->error));
        GF_TRY(gf_json_require(json, "a vertex", "position", rig->error));
        position = gf_json_find(json, "position");
    }
    const char *lacking = out->normals && !gf_json_find(json, "normal") ? "normal"
                          : out->texcoords && !gf_json_find(json, "uv") ? "uv"
                                                                        : NULL;
    if (lacking)
        return gf_json_fail(json, rig->error, "vertex %zu needs a \"%s\", as others of its mesh have one", v, lacking);
    GF_TRY(gf_rig_vector(rig, position, "position", &out->positions[v]));
    if (out->normals)
        GF_TRY(gf_rig_vector(rig, GF_KEY(json, "normal"), &out->normals[v]));
    if (out->texcoords) {
        float uv[2] = {0, 0};
        GF_TRY(gf_json_as_floats(GF_KEY(json, "uv"), 2, uv, rig->error));
        out->texcoords[v] = (gf_vec2){uv[0], uv[1]};
    }
    if (out->colors)
        GF_TRY(read_color(rig, gf_json_find(json, "color"), &out->colors[v]));
    return read_weights(rig, gf_json_find(json, "weights"), out->bones + v * out->influences,
                        out->weights + v * out->influences);
}

static gf_status make_arrays(gf_model_reader *reader, const gf_json *list, arrays *out)
{
    size_t count = gf_json_count(list);
    GF_ALLOC_SCRATCH(reader, out->positions, count);
    for (size_t v = 0; v < count; v++) {
        const gf_json *vertex = gf_json_item(list, v);
        size_t influences = gf_json_count(gf_json_find(vertex, "weights"));
        out->influences = influences > out->influences ? influences : out->influences;
        if (!out->normals && gf_json_find(vertex, "normal"))
            GF_ALLOC_SCRATCH(reader, out->normals, count);
        if (!out->texcoords && gf_json_find(vertex, "uv"))
            GF_ALLOC_SCRATCH(reader, out->texcoords, count);
        if (!out->colors && gf_json_find(vertex, "color"))
            GF_ALLOC_SCRATCH(reader, out->colors, count);
    }
    GF_TRY(gf_reader_count_output(reader, (uint64_t)4 * count * out->influences));
    GF_ALLOC_SCRATCH(reader, out->bones, count * out->influences);
    GF_ALLOC_SCRATCH(reader, out->weights, count * out->influences);
    return GF_OK;
}

static gf_status read_vertices(const gf_rig *rig, const gf_json *list, gf_mesh_desc *desc)
{
    arrays made = {0};
    if (!gf_json_is(list, GF_JSON_ARRAY) || gf_json_count(list) == 0)
        return gf_json_fail(list, rig->error, "a mesh needs a list of \"vertices\"");
    GF_TRY(make_arrays(rig->reader, list, &made));
    desc->vertex_count = gf_json_count(list);
    for (size_t v = 0; v < desc->vertex_count; v++)
        GF_TRY(read_vertex(rig, gf_json_item(list, v), &made, v));
    desc->positions = made.positions;
    desc->normals = made.normals;
    desc->texcoords = made.texcoords;
    desc->colors = made.colors;
    desc->influences = made.influences;
    desc->bones = made.bones;
    desc->weights = made.weights;
    return GF_OK;
}

/* A face of more than three corners is cut into a fan, so it must be convex. */
static gf_status read_faces(const gf_rig *rig, const gf_json *list, gf_mesh_desc *desc)
{
    size_t count = 0;
    GF_TRY(gf_json_expect(list, "faces", GF_JSON_ARRAY, rig->error));
    for (size_t f = 0; f < gf_json_count(list); f++) {
        const gf_json *face = gf_json_item(list, f);
        if (!gf_json_is(face, GF_JSON_ARRAY) || gf_json_count(face) < 3)
            return gf_json_fail(face, rig->error, "face %zu must be a list of three or more vertex numbers", f);
        count += 3 * (gf_json_count(face) - 2);
    }
    uint32_t *indices;
    GF_ALLOC_SCRATCH(rig->reader, indices, count);
    desc->indices = indices;
    desc->index_count = count;
    for (size_t f = 0; f < gf_json_count(list); f++) {
        const gf_json *face = gf_json_item(list, f);
        for (size_t i = 0; i < 3 * (gf_json_count(face) - 2); i++) {
            int vertex = 0;
            const gf_json *corner = gf_json_item(face, i % 3 ? i / 3 + i % 3 : 0);
            GF_TRY(gf_json_as_int(corner, "faces", 0, INT32_MAX, &vertex, rig->error));
            if ((size_t)vertex >= desc->vertex_count)
                return gf_json_fail(corner, rig->error, "face %zu uses vertex %d, but there are %zu, numbered from 0",
                                    f, vertex, desc->vertex_count);
            *indices++ = (uint32_t)vertex;
        }
    }
    return GF_OK;
}

static gf_status read_wraps(const gf_rig *rig, const gf_json *value, gf_mesh_desc *desc)
{
    static const char *const words[] = {"clamp", "repeat", "mirror"};
    bool is_pair = gf_json_is(value, GF_JSON_ARRAY) && gf_json_count(value) == 2;
    int wraps[2] = {GF_WRAP_REPEAT, GF_WRAP_REPEAT};
    for (size_t i = 0; i < 2; i++)
        GF_TRY(gf_json_as_word(is_pair ? gf_json_item(value, i) : value, "wrap", words, GF_COUNT(words), &wraps[i],
                               rig->error));
    desc->wrap_u = (gf_wrap)wraps[0];
    desc->wrap_v = (gf_wrap)wraps[1];
    return GF_OK;
}

static gf_status read_material(const gf_rig *rig, const gf_json *json, gf_mesh_desc *desc)
{
    static const char *const filters[] = {"linear", "nearest"}, *const modes[] = {"opaque", "mask", "blend"};
    int filter = GF_FILTER_LINEAR, mode = GF_ALPHA_MODE_OPAQUE, cutoff = desc->alpha_cutoff;
    const char *texture = NULL;
    GF_TRY(read_color(rig, gf_json_find(json, "color"), &desc->color));
    GF_TRY(read_wraps(rig, gf_json_find(json, "wrap"), desc));
    GF_TRY(gf_json_as_word(GF_KEY(json, "filter"), filters, GF_COUNT(filters), &filter, rig->error));
    GF_TRY(gf_json_as_word(GF_KEY(json, "alpha_mode"), modes, GF_COUNT(modes), &mode, rig->error));
    GF_TRY(gf_json_as_int(GF_KEY(json, "alpha_cutoff"), 0, 255, &cutoff, rig->error));
    GF_TRY(gf_json_as_bool(GF_KEY(json, "double_sided"), &desc->double_sided, rig->error));
    if (!gf_json_is(gf_json_find(json, "texture"), GF_JSON_NULL))
        GF_TRY(gf_json_as_string(GF_KEY(json, "texture"), &texture, rig->error));
    desc->filter = (gf_filter)filter;
    desc->alpha_mode = (gf_alpha_mode)mode;
    desc->alpha_cutoff = (uint8_t)cutoff;
    if (texture && !desc->texcoords)
        return gf_json_fail(json, rig->error, "a mesh with a \"texture\" needs a \"uv\" on each vertex");
    if (!texture || rig->reader->options.skip_textures)
        return GF_OK;
    return gf_reader_texture_named(rig->reader, texture, false, desc->alpha_mode, &desc->texture);
}

gf_status gf_rig_read_mesh(gf_rig *rig, const gf_json *json)
{
    static const char *const keys[] = {"name",   "vertices", "faces",      "texture",      "color",
                                       "filter", "wrap",     "alpha_mode", "alpha_cutoff", "double_sided"};
    gf_mesh_desc desc = gf_mesh_defaults();
    GF_TRY(gf_json_check_keys(json, "a mesh", keys, GF_COUNT(keys), rig->error));
    GF_TRY(gf_json_require(json, "a mesh", "faces", rig->error));
    GF_TRY(gf_json_as_string(GF_KEY(json, "name"), &desc.name, rig->error));
    GF_TRY(read_vertices(rig, gf_json_find(json, "vertices"), &desc));
    GF_TRY(read_faces(rig, gf_json_find(json, "faces"), &desc));
    GF_TRY(read_material(rig, json, &desc));
    return gf_model_builder_add_prepared(rig->builder, &desc, rig->error);
}
