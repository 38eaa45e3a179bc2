#include "file/io/number.h"

#include "base/digits.h"
#include "base/float_mode.h"

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Past 768 digits, all that can matter to a double is whether any more is not zero. */
enum { KEPT_DIGITS = 780, EXACT_POWERS = 22, LARGEST_EXPONENT = 1000000000 };

static const double powers_of_ten[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* digits * 10^exponent, with no leading zero. */
typedef struct decimal {
    char digits[KEPT_DIGITS + GF_NUMBER_TEXT];
    int count;
    int64_t exponent;
} decimal;

/* On x86, libc's conversions follow the x87's rounding mode, which gf_float_mode leaves alone. */
static int round_libc_to_nearest(void)
{
    int callers = fegetround();
    if (callers != FE_TONEAREST)
        fesetround(FE_TONEAREST);
    return callers;
}

static void restore_libc_rounding(int callers)
{
    if (callers == FE_TONEAREST)
        return;
    gf_float_mode exact = gf_float_mode_enter(); /* fesetround changes this one too */
    fesetround(callers);
    gf_float_mode_leave(exact);
}

static double scale(double value, int exponent)
{
    return exponent < 0 ? value / powers_of_ten[-exponent] : value * powers_of_ten[exponent];
}

static bool lies_between_floats(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & 0x1FFFFFFF) == 0x10000000;
}

/* Rounding twice goes wrong only where the double lies halfway between two floats, or past the normal ones. */
static bool rounds_safely_to_float(double value)
{
    return !lies_between_floats(value) && value > 1e-37 && value < 1e38;
}

/* Two exact operands and one rounding give the nearest double. */
static inline bool convert_exactly(uint64_t whole, int64_t exponent, gf_number *out)
{
    if (whole > (uint64_t)1 << 53 || exponent < -EXACT_POWERS || exponent > EXACT_POWERS)
        return false;
    out->as_double = scale((double)(int64_t)whole, (int)exponent);
    out->as_float = (float)out->as_double;
    return rounds_safely_to_float(out->as_double);
}

/* With no decimal point in the text, the locale has no say. */
static void convert_by_libc(decimal *number, gf_number *out)
{
    snprintf(number->digits + number->count, GF_NUMBER_TEXT - 1, "e%lld", (long long)number->exponent);
    int callers_errno = errno, callers_rounding = round_libc_to_nearest();
    out->as_double = strtod(number->digits, NULL);
    out->as_float = rounds_safely_to_float(out->as_double) ? (float)out->as_double : strtof(number->digits, NULL);
    restore_libc_rounding(callers_rounding);
    errno = callers_errno;
}

__attribute__((noinline)) static void convert(decimal *number, gf_number *out)
{
    uint64_t whole = 0;
    for (int i = 0; i < number->count && i < 18; i++)
        whole = whole * 10 + (uint64_t)(number->digits[i] - '0');
    if (number->count == 0)
        *out = (gf_number){0};
    else if (!convert_exactly(whole, number->exponent, out))
        convert_by_libc(number, out);
}

static const char *scan_digits(const char *at, bool fraction, decimal *number)
{
    for (; gf_is_digit(*at); at++) {
        number->exponent -= fraction;
        if (number->count < KEPT_DIGITS) {
            if (number->count || *at != '0')
                number->digits[number->count++] = *at;
        } else {
            number->exponent++;
            if (*at != '0')
                number->digits[KEPT_DIGITS - 1] = '1';
        }
    }
    return at;
}

static const char *scan_exponent(const char *start, decimal *number)
{
    if (*start != 'e' && *start != 'E')
        return start;
    const char *at = start + 1 + (start[1] == '-' || start[1] == '+');
    if (!gf_is_digit(*at))
        return start;
    int64_t exponent = 0;
    for (; gf_is_digit(*at); at++)
        if (exponent < LARGEST_EXPONENT)
            exponent = exponent * 10 + (*at - '0');
    number->exponent += start[1] == '-' ? -exponent : exponent;
    return at;
}

__attribute__((noinline)) static const char *scan_any_decimal(const char *at, gf_number *out)
{
    if (!gf_is_digit(at[0]) && !(at[0] == '.' && gf_is_digit(at[1])))
        return NULL;
    decimal number;
    number.count = 0;
    number.exponent = 0;
    at = scan_digits(at, false, &number);
    if (*at == '.')
        at = scan_digits(at + 1, true, &number);
    at = scan_exponent(at, &number);
    convert(&number, out);
    return at;
}

/* Appends a run of digits to *whole. A loop over each would mispredict its end, so it takes eight bytes at a time up to
 * `limit`. */
static inline const char *take_digits(const char *at, const char *limit, uint64_t *whole)
{
    static const uint32_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    while (limit - at >= 8) {
        uint64_t digits;
        memcpy(&digits, at, sizeof digits);
        digits ^= 0x3030303030303030;
        uint64_t others = ((digits + 0x7676767676767676) | digits) & 0x8080808080808080;
        int count = others ? __builtin_ctzll(others) / 8 : 8;
        digits = digits << (32 - 4 * count) << (32 - 4 * count);
        uint64_t pairs = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
        uint64_t fours = (pairs * 100 + (pairs >> 16)) & 0x0000FFFF0000FFFF;
        *whole = *whole * tens[count] + (uint32_t)(fours * 10000 + (fours >> 32));
        at += count;
        if (!gf_is_digit(*at))
            return at;
    }
    for (; gf_is_digit(*at); at++)
        *whole = *whole * 10 + (uint64_t)(*at - '0');
    return at;
}

/* Most numbers have few digits and no exponent. NULL for any other. */
static inline const char *scan_short_decimal(const char *start, const char *limit, gf_number *out)
{
    enum { MOST_LETTERS = 19 }; /* whose digits fit in 64 bits */
    uint64_t whole = 0;
    const char *at = take_digits(start, limit, &whole);
    if (at == start)
        return NULL;
    if (*at == ',' && at - start < FLT_DECIMAL_DIG) {
        *out = (gf_number){(int)whole, (float)(int)whole};
        return at;
    }
    const char *fraction = at + (*at == '.');
    at = take_digits(fraction, limit, &whole);
    if (at - start > MOST_LETTERS || (*at | 0x20) == 'e')
        return NULL;
    *out = (gf_number){0};
    return convert_exactly(whole, fraction - at, out) || whole == 0 ? at : NULL;
}

__attribute__((noinline)) const char *gf_number_scan_in_mode(const char *text, size_t size, gf_number *out)
{
    static const float signs[] = {1, -1};
    const char *start = text + ((*text == '-') | (*text == '+')), *end = scan_short_decimal(start, text + size, out);
    if (!end)
        end = scan_any_decimal(start, out);
    if (end)
        *out = (gf_number){out->as_double * signs[*text == '-'], out->as_float * signs[*text == '-']};
    return end;
}

const char *gf_number_scan(const char *text, gf_number *out)
{
    gf_float_mode callers = gf_float_mode_enter();
    const char *end = gf_number_scan_in_mode(text, 0, out);
    gf_float_mode_leave(callers);
    return end;
}

bool gf_parse_double(const char *text, double *out)
{
    gf_number number;
    const char *end = gf_number_scan(text, &number);
    if (!end || *end || !isfinite(number.as_double))
        return false;
    *out = number.as_double;
    return true;
}

static void set_digits(decimal *number, uint64_t whole, int exponent)
{
    for (; whole && whole % 10 == 0; whole /= 10)
        exponent++;
    char reversed[20];
    int count = 0;
    for (; whole; whole /= 10)
        reversed[count++] = (char)('0' + whole % 10);
    for (int i = 0; i < count; i++)
        number->digits[i] = reversed[count - 1 - i];
    number->count = count;
    number->exponent = exponent;
}

/* Rounds a positive value to so many digits: the result * 10^*exponent. */
static uint64_t round_to_digits(double value, int precision, int *exponent)
{
    if (precision <= FLT_DECIMAL_DIG && value >= 1e-13 && value < 1e22) {
        int shift = precision - 1;
        while (scale(value, shift) >= powers_of_ten[precision])
            shift--;
        while (shift < EXACT_POWERS && scale(value, shift) < powers_of_ten[precision - 1])
            shift++;
        *exponent = -shift;
        return (uint64_t)llrint(scale(value, shift));
    }
    char text[64];
    int callers = round_libc_to_nearest();
    snprintf(text, sizeof text, "%.*e", precision - 1, value);
    restore_libc_rounding(callers);
    uint64_t whole = 0;
    const char *at = text;
    for (; *at != 'e'; at++)
        if (gf_is_digit(*at))
            whole = whole * 10 + (uint64_t)(*at - '0');
    *exponent = (int)strtol(at + 1, NULL, 10) - (precision - 1);
    return whole;
}

static bool reads_back(uint64_t whole, int exponent, double value, bool is_float)
{
    gf_number read;
    if (!convert_exactly(whole, exponent, &read)) {
        decimal number;
        set_digits(&number, whole, exponent);
        convert(&number, &read);
    }
    return is_float ? read.as_float == (float)value && (float)read.as_double == (float)value : read.as_double == value;
}

/* Any decimal of up to FLT_DIG digits survives a trip through a normal float, so the search can start there. */
static void find_shortest(double value, bool is_float, decimal *out)
{
    int precision = is_float ? FLT_DIG : DBL_DIG, most = is_float ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG, exponent;
    if (value < (is_float ? FLT_MIN : DBL_MIN))
        precision = 1;
    /* At a power of two, more of the decimals that read back lie above it than below. */
    bool lopsided = frexp(value, &exponent) == 0.5;
    for (;; precision++) {
        uint64_t whole = round_to_digits(value, precision, &exponent);
        if (precision == most || reads_back(whole, exponent, value, is_float) ||
            (lopsided && reads_back(++whole, exponent, value, is_float))) {
            set_digits(out, whole, exponent);
            return;
        }
    }
}

static void lay_out(const decimal *number, char *at)
{
    int point = number->count + (int)number->exponent, exponent = 0;
    if (point < -5 || point > 21) {
        exponent = point - 1;
        point = 1;
    }
    for (int i = point > 0 ? 0 : point - 1; i < number->count || i < point; i++) {
        if (i == point)
            *at++ = '.';
        *at++ = (char)(i >= 0 && i < number->count ? number->digits[i] : '0');
    }
    *at = '\0';
    if (exponent)
        snprintf(at, sizeof "e-324", "e%d", exponent % 1000);
}

/* Takes pointers, so that not even widening a denormal happens in the caller's mode. */
__attribute__((noinline)) static void print(const float *narrow, const double *wide, char *out)
{
    double value = narrow ? *narrow : *wide;
    if (signbit(value) && !isnan(value))
        *out++ = '-';
    if (!isfinite(value) || value == 0) {
        stpcpy(out, isnan(value) ? "nan" : value == 0 ? "0" : "inf");
        return;
    }
    decimal number;
    find_shortest(fabs(value), narrow != NULL, &number);
    lay_out(&number, out);
}

/* The digits of a number below 10^8, one in each byte, with the first in the lowest. */
static inline uint64_t spread_digits(uint32_t number)
{
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x7F0000007F, pairs = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (pairs * 103 >> 10) & 0x000F000F000F000F;
    return tens | (pairs - 10 * tens) << 8;
}

char *gf_count_print(size_t count, char *out)
{
    if (count >= 100000000)
        return out + snprintf(out, GF_NUMBER_TEXT, "%zu", count);
    uint64_t digits = spread_digits((uint32_t)count);
    int zeros = __builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    digits = (digits | 0x3030303030303030) >> 8 * zeros;
    memcpy(out, &digits, sizeof digits);
    return out + 8 - zeros;
}

/* find_shortest for a value from 1e-5 up to 1e6, with every precision tried at once. The result has nine digits, of
 * which *point come before the decimal point. 0 means that the value needs the full search. */
static uint32_t find_nine_digits(float value, int *point)
{
    static const double decades[] = {1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    static const uint32_t padding[] = {1000, 100, 10, 1};
    const double rounder = 0x1p52;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    int decade = (((int)(bits >> 23) - 127) * 1233 + (6 << 12)) >> 12; /* 1233 / 4096 is log10(2) */
    decade -= value < decades[decade];
    *point = decade - 4;
    const double *powers = &powers_of_ten[FLT_DIG - *point];

    /* A decimal reads back if it is nearer than half the step to the next float. At a power of two, the step down is
     * half as long. */
    bool lopsided = (bits & 0x7FFFFF) == 0, is_safe = true;
    uint64_t reach_bits = (uint64_t)((bits >> 23) - 127 - FLT_MANT_DIG - lopsided + 1023) << 52;
    double reach;
    memcpy(&reach, &reach_bits, sizeof reach);
    int shortest = 3;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        double scaled = value * powers[i], most = reach * powers[i];
        double room = most - fabs(scaled + rounder - rounder - scaled);
        shortest -= room > 0;
        is_safe &= fabs(room) > scaled * 0x1p-45;
    }
    uint32_t digits = (uint32_t)(value * powers[shortest] + rounder - rounder) * padding[shortest];
    return is_safe && !(lopsided && shortest > 0) && digits < 1000000000 ? digits : 0;
}

char *gf_float_print_in_mode(float value, char *out)
{
    float size = fabsf(value);
    int point = 0;
    uint32_t digits = size >= 1e-5 && size < 1e6f ? find_nine_digits(size, &point) : 0;
    if (value == 0)
        return stpcpy(out, signbit(value) ? "-0" : "0");
    if (!digits) {
        print(&value, NULL, out);
        return out + strlen(out);
    }
    *out = '-';
    out += value < 0;
    uint64_t rest = spread_digits(digits % 100000000), letters = rest | 0x3030303030303030;
    int count = rest ? 9 - __builtin_clzll(rest) / 8 : 1;
    if (point <= 0) {
        memcpy(out, "0.00000", 8);
        out += 2 - point;
    }
    *out = (char)('0' + digits / 100000000);
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first digit is the low byte");
    memcpy(out + 1, &letters, sizeof letters);
    if (point <= 0)
        return out + count;
    letters >>= 8 * (point - 1);
    out[point] = '.';
    memcpy(out + point + 1, &letters, sizeof letters);
    return out + (count > point ? count + 1 : point);
}

static gf_number_text text_of(const float *narrow, const double *wide)
{
    gf_number_text result;
    gf_float_mode callers = gf_float_mode_enter();
    print(narrow, wide, result.text);
    gf_float_mode_leave(callers);
    return result;
}

gf_number_text gf_float_text(float value)
{
    return text_of(&value, NULL);
}

gf_number_text gf_double_text(double value)
{
    return text_of(NULL, &value);
}

gf_number_text gf_fixed_text(double value, int decimals)
{
    if (!isfinite(value) || fabs(value) >= 1e18)
        return gf_double_text(value);
    char local[64];
    gf_float_mode callers = gf_float_mode_enter();
    int callers_rounding = round_libc_to_nearest();
    snprintf(local, sizeof local, "%.*f", decimals < 9 ? decimals : 9, value);
    restore_libc_rounding(callers_rounding);
    gf_float_mode_leave(callers);

    gf_number_text result = {{0}};
    size_t length = 0;
    for (const char *at = local; *at; at++) {
        if (gf_is_digit(*at) || *at == '-')
            result.text[length++] = *at;
        else if (gf_is_digit(at[1]))
            result.text[length++] = '.';
    }
    return result;
}
