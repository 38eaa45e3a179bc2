#include "verify/traits.h"

#include <stdio.h>

enum { FINE_BITS = 8, FEWEST_BITS = 4 };

static const int subpixel_bits[GF_TRAITS_FOUND / GF_ROUNDINGS] = {FINE_BITS, 4, 5, 6, 7};

static const struct {
    gf_rounding filter, blend;
} roundings[GF_ROUNDINGS] = {
    {GF_ROUND_EACH_STEP, GF_ROUND_EACH_STEP},
    {GF_ROUND_ONCE, GF_ROUND_ONCE},
    {GF_ROUND_ONCE, GF_ROUND_EITHER_WAY},
    {GF_ROUND_EITHER_WAY, GF_ROUND_EITHER_WAY},
};

gf_traits_set gf_traits_allowed(gf_profile profile, int claimed_bits)
{
    if (profile != GF_PROFILE_AUTO)
        return gf_traits_only(profile == GF_PROFILE_MOBILE ? GF_TRAITS_MOBILE : GF_TRAITS_DESKTOP);
    gf_traits_set set = 0;
    /* GL's answer is the least that a renderer has: softpipe does not round corners at all. */
    for (gf_traits traits = 0; traits < GF_TRAITS_FOUND; traits++)
        if (subpixel_bits[traits / GF_ROUNDINGS] >= (claimed_bits < FINE_BITS ? claimed_bits : FINE_BITS))
            set |= gf_traits_only(traits);
    return set;
}

gf_traits gf_traits_around(gf_traits_set set)
{
    if (set == gf_traits_only(gf_traits_first(set)))
        return gf_traits_first(set);
    return set >> GF_ROUNDINGS ? GF_TRAITS_ANY : GF_TRAITS_DESKTOP;
}

gf_tolerance gf_traits_tolerance(gf_traits traits)
{
    if (traits == GF_TRAITS_MOBILE)
        return (gf_tolerance){
            .subpixels = 1 << FEWEST_BITS, .varying_error = 0x1p-10, .depth_step = 0x1p-16, .has_lowp_colors = true};
    int bits = traits == GF_TRAITS_ANY ? FEWEST_BITS : subpixel_bits[traits / GF_ROUNDINGS];
    int rounding = traits == GF_TRAITS_ANY ? GF_ROUNDINGS - 1 : traits % GF_ROUNDINGS;
    bool is_never_finer = bits < FINE_BITS && traits != GF_TRAITS_ANY;
    return (gf_tolerance){.subpixels = 1 << bits,
                          .is_never_finer = is_never_finer,
                          .varying_error = 4 * GF_ROUNDING,
                          .has_fixed_texcoords = bits < FINE_BITS,
                          .is_watertight = traits == GF_TRAITS_NARROWEST || is_never_finer,
                          .depth_step = 0x1p-24,
                          .filter = roundings[rounding].filter,
                          .blend = roundings[rounding].blend};
}

gf_traits_text gf_traits_describe(gf_traits traits)
{
    static const char *const ways[] = {
        [GF_ROUND_EITHER_WAY] = "either way", [GF_ROUND_EACH_STEP] = "at each step", [GF_ROUND_ONCE] = "once"};
    gf_tolerance tolerance = gf_traits_tolerance(traits);
    gf_traits_text out;
    snprintf(out.text, sizeof out.text, "%d subpixel bits%s; filtering rounds %s; tinting and blending round %s",
             __builtin_ctz((unsigned)tolerance.subpixels), tolerance.is_never_finer ? "" : " or more",
             ways[tolerance.filter], ways[tolerance.blend]);
    return out;
}

const char *gf_profile_name(gf_profile profile)
{
    return profile == GF_PROFILE_AUTO ? "auto" : profile == GF_PROFILE_MOBILE ? "mobile" : "desktop";
}
