/* Gives the game the focus, as a window manager would, and sends it input through the X server, so that every way of
 * reading a keyboard or a mouse sees it. This has a connection of its own, and leaves the game's alone. */
#include "game/record/preload/preload.h"

#include <X11/Xlib.h>
#include <X11/extensions/XTest.h>
#include <dlfcn.h>
#include <unistd.h>

/* Loaded late, since scripts and tools get this library too. */
static void *x_function(const char *name)
{
    static void *library;
    if (!library && !(library = dlopen("libXtst.so.6", RTLD_LAZY)))
        give_up("libXtst.so.6 is missing; Debian has it in libxtst6");
    return real_dlsym(library, name);
}
#define X(name) ((__typeof__(&(name)))x_function(#name))

static Display *display;
static Window focused;

/* With no X server, as on EGL's surfaceless platform, there is no window either. A forked child has no use for one. */
static bool has_display(void)
{
    static pid_t owner;
    if (!owner) {
        owner = getpid();
        display = X(XOpenDisplay)(NULL);
    }
    return display && owner == getpid();
}

/* The server answers one request before it writes to its other clients, but not two. */
void wait_for_server(void)
{
    if (!has_display())
        return;
    X(XSync)(display, False);
    X(XSync)(display, False);
}

/* A GL surface does not tell its window. It is the topmost one of that size, or else the topmost. */
static Window find_window(const surface *window)
{
    Window root, parent, *children = NULL, found = None;
    unsigned count = 0;
    bool fits = false;
    X(XQueryTree)(display, DefaultRootWindow(display), &root, &parent, &children, &count);
    for (unsigned i = count; i-- > 0 && !fits;) {
        XWindowAttributes child;
        if (!X(XGetWindowAttributes)(display, children[i], &child) || child.map_state != IsViewable)
            continue;
        fits = child.width == window->width && child.height == window->height;
        if (fits || found == None)
            found = children[i];
    }
    X(XFree)(children);
    return found;
}

bool focus_window(const surface *window)
{
    static uintptr_t known;
    if (!has_display())
        return false;
    /* An EGL surface's address may be that of one that has gone, and the focus went with its window. */
    Window holder;
    int revert;
    X(XGetInputFocus)(display, &holder, &revert);
    if (focused != None && window->id == known && holder != None && holder != PointerRoot)
        return true;
    known = window->id;
    X(XGrabServer)(display);
    focused = find_window(window);
    if (focused != None)
        X(XSetInputFocus)(display, focused, RevertToPointerRoot, CurrentTime);
    X(XUngrabServer)(display);
    wait_for_server();
    return focused != None;
}

static void move_pointer(int x, int y)
{
    Window child;
    X(XTranslateCoordinates)(display, focused, DefaultRootWindow(display), x, y, &x, &y, &child);
    if (x < 0 || y < 0 || x >= DisplayWidth(display, 0) || y >= DisplayHeight(display, 0))
        give_up("\"input\" moves the mouse off the screen; give a larger \"screen\"");
    X(XTestFakeMotionEvent)(display, 0, x, y, CurrentTime);
}

void send_input(const gf_input *events, int count)
{
    for (const gf_input *event = events; event < events + count; event++) {
        if (event->kind == GF_INPUT_MOVE)
            move_pointer(event->x, event->y);
        else if (event->kind == GF_INPUT_BUTTON)
            X(XTestFakeButtonEvent)(display, (unsigned)event->code, event->down, CurrentTime);
        else
            X(XTestFakeKeyEvent)(display, X(XKeysymToKeycode)(display, (KeySym)event->code), event->down, CurrentTime);
    }
    wait_for_server();
}
