#include <goldframe/golden.h>

#include "base/words.h"
#include "format/file.h"
#include "format/picture.h"
#include "oracle/compare.h"

#include <stdlib.h>

typedef struct check {
    const gf_image *actual;
    const char *path, *actual_path, *difference_path;
    gf_compare_limits limits;
    gf_arena arena;
    gf_image *golden; /* NULL if it is missing or cannot be read */
    gf_buffer cause;
} check;

static bool is_updating(void)
{
    static const char *const noes[] = {"", "0", "false", "no", "off"};
    const char *value = getenv("GOLDFRAME_UPDATE");
    for (size_t i = 0; value && i < GF_COUNT(noes); i++)
        if (gf_same_word(value, noes[i]))
            return false;
    return value != NULL;
}

static gf_status prepare(check *c, const gf_image_check_options *given, gf_error *error)
{
    gf_image_check_options options = gf_image_check_options_defaults();
    GF_TRY(gf_read_desc(&options, sizeof options, given, "gf_image_check_options", error));
    if (!c->actual || !c->path)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the %s is NULL", c->actual ? "golden's path" : "image");
    if (!gf_ends_with_word(c->path, ".png"))
        return gf_fail(error, GF_ERROR_ARGUMENT, "a golden's name must end in .png");
    if (options.max_diff < 0 || options.max_diff > 255 || options.max_pixels < 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "max_diff must be from 0 to 255, and max_pixels at least 0");
    c->limits = (gf_compare_limits){options.max_diff, options.max_pixels};

    const char *folder = options.output_folder ? options.output_folder : getenv("GOLDFRAME_OUTPUT");
    const char *base = folder && *folder ? gf_path_join(&c->arena, folder, gf_path_name(c->path)) : c->path;
    c->actual_path = base ? gf_path_with_ending(&c->arena, base, ".actual.png") : NULL;
    c->difference_path = base ? gf_path_with_ending(&c->arena, base, ".diff.png") : NULL;
    return c->actual_path && c->difference_path ? GF_OK : gf_fail_memory(error);
}

/* Anything but a match leaves its cause in c->cause. */
static gf_status judge(check *c, gf_error *error)
{
    if (gf_file_kind_of(c->path) == GF_FILE_MISSING) {
        gf_buffer_add_text(&c->cause, "there is no golden yet");
        return GF_ERROR_MISMATCH;
    }
    gf_status status = gf_image_load(c->path, &c->golden, NULL, error);
    if (status != GF_OK) {
        gf_buffer_printf(&c->cause, "%s%s%s", error->place, *error->place ? ": " : "", error->cause);
        return status;
    }
    gf_comparison comparison = gf_compare(c->golden, c->actual, c->limits);
    gf_comparison_describe(&comparison, &c->cause);
    return comparison.matches ? GF_OK : GF_ERROR_MISMATCH;
}

static gf_status leave_pictures(check *c, gf_error *error)
{
    GF_TRY(gf_folder_make_for(c->actual_path, error));
    GF_TRY(gf_image_save(c->actual, c->actual_path, NULL, error));
    gf_buffer_printf(&c->cause, ". See %s", c->actual_path);
    if (!c->golden)
        return gf_file_remove(c->difference_path, error);
    GF_TRY(gf_difference_save(c->golden, c->actual, c->limits, c->difference_path, error));
    gf_buffer_printf(&c->cause, " and %s", c->difference_path);
    return GF_OK;
}

static gf_status update(const check *c, gf_error *error)
{
    gf_save_options options = gf_save_options_defaults();
    options.compact = true;
    GF_TRY(gf_folder_make_for(c->path, error));
    return gf_image_save(c->actual, c->path, &options, error);
}

static gf_status run(check *c, const gf_image_check_options *options, gf_error *error)
{
    GF_TRY(prepare(c, options, error));
    gf_error trouble;
    gf_status status = judge(c, &trouble);
    if (status == GF_ERROR_MEMORY)
        return gf_fail_memory(error);
    if (status == GF_OK || is_updating()) {
        GF_TRY(status == GF_OK ? GF_OK : update(c, error));
        gf_file_remove(c->actual_path, NULL);
        gf_file_remove(c->difference_path, NULL);
        return GF_OK;
    }
    /* A read-only checkout must not hide the verdict. */
    if (leave_pictures(c, &trouble) != GF_OK)
        gf_buffer_printf(&c->cause, ". Could not leave a picture (%s)", trouble.message);
    GF_TRY(gf_buffer_status(&c->cause, error));
    return gf_fail(error, status, "%s. To accept the image, run again with GOLDFRAME_UPDATE=1", c->cause.data);
}

gf_status gf_image_check_golden(const gf_image *actual, const char *path, const gf_image_check_options *options,
                                gf_error *error)
{
    check c = {.actual = actual, .path = path};
    gf_status status = run(&c, options, error);
    if (status != GF_OK)
        gf_error_file(error, path);
    gf_image_destroy(c.golden);
    gf_buffer_free(&c.cause);
    gf_arena_free(&c.arena);
    return status;
}
