/* Comparing two pictures, or all those of two folders. */
#ifndef GF_TOOLS_DIFF_DIFF_H
#define GF_TOOLS_DIFF_DIFF_H

#include "oracle/compare/compare_files.h"
#include "tools/diff/picture_pairs.h"

typedef struct gf_diff_result {
    bool compared; /* false where a picture is missing or cannot be read */
    gf_file_comparison comparison;
    const gf_error *error;  /* of reading the pair, or of writing its difference; or NULL */
    const char *difference; /* the picture that was written, or NULL */
} gf_diff_result;

typedef struct gf_diff {
    /* Filled by the caller, who zeroes the rest. */
    const char *inputs[2]; /* expected and actual: two files, or two folders */
    const char *output;    /* for the differences; may be NULL */
    gf_compare_limits limits;
    int threads; /* 0 is one for each CPU */

    bool of_folders;
    gf_picture_pair *pairs;
    gf_diff_result *results; /* one for each pair */
    size_t count, matching, errors;
    gf_arena arena;
} gf_diff;

/* What goes wrong with one pair is in its result, and does not fail the call. Free it even after a failure. */
gf_status gf_diff_run(gf_diff *diff, gf_error *error);
void gf_diff_free(gf_diff *diff);

static inline bool gf_diff_matches(const gf_diff_result *result)
{
    return result->compared && result->comparison.matches;
}

/* One line about a pair, with no newline. */
void gf_diff_describe(const gf_diff *diff, size_t index, gf_buffer *out);

void gf_diff_write_text(const gf_diff *diff, gf_buffer *out);
void gf_diff_write_json(const gf_diff *diff, gf_buffer *out);

#endif
