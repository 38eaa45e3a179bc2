/* Whether two stages of one scene stand alike, pictures apart. */
#ifndef GF_TOOLS_ENGINES_STATES_H
#define GF_TOOLS_ENGINES_STATES_H

#include <goldframe/node.h>

/* Empty if nothing differs by more than a thousandth. */
typedef struct gf_state_difference {
    const char *node; /* NULL for the calls; lasts as long as the first stage */
    const char *key;  /* as in a trace; NULL if nothing differs */
} gf_state_difference;

gf_state_difference gf_stages_differ(const gf_stage *a, const gf_stage *b);

#endif
