#include "oracle/verify/pixel.h"

#include <limits.h>
#include <stdlib.h>

typedef enum answer { NO, MAYBE, YES } answer;

/* A candidate has at most three futures: not covered, covered but dropped, and drawn. */
typedef struct futures {
    gf_candidate items[3 * GF_MOST_CANDIDATES];
    int count;
} futures;

static answer passes_depth(gf_depth_range incoming, gf_depth_range stored, gf_depth_test test)
{
    if (test == GF_DEPTH_OFF)
        return YES;
    if (incoming.plane && incoming.plane == stored.plane)
        return test == GF_DEPTH_LESS_EQUAL ? YES : NO;
    if (incoming.high < stored.low)
        return YES;
    return incoming.low > stored.high ? NO : MAYBE;
}

static void draw_over(gf_candidate *candidate, const gf_fragment *fragment, const gf_draw_desc *draw,
                      gf_depth_test test)
{
    candidate->color = gf_range_pack(gf_range_blend(draw, fragment->color, gf_range_unpack(candidate->color)));
    if (test != GF_DEPTH_OFF && draw->depth_write)
        candidate->depth = fragment->depth;
}

static void add_futures(futures *all, gf_candidate candidate, const gf_fragment *fragment, const gf_draw_desc *draw,
                        gf_depth_test test)
{
    answer passes = passes_depth(fragment->depth, candidate.depth, test);
    if (passes == NO || (fragment->side && candidate.side == (fragment->side ^ 1))) {
        all->items[all->count++] = candidate;
        return;
    }
    if (fragment->side && candidate.side != fragment->side) {
        candidate.side = fragment->side ^ 1;
        all->items[all->count++] = candidate;
        candidate.side = fragment->side;
    }
    if (passes == MAYBE || fragment->optional)
        all->items[all->count++] = candidate;
    draw_over(&candidate, fragment, draw, test);
    all->items[all->count++] = candidate;
}

/* What merging two candidates would give away; 0 if nothing. */
static int distance(const gf_candidate *a, const gf_candidate *b)
{
    int sum = 0;
    for (int i = 0; i < 8; i++)
        sum += abs(a->color[i] - b->color[i]);
    bool same_depth =
        a->depth.low == b->depth.low && a->depth.high == b->depth.high && a->depth.plane == b->depth.plane;
    return sum + !same_depth;
}

static void merge(gf_candidate *into, const gf_candidate *other)
{
    into->color = gf_range_pack(gf_range_hull(gf_range_unpack(into->color), gf_range_unpack(other->color)));
    if (other->depth.low < into->depth.low)
        into->depth.low = other->depth.low;
    if (other->depth.high > into->depth.high)
        into->depth.high = other->depth.high;
    if (other->depth.plane != into->depth.plane)
        into->depth.plane = 0;
    if (other->side != into->side)
        into->side = 0;
}

/* Merges the nearest two for as long as that is free, or there are too many. */
static void thin_out(futures *all)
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
        if (nearest > 0 && all->count <= GF_MOST_CANDIDATES)
            return;
        merge(&all->items[keep], &all->items[drop]);
        all->items[drop] = all->items[--all->count];
    }
}

static void branch(const gf_pixels *pixels, size_t at, const gf_fragment *fragment, const gf_draw_desc *draw,
                   gf_depth_test test)
{
    futures all;
    all.count = 0;
    add_futures(&all, pixels->first[at], fragment, draw, test);
    for (int i = 0; i < pixels->other_count[at]; i++)
        add_futures(&all, pixels->others[at][i], fragment, draw, test);
    thin_out(&all);
    pixels->first[at] = all.items[0];
    pixels->other_count[at] = (uint8_t)(all.count - 1);
    for (int i = 1; i < all.count; i++)
        pixels->others[at][i - 1] = all.items[i];
}

void gf_pixel_draw(const gf_pixels *pixels, size_t at, const gf_fragment *fragment, const gf_draw_desc *draw,
                   gf_depth_test test)
{
    gf_candidate *first = &pixels->first[at];
    answer passes = passes_depth(fragment->depth, first->depth, test);
    if (pixels->other_count[at] || fragment->side || fragment->optional || passes == MAYBE)
        branch(pixels, at, fragment, draw, test);
    else if (passes == YES)
        draw_over(first, fragment, draw, test);
}

void gf_pixel_allow_anything(const gf_pixels *pixels, size_t at)
{
    pixels->first[at] = (gf_candidate){.color = gf_range_pack(GF_ANY_COLOR), .depth = {0, GF_FAR_DEPTH, 0}};
    pixels->other_count[at] = 0;
}
