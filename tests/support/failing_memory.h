/* Failing each allocation in turn. Only for a test named test_*_memory.c: see tests.mk. */
#ifndef GF_TESTS_SUPPORT_FAILING_MEMORY_H
#define GF_TESTS_SUPPORT_FAILING_MEMORY_H

#include <goldframe/base.h>

/* Calls `run` with its first allocation failing, then its second, and so on until it gets through untouched, which must
 * succeed. Each other time it must give GF_ERROR_MEMORY, or succeed anyway; and it must free all that it allocates, so
 * it cannot call test_format or test_folder. */
void test_each_allocation(gf_status (*run)(gf_error *error));

#endif
