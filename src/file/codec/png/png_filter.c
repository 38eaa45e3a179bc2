/* PNG's filters Up and Paeth, applied sixteen bytes at a time in the compiler's portable vectors. */
#include "file/codec/png/paeth.h"
#include "file/codec/png/png.h"

typedef uint64_t halves __attribute__((vector_size(16)));

static inline gf_byte16 load(const uint8_t *at)
{
    gf_byte16 sixteen;
    memcpy(&sixteen, at, sizeof sixteen);
    return sixteen;
}

void gf_png_filter(int filter, const uint8_t *row, const uint8_t *above, uint8_t *out, size_t width)
{
    for (size_t i = 0; i < 4; i++)
        out[i] = (uint8_t)(row[i] - above[i]); /* with nothing on its left, Paeth is Up */
    for (size_t i = 4; i < width * 4; i += sizeof(gf_byte16)) {
        gf_byte16 own = load(row + i), predicted = load(above + i);
        if (filter == GF_PNG_PAETH) {
            gf_byte16 left = load(row + i - 4), corner = load(above + i - 4);
            halves unlike = (halves)(left ^ corner);
            if (unlike[0] | unlike[1])
                predicted = gf_paeth(left, predicted, corner);
        }
        own -= predicted;
        memcpy(out + i, &own, sizeof own);
    }
}
