/* Why frames differ, in sentences. Each cause says only what was tested; where no test succeeds, nothing is said. */
#ifndef GF_ORACLE_DIAGNOSE_CAUSES_H
#define GF_ORACLE_DIAGNOSE_CAUSES_H

#include <goldframe/draw.h>

#include "base/words.h"
#include "oracle/compare/compare.h"
#include "oracle/golden/sum.h"
#include "oracle/source.h"

typedef struct gf_cause {
    const char *kind;    /* a fixed word, for programs; docs/guides/goldens.md lists them */
    const char *subject; /* the node or the asset; NULL if it is about neither */
    int frame;           /* -1 if it is about none */
    const char *text;
} gf_cause;

/* Zero is empty. A failed allocation is remembered, as in a gf_buffer. */
typedef struct gf_causes {
    gf_cause *items;
    size_t count, capacity;
    gf_arena arena;
    bool failed;
} gf_causes;

/* `kind` must be a literal; the rest is copied. */
void gf_causes_add(gf_causes *causes, const char *kind, const char *subject, int frame, const char *format, ...)
    GF_PRINTF(5, 6);

/* Adds a text that was built in pieces, and frees it. */
void gf_causes_take(gf_causes *causes, const char *kind, const char *subject, int frame, gf_buffer *text);

bool gf_causes_have(const gf_causes *causes, const char *kind);
void gf_causes_free(gf_causes *causes);

/* "1 frame late", or for a negative number "3 frames early". */
typedef struct gf_lateness_text {
    char text[32];
} gf_lateness_text;

gf_lateness_text gf_lateness(int frames);

/* 1, -1, 2, -2 and so on, for steps from 0. */
static inline int gf_nth_lateness(int step)
{
    return (step / 2 + 1) * (step % 2 ? -1 : 1);
}

/* Whether the frames drawn are the stored ones, early or late; or, if `node` is not NULL, that node's states. */
void gf_causes_from_timing(gf_causes *causes, const gf_sum *stored, const gf_sum *drawn, const char *node);

/* What changed, on the frames whose hashes differ: timing, length and size, and then what that type of source finds. */
void gf_causes_from_sums(gf_causes *causes, const gf_source_type *type, const gf_sum *stored, const gf_sum *drawn);

/* Two pictures of one frame, of one size. */
typedef struct gf_difference {
    int frame;
    const gf_image *expected, *actual;

    /* Differs from `actual` in just the pixels that are bad. It is `expected`, unless the verifier made it. */
    const gf_image *allowed;
    gf_comparison comparison; /* of `allowed` and `actual` */
} gf_difference;

typedef struct gf_pixel {
    int x, y;
} gf_pixel;

#define GF_BEFORE_PIXELS ((gf_pixel){-1, 0})

/* Moves *at, which starts as GF_BEFORE_PIXELS, to the next bad pixel in reading order; false after the last. */
bool gf_difference_next(const gf_difference *difference, gf_pixel *at);

/* Whether the picture is just shifted, or just darker or lighter. */
void gf_causes_from_pixels(gf_causes *causes, const gf_difference *difference);

/* For a picture from elsewhere, of the expected one's size: whether saving it changed its alpha or its colour space. */
void gf_causes_from_saving(gf_causes *causes, int frame, const gf_image *expected, const gf_image *actual);

/* The nodes, grid cells and bones that `list` draws under the bad pixels. */
gf_status gf_causes_from_draws(gf_causes *causes, const gf_difference *difference, const gf_draw_list *list,
                               gf_error *error);

#endif
