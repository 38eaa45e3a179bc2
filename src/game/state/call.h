/* One call of GL, GLX or EGL, as the state machine takes it. */
#ifndef GF_GAME_STATE_CALL_H
#define GF_GAME_STATE_CALL_H

#include "base/error.h"

typedef enum gf_gl_value_kind {
    GF_VALUE_NULL,
    GF_VALUE_INTEGER, /* also a boolean, an enum, a bit mask or an address */
    GF_VALUE_REAL,
    GF_VALUE_STRING, /* `size` bytes, and then a NUL */
    GF_VALUE_BLOB,
    GF_VALUE_ARRAY, /* also a struct, or what a pointer to one value points at */
} gf_gl_value_kind;

typedef struct gf_gl_value {
    gf_gl_value_kind kind;
    uint32_t size; /* in bytes or items */
    union {
        int64_t integer;
        double real;
        const char *bytes;
        const struct gf_gl_value *items;
    };
} gf_gl_value;

struct gf_gl_call;
struct gf_machine;

typedef gf_status gf_call_handler(struct gf_machine *machine, const struct gf_gl_call *call, gf_error *error);

/* What becomes of a call while a display list is being made. */
typedef enum gf_listing { GF_LISTING_NONE, GF_LISTING_KEPT, GF_LISTING_WITH_ARRAYS, GF_LISTING_REFUSED } gf_listing;

/* What a function's name means. Find it once, with gf_function_find. */
typedef struct gf_function {
    const char *name;
    gf_call_handler *handler; /* NULL if it cannot change a pixel */
    int variant;              /* for the handler, where several functions share one */
    bool ends_frame, draws, clears, blits;
    bool needs_no_context;
    bool is_rejected_in_begin; /* between glBegin and glEnd */
    gf_listing listing;
} gf_function;

enum { GF_CALL_ARGUMENTS = 20 };

/* Arguments that were not given are null, and those that the function writes hold what it wrote. */
typedef struct gf_gl_call {
    const gf_function *function;
    uint64_t number, thread;
    bool is_fake; /* the tracer made it up, to pass on memory or a window's size */
    gf_gl_value arguments[GF_CALL_ARGUMENTS], result;
} gf_gl_call;

/* The result keeps `name`, as a display list may. Any name has a meaning: an unknown function stops whatever is drawn
 * after it. */
gf_function gf_function_find(const char *name);

/* These take a value of any kind, so a damaged call is only a wrong one. */

static inline int64_t gf_value_integer(const gf_gl_value *value)
{
    if (value->kind == GF_VALUE_REAL)
        return value->real > -1e18 && value->real < 1e18 ? (int64_t)value->real : 0;
    return value->kind == GF_VALUE_INTEGER ? value->integer : 0;
}

static inline double gf_value_real(const gf_gl_value *value)
{
    return value->kind == GF_VALUE_REAL ? value->real : (double)gf_value_integer(value);
}

static inline const char *gf_value_text(const gf_gl_value *value)
{
    return value->kind == GF_VALUE_STRING ? value->bytes : "";
}

static inline size_t gf_value_count(const gf_gl_value *value)
{
    return value->kind == GF_VALUE_ARRAY ? value->size : 0;
}

/* What is no array is its own only item. Past the end, items are null. */
static inline const gf_gl_value *gf_value_item(const gf_gl_value *value, size_t index)
{
    static const gf_gl_value none;
    if (value->kind != GF_VALUE_ARRAY)
        return index ? &none : value;
    return index < value->size ? &value->items[index] : &none;
}

static inline int gf_arg_int(const gf_gl_call *call, int index)
{
    return (int32_t)(uint32_t)gf_value_integer(&call->arguments[index]);
}

static inline uint32_t gf_arg_uint(const gf_gl_call *call, int index)
{
    return (uint32_t)gf_value_integer(&call->arguments[index]);
}

/* An address, an offset or a size. A negative one becomes too large for any buffer. */
static inline uint64_t gf_arg_size(const gf_gl_call *call, int index)
{
    return (uint64_t)gf_value_integer(&call->arguments[index]);
}

static inline float gf_arg_float(const gf_gl_call *call, int index)
{
    return (float)gf_value_real(&call->arguments[index]);
}

#endif
