#include "file/codec/png/huffman.h"

#include "file/codec/png/png.h"

#include <libdeflate.h>

enum { END_OF_BLOCK = 256, PAIRS = 4, MOST_BITS = 56 /* that fit beside what is left of the last byte */ };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bits are stored eight bytes at a time");

size_t gf_huffman_fit(gf_huffman *huffman, const uint8_t *sample, size_t size)
{
    uint64_t *counts = huffman->histogram.lit_len_histogram, bits = 0;
    memset(&huffman->histogram, 0, sizeof huffman->histogram);
    for (size_t i = 0; i < size; i++)
        counts[sample[i]]++;
    isal_create_hufftables(&huffman->codes, &huffman->histogram); /* gives a code even to bytes that the sample lacks */
    for (int byte = 0; byte < END_OF_BLOCK; byte++)
        bits += counts[byte] * huffman->codes.lit_table_sizes[byte];
    return (size_t)(bits / 8);
}

static void pair_codes(gf_huffman *huffman)
{
    const struct isal_hufftables *codes = &huffman->codes;
    for (size_t pair = 0; pair < GF_COUNT(huffman->pair_codes); pair++) {
        uint8_t first_length = codes->lit_table_sizes[pair % 256];
        huffman->pair_codes[pair] = codes->lit_table[pair % 256] | (uint32_t)codes->lit_table[pair / 256]
                                                                       << first_length;
        huffman->pair_lengths[pair] = (uint8_t)(first_length + codes->lit_table_sizes[pair / 256]);
    }
}

void gf_huffman_begin(gf_huffman *huffman, gf_buffer *out)
{
    pair_codes(huffman);
    const struct isal_hufftables *codes = &huffman->codes;
    gf_buffer_add(out, codes->deflate_hdr, codes->deflate_hdr_count); /* of a block that is marked as the last */
    huffman->bit_count = codes->deflate_hdr_extra_bits;
    huffman->bits = codes->deflate_hdr[codes->deflate_hdr_count] & ((1u << huffman->bit_count) - 1);
    huffman->adler = 1;
}

typedef struct bit_writer {
    uint8_t *to;
    uint64_t bits, count;
} bit_writer;

static inline void put(bit_writer *writer, uint64_t code, uint64_t length)
{
    writer->bits |= code << writer->count;
    writer->count += length;
    memcpy(writer->to, &writer->bits, sizeof writer->bits);
    writer->to += writer->count / 8;
    writer->bits >>= writer->count & MOST_BITS;
    writer->count %= 8;
}

static inline size_t pair_at(const uint8_t *bytes, size_t index)
{
    uint16_t pair;
    memcpy(&pair, bytes + 2 * index, sizeof pair);
    return pair;
}

void gf_huffman_add(gf_huffman *huffman, const uint8_t *data, size_t size, gf_buffer *out)
{
    bit_writer writer = {gf_buffer_extend(out, 2 * size + sizeof(uint64_t)), huffman->bits, huffman->bit_count};
    if (!writer.to)
        return;
    const uint8_t *at = data, *end = data + size;
    for (const uint8_t *last = end - size % (2 * PAIRS); at < last; at += 2 * PAIRS) {
        uint64_t group = 0, length = 0;
#pragma GCC unroll 4
        for (size_t i = 0; i < PAIRS; i++) {
            group |= (uint64_t)huffman->pair_codes[pair_at(at, i)] << (length & 63);
            length += huffman->pair_lengths[pair_at(at, i)];
        }
        if (length <= MOST_BITS)
            put(&writer, group, length);
        else
            for (size_t i = 0; i < PAIRS; i++)
                put(&writer, huffman->pair_codes[pair_at(at, i)], huffman->pair_lengths[pair_at(at, i)]);
    }
    for (; at < end; at++)
        put(&writer, huffman->codes.lit_table[*at], huffman->codes.lit_table_sizes[*at]);
    gf_buffer_truncate(out, (size_t)(writer.to - (uint8_t *)out->data));
    huffman->bits = writer.bits;
    huffman->bit_count = (uint32_t)writer.count;
    huffman->adler = libdeflate_adler32(huffman->adler, data, size);
}

void gf_huffman_end(gf_huffman *huffman, gf_buffer *out)
{
    uint64_t bits = huffman->bits | (uint64_t)huffman->codes.lit_table[END_OF_BLOCK] << huffman->bit_count;
    gf_buffer_add(out, &bits, (huffman->bit_count + huffman->codes.lit_table_sizes[END_OF_BLOCK] + 7) / 8);
    gf_png_add_number(out, huffman->adler);
}
