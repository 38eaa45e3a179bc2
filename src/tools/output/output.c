#include "tools/output/output.h"

#include "base/minmax.h"
#include "base/words.h"
#include "file/io/file.h"
#include "oracle/golden/golden.h"
#include "render/image/image.h"
#include "tools/output/terminal.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

static bool is_for_ffmpeg(const char *path)
{
    static const char *const endings[] = {".webm", ".mov", ".mkv",  ".avi", ".webp", ".m4v",
                                          ".avif", ".tif", ".tiff", ".ppm", ".exr"};
    return gf_ends_with_any(path, endings, GF_COUNT(endings));
}

gf_status gf_output_choose(const char *path, gf_output_writer *out, gf_error *error)
{
    *out = (gf_output_writer){.path = path, .extension = "png", .options = gf_save_options_defaults()};
    if (strcmp(path, "-") == 0) {
        out->kind = GF_OUTPUT_RAW;
        if (isatty(STDOUT_FILENO))
            return gf_fail(error, GF_ERROR_ARGUMENT, "-o - writes raw pixels; send them to a pipe or a file");
    } else if (gf_file_kind_of(path) == GF_FILE_FOLDER) {
        out->kind = GF_OUTPUT_FOLDER;
    } else if (gf_ends_with_word(path, ".apng")) {
        out->kind = GF_OUTPUT_APNG;
        out->options.alpha = GF_SAVE_ALPHA_OPAQUE;
    } else if (gf_ends_with_word(path, ".gif") || gf_ends_with_word(path, ".mp4")) {
        out->kind = GF_OUTPUT_VIDEO;
        out->options.alpha = GF_SAVE_ALPHA_OPAQUE;
    } else if (gf_picture_format_of(path, NULL)) {
        out->kind = GF_OUTPUT_STILL;
    } else if (is_for_ffmpeg(path)) {
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "%s: ffmpeg writes that format: give it an .apng or an .mp4, or pipe \"-o -\" to it", path);
    }
    return GF_OK;
}

gf_status gf_output_clear(const gf_guard *guard, const char *folder, gf_mark mark, int first, gf_error *error)
{
    gf_arena arena = {0};
    gf_folder_listing listing;
    gf_status status = gf_folder_list(&arena, folder, &listing, error);
    for (size_t i = 0; status == GF_OK && i < listing.count; i++)
        if (gf_frame_of_name(listing.entries[i].name) >= first)
            status = gf_guard_remove(guard, listing.entries[i].path, mark, error);
    gf_arena_free(&arena);
    gf_folder_remove_leftovers(folder);
    return status;
}

static gf_status name_picture(const gf_output_writer *output, int number, gf_buffer *path, gf_error *error)
{
    gf_buffer_truncate(path, 0);
    if (output->kind == GF_OUTPUT_STILL)
        gf_buffer_add_text(path, output->path);
    else
        gf_buffer_printf(path, "%s%s%04d.%s", output->path, gf_ends_with_word(output->path, "/") ? "" : "/", number,
                         output->extension);
    return gf_buffer_status(path, error);
}

static gf_status require_same(void *context, gf_worker *worker, int number, gf_image *frame, gf_error *error)
{
    const gf_output_writer *output = context;
    gf_buffer *path = gf_worker_buffer(worker);
    GF_TRY(name_picture(output, number, path, error));
    if (gf_guard_keeps(output->guard, path->data, frame, &output->options))
        return GF_OK;
    return gf_guard_picture(output->guard, path->data, GF_MARK_FRAME, error);
}

/* Frames that have no mark are drawn beforehand, so that a refusal comes before anything is written. */
static gf_status guard_frames(gf_output_writer *output, gf_source *source, const gf_frame_list *frames, gf_error *error)
{
    gf_frame_list unmarked = {.chosen = gf_alloc((size_t)source->frame_count, sizeof(bool))};
    gf_buffer path = {0};
    gf_status status = unmarked.chosen ? GF_OK : gf_fail_memory(error);
    for (size_t i = 0; i < frames->count && status == GF_OK; i++) {
        status = name_picture(output, frames->numbers[i], &path, error);
        if (status == GF_OK && gf_guard_may_keep(output->guard, path.data)) {
            unmarked.chosen[frames->numbers[i]] = true;
            unmarked.count++;
        } else if (status == GF_OK) {
            status = gf_guard_picture(output->guard, path.data, GF_MARK_FRAME, error);
        }
    }
    gf_render_desc comparing = *output->drawing;
    comparing.label = "comparing";
    comparing.write = require_same;
    comparing.context = output;
    if (status == GF_OK && unmarked.count)
        status = gf_render_frames(source, &unmarked, &comparing, error);
    gf_buffer_free(&path);
    gf_frame_list_free(&unmarked);
    return status;
}

static gf_status begin_folder(gf_output_writer *output, gf_guard *guard, gf_source *source, const gf_frame_list *frames,
                              gf_error *error)
{
    GF_TRY(gf_folder_make(output->path, error));
    gf_guard_add_case(guard, output->path, NULL);
    GF_TRY(guard_frames(output, source, frames, error));
    return gf_output_clear(guard, output->path, GF_MARK_FRAME, source->frame_count, error);
}

/* What a browser can play. */
static double most_fps(const gf_output_writer *output)
{
    if (output->kind == GF_OUTPUT_VIDEO && gf_ends_with_word(output->path, ".gif"))
        return GF_GIF_MAX_FPS;
    return output->kind == GF_OUTPUT_APNG ? GF_APNG_MAX_FPS : INFINITY;
}

gf_frames_text gf_output_usual_frames(const gf_output_writer *output, const gf_source *source)
{
    gf_frames_text frames;
    int step = (int)ceil((double)source->fps / most_fps(output));
    (void)snprintf(frames.text, sizeof frames.text, "all:%d", gf_max_int(step, 1));
    return frames;
}

gf_status gf_output_begin(gf_output_writer *output, gf_guard *guard, gf_source *source, const gf_frame_list *frames,
                          gf_error *error)
{
    /* Every nth frame still plays at the source's speed. */
    output->fps = (double)source->fps / gf_frame_list_step(frames);
    if (output->kind == GF_OUTPUT_RAW)
        return GF_OK;
    output->guard = guard;
    if (output->kind == GF_OUTPUT_FOLDER)
        return begin_folder(output, guard, source, frames, error);
    output->is_kept =
        output->drawing && gf_frame_of_name(gf_path_name(output->path)) >= 0 && gf_guard_may_keep(guard, output->path);
    if (output->is_kept)
        return guard_frames(output, source, frames, error);
    GF_TRY(gf_guard_named(guard, output->path, error));
    if (output->kind == GF_OUTPUT_STILL)
        return GF_OK;
    if (output->fps > most_fps(output) && frames->count > 1) {
        char text[200];
        (void)snprintf(text, sizeof text,
                       "a browser cannot play over %d frames a second, so the animation is slowed to that; "
                       "for the true speed, leave out --frames, or give it a step such as all:2",
                       (int)most_fps(output));
        gf_print_warning(text);
    }
    if (output->kind == GF_OUTPUT_VIDEO)
        return gf_video_begin(output->path, fmin(output->fps, most_fps(output)), &output->video, error);
    return gf_apng_begin(output->path, (int)frames->count, output->fps, output->options.alpha, &output->apng, error);
}

static gf_status save_in_folder(const gf_output_writer *output, int number, const gf_image *frame, gf_error *error)
{
    gf_buffer path = {0};
    gf_status status = name_picture(output, number, &path, error);
    if (status == GF_OK && !gf_guard_may_keep(output->guard, path.data))
        status = gf_image_save_marked(frame, path.data, &output->options, GF_MARK_FRAME, error);
    gf_buffer_free(&path);
    return status;
}

gf_status gf_output_encode(const gf_output_writer *output, int number, gf_image *frame, gf_buffer *encoded,
                           gf_error *error)
{
    switch (output->kind) {
    case GF_OUTPUT_FOLDER:
        return save_in_folder(output, number, frame, error);
    case GF_OUTPUT_STILL:
        return output->is_kept ? GF_OK
                               : gf_image_save_marked(frame, output->path, &output->options, GF_MARK_STILL, error);
    case GF_OUTPUT_APNG:
        return gf_apng_encode(output->apng, frame, encoded, error);
    default:
        gf_alpha_convert(frame->pixels, frame->pixels, gf_image_bytes(frame) / 4, output->options.alpha);
        return GF_OK;
    }
}

/* The bytes alone do not tell their reader what they are. It is said after them, so that an error stands alone. */
static void state_raw_size(const gf_output_writer *output)
{
    if (output->width)
        (void)fprintf(stderr, "goldframe: wrote raw RGBA frames of %dx%d, %g a second\n", output->width, output->height,
                      output->fps);
}

static gf_status write_raw(gf_output_writer *output, const gf_image *frame, gf_error *error)
{
    if (frame->width != output->width || frame->height != output->height)
        state_raw_size(output);
    output->width = frame->width;
    output->height = frame->height;
    return gf_write_stdout(frame->pixels, gf_image_bytes(frame), error);
}

gf_status gf_output_deliver(gf_output_writer *output, const gf_image *frame, const gf_buffer *encoded, gf_error *error)
{
    if (output->kind == GF_OUTPUT_APNG)
        return gf_apng_add_encoded(output->apng, encoded, error);
    if (output->kind == GF_OUTPUT_VIDEO)
        return gf_video_add(output->video, frame, error);
    return output->kind == GF_OUTPUT_RAW ? write_raw(output, frame, error) : GF_OK;
}

gf_status gf_output_end(gf_output_writer *output, gf_status status, gf_error *error)
{
    gf_apng *apng = output->apng;
    gf_video *video = output->video;
    output->apng = NULL;
    output->video = NULL;
    if (status == GF_OK)
        state_raw_size(output);
    if (video)
        return gf_video_end(video, status, error);
    if (apng && status == GF_OK)
        return gf_apng_commit(apng, error);
    gf_apng_abandon(apng);
    return status;
}
