#include "game/inspect/history.h"

#include "file/io/number.h"
#include "file/json/json_write.h"
#include "game/inspect/uniforms.h"

#include <inttypes.h>

enum { MOST_VALUES_PRINTED = 16 };

static const char *const kinds[] = {[GF_DRAWN_DRAW] = "draw", [GF_DRAWN_CLEAR] = "clear", [GF_DRAWN_COPY] = "copy"};

static void print_label(gf_buffer *out, const char *before, const char *label)
{
    if (!label || !*label)
        return;
    gf_buffer_add_text(out, before);
    gf_json_write_string(out, label);
}

static void print_texture(gf_buffer *out, const gf_drawn_texture *texture)
{
    gf_buffer_printf(out, "texture %" PRIu32, texture->name);
    print_label(out, " ", texture->label);
    gf_buffer_add_text(out, texture->is_drawn ? ", an off-screen target" : "");
}

static void print_call(gf_buffer *out, const gf_drawn *drawn, bool has_uniforms)
{
    const gf_glsl_program *program = drawn->program;
    gf_buffer_printf(out, "call %" PRIu64 " (%s)", drawn->call->number, drawn->call->function->name);
    print_label(out, " in ", drawn->group);
    if (drawn->kind != GF_DRAWN_DRAW)
        return;
    gf_buffer_printf(out, ", program %" PRIu32, drawn->program_name);
    print_label(out, " ", drawn->program_label);
    for (size_t i = 0; i < program->sampler_count; i++) {
        if (has_uniforms)
            gf_buffer_printf(out, "\n        %s = ", drawn->textures[i].sampler);
        else
            gf_buffer_add_text(out, ", ");
        print_texture(out, &drawn->textures[i]);
    }
    for (size_t i = 0; has_uniforms && i < program->uniform_count; i++) {
        const gf_glsl_uniform *uniform = &program->uniforms[i];
        if (!uniform->is_read)
            continue;
        gf_buffer_printf(out, "\n        %s = ", uniform->name);
        gf_uniform_write(out, uniform, drawn->words + uniform->offset, MOST_VALUES_PRINTED);
    }
}

static void write_call(gf_buffer *out, const gf_drawn *drawn)
{
    const gf_glsl_program *program = drawn->program;
    gf_buffer_printf(out, "{\"kind\":\"%s\",\"call\":%" PRIu64, kinds[drawn->kind], drawn->call->number);
    gf_json_write_text_member(out, "function", drawn->call->function->name);
    gf_json_write_text_member(out, "group", *drawn->group ? drawn->group : NULL);
    if (drawn->kind != GF_DRAWN_DRAW)
        return;
    gf_json_write_number_member(out, "program", drawn->program_name);
    gf_json_write_text_member(out, "label", drawn->program_label);
    gf_buffer_add_text(out, ",\"textures\":{");
    for (size_t i = 0; i < program->sampler_count; i++) {
        const gf_drawn_texture *each = &drawn->textures[i];
        gf_json_write_key(out, each->sampler);
        gf_buffer_printf(out, "{\"texture\":%" PRIu32 ",\"drawn\":%s", each->name, each->is_drawn ? "true" : "false");
        gf_json_write_text_member(out, "label", each->label);
        gf_buffer_add_text(out, "}");
    }
    gf_buffer_add_text(out, "},\"uniforms\":{");
    for (size_t i = 0; i < program->uniform_count; i++) {
        const gf_glsl_uniform *uniform = &program->uniforms[i];
        if (!uniform->is_read)
            continue;
        gf_json_write_key(out, uniform->name);
        gf_uniform_write(out, uniform, drawn->words + uniform->offset, SIZE_MAX);
    }
    gf_buffer_add_text(out, "}");
}

static void print_color(gf_buffer *out, const char *before, gf_color color)
{
    gf_buffer_printf(out, "%s(%d, %d, %d, %d)", before, color.r, color.g, color.b, color.a);
}

static void write_color(gf_buffer *out, const char *key, gf_color color)
{
    gf_buffer_printf(out, ",\"%s\":[%d,%d,%d,%d]", key, color.r, color.g, color.b, color.a);
}

static void begin_step(gf_call_history *history)
{
    gf_buffer *out = &history->steps;
    if (history->form == GF_HISTORY_TEXT && history->is_call_printed)
        return;
    if (history->form == GF_HISTORY_TOP)
        gf_buffer_truncate(out, 0);
    else
        gf_buffer_add_text(out, history->form == GF_HISTORY_TEXT ? "\n    " : out->size ? "," : "");
    gf_buffer_add_text(out, gf_buffer_text(&history->call));
    history->is_call_printed = true;
}

static void print_fragment(gf_buffer *out, bool is_clear, size_t triangle, const gf_fragment *fragment)
{
    static const char *const failures[] = {[GF_FRAGMENT_FAILED_CUTOFF] = "failed the alpha test",
                                           [GF_FRAGMENT_FAILED_DEPTH] = "failed the depth test",
                                           [GF_FRAGMENT_FAILED_STENCIL] = "failed the stencil test",
                                           [GF_FRAGMENT_DISCARDED] = "discarded by the shader"};
    if (is_clear) {
        print_color(out, ": leaves ", fragment->after);
        return;
    }
    gf_buffer_printf(out, "\n        triangle %zu, depth %s", triangle,
                     gf_fixed_text((double)fragment->depth / GF_FARTHEST_DEPTH, 8).text);
    if (fragment->result == GF_FRAGMENT_DRAWN) {
        print_color(out, ", colour ", fragment->color);
        print_color(out, ": before ", fragment->before);
        print_color(out, ", after ", fragment->after);
    } else {
        gf_buffer_printf(out, ", %s", failures[fragment->result]);
        print_color(out, ": stays ", fragment->after);
    }
}

static void write_fragment(gf_buffer *out, bool is_clear, size_t triangle, const gf_fragment *fragment)
{
    if (!is_clear) {
        gf_json_write_number_member(out, "triangle", (double)triangle);
        gf_json_write_number_member(out, "depth", (double)fragment->depth / GF_FARTHEST_DEPTH);
        write_color(out, "fragment", fragment->color);
        gf_json_write_text_member(out, "fate", gf_fragment_result_name(fragment->result));
    }
    write_color(out, "before", fragment->before);
    write_color(out, "after", fragment->after);
    gf_buffer_add_text(out, "}");
}

static void add_fragment(void *context, size_t number, bool is_clear, size_t triangle, const gf_fragment *fragment)
{
    (void)number;
    gf_call_history *history = context;
    bool is_top = history->form == GF_HISTORY_TOP;
    if (is_top && history->steps.size && memcmp(&fragment->before, &fragment->after, 3) == 0)
        return;
    begin_step(history);
    if (!is_top)
        (history->form == GF_HISTORY_JSON ? write_fragment : print_fragment)(&history->steps, is_clear, triangle,
                                                                             fragment);
}

static bool covers(const gf_viewport *box, int x, int y)
{
    return x >= box->x && x - box->x < box->width && y >= box->y && y - box->y < box->height;
}

gf_status gf_call_history_add(gf_call_history *history, gf_pipeline *pipeline, const gf_drawn *drawn, gf_error *error)
{
    const gf_image *window = drawn->target->is_window ? drawn->target->color : NULL;
    if (!window || history->x >= window->width || history->y >= window->height)
        return GF_OK;
    GF_TRY(gf_pipeline_set_watch(pipeline, &(gf_pipeline_watch){window, history->x, history->y, add_fragment, history},
                                 error));
    gf_buffer_truncate(&history->call, 0);
    history->is_call_printed = false;
    if (history->form == GF_HISTORY_JSON)
        write_call(&history->call, drawn);
    else
        print_call(&history->call, drawn, history->form == GF_HISTORY_TEXT);
    /* A copy makes no fragments. */
    if (drawn->kind == GF_DRAWN_COPY && covers(&drawn->area, history->x, window->height - 1 - history->y)) {
        begin_step(history);
        gf_buffer_add_text(&history->steps, history->form == GF_HISTORY_JSON ? "}" : ", a copy");
    }
    return gf_buffer_status(&history->call, error);
}

gf_status gf_call_history_print(const gf_call_history *history, int frame, const gf_image *shown, gf_buffer *out,
                                gf_error *error)
{
    if (history->x >= shown->width || history->y >= shown->height)
        return gf_fail(error, GF_ERROR_ARGUMENT, "pixel %d,%d is outside the frame, which is %dx%d", history->x,
                       history->y, shown->width, shown->height);
    gf_color color;
    memcpy(&color, gf_image_at(shown, history->x, history->y), sizeof color);
    const char *steps = gf_buffer_text(&history->steps);
    if (history->form == GF_HISTORY_TOP) {
        gf_buffer_add_text(out, *steps ? steps : "no call of this frame");
    } else if (history->form == GF_HISTORY_JSON) {
        gf_buffer_printf(out, "{\"frame\":%d,\"pixel\":[%d,%d],\"history\":[%s]", frame, history->x, history->y, steps);
        write_color(out, "color", color);
        gf_buffer_add_text(out, "}\n");
    } else {
        gf_buffer_printf(out, "frame %d, pixel %d,%d%s", frame, history->x, history->y,
                         *steps ? steps : "\n    no call of this frame touched it");
        print_color(out, "\nfinal colour ", color);
        gf_buffer_add_text(out, "\n");
    }
    return gf_buffer_status(&history->steps, error);
}

void gf_call_history_free(gf_call_history *history)
{
    gf_buffer_free(&history->steps);
    gf_buffer_free(&history->call);
}
