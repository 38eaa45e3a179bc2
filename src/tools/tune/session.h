/* What the tuning page works on, apart from HTTP. The page holds the tuned values, and sends them with each request as
 * {"sets": [[KEY, VALUE], ...]}, which are applied just as --set would. */
#ifndef GF_TOOLS_TUNE_SESSION_H
#define GF_TOOLS_TUNE_SESSION_H

#include <goldframe/renderer.h>

#include "file/io/file.h"
#include "file/json/json.h"
#include "tools/template/new_case.h"

enum { GF_TUNE_PICTURES = 64, GF_TUNE_KEPT_SCENES = 2 /* the tuned one and the pinned one */ };

typedef struct gf_kept_scene {
    gf_buffer sets; /* as compact JSON */
    gf_scene *scene;
} gf_kept_scene;

typedef struct gf_tune_session {
    /* Filled by the caller, who zeroes the rest. */
    gf_scene_spec request;   /* not yet opened */
    const char *save_folder; /* a case, or a folder of cases; NULL: golden */
    const char *program;
    const char *reference_folder; /* of numbered frames to lay over the picture; may be NULL */

    gf_scene_spec spec;
    gf_scene *base;  /* with no tuning; the last one that loaded */
    gf_error broken; /* why the files do not load just now, if they do not */
    uint64_t stamp;  /* of those files */
    int revision;    /* rises whenever the base changes */

    gf_arena arena;
    gf_asset dropped[GF_TUNE_PICTURES]; /* a template's are in the places of those that they replace */
    gf_picture_file dropped_files[GF_TUNE_PICTURES];
    const char *dropped_paths[GF_TUNE_PICTURES]; /* of copies that outlast us, for the commands that we hand out */
    size_t dropped_count;

    gf_folder_listing references; /* only the frames */

    gf_kept_scene kept[GF_TUNE_KEPT_SCENES]; /* the latest first */
    gf_renderer *renderer;
    gf_draw_list *list;
    gf_image *frame;
} gf_tune_session;

/* Close it even if this fails. */
gf_status gf_tune_open(gf_tune_session *session, const gf_renderer_desc *renderer, gf_error *error);
void gf_tune_close(gf_tune_session *session);

/* Loads the files again if they have changed. */
void gf_tune_watch(gf_tune_session *session);

/* The spec, with dropped pictures in place of its own. It borrows everything. */
gf_scene_spec gf_tune_spec(const gf_tune_session *session);

/* The names of the pictures that can be replaced, and then NULL; and replacing one, by a file's bytes. */
const char *gf_tune_picture_name(const gf_tune_session *session, size_t index);
gf_status gf_tune_drop(gf_tune_session *session, size_t index, const gf_buffer *file, gf_error *error);

/* Turns a request's sets into overrides. Refuses any that would make the scene read a file that the base does not. */
gf_status gf_tune_read_sets(gf_arena *arena, const gf_json *sets, const gf_scene *base, gf_variation *out,
                            gf_error *error);

/* The scene with those sets, which the session keeps until the next call. */
gf_status gf_tune_scene(gf_tune_session *session, gf_arena *arena, const gf_json *sets, gf_scene **out,
                        gf_error *error);

/* What the tuned scene is called: the spec's name, unless its effect has been changed for another. */
const char *gf_tune_title(const gf_tune_session *session, const gf_scene *scene);

/* ---- Answers ---- */

/* One line of JSON about the scene, and then the opaque RGBA pixels of the request's "frame", or of the last one.
 * With "overlay" they show the grid; with "texts" the line has the scene as JSON, as C++ and as a command.
 * If "pixels" is false, the line comes alone. With "reference", it is that frame of the references instead. */
gf_status gf_tune_view(gf_tune_session *session, gf_arena *arena, const gf_json *request, gf_buffer *out,
                       gf_error *error);

/* Writes a new case with its goldens, in a folder that did not exist, and answers with its name. It refuses if the
 * request has a "revision" that is past. */
gf_status gf_tune_save(gf_tune_session *session, gf_arena *arena, const gf_json *request, gf_buffer *out,
                       gf_error *error);

#endif
