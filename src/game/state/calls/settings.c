/* The fixed state: what is enabled, blending, depth, stencil, masks, the viewport, points and lines. */
#include "game/state/calls/calls.h"

#include "base/limits.h"
#include "render/draw/list.h"

GF_HANDLER(enable)
{
    gf_track_material(machine->context);
    gf_capability_set(machine->context, gf_arg_uint(call, 0), call->function->variant);
    return GF_OK;
}

/* Only the first viewport is drawn. */
GF_HANDLER(enable_indexed)
{
    uint32_t index = gf_arg_uint(call, 1);
    if (gf_arg_uint(call, 0) != GL_BLEND)
        return index ? GF_OK : enable(machine, call, error);
    unsigned *blending = &machine->context->blending, bit = index < GF_MAX_DRAW_BUFFERS ? 1u << index : 0;
    *blending = call->function->variant ? *blending | bit : *blending & ~bit;
    return GF_OK;
}

enum { SEPARATE = 1 };

GF_HANDLER(blend_func)
{
    gf_blend_factor factors[4];
    for (int i = 0; i < 4; i++) {
        uint32_t value = gf_arg_uint(call, call->function->variant == SEPARATE ? i : i % 2);
        if (value == GL_SRC1_ALPHA || (value >= GL_SRC1_COLOR && value <= GL_ONE_MINUS_SRC1_ALPHA) ||
            (value == GL_SRC_ALPHA_SATURATE && i % 2)) {
            machine->context->unsupported_blend[0] =
                value == GL_SRC_ALPHA_SATURATE ? "GL_SRC_ALPHA_SATURATE for the destination" : "a dual-source blend";
            return GF_OK;
        }
        factors[i] = (gf_blend_factor)value;
        if (!gf_blend_factor_name(factors[i]))
            return GF_OK;
    }
    gf_fixed_state *fixed = &machine->context->fixed;
    machine->context->unsupported_blend[0] = NULL;
    fixed->color_blend.source = factors[0];
    fixed->color_blend.destination = factors[1];
    fixed->alpha_blend.source = factors[2];
    fixed->alpha_blend.destination = factors[3];
    return GF_OK;
}

static bool is_equation(uint32_t value)
{
    return value >= GL_FUNC_ADD && value <= GL_FUNC_REVERSE_SUBTRACT && value != GL_BLEND_EQUATION;
}

GF_HANDLER(blend_equation)
{
    uint32_t color = gf_arg_uint(call, 0), alpha = gf_arg_uint(call, call->function->variant == SEPARATE);
    if (color >= GL_MULTIPLY_KHR && color <= GL_HSL_LUMINOSITY_KHR)
        machine->context->unsupported_blend[1] = "an advanced blend equation";
    if (is_equation(color) && is_equation(alpha)) {
        machine->context->unsupported_blend[1] = NULL;
        machine->context->fixed.color_blend.equation = (gf_blend_equation)color;
        machine->context->fixed.alpha_blend.equation = (gf_blend_equation)alpha;
    }
    return GF_OK;
}

GF_HANDLER(blend_color)
{
    float *color = machine->context->blend_color;
    for (int c = 0; c < 4; c++)
        color[c] = gf_arg_float(call, c);
    machine->context->fixed.blend_color = gf_color_of_floats(color);
    return GF_OK;
}

/* The variant is the index of the first mask. */
GF_HANDLER(color_mask)
{
    int first = call->function->variant;
    unsigned masked = 0;
    for (int c = 0; c < 4; c++)
        masked |= (unsigned)!gf_arg_int(call, first + c) << c;
    for (uint32_t i = 0; i < GF_MAX_DRAW_BUFFERS; i++)
        if (!first || gf_arg_uint(call, 0) == i)
            machine->context->masked_channels[i] = (uint8_t)masked;
    return GF_OK;
}

static bool is_compare_func(uint32_t value)
{
    return value >= GL_NEVER && value <= GL_ALWAYS;
}

GF_HANDLER(alpha_func)
{
    if (is_compare_func(gf_arg_uint(call, 0))) {
        machine->context->fixed.alpha_func = (gf_compare_func)gf_arg_uint(call, 0);
        machine->context->fixed.alpha_reference = gf_unit_to_byte(gf_arg_float(call, 1));
        machine->context->alpha_reference = gf_arg_float(call, 1);
    }
    return GF_OK;
}

GF_HANDLER(depth_func)
{
    if (is_compare_func(gf_arg_uint(call, 0)))
        machine->context->fixed.depth_func = (gf_compare_func)gf_arg_uint(call, 0);
    return GF_OK;
}

GF_HANDLER(depth_mask)
{
    machine->context->fixed.depth_write = gf_arg_int(call, 0);
    return GF_OK;
}

GF_HANDLER(depth_range)
{
    machine->context->depth_near = gf_clamp_float(gf_arg_float(call, 0), 0, 1);
    machine->context->depth_far = gf_clamp_float(gf_arg_float(call, 1), 0, 1);
    return GF_OK;
}

/* Whether a stencil call sets the front (0) or the back (1). The separate ones name the face first. */
static bool sets_face(const gf_gl_call *call, int face)
{
    uint32_t named = call->function->variant == SEPARATE ? gf_arg_uint(call, 0) : GL_FRONT_AND_BACK;
    return named == GL_FRONT_AND_BACK || named == (face ? GL_BACK : GL_FRONT);
}

GF_HANDLER(stencil_func)
{
    int at = call->function->variant;
    for (int face = 0; face < 2 && is_compare_func(gf_arg_uint(call, at)); face++) {
        gf_stencil *stencil = &machine->context->fixed.stencil[face];
        if (!sets_face(call, face))
            continue;
        stencil->func = (gf_compare_func)gf_arg_uint(call, at);
        stencil->reference = (uint8_t)gf_clamp_int(gf_arg_int(call, at + 1), 0, 255);
        stencil->read_mask = (uint8_t)gf_arg_uint(call, at + 2);
    }
    return GF_OK;
}

GF_HANDLER(stencil_op)
{
    gf_stencil_op ops[3];
    for (int i = 0; i < 3; i++) {
        uint32_t op = gf_arg_uint(call, call->function->variant + i);
        if (op != GL_ZERO && op != GL_INVERT && (op < GL_KEEP || op > GL_DECR) && op != GL_INCR_WRAP &&
            op != GL_DECR_WRAP)
            return GF_OK;
        ops[i] = (gf_stencil_op)op;
    }
    for (int face = 0; face < 2; face++) {
        gf_stencil *stencil = &machine->context->fixed.stencil[face];
        if (sets_face(call, face))
            stencil->fail = ops[0], stencil->depth_fail = ops[1], stencil->pass = ops[2];
    }
    return GF_OK;
}

GF_HANDLER(stencil_mask)
{
    for (int face = 0; face < 2; face++)
        if (sets_face(call, face))
            machine->context->fixed.stencil[face].write_mask = (uint8_t)gf_arg_uint(call, call->function->variant);
    return GF_OK;
}

static gf_viewport box_of(const gf_gl_call *call)
{
    return (gf_viewport){gf_arg_int(call, 0), gf_arg_int(call, 1), gf_arg_int(call, 2), gf_arg_int(call, 3)};
}

GF_HANDLER(viewport)
{
    gf_viewport box = box_of(call);
    if (box.width < 0 || box.height < 0)
        return GF_OK;
    int most = GF_MAX_IMAGE_SIDE;
    box = (gf_viewport){gf_clamp_int(box.x, -2 * most, 2 * most), gf_clamp_int(box.y, -2 * most, 2 * most),
                        gf_min_int(box.width, most), gf_min_int(box.height, most)};
    machine->context->viewport = box;
    return gf_window_note_viewport(machine, box, call->is_fake, error);
}

GF_HANDLER(scissor)
{
    gf_viewport box = box_of(call);
    if (box.width >= 0 && box.height >= 0)
        machine->context->fixed.scissor = box;
    return GF_OK;
}

static bool is_face(uint32_t value)
{
    return value == GL_FRONT || value == GL_BACK || value == GL_FRONT_AND_BACK;
}

GF_HANDLER(cull_face)
{
    if (is_face(gf_arg_uint(call, 0)))
        machine->context->cull_face = gf_arg_uint(call, 0);
    return GF_OK;
}

/* Sets a flag by one of two values, and leaves it for any other. */
static gf_status choose(bool *flag, uint32_t value, uint32_t on, uint32_t off)
{
    if (value == on || value == off)
        *flag = value == on;
    return GF_OK;
}

GF_HANDLER(front_face)
{
    return choose(&machine->context->front_is_clockwise, gf_arg_uint(call, 0), GL_CW, GL_CCW);
}

GF_HANDLER(shade_model)
{
    return choose(&machine->context->is_flat, gf_arg_uint(call, 0), GL_FLAT, GL_SMOOTH);
}

GF_HANDLER(provoking_vertex)
{
    return choose(&machine->context->first_vertex_provokes, gf_arg_uint(call, 0), GL_FIRST_VERTEX_CONVENTION,
                  GL_LAST_VERTEX_CONVENTION);
}

GF_HANDLER(polygon_mode)
{
    uint32_t face = gf_arg_uint(call, 0), mode = gf_arg_uint(call, 1);
    for (int i = 0; i < 2 && is_face(face) && mode >= GL_POINT && mode <= GL_FILL; i++)
        if (face != (i ? GL_FRONT : GL_BACK))
            machine->context->polygon_modes[i] = mode;
    return GF_OK;
}

/* The variant is true if it is given one flag, by value. */
GF_HANDLER(edge_flag)
{
    machine->context->has_edge_flags |= !call->function->variant || !gf_arg_int(call, 0);
    return GF_OK;
}

GF_HANDLER(polygon_offset)
{
    machine->context->offset_factor = gf_arg_float(call, 0);
    machine->context->offset_units = gf_arg_float(call, 1);
    return GF_OK;
}

GF_HANDLER(line_width)
{
    if (gf_arg_float(call, 0) > 0)
        machine->context->line_width = gf_arg_float(call, 0);
    return GF_OK;
}

GF_HANDLER(point_size)
{
    if (gf_arg_float(call, 0) > 0)
        machine->context->point_size = gf_arg_float(call, 0);
    return GF_OK;
}

GF_HANDLER(point_parameter)
{
    gf_context *context = machine->context;
    const gf_gl_value *values = &call->arguments[1];
    float first = (float)gf_value_real(gf_value_item(values, 0));
    uint32_t key = gf_arg_uint(call, 0);
    if (key == GL_POINT_SIZE_MIN && first >= 0)
        context->least_point_size = first;
    if (key == GL_POINT_SIZE_MAX && first >= 0)
        context->most_point_size = first;
    if (key == GL_POINT_DISTANCE_ATTENUATION) {
        float *terms = context->values.point_attenuation;
        for (size_t i = 0; i < 3; i++)
            terms[i] = (float)gf_value_real(gf_value_item(values, i));
        context->attenuates_points = terms[0] != 1 || terms[1] != 0 || terms[2] != 0;
    }
    if (key == GL_POINT_SPRITE_COORD_ORIGIN)
        choose(&context->sprites_go_up, (uint32_t)gf_value_integer(gf_value_item(values, 0)), GL_LOWER_LEFT,
               GL_UPPER_LEFT);
    return GF_OK;
}

GF_HANDLER(restart_index)
{
    machine->context->restart_index = gf_arg_uint(call, 0);
    return GF_OK;
}

GF_HANDLER(clear_color)
{
    for (int c = 0; c < 4; c++)
        machine->context->clear_color[c] = gf_arg_float(call, c);
    return GF_OK;
}

GF_HANDLER(clear_depth)
{
    machine->context->clear_depth = gf_arg_float(call, 0);
    return GF_OK;
}

GF_HANDLER(clear_stencil)
{
    machine->context->clear_stencil = (uint8_t)gf_arg_uint(call, 0);
    return GF_OK;
}

GF_HANDLER(begin_query)
{
    uint32_t target = gf_arg_uint(call, 0);
    if (target != GL_SAMPLES_PASSED && target != GL_ANY_SAMPLES_PASSED && target != GL_ANY_SAMPLES_PASSED_CONSERVATIVE)
        return GF_OK;
    if (machine->options.refuses_read_back)
        return gf_refuse(machine, error, "reading back a count of fragments");
    gf_machine_warn(machine, GF_WARN_QUERY);
    return GF_OK;
}

const gf_function_row gf_setting_functions[] = {
    {"glEnable", enable, true},
    {"glDisable", enable, false},
    {"glEnablei", enable_indexed, true},
    {"glDisablei", enable_indexed, false},
    {"glBlendFunc", blend_func, 0},
    {"glBlendFuncSeparate", blend_func, SEPARATE},
    {"glBlendEquation", blend_equation, 0},
    {"glBlendEquationSeparate", blend_equation, SEPARATE},
    {"glBlendColor", blend_color, 0},
    {"glColorMask", color_mask, 0},
    {"glColorMaski", color_mask, 1},
    {"glAlphaFunc", alpha_func, 0},
    {"glDepthFunc", depth_func, 0},
    {"glDepthMask", depth_mask, 0},
    {"glDepthRange", depth_range, 0},
    {"glDepthRangef", depth_range, 0},
    {"glStencilFunc", stencil_func, 0},
    {"glStencilFuncSeparate", stencil_func, SEPARATE},
    {"glStencilOp", stencil_op, 0},
    {"glStencilOpSeparate", stencil_op, SEPARATE},
    {"glStencilMask", stencil_mask, 0},
    {"glStencilMaskSeparate", stencil_mask, SEPARATE},
    {"glViewport", viewport, 0},
    {"glScissor", scissor, 0},
    {"glEdgeFlag", edge_flag, true},
    {"glEdgeFlagv", edge_flag, false},
    {"glEdgeFlagPointer", edge_flag, false},
    {"glCullFace", cull_face, 0},
    {"glFrontFace", front_face, 0},
    {"glShadeModel", shade_model, 0},
    {"glProvokingVertex", provoking_vertex, 0},
    {"glPolygonMode", polygon_mode, 0},
    {"glPolygonOffset", polygon_offset, 0},
    {"glLineWidth", line_width, 0},
    {"glPointSize", point_size, 0},
    {"glPointParameterf", point_parameter, 0},
    {"glPointParameterfv", point_parameter, 0},
    {"glPointParameteri", point_parameter, 0},
    {"glPointParameteriv", point_parameter, 0},
    {"glPrimitiveRestartIndex", restart_index, 0},
    {"glClearColor", clear_color, 0},
    {"glClearDepth", clear_depth, 0},
    {"glClearDepthf", clear_depth, 0},
    {"glClearStencil", clear_stencil, 0},
    {"glBeginQuery", begin_query, 0},
    {0},
};
