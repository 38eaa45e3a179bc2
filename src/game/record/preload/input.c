/* Gives the game the focus, as a window manager would, and sends it input through the X server, so that every way of
 * reading a keyboard or a mouse sees it. This has a connection of its own, and leaves the game's alone. */
#include "game/record/preload/preload.h"

#include <X11/Xlib.h>
#include <X11/extensions/XTest.h>
#include <string.h>
#include <unistd.h>

static Display *display;
static Window focused;
static atomic_bool has_unread_input;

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

static bool shows_surface(Window parent, const surface *window)
{
    Window unused, *children = NULL;
    unsigned count = 0;
    bool shows = false;
    X(XQueryTree)(display, parent, &unused, &unused, &children, &count);
    for (unsigned i = 0; i < count && !shows; i++) {
        XWindowAttributes child;
        if (X(XGetWindowAttributes)(display, children[i], &child) && child.map_state == IsViewable)
            shows =
                (child.width == window->width && child.height == window->height) || shows_surface(children[i], window);
    }
    X(XFree)(children);
    return shows;
}

bool is_hidden(const surface *window)
{
    if (!has_display())
        return false;
    X(XGrabServer)(display);
    bool shows = shows_surface(DefaultRootWindow(display), window);
    X(XUngrabServer)(display);
    X(XFlush)(display);
    return !shows;
}

/* Godot throws away the events that come while its window still has the engine's name. */
bool takes_first_input(const surface *window)
{
    if (!has_display() || is_hidden(window))
        return false;
    char *title = NULL;
    X(XFetchName)(display, find_window(window), &title);
    bool is_starting = title && strcmp(title, "Godot") == 0;
    X(XFree)(title);
    return !is_starting;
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

/* By a step, since a game that looks about with the mouse reads the raw event, and would take a place for a step. */
static void move_pointer(int x, int y)
{
    Window root, child;
    int from_x = 0, from_y = 0, unused;
    X(XTranslateCoordinates)(display, focused, DefaultRootWindow(display), x, y, &x, &y, &child);
    if (x < 0 || y < 0 || x >= DisplayWidth(display, 0) || y >= DisplayHeight(display, 0))
        give_up("\"input\" moves the mouse off the screen; give a larger \"screen\"");
    X(XQueryPointer)(display, focused, &root, &child, &from_x, &from_y, &unused, &unused, &(unsigned){0});
    X(XTestFakeRelativeMotionEvent)(display, x - from_x, y - from_y, CurrentTime);
}

/* Keys repeat in real time, and a game may have turned that on. Toolkits also take a press for a repeat if X stamps it
 * with nearly the time of that key's last event. */
static void send_key(KeySym name, bool is_down)
{
    static int64_t sent_at[256];
    KeyCode key = X(XKeysymToKeycode)(display, name);
    int64_t too_soon = sent_at[key] + 6 * MILLISECOND - real_time(CLOCK_MONOTONIC);
    if (is_down && too_soon > 0)
        real_sleep(too_soon);
    X(XAutoRepeatOff)(display);
    X(XTestFakeKeyEvent)(display, key, is_down, CurrentTime);
    X(XSync)(display, False);
    sent_at[key] = real_time(CLOCK_MONOTONIC);
}

void send_input(const gf_input *events, int count)
{
    for (const gf_input *event = events; event < events + count; event++) {
        if (event->kind == GF_INPUT_MOVE)
            move_pointer(event->x, event->y);
        else if (event->kind == GF_INPUT_BUTTON)
            X(XTestFakeButtonEvent)(display, (unsigned)event->code, event->down, CurrentTime);
        else
            send_key((KeySym)event->code, event->down);
    }
    wait_for_server();
    has_unread_input = true;
}

bool take_news_of_input(void)
{
    return atomic_exchange(&has_unread_input, false);
}
