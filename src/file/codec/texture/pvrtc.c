/* PVRTC, to the same pixels as Cocos2d-x gets where the GPU has no decoder. Each block holds two colours, which are
 * spread between the blocks' middles, and for each pixel how far to go from the one to the other. */
#include "base/endian.h"
#include "base/minmax.h"
#include "file/codec/texture/blocks.h"

/* The RGBA of both colours, at five bits a channel. */
typedef int16_t color_pair __attribute__((vector_size(16)));

typedef struct block {
    color_pair colors;
    uint32_t modulation;
    bool has_second_mode; /* with 4 bits a pixel, punch-through alpha; with 2, a checkerboard of 2-bit values */
} block;

typedef struct texture {
    const uint8_t *data;
    int block_width, columns, rows;
} texture;

enum { BLOCK_HEIGHT = 4, PUNCH_THROUGH = 2 };

static const int16_t eighths[2][4] = {{0, 3, 5, 8}, {0, 4, 4, 8}};

static uint32_t spread_bits(uint32_t bits)
{
    bits = (bits | bits << 8) & 0x00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

/* Blocks lie in Morton order within squares, which follow each other along the longer side. */
static const uint8_t *find_block(const texture *t, int column, int row)
{
    uint32_t x = (uint32_t)(column & (t->columns - 1)), y = (uint32_t)(row & (t->rows - 1));
    uint32_t side = (uint32_t)gf_min_int(t->columns, t->rows), within = side - 1;
    return t->data +
           (size_t)8 * (((x | y) & ~within) * side + (spread_bits(x & within) << 1 | spread_bits(y & within)));
}

static int16_t four_to_five(int bits)
{
    return (int16_t)((bits & 15) << 1 | (bits >> 3 & 1));
}

static block read_block(const texture *t, int column, int row)
{
    const uint8_t *bytes = find_block(t, column, row);
    int words[2] = {(int)gf_little_endian(bytes + 4, 2), (int)gf_little_endian(bytes + 6, 2)};
    block b = {.modulation = gf_little_endian(bytes, 4), .has_second_mode = words[0] & 1};
    for (int i = 0; i < 2; i++) {
        int word = words[i];
        bool is_opaque = word >> 15;
        b.colors[4 * i] = (int16_t)(is_opaque ? word >> 10 & 31 : four_to_five(word >> 8));
        b.colors[4 * i + 1] = (int16_t)(is_opaque ? word >> 5 & 31 : four_to_five(word >> 4));
        b.colors[4 * i + 2] = (int16_t)(is_opaque ? word & 31 : (word & 15) << 1);
        b.colors[4 * i + 3] = (int16_t)(is_opaque ? 30 : (word >> 12 & 7) << 2);
    }
    /* The first colour gave its last bit to the mode. The engine widens the second's translucent blue in the first. */
    int blue = words[0] >> 15 ? four_to_five(words[0] >> 1) : (words[0] & 14) << 1 | (words[0] >> 2 & 3);
    b.colors[2] = (int16_t)(words[1] >> 15 ? blue : blue | blue >> 4);
    return b;
}

/* x and y count from the corner of 2 x 2 blocks of 8 x 4 pixels. */
static int stored_weight(const block around[4], int x, int y)
{
    const block *b = &around[y / 4 * 2 + x / 8];
    int pixel = y % 4 * 8 + x % 8;
    return b->has_second_mode ? eighths[0][b->modulation >> (pixel & ~1) & 3] : (int)(b->modulation >> pixel & 1) * 8;
}

static int two_bit_weight(const block around[4], int x, int y)
{
    if (!around[y / 4 * 2 + x / 8].has_second_mode || (x + y) % 2 == 0)
        return stored_weight(around, x, y);
    int across = stored_weight(around, x - 1, y) + stored_weight(around, x + 1, y);
    return (across + stored_weight(around, x, y - 1) + stored_weight(around, x, y + 1) + 2) / 4;
}

static inline void modulate(color_pair ends, const block around[4], int block_width, int x, int y, uint8_t *pixel)
{
    typedef int16_t color __attribute__((vector_size(8)));
    typedef uint8_t bytes __attribute__((vector_size(4)));
    const block *own = &around[y / 4 * 2 + (x >= 4)];
    uint32_t code = own->modulation >> (y % 4 * 8 + x % 4 * 2) & 3;
    int16_t weight = (int16_t)(block_width == 8 ? two_bit_weight(around, x, y) : eighths[own->has_second_mode][code]);
    color first = {ends[0], ends[1], ends[2], ends[3]}, second = {ends[4], ends[5], ends[6], ends[7]};
    bytes mixed = __builtin_convertvector((first * 8 + (second - first) * weight) >> 3, bytes);
    memcpy(pixel, &mixed, sizeof mixed);
    if (block_width == 4 && own->has_second_mode && code == PUNCH_THROUGH)
        pixel[3] = 0;
}

/* The pixels between the middles of four blocks. The texture wraps round. */
static void decode_between(const texture *t, const block around[4], int column, int row, gf_image *image)
{
    /* Makes a shift by 5 one by 4 for alpha, which has a bit less. */
    const color_pair spare = {1, 1, 1, 2, 1, 1, 1, 2};
    int width = t->block_width;
    for (int v = 0; v < BLOCK_HEIGHT; v++) {
        int y = (row * BLOCK_HEIGHT + BLOCK_HEIGHT / 2 + v) & (t->rows * BLOCK_HEIGHT - 1);
        color_pair left = around[0].colors * BLOCK_HEIGHT + (around[2].colors - around[0].colors) * (int16_t)v;
        color_pair right = around[1].colors * BLOCK_HEIGHT + (around[3].colors - around[1].colors) * (int16_t)v;
        color_pair sum = left * (int16_t)width;
        for (int u = 0; u < width && y < image->height; u++, sum += right - left) {
            int x = (column * width + width / 2 + u) & (t->columns * width - 1);
            color_pair ends = sum >> (width / 4);
            if (x < image->width)
                modulate(ends + (ends * spare >> 5), around, width, width / 2 + u, BLOCK_HEIGHT / 2 + v,
                         gf_image_at(image, x, y));
        }
    }
}

void gf_pvrtc_decode(const uint8_t *data, int block_width, gf_image *image)
{
    texture t = {data, block_width, gf_max_int(image->width / block_width, 2),
                 gf_max_int(image->height / BLOCK_HEIGHT, 2)};
    for (int row = 0; row < t.rows; row++) {
        block around[4] = {[1] = read_block(&t, 0, row), [3] = read_block(&t, 0, row + 1)};
        for (int column = 0; column < t.columns; column++) {
            around[0] = around[1];
            around[2] = around[3];
            around[1] = read_block(&t, column + 1, row);
            around[3] = read_block(&t, column + 1, row + 1);
            decode_between(&t, around, column, row, image);
        }
    }
}
