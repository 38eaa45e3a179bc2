/* A rectangle of pixels: a window's colour or depth, a renderbuffer, or one level of one face of a texture. */
#ifndef GF_GAME_STATE_SURFACE_H
#define GF_GAME_STATE_SURFACE_H

#include "file/codec/texture/texels.h"
#include "game/state/machine.h"

enum {
    GF_FORMAT_SRGB = 1,
    GF_FORMAT_DEPTH = 2,
    GF_FORMAT_STENCIL = 4,
    GF_FORMAT_UNSUPPORTED = 8,
};

/* An internal format. Colour is stored as a shader would sample it: luminance as (l, l, l, 1), red as (r, 0, 0, 1). */
typedef struct gf_format {
    uint32_t value;
    const char *name;
    uint32_t base; /* GL_RGBA, GL_LUMINANCE and so on */
    unsigned flags;
    uint8_t bits[4]; /* of each channel, if fewer than 8 */
    gf_precision precision;
} gf_format;

/* An unknown value gives an unsupported format with no name. */
gf_format gf_format_of(uint32_t value);

bool gf_format_is_compressed(uint32_t value, gf_texel_format *out);

/* The GF_CHANNEL_ bits that a target of this format stores. */
unsigned gf_format_channels(const gf_format *format);

static inline bool gf_format_is_float(const gf_format *format)
{
    return format->precision >= GF_PRECISION_FLOAT11;
}

/* Turns RGBA pixels, in place, into what the format keeps of them. */
void gf_format_reduce(const gf_format *format, uint8_t *pixels, size_t count);

/* Likewise, for one colour of a format that has a precision; but it is not rounded. */
void gf_format_reduce_floats(const gf_format *format, float color[4]);

/* A surface's part in the history (history.h). Pairs are of depth and then stencil. */
typedef struct gf_surface_past {
    struct gf_recorded_step *last[2]; /* that wrote to it; a colour surface has just one */
    uint64_t target;
    uint64_t holds[2];            /* of a colour surface: the last steps that wrote those with it */
    gf_image *copy;               /* of what the game uploaded */
    bool has_content, is_unknown; /* before its first step */
    bool is_cleared[2];           /* before its first step, to these values */
    float depth;
    uint8_t stencil;
} gf_surface_past;

typedef struct gf_gl_surface {
    int width, height;
    uint64_t serial; /* see gf_drawn */
    gf_format format;
    bool is_window, is_drawn;
    bool lacks_alpha; /* of a window: alpha is drawn, which is quicker, but is read as 1 */
    uint64_t version; /* 0 until it is written */

    gf_image *image; /* one of these is made when it is first needed */
    gf_depth_buffer *depth;
    gf_image *decoded; /* of an sRGB surface, with linear floats, as it was at that version; or NULL */
    uint64_t decoded_version;

    /* Why its pixels are unknown, or NULL. Engines draw much that they never show, so a draw that is refused only
     * leaves this here, and it is reported if the pixels ever bear on a window. */
    gf_error *refusal;

    gf_surface_past past;
    bool has_rounded_texels; /* they came packed or compressed, and a driver may widen them in another way */

    /* Of floats: holds the pixels that have been outside 0 to 1, since all of it was last written. Its `top` is the
     * lowest y. Draws count only if there is a history. */
    gf_box beyond;

    struct gf_gl_surface *next_dead;
} gf_gl_surface;

/* Replaces *slot, which may be NULL, with a surface of zeros; or with NULL, if it would be empty. */
gf_status gf_surface_define(gf_machine *machine, gf_gl_surface **slot, int width, int height, gf_format format,
                            gf_error *error);

/* `surface` may be NULL. Queued draws may use it, so it is kept until gf_surfaces_collect. */
void gf_surface_drop(gf_machine *machine, gf_gl_surface *surface);
void gf_surfaces_collect(gf_machine *machine);

/* Makes its pixels, if it has none yet, and refuses a format that is not supported. */
gf_status gf_surface_allocate(gf_machine *machine, gf_gl_surface *surface, gf_error *error);

/* Likewise, but also fails with its refusal, if it has one. */
gf_status gf_surface_use(gf_machine *machine, gf_gl_surface *surface, gf_error *error);

/* Draws what is queued for it, so that its pixels may be read or written. */
gf_status gf_surface_flush(gf_machine *machine, gf_gl_surface *surface, gf_error *error);

/* Brings `decoded` up to date. */
gf_status gf_surface_decode(gf_machine *machine, gf_gl_surface *surface, gf_error *error);

/* Notes a write. One that covers it all makes its pixels known again. */
void gf_surface_touch(gf_machine *machine, gf_gl_surface *surface, bool is_drawn, bool covers_all);

/* Notes a colour that is written to those pixels. */
void gf_surface_note_range(gf_gl_surface *surface, gf_box box, const float color[4]);

/* Sets a pixel of a surface whose format has a precision. */
void gf_surface_store(gf_gl_surface *surface, int column, int row, const float color[4]);

/* Takes the result of writing to it. A refusal is kept in it, unless it is a window's; all else is passed on. */
gf_status gf_surface_absorb(gf_gl_surface *surface, gf_status status, gf_error *error);

static inline bool gf_clear_covers(const gf_clear_call *clear, const gf_gl_surface *surface)
{
    const gf_viewport *box = &clear->scissor;
    return !clear->scissor_test || (box->x <= 0 && box->y <= 0 && (int64_t)box->x + box->width >= surface->width &&
                                    (int64_t)box->y + box->height >= surface->height);
}

/* The row in memory that has GL's y. */
static inline int gf_surface_row(const gf_gl_surface *surface, int y)
{
    return surface->is_window ? surface->height - 1 - y : y;
}

#endif
