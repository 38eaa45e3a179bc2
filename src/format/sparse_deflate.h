/* A zlib stream for bytes that are mostly long runs, as the filtered rows of flat art are.
 *
 * ISA-L spends about a byte on each 258 of a run, which can triple such a file. libdeflate and zlib spend two bits, but
 * take twenty times as long, since they hash every byte. This leaps over runs. On busy data it is the slowest of all.
 */
#ifndef GF_FORMAT_SPARSE_DEFLATE_H
#define GF_FORMAT_SPARSE_DEFLATE_H

#include "base/buffer.h"

enum { GF_DEFLATE_WINDOW = 32768, GF_SPARSE_HASH_BITS = 13, GF_SPARSE_TOKENS = 32768 };
enum { GF_DEFLATE_SYMBOLS = 286, GF_DEFLATE_DISTANCES = 30 };

typedef struct gf_sparse_token {
    uint16_t symbol;
    uint16_t distance_rest;
    uint8_t length_rest;
    uint8_t distance_symbol;
} gf_sparse_token;

typedef struct gf_sparse_deflate {
    gf_buffer *out;
    uint64_t bits; /* not yet written, lowest first */
    unsigned bit_count;
    uint32_t position, adler;
    size_t token_count;
    uint32_t uses[GF_DEFLATE_SYMBOLS + GF_DEFLATE_DISTANCES];
    uint16_t last_seen[1 << GF_SPARSE_HASH_BITS]; /* the low bits of a position */
    gf_sparse_token tokens[GF_SPARSE_TOKENS];
} gf_sparse_deflate;

/* A failed allocation shows in `out`. */
void gf_sparse_deflate_begin(gf_sparse_deflate *d, gf_buffer *out);

/* What was added earlier, up to GF_DEFLATE_WINDOW bytes of it, must lie just before `data`. */
void gf_sparse_deflate_add(gf_sparse_deflate *d, const uint8_t *data, size_t size);
void gf_sparse_deflate_end(gf_sparse_deflate *d);

#endif
