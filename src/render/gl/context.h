/* An OpenGL 3.3 core context with no window, from OSMesa or from EGL. */
#ifndef GF_RENDER_GL_CONTEXT_H
#define GF_RENDER_GL_CONTEXT_H

#include <goldframe/base.h>

#include "render/gl/api.h"

typedef void gf_gl_function(void);
typedef struct gf_gl_context gf_gl_context;

typedef struct gf_gl_provider {
    const char *name;
    const char *files[3];  /* to try in order; NULL after the last */
    const char *packages;  /* Debian's */
    const char *find_name; /* the library's GetProcAddress */
    gf_status (*create)(gf_gl_context *context, gf_error *error);
    bool (*make_current)(gf_gl_context *context, bool current);
    void (*destroy)(gf_gl_context *context);
} gf_gl_provider;

struct gf_gl_context {
    const gf_gl_provider *provider;
    void *library;
    gf_gl_function *(*find)(const char *name);
    void *display, *handle;
    uint32_t window; /* OSMesa insists on one; this is its only pixel */
};

extern const gf_gl_provider gf_gl_osmesa, gf_gl_egl;

/* Leaves the context current, with `api` filled. It must not move in memory afterwards. */
gf_status gf_gl_context_open(gf_gl_context *context, gf_gl_api *api, gf_error *error);

/* The context must not be current. Accepts one that failed to open. */
void gf_gl_context_close(gf_gl_context *context);

/* A function that the library exports, or NULL. */
gf_gl_function *gf_gl_export(const gf_gl_context *context, const char *name);

#endif
