#include "support/failing_memory.h"

#include "support/test.h"

#include <errno.h>
#include <stdatomic.h>

void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *memory, size_t size) __asm__("__real_realloc");
int real_memalign(void **out, size_t alignment, size_t size) __asm__("__real_posix_memalign");
void real_free(void *memory) __asm__("__real_free");

void *failing_malloc(size_t size) __asm__("__wrap_malloc");
void *failing_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *failing_realloc(void *memory, size_t size) __asm__("__wrap_realloc");
int failing_memalign(void **out, size_t alignment, size_t size) __asm__("__wrap_posix_memalign");
void counting_free(void *memory) __asm__("__wrap_free");

static atomic_long until_failure, held;

static bool fails_now(void)
{
    return --until_failure == 0;
}

static void *counted(void *memory)
{
    held += memory != NULL;
    return memory;
}

void *failing_malloc(size_t size)
{
    return fails_now() ? NULL : counted(real_malloc(size));
}

void *failing_calloc(size_t count, size_t size)
{
    return fails_now() ? NULL : counted(real_calloc(count, size));
}

void *failing_realloc(void *memory, size_t size)
{
    if (!memory)
        return failing_malloc(size);
    return fails_now() ? NULL : real_realloc(memory, size);
}

int failing_memalign(void **out, size_t alignment, size_t size)
{
    int result = fails_now() ? ENOMEM : real_memalign(out, alignment, size);
    held += result == 0;
    return result;
}

void counting_free(void *memory)
{
    held -= memory != NULL;
    real_free(memory);
}

void test_each_allocation(gf_status (*run)(gf_error *error))
{
    for (long turn = 1;; turn++) {
        long held_before = held;
        test_error = (gf_error){0};
        until_failure = turn;
        gf_status status = run(&test_error);
        bool untouched = atomic_exchange(&until_failure, 0) > 0;
        if (held != held_before)
            fail_msg("failing allocation %ld leaked %ld blocks", turn, held - held_before);
        if (status != GF_OK && (untouched || status != GF_ERROR_MEMORY || test_error.status != status))
            fail_msg("failing allocation %ld gave status %d: %s", turn, status, test_error.message);
        if (untouched) {
            assert_true(turn > 1);
            return;
        }
    }
}
