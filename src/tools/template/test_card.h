/* The pictures that stand in when none is given. No part is symmetric, so a flip or a shift shows. */
#ifndef GF_TOOLS_TEMPLATE_TEST_CARD_H
#define GF_TOOLS_TEMPLATE_TEST_CARD_H

#include <goldframe/image.h>

/* Card 0 is warm and says "A"; card 1, which a transition ends on, is cool and says "B". Both are opaque, 480x320. */
gf_status gf_test_card(int which, gf_image **out, gf_error *error);

#endif
