#include "base/shell.h"
#include "cli/scene_flags.h"
#include "tools/new_case.h"

#include <stdio.h>

static gf_status write_case(const gf_source *source, const char *folder, gf_error *error)
{
    if (source->kind != GF_SOURCE_FILE && !source->options.override_count)
        return gf_new_case_of_template(source, folder, error);
    gf_scene *scene;
    GF_TRY(gf_source_load(source, NULL, &scene, error));
    gf_status status = gf_new_case_of_scene(scene, NULL, 0, folder, error);
    gf_scene_destroy(scene);
    return status;
}

static void print_next_steps(const gf_arguments *arguments, const char *folder)
{
    static const char *const steps[][2] = {
        {"tune", "try values live"},
        {"check --update", "draw its goldens"},
    };
    printf("Wrote a case in %s. Next:\n", folder);
    for (size_t i = 0; i < GF_COUNT(steps); i++) {
        gf_buffer command = {0};
        gf_shell_add_word(&command, arguments->program);
        gf_buffer_printf(&command, " %s", steps[i][0]);
        gf_shell_add_path(&command, folder);
        printf("  %s  # %s\n", gf_buffer_text(&command), steps[i][1]);
        gf_buffer_free(&command);
    }
}

static gf_status init(const gf_arguments *arguments, gf_source *source, gf_arena *arena, gf_error *error)
{
    GF_TRY(gf_flags_open_source(arguments, arguments->operands[0], source, error));
    const char *folder = arguments->operand_count > 1 ? arguments->operands[1] : gf_new_case_name(arena, source);
    if (!folder)
        return gf_fail_memory(error);
    GF_TRY(write_case(source, folder, error));
    print_next_steps(arguments, folder);
    return GF_OK;
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    gf_source source;
    gf_arena arena = {0};
    gf_status status = init(arguments, &source, &arena, error);
    gf_source_close(&source);
    gf_arena_free(&arena);
    return status;
}

const gf_command gf_command_init = {
    .name = "init",
    .summary = "write a case to start from",
    .usage = "NAME [DIR] [OPTIONS]",
    .description = "Writes DIR/scene.json, with a comment on each key, and copies the pictures beside it. NAME is any "
                   "SCENE, and DIR is by default named after it. No file is replaced. With --set, or from a scene "
                   "file, there are no comments.",
    .example = "goldframe init Ripple3D golden/splash --image mine.png\ngoldframe init hero.glb golden/hero",
    .shared = GF_FLAGS_SCENE,
    .min_operands = 1,
    .max_operands = 2,
    .run = run,
};
