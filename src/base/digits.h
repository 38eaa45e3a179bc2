#ifndef GF_BASE_DIGITS_H
#define GF_BASE_DIGITS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool gf_is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Reads exactly `count` hex digits, at most 16, in either case. It stops at the end of a shorter text. */
static inline bool gf_read_hex(const char *text, size_t count, uint64_t *out)
{
    *out = 0;
    for (size_t i = 0; i < count; i++) {
        int letter = text[i] | 0x20;
        if (!gf_is_digit(text[i]) && (letter < 'a' || letter > 'f'))
            return false;
        *out = *out << 4 | (uint64_t)(gf_is_digit(text[i]) ? text[i] - '0' : letter - 'a' + 10);
    }
    return true;
}

/* For values made of parts, such as "3/8": reads the digits at *text and moves past them. */
static inline bool gf_scan_count(const char **text, int *value)
{
    const char *at = *text;
    int64_t sum = 0;
    for (; gf_is_digit(*at) && sum <= INT_MAX; at++)
        sum = sum * 10 + (*at - '0');
    if (at == *text || sum > INT_MAX)
        return false;
    *text = at;
    *value = (int)sum;
    return true;
}

#endif
