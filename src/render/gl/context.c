#define _GNU_SOURCE /* for RTLD_NODELETE */
#include "render/gl/context.h"

#include "base/error.h"
#include "base/words.h"

#include <dlfcn.h>
#include <stdlib.h>

gf_gl_function *gf_gl_export(const gf_gl_context *context, const char *name)
{
    void *address = dlsym(context->library, name);
    gf_gl_function *function;
    memcpy(&function, &address, sizeof function);
    return function;
}

static bool has_extension(const gf_gl_api *api, const char *name)
{
    int count = 0;
    api->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (int i = 0; i < count; i++)
        if (strcmp(api->GetStringi(GL_EXTENSIONS, (unsigned)i), name) == 0)
            return true;
    return false;
}

static gf_status find_functions(const gf_gl_context *context, gf_gl_api *api, gf_error *error)
{
    static const struct {
        const char *name;
        size_t offset;
    } wanted[] = {
#define WANT(result, name, parameters) {"gl" #name, offsetof(gf_gl_api, name)},
        GF_GL_FUNCTIONS(WANT)
#undef WANT
    };
    for (size_t i = 0; i < GF_COUNT(wanted); i++) {
        gf_gl_function *function = context->find(wanted[i].name);
        if (!function)
            return gf_fail(error, GF_ERROR_UNAVAILABLE, "it lacks %s", wanted[i].name);
        memcpy((char *)api + wanted[i].offset, &function, sizeof function);
    }
    api->FramebufferParameteri = NULL;
    if (has_extension(api, "GL_MESA_framebuffer_flip_y"))
        api->FramebufferParameteri = (void (*)(unsigned, unsigned, int))context->find("glFramebufferParameteri");
    return GF_OK;
}

static gf_status open_library(gf_gl_context *context, gf_error *error)
{
    const gf_gl_provider *provider = context->provider;
    /* Drivers start threads and register exit handlers, so one that has been loaded must stay. */
    for (const char *const *file = provider->files; *file && !context->library; file++)
        context->library = dlopen(*file, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!context->library)
        return gf_fail(error, GF_ERROR_UNAVAILABLE, "%s", dlerror());
    context->find = (gf_gl_function * (*)(const char *)) gf_gl_export(context, provider->find_name);
    if (!context->find)
        return gf_fail(error, GF_ERROR_UNAVAILABLE, "it lacks %s", provider->find_name);
    return GF_OK;
}

static gf_status start(gf_gl_context *context, gf_gl_api *api, gf_error *error)
{
    GF_TRY(open_library(context, error));
    GF_TRY(context->provider->create(context, error));
    if (!context->provider->make_current(context, true))
        return gf_fail(error, GF_ERROR_UNAVAILABLE, "its context cannot be made current");
    gf_status status = find_functions(context, api, error);
    if (status != GF_OK)
        context->provider->make_current(context, false);
    return status;
}

static bool try_provider(const gf_gl_provider *provider, gf_gl_context *context, gf_gl_api *api, gf_error *why_not)
{
    *context = (gf_gl_context){.provider = provider};
    if (start(context, api, why_not) == GF_OK)
        return true;
    gf_gl_context_close(context);
    return false;
}

gf_status gf_gl_context_open(gf_gl_context *context, gf_gl_api *api, gf_error *error)
{
    const char *choice = getenv("GOLDFRAME_GL");
    gf_error first, second;
    if (!choice || !*choice) {
        if (try_provider(&gf_gl_osmesa, context, api, &first) || try_provider(&gf_gl_egl, context, api, &second))
            return GF_OK;
        return gf_fail(error, GF_ERROR_UNAVAILABLE,
                       "there is no OpenGL 3.3 here: install %s, or %s (OSMesa: %s; EGL: %s)", gf_gl_osmesa.packages,
                       gf_gl_egl.packages, first.cause, second.cause);
    }
    const gf_gl_provider *provider = gf_same_word(choice, gf_gl_egl.name) ? &gf_gl_egl : &gf_gl_osmesa;
    if (!gf_same_word(choice, provider->name))
        return gf_fail(error, GF_ERROR_ARGUMENT, "GOLDFRAME_GL is \"%s\"; it may be osmesa or egl", choice);
    if (try_provider(provider, context, api, &first))
        return GF_OK;
    return gf_fail(error, GF_ERROR_UNAVAILABLE, "GOLDFRAME_GL asks for %s, which does not work here: install %s (%s)",
                   provider->name, provider->packages, first.cause);
}

void gf_gl_context_close(gf_gl_context *context)
{
    if (context->handle)
        context->provider->destroy(context);
    if (context->library)
        dlclose(context->library);
    *context = (gf_gl_context){0};
}
