/* The verifier, for the rest of the oracle. */
#ifndef GF_ORACLE_VERIFY_H
#define GF_ORACLE_VERIFY_H

#include <goldframe/verify.h>

typedef struct gf_judge_options {
    bool ignore_alpha; /* besides the verifier's own setting */

    /* If not NULL, an image of the list's size that receives the lawful frame nearest to the one judged. The two then
     * differ in just the bad pixels, so whatever compares two pictures can box, explain and show the fault. */
    gf_image *nearest_lawful;
} gf_judge_options;

/* As gf_verifier_judge. */
gf_status gf_verifier_judge_with(gf_verifier *verifier, const gf_draw_list *list, const gf_image *frame,
                                 const gf_judge_options *options, gf_verdict *verdict, gf_error *error);

/* "desktop" and "mobile" */
const char *gf_profile_name(gf_profile profile);
gf_status gf_profile_parse(const char *name, gf_profile *out, gf_error *error);

/* For JSON: "lawful", "wrong_pixels", "wrong_size", "upside_down", and so on. */
const char *gf_finding_name(gf_finding finding);

#endif
