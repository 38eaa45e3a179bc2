/* The inside of a draw list, for those who read one. Everything was validated when it was added:
 * strides and viewports are never 0, index_count is set even without indices, and every index is in range. */
#ifndef GF_RENDER_DRAW_LIST_H
#define GF_RENDER_DRAW_LIST_H

#include <goldframe/draw.h>

#include "base/matrix.h"
#include "base/memory.h"

typedef enum gf_draw_kind {
    GF_DRAW_USER,
    GF_DRAW_SPRITE,
    GF_DRAW_COLOR,
    GF_DRAW_MESH_GRID,
    GF_DRAW_TILED_GRID,
    GF_DRAW_MODEL,
} gf_draw_kind;

/* How a skinned draw's positions came about: the sum, over a vertex's influences, of weight * palette[joint] * bind
 * position. With it GL can skin for itself, and a pixel can be traced to its bones. Borrowed, like the vertices. */
typedef struct gf_draw_skin {
    size_t influences; /* for each vertex; 0 means that the draw is not skinned */
    size_t joint_count;
    const gf_vec3 *bind_positions;
    const uint32_t *joints; /* vertex_count * influences, each below joint_count */
    const float *weights;   /* likewise; unused influences weigh 0 */
    const gf_mat4 *palette;
    const char *const *joint_names;
} gf_draw_skin;

/* What made a draw, beyond its label. */
typedef struct gf_draw_origin {
    gf_draw_kind kind;
    int columns, rows; /* of a grid */
    gf_draw_skin skin;
    const struct gf_recorded_draw *recorded; /* of a game, in a list that is only for the verifier; else NULL */
} gf_draw_origin;

typedef struct gf_draw {
    gf_draw_desc desc;
    gf_draw_origin origin;
} gf_draw;

typedef struct gf_pass {
    gf_pass_desc desc;
    size_t first_draw, draw_count;
} gf_pass;

typedef struct gf_target_size {
    int width, height;
} gf_target_size;

struct gf_draw_list {
    gf_target_size *targets; /* the frame comes first */
    gf_pass *passes;
    gf_draw *draws;
    size_t target_count, pass_count, draw_count;
    size_t target_capacity, pass_capacity, draw_capacity;
    gf_arena arena; /* labels, and buffers that must live just as long as this frame */
};

gf_status gf_draw_list_add_with_origin(gf_draw_list *list, const gf_draw_desc *desc, const gf_draw_origin *origin,
                                       gf_error *error);

/* The grid cell that a triangle of a grid's draw belongs to; false for any other draw. */
bool gf_draw_cell(const gf_draw *draw, size_t triangle, int *column, int *row);

/* "SRC_ALPHA" and so on; NULL for a value that is no factor. gf_blend_factor_at lists them all, and then fails. */
const char *gf_blend_factor_name(gf_blend_factor factor);
bool gf_blend_factor_at(size_t index, gf_blend_factor *out);
gf_status gf_blend_check(gf_blend blend, gf_error *error);

static inline size_t gf_draw_index(const gf_draw_desc *draw, size_t at)
{
    if (!draw->indices)
        return at;
    if (draw->index_type == GF_INDEX_U16) {
        uint16_t index;
        memcpy(&index, (const char *)draw->indices + at * sizeof index, sizeof index);
        return index;
    }
    uint32_t index;
    memcpy(&index, (const char *)draw->indices + at * sizeof index, sizeof index);
    return index;
}

static inline const void *gf_attribute_at(gf_attribute attribute, size_t vertex)
{
    return (const char *)attribute.data + vertex * attribute.stride;
}

static inline gf_vec3 gf_draw_position(const gf_draw_desc *draw, size_t vertex)
{
    gf_vec3 position = {0, 0, 0};
    if (draw->position_size == 3)
        memcpy(&position, gf_attribute_at(draw->positions, vertex), sizeof(gf_vec3));
    else
        memcpy(&position, gf_attribute_at(draw->positions, vertex), sizeof(gf_vec2));
    return position;
}

static inline bool gf_draw_is_textured(const gf_draw_desc *draw)
{
    return draw->texture || draw->texture_target != GF_TARGET_FRAME;
}

static inline gf_vec2 gf_draw_texcoord(const gf_draw_desc *draw, size_t vertex)
{
    gf_vec2 texcoord = {0, 0};
    if (draw->texcoords.data)
        memcpy(&texcoord, gf_attribute_at(draw->texcoords, vertex), sizeof texcoord);
    return texcoord;
}

/* A vertex's red, green, blue and alpha, each in 0..1. */
void gf_draw_color(const gf_draw_desc *draw, size_t vertex, float rgba[4]);

#endif
