#include "oracle/timing.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#define DEVIATIONS_FOR_95_PERCENT 1.96
#define DEVIATIONS_A_MEDIAN_DISTANCE 1.4826 /* in a normal distribution */
#define SHORTEST_CALL 1e-9

static double seconds_on(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double gf_wall_seconds(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

double gf_thread_seconds(void)
{
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

double gf_process_seconds(void)
{
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

static int by_value(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Drops the farther end until half the samples are left. */
static double median_distance(const double *sorted, size_t count, double median)
{
    size_t first = 0, last = count - 1;
    while (last - first > count / 2) {
        if (median - sorted[first] > sorted[last] - median)
            first++;
        else
            last--;
    }
    return fmax(median - sorted[first], sorted[last] - median);
}

gf_summary gf_summarize(double *samples, size_t count)
{
    if (count == 0)
        return (gf_summary){0};
    qsort(samples, count, sizeof *samples, by_value);
    gf_summary summary = {.least = samples[0], .median = (samples[(count - 1) / 2] + samples[count / 2]) / 2};
    summary.spread = DEVIATIONS_A_MEDIAN_DISTANCE * median_distance(samples, count, summary.median);

    double n = (double)count, sum = 0, squares = 0;
    for (size_t k = 0; k < count; k++)
        sum += samples[k];
    summary.mean = sum / n;
    for (size_t k = 0; k < count; k++)
        squares += (samples[k] - summary.mean) * (samples[k] - summary.mean);
    summary.deviation = count > 1 ? sqrt(squares / (n - 1)) : 0;

    /* Each sample falls below the true median as a tossed coin falls heads. */
    size_t outside = (size_t)fmax(0, (n - DEVIATIONS_FOR_95_PERCENT * sqrt(n)) / 2 - 0.5);
    summary.low = samples[outside];
    summary.high = samples[count - 1 - outside];
    return summary;
}

size_t gf_calls_to_fill(double goal, double seconds)
{
    return (size_t)(goal / fmax(seconds, SHORTEST_CALL)) + 1;
}
