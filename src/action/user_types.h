/* The types that a stage knows: the built-in ones, and those that a program has added. */
#ifndef GF_ACTION_USER_TYPES_H
#define GF_ACTION_USER_TYPES_H

#include "action/manager.h"

gf_status gf_manager_add_type(gf_manager *manager, const gf_action_type_desc *desc, gf_error *error);

/* As gf_action_type_at and gf_action_type_find, with the added types too. */
const gf_action_type *gf_manager_type_at(const gf_manager *manager, size_t index);
const gf_action_type *gf_manager_find_type(const gf_manager *manager, const char *name);

/* The struct that a key's offset counts from: the task's args, or a user's params. */
void *gf_task_fields(gf_task *task, const gf_key *key);

/* Gives a new task the defaults of all its keys. A user's params are made in the arena. */
gf_status gf_task_store_defaults(gf_task *task, gf_vec2 centre, gf_arena *arena, gf_error *error);

/* Copies a descriptor, with its names and params, so that the caller's need not last. */
gf_status gf_action_type_desc_copy(gf_arena *arena, const gf_action_type_desc *given, gf_action_type_desc *out,
                                   gf_error *error);

#endif
