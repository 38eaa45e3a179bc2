/* Reads a text file, plain or gzipped, a line at a time, so that a long one takes no more memory than a short one. */
#ifndef GF_FILE_IO_LINES_H
#define GF_FILE_IO_LINES_H

#include <goldframe/base.h>

typedef struct gf_lines gf_lines;

/* A line, with the blank ones before it, may have `longest` bytes: a megabyte of gzip can unpack to a gigabyte. */
gf_status gf_lines_open(const char *path, size_t longest, gf_lines **out, gf_error *error);
void gf_lines_close(gf_lines *lines);

/* Gives the next line that is not blank or a // comment, decoded as by file/io/text.h, and its number, from 1. After
 * the last, *text is NULL. The text is valid until the next call. The caller adds the file's name to an error. */
gf_status gf_lines_next(gf_lines *lines, const char **text, int *number, gf_error *error);

#endif
