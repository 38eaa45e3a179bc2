#include <immintrin.h>

#include "raster/vector/avx2.h"

#include "raster/vector/table.h"

const gf_kernels gf_kernels_avx2 = VECTOR_KERNELS;
