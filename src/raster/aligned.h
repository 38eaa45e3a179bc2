/* Spots a triangle whose pixels each take one whole texel, in step, as a sprite's do in a grab. Its rows are copies. */
#ifndef GF_RASTER_ALIGNED_H
#define GF_RASTER_ALIGNED_H

#include "raster/fragment.h"

typedef struct gf_alignment {
    const gf_color *texel; /* for the box's top left pixel */
    ptrdiff_t row_step;    /* in texels, for each row of pixels; negative if the picture is upside down */
} gf_alignment;

/* True only if gf_fragment_draw would, for certain, sample just those texels everywhere in the box.
 * The plane of q must be level. */
bool gf_find_alignment(const gf_texture *texture, const gf_planes *planes, gf_box box, gf_alignment *out);

#endif
