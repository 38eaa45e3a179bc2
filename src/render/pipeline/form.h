/* Fast forms: triangles whose shader comes to a colour, or a tint times a texel, go to the rasterizer's own kernels.
 * Nothing here may change a byte. */
#ifndef GF_RENDER_PIPELINE_FORM_H
#define GF_RENDER_PIPELINE_FORM_H

#include "render/pipeline/program.h"

typedef struct gf_form {
    const gf_shader_form *shader; /* NULL if the draw has no fast form */
    gf_texture texture;           /* with no texels, if it has no lookup */
    gf_texel_map map;             /* without its scales */
} gf_form;

gf_form gf_form_of(const gf_program *program);

/* True if the kernels can draw this triangle; `tint` then has the varyings that its channels are multiplied by. */
static inline bool gf_form_fits(const gf_form *form, const gf_vertex_slot *const corners[3], uint32_t tint[4])
{
    const gf_shader_form *shader = form->shader;
    /* The kernels would interpolate a constant texcoord, and might not get it exactly. */
    if (!shader || (form->texture.texels &&
                    (gf_is_constant(corners, (size_t)shader->u) || gf_is_constant(corners, (size_t)shader->v))))
        return false;
    for (int i = 0; i < 4; i++) {
        int slot = shader->channels[i].varying;
        if (slot >= 0 && !gf_is_constant(corners, (size_t)slot))
            return false;
        tint[i] = slot >= 0 ? gf_varying_bits(corners[0], (size_t)slot) : 0;
    }
    return true;
}

/* Gives the colour for a state. True if it needs *map as well. */
bool gf_form_apply(const gf_form *form, const uint32_t tint[4], gf_color *color, gf_texel_map *map);

#endif
