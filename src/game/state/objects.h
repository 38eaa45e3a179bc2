/* GL's objects, which are counted because one that is deleted lives on while it is attached or in use. */
#ifndef GF_GAME_STATE_OBJECTS_H
#define GF_GAME_STATE_OBJECTS_H

#include "game/state/call.h"

typedef struct gf_object gf_object;

typedef struct gf_object_type {
    size_t size;
    void (*init)(gf_object *object); /* either may be NULL */
    void (*free)(gf_object *object); /* frees what it holds */
} gf_object_type;

/* Every object's struct begins with this. */
struct gf_object {
    const gf_object_type *type;
    struct gf_machine *machine;
    uint64_t name;
    size_t references;
    char *label;
};

/* Zeroed, with one reference. NULL if memory or the limit on objects is used up; the error then says which. */
void *gf_object_create(struct gf_machine *machine, const gf_object_type *type, uint64_t name, gf_error *error);
void gf_object_release(void *any);

/* Makes the pointer at `slot` hold a reference to `object`, in place of the one it held. Either may be NULL. */
void gf_object_bind(void *slot, void *object);

/* Objects by name. It holds a reference to each. Zero is an empty table. */
typedef struct gf_table {
    gf_object **slots;
    size_t count, capacity;
} gf_table;

void *gf_table_find(const gf_table *table, uint64_t name);

/* Finds it, or makes it. NULL is a failure. */
void *gf_table_get(struct gf_machine *machine, gf_table *table, const gf_object_type *type, uint64_t name,
                   gf_error *error);
void gf_table_remove(gf_table *table, uint64_t name);
void gf_table_free(gf_table *table);

#endif
