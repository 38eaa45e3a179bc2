/* The keys of the action table, as JSON. */
#ifndef GF_TOOLS_TEMPLATE_KEY_TEXT_H
#define GF_TOOLS_TEMPLATE_KEY_TEXT_H

#include "base/buffer.h"
#include "cocos/action/keys.h"

/* One number bare, or several as a list. */
void gf_add_numbers(gf_buffer *out, const double *numbers, int count);

/* A list of the words before the NULL. */
void gf_add_words(gf_buffer *out, const char *const *words);

/* Whether the key has a default that is one fixed value; and that value. */
bool gf_key_has_default(const gf_key *key);
void gf_key_add_default(gf_buffer *out, const gf_key *key);

#endif
