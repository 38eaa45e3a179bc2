#include "base/digits.h"
#include "cli/scene_flags.h"
#include "tools/explain/pixel_history.h"
#include "tools/output/terminal.h"

typedef struct query {
    int x, y;
    bool json;
} query;

static gf_status read_pixel(const gf_arguments *arguments, query *asked, gf_error *error)
{
    const char *typed = gf_option_text(arguments, "--pixel"), *at = typed;
    if (!typed)
        return gf_fail_usage(arguments, error, "--pixel must say which pixel to explain");
    bool has_x = gf_scan_count(&at, &asked->x) && *at == ',';
    at += has_x ? 1 + strspn(at + 1, " ") : 0;
    if (!has_x || !gf_scan_count(&at, &asked->y) || *at)
        return gf_fail(error, GF_ERROR_ARGUMENT, "--pixel must be X,Y from the top left, as in 240,160; not \"%s\"",
                       typed);
    return GF_OK;
}

static gf_status explain_frame(const query *asked, gf_source *source, int frame, gf_error *error)
{
    gf_buffer text = {0};
    gf_status status = gf_explain_pixel(source, frame, asked->x, asked->y, asked->json, &text, error);
    if (status == GF_OK)
        status = gf_print_result(&text, error);
    gf_buffer_free(&text);
    return status;
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    query asked = {.json = gf_option_given(arguments, "--json")};
    GF_TRY(read_pixel(arguments, &asked, error));
    gf_renderer_desc renderer;
    GF_TRY(gf_flags_renderer(arguments, &renderer, error));
    if (renderer.backend != GF_BACKEND_CPU)
        return gf_fail(error, GF_ERROR_ARGUMENT, "--backend: only the CPU can tell a pixel's history");
    gf_source *source;
    GF_TRY(gf_flags_open_source(arguments, arguments->operands[0], &source, error));
    gf_frame_list frames = {0};
    gf_status status = gf_flags_frames(arguments, source, "all", &frames, error);
    for (size_t i = 0; status == GF_OK && i < frames.count; i++)
        status = explain_frame(&asked, source, frames.numbers[i], error);
    gf_frame_list_free(&frames);
    gf_source_close(source);
    return status;
}

static const gf_option options[] = {
    {"--pixel", "X,Y", "the pixel, counted from the picture's top left", 0},
    {"--json", NULL, "print a line of JSON for each frame", 0},
    {0},
};

const gf_command gf_command_explain = {
    .name = "explain",
    .summary = "list every draw that touched one pixel",
    .usage = "SCENE --frames N --pixel X,Y",
    .description = "Lists every draw that touched the pixel, those that failed the depth test too: the node, the grid "
                   "cell or bones, the triangle, the texcoord, the depth, and the colour before and after. For a grid, "
                   "it also gives the history of each texel that was read from its off-screen target. For a game or a "
                   "GL trace, it gives each call's number, program, textures and uniforms.",
    .example = "goldframe explain golden/effect-twirl --frames 45 --pixel 240,160",
    .options = options,
    .shared = GF_FLAGS_ALL,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
