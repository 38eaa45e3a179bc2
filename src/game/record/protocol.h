/* What the launcher, the supervisor and the preloaded library say to each other. They come from one build.
 *
 * At its first swap a game connects to the abstract socket that GF_SOCKET_VARIABLE names, and is sent a file in memory.
 * That begins with a gf_plan, and has room for two frames at `pixels_at`, which take turns. The game sends a gf_swap
 * for each frame, and writes no more pixels until a byte has come back.
 *
 * Under apitrace's wrapper it sends no pixels and waits for nothing. Each process that calls GL then connects to a
 * second socket, and writes its trace there. */
#ifndef GF_GAME_RECORD_PROTOCOL_H
#define GF_GAME_RECORD_PROTOCOL_H

#include <stddef.h>
#include <stdint.h>

#define GF_SOCKET_VARIABLE "GOLDFRAME_SOCKET"
#define GF_FIRST_INPUT_VARIABLE "GOLDFRAME_FIRST_INPUT" /* is 1 if input is due before the first swap */
#define GF_SERVER_VARIABLE "GOLDFRAME_SERVER"           /* Xvfb's process id */
#define GF_PRELOAD_NAME "libgoldframe-preload.so"
#define GF_AUDIT_NAME "libgoldframe-audit.so"
#define GF_SUPERVISOR_NAME "gf-supervisor"

#define GF_GLX_TRACER "glxtrace.so"
#define GF_EGL_TRACER "egltrace.so"
#define GF_TRACE_PATH "/dev/null/goldframe" /* what the wrapper is told to write, which can be no file */
#define GF_TRACE_SOCKET "-trace"            /* follows the first socket's name */
enum { GF_TRACE_CHUNK_BYTES = 1 << 20 };    /* the most that the wrapper holds back */

/* The supervisor's variables that begin so are the game's, which keeps them off its command line and out of Xvfb. */
#define GF_GAME_PREFIX "GOLDFRAME_GAME_"

typedef enum gf_input_kind {
    GF_INPUT_KEY,    /* `code` is an X keysym */
    GF_INPUT_BUTTON, /* `code` is an X button */
    GF_INPUT_MOVE    /* to `x` and `y`, from the window's top left */
} gf_input_kind;

typedef struct gf_input {
    int32_t frame; /* the first that can show it; below 0 among those that are skipped */
    int32_t kind, code, down, x, y;
} gf_input;

typedef struct gf_plan {
    double fps;
    int32_t skip, length;
    int64_t pixels_at;
    int32_t input_count;
    gf_input input[]; /* in order of frame */
} gf_plan;

/* From one frame's pixels to the other's. They are opaque RGBA, top row first, and zeros follow them. */
static inline size_t gf_frame_room(int32_t width, int32_t height)
{
    return ((size_t)width * (size_t)height * 4 / 4096 + 2) * 4096;
}

/* A skipped frame has no pixels, and nor has one whose size is not that of frame 0. */
typedef struct gf_swap {
    int32_t frame;
    int32_t width, height;
    int32_t is_blank; /* a toolkit cleared a new window before showing it, which is no frame */
    int32_t is_egl, failed;
    char text[232]; /* the driver's name, or why it failed */
} gf_swap;

/* The supervisor says one thing: why there is no game any more. */
typedef enum gf_ending_kind {
    GF_ENDING_NO_FOLDER, /* `value` is an errno */
    GF_ENDING_NO_SERVER,
    GF_ENDING_NO_GAME, /* `value` is an errno */
    GF_ENDING_EXITED   /* `value` is a wait status */
} gf_ending_kind;

typedef struct gf_ending {
    int32_t kind, value;
} gf_ending;

#endif
