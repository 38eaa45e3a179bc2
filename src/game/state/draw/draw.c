/* One draw, from GL's state to the pipeline's. */
#include "game/state/draw/draw.h"

#include "base/limits.h"

/* The surfaces that a draw has to do with. */
typedef struct draw_target {
    const gf_attached *attached;
    int draw_buffer;
    gf_gl_surface *color;
    gf_gl_surface *depth;       /* has the depth, the stencil or both */
    bool writes_depth, is_last; /* of the colour buffers, which are drawn one by one */
    gf_framebuffer framebuffer;
} draw_target;

static gf_blend_factor over_opaque(gf_blend_factor factor)
{
    uint32_t value = (uint32_t)factor;
    if (value == GL_ONE_MINUS_DST_ALPHA || value == GL_SRC_ALPHA_SATURATE)
        return GF_BLEND_ZERO;
    return value == GL_DST_ALPHA ? GF_BLEND_ONE : factor;
}

static gf_fixed_state fixed_state_of(const gf_context *context, const gf_attached *attached, int draw_buffer)
{
    const gf_gl_surface *color = attached->colors[draw_buffer];
    const gf_fixed_state plain = gf_fixed_state_defaults();
    gf_fixed_state state = context->fixed;
    state.scissor_test = attached->has_scissor;
    state.scissor = attached->scissor;
    state.depth_test = attached->depth && gf_is_enabled(context, GF_CAP_DEPTH_TEST);
    state.stencil_test = attached->stencil && gf_is_enabled(context, GF_CAP_STENCIL_TEST);
    if (!gf_is_enabled(context, GF_CAP_ALPHA_TEST))
        state.alpha_func = plain.alpha_func;
    state.masked_channels = context->masked_channels[draw_buffer];
    if (!(context->blending >> draw_buffer & 1))
        state.color_blend = state.alpha_blend = plain.color_blend;
    if (color && color->lacks_alpha) {
        state.color_blend.source = over_opaque(state.color_blend.source);
        state.color_blend.destination = over_opaque(state.color_blend.destination);
    }
    if (color)
        state.masked_channels |= ~gf_format_channels(&color->format) & (GF_CHANNEL_GREEN | GF_CHANNEL_BLUE);
    return state;
}

static gf_status check_primitives(gf_machine *machine, size_t corners, unsigned uses, gf_error *error)
{
    const gf_context *context = machine->context;
    const gf_executable *executable = &machine->scratch->program->executable;
    if (!corners)
        return gf_refuse(machine, error, "a mode with adjacency or patches");
    uses |= corners == 3 && executable->has_colors && context->program ? GF_USES_COLORS : 0;
    uses |= machine->scratch->has_outlines ? GF_USES_OUTLINES | GF_USES_LINES : 1u << (corners - 1);
    GF_TRY(gf_capabilities_check(machine, uses, error));
    if (corners == 1 && context->attenuates_points && uses & GF_USES_LONE_FRAGMENT_SHADER)
        return gf_refuse(machine, error, "GL_POINT_DISTANCE_ATTENUATION with a shader of the game's own");
    for (int i = 0;
         corners == 1 && context->program && gf_is_enabled(context, GF_CAP_POINT_SPRITE) && i < GF_TEXCOORD_SETS; i++)
        if (context->units[i].replaces_coords && gf_has_varying(machine, "gl_TexCoord"))
            return gf_refuse(machine, error, "GL_COORD_REPLACE");
    if (context->is_multisampled && !context->draw_framebuffer)
        return gf_refuse(machine, error, "drawing into a multisampled window");
    if (context->first_vertex_provokes && gf_has_flat_varyings(machine))
        return gf_refuse(machine, error, "GL_FIRST_VERTEX_CONVENTION");
    return GF_OK;
}

static gf_status check_output(gf_machine *machine, int draw_buffer, const gf_fixed_state *state, gf_error *error)
{
    const gf_context *context = machine->context;
    for (int i = 0; i < 2 && context->blending >> draw_buffer & 1; i++)
        if (context->unsupported_blend[i])
            return gf_refuse(machine, error, "%s", context->unsupported_blend[i]);
    /* GL tests the first colour's alpha, and the pipeline has only this buffer's. */
    if (draw_buffer && state->alpha_func != GF_FUNC_ALWAYS &&
        !machine->scratch->program->executable.program->has_one_color)
        return gf_refuse(machine, error, "the alpha test with several colour outputs");
    return GF_OK;
}

static gf_status make_target(gf_machine *machine, draw_target *target, const gf_fixed_state *state, gf_error *error)
{
    const gf_attached *attached = target->attached;
    if (attached->unsupported)
        return gf_refuse(machine, error, "%s", attached->unsupported);
    if (state->depth_test && state->stencil_test && attached->depth != attached->stencil)
        return gf_refuse(machine, error, "testing depth and stencil in two separate buffers");
    if (state->depth_test || state->stencil_test)
        GF_TRY(gf_surface_use(machine, target->depth, error));
    GF_TRY(gf_make_target(machine, target->color, target->depth, &target->framebuffer, error));
    return target->writes_depth && !target->is_last ? gf_use_spare_depth(machine, &target->framebuffer, error) : GF_OK;
}

static gf_status draw_instances(gf_machine *machine, const gf_draw_request *request, const draw_target *surfaces,
                                gf_draw_call *draw, gf_error *error)
{
    const gf_framebuffer *target = &surfaces->framebuffer;
    gf_draw_scratch *scratch = machine->scratch;
    const gf_program_object *program = scratch->program;
    gf_drawn drawn = {.kind = GF_DRAWN_DRAW,
                      .target = target,
                      .serial = target->color ? surfaces->color->serial : 0,
                      .draw = draw,
                      .program = program->executable.program,
                      .program_name = (uint32_t)program->object.name,
                      .program_label = program->object.label,
                      .program_hash = program->executable.hash,
                      .words = scratch->words,
                      .textures = scratch->textures};
    GF_TRY(gf_prepare_samplers(machine, gf_shader_describe(drawn.program->vertex)->samplers, true, error));
    GF_TRY(gf_prepare_samplers(machine, gf_shader_describe(draw->shader)->samplers, false, error));
    GF_TRY(gf_assemble(machine, request, error));
    size_t corners = gf_corners_of_mode(request->mode);
    for (int instance = 0; instance < request->instances && scratch->corner_count; instance++) {
        GF_TRY(gf_shade_vertices(machine, request, instance, error));
        if (!scratch->has_outlines)
            gf_choose_diagonals(machine, request);
        draw->vertices = scratch->vertices.items;
        draw->vertex_count = scratch->vertex_count;
        draw->stride = scratch->stride;
        draw->varying_count = drawn.program->varying_count;
        draw->indices = scratch->corners;
        draw->triangle_count = scratch->corner_count / 3;
        if (machine->history)
            GF_TRY(gf_describe_draw(machine, draw, corners, surfaces->color, surfaces->depth, error));
        if (scratch->has_outlines)
            GF_TRY(gf_expand_outlines(machine, request->mode, draw, error));
        if (corners < 3)
            GF_TRY((corners == 1 ? gf_expand_points : gf_expand_lines)(machine, draw, error));
        GF_TRY(gf_report_drawn(machine, &drawn, error));
        if (target->depth && target->depth == scratch->spare_depth)
            gf_fill_spare_depth(scratch, surfaces->depth->depth, draw);
        if (draw->triangle_count)
            GF_TRY(gf_draw_at_precision(machine, surfaces->color, target, draw, error));
    }
    return GF_OK;
}

static gf_status draw_into(gf_machine *machine, const gf_draw_request *request, draw_target *target,
                           const gf_fixed_state *state, gf_error *error)
{
    const gf_context *context = machine->context;
    gf_draw_scratch *scratch = machine->scratch;
    size_t corners = gf_corners_of_mode(request->mode);
    unsigned uses = 0;
    GF_TRY(gf_choose_program(machine, corners, target->color, &uses, error));
    bool culls = corners == 3 && gf_is_enabled(context, GF_CAP_CULL_FACE);
    if (!scratch->program || (culls && context->cull_face == GL_FRONT_AND_BACK))
        return GF_OK;
    const gf_glsl_program *program = scratch->program->executable.program;
    /* GL leaves a buffer undefined if the shader gives it no colour. */
    if (target->draw_buffer && !program->has_one_color && !(program->written_colors >> target->draw_buffer & 1))
        return GF_OK;
    GF_TRY(gf_choose_outlines(machine, corners, error));
    GF_TRY(check_primitives(machine, corners, uses, error));
    GF_TRY(check_output(machine, target->draw_buffer, state, error));
    GF_TRY(gf_choose_antialiasing(machine, scratch->has_outlines ? 2 : corners, error));
    GF_TRY(gf_raise_refusal(request->index_refusal, error));
    GF_TRY(make_target(machine, target, state, error));
    GF_TRY(gf_gather_uniforms(machine, error));
    GF_TRY(gf_check_sampler_units(machine, error));

    const gf_executable *executable = &scratch->program->executable;
    bool is_offset = gf_is_enabled(context, GF_CAP_POLYGON_OFFSET);
    gf_draw_call draw = {.number = machine->call->number,
                         .varying_count = program->varying_count,
                         .interpolations = executable->interpolations[context->is_flat],
                         .viewport = context->viewport,
                         .depth_near = context->depth_near,
                         .depth_far = context->depth_far,
                         .cull = !culls                          ? GF_CULL_NONE
                                 : context->cull_face == GL_BACK ? GF_CULL_BACK
                                                                 : GF_CULL_FRONT,
                         .front_is_clockwise = context->front_is_clockwise,
                         .offset_factor = is_offset ? context->offset_factor : 0,
                         .offset_units = is_offset ? context->offset_units : 0,
                         .deep_alpha_reference = context->alpha_reference,
                         .samplers = scratch->samplers,
                         .state = *state};
    memcpy(draw.deep_blend_color, context->blend_color, sizeof context->blend_color);
    /* Wide points and lines stop at the viewport's edge. */
    if (corners < 3 || scratch->has_outlines)
        gf_narrow_scissor(&draw.state.scissor_test, &draw.state.scissor, context->viewport);
    gf_shader_constants constants = {.uniforms = scratch->words,
                                     .draw_buffer = program->has_one_color ? 0 : target->draw_buffer,
                                     .antialiasing = scratch->antialiasing,
                                     .coverage_slot = (uint32_t)program->varying_count};
    gf_find_constant_samplers(machine, &constants);
    GF_TRY(gf_shader_specialize(&scratch->cache, program->fragment, &constants, &draw.shader, error));
    gf_status status = draw_instances(machine, request, target, &draw, error);
    gf_shader_release(draw.shader);
    return status;
}

static gf_status note_result(gf_machine *machine, gf_gl_surface *surface, bool is_written, gf_status status,
                             gf_error *error)
{
    if (surface && is_written)
        gf_surface_touch(machine, surface, true, false);
    return gf_surface_absorb(is_written ? surface : NULL, status, error);
}

static bool is_rejected(const gf_context *context, const gf_draw_request *request)
{
    bool is_legacy = request->mode >= GL_QUADS && request->mode <= GL_POLYGON;
    bool has_positions = request->arrays[0].is_enabled || request->arrays[GF_ARRAY_VERTEX].is_enabled;
    bool is_modern = context->is_es || context->is_core;
    return request->count <= 0 || request->instances <= 0 || request->mode > GL_PATCHES || (is_legacy && is_modern) ||
           (!has_positions && !is_modern && !context->program);
}

static gf_status draw_buffer(gf_machine *machine, const gf_draw_request *request, const gf_attached *attached,
                             int index, gf_error *error)
{
    const gf_context *context = machine->context;
    draw_target target = {attached, index, attached->colors[index], .is_last = index == 0};
    gf_fixed_state state = fixed_state_of(context, attached, index);
    target.depth = !attached->depth || (state.stencil_test && !state.depth_test) ? attached->stencil : attached->depth;
    target.writes_depth = state.stencil_test || (state.depth_test && state.depth_write);

    gf_status status = target.depth || target.color ? draw_into(machine, request, &target, &state, error) : GF_OK;
    if (status != GF_OK)
        gf_machine_place(machine, error);
    GF_TRY(note_result(machine, target.color, context->masked_channels[index] != GF_CHANNEL_ALL, status, error));
    if (!target.is_last)
        return GF_OK;
    GF_TRY(note_result(machine, target.depth, target.writes_depth, status, error));
    return note_result(machine, attached->stencil != target.depth ? attached->stencil : NULL, state.stencil_test,
                       status, error);
}

gf_status gf_machine_draw(gf_machine *machine, const gf_draw_request *request, gf_error *error)
{
    const gf_context *context = machine->context;
    gf_attached attached;
    GF_TRY(gf_raise_refusal(machine->unknown_call, error));
    if (is_rejected(context, request) || gf_is_enabled(context, GF_CAP_DISCARD) ||
        !gf_attached_for_drawing(context, &attached))
        return GF_OK;
    if ((int64_t)request->count * request->instances > GF_MAX_VERTICES)
        return gf_fail(error, GF_ERROR_LIMIT, "a draw has over %d vertices, with its instances", GF_MAX_VERTICES);
    if ((size_t)request->count > machine->options.most_bytes / (4 * sizeof(float)))
        return gf_machine_spend(machine, UINT64_MAX, error);
    for (int i = GF_MAX_DRAW_BUFFERS - 1; i >= 0; i--)
        if (attached.colors[i] || i == 0)
            GF_TRY(draw_buffer(machine, request, &attached, i, error));
    return GF_OK;
}

void gf_draw_scratch_destroy(gf_draw_scratch *scratch)
{
    if (!scratch)
        return;
    void *arrays[] = {scratch->overridden.items,  scratch->sources.items,  scratch->order.items,
                      scratch->assembled.items,   scratch->vertices.items, scratch->expanded.items,
                      scratch->quad_corners.items};
    for (size_t i = 0; i < GF_COUNT(arrays); i++)
        gf_free(arrays[i]);
    for (size_t i = 0; i < GF_MAX_SAMPLERS; i++)
        gf_free((void *)scratch->images[i].items);
    gf_depth_buffer_destroy(scratch->spare_depth);
    gf_shader_cache_free(&scratch->cache);
    gf_shader_scratch_free(&scratch->registers);
    gf_free(scratch);
}
