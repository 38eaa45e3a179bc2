#include "oracle/compare/hash_kernel.h"

gf_hash gf_hash_image_avx2(const gf_image *image)
{
    return gf_hash_image_here(image);
}
