#include "raster/targets.h"

#include "image/image.h"
#include "raster/kernels.h"

enum { SPARE = -1, PIXELS_PER_CACHE_LINE = 16 };

static void note_pass(gf_targets *targets, size_t number)
{
    const gf_draw_list *list = targets->list;
    const gf_pass *pass = &list->passes[number];
    gf_surface *surface = &targets->surfaces[pass->desc.target];
    surface->last_pass = number;
    for (size_t i = 0; i < pass->draw_count; i++) {
        const gf_draw_desc *draw = &list->draws[pass->first_draw + i].desc;
        if (draw->texture_target)
            targets->surfaces[draw->texture_target].last_pass = number;
        if (gf_draw_tests_depth(&pass->desc, draw))
            surface->last_depth_pass = number;
    }
    gf_box drawn = gf_view_of(list, &pass->desc).scissor;
    gf_target_size size = list->targets[pass->desc.target], *stored = &surface->stored;
    stored->width = gf_greater(stored->width, gf_lesser(drawn.right + 1, size.width));
    stored->height = gf_greater(stored->height, gf_lesser(drawn.bottom + 1, size.height));
}

bool gf_targets_begin(gf_targets *targets, const gf_draw_list *list, gf_image *frame)
{
    if (!GF_RESERVE(targets->surfaces, targets->surface_capacity, list->target_count))
        return false;
    targets->list = list;
    for (size_t i = 0; i < targets->allotment_count; i++)
        targets->allotments[i].holder = SPARE;
    for (size_t i = 0; i < list->target_count; i++)
        targets->surfaces[i] = (gf_surface){.stored = {1, 1}, .owes_clear = true, .owes_depth_clear = true};
    for (size_t i = 0; i < list->pass_count; i++)
        note_pass(targets, i);

    gf_surface *window = &targets->surfaces[GF_TARGET_FRAME];
    window->pixels = (gf_color *)frame->pixels;
    window->stride = (size_t)frame->width;
    window->stored = list->targets[GF_TARGET_FRAME];
    return true;
}

/* The smallest spare that is big enough; failing that, any spare. */
static gf_allotment *find_spare(gf_targets *targets, size_t bytes)
{
    gf_allotment *best = NULL;
    for (size_t i = 0; i < targets->allotment_count; i++) {
        gf_allotment *next = &targets->allotments[i];
        if (next->holder == SPARE &&
            (!best || best->bytes < bytes || (next->bytes >= bytes && next->bytes < best->bytes)))
            best = next;
    }
    return best;
}

static void *allot(gf_targets *targets, gf_target holder, size_t bytes)
{
    gf_allotment *allotment = find_spare(targets, bytes);
    if (!allotment) {
        if (!GF_RESERVE(targets->allotments, targets->allotment_capacity, targets->allotment_count + 1))
            return NULL;
        allotment = &targets->allotments[targets->allotment_count++];
        *allotment = (gf_allotment){0};
    }
    if (allotment->bytes < bytes) {
        gf_free(allotment->memory);
        allotment->memory = gf_alloc_aligned(bytes, 1);
        allotment->bytes = allotment->memory ? bytes : 0;
    }
    allotment->holder = holder;
    return allotment->memory;
}

bool gf_targets_need_pixels(gf_targets *targets, gf_target target)
{
    gf_surface *surface = &targets->surfaces[target];
    if (surface->pixels)
        return true;
    /* An odd number of cache lines, so that the rows of a block do not all fall in one set of the cache. */
    surface->stride = (gf_pieces((size_t)surface->stored.width, PIXELS_PER_CACHE_LINE) | 1) * PIXELS_PER_CACHE_LINE;
    size_t count = surface->stride * (size_t)surface->stored.height;
    surface->pixels = allot(targets, target, count * sizeof(gf_color) + GF_IMAGE_SLACK);
    if (!surface->pixels)
        return false;
    memset(surface->pixels + count, 0, GF_IMAGE_SLACK);
    surface->texture = gf_texture_of(surface->pixels, surface->stride, targets->list->targets[target], surface->stored);
    return true;
}

bool gf_targets_need_depths(gf_targets *targets, gf_target target, size_t count)
{
    gf_surface *surface = &targets->surfaces[target];
    if (!surface->depths)
        surface->depths = allot(targets, target, count * sizeof *surface->depths);
    return surface->depths != NULL;
}

void gf_targets_end_pass(gf_targets *targets, size_t pass)
{
    for (size_t i = 0; i < targets->allotment_count; i++) {
        gf_allotment *allotment = &targets->allotments[i];
        if (allotment->holder != SPARE && targets->surfaces[allotment->holder].last_pass <= pass)
            allotment->holder = SPARE;
    }
}

void gf_targets_free(gf_targets *targets)
{
    for (size_t i = 0; i < targets->allotment_count; i++)
        gf_free(targets->allotments[i].memory);
    gf_free(targets->allotments);
    gf_free(targets->surfaces);
}
