/* A zlib stream of Huffman-coded bytes with no matches. Matches save nothing in a filtered photograph, and the search
 * for them takes most of the time. ISA-L and libdeflate cannot leave it out, and zlib is slow even so. */
#ifndef GF_FILE_CODEC_PNG_HUFFMAN_H
#define GF_FILE_CODEC_PNG_HUFFMAN_H

#include "base/buffer.h"

#include <isa-l/igzip_lib.h>

#define GF_ZLIB_HEADER "\x78\x01"

typedef struct gf_huffman {
    struct isal_huff_histogram histogram;
    struct isal_hufftables codes;
    uint32_t pair_codes[256 * 256]; /* of two bytes, with the first as the low one */
    uint8_t pair_lengths[256 * 256];
    uint64_t bits; /* not yet written, lowest first */
    uint32_t bit_count, adler;
} gf_huffman;

/* Makes the codes from a sample, and returns the bytes that the sample would take in them. */
size_t gf_huffman_fit(gf_huffman *huffman, const uint8_t *sample, size_t size);

/* The caller adds the header first. A failed allocation shows in `out`. */
void gf_huffman_begin(gf_huffman *huffman, gf_buffer *out);
void gf_huffman_add(gf_huffman *huffman, const uint8_t *data, size_t size, gf_buffer *out);
void gf_huffman_end(gf_huffman *huffman, gf_buffer *out);

#endif
