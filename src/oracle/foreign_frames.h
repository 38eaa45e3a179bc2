/* What another engine left in a folder: pictures under untidy names, and perhaps a trace. */
#ifndef GF_ORACLE_FOREIGN_FRAMES_H
#define GF_ORACLE_FOREIGN_FRAMES_H

#include <goldframe/image.h>

#include "base/memory.h"

typedef struct gf_foreign_frame {
    int frame; /* the last number in the name: 0045.png, frame_45.png, Shot2-045.PNG */
    const char *path;
} gf_foreign_frame;

typedef struct gf_foreign_frames {
    gf_foreign_frame *frames; /* by rising number */
    size_t count, capacity;
    const char *trace; /* the path of trace.jsonl or trace.jsonl.gz; NULL if there is none */
    gf_arena arena;
} gf_foreign_frames;

/* Finding nothing is no failure; two pictures of one frame are. Free *out in either case. */
gf_status gf_foreign_frames_find(const char *folder, gf_foreign_frames *out, gf_error *error);
void gf_foreign_frames_free(gf_foreign_frames *frames);

/* Whether a picture is opaque all over, as a screenshot is. Such a picture is judged with ignore_alpha. */
bool gf_is_screenshot(const gf_image *picture);

#endif
