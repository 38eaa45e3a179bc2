/* Vertex arrays, and the attributes' values where no array is enabled. */
#include "game/state/calls/calls.h"

GF_HANDLER(bind_vertex_array)
{
    gf_context *context = machine->context;
    uint32_t name = gf_arg_uint(call, 0);
    gf_vertex_array *found = name ? gf_table_get(machine, &context->vertex_arrays, &gf_vertex_array_type, name, error)
                                  : context->default_vertex_array;
    if (!found)
        return error->status;
    gf_object_bind(&context->vertex_array, found);
    return GF_OK;
}

GF_HANDLER(delete_vertex_arrays)
{
    gf_context *context = machine->context;
    for (size_t n = 0; n < gf_value_count(&call->arguments[1]); n++) {
        uint32_t name = (uint32_t)gf_value_integer(&call->arguments[1].items[n]);
        if (gf_table_find(&context->vertex_arrays, name) == context->vertex_array)
            gf_object_bind(&context->vertex_array, context->default_vertex_array);
        gf_table_remove(&context->vertex_arrays, name);
    }
    return GF_OK;
}

static gf_array *generic_array(gf_machine *machine, const gf_gl_call *call)
{
    uint32_t index = gf_arg_uint(call, 0);
    return index < GF_GENERIC_ATTRIBUTES ? &machine->context->vertex_array->arrays[index] : NULL;
}

GF_HANDLER(enable_generic)
{
    if (generic_array(machine, call))
        generic_array(machine, call)->is_enabled = call->function->variant;
    return GF_OK;
}

GF_HANDLER(set_divisor)
{
    if (generic_array(machine, call))
        generic_array(machine, call)->divisor = gf_arg_uint(call, 1);
    return GF_OK;
}

static gf_array *named_array(gf_context *context, int index)
{
    return &context->vertex_array->arrays[index + (index == GF_ARRAY_TEXCOORD ? context->client_unit : 0)];
}

GF_HANDLER(enable_client_state)
{
    static const uint32_t names[] = {GL_VERTEX_ARRAY,          GL_NORMAL_ARRAY,    GL_COLOR_ARRAY,
                                     GL_SECONDARY_COLOR_ARRAY, GL_FOG_COORD_ARRAY, GL_TEXTURE_COORD_ARRAY};
    for (int i = 0; i < (int)GF_COUNT(names); i++)
        if (names[i] == gf_arg_uint(call, 0))
            named_array(machine->context, GF_ARRAY_VERTEX + i)->is_enabled = call->function->variant;
    return GF_OK;
}

GF_HANDLER(client_active_texture)
{
    if (gf_arg_uint(call, 0) - GL_TEXTURE0 < GF_TEXCOORD_SETS)
        machine->context->client_unit = gf_arg_int(call, 0) - GL_TEXTURE0;
    return GF_OK;
}

/* The tracer gives the game's own memory just before each draw, as a blob. A buffer with no name holds it. */
static gf_status set_source(gf_machine *machine, gf_array *array, const gf_gl_value *pointer, gf_error *error)
{
    if (pointer->kind != GF_VALUE_BLOB) {
        gf_object_bind(&array->buffer, machine->context->buffers[GF_BIND_ARRAY]);
        array->offset = (uint64_t)gf_value_integer(pointer);
        return GF_OK;
    }
    if (!array->buffer || array->buffer->object.name || array->buffer->object.references > 1) {
        gf_object_release(array->buffer);
        if (!(array->buffer = gf_object_create(machine, &gf_buffer_type, 0, error)))
            return error->status;
    }
    array->offset = 0;
    return gf_buffer_store(array->buffer, pointer->size, pointer, error);
}

/* `format` has the size, the type and the flags. The call's argument `at` is the stride, and the next is the pointer.
 */
static gf_status set_pointer(gf_machine *machine, gf_array *array, gf_array format, int at, gf_error *error)
{
    int stride = gf_arg_int(machine->call, at);
    format.is_bgra = format.size == GL_BGRA;
    format.size = format.is_bgra ? 4 : format.size;
    size_t bytes = gf_array_element_size(&format);
    if (!array || format.size < 1 || format.size > 4 || stride < 0 || !bytes)
        return GF_OK;
    format.stride = stride ? (size_t)stride : bytes;
    format.is_enabled = array->is_enabled;
    format.divisor = array->divisor;
    format.buffer = array->buffer;
    *array = format;
    return set_source(machine, array, &machine->call->arguments[at + 1], error);
}

/* The variant is true for integers, whose function has no `normalized`. */
GF_HANDLER(generic_pointer)
{
    bool is_integer = call->function->variant;
    gf_array format = {.size = gf_arg_int(call, 1), .type = gf_arg_uint(call, 2), .is_integer = is_integer};
    format.is_normalized = !is_integer && gf_arg_int(call, 3);
    return set_pointer(machine, generic_array(machine, call), format, is_integer ? 3 : 4, error);
}

GF_HANDLER(named_pointer)
{
    int index = call->function->variant, implied = index == GF_ARRAY_NORMAL ? 3 : index == GF_ARRAY_FOG;
    gf_array format = {.size = implied ? implied : gf_arg_int(call, 0), .type = gf_arg_uint(call, !implied)};
    format.is_normalized = index >= GF_ARRAY_NORMAL && index <= GF_ARRAY_SECONDARY_COLOR;
    return set_pointer(machine, named_array(machine->context, index), format, implied ? 1 : 2, error);
}

/* With the game's own memory, the tracer gives the separate calls instead. */
GF_HANDLER(interleaved_arrays)
{
    /* The sizes of a vertex's parts, in their order in memory, by format from GL_V2F on. A colour of -4 is in bytes. */
    static const int parts[] = {GF_ARRAY_TEXCOORD, GF_ARRAY_COLOR, GF_ARRAY_NORMAL, GF_ARRAY_VERTEX};
    static const int sizes[][4] = {{0, 0, 0, 2}, {0, 0, 0, 3}, {0, -4, 0, 2}, {0, -4, 0, 3}, {0, 3, 0, 3},
                                   {0, 0, 3, 3}, {0, 4, 3, 3}, {2, 0, 0, 3},  {4, 0, 0, 4},  {2, -4, 0, 3},
                                   {2, 3, 0, 3}, {2, 0, 3, 3}, {2, 4, 3, 3},  {4, 4, 3, 4}};
    gf_context *context = machine->context;
    uint32_t format = gf_arg_uint(call, 0) - GL_V2F;
    if (format >= GF_COUNT(sizes) || gf_arg_int(call, 1) < 0)
        return GF_OK;
    size_t offsets[5] = {0};
    for (int i = 0; i < 4; i++)
        offsets[i + 1] = offsets[i] + (sizes[format][i] < 0 ? 4 : sizeof(float) * (size_t)sizes[format][i]);
    named_array(context, GF_ARRAY_SECONDARY_COLOR)->is_enabled = named_array(context, GF_ARRAY_FOG)->is_enabled = false;
    for (int i = 0; i < 4; i++) {
        gf_array *array = named_array(context, parts[i]);
        int size = sizes[format][i];
        if (!(array->is_enabled = size != 0))
            continue;
        *array = (gf_array){.is_enabled = true,
                            .is_normalized = size < 0,
                            .size = size < 0 ? 4 : size,
                            .type = size < 0 ? GL_UNSIGNED_BYTE : GL_FLOAT,
                            .stride = gf_arg_int(call, 1) ? (size_t)gf_arg_int(call, 1) : offsets[4],
                            .buffer = array->buffer};
        GF_TRY(set_source(machine, array, &call->arguments[2], error));
        array->offset += offsets[i];
    }
    return GF_OK;
}

const gf_function_row gf_array_functions[] = {
    {"glBindVertexArray", bind_vertex_array, 0},
    {"glDeleteVertexArrays", delete_vertex_arrays, 0},
    {"glEnableVertexAttribArray", enable_generic, true},
    {"glDisableVertexAttribArray", enable_generic, false},
    {"glVertexAttribDivisor", set_divisor, 0},
    {"glEnableClientState", enable_client_state, true},
    {"glDisableClientState", enable_client_state, false},
    {"glClientActiveTexture", client_active_texture, 0},
    {"glVertexAttribPointer", generic_pointer, false},
    {"glVertexAttribIPointer", generic_pointer, true},
    {"glInterleavedArrays", interleaved_arrays, 0},
    {"glVertexPointer", named_pointer, GF_ARRAY_VERTEX},
    {"glNormalPointer", named_pointer, GF_ARRAY_NORMAL},
    {"glColorPointer", named_pointer, GF_ARRAY_COLOR},
    {"glSecondaryColorPointer", named_pointer, GF_ARRAY_SECONDARY_COLOR},
    {"glFogCoordPointer", named_pointer, GF_ARRAY_FOG},
    {"glTexCoordPointer", named_pointer, GF_ARRAY_TEXCOORD},
    {0},
};

/* The variant of glColor4ub and its kin: the attribute, how many numbers, these flags, and their type above all that.
 */
enum { COUNT_SHIFT = 5, INDEXED = 1 << 8, NORMALIZED = 1 << 9, INTEGER = 1 << 10, VECTOR = 1 << 11, TYPE_SHIFT = 12 };

GF_HANDLER(set_attribute)
{
    int variant = call->function->variant, first = variant & INDEXED ? 1 : 0;
    uint32_t index = variant & 31, type = (uint32_t)variant >> TYPE_SHIFT;
    if (first) {
        uint32_t given = gf_arg_uint(call, 0) - (index ? GL_TEXTURE0 : 0);
        if (given >= (index ? GF_TEXCOORD_SETS : GF_GENERIC_ATTRIBUTES))
            return GF_OK;
        index += given;
    }
    gf_attribute_value value = variant & INTEGER ? (gf_attribute_value){.u[3] = 1} : (gf_attribute_value){.f[3] = 1};
    for (int c = 0; c < (variant >> COUNT_SHIFT & 7); c++) {
        const gf_gl_value *item =
            variant & VECTOR ? gf_value_item(&call->arguments[first], (size_t)c) : &call->arguments[first + c];
        if (variant & INTEGER)
            value.u[c] = (uint32_t)gf_value_integer(item);
        else
            value.f[c] = gf_number_normalize(variant & NORMALIZED ? type : GL_FLOAT, gf_value_real(item));
    }
    machine->context->current[index] = value;
    machine->context->has_set_q |= index >= GF_ARRAY_TEXCOORD && value.f[3] != 1;
    return index == 0 && machine->context->is_in_begin ? gf_add_vertex(machine, error) : GF_OK;
}

bool gf_find_attribute_function(const char *name, gf_function *out)
{
    static const struct {
        const char *start;
        int variant;
    } families[] = {
        {"glVertexAttribI", INDEXED | INTEGER},
        {"glVertexAttrib", INDEXED},
        {"glVertex", 0},
        {"glNormal", GF_ARRAY_NORMAL | NORMALIZED},
        {"glColor", GF_ARRAY_COLOR | NORMALIZED},
        {"glSecondaryColor", GF_ARRAY_SECONDARY_COLOR | NORMALIZED},
        {"glFogCoord", GF_ARRAY_FOG | 1 << COUNT_SHIFT},
        {"glTexCoord", GF_ARRAY_TEXCOORD},
        {"glMultiTexCoord", GF_ARRAY_TEXCOORD | INDEXED},
    };
    static const struct {
        const char *letters;
        int type;
    } types[] = {{"f", GL_FLOAT},           {"d", GL_DOUBLE},       {"b", GL_BYTE},
                 {"s", GL_SHORT},           {"i", GL_INT},          {"ub", GL_UNSIGNED_BYTE},
                 {"us", GL_UNSIGNED_SHORT}, {"ui", GL_UNSIGNED_INT}};
    size_t family = 0;
    while (family < GF_COUNT(families) && strncmp(name, families[family].start, strlen(families[family].start)) != 0)
        family++;
    if (family == GF_COUNT(families))
        return false;
    int variant = families[family].variant;
    const char *at = name + strlen(families[family].start);
    if (*at >= '1' && *at <= '4' && !(variant >> COUNT_SHIFT & 7))
        variant |= (*at++ - '0') << COUNT_SHIFT;
    if (*at == 'N')
        variant |= NORMALIZED, at++;
    for (size_t i = 0; i < GF_COUNT(types); i++) {
        size_t length = strlen(types[i].letters);
        if (strncmp(at, types[i].letters, length) == 0 && (!at[length] || strcmp(at + length, "v") == 0)) {
            out->handler = set_attribute;
            out->variant = variant | (at[length] ? VECTOR : 0) | types[i].type << TYPE_SHIFT;
            return true;
        }
    }
    return false;
}
