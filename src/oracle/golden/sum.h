/* frames.sum: a hash for every frame of a case, which decides, and short hashes of what made it, which only explain.
 *
 *     goldframe frames.sum 1 pixels 1
 *     scene 480x320 2.0.2
 *     asset 5c0e71 card.png
 *     0000 8f0c...(32 digits) *=g1b44d0,p9e02aa stage=t07c1f3,c44a9be
 *     0001 21d7... *=g77aa10 stage=g3f0b52
 *
 * No line depends on where another stands, so a change touches only the lines of the frames that it alters. */
#ifndef GF_ORACLE_GOLDEN_SUM_H
#define GF_ORACLE_GOLDEN_SUM_H

#include "base/buffer.h"
#include "base/memory.h"
#include "oracle/compare/hash.h"

#define GF_SUM_NAME "frames.sum"

enum { GF_SUM_VERSION = 1, GF_PIXEL_VERSION = 1, GF_ASPECT_LETTERS = 26 };

/* From `frame` on, that aspect of a node has this short hash. Before its first note it is 0, which means "has none".
 * An aspect is a letter, whose meaning is the source's. Letters that it does not know are kept, and not compared. */
typedef struct gf_sum_note {
    const char *node; /* NULL: the whole frame, unnamed nodes and all */
    int frame;
    char aspect;
    uint32_t hash;
} gf_sum_note;

typedef struct gf_sum_asset {
    const char *name;
    uint32_t hash;
} gf_sum_asset;

/* Zero is an empty one. */
typedef struct gf_sum {
    int width, height;
    const char *engine;
    const char *driver; /* NULL if goldframe drew the frames */
    gf_hash *frames;
    gf_sum_note *notes; /* by rising frame; those of one node in one frame stand together */
    gf_sum_asset *assets;
    size_t frame_count, note_count, asset_count;
    size_t frame_capacity, note_capacity, asset_capacity;
    size_t node_bytes; /* that the notes of nodes take as text, before escapes */
    gf_arena arena;    /* for the names */
} gf_sum;

/* The low 24 bits, but never 0. */
uint32_t gf_short_hash(gf_hash hash);

/* Adds frames, whose hashes are zero, until there are that many. */
gf_status gf_sum_set_frame_count(gf_sum *sum, size_t count, gf_error *error);

static inline bool gf_sum_has_frame(const gf_sum *sum, int frame, gf_hash hash)
{
    return frame >= 0 && (size_t)frame < sum->frame_count && gf_same_hash(sum->frames[frame], hash);
}

/* The notes of nodes only explain, and could make the file too large to read. Past 64 MB, all are left out. */
bool gf_sum_omits_nodes(const gf_sum *sum);

/* Neither copies the name. */
gf_status gf_sum_add_note(gf_sum *sum, gf_sum_note note, gf_error *error);
gf_status gf_sum_add_asset(gf_sum *sum, gf_sum_asset asset, gf_error *error);

/* Takes any encoding and line ends. Fails with GF_ERROR_FORMAT for a damaged file, and with GF_ERROR_ARGUMENT for a
 * sound one that only a later release can read. Free *out in either case. */
gf_status gf_sum_parse(const void *data, size_t size, gf_sum *out, gf_error *error);
gf_status gf_sum_load(const char *path, gf_sum *out, gf_error *error);

void gf_sum_print(const gf_sum *sum, gf_buffer *out);
void gf_sum_free(gf_sum *sum);

#endif
