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

static void print_source(gf_buffer *out, const gf_watched_pixel *read)
{
    if (read->texture)
        gf_buffer_printf(out, "texture %" PRIu32, read->texture);
    else
        gf_buffer_add_text(out, "the copy's source");
}

static bool is_blamed(const gf_causes *causes, const char *name)
{
    for (size_t i = 0; causes && i < causes->count; i++)
        if (strcmp(causes->items[i].kind, "uniform") == 0 &&
            strcmp(strchr(causes->items[i].subject, ':') + 1, name) == 0)
            return true;
    return false;
}

static void print_call(gf_buffer *out, const gf_drawn *drawn, bool has_uniforms, const gf_causes *causes)
{
    const gf_glsl_program *program = drawn->program;
    gf_buffer_printf(out, "call %" PRIu64 " (%s)", drawn->call->number, drawn->call->function->name);
    print_label(out, " in ", drawn->group);
    if (!program)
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
    for (size_t i = 0; i < program->uniform_count; i++) {
        const gf_glsl_uniform *uniform = &program->uniforms[i];
        if (!uniform->is_read || !(has_uniforms || is_blamed(causes, uniform->name)))
            continue;
        gf_buffer_printf(out, "%s%s = ", has_uniforms ? "\n        " : ", with ", uniform->name);
        gf_uniform_write(out, uniform, drawn->words + uniform->offset, MOST_VALUES_PRINTED);
    }
}

static void write_call(gf_buffer *out, const gf_drawn *drawn)
{
    const gf_glsl_program *program = drawn->program;
    gf_buffer_printf(out, "{\"kind\":\"%s\",\"call\":%" PRIu64, kinds[drawn->kind], drawn->call->number);
    gf_json_write_text_member(out, "function", drawn->call->function->name);
    gf_json_write_text_member(out, "group", *drawn->group ? drawn->group : NULL);
    if (!program)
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
    if (history->form == GF_HISTORY_TOP || history->frame != history->call_frame) {
        gf_buffer_truncate(out, 0);
        history->read_count = 0;
        history->frame = history->call_frame;
    }
    if (history->form != GF_HISTORY_TOP)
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

static void add_read(gf_call_history *history, gf_watched_pixel read)
{
    if (history->form == GF_HISTORY_TEXT) {
        gf_buffer_printf(&history->steps, "\n        reads pixel %d,%d of ", read.x, read.y);
        print_source(&history->steps, &read);
    }
    const gf_watched_pixel *last = &history->reads[history->read_count ? history->read_count - 1 : 0];
    if (history->read_count && last->serial == read.serial && last->call == read.call && last->x == read.x &&
        last->y == read.y)
        return;
    if (history->read_count == GF_MOST_FOLLOWED)
        memmove(history->reads, history->reads + 1, --history->read_count * sizeof read);
    history->reads[history->read_count++] = read;
}

static void add_tap(void *context, int sampler, int column, int row)
{
    gf_call_history *history = context;
    if (!history->sampled[sampler].serial || history->tap_count == GF_MOST_TAPS)
        return;
    history->taps[history->tap_count].sampler = sampler;
    history->taps[history->tap_count].x = column;
    history->taps[history->tap_count++].y = row;
}

/* One for each target: the middle of its taps, which in a blur is mostly the centre. */
static void add_tapped_reads(gf_call_history *history, size_t tap_count)
{
    for (int sampler = 0; sampler < GF_MAX_SAMPLERS; sampler++) {
        size_t own[GF_MOST_TAPS], count = 0;
        for (size_t i = 0; i < tap_count; i++)
            if (history->taps[i].sampler == sampler)
                own[count++] = i;
        if (!count)
            continue;
        gf_watched_pixel read = history->sampled[sampler];
        read.x = history->taps[own[count / 2]].x;
        read.y = history->taps[own[count / 2]].y;
        add_read(history, read);
    }
}

static void add_fragment(void *context, size_t number, bool is_clear, size_t triangle, const gf_fragment *fragment)
{
    (void)number;
    gf_call_history *history = context;
    size_t tap_count = history->tap_count, shown_channels = history->pixel.serial ? 4 : 3;
    history->tap_count = 0;
    bool is_top = history->form == GF_HISTORY_TOP;
    if (is_top && history->steps.size && memcmp(&fragment->before, &fragment->after, shown_channels) == 0)
        return;
    begin_step(history);
    if (!is_top)
        (history->form == GF_HISTORY_JSON ? write_fragment : print_fragment)(&history->steps, is_clear, triangle,
                                                                             fragment);
    if (fragment->result == GF_FRAGMENT_DRAWN)
        add_tapped_reads(history, tap_count);
}

/* A copy makes no fragments. Here y is from the bottom. */
static void add_copy(gf_call_history *history, const gf_drawn *drawn, int x, int y)
{
    const gf_viewport *box = &drawn->area;
    if (x < box->x || x - box->x >= box->width || y < box->y || y - box->y >= box->height)
        return;
    begin_step(history);
    gf_buffer_add_text(&history->steps, history->form == GF_HISTORY_JSON ? "}" : ", a copy");
    add_read(history, (gf_watched_pixel){(int)(drawn->source_start[0] + (x + 0.5) * drawn->source_step[0]),
                                         (int)(drawn->source_start[1] + (y + 0.5) * drawn->source_step[1]),
                                         drawn->source_serial, drawn->call->number, 0});
}

static bool may_touch(const gf_call_history *history, const gf_drawn *drawn)
{
    const gf_watched_pixel *pixel = &history->pixel;
    const gf_image *image = drawn->target->color;
    if (pixel->serial)
        return drawn->serial == pixel->serial && drawn->call->number < pixel->call && pixel->x < image->width &&
               pixel->y < image->height;
    return drawn->frame == history->frame && drawn->target->is_window && image && pixel->x < image->width &&
           pixel->y < image->height;
}

gf_status gf_call_history_add(gf_call_history *history, gf_pipeline *pipeline, const gf_drawn *drawn, gf_error *error)
{
    bool was_watching = history->is_watching;
    if (!(history->is_watching = may_touch(history, drawn)))
        return was_watching ? gf_pipeline_set_watch(pipeline, NULL, error) : GF_OK;
    const gf_image *image = drawn->target->color;
    const gf_watched_pixel *pixel = &history->pixel;
    int y = pixel->serial ? pixel->y : image->height - 1 - pixel->y;
    gf_pipeline_watch watch = {image,        pixel->x, drawn->target->is_window ? image->height - 1 - y : y,
                               add_fragment, history,  NULL};
    for (size_t i = 0; drawn->program && i < drawn->program->sampler_count; i++) {
        const gf_drawn_texture *each = &drawn->textures[i];
        history->sampled[i] =
            (gf_watched_pixel){0, 0, each->is_drawn ? each->serial : 0, drawn->call->number, each->name};
        watch.on_texel = each->is_drawn ? add_tap : watch.on_texel;
    }
    GF_TRY(gf_pipeline_set_watch(pipeline, &watch, error));
    gf_buffer_truncate(&history->call, 0);
    history->call_frame = drawn->frame;
    history->is_call_printed = false;
    if (history->form == GF_HISTORY_JSON)
        write_call(&history->call, drawn);
    else
        print_call(&history->call, drawn, history->form == GF_HISTORY_TEXT, history->causes);
    if (drawn->kind == GF_DRAWN_COPY)
        add_copy(history, drawn, pixel->x, y);
    return gf_buffer_status(&history->call, error);
}

gf_status gf_call_history_print_target(const gf_call_history *history, gf_buffer *targets, gf_error *error)
{
    const gf_watched_pixel *pixel = &history->pixel;
    const char *steps = gf_buffer_text(&history->steps);
    if (history->form == GF_HISTORY_JSON) {
        gf_buffer_printf(targets, "%s{\"call\":%" PRIu64, targets->size ? "," : "", pixel->call);
        if (pixel->texture)
            gf_json_write_number_member(targets, "texture", pixel->texture);
        gf_buffer_printf(targets, ",\"frame\":%d,\"pixel\":[%d,%d],\"history\":[%s]}", history->frame, pixel->x,
                         pixel->y, steps);
    } else if (history->form == GF_HISTORY_TEXT) {
        gf_buffer_printf(targets, "\nframe %d, pixel %d,%d of ", history->frame, pixel->x, pixel->y);
        print_source(targets, pixel);
        gf_buffer_printf(targets, ", before call %" PRIu64 "%s\n", pixel->call,
                         *steps ? steps : "\n    no call has touched it");
    } else if (*steps) {
        gf_buffer_printf(targets, "; what that read was drawn by %s", steps);
    }
    GF_TRY(gf_buffer_status(targets, error));
    return gf_buffer_status(&history->steps, error);
}

gf_status gf_call_history_print(const gf_call_history *history, gf_color color, const char *targets, gf_buffer *out,
                                gf_error *error)
{
    const gf_watched_pixel *pixel = &history->pixel;
    const char *steps = gf_buffer_text(&history->steps);
    if (history->form == GF_HISTORY_TOP) {
        gf_buffer_printf(out, "%s%s", *steps ? steps : "no call of this frame", targets);
    } else if (history->form == GF_HISTORY_JSON) {
        gf_buffer_printf(out, "{\"frame\":%d,\"pixel\":[%d,%d],\"history\":[%s]", history->frame, pixel->x, pixel->y,
                         steps);
        write_color(out, "color", color);
        gf_buffer_printf(out, ",\"targets\":[%s]}\n", targets);
    } else {
        gf_buffer_printf(out, "frame %d, pixel %d,%d%s", history->frame, pixel->x, pixel->y,
                         *steps ? steps : "\n    no call of this frame touched it");
        print_color(out, "\nfinal colour ", color);
        gf_buffer_printf(out, "\n%s", targets);
    }
    return gf_buffer_status(&history->steps, error);
}

void gf_call_history_free(gf_call_history *history)
{
    gf_buffer_free(&history->steps);
    gf_buffer_free(&history->call);
}
