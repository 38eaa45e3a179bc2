/* Fetches attributes, and runs the vertex shader on 64 vertices at a time. */
#include "game/state/draw/draw.h"

#include "base/limits.h"

static bool is_packed(uint32_t type)
{
    return type == GL_INT_2_10_10_10_REV || type == GL_UNSIGNED_INT_2_10_10_10_REV;
}

size_t gf_array_element_size(const gf_array *array)
{
    return is_packed(array->type) ? 4 : gf_number_size(array->type) * (size_t)array->size;
}

/* One array, and where its components go; those that the shader does not read go nowhere. */
typedef struct fetcher {
    const gf_array *array;
    const uint8_t *bytes;
    uint64_t present; /* elements that its buffer holds. Any past them are zero */
    gf_lanes *inputs[4];
} fetcher;

static float unpack_component(const gf_array *array, const uint8_t *element, int c)
{
    uint32_t word;
    memcpy(&word, element, sizeof word);
    int bits = c == 3 ? 2 : 10, half = 1 << (bits - 1), value = (int)(word >> (10 * c)) & (2 * half - 1);
    bool is_signed = array->type == GL_INT_2_10_10_10_REV;
    value -= is_signed && value >= half ? 2 * half : 0;
    return array->is_normalized ? gf_max_float((float)value / (float)((is_signed ? half : 2 * half) - 1), -1)
                                : (float)value;
}

static void fetch_component(const gf_array *array, const uint8_t *const *elements, size_t count, int c, gf_lanes *out)
{
    c = array->is_bgra && c < 3 ? 2 - c : c;
    size_t offset = (size_t)c * gf_number_size(array->type);
    if (array->type == GL_FLOAT) {
        for (size_t lane = 0; lane < count; lane++)
            memcpy(&out->f[lane], elements[lane] + offset, sizeof(float));
    } else if (array->type == GL_UNSIGNED_BYTE && array->is_normalized) {
        for (size_t lane = 0; lane < count; lane++)
            out->f[lane] = (float)elements[lane][offset] * GF_BYTE_TO_FLOAT;
    } else if (is_packed(array->type)) {
        for (size_t lane = 0; lane < count; lane++)
            out->f[lane] = unpack_component(array, elements[lane], c);
    } else {
        for (size_t lane = 0; lane < count; lane++) {
            double number = gf_number_read(array->type, elements[lane] + offset);
            if (array->is_integer)
                out->u[lane] = fabs(number) <= UINT32_MAX ? (uint32_t)(int64_t)number : 0;
            else
                out->f[lane] = gf_number_normalize(array->is_normalized ? array->type : GL_FLOAT, number);
        }
    }
}

static void fetch(const fetcher *from, const uint32_t *sources, size_t count, int instance)
{
    static const uint8_t zeros[4 * sizeof(double)];
    const gf_array *array = from->array;
    const uint8_t *elements[GF_SHADER_LANES];
    for (size_t lane = 0; lane < count; lane++) {
        size_t index = array->divisor ? (uint32_t)instance / array->divisor : sources[lane];
        elements[lane] = index < from->present ? from->bytes + index * array->stride : zeros;
    }
    for (int c = 0; c < array->size; c++)
        if (from->inputs[c])
            fetch_component(array, elements, count, c, from->inputs[c]);
}

static void fill(gf_lanes *lanes, uint32_t word)
{
    for (int lane = 0; lanes && lane < GF_SHADER_LANES; lane++)
        lanes->u[lane] = word;
}

/* Fills the inputs that are the same for all vertices. Sets out->array only if others are left. */
static gf_status prepare_fetcher(const gf_context *context, const gf_array *arrays, int index, bool is_float,
                                 fetcher *out, gf_error *error)
{
    gf_attribute_value constant = is_float ? (gf_attribute_value){.f[3] = 1} : (gf_attribute_value){.u[3] = 1};
    const gf_array *array = index < 0 ? NULL : &arrays[index == 0 && !arrays[0].is_enabled ? GF_ARRAY_VERTEX : index];
    out->array = array && array->is_enabled && array->size ? array : NULL;
    if (array && !out->array)
        constant = context->current[index];
    for (int c = out->array ? array->size : 0; c < 4; c++)
        fill(out->inputs[c], constant.u[c]);
    const gf_buffer_object *buffer = out->array ? array->buffer : NULL;
    if (!buffer || array->offset > buffer->size || buffer->size - array->offset < gf_array_element_size(array))
        return GF_OK;
    out->bytes = buffer->bytes + array->offset;
    out->present = (buffer->size - array->offset - gf_array_element_size(array)) / array->stride + 1;
    return gf_raise_refusal(buffer->refusal, error);
}

typedef struct inputs {
    fetcher fetchers[GF_MAX_VARYINGS / 4];
    size_t fetcher_count;
    gf_lanes *vertex_id;
} inputs;

static gf_status prepare_inputs(gf_machine *machine, const gf_array *arrays, int instance, inputs *out, gf_error *error)
{
    gf_draw_scratch *scratch = machine->scratch;
    const gf_executable *executable = &scratch->program->executable;
    const gf_glsl_program *program = executable->program;
    const gf_shader_info *info = gf_shader_describe(program->vertex);
    gf_lanes *read[GF_SHADER_INPUTS] = {0};
    for (size_t i = 0; i < info->input_count; i++)
        read[info->inputs[i]] = scratch->registers.inputs[info->inputs[i]];
    fill(read[GF_IN_INSTANCE_ID], (uint32_t)instance);
    out->vertex_id = read[GF_IN_VERTEX_ID];
    out->fetcher_count = 0;
    for (size_t i = 0; i < program->attribute_count; i++) {
        const gf_glsl_attribute *attribute = &program->attributes[i];
        for (int column = 0; column < attribute->columns; column++) {
            fetcher next = {0};
            memcpy(next.inputs, &read[attribute->slot + 4 * column], sizeof next.inputs);
            int index = executable->arrays[i] < 0 ? -1 : executable->arrays[i] + column;
            GF_TRY(prepare_fetcher(machine->context, arrays, index, attribute->base == GF_GLSL_FLOAT, &next, error));
            if (next.array)
                out->fetchers[out->fetcher_count++] = next;
        }
    }
    return GF_OK;
}

static void look_up(void *context, const gf_lookup *lookup)
{
    const gf_machine *machine = context;
    gf_sampler_look_up(&machine->scratch->samplers[lookup->sampler], lookup, machine->options.isa);
}

static void store_outputs(const gf_draw_scratch *scratch, size_t varying_count, size_t count, float *vertices)
{
    static const gf_lanes zeros;
    size_t stride = scratch->stride;
    for (size_t at = 0; at < stride; at++) {
        size_t slot = at < 4 ? GF_OUT_POSITION + at : at < 4 + varying_count ? at - 4 : GF_OUT_POINT_SIZE;
        const gf_lanes *from = scratch->registers.outputs[slot] ? scratch->registers.outputs[slot] : &zeros;
        for (size_t lane = 0; lane < count; lane++)
            memcpy(&vertices[lane * stride + at], &from->u[lane], sizeof(float));
    }
}

static gf_status shade_range(gf_machine *machine, const gf_draw_request *request, int instance, size_t first,
                             size_t end, gf_error *error)
{
    gf_draw_scratch *scratch = machine->scratch;
    const gf_glsl_program *program = scratch->program->executable.program;
    gf_shader_scratch *registers = &scratch->registers;
    if (instance == 0) {
        GF_TRY(gf_shader_scratch_reserve(registers, program->vertex, error));
        registers->sample = look_up;
        registers->context = machine;
        gf_shader_bind(registers, program->vertex, scratch->words, machine->options.isa);
    }
    inputs given;
    GF_TRY(prepare_inputs(machine, request->arrays, instance, &given, error));
    for (; first < end; first += GF_SHADER_LANES) {
        size_t count = gf_min_size(end - first, GF_SHADER_LANES);
        uint32_t sources[GF_SHADER_LANES];
        for (size_t lane = 0; lane < count; lane++)
            sources[lane] = scratch->sources.count ? scratch->sources.items[first + lane]
                                                   : scratch->first_source + (uint32_t)(first + lane);
        for (size_t i = 0; i < given.fetcher_count; i++)
            fetch(&given.fetchers[i], sources, count, instance);
        if (given.vertex_id)
            memcpy(given.vertex_id->u, sources, count * sizeof *sources);
        uint64_t lanes = UINT64_MAX >> (GF_SHADER_LANES - count);
        if (!gf_shader_run(registers, &lanes))
            return gf_fail(error, GF_ERROR_LIMIT, "the vertex shader's loops pass %d turns", GF_MAX_SHADER_LOOPS);
        store_outputs(scratch, program->varying_count, count, scratch->vertices.items + first * scratch->stride);
    }
    return GF_OK;
}

/* Materials are uniforms, so the vertices that had others are shaded apart. */
static gf_status shade_with(gf_machine *machine, const gf_draw_request *request, const gf_earlier_materials *earlier,
                            size_t first, size_t end, gf_error *error)
{
    gf_fixed_values *values = &machine->context->values;
    gf_earlier_materials latest;
    memcpy(latest.materials, values->materials, sizeof values->materials);
    memcpy(values->materials, earlier->materials, sizeof values->materials);
    gf_status status = gf_gather_uniforms(machine, error);
    memcpy(values->materials, latest.materials, sizeof values->materials);
    return status == GF_OK ? shade_range(machine, request, 0, first, end, error) : status;
}

gf_status gf_shade_vertices(gf_machine *machine, const gf_draw_request *request, int instance, gf_error *error)
{
    gf_draw_scratch *scratch = machine->scratch;
    scratch->stride = 4 + scratch->program->executable.program->varying_count + (request->mode == GL_POINTS);
    GF_TRY(gf_reserve_floats(machine, &scratch->vertices, scratch->vertex_count * scratch->stride, error));
    const gf_buffer *kept = &machine->context->earlier_materials;
    const gf_earlier_materials *earlier = (const gf_earlier_materials *)kept->data;
    size_t first = 0;
    for (size_t i = 0; i < kept->size / sizeof *earlier; i++) {
        size_t end = gf_min_size(earlier[i].end, scratch->vertex_count);
        GF_TRY(shade_with(machine, request, &earlier[i], first, end, error));
        first = end;
    }
    if (kept->size)
        GF_TRY(gf_gather_uniforms(machine, error));
    return shade_range(machine, request, instance, first, scratch->vertex_count, error);
}

gf_status gf_reserve_floats(gf_machine *machine, gf_floats *floats, size_t count, gf_error *error)
{
    if (count > floats->capacity && count > machine->options.most_bytes / sizeof(float))
        return gf_fail(error, GF_ERROR_LIMIT, "a draw's vertices need over %zu MiB", machine->options.most_bytes >> 20);
    return GF_RESERVE(floats->items, floats->capacity, count) ? GF_OK : gf_fail_memory(error);
}
