/* Faults that a GL path might have, seeded into what it is given. The judge never sees them. */
#ifndef GF_TESTS_SUPPORT_FAULTS_H
#define GF_TESTS_SUPPORT_FAULTS_H

#include <goldframe/renderer.h>
#include <goldframe/scene.h>

/* The last kind shows only on a renderer that does not snap corners, such as softpipe. */
enum { TEST_FAULT_KINDS = 14, TEST_FAULT_CRACKS = TEST_FAULT_KINDS - 1 };

const char *test_fault_name(int kind);

/* Draws a frame of the scene wrongly; false if the fault does not apply to it. Lists drawn from the scene go stale. */
bool test_fault_draw(int kind, gf_scene *scene, int frame, gf_renderer *renderer, gf_image *out);

/* A fault counts if it changes at least 8 pixels by more than 3. */
bool test_fault_counts(const gf_image *right, const gf_image *wrong);

/* Whether some pixel is unlike the right frame's, whichever way that is moved by 0.002 of a pixel. If none is, the
 * cracks took only centres that lie on an outline. Lists drawn from the scene go stale. */
bool test_fault_has_gap(gf_scene *scene, int frame, gf_renderer *renderer, const gf_image *cracked);

#endif
