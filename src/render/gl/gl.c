/* Creating and using a gf_gl.
 *
 * A current context belongs to a thread, and no one call can save and restore a host's, which may come from GLX, EGL,
 * OSMesa or a toolkit. So GL is entered only on a thread made for the call, and the host's is never touched. */
#include "base/float_mode.h"
#include "base/words.h"
#include "render/draw/check.h"
#include "render/gl/device.h"
#include "render/image/image.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct gl_call {
    gf_status (*run)(const struct gl_call *call);
    gf_gl *gl;
    const gf_draw_list *list;
    gf_image *frame;
    gf_error *error;
    gf_status status;
} gl_call;

static void *call_here(void *argument)
{
    gl_call *call = argument;
    gf_float_mode callers = gf_float_mode_enter();
    call->status = call->run(call);
    gf_float_mode_leave(callers);
    return NULL;
}

static gf_status call_on_own_thread(gl_call call)
{
    enum { STACK_BYTES = 8 << 20 }; /* a shader compiler recurses deeply, and musl's default is small */
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) != 0)
        return gf_fail_memory(call.error);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool started = pthread_create(&thread, &attributes, call_here, &call) == 0;
    pthread_attr_destroy(&attributes);
    if (!started)
        return gf_fail(call.error, GF_ERROR_MEMORY, "cannot start a thread for GL");
    pthread_join(thread, NULL);
    return call.status;
}

static gf_status open_context(const gl_call *call)
{
    gf_gl *gl = call->gl;
    GF_TRY(gf_gl_context_open(&gl->context, &gl->api, call->error));
    snprintf(gl->name, sizeof gl->name, "%s, OpenGL %s, through %s", gl->api.GetString(GL_RENDERER),
             gl->api.GetString(GL_VERSION), gl->context.provider->name);
    gl->api.GetIntegerv(GL_MAX_TEXTURE_SIZE, &gl->largest_texture);
    gl->api.GetIntegerv(GL_SUBPIXEL_BITS, &gl->subpixel_bits);
    gl->api.Disable(GL_DITHER);
    gl->context.provider->make_current(&gl->context, false);
    return GF_OK;
}

static gf_status close_context(const gl_call *call)
{
    gf_gl_context_close(&call->gl->context);
    return GF_OK;
}

static gf_status draw_frame(const gl_call *call)
{
    gf_gl_context *context = &call->gl->context;
    if (!context->provider->make_current(context, true))
        return gf_fail(call->error, GF_ERROR_UNAVAILABLE, "the GL context has been lost");
    gf_status status = gf_gl_draw_frame(call->gl, call->list, call->frame, call->error);
    context->provider->make_current(context, false);
    return status;
}

static gf_status read_skinning_choice(bool *in_shader, gf_error *error)
{
    const char *choice = getenv("GOLDFRAME_GL_SKINNING");
    *in_shader = choice && gf_same_word(choice, "shader");
    if (choice && *choice && !*in_shader && !gf_same_word(choice, "cpu"))
        return gf_fail(error, GF_ERROR_ARGUMENT, "GOLDFRAME_GL_SKINNING is \"%s\"; it may be cpu or shader", choice);
    return GF_OK;
}

gf_status gf_gl_create(gf_gl **out, gf_error *error)
{
    bool shader_skinning;
    *out = NULL;
    GF_TRY(read_skinning_choice(&shader_skinning, error));
    gf_gl *gl = gf_alloc(1, sizeof *gl);
    if (!gl)
        return gf_fail_memory(error);
    gl->shader_skinning = shader_skinning;
    gf_status status = call_on_own_thread((gl_call){.run = open_context, .gl = gl, .error = error});
    if (status == GF_OK)
        *out = gl;
    else
        gf_free(gl);
    return status;
}

void gf_gl_destroy(gf_gl *gl)
{
    if (!gl)
        return;
    if (call_on_own_thread((gl_call){.run = close_context, .gl = gl}) != GF_OK)
        gf_gl_context_close(&gl->context);
    for (size_t i = 0; i < gl->texture_count; i++)
        gf_image_destroy(gl->textures[i].image);
    gf_free(gl->targets);
    gf_free(gl->textures);
    gf_free(gl->meshes);
    gf_buffer_free(&gl->scratch);
    gf_free(gl);
}

const char *gf_gl_name(const gf_gl *gl)
{
    return gl->name;
}

int gf_gl_subpixel_bits(const gf_gl *gl)
{
    return gl->subpixel_bits;
}

gf_status gf_gl_draw(gf_gl *gl, const gf_draw_list *list, gf_image *frame, gf_error *error)
{
    gl_call call = {.run = draw_frame, .gl = gl, .list = list, .frame = frame, .error = error};
    GF_TRY(gf_draw_list_check_begun(list, error));
    if (!frame) {
        call_here(&call);
        return call.status;
    }
    return call_on_own_thread(call);
}

void gf_gl_set_static(gf_gl *gl, gf_gl_static static_data)
{
    gl->static_data = static_data;
}
