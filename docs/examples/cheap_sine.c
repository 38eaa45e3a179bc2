/* Speeds up an engine's Waves3D with a cheap sine, and asks goldframe whether the pictures are still right.
 * One sine is good enough. The other, a well-known parabola, is faster still, and is caught. */
#include <goldframe/goldframe.h>

#include <math.h>
#include <stdio.h>

#define PI 3.14159265f
#define WAVES 5
#define AMPLITUDE 20

enum { WIDTH = 240, HEIGHT = 160 };

/* The angle, in turns from -0.5 to 0.5. */
static inline float turns_in(float angle)
{
    float turns = angle * (0.5f / PI);
    return turns - (turns + 0x1.8p23f - 0x1.8p23f);
}

/* Within about 1e-5. */
static inline float cheap_sine(float angle)
{
    float x = turns_in(angle), xx = x * x;
    return x * (6.2830524f + xx * (-41.331031f + xx * (81.364176f + xx * (-74.463938f + xx * 32.756405f))));
}

/* Within 0.06. */
static inline float too_cheap_sine(float angle)
{
    float x = turns_in(angle);
    return x * (8 - 16 * fabsf(x));
}

static inline void waves3d(const gf_vertex_job *job, float (*sine)(float))
{
    const gf_vec3 *original = job->grid->original;
    gf_vec3 *current = job->grid->current;
    float phase = PI * job->t * WAVES * 2;
    for (size_t k = 0; k < job->vertex_count; k++) {
        gf_vec3 v = original[k];
        v.z += sine(phase + (v.y + v.x) * 0.01f) * AMPLITUDE;
        current[k] = v;
    }
}

static void with_sinf(const gf_vertex_job *job)
{
    waves3d(job, sinf);
}

static void with_cheap_sine(const gf_vertex_job *job)
{
    waves3d(job, cheap_sine);
}

static void with_too_cheap_sine(const gf_vertex_job *job)
{
    waves3d(job, too_cheap_sine);
}

static gf_status race(const char *name, gf_vertex_function *candidate, const gf_image *picture)
{
    gf_action *effect = gf_action_create("Waves3D");
    gf_action_set_pair(effect, "grid", 30, 20);

    gf_race_desc desc = gf_race_defaults();
    desc.effect = effect;
    desc.picture = picture;
    desc.reference = with_sinf; /* leave this out to race goldframe's own loop, with the effect's keys */
    desc.candidate = candidate;
    desc.frames = 24;

    gf_race_result result = gf_race_result_defaults();
    gf_error error;
    gf_status status = gf_race(&desc, &result, NULL, &error);
    gf_action_destroy(effect);

    if (status == GF_OK || status == GF_ERROR_MISMATCH)
        printf("%s: %.1f times as fast (%.1f to %.1f); at worst %.2g points off, at vertex %zu of frame %d\n", name,
               result.speedup, result.speedup_low, result.speedup_high, result.worst_error, result.worst_vertex,
               result.worst_frame);
    printf("  %s\n", status == GF_OK ? "every picture is right" : error.message);
    return status;
}

/* Hard edges, on which a misplaced vertex shows. */
static void paint_checks(uint8_t *pixel)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++, pixel += 4) {
            memset(pixel, (x / 10 + y / 10) % 2 ? 255 : 0, 3);
            pixel[3] = 255;
        }
    }
}

int main(void)
{
    gf_image *picture;
    if (gf_image_create(WIDTH, HEIGHT, &picture, NULL) != GF_OK)
        return 1;
    paint_checks(gf_image_edit(picture));

    gf_status cheap = race("cheap sine", with_cheap_sine, picture);
    gf_status too_cheap = race("too cheap a sine", with_too_cheap_sine, picture);
    gf_image_destroy(picture);
    return cheap == GF_OK && too_cheap == GF_ERROR_MISMATCH ? 0 : 1;
}
