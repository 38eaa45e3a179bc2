/* For `make test-neon`, where there is no cmocka. */
#include "render/shader/operations.h"

#include <stdio.h>

int main(void)
{
    bool same = hash_operations(GF_ISA_SCALAR, false) == OPERATIONS_HASH &&
                hash_operations(GF_ISA_NEON, false) == OPERATIONS_HASH;
    puts(same ? "The shaders' operations give the expected bits." : "FAILED: the shaders' operations give other bits.");
    return !same;
}
