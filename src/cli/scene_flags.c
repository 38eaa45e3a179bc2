#include "cli/scene_flags.h"

#include "base/cpu.h"
#include "base/limits.h"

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

gf_status gf_flags_scene_options(const gf_arguments *arguments, gf_scene_options *out, gf_error *error)
{
    *out = gf_scene_options_defaults();
    out->overrides = gf_option_all(arguments, "--set", &out->override_count);
    const char *engine = gf_option_text(arguments, "--engine");
    if (engine)
        GF_TRY(gf_engine_from_name(engine, &out->engine, error));
    return read_isa(arguments, &out->isa, error);
}

gf_status gf_flags_source(const gf_arguments *arguments, const char *name, gf_source *out, gf_error *error)
{
    *out = (gf_source){.name = name,
                       .picture_paths = {gf_option_text(arguments, "--image"), gf_option_text(arguments, "--to")}};
    return gf_flags_scene_options(arguments, &out->options, error);
}

gf_status gf_flags_open_source(const gf_arguments *arguments, const char *name, gf_source *out, gf_error *error)
{
    GF_TRY(gf_flags_source(arguments, name, out, error));
    return gf_source_open(out, error);
}

gf_status gf_flags_open_scene(const gf_arguments *arguments, const char *name, gf_scene **out, gf_error *error)
{
    gf_source source;
    *out = NULL;
    gf_status status = gf_flags_open_source(arguments, name, &source, error);
    if (status == GF_OK)
        status = gf_source_load(&source, NULL, out, error);
    gf_source_close(&source);
    return status;
}

gf_status gf_flags_frames(const gf_arguments *arguments, const gf_scene *scene, const char *otherwise,
                          gf_frame_list *out, gf_error *error)
{
    size_t count;
    const char *const *given = gf_option_all(arguments, "--frames", &count);
    return gf_frame_list_parse(count ? given : &otherwise, count ? count : 1, scene, out, error);
}
