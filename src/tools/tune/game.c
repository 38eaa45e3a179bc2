#include "tools/tune/game.h"

#include "file/io/shell.h"
#include "file/json/json_read.h"
#include "file/json/json_write.h"
#include "game/inspect/inspector.h"
#include "tools/open/open.h"

gf_status gf_tune_game_open(gf_tune_game *game, gf_error *error)
{
    GF_TRY(gf_source_open(game->path, &game->options, &game->source, error));
    if (!gf_inspector_of(game->source))
        return gf_fail_no_list(game->source, error);
    gf_frame first;
    GF_TRY(gf_source_read(game->source, 0, &first, error));
    game->options.warn = NULL;
    return GF_OK;
}

void gf_tune_game_close(gf_tune_game *game)
{
    gf_source_close(game->source);
    gf_buffer_free(&game->command);
}

/* The page's values come after those of the command line, and so win. */
static gf_status read_sets(gf_arena *arena, const gf_json *sets, gf_source_options *options, gf_error *error)
{
    GF_TRY(gf_json_expect(sets, "sets", GF_JSON_ARRAY, error));
    const char **all = gf_arena_alloc(arena, options->override_count + gf_json_count(sets), sizeof *all);
    if (!all)
        return gf_fail_memory(error);
    for (size_t i = 0; i < options->override_count; i++)
        all[i] = options->overrides[i];
    for (size_t i = 0; i < gf_json_count(sets); i++)
        GF_TRY(gf_json_as_string(&sets->items[i], "sets", &all[options->override_count++], error));
    options->overrides = all;
    return GF_OK;
}

static gf_status reopen(gf_tune_game *game, const gf_source_options *options, gf_error *error)
{
    gf_buffer command = {0};
    gf_shell_add_path(&command, game->program);
    gf_shell_add_word(&command, "render");
    gf_shell_add_path(&command, game->path);
    for (size_t i = 0; i < options->override_count; i++)
        gf_shell_add_option(&command, "--set", options->overrides[i]);
    bool is_same = game->source && strcmp(gf_buffer_text(&command), gf_buffer_text(&game->command)) == 0;
    gf_buffer_free(&game->command);
    game->command = command;
    if (is_same)
        return GF_OK;
    gf_source_close(game->source);
    game->source = NULL;
    GF_TRY(gf_buffer_status(&command, error));
    return gf_source_open(game->path, options, &game->source, error);
}

static void write_uniforms(gf_buffer *out, const gf_uniforms *uniforms)
{
    gf_buffer_add_text(out, ",\"uniforms\":[");
    for (size_t i = 0; i < uniforms->known_count; i++) {
        const gf_glsl_uniform *uniform = &uniforms->known[i].uniform;
        if (!uniform->is_read)
            continue;
        gf_json_write_comma(out);
        gf_buffer_add_text(out, "{");
        gf_json_write_text_member(out, "name", uniform->name);
        gf_json_write_text_member(out, "type",
                                  uniform->base == GF_GLSL_FLOAT  ? "float"
                                  : uniform->base == GF_GLSL_BOOL ? "bool"
                                                                  : "int");
        gf_json_write_key(out, "value");
        gf_uniform_write(out, uniform, uniforms->known[i].words, SIZE_MAX);
        gf_buffer_add_text(out, "}");
    }
    gf_buffer_add_text(out, "]");
}

gf_status gf_tune_game_view(gf_tune_game *game, gf_arena *arena, const gf_json *request, gf_buffer *out,
                            gf_error *error)
{
    gf_source_options options = game->options;
    GF_TRY(read_sets(arena, gf_json_find(request, "sets"), &options, error));
    GF_TRY(reopen(game, &options, error));
    gf_source *source = game->source;
    gf_inspector *inspector = gf_inspector_of(source);
    if (!inspector)
        return gf_fail_no_list(source, error);
    /* A first frame is often blank. */
    int number = source->frame_count > 1;
    GF_TRY(gf_json_as_int(GF_KEY(request, "frame"), 0, source->frame_count - 1, &number, error));

    gf_uniforms uniforms = {0};
    gf_frame frame;
    gf_status status = gf_inspector_list(inspector, number, &frame, &uniforms, error);
    if (status == GF_OK) {
        gf_buffer_printf(out, "{\"frame\":%d,\"frames\":%d,\"width\":%d,\"height\":%d", number, source->frame_count,
                         frame.image->width, frame.image->height);
        gf_json_write_text_member(out, "name", game->path);
        gf_json_write_text_member(out, "command", gf_buffer_text(&game->command));
        write_uniforms(out, &uniforms);
        gf_buffer_add_text(out, "}\n");
        gf_buffer_add(out, frame.image->pixels, gf_image_bytes(frame.image));
    }
    gf_uniforms_free(&uniforms);
    return status;
}
