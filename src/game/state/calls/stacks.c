/* glPushAttrib and glPushClientAttrib. */
#include "game/state/calls/calls.h"

enum { MOST_DEPTH = 16, BINDINGS = GF_TEXTURE_UNITS * GF_TEXTURE_OTHER };

typedef struct saved_texture {
    gf_texture_object *texture;
    gf_sampling sampling;
    int base_level, max_level;
    gf_swizzle swizzle[4];
    uint32_t depth_mode;
    bool generates_mipmaps;
} saved_texture;

/* The values of the groups in `mask`. Of the pointers among them, only those that are bound here may be followed. */
typedef struct gf_saved_state {
    gf_object object;
    struct gf_saved_state *below;
    int depth;
    uint32_t mask;
    size_t bytes; /* of its copies */

    gf_context *context;
    saved_texture *textures;                                  /* for each unit and kind; NULL without GL_TEXTURE_BIT */
    gf_framebuffer_object draw_framebuffer, read_framebuffer; /* only their choices of buffers count */

    gf_vertex_array *arrays, *bound_arrays; /* a copy, and what it is of */
    gf_buffer_object *buffers[GF_BUFFER_TARGETS];
    gf_unpack_state unpack;
    int client_unit;
} saved_state;

static void free_saved(gf_object *object)
{
    saved_state *saved = (saved_state *)object;
    object->machine->bytes -= saved->bytes;
    gf_free(saved->context);
    for (int i = 0; saved->textures && i < BINDINGS; i++)
        gf_object_release(saved->textures[i].texture);
    gf_free(saved->textures);
    for (int i = 0; i < GF_BUFFER_TARGETS; i++)
        gf_object_release(saved->buffers[i]);
    gf_object_release(saved->arrays);
    gf_object_release(saved->bound_arrays);
    gf_object_release(saved->below);
}

static const gf_object_type saved_type = {sizeof(saved_state), NULL, free_saved};

/* *out is NULL if the stack is full. */
static gf_status push(gf_machine *machine, saved_state **top, saved_state **out, gf_error *error)
{
    *out = NULL;
    int depth = *top ? (*top)->depth + 1 : 1;
    if (depth > MOST_DEPTH)
        return GF_OK;
    if (!(*out = gf_object_create(machine, &saved_type, 0, error)))
        return error->status;
    (*out)->below = *top;
    (*out)->depth = depth;
    (*out)->mask = gf_arg_uint(machine->call, 0);
    *top = *out;
    return GF_OK;
}

/* Between a texture and what is saved of it, either way. */
#define COPY_PARAMETERS(to, from)                                                                                      \
    ((to)->sampling = (from)->sampling, (to)->base_level = (from)->base_level, (to)->max_level = (from)->max_level,    \
     (to)->depth_mode = (from)->depth_mode, (to)->generates_mipmaps = (from)->generates_mipmaps,                       \
     memcpy((to)->swizzle, (from)->swizzle, sizeof(to)->swizzle))

static gf_status save_textures(const gf_context *context, saved_state *saved, gf_error *error)
{
    if (!(saved->textures = gf_alloc(BINDINGS, sizeof *saved->textures)))
        return gf_fail_memory(error);
    for (int i = 0; i < BINDINGS; i++) {
        saved_texture *to = &saved->textures[i];
        gf_object_bind(&to->texture,
                       gf_bound_texture(context, i / GF_TEXTURE_OTHER, (gf_texture_kind)(i % GF_TEXTURE_OTHER)));
        COPY_PARAMETERS(to, to->texture);
    }
    return GF_OK;
}

GF_HANDLER(push_state)
{
    gf_context *context = machine->context;
    saved_state *saved;
    GF_TRY(push(machine, &context->saved, &saved, error));
    if (!saved)
        return GF_OK;
    size_t bytes = sizeof *context + (saved->mask & GL_TEXTURE_BIT ? BINDINGS * sizeof *saved->textures : 0);
    GF_TRY(gf_machine_spend(machine, bytes, error));
    saved->bytes = bytes;
    if (!(saved->context = gf_alloc(1, sizeof *context)))
        return gf_fail_memory(error);
    gf_track_material(context);
    *saved->context = *context;
    if (context->draw_framebuffer)
        saved->draw_framebuffer = *context->draw_framebuffer;
    if (context->read_framebuffer)
        saved->read_framebuffer = *context->read_framebuffer;
    return saved->mask & GL_TEXTURE_BIT ? save_textures(context, saved, error) : GF_OK;
}

/* clang-format off */
#define IN(group, member) {GL_##group##_BIT, offsetof(gf_context, member), sizeof((gf_context *)0)->member}

static const struct {
    uint32_t group;
    size_t offset, size;
} members[] = {
    IN(COLOR_BUFFER, fixed.color_blend), IN(COLOR_BUFFER, fixed.alpha_blend), IN(COLOR_BUFFER, fixed.blend_color),
    IN(COLOR_BUFFER, fixed.alpha_func), IN(COLOR_BUFFER, fixed.alpha_reference), IN(COLOR_BUFFER, masked_channels),
    IN(COLOR_BUFFER, blending), IN(ENABLE, blending),
    IN(COLOR_BUFFER, unsupported_blend), IN(COLOR_BUFFER, blend_color), IN(COLOR_BUFFER, clear_color),
    IN(COLOR_BUFFER, alpha_reference), IN(COLOR_BUFFER, window_draw_buffer),
    IN(CURRENT, current),
    IN(DEPTH_BUFFER, fixed.depth_func), IN(DEPTH_BUFFER, fixed.depth_write), IN(DEPTH_BUFFER, clear_depth),
    IN(FOG, fog_model), IN(FOG, values.fog_color), IN(FOG, values.fog_range),
    IN(LIGHTING, light_model), IN(LIGHTING, values.lights), IN(LIGHTING, values.materials),
    IN(LIGHTING, values.scene_ambient), IN(LIGHTING, is_flat), IN(LIGHTING, first_vertex_provokes),
    IN(LIGHTING, spot_cutoffs),
    IN(LINE, line_width), IN(LIST, list_base),
    IN(PIXEL_MODE, window_read_buffer), IN(PIXEL_MODE, pixel_transfers),
    IN(POINT, point_size), IN(POINT, least_point_size), IN(POINT, most_point_size), IN(POINT, sprites_go_up),
    IN(POINT, attenuates_points), IN(POINT, values.point_attenuation),
    IN(POLYGON, cull_face), IN(POLYGON, front_is_clockwise), IN(POLYGON, polygon_modes), IN(POLYGON, offset_factor),
    IN(POLYGON, offset_units),
    IN(SCISSOR, fixed.scissor),
    IN(STENCIL_BUFFER, fixed.stencil), IN(STENCIL_BUFFER, clear_stencil),
    IN(TEXTURE, unit), IN(TEXTURE, envs), IN(TEXTURE, values.env_colors), IN(TEXTURE, values.texgen_planes),
    IN(TRANSFORM, matrix_mode), IN(TRANSFORM, values.clip_planes),
    IN(VIEWPORT, viewport), IN(VIEWPORT, depth_near), IN(VIEWPORT, depth_far),
};
/* clang-format on */

/* What has been deleted since is not bound again. */
static void *if_alive(const gf_table *table, void *any)
{
    const gf_object *object = any;
    return object && gf_table_find(table, object->name) == any ? any : NULL;
}

static void restore_unit(gf_context *context, const saved_state *saved, int index)
{
    gf_texture_unit *unit = &context->units[index];
    const gf_texture_unit *was = &saved->context->units[index];
    if (saved->mask & (GL_ENABLE_BIT | GL_TEXTURE_BIT))
        unit->enabled = was->enabled, unit->generated = was->generated;
    if (saved->mask & GL_POINT_BIT)
        unit->replaces_coords = was->replaces_coords;
    if (!saved->textures)
        return;
    unit->lod_bias = was->lod_bias;
    for (int kind = 0; kind < GF_TEXTURE_OTHER; kind++) {
        const saved_texture *from = &saved->textures[index * GF_TEXTURE_OTHER + kind];
        gf_object_bind(&unit->textures[kind], if_alive(&context->shared->textures, from->texture));
        COPY_PARAMETERS(from->texture, from);
    }
}

GF_HANDLER(pop_state)
{
    gf_context *context = machine->context;
    const saved_state *saved = context->saved;
    if (!saved)
        return GF_OK;
    gf_track_material(context);
    for (size_t i = 0; i < GF_COUNT(members); i++)
        if (saved->mask & members[i].group)
            memcpy((char *)context + members[i].offset, (const char *)saved->context + members[i].offset,
                   members[i].size);
    context->capabilities ^= (context->capabilities ^ saved->context->capabilities) & gf_capabilities_in(saved->mask);
    for (int unit = 0; unit < GF_TEXTURE_UNITS; unit++)
        restore_unit(context, saved, unit);
    if (saved->mask & GL_COLOR_BUFFER_BIT && context->draw_framebuffer && saved->context->draw_framebuffer)
        memcpy(context->draw_framebuffer->draw_buffers, saved->draw_framebuffer.draw_buffers,
               sizeof saved->draw_framebuffer.draw_buffers);
    if (saved->mask & GL_PIXEL_MODE_BIT && context->read_framebuffer && saved->context->read_framebuffer)
        context->read_framebuffer->read_buffer = saved->read_framebuffer.read_buffer;
    gf_object_bind(&context->saved, saved->below);
    return GF_OK;
}

void gf_vertex_array_assign(gf_vertex_array *to, const gf_vertex_array *from)
{
    for (int i = 0; i < GF_ARRAYS; i++) {
        gf_object_bind(&to->arrays[i].buffer, from->arrays[i].buffer);
        to->arrays[i] = from->arrays[i];
    }
    gf_object_bind(&to->elements, from->elements);
}

GF_HANDLER(push_client_state)
{
    gf_context *context = machine->context;
    saved_state *saved;
    GF_TRY(push(machine, &context->saved_client, &saved, error));
    if (!saved)
        return GF_OK;
    if (!(saved->arrays = gf_object_create(machine, &gf_vertex_array_type, 0, error)))
        return error->status;
    gf_vertex_array_assign(saved->arrays, context->vertex_array);
    gf_object_bind(&saved->bound_arrays, context->vertex_array);
    for (int i = 0; i < GF_BUFFER_TARGETS; i++)
        gf_object_bind(&saved->buffers[i], context->buffers[i]);
    saved->unpack = context->unpack;
    saved->client_unit = context->client_unit;
    return GF_OK;
}

static void restore_buffer(gf_context *context, const saved_state *saved, gf_buffer_target target)
{
    gf_object_bind(&context->buffers[target], if_alive(&context->shared->buffers, saved->buffers[target]));
}

GF_HANDLER(pop_client_state)
{
    gf_context *context = machine->context;
    const saved_state *saved = context->saved_client;
    if (!saved)
        return GF_OK;
    if (saved->mask & GL_CLIENT_PIXEL_STORE_BIT) {
        context->unpack = saved->unpack;
        restore_buffer(context, saved, GF_BIND_PACK);
        restore_buffer(context, saved, GF_BIND_UNPACK);
    }
    if (saved->mask & GL_CLIENT_VERTEX_ARRAY_BIT && (saved->bound_arrays == context->default_vertex_array ||
                                                     if_alive(&context->vertex_arrays, saved->bound_arrays))) {
        gf_object_bind(&context->vertex_array, saved->bound_arrays);
        gf_vertex_array_assign(context->vertex_array, saved->arrays);
        context->client_unit = saved->client_unit;
        restore_buffer(context, saved, GF_BIND_ARRAY);
    }
    gf_object_bind(&context->saved_client, saved->below);
    return GF_OK;
}

const gf_function_row gf_stack_functions[] = {
    {"glPushAttrib", push_state, 0},
    {"glPopAttrib", pop_state, 0},
    {"glPushClientAttrib", push_client_state, 0},
    {"glPopClientAttrib", pop_client_state, 0},
    {0},
};
