/* Hands a draw's own buffers to GL, as they are wherever GL can take them so. */
#include "render/draw/check.h"
#include "render/gl/device.h"

#include <float.h>

enum { POSITION_LOCATION, TEXCOORD_LOCATION, COLOR_LOCATION }; /* as in vertex.glsl */
enum { LONGEST_GL_STRIDE = 2048 };

static gf_status find_mesh(gf_gl *gl, size_t number, gf_gl_mesh **out, gf_error *error)
{
    const gf_gl_api *api = &gl->api;
    size_t slot = gl->static_data == GF_GL_STATIC_NOTHING ? 0 : number;
    if (!GF_RESERVE(gl->meshes, gl->mesh_capacity, slot + 1))
        return gf_fail_memory(error);
    while (gl->mesh_count <= slot) {
        gf_gl_mesh *mesh = &gl->meshes[gl->mesh_count++];
        *mesh = (gf_gl_mesh){0};
        api->GenVertexArrays(1, &mesh->vertex_array);
    }
    *out = &gl->meshes[slot];
    return GF_OK;
}

static bool same_source(const gf_gl_upload *a, const gf_gl_upload *b)
{
    return a->source.data == b->source.data && a->source.stride == b->source.stride && a->count == b->count &&
           a->item_bytes == b->item_bytes;
}

static void fill_buffer(gf_gl *gl, gf_gl_upload *upload, unsigned binding, const void *data, size_t size, bool stays)
{
    if (!upload->name)
        gl->api.GenBuffers(1, &upload->name);
    gl->api.BindBuffer(binding, upload->name);
    gl->api.BufferData(binding, (ptrdiff_t)size, data, stays ? GL_STATIC_DRAW : GL_STREAM_DRAW);
}

static gf_status pack(gf_gl *gl, gf_gl_upload *items, gf_error *error)
{
    gf_buffer_truncate(&gl->scratch, 0);
    for (size_t i = 0; i < items->count; i++)
        gf_buffer_add(&gl->scratch, gf_attribute_at(items->source, i), items->item_bytes);
    items->source = (gf_attribute){gl->scratch.data, items->item_bytes};
    return gf_buffer_status(&gl->scratch, error);
}

static gf_status set_attribute(gf_gl *gl, unsigned location, gf_gl_upload *upload, gf_gl_upload wanted, bool stays,
                               gf_error *error)
{
    const gf_gl_api *api = &gl->api;
    if (stays && same_source(upload, &wanted))
        return GF_OK;
    gf_gl_upload items = wanted;
    if (items.source.stride % 4 != 0 || items.source.stride > LONGEST_GL_STRIDE)
        GF_TRY(pack(gl, &items, error));
    if (items.source.data) {
        bool bytes = items.item_bytes == sizeof(gf_color);
        fill_buffer(gl, upload, GL_ARRAY_BUFFER, items.source.data,
                    (items.count - 1) * items.source.stride + items.item_bytes, stays);
        api->VertexAttribPointer(location, bytes ? 4 : (int)(items.item_bytes / sizeof(float)),
                                 bytes ? GL_UNSIGNED_BYTE : GL_FLOAT, bytes, (int)items.source.stride, NULL);
        api->EnableVertexAttribArray(location);
    } else {
        api->DisableVertexAttribArray(location);
    }
    wanted.name = upload->name;
    *upload = wanted;
    return GF_OK;
}

/* Without their signs, floats are ordered as their bits are, with infinity and NaN last. */
static float largest_magnitude(gf_attribute floats, size_t count, size_t per_item)
{
    uint32_t largest = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < per_item; k++) {
            uint32_t bits;
            memcpy(&bits, (const char *)gf_attribute_at(floats, i) + k * sizeof bits, sizeof bits);
            bits &= 0x7fffffff;
            largest = bits > largest ? bits : largest;
        }
    float magnitude;
    memcpy(&magnitude, &largest, sizeof magnitude);
    return magnitude;
}

static gf_status set_vertices(gf_gl *gl, gf_gl_mesh *mesh, const gf_draw *draw, gf_error *error)
{
    const gf_draw_desc *desc = &draw->desc;
    size_t count = desc->vertex_count;
    bool rest_stays = gl->static_data != GF_GL_STATIC_NOTHING,
         positions_stay = gl->static_data == GF_GL_STATIC_EVERYTHING;
    gf_gl_upload positions = {0, desc->positions, count, gf_draw_position_bytes(desc)};
    gf_gl_upload texcoords = {0, desc->texcoords, count, sizeof(gf_vec2)};
    gf_gl_upload colors = {0, desc->colors, count, gf_draw_color_bytes(desc)};
    if (!positions_stay || !same_source(&mesh->positions, &positions))
        mesh->reach = largest_magnitude(desc->positions, count, (size_t)desc->position_size);
    if (gf_gl_skins(gl, draw)) {
        positions = (gf_gl_upload){0, {draw->origin.skin.bind_positions, sizeof(gf_vec3)}, count, sizeof(gf_vec3)};
        positions_stay = rest_stays;
    }
    GF_TRY(set_attribute(gl, POSITION_LOCATION, &mesh->positions, positions, positions_stay, error));
    GF_TRY(set_attribute(gl, TEXCOORD_LOCATION, &mesh->texcoords, texcoords, rest_stays, error));
    return set_attribute(gl, COLOR_LOCATION, &mesh->colors, colors, rest_stays, error);
}

static bool is_finite_triangle(const gf_draw_desc *draw, const uint32_t corners[3])
{
    for (int i = 0; i < 3; i++) {
        gf_vec4 clip = gf_mat4_apply(&draw->matrix, gf_draw_position(draw, corners[i]));
        if (!gf_vec4_is_finite(clip))
            return false;
    }
    return true;
}

/* GL leaves a corner that is not finite undefined, whereas a draw list promises that its triangle is dropped. */
static gf_status draw_finite_triangles(gf_gl *gl, gf_gl_mesh *mesh, const gf_draw_desc *draw, gf_error *error)
{
    gf_buffer_truncate(&gl->scratch, 0);
    for (size_t at = 0; at < draw->index_count; at += 3) {
        uint32_t corners[3];
        for (size_t i = 0; i < 3; i++)
            corners[i] = (uint32_t)gf_draw_index(draw, at + i);
        if (is_finite_triangle(draw, corners))
            gf_buffer_add(&gl->scratch, corners, sizeof corners);
    }
    GF_TRY(gf_buffer_status(&gl->scratch, error));
    fill_buffer(gl, &mesh->indices, GL_ELEMENT_ARRAY_BUFFER, gl->scratch.data, gl->scratch.size, false);
    mesh->indices.source.data = NULL;
    gl->api.DrawElements(GL_TRIANGLES, (int)(gl->scratch.size / sizeof(uint32_t)), GL_UNSIGNED_INT, NULL);
    return GF_OK;
}

static void draw_indexed(gf_gl *gl, gf_gl_mesh *mesh, const gf_draw_desc *draw)
{
    bool stays = gl->static_data != GF_GL_STATIC_NOTHING;
    gf_gl_upload wanted = {0, {draw->indices, 0}, draw->index_count, gf_draw_index_bytes(draw)};
    if (!stays || !same_source(&mesh->indices, &wanted)) {
        fill_buffer(gl, &mesh->indices, GL_ELEMENT_ARRAY_BUFFER, draw->indices, wanted.count * wanted.item_bytes,
                    stays);
        wanted.name = mesh->indices.name;
        mesh->indices = wanted;
    }
    gl->api.DrawElements(GL_TRIANGLES, (int)draw->index_count,
                         draw->index_type == GF_INDEX_U16 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT, NULL);
}

gf_status gf_gl_draw_mesh(gf_gl *gl, const gf_draw *draw, size_t number, gf_error *error)
{
    const gf_draw_desc *desc = &draw->desc;
    gf_gl_mesh *mesh;
    GF_TRY(find_mesh(gl, number, &mesh, error));
    gl->api.BindVertexArray(mesh->vertex_array);
    GF_TRY(set_vertices(gl, mesh, draw, error));
    double largest_entry = largest_magnitude((gf_attribute){desc->matrix.m, 0}, 1, GF_COUNT(desc->matrix.m));
    bool surely_finite = largest_entry * (3.0 * mesh->reach + 1) < FLT_MAX / 2;
    if (!surely_finite)
        return draw_finite_triangles(gl, mesh, desc, error);
    if (desc->indices)
        draw_indexed(gl, mesh, desc);
    else
        gl->api.DrawArrays(GL_TRIANGLES, 0, (int)desc->vertex_count);
    return GF_OK;
}
