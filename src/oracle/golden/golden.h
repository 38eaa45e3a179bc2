/* A case's goldens on disk: NNNN.png for each captured frame, and frames.sum. */
#ifndef GF_ORACLE_GOLDEN_GOLDEN_H
#define GF_ORACLE_GOLDEN_GOLDEN_H

#include "oracle/golden/owner.h"
#include "oracle/golden/sum_builder.h"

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

/* 45 for "0045.png", or for that name with another picture's extension; otherwise -1. A golden is always a ".png". */
int gf_frame_of_name(const char *name);
int gf_golden_frame_of_name(const char *name);

/* "folder/0045.png"; NULL if the arena could not allocate. */
char *gf_golden_path(gf_arena *arena, const char *folder, int frame);
gf_status gf_golden_load(const char *folder, int frame, gf_image **out, gf_error *error);

/* Whether the file is a picture whose pixels have this hash. */
bool gf_file_holds_picture(const char *path, gf_hash hash);

/* Makes the folder hold `sum` and the source's captured frames. Only what is missing or has other pixels is written,
 * and only those pictures are asked for. Each file is replaced in one step, and frames.sum last: so an update that is
 * cut short leaves every file whole, still fails a check, and is finished by the next. If any file in the way is not
 * the case's own golden, nothing is written. This adds to *changes. */
gf_status gf_golden_store(const gf_source *source, const char *folder, gf_other_cases others, const gf_sum *sum,
                          gf_picture_getter *get, void *context, gf_golden_changes *changes, gf_error *error);

/* Plays the source, twice if it may vary, and stores that. The folder is made if it is missing. */
gf_status gf_golden_redraw(gf_worker *worker, gf_source *source, const char *folder, gf_other_cases others,
                           gf_golden_changes *changes, gf_error *error);

/* The same, for a caller with one case and no runner. *changes is overwritten. */
gf_status gf_golden_update(gf_source *source, const char *folder, gf_golden_changes *changes, gf_error *error);

gf_status gf_golden_prune(const gf_strays *strays, gf_golden_changes *changes, gf_error *error);

#endif
