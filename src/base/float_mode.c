#include "base/float_mode.h"

#if defined(__x86_64__)

#include <xmmintrin.h>

enum { MXCSR_DEFAULT = 0x1F80 };

gf_float_mode gf_float_mode_enter(void)
{
    gf_float_mode callers = {_mm_getcsr()};
    _mm_setcsr(MXCSR_DEFAULT);
    return callers;
}

void gf_float_mode_leave(gf_float_mode callers)
{
    _mm_setcsr((unsigned)callers.control);
}

#elif defined(__aarch64__)

static void write_fpcr(uint64_t control)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(control) : "memory");
}

gf_float_mode gf_float_mode_enter(void)
{
    gf_float_mode callers;
    __asm__ volatile("mrs %0, fpcr" : "=r"(callers.control));
    write_fpcr(0);
    return callers;
}

void gf_float_mode_leave(gf_float_mode callers)
{
    write_fpcr(callers.control);
}

#else

gf_float_mode gf_float_mode_enter(void)
{
    gf_float_mode callers;
    fegetenv(&callers.environment);
    fesetenv(FE_DFL_ENV);
    return callers;
}

void gf_float_mode_leave(gf_float_mode callers)
{
    fesetenv(&callers.environment);
}

#endif
