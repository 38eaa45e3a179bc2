#include "drawing.h"

#include "base/cpu.h"

#include <stdio.h>
#include <stdlib.h>

static gf_status (*const all_rows[])(bench *run, gf_error *error) = {
#define ROWS(name) bench_rows_##name,
#include "bench_rows.inc"
};

static gf_status find_isa(const char *name, gf_isa *out, gf_error *error)
{
    for (gf_isa isa = GF_ISA_BEST; isa <= GF_ISA_NEON; isa++)
        if (strcmp(name, gf_isa_name(isa)) == 0)
            return gf_isa_resolve(isa, out, error);
    return gf_fail(error, GF_ERROR_ARGUMENT, "ISA is \"%s\"; it must be best, scalar, avx2, avx512 or neon", name);
}

/* Exits with 1 if a row misses its target, and 2 if one cannot be measured. */
int main(int count, char **words)
{
    if (count > 3 && strcmp(words[1], "peak") == 0)
        return bench_report_peak(words[2], (const char *const *)words + 3);
    if (count != 6) {
        fprintf(stderr, "usage: %s COMMAND FOLDER ISA SECONDS ROWS\n'make bench' gives it these.\n", words[0]);
        return 2;
    }
    bench run = {
        .self = words[0], .command = words[1], .folder = words[2], .seconds = strtod(words[4], NULL), .only = words[5]};
    gf_error error;
    if (find_isa(words[3], &run.isa, &error) != GF_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    setenv("LP_NUM_THREADS", "0", 1); /* llvmpipe then draws on the thread that calls it */
    printf("This is goldframe %s with %s, and version %s of the compiler.\n", gf_version(), gf_isa_name(run.isa),
           __VERSION__);
    bool failed = false;
    if (bench_name_llvmpipe(&error) != GF_OK)
        printf("%s\n", error.message);
    puts("\n| work | ms | beside | its ms | result | target |\n| --- | ---: | --- | ---: | --- | --- |");
    for (size_t i = 0; i < GF_COUNT(all_rows); i++) {
        if (all_rows[i](&run, &error) != GF_OK) {
            fprintf(stderr, "%s\n", error.message);
            failed = true;
        }
    }
    if (!failed && run.printed == 0) {
        fprintf(stderr, "no row's name contains \"%s\"\n", run.only);
        return 2;
    }
    return failed ? 2 : run.missed > 0;
}
