/* Finds the swap however the game looks it up: as a symbol, through dlsym, or through GetProcAddress. */
#include "game/record/preload/preload.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

enum { GLX_WIDTH = 0x801D, GLX_HEIGHT = 0x801E, EGL_HEIGHT = 0x3056, EGL_WIDTH = 0x3057, EGL_DRAW = 0x3059 };

EXPORT void glXSwapBuffers(void *display, unsigned long drawable);
EXPORT void *glXGetProcAddress(const char *name);
EXPORT void *glXGetProcAddressARB(const char *name);
EXPORT unsigned eglSwapBuffers(void *display, void *target);
EXPORT void *eglGetProcAddress(const char *name);
static unsigned swap_with_damage(void *display, void *target, const int *rectangles, int count);

typedef void *lookup_function(void *handle, const char *name);

static lookup_function *libc_dlsym(void)
{
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.17", "GLIBC_2.2.5"};
    static void *_Atomic found;
    for (size_t i = 0; !found && i < sizeof versions / sizeof *versions; i++)
        found = dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return (lookup_function *)found;
}

void *real_dlsym(void *handle, const char *name)
{
    return libc_dlsym()(handle, name);
}

void *next_symbol(void *_Atomic *cache, const char *name)
{
    if (!*cache)
        *cache = real_dlsym(RTLD_NEXT, name);
    return *cache;
}

typedef struct search {
    const char *name;
    span found;
} search;

static int note_if_named(struct dl_phdr_info *library, size_t size, void *context)
{
    (void)size;
    search *wanted = context;
    if (!strstr(library->dlpi_name, wanted->name))
        return 0;
    for (const ElfW(Phdr) *part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum; part++) {
        if (part->p_type != PT_LOAD)
            continue;
        wanted->found.start = wanted->found.end ? wanted->found.start : library->dlpi_addr + part->p_vaddr;
        wanted->found.end = library->dlpi_addr + part->p_vaddr + part->p_memsz;
    }
    return 1;
}

span find_library(const char *name)
{
    search wanted = {.name = name};
    dl_iterate_phdr(note_if_named, &wanted);
    return wanted.found;
}

bool has_library(const char *const *names)
{
    while (*names && !find_library(*names).end)
        names++;
    return *names != NULL;
}

bool is_graphical(void)
{
    static atomic_bool known;
    if (!known)
        known = has_library(
            (const char *const[]){"/libX11.", "/libxcb.", "/libGL", "/libEGL", "/libSDL", "/libglfw", NULL});
    return known;
}

/* GLX or EGL. A game may bring its own library, so the one that it opened comes before the system's. */
typedef struct window_system {
    const char *library_name, *lookup_name;
    void *_Atomic library;
    void *_Atomic lookup;
} window_system;

static window_system glx = {.library_name = "libGL.so.1", .lookup_name = "glXGetProcAddressARB"};
static window_system egl = {.library_name = "libEGL.so.1", .lookup_name = "eglGetProcAddress"};

static void *real_function(window_system *system, const char *name)
{
    void *found = real_dlsym(system->library ? system->library : RTLD_NEXT, name);
    if (found || system->library)
        return found;
    /* A plugin that links to GL sees our symbols, though we do not see its library's. */
    system->library = NEXT(dlopen)(system->library_name, RTLD_LAZY);
    return system->library ? real_dlsym(system->library, name) : NULL;
}

static void *real_proc_address(window_system *system, const char *name)
{
    if (!system->lookup)
        system->lookup = real_function(system, system->lookup_name);
    void *(*lookup)(const char *) = system->lookup;
    return lookup ? lookup(name) : NULL;
}

void *driver_function(const char *name)
{
    return real_proc_address(our_tracer() == EGL_TRACER ? &egl : &glx, name);
}

/* Ours in place of a function that exists. The library is linked so that these are never another's of the same name. */
static void *replace(const char *name, void *real)
{
    static const struct {
        const char *name;
        void *ours;
    } hooks[] = {
        {"glXSwapBuffers", glXSwapBuffers},
        {"glXGetProcAddress", glXGetProcAddress},
        {"glXGetProcAddressARB", glXGetProcAddressARB},
        {"eglSwapBuffers", eglSwapBuffers},
        {"eglSwapBuffersWithDamageKHR", swap_with_damage},
        {"eglSwapBuffersWithDamageEXT", swap_with_damage},
        {"eglGetProcAddress", eglGetProcAddress},
    };
    for (size_t i = 0; real && i < sizeof hooks / sizeof *hooks; i++)
        if (strcmp(name, hooks[i].name) == 0)
            return hooks[i].ours;
    return our_tracer() ? pinned_function(name, real) : real;
}

/* The tracer stands in for libGL, but not for the two libraries that libGL has been split into. */
static __attribute__((noinline)) void *look_up_traced(void *handle, const char *name)
{
    void *real = real_dlsym(handle, name);
    Dl_info owner;
    if (!real || !dladdr(real, &owner) ||
        !(strstr(owner.dli_fname, "/libGLX.so") || strstr(owner.dli_fname, "/libOpenGL.so")))
        return NULL;
    void *traced = real_dlsym(RTLD_DEFAULT, name);
    return is_in_tracer(traced) ? traced : NULL;
}

/* The tracer is loaded just before us, so what comes after us comes after it. */
static __attribute__((noinline)) void *look_up_for_tracer(void *handle, const char *name)
{
    return pinned_function(name, real_dlsym(handle, name));
}

static __attribute__((noinline)) void *look_up_in_library(void *handle, const char *name)
{
    void *real = real_dlsym(handle, name), *ours = replace(name, real);
    Dl_info owner;
    /* A tracer that stands before us gives its own function, and that calls ours. */
    if (ours == real || !dladdr(real, &owner) ||
        !(strstr(owner.dli_fname, "libGL") || strstr(owner.dli_fname, "libEGL")))
        return real;
    /* Our own hold on it, since the game may close its handle and open another. */
    window_system *system = name[0] == 'e' ? &egl : &glx;
    if (!system->library)
        system->library = NEXT(dlopen)(owner.dli_fname, RTLD_LAZY);
    return ours;
}

static __attribute__((noinline)) void *look_up_in_xlib(void *handle, const char *name)
{
    return replace_x_function(name, real_dlsym(handle, name));
}

EXPORT void *dlsym(void *handle, const char *name)
{
    bool is_library = handle != RTLD_NEXT && handle != RTLD_DEFAULT, is_gl = !strncmp(name, "gl", 2);
    bool is_window_system = !strncmp(name, "glX", 3) || !strncmp(name, "egl", 3);
    if (is_gl && our_tracer()) {
        bool is_tracer = is_in_tracer(__builtin_return_address(0));
        void *traced = is_library && !is_tracer ? look_up_traced(handle, name) : NULL;
        if (traced)
            return traced;
        if (is_tracer && !is_window_system)
            return look_up_for_tracer(handle, name);
    }
    if (is_library && is_window_system)
        return look_up_in_library(handle, name);
    if (is_library && name[0] == 'X')
        return look_up_in_xlib(handle, name);
    /* This must compile to a jump: libc tells from the return address who is asking. */
    return libc_dlsym()(handle, name);
}

void *glXGetProcAddress(const char *name)
{
    return replace(name, real_proc_address(&glx, name));
}

void *glXGetProcAddressARB(const char *name)
{
    return glXGetProcAddress(name);
}

void *eglGetProcAddress(const char *name)
{
    return replace(name, real_proc_address(&egl, name));
}

static void *find_with_glx(const char *name)
{
    return real_proc_address(&glx, name);
}

static void *find_with_egl(const char *name)
{
    return real_proc_address(&egl, name);
}

static bool find_glx_surface(surface *out)
{
    void *(*current_display)(void) = real_function(&glx, "glXGetCurrentDisplay");
    unsigned long (*current)(void) = real_function(&glx, "glXGetCurrentDrawable");
    void (*query)(void *, unsigned long, int, unsigned *) = real_function(&glx, "glXQueryDrawable");
    unsigned long drawn = current ? current() : 0;
    if (!drawn)
        return false;
    unsigned width = 0, height = 0;
    query(current_display(), drawn, GLX_WIDTH, &width);
    query(current_display(), drawn, GLX_HEIGHT, &height);
    *out = (surface){drawn, (int)width, (int)height, false, find_with_glx};
    return true;
}

static bool find_egl_surface(surface *out)
{
    void *(*current_display)(void) = real_function(&egl, "eglGetCurrentDisplay");
    void *(*current)(int) = real_function(&egl, "eglGetCurrentSurface");
    unsigned (*query)(void *, void *, int, int *) = real_function(&egl, "eglQuerySurface");
    void *target = current ? current(EGL_DRAW) : NULL;
    if (!target)
        return false;
    *out = (surface){.id = (uintptr_t)target, .is_egl = true, .find = find_with_egl};
    query(current_display(), target, EGL_WIDTH, &out->width);
    query(current_display(), target, EGL_HEIGHT, &out->height);
    return true;
}

bool find_current_surface(surface *out)
{
    return (has_library((const char *const[]){"/libGL.", "/libGLX.", NULL}) && find_glx_surface(out)) ||
           (has_library((const char *const[]){"/libEGL.", NULL}) && find_egl_surface(out));
}

/* One library's swap may be made of another's. */
static THREAD_LOCAL bool swapping;

bool is_swapping(void)
{
    return swapping;
}

/* The current drawable may be the GLXWindow of the X window that is named. */
void glXSwapBuffers(void *display, unsigned long drawable)
{
    void (*swap)(void *, unsigned long) = real_function(&glx, "glXSwapBuffers");
    surface window;
    bool is_inner = swapping;
    swapping = true;
    bool is_ours = !is_inner && find_glx_surface(&window);
    if (is_ours)
        before_swap(&window);
    if (!is_ours || !our_tracer())
        swap(display, drawable);
    if (is_ours)
        after_swap(&window);
    swapping = is_inner;
}

unsigned eglSwapBuffers(void *display, void *target)
{
    unsigned (*swap)(void *, void *) = real_function(&egl, "eglSwapBuffers");
    surface window;
    if (swapping || !find_egl_surface(&window) || window.id != (uintptr_t)target)
        return swap(display, target);
    swapping = true;
    before_swap(&window);
    unsigned result = our_tracer() ? true : swap(display, target);
    after_swap(&window);
    swapping = false;
    return result;
}

/* The damage is only a hint. */
static unsigned swap_with_damage(void *display, void *target, const int *rectangles, int count)
{
    (void)rectangles, (void)count;
    return eglSwapBuffers(display, target);
}
