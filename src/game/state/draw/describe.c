/* A draw as a step of its target's history: a colour times a texel, if its shader comes to no more than that. */
#include "game/state/draw/draw.h"

enum { MOST_NAMED_UNIFORMS = 4 };

/* Of a squared scale that is meant to be 1. It makes less than one step of a mipmap's weight. */
#define SCALE_ERROR 0.002

/* The draw that is under way, before its points or lines are expanded. */
typedef struct description {
    gf_machine *machine;
    const gf_draw_call *draw;
    size_t corners;
    bool is_clamped; /* the fragment's colour, before it is blended */
    bool is_srgb;
    const gf_shader_form *form;
    const gf_sampler *sampler; /* NULL if it has no texels to read */
    gf_recorded_step *step;
} description;

/* By what its author would know it by: its label, and its last uniforms, since an engine declares its own first. */
static gf_status blame_shader(const description *self, const char *fault, gf_error *error)
{
    const gf_program_object *object = self->machine->scratch->program;
    const gf_glsl_program *program = object->executable.program;
    gf_buffer text = {0};
    if (object->object.name)
        gf_buffer_printf(&text, "the shader of program %u", (unsigned)object->object.name);
    else
        gf_buffer_printf(&text, "the fixed-function shader");
    if (object->object.label)
        gf_buffer_printf(&text, ", \"%s\"", object->object.label);
    const char *names[MOST_NAMED_UNIFORMS];
    size_t count = 0;
    for (size_t i = program->uniform_count; i-- > 0 && count < MOST_NAMED_UNIFORMS;)
        if (program->uniforms[i].is_read)
            names[count++] = program->uniforms[i].name;
    for (size_t i = 0; i < count; i++)
        gf_buffer_printf(&text, "%s%s%s", i ? ", " : " (its uniforms include ", names[i], i + 1 == count ? ")" : "");
    gf_buffer_printf(&text, ", which %s", fault);
    gf_status status = text.failed ? gf_fail_memory(error)
                                   : gf_step_make_unknown(self->machine, self->step, gf_buffer_text(&text), error);
    gf_buffer_free(&text);
    return status;
}

static bool is_usable(const description *self, int slot)
{
    return slot < 0 ||
           ((size_t)slot < self->draw->varying_count && self->draw->interpolations[slot] != GF_NOPERSPECTIVE);
}

static bool has_usable_form(const description *self)
{
    const gf_shader_form *form = self->form;
    for (int channel = 0; form && channel < 4; channel++)
        if (!is_usable(self, form->channels[channel].varying))
            return false;
    return form && is_usable(self, form->u) && is_usable(self, form->v);
}

static void describe_wrap(const gf_sampler *sampler, gf_sampler_wrap wrap, gf_sampler_wrap *recorded, gf_wrap *plain)
{
    bool is_nearest = sampler->min_filter == GF_FILTER_NEAREST && sampler->mag_filter == GF_FILTER_NEAREST;
    *recorded = wrap == GF_SAMPLER_CLAMP && is_nearest ? GF_SAMPLER_CLAMP_TO_EDGE : wrap;
    *plain = wrap == GF_SAMPLER_REPEAT            ? GF_WRAP_REPEAT
             : wrap == GF_SAMPLER_MIRRORED_REPEAT ? GF_WRAP_MIRROR
                                                  : GF_WRAP_CLAMP;
}

static bool is_border_in_range(const gf_sampler *sampler)
{
    bool fits = true;
    for (int channel = 0; channel < 4; channel++)
        fits &= sampler->deep_border[channel] >= 0 && sampler->deep_border[channel] <= 1;
    return fits;
}

/* A driver may round the colour to the texture's format, or keep it in floats. */
static gf_packed_range border_range(const gf_sampler *sampler)
{
    const gf_color unrounded = gf_color_of_floats(sampler->deep_border);
    gf_range either = gf_range_hull(gf_range_of_bytes(&sampler->border), gf_range_of_bytes(&unrounded));
    return gf_range_pack(gf_range_as_stored(either, &(gf_tolerance){.has_lowp_colors = true}));
}

static float varying_at(const description *self, size_t corner, int slot)
{
    if (slot < 0)
        return 1;
    if (self->draw->interpolations[slot] == GF_FLAT)
        corner += self->corners - 1 - corner % self->corners;
    return gf_vertex_at(self->machine->scratch, corner)[4 + slot];
}

/* Whether no step from one pixel to the next is longer than a texel, so that only the base level is read. */
static bool magnifies(const description *self, const gf_sampler *sampler)
{
    const gf_image *base = sampler->images[0];
    if (self->corners != 3 || sampler->lod_bias > 0 || sampler->min_lod > 0)
        return false;
    for (size_t first = 0; first < self->step->desc.vertex_count; first += 3) {
        double x[3], y[3], u[3], v[3];
        for (size_t i = 0; i < 3; i++) {
            const float *clip = gf_vertex_at(self->machine->scratch, first + i),
                        *start = gf_vertex_at(self->machine->scratch, first);
            if (clip[3] != start[3])
                return false;
            x[i] = ((double)clip[0] - start[0]) / clip[3] * self->draw->viewport.width / 2;
            y[i] = ((double)clip[1] - start[1]) / clip[3] * self->draw->viewport.height / 2;
            u[i] = ((double)varying_at(self, first + i, self->form->u) - varying_at(self, first, self->form->u)) *
                   base->width;
            v[i] = ((double)varying_at(self, first + i, self->form->v) - varying_at(self, first, self->form->v)) *
                   base->height;
        }
        double area = x[1] * y[2] - x[2] * y[1], longest = area * area * (1 + SCALE_ERROR);
        double du_dx = u[1] * y[2] - u[2] * y[1], dv_dx = v[1] * y[2] - v[2] * y[1];
        double du_dy = u[2] * x[1] - u[1] * x[2], dv_dy = v[2] * x[1] - v[1] * x[2];
        if (area != 0 && !(du_dx * du_dx + dv_dx * dv_dx <= longest && du_dy * du_dy + dv_dy * dv_dy <= longest))
            return false;
    }
    return true;
}

/* Returns what the verifier cannot follow, or NULL. */
static const char *describe_sampler(description *self)
{
    if (!has_usable_form(self))
        return "is more than a colour times a texel";
    if (self->form->sampler < 0)
        return NULL;
    const gf_sampler *sampler = &self->draw->samplers[self->form->sampler];
    gf_recorded_step *step = self->step;
    if (sampler->depths || sampler->is_cube || !sampler->level_count)
        return "samples depths, a cube map or an incomplete texture";
    if (sampler->images[0] == gf_sampled_base(self->machine, (size_t)self->form->sampler)->decoded)
        return "samples with sRGB conversion";
    if (sampler->level_count > 1 && !magnifies(self, sampler))
        return "shrinks a texture that has mipmaps";
    step->draw.has_rounded_texels = sampler->level_count > 1; /* at its own size, a trace of the next level may show */
    if (sampler->wrap_s == GF_SAMPLER_MIRROR_CLAMP_TO_EDGE || sampler->wrap_t == GF_SAMPLER_MIRROR_CLAMP_TO_EDGE)
        return "samples a texture that is mirrored once";
    describe_wrap(sampler, sampler->wrap_s, &step->draw.wrap_s, &step->desc.wrap_u);
    describe_wrap(sampler, sampler->wrap_t, &step->draw.wrap_t, &step->desc.wrap_v);
    if ((gf_wrap_has_border(step->draw.wrap_s) || gf_wrap_has_border(step->draw.wrap_t)) &&
        !is_border_in_range(sampler))
        return "samples a border whose colour is not within 0 and 1";
    step->draw.border = border_range(sampler);
    step->draw.has_either_filter = sampler->min_filter != sampler->mag_filter;
    step->desc.filter = step->draw.has_either_filter ? GF_FILTER_LINEAR : sampler->mag_filter;
    for (int channel = 0; channel < 4; channel++) {
        int texel = self->form->channels[channel].texel;
        step->draw.swizzle[channel] = texel < 0 ? GF_SWIZZLE_ONE : sampler->swizzle[texel];
    }
    self->sampler = sampler;
    return NULL;
}

static void describe_places(const description *self)
{
    for (size_t i = 0; i < self->step->desc.vertex_count; i++) {
        gf_recorded_vertex *vertex = &self->step->vertices[i];
        memcpy(&vertex->clip, gf_vertex_at(self->machine->scratch, i), sizeof vertex->clip);
        if (self->corners == 1)
            vertex->size = gf_point_size(self->machine, self->draw, gf_vertex_at(self->machine->scratch, i));
        else if (self->corners == 2)
            vertex->size = gf_line_width(self->machine->context);
    }
}

/* False if a colour is not within 0 and 1: GL clamps it only after it is interpolated and multiplied. */
static bool describe_varyings(const description *self)
{
    const gf_image *texels = self->sampler && self->sampler->is_rectangle ? self->sampler->images[0] : NULL;
    gf_vec2 size = {texels ? (float)texels->width : 1, texels ? (float)texels->height : 1};
    bool fits = true;
    for (size_t i = 0; i < self->step->desc.vertex_count; i++) {
        gf_recorded_vertex *vertex = &self->step->vertices[i];
        vertex->texcoord =
            (gf_vec2){varying_at(self, i, self->form->u) / size.x, varying_at(self, i, self->form->v) / size.y};
        for (int c = 0; c < 4; c++) {
            const gf_form_channel *channel = &self->form->channels[c];
            vertex->color[c] = varying_at(self, i, channel->varying) * channel->factor;
            fits &= (self->is_clamped && channel->varying < 0 && channel->texel < 0) ||
                    (vertex->color[c] >= -1e-6f && vertex->color[c] <= 1 + 1e-6f);
        }
    }
    return fits;
}

static void describe_state(const description *self)
{
    const gf_draw_call *draw = self->draw;
    gf_recorded_draw *recorded = &self->step->draw;
    bool is_turned = draw->front_is_clockwise && self->corners == 3;
    self->step->view = draw->viewport;
    self->step->desc.cull = !is_turned || !draw->cull    ? draw->cull
                            : draw->cull == GF_CULL_BACK ? GF_CULL_FRONT
                                                         : GF_CULL_BACK;
    recorded->primitive = (gf_recorded_primitive)self->corners;
    recorded->program = (uint32_t)self->machine->scratch->program->object.name;
    recorded->state = draw->state;
    recorded->state.stencil[0] = draw->state.stencil[is_turned];
    recorded->state.stencil[1] = draw->state.stencil[!is_turned];
    recorded->depth_near = draw->depth_near;
    recorded->depth_far = draw->depth_far;
    recorded->offset_factor = self->corners == 3 ? draw->offset_factor : 0;
    recorded->offset_units = self->corners == 3 ? draw->offset_units : 0;
    recorded->may_discard = gf_shader_describe(draw->shader)->discards;
    recorded->has_any_depth = gf_shader_describe(draw->shader)->writes_depth;
}

static gf_status describe(description *self, gf_error *error)
{
    describe_state(self);
    describe_places(self);
    if (self->is_srgb) {
        /* Blending in linear light can leave what no blend of bytes would, so the step replaces its pixels. */
        gf_fixed_state *state = &self->step->draw.state;
        state->color_blend = state->alpha_blend = gf_fixed_state_defaults().color_blend;
        return gf_step_make_unknown(self->machine, self->step, GF_SRGB_REASON, error);
    }
    const char *fault = describe_sampler(self);
    if (!fault && !describe_varyings(self))
        fault = "is given a colour that is not within 0 and 1";
    if (fault)
        return blame_shader(self, fault, error);
    if (!self->sampler)
        return GF_OK;
    return gf_step_sample(self->machine, self->step, gf_sampled_base(self->machine, (size_t)self->form->sampler),
                          error);
}

gf_status gf_describe_draw(gf_machine *machine, const gf_draw_call *draw, size_t corners, gf_gl_surface *color,
                           gf_gl_surface *depth, gf_error *error)
{
    description self = {
        .machine = machine, .draw = draw, .corners = corners, .form = gf_shader_fast_form(draw->shader)};
    size_t count = machine->scratch->corner_count / corners * corners;
    if (!count || draw->viewport.width <= 0 || draw->viewport.height <= 0)
        return GF_OK;
    GF_TRY(gf_history_attach(machine, color, depth, &draw->state, error));
    if (!color)
        return GF_OK;
    self.is_srgb = gf_srgb_of(machine, color, machine->context->window);
    self.is_clamped = !gf_format_is_float(&color->format);
    GF_TRY(gf_step_begin(machine, color, count, &self.step, error));
    gf_status status = describe(&self, error);
    gf_step_add(machine, self.step, color, depth);
    return status;
}
