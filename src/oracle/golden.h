/* A case's goldens on disk: NNNN.png for each captured frame, and frames.sum. */
#ifndef GF_ORACLE_GOLDEN_H
#define GF_ORACLE_GOLDEN_H

#include "oracle/crew.h"
#include "oracle/sum.h"

#define GF_SCENE_NAME "scene.json"

typedef struct gf_golden_changes {
    int pictures_written, pictures_pruned;
    bool sum_written;
} gf_golden_changes;

static inline bool gf_golden_changed(const gf_golden_changes *changes)
{
    return changes->pictures_written || changes->pictures_pruned || changes->sum_written;
}

/* Adds "wrote 5 pictures and frames.sum; pruned 1 picture", or "nothing to write". */
void gf_golden_describe(const gf_golden_changes *changes, gf_buffer *out);

/* "folder/0045.png"; NULL if the arena could not allocate. */
char *gf_golden_path(gf_arena *arena, const char *folder, int frame);
gf_status gf_golden_load(const char *folder, int frame, gf_image **out, gf_error *error);

/* Whether that is one of the scene's pictures, sheets or models, or a file of a model. */
bool gf_scene_reads_file(const gf_scene *scene, const char *path);

/* Gives a captured frame's new picture, which must last until the next call. */
typedef gf_status gf_picture_source(void *context, int frame, const gf_image **out, gf_error *error);

/* Makes the folder hold `sum` and the scene's captured frames. Only what is missing or has other pixels is written, and
 * only those pictures are asked for. Each file is replaced in one step, and frames.sum last: so an update that is cut
 * short leaves every file whole, still fails a check, and is finished by the next. This adds to *changes. */
gf_status gf_golden_store(const gf_scene *scene, const char *folder, const gf_sum *sum, gf_picture_source *source,
                          void *context, gf_golden_changes *changes, gf_error *error);

/* Draws the scene, and stores that. */
gf_status gf_golden_redraw(gf_worker *worker, gf_scene *scene, const char *folder, gf_golden_changes *changes,
                           gf_error *error);

/* The same, for a caller with one case and no crew. The folder must exist. *changes is overwritten. */
gf_status gf_golden_update(gf_scene *scene, const char *folder, gf_golden_changes *changes, gf_error *error);

/* Deletes each NNNN.png that the scene neither captures nor draws with. */
gf_status gf_golden_prune(const gf_scene *scene, const char *folder, gf_golden_changes *changes, gf_error *error);

#endif
