/* Hands out ids for objects that may be destroyed while others still name them. A stale id finds nothing. */
#ifndef GF_COCOS_NODE_SLOTS_H
#define GF_COCOS_NODE_SLOTS_H

#include <goldframe/base.h>

/* Zero is an empty table. Generations start at 1, so an id of all zero is never in use. */
typedef struct gf_slots {
    struct gf_slot *slots;
    size_t count, capacity;
    uint32_t first_free; /* its index plus 1, or 0 */
} gf_slots;

bool gf_slots_add(gf_slots *table, void *object, uint32_t *index, uint32_t *generation);
void *gf_slots_get(const gf_slots *table, uint32_t index, uint32_t generation);
void gf_slots_remove(gf_slots *table, uint32_t index);
void gf_slots_free(gf_slots *table);

#endif
