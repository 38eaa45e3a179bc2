/* libFuzzer's way in. One program holds every target, and $FUZZ_TARGET picks one. */
#include "fuzz/fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *name = getenv("FUZZ_TARGET");
    fuzz_function *target = name ? fuzz_target(name) : NULL;
    FUZZ_REQUIRE(target != NULL);
    target(data, size);
    return 0;
}
