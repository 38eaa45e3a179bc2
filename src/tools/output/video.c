#include "tools/output/video.h"

#include "base/words.h"
#include "file/io/file.h"
#include "file/io/number.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

struct gf_video {
    const char *path;
    double fps;
    gf_file_writer *writer;
    FILE *encoded; /* nameless: an MP4 is not written from start to end */
    int input;     /* a socket, since writing to a closed pipe would kill us */
    pid_t ffmpeg;  /* 0 before the first frame */
    int width, height;
};

gf_status gf_video_begin(const char *path, double fps, gf_video **out, gf_error *error)
{
    gf_video *video = gf_alloc(1, sizeof *video);
    if (!video)
        return gf_fail_memory(error);
    *video = (gf_video){.path = path, .fps = fps, .encoded = tmpfile(), .input = -1};
    gf_status status = video->encoded ? gf_file_begin(path, &video->writer, error)
                                      : gf_fail_errno(error, errno, path, "make a temporary file for");
    *out = status == GF_OK ? video : NULL;
    return status == GF_OK ? GF_OK : gf_video_end(video, status, error);
}

/* Returns an errno. No name of the user's is among the arguments, so none can be taken for an option or a URL. */
static int spawn(gf_video *video, int input)
{
    char size[32];
    (void)snprintf(size, sizeof size, "%dx%d", video->width, video->height);
    gf_number_text rate = gf_double_text(video->fps);
#define READ_FRAMES                                                                                                    \
    "ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgba", "-s", size, "-r", rate.text, "-i", "-"
    /* One palette for the whole would keep every frame in memory. */
    char *gif[] = {READ_FRAMES, "-vf", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1",
                   "-f",        "gif", "/dev/stdout",
                   NULL};
    /* Players want yuv420p, which needs an even size; and they guess the colours unless they are told. */
    char *mp4[] = {READ_FRAMES,   "-vf",   "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p",
                   "-colorspace", "bt709", "-crf",
                   "18",          "-f",    "mp4",
                   "/dev/stdout", NULL};
    posix_spawn_file_actions_t files;
    int failure = posix_spawn_file_actions_init(&files);
    if (failure)
        return failure;
    if (posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO) != 0 ||
        posix_spawn_file_actions_adddup2(&files, fileno(video->encoded), STDOUT_FILENO) != 0)
        failure = ENOMEM;
    else
        failure = posix_spawnp(&video->ffmpeg, "ffmpeg", &files, NULL,
                               gf_ends_with_word(video->path, ".gif") ? gif : mp4, environ);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

static gf_status start(gf_video *video, gf_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return gf_fail_errno(error, errno, video->path, "start ffmpeg for");
    int failure = spawn(video, ends[1]);
    close(ends[1]);
    video->input = ends[0];
    if (!failure)
        return GF_OK;
    video->ffmpeg = 0;
    return gf_fail(error, GF_ERROR_UNAVAILABLE,
                   "%s needs ffmpeg, which cannot be run (%s); install the package ffmpeg, or write an .apng",
                   video->path, strerror(failure));
}

static gf_status fail_in_ffmpeg(const gf_video *video, gf_error *error)
{
    return gf_fail(error, GF_ERROR_IO, "%s: ffmpeg failed, so nothing was written", video->path);
}

gf_status gf_video_add(gf_video *video, const gf_image *frame, gf_error *error)
{
    if (!video->ffmpeg) {
        video->width = frame->width;
        video->height = frame->height;
        GF_TRY(start(video, error));
    }
    if (frame->width != video->width || frame->height != video->height)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s: the frames change from %dx%d to %dx%d, which a video cannot",
                       video->path, video->width, video->height, frame->width, frame->height);
    for (size_t at = 0, size = gf_image_bytes(frame); at < size;) {
        ssize_t sent = send(video->input, frame->pixels + at, size - at, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return fail_in_ffmpeg(video, error);
        at += sent < 0 ? 0 : (size_t)sent;
    }
    return GF_OK;
}

static gf_status copy_out(gf_video *video, gf_error *error)
{
    char piece[1 << 16];
    off_t at = 0;
    for (ssize_t size; (size = pread(fileno(video->encoded), piece, sizeof piece, at)) != 0; at += size) {
        if (size < 0)
            return gf_fail_errno(error, errno, video->path, "read what ffmpeg made for");
        GF_TRY(gf_file_add(video->writer, piece, (size_t)size, error));
    }
    return at ? GF_OK : fail_in_ffmpeg(video, error);
}

gf_status gf_video_end(gf_video *video, gf_status status, gf_error *error)
{
    if (video->input >= 0)
        close(video->input);
    int ending = -1;
    if (video->ffmpeg)
        (void)waitpid(video->ffmpeg, &ending, 0);
    if (status == GF_OK)
        status = ending == 0 ? copy_out(video, error) : fail_in_ffmpeg(video, error);
    if (status == GF_OK)
        status = gf_file_commit(video->writer, error);
    else
        gf_file_abandon(video->writer);
    if (video->encoded)
        (void)fclose(video->encoded);
    gf_free(video);
    return status;
}
