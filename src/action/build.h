/* Turns a description into tasks, checking it against the table of types and against the node. */
#ifndef GF_ACTION_BUILD_H
#define GF_ACTION_BUILD_H

#include "action/task.h"

enum { GF_NO_TAG = -1 };

/* The tasks live in the turn's run. Errors have the description's line, if it came from a file. */
gf_status gf_build(const gf_action *action, gf_task **out, gf_turn *turn);

/* A settled task of a built-in type that no description asked for: a pad, or a reversal. */
gf_status gf_build_container(const char *type, gf_task *first, gf_task *second, gf_task **out, gf_turn *turn);
gf_status gf_build_delay(float duration, gf_task **out, gf_turn *turn);

/* Turns a task that has never been started into what the engine's reverse() returns. */
gf_status gf_build_reverse(gf_task **slot, gf_turn *turn);

#endif
