/* Adding JSON to a buffer. The caller writes the punctuation, and checks the buffer once at the end. */
#ifndef GF_FILE_JSON_JSON_WRITE_H
#define GF_FILE_JSON_JSON_WRITE_H

#include "base/buffer.h"
#include "file/json/json.h"

/* With its quotes; NULL gives null. Bytes that are not UTF-8 become U+FFFD. "<" is escaped, so that the result is safe
 * inside a page's <script>. */
void gf_json_write_string(gf_buffer *out, const char *text);

/* The shortest text that reads back to the same bits. JSON has no NaN or infinity: they give null. */
void gf_json_write_float(gf_buffer *out, float value);
void gf_json_write_double(gf_buffer *out, double value);
void gf_json_write_int(gf_buffer *out, int64_t value);
void gf_json_write_bool(gf_buffer *out, bool value);

/* "[1,2.5,3]" */
void gf_json_write_floats(gf_buffer *out, const float *values, size_t count);

/* The same, as one flat list, of rows of `width` floats that begin `stride` bytes apart. */
void gf_json_write_float_rows(gf_buffer *out, const void *first, size_t stride, size_t rows, size_t width);

/* Writes "key": and, unless it is the first in its object, a comma before that. */
void gf_json_write_key(gf_buffer *out, const char *key);

/* A key and its value. A NULL text writes nothing. */
void gf_json_write_text_member(gf_buffer *out, const char *key, const char *text);
void gf_json_write_number_member(gf_buffer *out, const char *key, double number);

/* Writes a comma, unless the next item is the first in its list. */
void gf_json_write_comma(gf_buffer *out);

/* That, and then a string. */
void gf_json_write_text_item(gf_buffer *out, const char *text);

typedef enum gf_json_style {
    GF_JSON_COMPACT, /* one line, no spaces */
    GF_JSON_PRETTY   /* indented by two; what is short stays on one line. No newline at the end */
} gf_json_style;

void gf_json_write(gf_buffer *out, const gf_json *value, gf_json_style style);

#endif
