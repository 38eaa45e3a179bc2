#define WIDTH 16

#include "render/shader/interpreter.h"

#include <immintrin.h>

INLINE floats fused(floats a, floats b, floats c)
{
    return _mm512_fmadd_ps(a, b, c);
}

INLINE floats round_down(floats x)
{
    return _mm512_floor_ps(x);
}

/* At -O0 this is a macro, in which gcc 12 warns of its own mask. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
INLINE floats round_even(floats x)
{
    return _mm512_roundscale_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}
#pragma GCC diagnostic pop

INLINE floats square_root(floats x)
{
    return _mm512_sqrt_ps(x);
}

INLINE floats lesser(floats a, floats b)
{
    return _mm512_min_ps(a, b);
}

INLINE floats greater(floats a, floats b)
{
    return _mm512_max_ps(a, b);
}

INLINE uint64_t sign_bits(ints x)
{
    return _mm512_movepi32_mask((__m512i)x);
}

const gf_shader_kernels gf_shader_avx512 = {fill, run};
