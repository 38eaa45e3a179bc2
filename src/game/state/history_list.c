/* From the steps that a window's pixels build on to a draw list. */
#include "game/state/context.h"
#include "game/state/history.h"

#include <stdlib.h>

typedef struct listed_step {
    const gf_recorded_step *step;
    gf_target target;
    bool is_fresh; /* neither it nor a later step needs anything that its target held before */
} listed_step;

typedef struct listing {
    gf_draw_list *list;
    listed_step *steps; /* in order */
    size_t count;
} listing;

static int compare_numbers(const void *a, const void *b)
{
    uint64_t first = ((const listed_step *)a)->step->number, second = ((const listed_step *)b)->step->number;
    return (first > second) - (first < second);
}

static int compare_targets(const void *a, const void *b)
{
    uint64_t first = ((const listed_step *)a)->step->target, second = ((const listed_step *)b)->step->target;
    return first == second ? compare_numbers(b, a) : (first > second) - (first < second);
}

static gf_status gather(listing *self, gf_recorded_step *last, uint64_t mark, gf_error *error)
{
    gf_recorded_step *tail = last;
    last->next = NULL;
    for (const gf_recorded_step *step = last; step; step = step->next, self->count++)
        for (int i = 0; i < GF_STEP_LINKS; i++)
            if (step->on[i] && step->on[i]->listed_in != mark) {
                tail = tail->next = step->on[i];
                tail->next = NULL;
                tail->listed_in = mark;
            }
    listed_step *at = self->steps = gf_arena_alloc(&self->list->arena, self->count, sizeof *self->steps);
    for (const gf_recorded_step *step = last; at && step; step = step->next)
        at++->step = step;
    return at ? GF_OK : gf_fail_memory(error);
}

/* Goes backwards through the steps of each target. `frame` is the one that is the list's frame, if any. */
static gf_status choose_targets(const listing *self, uint64_t frame, gf_error *error)
{
    qsort(self->steps, self->count, sizeof *self->steps, compare_targets);
    gf_target target = GF_TARGET_FRAME;
    uint64_t oldest_needed = 0;
    for (listed_step *at = self->steps; at < self->steps + self->count; at++) {
        const gf_recorded_step *step = at->step;
        if (at == self->steps || step->target != at[-1].step->target) {
            target = GF_TARGET_FRAME;
            oldest_needed = UINT64_MAX;
            if (step->target != frame)
                GF_TRY(gf_draw_list_add_target(self->list, step->size.width, step->size.height, &target, error));
        }
        for (int i = 0; i < GF_STEP_LINKS; i++)
            if (step->on[i] && step->on[i]->target == step->target && step->on[i]->number < oldest_needed)
                oldest_needed = step->on[i]->number;
        at->target = target;
        at->is_fresh = !step->draw.state.masked_channels && oldest_needed >= step->number;
    }
    qsort(self->steps, self->count, sizeof *self->steps, compare_numbers);
    return GF_OK;
}

static gf_target target_of(const listing *self, const gf_recorded_step *step)
{
    const listed_step *found =
        bsearch(&(listed_step){.step = step}, self->steps, self->count, sizeof *found, compare_numbers);
    return found ? found->target : GF_TARGET_FRAME;
}

/* Each step is a pass, since it has a viewport of its own. */
static gf_status add_step(const listing *self, const listed_step *listed, gf_error *error)
{
    gf_draw_list *list = self->list;
    const gf_recorded_step *step = listed->step;
    if (!GF_RESERVE(list->passes, list->pass_capacity, list->pass_count + 1) ||
        !GF_RESERVE(list->draws, list->draw_capacity, list->draw_count + 1))
        return gf_fail_memory(error);
    gf_draw draw = {step->desc, {.recorded = &step->draw}};
    draw.desc.index_count = draw.desc.vertex_count;
    draw.desc.positions = (gf_attribute){&step->vertices->clip, sizeof *step->vertices};
    draw.desc.texcoords = (gf_attribute){&step->vertices->texcoord, sizeof *step->vertices};
    draw.desc.colors = (gf_attribute){step->vertices->color, sizeof *step->vertices};
    draw.desc.color_type = GF_COLOR_FLOATS;
    draw.desc.texture_target = step->on[GF_ON_TEXTURE] ? target_of(self, step->on[GF_ON_TEXTURE]) : GF_TARGET_FRAME;
    gf_image_retain(draw.desc.texture);
    list->passes[list->pass_count++] =
        (gf_pass){{.target = listed->target, .viewport = step->view, .clear = listed->is_fresh}, list->draw_count, 1};
    list->draws[list->draw_count++] = draw;
    return GF_OK;
}

static bool is_sampled(const listing *self, uint64_t target)
{
    for (size_t i = 0; i < self->count; i++) {
        const gf_recorded_step *texture = self->steps[i].step->on[GF_ON_TEXTURE];
        if (texture && texture->target == target)
            return true;
    }
    return false;
}

static gf_status begin_listing(gf_machine *machine, const gf_gl_surface *surface, listing *self, gf_error *error)
{
    gf_history *history = machine->history;
    *self = (listing){.list = history->list};
    GF_TRY(gf_draw_list_begin(history->list, surface->width, surface->height, error));
    gf_step_release(machine, history->listed);
    history->listed = gf_step_retain(surface->past.last[0]);
    return gather(self, history->listed, ++history->lists, error);
}

/* A list cannot sample its frame, so a window that the game has copied from is copied once more, to be that frame. */
static gf_status list_a_copy(gf_machine *machine, gf_gl_surface *window, listing *self, gf_error *error)
{
    gf_gl_surface copy = {.width = window->width, .height = window->height, .format = window->format};
    gf_copied_box whole = {{0, 0, copy.width, copy.height}, 0, 0, copy.width, copy.height, false, false};
    gf_status status = gf_history_copy(machine, window, &copy, &whole, error);
    if (status == GF_OK)
        status = begin_listing(machine, &copy, self, error);
    gf_history_forget(machine, &copy);
    return status;
}

gf_status gf_machine_list(gf_machine *machine, const gf_draw_list **out, gf_error *error)
{
    gf_history *history = machine->history;
    gf_gl_surface *window = machine->shown->color;
    listing self;
    if (!history->list)
        GF_TRY(gf_draw_list_create(&history->list, error));
    GF_TRY(gf_history_prepare(machine, window, error));
    GF_TRY(begin_listing(machine, window, &self, error));
    if (is_sampled(&self, window->past.target))
        GF_TRY(list_a_copy(machine, window, &self, error));
    GF_TRY(choose_targets(&self, history->listed->target, error));
    for (size_t i = 0; i < self.count; i++)
        GF_TRY(add_step(&self, &self.steps[i], error));
    *out = history->list;
    return GF_OK;
}
