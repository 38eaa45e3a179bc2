/* The decoders behind texels.h. */
#ifndef GF_FILE_CODEC_TEXTURE_BLOCKS_H
#define GF_FILE_CODEC_TEXTURE_BLOCKS_H

#include "file/codec/texture/texels.h"

/* Each gives the 4 x 4 pixels of one block, row by row. */
void gf_s3tc_block(gf_texel_format format, const uint8_t *block, gf_color out[16]);
void gf_etc1_block(const uint8_t *block, gf_color out[16]);

/* PVRTC blends each block with its neighbours, so it is decoded whole. Blocks are 8 or 4 pixels wide. */
void gf_pvrtc_decode(const uint8_t *data, int block_width, gf_image *image);

/* From 4, 5 or 6 bits to 8, by repeating the top ones, as the block formats specify. */
static inline uint8_t gf_replicate(uint32_t value, int bits)
{
    value &= (1u << bits) - 1;
    return (uint8_t)(value << (8 - bits) | value >> (2 * bits - 8));
}

#endif
