/* The files that the rows of commands and of calls read. */
#ifndef GF_BENCH_INPUTS_H
#define GF_BENCH_INPUTS_H

#include "bench.h"

/* Writes the folder "inputs" in the run's folder, once in a run. bench/inputs.py says what is in it. */
gf_status bench_write_inputs(bench *run, gf_error *error);

#endif
