/* An off-screen target that is transparent but for one box, as when it holds a small sprite. A draw that samples it
 * changes only the pixels whose taps reach that box, so the rest are not drawn. */
#ifndef GF_RENDER_RASTER_DRAWN_BOX_H
#define GF_RENDER_RASTER_DRAWN_BOX_H

#include "render/raster/batch.h"

/* The target's drawn box, if the draw changes nothing where it samples outside that; otherwise NULL. */
const gf_box *gf_box_sampled_by(const gf_targets *targets, const gf_pass *pass, const gf_draw_desc *draw);

/* Drops the triangles, and the bands of each, that cannot reach batch->sampled_box. Sets bins->bounds. */
void gf_bins_trim(gf_bins *bins, const gf_batch *batch);

/* Adds the bins' triangles to the surface's drawn box. */
void gf_surface_note_drawn(gf_surface *surface, const gf_bins *bins, gf_box scissor);

/* Carries out a pending clear at once, if only the drawn box needs it. Either way, the box is then empty. */
void gf_surface_clear_drawn(gf_surface *surface, gf_fill *fill);

#endif
