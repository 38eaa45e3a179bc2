#include "cocos/engine/random.h"

/* Each word is the sum of those 31 and 3 places before it. */
enum { SHORT_LAG = 3, DISCARDED = 310, MODULUS = 2147483647, MULTIPLIER = 16807 };

void gf_random_seed(gf_random *random, uint32_t seed)
{
    random->words[0] = seed ? seed : 1;
    int64_t word = random->words[0];
    if (word > INT32_MAX) /* glibc reads the seed as signed */
        word -= INT64_C(1) << 32;
    for (int k = 1; k < GF_RANDOM_WORDS; k++) {
        word = (word * MULTIPLIER % MODULUS + MODULUS) % MODULUS;
        random->words[k] = (uint32_t)word;
    }
    random->oldest = SHORT_LAG;
    for (int k = 0; k < DISCARDED; k++)
        gf_random_next(random);
}

uint32_t gf_random_next(gf_random *random)
{
    int oldest = random->oldest;
    int recent = oldest >= SHORT_LAG ? oldest - SHORT_LAG : oldest + GF_RANDOM_WORDS - SHORT_LAG;
    random->words[oldest] += random->words[recent];
    random->oldest = oldest + 1 < GF_RANDOM_WORDS ? oldest + 1 : 0;
    return random->words[oldest] >> 1;
}
