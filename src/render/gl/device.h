/* The inside of a gf_gl. Every function here needs its context current. GL's objects go when the context does. */
#ifndef GF_RENDER_GL_DEVICE_H
#define GF_RENDER_GL_DEVICE_H

#include "base/buffer.h"
#include "render/draw/list.h"
#include "render/gl/context.h"
#include "render/gl/gl.h"

/* What a draw needs of its shaders. There is a program for each combination, made when first needed. */
typedef enum gf_gl_feature {
    GF_GL_TEXTURED = 1,
    GF_GL_VERTEX_COLORS = 2,
    GF_GL_TINTED = 4,
    GF_GL_CUT_OFF = 8,
    GF_GL_SKINNED = 16,
    GF_GL_MIRRORED = 32,
    GF_GL_STRAIGHT = 64,
    GF_GL_MADE_OPAQUE = 128,
    GF_GL_PROGRAMS = 256
} gf_gl_feature;

/* Texture units. */
enum { GF_GL_IMAGE_UNIT, GF_GL_JOINTS_UNIT, GF_GL_WEIGHTS_UNIT, GF_GL_PALETTE_UNIT, GF_GL_UNITS };

/* Texels in a row of a texture that stands for an array. */
#define GF_GL_ARRAY_WIDTH 4096

typedef struct gf_gl_program {
    unsigned name;
    int matrix, color, cutoff, influences, mirrored; /* uniforms */
} gf_gl_program;

typedef struct gf_gl_target {
    unsigned framebuffer, texture, depth_buffer;
    gf_target_size size;
    bool has_depth, has_stencil;     /* attached */
    bool needs_depth, needs_stencil; /* in this frame */
    bool cleared;                    /* in this frame */
} gf_gl_target;

typedef struct gf_gl_texture {
    gf_image *image; /* retained, so that no other image can come to have its address */
    unsigned name;
    bool used; /* in this frame */
} gf_gl_texture;

/* A buffer object, and what was last put in it. */
typedef struct gf_gl_upload {
    unsigned name;
    gf_attribute source;
    size_t count, item_bytes;
} gf_gl_upload;

typedef struct gf_gl_mesh {
    unsigned vertex_array;
    gf_gl_upload positions, texcoords, colors, indices;
    float reach; /* the largest coordinate of any position; not finite if one is not */
} gf_gl_mesh;

struct gf_gl {
    gf_gl_context context;
    gf_gl_api api;
    char name[320];
    int largest_texture, subpixel_bits;
    gf_gl_static static_data;
    bool shader_skinning;

    gf_gl_program programs[GF_GL_PROGRAMS];
    unsigned samplers[2][2][2]; /* by filter, and by whether u and v repeat */
    unsigned skin_textures[GF_GL_UNITS];

    gf_gl_target *targets;
    gf_gl_texture *textures;
    gf_gl_mesh *meshes; /* one for each draw if data may stay uploaded; otherwise one for all */
    size_t target_count, texture_count, mesh_count;
    size_t target_capacity, texture_capacity, mesh_capacity;
    gf_buffer scratch;
};

/* frame.c */
gf_status gf_gl_draw_frame(gf_gl *gl, const gf_draw_list *list, gf_image *frame, gf_error *error);

/* program.c: makes the draw's program current, with its uniforms. */
gf_status gf_gl_use_program(gf_gl *gl, const gf_draw *draw, gf_error *error);

/* texture.c */
gf_status gf_gl_check_size(const gf_gl *gl, int width, int height, gf_error *error);
gf_status gf_gl_bind_texture(gf_gl *gl, const gf_draw_desc *draw, gf_error *error);
gf_status gf_gl_bind_skin(gf_gl *gl, const gf_draw *draw, gf_error *error);
void gf_gl_drop_unused_textures(gf_gl *gl);

/* mesh.c: uploads the vertices and indices of the list's draw of that number, and draws them. */
gf_status gf_gl_draw_mesh(gf_gl *gl, const gf_draw *draw, size_t number, gf_error *error);

static inline bool gf_gl_skins(const gf_gl *gl, const gf_draw *draw)
{
    return gl->shader_skinning && draw->origin.skin.influences > 0;
}

#endif
