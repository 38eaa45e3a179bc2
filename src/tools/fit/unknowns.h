/* The numbers that a fit looks for. */
#ifndef GF_TOOLS_FIT_UNKNOWNS_H
#define GF_TOOLS_FIT_UNKNOWNS_H

#include "tools/template/scene_spec.h"

enum { GF_MAX_UNKNOWNS = 16 };

typedef struct gf_unknown {
    double low, high;
    bool is_whole;
} gf_unknown;

/* The value that lies at a share of its range, from 0 up to 1. */
double gf_unknown_at(const gf_unknown *unknown, double share);

/* One --vary. */
typedef struct gf_varied_key {
    const char *name;
    size_t first, count; /* of the unknowns; more than one make a list */
    bool is_bool;
} gf_varied_key;

typedef struct gf_unknowns {
    gf_varied_key keys[GF_MAX_UNKNOWNS];
    gf_unknown items[GF_MAX_UNKNOWNS];
    size_t key_count, count;
} gf_unknowns;

/* Adds "KEY=FROM:TO". The scene is asked whether the key is a list, and whether it takes only whole numbers. */
gf_status gf_unknowns_add(gf_unknowns *unknowns, gf_arena *arena, const gf_scene_spec *spec, const char *text,
                          gf_error *error);

/* Adds the key's value as JSON. `values` has one for each unknown. */
void gf_varied_key_write(const gf_varied_key *key, const double *values, gf_buffer *out);

/* "KEY=JSON", as --set takes it; NULL if memory ran out. */
const char *gf_varied_key_override(gf_arena *arena, const gf_varied_key *key, const double *values);

#endif
