/* The first values of each kind of object, and what it holds. */
#include "game/state/context.h"

void gf_buffer_unmap(gf_buffer_object *buffer)
{
    if (!buffer->map_address)
        return;
    gf_buffer_object **link = &buffer->object.machine->mapped;
    while (*link != buffer)
        link = &(*link)->next_mapped;
    *link = buffer->next_mapped;
    buffer->map_address = 0;
}

static void free_buffer(gf_object *object)
{
    gf_buffer_object *buffer = (gf_buffer_object *)object;
    gf_buffer_unmap(buffer);
    object->machine->bytes -= buffer->size;
    gf_free(gf_buffer_edit(buffer));
    gf_free(buffer->refusal);
    *buffer = (gf_buffer_object){.object = *object};
}

gf_status gf_buffer_store(gf_buffer_object *buffer, uint64_t size, const gf_gl_value *data, gf_error *error)
{
    size_t given = data->kind == GF_VALUE_BLOB ? gf_min_size(data->size, size) : 0;
    if (size == buffer->size && size && !buffer->refusal) {
        gf_buffer_unmap(buffer);
        memset(gf_buffer_edit(buffer) + given, 0, size - given);
    } else {
        free_buffer(&buffer->object);
        GF_TRY(gf_machine_spend(buffer->object.machine, size, error));
        if (!(buffer->bytes = gf_alloc(size, 1)))
            return gf_fail_memory(error);
        buffer->size = size;
    }
    if (given)
        memcpy(buffer->bytes, data->bytes, given);
    return GF_OK;
}

static const gf_sampling first_sampling = {
    GL_NEAREST_MIPMAP_LINEAR,  GL_LINEAR,        GL_REPEAT,      GL_REPEAT, GL_REPEAT,
    .compare_func = GL_LEQUAL, .min_lod = -1000, .max_lod = 1000};

static void init_sampler(gf_object *object)
{
    ((gf_sampler_object *)object)->sampling = first_sampling;
}

static void init_texture(gf_object *object)
{
    gf_texture_object *texture = (gf_texture_object *)object;
    texture->sampling = first_sampling;
    texture->max_level = 1000;
    for (int level = 0; level < GF_MAX_LEVELS; level++)
        texture->surfaces[level] = texture->faces[level];
    for (int c = 0; c < 4; c++)
        texture->swizzle[c] = (gf_swizzle)(GF_SWIZZLE_RED + c);
}

static void free_level(gf_texture_object *texture, int level)
{
    for (int i = 0; i < gf_max_int(texture->layer_counts[level], GF_CUBE_FACES); i++) {
        gf_surface_drop(texture->object.machine, texture->surfaces[level][i]);
        texture->surfaces[level][i] = NULL;
    }
    if (texture->surfaces[level] != texture->faces[level])
        gf_free((void *)texture->surfaces[level]);
    texture->surfaces[level] = texture->faces[level];
    texture->layer_counts[level] = 0;
}

gf_status gf_texture_set_layers(gf_texture_object *texture, int level, int count, gf_error *error)
{
    free_level(texture, level);
    gf_gl_surface **room = texture->faces[level];
    if (count > GF_CUBE_FACES && !(room = (gf_gl_surface **)gf_alloc((size_t)count, sizeof(gf_gl_surface *))))
        return gf_fail_memory(error);
    texture->surfaces[level] = room;
    texture->layer_counts[level] = count;
    return GF_OK;
}

static void free_texture(gf_object *object)
{
    for (int level = 0; level < GF_MAX_LEVELS; level++)
        free_level((gf_texture_object *)object, level);
}

static void init_framebuffer(gf_object *object)
{
    gf_framebuffer_object *framebuffer = (gf_framebuffer_object *)object;
    framebuffer->draw_buffers[0] = framebuffer->read_buffer = GL_COLOR_ATTACHMENT0;
}

static void free_framebuffer(gf_object *object)
{
    for (int i = 0; i < GF_ATTACHMENTS; i++)
        gf_object_release(((gf_framebuffer_object *)object)->attachments[i].texture);
}

static void free_vertex_array(gf_object *object)
{
    gf_vertex_array *vertex_array = (gf_vertex_array *)object;
    for (int i = 0; i < GF_ARRAYS; i++)
        gf_object_release(vertex_array->arrays[i].buffer);
    gf_object_release(vertex_array->elements);
}

void gf_executable_free(gf_executable *executable)
{
    gf_arena_free(&executable->arena);
    if (executable->program)
        gf_glsl_program_free(executable->program);
    gf_free(executable->refusal);
    gf_free(executable->locations);
    *executable = (gf_executable){0};
}

static void free_names(gf_named_numbers *names)
{
    for (size_t i = 0; i < names->count; i++)
        gf_free(names->items[i].name);
    gf_free(names->items);
}

static void free_program(gf_object *object)
{
    gf_program_object *program = (gf_program_object *)object;
    gf_free(program->text);
    gf_free(program->compiled_text);
    for (int i = 0; i < GF_MOST_ATTACHED; i++)
        gf_object_release(program->attached[i]);
    free_names(&program->bindings);
    free_names(&program->outputs);
    free_names(&program->uniform_names);
    free_names(&program->block_names);
    gf_executable_free(&program->executable);
}

static void free_window(gf_object *object)
{
    gf_surface_drop(object->machine, ((gf_drawable *)object)->color);
    gf_surface_drop(object->machine, ((gf_drawable *)object)->depth);
}

static void free_share_group(gf_object *object)
{
    gf_share_group *shared = (gf_share_group *)object;
    gf_table *tables[] = {&shared->buffers,  &shared->textures, &shared->renderbuffers,
                          &shared->programs, &shared->samplers, &shared->lists};
    for (size_t i = 0; i < GF_COUNT(tables); i++)
        gf_table_free(tables[i]);
}

static void init_fixed_function(gf_context *context)
{
    static const float material[GF_MATERIAL_PARTS][4] = {
        {0.2f, 0.2f, 0.2f, 1}, {0.8f, 0.8f, 0.8f, 1}, {[3] = 1}, {[3] = 1}};
    gf_fixed_values *values = &context->values;
    *values = (gf_fixed_values){.scene_ambient = {0.2f, 0.2f, 0.2f, 1}, .fog_range = {1, 0, 1}};
    for (int i = 0; i < GF_LIGHTS; i++) {
        context->spot_cutoffs[i] = 180;
        float level = i == 0 ? 1.0f : 0.0f;
        values->lights[i] = (gf_light){
            {{0, 0, 0, 1}, {level, level, level, 1}, {level, level, level, 1}}, {0, 0, 1, 0}, {0, 0, -1}, -1, {1}, 0};
    }
    memcpy(values->materials[0], material, sizeof material);
    memcpy(values->materials[1], material, sizeof material);
    context->light_model = (gf_light_model){GL_FRONT_AND_BACK, GL_AMBIENT_AND_DIFFUSE, false, false, GL_SINGLE_COLOR};
    context->fog_model = (gf_fog_model){GL_EXP, GL_FRAGMENT_DEPTH};
    for (int unit = 0; unit < GF_TEXCOORD_SETS; unit++) {
        context->envs[unit] =
            (gf_texture_env){GL_MODULATE,
                             {GL_MODULATE, GL_MODULATE},
                             {1, 1},
                             {{GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT}, {GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT}},
                             {{GL_SRC_COLOR, GL_SRC_COLOR, GL_SRC_ALPHA}, {GL_SRC_ALPHA, GL_SRC_ALPHA, GL_SRC_ALPHA}},
                             {GL_EYE_LINEAR, GL_EYE_LINEAR, GL_EYE_LINEAR, GL_EYE_LINEAR}};
        for (int c = 0; c < 2; c++)
            values->texgen_planes[unit][c][0][c] = values->texgen_planes[unit][c][1][c] = 1;
    }
}

static void init_context(gf_object *object)
{
    gf_context *context = (gf_context *)object;
    context->fixed = gf_fixed_state_defaults();
    context->depth_far = context->clear_depth = context->line_width = context->point_size = 1;
    context->most_point_size = 255;
    context->cull_face = context->window_draw_buffer = GL_BACK;
    context->polygon_modes[0] = context->polygon_modes[1] = GL_FILL;
    context->unpack.alignment = 4;
    context->matrix_mode = GL_MODELVIEW;
    for (int i = 0; i < GF_MATRICES; i++)
        context->matrices[i][0] = gf_mat4_identity();
    init_fixed_function(context);
    for (int i = 0; i < GF_ARRAYS; i++)
        context->current[i].f[3] = 1;
    context->current[GF_ARRAY_NORMAL].f[2] = 1;
    context->current[GF_ARRAY_COLOR] = (gf_attribute_value){{1, 1, 1, 1}};
}

static void free_context(gf_object *object)
{
    gf_context *context = (gf_context *)object;
    for (int i = 0; i < GF_TEXTURE_UNITS; i++) {
        for (int kind = 0; kind < GF_TEXTURE_KINDS; kind++)
            gf_object_release(context->units[i].textures[kind]);
        gf_object_release(context->units[i].sampler);
    }
    for (int kind = 0; kind < GF_TEXTURE_KINDS; kind++)
        gf_object_release(context->default_textures[kind]);
    for (int i = 0; i < GF_BUFFER_TARGETS; i++)
        gf_object_release(context->buffers[i]);
    for (int i = 0; i < GF_UNIFORM_BINDINGS; i++)
        gf_object_release(context->uniform_buffers[i].buffer);
    for (int i = 0; i < GF_FEEDBACK_BINDINGS; i++)
        gf_object_release(context->feedback_buffers[i].buffer);
    for (size_t i = 0; i < GF_COUNT(context->fixed_programs); i++)
        gf_object_release(context->fixed_programs[i]);
    void *held[] = {context->shared,           context->window,
                    context->read_window,      context->vertex_array,
                    context->renderbuffer,     context->default_vertex_array,
                    context->draw_framebuffer, context->read_framebuffer,
                    context->program,          context->saved,
                    context->saved_client,     context->open_list};
    for (size_t i = 0; i < GF_COUNT(held); i++)
        gf_object_release(held[i]);
    gf_table_free(&context->vertex_arrays);
    gf_table_free(&context->framebuffers);
    gf_buffer_free(&context->begun);
    gf_buffer_free(&context->earlier_materials);
    gf_buffer_free(&context->groups);
}

const gf_object_type gf_buffer_type = {sizeof(gf_buffer_object), NULL, free_buffer};
const gf_object_type gf_texture_type = {sizeof(gf_texture_object), init_texture, free_texture};
const gf_object_type gf_sampler_type = {sizeof(gf_sampler_object), init_sampler, NULL};
const gf_object_type gf_framebuffer_type = {sizeof(gf_framebuffer_object), init_framebuffer, free_framebuffer};
const gf_object_type gf_vertex_array_type = {sizeof(gf_vertex_array), NULL, free_vertex_array};
const gf_object_type gf_program_type = {sizeof(gf_program_object), NULL, free_program};
const gf_object_type gf_window_type = {sizeof(gf_drawable), NULL, free_window};
const gf_object_type gf_context_type = {sizeof(gf_context), init_context, free_context};
static const gf_object_type share_group_type = {sizeof(gf_share_group), NULL, free_share_group};

gf_status gf_context_complete(gf_context *context, gf_context *other, gf_error *error)
{
    gf_machine *machine = context->object.machine;
    if (other)
        gf_object_bind(&context->shared, other->shared);
    else if (!(context->shared = gf_object_create(machine, &share_group_type, 0, error)))
        return error->status;
    if (!(context->default_vertex_array = gf_object_create(machine, &gf_vertex_array_type, 0, error)))
        return error->status;
    gf_object_bind(&context->vertex_array, context->default_vertex_array);
    for (int kind = 0; kind < GF_TEXTURE_KINDS; kind++) {
        if (!(context->default_textures[kind] = gf_object_create(machine, &gf_texture_type, 0, error)))
            return error->status;
        gf_texture_set_kind(context->default_textures[kind], (gf_texture_kind)kind);
    }
    return GF_OK;
}

void gf_texture_set_kind(gf_texture_object *texture, gf_texture_kind kind)
{
    texture->kind = kind;
    texture->has_kind = true;
    if (kind == GF_TEXTURE_OTHER)
        texture->unsupported = "a 1D, buffer, cube array or multisampled texture";
    if (kind == GF_TEXTURE_RECTANGLE) {
        texture->sampling.min_filter = GL_LINEAR;
        texture->sampling.wrap_s = texture->sampling.wrap_t = GL_CLAMP_TO_EDGE;
    }
}
