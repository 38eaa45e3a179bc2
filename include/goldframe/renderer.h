/* Turns a draw list into pixels, on the CPU or through OpenGL. */
#ifndef GOLDFRAME_RENDERER_H
#define GOLDFRAME_RENDERER_H

#include "draw.h"

typedef struct gf_renderer gf_renderer;

typedef enum gf_backend {
    GF_BACKEND_CPU = 0, /* the same bytes on every machine */
    GF_BACKEND_GL = 1   /* OSMesa or EGL, opened at run time */
} gf_backend;

typedef struct gf_renderer_desc {
    gf_backend backend;
    gf_isa isa;  /* CPU only */
    int threads; /* CPU only; 0 is as many as the process may use */
} gf_renderer_desc;

static inline gf_renderer_desc gf_renderer_defaults(void)
{
    gf_renderer_desc desc = GF_ZERO;
    return desc;
}

/* desc may be NULL for the defaults. Fails with GF_ERROR_UNAVAILABLE if the machine lacks the instruction set or GL.
 * A renderer keeps its threads and buffers between frames, so make one and reuse it. */
GF_API gf_status gf_renderer_create(const gf_renderer_desc *desc, gf_renderer **out, gf_error *error);
GF_API void gf_renderer_destroy(gf_renderer *renderer);

/* Replaces every pixel of `frame`, which must have the list's size, with what the colour buffer holds at the end. */
GF_API gf_status gf_renderer_draw(gf_renderer *renderer, const gf_draw_list *list, gf_image *frame, gf_error *error);

/* For reports, such as "goldframe cpu (avx2)". Valid for the life of the renderer. */
GF_API const char *gf_renderer_name(const gf_renderer *renderer);

#endif
