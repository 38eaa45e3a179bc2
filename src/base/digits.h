#ifndef GF_BASE_DIGITS_H
#define GF_BASE_DIGITS_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

/* For values made of parts, such as "3/8": reads the digits at *text and moves past them. */
static inline bool gf_scan_count(const char **text, int *value)
{
    const char *at = *text;
    int64_t sum = 0;
    for (; *at >= '0' && *at <= '9' && sum <= INT_MAX; at++)
        sum = sum * 10 + (*at - '0');
    if (at == *text || sum > INT_MAX)
        return false;
    *text = at;
    *value = (int)sum;
    return true;
}

#endif
