/* The names of keys and mouse buttons. A key is where it is on a US keyboard, and is named as X names it. */
#ifndef GF_GAME_RECORD_KEYS_H
#define GF_GAME_RECORD_KEYS_H

#include "base/error.h"
#include "game/record/protocol.h"

/* Sets the event's kind and code. The name may be in any letter case, or be the character on the key. */
gf_status gf_input_find_key(const char *name, gf_input *event, gf_error *error);

#endif
