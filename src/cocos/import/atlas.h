/* Cocos sprite sheets: .plist files of formats 0 to 3. Everything lives in the caller's arena. */
#ifndef GF_COCOS_IMPORT_ATLAS_H
#define GF_COCOS_IMPORT_ATLAS_H

#include "base/error.h"
#include "base/memory.h"
#include "base/words.h"
#include "file/codec/texture/texels.h"

typedef struct gf_atlas_polygon {
    size_t vertex_count, index_count;
    const int *positions; /* x and y for each vertex, from the top left of the untrimmed frame */
    const int *texels;    /* likewise, from that of the sheet */
    const int *indices;
    struct gf_polygon *made; /* for the caller to keep what it makes of this */
} gf_atlas_polygon;

/* All in pixels. */
typedef struct gf_atlas_frame {
    const char *name;
    gf_rect rect;              /* x and y from the sheet's top left; the size is the sprite's own, before any turn */
    bool rotated;              /* it lies turned 90 degrees clockwise, so it covers rect.height by rect.width there */
    gf_vec2 offset;            /* from the untrimmed picture's centre to the trimmed one's, y up */
    gf_vec2 source_size;       /* before trimming */
    bool has_anchor;           /* a pivot from TexturePacker, which 3.17 makes the sprite's anchor */
    gf_vec2 anchor;            /* as a share of source_size */
    gf_atlas_polygon *polygon; /* if it is packed as one, its rectangle may hold parts of its neighbours */
} gf_atlas_frame;

typedef struct gf_atlas {
    const char *texture;          /* as the file names it, or NULL */
    gf_vec2 size;                 /* that it states for the texture, or 0 */
    gf_texel_format pixel_format; /* that it asks for, if the engine knows it; else RGBA8888 */
    gf_atlas_frame *frames;       /* in file order, then one for each alias */
    size_t frame_count;
    gf_name_entry *by_name;
} gf_atlas;

gf_status gf_atlas_parse(gf_arena *arena, const void *data, size_t size, gf_atlas *out, gf_error *error);

gf_status gf_atlas_load(gf_arena *arena, const char *path, gf_atlas *out, gf_error *error);

/* The path of the texture of the sheet at `path`. One that names none has the .png of its own name, as in the engine.
 */
gf_status gf_atlas_find_texture(gf_arena *arena, const char *path, const gf_atlas *atlas, const char **out,
                                gf_error *error);

/* The error, which has no file or place, suggests the nearest name. */
gf_status gf_atlas_find(const gf_atlas *atlas, const char *name, const gf_atlas_frame **out, gf_error *error);

#endif
