/* xcb allocates for each reply and event as it reads them, so the game's addresses would depend on how far the X server
 * had got. After a request, nothing is read until the server has written all that follows from it. */
#include "game/record/preload/preload.h"

#include <errno.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/uio.h>

static THREAD_LOCAL bool has_asked;

static bool is_in_xcb(const void *address)
{
    static THREAD_LOCAL span xcb;
    if (!xcb.end)
        xcb = find_library("/libxcb.so");
    return is_inside(xcb, address);
}

/* In a swap, each request is ours, and has one reply. */
EXPORT ssize_t writev(int file, const struct iovec *parts, int count)
{
    if (!is_swapping() && is_in_xcb(__builtin_return_address(0))) {
        has_asked = true;
        note_request();
    }
    return NEXT(writev)(file, parts, count);
}

EXPORT ssize_t recvmsg(int file, struct msghdr *message, int flags)
{
    int old_errno = errno;
    /* Another client may keep it busy. A loader that slept here would be taken for idle. */
    for (int tries = 0; has_asked && tries < 20000 && server_runs(); tries++) {
        if (is_drawing_thread())
            real_sleep(20 * MICROSECOND);
        else
            sched_yield();
    }
    has_asked = false;
    errno = old_errno;
    return NEXT(recvmsg)(file, message, flags);
}
