#ifndef GF_TESTS_DETERMINISM_SUMS_H
#define GF_TESTS_DETERMINISM_SUMS_H

#include <goldframe/base.h>

/* Records the case anew, and fails unless that gives the text of its frames.sum. The vertices and state of all frames
 * are hashed, but only the captures and one frame in `every` are drawn. */
gf_status test_check_sum(const char *folder, int every, gf_error *error);

#endif
