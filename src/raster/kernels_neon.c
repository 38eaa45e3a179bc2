#include <arm_neon.h>

#include "raster/vector/neon.h"

#include "raster/vector/table.h"

const gf_kernels gf_kernels_neon = VECTOR_KERNELS;
