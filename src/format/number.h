/* Decimal numbers, read and printed alike under every locale and rounding mode. */
#ifndef GF_FORMAT_NUMBER_H
#define GF_FORMAT_NUMBER_H

#include "base/buffer.h"

/* Each is the nearest to the decimal, or an infinity if that is too large. */
typedef struct gf_number {
    double as_double;
    float as_float;
} gf_number;

/* Reads the number that starts a C string, as in "-1.5e3", "+2", ".5" or "5.", and returns where it ends; NULL if there
 * is none. Takes no leading space, hexadecimal, "inf" or "nan". */
const char *gf_number_scan(const char *text, gf_number *out);

/* Whether the whole string is one finite number. */
bool gf_parse_double(const char *text, double *out);

enum { GF_NUMBER_TEXT = 32 };

/* The shortest text that reads back to the same bits: "0.1", "240", "-0", "1e-7"; or "nan", "inf" or "-inf". A float
 * also survives a reader that goes by way of a double. Each returns the length. */
size_t gf_print_float(float value, char out[GF_NUMBER_TEXT]);
size_t gf_print_double(double value, char out[GF_NUMBER_TEXT]);

/* For printf's arguments: gf_float_text(x).text lives to the end of the full expression. */
typedef struct gf_number_text {
    char text[GF_NUMBER_TEXT];
} gf_number_text;

gf_number_text gf_float_text(float value);
gf_number_text gf_double_text(double value);

/* As "%.*f" in the C locale, for figures that people read. `decimals` is at most 9. */
gf_number_text gf_fixed_text(double value, int decimals);

#endif
