/* A choice of a source's frames, as --frames gives it. */
#ifndef GF_TOOLS_OUTPUT_FRAME_LIST_H
#define GF_TOOLS_OUTPUT_FRAME_LIST_H

#include "oracle/source.h"

typedef struct gf_frame_list {
    int *numbers; /* rising, each once, and at least one */
    size_t count;
    bool *chosen; /* the same, as a flag for each frame of the source */
} gf_frame_list;

/* Joins texts such as "0,10-20,45". An item may also be "all", "capture", "last" or "10-", and a range may end in a
 * step, as in "0-90:10". A frame that the source lacks is an error. On failure *out is empty. */
gf_status gf_frame_list_parse(const char *flag, const char *const *texts, size_t text_count, const gf_source *source,
                              gf_frame_list *out, gf_error *error);
void gf_frame_list_free(gf_frame_list *list);

/* The distance between its frames if that is always the same, and otherwise 1. */
int gf_frame_list_step(const gf_frame_list *list);

#endif
