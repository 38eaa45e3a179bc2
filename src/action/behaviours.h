/* How each kind of action behaves; the type tables give each type one of these. */
#ifndef GF_ACTION_BEHAVIOURS_H
#define GF_ACTION_BEHAVIOURS_H

#include "action/task.h"

/* containers.c */
extern const gf_behaviour gf_sequence_behaviour, gf_spawn_behaviour, gf_repeat_behaviour, gf_forever_behaviour,
    gf_speed_behaviour, gf_reverse_time_behaviour;

/* The reverse of an action that can only be played backward: a ReverseTime round it. */
gf_status gf_reverse_by_time(gf_task **slot, gf_turn *turn);

/* Fails for a container round an instant or a driver. */
gf_status gf_require_timed_child(const gf_task *task, const gf_turn *turn);

/* eases.c */
extern const gf_behaviour gf_ease_behaviour;

/* moves.c */
extern const gf_behaviour gf_move_behaviour, gf_jump_behaviour, gf_bezier_behaviour;

/* properties.c */
extern const gf_behaviour gf_delay_behaviour, gf_rotate_behaviour, gf_scale_behaviour, gf_skew_behaviour,
    gf_fade_behaviour, gf_tint_behaviour, gf_blink_behaviour, gf_orbit_behaviour;

/* instants.c */
extern const gf_behaviour gf_nothing_behaviour, gf_show_behaviour, gf_toggle_behaviour, gf_place_behaviour,
    gf_flip_behaviour, gf_call_behaviour;

/* effects.c */
extern const gf_behaviour gf_effect_behaviour, gf_stop_grid_behaviour, gf_reuse_grid_behaviour, gf_wrapper_behaviour;

/* What a user's effect shares with the built-in ones: checking the node, getting a grid, and finding it again. */
gf_status gf_effect_prepare(gf_task *task, const gf_action *action, gf_turn *turn);
gf_status gf_effect_take_grid(const gf_task *task, gf_turn *turn);
gf_status gf_effect_find_grid(const gf_task *task, const gf_turn *turn, const gf_grid_view **out);

/* clips.c */
extern const gf_behaviour gf_clip_behaviour;

static inline void gf_clip_forget_current(gf_tree_node *node)
{
    node->current_clip = NULL;
    node->current_clip_run = NULL;
}

#endif
