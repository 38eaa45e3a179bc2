#include "bench.h"

#include "file/io/number.h"
#include "oracle/timing.h"

#include <math.h>
#include <stdio.h>
#include <sys/resource.h>

enum { WARM_UP_ROUNDS = 1, MOST_ROUNDS = 2000 };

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

typedef struct timings {
    double ours[MOST_ROUNDS], peer[MOST_ROUNDS];
} timings;

/* Times `count` rows in turn, so that any two of their sides can be compared. */
static gf_status time_rows(const bench_row *rows, size_t count, double seconds, timings *out, size_t *rounds,
                           gf_error *error)
{
    double spent = 0;
    size_t done = 0, turn = rows->turn > 1 ? (size_t)rows->turn : 1;
    size_t fewest = count == 1 ? 7 : 3; /* only a single row is given an interval */
    for (size_t round = 0; done < fewest || (done + turn <= MOST_ROUNDS && spent < seconds); round += turn) {
        for (size_t side = 0; side < 2 * count; side++) {
            const bench_row *row = &rows[side / 2];
            double *times = (side % 2 ? out[side / 2].peer : out[side / 2].ours) + done;
            for (size_t i = 0; i < turn; i++) {
                GF_TRY(time_side(row, side % 2 ? &row->peer : &row->ours, (int)(round + i), &times[i], error));
                spent += round >= WARM_UP_ROUNDS ? times[i] : 0;
            }
        }
        done += round >= WARM_UP_ROUNDS ? turn : 0;
    }
    *rounds = done;
    return GF_OK;
}

static double median(const double *times, size_t rounds)
{
    double sorted[MOST_ROUNDS];
    return gf_summarize(memcpy(sorted, times, rounds * sizeof *times), rounds).median;
}

static bench_result compare(const double *ours, const double *peer, size_t rounds)
{
    double ratios[MOST_ROUNDS];
    for (size_t i = 0; i < rounds; i++)
        ratios[i] = peer[i] / ours[i];
    gf_summary ratio = gf_summarize(ratios, rounds);
    return (bench_result){median(ours, rounds), median(peer, rounds), ratio.median, ratio.low, ratio.high};
}

gf_status bench_measure(const bench_row *row, double seconds, bench_result *out, gf_error *error)
{
    timings times;
    size_t rounds;
    GF_TRY(time_rows(row, 1, seconds, &times, &rounds, error));
    *out = compare(times.ours, times.peer, rounds);
    return GF_OK;
}

/* Three figures, and no exponent. */
static gf_number_text figure(double value)
{
    int decimals = 0;
    for (double scaled = value; scaled < 100 && decimals < 4; decimals++)
        scaled *= 10;
    return gf_fixed_text(value, decimals);
}

static void end_row(bench *run, bool met)
{
    puts(met ? " |" : " **missed** |");
    fflush(stdout);
    run->printed++;
    run->missed += !met;
}

void bench_note(bench *run, bool met, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("| %s | | | | ", name);
    vprintf(format, arguments);
    printf(" |");
    va_end(arguments);
    end_row(run, met);
}

void bench_print(bench *run, const bench_row *row, bench_result result)
{
    bool is_whole = row->whole_target || row->is_floor || run->isa == GF_ISA_AVX512;
    double target = is_whole ? row->target : row->target / 2;
    if (row->is_floor)
        result = (bench_result){result.ours, result.peer, 1 / result.ratio, 1 / result.high, 1 / result.low};
    printf("| %s | %s | %s | %s | %s times %s (%s to %s) |", row->name, figure(result.ours * 1e3).text, row->peer_name,
           figure(result.peer * 1e3).text, figure(result.ratio).text, row->is_floor ? "the cost" : "as fast",
           figure(result.low).text, figure(result.high).text);
    if (target > 0)
        printf(" at %s %g", row->is_floor ? "most" : "least", target);
    end_row(run, target == 0 || (row->is_floor ? result.ratio <= target : result.ratio >= target));
}

static double seconds_for(const bench *run, const bench_row *row)
{
    return row->target > 0 ? run->seconds : run->seconds / 4;
}

gf_status bench_race_sizes(bench *run, const bench_row sizes[2], gf_error *error)
{
    if (!bench_wants(run, sizes->name))
        return GF_OK;
    timings times[2];
    size_t rounds;
    GF_TRY(time_rows(sizes, 2, seconds_for(run, sizes), times, &rounds, error));
    bench_result small = compare(times[0].ours, times[0].peer, rounds),
                 large = compare(times[1].ours, times[1].peer, rounds);
    double growth = compare(times[0].ours, times[1].ours, rounds).ratio;
    double floor_growth = compare(times[0].peer, times[1].peer, rounds).ratio;
    printf("| %s | %s; %s | %s | %s; %s | %s; %s times the cost, and grows %s times |", sizes->name,
           figure(small.ours * 1e3).text, figure(large.ours * 1e3).text, sizes->peer_name,
           figure(small.peer * 1e3).text, figure(large.peer * 1e3).text, figure(1 / small.ratio).text,
           figure(1 / large.ratio).text, figure(growth).text);
    /* Only the small input fits in the cache, which makes even a copy grow faster than its size. */
    end_row(run, growth <= 1.5 * fmax(10, floor_growth));
    return GF_OK;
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
    GF_TRY(bench_measure(row, seconds_for(run, row), &result, error));
    bench_print(run, row, result);
    return GF_OK;
}
