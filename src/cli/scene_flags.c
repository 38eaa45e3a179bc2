#include "cli/scene_flags.h"

#include "base/cpu.h"
#include "base/limits.h"
#include "tools/output/terminal.h"
#include "tools/plugin/plugins.h"

gf_status gf_flags_load_plugins(const gf_arguments *arguments, gf_error *error)
{
    size_t count;
    const char *const *paths = gf_option_all(arguments, "--plugin", &count);
    return gf_plugins_load(paths, count, arguments->command->reloads_plugins, error);
}

static gf_status read_isa(const gf_arguments *arguments, gf_isa *out, gf_error *error)
{
    /* The option's words are in the order of gf_isa. */
    *out = (gf_isa)(GF_ISA_SCALAR + gf_option_choice(arguments, "--isa", GF_ISA_BEST - GF_ISA_SCALAR));
    gf_isa resolved;
    return gf_isa_resolve(*out, &resolved, error);
}

gf_status gf_flags_renderer(const gf_arguments *arguments, gf_renderer_desc *out, gf_error *error)
{
    *out = gf_renderer_defaults();
    out->backend = (gf_backend)gf_option_choice(arguments, "--backend", GF_BACKEND_CPU);
    GF_TRY(gf_option_int(arguments, "--threads", 1, GF_MAX_THREADS, &out->threads, error));
    return read_isa(arguments, &out->isa, error);
}

gf_status gf_flags_source_options(const gf_arguments *arguments, gf_source_options *out, gf_error *error)
{
    *out = (gf_source_options){.engine = gf_option_text(arguments, "--engine"),
                               .pictures = {gf_option_text(arguments, "--image"), gf_option_text(arguments, "--to")}};
    out->view = (gf_model_view)(GF_VIEW_FRONT + gf_option_choice(arguments, "--view", GF_VIEW_DEFAULT - GF_VIEW_FRONT));
    out->turntable = gf_option_given(arguments, "--turntable");
    out->overrides = gf_option_all(arguments, "--set", &out->override_count);
    out->warn = gf_print_warning;
    gf_engine unused; /* a bad name is told once, and not for each case */
    if (out->engine)
        GF_TRY(gf_engine_from_name(out->engine, &unused, error));
    GF_TRY(gf_option_int(arguments, "--threads", 1, GF_MAX_THREADS, &out->threads, error));
    return read_isa(arguments, &out->isa, error);
}

gf_status gf_flags_spec(const gf_arguments *arguments, const char *name, gf_scene_spec *out, gf_error *error)
{
    *out = (gf_scene_spec){0};
    gf_source_options options;
    GF_TRY(gf_flags_source_options(arguments, &options, error));
    return gf_scene_spec_of(name, &options, out, error);
}

gf_status gf_flags_open_spec(const gf_arguments *arguments, const char *name, gf_scene_spec *out, gf_error *error)
{
    GF_TRY(gf_flags_spec(arguments, name, out, error));
    return gf_scene_spec_open(out, error);
}

gf_status gf_flags_open_source(const gf_arguments *arguments, const char *name, gf_source **out, gf_error *error)
{
    *out = NULL;
    gf_source_options options;
    GF_TRY(gf_flags_source_options(arguments, &options, error));
    return gf_source_open_operand(name, &options, out, error);
}

void gf_flags_guard(const gf_arguments *arguments, gf_guard *guard)
{
    gf_guard_add_file(guard, arguments->operands[0]);
    gf_guard_add_file(guard, gf_option_text(arguments, "--image"));
    gf_guard_add_file(guard, gf_option_text(arguments, "--to"));
    for (size_t i = 0; gf_plugin_path_at(i); i++)
        gf_guard_add_file(guard, gf_plugin_path_at(i));
    /* This may load the scene again, and otherwise the run's own source has all its files. */
    if (gf_option_given(arguments, "--set") || gf_option_given(arguments, "--vary"))
        gf_guard_add_case(guard, arguments->operands[0], NULL);
}

gf_status gf_flags_frames(const gf_arguments *arguments, const gf_source *source, const char *otherwise,
                          gf_frame_list *out, gf_error *error)
{
    size_t count;
    const char *const *given = gf_option_all(arguments, "--frames", &count);
    return gf_frame_list_parse("--frames", count ? given : &otherwise, count ? count : 1, source, out, error);
}
