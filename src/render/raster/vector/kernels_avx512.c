#include <immintrin.h>

#include "render/raster/vector/avx512.h"

#include "render/raster/vector/table.h"

const gf_kernels gf_kernels_avx512 = VECTOR_KERNELS;
