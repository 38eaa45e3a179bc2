/* A context from EGL, with no surface. This also reaches a real GPU. */
#include "base/error.h"
#include "render/gl/context.h"

enum {
    EGL_NONE = 0x3038,
    EGL_CONTEXT_MAJOR_VERSION = 0x3098,
    EGL_OPENGL_API = 0x30A2,
    EGL_CONTEXT_MINOR_VERSION = 0x30FB,
    EGL_PLATFORM_DEVICE_EXT = 0x313F,
    EGL_PLATFORM_SURFACELESS_MESA = 0x31DD,
};

typedef void *get_display_function(unsigned platform, void *native, const int32_t *attributes);
typedef unsigned query_devices_function(int32_t most, void **devices, int32_t *count);
typedef unsigned initialize_function(void *display, int32_t *major, int32_t *minor);
typedef unsigned bind_api_function(unsigned api);
typedef void *create_function(void *display, void *config, void *shared, const int32_t *attributes);
typedef unsigned make_current_function(void *display, void *draw, void *read, void *context);
typedef unsigned release_thread_function(void);
typedef unsigned destroy_function(void *display, void *context);

/* A display is shared by the whole process and has no count of its users, so it is never terminated. */
static void *open_display(const gf_gl_context *context, unsigned platform, void *native)
{
    get_display_function *get_display = (get_display_function *)context->find("eglGetPlatformDisplayEXT");
    initialize_function *initialize = (initialize_function *)gf_gl_export(context, "eglInitialize");
    void *display = get_display && initialize ? get_display(platform, native, NULL) : NULL;
    return display && initialize(display, NULL, NULL) ? display : NULL;
}

/* For drivers other than Mesa's. */
static void *open_first_device(const gf_gl_context *context)
{
    query_devices_function *query = (query_devices_function *)context->find("eglQueryDevicesEXT");
    void *device = NULL;
    int32_t count = 0;
    return query && query(1, &device, &count) && count ? open_display(context, EGL_PLATFORM_DEVICE_EXT, device) : NULL;
}

/* The choice of API belongs to the thread. */
static bool choose_opengl(const gf_gl_context *context)
{
    return ((bind_api_function *)gf_gl_export(context, "eglBindAPI"))(EGL_OPENGL_API);
}

static bool release_thread(const gf_gl_context *context)
{
    return ((release_thread_function *)gf_gl_export(context, "eglReleaseThread"))();
}

static gf_status create(gf_gl_context *context, gf_error *error)
{
    static const int32_t attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    context->display = open_display(context, EGL_PLATFORM_SURFACELESS_MESA, NULL);
    if (!context->display)
        context->display = open_first_device(context);
    if (!context->display)
        return gf_fail(error, GF_ERROR_UNAVAILABLE, "it has no driver that works without a window");
    create_function *create_context = (create_function *)gf_gl_export(context, "eglCreateContext");
    context->handle = choose_opengl(context) ? create_context(context->display, NULL, NULL, attributes) : NULL;
    return context->handle ? GF_OK : gf_fail(error, GF_ERROR_UNAVAILABLE, "it gives no 3.3 core context");
}

static bool make_current(gf_gl_context *context, bool current)
{
    make_current_function *make = (make_current_function *)gf_gl_export(context, "eglMakeCurrent");
    if (current)
        return choose_opengl(context) && make(context->display, NULL, NULL, context->handle);
    return make(context->display, NULL, NULL, NULL) && release_thread(context);
}

static void destroy(gf_gl_context *context)
{
    ((destroy_function *)gf_gl_export(context, "eglDestroyContext"))(context->display, context->handle);
    release_thread(context);
}

const gf_gl_provider gf_gl_egl = {
    .name = "EGL",
    .files = {"libEGL.so.1"},
    .packages = "libegl1, libegl-mesa0 and libgl1-mesa-dri",
    .find_name = "eglGetProcAddress",
    .create = create,
    .make_current = make_current,
    .destroy = destroy,
};
