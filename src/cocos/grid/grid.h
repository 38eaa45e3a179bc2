/* What the library does with a grid beyond the public calls. */
#ifndef GF_COCOS_GRID_GRID_H
#define GF_COCOS_GRID_GRID_H

#include <goldframe/grid.h>

/* Fails for a side below 1, or for too many cells. */
gf_status gf_grid_check_size(int columns, int rows, gf_error *error);

/* "mesh" or "tiled". */
const char *gf_grid_kind_name(gf_grid_kind kind);

/* A grid with a kind and a size but no buffers, for playing actions only to learn how long they last. */
gf_status gf_grid_create_without_buffers(const gf_grid_desc *desc, gf_grid **out, gf_error *error);

/* Makes the current vertices the original ones, so that the next effect sets out from this shape. */
void gf_grid_reuse(gf_grid *grid);

#endif
