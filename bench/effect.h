/* A grid effect over a photograph that fills the window, as `goldframe render NAME --image` plays it. */
#ifndef GF_BENCH_EFFECT_H
#define GF_BENCH_EFFECT_H

#include "drawing.h"

#include <goldframe/scene.h>

enum { BENCH_PATH_BYTES = 1024 };

typedef struct bench_effect {
    const char *name;
    int width, height;
    const char *setting; /* as --set takes it, or NULL */
} bench_effect;

/* Gives the path of a photograph of that size, and writes it unless it is there. */
gf_status bench_photo_file(const bench *run, int width, int height, char path[BENCH_PATH_BYTES], gf_error *error);

/* The caller destroys *out. */
gf_status bench_effect_load(const bench *run, bench_effect effect, gf_scene **out, gf_error *error);

/* Frames from all through the scene. */
bench_frames bench_frames_of(gf_scene *scene);

#endif
