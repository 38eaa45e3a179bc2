#include <immintrin.h>

#include "render/raster/vector/avx2.h"

#include "render/raster/vector/table.h"

const gf_kernels gf_kernels_avx2 = VECTOR_KERNELS;
