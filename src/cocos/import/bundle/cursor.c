#include "cocos/import/bundle/cursor.h"

#include <math.h>

gf_status gf_cursor_take(gf_cursor *in, size_t size, const uint8_t **out)
{
    if (size > in->file.size - in->at)
        return gf_bundle_fail(in->bundle, in->at, "the file ends early, after %zu bytes", in->file.size);
    if (out)
        *out = in->file.data + in->at;
    in->at += size;
    return GF_OK;
}

gf_status gf_cursor_number(gf_cursor *in, size_t size, size_t *out)
{
    const uint8_t *bytes;
    GF_TRY(gf_cursor_take(in, size, &bytes));
    *out = gf_little_endian(bytes, size);
    return GF_OK;
}

gf_status gf_cursor_count(gf_cursor *in, size_t least_size, const char *what, size_t *out)
{
    GF_TRY(gf_cursor_number(in, 4, out));
    if (*out > (in->file.size - in->at) / least_size)
        return gf_bundle_fail(in->bundle, in->at - 4,
                              "a count of %zu %s is more than the file holds; it ends after %zu bytes", *out, what,
                              in->file.size);
    /* Sections may overlap, so the same bytes could be read any number of times. */
    return gf_bundle_at(in->bundle, in->at - 4, gf_reader_count_output(in->bundle->reader, *out * least_size));
}

gf_status gf_cursor_string(gf_cursor *in, const char **out)
{
    size_t length;
    char *text;
    GF_TRY(gf_cursor_count(in, 1, "letters", &length));
    GF_ALLOC_SCRATCH(in->bundle->reader, text, length + 1);
    *out = memcpy(text, in->file.data + in->at, length);
    in->at += length;
    return GF_OK;
}

static gf_status fail_not_finite(const gf_cursor *in, size_t at)
{
    return gf_bundle_fail(in->bundle, at, "a number is NaN or infinite");
}

gf_status gf_cursor_floats(gf_cursor *in, size_t count, float *out)
{
    const uint8_t *bytes;
    GF_TRY(gf_cursor_take(in, 4 * count, &bytes));
    for (size_t i = 0; i < count; i++)
        if (!isfinite(out[i] = gf_little_endian_float(bytes + 4 * i)))
            return fail_not_finite(in, in->at - 4 * (count - i));
    return GF_OK;
}

/* Exporters leave NaNs in the tangents of flat triangles, which nothing here reads. */
static bool is_read(const gf_bundle_vertices *vertices, size_t index)
{
    for (int usage = 0; vertices->stride && usage < GF_BUNDLE_UNUSED; usage++)
        if (index % vertices->stride - vertices->offsets[usage] < vertices->sizes[usage])
            return true;
    return false;
}

gf_status gf_cursor_vertices(gf_cursor *in, gf_bundle_vertices *vertices)
{
    float *floats;
    GF_TRY(gf_cursor_count(in, 4, "floats", &vertices->float_count));
    GF_ALLOC_SCRATCH(in->bundle->reader, floats, vertices->float_count);
    for (size_t i = 0; i < vertices->float_count; i++, in->at += 4)
        if (!isfinite(floats[i] = gf_little_endian_float(in->file.data + in->at)) && is_read(vertices, i))
            return fail_not_finite(in, in->at);
    vertices->floats = floats;
    return GF_OK;
}

gf_status gf_cursor_indices(gf_cursor *in, gf_bundle_mesh_part *part)
{
    uint32_t *indices;
    part->place = in->at;
    GF_TRY(gf_cursor_count(in, 2, "indices", &part->index_count));
    GF_ALLOC_SCRATCH(in->bundle->reader, indices, part->index_count);
    for (size_t i = 0; i < part->index_count; i++, in->at += 2)
        indices[i] = gf_little_endian(in->file.data + in->at, 2);
    part->indices = indices;
    return GF_OK;
}

gf_status gf_cursor_joints(gf_cursor *in, gf_bundle_part *part)
{
    part->place = in->at;
    GF_TRY(gf_cursor_count(in, 4 + sizeof(gf_mat4), "bones", &part->joint_count));
    GF_ALLOC_SCRATCH(in->bundle->reader, part->joints, part->joint_count);
    for (size_t j = 0; j < part->joint_count; j++) {
        GF_TRY(gf_cursor_string(in, &part->joints[j].name));
        GF_TRY(gf_cursor_floats(in, 16, part->joints[j].inverse_bind.m));
    }
    return GF_OK;
}
