#include "game/state/context.h"

#include "base/limits.h"

void *gf_object_create(gf_machine *machine, const gf_object_type *type, uint64_t name, gf_error *error)
{
    if (machine->object_count == GF_MAX_GL_OBJECTS) {
        gf_error_set(error, GF_ERROR_LIMIT, "the game has over %d objects", GF_MAX_GL_OBJECTS);
        return NULL;
    }
    if (gf_machine_spend(machine, type->size, error) != GF_OK)
        return NULL;
    gf_object *object = gf_alloc(1, type->size);
    if (!object) {
        (void)gf_fail_memory(error);
        return NULL;
    }
    *object = (gf_object){type, machine, name, 1, NULL};
    machine->object_count++;
    if (type->init)
        type->init(object);
    return object;
}

void gf_object_release(void *any)
{
    gf_object *object = any;
    if (!object || --object->references)
        return;
    if (object->type->free)
        object->type->free(object);
    object->machine->object_count--;
    object->machine->bytes -= object->type->size;
    gf_free(object->label);
    gf_free(object);
}

void gf_object_bind(void *slot, void *object)
{
    void *old;
    memcpy(&old, slot, sizeof old);
    if (old == object)
        return;
    if (object)
        ((gf_object *)object)->references++;
    memcpy(slot, &object, sizeof object);
    gf_object_release(old);
}

/* The slot that has the name, or the empty one where it would go. The capacity is a power of two. */
static size_t slot_of(const gf_table *table, uint64_t name)
{
    size_t mask = table->capacity - 1, at = (size_t)(name * 0x9E3779B97F4A7C15u >> 40) & mask;
    while (table->slots[at] && table->slots[at]->name != name)
        at = (at + 1) & mask;
    return at;
}

void *gf_table_find(const gf_table *table, uint64_t name)
{
    return table->count ? table->slots[slot_of(table, name)] : NULL;
}

static bool grow(gf_table *table)
{
    gf_table larger = {NULL, table->count, table->capacity ? table->capacity * 2 : 16};
    if (!(larger.slots = gf_alloc(larger.capacity, sizeof(gf_object *))))
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i])
            larger.slots[slot_of(&larger, table->slots[i]->name)] = table->slots[i];
    gf_free(table->slots);
    *table = larger;
    return true;
}

void *gf_table_get(gf_machine *machine, gf_table *table, const gf_object_type *type, uint64_t name, gf_error *error)
{
    gf_object *object = gf_table_find(table, name);
    if (object)
        return object;
    if (table->count * 2 >= table->capacity && !grow(table)) {
        (void)gf_fail_memory(error);
        return NULL;
    }
    if ((object = gf_object_create(machine, type, name, error))) {
        table->slots[slot_of(table, name)] = object;
        table->count++;
    }
    return object;
}

void gf_table_remove(gf_table *table, uint64_t name)
{
    gf_object *object = gf_table_find(table, name);
    if (!object)
        return;
    size_t mask = table->capacity - 1, at = slot_of(table, name);
    table->slots[at] = NULL;
    table->count--;
    /* Those that follow may have been pushed past it. */
    for (at = (at + 1) & mask; table->slots[at]; at = (at + 1) & mask) {
        gf_object *moved = table->slots[at];
        table->slots[at] = NULL;
        table->slots[slot_of(table, moved->name)] = moved;
    }
    gf_object_release(object);
}

void gf_table_free(gf_table *table)
{
    for (size_t i = 0; i < table->capacity; i++)
        gf_object_release(table->slots[i]);
    gf_free(table->slots);
    *table = (gf_table){0};
}
