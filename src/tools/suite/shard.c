/* Shards of even cost: the costliest case first, each to the shard that has least so far. */
#include "tools/cases/cases.h"

#include "base/error.h"
#include "base/limits.h"
#include "file/io/file.h"
#include "oracle/golden/golden.h"
#include "render/draw/list.h"
#include "tools/open/open.h"
#include "tools/suite/case_run.h"

#include <stdatomic.h>
#include <stdlib.h>

/* In the time of one pixel. These only need to be roughly right; changing them moves cases between shards. */
enum { TRIANGLE_COST = 100, CASE_COST = 500000, SEQUENTIAL_FRAME_COST = 5000000 };

typedef struct case_cost {
    uint64_t cost;
    size_t index;
    gf_hash scene, goldens; /* zero for a broken case */
} case_cost;

typedef struct estimation {
    const gf_cases *cases;
    const gf_source_options *options;
    case_cost *costs;
    atomic_bool out_of_memory;
} estimation;

static uint64_t frame_cost(const gf_draw_list *list)
{
    uint64_t cost = (uint64_t)gf_draw_list_width(list) * (uint64_t)gf_draw_list_height(list) * list->pass_count;
    for (size_t i = 0; i < list->draw_count; i++)
        cost += list->draws[i].desc.index_count / 3 * TRIANGLE_COST;
    return cost;
}

static void add_hash(gf_hasher *hasher, gf_hash hash)
{
    gf_hasher_add_text(hasher, gf_hash_print(hash).digits);
}

/* Pictures are hashed as files, since every shard does this for every case. One that cannot be read adds nothing. */
static gf_status hash_goldens(const gf_source *source, const char *folder, gf_hash *out)
{
    gf_hasher *hasher;
    GF_TRY(gf_hasher_create(&hasher, NULL));
    gf_arena arena = {0};
    gf_sum sum = {0};
    const char *path = gf_path_join(&arena, folder, GF_SUM_NAME);
    if (path && gf_sum_load(path, &sum, NULL) == GF_OK)
        for (size_t i = 0; i < sum.frame_count; i++)
            add_hash(hasher, sum.frames[i]);
    gf_sum_free(&sum);
    const int *captures = source->captures;
    for (size_t i = 0; path && i < source->capture_count; i++) {
        gf_buffer bytes;
        path = gf_golden_path(&arena, folder, captures[i]);
        if (path && gf_file_read(path, GF_MAX_FILE_BYTES, &bytes, NULL) == GF_OK) {
            gf_hasher_add_number(hasher, (uint32_t)captures[i]);
            gf_hasher_add(hasher, gf_buffer_text(&bytes), bytes.size);
            gf_buffer_free(&bytes);
        }
    }
    *out = gf_hasher_finish(hasher);
    gf_hasher_destroy(hasher);
    gf_arena_free(&arena);
    return path ? GF_OK : GF_ERROR_MEMORY;
}

/* The first frame stands for all, but a sequential source is not started. A broken case costs next to nothing, and is
 * left for its shard to report. */
static void estimate_cost(void *context, size_t index, gf_worker *worker)
{
    (void)worker;
    estimation *all = context;
    all->costs[index] = (case_cost){.cost = CASE_COST, .index = index};
    gf_source *source;
    gf_frame first = {0};
    gf_status status = gf_source_open(all->cases->items[index].path, all->options, &source, NULL);
    if (status == GF_OK)
        status = gf_case_fingerprint(source, "", "", &all->costs[index].scene, NULL);
    if (status == GF_OK)
        status = hash_goldens(source, all->cases->items[index].path, &all->costs[index].goldens);
    if (status == GF_OK && !source->type->is_sequential)
        status = gf_source_read(source, 0, &first, NULL);
    if (status == GF_OK)
        all->costs[index].cost +=
            (first.list ? frame_cost(first.list) : SEQUENTIAL_FRAME_COST) * (uint64_t)source->frame_count;
    if (status == GF_ERROR_MEMORY)
        all->out_of_memory = true;
    gf_source_close(source);
}

static int costliest_first(const void *left, const void *right)
{
    const case_cost *a = left, *b = right;
    return a->cost != b->cost ? (a->cost > b->cost ? -1 : 1) : (a->index < b->index ? -1 : 1);
}

static gf_status hash_suite(const gf_cases *cases, const case_cost *costs, gf_suite_hashes *out, gf_error *error)
{
    gf_hasher *hasher;
    GF_TRY(gf_hasher_create(&hasher, error));
    for (size_t i = 0; i < cases->count; i++) {
        gf_hasher_add_text(hasher, cases->items[i].name);
        gf_hasher_add_number(hasher, (uint32_t)costs[i].cost);
        gf_hasher_add_number(hasher, (uint32_t)(costs[i].cost >> 32));
    }
    out->suite = gf_hasher_finish(hasher);
    for (size_t i = 0; i < cases->count; i++)
        add_hash(hasher, costs[i].scene);
    out->scenes = gf_hasher_finish(hasher);
    for (size_t i = 0; i < cases->count; i++)
        add_hash(hasher, costs[i].goldens);
    out->goldens = gf_hasher_finish(hasher);
    gf_hasher_destroy(hasher);
    return GF_OK;
}

static void assign_shards(gf_cases *cases, case_cost *costs, uint64_t *loads, int shard, int shard_count)
{
    qsort(costs, cases->count, sizeof *costs, costliest_first);
    for (size_t i = 0; i < cases->count; i++) {
        int lightest = 0;
        for (int other = 1; other < shard_count; other++)
            lightest = loads[other] < loads[lightest] ? other : lightest;
        loads[lightest] += costs[i].cost;
        if (lightest + 1 != shard)
            cases->items[costs[i].index].name = NULL;
    }
    gf_cases_drop_nameless(cases);
}

gf_status gf_cases_keep_shard(gf_cases *cases, gf_runner *runner, const gf_source_options *options, int shard,
                              int shard_count, gf_suite_hashes *hashes, gf_error *error)
{
    estimation all = {.cases = cases, .options = options, .costs = gf_alloc(cases->count, sizeof(case_cost))};
    uint64_t *loads = gf_alloc((size_t)shard_count, sizeof *loads);
    bool has_room = all.costs && loads;
    if (has_room)
        gf_runner_run(runner, cases->count, estimate_cost, &all);
    gf_status status =
        has_room && !all.out_of_memory ? hash_suite(cases, all.costs, hashes, error) : gf_fail_memory(error);
    if (status == GF_OK)
        assign_shards(cases, all.costs, loads, shard, shard_count);
    gf_free(all.costs);
    gf_free(loads);
    return status;
}
