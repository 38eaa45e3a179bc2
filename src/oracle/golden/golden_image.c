#include <goldframe/golden.h>

#include "base/words.h"
#include "file/codec/picture.h"
#include "file/codec/png/mark.h"
#include "file/io/file.h"
#include "oracle/compare/compare.h"
#include "oracle/compare/hash.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct check {
    const gf_image *actual;
    const char *path, *actual_path, *difference_path;
    gf_compare_limits limits;
    gf_arena arena;
    gf_image *golden; /* NULL if it is missing or cannot be read */
    gf_buffer cause;
} check;

static gf_status read_update_variable(bool *updating, gf_error *error)
{
    static const char *const answers[][2] = {{"", "1"}, {"0", "1"}, {"false", "true"}, {"no", "yes"}, {"off", "on"}};
    const char *value = getenv("GOLDFRAME_UPDATE");
    for (size_t i = 0; i < GF_COUNT(answers); i++) {
        *updating = value && gf_same_word(value, answers[i][1]);
        if (!value || *updating || gf_same_word(value, answers[i][0]))
            return GF_OK;
    }
    return gf_fail(
        error, GF_ERROR_ARGUMENT,
        "GOLDFRAME_UPDATE is \"%s\"; it must be 1, true, yes or on to update, or else 0, false, no, off or empty",
        value);
}

/* Goldens of one name, from any folder or program, may share an output folder: a hash of the whole path parts them. */
static gf_status name_in_folder(check *c, const char *folder, const char **base, gf_error *error)
{
    char here[PATH_MAX] = "", ending[16];
    if (c->path[0] != '/' && !getcwd(here, sizeof here))
        return gf_fail_errno(error, errno, ".", "find the current folder");
    const char *whole = gf_path_join(&c->arena, here, c->path);
    if (!whole)
        return gf_fail_memory(error);
    (void)snprintf(ending, sizeof ending, "-%.8s.png", gf_hash_print(gf_hash_bytes(whole, strlen(whole))).digits);
    const char *name = gf_path_with_ending(&c->arena, gf_path_name(c->path), ending);
    *base = name ? gf_path_join(&c->arena, folder, name) : NULL;
    return GF_OK;
}

static gf_status prepare(check *c, const gf_image_check_options *given, gf_error *error)
{
    gf_image_check_options options = given ? *given : gf_image_check_options_defaults();
    if (!c->actual || !c->path)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the %s is NULL", c->actual ? "golden's path" : "image");
    if (!gf_ends_with_word(c->path, ".png"))
        return gf_fail(error, GF_ERROR_ARGUMENT, "a golden's name must end in .png");
    if (options.max_diff < 0 || options.max_diff > 255 || options.max_pixels < 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "max_diff must be from 0 to 255, and max_pixels at least 0");
    c->limits = (gf_compare_limits){options.max_diff, options.max_pixels};

    const char *folder = options.output_folder ? options.output_folder : getenv("GOLDFRAME_OUTPUT");
    const char *base = c->path;
    if (folder && *folder)
        GF_TRY(name_in_folder(c, folder, &base, error));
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
    gf_status status = gf_picture_load_frame(c->path, &c->golden, error);
    if (status != GF_OK) {
        gf_buffer_printf(&c->cause, "%s%s%s", error->place, *error->place ? ": " : "", error->cause);
        return status;
    }
    gf_comparison comparison = gf_compare(c->golden, c->actual, c->limits);
    gf_comparison_describe(&comparison, &c->cause);
    return comparison.matches ? GF_OK : GF_ERROR_MISMATCH;
}

/* A user's file may have the name of one of ours, as a diffuse map may be called title.diff.png. */
static void remove_own(const char *path)
{
    if (gf_mark_of(path) == GF_MARK_FAILURE)
        gf_file_remove(path, NULL);
}

static gf_status save_own(const gf_image *picture, const char *path, gf_error *error)
{
    if (gf_file_kind_of(path) != GF_FILE_MISSING && gf_mark_of(path) != GF_MARK_FAILURE)
        return gf_fail(error, GF_ERROR_IO, "%s is in the way, and goldframe does not recognise it as its own", path);
    return gf_image_save_marked(picture, path, NULL, GF_MARK_FAILURE, error);
}

static gf_status leave_pictures(check *c, gf_error *error)
{
    remove_own(c->difference_path);
    GF_TRY(gf_folder_make_for(c->actual_path, error));
    GF_TRY(save_own(c->actual, c->actual_path, error));
    gf_buffer_printf(&c->cause, ". See %s", c->actual_path);
    if (!c->golden)
        return GF_OK;
    gf_image *difference;
    GF_TRY(gf_difference_picture(c->golden, c->actual, c->limits, &difference, error));
    gf_status status = save_own(difference, c->difference_path, error);
    gf_image_destroy(difference);
    if (status == GF_OK)
        gf_buffer_printf(&c->cause, " and %s", c->difference_path);
    return status;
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
    bool updating;
    GF_TRY(read_update_variable(&updating, error));
    gf_error trouble;
    gf_status status = judge(c, &trouble);
    if (status == GF_ERROR_MEMORY)
        return gf_fail_memory(error);
    if (status == GF_OK || updating) {
        GF_TRY(status == GF_OK ? GF_OK : update(c, error));
        remove_own(c->actual_path);
        remove_own(c->difference_path);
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
