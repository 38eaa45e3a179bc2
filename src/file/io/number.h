/* Decimal numbers, read and printed alike under every locale and rounding mode. */
#ifndef GF_FILE_IO_NUMBER_H
#define GF_FILE_IO_NUMBER_H

#include "base/buffer.h"

/* Each is the nearest to the decimal, or an infinity if that is too large. */
typedef struct gf_number {
    double as_double;
    float as_float;
} gf_number;

/* Reads the number that starts a C string, as in "-1.5e3", "+2", ".5" or "5.", and returns where it ends; NULL if there
 * is none. Takes no leading space, hexadecimal, "inf" or "nan". */
const char *gf_number_scan(const char *text, gf_number *out);

/* The same, for a caller that is in the exact float mode. It is faster if told of `size` bytes that may be read. */
const char *gf_number_scan_in_mode(const char *text, size_t size, gf_number *out);

/* Whether the whole string is one finite number. */
bool gf_parse_double(const char *text, double *out);

enum { GF_NUMBER_TEXT = 32 };

/* For printf's arguments: gf_float_text(x).text lives to the end of the full expression. */
typedef struct gf_number_text {
    char text[GF_NUMBER_TEXT];
} gf_number_text;

/* The shortest text that reads back to the same bits: "0.1", "240", "-0", "1e-7"; or "nan", "inf" or "-inf". A float
 * also survives a reader that goes by way of a double. */
gf_number_text gf_float_text(float value);
gf_number_text gf_double_text(double value);

/* gf_float_text, for a caller that is in the exact float mode. It may write all of GF_NUMBER_TEXT bytes, and returns
 * where the text ends, with no NUL. */
char *gf_float_print_in_mode(float value, char *out);

/* Likewise for a whole number, in any mode. */
char *gf_count_print(size_t count, char *out);

/* As "%.*f" in the C locale, for figures that people read. `decimals` is at most 9. */
gf_number_text gf_fixed_text(double value, int decimals);

#endif
