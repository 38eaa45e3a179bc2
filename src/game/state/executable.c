/* Compiles a linked program, and ties the driver's numbers for its attributes and uniforms to ours. */
#include "game/state/context.h"

#include "oracle/compare/hash.h"

enum { MOST_LOCATIONS = 128 * 1024 };

static const char *const *copy_texts(gf_executable *executable, const char *const *texts, size_t count)
{
    const char **copies = gf_arena_alloc(&executable->arena, count, sizeof *copies);
    for (size_t i = 0; copies && i < count; i++) {
        executable->hash = executable->hash * 31 + gf_hash_bytes(texts[i], strlen(texts[i])).low;
        if (!(copies[i] = gf_arena_string(&executable->arena, texts[i])))
            return NULL;
    }
    return copies;
}

gf_status gf_executable_link(gf_program_object *program, const gf_glsl_sources *sources, gf_error *error)
{
    gf_executable *executable = &program->executable;
    gf_executable_free(executable);
    executable->sources = *sources;
    executable->sources.vertex = copy_texts(executable, sources->vertex, sources->vertex_count);
    executable->sources.fragment = copy_texts(executable, sources->fragment, sources->fragment_count);

    /* A program keeps its names for as long as it lives, so only the numbers need a copy. */
    executable->binding_count = program->bindings.count;
    executable->bindings =
        gf_arena_copy(&executable->arena, program->bindings.items, program->bindings.count, sizeof(gf_named_number));
    executable->is_linked = true;
    return executable->sources.vertex && executable->sources.fragment && executable->bindings ? GF_OK
                                                                                              : gf_fail_memory(error);
}

static int array_of(const gf_executable *executable, const gf_glsl_attribute *attribute)
{
    static const char *const built_in[] = {"gl_Vertex", "gl_Normal", "gl_Color", "gl_SecondaryColor", "gl_FogCoord"};
    static const char texcoord[] = "gl_MultiTexCoord";
    for (int i = 0; i < (int)GF_COUNT(built_in); i++)
        if (strcmp(attribute->name, built_in[i]) == 0)
            return i ? GF_ARRAY_VERTEX + i : 0;
    if (strncmp(attribute->name, texcoord, strlen(texcoord)) == 0)
        return GF_ARRAY_TEXCOORD + (attribute->name[strlen(texcoord)] - '0') % GF_TEXCOORD_SETS;
    int location = attribute->location;
    for (size_t i = 0; location < 0 && i < executable->binding_count; i++)
        if (strcmp(executable->bindings[i].name, attribute->name) == 0)
            location = executable->bindings[i].number;
    return location >= 0 && location <= GF_GENERIC_ATTRIBUTES - attribute->columns ? location : -1;
}

static gf_status index_program(gf_executable *executable, gf_error *error)
{
    const gf_glsl_program *program = executable->program;
    gf_arena *arena = &executable->arena;
    executable->words = gf_arena_copy(arena, program->initial_words, program->word_count, sizeof(uint32_t));
    executable->arrays = gf_arena_alloc(arena, program->attribute_count, sizeof(int));
    executable->block_bindings = gf_arena_alloc(arena, program->block_count, sizeof(int));
    if (!executable->words || !executable->arrays || !executable->block_bindings)
        return gf_fail_memory(error);
    for (size_t i = 0; i < program->attribute_count; i++)
        executable->arrays[i] = array_of(executable, &program->attributes[i]);
    for (size_t i = 0; i < program->block_count; i++)
        executable->block_bindings[i] = program->blocks[i].binding;
    for (size_t i = 0; i < program->uniform_count; i++)
        executable->has_built_in_uniforms |=
            program->uniforms[i].is_read && strncmp(program->uniforms[i].name, "gl_", 3) == 0;
    for (size_t i = 0; i < program->varying_count; i++) {
        const gf_glsl_varying *varying = &program->varyings[i];
        gf_interpolation own = varying->is_flat ? GF_FLAT : varying->is_noperspective ? GF_NOPERSPECTIVE : GF_SMOOTH;
        executable->has_colors |= varying->is_color;
        executable->interpolations[0][i] = own;
        executable->interpolations[1][i] = varying->is_color ? GF_FLAT : own;
    }
    return GF_OK;
}

gf_status gf_executable_compile(gf_program_object *program, gf_error *error)
{
    gf_executable *executable = &program->executable;
    if (executable->is_compiled || executable->refusal)
        return GF_OK;
    executable->is_compiled = true;
    gf_status status = gf_glsl_link(&executable->sources, &executable->program, error);
    if (status == GF_OK)
        return index_program(executable, error);
    if (status == GF_ERROR_MEMORY)
        return status;
    executable->program = NULL;
    gf_error_nest(error, "program %u", (unsigned)program->object.name);
    return gf_keep_refusal(&executable->refusal, error);
}

/* Drivers number an array's elements in a row, and games count on it. */
static gf_status place_name(gf_executable *executable, const gf_named_number *named, gf_error *error)
{
    int element = 0;
    const gf_glsl_uniform *uniform = gf_glsl_find_uniform(executable->program, named->name, &element);
    size_t first = (size_t)named->number, count = uniform ? (size_t)gf_max_int(uniform->count - element, 1) : 1;
    if (first >= MOST_LOCATIONS)
        return GF_OK;
    if (!GF_RESERVE(executable->locations, executable->location_capacity, first + count))
        return gf_fail_memory(error);
    for (; executable->location_count < first + count; executable->location_count++)
        executable->locations[executable->location_count] = (gf_uniform_location){0};
    /* The driver may have cut unused elements off the array, and given their numbers to other uniforms. */
    for (size_t i = 0; i < count && (i == 0 || !executable->locations[first + i].is_known); i++)
        executable->locations[first + i] = (gf_uniform_location){uniform, element + (int)i, true};
    return GF_OK;
}

gf_status gf_executable_locate(gf_program_object *program, int location, const gf_uniform_location **out,
                               gf_error *error)
{
    gf_executable *executable = &program->executable;
    while (executable->names_placed < program->uniform_names.count)
        GF_TRY(place_name(executable, &program->uniform_names.items[executable->names_placed++], error));
    bool is_known = (size_t)location < executable->location_count && executable->locations[location].is_known;
    *out = is_known ? &executable->locations[location] : NULL;
    return GF_OK;
}
