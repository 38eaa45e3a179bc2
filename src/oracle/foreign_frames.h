/* What another engine left in a folder: pictures under untidy names, and perhaps a trace. */
#ifndef GF_ORACLE_FOREIGN_FRAMES_H
#define GF_ORACLE_FOREIGN_FRAMES_H

#include <goldframe/image.h>
#include <goldframe/scene.h>

#include "base/memory.h"

typedef struct gf_foreign_frame {
    int frame; /* the last number in the name: 0045.png, frame_45.png, Shot2-045.PNG */
    const char *path;
} gf_foreign_frame;

typedef struct gf_foreign_frames {
    gf_foreign_frame *frames; /* by rising number */
    size_t count, capacity;
    const char *trace; /* the path of trace.jsonl or trace.jsonl.gz; NULL if there is none */

    /* What looks as if it was meant to be judged, and is not; NULL if there is none. */
    const char *stray_picture; /* the first that has a digit in its name, but no frame's number or another format */
    const char *stray_trace;   /* such as trace.json, or a second trace */
    gf_arena arena;
} gf_foreign_frames;

/* Finding nothing is no failure; two pictures of one frame are. Free *out in either case. The files that `scene`
 * draws with, such as tile2.png, are no frames; it may be NULL. */
gf_status gf_foreign_frames_find(const char *folder, const gf_scene *scene, gf_foreign_frames *out, gf_error *error);
void gf_foreign_frames_free(gf_foreign_frames *frames);

/* Whether a picture is opaque all over, as a screenshot is. Such a picture is judged with ignore_alpha. */
bool gf_is_screenshot(const gf_image *picture);

#endif
