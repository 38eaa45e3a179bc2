/* A pixel's story, written out for `explain`. */
#ifndef GF_TOOLS_STORY_H
#define GF_TOOLS_STORY_H

#include "oracle/explain.h"

/* For people. The last line gives the frame's colour there. */
void gf_story_print(gf_buffer *out, const gf_story *story, int frame);

/* One line of JSON. */
void gf_story_print_json(gf_buffer *out, const gf_story *story, int frame);

#endif
