/* Plays one scene under two engines, and finds the rules that are behind what differs. */
#ifndef GF_TOOLS_ENGINES_COMPARISON_H
#define GF_TOOLS_ENGINES_COMPARISON_H

#include <goldframe/renderer.h>

#include "base/limits.h"
#include "oracle/compare/compare.h"
#include "tools/output/frame_list.h"
#include "tools/template/scene_spec.h"

/* A rule is to blame if changing it alone, in either engine, changes what was found. */
typedef struct gf_blame {
    gf_rule rule;
    int64_t pixels; /* that it changes by itself; 0 unless the finding is of a picture */
} gf_blame;

typedef struct gf_engine_finding {
    bool found;
    int frame;
    gf_comparison pixels;             /* of a picture */
    char node[GF_MAX_NAME_BYTES + 1]; /* of a state; empty for the calls */
    const char *key;
    gf_blame blames[GF_RULE_COUNT]; /* the largest first */
    size_t blame_count;
} gf_engine_finding;

typedef enum gf_engine_finding_kind {
    GF_FIRST_PICTURE,
    GF_WORST_PICTURE, /* not found if it is the first */
    GF_FIRST_STATE,
    GF_LENGTH,
    GF_FINDING_KINDS
} gf_engine_finding_kind;

typedef struct gf_engine_comparison {
    /* Filled by the caller. */
    const gf_scene_spec *spec;
    gf_engine engines[2];
    gf_renderer *renderer;

    /* Filled by gf_engines_open. Both scenes are made as long as the longer. */
    int lengths[2];
    gf_source *sources[2];
    gf_image *pictures[5]; /* one for each engine; the same for the worst frame; and one for trying a rule */

    /* Filled by gf_engines_compare. */
    size_t compared, differing;
    gf_engine_finding findings[GF_FINDING_KINDS];
} gf_engine_comparison;

/* Close it even if this fails. */
gf_status gf_engines_open(gf_engine_comparison *comparison, gf_error *error);
void gf_engines_close(gf_engine_comparison *comparison);

gf_status gf_engines_compare(gf_engine_comparison *comparison, const gf_frame_list *frames, gf_error *error);

/* That frame under each engine and their difference, labelled, side by side. */
gf_status gf_engines_picture(gf_engine_comparison *comparison, int frame, gf_image **out, gf_error *error);

#endif
