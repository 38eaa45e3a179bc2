/* Cocos sprite sheets: XML .plist files of formats 0 to 3. Everything lives in the caller's arena. */
#ifndef GF_FORMAT_ATLAS_H
#define GF_FORMAT_ATLAS_H

#include "base/error.h"
#include "base/memory.h"

/* All in pixels. */
typedef struct gf_atlas_frame {
    const char *name;
    gf_rect rect;        /* x and y from the sheet's top left; the size is the sprite's own, before any turn */
    bool rotated;        /* it lies turned 90 degrees clockwise, so it covers rect.height by rect.width there */
    gf_vec2 offset;      /* from the untrimmed picture's centre to the trimmed one's, y up */
    gf_vec2 source_size; /* before trimming */
    bool has_anchor;     /* a pivot from TexturePacker, which 3.17 makes the sprite's anchor */
    gf_vec2 anchor;      /* as a share of source_size */
    bool is_polygon;     /* packed as a mesh, so its rectangle may hold parts of its neighbours */
} gf_atlas_frame;

typedef struct gf_atlas {
    const char *texture;    /* parse: as the file names it, or NULL. load: the path of a file that exists */
    gf_atlas_frame *frames; /* in file order, then one for each alias */
    size_t frame_count;
} gf_atlas;

gf_status gf_atlas_parse(gf_arena *arena, const void *data, size_t size, gf_atlas *out, gf_error *error);

/* A sheet that names no texture uses the .png of its own name, as in the engine. */
gf_status gf_atlas_load(gf_arena *arena, const char *path, gf_atlas *out, gf_error *error);

/* The error, which has no file or place, suggests the nearest name. A polygon frame is refused. */
gf_status gf_atlas_find(const gf_atlas *atlas, const char *name, const gf_atlas_frame **out, gf_error *error);

#endif
