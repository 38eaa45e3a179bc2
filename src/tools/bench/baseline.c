#include "tools/bench/bench.h"

#include "base/limits.h"
#include "file/json/json_read.h"

#include <math.h>

#define SPREADS_OF_NOISE 2

/* Its CPU time in seconds; 0 for a run that has none, as one that failed. */
static double seconds_of(const gf_json *run)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
    const gf_json *time = gf_json_get(run, "cpu_time");
    for (size_t k = 0; k < GF_COUNT(units) && gf_json_is(time, GF_JSON_NUMBER); k++)
        if (strcmp(gf_json_text(run, "time_unit", "ns"), units[k].name) == 0)
            return time->number * units[k].seconds;
    return 0;
}

gf_status gf_baseline_load(gf_arena *arena, const char *path, const gf_json **out, gf_error *error)
{
    gf_json *root;
    GF_TRY(gf_json_load(arena, path, GF_MAX_FILE_BYTES, &root, error));
    *out = gf_json_get(root, "benchmarks");
    if (gf_json_is(*out, GF_JSON_ARRAY))
        return GF_OK;
    return gf_in_file(gf_json_fail(root, error, "no list of \"benchmarks\"; a baseline is what bench --json prints"),
                      path, error);
}

/* From the repetitions if the file has them, and else from their median and deviation. */
static gf_summary baseline_of(const gf_json *runs, const char *name)
{
    double times[GF_MAX_REPETITIONS];
    size_t count = 0;
    gf_summary aggregates = {0};
    for (size_t k = 0; k < gf_json_count(runs); k++) {
        const gf_json *run = gf_json_item(runs, k);
        if (strcmp(gf_json_text(run, "run_name", gf_json_text(run, "name", "")), name) != 0 || !(seconds_of(run) > 0))
            continue;
        const char *aggregate = gf_json_text(run, "aggregate_name", NULL);
        if (!aggregate && count < GF_COUNT(times))
            times[count++] = seconds_of(run);
        else if (aggregate && strcmp(aggregate, "median") == 0)
            aggregates.median = seconds_of(run);
        else if (aggregate && strcmp(aggregate, "stddev") == 0)
            aggregates.spread = seconds_of(run);
    }
    return count ? gf_summarize(times, count) : aggregates;
}

const gf_bench_row *gf_baseline_apply(gf_bench *bench, const gf_json *runs)
{
    for (gf_bench_row *row = bench->first; row; row = row->next) {
        row->baseline = baseline_of(runs, row->name);
        if (!(row->baseline.median > 0))
            return row;
    }
    return NULL;
}

double gf_baseline_counter(const gf_json *runs, const char *name, const char *counter)
{
    for (size_t k = 0; k < gf_json_count(runs); k++) {
        const gf_json *run = gf_json_item(runs, k), *value = gf_json_get(run, counter);
        if (strcmp(gf_json_text(run, "name", ""), name) == 0 && gf_json_is(value, GF_JSON_NUMBER) &&
            !gf_json_get(run, "error_occurred"))
            return value->number;
    }
    return 0;
}

/* Noise only ever adds time. So it is the fastest repetition that must be behind. */
bool gf_bench_is_slower(const gf_bench_row *row)
{
    gf_summary before = row->baseline;
    double noise = fmax(GF_LEAST_NOISE * before.median, SPREADS_OF_NOISE * before.spread);
    return before.median > 0 && gf_bench_summary(row, row->cpu).least > before.median + noise;
}

size_t gf_bench_count_slower(const gf_bench *bench)
{
    size_t count = 0;
    for (const gf_bench_row *row = bench->first; row; row = row->next)
        count += gf_bench_is_slower(row);
    return count;
}
