/* Writing a new case folder, which holds copies of its pictures and models, and so stands alone. */
#ifndef GF_TOOLS_TEMPLATE_NEW_CASE_H
#define GF_TOOLS_TEMPLATE_NEW_CASE_H

#include "tools/template/scene_spec.h"

/* The file that a picture in memory came from, for one that has no path. */
typedef struct gf_picture_file {
    const gf_image *image;
    gf_buffer bytes;
} gf_picture_file;

/* Each fails if the folder has a scene already, and replaces no file. A failure leaves nothing behind. */

/* Writes a template as it is, with its comments. */
gf_status gf_new_case_of_template(const gf_scene_spec *spec, const char *folder, gf_error *error);

/* A last step, once the case is written. If it fails, it deletes what it wrote itself. */
typedef gf_status gf_case_finisher(const char *folder, gf_error *error);

/* Writes a loaded scene, with its overrides applied. `finish` may be NULL. */
gf_status gf_new_case_of_scene(gf_scene *scene, const gf_picture_file *files, size_t file_count, const char *folder,
                               gf_case_finisher *finish, gf_error *error);

/* A name for a case's folder: the action's, the transition's, the model's or the scene's. NULL if memory ran out. */
const char *gf_new_case_name(gf_arena *arena, const gf_scene_spec *spec);

/* Whether a key of a node or an action has a file's name as its value. */
bool gf_key_names_a_file(const char *name);

#endif
