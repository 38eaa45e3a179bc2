#include "cocos/node/slots.h"

#include "base/memory.h"

struct gf_slot {
    void *object;
    uint32_t generation, next_free;
};

bool gf_slots_add(gf_slots *table, void *object, uint32_t *index, uint32_t *generation)
{
    if (!table->first_free) {
        if (table->count == UINT32_MAX || !GF_RESERVE(table->slots, table->capacity, table->count + 1))
            return false;
        table->slots[table->count++] = (struct gf_slot){0};
        table->first_free = (uint32_t)table->count;
    }
    *index = table->first_free - 1;
    struct gf_slot *slot = &table->slots[*index];
    table->first_free = slot->next_free;
    slot->object = object;
    *generation = ++slot->generation;
    return true;
}

void *gf_slots_get(const gf_slots *table, uint32_t index, uint32_t generation)
{
    return index < table->count && table->slots[index].generation == generation ? table->slots[index].object : NULL;
}

void gf_slots_remove(gf_slots *table, uint32_t index)
{
    struct gf_slot *slot = &table->slots[index];
    slot->object = NULL;
    /* A slot whose generations have run out is retired, so that no id ever comes back. */
    if (slot->generation < UINT32_MAX) {
        slot->next_free = table->first_free;
        table->first_free = index + 1;
    }
}

void gf_slots_free(gf_slots *table)
{
    gf_free(table->slots);
    *table = (gf_slots){0};
}
