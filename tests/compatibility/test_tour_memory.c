/* Any allocation behind any public call, or in the golden store, may fail. */
#include "support/failing_memory.h"
#include "support/test.h"

#include "cocos/scene/source.h"
#include "compatibility/tour.h"
#include "file/io/file.h"
#include "oracle/golden/golden.h"

static const tour_leg *leg;
static const char *scratch, *stored_sum, *stored_picture, *stale_picture;

static gf_status walk_leg(gf_error *error)
{
    return tour_walk(leg, scratch, error);
}

static void the_public_calls(void **state)
{
    scratch = test_folder();
    for (leg = tour_legs; leg->name; leg++) {
        print_message("%s\n", leg->name);
        test_each_allocation(walk_leg);
    }
}

/* Each time, frames.sum is missing, and there is a picture to write and one to prune. */
static gf_status update_goldens(gf_error *error)
{
    gf_source *source;
    gf_golden_changes changes;
    GF_TRY(gf_file_remove(stored_sum, error));
    GF_TRY(gf_file_remove(stored_picture, error));
    GF_TRY(gf_file_write(stale_picture, "", 0, error));
    GF_TRY(gf_scene_source_open(TOUR_STORED "scene-1", &(gf_source_options){0}, &source, error));
    gf_status status = gf_golden_update(source, scratch, &changes, error);
    gf_owner owner = {.source = source, .folder = scratch};
    gf_strays strays;
    if (status == GF_OK)
        status = gf_owner_find_strays(&owner, &strays, error);
    if (status == GF_OK)
        status = gf_golden_prune(&strays, &changes, error);
    gf_owner_free(&owner);
    gf_source_close(source);
    return status;
}

static gf_status read_sum(gf_error *error)
{
    gf_sum sum;
    gf_status status = gf_sum_load(stored_sum, &sum, error);
    gf_sum_free(&sum);
    return status;
}

static void the_golden_store(void **state)
{
    scratch = test_folder();
    stored_sum = test_format("%s/frames.sum", scratch);
    stored_picture = test_format("%s/0002.png", scratch);
    stale_picture = test_format("%s/0099.png", scratch);
    assert_ok(update_goldens(&test_error));
    const char *undisturbed = test_read(stored_sum, NULL);
    test_each_allocation(update_goldens);
    test_each_allocation(read_sum);
    assert_string_equal(test_read(stored_sum, NULL), undisturbed);
    assert_true(test_exists(stored_picture) && !test_exists(stale_picture));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_public_calls), cmocka_unit_test(the_golden_store)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
