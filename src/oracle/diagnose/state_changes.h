/* What differs between the assets and the notes of two frames.sum. A source puts it into its own words. */
#ifndef GF_ORACLE_DIAGNOSE_STATE_CHANGES_H
#define GF_ORACLE_DIAGNOSE_STATE_CHANGES_H

#include "oracle/diagnose/causes.h"

#include <limits.h>

enum { GF_MOST_NAMED = 6, GF_NEVER = INT_MAX };

typedef struct gf_state_change {
    const char *node;
    int frame;                            /* the first bad frame on which anything of the node differs, or GF_NEVER */
    int aspect_frames[GF_ASPECT_LETTERS]; /* the same for each letter */
    bool was_stored, is_drawn;            /* whether each sum knows the node */
} gf_state_change;

typedef struct gf_state_changes {
    int first_bad; /* the first frame whose hashes differ, or GF_NEVER */
    gf_state_change whole_frame;
    gf_state_change *nodes; /* those that differ, the earliest first */
    size_t count;
} gf_state_changes;

/* Compares the aspects whose letters are given. False if memory ran out. Free out->nodes in either case. */
bool gf_state_changes_find(const gf_sum *stored, const gf_sum *drawn, const char *aspects, gf_state_changes *out);

/* Whether an asset that both have differs. */
bool gf_some_asset_changed(const gf_sum *stored, const gf_sum *drawn);

/* Names the assets that changed, are new or are gone. */
void gf_causes_from_assets(gf_causes *causes, const gf_sum *stored, const gf_sum *drawn);

#endif
