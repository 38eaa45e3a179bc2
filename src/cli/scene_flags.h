/* Reading the options that commands share. Each call gives the default for a flag that the command does not take. */
#ifndef GF_CLI_SCENE_FLAGS_H
#define GF_CLI_SCENE_FLAGS_H

#include <goldframe/renderer.h>

#include "cli/command.h"
#include "tools/frame_list.h"
#include "tools/source.h"

/* --backend, --threads and --isa. Fails with GF_ERROR_UNAVAILABLE for an instruction set that this CPU lacks. */
gf_status gf_flags_renderer(const gf_arguments *arguments, gf_renderer_desc *out, gf_error *error);

/* --engine, --isa and --set. The result lasts as long as the arguments. */
gf_status gf_flags_scene_options(const gf_arguments *arguments, gf_scene_options *out, gf_error *error);

/* Loads a scene file, a case folder, an action's or a transition's name, or a model file, with those options and
 * --image and --to. The caller frees *out with gf_scene_destroy. */
gf_status gf_flags_open_scene(const gf_arguments *arguments, const char *name, gf_scene **out, gf_error *error);

/* The same in two steps, for a command that loads it more than once. Close *out even if this fails. */
gf_status gf_flags_open_source(const gf_arguments *arguments, const char *name, gf_source *out, gf_error *error);

/* Only fills in what gf_source_open needs. */
gf_status gf_flags_source(const gf_arguments *arguments, const char *name, gf_source *out, gf_error *error);

/* --frames; `otherwise` is "all" or "capture". The caller frees *out with gf_frame_list_free. */
gf_status gf_flags_frames(const gf_arguments *arguments, const gf_scene *scene, const char *otherwise,
                          gf_frame_list *out, gf_error *error);

#endif
