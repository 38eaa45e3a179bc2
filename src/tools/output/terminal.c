#include "tools/output/terminal.h"

#include "oracle/timing.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { BAR_WIDTH = 24 };
static const double QUIET_SECONDS = 0.2, REDRAW_SECONDS = 0.08;

static bool is_terminal(FILE *stream)
{
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

const char *gf_style(FILE *stream, gf_text_style style)
{
    static const char *const escapes[] = {"\033[0m", "\033[1m", "\033[2m", "\033[31m", "\033[32m", "\033[33m"};
    const char *refusal = getenv("NO_COLOR");
    int saved = errno; /* isatty sets it, and it may still hold why a write failed */
    bool colored = !(refusal && *refusal) && is_terminal(stream);
    errno = saved;
    return colored ? escapes[style] : "";
}

void gf_print_error(const gf_error *error)
{
    (void)fprintf(stderr, "%sgoldframe:%s %s\n", gf_style(stderr, GF_STYLE_RED), gf_style(stderr, GF_STYLE_PLAIN),
                  error->message);
}

void gf_print_warning(const char *text)
{
    (void)fprintf(stderr, "%sgoldframe: warning:%s %s\n", gf_style(stderr, GF_STYLE_YELLOW),
                  gf_style(stderr, GF_STYLE_PLAIN), text);
}

void gf_print_note(const char *format, ...)
{
    if (!isatty(STDERR_FILENO))
        return;
    va_list list;
    va_start(list, format);
    (void)vfprintf(stderr, format, list);
    va_end(list);
    (void)fputc('\n', stderr);
}

gf_status gf_write_stdout(const void *data, size_t size, gf_error *error)
{
    if (size && fwrite(data, 1, size, stdout) != size)
        return gf_fail_errno(error, errno, "stdout", "write");
    return GF_OK;
}

gf_status gf_flush_stdout(gf_error *error)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        return gf_fail_errno(error, errno ? errno : EIO, "stdout", "write");
    return GF_OK;
}

gf_status gf_print_result(gf_buffer *text, gf_error *error)
{
    gf_status status = text->failed ? gf_fail_memory(error) : gf_write_stdout(text->data, text->size, error);
    gf_buffer_free(text);
    return status == GF_OK ? gf_flush_stdout(error) : status;
}

void gf_progress_begin(gf_progress *progress, const char *label, size_t total)
{
    *progress = (gf_progress){.label = label, .total = total, .enabled = total && is_terminal(stderr)};
    pthread_mutex_init(&progress->lock, NULL);
    progress->started = gf_wall_seconds();
    progress->next_drawing = progress->started + QUIET_SECONDS;
}

static void draw_bar(gf_progress *progress, double time)
{
    size_t done = progress->done < progress->total ? progress->done : progress->total;
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', done * BAR_WIDTH / progress->total);
    double left = (time - progress->started) * (double)(progress->total - done) / (double)done;
    (void)fprintf(stderr, "\r%.24s [%s] %zu/%zu, %.0f s left\033[K", progress->label, bar, done, progress->total, left);
    progress->showing = true;
    progress->next_drawing = time + REDRAW_SECONDS;
}

void gf_progress_advance(gf_progress *progress, size_t steps)
{
    if (!progress->enabled || !steps)
        return;
    pthread_mutex_lock(&progress->lock);
    progress->done += steps;
    double time = gf_wall_seconds();
    if (time >= progress->next_drawing)
        draw_bar(progress, time);
    pthread_mutex_unlock(&progress->lock);
}

void gf_progress_clear(gf_progress *progress)
{
    pthread_mutex_lock(&progress->lock);
    if (progress->showing)
        (void)fputs("\r\033[K", stderr);
    progress->showing = false;
    pthread_mutex_unlock(&progress->lock);
}

void gf_progress_end(gf_progress *progress)
{
    gf_progress_clear(progress);
    pthread_mutex_destroy(&progress->lock);
}
