/* PNG's filters Up and Paeth, applied sixteen bytes at a time in the compiler's portable vectors. */
#include "file/codec/png/png.h"

typedef uint8_t bytes __attribute__((vector_size(16)));
typedef uint64_t halves __attribute__((vector_size(16)));

static inline bytes load(const uint8_t *at)
{
    bytes sixteen;
    memcpy(&sixteen, at, sizeof sixteen);
    return sixteen;
}

static inline bytes choose(bytes mask, bytes if_set, bytes if_clear)
{
    return if_clear ^ ((if_set ^ if_clear) & mask);
}

static inline bytes distance(bytes a, bytes b)
{
    bytes below = (bytes)(a < b);
    return ((a - b) ^ below) - below;
}

/* The neighbour nearest to left + up - corner. If left and up lie on one side of the corner, it cannot be the corner.
 */
static inline bytes paeth(bytes left, bytes up, bytes corner)
{
    bytes to_left = distance(up, corner), to_up = distance(left, corner);
    bytes to_corner = distance(to_left, to_up) | (bytes)((left < corner) == (up < corner));
    bytes up_is_nearer = (bytes)(to_up < to_left);
    return choose((bytes)(to_corner < choose(up_is_nearer, to_up, to_left)), corner, choose(up_is_nearer, up, left));
}

void gf_png_filter(int filter, const uint8_t *row, const uint8_t *above, uint8_t *out, size_t width)
{
    for (size_t i = 0; i < 4; i++)
        out[i] = (uint8_t)(row[i] - above[i]); /* with nothing on its left, Paeth is Up */
    for (size_t i = 4; i < width * 4; i += sizeof(bytes)) {
        bytes own = load(row + i), predicted = load(above + i);
        if (filter == GF_PNG_PAETH) {
            bytes left = load(row + i - 4), corner = load(above + i - 4);
            halves unlike = (halves)(left ^ corner);
            if (unlike[0] | unlike[1])
                predicted = paeth(left, predicted, corner);
        }
        own -= predicted;
        memcpy(out + i, &own, sizeof own);
    }
}
