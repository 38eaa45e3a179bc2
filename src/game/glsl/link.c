/* Joining the stages. The fragment shader is lowered first, since only what it reads is worth a varying. */
#include "game/glsl/lower.h"

#include "base/minmax.h"

static const char *const fixed_vertex = "void main() {"
                                        "    gl_Position = ftransform();"
                                        "    gl_FrontColor = gl_Color;"
                                        "    gl_FogFragCoord = abs((gl_ModelViewMatrix * gl_Vertex).z);"
                                        "    gl_FrontSecondaryColor = gl_SecondaryColor;\n"
                                        "#define PASS(i) gl_TexCoord[i] = gl_TextureMatrix[i] * gl_MultiTexCoord##i;\n"
                                        "    PASS(0) PASS(1) PASS(2) PASS(3) PASS(4) PASS(5) PASS(6) PASS(7)"
                                        "}";
static const char *const fixed_fragment = "void main() { gl_FragColor = gl_Color; }";

typedef struct builtin_slot {
    const char *name;
    uint32_t slot;
} builtin_slot;

static const builtin_slot builtin_slots[] = {
    {"gl_FragCoord", GF_IN_FRAG_COORD}, {"gl_PointCoord", GF_IN_POINT_COORD}, {"gl_FrontFacing", GF_IN_FRONT_FACING},
    {"gl_VertexID", GF_IN_VERTEX_ID},   {"gl_InstanceID", GF_IN_INSTANCE_ID}, {"gl_InstanceIDARB", GF_IN_INSTANCE_ID},
    {"gl_Position", GF_OUT_POSITION},   {"gl_PointSize", GF_OUT_POINT_SIZE},  {"gl_FragDepth", GF_OUT_DEPTH},
    {"gl_FragDepthEXT", GF_OUT_DEPTH},  {"gl_FragColor", GF_OUT_COLOR},       {"gl_FragData", GF_OUT_COLOR}};

/* 0 if it has no slot of its own. */
static uint32_t slot_of(const glsl_variable *variable)
{
    for (size_t i = 0; i < GF_COUNT(builtin_slots); i++)
        if (strcmp(variable->name->text, builtin_slots[i].name) == 0)
            return builtin_slots[i].slot;
    return 0;
}

/* Attributes and varyings have provisional slots, past the real ones, until it is known which are read. */
static void run_main(glsl_compiler *c)
{
    uint32_t provisional = GF_SHADER_INPUTS;
    gf_code_reset(&c->code);
    c->line = 0;
    c->cell_count = 0;
    for (glsl_variable *variable = c->globals[c->stage]; variable; variable = variable->next) {
        if (!variable->is_used)
            continue;
        glsl_allocate(c, variable);
        if (variable->qualifiers.storage != GLSL_IN)
            continue;
        variable->first_input = slot_of(variable) ? slot_of(variable) : provisional;
        provisional += variable->type->size;
        for (uint32_t i = 0; i < variable->type->size; i++) {
            gf_ssa input = gf_emit(&c->code, GF_OP_INPUT, 0, 0, 0, variable->first_input + i);
            bool is_bool = glsl_scalar_at(c, variable->type, i)->base == GF_GLSL_BOOL;
            c->cells[variable->cell + i] = is_bool ? glsl_cast(c, input, GF_GLSL_INT, GF_GLSL_BOOL) : input;
        }
    }
    c->global_cells = c->cell_count;
    for (const glsl_statement *statement = c->initializers[c->stage]; statement; statement = statement->next)
        glsl_initialize(c, statement);
    glsl_function *entry = glsl_name_of(c, "main")->functions[c->stage];
    if (!entry || entry->parameter_count)
        glsl_fail(c, "there is no main()");
    glsl_inline(c, entry, NULL);
    c->line = 0;
}

static void output(glsl_compiler *c, uint32_t slot, gf_ssa value)
{
    gf_emit(&c->code, GF_OP_OUTPUT, value, 0, 0, slot);
}

/* Optimises, and gives for each provisional slot its INPUT, or NULL. */
static gf_instruction **optimize(glsl_compiler *c)
{
    glsl_check_code(c, &c->code);
    gf_code_optimize(&c->optimized, c->code.at, c->code.count, NULL);
    glsl_check_code(c, &c->optimized);
    gf_instruction **inputs = glsl_alloc(c, GF_SHADER_INPUTS + c->global_cells, sizeof(gf_instruction *));
    for (gf_instruction *x = c->optimized.at; x < c->optimized.at + c->optimized.count; x++)
        if (x->op == GF_OP_INPUT)
            inputs[x->k] = x;
    return inputs;
}

static gf_shader *finish(glsl_compiler *c)
{
    gf_shader *shader;
    gf_code_finish(&c->optimized, NULL, &shader, NULL);
    return glsl_need(c, shader);
}

static uint32_t draw_buffer_of(const glsl_variable *variable, const gf_glsl_sources *sources)
{
    for (uint32_t i = 0; variable->qualifiers.location < 0 && i < GF_MAX_DRAW_BUFFERS; i++)
        if (sources->output_names[i] && strcmp(sources->output_names[i], variable->name->text) == 0)
            return i;
    return (uint32_t)gf_max_int(variable->qualifiers.location, 0);
}

static void output_colors(glsl_compiler *c, const gf_glsl_sources *sources)
{
    bool is_written[GF_SHADER_OUTPUTS] = {0};
    for (const glsl_variable *variable = c->globals[GLSL_FRAGMENT]; variable; variable = variable->next) {
        if (variable->qualifiers.storage != GLSL_OUT || !variable->is_written)
            continue;
        const glsl_type *type = variable->type, *each = type->base == GLSL_ARRAY ? type->element : type;
        if (each->base != GF_GLSL_FLOAT || each->columns > 1)
            glsl_fail(c, "an output of type %s is not supported", each->name);
        uint32_t slot = slot_of(variable), size = slot == GF_OUT_DEPTH ? 1 : 4;
        if (!slot)
            slot = GF_OUT_COLOR + 4 * draw_buffer_of(variable, sources);
        c->program->has_one_color |= strcmp(variable->name->text, "gl_FragColor") == 0;
        for (uint32_t first = 0; first < type->size; first += each->size) {
            if (slot >= GF_SHADER_OUTPUTS || is_written[slot])
                glsl_fail(c, "the output '%s' is not supported without a layout(location) of its own",
                          variable->name->text);
            is_written[slot] = true;
            if (slot >= GF_OUT_COLOR && variable->written_elements >> first / each->size & 1)
                c->program->written_colors |= 1u << (slot - GF_OUT_COLOR) / 4;
            for (uint32_t i = 0; i < size; i++)
                output(c, slot++, i < each->size ? c->cells[variable->cell + first + i] : GLSL_FLOAT(i == 3));
        }
    }
}

/* Interpolation may also be given on a block's field. */
static void add_varying(glsl_compiler *c, const glsl_variable *variable, uint32_t component)
{
    const char *name = variable->name->text;
    gf_glsl_varying varying = {glsl_keep_text(c, name), (int)component, variable->qualifiers.is_flat,
                               variable->qualifiers.is_noperspective,
                               strcmp(name, "gl_Color") == 0 || strcmp(name, "gl_SecondaryColor") == 0};
    for (uint32_t i = 0; variable->type->fields && i < variable->type->length; i++) {
        const glsl_field *field = &variable->type->fields[i];
        varying.is_flat |= field->qualifiers.is_flat && component - field->offset < field->type->size;
        varying.is_noperspective |= field->qualifiers.is_noperspective && component - field->offset < field->type->size;
    }
    varying.is_flat |= glsl_scalar_at(c, variable->type, component)->base != GF_GLSL_FLOAT;
    if (c->program->varying_count == GF_MAX_VARYINGS)
        glsl_fail_as(c, GF_ERROR_LIMIT, "its varyings have more than %d components", GF_MAX_VARYINGS);
    GLSL_PUSH(c, c->program->varyings, c->program->varying_count, varying);
}

static bool has_provisional_slots(const glsl_variable *variable)
{
    return variable->first_input >= GF_SHADER_INPUTS;
}

static void link_fragment(glsl_compiler *c, const gf_glsl_sources *sources)
{
    c->stage = GLSL_FRAGMENT;
    run_main(c);
    output_colors(c, sources);
    gf_instruction **inputs = optimize(c);
    for (const glsl_variable *variable = c->globals[c->stage]; variable; variable = variable->next) {
        for (uint32_t i = 0; has_provisional_slots(variable) && i < variable->type->size; i++) {
            if (inputs[variable->first_input + i]) {
                inputs[variable->first_input + i]->k = (uint32_t)c->program->varying_count;
                add_varying(c, variable, i);
            }
        }
    }
    c->program->fragment = finish(c);
}

static const glsl_variable *source_of(glsl_compiler *c, const gf_glsl_varying *varying)
{
    const char *name = varying->name;
    if (varying->is_color)
        name = strcmp(name, "gl_Color") == 0 ? "gl_FrontColor" : "gl_FrontSecondaryColor";
    int location = glsl_name_of(c, varying->name)->globals[GLSL_FRAGMENT]->qualifiers.location;
    for (const glsl_variable *variable = c->globals[GLSL_VERTEX]; variable && location >= 0; variable = variable->next)
        if (variable->qualifiers.storage == GLSL_OUT && variable->qualifiers.location == location)
            return variable;
    return glsl_name_of(c, name)->globals[GLSL_VERTEX];
}

/* What the vertex shader does not write is 0. */
static void output_varying(glsl_compiler *c, uint32_t slot)
{
    gf_glsl_varying *varying = &c->program->varyings[slot];
    const glsl_variable *source = source_of(c, varying);
    uint32_t component = (uint32_t)varying->component;
    gf_ssa value = GF_FALSE;
    if (source && source->is_used && source->qualifiers.storage == GLSL_OUT && component < source->type->size) {
        value = c->cells[source->cell + component];
        varying->is_flat |= source->qualifiers.is_flat;
        if (varying->is_color)
            value = GLSL_OP2(MIN, GLSL_OP2(MAX, value, GF_FALSE), GLSL_FLOAT(1));
        else if (glsl_scalar_at(c, source->type, component)->base == GF_GLSL_FLOAT)
            value = glsl_one_nan(c, value);
    }
    output(c, slot, value);
}

static void add_attribute(glsl_compiler *c, const glsl_variable *variable, gf_instruction **inputs, int *slots)
{
    const glsl_type *type = variable->type;
    bool is_read = false;
    for (uint32_t i = 0; i < type->size; i++)
        is_read |= inputs[i] != NULL;
    if (!is_read)
        return;
    if (!glsl_is_numeric(type))
        glsl_refuse(c, "an attribute that is an array or a struct");
    if (*slots + 4 * type->columns > GF_MAX_VARYINGS)
        glsl_fail_as(c, GF_ERROR_LIMIT, "its attributes have more than %d components", GF_MAX_VARYINGS);
    for (int i = 0; i < (int)type->size; i++)
        if (inputs[i])
            inputs[i]->k = (uint32_t)(*slots + 4 * (i / type->rows) + i % type->rows);
    gf_glsl_attribute attribute = {glsl_keep_text(c, variable->name->text),
                                   (gf_glsl_base)type->base,
                                   type->rows,
                                   type->columns,
                                   variable->qualifiers.location,
                                   *slots};
    GLSL_PUSH(c, c->program->attributes, c->program->attribute_count, attribute);
    *slots += 4 * type->columns;
}

static void link_vertex(glsl_compiler *c)
{
    c->stage = GLSL_VERTEX;
    glsl_name_of(c, "gl_Position")->globals[c->stage]->is_used = true;
    run_main(c);
    for (const glsl_variable *variable = c->globals[c->stage]; variable; variable = variable->next)
        if (variable->qualifiers.storage == GLSL_OUT && variable->is_used && slot_of(variable))
            for (uint32_t i = 0; i < variable->type->size; i++)
                output(c, slot_of(variable) + i, glsl_one_nan(c, c->cells[variable->cell + i]));
    for (uint32_t slot = 0; slot < c->program->varying_count; slot++)
        output_varying(c, slot);
    gf_instruction **inputs = optimize(c);
    int slots = 0;
    for (const glsl_variable *variable = c->globals[c->stage]; variable; variable = variable->next)
        if (has_provisional_slots(variable))
            add_attribute(c, variable, inputs + variable->first_input, &slots);
    c->program->vertex = finish(c);
}

static void parse(glsl_compiler *c, const char *const *texts, size_t count, bool is_es, size_t *bytes)
{
    c->line = 0;
    for (size_t i = 0; i < count; i++)
        if ((*bytes += strlen(texts[i]) + 1) > GF_MAX_SHADER_BYTES)
            glsl_fail_as(c, GF_ERROR_LIMIT, "the program's text has more than %d bytes", GF_MAX_SHADER_BYTES);
    if (count)
        glsl_parse_stage(c, texts, count, is_es);
    else
        glsl_parse_stage(c, c->stage == GLSL_VERTEX ? &fixed_vertex : &fixed_fragment, 1, false);
}

static void compile(glsl_compiler *c, const gf_glsl_sources *sources)
{
    if (setjmp(c->escape))
        return;
    gf_glsl_program *program = c->program = glsl_need(c, gf_alloc(1, sizeof *c->program));
    c->cells = glsl_need(c, gf_alloc_aligned(GF_MAX_SHADER_SCALARS, sizeof *c->cells));
    c->is_mutable = glsl_need(c, gf_alloc_aligned(GF_MAX_SHADER_SCALARS, sizeof *c->is_mutable));
    c->uniforms_end = &c->uniforms;
    glsl_make_types(c);
    gf_code_reset(&c->code);
    glsl_check_code(c, &c->code);

    size_t bytes = 0;
    parse(c, sources->vertex, sources->vertex_count, sources->is_es, &bytes);
    c->stage = GLSL_FRAGMENT;
    parse(c, sources->fragment, sources->fragment_count, sources->is_es, &bytes);
    c->line = 0;
    glsl_place_uniforms(c);
    link_fragment(c, sources);
    link_vertex(c);
    glsl_finish_uniforms(c);
    program->attributes = glsl_keep(c, program->attributes, program->attribute_count, sizeof *program->attributes);
    program->varyings = glsl_keep(c, program->varyings, program->varying_count, sizeof *program->varyings);
}

gf_status gf_glsl_link(const gf_glsl_sources *sources, gf_glsl_program **out, gf_error *error)
{
    *out = NULL;
    glsl_compiler *c = gf_alloc(1, sizeof *c);
    if (!c)
        return gf_fail_memory(error);
    c->error = error;
    compile(c, sources);
    gf_status status = c->status;
    if (status == GF_OK)
        *out = c->program;
    else
        gf_glsl_program_free(c->program);
    gf_code_free(&c->code);
    gf_code_free(&c->optimized);
    gf_arena_free(&c->arena);
    gf_free(c->cells);
    gf_free(c->is_mutable);
    gf_free(c);
    return status;
}

void gf_glsl_program_free(gf_glsl_program *program)
{
    if (!program)
        return;
    gf_shader_release(program->vertex);
    gf_shader_release(program->fragment);
    gf_arena_free(&program->arena);
    gf_free(program);
}
