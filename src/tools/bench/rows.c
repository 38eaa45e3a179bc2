#include "tools/bench/bench.h"

#include <fnmatch.h>

static gf_bench_row *find_row(const gf_bench *bench, const char *name)
{
    gf_bench_row *row = bench->first;
    while (row && strcmp(row->name, name) != 0)
        row = row->next;
    return row;
}

static gf_bench_row *add_row(gf_bench *bench, const char *name)
{
    gf_bench_row *row = gf_arena_alloc(&bench->arena, 1, sizeof *row);
    double *times = gf_arena_alloc(&bench->arena, 2 * bench->repetitions, sizeof *times);
    if (!row || !times)
        return NULL;
    *row = (gf_bench_row){.name = name, .real = times, .cpu = times + bench->repetitions};
    *(bench->last ? &bench->last->next : &bench->first) = row;
    return bench->last = row;
}

static bool is_wanted(gf_bench *bench, const char *subject, const char *name)
{
    bool wanted = bench->filter_count == 0;
    for (size_t k = 0; k < bench->filter_count; k++)
        if (fnmatch(bench->filters[k], name, 0) == 0 || fnmatch(bench->filters[k], subject, 0) == 0)
            wanted = bench->filter_fits[k] = true;
    return wanted;
}

gf_status gf_bench_open_row(gf_bench *bench, const char *subject, const char *part, gf_bench_row **out, gf_error *error)
{
    *out = NULL;
    const char *name = gf_arena_printf(&bench->arena, "%s/%s", subject, part);
    if (!name)
        return gf_fail_memory(error);

    gf_bench_row *row = find_row(bench, name);
    if (bench->only_slower) {
        if (row && gf_bench_is_slower(row)) {
            row->count = 0;
            *out = row;
        }
        return GF_OK;
    }
    if (row || !is_wanted(bench, subject, name))
        return GF_OK;
    *out = add_row(bench, name);
    return *out ? GF_OK : gf_fail_memory(error);
}

gf_elapsed gf_timer_start(void)
{
    return (gf_elapsed){gf_wall_seconds(), gf_process_seconds()};
}

gf_elapsed gf_elapsed_since(gf_elapsed start)
{
    gf_elapsed now = gf_timer_start();
    return (gf_elapsed){now.real - start.real, now.cpu - start.cpu};
}

void gf_bench_record(gf_bench_row *row, gf_elapsed elapsed)
{
    row->real[row->count] = elapsed.real / (double)row->iterations;
    row->cpu[row->count++] = elapsed.cpu / (double)row->iterations;
}

gf_summary gf_bench_summary(const gf_bench_row *row, const double *times)
{
    double sorted[GF_MAX_REPETITIONS];
    memcpy(sorted, times, row->count * sizeof *times);
    return gf_summarize(sorted, row->count);
}
