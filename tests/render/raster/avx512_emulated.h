/* The AVX-512 kernels' own source, built so that any processor can run it. */
#ifndef GF_TESTS_RASTER_AVX512_EMULATED_H
#define GF_TESTS_RASTER_AVX512_EMULATED_H

#include "render/raster/kernels.h"

extern const gf_kernels test_kernels_avx512_emulated;

#endif
