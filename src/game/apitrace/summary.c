#include "game/apitrace/summary.h"

#include "base/words.h"
#include "file/json/json_write.h"
#include "game/apitrace/player.h"
#include "game/apitrace/source.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

typedef struct program_use {
    uint64_t hash;
    uint32_t name;
    size_t draws;
    const char *label, *uniforms; /* the second is the items of a JSON list */
} program_use;

typedef struct summary {
    int frames, frames_drawn, width, height;
    size_t counts[GF_DRAWN_COPY + 1];
    uint64_t last_call;
    program_use *programs;
    size_t program_count, program_capacity;
    gf_buffer warnings; /* the items of a JSON list */
    gf_error refusal;
    gf_arena arena;
} summary;

static void add_item(gf_buffer *list, const char *text)
{
    gf_buffer_add_text(list, list->size ? ", " : "");
    gf_json_write_string(list, text);
}

static void note_warning(void *context, const char *text)
{
    add_item(&((summary *)context)->warnings, text);
}

static gf_status add_program(summary *self, const gf_drawn *drawn, gf_error *error)
{
    gf_buffer names = {0};
    for (size_t i = 0; i < drawn->program->uniform_count; i++)
        if (strncmp(drawn->program->uniforms[i].name, "gl_", 3) != 0 &&
            (drawn->program_name || drawn->program->uniforms[i].base < GF_GLSL_SAMPLER_2D))
            add_item(&names, drawn->program->uniforms[i].name);
    program_use use = {drawn->program_hash, drawn->program_name, 1,
                       drawn->program_label ? gf_arena_string(&self->arena, drawn->program_label) : NULL,
                       names.failed ? NULL : gf_arena_string(&self->arena, gf_buffer_text(&names))};
    gf_buffer_free(&names);
    if (!use.uniforms || !GF_RESERVE(self->programs, self->program_capacity, self->program_count + 1))
        return gf_fail_memory(error);
    self->programs[self->program_count++] = use;
    return GF_OK;
}

static gf_status note_draw(void *context, const gf_drawn *drawn, gf_error *error)
{
    summary *self = context;
    /* Instances, and the buffers of one clear, are told apart. */
    if (drawn->call->number == self->last_call)
        return GF_OK;
    self->last_call = drawn->call->number;
    self->counts[drawn->kind]++;
    if (drawn->kind != GF_DRAWN_DRAW)
        return GF_OK;
    /* Fixed function has a text for each combination of its state, but is one program to the game. */
    for (size_t i = 0; i < self->program_count; i++) {
        if (self->programs[i].name == drawn->program_name &&
            (!drawn->program_name || self->programs[i].hash == drawn->program_hash)) {
            self->programs[i].draws++;
            return GF_OK;
        }
    }
    return add_program(self, drawn, error);
}

static gf_status play(summary *self, const char *path, gf_error *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return gf_fail_errno(error, errno, path, "open");
    gf_machine_options options = {.hooks = {.context = self, .on_draw = note_draw, .warn = note_warning}};
    gf_player player;
    gf_status status = gf_player_init(&player, gf_byte_source_of_descriptor(&file), &options, error);
    const gf_image *window;
    while (status == GF_OK && (status = gf_player_next(&player, &window, error)) == GF_OK && window) {
        self->frames_drawn++;
        self->width = window->width;
        self->height = window->height;
    }
    if (status == GF_OK && gf_apitrace_is_cut(player.reader))
        note_warning(self, "the trace is cut short");
    gf_player_free(&player);
    close(file);
    if (status != GF_ERROR_UNAVAILABLE)
        return status;
    self->refusal = *error;
    return GF_OK;
}

static void print_text(const summary *self, const char *path, gf_buffer *out)
{
    gf_buffer_printf(out, "%s: apitrace, %d frame%s", path, self->frames, gf_plural(self->frames));
    if (self->frames_drawn)
        gf_buffer_printf(out, " of %dx%d", self->width, self->height);
    gf_buffer_printf(out, "\n\ndraws: %zu\nclears: %zu\ncopies: %zu\n\nprograms: %zu\n", self->counts[GF_DRAWN_DRAW],
                     self->counts[GF_DRAWN_CLEAR], self->counts[GF_DRAWN_COPY], self->program_count);
    for (const program_use *use = self->programs; use && use < self->programs + self->program_count; use++) {
        gf_buffer_printf(out, "  %3u%s", (unsigned)use->name, use->label ? "  " : use->name ? "" : " (fixed function)");
        if (use->label)
            gf_json_write_string(out, use->label);
        gf_buffer_printf(out, ": %zu draw%s%s%s\n", use->draws, gf_plural((int64_t)use->draws),
                         use->uniforms[0] ? ", with the uniforms " : "", use->uniforms);
    }
    if (self->warnings.size)
        gf_buffer_printf(out, "\nwarnings: %s\n", self->warnings.data);
    if (self->refusal.status != GF_OK)
        gf_buffer_printf(out, "\nrefused after %d frame%s: %s\n", self->frames_drawn, gf_plural(self->frames_drawn),
                         self->refusal.message);
}

static void print_json(const summary *self, gf_buffer *out)
{
    gf_buffer_printf(out,
                     "{\"version\":1,\"format\":\"apitrace\",\"frames\":%d,\"frames_drawn\":%d,\"size\":[%d,%d],"
                     "\"draws\":%zu,\"clears\":%zu,\"copies\":%zu,\"programs\":[",
                     self->frames, self->frames_drawn, self->width, self->height, self->counts[GF_DRAWN_DRAW],
                     self->counts[GF_DRAWN_CLEAR], self->counts[GF_DRAWN_COPY]);
    for (const program_use *use = self->programs; use && use < self->programs + self->program_count; use++) {
        gf_json_write_comma(out);
        gf_buffer_printf(out, "{\"name\":%u,\"draws\":%zu,\"uniforms\":[%s],\"label\":", (unsigned)use->name,
                         use->draws, use->uniforms);
        gf_json_write_string(out, use->label);
        gf_buffer_add_text(out, "}");
    }
    gf_buffer_printf(out, "],\"warnings\":[%s],\"refusal\":", gf_buffer_text(&self->warnings));
    gf_json_write_string(out, self->refusal.status != GF_OK ? self->refusal.message : NULL);
    gf_buffer_add_text(out, "}\n");
}

gf_status gf_apitrace_summarize(const char *path, bool as_json, gf_buffer *out, gf_error *error)
{
    gf_source *source;
    GF_TRY(gf_apitrace_source_open(path, &(gf_source_options){0}, &source, error));
    summary self = {.frames = source->frame_count, .last_call = UINT64_MAX};
    gf_source_close(source);
    gf_status status = play(&self, path, error);
    if (status == GF_OK)
        status = gf_buffer_status(&self.warnings, error);
    if (status != GF_OK)
        gf_error_file(error, path);
    else if (as_json)
        print_json(&self, out);
    else
        print_text(&self, path, out);
    gf_buffer_free(&self.warnings);
    gf_free(self.programs);
    gf_arena_free(&self.arena);
    return status;
}
