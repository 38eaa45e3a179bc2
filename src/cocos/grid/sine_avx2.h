/* Sines, cosines and arcsines, sixteen at a time, for the AVX2 vertex loops.
 *
 * They take a shorter way than those of base/trig.h, yet round to the same floats. That is shown and not argued:
 * `make test-every-float` tries each float up to GF_FAST_ANGLE. Larger angles go to the scalar functions. */
#ifndef GF_COCOS_GRID_SINE_AVX2_H
#define GF_COCOS_GRID_SINE_AVX2_H

#include <stddef.h>

#define GF_FAST_ANGLE 65536.0f

/* `count` is a multiple of 16, and no two arrays overlap. */
void gf_sines_avx2(const float *angles, size_t count, float *sines);
void gf_sines_and_cosines_avx2(const float *angles, size_t count, float *sines, float *cosines);
void gf_arcsines_avx2(const float *sines, size_t count, float *angles);

#endif
