#include "raster/kernels.h"

const gf_kernels *gf_kernels_for(gf_isa isa)
{
    switch (isa) {
#if defined(__x86_64__)
    case GF_ISA_AVX2:
        return &gf_kernels_avx2;
    case GF_ISA_AVX512:
        return &gf_kernels_avx512;
#elif defined(__aarch64__)
    case GF_ISA_NEON:
        return &gf_kernels_neon;
#endif
    default:
        return &gf_kernels_scalar;
    }
}
