#include "cocos/grid/grid.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "base/limits.h"
#include "base/memory.h"
#include "cocos/engine/window.h"

#include <math.h>

struct gf_grid {
    gf_grid_view view;
    gf_vec3 *original;
    gf_vec2 *texcoords;
    uint32_t *indices;
};

gf_status gf_grid_check_size(int columns, int rows, gf_error *error)
{
    if (columns < 1 || rows < 1)
        return gf_fail(error, GF_ERROR_ARGUMENT, "grid %dx%d needs at least one column and one row", columns, rows);
    long long cells = (long long)columns * rows;
    if (cells > GF_MAX_GRID_CELLS)
        return gf_fail(error, GF_ERROR_LIMIT, "grid %dx%d has %lld cells; the most is %d", columns, rows, cells,
                       GF_MAX_GRID_CELLS);
    return GF_OK;
}

const char *gf_grid_kind_name(gf_grid_kind kind)
{
    return kind == GF_GRID_TILED ? "tiled" : "mesh";
}

static gf_status check_desc(const gf_grid_desc *desc, gf_error *error)
{
    if (desc->kind != GF_GRID_MESH && desc->kind != GF_GRID_TILED)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%d is not a gf_grid_kind", (int)desc->kind);
    GF_TRY(gf_grid_check_size(desc->columns, desc->rows, error));
    gf_rect rect = desc->rect;
    if (!isfinite(rect.x) || !isfinite(rect.y) || !isfinite(rect.width) || !isfinite(rect.height) ||
        !isfinite(desc->picture_height))
        return gf_fail(error, GF_ERROR_ARGUMENT, "a grid's rect and picture_height must be finite");
    if (desc->texture_width < 0 || desc->texture_height < 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a grid's texture cannot be %dx%d", desc->texture_width,
                       desc->texture_height);
    return GF_OK;
}

static gf_tile flat_cell(const gf_grid_view *view, int i, int j)
{
    float left = (float)i * view->step.x + view->rect.x, right = left + view->step.x;
    float bottom = (float)j * view->step.y + view->rect.y, top = bottom + view->step.y;
    return (gf_tile){{left, bottom, 0}, {right, bottom, 0}, {left, top, 0}, {right, top, 0}};
}

/* Each cell sets its four corners over those of the cells before it. So only the last column and row are left as
 * "the one before plus a step", which may differ in its last bit from a product. */
static void lay_out_mesh(gf_grid *grid)
{
    const gf_grid_view *view = &grid->view;
    for (int i = 0; i < view->columns; i++) {
        for (int j = 0; j < view->rows; j++) {
            gf_tile cell = flat_cell(view, i, j);
            uint32_t left = (uint32_t)gf_grid_vertex_number(view, i, j);
            uint32_t right = (uint32_t)gf_grid_vertex_number(view, i + 1, j);
            view->current[left] = cell.bottom_left;
            view->current[left + 1] = cell.top_left;
            view->current[right] = cell.bottom_right;
            view->current[right + 1] = cell.top_right;

            const uint32_t indices[] = {left, right, left + 1, right, right + 1, left + 1};
            memcpy(&grid->indices[6 * ((size_t)j * (size_t)view->columns + (size_t)i)], indices, sizeof indices);
        }
    }
}

static void lay_out_tiles(gf_grid *grid)
{
    const gf_grid_view *view = &grid->view;
    for (int i = 0; i < view->columns; i++) {
        for (int j = 0; j < view->rows; j++) {
            gf_grid_set_tile(view, i, j, flat_cell(view, i, j));

            size_t tile = gf_grid_tile_number(view, i, j);
            uint32_t first = (uint32_t)(4 * tile);
            const uint32_t indices[] = {first, first + 1, first + 2, first + 1, first + 2, first + 3};
            memcpy(&grid->indices[6 * tile], indices, sizeof indices);
        }
    }
}

/* Not inlined, so that none of its arithmetic can move out of the exact float mode. */
__attribute__((noinline)) static void lay_out(gf_grid *grid, const gf_grid_desc *desc)
{
    gf_grid_view *view = &grid->view;
    float right = desc->rect.x + desc->rect.width, top = desc->rect.y + desc->rect.height;
    view->step = (gf_vec2){desc->rect.width / (float)desc->columns, desc->rect.height / (float)desc->rows};
    view->texture_width = desc->texture_width ? desc->texture_width : gf_texture_side(right);
    view->texture_height = desc->texture_height ? desc->texture_height : gf_texture_side(top);

    if (desc->kind == GF_GRID_MESH)
        lay_out_mesh(grid);
    else
        lay_out_tiles(grid);
    gf_grid_reuse(grid);

    float picture_height = desc->picture_height != 0 ? desc->picture_height : top;
    for (size_t k = 0; k < view->vertex_count; k++) {
        gf_vec3 place = view->current[k];
        float y = desc->flipped ? picture_height - place.y : place.y;
        grid->texcoords[k] = (gf_vec2){place.x / (float)view->texture_width, y / (float)view->texture_height};
    }
}

static bool allocate_buffers(gf_grid *grid)
{
    gf_grid_view *view = &grid->view;
    size_t columns = (size_t)view->columns, rows = (size_t)view->rows;
    view->vertex_count = view->kind == GF_GRID_MESH ? (columns + 1) * (rows + 1) : 4 * columns * rows;
    view->index_count = 6 * columns * rows;
    view->current = gf_alloc_aligned(view->vertex_count, sizeof(gf_vec3));
    view->original = grid->original = gf_alloc_aligned(view->vertex_count, sizeof(gf_vec3));
    view->texcoords = grid->texcoords = gf_alloc_aligned(view->vertex_count, sizeof(gf_vec2));
    view->indices = grid->indices = gf_alloc_aligned(view->index_count, sizeof(uint32_t));
    return view->current && grid->original && grid->texcoords && grid->indices;
}

gf_status gf_grid_create_without_buffers(const gf_grid_desc *desc, gf_grid **out, gf_error *error)
{
    GF_TRY(check_desc(desc, error));
    *out = gf_alloc(1, sizeof **out);
    if (!*out)
        return gf_fail_memory(error);
    (*out)->view = (gf_grid_view){.kind = desc->kind, .columns = desc->columns, .rows = desc->rows, .rect = desc->rect};
    return GF_OK;
}

gf_status gf_grid_create(const gf_grid_desc *desc, gf_grid **out, gf_error *error)
{
    *out = NULL;
    gf_grid_desc known = desc ? *desc : gf_grid_defaults();
    gf_grid *grid;
    GF_TRY(gf_grid_create_without_buffers(&known, &grid, error));
    if (!allocate_buffers(grid)) {
        gf_grid_destroy(grid);
        return gf_fail_memory(error);
    }

    gf_float_mode callers = gf_float_mode_enter();
    lay_out(grid, &known);
    gf_float_mode_leave(callers);
    *out = grid;
    return GF_OK;
}

void gf_grid_destroy(gf_grid *grid)
{
    if (!grid)
        return;
    gf_free(grid->view.current);
    gf_free(grid->original);
    gf_free(grid->texcoords);
    gf_free(grid->indices);
    gf_free(grid);
}

const gf_grid_view *gf_grid_get_view(const gf_grid *grid)
{
    return &grid->view;
}

void gf_grid_reuse(gf_grid *grid)
{
    if (grid->original)
        memcpy(grid->original, grid->view.current, grid->view.vertex_count * sizeof(gf_vec3));
}
