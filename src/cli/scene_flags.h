/* Reading the options that commands share. Each call gives the default for a flag that the command does not take. */
#ifndef GF_CLI_SCENE_FLAGS_H
#define GF_CLI_SCENE_FLAGS_H

#include <goldframe/renderer.h>

#include "cli/command.h"
#include "tools/output/frame_list.h"
#include "tools/output/guard.h"
#include "tools/template/scene_spec.h"

/* --plugin and GOLDFRAME_PLUGINS. */
gf_status gf_flags_load_plugins(const gf_arguments *arguments, gf_error *error);

/* --backend, --threads and --isa. Fails with GF_ERROR_UNAVAILABLE for an instruction set that this CPU lacks. */
gf_status gf_flags_renderer(const gf_arguments *arguments, gf_renderer_desc *out, gf_error *error);

/* --engine, --isa, --threads, --set, --image, --to, --view and --turntable. The result lasts as long as the arguments.
 */
gf_status gf_flags_source_options(const gf_arguments *arguments, gf_source_options *out, gf_error *error);

/* Opens a source's file, a case folder, an action's or a transition's name, or a model file, with those options. */
gf_status gf_flags_open_source(const gf_arguments *arguments, const char *name, gf_source **out, gf_error *error);

/* For a command that needs a scene, and loads it more than once. Close *out even if this fails. */
gf_status gf_flags_open_spec(const gf_arguments *arguments, const char *name, gf_scene_spec *out, gf_error *error);

/* Only fills in what gf_scene_spec_open needs. */
gf_status gf_flags_spec(const gf_arguments *arguments, const char *name, gf_scene_spec *out, gf_error *error);

/* --frames; `otherwise` is "all" or "capture". The caller frees *out with gf_frame_list_free. */
gf_status gf_flags_frames(const gf_arguments *arguments, const gf_source *source, const char *otherwise,
                          gf_frame_list *out, gf_error *error);

/* Adds the files that SCENE and its flags name, which a --set may have taken out of the scene itself. */
void gf_flags_guard(const gf_arguments *arguments, gf_guard *guard);

#endif
