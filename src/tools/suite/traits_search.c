#include "tools/suite/traits_search.h"

#include "base/minmax.h"

gf_traits_search gf_traits_search_begin(gf_traits_set allowed)
{
    gf_traits first = gf_traits_first(allowed);
    return (gf_traits_search){.allowed = allowed, .guess = first, .is_settled = allowed == gf_traits_only(first)};
}

void gf_traits_search_advance(gf_traits_search *search, const gf_misfits *found)
{
    int *least = search->least.counts;
    search->tried |= gf_traits_only(search->guess);
    search->guess = gf_traits_first(search->allowed);
    for (gf_traits traits = 0; traits < GF_TRAITS_COUNT; traits++) {
        least[traits] = gf_max_int(least[traits], found->counts[traits]);
        if ((search->allowed & gf_traits_only(traits)) && least[traits] < least[search->guess])
            search->guess = traits;
    }
    search->is_settled = search->tried & gf_traits_only(search->guess);
}
