/* glibc's rand(), as a value: the random effects must draw the numbers that the engine draws on Linux. */
#ifndef GF_COCOS_ENGINE_RANDOM_H
#define GF_COCOS_ENGINE_RANDOM_H

#include <stdint.h>

enum { GF_RANDOM_WORDS = 31 };

/* Seed it before use. A copy goes on from where the original was. */
typedef struct gf_random {
    uint32_t words[GF_RANDOM_WORDS];
    int oldest;
} gf_random;

/* As srand: a seed of 0 counts as 1. */
void gf_random_seed(gf_random *random, uint32_t seed);

/* As rand: 0 to 2147483647. */
uint32_t gf_random_next(gf_random *random);

#endif
