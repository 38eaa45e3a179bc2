/* A few bytes in a picture's file that say which of goldframe's outputs it is, so that a later run can tell its own
 * files from a user's. They change no pixel, and stand where a program that edits the picture drops them. */
#ifndef GF_FILE_CODEC_PNG_MARK_H
#define GF_FILE_CODEC_PNG_MARK_H

#include <goldframe/picture.h>

/* Each is stored as its letter. */
typedef enum gf_mark {
    GF_MARK_NONE = 0,
    GF_MARK_GOLDEN = 'g',
    GF_MARK_FRAME = 'f', /* of a folder that render wrote */
    GF_MARK_STILL = 's',
    GF_MARK_COMPARISON = 'c',
    GF_MARK_DIFFERENCE = 'd',
    GF_MARK_FAILURE = 'x' /* left by gf_image_check_golden */
} gf_mark;

/* gf_image_save, with a mark. */
gf_status gf_image_save_marked(const gf_image *image, const char *path, const gf_save_options *options, gf_mark mark,
                               gf_error *error);

/* GF_MARK_NONE also if the file is missing or cannot be read. */
gf_mark gf_mark_of(const char *path);

/* The same two, with a number of the caller's that only a PNG keeps. */
gf_status gf_image_save_tagged(const gf_image *image, const char *path, const gf_save_options *options, gf_mark mark,
                               uint32_t tag, gf_error *error);
gf_mark gf_mark_read(const char *path, uint32_t *tag);

#endif
