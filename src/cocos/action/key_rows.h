/* Shorthand for the rows of the type tables. */
#ifndef GF_COCOS_ACTION_KEY_ROWS_H
#define GF_COCOS_ACTION_KEY_ROWS_H

#include "base/limits.h"
#include "cocos/action/task.h"

/* clang-format off */
#define KEYS(...) (const gf_key[]){__VA_ARGS__, {0}}
#define NO_KEYS (const gf_key[]){{0}}

#define KEY(name, kind, count, field, ...) {name, GF_KEY_##kind, count, offsetof(gf_action_args, field), __VA_ARGS__}
#define REQUIRED .when_absent = GF_DEFAULT_REQUIRED
#define DERIVED .when_absent = GF_DEFAULT_DERIVED
#define RANGE(low, high) .least = (low), .most = (high)
#define USUAL(low, high) .usual_low = (low), .usual_high = (high)

#define SECONDS(...) KEY("duration", FLOAT, 1, duration, RANGE(0, GF_MAX_SECONDS), USUAL(0.1, 10), __VA_ARGS__)
#define DURATION SECONDS(REQUIRED, .help = "its length in seconds")
#define EFFECT_DURATION SECONDS(.fallback = {3}, .help = "its length in seconds")
#define GRID(across, up) KEY("grid", INT, 2, effect.columns, .fallback = {across, up}, RANGE(1, GF_MAX_GRID_CELLS), \
                             USUAL(1, 64), .help = "columns and rows of cells")
#define ACTION {"action", GF_KEY_ACTION, REQUIRED, .help = "the action that it plays"}
/* clang-format on */

#endif
