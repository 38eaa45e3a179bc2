/* A compiled shader: scalar operations, each done for 64 vertices or pixels at once. game/glsl makes one from text.
 *
 * A shader never changes, so threads may share it. Every instruction set gives the same bits, but for a NaN's in a
 * fragment's outputs, and no pixel depends on any outside its quad. Call all of this in the exact float mode. */
#ifndef GF_RENDER_SHADER_SHADER_H
#define GF_RENDER_SHADER_SHADER_H

#include "base/error.h"

/* Each 8 lanes are a block of 4x2 pixels, row by row: in its quad, a lane's neighbours are lane ^ 1 and lane ^ 4. */
enum { GF_SHADER_LANES = 64 };

typedef union gf_lanes {
    _Alignas(64) float f[GF_SHADER_LANES];
    int32_t i[GF_SHADER_LANES];
    uint32_t u[GF_SHADER_LANES];
} gf_lanes;

/* Inputs and outputs are scalars, named by slots. Below these come a vertex shader's attributes, four slots to each,
 * and the varyings, which have the same slots in both stages. */
enum { GF_MAX_VARYINGS = 128, GF_MAX_SAMPLERS = 32, GF_MAX_DRAW_BUFFERS = 8 };
enum {
    GF_IN_FRAG_COORD = GF_MAX_VARYINGS, /* x, y, z, 1/w, as GL has them */
    GF_IN_POINT_COORD = GF_IN_FRAG_COORD + 4,
    GF_IN_FRONT_FACING = GF_IN_POINT_COORD + 2, /* an integer: 0 for a back face */
    GF_IN_VERTEX_ID,                            /* integers */
    GF_IN_INSTANCE_ID,
    GF_SHADER_INPUTS
};
enum {
    GF_OUT_POSITION = GF_MAX_VARYINGS,
    GF_OUT_POINT_SIZE = GF_OUT_POSITION + 4,
    GF_OUT_DEPTH,
    GF_OUT_COLOR, /* four for each draw buffer; not clamped */
    GF_SHADER_OUTPUTS = GF_OUT_COLOR + 4 * GF_MAX_DRAW_BUFFERS
};

typedef struct gf_shader gf_shader;

typedef struct gf_shader_info {
    const uint8_t *inputs; /* the slots that it reads, in order */
    size_t input_count;
    uint32_t samplers; /* a bit for each that it uses */
    bool discards, writes_depth, writes_point_size;
    bool has_derivatives; /* dFdx and its kin. Whether a lookup needs whole quads is for the caller to know. */
    bool has_loops;       /* only then can a run fail */
    size_t operations;
} gf_shader_info;

const gf_shader_info *gf_shader_describe(const gf_shader *shader);
bool gf_shader_reads_facing(const gf_shader *shader);

/* Sets the flag of each uniform word that it reads. */
void gf_shader_mark_uniforms(const gf_shader *shader, bool *is_read);

gf_shader *gf_shader_retain(gf_shader *shader);
void gf_shader_release(gf_shader *shader);

/* Texture lookups, which the caller does. */

typedef enum gf_lookup_kind {
    GF_LOOKUP_IMPLICIT, /* the level comes from the differences in each quad, plus `lod` if that is not NULL */
    GF_LOOKUP_LOD,      /* at level `lod`; every lookup of a vertex shader is this or a later kind */
    GF_LOOKUP_GRADIENT,
    GF_LOOKUP_FETCH, /* texelFetch: `coord` and `lod` are integers, and may be out of range */
    GF_LOOKUP_SIZE,  /* textureSize: `lod` and the first three results are integers */
} gf_lookup_kind;

typedef struct gf_lookup {
    gf_lookup_kind kind;
    int sampler;
    const gf_lanes *coord[3]; /* already divided by q; the third is NULL in a plain 2D or rectangle sampler */
    const gf_lanes *lod, *dx[3], *dy[3];
    int offset[2];       /* in texels */
    uint64_t lanes;      /* whole quads whose results matter. The others hold any bits, and may be given any. */
    unsigned channels;   /* a bit for each result that is read */
    gf_lanes *result[4]; /* never NULL, and apart from the arguments. A byte b is (float)b * GF_BYTE_TO_FLOAT. */
} gf_lookup;

#define GF_BYTE_TO_FLOAT (1.0f / 255.0f)

typedef void gf_sample_function(void *context, const gf_lookup *lookup);

/* Running. */

/* One thread's registers. Zero is an empty one. */
typedef struct gf_shader_scratch {
    gf_lanes *inputs[GF_SHADER_INPUTS];         /* after binding: where to put each input that the shader reads */
    const gf_lanes *outputs[GF_SHADER_OUTPUTS]; /* after binding: where a run leaves each; NULL if never written */

    gf_sample_function *sample; /* these three are the caller's to set */
    void *context;
    bool rows_go_down; /* a quad's second row has the lower gl_FragCoord.y */

    /* Private. */
    const gf_shader *shader;
    const uint32_t *uniforms;
    gf_lanes *registers;
    size_t capacity;
    const struct gf_shader_kernels *kernels;
} gf_shader_scratch;

/* Makes room, so that binding this shader cannot fail. */
gf_status gf_shader_scratch_reserve(gf_shader_scratch *scratch, const gf_shader *shader, gf_error *error);
void gf_shader_scratch_free(gf_shader_scratch *scratch);

/* Readies a reserved scratch for any number of runs, in about the time of one. `isa` is a resolved one. `uniforms`
 * must outlast the runs, and is NULL for a specialised shader. */
void gf_shader_bind(gf_shader_scratch *scratch, const gf_shader *shader, const uint32_t *uniforms, gf_isa isa);

/* Runs the lanes of *lanes, and clears the bits of those that discard. A run leaves the inputs as they were. For
 * derivatives and mipmaps, give whole quads. Returns false if a lane's loops pass GF_MAX_SHADER_LOOPS turns in all. */
bool gf_shader_run(gf_shader_scratch *scratch, uint64_t *lanes);

/* Specialising. */

/* An antialiased point or line has its alpha scaled by how much of a pixel it covers. Four more varyings say that: the
 * pixels from its middle along two axes, and along each, the distance at which it has faded out. */
typedef enum gf_antialiasing { GF_ANTIALIASING_NONE, GF_ANTIALIASING_POINT, GF_ANTIALIASING_LINE } gf_antialiasing;

typedef struct gf_shader_constants {
    const uint32_t *uniforms;
    uint32_t solid; /* a bit for each sampler that gives one colour everywhere, as a 1x1 texture does */
    float colors[GF_MAX_SAMPLERS][4]; /* of those */
    int draw_buffer;                  /* whose colour becomes the first; the others are dropped */
    gf_antialiasing antialiasing;
    uint32_t coverage_slot; /* the first of those four varyings */
} gf_shader_constants;

/* Working memory, and the latest results. Zero is an empty one. It is for one thread. */
typedef struct gf_shader_cache {
    struct gf_shader_cache_state *state;
} gf_shader_cache;

/* A shader with these constants folded in, which keeps no pointer to them. The caller releases *out. */
gf_status gf_shader_specialize(gf_shader_cache *cache, gf_shader *shader, const gf_shader_constants *constants,
                               gf_shader **out, gf_error *error);
void gf_shader_cache_free(gf_shader_cache *cache);

/* Fast forms. */

/* texel * (varying * factor), or with `factor_last`, (texel * varying) * factor. What is absent counts as 1. */
typedef struct gf_form_channel {
    int texel;   /* a channel of the lookup, or -1 */
    int varying; /* a slot, or -1 */
    float factor;
    bool factor_last;
} gf_form_channel;

typedef struct gf_shader_form {
    int sampler; /* of its one lookup, which is 2D and implicit, with no bias or offset; or -1 */
    int u, v;    /* the varyings that are that lookup's coordinates */
    gf_form_channel channels[4];
} gf_shader_form;

/* NULL unless the first colour is such a product, and the shader neither discards nor writes depth. */
const gf_shader_form *gf_shader_fast_form(const gf_shader *shader);

#endif
