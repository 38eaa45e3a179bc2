/* The inner loops of a draw with a fragment shader: one table for each instruction set, all giving the scalar bytes.
 * Each works on the 64 lanes of a shader's run, and a mask has a bit for each lane. */
#ifndef GF_RENDER_PIPELINE_STAGES_H
#define GF_RENDER_PIPELINE_STAGES_H

#include "render/pipeline/texture.h"
#include "render/raster/kernels.h"

enum { GF_BLOCK_LANES = 8, GF_PACKET_BLOCKS = GF_SHADER_LANES / GF_BLOCK_LANES };

/* Blocks of 4x2 pixels that are shaded together, in order. They may be of several triangles, and in the same place,
 * though an odd block is never in the place of the one before it. */
typedef struct gf_packet {
    gf_lanes z;                                            /* set only if it is tested, or the stages are scalar */
    int columns[GF_PACKET_BLOCKS], rows[GF_PACKET_BLOCKS]; /* of each block's first pixel */
    uint32_t triangles[GF_PACKET_BLOCKS];
    uint64_t covered;
    const gf_band *band;
} gf_packet;

static inline int gf_column_of(const gf_packet *packet, size_t lane)
{
    return packet->columns[lane / GF_BLOCK_LANES] + (int)(lane % 4);
}

static inline int gf_row_of(const gf_packet *packet, size_t lane)
{
    return packet->rows[lane / GF_BLOCK_LANES] + (int)(lane / 4 % 2);
}

/* A triangle has a plane for each varying, by slot; for gl_PointCoord, after those; and for these. */
enum {
    GF_PLANE_X = GF_MAX_VARYINGS + 4,
    GF_PLANE_Y,
    GF_PLANE_Z,
    GF_PLANE_Q,
    GF_PLANE_FACING,
    GF_PLANE_ZERO,
    GF_PLANE_COUNT
};

typedef struct gf_input_planes {
    float per_column[GF_PLANE_COUNT], per_row[GF_PLANE_COUNT], origin[GF_PLANE_COUNT];
    int32_t is_linear[GF_PLANE_COUNT];   /* all ones; or 0 for a plane of the value times q */
    int32_t is_constant[GF_PLANE_COUNT]; /* all ones, if the value is `bits` everywhere */
    uint32_t bits[GF_PLANE_COUNT];
} gf_input_planes;

static inline gf_plane gf_input_plane(const gf_input_planes *planes, size_t index)
{
    return (gf_plane){planes->per_column[index], planes->per_row[index], planes->origin[index]};
}

/* One of a shader's inputs. */
typedef struct gf_interpolant {
    size_t plane;
    gf_lanes *to;
} gf_interpolant;

/* A pixel is inside an edge if per_column * column + per_row * row + origin >= 0. */
typedef struct gf_small_edges {
    int32_t per_column[3], per_row[3], origin[3];
} gf_small_edges;

/* What a shader made of a packet. */
typedef struct gf_shaded {
    const gf_lanes *color[4], *z;
    uint64_t kept;  /* covered, and neither discarded nor failed */
    bool is_tested; /* for depth and stencil, already */
} gf_shaded;

struct gf_deep_target;

typedef struct gf_stages {
    /* The pixels of each square of 4x4 that are inside all three edges, row by row. NULL in the scalar table. */
    void (*cover)(const gf_small_edges *edges, int across, int down, uint16_t *masks);

    /* Leaves the other lanes as they are. */
    void (*interpolate)(const gf_packet *packet, const gf_input_planes *planes, const gf_interpolant *inputs,
                        size_t count, uint64_t lanes);

    /* The depth and stencil tests, ahead of the shader. Gives the lanes that pass. NULL in the scalar table. */
    uint64_t (*test)(const gf_draw_state *state, const gf_packet *packet);

    /* The tests that remain, and blending. Only the scalar table tells the band's watch. */
    void (*write)(const gf_draw_state *state, const gf_packet *packet, const gf_shaded *shaded);

    /* These three hold a gf_color in each lane of `texels`. Sampling leaves the other lanes as they are. */
    void (*sample)(const gf_texture *texture, const gf_lanes *u, const gf_lanes *v, uint64_t lanes, gf_lanes *texels);
    void (*mix)(gf_lanes *texels, const gf_lanes *others, const gf_lanes *weights, uint64_t lanes);
    void (*unpack)(const gf_lanes *texels, unsigned channel, uint64_t lanes, gf_lanes *result);

    /* The same for images with floats, whose `texels` are a channel each. Sampling leaves out the lanes that are near
     * an edge, and gives those; it is NULL in the scalar table. */
    void (*write_deep)(const struct gf_deep_target *target, const gf_draw_state *state, const gf_packet *packet,
                       const gf_shaded *shaded);
    uint64_t (*sample_deep)(const gf_image *image, bool nearest, const gf_lanes *u, const gf_lanes *v, uint64_t lanes,
                            gf_lanes texels[4]);
    void (*mix_deep)(gf_lanes texels[4], const gf_lanes others[4], const gf_lanes *weights, uint64_t lanes);
} gf_stages;

/* A build has only those of its own kind of processor. */
extern const gf_stages gf_stages_scalar, gf_stages_avx2, gf_stages_avx512, gf_stages_neon;

const gf_stages *gf_stages_for(gf_isa isa);

#define GF_EACH_LANE(lane, lanes)                                                                                      \
    for (uint64_t lane##_left = (lanes), lane; lane##_left && ((lane) = (uint64_t)__builtin_ctzll(lane##_left), true); \
         lane##_left &= lane##_left - 1)

static inline gf_color gf_color_in_lane(const gf_lanes *texels, size_t lane)
{
    gf_color color;
    memcpy(&color, &texels->u[lane], sizeof color);
    return color;
}

static inline void gf_put_in_lane(gf_lanes *texels, size_t lane, gf_color color)
{
    memcpy(&texels->u[lane], &color, sizeof color);
}

#endif
