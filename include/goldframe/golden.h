/* Checking one image against a golden PNG, from any test framework. golden_cmocka.h wraps it for cmocka. */
#ifndef GOLDFRAME_GOLDEN_H
#define GOLDFRAME_GOLDEN_H

#include "image.h"

typedef struct gf_image_check_options {
    int64_t max_pixels; /* so many pixels may differ. Default 0 */
    int max_diff;       /* a pixel differs only if a channel is off by more than this, of 255. Default 0 */
    /* Where a failure leaves its pictures. Default NULL: in $GOLDFRAME_OUTPUT, or without that, beside the golden. In a
     * folder, NAME ends in a hash of the golden's whole path. */
    const char *output_folder;
} gf_image_check_options;

static inline gf_image_check_options gf_image_check_options_defaults(void)
{
    gf_image_check_options options = GF_ZERO;
    return options;
}

/* Compares all four channels with the golden at `path`, whose name ends in .png. `options` may be NULL.
 *
 * If they differ, or the golden is missing, the result is GF_ERROR_MISMATCH. NAME.actual.png and NAME.diff.png are then
 * left to look at, and error->message is one line that says what differs, where, and where those pictures are. A later
 * pass deletes them. Any other status means that the golden could not be read or written.
 *
 * With GOLDFRAME_UPDATE=1 in the environment, a golden that is missing, damaged or different is written, with its
 * folder, and the check passes. One that matches is not touched. A value that is neither a yes (1, true, yes, on) nor a
 * no (0, false, no, off, empty) is GF_ERROR_ARGUMENT. */
GF_API gf_status gf_image_check_golden(const gf_image *actual, const char *path, const gf_image_check_options *options,
                                       gf_error *error);

#endif
