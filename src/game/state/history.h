/* The clears, draws and copies that each surface's pixels came from, kept so that the verifier can go through them
 * again. A step holds the earlier ones that it builds on, so a clear lets go of all that it hides. */
#ifndef GF_GAME_STATE_HISTORY_H
#define GF_GAME_STATE_HISTORY_H

#include "game/state/surface.h"
#include "verify/range/recorded.h"
#include "verify/range/sample.h"

/* What a step builds on: the last that wrote each buffer of its target, and the last that wrote its texture. */
enum { GF_ON_DEPTH, GF_ON_STENCIL, GF_ON_COLOR, GF_ON_TEXTURE, GF_STEP_LINKS };

typedef struct gf_recorded_step {
    size_t ref_count, bytes;
    uint64_t number, target; /* both count from 1 */
    gf_target_size size;
    struct gf_recorded_step *on[GF_STEP_LINKS]; /* any may be NULL */
    size_t cost;                                /* of the longest chain that ends here */
    struct gf_recorded_step *next;              /* while it is being freed or listed */
    uint64_t listed_in;

    gf_viewport view;
    gf_draw_desc desc; /* only its texture, which it holds, and its filter, wraps, culling and count of vertices */
    gf_recorded_draw draw;
    gf_recorded_vertex vertices[];
} gf_recorded_step;

typedef struct gf_history {
    uint64_t steps, targets, lists;
    const char *unknowns[GF_UNKNOWNS]; /* the text of each */
    int unknown_count;
    gf_arena arena;
    gf_draw_list *list;
    gf_recorded_step *listed; /* the list borrows from this and all that it builds on */
} gf_history;

#define GF_SRGB_REASON "a target that is written with sRGB conversion"

void gf_history_destroy(gf_machine *machine);

/* Sees to it that a surface has a last step, and that its chain is not too long. */
gf_status gf_history_prepare(gf_machine *machine, gf_gl_surface *color, gf_error *error);

/* Begins a step that draws on a surface's colour, with GL's first state. Every step that is begun must be added. */
gf_status gf_step_begin(gf_machine *machine, gf_gl_surface *color, size_t vertex_count, gf_recorded_step **out,
                        gf_error *error);

/* Each may fail, and the step must still be added. `why` ends the sentence "Those pixels come from". */
gf_status gf_step_make_unknown(gf_machine *machine, gf_recorded_step *step, const char *why, gf_error *error);
gf_status gf_step_sample(gf_machine *machine, gf_recorded_step *step, gf_gl_surface *texture, gf_error *error);

/* Before a step that tests depth or stencil begins. The verifier keeps those with the colour, and games share them. */
gf_status gf_history_attach(gf_machine *machine, gf_gl_surface *color, gf_gl_surface *depth,
                            const gf_fixed_state *state, gf_error *error);

/* `depth` may be NULL. */
void gf_step_add(gf_machine *machine, gf_recorded_step *step, gf_gl_surface *color, gf_gl_surface *depth);

gf_recorded_step *gf_step_retain(gf_recorded_step *step);
void gf_step_release(gf_machine *machine, gf_recorded_step *step);

/* `levels` is the colour as the game gave it, from 0 to 1, or NULL if it is converted to sRGB. Either surface may be
 * NULL, and `color` need not be cleared. */
gf_status gf_history_clear(gf_machine *machine, const gf_clear_call *clear, const float levels[4], gf_gl_surface *color,
                           gf_gl_surface *depth, gf_error *error);

/* A copy into a box, whose corners come from these places in `from`, in pixels. */
typedef struct gf_copied_box {
    gf_area to;
    double left, bottom, right, top;
    bool is_linear, is_converted; /* the second is to or from sRGB */
} gf_copied_box;

gf_status gf_history_copy(gf_machine *machine, gf_gl_surface *from, gf_gl_surface *to, const gf_copied_box *box,
                          gf_error *error);

/* Lets go of a surface's steps, because something else has written to it or it is destroyed. */
void gf_history_forget(gf_machine *machine, gf_gl_surface *surface);

#endif
