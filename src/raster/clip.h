/* Cuts a triangle down to the clip volume. */
#ifndef GF_RASTER_CLIP_H
#define GF_RASTER_CLIP_H

#include "raster/vertex.h"

/* A convex polygon would need 9. Rounding can dent one, and then each plane may add half as many again. */
enum { GF_MOST_CORNERS = 28, GF_CUT_CORNER = -1 };

typedef struct gf_polygon_corner {
    gf_clip_vertex vertex;
    int original; /* 0, 1 or 2, or GF_CUT_CORNER */
} gf_polygon_corner;

typedef struct gf_polygon {
    int count;
    gf_polygon_corner corners[GF_MOST_CORNERS];
} gf_polygon;

/* Cuts by each plane that has its bit in `planes`. Fewer than three corners may be left. */
void gf_clip(gf_polygon *polygon, int planes);

#endif
