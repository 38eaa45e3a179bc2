/* The inside of the state machine. calls/ changes this state, and draw/ draws by it.
 *
 * A call that GL rejects with an error does nothing, so its handler returns GF_OK and leaves the state alone. */
#ifndef GF_GAME_STATE_CONTEXT_H
#define GF_GAME_STATE_CONTEXT_H

#include "base/buffer.h"
#include "base/matrix.h"
#include "game/state/fixed.h"
#include "game/state/numbers.h"
#include "game/state/objects.h"
#include "game/state/surface.h"

/* Only for their constants: nothing here calls GL. */
#include <GL/gl.h>
#include <GL/glext.h>
#define GL_HALF_FLOAT_OES 0x8D61

/* Objects. */

typedef struct gf_buffer_object {
    gf_object object;
    uint8_t *bytes;
    size_t size;
    bool is_immutable;
    gf_error *refusal;             /* why its bytes are unknown */
    struct gf_buffer_object *copy; /* of its present bytes, which display lists share; or NULL */

    /* While it is mapped: where the game sees which of its bytes. */
    uint64_t map_address;
    size_t map_offset, map_size;
    struct gf_buffer_object *next_mapped;
} gf_buffer_object;

/* GL's own values. */
typedef struct gf_sampling {
    uint32_t min_filter, mag_filter, wrap_s, wrap_t, wrap_r, compare_mode, compare_func;
    float min_lod, max_lod, lod_bias;
    float border[4];
    bool skips_decode, is_anisotropic;
} gf_sampling;

typedef struct gf_sampler_object {
    gf_object object;
    gf_sampling sampling;
} gf_sampler_object;

typedef enum gf_texture_kind {
    GF_TEXTURE_2D,
    GF_TEXTURE_CUBE,
    GF_TEXTURE_RECTANGLE,
    GF_TEXTURE_3D,
    GF_TEXTURE_ARRAY,
    GF_TEXTURE_OTHER, /* 1D and the rest, which hold nothing here */
    GF_TEXTURE_KINDS
} gf_texture_kind;

/* A renderbuffer is one too, with a single surface. */
typedef struct gf_texture_object {
    gf_object object;
    gf_texture_kind kind;
    bool has_kind, is_immutable, generates_mipmaps;
    gf_gl_surface **surfaces[GF_MAX_LEVELS]; /* each level's faces or layers; there is room for at least six */
    int layer_counts[GF_MAX_LEVELS];         /* of a 3D or array texture */
    gf_gl_surface *faces[GF_MAX_LEVELS][GF_CUBE_FACES]; /* that room, while it is enough */
    gf_sampling sampling;
    int base_level, max_level;
    gf_swizzle swizzle[4];
    uint32_t depth_mode;
    const char *unsupported; /* why it cannot be used, or NULL */
} gf_texture_object;

static inline bool gf_has_layers(const gf_texture_object *texture)
{
    return texture->kind == GF_TEXTURE_3D || texture->kind == GF_TEXTURE_ARRAY;
}

static inline int gf_surface_count(const gf_texture_object *texture, int level)
{
    return gf_has_layers(texture) ? texture->layer_counts[level] : texture->kind == GF_TEXTURE_CUBE ? GF_CUBE_FACES : 1;
}

typedef struct gf_attachment {
    gf_texture_object *texture;
    int level, face; /* or layer */
    bool is_whole;   /* all its faces or layers are attached */
} gf_attachment;

enum { GF_ATTACH_DEPTH = GF_MAX_DRAW_BUFFERS, GF_ATTACH_STENCIL, GF_ATTACHMENTS };

typedef struct gf_framebuffer_object {
    gf_object object;
    gf_attachment attachments[GF_ATTACHMENTS];
    uint32_t draw_buffers[GF_MAX_DRAW_BUFFERS], read_buffer;
} gf_framebuffer_object;

/* The generic attributes come first. gl_Vertex is generic attribute 0, but has an array of its own as well. */
enum { GF_GENERIC_ATTRIBUTES = 16 };
enum {
    GF_ARRAY_VERTEX = GF_GENERIC_ATTRIBUTES,
    GF_ARRAY_NORMAL,
    GF_ARRAY_COLOR,
    GF_ARRAY_SECONDARY_COLOR,
    GF_ARRAY_FOG,
    GF_ARRAY_TEXCOORD,
    GF_ARRAYS = GF_ARRAY_TEXCOORD + GF_TEXCOORD_SETS
};

typedef struct gf_array {
    bool is_enabled, is_normalized, is_integer, is_bgra;
    int size;
    uint32_t type, divisor;
    size_t stride;
    uint64_t offset;
    gf_buffer_object *buffer; /* or a copy of the game's own memory; NULL if there is neither */
} gf_array;

typedef struct gf_vertex_array {
    gf_object object;
    gf_array arrays[GF_ARRAYS];
    gf_buffer_object *elements;
} gf_vertex_array;

/* Floats, or for an integer attribute, integers. */
typedef union gf_attribute_value {
    float f[4];
    uint32_t u[4];
} gf_attribute_value;

typedef struct gf_named_number {
    char *name;
    int number;
} gf_named_number;

typedef struct gf_named_numbers {
    gf_named_number *items;
    size_t count, capacity;
} gf_named_numbers;

typedef struct gf_uniform_location {
    const gf_glsl_uniform *uniform;
    int element;
    bool is_known; /* though its uniform may be one that no shader reads */
} gf_uniform_location;

/* What glLinkProgram made. It is compiled when it is first needed, since engines link much that they never use. */
typedef struct gf_executable {
    gf_arena arena;
    gf_glsl_sources sources;
    uint64_t hash;
    gf_named_number *bindings; /* of attributes, as they were at the link */
    size_t binding_count;

    bool is_linked, is_compiled;
    gf_error *refusal;
    gf_glsl_program *program;
    uint32_t *words;
    int *arrays;                                         /* for each attribute: its GF_ARRAY_ or location, or -1 */
    int *block_bindings;                                 /* for each block */
    gf_interpolation interpolations[2][GF_MAX_VARYINGS]; /* under GL_SMOOTH and GL_FLAT */
    bool has_built_in_uniforms, has_colors;

    gf_uniform_location *locations;
    size_t location_count, location_capacity;
    size_t names_placed; /* of the program's uniform_names */
} gf_executable;

enum { GF_MOST_ATTACHED = 16 };

/* Shaders and programs share their names. */
typedef struct gf_program_object {
    gf_object object;
    uint32_t stage; /* 0 for a program */

    char *text, *compiled_text;

    struct gf_program_object *attached[GF_MOST_ATTACHED];
    gf_named_numbers bindings, outputs, uniform_names, block_names; /* the last two are the driver's answers */
    bool is_deleted;
    gf_executable executable;
} gf_program_object;

/* Contexts. */

typedef struct gf_share_group {
    gf_object object;
    gf_table buffers, textures, renderbuffers, programs, samplers, lists;
} gf_share_group;

typedef struct gf_drawable {
    gf_object object;
    gf_gl_surface *color, *depth;
    bool has_front_draws, lacks_depth, lacks_stencil;
    bool is_srgb;                           /* as it asked of EGL; desktop GL takes any window so */
    int told_size[2];                       /* as the driver has given it to the game, until it is taken up; or zeros */
    bool is_begun;                          /* this frame has cleared it or drawn on it */
    bool has_corner_draws, has_other_draws; /* in this frame; a corner is a viewport at the origin that is too small */
} gf_drawable;

typedef struct gf_texture_unit {
    gf_texture_object *textures[GF_TEXTURE_KINDS]; /* NULL stands for the context's default */
    gf_sampler_object *sampler;
    unsigned enabled, generated; /* for fixed function: a bit for each kind, and for each of s, t, r and q */
    float lod_bias;
    bool replaces_coords;
} gf_texture_unit;

typedef struct gf_buffer_range {
    gf_buffer_object *buffer;
    uint64_t offset;
} gf_buffer_range;

enum { GF_TEXTURE_UNITS = 192, GF_UNIFORM_BINDINGS = 96, GF_FEEDBACK_BINDINGS = 4, GF_MATRIX_DEPTH = 32 };
enum { GF_FIXED_PROGRAMS = 64 };
enum { GF_MATRIX_MODELVIEW, GF_MATRIX_PROJECTION, GF_MATRIX_TEXTURE, GF_MATRICES = GF_MATRIX_TEXTURE + 8 };

typedef enum gf_buffer_target {
    GF_BIND_ARRAY,
    GF_BIND_UNIFORM,
    GF_BIND_PACK,
    GF_BIND_UNPACK,
    GF_BIND_COPY_READ,
    GF_BIND_COPY_WRITE,
    GF_BIND_FEEDBACK,
    GF_BIND_TEXTURE,
    GF_BIND_OTHER,
    GF_BUFFER_TARGETS
} gf_buffer_target;

/* What glEnable turns on. Those from GF_CAP_FIRST_REFUSED on are refused in some draws, or in all that they bear on. */
typedef enum gf_capability {
    GF_CAP_CULL_FACE,
    GF_CAP_DEPTH_TEST,
    GF_CAP_STENCIL_TEST,
    GF_CAP_SCISSOR_TEST,
    GF_CAP_ALPHA_TEST,
    GF_CAP_POLYGON_OFFSET,
    GF_CAP_PROGRAM_POINT_SIZE,
    GF_CAP_POINT_SPRITE,
    GF_CAP_SEAMLESS,
    GF_CAP_DISCARD,
    GF_CAP_RESTART,
    GF_CAP_FIXED_RESTART,
    GF_CAP_SRGB,
    GF_CAP_COLOR_MATERIAL,
    GF_CAP_NORMALIZE,
    GF_CAP_RESCALE_NORMAL,
    GF_CAP_POINT_SMOOTH,
    GF_CAP_LINE_SMOOTH,
    GF_CAP_LIGHT,
    GF_CAP_FIRST_REFUSED = GF_CAP_LIGHT + GF_LIGHTS,
    GF_CAP_LIGHTING = GF_CAP_FIRST_REFUSED,
    GF_CAP_FOG,
    GF_CAP_COLOR_SUM,
    GF_CAP_CLIP_PLANE,
} gf_capability;

/* What a draw is made of, for telling which refused capabilities matter to it. */
enum {
    GF_USES_POINTS = 1,
    GF_USES_LINES = 2,
    GF_USES_TRIANGLES = 4,
    GF_USES_FIXED_VERTEX = 8,
    GF_USES_FIXED_FRAGMENT = 16,
    GF_USES_COLORS = 32, /* gl_Color or gl_SecondaryColor, on triangles */
    GF_USES_PROGRAM = 64,
    GF_USES_LONE_VERTEX_SHADER = 128,
    GF_USES_LONE_FRAGMENT_SHADER = 256,
    GF_USES_OUTLINES = 512, /* of polygons */
};

typedef struct gf_unpack_state {
    int alignment, row_length, skip_rows, skip_pixels, image_height, skip_images;
    bool swaps_bytes;
} gf_unpack_state;

/* What the vertices before a glMaterial between glBegin and glEnd are lit with. */
typedef struct gf_earlier_materials {
    size_t end; /* the first vertex that has others */
    float materials[2][GF_MATERIAL_PARTS][4];
} gf_earlier_materials;

typedef struct gf_context {
    gf_object object;
    gf_share_group *shared;
    gf_table vertex_arrays, framebuffers;
    bool is_es, is_core, is_multisampled;
    gf_drawable *window, *read_window;

    uint64_t capabilities;
    gf_fixed_state fixed; /* its tests and blending count only if they are enabled, and its colour mask never */
    unsigned blending;    /* a bit for each draw buffer */
    uint8_t masked_channels[GF_MAX_DRAW_BUFFERS];
    const char *unsupported_blend[2]; /* what is wrong with its factors and with its equation, or NULL */
    gf_viewport viewport;
    float depth_near, depth_far, offset_factor, offset_units, line_width;
    float point_size, least_point_size, most_point_size;
    uint32_t cull_face, polygon_modes[2], restart_index;
    bool has_edge_flags; /* ever */
    bool front_is_clockwise, is_flat, first_vertex_provokes, sprites_go_up, attenuates_points;
    float alpha_reference, blend_color[4], clear_color[4], clear_depth;
    uint8_t clear_stencil;

    gf_buffer_object *buffers[GF_BUFFER_TARGETS];
    gf_buffer_range uniform_buffers[GF_UNIFORM_BINDINGS], feedback_buffers[GF_FEEDBACK_BINDINGS];
    gf_vertex_array *vertex_array, *default_vertex_array;
    gf_attribute_value current[GF_ARRAYS];
    int client_unit;
    bool is_in_begin;
    uint32_t begin_mode;
    gf_buffer begun; /* a copy of `current` for each vertex since glBegin */

    gf_texture_unit units[GF_TEXTURE_UNITS];
    gf_texture_object *default_textures[GF_TEXTURE_KINDS], *renderbuffer;
    int unit;
    gf_unpack_state unpack;
    unsigned pixel_transfers; /* a bit for each value of glPixelTransfer that is not GL's first */

    gf_framebuffer_object *draw_framebuffer, *read_framebuffer; /* NULL is the window */
    uint32_t window_draw_buffer, window_read_buffer;

    gf_program_object *program;
    struct gf_fixed_program *fixed_programs[GF_FIXED_PROGRAMS];
    gf_fixed_values values;
    float spot_cutoffs[GF_LIGHTS]; /* in degrees */
    gf_light_model light_model;
    gf_fog_model fog_model;
    gf_texture_env envs[GF_TEXCOORD_SETS];
    gf_buffer earlier_materials; /* since glBegin, as gf_earlier_materials in the order of their ends */
    bool has_set_q;              /* ever, to a texture coordinate other than 1 */
    gf_mat4 matrices[GF_MATRICES][GF_MATRIX_DEPTH];
    int matrix_depths[GF_MATRICES];
    uint32_t matrix_mode;

    struct gf_saved_state *saved, *saved_client; /* the tops of the attribute stacks */
    struct gf_display_list *open_list;
    bool only_compiles;
    uint32_t list_base;

    gf_buffer groups; /* as gf_drawn has them */
    size_t group_starts[64], group_count;
} gf_context;

typedef enum gf_warning {
    GF_WARN_READ_BACK,
    GF_WARN_QUERY,
    GF_WARN_SHRUNK,
    GF_WARN_SAMPLES,
    GF_WARN_ANISOTROPY,
    GF_WARN_COMPRESSION
} gf_warning;

struct gf_machine {
    gf_machine_options options;
    uint64_t surface_count; /* that have ever been made */
    gf_pipeline *pipeline;
    gf_srgb srgb;
    struct gf_draw_scratch *scratch;
    struct gf_history *history; /* NULL unless one is kept */

    gf_table contexts, windows, threads, multisampled_configs;
    uint64_t thread;
    gf_context *context; /* of that thread; never NULL in a handler that needs one */
    gf_drawable *shown;
    bool has_just_swapped, egl_gives_desktop_gl;

    const gf_gl_call *call;
    int frame;
    gf_error *unknown_call; /* the first, after which nothing can be drawn */
    unsigned warned;
    size_t list_depth, listed_calls; /* under the game's own call */

    gf_buffer_object *mapped;
    gf_gl_surface *dead_surfaces;
    uint64_t version;
    size_t bytes, object_count;
};

/* Fails with "<what> is not supported", at the current call. */
void gf_refusal_set(gf_machine *machine, gf_error *error, const char *format, ...) GF_PRINTF(3, 4);
#define gf_refuse(machine, error, ...) (gf_refusal_set(machine, error, __VA_ARGS__), (gf_status)GF_ERROR_UNAVAILABLE)

/* Gives an error the current frame and call as its place. */
void gf_machine_place(const gf_machine *machine, gf_error *error);

/* Keeps a copy of `error` in *slot, unless an earlier one is there. */
gf_status gf_keep_refusal(gf_error **slot, gf_error *error);

/* Stops the next draw, clear or swap. */
gf_status gf_refuse_later(gf_machine *machine, const char *what, gf_error *error);

/* Fails with the kept refusal, if it is not NULL. */
static inline gf_status gf_raise_refusal(const gf_error *refusal, gf_error *error)
{
    if (!refusal)
        return GF_OK;
    *error = *refusal;
    return GF_ERROR_UNAVAILABLE;
}

void gf_machine_warn(gf_machine *machine, gf_warning warning);

/* Counts memory against the limit. To give it back, subtract from machine->bytes. */
gf_status gf_machine_spend(gf_machine *machine, uint64_t bytes, gf_error *error);

static inline bool gf_is_enabled(const gf_context *context, gf_capability capability)
{
    return context->capabilities >> capability & 1;
}

static inline gf_texture_object *gf_bound_texture(const gf_context *context, int unit, gf_texture_kind kind)
{
    gf_texture_object *texture = context->units[unit].textures[kind];
    return texture ? texture : context->default_textures[kind];
}

static inline gf_mat4 *gf_top_matrix(gf_context *context, int which)
{
    return &context->matrices[which][context->matrix_depths[which]];
}

/* types.c */
extern const gf_object_type gf_buffer_type, gf_texture_type, gf_sampler_type, gf_framebuffer_type, gf_vertex_array_type,
    gf_program_type, gf_window_type, gf_context_type;

/* Makes the default objects of a new context. `other` is one that it shares objects with, or NULL. */
gf_status gf_context_complete(gf_context *context, gf_context *other, gf_error *error);
void gf_texture_set_kind(gf_texture_object *texture, gf_texture_kind kind);

/* Empties a level of a 3D or array texture, and makes room for so many layers. */
gf_status gf_texture_set_layers(gf_texture_object *texture, int level, int count, gf_error *error);
void gf_buffer_unmap(gf_buffer_object *buffer);

/* Its bytes, for changing. */
static inline uint8_t *gf_buffer_edit(gf_buffer_object *buffer)
{
    gf_object_bind(&buffer->copy, NULL);
    return buffer->bytes;
}

/* Replaces its bytes with a copy of `data`, followed by zeros. */
gf_status gf_buffer_store(gf_buffer_object *buffer, uint64_t size, const gf_gl_value *data, gf_error *error);
void gf_executable_free(gf_executable *executable);

/* capabilities.c */
void gf_capability_set(gf_context *context, uint32_t value, bool is_on);

/* The bits of those that glPopAttrib restores for these groups. */
uint64_t gf_capabilities_in(uint32_t groups);

/* Refuses a capability that is on, is not drawn, and matters to a draw of these GF_USES_ bits. */
gf_status gf_capabilities_check(gf_machine *machine, unsigned uses, gf_error *error);

/* executable.c */

/* Takes a copy of the text and the bindings. A failure to compile is kept as the executable's refusal. */
gf_status gf_executable_link(gf_program_object *program, const gf_glsl_sources *sources, gf_error *error);
gf_status gf_executable_compile(gf_program_object *program, gf_error *error);

/* What the driver's number means in a compiled program, or NULL if the game never asked for it. */
gf_status gf_executable_locate(gf_program_object *program, int location, const gf_uniform_location **out,
                               gf_error *error);

#endif
