/* Shards of even cost: the dearest case first, each to the shard that has least so far. */
#include "tools/suite/cases.h"

#include "base/error.h"
#include "draw/list.h"

#include <stdatomic.h>
#include <stdlib.h>

/* In the time of one pixel. These only need to be roughly right; changing them moves cases between shards. */
enum { TRIANGLE_COST = 100, CASE_COST = 500000 };

typedef struct priced_case {
    uint64_t cost;
    size_t index;
} priced_case;

typedef struct pricing {
    const gf_cases *cases;
    const gf_scene_options *options;
    priced_case *prices;
    atomic_bool out_of_memory;
} pricing;

static uint64_t frame_cost(const gf_draw_list *list)
{
    uint64_t cost = (uint64_t)gf_draw_list_width(list) * (uint64_t)gf_draw_list_height(list) * list->pass_count;
    for (size_t i = 0; i < list->draw_count; i++)
        cost += list->draws[i].desc.index_count / 3 * TRIANGLE_COST;
    return cost;
}

/* The first frame stands for all. A broken case costs next to nothing, and is left for its shard to report. */
static void price_case(void *context, size_t index, gf_worker *worker)
{
    pricing *all = context;
    all->prices[index] = (priced_case){CASE_COST, index};
    gf_scene *scene;
    const gf_draw_list *list;
    gf_status status = gf_scene_load(all->cases->items[index].path, all->options, &scene, NULL);
    if (status == GF_OK)
        status = gf_worker_list(worker, scene, 0, &list, NULL);
    if (status == GF_OK)
        all->prices[index].cost += frame_cost(list) * (uint64_t)gf_scene_frame_count(scene);
    if (status == GF_ERROR_MEMORY)
        all->out_of_memory = true;
    gf_scene_destroy(scene);
}

static int dearest_first(const void *left, const void *right)
{
    const priced_case *a = left, *b = right;
    return a->cost != b->cost ? (a->cost > b->cost ? -1 : 1) : (a->index < b->index ? -1 : 1);
}

static gf_status hash_suite(const gf_cases *cases, const priced_case *prices, gf_hash *out, gf_error *error)
{
    gf_hasher *hasher;
    GF_TRY(gf_hasher_create(&hasher, error));
    for (size_t i = 0; i < cases->count; i++) {
        gf_hasher_add_text(hasher, cases->items[i].name);
        gf_hasher_add_number(hasher, (uint32_t)prices[i].cost);
        gf_hasher_add_number(hasher, (uint32_t)(prices[i].cost >> 32));
    }
    *out = gf_hasher_finish(hasher);
    gf_hasher_destroy(hasher);
    return GF_OK;
}

static void deal(gf_cases *cases, priced_case *prices, uint64_t *loads, int shard, int shard_count)
{
    qsort(prices, cases->count, sizeof *prices, dearest_first);
    for (size_t i = 0; i < cases->count; i++) {
        int lightest = 0;
        for (int other = 1; other < shard_count; other++)
            lightest = loads[other] < loads[lightest] ? other : lightest;
        loads[lightest] += prices[i].cost;
        if (lightest + 1 != shard)
            cases->items[prices[i].index].name = NULL;
    }
    gf_cases_drop_nameless(cases);
}

gf_status gf_cases_keep_shard(gf_cases *cases, gf_crew *crew, const gf_scene_options *options, int shard,
                              int shard_count, gf_hash *suite, gf_error *error)
{
    pricing all = {.cases = cases, .options = options, .prices = gf_alloc(cases->count, sizeof(priced_case))};
    uint64_t *loads = gf_alloc((size_t)shard_count, sizeof *loads);
    bool has_room = all.prices && loads;
    if (has_room)
        gf_crew_run(crew, cases->count, price_case, &all);
    gf_status status =
        has_room && !all.out_of_memory ? hash_suite(cases, all.prices, suite, error) : gf_fail_memory(error);
    if (status == GF_OK)
        deal(cases, all.prices, loads, shard, shard_count);
    gf_free(all.prices);
    gf_free(loads);
    return status;
}
