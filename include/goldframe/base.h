/* Statuses, errors and the small value types that every other header uses.
 *
 * Conventions of the whole API:
 * - A function that can fail returns a gf_status and takes a gf_error last, which may be NULL. On failure it leaves
 *   its `out` handle NULL.
 * - An object that comes through `out` is the caller's, to free with its gf_x_destroy, which accepts NULL. No other
 *   pointer may be NULL unless its comment says so.
 * - Start every descriptor from the function beside it, usually gf_x_defaults(), so that fields added later get their
 *   defaults. Later versions may also add values to an enum, so give a switch a default.
 * - The library has no global state. An object may be used by one thread at a time; different objects by any number.
 *   A model, or an image that nobody is changing, may be shared by any number.
 * - It never prints, exits or aborts, and it leaves the caller's rounding mode and denormal handling as they were. */
#ifndef GOLDFRAME_BASE_H
#define GOLDFRAME_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define GF_VERSION "0.1.0"

/* GF_EXPORT, GF_API and GF_ZERO serve these headers, and are not promised. */
#if defined(__GNUC__)
#define GF_EXPORT __attribute__((visibility("default")))
#else
#define GF_EXPORT
#endif

/* clang-format off */
#ifdef __cplusplus
#define GF_API extern "C" GF_EXPORT
#define GF_ZERO {}
#else
#define GF_API GF_EXPORT
#define GF_ZERO {0}
#endif
/* clang-format on */

typedef enum gf_status {
    GF_OK = 0,
    GF_ERROR_ARGUMENT = 1,    /* a value that the caller or a file gave makes no sense */
    GF_ERROR_FORMAT = 2,      /* a file is damaged, or is not what it should be */
    GF_ERROR_IO = 3,          /* the system refused to read or write */
    GF_ERROR_LIMIT = 4,       /* past one of the limits in the manual */
    GF_ERROR_MEMORY = 5,      /* an allocation failed */
    GF_ERROR_UNAVAILABLE = 6, /* this machine lacks it: a GL library, an instruction set */
    GF_ERROR_MISMATCH = 7     /* a comparison was made, and failed */
} gf_status;

/* Filled only on failure. Each text is one line of UTF-8; a part that does not apply is empty. */
typedef struct gf_error {
    gf_status status;
    char file[1024];    /* "scenes/wave.json" */
    char place[256];    /* "line 12", "byte 4096", "frame 45" */
    char cause[1024];   /* "unknown key \"amplitud\"; did you mean \"amplitude\"?" */
    char message[2320]; /* all three, as "file: place: cause" */
} gf_error;

typedef struct gf_vec2 {
    float x, y;
} gf_vec2;

typedef struct gf_vec3 {
    float x, y, z;
} gf_vec3;

typedef struct gf_quat {
    float x, y, z, w;
} gf_quat;

typedef struct gf_rect {
    float x, y, width, height;
} gf_rect;

/* Column by column, as GL has it: m[12], m[13] and m[14] are the translation. Vectors are columns. */
typedef struct gf_mat4 {
    float m[16];
} gf_mat4;

typedef struct gf_color {
    uint8_t r, g, b, a;
} gf_color;

/* Instruction sets. The choice never changes a vertex or a pixel. */
typedef enum gf_isa {
    GF_ISA_BEST = 0, /* the fastest that this CPU has */
    GF_ISA_SCALAR = 1,
    GF_ISA_AVX2 = 2,
    GF_ISA_AVX512 = 3,
    GF_ISA_NEON = 4
} gf_isa;

/* The version of the library that is running, which may be later than GF_VERSION. */
GF_API const char *gf_version(void);

/* Whether this build, on this CPU, can run that instruction set. */
GF_API bool gf_isa_available(gf_isa isa);

#endif
