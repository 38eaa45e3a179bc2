/* Compiles and links GLSL. docs/reference/glsl.md says what is accepted. */
#ifndef GF_GAME_GLSL_GLSL_H
#define GF_GAME_GLSL_GLSL_H

#include "base/memory.h"
#include "render/shader/shader.h"

typedef enum gf_glsl_base {
    GF_GLSL_FLOAT,
    GF_GLSL_INT,
    GF_GLSL_UINT,
    GF_GLSL_BOOL, /* any word but 0 is true */
    GF_GLSL_SAMPLER_2D,
    GF_GLSL_SAMPLER_CUBE,
    GF_GLSL_SAMPLER_RECT, /* its lookups' coordinates are in texels */
    GF_GLSL_SAMPLER_3D,
    GF_GLSL_SAMPLER_ARRAY,  /* 2D */
    GF_GLSL_SAMPLER_SHADOW, /* 2D; its lookups' third coordinate is compared with the depth */
    GF_GLSL_SAMPLER_OTHER,  /* may be declared, but a lookup is refused */
} gf_glsl_base;

/* A vertex shader's input. Column c's component r is slot + 4 * c + r. Built-in ones have GL's names: gl_Vertex,
 * gl_Normal, gl_Color, gl_SecondaryColor, gl_FogCoord, and gl_MultiTexCoord0 to 7. Only those in use are listed. */
typedef struct gf_glsl_attribute {
    const char *name;
    gf_glsl_base base;
    int rows, columns;
    int location; /* from `layout`, or -1 */
    int slot;
} gf_glsl_attribute;

/* A uniform. Structs, and arrays of them, are flattened ("lights[1].color"); an array of anything else is one entry,
 * named without "[0]". Its words are packed, column by column; a sampler's word is its texture unit. Built-in ones are
 * listed if the text uses them: "gl_ModelViewProjectionMatrix", "gl_TextureMatrix" (an array of 8), "gl_NormalMatrix",
 * "gl_ModelViewMatrixInverse", "gl_DepthRange.near" and so on. */
typedef struct gf_glsl_uniform {
    const char *name;
    gf_glsl_base base;
    int rows, columns;
    int count; /* 1 unless it is an array */
    bool is_array;
    size_t offset; /* in words */
    bool is_read;  /* it bears on what some stage gives; never so of a sampler */

    /* A block's member is read from the block's words, and its own are a packed copy of those at `places`. */
    const uint32_t *places; /* NULL outside a block */
} gf_glsl_uniform;

static inline size_t gf_uniform_words(const gf_glsl_uniform *uniform)
{
    return (size_t)uniform->rows * (size_t)uniform->columns * (size_t)uniform->count;
}

/* The samplers of both stages' lookups, by gf_lookup.sampler. */
typedef struct gf_glsl_sampler {
    const char *name;
    gf_glsl_base base;
    size_t offset; /* of the word that holds its texture unit */
} gf_glsl_sampler;

/* A uniform block in use. Before a draw, copy its buffer's bytes, which are laid out by std140, to these words. */
typedef struct gf_glsl_block {
    const char *name;
    size_t offset, words;
    int binding;    /* from `layout`, or 0 */
    bool is_listed; /* all that is read of it is among the uniforms, which an array of structs is not */
} gf_glsl_block;

/* One scalar that the fragment shader reads; its index is its slot. The vertex shader writes every one. */
typedef struct gf_glsl_varying {
    const char *name; /* of its variable */
    int component;
    bool is_flat; /* copy its bits, for it may be an integer */
    bool is_noperspective;
    bool is_color; /* gl_Color or gl_SecondaryColor, which glShadeModel makes flat */
} gf_glsl_varying;

typedef struct gf_glsl_program {
    gf_shader *vertex, *fragment;

    gf_glsl_attribute *attributes;
    gf_glsl_uniform *uniforms;
    gf_glsl_sampler *samplers;
    gf_glsl_block *blocks;
    gf_glsl_varying *varyings;
    size_t attribute_count, uniform_count, sampler_count, block_count, varying_count;

    unsigned written_colors; /* a bit for each draw buffer */
    bool has_one_color;      /* gl_FragColor, which goes to them all */

    /* Both stages read one array of words. These are its first values: zeros, and the text's initialisers. */
    uint32_t *initial_words;
    size_t word_count;

    gf_arena arena;
} gf_glsl_program;

/* The text of each shader object of each stage. A stage with none passes the position, colours and texture coordinates
 * through, or gives gl_Color, as fixed function does with no lights or textures. */
typedef struct gf_glsl_sources {
    const char *const *vertex, *const *fragment;
    size_t vertex_count, fragment_count;
    bool is_es;                                    /* text with no #version is 100, not 110 */
    const char *output_names[GF_MAX_DRAW_BUFFERS]; /* from glBindFragDataLocation; any may be NULL */
} gf_glsl_sources;

/* A failure's message has the stage, the line and the cause, and names whatever is unsupported:
 * "fragment shader, line 12: sampler1D is not supported". Call it in the exact float mode. */
gf_status gf_glsl_link(const gf_glsl_sources *sources, gf_glsl_program **out, gf_error *error);
void gf_glsl_program_free(gf_glsl_program *program);

/* By a name that glGetUniformLocation takes, as "bones[3]"; *element is then 3. NULL if there is none. */
const gf_glsl_uniform *gf_glsl_find_uniform(const gf_glsl_program *program, const char *name, int *element);

#endif
