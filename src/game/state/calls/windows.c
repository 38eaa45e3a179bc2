/* GLX and EGL: contexts, windows and swaps. A window has RGBA8, 24 bits of depth and 8 of stencil, but for what
 * the driver says that it lacks. */
#include "game/state/calls/calls.h"

#include "base/limits.h"

enum {
    CONTEXT_MAJOR_VERSION = 0x2091, /* of GLX */
    CONTEXT_MINOR_VERSION = 0x2092,
    CONTEXT_PROFILE_MASK = 0x9126,
    DRAWABLE_WIDTH = 0x801D,
    DRAWABLE_HEIGHT = 0x801E,
    SAMPLE_BUFFERS = 100000,
    SAMPLES = 100001,
    EGL_MAJOR_VERSION = 0x3098,
    EGL_MINOR_VERSION = 0x30FB,
    EGL_PROFILE_MASK = 0x30FD,
    EGL_SAMPLES = 0x3031,
    EGL_SAMPLE_BUFFERS = 0x3032,
    EGL_SURFACE_HEIGHT = 0x3056,
    EGL_SURFACE_WIDTH = 0x3057,
    EGL_COLORSPACE = 0x309D,
    EGL_COLORSPACE_SRGB = 0x3089,
    EGL_OPENGL_API = 0x30A2,
    PROFILE_CORE = 1,
    PROFILE_ES = 4,
};

typedef struct thread {
    gf_object object;
    gf_context *context;
    bool set_viewport_for_window;
} thread;

static void free_thread(gf_object *object)
{
    gf_object_release(((thread *)object)->context);
}

static const gf_object_type thread_type = {sizeof(thread), NULL, free_thread};
static const gf_object_type config_type = {sizeof(gf_object), NULL, NULL};

void gf_machine_switch_thread(gf_machine *machine, uint64_t number)
{
    const thread *found = gf_table_find(&machine->threads, number);
    machine->thread = number;
    machine->context = found ? found->context : NULL;
}

/* Some of glXChooseVisual's keys have no value, but no value is as large as a key that is looked for. */
static int64_t attribute(const gf_gl_value *list, int key, int64_t otherwise)
{
    for (size_t i = 0; i + 1 < gf_value_count(list); i++)
        if (gf_value_integer(&list->items[i]) == key)
            return gf_value_integer(&list->items[i + 1]);
    return otherwise;
}

/* A config's handle, or the id in a visual's description. */
static uint64_t config_name(const gf_gl_value *value)
{
    return (uint64_t)gf_value_integer(gf_value_count(value) ? gf_value_item(gf_value_item(value, 0), 1) : value);
}

static bool is_multisampled(const gf_machine *machine, const gf_gl_value *config)
{
    return gf_table_find(&machine->multisampled_configs, config_name(config));
}

static gf_status note_multisampled(gf_machine *machine, const gf_gl_value *config, gf_error *error)
{
    uint64_t name = config_name(config);
    return !name || gf_table_get(machine, &machine->multisampled_configs, &config_type, name, error) ? GF_OK
                                                                                                     : error->status;
}

enum { GLX_PLAIN, GLX_NEW, GLX_ATTRIBUTES, EGL };

GF_HANDLER(create_context)
{
    int variant = call->function->variant;
    uint64_t name = (uint64_t)gf_value_integer(&call->result);
    if (!name)
        return GF_OK;
    gf_table_remove(&machine->contexts, name);
    gf_context *other = gf_table_find(&machine->contexts, gf_arg_size(call, variant == GLX_NEW ? 3 : 2));
    gf_context *context = gf_table_get(machine, &machine->contexts, &gf_context_type, name, error);
    if (!context)
        return error->status;
    if (variant == GLX_ATTRIBUTES || variant == EGL) {
        bool is_egl = variant == EGL;
        const gf_gl_value *list = &call->arguments[is_egl ? 3 : 4];
        int64_t major = attribute(list, is_egl ? EGL_MAJOR_VERSION : CONTEXT_MAJOR_VERSION, 1);
        int64_t minor = attribute(list, is_egl ? EGL_MINOR_VERSION : CONTEXT_MINOR_VERSION, 0);
        int64_t profile = attribute(list, is_egl ? EGL_PROFILE_MASK : CONTEXT_PROFILE_MASK, PROFILE_CORE);
        context->is_es = is_egl ? !machine->egl_gives_desktop_gl : profile == PROFILE_ES;
        context->is_core = !context->is_es && profile == PROFILE_CORE && (major > 3 || (major == 3 && minor >= 2));
        context->is_es &= major >= 2; /* ES 1 is the old desktop GL, near enough */
        gf_capability_set(context, GL_FRAMEBUFFER_SRGB, context->is_es);
    }
    if (!machine->options.is_the_driver)
        context->is_multisampled = is_multisampled(machine, &call->arguments[1]);
    else if (is_multisampled(machine, &call->arguments[1]))
        gf_machine_warn(machine, GF_WARN_SAMPLES);
    return gf_context_complete(context, other, error);
}

GF_HANDLER(destroy_context)
{
    gf_table_remove(&machine->contexts, gf_arg_size(call, 1));
    return GF_OK;
}

GF_HANDLER(create_egl_window)
{
    uint64_t name = (uint64_t)gf_value_integer(&call->result);
    if (!name || attribute(&call->arguments[3], EGL_COLORSPACE, 0) != EGL_COLORSPACE_SRGB)
        return GF_OK;
    gf_drawable *window = gf_table_get(machine, &machine->windows, &gf_window_type, name, error);
    if (!window)
        return error->status;
    window->is_srgb = true;
    return GF_OK;
}

GF_HANDLER(destroy_window)
{
    gf_table_remove(&machine->windows, gf_arg_size(call, 1));
    return GF_OK;
}

GF_HANDLER(bind_api)
{
    machine->egl_gives_desktop_gl = gf_arg_uint(call, 0) == EGL_OPENGL_API;
    return GF_OK;
}

static bool asks_for_samples(const gf_gl_value *list)
{
    static const int keys[] = {SAMPLES, SAMPLE_BUFFERS, EGL_SAMPLES, EGL_SAMPLE_BUFFERS};
    for (size_t i = 0; i < GF_COUNT(keys); i++)
        if (attribute(list, keys[i], 0) > 0)
            return true;
    return false;
}

GF_HANDLER(choose_visual)
{
    return asks_for_samples(&call->arguments[2]) ? note_multisampled(machine, &call->result, error) : GF_OK;
}

GF_HANDLER(choose_configs)
{
    bool is_egl = call->function->variant == EGL;
    const gf_gl_value *configs = is_egl ? &call->arguments[2] : &call->result;
    for (size_t i = asks_for_samples(&call->arguments[is_egl ? 1 : 2]) ? gf_value_count(configs) : 0; i > 0; i--)
        GF_TRY(note_multisampled(machine, &configs->items[i - 1], error));
    return GF_OK;
}

GF_HANDLER(visual_of_config)
{
    return is_multisampled(machine, &call->arguments[1]) ? note_multisampled(machine, &call->result, error) : GF_OK;
}

GF_HANDLER(describe_config)
{
    int key = gf_arg_int(call, 2);
    if ((key != SAMPLES && key != EGL_SAMPLES) || gf_value_integer(gf_value_item(&call->arguments[3], 0)) <= 1)
        return GF_OK;
    return note_multisampled(machine, &call->arguments[1], error);
}

static gf_status resize(gf_machine *machine, gf_drawable *window, int width, int height, gf_error *error)
{
    const int *known = machine->options.window_size;
    if (known && known[0])
        width = known[0], height = known[1];
    if (width <= 0 || height <= 0 ||
        (window->color && window->color->width == width && window->color->height == height))
        return GF_OK;
    GF_TRY(gf_image_check_size("window", width, height, error));
    GF_TRY(gf_surface_define(machine, &window->color, width, height, gf_format_of(GL_RGBA8), error));
    window->color->is_window = true;
    GF_TRY(gf_surface_define(machine, &window->depth, width, height, gf_format_of(GL_DEPTH24_STENCIL8), error));
    window->depth->is_window = true;
    return GF_OK;
}

gf_status gf_window_note_viewport(gf_machine *machine, gf_viewport viewport, bool is_fake, gf_error *error)
{
    gf_drawable *window = machine->context->window;
    thread *current = gf_table_find(&machine->threads, machine->thread);
    current->set_viewport_for_window = !machine->context->draw_framebuffer;
    return window && (is_fake || !window->color) ? resize(machine, window, viewport.width, viewport.height, error)
                                                 : GF_OK;
}

/* The tracer gives the size only once for each context. A game whose window grows after that sets a viewport to match,
 * which is all there is to go by. That waits for a draw, since the viewport may be meant for a target not yet bound. */
static gf_status fit_viewport(gf_machine *machine, gf_error *error)
{
    const gf_context *context = machine->context;
    const gf_gl_surface *color = context->window && !context->draw_framebuffer ? context->window->color : NULL;
    gf_viewport view = context->viewport;
    if (!color || view.x || view.y || (view.width <= color->width && view.height <= color->height))
        return GF_OK;
    const thread *current = gf_table_find(&machine->threads, machine->thread);
    return current->set_viewport_for_window ? resize(machine, context->window, view.width, view.height, error) : GF_OK;
}

/* glXQueryDrawable and eglQuerySurface. */
GF_HANDLER(describe_window)
{
    gf_drawable *window = gf_table_find(&machine->windows, gf_arg_size(call, 1));
    int key = gf_arg_int(call, 2);
    bool is_height = key == DRAWABLE_HEIGHT || key == EGL_SURFACE_HEIGHT;
    if (window && (is_height || key == DRAWABLE_WIDTH || key == EGL_SURFACE_WIDTH))
        window->told_size[is_height] = (int32_t)gf_value_integer(gf_value_item(&call->arguments[3], 0));
    return GF_OK;
}

static void note_corner(gf_drawable *window, const gf_gl_call *call, gf_viewport view)
{
    if (!window->color || call->function->clears)
        return;
    if (call->function->blits) {
        int x[] = {gf_arg_int(call, 4), gf_arg_int(call, 6)}, y[] = {gf_arg_int(call, 5), gf_arg_int(call, 7)};
        view = (gf_viewport){gf_min_int(x[0], x[1]), gf_min_int(y[0], y[1]), gf_max_int(x[0], x[1]),
                             gf_max_int(y[0], y[1])};
    }
    bool is_corner = !view.x && !view.y && (view.width < window->color->width || view.height < window->color->height);
    *(is_corner ? &window->has_corner_draws : &window->has_other_draws) = true;
}

gf_status gf_window_note_draw(gf_machine *machine, gf_error *error)
{
    const gf_context *context = machine->context;
    gf_drawable *window = context->window;
    if (!window || context->draw_framebuffer)
        return GF_OK;
    window->has_front_draws |= context->window_draw_buffer == GL_FRONT || context->window_draw_buffer == GL_FRONT_LEFT;
    if (!window->is_begun && window->told_size[0] && window->told_size[1]) {
        GF_TRY(resize(machine, window, window->told_size[0], window->told_size[1], error));
        window->told_size[0] = window->told_size[1] = 0;
    }
    window->is_begun = true;
    GF_TRY(fit_viewport(machine, error));
    note_corner(window, machine->call, context->viewport);
    return GF_OK;
}

static gf_status bind_window(gf_machine *machine, gf_drawable **slot, uint64_t name, gf_error *error)
{
    gf_drawable *window = name ? gf_table_get(machine, &machine->windows, &gf_window_type, name, error) : NULL;
    if (name && !window)
        return error->status;
    gf_object_bind(slot, window);
    return GF_OK;
}

/* The variant is the index of the context; the window to read comes just before it. */
GF_HANDLER(make_current)
{
    int at = call->function->variant;
    if (!gf_value_integer(&call->result))
        return GF_OK;
    thread *current = gf_table_get(machine, &machine->threads, &thread_type, call->thread, error);
    if (!current)
        return error->status;
    gf_context *context = gf_table_find(&machine->contexts, gf_arg_size(call, at));
    if (!context && gf_arg_size(call, at))
        return gf_refuse(machine, error, "a context whose making is not in the trace");
    gf_object_bind(&current->context, context);
    machine->context = context;
    if (!context)
        return GF_OK;
    GF_TRY(bind_window(machine, &context->window, gf_arg_size(call, 1), error));
    GF_TRY(bind_window(machine, &context->read_window, gf_arg_size(call, at - 1), error));
    if (context->window)
        gf_object_bind(&machine->shown, context->window);
    return GF_OK;
}

GF_HANDLER(swap)
{
    GF_TRY(gf_raise_refusal(machine->unknown_call, error));
    gf_drawable *window = gf_table_find(&machine->windows, gf_arg_size(call, 1));
    /* A window has one buffer here, so they would be shown, though a swap covers them. */
    if (window && window->has_front_draws)
        return gf_refuse(machine, error, "swapping after drawing to GL_FRONT");
    if (window) {
        if (window->has_corner_draws && !window->has_other_draws && !machine->options.window_size)
            gf_machine_warn(machine, GF_WARN_SHRUNK);
        window->is_begun = window->has_corner_draws = window->has_other_draws = false;
        gf_object_bind(&machine->shown, window);
    }
    GF_TRY(gf_pipeline_flush(machine->pipeline, error));
    machine->frame++;
    return GF_OK;
}

/* A write to mapped memory. The tracer sends whole pages, which may reach past the map. */
GF_HANDLER(write_memory)
{
    const gf_gl_value *data = &call->arguments[1];
    uint64_t first = gf_arg_size(call, 0), end = first + (data->kind == GF_VALUE_BLOB ? data->size : 0);
    for (gf_buffer_object *buffer = machine->mapped; buffer; buffer = buffer->next_mapped) {
        uint64_t low = gf_max_size(first, buffer->map_address);
        uint64_t high = gf_min_size(end, buffer->map_address + buffer->map_size);
        if (low < high)
            memcpy(gf_buffer_edit(buffer) + buffer->map_offset + (low - buffer->map_address),
                   data->bytes + (low - first), high - low);
    }
    return GF_OK;
}

const gf_function_row gf_window_functions[] = {
    {"glXCreateContext", create_context, GLX_PLAIN},
    {"glXCreateNewContext", create_context, GLX_NEW},
    {"glXCreateContextWithConfigSGIX", create_context, GLX_NEW},
    {"glXCreateContextAttribs", create_context, GLX_ATTRIBUTES},
    {"eglCreateContext", create_context, EGL},
    {"glXDestroyContext", destroy_context, 0},
    {"eglDestroyContext", destroy_context, 0},
    {"eglCreateWindowSurface", create_egl_window, 0},
    {"eglCreatePlatformWindowSurface", create_egl_window, 0},
    {"glXDestroyWindow", destroy_window, 0},
    {"glXDestroyPbuffer", destroy_window, 0},
    {"eglDestroySurface", destroy_window, 0},
    {"eglBindAPI", bind_api, 0},
    {"glXChooseVisual", choose_visual, 0},
    {"glXChooseFBConfig", choose_configs, GLX_NEW},
    {"eglChooseConfig", choose_configs, EGL},
    {"glXGetVisualFromFBConfig", visual_of_config, 0},
    {"glXGetConfig", describe_config, 0},
    {"glXGetFBConfigAttrib", describe_config, 0},
    {"eglGetConfigAttrib", describe_config, 0},
    {"glXQueryDrawable", describe_window, 0},
    {"eglQuerySurface", describe_window, 0},
    {"glXMakeCurrent", make_current, 2},
    {"glXMakeContextCurrent", make_current, 3},
    {"glXMakeCurrentReadSGI", make_current, 3},
    {"eglMakeCurrent", make_current, 3},
    {"memcpy", write_memory, 0},
    {0},
};

const gf_function_row gf_swap_functions[] = {
    {"glXSwapBuffers", swap, 0},
    {"glXSwapBuffersMscOML", swap, 0},
    {"eglSwapBuffers", swap, 0},
    {"eglSwapBuffersWithDamage", swap, 0},
    {0},
};
