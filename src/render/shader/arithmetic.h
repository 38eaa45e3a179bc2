/* What each operation gives, for any bits at all. It is written once, in the compiler's vector types: a kernels file
 * defines WIDTH, includes this, and supplies the few functions below, which C has no operator for.
 *
 * Processors differ in which NaN they give, so nothing here reads a NaN's sign or payload. */
#ifndef GF_RENDER_SHADER_ARITHMETIC_H
#define GF_RENDER_SHADER_ARITHMETIC_H

#include "render/shader/steps.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline))

typedef float floats __attribute__((vector_size(4 * WIDTH), may_alias));
typedef int32_t ints __attribute__((vector_size(4 * WIDTH), may_alias));
typedef uint32_t words __attribute__((vector_size(4 * WIDTH), may_alias));

INLINE floats fused(floats a, floats b, floats c); /* a * b + c, rounded once */
INLINE floats round_down(floats x);
INLINE floats round_even(floats x);
INLINE floats square_root(floats x);
INLINE floats lesser(floats a, floats b);  /* a < b ? a : b */
INLINE floats greater(floats a, floats b); /* a > b ? a : b */
INLINE uint64_t sign_bits(ints x);

INLINE floats all(float x)
{
    return x - (floats){0};
}

INLINE floats choose(ints condition, floats yes, floats no)
{
    return (floats)((condition & (ints)yes) | (~condition & (ints)no));
}

INLINE floats magnitude(floats x)
{
    return (floats)((ints)x & INT32_MAX);
}

/* If one is NaN, these give the other. */
INLINE floats minimum(floats a, floats b)
{
    return choose(b <= INFINITY, lesser(a, b), a);
}

INLINE floats maximum(floats a, floats b)
{
    return choose(b <= INFINITY, greater(a, b), a);
}

/* GPUs flush denormals to 0, and shaders can tell by comparing. Processors' own flushing is not the same everywhere. */
INLINE ints both_tiny(words a, words b)
{
    return ((a | b) & 0x7f800000) == 0;
}

/* What is out of range gives INT32_MIN. */
INLINE ints to_int(floats x)
{
    return __builtin_convertvector(choose(magnitude(x) < 0x1p31f, x, all(-0x1p31f)), ints);
}

/* Cephes' reduction and polynomials. llvmpipe has them too, which matters: shaders make noise from a sine's last bits.
 */
INLINE floats sine(floats x, bool is_cosine)
{
    floats size = magnitude(x);
    words octant = ((words)to_int(size * 1.27323954473516f) + 1) & ~1u;
    floats turns = __builtin_convertvector((ints)octant, floats);
    floats r = fused(turns, all(-0.78515625f), size);
    r = fused(turns, all(-2.4187564849853515625e-4f), r);
    r = fused(turns, all(-3.77489497744594108e-8f), r);
    floats z = r * r;

    floats even = fused(z, all(2.443315711809948e-5f), all(-1.388731625493765e-3f));
    even = fused(even, z, all(4.166664568298827e-2f)) * z * z - z * 0.5f + 1;
    floats odd = fused(z, all(-1.9515295891e-4f), all(8.3321608736e-3f));
    odd = fused(fused(odd, z, all(-1.6666654611e-1f)) * z, r, r);

    if (is_cosine) {
        octant += 2;
        x = size;
    }
    words sign = (octant << 29 ^ (words)x) & 0x80000000u;
    floats result = (floats)((words)choose((octant & 2) == 0, odd, even) ^ sign);
    return choose(size < INFINITY, lesser(greater(result, all(-1)), all(1)), all(NAN));
}

/* What would be denormal is 0. The polynomial is Cephes'. */
INLINE floats power_of_two(floats x)
{
    floats limited = lesser(greater(x, all(-126)), all(128)), whole = round_even(limited), f = limited - whole;
    floats p = fused(f, all(1.535336188319500e-4f), all(1.339887440266574e-3f));
    p = fused(p, f, all(9.618437357674640e-3f));
    p = fused(p, f, all(5.550332471162809e-2f));
    p = fused(p, f, all(2.402264791363012e-1f));
    p = fused(p, f, all(6.931472028550421e-1f));
    p = fused(p, f, all(1));
    floats result = (floats)((words)p + ((words) __builtin_convertvector(whole, ints) << 23));
    return choose(x < -126, all(0), choose(x <= INFINITY, result, x));
}

/* A denormal counts as 0. With the mantissa m near 1, this is the series of 2 atanh((m - 1) / (m + 1)) / ln 2. */
INLINE floats logarithm(floats x)
{
    ints exponent = (ints)((words)x - 0x3f3504f3u) >> 23;
    floats m = (floats)((words)x - ((words)exponent << 23)), s = (m - 1) / (m + 1), z = s * s;
    floats p = fused(z, all(0.320598898f), all(0.412198583f));
    p = fused(p, z, all(0.577078016f));
    p = fused(p, z, all(0.961796694f));
    p = fused(p, z, all(2.885390082f));
    floats result = fused(p, s, __builtin_convertvector(exponent, floats));
    result = choose(x >= 0x1p-126f, result, choose(x >= 0, all(-INFINITY), all(NAN)));
    return choose(x == INFINITY, x, result);
}

/* Dividing by 0 gives 0, or all ones if unsigned. */
INLINE words quotient(words a, words b, bool is_signed)
{
    ints by_zero = b == 0;
    b |= (words)by_zero & 1;
    if (!is_signed)
        return a / b | (words)by_zero;
    ints overflows = (a == 0x80000000u) & (b == UINT32_MAX);
    return (words)((ints)a / (ints)choose(overflows, (floats)(b & 1), (floats)b) & ~by_zero);
}

/* `op` is a constant wherever speed matters. */
INLINE words compute(gf_op op, words a, words b, words c)
{
    floats x = (floats)a, y = (floats)b, z = (floats)c;
    switch (op) {
        /* clang-format off */
    case GF_OP_ADD:          return (words)(x + y);
    case GF_OP_SUB:          return (words)(x - y);
    case GF_OP_MUL:          return (words)(x * y);
    case GF_OP_DIV:          return (words)(x / y);
    case GF_OP_MIN:          return (words)minimum(x, y);
    case GF_OP_MAX:          return (words)maximum(x, y);
    case GF_OP_FLOOR:        return (words)round_down(x);
    case GF_OP_FRACT:        return (words)(x - round_down(x));
    case GF_OP_ROUND:        return (words)round_even(x);
    case GF_OP_SQRT:         return (words)square_root(x);
    case GF_OP_SIN:          return (words)sine(x, false);
    case GF_OP_COS:          return (words)sine(x, true);
    case GF_OP_EXP2:         return (words)power_of_two(x);
    case GF_OP_LOG2:         return (words)logarithm(x);
    case GF_OP_LESS:         return (words)((x < y) & ~both_tiny(a, b));
    case GF_OP_LESS_EQUAL:   return (words)((x <= y) | both_tiny(a, b));
    case GF_OP_EQUAL:        return (words)((x == y) | both_tiny(a, b));
    case GF_OP_TO_INT:       return (words)to_int(x);
    case GF_OP_TO_FLOAT:     return (words)__builtin_convertvector((ints)a, floats);
    case GF_OP_IADD:         return a + b;
    case GF_OP_ISUB:         return a - b;
    case GF_OP_IMUL:         return a * b;
    case GF_OP_IDIV:         return quotient(a, b, true);
    case GF_OP_UDIV:         return quotient(a, b, false);
    case GF_OP_ILESS:        return (words)((ints)a < (ints)b);
    case GF_OP_ULESS:        return (words)(a < b);
    case GF_OP_IEQUAL:       return (words)(a == b);
    case GF_OP_AND:          return a & b;
    case GF_OP_OR:           return a | b;
    case GF_OP_XOR:          return a ^ b;
    case GF_OP_SHIFT_LEFT:   return a << (b & 31);
    case GF_OP_SHIFT_RIGHT:  return (words)((ints)a >> (ints)(b & 31));
    case GF_OP_USHIFT_RIGHT: return a >> (b & 31);
    case GF_OP_SELECT:       return (words)choose((ints)a, y, z);
    case GF_OP_MUL_ADD:      return (words)(x * y + z);
    case GF_OP_MUL_SUB:      return (words)(x * y - z);
    case GF_OP_SUB_MUL:      return (words)(z - x * y);
    case GF_OP_CLAMP:        return (words)minimum(maximum(x, y), z);
    default:                 return a;
        /* clang-format on */
    }
}

#endif
