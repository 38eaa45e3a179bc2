#include "tools/report/report.h"

#include "base/limits.h"
#include "file/io/file.h"
#include "file/json/json_read.h"
#include "file/json/json_write.h"
#include "tools/report/paths.h"

#include <limits.h>

const char *const gf_outcome_names[4] = {"passed", "updated", "failed", "error"};

void gf_report_free(gf_report *report)
{
    for (size_t i = 0; i < report->count; i++)
        gf_free(report->results[i].json);
    gf_free(report->results);
    gf_arena_free(&report->arena);
    *report = (gf_report){0};
}

size_t gf_report_count_from(const gf_report *report, gf_outcome outcome)
{
    size_t count = 0;
    for (size_t i = 0; i < report->count; i++)
        count += report->results[i].outcome >= outcome;
    return count;
}

static int whole_number(const gf_json *object, const char *key)
{
    const gf_json *value = gf_json_get(object, key);
    return gf_json_is(value, GF_JSON_NUMBER) && value->number >= 0 && value->number <= INT_MAX ? (int)value->number
                                                                                               : -1;
}

gf_status gf_report_visit(const gf_result *results, size_t count, gf_result_visitor *visit, void *context,
                          gf_error *error)
{
    gf_arena arena = {0};
    gf_status status = GF_OK;
    for (size_t i = 0; status == GF_OK && i < count; i++) {
        gf_arena_reset(&arena);
        gf_json *tree;
        status = gf_json_parse_text(&arena, results[i].json, 0, &tree, error);
        if (status == GF_OK)
            visit(context, tree, results[i].outcome);
    }
    gf_arena_free(&arena);
    return status;
}

void gf_report_write_text(gf_buffer *out, const char *key, const char *text)
{
    if (!text)
        return;
    gf_arena arena = {0};
    const char *readable = gf_readable_path(&arena, text); /* a message may have a path in it */
    out->failed |= !readable;
    gf_json_write_text_member(out, key, readable);
    gf_arena_free(&arena);
}

void gf_report_print_json(const gf_report *report, gf_buffer *out)
{
    size_t failed = gf_report_count_from(report, GF_OUTCOME_FAILED);
    gf_buffer_printf(out, "{\"version\":%d,\"passed\":%zu,\"failed\":%zu", GF_REPORT_VERSION, report->count - failed,
                     failed);
    gf_report_write_text(out, "renderer", report->renderer);
    gf_report_write_text(out, "mode", report->mode);
    gf_report_write_text(out, "flags", report->flags);
    if (report->profile) {
        gf_report_write_text(out, "profile", report->profile);
        gf_report_write_text(out, "traits", report->traits);
        gf_buffer_printf(out, ",\"pixels\":%lld,\"wide_pixels\":%lld", (long long)report->pixels,
                         (long long)report->wide_pixels);
    }
    if (report->shard_count) {
        gf_buffer_printf(out, ",\"shard\":%d,\"shards\":%d", report->shard, report->shard_count);
        gf_report_write_text(out, "suite", report->suite);
        gf_report_write_text(out, "scenes", report->scenes);
        gf_report_write_text(out, "goldens", report->goldens);
        if (report->traits)
            gf_buffer_printf(out, ",\"fitting_traits\":%lld", (long long)report->fitting_traits);
    }
    gf_buffer_add_text(out, ",\"cases\":[");
    for (size_t i = 0; i < report->count; i++) {
        gf_buffer_add_text(out, i ? ",\n" : "\n");
        gf_buffer_add_text(out, report->results[i].json);
    }
    gf_buffer_add_text(out, "\n]}\n");
}

static gf_status read_result(gf_report *report, const gf_json *tree, gf_error *error)
{
    gf_result result = {0};
    int outcome = 0;
    GF_TRY(gf_json_expect(tree, "a case", GF_JSON_OBJECT, error));
    GF_TRY(gf_json_require(tree, "a case", "name", error));
    GF_TRY(gf_json_require(tree, "a case", "status", error));
    GF_TRY(gf_json_as_string(GF_KEY(tree, "name"), &result.name, error));
    GF_TRY(gf_json_as_word(GF_KEY(tree, "status"), gf_outcome_names, GF_COUNT(gf_outcome_names), &outcome, error));
    if (!GF_RESERVE(report->results, report->capacity, report->count + 1))
        return gf_fail_memory(error);
    gf_buffer text = {0};
    gf_json_write(&text, tree, GF_JSON_COMPACT);
    result.outcome = (gf_outcome)outcome;
    result.json = text.data;
    report->results[report->count++] = result;
    return gf_buffer_status(&text, error);
}

static gf_status read_heading(gf_report *report, const gf_json *root, gf_error *error)
{
    int version = whole_number(root, "version");
    if (version < 1 || !gf_json_is(gf_json_get(root, "cases"), GF_JSON_ARRAY))
        return gf_fail(error, GF_ERROR_FORMAT, "this is not a report of goldframe check");
    if (version > GF_REPORT_VERSION)
        return gf_fail(error, GF_ERROR_FORMAT, "report version %d needs a later goldframe", version);
    report->renderer = gf_json_text(root, "renderer", "");
    report->suite = gf_json_text(root, "suite", "");
    const int64_t most_pixels = (int64_t)1 << 48;
    GF_TRY(gf_json_as_string(GF_KEY(root, "profile"), &report->profile, error));
    GF_TRY(gf_json_as_string(GF_KEY(root, "traits"), &report->traits, error));
    /* The first reports did not state their mode. */
    report->mode = !report->profile ? "cpu" : strstr(report->renderer, "another engine") ? "from" : "gl";
    GF_TRY(gf_json_as_string(GF_KEY(root, "mode"), &report->mode, error));
    GF_TRY(gf_json_as_string(GF_KEY(root, "flags"), &report->flags, error));
    GF_TRY(gf_json_as_string(GF_KEY(root, "scenes"), &report->scenes, error));
    GF_TRY(gf_json_as_string(GF_KEY(root, "goldens"), &report->goldens, error));
    GF_TRY(gf_json_as_int64(GF_KEY(root, "pixels"), 0, most_pixels, &report->pixels, error));
    GF_TRY(gf_json_as_int64(GF_KEY(root, "wide_pixels"), 0, report->pixels, &report->wide_pixels, error));
    GF_TRY(gf_json_as_int64(GF_KEY(root, "fitting_traits"), 0, UINT32_MAX, &report->fitting_traits, error));
    GF_TRY(gf_json_as_int(GF_KEY(root, "shards"), 1, GF_MAX_SHARDS, &report->shard_count, error));
    if (report->shard_count)
        GF_TRY(gf_json_require(root, "a shard's report", "shard", error));
    return gf_json_as_int(GF_KEY(root, "shard"), 1, report->shard_count, &report->shard, error);
}

gf_status gf_report_parse(const void *data, size_t size, gf_report *out, gf_error *error)
{
    *out = (gf_report){0};
    gf_json *root;
    GF_TRY(gf_json_parse(&out->arena, data, size, &root, error));
    GF_TRY(read_heading(out, root, error));
    const gf_json *cases = gf_json_get(root, "cases");
    for (size_t i = 0; i < gf_json_count(cases); i++)
        GF_TRY(read_result(out, gf_json_item(cases, i), error));
    return GF_OK;
}

static gf_status load_file(const char *file, gf_report *out, gf_error *error)
{
    gf_buffer bytes;
    GF_TRY(gf_file_read(file, GF_MAX_FILE_BYTES, &bytes, error));
    gf_status status = gf_report_parse(gf_buffer_text(&bytes), bytes.size, out, error);
    gf_buffer_free(&bytes);
    return gf_in_file(status, file, error);
}

gf_status gf_report_load(const char *path, gf_report *out, const char **folder, gf_error *error)
{
    *out = (gf_report){0};
    gf_arena arena = {0};
    bool is_file = gf_file_kind_of(path) == GF_FILE_REGULAR;
    const char *found = is_file ? gf_path_folder(&arena, path) : path;
    const char *file = found ? gf_path_join(&arena, found, GF_REPORT_NAME) : NULL;
    if (is_file && strcmp(gf_path_name(path), GF_REPORT_PAGE) != 0)
        file = path;
    gf_status status = found && file ? load_file(file, out, error) : gf_fail_memory(error);
    if (status == GF_OK) {
        *folder = gf_arena_string(&out->arena, found);
        status = *folder ? GF_OK : gf_fail_memory(error);
    }
    gf_arena_free(&arena);
    return status;
}
