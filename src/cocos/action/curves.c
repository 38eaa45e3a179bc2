/* The curves of the eases and of the amplitude wrappers. */
#include "base/trig.h"
#include "cocos/action/behaviours.h"

#include <math.h>

#define UNUSED __attribute__((unused))

float gf_ease_in(float t, float rate)
{
    return gf_pow(t, rate);
}

/* A root, and so not the mirror image of gf_ease_in. */
float gf_ease_out(float t, float rate)
{
    return gf_pow(t, 1 / rate);
}

float gf_ease_in_out(float t, float rate)
{
    float v = 2 * t;
    return v < 1 ? 0.5f * gf_pow(v, rate) : 1 - 0.5f * gf_pow(2 - v, rate);
}

float gf_ease_sine_in(float t, UNUSED float shape)
{
    return 1 - gf_cos(t * (GF_PI / 2));
}

float gf_ease_sine_out(float t, UNUSED float shape)
{
    return gf_sin(t * (GF_PI / 2));
}

float gf_ease_sine_in_out(float t, UNUSED float shape)
{
    return -0.5f * (gf_cos(GF_PI * t) - 1);
}

/* Ends at 0.999, as in every engine. */
float gf_ease_exponential_in(float t, UNUSED float shape)
{
    return t == 0 ? 0 : gf_pow(2, 10 * (t - 1)) - 0.001f;
}

float gf_ease_exponential_out(float t, UNUSED float shape)
{
    return t == 1 ? 1 : 1 - gf_pow(2, -10 * t);
}

float gf_ease_exponential_in_out(float t, UNUSED float shape)
{
    float v = 2 * t;
    return v < 1 ? 0.5f * gf_pow(2, 10 * (v - 1)) : 0.5f * (2 - gf_pow(2, -10 * (v - 1)));
}

static const float overshoot = 1.70158f;

static float back(float x, float by, float sign)
{
    return x * x * ((by + 1) * x + sign * by);
}

float gf_ease_back_in(float t, UNUSED float shape)
{
    return back(t, overshoot, -1);
}

float gf_ease_back_out(float t, UNUSED float shape)
{
    return back(t - 1, overshoot, 1) + 1;
}

float gf_ease_back_in_out(float t, UNUSED float shape)
{
    float v = 2 * t, by = overshoot * 1.525f;
    return v < 1 ? back(v, by, -1) / 2 : back(v - 2, by, 1) / 2 + 1;
}

static float bounce(float x)
{
    static const struct {
        float until, middle, lowest;
    } arcs[] = {{1 / 2.75f, 0, 0},
                {2 / 2.75f, 1.5f / 2.75f, 0.75f},
                {2.5f / 2.75f, 2.25f / 2.75f, 0.9375f},
                {1, 2.625f / 2.75f, 0.984375f}};
    int arc = 0;
    while (arc < 3 && x >= arcs[arc].until)
        arc++;
    x -= arcs[arc].middle;
    return 7.5625f * x * x + arcs[arc].lowest;
}

float gf_ease_bounce_in(float t, UNUSED float shape)
{
    return 1 - bounce(1 - t);
}

float gf_ease_bounce_out(float t, UNUSED float shape)
{
    return bounce(t);
}

float gf_ease_bounce_in_out(float t, UNUSED float shape)
{
    float v = 2 * t;
    return v < 1 ? (1 - bounce(1 - v)) * 0.5f : bounce(v - 1) * 0.5f + 0.5f;
}

static float swing(float x, float period)
{
    return gf_sin((x - period / 4) * GF_PI * 2 / period);
}

float gf_ease_elastic_in(float t, float period)
{
    return t == 0 || t == 1 ? t : -gf_pow(2, 10 * (t - 1)) * swing(t - 1, period);
}

float gf_ease_elastic_out(float t, float period)
{
    return t == 0 || t == 1 ? t : gf_pow(2, -10 * t) * swing(t, period) + 1;
}

float gf_ease_elastic_in_out(float t, float period)
{
    if (t == 0 || t == 1)
        return t;
    float w = 2 * t - 1, wave = swing(w, period == 0 ? 0.3f * 1.5f : period);
    return w < 0 ? -0.5f * gf_pow(2, 10 * w) * wave : gf_pow(2, -10 * w) * wave * 0.5f + 1;
}

float gf_ease_power_in(float t, float degree)
{
    float power = t;
    for (int i = 1; i < (int)degree; i++)
        power *= t;
    return power;
}

/* The engine has the square in another form, which rounds differently. */
float gf_ease_power_out(float t, float degree)
{
    return degree == 2 ? t * (2 - t) : 1 - gf_ease_power_in(1 - t, degree);
}

float gf_ease_power_in_out(float t, float degree)
{
    float v = 2 * t;
    if (v < 1)
        return gf_ease_power_in(v, degree) / 2;
    return degree == 2 ? (gf_ease_power_out(v - 1, degree) + 1) / 2 : 1 - gf_ease_power_in(2 - v, degree) / 2;
}

static double circle(float x)
{
    return sqrt((double)(1 - x * x));
}

float gf_ease_circle_in(float t, UNUSED float shape)
{
    return (float)(1 - circle(t));
}

float gf_ease_circle_out(float t, UNUSED float shape)
{
    return (float)circle(1 - t);
}

float gf_ease_circle_in_out(float t, UNUSED float shape)
{
    float v = 2 * t;
    return (float)((v < 1 ? 1 - circle(v) : 1 + circle(2 - v)) / 2);
}

float gf_amplitude_rising(float t, float rate)
{
    return gf_pow(t > 0 ? t : 0, rate);
}

float gf_amplitude_falling(float t, float rate)
{
    return gf_amplitude_rising(1 - t, rate);
}

float gf_amplitude_rising_and_falling(float t, float rate)
{
    float v = 2 * t;
    return gf_amplitude_rising(v <= 1 ? v : 1 - (v - 1), rate);
}
