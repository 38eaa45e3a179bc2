#include "game/state/history.h"

#include "base/limits.h"
#include "game/state/context.h"
#include "verify/fragment.h"

/* What a step adds to its chain's cost, if it samples a target: the verifier may have to derive all of that. */
enum { SAMPLING_COST = 256 };

gf_recorded_step *gf_step_retain(gf_recorded_step *step)
{
    if (step)
        step->ref_count++;
    return step;
}

/* Not by recursion: a chain may be long. */
void gf_step_release(gf_machine *machine, gf_recorded_step *step)
{
    if (!step || --step->ref_count)
        return;
    for (step->next = NULL; step;) {
        gf_recorded_step *dead = step;
        step = dead->next;
        for (int i = 0; i < GF_STEP_LINKS; i++)
            if (dead->on[i] && --dead->on[i]->ref_count == 0) {
                dead->on[i]->next = step;
                step = dead->on[i];
            }
        machine->bytes -= dead->bytes;
        gf_image_destroy((gf_image *)dead->desc.texture);
        gf_free(dead);
    }
}

static void replace(gf_machine *machine, gf_recorded_step **slot, gf_recorded_step *step)
{
    gf_step_retain(step);
    gf_step_release(machine, *slot);
    *slot = step;
}

void gf_history_forget(gf_machine *machine, gf_gl_surface *surface)
{
    gf_step_release(machine, surface->past.last[0]);
    gf_step_release(machine, surface->past.last[1]);
    gf_image_destroy(surface->past.copy);
    surface->past = (gf_surface_past){.has_content = true, .is_unknown = surface->is_drawn};
}

void gf_history_destroy(gf_machine *machine)
{
    gf_history *history = machine->history;
    if (!history)
        return;
    gf_draw_list_destroy(history->list);
    gf_step_release(machine, history->listed);
    gf_arena_free(&history->arena);
    gf_free(history);
}

/* The number of the reason that has this text, which may be a new one. 0 if memory ran out. */
static gf_unknown number_reason(gf_history *history, const char *why)
{
    if (history->unknown_count >= GF_UNKNOWNS - 2)
        why = "one of many other shaders";
    for (int i = history->unknown_count; i > 0; i--)
        if (strcmp(history->unknowns[i], why) == 0)
            return (gf_unknown)i;
    const char *kept = gf_arena_string(&history->arena, why);
    if (!kept)
        return 0;
    history->unknowns[++history->unknown_count] = kept;
    return (gf_unknown)history->unknown_count;
}

gf_status gf_step_make_unknown(gf_machine *machine, gf_recorded_step *step, const char *why, gf_error *error)
{
    step->draw.unknown = number_reason(machine->history, why);
    step->draw.why_unknown = machine->history->unknowns[step->draw.unknown];
    return step->draw.unknown ? GF_OK : gf_fail_memory(error);
}

static gf_status create_step(gf_machine *machine, gf_gl_surface *color, size_t vertex_count, gf_recorded_step **out,
                             gf_error *error)
{
    size_t bytes = sizeof(gf_recorded_step) + vertex_count * sizeof(gf_recorded_vertex);
    GF_TRY(gf_machine_spend(machine, bytes, error));
    gf_recorded_step *step = *out = gf_alloc(1, bytes);
    if (!step)
        return gf_fail_memory(error);
    if (!color->past.target)
        color->past.target = ++machine->history->targets;
    step->bytes = bytes;
    step->target = color->past.target;
    step->size = (gf_target_size){color->width, color->height};
    step->view = (gf_viewport){0, 0, color->width, color->height};
    step->desc.vertex_count = vertex_count;
    step->draw = (gf_recorded_draw){.primitive = vertex_count ? GF_TRIANGLES : GF_FILL,
                                    .vertices = step->vertices,
                                    .state = gf_fixed_state_defaults(),
                                    .depth_far = 1,
                                    .swizzle = {GF_SWIZZLE_RED, GF_SWIZZLE_GREEN, GF_SWIZZLE_BLUE, GF_SWIZZLE_ALPHA}};
    return GF_OK;
}

static bool tests(const gf_fixed_state *state, int buffer)
{
    return buffer == GF_ON_DEPTH ? state->depth_test : state->stencil_test;
}

static bool is_filled(const gf_recorded_step *step)
{
    return step->draw.primitive == GF_FILL && !step->draw.state.scissor_test;
}

void gf_step_add(gf_machine *machine, gf_recorded_step *step, gf_gl_surface *color, gf_gl_surface *depth)
{
    gf_fixed_state *state = &step->draw.state;
    bool writes_color = state->masked_channels != GF_CHANNEL_ALL;
    if (writes_color && (!is_filled(step) || state->masked_channels))
        step->on[GF_ON_COLOR] = gf_step_retain(color->past.last[0]);
    if (step->draw.primitive != GF_FILL)
        state->masked_channels |= ~gf_format_channels(&color->format) & GF_CHANNEL_ALL;
    step->number = ++machine->history->steps;
    step->ref_count = 1;
    for (int buffer = GF_ON_DEPTH; depth && buffer <= GF_ON_STENCIL; buffer++) {
        if (!tests(state, buffer))
            continue;
        step->on[buffer] = gf_step_retain(depth->past.last[buffer]);
        if (buffer == GF_ON_STENCIL || state->depth_write) {
            replace(machine, &depth->past.last[buffer], step);
            color->past.holds[buffer] = step->number;
        }
    }
    for (int i = 0; i < GF_STEP_LINKS; i++)
        if (step->on[i])
            step->cost = gf_max_size(step->cost, step->on[i]->cost + (i == GF_ON_TEXTURE ? SAMPLING_COST : 1));
    if (writes_color)
        replace(machine, &color->past.last[0], step);
    gf_step_release(machine, step);
}

static void set_fill_color(gf_recorded_step *step, const gf_gl_surface *color, gf_range range)
{
    unsigned stored = gf_format_channels(&color->format);
    for (int lane = 0; lane < 8; lane++)
        step->draw.fill_color[lane] = (uint8_t)(stored >> lane % 4 & 1 ? range[lane] : lane % 4 == GF_ALPHA ? 255 : 0);
}

/* With no reason, the surface is filled with zeros. */
static gf_status start_over(gf_machine *machine, gf_gl_surface *color, const char *why, gf_error *error)
{
    gf_recorded_step *step;
    GF_TRY(create_step(machine, color, 0, &step, error));
    set_fill_color(step, color, why ? GF_ANY_COLOR : (gf_range){0});
    gf_status status = why ? gf_step_make_unknown(machine, step, why, error) : GF_OK;
    gf_step_add(machine, step, color, NULL);
    return status;
}

/* The game may write to its texture again before the step is listed. */
static gf_status sample_image(gf_machine *machine, gf_recorded_step *step, gf_gl_surface *texture, gf_error *error)
{
    if (!texture->past.copy) {
        GF_TRY(gf_machine_spend(machine, gf_image_bytes(texture->image), error));
        step->bytes += gf_image_bytes(texture->image);
        GF_TRY(gf_image_copy(texture->image, &texture->past.copy, error));
    }
    step->desc.texture = gf_image_retain(texture->past.copy);
    return GF_OK;
}

static void cover_box(gf_recorded_step *step, const gf_gl_surface *from, const gf_copied_box *box)
{
    static const bool is_right[] = {0, 1, 1, 0, 1, 0}, is_top[] = {0, 0, 1, 0, 1, 1};
    gf_area to = box->to;
    step->view = (gf_viewport){to.left, to.bottom, to.right - to.left, to.top - to.bottom};
    step->desc.filter = box->is_linear ? GF_FILTER_LINEAR : GF_FILTER_NEAREST;
    for (size_t i = 0; i < GF_COUNT(is_right); i++)
        step->vertices[i] =
            (gf_recorded_vertex){.clip = {is_right[i] ? 1.0f : -1.0f, is_top[i] ? 1.0f : -1.0f, 0, 1},
                                 .texcoord = {(float)((is_right[i] ? box->right : box->left) / from->width),
                                              (float)((is_top[i] ? box->top : box->bottom) / from->height)},
                                 .color = {1, 1, 1, 1}};
}

gf_status gf_history_prepare(gf_machine *machine, gf_gl_surface *color, gf_error *error)
{
    const gf_surface_past *past = &color->past;
    if (past->last[0] && past->last[0]->cost > GF_MAX_VERIFIED_STEPS)
        return start_over(machine, color, "a target that has gone for too long without a clear", error);
    if (past->last[0])
        return GF_OK;
    if (past->is_unknown)
        return start_over(machine, color,
                          color->is_window
                              ? "a part of the window that is not cleared, which GL leaves undefined after a swap"
                              : "a target that the game has uploaded pixels into, or a mipmap of one",
                          error);
    GF_TRY(start_over(machine, color, NULL, error));
    if (!past->has_content)
        return GF_OK;
    gf_recorded_step *step;
    GF_TRY(create_step(machine, color, 6, &step, error));
    cover_box(step, color,
              &(gf_copied_box){{0, 0, color->width, color->height}, 0, 0, color->width, color->height, false, false});
    gf_status status = sample_image(machine, step, color, error);
    gf_step_add(machine, step, color, NULL);
    return status;
}

gf_status gf_step_begin(gf_machine *machine, gf_gl_surface *color, size_t vertex_count, gf_recorded_step **out,
                        gf_error *error)
{
    GF_TRY(gf_history_prepare(machine, color, error));
    return create_step(machine, color, vertex_count, out, error);
}

static bool has_few_bits(const gf_format *format)
{
    return format->bits[0] || format->bits[1] || format->bits[2] || format->bits[3];
}

static const char beyond_range[] = "a float texture or target with colours outside 0 to 1";

static gf_status sample_surface(gf_machine *machine, gf_recorded_step *step, gf_gl_surface *texture, gf_error *error)
{
    step->draw.has_rounded_texels |= texture->has_rounded_texels || has_few_bits(&texture->format) ||
                                     (texture->format.precision && !texture->is_drawn);
    if (!texture->past.last[0] && !texture->past.is_unknown && !texture->is_window)
        return sample_image(machine, step, texture, error);
    if (has_few_bits(&texture->format))
        return gf_step_make_unknown(machine, step, "a target with fewer than 8 bits a channel", error);
    GF_TRY(gf_history_prepare(machine, texture, error));
    step->on[GF_ON_TEXTURE] = gf_step_retain(texture->past.last[0]);
    return GF_OK;
}

/* A tint could bring any such texel back into range. */
gf_status gf_step_sample(gf_machine *machine, gf_recorded_step *step, gf_gl_surface *texture, gf_error *error)
{
    return texture->beyond.right ? gf_step_make_unknown(machine, step, beyond_range, error)
                                 : sample_surface(machine, step, texture, error);
}

/* A copy only clamps, so it is enough that those pixels, and the neighbours that a filter mixes in, may be any. */
static gf_status cover_beyond(gf_machine *machine, gf_gl_surface *surface, gf_error *error)
{
    const gf_box box = surface->beyond;
    gf_recorded_step *step;
    GF_TRY(gf_step_begin(machine, surface, 0, &step, error));
    set_fill_color(step, surface, GF_ANY_COLOR);
    step->draw.state.scissor_test = true;
    step->draw.state.scissor =
        (gf_viewport){box.left - 1, box.top - 1, box.right - box.left + 2, box.bottom - box.top + 2};
    gf_status status = gf_step_make_unknown(machine, step, beyond_range, error);
    gf_step_add(machine, step, surface, NULL);
    return status;
}

static void set_fill_buffer(gf_recorded_step *step, int buffer, float depth, uint8_t stencil, uint8_t write_mask)
{
    gf_fixed_state *state = &step->draw.state;
    if (buffer == GF_ON_DEPTH) {
        state->depth_test = true;
        state->depth_func = GF_FUNC_ALWAYS;
        step->draw.fill_depth = depth;
    } else {
        state->stencil_test = true;
        state->stencil[0].pass = GF_STENCIL_REPLACE;
        state->stencil[0].reference = stencil;
        state->stencil[0].write_mask = write_mask;
    }
}

static gf_status attach(gf_machine *machine, gf_gl_surface *color, gf_gl_surface *depth, int buffer, gf_error *error)
{
    gf_surface_past *past = &depth->past;
    const gf_recorded_step *last = past->last[buffer];
    if (last && last->number == color->past.holds[buffer] && last->cost <= GF_MAX_VERIFIED_STEPS)
        return GF_OK;
    bool is_known = past->is_cleared[buffer] && (!last || (is_filled(last) && !last->on[buffer]));
    gf_recorded_step *step;
    GF_TRY(create_step(machine, color, 0, &step, error));
    replace(machine, &past->last[buffer], NULL);
    set_fill_buffer(step, buffer, past->depth, past->stencil, 255);
    step->draw.state.masked_channels = GF_CHANNEL_ALL;
    step->draw.has_any_depth = !is_known && buffer == GF_ON_DEPTH;
    step->draw.has_any_stencil = !is_known && buffer == GF_ON_STENCIL;
    past->is_cleared[buffer] = is_known;
    gf_status status =
        is_known ? GF_OK
                 : gf_step_make_unknown(machine, step, "a depth or stencil buffer that was not cleared for this target",
                                        error);
    gf_step_add(machine, step, color, depth);
    return status;
}

gf_status gf_history_attach(gf_machine *machine, gf_gl_surface *color, gf_gl_surface *depth,
                            const gf_fixed_state *state, gf_error *error)
{
    for (int buffer = GF_ON_DEPTH; buffer <= GF_ON_STENCIL; buffer++) {
        if (!tests(state, buffer))
            continue;
        if (color) {
            GF_TRY(attach(machine, color, depth, buffer, error));
        } else {
            replace(machine, &depth->past.last[buffer], NULL);
            depth->past.is_cleared[buffer] = false;
        }
    }
    return GF_OK;
}

/* A clear of a whole buffer becomes a step only once a draw tests that buffer, and so shows whose it is. */
static gf_status clear_buffer(gf_machine *machine, const gf_clear_call *clear, gf_gl_surface *color,
                              gf_gl_surface *depth, int buffer, gf_error *error)
{
    bool is_whole = gf_clear_covers(clear, depth);
    gf_surface_past *past = &depth->past;
    if (is_whole && (buffer == GF_ON_DEPTH || clear->stencil_mask == 255)) {
        replace(machine, &past->last[buffer], NULL);
        past->is_cleared[buffer] = true;
        past->depth = buffer == GF_ON_DEPTH ? clear->depth : past->depth;
        past->stencil = buffer == GF_ON_STENCIL ? clear->stencil : past->stencil;
        return GF_OK;
    }
    gf_fixed_state state = {.depth_test = buffer == GF_ON_DEPTH, .stencil_test = buffer == GF_ON_STENCIL};
    GF_TRY(gf_history_attach(machine, color, depth, &state, error));
    gf_recorded_step *step;
    if (!color)
        return GF_OK;
    GF_TRY(create_step(machine, color, 0, &step, error));
    set_fill_buffer(step, buffer, clear->depth, clear->stencil, clear->stencil_mask);
    step->draw.state.masked_channels = GF_CHANNEL_ALL;
    step->draw.state.scissor_test = !is_whole;
    step->draw.state.scissor = clear->scissor;
    gf_step_add(machine, step, color, depth);
    return GF_OK;
}

gf_status gf_history_clear(gf_machine *machine, const gf_clear_call *clear, const float levels[4], gf_gl_surface *color,
                           gf_gl_surface *depth, gf_error *error)
{
    if (depth && clear->clears_depth)
        GF_TRY(clear_buffer(machine, clear, color, depth, GF_ON_DEPTH, error));
    if (depth && clear->stencil_mask)
        GF_TRY(clear_buffer(machine, clear, color, depth, GF_ON_STENCIL, error));
    if (!clear->clears_color)
        return GF_OK;
    gf_recorded_step *step;
    gf_range range = GF_ANY_COLOR;
    for (int channel = 0; levels && channel < 4; channel++) {
        double level = 255.0 * gf_clamp_float(levels[channel], 0, 1);
        range[GF_LOW + channel] = gf_level_below(level);
        range[GF_HIGH + channel] = gf_level_above(level);
    }
    GF_TRY(gf_step_begin(machine, color, 0, &step, error));
    set_fill_color(step, color, range);
    step->draw.state.masked_channels = clear->masked_channels & gf_format_channels(&color->format);
    step->draw.state.scissor_test = !gf_clear_covers(clear, color);
    step->draw.state.scissor = clear->scissor;
    gf_status status = levels ? GF_OK : gf_step_make_unknown(machine, step, GF_SRGB_REASON, error);
    gf_step_add(machine, step, color, NULL);
    return status;
}

gf_status gf_history_copy(gf_machine *machine, gf_gl_surface *from, gf_gl_surface *to, const gf_copied_box *box,
                          gf_error *error)
{
    if (to->depth) {
        gf_history_forget(machine, to);
        return GF_OK;
    }
    if (from->beyond.right)
        GF_TRY(cover_beyond(machine, from, error));
    gf_recorded_step *step;
    GF_TRY(gf_step_begin(machine, to, 6, &step, error));
    cover_box(step, from, box);
    gf_status status = box->is_converted ? gf_step_make_unknown(machine, step, GF_SRGB_REASON, error)
                                         : sample_surface(machine, step, from, error);
    uint32_t base = to->format.base;
    if (status == GF_OK && base != GL_RGBA && base != GL_RGB)
        status = gf_step_make_unknown(machine, step, "a copy into a texture that is neither RGB nor RGBA", error);
    bool covers_all = step->view.width == to->width && step->view.height == to->height;
    if (status == GF_OK && covers_all && from != to)
        status = start_over(machine, to, NULL, error);
    gf_step_add(machine, step, to, NULL);
    return status;
}
