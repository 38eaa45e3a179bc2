#include "cli/scene_flags.h"
#include "file/io/shell.h"
#include "tools/plugin/plugins.h"
#include "tools/plugin/starter.h"
#include "tools/template/new_case.h"

#include <stdio.h>

static gf_status write_case(const gf_scene_spec *spec, const char *folder, gf_error *error)
{
    if (spec->kind != GF_SPEC_FILE && !spec->options.override_count)
        return gf_new_case_of_template(spec, folder, error);
    gf_scene *scene;
    GF_TRY(gf_scene_spec_load(spec, NULL, &scene, error));
    gf_status status = gf_new_case_of_scene(scene, NULL, 0, folder, NULL, error);
    gf_scene_destroy(scene);
    return status;
}

/* The command names the plugins that are loaded, and `plugin` unless that is NULL. */
static void print_step(const gf_arguments *arguments, const char *step, const char *scene, const char *plugin,
                       const char *purpose)
{
    gf_buffer command = {0};
    gf_shell_add_word(&command, arguments->program);
    gf_buffer_printf(&command, " %s", step);
    gf_shell_add_path(&command, scene);
    gf_plugins_add_flags(&command);
    if (plugin) {
        gf_shell_add_word(&command, "--plugin");
        gf_shell_add_path(&command, plugin);
    }
    printf("  %s  # %s\n", gf_buffer_text(&command), purpose);
    gf_buffer_free(&command);
}

static gf_status init_plugin(const gf_arguments *arguments, gf_arena *arena, gf_error *error)
{
    const char *path = gf_option_text(arguments, "--plugin");
    if (!path)
        return gf_fail_usage(arguments, error, "an argument is missing");
    if (arguments->given_count > 1 || arguments->operand_count > 1)
        return gf_fail_usage(arguments, error, "to write a plugin, give --plugin FILE.c alone");
    gf_starter starter;
    GF_TRY(gf_starter_write(arena,
                            *path                      ? path
                            : arguments->operand_count ? arguments->operands[0]
                                                       : "my_effect.c",
                            &starter, error));
    printf("Wrote the effect %s in %s. Next:\n  %s  # build it\n", starter.effect, starter.source, starter.build_line);
    print_step(arguments, "tune", starter.effect, starter.library, "try values live; a new build shows at once");
    print_step(arguments, "init", starter.effect, starter.library, "write a case");
    return GF_OK;
}

static gf_status init(const gf_arguments *arguments, gf_scene_spec *spec, gf_arena *arena, gf_error *error)
{
    GF_TRY(gf_flags_load_plugins(arguments, error));
    GF_TRY(gf_flags_open_spec(arguments, arguments->operands[0], spec, error));
    const char *folder = arguments->operand_count > 1 ? arguments->operands[1] : gf_new_case_name(arena, spec);
    if (!folder)
        return gf_fail_memory(error);
    GF_TRY(write_case(spec, folder, error));
    printf("Wrote a case in %s. Next:\n", folder);
    print_step(arguments, "tune", folder, NULL, "try values live");
    print_step(arguments, "check --update", folder, NULL, "draw its goldens");
    return GF_OK;
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    gf_scene_spec spec = {0};
    gf_arena arena = {0};
    const char *plugin = gf_option_text(arguments, "--plugin");
    bool wants_plugin = !arguments->operand_count || (plugin && !*plugin);
    gf_status status = wants_plugin ? init_plugin(arguments, &arena, error) : init(arguments, &spec, &arena, error);
    gf_scene_spec_close(&spec);
    gf_arena_free(&arena);
    return status;
}

static const gf_option options[] = {
    {"--plugin", "[FILE]", "with NAME, a plugin to load; without, the C file to write (default: my_effect.c)", 0},
    {0},
};

const gf_command gf_command_init = {
    .name = "init",
    .summary = "write a case, or a plugin, to start from",
    .usage = "NAME [DIR] [OPTIONS]\n--plugin [FILE.c]",
    .description = "Writes DIR/scene.json, with a comment on each key, and copies the pictures beside it. NAME is any "
                   "SCENE, and DIR is by default named after it. No file is replaced. With --set, or from a scene "
                   "file, there are no comments.\n"
                   "With --plugin and no NAME, writes the source of a plugin with an effect of your own, and prints "
                   "the line that builds it.",
    .example = "goldframe init Ripple3D golden/splash --image mine.png\ngoldframe init hero.glb golden/hero\n"
               "goldframe init --plugin swell.c",
    .options = options,
    .shared = GF_FLAGS_SCENE & ~GF_FLAG_PLUGIN,
    .max_operands = 2,
    .run = run,
};
