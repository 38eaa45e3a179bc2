/* The grids that effects move, with the engine's exact vertex, texcoord and index buffers.
 *
 * Column i counts from the left and row j from the bottom. An effect reads the original vertices and writes the current
 * ones, which are drawn:
 *
 *     for (int i = 0; i <= view->columns; i++)
 *         for (int j = 0; j <= view->rows; j++)
 *             gf_grid_vertex(view, i, j)->z = gf_grid_original_vertex(view, i, j).z + t * (float)i;
 */
#ifndef GOLDFRAME_GRID_H
#define GOLDFRAME_GRID_H

#include "base.h"

typedef struct gf_grid gf_grid;

typedef enum gf_grid_kind {
    GF_GRID_MESH = 0, /* cells share their corners, as in CCGrid3D */
    GF_GRID_TILED = 1 /* each cell has four of its own, as in CCTiledGrid3D */
} gf_grid_kind;

typedef struct gf_grid_desc {
    gf_grid_kind kind;
    int columns, rows; /* cells, not vertices; at least 1 */
    gf_rect rect;      /* what the grid covers, in points */

    /* A vertex's texcoord is its starting place divided by these. 0: the least power of two that holds the rect. */
    int texture_width, texture_height;

    bool flipped;         /* for a texture that is stored top row first: v = (picture_height - y) / texture_height */
    float picture_height; /* 0: the top of the rect */
} gf_grid_desc;

/* A grid's buffers. Only the library makes one, so later versions may add fields at the end. */
typedef struct gf_grid_view {
    gf_grid_kind kind;
    int columns, rows;
    gf_rect rect;
    gf_vec2 step; /* the size of a cell */
    int texture_width, texture_height;

    /* Stored column by column: (columns + 1) * (rows + 1) in a mesh, and four for each tile. */
    size_t vertex_count;
    const gf_vec3 *original;
    gf_vec3 *current;
    const gf_vec2 *texcoords;

    /* Two triangles for each cell. A mesh's cells go row by row, and tiles column by column. */
    size_t index_count;
    const uint32_t *indices;
} gf_grid_view;

/* A tile that is off has all twelve of its coordinates zero. */
typedef struct gf_tile {
    gf_vec3 bottom_left, bottom_right, top_left, top_right;
} gf_tile;

/* A mesh of 15x10 cells over 480x320 points. */
static inline gf_grid_desc gf_grid_defaults(void)
{
    gf_grid_desc desc = GF_ZERO;
    desc.columns = 15;
    desc.rows = 10;
    desc.rect.width = 480;
    desc.rect.height = 320;
    return desc;
}

/* Makes a flat grid. The caller frees it with gf_grid_destroy. */
GF_API gf_status gf_grid_create(const gf_grid_desc *desc, gf_grid **out, gf_error *error);
GF_API void gf_grid_destroy(gf_grid *grid);

/* The view and its buffers stay where they are until the grid is destroyed. */
GF_API const gf_grid_view *gf_grid_get_view(const gf_grid *grid);

/* For a mesh: 0 <= i <= columns and 0 <= j <= rows. Neither is checked. */
static inline size_t gf_grid_vertex_number(const gf_grid_view *view, int i, int j)
{
    return (size_t)i * ((size_t)view->rows + 1) + (size_t)j;
}

static inline gf_vec3 gf_grid_original_vertex(const gf_grid_view *view, int i, int j)
{
    return view->original[gf_grid_vertex_number(view, i, j)];
}

static inline gf_vec3 *gf_grid_vertex(const gf_grid_view *view, int i, int j)
{
    return &view->current[gf_grid_vertex_number(view, i, j)];
}

/* For a tiled grid: 0 <= i < columns and 0 <= j < rows. Tile k owns the vertices 4k to 4k + 3. */
static inline size_t gf_grid_tile_number(const gf_grid_view *view, int i, int j)
{
    return (size_t)i * (size_t)view->rows + (size_t)j;
}

static inline gf_tile gf_grid_original_tile(const gf_grid_view *view, int i, int j)
{
    gf_tile tile;
    memcpy(&tile, &view->original[4 * gf_grid_tile_number(view, i, j)], sizeof tile);
    return tile;
}

static inline void gf_grid_set_tile(const gf_grid_view *view, int i, int j, gf_tile tile)
{
    memcpy(&view->current[4 * gf_grid_tile_number(view, i, j)], &tile, sizeof tile);
}

#endif
