/* Finding a suite's cases, and sharing them out. */
#ifndef GF_TOOLS_SUITE_CASES_H
#define GF_TOOLS_SUITE_CASES_H

#include "base/memory.h"
#include "oracle/crew.h"

#define GF_USUAL_ROOT "golden"

typedef struct gf_case {
    const char *name;         /* its path below the root; for a root that is a case itself, its folder's name. Unique */
    const char *path;         /* its folder; or, for `verify`, whatever names the scene */
    const char *root;         /* the path that it was found under */
    const char *inside;       /* its path below that, or "." */
    const char *name_on_disk; /* the name, but with any bytes that are not UTF-8 as they are */
} gf_case;

/* Zero is empty. */
typedef struct gf_cases {
    gf_case *items; /* by name */
    size_t count, capacity;
    gf_arena arena;
} gf_cases;

/* Finds each folder that has a scene.json, or has lost it and still has a frames.sum. If there are filters, a case
 * must fit one, by its name, its path or the last part of that. Finding none is an error. Free *out in any case. */
gf_status gf_cases_find(const char *const *roots, size_t root_count, const char *const *filters, size_t filter_count,
                        gf_cases *out, gf_error *error);
void gf_cases_free(gf_cases *cases);

/* Takes out each case whose name has been set to NULL. */
void gf_cases_drop_nameless(gf_cases *cases);

/* Keeps the cases of one shard, counted from 1. The shards depend only on the cases' names and scenes, never on the
 * machine or the goldens. *suite is a hash of all that they depend on. */
gf_status gf_cases_keep_shard(gf_cases *cases, gf_crew *crew, const gf_scene_options *options, int shard,
                              int shard_count, gf_hash *suite, gf_error *error);

#endif
