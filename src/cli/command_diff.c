#include "base/limits.h"
#include "base/pool.h"
#include "base/shell.h"
#include "cli/command.h"
#include "format/file.h"
#include "format/json_write.h"
#include "format/picture.h"
#include "oracle/compare.h"
#include "tools/picture_pairs.h"
#include "tools/terminal.h"

#include <errno.h>
#include <limits.h>

typedef struct outcome {
    gf_comparison comparison; /* zero, and so no match, where a picture is missing */
    const char *output;       /* where its difference would go, or NULL */
    bool wrote;
} outcome;

typedef struct diff {
    const char *const *inputs;
    const char *output;
    bool of_folders;
    gf_compare_limits limits;
    gf_arena arena;
    gf_picture_pair *pairs;
    outcome *outcomes;
    size_t count;
    gf_progress progress;
    pthread_mutex_t lock; /* of the two below */
    size_t first_failure; /* `count` while every pair has been read */
    gf_error *error;
} diff;

static bool is_whole(const gf_picture_pair *pair)
{
    return pair->paths[0] && pair->paths[1];
}

static gf_status compare_and_draw(const diff *d, const gf_picture_pair *pair, outcome *result, gf_error *error)
{
    gf_image *expected = NULL, *actual = NULL;
    gf_status status = gf_image_load(pair->paths[0], &expected, NULL, error);
    if (status == GF_OK)
        status = gf_image_load(pair->paths[1], &actual, NULL, error);
    if (status == GF_OK) {
        result->comparison = gf_compare(expected, actual, d->limits);
        result->wrote = !d->of_folders || !result->comparison.matches;
        if (result->wrote)
            status = gf_difference_save(expected, actual, d->limits, result->output, error);
    }
    gf_image_destroy(expected);
    gf_image_destroy(actual);
    return status;
}

static void compare_pair(void *context, size_t index, int worker)
{
    (void)worker;
    diff *d = context;
    const gf_picture_pair *pair = &d->pairs[index];
    outcome *result = &d->outcomes[index];
    gf_error error;
    gf_status status = GF_OK;
    if (is_whole(pair))
        status = result->output
                     ? compare_and_draw(d, pair, result, &error)
                     : gf_compare_files(pair->paths[0], pair->paths[1], d->limits, &result->comparison, &error);
    pthread_mutex_lock(&d->lock);
    if (status != GF_OK && index < d->first_failure) {
        d->first_failure = index;
        *d->error = error;
    }
    pthread_mutex_unlock(&d->lock);
    gf_progress_advance(&d->progress, 1);
}

static gf_status check_operands(diff *d, const gf_arguments *arguments, gf_error *error)
{
    bool is_folder[2];
    for (int i = 0; i < 2; i++) {
        gf_file_kind kind = gf_file_kind_of(d->inputs[i]);
        if (kind == GF_FILE_MISSING)
            return gf_fail_errno(error, errno, d->inputs[i], "read");
        if (d->output && gf_file_is_same(d->output, d->inputs[i]))
            return gf_fail(error, GF_ERROR_ARGUMENT, "-o %s would overwrite what is being compared", d->output);
        is_folder[i] = kind == GF_FILE_FOLDER;
    }
    if (is_folder[0] != is_folder[1])
        return gf_fail_usage(arguments, error, "%s is a folder, but %s is not", d->inputs[is_folder[1]],
                             d->inputs[is_folder[0]]);
    d->of_folders = is_folder[0];
    return GF_OK;
}

static gf_status find_pairs(diff *d, gf_error *error)
{
    if (d->of_folders) {
        GF_TRY(gf_pair_pictures(&d->arena, d->inputs, d->output, &d->pairs, &d->count, error));
        if (d->count == 0)
            return gf_fail(error, GF_ERROR_ARGUMENT, "neither %s nor %s has a picture", d->inputs[0], d->inputs[1]);
    } else {
        gf_picture_pair only = {gf_path_name(d->inputs[1]), {d->inputs[0], d->inputs[1]}};
        d->pairs = gf_arena_copy(&d->arena, &only, 1, sizeof only);
        d->count = 1;
    }
    d->outcomes = gf_arena_alloc(&d->arena, d->count, sizeof *d->outcomes);
    return d->pairs && d->outcomes ? GF_OK : gf_fail_memory(error);
}

/* In a folder, every difference is a PNG: that of "a.jpg" is "a.jpg.png". */
static gf_status name_outputs(diff *d, gf_error *error)
{
    bool into_folder = d->of_folders || (d->output && gf_file_kind_of(d->output) == GF_FILE_FOLDER);
    for (size_t i = 0; d->output && i < d->count; i++) {
        const gf_picture_pair *pair = &d->pairs[i];
        gf_picture_format format;
        bool is_png = gf_picture_format_of(pair->name, &format) && format == GF_PICTURE_PNG;
        gf_buffer name = {0};
        gf_buffer_printf(&name, "%s%s", pair->name, is_png ? "" : ".png");
        const char *path = into_folder ? gf_path_join(&d->arena, d->output, gf_buffer_text(&name)) : d->output;
        bool failed = name.failed || !path;
        gf_buffer_free(&name);
        if (failed)
            return gf_fail_memory(error);
        if (is_whole(pair) && (gf_file_is_same(path, pair->paths[0]) || gf_file_is_same(path, pair->paths[1])))
            return gf_fail(error, GF_ERROR_ARGUMENT, "-o %s would overwrite %s", d->output, path);
        d->outcomes[i].output = path;
    }
    return GF_OK;
}

static gf_status compare_all(diff *d, int threads, gf_error *error)
{
    gf_pool *pool;
    GF_TRY(gf_pool_create(d->count == 1 ? 1 : threads, &pool, error));
    d->first_failure = d->count;
    d->error = error;
    gf_progress_begin(&d->progress, "comparing", d->count);
    gf_pool_run(pool, d->count, compare_pair, d);
    gf_progress_end(&d->progress);
    gf_pool_destroy(pool);
    return d->first_failure < d->count ? error->status : GF_OK;
}

static void describe(const diff *d, size_t index, gf_buffer *out)
{
    if (is_whole(&d->pairs[index])) {
        gf_comparison_describe(&d->outcomes[index].comparison, out);
    } else {
        gf_buffer_add_text(out, "only in");
        gf_shell_add_word(out, d->inputs[d->pairs[index].paths[1] != NULL]);
    }
}

static void write_text(const diff *d, size_t failed, gf_buffer *out)
{
    for (size_t i = 0; i < d->count; i++) {
        if (d->of_folders && d->outcomes[i].comparison.matches)
            continue;
        gf_buffer line = {0};
        if (d->of_folders) {
            gf_shell_add_word(&line, d->pairs[i].name);
            gf_buffer_add_text(&line, ": ");
        } else if (d->outcomes[i].comparison.matches && d->outcomes[i].comparison.counted) {
            gf_buffer_add_text(&line, "within the tolerance: ");
        }
        describe(d, i, &line);
        gf_buffer_printf(out, "%s\n", gf_buffer_text(&line));
        out->failed |= line.failed;
        gf_buffer_free(&line);
    }
    if (d->of_folders)
        gf_buffer_printf(out, "%s%zu of %zu pictures match%s\n",
                         gf_style(stdout, failed ? GF_STYLE_RED : GF_STYLE_GREEN), d->count - failed, d->count,
                         gf_style(stdout, GF_STYLE_PLAIN));
}

static void write_pair_json(const gf_picture_pair *pair, const outcome *result, gf_buffer *out)
{
    const gf_comparison *c = &result->comparison;
    const char *const texts[][2] = {
        {"a", pair->paths[0]}, {"b", pair->paths[1]}, {"difference", result->wrote ? result->output : NULL}};
    gf_json_write_comma(out);
    gf_buffer_printf(out, "{\"matches\":%s", c->matches ? "true" : "false");
    for (size_t i = 0; i < GF_COUNT(texts); i++) {
        gf_json_write_key(out, texts[i][0]);
        gf_json_write_string(out, texts[i][1]);
    }
    if (is_whole(pair))
        gf_buffer_printf(out, ",\"size_a\":[%d,%d],\"size_b\":[%d,%d]", c->width, c->height, c->actual_width,
                         c->actual_height);
    if (c->same_size)
        gf_buffer_printf(out, ",\"pixels\":%lld,\"max_diff\":%d", (long long)c->counted, c->largest);
    if (c->counted)
        gf_buffer_printf(out, ",\"box\":[%d,%d,%d,%d]", c->box.x, c->box.y, c->box.width, c->box.height);
    gf_buffer_add_text(out, "}");
}

static void write_json(const diff *d, size_t failed, gf_buffer *out)
{
    gf_buffer_printf(out, "{\"version\":1,\"matches\":%s,\"pictures\":[", failed ? "false" : "true");
    for (size_t i = 0; i < d->count; i++)
        write_pair_json(&d->pairs[i], &d->outcomes[i], out);
    gf_buffer_add_text(out, "]}\n");
}

static gf_status report(const diff *d, bool as_json, gf_error *error)
{
    size_t failed = 0;
    for (size_t i = 0; i < d->count; i++)
        failed += !d->outcomes[i].comparison.matches;
    gf_buffer out = {0};
    (as_json ? write_json : write_text)(d, failed, &out);
    gf_status status = out.failed ? gf_fail_memory(error) : gf_write_stdout(out.data, out.size, error);
    gf_buffer_free(&out);
    return status == GF_OK && failed ? GF_ERROR_MISMATCH : status;
}

static gf_status run_diff(diff *d, const gf_arguments *arguments, gf_error *error)
{
    int max_pixels = 0, threads = 0;
    GF_TRY(gf_option_int(arguments, "--max-diff", 0, 255, &d->limits.max_diff, error));
    GF_TRY(gf_option_int(arguments, "--max-pixels", 0, INT_MAX, &max_pixels, error));
    GF_TRY(gf_option_int(arguments, "--threads", 1, GF_MAX_THREADS, &threads, error));
    d->limits.max_pixels = max_pixels;
    GF_TRY(check_operands(d, arguments, error));
    GF_TRY(find_pairs(d, error));
    GF_TRY(name_outputs(d, error));
    GF_TRY(compare_all(d, threads, error));
    return report(d, gf_option_given(arguments, "--json"), error);
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    diff d = {.inputs = arguments->operands,
              .output = gf_option_text(arguments, "--output"),
              .lock = PTHREAD_MUTEX_INITIALIZER};
    gf_status status = run_diff(&d, arguments, error);
    gf_arena_free(&d.arena);
    return status;
}

static const gf_option options[] = {
    {"--output", "PATH", "write the difference: a picture, or for folders, a folder with one for each pair that fails",
     'o'},
    {"--max-diff", "N", "a pixel differs only if a channel is off by more than N, of 255 (default 0)", 0},
    {"--max-pixels", "N", "up to N pixels of a picture may differ (default 0)", 0},
    {"--json", NULL, "print the result as JSON", 0},
    {0},
};

const gf_command gf_command_diff = {
    .name = "diff",
    .summary = "compare two pictures, or two folders of them",
    .usage = "A B",
    .description =
        "Compares pixels, in all four channels, and never file bytes. A is what is expected. Pictures may be "
        "PNG, JPEG, TGA or BMP. Folders are searched all the way down, and a picture that only one has "
        "is a failure.\n"
        "In the difference, pixels that are off go from orange to red; magenta is where only alpha differs, "
        "and blue is within --max-diff.",
    .example = "goldframe diff before.png after.png -o difference.png\n"
               "goldframe diff old/ new/ --max-diff 2 --max-pixels 10",
    .options = options,
    .shared = GF_FLAG_THREADS,
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
