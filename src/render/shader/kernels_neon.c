#define WIDTH 4

#include "render/shader/interpreter.h"

#include <arm_neon.h>

INLINE floats fused(floats a, floats b, floats c)
{
    return (floats)vfmaq_f32((float32x4_t)c, (float32x4_t)a, (float32x4_t)b);
}

INLINE floats round_down(floats x)
{
    return (floats)vrndmq_f32((float32x4_t)x);
}

INLINE floats round_even(floats x)
{
    return (floats)vrndnq_f32((float32x4_t)x);
}

INLINE floats square_root(floats x)
{
    return (floats)vsqrtq_f32((float32x4_t)x);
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
    return vaddvq_u32((uint32x4_t)((x < 0) & (ints){1, 2, 4, 8}));
}

const gf_shader_kernels gf_shader_neon = {fill, run};
