#include "oracle/compare/hash_kernel.h"

gf_hash gf_hash_avx2(const void *head, size_t head_size, const void *data, size_t size)
{
    return gf_hash_here(head, head_size, data, size);
}
