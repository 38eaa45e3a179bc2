#include "raster/kernels.h"

const gf_kernels *gf_kernels_for(gf_isa isa)
{
    (void)isa;
    return &gf_kernels_scalar;
}
