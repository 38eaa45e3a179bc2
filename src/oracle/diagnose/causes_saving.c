/* What screenshot tools, picture libraries and video encoders do to a right frame. Each is done to the expected
 * picture, and named if that accounts for the difference. */
#include "base/minmax.h"
#include "base/trig.h"
#include "oracle/diagnose/causes.h"
#include "render/image/image.h"

#include <math.h>

enum { FEWEST_PIXELS = 16, MOST_PIXELS = 1 << 16, ALPHA = 3 };

/* A conversion may leave one in so many of the differing pixels. */
enum { LEFT_SHARE = 20 };

/* What another renderer and the conversion's own rounding may add, in levels. */
#define NOISE 2.5

typedef enum conversion {
    STRAIGHT,
    PREMULTIPLIED,
    OVER_WHITE,
    DISPLAY_P3,
    SRGB_ENCODED,
    SRGB_DECODED,
    TO_VIDEO_RANGE,
    FROM_VIDEO_RANGE,
    CONVERSIONS
} conversion;

static const char *const explanations[CONVERSIONS] = {
    [STRAIGHT] =
        "was saved with straight alpha: its colours were divided by alpha. Save them as they were drawn, premultiplied",
    [PREMULTIPLIED] =
        "has had its colours multiplied by alpha, as if to premultiply them. Save them as they were drawn",
    [OVER_WHITE] = "was laid over white, as a browser or a viewer shows it. Save its alpha, or just leave that out",
    [DISPLAY_P3] = "was converted to the Display P3 colour profile, as a screenshot may be. Save the frame's own bytes",
    [SRGB_ENCODED] = "was converted from linear to sRGB, as by an sRGB framebuffer. Turn that gamma conversion off",
    [SRGB_DECODED] = "was converted from sRGB to linear. Turn that gamma conversion off",
    [TO_VIDEO_RANGE] = "has video's limited range, 16 to 235. Save frames at full range, and not through a video",
    [FROM_VIDEO_RANGE] =
        "was stretched from video's limited range, 16 to 235. Save frames at full range, and not through a video",
};

/* The linear light of each sRGB level. gf_pow is too slow to call for every pixel. */
typedef struct srgb_curve {
    double light[256];
} srgb_curve;

static void make_curve(srgb_curve *curve)
{
    for (int level = 0; level < 256; level++) {
        float value = (float)level / 255;
        curve->light[level] = value <= 0.04045f ? value / 12.92f : gf_pow((value + 0.055f) / 1.055f, 2.4f);
    }
}

static double to_srgb(const srgb_curve *curve, double light)
{
    int level = 0;
    for (int step = 128; step; step /= 2)
        level += curve->light[level + step] <= light ? step : 0;
    return level / 255.0;
}

/* From 0 to 1. */
static double convert(const srgb_curve *curve, conversion how, const uint8_t *rgba, int channel)
{
    static const double to_p3[3][3] = {{0.8225, 0.1775, 0}, {0.0332, 0.9668, 0}, {0.0171, 0.0724, 0.9105}};
    const double value = rgba[channel] / 255.0, alpha = rgba[ALPHA] / 255.0, *row = to_p3[channel];
    switch (how) {
    case STRAIGHT:
        return alpha > 0 ? value / alpha : 0;
    case PREMULTIPLIED:
        return value * alpha;
    case OVER_WHITE:
        return value + 1 - alpha;
    case DISPLAY_P3:
        return to_srgb(curve, row[0] * curve->light[rgba[0]] + row[1] * curve->light[rgba[1]] +
                                  row[2] * curve->light[rgba[2]]);
    case SRGB_ENCODED:
        return to_srgb(curve, value);
    case SRGB_DECODED:
        return curve->light[rgba[channel]];
    case TO_VIDEO_RANGE:
        return (16 + 219 * value) / 255;
    default:
        return (255 * value - 16) / 219;
    }
}

/* In levels, beyond the noise. Dividing by alpha magnifies the noise, so that is undone. */
static double misfit(const srgb_curve *curve, conversion how, const uint8_t *expected, const uint8_t *actual)
{
    double largest = 0;
    for (int channel = 0; channel < ALPHA; channel++) {
        double level = how == CONVERSIONS ? expected[channel]
                                          : 255 * gf_clamp_double(convert(curve, how, expected, channel), 0, 1);
        largest = fmax(largest, fabs(level - actual[channel]));
    }
    return fmax(largest * (how == STRAIGHT ? expected[ALPHA] / 255.0 : 1) - NOISE, 0);
}

void gf_causes_from_saving(gf_causes *causes, int frame, const gf_image *expected, const gf_image *actual)
{
    size_t count = gf_image_bytes(expected) / 4, step = count / MOST_PIXELS | 1;
    size_t differing = 0, left[CONVERSIONS] = {0};
    srgb_curve curve;
    make_curve(&curve);
    while (step > 1 && (size_t)expected->width % step == 0)
        step += 2; /* or it would see only a few columns */
    for (size_t at = 0; at < 4 * count; at += 4 * step) {
        const uint8_t *right = expected->pixels + at, *found = actual->pixels + at;
        differing += misfit(&curve, CONVERSIONS, right, found) > 0;
        for (conversion how = 0; how < CONVERSIONS; how++)
            if (left[how] * LEFT_SHARE <= count / step + 1) /* or it is out already */
                left[how] += misfit(&curve, how, right, found) > 0 ||
                             (how <= PREMULTIPLIED && fabs((double)right[ALPHA] - found[ALPHA]) > NOISE);
    }
    conversion best = 0;
    for (conversion how = 1; how < CONVERSIONS; how++)
        best = left[how] < left[best] ? how : best;
    if (differing >= FEWEST_PIXELS && left[best] * LEFT_SHARE <= differing)
        gf_causes_add(causes, "saving", NULL, frame, "it looks like the right frame, but %s", explanations[best]);
}
