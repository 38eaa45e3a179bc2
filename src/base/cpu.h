/* What this processor can do. */
#ifndef GF_BASE_CPU_H
#define GF_BASE_CPU_H

#include <goldframe/base.h>

/* Turns GF_ISA_BEST into a real set, and fails with GF_ERROR_UNAVAILABLE for one that cannot run here.
 * AVX2 includes FMA and BMI2; AVX-512 is its F, BW, DQ and VL parts. */
gf_status gf_isa_resolve(gf_isa wanted, gf_isa *out, gf_error *error);

/* The address of NAME_avx2, NAME_scalar or the like, for a set that gf_isa_resolve gave. A build has only the tables
 * of its own kind of processor. */
#if defined(__x86_64__)
#define GF_TABLE_FOR(isa, name)                                                                                        \
    ((isa) == GF_ISA_AVX512 ? &name##_avx512 : (isa) == GF_ISA_AVX2 ? &name##_avx2 : &name##_scalar)
#elif defined(__aarch64__)
#define GF_TABLE_FOR(isa, name) ((isa) == GF_ISA_NEON ? &name##_neon : &name##_scalar)
#else
#define GF_TABLE_FOR(isa, name) ((void)(isa), &name##_scalar)
#endif

/* "scalar", "avx2", "avx512", "neon" or "best". */
const char *gf_isa_name(gf_isa isa);

/* The CPUs that this process may use. */
int gf_cpu_count(void);

#endif
