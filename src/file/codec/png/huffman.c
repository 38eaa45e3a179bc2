#include "file/codec/png/huffman.h"

#include "file/codec/png/png.h"

enum { END_OF_BLOCK = 256 };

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

void gf_huffman_begin(gf_huffman *huffman, gf_buffer *out)
{
    const struct isal_hufftables *codes = &huffman->codes;
    gf_buffer_add(out, codes->deflate_hdr, codes->deflate_hdr_count); /* of a block that is marked as the last */
    huffman->bit_count = codes->deflate_hdr_extra_bits;
    huffman->bits = codes->deflate_hdr[codes->deflate_hdr_count] & ((1u << huffman->bit_count) - 1);
    huffman->adler = 1;
}

void gf_huffman_add(gf_huffman *huffman, const uint8_t *data, size_t size, gf_buffer *out)
{
    uint8_t *to = gf_buffer_extend(out, 2 * size + sizeof(uint64_t));
    if (!to)
        return;
    const uint16_t *codes = huffman->codes.lit_table;
    const uint8_t *lengths = huffman->codes.lit_table_sizes;
    uint64_t bits = huffman->bits;
    uint32_t count = huffman->bit_count;
    /* Three codes of up to 15 bits fit beside what is left of the last byte. */
    for (size_t i = 0; i < size;) {
        uint64_t group = codes[data[i]];
        uint32_t length = lengths[data[i++]];
        if (i + 2 <= size) {
            group |= (codes[data[i]] | (uint64_t)codes[data[i + 1]] << lengths[data[i]]) << length;
            length += (uint32_t)lengths[data[i]] + lengths[data[i + 1]];
            i += 2;
        }
        bits |= group << count;
        count += length;
        memcpy(to, &bits, sizeof bits);
        to += count / 8;
        bits >>= count & ~7u;
        count %= 8;
    }
    gf_buffer_truncate(out, (size_t)(to - (uint8_t *)out->data));
    huffman->bits = bits;
    huffman->bit_count = count;
    huffman->adler = isal_adler32(huffman->adler, data, size);
}

void gf_huffman_end(gf_huffman *huffman, gf_buffer *out)
{
    uint64_t bits = huffman->bits | (uint64_t)huffman->codes.lit_table[END_OF_BLOCK] << huffman->bit_count;
    gf_buffer_add(out, &bits, (huffman->bit_count + huffman->codes.lit_table_sizes[END_OF_BLOCK] + 7) / 8);
    gf_png_add_number(out, huffman->adler);
}
