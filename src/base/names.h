/* Finding items by name among very many. Fill the entries, sort them, and then look up. */
#ifndef GF_BASE_NAMES_H
#define GF_BASE_NAMES_H

#include <goldframe/base.h>

typedef struct gf_name_entry {
    const char *name;
    size_t index;
} gf_name_entry;

void gf_names_sort(gf_name_entry *entries, size_t count);

/* The least index that has exactly that name, or SIZE_MAX. */
size_t gf_names_find(const gf_name_entry *entries, size_t count, const char *name);

#endif
