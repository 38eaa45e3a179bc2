/* Making a texture's mipmaps from its base level. */
#include "game/state/calls/calls.h"

static gf_status image_to_reduce(gf_machine *machine, gf_gl_surface *from, bool decodes, const gf_image **out,
                                 gf_error *error)
{
    GF_TRY(gf_surface_use(machine, from, error));
    if (!from->image)
        return gf_refuse(machine, error, "making mipmaps of %s", from->format.name);
    GF_TRY(decodes ? gf_surface_decode(machine, from, error) : gf_surface_flush(machine, from, error));
    *out = decodes ? from->decoded : from->image;
    return GF_OK;
}

/* `layers` says which of `from` to mix. */
static gf_status reduce(gf_machine *machine, gf_gl_surface *const *from, gf_taps layers, gf_gl_surface *to,
                        bool skips_decode, gf_error *error)
{
    bool decodes = to->format.flags & GF_FORMAT_SRGB && !skips_decode;
    gf_reduction how = {
        .weight = layers.weight, .precision = to->format.precision, .srgb = decodes ? &machine->srgb : NULL};
    GF_TRY(image_to_reduce(machine, from[layers.first], decodes, &how.from, error));
    if (layers.weight)
        GF_TRY(image_to_reduce(machine, from[layers.second], decodes, &how.behind, error));
    GF_TRY(gf_surface_flush(machine, to, error));
    gf_texture_reduce(&how, to->image);
    to->beyond = from[layers.first]->beyond.right ? (gf_box){0, 0, to->width, to->height} : to->beyond;
    if (to->format.bits[0])
        gf_format_reduce(&to->format, to->image->pixels, gf_image_bytes(to->image) / 4);
    return GF_OK;
}

/* Makes the level after this one. */
static gf_status make_level(gf_machine *machine, gf_texture_object *texture, int level, gf_error *error)
{
    const bool is_3d = texture->kind == GF_TEXTURE_3D;
    const int count = gf_surface_count(texture, level), next_count = is_3d ? gf_max_int(count / 2, 1) : count;
    const gf_texture_axis across_layers = {count, count, GF_WRAP_CLAMP};
    for (int face = 0; count && face < next_count; face++) {
        gf_taps layers = is_3d ? gf_taps_at(&across_layers, false, ((float)face + 0.5f) / (float)next_count)
                               : (gf_taps){face, face, 0};
        const gf_gl_surface *from = texture->surfaces[level][layers.first];
        if (!from || (from->width == 1 && from->height == 1 && count == next_count) ||
            (texture->is_immutable && !texture->surfaces[level + 1][0]))
            continue;
        if (gf_surface_count(texture, level + 1) != next_count)
            GF_TRY(gf_texture_set_layers(texture, level + 1, next_count, error));
        gf_gl_surface **to = &texture->surfaces[level + 1][face];
        int width = gf_max_int(from->width / 2, 1), height = gf_max_int(from->height / 2, 1);
        if (!*to || (*to)->width != width || (*to)->height != height || (*to)->format.value != from->format.value)
            GF_TRY(gf_surface_define(machine, to, width, height, from->format, error));
        gf_surface_touch(machine, *to, from->is_drawn, true);
        gf_history_forget(machine, *to);
        gf_status status =
            reduce(machine, texture->surfaces[level], layers, *to, texture->sampling.skips_decode, error);
        GF_TRY(gf_surface_absorb(*to, status, error));
    }
    return GF_OK;
}

gf_status gf_make_mipmaps(gf_machine *machine, gf_texture_object *texture, gf_error *error)
{
    int last = gf_min_int(texture->max_level, GF_MAX_LEVELS - 1);
    for (int level = texture->base_level; level < last && texture->surfaces[level][0]; level++)
        GF_TRY(make_level(machine, texture, level, error));
    return GF_OK;
}

gf_status gf_level_changed(gf_machine *machine, gf_texture_object *texture, int level, gf_error *error)
{
    return texture->generates_mipmaps && level == texture->base_level ? gf_make_mipmaps(machine, texture, error)
                                                                      : GF_OK;
}
