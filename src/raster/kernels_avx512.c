#include <immintrin.h>

#include "raster/vector/avx512.h"

#include "raster/vector/table.h"

const gf_kernels gf_kernels_avx512 = VECTOR_KERNELS;
