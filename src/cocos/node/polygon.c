#include "cocos/node/polygon.h"

#include "base/limits.h"
#include "base/matrix.h"

static gf_status check(const gf_polygon *given, gf_error *error)
{
    if (!given->positions || !given->texcoords || !given->indices || given->index_count % 3 != 0 ||
        given->vertex_count > GF_MAX_VERTICES || given->index_count > GF_MAX_INDICES)
        return gf_fail(
            error, GF_ERROR_ARGUMENT,
            "a polygon needs positions, texcoords and three indices a triangle, within the limits of a draw");
    if (!gf_all_finite(&given->positions->x, 2 * given->vertex_count) ||
        !gf_all_finite(&given->texcoords->x, 2 * given->vertex_count))
        return gf_fail(error, GF_ERROR_ARGUMENT, "a polygon's positions and texcoords must be finite");
    for (size_t i = 0; i < given->index_count; i++)
        if (given->indices[i] >= given->vertex_count)
            return gf_fail(error, GF_ERROR_ARGUMENT, "index %zu of a polygon is %u, but there are %zu vertices", i,
                           given->indices[i], given->vertex_count);
    return GF_OK;
}

gf_status gf_polygon_create(const gf_vec2 *positions, const gf_vec2 *texcoords, size_t vertex_count,
                            const uint32_t *indices, size_t index_count, gf_polygon **out, gf_error *error)
{
    *out = NULL;
    const gf_polygon given = {1, {0}, vertex_count, index_count, positions, texcoords, indices};
    GF_TRY(check(&given, error));
    gf_polygon *polygon = gf_alloc(1, sizeof *polygon);
    if (!polygon)
        return gf_fail_memory(error);
    *polygon = given;
    polygon->positions = gf_arena_copy(&polygon->arena, positions, vertex_count, sizeof *positions);
    polygon->texcoords = gf_arena_copy(&polygon->arena, texcoords, vertex_count, sizeof *texcoords);
    polygon->indices = gf_arena_copy(&polygon->arena, indices, index_count, sizeof *indices);
    if (!polygon->positions || !polygon->texcoords || !polygon->indices) {
        gf_polygon_destroy(polygon);
        return gf_fail_memory(error);
    }
    *out = polygon;
    return GF_OK;
}

gf_polygon *gf_polygon_retain(const gf_polygon *polygon)
{
    gf_polygon *shared = (gf_polygon *)polygon;
    if (shared)
        atomic_fetch_add(&shared->ref_count, 1);
    return shared;
}

void gf_polygon_destroy(gf_polygon *polygon)
{
    if (!polygon || atomic_fetch_sub(&polygon->ref_count, 1) > 1)
        return;
    gf_arena_free(&polygon->arena);
    gf_free(polygon);
}
