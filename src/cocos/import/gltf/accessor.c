/* Buffers, their views, and the accessors that turn those into numbers. */
#include "cocos/import/gltf/gltf.h"

#include "base/limits.h"

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

/* `count` elements of `width` components each. */
typedef struct layout {
    size_t count, width, component_size, stride;
    int type;
    bool normalized;
    const uint8_t *data;
} layout;

static gf_status read_size(const gf_gltf *gltf, const gf_json *object, const char *key, bool needed, size_t *out)
{
    int64_t size = 0;
    if (needed && !gf_json_get(object, key))
        return gf_json_fail(object, gltf->error, "\"%s\" is missing", key);
    GF_TRY(gf_json_as_int64(GF_EXACT_KEY(object, key), 0, UINT32_MAX, &size, gltf->error));
    *out = (size_t)size;
    return GF_OK;
}

static gf_status read_buffer(gf_gltf *gltf, gf_gltf_item buffer)
{
    const char *uri = NULL;
    size_t length;
    gf_bytes bytes = gltf->chunk;
    GF_TRY(gf_json_as_string(GF_EXACT_KEY(buffer.json, "uri"), &uri, gltf->error));
    GF_TRY(read_size(gltf, buffer.json, "byteLength", true, &length));
    if (uri)
        GF_TRY(gf_reader_fetch(gltf->reader, uri, true, &bytes));
    else if (buffer.index != 0 || !bytes.data)
        return gf_gltf_fail(gltf, "the buffer has no \"uri\", and no binary chunk stands for it");
    if (bytes.size < length)
        return gf_gltf_fail(gltf, "\"byteLength\" is %zu, but %s ends early, after %zu bytes", length,
                            uri && strncmp(uri, "data:", 5) != 0 ? uri : "its data", bytes.size);
    gltf->buffers[buffer.index] = (gf_bytes){bytes.data, length};
    return GF_OK;
}

static gf_status read_view(gf_gltf *gltf, const gf_json *view, gf_bytes *out, size_t *stride)
{
    gf_gltf_item buffer;
    size_t offset, length;
    GF_TRY(gf_gltf_need(gltf, view, "buffer", GF_GLTF_BUFFERS, &buffer));
    GF_TRY(read_size(gltf, view, "byteOffset", false, &offset));
    GF_TRY(read_size(gltf, view, "byteLength", true, &length));
    GF_TRY(read_size(gltf, view, "byteStride", false, stride));
    if (!gltf->buffers[buffer.index].data)
        GF_TRY(gf_gltf_within(gltf, buffer, read_buffer(gltf, buffer)));
    gf_bytes whole = gltf->buffers[buffer.index];
    if (offset > whole.size || length > whole.size - offset)
        return gf_gltf_fail(gltf, "%zu bytes at offset %zu run past the end of buffer %zu, which has %zu", length,
                            offset, buffer.index, whole.size);
    *out = (gf_bytes){whole.data + offset, length};
    return GF_OK;
}

gf_status gf_gltf_view(gf_gltf *gltf, gf_gltf_item view, gf_bytes *out, size_t *stride)
{
    return gf_gltf_within(gltf, view, read_view(gltf, view.json, out, stride));
}

static gf_status read_component_type(const gf_gltf *gltf, const gf_json *object, bool as_integers, layout *out)
{
    out->type = 0;
    GF_TRY(gf_json_as_int(GF_EXACT_KEY(object, "componentType"), 0, INT32_MAX, &out->type, gltf->error));
    int type = out->type;
    if (type < BYTE || type > FLOAT || type == UNSIGNED_INT - 1)
        return gf_gltf_fail(gltf, "\"componentType\" must be 5120, 5121, 5122, 5123, 5125 or 5126");
    if (as_integers && (type == BYTE || type == SHORT || type == FLOAT))
        return gf_gltf_fail(gltf, "indices and joints need an unsigned \"componentType\", not %d", type);
    out->component_size = type >= UNSIGNED_INT ? 4 : type >= SHORT ? 2 : 1;
    return GF_OK;
}

/* Finds the elements in the view that `object` names, and checks that the last of them ends inside it. */
static gf_status locate(gf_gltf *gltf, const gf_json *object, layout *elements)
{
    gf_gltf_item view;
    gf_bytes bytes;
    size_t offset, size = elements->width * elements->component_size;
    GF_TRY(gf_gltf_need(gltf, object, "bufferView", GF_GLTF_VIEWS, &view));
    GF_TRY(read_size(gltf, object, "byteOffset", false, &offset));
    GF_TRY(gf_gltf_view(gltf, view, &bytes, &elements->stride));
    if (elements->stride == 0)
        elements->stride = size;
    if (elements->stride < size)
        return gf_gltf_fail(gltf, "an element has %zu bytes, but the \"byteStride\" of bufferViews[%zu] is %zu", size,
                            view.index, elements->stride);
    uint64_t span = elements->count ? (uint64_t)(elements->count - 1) * elements->stride + size : 0;
    if (offset > bytes.size || span > bytes.size - offset)
        return gf_gltf_fail(gltf,
                            "%zu elements at offset %zu run past the end of bufferViews[%zu], which has %zu bytes",
                            elements->count, offset, view.index, bytes.size);
    elements->data = bytes.data + offset;
    return GF_OK;
}

static float float_of(const layout *elements, const uint8_t *bytes)
{
    if (elements->type == FLOAT)
        return gf_little_endian_float(bytes);
    int64_t value = gf_little_endian(bytes, elements->component_size);
    int64_t most = ((int64_t)1 << (8 * elements->component_size)) - 1;
    if (elements->type == BYTE || elements->type == SHORT) {
        value -= value > most / 2 ? most + 1 : 0;
        most /= 2;
    }
    if (!elements->normalized)
        return (float)value;
    return value < -most ? -1 : (float)value / (float)most;
}

/* Exactly one of the two is given. */
typedef struct destination {
    float *floats;
    uint32_t *integers;
} destination;

static void copy_element(const layout *elements, size_t from, destination out, size_t to)
{
    const uint8_t *bytes = elements->data + from * elements->stride;
    for (size_t c = to * elements->width; c < (to + 1) * elements->width; c++, bytes += elements->component_size) {
        if (out.integers)
            out.integers[c] = gf_little_endian(bytes, elements->component_size);
        else
            out.floats[c] = float_of(elements, bytes);
    }
}

static gf_status apply_sparse(gf_gltf *gltf, const gf_json *sparse, const layout *dense, destination out)
{
    layout values = *dense, indices = {.width = 1};
    GF_TRY(read_size(gltf, sparse, "count", true, &values.count));
    if (values.count > dense->count)
        return gf_gltf_fail(gltf, "the sparse \"count\" is %zu, but there are %zu elements", values.count,
                            dense->count);
    indices.count = values.count;
    GF_TRY(read_component_type(gltf, gf_json_get(sparse, "indices"), true, &indices));
    GF_TRY(locate(gltf, gf_json_get(sparse, "indices"), &indices));
    GF_TRY(locate(gltf, gf_json_get(sparse, "values"), &values));
    for (size_t i = 0; i < values.count; i++) {
        size_t index = gf_little_endian(indices.data + i * indices.stride, indices.component_size);
        if (index >= dense->count)
            return gf_gltf_fail(gltf, "sparse index %zu is %zu, but there are %zu elements", i, index, dense->count);
        copy_element(&values, i, out, index);
    }
    return GF_OK;
}

static gf_status describe(gf_gltf *gltf, const gf_json *accessor, bool as_integers, layout *out)
{
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"};
    int type = -1;
    GF_TRY(gf_json_as_word(GF_EXACT_KEY(accessor, "type"), types, GF_COUNT(types), &type, gltf->error));
    if (type < 0)
        return gf_gltf_fail(gltf, "\"type\" is missing");
    out->width = type < 4 ? (size_t)type + 1 : 16;
    GF_TRY(read_component_type(gltf, accessor, as_integers, out));
    GF_TRY(gf_json_as_bool(GF_EXACT_KEY(accessor, "normalized"), &out->normalized, gltf->error));
    GF_TRY(read_size(gltf, accessor, "count", true, &out->count));
    if (out->count > GF_MAX_INDICES)
        return gf_fail(gltf->error, GF_ERROR_LIMIT, "\"count\" is %zu; the most is %d", out->count, GF_MAX_INDICES);
    return gf_json_get(accessor, "bufferView") ? locate(gltf, accessor, out) : GF_OK;
}

static gf_status decode(gf_gltf *gltf, const gf_json *accessor, bool as_integers, gf_gltf_array *array)
{
    layout dense = {0};
    destination out = {0};
    GF_TRY(describe(gltf, accessor, as_integers, &dense));
    size_t total = dense.count * dense.width;
    GF_TRY(gf_reader_count_output(gltf->reader, total));
    if (as_integers)
        GF_ALLOC_IN_MODEL(gltf->reader, out.integers, total);
    else
        GF_ALLOC_IN_MODEL(gltf->reader, out.floats, total);
    for (size_t i = 0; dense.data && i < dense.count; i++)
        copy_element(&dense, i, out, i);
    if (gf_json_get(accessor, "sparse"))
        GF_TRY(apply_sparse(gltf, gf_json_get(accessor, "sparse"), &dense, out));
    size_t bad = as_integers ? total : gf_first_not_finite(out.floats, total);
    if (bad < total)
        return gf_gltf_fail(gltf, "element %zu is NaN or infinite", bad / dense.width);
    array->count = dense.count;
    array->width = dense.width;
    if (as_integers)
        array->integers = out.integers;
    else
        array->floats = out.floats;
    return GF_OK;
}

static gf_status array_of(gf_gltf *gltf, gf_gltf_item accessor, bool as_integers, size_t width, gf_gltf_array **out)
{
    gf_gltf_array *array = *out = &gltf->arrays[accessor.index];
    if (as_integers ? !array->integers : !array->floats)
        GF_TRY(gf_gltf_within(gltf, accessor, decode(gltf, accessor.json, as_integers, array)));
    if (width && array->width != width)
        return gf_gltf_fail(gltf, "accessors[%zu] has %zu numbers in an element, where %zu are needed", accessor.index,
                            array->width, width);
    return GF_OK;
}

gf_status gf_gltf_floats(gf_gltf *gltf, gf_gltf_item accessor, size_t width, gf_gltf_array **out)
{
    return array_of(gltf, accessor, false, width, out);
}

gf_status gf_gltf_integers(gf_gltf *gltf, gf_gltf_item accessor, size_t width, gf_gltf_array **out)
{
    return array_of(gltf, accessor, true, width, out);
}
