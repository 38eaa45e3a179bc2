/* GL's comparisons, of values that are known only to lie in ranges. */
#ifndef GF_VERIFY_RANGE_COMPARE_H
#define GF_VERIFY_RANGE_COMPARE_H

#include <goldframe/draw.h>

/* A set of these bits: a test that may go either way has both. */
typedef enum gf_answer { GF_NO = 1, GF_YES = 2, GF_MAYBE = GF_NO | GF_YES } gf_answer;

/* How two values may compare. The low three bits of a gf_compare_func are those that pass. */
enum { GF_BELOW = 1, GF_SAME = 2, GF_ABOVE = 4, GF_ANY_ORDER = 7 };

static inline unsigned gf_orders_of(int32_t low, int32_t high, int32_t other_low, int32_t other_high)
{
    return (low < other_high ? GF_BELOW : 0u) | (high > other_low ? GF_ABOVE : 0u) |
           (low <= other_high && high >= other_low ? GF_SAME : 0u);
}

static inline gf_answer gf_answer_of(gf_compare_func func, unsigned orders)
{
    return (gf_answer)((orders & func ? GF_YES : 0) | (orders & ~(unsigned)func ? GF_NO : 0));
}

#endif
