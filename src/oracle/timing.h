/* Clocks, and what a set of timings says. Medians are used throughout, since a busy machine adds rare, large delays. */
#ifndef GF_ORACLE_TIMING_H
#define GF_ORACLE_TIMING_H

#include <stddef.h>

/* Seconds since some fixed moment: on the wall, of this thread's work, and of all threads' work. */
double gf_wall_seconds(void);
double gf_thread_seconds(void);
double gf_process_seconds(void);

typedef struct gf_summary {
    double least, median, mean;
    double deviation; /* the standard one */
    double spread;    /* as that, but from the median distance to the median, so that outliers do not count */

    /* The true median lies here with 95% confidence, whatever the distribution; less sure below six samples. */
    double low, high;
} gf_summary;

/* Sorts the samples. All zero if there are none. */
gf_summary gf_summarize(double *samples, size_t count);

/* How many calls that take `seconds` each are needed to fill `goal`; at least 1. */
size_t gf_calls_to_fill(double goal, double seconds);

#endif
