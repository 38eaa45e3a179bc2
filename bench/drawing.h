/* Sides of a race that draw frames. Filling the draw list is not timed. */
#ifndef GF_BENCH_DRAWING_H
#define GF_BENCH_DRAWING_H

#include "bench.h"

#include <goldframe/renderer.h>

typedef struct bench_frames {
    gf_status (*fill)(void *context, int round, gf_draw_list *list, gf_error *error);
    void *context;
    bool vertices_move; /* so GL must upload them for each frame */
} bench_frames;

/* Both sides draw a few frames on end, as they do in use, so that most find the caches as they left them. */
enum { BENCH_FRAMES_A_TURN = 4 };

/* Zero is closed. */
typedef struct bench_painter {
    bench_frames frames;
    gf_renderer *renderer;
    gf_draw_list *list;
    gf_image *frame;
} bench_painter;

/* In place of a number of threads: llvmpipe on one, with no read-back, and what does not change left uploaded. */
enum { BENCH_LLVMPIPE = -1 };

/* Close it whether this fails or not. */
gf_status bench_painter_open(bench_painter *painter, const bench *run, bench_frames frames, int threads,
                             gf_error *error);
void bench_painter_close(bench_painter *painter);
bench_side bench_painter_side(bench_painter *painter);

/* Prints its version and vector width, on which every ratio depends. */
gf_status bench_name_llvmpipe(gf_error *error);

/* Our one thread against llvmpipe's. With 0 seconds it is a brief run. */
gf_status bench_against_llvmpipe(const bench *run, bench_frames frames, double seconds, bench_result *out,
                                 gf_error *error);

/* The same as a printed row, with its targets for AVX-512 and for any other instruction set. */
gf_status bench_race_llvmpipe(bench *run, const char *name, double target, double narrow_target, bench_frames frames,
                              gf_error *error);

/* A peer that draws the same frames by its own means, and not to the verifier's precision. */
typedef struct bench_peer {
    const char *name;
    bench_side side;
    gf_status (*read)(void *context, gf_image *frame, gf_error *error); /* gives its last frame */
} bench_peer;

/* Prints a row. It fails unless the peer's last frame is within a level of ours, on average. */
gf_status bench_race_peer(bench *run, const char *name, double target, bench_frames frames, bench_peer peer,
                          gf_error *error);

#endif
