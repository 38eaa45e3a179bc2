/* The floating-point mode that the same bits need: round to nearest, denormals kept, no traps.
 *
 * Every public function that computes enters it and puts the caller's back; so does every worker thread. The compiler
 * does not know that arithmetic depends on the mode, so keep the arithmetic in functions called between the two. */
#ifndef GF_BASE_FLOAT_MODE_H
#define GF_BASE_FLOAT_MODE_H

#include <float.h>
#include <stdint.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "goldframe cannot give the same bits under -ffast-math; its Makefile turns that off"
#endif
#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "goldframe needs every float operation rounded to 32 bits; on 32-bit x86, add -msse2 -mfpmath=sse"
#endif

#if defined(__x86_64__) || defined(__aarch64__)
typedef struct gf_float_mode {
    uint64_t control;
} gf_float_mode;
#else
#include <fenv.h>
typedef struct gf_float_mode {
    fenv_t environment;
} gf_float_mode;
#endif

gf_float_mode gf_float_mode_enter(void);
void gf_float_mode_leave(gf_float_mode callers);

#endif
