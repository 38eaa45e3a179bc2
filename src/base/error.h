/* Filling a gf_error. The cause is set where the fault is found; callers add the place and the file as they know them.
 */
#ifndef GF_BASE_ERROR_H
#define GF_BASE_ERROR_H

#include <goldframe/base.h>

#include <stdarg.h>

#define GF_PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#define GF_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the calling function if the expression fails. */
#define GF_TRY(expression)                                                                                             \
    do {                                                                                                               \
        gf_status tried = (expression);                                                                                \
        if (tried != GF_OK)                                                                                            \
            return tried;                                                                                              \
    } while (0)

/* All of these accept a NULL error. Control characters in any part become escapes, so a message stays one line. */
void gf_error_set(gf_error *error, gf_status status, const char *format, ...) GF_PRINTF(3, 4);
void gf_error_set_list(gf_error *error, gf_status status, const char *format, va_list arguments) GF_PRINTF(3, 0);
void gf_error_set_errno(gf_error *error, int number, const char *path, const char *attempt);

/* Each sets its part only if the error has no file yet, so the innermost report wins. */
void gf_error_place(gf_error *error, const char *format, ...) GF_PRINTF(2, 3);
void gf_error_file(gf_error *error, const char *path);

/* Turns the whole message into the cause, behind a prefix, so that an outer file and place can be added:
 * "scene.json: line 7: image: card.png: byte 33: the file ends early". */
void gf_error_nest(gf_error *error, const char *format, ...) GF_PRINTF(2, 3);

/* Each gives a failure that file or that place, unless it has one already, and returns the status. */
static inline gf_status gf_in_file(gf_status status, const char *path, gf_error *error)
{
    if (status != GF_OK)
        gf_error_file(error, path);
    return status;
}

/* Besides a line of a file, counted from 1. */
enum { GF_LINE_NONE = 0, GF_LINE_OVERRIDE = -1 };

static inline gf_status gf_at_line(gf_status status, int line, gf_error *error)
{
    if (status != GF_OK && line > 0)
        gf_error_place(error, "line %d", line);
    else if (status != GF_OK && line == GF_LINE_OVERRIDE)
        gf_error_place(error, "--set");
    return status;
}

/* Makes an error that was caught, if there was one, the caller's own. */
static inline gf_status gf_propagate(const gf_error *caught, gf_error *error)
{
    if (error && caught->status != GF_OK)
        *error = *caught;
    return caught->status;
}

/* Macros, so that the analyser sees that they never give GF_OK. */
#define gf_fail(error, status, ...) (gf_error_set(error, status, __VA_ARGS__), (gf_status)(status))
#define gf_fail_in(path, error, status, ...)                                                                           \
    (gf_error_set(error, status, __VA_ARGS__), gf_error_file(error, path), (gf_status)(status))
#define gf_fail_memory(error) gf_fail(error, GF_ERROR_MEMORY, "out of memory")
/* "path: cannot <attempt>: <the system's reason>" */
#define gf_fail_errno(error, number, path, attempt)                                                                    \
    (gf_error_set_errno(error, number, path, attempt), (gf_status)GF_ERROR_IO)

#endif
