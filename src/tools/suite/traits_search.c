#include "tools/suite/traits_search.h"

#include "base/minmax.h"

/* Looser rounding fits all that stricter rounding does, so by misfits alone one faulty frame could win it for the run.
 * So many frames that show the stricter kind count as one misfit of the others. */
enum { FRAMES_TO_OUTVOTE = 3 };

static int count_against(const gf_misfits *misfits, gf_traits traits)
{
    bool is_in_steps = gf_traits_tolerance(traits).filter == GF_ROUND_EACH_STEP;
    return misfits->counts[traits] + (is_in_steps ? 0 : misfits->in_steps / FRAMES_TO_OUTVOTE);
}

gf_traits_search gf_traits_search_begin(gf_traits_set allowed, size_t cases)
{
    gf_traits first = gf_traits_first(allowed);
    return (gf_traits_search){
        .allowed = allowed, .guess = first, .is_final = allowed == gf_traits_only(first), .has_one_case = cases == 1};
}

void gf_traits_search_advance(gf_traits_search *search, const gf_misfits *found)
{
    gf_misfits *least = &search->least;
    least->in_steps = gf_max_int(least->in_steps, found->in_steps);
    search->tried |= gf_traits_only(search->guess);
    search->guess = gf_traits_first(search->allowed);
    for (gf_traits traits = 0; traits < GF_TRAITS_COUNT; traits++) {
        least->counts[traits] = gf_max_int(least->counts[traits], found->counts[traits]);
        if ((search->allowed & gf_traits_only(traits)) &&
            count_against(least, traits) < count_against(least, search->guess))
            search->guess = traits;
    }
    search->is_final = search->tried & gf_traits_only(search->guess);
}

bool gf_traits_search_accepts(const gf_traits_search *search, const gf_misfits *found)
{
    gf_traits_search next = *search;
    gf_traits_search_advance(&next, found);
    return !found->counts[search->guess] || (search->has_one_case && next.guess == search->guess);
}
