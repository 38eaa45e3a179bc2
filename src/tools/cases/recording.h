/* What another engine left in a folder: pictures under untidy names, and perhaps a trace. */
#ifndef GF_TOOLS_CASES_RECORDING_H
#define GF_TOOLS_CASES_RECORDING_H

#include "oracle/source.h"
#include "tools/cases/walk.h"
#include <goldframe/image.h>

typedef struct gf_recorded_frame {
    int frame; /* the last number in the name: 0045.png, frame_45.png, Shot2-045.PNG */
    const char *path;
} gf_recorded_frame;

/* A picture, a trace or a folder that is there, and cannot be judged. */
typedef struct gf_unusable_file {
    const char *path, *reason;
    int frame; /* that it is named as, or -1 */
} gf_unusable_file;

typedef struct gf_recording {
    gf_recorded_frame *frames; /* by rising number */
    size_t count, capacity;
    const char *trace; /* the path of trace.jsonl or trace.jsonl.gz; NULL if there is none */
    gf_unusable_file *unusable;
    size_t unusable_count, unusable_capacity;
    gf_arena arena;
} gf_recording;

#define GF_WHAT_A_FRAME_IS "a frame is a PNG, BMP or TGA with a name like 0045.png or frame_45.png"

/* Finding nothing is no failure; two pictures of one frame are, and so are the scene's own goldens. Free *out in either
 * case. The scene's art, such as tile2.png, and the recordings of cases nested in it are left out, and so is the folder
 * of the run's report. `source` and `report_folder` may be NULL. */
gf_status gf_recording_find(const char *folder, const gf_source *source, const char *report_folder, gf_recording *out,
                            gf_error *error);
void gf_recording_free(gf_recording *recording);

/* Gives the folder's first trace or picture, or NULL. `suite` is the folder of scenes that the walk's root mirrors, or
 * NULL: a picture that is there too, under the same path, is art. */
const gf_folder_entry *gf_first_recorded_file(const gf_walked_folder *folder, const char *suite);

/* Whether a picture is opaque all over, as a screenshot is. Such a picture does not hold the frame's alpha. */
bool gf_is_screenshot(const gf_image *picture);

#endif
