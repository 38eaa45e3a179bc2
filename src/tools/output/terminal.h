/* Colour, messages and the progress bar. Colour and the bar appear only on a terminal. */
#ifndef GF_TOOLS_OUTPUT_TERMINAL_H
#define GF_TOOLS_OUTPUT_TERMINAL_H

#include "base/buffer.h"
#include "base/error.h"

#include <pthread.h>
#include <stdio.h>

typedef enum gf_text_style {
    GF_STYLE_PLAIN,
    GF_STYLE_BOLD,
    GF_STYLE_DIM,
    GF_STYLE_RED,
    GF_STYLE_GREEN,
    GF_STYLE_YELLOW
} gf_text_style;

/* The escape that starts a style, or "" if the stream is no terminal or NO_COLOR is set. */
const char *gf_style(FILE *stream, gf_text_style style);

/* "goldframe: file: place: cause", on stderr. */
void gf_print_error(const gf_error *error);

/* "goldframe: warning: text", on stderr. */
void gf_print_warning(const char *text);

/* A line on stderr for a person at a terminal; a script gets silence. */
void gf_print_note(const char *format, ...) GF_PRINTF(1, 2);

/* For long output, which should stop when the disk is full. main flushes stdout and checks it in any case. */
gf_status gf_write_stdout(const void *data, size_t size, gf_error *error);
gf_status gf_flush_stdout(gf_error *error);

/* Writes a command's result, flushes it and frees it. */
gf_status gf_print_result(gf_buffer *text, gf_error *error);

/* A bar on stderr, which shows once the work has lasted a moment. Any thread may advance or clear it. */
typedef struct gf_progress {
    pthread_mutex_t lock;
    const char *label;
    size_t done, total;
    double started, next_drawing;
    bool enabled, showing;
} gf_progress;

void gf_progress_begin(gf_progress *progress, const char *label, size_t total);
void gf_progress_advance(gf_progress *progress, size_t steps);

/* Wipes the bar, so that a line can be printed. The next advance brings it back. */
void gf_progress_clear(gf_progress *progress);
void gf_progress_end(gf_progress *progress);

#endif
