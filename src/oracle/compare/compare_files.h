/* Comparing all that two picture files hold: every frame, and every bit. */
#ifndef GF_ORACLE_COMPARE_COMPARE_FILES_H
#define GF_ORACLE_COMPARE_COMPARE_FILES_H

#include "oracle/compare/compare.h"

typedef struct gf_file_comparison {
    bool matches;
    int frames[2];        /* expected and actual; 1 for a still picture */
    bool has_fallback[2]; /* as in gf_picture_frames */
    int bad_frames;       /* of those that both have */
    double mean_error;    /* of all their samples, in levels of 255 */

    /* The first frame that fails, or else the one that is farthest off; -1 is the fallback picture. If it has 16 bits,
     * its differences are rounded up to levels of 255 here, and given exactly in `deep`. */
    int frame;
    gf_comparison pixels;
    gf_deep_difference deep;

    int mistimed_frame; /* the first that shows for another time, by a millisecond or more; or -1 */
    double seconds[2];
} gf_file_comparison;

/* The limits hold for each frame. If `difference` is not NULL, it gets the gf_difference_picture of out->frame, for the
 * caller to destroy. It maps the files: see gf_file_view. */
gf_status gf_compare_files(const char *expected, const char *actual, gf_compare_limits limits, gf_file_comparison *out,
                           gf_image **difference, gf_error *error);

/* Adds one line, with no newline. */
void gf_file_comparison_describe(const gf_file_comparison *comparison, gf_buffer *out);

#endif
