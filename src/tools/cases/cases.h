/* Finding a suite's cases, and sharing them out. */
#ifndef GF_TOOLS_CASES_CASES_H
#define GF_TOOLS_CASES_CASES_H

#include "base/buffer.h"
#include "base/memory.h"
#include "oracle/runner/runner.h"

#define GF_USUAL_ROOT "golden"

typedef struct gf_case {
    const char *name;         /* its path below the root; for a root that is a case itself, its folder's name. Unique */
    const char *path;         /* its folder; or, for `verify`, whatever names the scene */
    const char *root;         /* the path that it was found under */
    const char *inside;       /* its path below that, or "." */
    const char *name_on_disk; /* the name, but with any bytes that are not UTF-8 as they are */
    const char *problem;      /* why it cannot be run; or NULL */
    const char *recording;    /* the folder of another engine's frames and trace; or NULL */
    bool is_orphan;           /* it is only that folder, and there is no case at `path` */
    bool is_unreadable;       /* it is a folder that may hold any cases, so no filter leaves it out */
    bool has_nested_cases;
} gf_case;

/* Zero is empty. */
typedef struct gf_cases {
    gf_case *items; /* by name */
    size_t count, capacity;
    gf_arena arena;
} gf_cases;

/* Finds each folder that has a scene.json, or has lost it and still has a frames.sum. What may be a case and cannot be
 * read is listed too, with a problem. A root that names a case's file stands for that case alone. A root with no case
 * is an error. Free *out in any case. */
gf_status gf_cases_find(const char *const *roots, size_t root_count, gf_cases *out, gf_error *error);
void gf_cases_free(gf_cases *cases);

/* Gives each case its recording in `from`, and adds the recordings that have no case (pairing.c). */
gf_status gf_cases_pair(gf_cases *cases, const char *const *roots, size_t root_count, const char *from,
                        const char *report_folder, gf_error *error);

/* If there are filters, keeps the cases that fit one, by their name, their path or the last part of that. A filter that
 * fits none is an error. */
gf_status gf_cases_filter(gf_cases *cases, const char *const *filters, size_t filter_count, gf_error *error);

/* Adds a case at the end; `shown_name` is NULL for the usual one. Sorting then makes the names unique. */
gf_status gf_cases_add(gf_cases *cases, const char *root, const char *inside, const char *shown_name, gf_error *error);
gf_status gf_cases_sort(gf_cases *cases, gf_error *error);

/* Adds the path that, given to check, stands for this case and for none that is nested in it. */
void gf_case_print_path(gf_buffer *out, const gf_case *subject);

/* Whether folder/inside is a case. */
bool gf_is_case(const char *folder, const char *inside);

/* Takes out each case whose name has been set to NULL. */
void gf_cases_drop_nameless(gf_cases *cases);

/* What the shards of one run have in common. Each covers the cases of all shards. */
typedef struct gf_suite_hashes {
    gf_hash suite;   /* names and costs, which decide the shards */
    gf_hash scenes;  /* with their assets */
    gf_hash goldens; /* frames.sum and the captured pictures */
} gf_suite_hashes;

/* Keeps the cases of one shard, counted from 1. The shards depend only on the cases' names and scenes, never on the
 * machine or the goldens. */
gf_status gf_cases_keep_shard(gf_cases *cases, gf_runner *runner, const gf_source_options *options, int shard,
                              int shard_count, gf_suite_hashes *hashes, gf_error *error);

#endif
