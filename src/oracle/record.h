/* The hashes that explain: of a scene's assets, and of its nodes' state frame by frame. docs/goldens.md gives the bytes
 * that each covers. A case that passes never needs them. */
#ifndef GF_ORACLE_RECORD_H
#define GF_ORACLE_RECORD_H

#include "oracle/crew.h"
#include "oracle/sum.h"

/* Draws and hashes every frame, and records all else that a frames.sum holds. Free *out in either case. */
gf_status gf_record_scene(gf_worker *worker, gf_scene *scene, gf_sum *out, gf_error *error);

/* Fills in the rest of a sum that has only its frames' hashes. This plays the scene again, but draws nothing. */
gf_status gf_record_explanations(gf_worker *worker, gf_scene *scene, gf_sum *sum, gf_error *error);

/* Changes when what the scene or an asset says does, but not when a file is merely saved again. `salt` is hashed too.
 */
gf_status gf_scene_fingerprint(const gf_scene *scene, const char *salt, gf_hash *out, gf_error *error);

#endif
