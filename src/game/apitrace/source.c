#include "game/apitrace/source.h"

#include "base/limits.h"
#include "base/words.h"
#include "file/io/file.h"
#include "game/apitrace/player.h"
#include "game/inspect/inspector.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A trace does not say how fast it ran. */
enum { FPS = 60 };

typedef struct trace_source {
    gf_inspector inspector;
    char *path;
    int file, capture;
    gf_player player;
    gf_image *frame;
} trace_source;

static gf_status rewind_player(trace_source *self, gf_error *error)
{
    gf_player_free(&self->player);
    if (lseek(self->file, 0, SEEK_SET) != 0)
        return gf_fail_errno(error, errno, self->path, "read");
    return gf_player_init(&self->player, gf_byte_source_of_descriptor(&self->file), &self->inspector.options, error);
}

static gf_status play_to(trace_source *self, int number, gf_error *error)
{
    gf_source *source = &self->inspector.source;
    if (!self->player.machine || number < self->player.frames)
        GF_TRY(rewind_player(self, error));
    const gf_image *window;
    do {
        GF_TRY(gf_player_next(&self->player, &window, error));
        if (!window)
            return gf_fail(error, GF_ERROR_IO, "the file changed while it was read");
    } while (self->player.frames <= number);
    if (source->width && (window->width != source->width || window->height != source->height))
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "the window is %dx%d in frame %d, and was %dx%d; choose frames of one size with --frames",
                       window->width, window->height, number, source->width, source->height);
    source->width = window->width;
    source->height = window->height;
    return gf_player_show(window, &self->frame, error);
}

static gf_status play(gf_source *source, int number, const gf_image **out, gf_error *error)
{
    trace_source *self = (trace_source *)source;
    gf_status status = play_to(self, number, error);
    if (status != GF_OK)
        gf_player_free(&self->player);
    *out = self->frame;
    return status;
}

static void close_trace(gf_source *source)
{
    trace_source *self = (trace_source *)source;
    gf_player_free(&self->player);
    if (self->file >= 0)
        close(self->file);
    gf_image_destroy(self->frame);
    gf_inspector_free(&self->inspector);
    gf_free(self->path);
    gf_free(self);
}

static const gf_source_type trace_type = {
    .noun = "GL trace",
    .is_sequential = true,
    .read = gf_inspector_read,
    .close = close_trace,
    .explain = gf_inspector_explain,
};

static gf_status count_frames(trace_source *self, gf_apitrace_reader *reader, gf_error *error)
{
    int count = 0;
    for (const gf_gl_call *call;; count += call->function->ends_frame) {
        GF_TRY(gf_apitrace_read(reader, &call, error));
        if (!call)
            break;
        if (count == GF_MAX_APITRACE_FRAMES)
            return gf_fail(error, GF_ERROR_LIMIT, "the trace has over %d frames", GF_MAX_APITRACE_FRAMES);
    }
    if (gf_apitrace_is_cut(reader) && !count)
        return gf_fail(error, GF_ERROR_FORMAT, "the trace is cut short before the end of its first frame");
    if (gf_apitrace_is_cut(reader))
        gf_inspector_warn(&self->inspector, "the trace is cut short, so only its whole frames are drawn");
    self->inspector.source.frame_count = count ? count : 1;
    self->capture = self->inspector.source.frame_count - 1;
    return GF_OK;
}

static gf_status load(trace_source *self, const gf_source_options *options, gf_error *error)
{
    GF_TRY(gf_inspector_init(&self->inspector, options, trace_type.noun, error));
    struct stat facts;
    if ((self->file = open(self->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)) < 0 || fstat(self->file, &facts) != 0)
        return gf_fail_errno(error, errno, self->path, "open");
    if (!S_ISREG(facts.st_mode))
        return gf_fail(error, GF_ERROR_IO, "this is not a plain file, and a trace is read more than once");
    gf_apitrace_reader *reader;
    GF_TRY(gf_apitrace_reader_create(gf_byte_source_of_descriptor(&self->file), true, &reader, error));
    gf_status status = count_frames(self, reader, error);
    gf_apitrace_reader_destroy(reader);
    return status;
}

bool gf_is_apitrace_path(const char *path)
{
    return (gf_ends_with_word(path, ".trace") || gf_ends_with_word(path, ".trace.gz")) &&
           gf_file_kind_of(path) != GF_FILE_FOLDER;
}

gf_status gf_apitrace_source_open(const char *path, const gf_source_options *options, gf_source **out, gf_error *error)
{
    *out = NULL;
    trace_source *self = gf_alloc(1, sizeof *self);
    if (!self)
        return gf_fail_memory(error);
    self->file = -1;
    self->path = gf_copy_string(path);
    self->inspector = (gf_inspector){
        .source = {.type = &trace_type, .path = self->path, .fps = FPS, .captures = &self->capture, .capture_count = 1},
        .play = play,
        .machine = &self->player.machine};
    gf_status status = self->path ? load(self, options, error) : gf_fail_memory(error);
    if (status == GF_OK) {
        *out = &self->inspector.source;
        return GF_OK;
    }
    gf_error_file(error, path);
    close_trace(&self->inspector.source);
    return status;
}
