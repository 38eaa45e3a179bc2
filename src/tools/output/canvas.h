/* Plain drawing on an image, for labels and sheets. Positions are pixels from the top left; all is clipped. */
#ifndef GF_TOOLS_OUTPUT_CANVAS_H
#define GF_TOOLS_OUTPUT_CANVAS_H

#include <goldframe/image.h>

/* Of a line of text at scale 1. */
enum { GF_TEXT_HEIGHT = 10 };

void gf_canvas_fill(gf_image *canvas, int x, int y, int width, int height, gf_color color);

/* One line. A character that is not printable ASCII shows as "?". */
void gf_canvas_text(gf_image *canvas, int x, int y, const char *text, int scale, gf_color color);
int gf_text_width(const char *text, int scale);

/* Copies a picture that has room there, made opaque. With `shrink` above 1 each square of that side is averaged. */
void gf_canvas_paste(gf_image *canvas, int x, int y, const gf_image *picture, int shrink);

static inline int gf_shrunk(int side, int shrink)
{
    return (side + shrink - 1) / shrink;
}

#endif
