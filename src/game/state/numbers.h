/* GL's types of number, as vertices and texels have them. */
#ifndef GF_GAME_STATE_NUMBERS_H
#define GF_GAME_STATE_NUMBERS_H

#include "base/minmax.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* In bytes; 0 for what is not such a type. */
size_t gf_number_size(uint32_t type);

double gf_number_read(uint32_t type, const uint8_t *bytes);

/* Takes an integer type's range to 0..1, or to -1..1. Other types are left as they are. */
float gf_number_normalize(uint32_t type, double number);

static inline uint8_t gf_unit_to_byte(float value)
{
    return (uint8_t)lrintf(gf_clamp_float(value, 0, 1) * 255);
}

#endif
