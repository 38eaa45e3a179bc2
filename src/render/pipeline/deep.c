#include "render/pipeline/deep.h"

#include "render/raster/fragment.h"

#include <float.h>

typedef gf_rgba_bits bits;
typedef gf_deep_factor factor;

#define INLINE static inline __attribute__((always_inline))

INLINE gf_rgba all(float value)
{
    return (gf_rgba){value, value, value, value};
}

INLINE gf_rgba pick(bits mask, gf_rgba chosen, gf_rgba otherwise)
{
    return (gf_rgba)(((bits)chosen & mask) | ((bits)otherwise & ~mask));
}

static bits mask_of(unsigned channels)
{
    return ((bits){1, 2, 4, 8} & (int32_t)channels) != 0;
}

/* NaN gives 0. */
INLINE gf_rgba clamp_to_unit(gf_rgba color)
{
    color = (gf_rgba)((bits)color & (color > 0));
    return pick(color < 1, color, all(1));
}

/* The sum has no bits below 1, so its low ones are the nearest whole number. */
INLINE bits nearest_whole(gf_rgba value)
{
    return (bits)(value + 0x1p23f) & 0xffff;
}

INLINE gf_color bytes_of(gf_rgba color)
{
    bits levels = nearest_whole(clamp_to_unit(color) * 255);
    return (gf_color){(uint8_t)levels[0], (uint8_t)levels[1], (uint8_t)levels[2], (uint8_t)levels[3]};
}

INLINE bool is_normalized(gf_precision precision)
{
    return precision == GF_PRECISION_UNORM10 || precision == GF_PRECISION_UNORM16;
}

INLINE bool is_clamped(const gf_deep_target *how)
{
    return how->srgb || is_normalized(how->precision);
}

/* GL allows either neighbour. A short float is the one nearer to 0, as in llvmpipe, so it never overflows. */
INLINE gf_rgba round_to(gf_precision precision, gf_rgba color)
{
    if (is_normalized(precision)) {
        gf_rgba steps = precision == GF_PRECISION_UNORM10 ? (gf_rgba){1023, 1023, 1023, 3} : all(65535);
        return __builtin_convertvector(nearest_whole(clamp_to_unit(color) * steps), gf_rgba) / steps;
    }
    if (precision == GF_PRECISION_FLOAT)
        return color;
    bits dropped = {0x1fff, 0x1fff, 0x1fff, 0x1fff};
    gf_rgba least = all(0x1p-24f);
    if (precision == GF_PRECISION_FLOAT11) {
        least = (gf_rgba){0x1p-20f, 0x1p-20f, 0x1p-19f, 1};
        dropped = (bits){0x1ffff, 0x1ffff, 0x3ffff, 0};
        color = (gf_rgba)((bits)color & ~(color < 0));
    }
    bits sign = (bits)color & INT32_MIN;
    gf_rgba size = (gf_rgba)((bits)color ^ sign);
    size = pick((size > 65504) & (size <= FLT_MAX), all(65504), size);
    bits is_denormal = size < 0x1p-14f;
    bits steps = __builtin_convertvector((gf_rgba)((bits)size & is_denormal) / least, bits);
    size = pick(is_denormal, __builtin_convertvector(steps, gf_rgba) * least, size);
    return (gf_rgba)(((bits)size & ~dropped) | sign);
}

gf_status gf_deep_create(gf_image *image, const float *floats, gf_error *error)
{
    size_t count = gf_image_bytes(image);
    if (!(image->floats = gf_alloc_aligned(count, sizeof *floats)))
        return gf_fail_memory(error);
    if (floats)
        memcpy(image->floats, floats, count * sizeof *floats);
    else
        memset(image->floats, 0, count * sizeof *floats);
    return GF_OK;
}

void gf_deep_store(gf_image *image, gf_precision precision, int column, int row, const float color[4])
{
    gf_rgba kept = round_to(precision, (gf_rgba){color[0], color[1], color[2], color[3]});
    gf_color bytes = bytes_of(kept);
    memcpy(gf_image_floats_at(image, column, row), &kept, sizeof kept);
    memcpy(gf_image_at(image, column, row), &bytes, sizeof bytes);
}

gf_color gf_deep_fill(gf_image *image, gf_precision precision, gf_box box, const float color[4],
                      unsigned masked_channels)
{
    const gf_rgba kept = round_to(precision, (gf_rgba){color[0], color[1], color[2], color[3]});
    const bits masked = mask_of(masked_channels);
    for (int row = box.top; row < box.bottom; row++) {
        gf_rgba *pixels = (gf_rgba *)gf_image_floats_at(image, 0, row);
        for (int column = box.left; column < box.right; column++)
            pixels[column] = masked_channels ? pick(masked, pixels[column], kept) : kept;
    }
    return bytes_of(kept);
}

static void set_factor(factor *out, int channel, gf_blend_factor value, gf_rgba constant)
{
    bool is_inverted = value == GF_BLEND_ONE_MINUS_SRC_COLOR || value == GF_BLEND_ONE_MINUS_DST_COLOR ||
                       value == GF_BLEND_ONE_MINUS_SRC_ALPHA || value == GF_BLEND_ONE_MINUS_DST_ALPHA;
    bool saturates = value == GF_BLEND_SRC_ALPHA_SATURATE;
    out->source[channel] = -(value == GF_BLEND_SRC_COLOR || value == GF_BLEND_ONE_MINUS_SRC_COLOR);
    out->target[channel] = -(value == GF_BLEND_DST_COLOR || value == GF_BLEND_ONE_MINUS_DST_COLOR);
    out->source_alpha[channel] = -(value == GF_BLEND_SRC_ALPHA || value == GF_BLEND_ONE_MINUS_SRC_ALPHA);
    out->target_alpha[channel] = -(value == GF_BLEND_DST_ALPHA || value == GF_BLEND_ONE_MINUS_DST_ALPHA);
    out->saturated[channel] = -(saturates && channel < 3);
    out->sign[channel] = is_inverted ? INT32_MIN : 0;
    out->base[channel] = value == GF_BLEND_CONSTANT_COLOR             ? constant[channel]
                         : value == GF_BLEND_CONSTANT_ALPHA           ? constant[3]
                         : value == GF_BLEND_ONE_MINUS_CONSTANT_COLOR ? 1 - constant[channel]
                         : value == GF_BLEND_ONE_MINUS_CONSTANT_ALPHA
                             ? 1 - constant[3]
                             : (float)(is_inverted || value == GF_BLEND_ONE || (saturates && channel == 3));
}

static bool is_by_alpha(gf_blend_factor value)
{
    return value == GF_BLEND_ZERO || value == GF_BLEND_ONE || value == GF_BLEND_SRC_ALPHA ||
           value == GF_BLEND_ONE_MINUS_SRC_ALPHA;
}

void gf_deep_prepare(gf_deep_target *out, const gf_fixed_state *fixed, const float blend_color[4])
{
    gf_rgba constant = {blend_color[0], blend_color[1], blend_color[2], blend_color[3]};
    if (is_clamped(out)) {
        constant = clamp_to_unit(constant);
        out->alpha_reference = clamp_to_unit(all(out->alpha_reference))[0];
    }
    out->masked = mask_of(fixed->masked_channels);
    out->blends = false;
    out->is_by_alpha = true;
    for (int channel = 0; channel < 4; channel++) {
        const gf_blend_func *func = channel < 3 ? &fixed->color_blend : &fixed->alpha_blend;
        factor *source = &out->factors[0], *target = &out->factors[1];
        set_factor(source, channel, func->source, constant);
        set_factor(target, channel, func->destination, constant);
        source->negated[channel] = func->equation == GF_EQUATION_REVERSE_SUBTRACT ? INT32_MIN : 0;
        target->negated[channel] = func->equation == GF_EQUATION_SUBTRACT ? INT32_MIN : 0;
        out->least[channel] = -(func->equation == GF_EQUATION_MIN);
        out->most[channel] = -(func->equation == GF_EQUATION_MAX);
        out->blends |= !gf_blend_funcs_equal(*func, gf_fixed_state_defaults().color_blend);
        out->is_by_alpha &=
            func->equation == GF_EQUATION_ADD && is_by_alpha(func->source) && is_by_alpha(func->destination);
    }
}

/* A factor of 0 hides even an infinity. */
INLINE gf_rgba term(const factor *how, bool is_by_alpha, gf_rgba color, gf_rgba source, gf_rgba target)
{
    bits part = (bits)all(source[3]) & how->source_alpha;
    if (!is_by_alpha)
        part |= ((bits)source & how->source) | ((bits)target & how->target) |
                ((bits)all(target[3]) & how->target_alpha) |
                ((bits)all(source[3] < 1 - target[3] ? source[3] : 1 - target[3]) & how->saturated);
    gf_rgba weight = how->base + (gf_rgba)(part ^ how->sign);
    bits product = (bits)(color * weight) & (weight != 0);
    return (gf_rgba)(is_by_alpha ? product : product ^ how->negated);
}

INLINE gf_rgba blend(const gf_deep_target *how, bool is_by_alpha, gf_rgba source, gf_rgba target)
{
    gf_rgba sum = term(&how->factors[0], is_by_alpha, source, source, target) +
                  term(&how->factors[1], is_by_alpha, target, source, target);
    if (is_by_alpha)
        return sum;
    return pick(how->least | how->most,
                pick((how->least & (source < target)) | (how->most & (source > target)), source, target), sum);
}

INLINE gf_rgba color_in(const gf_shaded *shaded, size_t lane)
{
    const gf_lanes *const *color = shaded->color;
    return (gf_rgba){color[0]->f[lane], color[1]->f[lane], color[2]->f[lane], color[3]->f[lane]};
}

INLINE gf_rgba blend_over(const gf_deep_target *how, gf_rgba color, gf_rgba pixel)
{
    if (is_clamped(how))
        color = clamp_to_unit(color);
    if (!how->blends)
        return color;
    return how->is_by_alpha ? blend(how, true, color, pixel) : blend(how, false, color, pixel);
}

/* Every level comes back from its own light, so a masked channel is kept. */
INLINE void write_srgb(const gf_deep_target *how, gf_rgba color, gf_color *bytes)
{
    const gf_srgb *srgb = how->srgb;
    float light[4];
    gf_srgb_decode(srgb, (const uint8_t *)bytes, light);
    const gf_rgba pixel = {light[0], light[1], light[2], light[3]};
    color = pick(how->masked, pixel, blend_over(how, color, pixel));
    *bytes = (gf_color){gf_srgb_level(srgb, color[0]), gf_srgb_level(srgb, color[1]), gf_srgb_level(srgb, color[2]),
                        bytes_of(color).a};
}

INLINE void write_pixel(const gf_deep_target *how, gf_rgba color, int column, int row, gf_color *bytes)
{
    if (how->srgb) {
        write_srgb(how, color, bytes);
        return;
    }
    gf_rgba *pixel = (gf_rgba *)gf_image_floats_at(how->image, column, row);
    *pixel = color = pick(how->masked, *pixel, round_to(how->precision, blend_over(how, color, *pixel)));
    *bytes = bytes_of(color);
}

static gf_color *bytes_at(const gf_band *band, int column, int row)
{
    return band->pixels + (size_t)(row - band->top) * band->stride + column;
}

/* A function's lowest three bits accept less, equal and greater. */
static bool passes_alpha_test(const gf_deep_target *how, gf_compare_func func, gf_rgba color)
{
    float alpha = (is_clamped(how) ? clamp_to_unit(color) : color)[3];
    return func & (alpha < how->alpha_reference ? 1 : alpha == how->alpha_reference ? 2 : 4);
}

/* With the tests that remain, and the watch. */
static void write_tested(const gf_deep_target *how, const gf_draw_state *state, const gf_packet *packet,
                         const gf_shaded *shaded)
{
    const gf_band *band = packet->band;
    gf_output past_alpha_test = *state->output;
    past_alpha_test.fixed.alpha_func = GF_FUNC_ALWAYS;
    gf_draw_state later = *state;
    later.output = &past_alpha_test;
    GF_EACH_LANE(lane, packet->covered) {
        int column = gf_column_of(packet, lane), row = gf_row_of(packet, lane);
        gf_color *bytes = bytes_at(band, column, row), tried = *bytes;
        gf_fragment fragment = {.result = shaded->kept >> lane & 1 ? GF_FRAGMENT_DRAWN : GF_FRAGMENT_DISCARDED,
                                .color = bytes_of(color_in(shaded, lane)),
                                .depth =
                                    state->output->uses_depths || band->watch ? gf_depth_of(shaded->z->f[lane]) : 0};
        if (fragment.result == GF_FRAGMENT_DRAWN &&
            !passes_alpha_test(how, state->output->fixed.alpha_func, color_in(shaded, lane)))
            fragment.result = GF_FRAGMENT_FAILED_CUTOFF;
        gf_fragment_write(&later, &fragment, &tried,
                          state->output->uses_depths ? band->depths + gf_depth_index(column, row - band->top) : NULL);
        if (fragment.result == GF_FRAGMENT_DRAWN)
            write_pixel(how, color_in(shaded, lane), column, row, bytes);
        fragment.after = *bytes;
        if (band->watch && band->watch->column == column && band->watch->row == row)
            band->watch->on_fragment(band->watch->context, state->number, packet->triangles[lane / GF_BLOCK_LANES],
                                     &fragment);
    }
}

void gf_deep_write(const gf_deep_target *target, const gf_draw_state *state, const gf_packet *packet,
                   const gf_shaded *shaded)
{
    if (gf_deep_needs_tests(state, packet, shaded)) {
        write_tested(target, state, packet, shaded);
        return;
    }
    GF_EACH_LANE(lane, shaded->kept) {
        int column = gf_column_of(packet, lane), row = gf_row_of(packet, lane);
        write_pixel(target, color_in(shaded, lane), column, row, bytes_at(packet->band, column, row));
    }
}
