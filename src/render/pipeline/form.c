#include "render/pipeline/form.h"

#include "render/pipeline/lookup.h"

static bool is_smooth(const gf_program *program, int slot)
{
    return slot >= 0 && (size_t)slot < program->varying_count &&
           (!program->interpolations || program->interpolations[slot] == GF_SMOOTH);
}

gf_form gf_form_of(const gf_program *program)
{
    const gf_shader_form *shader = gf_shader_fast_form(program->shader);
    const gf_form none = {0};
    if (!shader || program->deep || program->watch)
        return none;
    gf_form form = {.shader = shader};
    const gf_sampler *sampler = shader->sampler >= 0 ? &program->samplers[shader->sampler] : NULL;
    if (sampler && (!gf_sampler_is_plain(sampler) || !is_smooth(program, shader->u) || !is_smooth(program, shader->v)))
        return none;
    if (sampler)
        form.texture = gf_sampler_texture(sampler, 0, 0, sampler->mag_filter);
    for (unsigned i = 0; i < 4; i++) {
        const gf_form_channel *channel = &shader->channels[i];
        if (channel->varying >= (int)program->varying_count)
            return none;
        gf_swizzle source = sampler && channel->texel >= 0 ? sampler->swizzle[channel->texel] : GF_SWIZZLE_ONE;
        form.map.is_swizzled |= source != i;
        form.map.sources[i] = source < GF_SWIZZLE_ZERO ? (uint8_t)source : 0;
        form.map.kept |= source < GF_SWIZZLE_ZERO ? 0xffu << 8 * i : 0;
        form.map.ones |= source == GF_SWIZZLE_ONE ? 0xffu << 8 * i : 0;
    }
    return form;
}

/* For bytes t and c, t * c / 255 is never within 1/510 of a half. So a factor that is within 0.001 of c / 255, in
 * levels, rounds every product as the tint by c does, whatever the floats' own rounding, which is below 0.0001. */
static bool acts_as_byte(float first, float second, uint8_t byte)
{
    return first >= 0 && first <= 1 && second >= 0 && second <= 1 &&
           fabsf(first * second * 255 - (float)byte) <= 0.001f;
}

bool gf_form_apply(const gf_form *form, const uint32_t tint[4], gf_color *color, gf_texel_map *map)
{
    uint8_t bytes[4];
    *map = form->map;
    for (unsigned i = 0; i < 4; i++) {
        const gf_form_channel *channel = &form->shader->channels[i];
        float varying = 1;
        if (channel->varying >= 0)
            memcpy(&varying, &tint[i], sizeof varying);
        float first = map->scales[0][i] = channel->factor_last ? varying : varying * channel->factor;
        float second = map->scales[1][i] = channel->factor_last ? channel->factor : 1;
        bytes[i] = gf_byte_of(first * second);
        map->is_scaled |= !(map->ones >> 8 * i & 1) && !acts_as_byte(first, second, bytes[i]);
    }
    *color = (gf_color){bytes[0], bytes[1], bytes[2], bytes[3]};
    return form->texture.texels && (map->is_swizzled || map->is_scaled);
}
