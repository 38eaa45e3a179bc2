/* All that decides what a pass draws, kept in order to tell whether the next frame's pass is the same. Textures are
 * compared by address, so this is only for those that nobody edits. */
#ifndef GF_RENDER_DRAW_PASS_RECORD_H
#define GF_RENDER_DRAW_PASS_RECORD_H

#include "base/buffer.h"
#include "render/draw/list.h"

/* Zero is empty. */
typedef struct gf_pass_record {
    gf_buffer bytes, next;
    gf_image **textures; /* held, so that no other image can take one's address */
    size_t texture_count, texture_capacity;
    uint64_t version;
} gf_pass_record;

/* Records the pass, and gives a number that differs from the last one if the pass does. It is 0 for a pass that reads
 * a target, or that is too large to be worth recording. */
uint64_t gf_pass_record_update(gf_pass_record *record, const gf_draw_list *list, const gf_pass *pass);
void gf_pass_record_free(gf_pass_record *record);

#endif
