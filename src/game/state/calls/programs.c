/* Shaders and programs, and what the driver said of them. */
#include "game/state/calls/calls.h"

#include "base/limits.h"

static gf_program_object *find_object(const gf_machine *machine, uint32_t name)
{
    return gf_table_find(&machine->context->shared->programs, name);
}

gf_program_object *gf_find_program(const gf_machine *machine, uint32_t name)
{
    gf_program_object *found = find_object(machine, name);
    return found && !found->stage ? found : NULL;
}

static gf_program_object *find_shader(const gf_machine *machine, uint32_t name)
{
    gf_program_object *found = find_object(machine, name);
    return found && found->stage ? found : NULL;
}

/* glCreateProgram has no argument, so its stage is 0. */
GF_HANDLER(create)
{
    gf_table *table = &machine->context->shared->programs;
    uint32_t name = (uint32_t)gf_value_integer(&call->result);
    if (!name)
        return GF_OK;
    gf_table_remove(table, name);
    gf_program_object *object = gf_table_get(machine, table, &gf_program_type, name, error);
    if (!object)
        return error->status;
    object->stage = gf_arg_uint(call, 0);
    return GF_OK;
}

static void replace(gf_machine *machine, gf_program_object **slot, gf_program_object *object);

/* A deleted object keeps its name for as long as it is attached or in use. */
static void collect(gf_machine *machine, gf_program_object *object)
{
    if (!object || !object->is_deleted || object->object.references > 1 ||
        find_object(machine, (uint32_t)object->object.name) != object)
        return;
    for (int i = 0; i < GF_MOST_ATTACHED; i++)
        replace(machine, &object->attached[i], NULL);
    gf_table_remove(&machine->context->shared->programs, object->object.name);
}

static void replace(gf_machine *machine, gf_program_object **slot, gf_program_object *object)
{
    gf_program_object *old = *slot && (*slot)->object.references > 1 ? *slot : NULL;
    gf_object_bind(slot, object);
    collect(machine, old);
}

GF_HANDLER(delete_object)
{
    gf_program_object *object = find_object(machine, gf_arg_uint(call, 0));
    if (object)
        object->is_deleted = true;
    collect(machine, object);
    return GF_OK;
}

GF_HANDLER(shader_source)
{
    gf_program_object *shader = find_shader(machine, gf_arg_uint(call, 0));
    if (!shader)
        return GF_OK;
    gf_buffer text = {0};
    for (size_t i = 0; i < gf_value_count(&call->arguments[2]); i++)
        gf_buffer_add_text(&text, gf_value_text(&call->arguments[2].items[i]));
    gf_free(shader->text);
    shader->text = text.failed ? NULL : gf_copy_string(gf_buffer_text(&text));
    gf_buffer_free(&text);
    return shader->text ? GF_OK : gf_fail_memory(error);
}

GF_HANDLER(compile_shader)
{
    gf_program_object *shader = find_shader(machine, gf_arg_uint(call, 0));
    if (!shader || !shader->text)
        return GF_OK;
    gf_free(shader->compiled_text);
    return (shader->compiled_text = gf_copy_string(shader->text)) ? GF_OK : gf_fail_memory(error);
}

/* The variant is true to attach, and false to detach. */
GF_HANDLER(attach_shader)
{
    gf_program_object *program = gf_find_program(machine, gf_arg_uint(call, 0));
    gf_program_object *shader = find_shader(machine, gf_arg_uint(call, 1)), **found = NULL, **empty = NULL;
    if (!program || !shader)
        return GF_OK;
    for (int i = GF_MOST_ATTACHED - 1; i >= 0; i--) {
        found = program->attached[i] == shader ? &program->attached[i] : found;
        empty = program->attached[i] ? empty : &program->attached[i];
    }
    if (found && !call->function->variant)
        replace(machine, found, NULL);
    if (found || !call->function->variant)
        return GF_OK;
    if (!empty)
        return gf_refuse(machine, error, "a program of over %d shaders", GF_MOST_ATTACHED);
    gf_object_bind(empty, shader);
    return GF_OK;
}

GF_HANDLER(link_program)
{
    gf_program_object *program = gf_find_program(machine, gf_arg_uint(call, 0));
    if (!program)
        return GF_OK;
    const char *vertex[GF_MOST_ATTACHED], *fragment[GF_MOST_ATTACHED];
    gf_glsl_sources sources = {.vertex = vertex, .fragment = fragment, .is_es = machine->context->is_es};
    bool has_other_stage = false;
    for (int i = 0; i < GF_MOST_ATTACHED; i++) {
        const gf_program_object *shader = program->attached[i];
        if (shader && !shader->compiled_text) {
            gf_executable_free(&program->executable);
            return GF_OK;
        }
        if (shader && shader->stage == GL_VERTEX_SHADER)
            vertex[sources.vertex_count++] = shader->compiled_text;
        else if (shader && shader->stage == GL_FRAGMENT_SHADER)
            fragment[sources.fragment_count++] = shader->compiled_text;
        else
            has_other_stage |= shader != NULL;
    }
    for (size_t i = 0; i < program->outputs.count; i++)
        sources.output_names[program->outputs.items[i].number] = program->outputs.items[i].name;
    GF_TRY(gf_executable_link(program, &sources, error));
    if (!has_other_stage)
        return GF_OK;
    gf_error_set(error, GF_ERROR_UNAVAILABLE, "a geometry, tessellation or compute shader is not supported");
    return gf_keep_refusal(&program->executable.refusal, error);
}

GF_HANDLER(program_binary)
{
    gf_program_object *program = gf_find_program(machine, gf_arg_uint(call, 0));
    if (!program)
        return GF_OK;
    GF_TRY(gf_executable_link(program, &(gf_glsl_sources){0}, error));
    gf_refusal_set(machine, error, "a program that is loaded as a binary");
    return gf_keep_refusal(&program->executable.refusal, error);
}

/* If the driver could not link it, the game did not draw with it. */
GF_HANDLER(link_status)
{
    gf_program_object *program = gf_find_program(machine, gf_arg_uint(call, 0));
    if (program && gf_arg_uint(call, 1) == GL_LINK_STATUS && gf_value_count(&call->arguments[2]) &&
        !gf_value_integer(call->arguments[2].items))
        gf_executable_free(&program->executable);
    return GF_OK;
}

GF_HANDLER(use_program)
{
    gf_program_object *program = gf_find_program(machine, gf_arg_uint(call, 0));
    if (!gf_arg_uint(call, 0) || (program && program->executable.is_linked))
        replace(machine, &machine->context->program, program);
    return GF_OK;
}

/* Sets *changed if the name had another number. */
static gf_status set_name(gf_named_numbers *names, const char *name, int number, bool *changed, gf_error *error)
{
    *changed = false;
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i].name, name) == 0) {
            *changed = names->items[i].number != number;
            names->items[i].number = number;
            return GF_OK;
        }
    }
    if (names->count == GF_MAX_PROGRAM_NAMES)
        return gf_fail(error, GF_ERROR_LIMIT, "a program has over %d names", GF_MAX_PROGRAM_NAMES);
    char *copy = GF_RESERVE(names->items, names->capacity, names->count + 1) ? gf_copy_string(name) : NULL;
    if (!copy)
        return gf_fail_memory(error);
    names->items[names->count++] = (gf_named_number){copy, number};
    return GF_OK;
}

/* The tracer adds one of these for each attribute that the driver placed. */
GF_HANDLER(bind_attribute)
{
    gf_program_object *program = gf_find_program(machine, gf_arg_uint(call, 0));
    bool changed;
    if (!program || gf_arg_uint(call, 1) >= GF_GENERIC_ATTRIBUTES)
        return GF_OK;
    return set_name(&program->bindings, gf_value_text(&call->arguments[2]), gf_arg_int(call, 1), &changed, error);
}

GF_HANDLER(bind_output)
{
    gf_program_object *program = gf_find_program(machine, gf_arg_uint(call, 0));
    bool changed;
    if (!program || gf_arg_uint(call, 1) >= GF_MAX_DRAW_BUFFERS)
        return GF_OK;
    return set_name(&program->outputs, gf_value_text(&call->arguments[2]), gf_arg_int(call, 1), &changed, error);
}

/* The variant is true for a block. */
GF_HANDLER(note_location)
{
    gf_program_object *program = gf_find_program(machine, gf_arg_uint(call, 0));
    int number = (int32_t)(uint32_t)gf_value_integer(&call->result);
    if (!program || number < 0)
        return GF_OK;
    bool changed;
    GF_TRY(set_name(call->function->variant ? &program->block_names : &program->uniform_names,
                    gf_value_text(&call->arguments[1]), number, &changed, error));
    if (changed)
        program->executable.names_placed = program->executable.location_count = 0;
    return GF_OK;
}

/* Gives a block's number and name, as glGetUniformBlockIndex does. */
GF_HANDLER(note_block_name)
{
    gf_program_object *program = gf_find_program(machine, gf_arg_uint(call, 0));
    bool changed;
    return program ? set_name(&program->block_names, gf_value_text(&call->arguments[4]), gf_arg_int(call, 1), &changed,
                              error)
                   : GF_OK;
}

GF_HANDLER(bind_block)
{
    gf_program_object *program = gf_find_program(machine, gf_arg_uint(call, 0));
    if (!program || !program->executable.is_linked || gf_arg_uint(call, 2) >= GF_UNIFORM_BINDINGS ||
        gf_arg_uint(call, 1) == GL_INVALID_INDEX)
        return GF_OK;
    GF_TRY(gf_executable_compile(program, error));
    const gf_glsl_program *compiled = program->executable.program;
    bool is_named = false;
    for (size_t n = 0; n < program->block_names.count; n++) {
        const gf_named_number *named = &program->block_names.items[n];
        is_named |= named->number == gf_arg_int(call, 1);
        for (size_t i = 0; compiled && named->number == gf_arg_int(call, 1) && i < compiled->block_count; i++)
            if (strcmp(compiled->blocks[i].name, named->name) == 0)
                program->executable.block_bindings[i] = gf_arg_int(call, 2);
    }
    if (is_named)
        return GF_OK;
    gf_refusal_set(machine, error, "a uniform block that was not looked up by name");
    return gf_keep_refusal(&program->executable.refusal, error);
}

const gf_function_row gf_program_functions[] = {
    {"glCreateProgram", create, 0},
    {"glCreateProgramObject", create, 0},
    {"glCreateShader", create, 0},
    {"glCreateShaderObject", create, 0},
    {"glDeleteProgram", delete_object, 0},
    {"glDeleteShader", delete_object, 0},
    {"glDeleteObject", delete_object, 0},
    {"glShaderSource", shader_source, 0},
    {"glCompileShader", compile_shader, 0},
    {"glAttachShader", attach_shader, true},
    {"glAttachObject", attach_shader, true},
    {"glDetachShader", attach_shader, false},
    {"glDetachObject", attach_shader, false},
    {"glLinkProgram", link_program, 0},
    {"glProgramBinary", program_binary, 0},
    {"glGetProgramiv", link_status, 0},
    {"glGetObjectParameteriv", link_status, 0},
    {"glUseProgram", use_program, 0},
    {"glUseProgramObject", use_program, 0},
    {"glBindAttribLocation", bind_attribute, 0},
    {"glBindFragDataLocation", bind_output, 0},
    {"glGetUniformLocation", note_location, false},
    {"glGetUniformBlockIndex", note_location, true},
    {"glGetActiveUniformBlockName", note_block_name, 0},
    {"glUniformBlockBinding", bind_block, 0},
    {0},
};
