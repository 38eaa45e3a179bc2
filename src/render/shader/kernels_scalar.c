#define WIDTH 1

#include "render/shader/interpreter.h"

INLINE floats fused(floats a, floats b, floats c)
{
    return (floats){fmaf(a[0], b[0], c[0])};
}

INLINE floats round_down(floats x)
{
    return (floats){floorf(x[0])};
}

INLINE floats round_even(floats x)
{
    return (floats){rintf(x[0])};
}

INLINE floats square_root(floats x)
{
    return (floats){sqrtf(x[0])};
}

INLINE floats lesser(floats a, floats b)
{
    return choose(a < b, a, b);
}

INLINE floats greater(floats a, floats b)
{
    return choose(a > b, a, b);
}

INLINE uint64_t sign_bits(ints x)
{
    return x[0] < 0;
}

const gf_shader_kernels gf_shader_scalar = {fill, run};

uint32_t gf_fold(gf_op op, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t bits = compute(op, (words){a}, (words){b}, (words){c})[0];
    /* Which NaN it is must not decide what simplifies next. */
    return op <= GF_OP_LOG2 && (bits & INT32_MAX) > 0x7f800000 ? GF_NAN_BITS : bits;
}
