/* The state of fixed function: lights, materials, fog, clip planes, and each texture unit's part. */
#ifndef GF_GAME_STATE_FIXED_H
#define GF_GAME_STATE_FIXED_H

#include <stdbool.h>
#include <stdint.h>

enum { GF_LIGHTS = 8, GF_USER_PLANES = 6, GF_TEXCOORD_SETS = 8 };
enum { GF_AMBIENT, GF_DIFFUSE, GF_SPECULAR, GF_EMISSION, GF_SHININESS, GF_MATERIAL_PARTS };

/* In eye space. */
typedef struct gf_light {
    float colors[3][4]; /* ambient, diffuse and specular */
    float position[4];
    float direction[3], least_cosine; /* of a spot; the cosine is -1 if it is none */
    float attenuation[3], exponent;
} gf_light;

/* Each member is a uniform of fixed.glsl, as it lies here. */
typedef struct gf_fixed_values {
    gf_light lights[GF_LIGHTS];
    float materials[2][GF_MATERIAL_PARTS][4]; /* front and back */
    float scene_ambient[4];
    float fog_color[4], fog_range[4]; /* its density, start and end */
    float point_attenuation[4];
    float clip_planes[GF_USER_PLANES][4];
    float env_colors[GF_TEXCOORD_SETS][4];
    float texgen_planes[GF_TEXCOORD_SETS][4][2][4]; /* for s, t, r and q: in object space, and in eye space */
} gf_fixed_values;

/* The rest have GL's own values. They choose the shaders' text, and have no padding, so that they can be compared. */

typedef struct gf_light_model {
    uint32_t tracked_face, tracked_part; /* of glColorMaterial */
    uint32_t is_two_sided, has_local_viewer, color_control;
} gf_light_model;

typedef struct gf_fog_model {
    uint32_t mode, source;
} gf_fog_model;

/* Pairs are for colour and then alpha. */
typedef struct gf_texture_env {
    uint32_t mode, combines[2], scales[2], sources[2][3], operands[2][3];
    uint32_t texgen_modes[4];
} gf_texture_env;

/* A bit for each of a material's parts that these values of GL name, with the back's after the front's. */
unsigned gf_material_parts(uint32_t face, uint32_t part);

#endif
