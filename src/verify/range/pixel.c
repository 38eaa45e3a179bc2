#include "verify/range/pixel.h"

#include "base/minmax.h"
#include "verify/range/blend.h"
#include "verify/range/compare.h"

#include <limits.h>
#include <stdlib.h>

/* What it costs to merge two stencil values, in levels; and the levels by which a colour may show through unnoticed. */
enum { STENCIL_DISTANCE = 64, FAINT_LEVELS = 3 };

/* A candidate is not covered, in two ways; or, for each face, it fails either test or is drawn. */
typedef struct outcomes {
    gf_candidate items[(2 + 2 * 3) * GF_PIXEL_MAX_CANDIDATES];
    int count;
} outcomes;

static inline gf_unknown either(gf_unknown a, gf_unknown b)
{
    return a ? a : b;
}

static inline gf_answer passes_depth(gf_depth_range incoming, gf_depth_range stored, const gf_fixed_state *state)
{
    if (!state->depth_test)
        return GF_YES;
    bool is_same = incoming.plane && incoming.plane == stored.plane;
    return gf_answer_of(state->depth_func,
                        is_same ? GF_SAME : gf_orders_of(incoming.low, incoming.high, stored.low, stored.high));
}

static gf_answer passes_stencil(const gf_stencil *test, const gf_candidate *candidate)
{
    int reference = test->reference & test->read_mask;
    int low = candidate->stencil & ~candidate->unsure_bits & test->read_mask;
    return gf_answer_of(test->func,
                        gf_orders_of(reference, reference, low, low | (candidate->unsure_bits & test->read_mask)));
}

static void change_stencil(gf_candidate *candidate, const gf_stencil *test, gf_stencil_op op, gf_unknown unknown)
{
    int value = candidate->stencil, unsure = candidate->unsure_bits ? 255 : 0;
    if (op == GF_STENCIL_KEEP || !test->write_mask)
        return;
    if (op == GF_STENCIL_ZERO || op == GF_STENCIL_REPLACE) {
        value = op == GF_STENCIL_ZERO ? 0 : test->reference;
        unsure = 0;
        candidate->unknown_bits &= (uint8_t)~test->write_mask;
    } else if (op == GF_STENCIL_INVERT) {
        value = ~value;
        unsure = candidate->unsure_bits;
    } else {
        value += op == GF_STENCIL_INCREMENT || op == GF_STENCIL_INCREMENT_WRAP ? 1 : -1;
        if (op == GF_STENCIL_INCREMENT || op == GF_STENCIL_DECREMENT)
            value = gf_clamp_int(value, 0, 255);
    }
    candidate->stencil ^= (uint8_t)((candidate->stencil ^ value) & test->write_mask);
    candidate->unsure_bits ^= (uint8_t)((candidate->unsure_bits ^ unsure) & test->write_mask);
    candidate->unknown_bits |= unknown ? test->write_mask : 0;
    candidate->unknown_stencil = either(unknown, candidate->unknown_stencil);
}

static bool hides_target(const gf_fragment_range *fragment, const gf_fixed_state *state)
{
    gf_range over_any = gf_range_blend(state, fragment->rounding, fragment->color, GF_ANY_COLOR);
    gf_range over_black = gf_range_blend(state, fragment->rounding, fragment->color, (gf_range){0});
    gf_range shows = (gf_range)(gf_lanes_max(over_any - over_black, over_black - over_any) > FAINT_LEVELS);
    return gf_range_equal(gf_range_select(GF_CHANNEL_ALPHA, (gf_range){0}, shows), (gf_range){0});
}

static inline void draw_over(gf_candidate *candidate, const gf_fragment_range *fragment, const gf_fixed_state *state)
{
    candidate->color =
        gf_range_pack(gf_range_blend(state, fragment->rounding, fragment->color, gf_range_unpack(candidate->color)));
    candidate->is_boundless |= fragment->is_boundless;
    if (candidate->unknown && hides_target(fragment, state))
        candidate->unknown = 0;
    if (fragment->unknown && state->masked_channels != GF_CHANNEL_ALL)
        candidate->unknown = fragment->unknown;
    if (state->depth_test && state->depth_write) {
        candidate->depth = fragment->depth;
        candidate->unknown_depth = fragment->unknown_place;
    }
}

/* `test` is NULL if there is no stencil test. */
static void add_tested(outcomes *all, const gf_candidate *candidate, const gf_fragment_range *fragment,
                       const gf_fixed_state *state, const gf_stencil *test)
{
    gf_answer stencil = test ? passes_stencil(test, candidate) : GF_YES;
    gf_answer depth = passes_depth(fragment->depth, candidate->depth, state);
    gf_unknown unknown = fragment->unknown_place;
    if (test && test->func != GF_FUNC_ALWAYS && test->func != GF_FUNC_NEVER &&
        candidate->unknown_bits & test->read_mask)
        unknown = either(unknown, candidate->unknown_stencil);
    if (state->depth_test && state->depth_func != GF_FUNC_ALWAYS)
        unknown = either(unknown, candidate->unknown_depth);

    enum { FAILS_STENCIL, FAILS_DEPTH, PASSES, ENDS };
    const bool may_be[ENDS] = {stencil & GF_NO, stencil & GF_YES && depth & GF_NO, stencil & GF_YES && depth & GF_YES};
    for (int end = 0; end < ENDS; end++) {
        if (!may_be[end])
            continue;
        gf_candidate *outcome = &all->items[all->count++];
        *outcome = *candidate;
        if (test)
            change_stencil(outcome, test,
                           end == PASSES        ? test->pass
                           : end == FAILS_DEPTH ? test->depth_fail
                                                : test->fail,
                           unknown);
        if (end == PASSES)
            draw_over(outcome, fragment, state);
        if (end == PASSES && state->depth_test && state->depth_write)
            outcome->unknown_depth = unknown;
        if (state->masked_channels != GF_CHANNEL_ALL)
            outcome->unknown = either(outcome->unknown, unknown);
        outcome->unsure_bits |= fragment->has_any_stencil ? 255 : 0;
        if (fragment->stroke)
            outcome->stroke =
                GF_STROKE_REACHED | GF_STROKE_SURE | (candidate->stroke & GF_STROKE_REACHED ? GF_STROKE_TWICE : 0);
    }
}

static void add_outcomes(outcomes *all, gf_candidate candidate, const gf_fragment_range *fragment,
                         const gf_fixed_state *state)
{
    if ((!state->stencil_test && !candidate.unknown_depth && !fragment->stroke &&
         passes_depth(fragment->depth, candidate.depth, state) == GF_NO) ||
        (fragment->side && candidate.side == (fragment->side ^ 1))) {
        all->items[all->count++] = candidate;
        return;
    }
    if (fragment->side && candidate.side != fragment->side) {
        candidate.side = fragment->side ^ 1;
        all->items[all->count++] = candidate;
        candidate.side = fragment->side;
    }
    if (fragment->optional) {
        all->items[all->count] = candidate;
        all->items[all->count].lacks_fragment = true;
        all->items[all->count++].stroke |= candidate.stroke & GF_STROKE_REACHED
                                               ? 0
                                               : fragment->stroke & (GF_STROKE_DUE_IN_ROW | GF_STROKE_DUE_IN_COLUMN);
    }
    if (!state->stencil_test)
        add_tested(all, &candidate, fragment, state, NULL);
    for (int face = 0; face < 2 && state->stencil_test; face++)
        if (fragment->faces >> face & 1)
            add_tested(all, &candidate, fragment, state, &state->stencil[face]);
}

/* Whether one says that a stroke was drawn, and the other that none was. */
static bool contradict(unsigned strokes, unsigned others)
{
    return (strokes | others) & GF_STROKE_SURE && !(strokes & others & GF_STROKE_REACHED);
}

/* What merging two candidates would give away; 0 if nothing. */
static int distance(const gf_candidate *a, const gf_candidate *b)
{
    int sum = 0;
    for (int i = 0; i < 8; i++)
        sum += abs(a->color[i] - b->color[i]);
    bool same_depth =
        a->depth.low == b->depth.low && a->depth.high == b->depth.high && a->depth.plane == b->depth.plane;
    /* The triangle across the edge is about to show the stroke in one of them. */
    sum += a->side != b->side && contradict(a->stroke, b->stroke);
    return sum + !same_depth + (a->stencil != b->stencil || a->unsure_bits != b->unsure_bits ? STENCIL_DISTANCE : 0);
}

static void merge(gf_candidate *into, const gf_candidate *other)
{
    into->color = gf_range_pack(gf_range_hull(gf_range_unpack(into->color), gf_range_unpack(other->color)));
    into->depth.low = gf_min_int(into->depth.low, other->depth.low);
    into->depth.high = gf_max_int(into->depth.high, other->depth.high);
    if (other->depth.plane != into->depth.plane)
        into->depth.plane = 0;
    if (other->side != into->side)
        into->side = 0;
    into->unsure_bits |= other->unsure_bits | (into->stencil ^ other->stencil);
    into->stroke =
        (into->stroke & other->stroke) | ((into->stroke | other->stroke) & (GF_STROKE_REACHED | GF_STROKE_TWICE));
    into->lacks_fragment |= other->lacks_fragment;
    into->is_boundless |= other->is_boundless;
    into->unknown = either(into->unknown, other->unknown);
    into->unknown_depth = either(into->unknown_depth, other->unknown_depth);
    into->unknown_bits |= other->unknown_bits;
    into->unknown_stencil = either(into->unknown_stencil, other->unknown_stencil);
}

/* Merges the nearest two for as long as that is free, or there are too many. */
static void merge_candidates(outcomes *all)
{
    while (all->count > 1) {
        int nearest = INT_MAX, keep = 0, drop = 0;
        for (int i = 1; i < all->count; i++)
            for (int k = 0; k < i; k++) {
                int apart = distance(&all->items[i], &all->items[k]);
                if (apart < nearest) {
                    nearest = apart;
                    keep = k;
                    drop = i;
                }
            }
        if (nearest > 0 && all->count <= GF_PIXEL_MAX_CANDIDATES)
            return;
        merge(&all->items[keep], &all->items[drop]);
        all->items[drop] = all->items[--all->count];
    }
}

static void store(const gf_pixels *pixels, size_t at, const gf_candidate *candidates, int count)
{
    pixels->first[at] = candidates[0];
    pixels->other_count[at] = (uint8_t)(count - 1);
    for (int i = 1; i < count; i++)
        pixels->others[at][i - 1] = candidates[i];
}

/* The pixel's bits were about a texel. What they said of the pixel itself before that is lost. */
static void take_back_strokes(const gf_pixels *pixels, size_t at)
{
    pixels->owners[at] = (gf_stroke_owner){0};
    pixels->first[at].stroke = GF_STROKE_REACHED | GF_STROKE_TWICE;
    for (int i = 0; i < pixels->other_count[at]; i++)
        pixels->others[at][i].stroke = GF_STROKE_REACHED | GF_STROKE_TWICE;
}

static void branch(const gf_pixels *pixels, size_t at, const gf_fragment_range *fragment, const gf_fixed_state *state)
{
    outcomes all;
    all.count = 0;
    if (fragment->stroke && pixels->owners[at].passes)
        take_back_strokes(pixels, at);
    add_outcomes(&all, pixels->first[at], fragment, state);
    for (int i = 0; i < pixels->other_count[at]; i++)
        add_outcomes(&all, pixels->others[at][i], fragment, state);
    merge_candidates(&all);
    store(pixels, at, all.items, all.count);
}

void gf_pixel_draw(const gf_pixels *pixels, size_t at, const gf_fragment_range *fragment, const gf_fixed_state *state)
{
    gf_candidate *first = &pixels->first[at];
    gf_answer passes = passes_depth(fragment->depth, first->depth, state);
    if (pixels->other_count[at] || fragment->side || fragment->optional || passes == GF_MAYBE || state->stencil_test ||
        (state->depth_test && first->unknown_depth))
        branch(pixels, at, fragment, state);
    else if (passes == GF_YES)
        draw_over(first, fragment, state);
}

/* A pixel may sample one texel twice, as on the edge between a quad's triangles. It then keeps to what it assumed. */
void gf_pixel_draw_split(const gf_pixels *pixels, size_t at, const gf_split_texel *texel, void (*draw)(void *context),
                         void *context)
{
    const gf_packed_range around = *texel->range;
    const int count = pixels->other_count[at] + 1;
    const gf_stroke_owner owner = pixels->owners[at];
    const bool has_assumed =
        owner.passes == texel->owner.passes && owner.x == texel->owner.x && owner.y == texel->owner.y;
    gf_candidate before[GF_PIXEL_MAX_CANDIDATES], assumed[GF_PIXEL_MAX_CANDIDATES];
    outcomes all;
    all.count = 0;
    for (int i = 0; i < count; i++)
        before[i] = *gf_pixel_candidate(pixels, at, i);
    for (int k = 0; k < texel->count; k++) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if (has_assumed && contradict(before[i].stroke, texel->candidates[k].stroke))
                continue;
            assumed[kept] = before[i];
            assumed[kept].stroke = texel->candidates[k].stroke;
            assumed[kept++].lacks_fragment |= texel->candidates[k].lacks_fragment;
        }
        if (!kept)
            continue;
        store(pixels, at, assumed, kept);
        *texel->range = texel->candidates[k].color;
        draw(context);
        for (int i = 0; i <= pixels->other_count[at]; i++)
            all.items[all.count++] = *gf_pixel_candidate(pixels, at, i);
    }
    *texel->range = around;
    merge_candidates(&all);
    store(pixels, at, all.items, all.count);
    pixels->owners[at] = texel->owner;
}

void gf_pixel_allow_anything(const gf_pixels *pixels, size_t at)
{
    pixels->first[at] = (gf_candidate){.color = gf_range_pack(GF_ANY_COLOR),
                                       .depth = {0, GF_FAR_DEPTH, 0},
                                       .unsure_bits = 255,
                                       .stroke = GF_STROKE_REACHED | GF_STROKE_TWICE,
                                       .is_boundless = true,
                                       .unknown = gf_pixel_unknown(pixels, at)};
    pixels->other_count[at] = 0;
}
