#include "game/state/context.h"

#include <math.h>

size_t gf_number_size(uint32_t type)
{
    switch (type) {
    case GL_BYTE:
    case GL_UNSIGNED_BYTE:
        return 1;
    case GL_SHORT:
    case GL_UNSIGNED_SHORT:
    case GL_HALF_FLOAT:
    case GL_HALF_FLOAT_OES:
        return 2;
    case GL_INT:
    case GL_UNSIGNED_INT:
    case GL_FLOAT:
    case GL_FIXED:
        return 4;
    case GL_DOUBLE:
        return 8;
    default:
        return 0;
    }
}

static double from_half(unsigned bits)
{
    unsigned exponent = bits >> 10 & 31;
    unsigned fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? (fraction + 1024) * 0x1p-25 * (double)(1u << exponent)
                                 : fraction * 0x1p-24;
    return bits >> 15 ? -size : size;
}

double gf_number_read(uint32_t type, const uint8_t *bytes)
{
    union {
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        int32_t i32;
        uint32_t u32;
        float f32;
        double f64;
    } number = {.f64 = 0};
    memcpy(&number, bytes, gf_number_size(type));
    switch (type) {
    case GL_BYTE:
        return number.i8;
    case GL_UNSIGNED_BYTE:
        return number.u8;
    case GL_SHORT:
        return number.i16;
    case GL_UNSIGNED_SHORT:
        return number.u16;
    case GL_INT:
        return number.i32;
    case GL_UNSIGNED_INT:
        return number.u32;
    case GL_FIXED:
        return number.i32 / 65536.0;
    case GL_FLOAT:
        return number.f32;
    case GL_DOUBLE:
        return number.f64;
    default:
        return from_half(number.u16);
    }
}

float gf_number_normalize(uint32_t type, double number)
{
    switch (type) {
    case GL_UNSIGNED_BYTE:
        return (float)number * GF_BYTE_TO_FLOAT;
    case GL_UNSIGNED_SHORT:
        return (float)(number / UINT16_MAX);
    case GL_UNSIGNED_INT:
        return (float)(number / UINT32_MAX);
    case GL_BYTE:
        return (float)gf_max_double(number / INT8_MAX, -1);
    case GL_SHORT:
        return (float)gf_max_double(number / INT16_MAX, -1);
    case GL_INT:
        return (float)gf_max_double(number / INT32_MAX, -1);
    default:
        return (float)number;
    }
}
