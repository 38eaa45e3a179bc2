#define _GNU_SOURCE /* sched_getaffinity */
#include "base/cpu.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/minmax.h"

#include <sched.h>
#include <unistd.h>

bool gf_isa_available(gf_isa isa)
{
    switch (isa) {
    case GF_ISA_BEST:
    case GF_ISA_SCALAR:
#if defined(__aarch64__)
    case GF_ISA_NEON:
#endif
        return true;
#if defined(__x86_64__)
    case GF_ISA_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    case GF_ISA_AVX512:
        return gf_isa_available(GF_ISA_AVX2) && __builtin_cpu_supports("avx512f") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl");
#endif
    default:
        return false;
    }
}

static gf_isa fastest_isa(void)
{
    static const gf_isa by_speed[] = {GF_ISA_AVX512, GF_ISA_AVX2, GF_ISA_NEON};
    for (size_t i = 0; i < GF_COUNT(by_speed); i++)
        if (gf_isa_available(by_speed[i]))
            return by_speed[i];
    return GF_ISA_SCALAR;
}

gf_status gf_isa_resolve(gf_isa wanted, gf_isa *out, gf_error *error)
{
    if ((unsigned)wanted > GF_ISA_NEON)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%d is not a gf_isa", (int)wanted);
    if (!gf_isa_available(wanted))
        return gf_fail(error, GF_ERROR_UNAVAILABLE, "this CPU has no %s; the fastest that it has is %s",
                       gf_isa_name(wanted), gf_isa_name(fastest_isa()));
    *out = wanted == GF_ISA_BEST ? fastest_isa() : wanted;
    return GF_OK;
}

const char *gf_isa_name(gf_isa isa)
{
    static const char *const names[] = {"best", "scalar", "avx2", "avx512", "neon"};
    return (unsigned)isa < GF_COUNT(names) ? names[isa] : "unknown";
}

int gf_cpu_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#if defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = CPU_COUNT(&allowed);
#endif
    return gf_clamp_int((int)count, 1, GF_MAX_THREADS);
}
