/* JSON, sprite sheets, frames.sum and reports. What is read and printed must read back the same. */
#include "fuzz/fuzz.h"

#include "cocos/import/atlas.h"
#include "file/json/json_write.h"
#include "oracle/golden/sum.h"
#include "tools/report/report.h"

static void require_same_and_free(gf_buffer *first, gf_buffer *second)
{
    FUZZ_REQUIRE(strcmp(gf_buffer_text(first), gf_buffer_text(second)) == 0);
    gf_buffer_free(first);
    gf_buffer_free(second);
}

static void follow_pointers(gf_arena *arena, gf_json *root)
{
    const gf_json *pointer = gf_json_item(root, 0);
    if (gf_json_is(pointer, GF_JSON_STRING))
        fuzz_ok(gf_json_pointer_set(arena, root, pointer->string, gf_json_of_bool(true), &fuzz_error));
}

void fuzz_json(const uint8_t *data, size_t size)
{
    gf_arena arena = {0};
    gf_json *root, *again;
    if (fuzz_ok(gf_json_parse(&arena, data, size, &root, &fuzz_error))) {
        gf_buffer pretty = {0}, first = {0}, second = {0};
        gf_json_write(&pretty, root, GF_JSON_PRETTY);
        FUZZ_REQUIRE(gf_json_parse(&arena, pretty.data, pretty.size, &again, &fuzz_error) == GF_OK);
        gf_json_write(&first, root, GF_JSON_COMPACT);
        gf_json_write(&second, again, GF_JSON_COMPACT);
        require_same_and_free(&first, &second);
        gf_buffer_free(&pretty);
        follow_pointers(&arena, root);
    }
    gf_arena_free(&arena);
}

void fuzz_plist(const uint8_t *data, size_t size)
{
    gf_arena arena = {0};
    gf_atlas atlas;
    const gf_atlas_frame *frame;
    if (fuzz_ok(gf_atlas_parse(&arena, data, size, &atlas, &fuzz_error)))
        fuzz_ok(gf_atlas_find(&atlas, "balloon", &frame, &fuzz_error));
    gf_arena_free(&arena);
}

void fuzz_sum(const uint8_t *data, size_t size)
{
    gf_sum sum = {0}, again = {0};
    if (fuzz_ok(gf_sum_parse(data, size, &sum, &fuzz_error))) {
        gf_buffer first = {0}, second = {0};
        gf_sum_print(&sum, &first);
        FUZZ_REQUIRE(gf_sum_parse(first.data, first.size, &again, &fuzz_error) == GF_OK);
        gf_sum_print(&again, &second);
        require_same_and_free(&first, &second);
    }
    gf_sum_free(&sum);
    gf_sum_free(&again);
}

static const gf_log_setting log_setting = {"goldframe", "report"};

static void report_result(void *log, const gf_json *result, gf_outcome outcome)
{
    gf_log_result(log, result, outcome, &log_setting, stdin);
    gf_print_annotation(log, result, &log_setting);
}

void fuzz_report(const uint8_t *data, size_t size)
{
    gf_report report = {0}, again = {0};
    if (fuzz_ok(gf_report_parse(data, size, &report, &fuzz_error))) {
        gf_buffer log = {0}, first = {0}, second = {0};
        fuzz_ok(gf_report_visit(report.results, report.count, report_result, &log, &fuzz_error));
        gf_log_summary(&log, &report, &log_setting);
        gf_buffer_free(&log);
        gf_report_print_json(&report, &first);
        FUZZ_REQUIRE(gf_report_parse(first.data, first.size, &again, &fuzz_error) == GF_OK);
        gf_report_print_json(&again, &second);
        require_same_and_free(&first, &second);
    }
    gf_report_free(&report);
    gf_report_free(&again);
}
