#include <arm_neon.h>

#include "render/raster/vector/neon.h"

#include "render/raster/vector/table.h"

const gf_kernels gf_kernels_neon = VECTOR_KERNELS;
