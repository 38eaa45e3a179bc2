/* The vertex loops of loops.c, with the same operations in the same order, on eight vertices at once.
 *
 * A batch of vertices is unpacked, its sines are taken in one go, and it is packed again. Apart, each of those three
 * loops is short enough for the processor to overlap its turns. */
#include "base/minmax.h"
#include "cocos/grid/loops.h"

#include "cocos/grid/motion.h"
#include "cocos/grid/sine_avx2.h"

#include <immintrin.h>

enum { LANES = 8, BLOCKS = 16, BATCH = LANES * BLOCKS };

typedef struct block {
    __m256 x, y, z;
} block;

typedef struct batch {
    const gf_vertex_run *run;
    size_t first; /* within the run */
    size_t block_count;
    block blocks[BLOCKS];
    __m256 angles[BLOCKS], sines[BLOCKS];
} batch;

/* A wave's terms, in every lane. */
typedef struct wave {
    __m256 phase, amplitude, rate;
} wave;

static inline __m256 all(float value)
{
    return _mm256_set1_ps(value);
}

/* False at the end of the run, which has at least one block's vertices. Sines are taken two blocks at a time. */
static inline bool start_batch(batch *vertices, const gf_vertex_run *run, size_t first)
{
    if (first >= run->count)
        return false;
    size_t left = run->count - first, pair = (size_t)2 * LANES;
    vertices->run = run;
    vertices->first = first;
    vertices->block_count = left < BATCH ? (left + pair - 1) / pair * 2 : BLOCKS;
    return true;
}

/* Past the end of the run, a block goes over the last eight vertices again, which does no harm. */
static inline size_t block_start(const batch *vertices, size_t b)
{
    size_t start = vertices->first + LANES * b, last = vertices->run->count - LANES;
    return gf_min_size(start, last);
}

/* Each half of a register takes four vertices, so that no shuffle has to cross between the halves. */
static inline block load_block(const gf_vec3 *vertices)
{
    const float *from = (const float *)vertices;
    __m256 xyzx = _mm256_loadu2_m128(from + 12, from), yzxy = _mm256_loadu2_m128(from + 16, from + 4);
    __m256 zxyz = _mm256_loadu2_m128(from + 20, from + 8);
    __m256 xyxy = _mm256_shuffle_ps(yzxy, zxyz, _MM_SHUFFLE(2, 1, 3, 2));
    __m256 yzyz = _mm256_shuffle_ps(xyzx, yzxy, _MM_SHUFFLE(1, 0, 2, 1));
    return (block){_mm256_shuffle_ps(xyzx, xyxy, _MM_SHUFFLE(2, 0, 3, 0)),
                   _mm256_shuffle_ps(yzyz, xyxy, _MM_SHUFFLE(3, 1, 2, 0)),
                   _mm256_shuffle_ps(yzyz, zxyz, _MM_SHUFFLE(3, 0, 3, 1))};
}

static inline void store_block(gf_vec3 *vertices, block v)
{
    float *to = (float *)vertices;
    __m256 xxyy = _mm256_shuffle_ps(v.x, v.y, _MM_SHUFFLE(2, 0, 2, 0));
    __m256 yyzz = _mm256_shuffle_ps(v.y, v.z, _MM_SHUFFLE(3, 1, 3, 1));
    __m256 zzxx = _mm256_shuffle_ps(v.z, v.x, _MM_SHUFFLE(3, 1, 2, 0));
    _mm256_storeu2_m128(to + 12, to, _mm256_shuffle_ps(xxyy, zzxx, _MM_SHUFFLE(2, 0, 2, 0)));
    _mm256_storeu2_m128(to + 16, to + 4, _mm256_shuffle_ps(yyzz, xxyy, _MM_SHUFFLE(3, 1, 2, 0)));
    _mm256_storeu2_m128(to + 20, to + 8, _mm256_shuffle_ps(zzxx, yyzz, _MM_SHUFFLE(3, 1, 3, 1)));
}

static inline block *load(batch *vertices, size_t b)
{
    vertices->blocks[b] = load_block(vertices->run->original + block_start(vertices, b));
    return &vertices->blocks[b];
}

static inline void store(const batch *vertices, size_t b, block v)
{
    store_block(vertices->run->current + block_start(vertices, b), v);
}

static inline void take_sines(batch *vertices)
{
    gf_sines_avx2((const float *)vertices->angles, LANES * vertices->block_count, (float *)vertices->sines);
}

static inline wave wave_of(const gf_effect_params *params, float phase)
{
    return (wave){all(phase), all(params->amplitude), all(params->amplitude_rate)};
}

static inline __m256 wave_angle(wave terms, __m256 place)
{
    return terms.phase + place * all(GF_WAVE_PER_POINT);
}

static inline __m256 wave_height(wave terms, __m256 sine)
{
    return sine * terms.amplitude * terms.rate;
}

static inline __m256 length(__m256 x, __m256 y)
{
    return _mm256_sqrt_ps(x * x + y * y);
}

static void waves3d_batch(batch *vertices, const gf_effect_params *params, float phase)
{
    wave terms = wave_of(params, phase);
    for (size_t b = 0; b < vertices->block_count; b++) {
        const block *v = load(vertices, b);
        vertices->angles[b] = wave_angle(terms, v->y + v->x);
    }
    take_sines(vertices);
    for (size_t b = 0; b < vertices->block_count; b++) {
        block v = vertices->blocks[b];
        v.z += wave_height(terms, vertices->sines[b]);
        store(vertices, b, v);
    }
}

/* Moves x, and then y. In Liquid each follows itself, and in Waves the other. */
static inline void sway(batch *vertices, wave terms, bool crossed, bool moves_x, bool moves_y)
{
    for (size_t b = 0; b < vertices->block_count; b++) {
        const block *v = load(vertices, b);
        vertices->angles[b] = wave_angle(terms, crossed ? v->y : v->x);
    }
    if (moves_x)
        take_sines(vertices);
    for (size_t b = 0; b < vertices->block_count; b++) {
        block *v = &vertices->blocks[b];
        if (moves_x)
            v->x += wave_height(terms, vertices->sines[b]);
        vertices->angles[b] = wave_angle(terms, crossed ? v->x : v->y);
    }
    if (moves_y)
        take_sines(vertices);
    for (size_t b = 0; b < vertices->block_count; b++) {
        block v = vertices->blocks[b];
        if (moves_y)
            v.y += wave_height(terms, vertices->sines[b]);
        store(vertices, b, v);
    }
}

static void liquid_batch(batch *vertices, const gf_effect_params *params, float phase)
{
    sway(vertices, wave_of(params, phase), false, true, true);
}

static void waves_batch(batch *vertices, const gf_effect_params *params, float phase)
{
    sway(vertices, wave_of(params, phase), true, params->vertical, params->horizontal);
}

static void ripple3d_batch(batch *vertices, const gf_effect_params *params, float phase)
{
    wave terms = wave_of(params, phase);
    __m256 radius = all(params->radius), centre_x = all(params->position.x), centre_y = all(params->position.y);
    __m256 inside[BLOCKS];
    for (size_t b = 0; b < vertices->block_count; b++) {
        const block *v = load(vertices, b);
        inside[b] = radius - length(centre_x - v->x, centre_y - v->y);
        vertices->angles[b] = terms.phase + inside[b] * all(GF_RIPPLE_PER_POINT);
    }
    take_sines(vertices);
    for (size_t b = 0; b < vertices->block_count; b++) {
        block v = vertices->blocks[b];
        __m256 share = inside[b] / radius, moved = v.z + wave_height(terms, vertices->sines[b]) * (share * share);
        v.z = _mm256_blendv_ps(v.z, moved, _mm256_cmp_ps(inside[b], all(0), _CMP_GT_OQ));
        store(vertices, b, v);
    }
}

static void twirl_batch(batch *vertices, const gf_effect_params *params, float swing)
{
    const gf_vertex_run *run = vertices->run;
    __m256 height = all((float)run->column_height), strength = all(gf_twirl_strength(params));
    __m256 middle_i = all((float)params->columns / 2), middle_j = all((float)params->rows / 2);
    __m256 first_i = all((float)run->column), lanes = _mm256_setr_ps(0, 1, 2, 3, 4, 5, 6, 7);
    for (size_t b = 0; b < vertices->block_count; b++) {
        /* A mesh has fewer than 2^24 vertices, so floats count them exactly. */
        __m256 number = lanes + all((float)(int)block_start(vertices, b)), columns = _mm256_floor_ps(number / height);
        __m256 cells = length(first_i + columns - middle_i, number - columns * height - middle_j);
        vertices->angles[b] = cells * all(swing) * strength;
    }

    __m256 cosines[BLOCKS], centre_x = all(params->position.x), centre_y = all(params->position.y);
    gf_sines_and_cosines_avx2((const float *)vertices->angles, LANES * vertices->block_count, (float *)vertices->sines,
                              (float *)cosines);
    for (size_t b = 0; b < vertices->block_count; b++) {
        block v = load_block(run->original + block_start(vertices, b));
        __m256 x = v.x - centre_x, y = v.y - centre_y, sine = vertices->sines[b], cosine = cosines[b];
        store(vertices, b, (block){centre_x + (y * sine + x * cosine), centre_y + (y * cosine - x * sine), v.z});
    }
}

static void page_batch(batch *vertices, const gf_page *page, bool swings)
{
    __m256 distances[BLOCKS], slopes[BLOCKS], cosines[BLOCKS];
    size_t count = LANES * vertices->block_count;
    for (size_t b = 0; b < vertices->block_count; b++) {
        block v = load_block(vertices->run->original + block_start(vertices, b));
        distances[b] = length(v.x - all(page->spine), v.y - all(page->apex));
        slopes[b] = (v.x - all(page->spine)) / distances[b];
    }
    gf_arcsines_avx2((const float *)slopes, count, (float *)vertices->angles);
    for (size_t b = 0; b < vertices->block_count; b++)
        vertices->angles[b] /= all(page->sine);
    gf_sines_and_cosines_avx2((const float *)vertices->angles, count, (float *)vertices->sines, (float *)cosines);

    for (size_t b = 0; b < vertices->block_count; b++) {
        __m256 radius = distances[b] * all(page->sine), rise = radius * (all(1) - cosines[b]);
        __m256 in_front = _mm256_cmp_ps(vertices->angles[b], all(GF_PI), _CMP_LE_OQ);
        block v = {_mm256_and_ps(in_front, radius * vertices->sines[b]),
                   distances[b] + all(page->apex) - rise * all(page->sine), rise * all(page->cosine)};
        if (swings) {
            v.x = v.z * all(page->swing_sine) + v.x * all(page->swing_cosine);
            v.z = v.z * all(page->swing_cosine) - v.x * all(page->swing_sine);
            v.x += all(page->spine);
        }
        v.z = _mm256_max_ps(all(GF_PAGE_LEAST_Z), v.z / all(GF_PAGE_FLATTENING));
        store(vertices, b, v);
    }
}

static void page_turn3d(const gf_vertex_run *run, const gf_effect_params *params, float t)
{
    gf_page page = gf_page_at(run, params, t);
    if (run->count < LANES || page.sine == 0) {
        gf_vertex_loops_scalar.page_turn3d(run, params, t);
        return;
    }
    batch vertices;
    for (size_t first = 0; start_batch(&vertices, run, first); first += BATCH)
        page_batch(&vertices, &page, params->page_swings);
}

typedef void batch_loop(batch *vertices, const gf_effect_params *params, float moment);

static inline void in_batches(batch_loop *loop, gf_vertex_loop *scalar, const gf_vertex_run *run,
                              const gf_effect_params *params, float moment)
{
    if (run->count < LANES) {
        scalar(run, params, moment);
        return;
    }
    batch vertices;
    for (size_t first = 0; start_batch(&vertices, run, first); first += BATCH)
        loop(&vertices, params, moment);
}

static void waves3d(const gf_vertex_run *run, const gf_effect_params *params, float phase)
{
    in_batches(waves3d_batch, gf_vertex_loops_scalar.waves3d, run, params, phase);
}

static void liquid(const gf_vertex_run *run, const gf_effect_params *params, float phase)
{
    in_batches(liquid_batch, gf_vertex_loops_scalar.liquid, run, params, phase);
}

static void waves(const gf_vertex_run *run, const gf_effect_params *params, float phase)
{
    in_batches(waves_batch, gf_vertex_loops_scalar.waves, run, params, phase);
}

static void ripple3d(const gf_vertex_run *run, const gf_effect_params *params, float phase)
{
    in_batches(ripple3d_batch, gf_vertex_loops_scalar.ripple3d, run, params, phase);
}

static void twirl(const gf_vertex_run *run, const gf_effect_params *params, float swing)
{
    in_batches(twirl_batch, gf_vertex_loops_scalar.twirl, run, params, swing);
}

const gf_vertex_loops gf_vertex_loops_avx2 = {waves3d, liquid, waves, ripple3d, twirl, page_turn3d};
