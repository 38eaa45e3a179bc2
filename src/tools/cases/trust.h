/* Where `accept` may write when it is not told. A report names the folder that was checked, but anyone can write a
 * report. So its word is taken only for a folder in the usual place, or if this machine made it. */
#ifndef GF_TOOLS_CASES_TRUST_H
#define GF_TOOLS_CASES_TRUST_H

#include "oracle/compare/hash.h"

/* "golden"; or, where there is no such folder, ".". */
const char *gf_usual_goldens(void);

/* If the case in `folder` could need it, leaves a signature among its `files` in a report. */
gf_status gf_sign_case(const char *folder, const char *files, gf_hash fingerprint, gf_error *error);

/* Whether this machine has signed those files, for that fingerprint, since it last started. */
bool gf_case_is_signed(const char *files, gf_hash fingerprint);

#endif
