#define WIDTH 8

#include "render/shader/interpreter.h"

#include <immintrin.h>

INLINE floats fused(floats a, floats b, floats c)
{
    return _mm256_fmadd_ps(a, b, c);
}

INLINE floats round_down(floats x)
{
    return _mm256_floor_ps(x);
}

INLINE floats round_even(floats x)
{
    return _mm256_round_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

INLINE floats square_root(floats x)
{
    return _mm256_sqrt_ps(x);
}

INLINE floats lesser(floats a, floats b)
{
    return _mm256_min_ps(a, b);
}

INLINE floats greater(floats a, floats b)
{
    return _mm256_max_ps(a, b);
}

INLINE uint64_t sign_bits(ints x)
{
    return (unsigned)_mm256_movemask_ps((floats)x);
}

const gf_shader_kernels gf_shader_avx2 = {fill, run};
