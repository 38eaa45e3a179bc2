#include "support/test.h"

#include "game/apitrace/summary.h"
#include "support/failing_memory.h"

static const char *path;

static gf_status summarize(gf_error *error)
{
    gf_buffer text = {0};
    gf_status status = gf_apitrace_summarize(path, false, &text, error);
    if (status == GF_OK)
        status = gf_buffer_status(&text, error);
    gf_buffer_free(&text);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    path = test_format("%s/start.trace", test_folder());
    assert_exit(test_run("apitrace trim --frames=0,2,5,6,16 -o '%s' tests/game/apitrace/tour.trace", path), 0);
    test_each_allocation(summarize);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
