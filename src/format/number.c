#include "format/number.h"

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

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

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

/* Rounding twice goes wrong only where the double lies halfway between two floats, or past the normal ones. */
static bool rounds_safely_to_float(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & 0x1FFFFFFF) != 0x10000000 && value > 1e-37 && value < 1e38;
}

/* Two exact operands and one rounding give the nearest double. */
static bool convert_exactly(uint64_t whole, int64_t exponent, gf_number *out)
{
    if (whole > (uint64_t)1 << 53 || exponent < -EXACT_POWERS || exponent > EXACT_POWERS)
        return false;
    out->as_double = scale((double)whole, (int)exponent);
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
    for (; is_digit(*at); at++) {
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
    if (!is_digit(*at))
        return start;
    int64_t exponent = 0;
    for (; is_digit(*at); at++)
        if (exponent < LARGEST_EXPONENT)
            exponent = exponent * 10 + (*at - '0');
    number->exponent += start[1] == '-' ? -exponent : exponent;
    return at;
}

const char *gf_number_scan(const char *text, gf_number *out)
{
    const char *at = text + (*text == '-' || *text == '+');
    if (!is_digit(at[0]) && !(at[0] == '.' && is_digit(at[1])))
        return NULL;
    decimal number;
    number.count = 0;
    number.exponent = 0;
    at = scan_digits(at, false, &number);
    if (*at == '.')
        at = scan_digits(at + 1, true, &number);
    at = scan_exponent(at, &number);

    gf_float_mode callers = gf_float_mode_enter();
    convert(&number, out);
    gf_float_mode_leave(callers);
    if (*text == '-')
        *out = (gf_number){-out->as_double, -out->as_float};
    return at;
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
        if (is_digit(*at))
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

static char *lay_out(const decimal *number, char *at)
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
    return exponent ? at + snprintf(at, sizeof "e-324", "e%d", exponent % 1000) : at;
}

/* Takes pointers, so that not even widening a denormal happens in the caller's mode. */
__attribute__((noinline)) static size_t print(const float *narrow, const double *wide, char *out)
{
    double value = narrow ? *narrow : *wide;
    if (!isfinite(value))
        return (size_t)snprintf(out, GF_NUMBER_TEXT, "%s", isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
    char *at = out;
    if (signbit(value))
        *at++ = '-';
    if (value == 0) {
        memcpy(at, "0", 2);
        return (size_t)(at + 1 - out);
    }
    decimal number;
    find_shortest(fabs(value), narrow != NULL, &number);
    return (size_t)(lay_out(&number, at) - out);
}

static size_t print_in_exact_mode(const float *narrow, const double *wide, char *out)
{
    gf_float_mode callers = gf_float_mode_enter();
    size_t length = print(narrow, wide, out);
    gf_float_mode_leave(callers);
    return length;
}

size_t gf_print_float(float value, char out[GF_NUMBER_TEXT])
{
    return print_in_exact_mode(&value, NULL, out);
}

size_t gf_print_double(double value, char out[GF_NUMBER_TEXT])
{
    return print_in_exact_mode(NULL, &value, out);
}

gf_number_text gf_float_text(float value)
{
    gf_number_text result;
    gf_print_float(value, result.text);
    return result;
}

gf_number_text gf_double_text(double value)
{
    gf_number_text result;
    gf_print_double(value, result.text);
    return result;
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
        if (is_digit(*at) || *at == '-')
            result.text[length++] = *at;
        else if (is_digit(at[1]))
            result.text[length++] = '.';
    }
    return result;
}
