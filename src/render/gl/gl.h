/* The GL back end: draws a list with shaders and buffer objects, through OSMesa or else EGL, both opened at run time.
 *
 * Each gf_gl has a context of its own, and uses it on a thread of its own, so a host's is left as it was.
 * GOLDFRAME_GL=osmesa|egl picks the library, and GOLDFRAME_GL_SKINNING=shader skins in the vertex shader. */
#ifndef GF_RENDER_GL_GL_H
#define GF_RENDER_GL_GL_H

#include <goldframe/draw.h>

typedef struct gf_gl gf_gl;

/* Fails with GF_ERROR_UNAVAILABLE, and says what to install, if there is no GL. */
gf_status gf_gl_create(gf_gl **out, gf_error *error);
void gf_gl_destroy(gf_gl *gl);

/* "llvmpipe (LLVM 15.0.6, 256 bits), 4.5 (Core Profile) Mesa 22.3.6, through OSMesa" */
const char *gf_gl_name(const gf_gl *gl);

/* GL_SUBPIXEL_BITS */
int gf_gl_subpixel_bits(const gf_gl *gl);

/* `frame` must have the list's size. A benchmark passes NULL: the list is then drawn to the end but not read back, and
 * on the calling thread, so that its CPU time counts the work. That thread is left with no current context. */
gf_status gf_gl_draw(gf_gl *gl, const gf_draw_list *list, gf_image *frame, gf_error *error);

/* What may stay uploaded from one frame to the next. */
typedef enum gf_gl_static {
    GF_GL_STATIC_NOTHING = 0,
    GF_GL_STATIC_BUT_POSITIONS = 1, /* textures, texcoords, colours and indices */
    GF_GL_STATIC_EVERYTHING = 2
} gf_gl_static;

/* For a benchmark: promises that, from now on, such data is unchanged while its address and size are. */
void gf_gl_set_static(gf_gl *gl, gf_gl_static static_data);

#endif
