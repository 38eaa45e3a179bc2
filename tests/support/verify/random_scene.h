/* Seeded random scenes: sprites, colour layers and models under nested effects, with any blend, under every engine. */
#ifndef GF_TESTS_SUPPORT_RANDOM_SCENE_H
#define GF_TESTS_SUPPORT_RANDOM_SCENE_H

#include <goldframe/scene.h>

/* At most 300x240, with three captured frames. The caller destroys it. */
gf_scene *test_random_scene(uint32_t number);

#endif
