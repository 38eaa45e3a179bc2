#include "raster/clip.h"

static float along(float from, float to, float part)
{
    return from + (to - from) * part;
}

static gf_clip_vertex between(const gf_clip_vertex *a, const gf_clip_vertex *b, float part)
{
    gf_clip_vertex vertex = {
        .position = {along(a->position.x, b->position.x, part), along(a->position.y, b->position.y, part),
                     along(a->position.z, b->position.z, part), along(a->position.w, b->position.w, part)},
        .texcoord = {along(a->texcoord.x, b->texcoord.x, part), along(a->texcoord.y, b->texcoord.y, part)},
    };
    for (int i = 0; i < 4; i++)
        vertex.color[i] = along(a->color[i], b->color[i], part);
    return vertex;
}

/* Measured from the end nearer the plane, so that both triangles on an edge find the very same point. */
static gf_clip_vertex crossing(const gf_clip_vertex *in, float in_distance, const gf_clip_vertex *out,
                               float out_distance)
{
    if (in_distance <= -out_distance)
        return between(in, out, in_distance / (in_distance - out_distance));
    return between(out, in, out_distance / (out_distance - in_distance));
}

static void cut(gf_polygon *polygon, int plane)
{
    gf_polygon_corner kept[GF_MOST_CORNERS];
    int count = 0;
    for (int i = 0; i < polygon->count; i++) {
        const gf_clip_vertex *start = &polygon->corners[i].vertex;
        const gf_clip_vertex *end = &polygon->corners[i + 1 < polygon->count ? i + 1 : 0].vertex;
        float from = gf_clip_distance(start->position, plane), to = gf_clip_distance(end->position, plane);
        bool starts_inside = from >= 0, ends_inside = to >= 0;
        if (starts_inside)
            kept[count++] = polygon->corners[i];
        if (starts_inside != ends_inside)
            kept[count++] = (gf_polygon_corner){
                starts_inside ? crossing(start, from, end, to) : crossing(end, to, start, from), GF_CUT_CORNER};
    }
    polygon->count = count;
    memcpy(polygon->corners, kept, (size_t)count * sizeof *kept);
}

void gf_clip(gf_polygon *polygon, int planes)
{
    for (int plane = 0; plane < GF_CLIP_PLANES && polygon->count >= 3; plane++)
        if (planes & (1 << plane))
            cut(polygon, plane);
}
