/* A context from OSMesa, which Mesa had up to 25.0. */
#include "base/error.h"
#include "render/gl/context.h"

#include <stdlib.h>

enum {
    OSMESA_FORMAT = 0x22,
    OSMESA_PROFILE = 0x33,
    OSMESA_CORE_PROFILE = 0x34,
    OSMESA_CONTEXT_MAJOR_VERSION = 0x36,
    OSMESA_CONTEXT_MINOR_VERSION = 0x37,
};

typedef void *create_function(const int *attributes, void *shared);
typedef unsigned char make_current_function(void *context, void *pixels, unsigned type, int width, int height);
typedef void destroy_function(void *context);

static gf_status create(gf_gl_context *context, gf_error *error)
{
    static const int attributes[][2] = {{OSMESA_FORMAT, GL_RGBA},
                                        {OSMESA_PROFILE, OSMESA_CORE_PROFILE},
                                        {OSMESA_CONTEXT_MAJOR_VERSION, 3},
                                        {OSMESA_CONTEXT_MINOR_VERSION, 3},
                                        {0, 0}};
    /* OSMesa crashes if it is asked for a driver that it lacks, such as d3d12 under WSL. */
    const char *driver = getenv("GALLIUM_DRIVER");
    if (driver && *driver && strcmp(driver, "llvmpipe") != 0 && strcmp(driver, "softpipe") != 0)
        return gf_fail(error, GF_ERROR_UNAVAILABLE,
                       "GALLIUM_DRIVER is \"%.40s\", but it has only llvmpipe and softpipe", driver);
    create_function *create_context = (create_function *)gf_gl_export(context, "OSMesaCreateContextAttribs");
    context->handle = create_context ? create_context((const int *)attributes, NULL) : NULL;
    return context->handle ? GF_OK : gf_fail(error, GF_ERROR_UNAVAILABLE, "it gives no 3.3 core context");
}

static bool make_current(gf_gl_context *context, bool current)
{
    make_current_function *make = (make_current_function *)gf_gl_export(context, "OSMesaMakeCurrent");
    return current ? make(context->handle, &context->window, GL_UNSIGNED_BYTE, 1, 1) : make(NULL, NULL, 0, 0, 0);
}

static void destroy(gf_gl_context *context)
{
    ((destroy_function *)gf_gl_export(context, "OSMesaDestroyContext"))(context->handle);
}

const gf_gl_provider gf_gl_osmesa = {
    .name = "OSMesa",
    .files = {"libOSMesa.so.8", "libOSMesa.so.6"},
    .packages = "libosmesa6",
    .find_name = "OSMesaGetProcAddress",
    .create = create,
    .make_current = make_current,
    .destroy = destroy,
};
