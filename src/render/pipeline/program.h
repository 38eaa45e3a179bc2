/* The general kernel: any fragment shader, under any state. */
#ifndef GF_RENDER_PIPELINE_PROGRAM_H
#define GF_RENDER_PIPELINE_PROGRAM_H

#include "render/pipeline/deep.h"
#include "render/pipeline/pipeline.h"

/* A queued draw's shader, and all that it reads but the vertices. */
typedef struct gf_program {
    gf_shader *shader;
    const gf_sampler *samplers;
    const gf_interpolation *interpolations; /* NULL for smooth */
    size_t varying_count;
    bool has_point_coord;
    bool needs_quads; /* for derivatives, or to choose a level or a filter */
    int target_height;
    const gf_pipeline_watch *watch; /* if one wants to be told of texels */
    const gf_deep_target *deep;     /* NULL if it blends bytes */
} gf_program;

/* A vertex's varyings follow it in memory, as the draw gave them. */
static inline const float *gf_varyings_of(const gf_vertex_slot *vertex)
{
    return (const float *)(vertex + 1);
}

static inline uint32_t gf_varying_bits(const gf_vertex_slot *vertex, size_t slot)
{
    uint32_t bits;
    memcpy(&bits, gf_varyings_of(vertex) + slot, sizeof bits);
    return bits;
}

/* Such a varying has exactly that value all over the triangle. */
static inline bool gf_is_constant(const gf_vertex_slot *const corners[3], size_t slot)
{
    uint32_t bits = gf_varying_bits(corners[0], slot);
    return bits == gf_varying_bits(corners[1], slot) && bits == gf_varying_bits(corners[2], slot);
}

/* One thread's. */
typedef struct gf_program_scratch {
    gf_shader_scratch scratch;
    const gf_shader *bound; /* set it to NULL whenever that shader may have been freed, or the scratch has grown */
    gf_isa isa;
    size_t endless_draw; /* the lowest number of a draw whose loops did not end, or SIZE_MAX */
} gf_program_scratch;

/* Draws triangles of one state, whose shader the scratch has room for. */
void gf_program_draw(gf_program_scratch *thread, gf_band *band, const gf_triangle *triangles, const uint32_t *order,
                     size_t count);

#endif
