/* The ways in which conformant renderers differ. Each renderer keeps to one of them, so a run is held to one, and is
 * judged more narrowly than if all were allowed at once. */
#ifndef GF_VERIFY_TRAITS_H
#define GF_VERIFY_TRAITS_H

#include <goldframe/verify.h>

#include "verify/range/tolerance.h"

/* Numbers a subpixel precision together with a way of rounding. Of two that fit, the lower is preferred. */
typedef int gf_traits;

/* A bit for each. */
typedef uint32_t gf_traits_set;

enum {
    GF_ROUNDINGS = 4,                   /* of one precision, these follow each other, and the last includes the rest */
    GF_TRAITS_FOUND = 5 * GF_ROUNDINGS, /* those before this can be found from frames */
    GF_TRAITS_NARROWEST = 0,            /* the CPU back end's, and llvmpipe's */
    GF_TRAITS_DESKTOP = GF_ROUNDINGS - 1,
    GF_TRAITS_ANY = GF_TRAITS_FOUND, /* includes all those */
    GF_TRAITS_MOBILE,
    GF_TRAITS_COUNT
};

static inline gf_traits_set gf_traits_only(gf_traits traits)
{
    return (gf_traits_set)1 << traits;
}

/* The traits that a profile allows a renderer that claims so many subpixel bits; 0 if it claims none. */
gf_traits_set gf_traits_allowed(gf_profile profile, int claimed_bits);

/* The lowest of a set that is not empty. */
static inline gf_traits gf_traits_first(gf_traits_set set)
{
    return __builtin_ctz(set);
}

/* Traits that include all of a set. What fails them is wrong whatever the renderer, so they show a fault best. */
gf_traits gf_traits_around(gf_traits_set set);

gf_tolerance gf_traits_tolerance(gf_traits traits);

typedef struct gf_traits_text {
    char text[128];
} gf_traits_text;

/* "4 subpixel bits; filtering rounds once; tinting and blending round once" */
gf_traits_text gf_traits_describe(gf_traits traits);

/* "desktop", "mobile" and "auto" */
const char *gf_profile_name(gf_profile profile);

#endif
