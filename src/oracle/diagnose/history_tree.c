#include "oracle/diagnose/history_tree.h"

#include "base/error.h"

#include <stdlib.h>

enum { TAP_COUNT = 4 };

static gf_status follow_pixel(gf_arena *arena, const gf_draw_list *list, gf_target target, size_t pass_count,
                              gf_history_tree *tree, gf_error *error);

static int heaviest_first(const void *left, const void *right)
{
    const gf_history_tree *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return a->y != b->y ? a->y - b->y : a->x - b->x;
}

/* At a texture's edge two taps are one texel. */
static size_t list_texels(const gf_fragment *fragment, gf_history_tree texels[TAP_COUNT])
{
    size_t count = 0;
    for (int tap = 0; tap < TAP_COUNT; tap++) {
        const gf_taps *columns = &fragment->columns, *rows = &fragment->rows;
        int x = tap & 1 ? columns->second : columns->first, y = tap & 2 ? rows->second : rows->first;
        int weight = (tap & 1 ? columns->weight : GF_TEXEL_STEPS - columns->weight) *
                     (tap & 2 ? rows->weight : GF_TEXEL_STEPS - rows->weight);
        if (weight == 0)
            continue;
        size_t at = 0;
        while (at < count && (texels[at].x != x || texels[at].y != y))
            at++;
        if (at == count)
            texels[count++] = (gf_history_tree){.x = x, .y = y};
        texels[at].weight += (double)weight / (GF_TEXEL_STEPS * GF_TEXEL_STEPS);
    }
    qsort(texels, count, sizeof *texels, heaviest_first);
    return count;
}

/* Following every tap of every nested grid would cost four times as much with each. */
static gf_status follow_blit(gf_arena *arena, const gf_draw_list *list, bool follows_all, gf_history_step *step,
                             gf_error *error)
{
    step->texels = gf_arena_alloc(arena, TAP_COUNT, sizeof *step->texels);
    if (!step->texels)
        return gf_fail_memory(error);
    size_t count = list_texels(&step->event.fragment, step->texels);
    step->texel_count = follows_all ? count : 1;
    for (size_t i = 0; i < step->texel_count; i++)
        GF_TRY(follow_pixel(arena, list, step->draw->desc.texture_target, step->event.pass, &step->texels[i], error));
    return GF_OK;
}

/* Gathers what the first `pass_count` passes did at the tree's place. */
static gf_status follow_pixel(gf_arena *arena, const gf_draw_list *list, gf_target target, size_t pass_count,
                              gf_history_tree *tree, gf_error *error)
{
    gf_pixel_history history;
    gf_draw_list earlier = *list;
    earlier.pass_count = pass_count ? pass_count : list->pass_count; /* a list with no pass is refused */
    GF_TRY(gf_pixel_history_of(&earlier, target, tree->x, tree->y, &history, error));
    tree->steps = gf_arena_alloc(arena, history.count, sizeof *tree->steps);
    gf_status status = tree->steps ? GF_OK : gf_fail_memory(error);
    for (size_t i = 0; status == GF_OK && i < history.count && history.events[i].pass < pass_count; i++) {
        const gf_pixel_event *event = &history.events[i];
        gf_history_step *step = &tree->steps[tree->step_count++];
        step->event = *event;
        step->draw = event->is_clear ? NULL : &list->draws[event->draw];
        tree->color = event->fragment.after;
        if (step->draw && step->draw->desc.texture_target != GF_TARGET_FRAME)
            status = follow_blit(arena, list, target == GF_TARGET_FRAME, step, error);
    }
    gf_pixel_history_free(&history);
    return status;
}

gf_status gf_history_tree_of(gf_arena *arena, const gf_draw_list *list, int x, int y, gf_history_tree *out,
                             gf_error *error)
{
    *out = (gf_history_tree){.x = x, .y = y, .weight = 1};
    return follow_pixel(arena, list, GF_TARGET_FRAME, list->pass_count, out, error);
}
