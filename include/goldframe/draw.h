/* The draw list: one frame as plain passes and draws, which every back end and the verifier read alike.
 *
 * A stage fills one, and so can a program with an engine of its own:
 *
 *     gf_draw_list_begin(list, 480, 320, &error);
 *     gf_draw_list_add_pass(list, &pass, &error);
 *     gf_draw_list_add_draw(list, &draw, &error);
 *     gf_renderer_draw(renderer, list, frame, &error);
 *
 * A list borrows the vertex and index buffers that it is given. They must stay as they are until it has been drawn. */
#ifndef GOLDFRAME_DRAW_H
#define GOLDFRAME_DRAW_H

#include "image.h"

typedef struct gf_draw_list gf_draw_list;

/* What a pass draws into: the frame itself, or a texture made by gf_draw_list_add_target. */
typedef int gf_target;
#define GF_TARGET_FRAME 0

/* These have GL's values, so a GLenum can be cast to them. */
typedef enum gf_blend_factor {
    GF_BLEND_ZERO = 0,
    GF_BLEND_ONE = 1,
    GF_BLEND_SRC_COLOR = 0x0300,
    GF_BLEND_ONE_MINUS_SRC_COLOR = 0x0301,
    GF_BLEND_SRC_ALPHA = 0x0302,
    GF_BLEND_ONE_MINUS_SRC_ALPHA = 0x0303,
    GF_BLEND_DST_ALPHA = 0x0304,
    GF_BLEND_ONE_MINUS_DST_ALPHA = 0x0305,
    GF_BLEND_DST_COLOR = 0x0306,
    GF_BLEND_ONE_MINUS_DST_COLOR = 0x0307,
    GF_BLEND_SRC_ALPHA_SATURATE = 0x0308, /* a source factor only */
    GF_BLEND_CONSTANT_COLOR = 0x8001,
    GF_BLEND_ONE_MINUS_CONSTANT_COLOR = 0x8002,
    GF_BLEND_CONSTANT_ALPHA = 0x8003,
    GF_BLEND_ONE_MINUS_CONSTANT_ALPHA = 0x8004
} gf_blend_factor;

/* result = fragment * source + target * destination. ONE and ZERO is no blending. */
typedef struct gf_blend {
    gf_blend_factor source, destination;
} gf_blend;

/* These three have GL's values too. MIN and MAX ignore the factors. */
typedef enum gf_blend_equation {
    GF_EQUATION_ADD = 0x8006,
    GF_EQUATION_MIN = 0x8007,
    GF_EQUATION_MAX = 0x8008,
    GF_EQUATION_SUBTRACT = 0x800A,
    GF_EQUATION_REVERSE_SUBTRACT = 0x800B
} gf_blend_equation;

typedef enum gf_compare_func {
    GF_FUNC_NEVER = 0x0200,
    GF_FUNC_LESS = 0x0201,
    GF_FUNC_EQUAL = 0x0202,
    GF_FUNC_LESS_EQUAL = 0x0203,
    GF_FUNC_GREATER = 0x0204,
    GF_FUNC_NOT_EQUAL = 0x0205,
    GF_FUNC_GREATER_EQUAL = 0x0206,
    GF_FUNC_ALWAYS = 0x0207
} gf_compare_func;

typedef enum gf_stencil_op {
    GF_STENCIL_ZERO = 0,
    GF_STENCIL_INVERT = 0x150A,
    GF_STENCIL_KEEP = 0x1E00,
    GF_STENCIL_REPLACE = 0x1E01,
    GF_STENCIL_INCREMENT = 0x1E02,
    GF_STENCIL_DECREMENT = 0x1E03,
    GF_STENCIL_INCREMENT_WRAP = 0x8507,
    GF_STENCIL_DECREMENT_WRAP = 0x8508
} gf_stencil_op;

/* One face's stencil test. A fragment passes if `reference & read_mask` compares so with `stored & read_mask`. */
typedef struct gf_stencil {
    gf_compare_func func;
    gf_stencil_op fail, depth_fail, pass;
    uint8_t reference, read_mask, write_mask;
} gf_stencil;

enum { GF_CHANNEL_RED = 1, GF_CHANNEL_GREEN = 2, GF_CHANNEL_BLUE = 4, GF_CHANNEL_ALPHA = 8, GF_CHANNEL_ALL = 15 };

typedef enum gf_filter { GF_FILTER_LINEAR = 0, GF_FILTER_NEAREST = 1 } gf_filter;
typedef enum gf_wrap { GF_WRAP_CLAMP = 0, GF_WRAP_REPEAT = 1, GF_WRAP_MIRROR = 2 } gf_wrap;

typedef enum gf_depth_test {
    GF_DEPTH_OFF = 0,
    GF_DEPTH_LESS = 1,
    GF_DEPTH_LESS_EQUAL = 2,
    GF_DEPTH_NEVER = 3,
    GF_DEPTH_EQUAL = 4,
    GF_DEPTH_GREATER = 5,
    GF_DEPTH_NOT_EQUAL = 6,
    GF_DEPTH_GREATER_EQUAL = 7,
    GF_DEPTH_ALWAYS = 8
} gf_depth_test;

/* A front face is anticlockwise on its target, with y up. */
typedef enum gf_cull { GF_CULL_NONE = 0, GF_CULL_BACK = 1, GF_CULL_FRONT = 2 } gf_cull;

typedef enum gf_index_type { GF_INDEX_U32 = 0, GF_INDEX_U16 = 1 } gf_index_type;
typedef enum gf_color_type { GF_COLOR_BYTES = 0, GF_COLOR_FLOATS = 1 } gf_color_type;

/* One vertex attribute, as glVertexAttribPointer takes it: any alignment, and a stride of 0 means tightly packed. */
typedef struct gf_attribute {
    const void *data;
    size_t stride;
} gf_attribute;

/* In pixels, from the target's bottom left. It may reach past the target. */
typedef struct gf_viewport {
    int x, y, width, height;
} gf_viewport;

/* Before its first pass a target is transparent black, at depth 1 and stencil 0. A later pass goes on from there. */
typedef struct gf_pass_desc {
    gf_target target;
    gf_viewport viewport; /* all zero: the whole target */
    bool has_depth;       /* 24 bits of depth and 8 of stencil; without them, every fragment passes both tests */
    bool clear;           /* first set the whole target to clear_color, its depth to 1 and its stencil to 0 */
    gf_color clear_color;
} gf_pass_desc;

/* Indexed triangles with all their state. A fragment's colour is its vertex colour times its texel. */
typedef struct gf_draw_desc {

    size_t vertex_count;
    gf_attribute positions;   /* floats */
    gf_attribute texcoords;   /* two floats; needed with a texture */
    gf_attribute colors;      /* RGBA; if data is NULL, every vertex has `color` */
    int position_size;        /* 3, or 2 for z = 0 */
    gf_color_type color_type; /* four bytes, or four floats, which are clamped to 0..1 */
    gf_color color;

    gf_index_type index_type;
    const void *indices; /* NULL: the vertices in order, three a triangle */
    size_t index_count;  /* a multiple of 3; not read if indices is NULL */

    gf_mat4 matrix; /* from positions to clip space */

    const gf_image *texture;  /* used as it is: premultiply it first if the blend expects that */
    gf_target texture_target; /* in place of `texture`: an earlier pass's target, with v = 0 at its bottom; 0 is none */
    gf_filter filter;
    gf_wrap wrap_u, wrap_v;

    gf_blend blend;
    gf_color blend_color; /* for the CONSTANT factors */
    gf_depth_test depth_test;
    gf_cull cull;
    uint8_t alpha_cutoff; /* a fragment whose alpha is below this is dropped, depth and all */
    bool depth_write;     /* nothing is written while the test is off */

    /* Zero leaves each of these off. */
    bool straight_colors;     /* the vertex colour is multiplied by its own alpha, once it has been interpolated */
    bool opaque_after_cutoff; /* a fragment that a cutoff lets through gets an alpha of 255 */
    gf_blend_equation blend_equation; /* 0 is ADD */
    bool separate_alpha;              /* alpha is blended by the next two, and not as the colour is */
    gf_blend alpha_blend;
    gf_blend_equation alpha_equation;
    unsigned masked_channels; /* the GF_CHANNEL_ bits of those that are not written */
    bool scissor_test;
    gf_viewport scissor; /* may be empty */
    bool stencil_test;
    gf_stencil stencil_front, stencil_back; /* set both */

    const char *label; /* who made it, for explanations; copied; may be NULL */
} gf_draw_desc;

/* A pass that clears the frame to opaque black and has a depth buffer. */
static inline gf_pass_desc gf_pass_defaults(void)
{
    gf_pass_desc desc = GF_ZERO;
    desc.has_depth = desc.clear = true;
    desc.clear_color.a = 255;
    return desc;
}

/* White, in clip space, blended as premultiplied alpha, with no depth test. */
static inline gf_draw_desc gf_draw_defaults(void)
{
    gf_draw_desc desc = GF_ZERO;
    desc.position_size = 3;
    desc.color.r = desc.color.g = desc.color.b = desc.color.a = 255;
    desc.matrix.m[0] = desc.matrix.m[5] = desc.matrix.m[10] = desc.matrix.m[15] = 1;
    desc.blend.source = GF_BLEND_ONE;
    desc.blend.destination = GF_BLEND_ONE_MINUS_SRC_ALPHA;
    desc.depth_write = true;
    return desc;
}

/* A stencil test that passes every fragment and changes nothing, as in a new GL context. */
static inline gf_stencil gf_stencil_defaults(void)
{
    gf_stencil stencil = {GF_FUNC_ALWAYS, GF_STENCIL_KEEP, GF_STENCIL_KEEP, GF_STENCIL_KEEP, 0, 255, 255};
    return stencil;
}

/* Makes an empty list, which can be filled any number of times. The caller frees it with gf_draw_list_destroy. */
GF_API gf_status gf_draw_list_create(gf_draw_list **out, gf_error *error);
GF_API void gf_draw_list_destroy(gf_draw_list *list);

/* Empties the list and starts a frame of that many pixels. */
GF_API gf_status gf_draw_list_begin(gf_draw_list *list, int width, int height, gf_error *error);

/* Adds an RGBA8 texture that passes can draw into and later draws can sample. */
GF_API gf_status gf_draw_list_add_target(gf_draw_list *list, int width, int height, gf_target *out, gf_error *error);

GF_API gf_status gf_draw_list_add_pass(gf_draw_list *list, const gf_pass_desc *desc, gf_error *error);

/* Adds a draw to the last pass. Every index is checked here. A triangle with a non-finite corner is not drawn. */
GF_API gf_status gf_draw_list_add_draw(gf_draw_list *list, const gf_draw_desc *desc, gf_error *error);

/* Makes a copy that owns its vertices and indices, and so outlives the next tick. Textures are shared, not copied. */
GF_API gf_status gf_draw_list_snapshot(const gf_draw_list *list, gf_draw_list **out, gf_error *error);

/* The size of the frame. */
GF_API int gf_draw_list_width(const gf_draw_list *list);
GF_API int gf_draw_list_height(const gf_draw_list *list);

/* The matrix that maps 0..width and 0..height to the viewport, y up, and keeps -depth <= z <= depth. */
GF_API gf_mat4 gf_mat4_ortho(float width, float height, float depth);

#endif
