#include "base/digits.h"
#include "cli/scene_flags.h"
#include "tools/story.h"
#include "tools/terminal.h"

typedef struct question {
    int x, y;
    bool json;
    gf_draw_list *list;
} question;

static gf_status read_pixel(const gf_arguments *arguments, question *asked, gf_error *error)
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

static gf_status explain_frame(const question *asked, gf_scene *scene, int frame, gf_error *error)
{
    GF_TRY(gf_scene_draw(scene, frame, asked->list, error));
    gf_arena arena = {0};
    gf_buffer text = {0};
    gf_story story;
    gf_status status = gf_story_of(&arena, asked->list, asked->x, asked->y, &story, error);
    if (status == GF_OK) {
        (asked->json ? gf_story_print_json : gf_story_print)(&text, &story, frame);
        status = text.failed ? gf_fail_memory(error) : gf_write_stdout(text.data, text.size, error);
    }
    gf_buffer_free(&text);
    gf_arena_free(&arena);
    return status;
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    question asked = {.json = gf_option_given(arguments, "--json")};
    GF_TRY(read_pixel(arguments, &asked, error));
    gf_renderer_desc renderer;
    GF_TRY(gf_flags_renderer(arguments, &renderer, error));
    if (renderer.backend != GF_BACKEND_CPU)
        return gf_fail(error, GF_ERROR_ARGUMENT, "--backend: only the CPU can tell a pixel's history");
    gf_scene *scene;
    GF_TRY(gf_flags_open_scene(arguments, arguments->operands[0], &scene, error));
    gf_frame_list frames = {0};
    gf_status status = gf_flags_frames(arguments, scene, "all", &frames, error);
    if (status == GF_OK)
        status = gf_draw_list_create(&asked.list, error);
    for (size_t i = 0; status == GF_OK && i < frames.count; i++)
        status = explain_frame(&asked, scene, frames.numbers[i], error);
    gf_draw_list_destroy(asked.list);
    gf_frame_list_free(&frames);
    gf_scene_destroy(scene);
    return status;
}

static const gf_option options[] = {
    {"--pixel", "X,Y", "the pixel, counted from the picture's top left", 0},
    {"--json", NULL, "print a line of JSON for each frame", 0},
    {0},
};

const gf_command gf_command_explain = {
    .name = "explain",
    .summary = "tell the history of one pixel",
    .usage = "SCENE --frames N --pixel X,Y",
    .description = "Lists every draw that touched the pixel, those that failed the depth test too: the node, the grid "
                   "cell or bones, the triangle, the texcoord, the depth, and the colour before and after. Where a "
                   "grid shows its grab, the history of the grab's texels is told inside.",
    .example = "goldframe explain golden/effect-twirl --frames 45 --pixel 240,160",
    .options = options,
    .shared = GF_FLAGS_ALL,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
