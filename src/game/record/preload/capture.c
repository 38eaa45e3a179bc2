/* Takes a frame that the driver has drawn. Mesa's GLX shows a frame by handing its memory to the X server, and copying
 * that costs a fraction of what glReadPixels does. So once a swap has been seen to do that, the next is left to. */
#include "game/record/preload/preload.h"

#include <X11/Xlib.h>
#include <X11/extensions/XShm.h>
#include <stddef.h>
#include <string.h>

static THREAD_LOCAL struct {
    const surface *window; /* NULL outside a swap */
    uint8_t *out, *scratch;
    bool is_taken, was_put;
} capture;

/* Red and blue are the low bytes of a pixel's two halves, so BGRA needs those swapped. A window shows no alpha,
 * whatever its buffer holds. */
static void take(const uint8_t *top_row, ptrdiff_t stride, bool is_bgra)
{
    typedef uint16_t halves __attribute__((vector_size(16), aligned(4), may_alias));
    const halves low = (halves){0} + 0xff, high = {0xff00, 0, 0xff00, 0, 0xff00, 0, 0xff00, 0}, opaque = ~(low | high);
    ptrdiff_t row_bytes = 4 * (ptrdiff_t)capture.window->width;
    for (int y = 0; y < capture.window->height; y++) {
        const uint8_t *from = top_row + y * stride;
        uint8_t *to = capture.out + y * row_bytes;
        ptrdiff_t at = 0;
        for (; is_bgra && at + 16 <= row_bytes; at += 16) {
            halves four = *(const halves *)(from + at);
            *(halves *)(to + at) =
                (__builtin_shufflevector(four, four, 1, 0, 3, 2, 5, 4, 7, 6) & low) | (four & high) | opaque;
        }
        for (int red = is_bgra ? 2 : 0; at < row_bytes; at += 4)
            memcpy(to + at, (uint8_t[]){from[at + red], from[at + 1], from[at + 2 - red], 255}, 4);
    }
    capture.is_taken = true;
}

static void take_by_reading(void)
{
    const surface *window = capture.window;
    bool is_bgra = read_pixels(window, capture.scratch);
    ptrdiff_t row_bytes = 4 * (ptrdiff_t)window->width;
    take(capture.scratch + (window->height - 1) * row_bytes, -row_bytes, is_bgra);
}

void begin_capture(const surface *window, uint8_t *out, uint8_t *scratch)
{
    capture.window = window;
    capture.out = out;
    capture.scratch = scratch;
    capture.is_taken = false;
    if (!capture.was_put)
        take_by_reading();
    capture.was_put = false;
}

/* A driver that puts images keeps its back buffer over a swap. */
void end_capture(const surface *window)
{
    if (capture.window == window && !capture.is_taken)
        take_by_reading();
    capture.window = NULL;
}

EXPORT Bool XShmPutImage(Display *display, Drawable drawable, GC context, XImage *image, int from_x, int from_y, int x,
                         int y, unsigned width, unsigned height, Bool sends_event)
{
    const surface *window = capture.window;
    /* Its width and height may be padded. */
    if (window && (from_x | from_y | x | y) == 0 && (int)width >= window->width && (int)height >= window->height &&
        image->bits_per_pixel == 32 && (image->depth == 24 || image->depth == 32) && image->byte_order == LSBFirst) {
        capture.was_put = true;
        if (!capture.is_taken)
            take((const uint8_t *)image->data, image->bytes_per_line, true);
        /* Nobody looks at the screen. */
        return True;
    }
    return X(XShmPutImage)(display, drawable, context, image, from_x, from_y, x, y, width, height, sends_event);
}
