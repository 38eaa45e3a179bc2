/* From the state to the pipeline: draws, clears and copies. */
#ifndef GF_GAME_STATE_DRAW_DRAW_H
#define GF_GAME_STATE_DRAW_DRAW_H

#include "game/state/context.h"
#include "game/state/history.h"

/* targets.c */

/* The surfaces of a framebuffer; any may be NULL. */
typedef struct gf_attached {
    gf_gl_surface *colors[GF_MAX_DRAW_BUFFERS], *depth, *stencil;
    const char *unsupported;
    bool has_scissor; /* for drawing: GL's own, cut down to the area that the attachments have in common */
    gf_viewport scissor;
} gf_attached;

/* Turns the test on. */
void gf_narrow_scissor(bool *has_scissor, gf_viewport *scissor, gf_viewport within);

/* False if it is incomplete, so that GL would reject the call. For reading, only the first colour is set. */
bool gf_attached_for_drawing(const gf_context *context, gf_attached *out);
bool gf_attached_for_reading(const gf_context *context, gf_attached *out);

/* The tables, if draws and blits convert this surface's colours; or NULL. `window` is its own, if it has one. */
const gf_srgb *gf_srgb_of(const gf_machine *machine, const gf_gl_surface *color, const gf_drawable *window);

/* Makes the pixels of a colour surface and a depth and stencil one, either of which may be NULL. */
gf_status gf_make_target(gf_machine *machine, gf_gl_surface *color, gf_gl_surface *depth, gf_framebuffer *out,
                         gf_error *error);

/* Calls the hook, if there is one. The caller fills in the kind, the target, and what belongs to the kind. */
gf_status gf_report_drawn(gf_machine *machine, gf_drawn *drawn, gf_error *error);

typedef struct gf_clear_values {
    uint32_t mask;         /* GL's bits */
    unsigned draw_buffers; /* a bit for each whose colour is cleared */
    const float *color;
    float depth;
    uint8_t stencil;
} gf_clear_values;

gf_status gf_machine_clear(gf_machine *machine, const gf_clear_values *values, gf_error *error);

static inline gf_color gf_color_of_floats(const float rgba[4])
{
    return (gf_color){gf_unit_to_byte(rgba[0]), gf_unit_to_byte(rgba[1]), gf_unit_to_byte(rgba[2]),
                      gf_unit_to_byte(rgba[3])};
}

/* copy.c */

#define GF_DEPTH_BITS 0x00FFFFFFu

/* As x and y. The end may come before the start, which mirrors the copy. */
typedef struct gf_corners {
    int64_t start[2], end[2];
} gf_corners;

typedef struct gf_copy {
    gf_corners from, to;
    const gf_viewport *scissor; /* or NULL */
    bool is_linear;
    bool decodes, encodes; /* sRGB */
    uint32_t bits;         /* of a depth buffer's words */
    const char *unsupported;
} gf_copy;

/* Does nothing if either surface is NULL. */
gf_status gf_copy_pixels(gf_machine *machine, const gf_copy *copy, gf_gl_surface *from, gf_gl_surface *to,
                         gf_error *error);

/* precision.c */

/* The pixels of a target of that size that some of a draw's triangles may cover. Its `top` is the lowest y. */
gf_box gf_draw_bounds(const gf_draw_call *draw, int width, int height);

/* As gf_pipeline_draw, but for what the format of `color`, which may be NULL, would keep. */
gf_status gf_draw_at_precision(gf_machine *machine, gf_gl_surface *color, const gf_framebuffer *target,
                               const gf_draw_call *draw, gf_error *error);

/* draw.c */

typedef struct gf_draw_request {
    uint32_t mode;
    int count, instances;
    int first; /* the first vertex, or what is added to each index */
    const gf_array *arrays;

    const uint8_t *indices; /* or NULL */
    size_t index_size, indices_present;
    const gf_error *index_refusal;
} gf_draw_request;

gf_status gf_machine_draw(gf_machine *machine, const gf_draw_request *request, gf_error *error);

typedef struct gf_numbers {
    uint32_t *items;
    size_t count, capacity;
} gf_numbers;

typedef struct gf_floats {
    float *items;
    size_t capacity;
} gf_floats;

/* The draw that is under way, and memory that is kept from one draw to the next. */
typedef struct gf_draw_scratch {
    gf_program_object *program;
    const uint32_t *words;
    gf_numbers overridden;

    gf_sampler samplers[GF_MAX_SAMPLERS];
    struct {
        gf_image **items;
        size_t capacity;
    } images[GF_MAX_SAMPLERS];
    gf_drawn_texture textures[GF_MAX_SAMPLERS];
    gf_shader_cache cache;
    gf_shader_scratch registers;

    /* The vertices to shade are those of `sources`, or if that is empty, `vertex_count` in a row from `first_source`.
     */
    gf_numbers sources;
    uint32_t first_source;
    size_t vertex_count;
    gf_numbers order; /* the shaded vertices as the draw names them, with GF_RESTART between runs */
    gf_numbers assembled;
    const uint32_t *corners; /* of the points, lines or triangles; NULL if they are triangles in order */
    size_t corner_count;

    gf_floats vertices; /* as gf_draw_call has them; a point's size follows its varyings */
    size_t stride;
    gf_floats expanded;      /* the four corners of each point or line */
    gf_numbers quad_corners; /* their triangles' */
    bool has_outlines;       /* in place of its polygons */
    gf_antialiasing antialiasing;
    gf_interpolation interpolations[GF_MAX_VARYINGS]; /* with those of the coverage's varyings */

    gf_depth_buffer *spare_depth; /* see spare_depth.c */
    int spare_bands[2];           /* the first that has been copied, and the one after the last */
} gf_draw_scratch;

#define GF_RESTART UINT32_MAX

/* As it was shaded. */
static inline const float *gf_vertex_at(const gf_draw_scratch *scratch, size_t corner)
{
    return scratch->vertices.items + (scratch->corners ? scratch->corners[corner] : corner) * scratch->stride;
}

void gf_draw_scratch_destroy(gf_draw_scratch *scratch);

/* spare_depth.c */

/* Gives the target a spare depth buffer. Before each draw into it, copy what that may reach of the real one. */
gf_status gf_use_spare_depth(gf_machine *machine, gf_framebuffer *target, gf_error *error);
void gf_fill_spare_depth(gf_draw_scratch *scratch, const gf_depth_buffer *real, const gf_draw_call *draw);

/* outlines.c */

/* Sets whether the scratch has outlines, and refuses what else the polygon modes may ask for. */
gf_status gf_choose_outlines(gf_machine *machine, size_t corners, gf_error *error);

/* A bit for each edge of one of the scratch's triangles that is drawn, from the one that leaves its first corner. */
unsigned gf_outline_of(const gf_machine *machine, uint32_t mode, const gf_draw_call *draw, size_t triangle);

/* program.c */

/* Sets the scratch's program, which is NULL if GL would draw nothing. Adds GF_USES_FIXED_ bits to *uses. */
gf_status gf_choose_program(gf_machine *machine, size_t corners, const gf_gl_surface *target, unsigned *uses,
                            gf_error *error);

/* Whether the name of one of its varyings begins so. */
bool gf_has_varying(const gf_machine *machine, const char *name);

/* Sets the scratch's words: the game's uniforms, with the built-in ones, the blocks and the overrides. */
gf_status gf_gather_uniforms(gf_machine *machine, gf_error *error);

/* The identity, if it has no inverse. */
gf_mat4 gf_inverted_matrix(const gf_mat4 *matrix);

/* built_ins.c */

/* Writes the `count` floats of one element of a built-in uniform. False if it is a matrix, or unknown. */
bool gf_find_built_in(const gf_context *context, const char *name, int element, float *out, size_t count);

/* fixed.c */

/* For a draw with no program, whose primitives have so many corners. The target may be NULL. The program lasts until
 * the next such draw. */
gf_status gf_fixed_program_for(gf_machine *machine, size_t corners, const gf_gl_surface *target,
                               gf_program_object **out, gf_error *error);
void gf_fill_fixed_uniforms(const gf_context *context, const gf_glsl_program *program, uint32_t *words);

/* samplers.c */

/* The base format that fixed function sees in the texture that is bound there, or 0 if that texture is incomplete. */
uint32_t gf_fixed_format(const gf_context *context, int unit, gf_texture_kind kind, bool *compares);

/* The base level of the texture of one of the program's samplers, or NULL if that texture is incomplete. */
gf_gl_surface *gf_sampled_base(const gf_machine *machine, size_t index);

/* Finds the samplers that give one colour everywhere, and fills the scratch's `textures`. */
void gf_find_constant_samplers(gf_machine *machine, gf_shader_constants *constants);

/* Fills the scratch's samplers that have a bit in `used`. With `flush`, their pixels may be read at once. */
gf_status gf_prepare_samplers(gf_machine *machine, uint32_t used, bool flush, gf_error *error);

/* Refuses samplers of two types that share a unit. */
gf_status gf_check_sampler_units(gf_machine *machine, gf_error *error);

/* primitives.c */

/* 1 for points, 2 for lines, 3 for triangles, and 0 for any other mode. */
size_t gf_corners_of_mode(uint32_t mode);

bool gf_has_flat_varyings(const gf_machine *machine);

/* Chooses the vertices to shade, and lists the primitives' corners, each with its provoking vertex last. */
gf_status gf_assemble(gf_machine *machine, const gf_draw_request *request, gf_error *error);

/* Once the vertices are shaded, may cut the draw's quads along their other diagonals. */
void gf_choose_diagonals(gf_machine *machine, const gf_draw_request *request);

/* vertices.c */

/* In bytes; 0 for a type that GL rejects. */
size_t gf_array_element_size(const gf_array *array);

gf_status gf_reserve_floats(gf_machine *machine, gf_floats *floats, size_t count, gf_error *error);
gf_status gf_shade_vertices(gf_machine *machine, const gf_draw_request *request, int instance, gf_error *error);

/* lines.c: each points the draw at triangles that cover the pixels of its points or lines. */
/* Sets the scratch's antialiasing, for primitives of so many corners. */
gf_status gf_choose_antialiasing(gf_machine *machine, size_t corners, gf_error *error);

/* For the edges of the polygons that are not culled. `mode` is the draw's. */
gf_status gf_expand_outlines(gf_machine *machine, uint32_t mode, gf_draw_call *draw, gf_error *error);

gf_status gf_expand_points(gf_machine *machine, gf_draw_call *draw, gf_error *error);
gf_status gf_expand_lines(gf_machine *machine, gf_draw_call *draw, gf_error *error);

/* It may be under 1, though the point is then drawn as if it were 1. */
float gf_point_size(const gf_machine *machine, const gf_draw_call *draw, const float *vertex);
float gf_line_width(const gf_context *context);

/* describe.c: adds the shaded vertices to the history, as primitives of so many corners. Either surface may be NULL. */
gf_status gf_describe_draw(gf_machine *machine, const gf_draw_call *draw, size_t corners, gf_gl_surface *color,
                           gf_gl_surface *depth, gf_error *error);

#endif
