/* The functions of Xlib that the game gets from us. */
#include "game/record/preload/preload.h"

#include <X11/Xlib.h>
#include <dlfcn.h>
#include <string.h>

/* Loaded late, since scripts and tools get this library too. It brings Xlib and its extensions with it. */
void *x_function(void *_Atomic *cache, const char *name)
{
    static void *_Atomic library;
    if (!*cache) {
        if (!library)
            library = dlopen("libXtst.so.6", RTLD_LAZY);
        if (!library)
            give_up("libXtst.so.6 is missing; Debian has it in libxtst6");
        *cache = real_dlsym(library, name);
    }
    return *cache;
}

/* Xlib reads no more events while it holds any, and a game may take only those that it is told of, as GLFW does. */
static void before_looking(Display *games)
{
    send_first_input();
    if (take_news_of_input())
        X(XSync)(games, False);
}

EXPORT int XPending(Display *games)
{
    before_looking(games);
    return X(XPending)(games);
}

EXPORT int XEventsQueued(Display *games, int mode)
{
    before_looking(games);
    return X(XEventsQueued)(games, mode);
}

EXPORT Bool XCheckIfEvent(Display *games, XEvent *event, Bool (*fits)(Display *, XEvent *, XPointer), XPointer data)
{
    before_looking(games);
    return X(XCheckIfEvent)(games, event, fits, data);
}

/* On a desktop, the window manager has made its atoms. Godot, for one, dies if it finds that one is missing. */
EXPORT Atom XInternAtom(Display *games, const char *name, Bool must_exist)
{
    bool is_desktops = name && (strstr(name, "_NET_") == name || strstr(name, "WM_") || !strcmp(name, "UTF8_STRING"));
    return X(XInternAtom)(games, name, must_exist && !is_desktops);
}

void *replace_x_function(const char *name, void *real)
{
    static const struct {
        const char *name;
        void *ours;
    } hooks[] = {{"XPending", XPending},
                 {"XEventsQueued", XEventsQueued},
                 {"XCheckIfEvent", XCheckIfEvent},
                 {"XInternAtom", XInternAtom}};
    for (size_t i = 0; real && i < sizeof hooks / sizeof *hooks; i++)
        if (strcmp(name, hooks[i].name) == 0)
            return hooks[i].ours;
    return real;
}
