/* What one pixel of a target may hold, as fragments arrive.
 *
 * Where a fragment may or may not be drawn, the pixel keeps both outcomes apart, as candidates. One range around both
 * would let through every colour between them. */
#ifndef GF_VERIFY_RANGE_PIXEL_H
#define GF_VERIFY_RANGE_PIXEL_H

#include "verify/range/recorded.h"

enum { GF_PIXEL_MAX_CANDIDATES = 4, GF_FAR_DEPTH = 1 << 30 };

typedef struct gf_depth_range {
    int32_t low, high; /* 0 to GF_FAR_DEPTH */
    uint32_t plane; /* unless 0: names a plane parallel to the screen, whose depth is the same wherever it is drawn */
} gf_depth_range;

/* A stroke is a line or a point. */
enum {
    GF_STROKE_REACHED = 1,    /* a stroke may have reached the pixel */
    GF_STROKE_DUE_IN_ROW = 2, /* none has, and so a line must have reached a pixel beside it */
    GF_STROKE_DUE_IN_COLUMN = 4,
    GF_STROKE_SURE = 8,  /* one has */
    GF_STROKE_TWICE = 16 /* more than one may have */
};

enum { GF_FACE_FRONT = 1, GF_FACE_BACK = 2 };

/* A `side` names an edge that passes too near the pixel's centre to call, and its lowest bit the side of the edge that
 * the centre is taken to be on. Triangles that share the edge must agree on that, which is how cracks are caught. */
typedef struct gf_candidate {
    gf_packed_range color;
    gf_depth_range depth;
    uint32_t side;                /* 0: none */
    uint8_t stencil, unsure_bits; /* the stencil's bits that may be either way */
    uint8_t stroke;               /* GF_STROKE_ bits */
    gf_unknown unknown, unknown_depth, unknown_stencil;
    uint8_t unknown_bits;    /* those of the stencil that the last applies to */
    bool is_boundless : 1;   /* a boundless fragment has been drawn */
    bool lacks_fragment : 1; /* an optional one has been left out */
} gf_candidate;

/* The texel that a pixel's GF_STROKE_ bits are about. Zero stands for the pixel itself. */
typedef struct gf_stroke_owner {
    uint32_t passes; /* of the list, up to and with the one that ends in the texel's picture */
    uint16_t x, y;
} gf_stroke_owner;

/* A texel that a stroke may or may not have reached keeps its candidates apart. A pixel that samples it is drawn once
 * for each, so no colour between them is allowed, and the pixel's colour tells which the texel was. */
typedef struct gf_split_texel {
    gf_packed_range *range; /* around them all, where sampling reads it */
    gf_stroke_owner owner;
    int count;
    struct {
        gf_packed_range color;
        uint8_t stroke;
        bool lacks_fragment;
    } candidates[GF_PIXEL_MAX_CANDIDATES];
} gf_split_texel;

/* Nearly every pixel has one candidate, so the rest are kept where they take no room in the cache. */
typedef struct gf_pixels {
    gf_candidate *first;
    gf_candidate (*others)[GF_PIXEL_MAX_CANDIDATES - 1];
    uint8_t *other_count;
    gf_stroke_owner *owners; /* NULL if the list has no strokes */
} gf_pixels;

typedef struct gf_fragment_range {
    gf_range color;
    gf_depth_range depth;
    uint32_t side;        /* unless 0: it is drawn only if the centre is on this side */
    bool optional;        /* it may be left out for some other reason */
    gf_rounding rounding; /* of its blend */
    uint8_t faces;        /* the GF_FACE_ bits of those that it may belong to */
    uint8_t stroke;
    bool has_any_stencil;
    bool is_boundless;                 /* nothing at all is known of its texel */
    gf_unknown unknown, unknown_place; /* of its colour; and of its depth, or whether it is drawn at all */
    const gf_split_texel *split;       /* the texel that it samples most, if that is split */
} gf_fragment_range;

void gf_pixel_draw(const gf_pixels *pixels, size_t at, const gf_fragment_range *fragment, const gf_fixed_state *state);

/* Calls `draw` for each of the texel's candidates, while it has just that colour, and keeps all the outcomes. */
void gf_pixel_draw_split(const gf_pixels *pixels, size_t at, const gf_split_texel *texel, void (*draw)(void *context),
                         void *context);

/* Gives up on the pixel: it may hold anything. */
void gf_pixel_allow_anything(const gf_pixels *pixels, size_t at);

/* One range around all its candidates. */
static inline gf_range gf_pixel_hull(const gf_pixels *pixels, size_t at)
{
    gf_range hull = gf_range_unpack(pixels->first[at].color);
    for (int i = 0; i < pixels->other_count[at]; i++)
        hull = gf_range_hull(hull, gf_range_unpack(pixels->others[at][i].color));
    return hull;
}

static inline const gf_candidate *gf_pixel_candidate(const gf_pixels *pixels, size_t at, int index)
{
    return index ? &pixels->others[at][index - 1] : &pixels->first[at];
}

/* The GF_STROKE_ bits that any candidate has. */
static inline unsigned gf_pixel_strokes(const gf_pixels *pixels, size_t at)
{
    unsigned strokes = 0;
    for (int i = 0; i <= pixels->other_count[at]; i++)
        strokes |= gf_pixel_candidate(pixels, at, i)->stroke;
    return strokes;
}

static inline bool gf_pixel_may_lack_fragment(const gf_pixels *pixels, size_t at)
{
    bool lacks = false;
    for (int i = 0; i <= pixels->other_count[at]; i++)
        lacks |= gf_pixel_candidate(pixels, at, i)->lacks_fragment;
    return lacks;
}

static inline gf_unknown gf_pixel_unknown(const gf_pixels *pixels, size_t at)
{
    gf_unknown unknown = 0;
    for (int i = 0; i <= pixels->other_count[at] && !unknown; i++)
        unknown = gf_pixel_candidate(pixels, at, i)->unknown;
    return unknown;
}

#endif
