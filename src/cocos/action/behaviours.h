/* How each kind of action behaves; the type tables give each type one of these.
 *
 * Calls in this folder go one way: manager.c, build.c, the type tables, the behaviours, and last task.c.
 * Only RemoveSelf calls back into the manager. */
#ifndef GF_COCOS_ACTION_BEHAVIOURS_H
#define GF_COCOS_ACTION_BEHAVIOURS_H

#include "cocos/action/task.h"

/* sequence.c */
extern const gf_behaviour gf_sequence_behaviour;

/* For the outermost pair of a list of `count`: if that is long, lets it find the playing action quickly. */
gf_status gf_sequence_index(gf_task *task, size_t count, gf_task_context *context);

/* containers.c */
extern const gf_behaviour gf_bezier_ease_behaviour, gf_spawn_behaviour, gf_repeat_behaviour, gf_forever_behaviour,
    gf_speed_behaviour, gf_reverse_time_behaviour, gf_ease_behaviour, gf_delay_behaviour;

gf_status gf_refuse_drivers(const gf_task *task, const gf_task_context *context);
gf_status gf_take_childs_duration(gf_task *task, gf_task_context *context);

/* The reverse of an action that can only be played backward: a ReverseTime round it. */
gf_status gf_reverse_by_time(gf_task **slot, gf_task_context *context);

/* curves.c. `shape` is the rate, the period or the degree, for those that have one. */
typedef float gf_curve(float t, float shape);

gf_curve gf_ease_in, gf_ease_out, gf_ease_in_out;
gf_curve gf_ease_sine_in, gf_ease_sine_out, gf_ease_sine_in_out;
gf_curve gf_ease_exponential_in, gf_ease_exponential_out, gf_ease_exponential_in_out;
gf_curve gf_ease_back_in, gf_ease_back_out, gf_ease_back_in_out;
gf_curve gf_ease_bounce_in, gf_ease_bounce_out, gf_ease_bounce_in_out;
gf_curve gf_ease_elastic_in, gf_ease_elastic_out, gf_ease_elastic_in_out;
gf_curve gf_ease_power_in, gf_ease_power_out, gf_ease_power_in_out;
gf_curve gf_ease_circle_in, gf_ease_circle_out, gf_ease_circle_in_out;
gf_curve gf_amplitude_rising, gf_amplitude_falling, gf_amplitude_rising_and_falling;

/* splines.c, animate.c and targets.c */
extern const gf_behaviour gf_spline_behaviour, gf_animate_behaviour, gf_targeted_behaviour, gf_follow_behaviour;

/* properties.c */
extern const gf_behaviour gf_move_behaviour, gf_jump_behaviour, gf_bezier_behaviour, gf_rotate_behaviour,
    gf_scale_behaviour, gf_skew_behaviour, gf_fade_behaviour, gf_tint_behaviour, gf_blink_behaviour, gf_orbit_behaviour;

/* instants.c */
extern const gf_behaviour gf_nothing_behaviour, gf_show_behaviour, gf_toggle_behaviour, gf_place_behaviour,
    gf_flip_behaviour, gf_call_behaviour, gf_remove_behaviour;

gf_status gf_require_sprite(gf_task *task, const gf_action *action, gf_task_context *context);

/* effects.c */
extern const gf_behaviour gf_effect_behaviour, gf_stop_grid_behaviour, gf_reuse_grid_behaviour, gf_wrapper_behaviour;

/* What a user's effect shares with the built-in ones: checking the node, getting a grid, and finding it again. */
gf_status gf_effect_prepare(gf_task *task, const gf_action *action, gf_task_context *context);
gf_status gf_effect_take_grid(const gf_task *task, gf_task_context *context);
gf_status gf_effect_find_grid(const gf_task *task, const gf_task_context *context, const gf_grid_view **out);

/* clips.c */
extern const gf_behaviour gf_clip_behaviour;

#endif
