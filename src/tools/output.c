#include "tools/output.h"

#include "base/words.h"
#include "format/file.h"
#include "format/scene.h"
#include "image/image.h"
#include "oracle/golden.h"
#include "tools/terminal.h"

#include <unistd.h>

static bool is_for_ffmpeg(const char *path)
{
    static const char *const endings[] = {".mp4", ".gif",  ".webm", ".mov",  ".mkv", ".avi", ".webp",
                                          ".m4v", ".avif", ".tif",  ".tiff", ".ppm", ".exr"};
    for (size_t i = 0; i < GF_COUNT(endings); i++)
        if (gf_ends_with_word(path, endings[i]))
            return true;
    return false;
}

gf_status gf_output_choose(const char *path, gf_output *out, gf_error *error)
{
    *out = (gf_output){.path = path, .extension = "png", .options = gf_save_options_defaults()};
    if (strcmp(path, "-") == 0) {
        out->kind = GF_OUTPUT_RAW;
        if (isatty(STDOUT_FILENO))
            return gf_fail(error, GF_ERROR_ARGUMENT, "-o - writes raw pixels; send them to a pipe or a file");
    } else if (gf_file_kind_of(path) == GF_FILE_FOLDER) {
        out->kind = GF_OUTPUT_FOLDER;
    } else if (gf_ends_with_word(path, ".apng")) {
        out->kind = GF_OUTPUT_APNG;
        out->options.alpha = GF_SAVE_ALPHA_OPAQUE;
    } else if (gf_picture_format_of(path, NULL)) {
        out->kind = GF_OUTPUT_STILL;
    } else if (is_for_ffmpeg(path)) {
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "%s: ffmpeg writes that format: give it an .apng, or pipe \"-o -\" to it (see render --help)",
                       path);
    }
    return GF_OK;
}

gf_status gf_output_check_spares(const gf_scene *scene, const char *path, gf_error *error)
{
    if (gf_file_kind_of(path) != GF_FILE_REGULAR)
        return GF_OK;
    if (gf_file_is_same(path, gf_scene_path(scene)))
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s: this is the scene itself; write to another file", path);
    if (gf_scene_reads_file(scene, path))
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s: the scene reads this file; write to another", path);
    return GF_OK;
}

static gf_status name_in_folder(const gf_output *output, int number, gf_buffer *path, gf_error *error)
{
    gf_buffer_truncate(path, 0);
    gf_buffer_printf(path, "%s%s%04d.%s", output->path, gf_ends_with_word(output->path, "/") ? "" : "/", number,
                     output->extension);
    return gf_buffer_status(path, error);
}

static gf_status begin_folder(const gf_output *output, const gf_scene *scene, const gf_frame_list *frames,
                              gf_error *error)
{
    gf_buffer path = {0};
    gf_status status = gf_folder_make(output->path, error);
    for (size_t i = 0; i < frames->count && status == GF_OK; i++) {
        status = name_in_folder(output, frames->numbers[i], &path, error);
        if (status == GF_OK)
            status = gf_output_check_spares(scene, path.data, error);
    }
    gf_buffer_free(&path);
    return status;
}

gf_status gf_output_begin(gf_output *output, const gf_scene *scene, const gf_frame_list *frames, gf_error *error)
{
    if (output->kind == GF_OUTPUT_RAW)
        return GF_OK;
    if (output->kind == GF_OUTPUT_FOLDER)
        return begin_folder(output, scene, frames, error);
    GF_TRY(gf_output_check_spares(scene, output->path, error));
    GF_TRY(gf_folder_make_for(output->path, error));
    if (output->kind == GF_OUTPUT_STILL)
        return GF_OK;
    /* Every nth frame still plays at the scene's speed. */
    double fps = (double)gf_scene_fps(scene) / gf_frame_list_step(frames);
    return gf_apng_begin(output->path, (int)frames->count, fps, output->options.alpha, &output->apng, error);
}

static gf_status save_in_folder(const gf_output *output, int number, const gf_image *frame, gf_error *error)
{
    gf_buffer path = {0};
    gf_status status = name_in_folder(output, number, &path, error);
    if (status == GF_OK)
        status = gf_image_save(frame, path.data, &output->options, error);
    gf_buffer_free(&path);
    return status;
}

gf_status gf_output_encode(const gf_output *output, int number, gf_image *frame, gf_buffer *encoded, gf_error *error)
{
    switch (output->kind) {
    case GF_OUTPUT_FOLDER:
        return save_in_folder(output, number, frame, error);
    case GF_OUTPUT_STILL:
        return gf_image_save(frame, output->path, &output->options, error);
    case GF_OUTPUT_APNG:
        return gf_apng_encode(output->apng, frame, encoded, error);
    default:
        gf_alpha_convert(frame->pixels, frame->pixels, gf_image_bytes(frame) / 4, output->options.alpha);
        return GF_OK;
    }
}

gf_status gf_output_deliver(gf_output *output, const gf_image *frame, const gf_buffer *encoded, gf_error *error)
{
    if (output->kind == GF_OUTPUT_APNG)
        return gf_apng_add_encoded(output->apng, encoded, error);
    return output->kind == GF_OUTPUT_RAW ? gf_write_stdout(frame->pixels, gf_image_bytes(frame), error) : GF_OK;
}

gf_status gf_output_end(gf_output *output, gf_status status, gf_error *error)
{
    gf_apng *apng = output->apng;
    output->apng = NULL;
    if (apng && status == GF_OK)
        return gf_apng_commit(apng, error);
    gf_apng_abandon(apng);
    return status;
}
