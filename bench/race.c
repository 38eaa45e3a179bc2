#include "bench.h"

#include "oracle/timing.h"

#include <stdio.h>
#include <sys/resource.h>

enum { WARM_UP_ROUNDS = 2, FEWEST_ROUNDS = 7, MOST_ROUNDS = 2000 };

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

double bench_children_seconds(void)
{
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    return seconds_of(children.ru_utime) + seconds_of(children.ru_stime);
}

static double now(const bench_row *row)
{
    if (row->by_wall_clock)
        return gf_wall_seconds();
    return gf_process_seconds() + bench_children_seconds();
}

static gf_status time_side(const bench_row *row, const bench_side *side, int round, double *seconds, gf_error *error)
{
    if (side->prepare)
        GF_TRY(side->prepare(side->context, round, error));
    double start = now(row);
    GF_TRY(side->work(side->context, round, error));
    *seconds = now(row) - start;
    return GF_OK;
}

gf_status bench_measure(const bench_row *row, double seconds, bench_result *out, gf_error *error)
{
    double ours[MOST_ROUNDS], peer[MOST_ROUNDS], ratios[MOST_ROUNDS], spent = 0;
    size_t count = 0;
    for (int round = 0, turn = row->turn > 1 ? row->turn : 1;
         count < FEWEST_ROUNDS || (count + (size_t)turn <= MOST_ROUNDS && spent < seconds); round += turn) {
        for (int i = 0; i < turn; i++)
            GF_TRY(time_side(row, &row->ours, round + i, &ours[count + (size_t)i], error));
        for (int i = 0; i < turn; i++)
            GF_TRY(time_side(row, &row->peer, round + i, &peer[count + (size_t)i], error));
        for (int i = 0; i < turn && round >= WARM_UP_ROUNDS; i++, count++) {
            spent += ours[count] + peer[count];
            ratios[count] = peer[count] / ours[count];
        }
    }
    gf_summary ratio = gf_summarize(ratios, count);
    *out = (bench_result){gf_summarize(ours, count).median, gf_summarize(peer, count).median, ratio.median, ratio.low,
                          ratio.high};
    return GF_OK;
}

void bench_note(bench *run, bool met, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("%-46s ", name);
    vprintf(format, arguments);
    puts(met ? "" : "  MISSED");
    fflush(stdout);
    va_end(arguments);
    run->printed++;
    run->missed += !met;
}

void bench_print(bench *run, const bench_row *row, bench_result result)
{
    double target = row->whole_target || run->isa == GF_ISA_AVX512 ? row->target : row->target / 2;
    char wanted[32] = "";
    if (target > 0)
        snprintf(wanted, sizeof wanted, "  target %gx", target);
    bench_note(run, result.ratio >= target, row->name, "%9.3f ms  %-14s %9.3f ms %6.2fx (%.2f to %.2f)%s",
               result.ours * 1e3, row->peer_name, result.peer * 1e3, result.ratio, result.low, result.high, wanted);
}

bool bench_wants(const bench *run, const char *row_name)
{
    return strstr(row_name, run->only) != NULL;
}

gf_status bench_race(bench *run, const bench_row *row, gf_error *error)
{
    if (!bench_wants(run, row->name))
        return GF_OK;
    bench_result result;
    GF_TRY(bench_measure(row, run->seconds, &result, error));
    bench_print(run, row, result);
    return GF_OK;
}
