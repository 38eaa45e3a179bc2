#include "render/raster/targets.h"

#include "render/image/image.h"
#include "render/raster/kernels.h"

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
        if (pass->desc.has_depth && (draw->depth_test != GF_DEPTH_OFF || draw->stencil_test))
            surface->last_depth_pass = number;
    }
    gf_box drawn = gf_view_of(list, &pass->desc).scissor;
    gf_target_size size = list->targets[pass->desc.target], *stored = &surface->stored;
    stored->width = gf_max_int(stored->width, gf_min_int(drawn.right + 1, size.width));
    stored->height = gf_max_int(stored->height, gf_min_int(drawn.bottom + 1, size.height));
}

bool gf_targets_begin(gf_targets *targets, const gf_draw_list *list, gf_image *frame)
{
    if (!GF_RESERVE(targets->surfaces, targets->surface_capacity, list->target_count))
        return false;
    targets->list = list;
    for (size_t i = 0; i < targets->allocation_count; i++)
        targets->allocations[i].owner = SPARE;
    for (size_t i = 0; i < list->target_count; i++)
        targets->surfaces[i] = (gf_surface){
            .stored = {1, 1}, .clear_pending = true, .depth_clear_bits = UINT32_MAX, .clear_depth = GF_FARTHEST_DEPTH};
    for (size_t i = 0; i < list->pass_count; i++)
        note_pass(targets, i);

    gf_surface *window = &targets->surfaces[GF_TARGET_FRAME];
    window->pixels = (gf_color *)frame->pixels;
    window->stride = (size_t)frame->width;
    window->stored = list->targets[GF_TARGET_FRAME];
    return true;
}

/* The smallest spare that is big enough; failing that, any spare. */
static gf_allocation *find_spare(gf_targets *targets, size_t bytes)
{
    gf_allocation *best = NULL;
    for (size_t i = 0; i < targets->allocation_count; i++) {
        gf_allocation *next = &targets->allocations[i];
        if (next->owner == SPARE &&
            (!best || best->bytes < bytes || (next->bytes >= bytes && next->bytes < best->bytes)))
            best = next;
    }
    return best;
}

static gf_allocation *allocate(gf_targets *targets, gf_target owner, size_t bytes)
{
    gf_allocation *allocation = find_spare(targets, bytes);
    if (!allocation) {
        if (!GF_RESERVE(targets->allocations, targets->allocation_capacity, targets->allocation_count + 1))
            return NULL;
        allocation = &targets->allocations[targets->allocation_count++];
        *allocation = (gf_allocation){0};
    }
    if (allocation->bytes < bytes) {
        gf_free(allocation->memory);
        *allocation = (gf_allocation){.memory = gf_alloc_aligned(bytes, 1)};
        allocation->bytes = allocation->memory ? bytes : 0;
    }
    allocation->owner = owner;
    return allocation->memory ? allocation : NULL;
}

bool gf_targets_need_pixels(gf_targets *targets, gf_target target)
{
    gf_surface *surface = &targets->surfaces[target];
    if (surface->pixels)
        return true;
    /* An odd number of cache lines, so that the rows of a block do not all fall in one set of the cache. */
    surface->stride = (gf_div_ceil((size_t)surface->stored.width, PIXELS_PER_CACHE_LINE) | 1) * PIXELS_PER_CACHE_LINE;
    size_t count = surface->stride * (size_t)surface->stored.height;
    gf_allocation *allocation = allocate(targets, target, count * sizeof(gf_color) + GF_IMAGE_SLACK);
    if (!allocation)
        return false;
    surface->pixels = allocation->memory;
    if (allocation->stored.width == surface->stored.width && allocation->stored.height == surface->stored.height)
        surface->contents = allocation->contents;
    allocation->contents = (gf_contents){0};
    memset(surface->pixels + count, 0, GF_IMAGE_SLACK);
    surface->texture = gf_texture_of(surface->pixels, surface->stride, targets->list->targets[target], surface->stored);
    return true;
}

bool gf_targets_need_depths(gf_targets *targets, gf_target target)
{
    gf_surface *surface = &targets->surfaces[target];
    surface->depth_width = (int)surface->stride;
    size_t count =
        gf_div_ceil((size_t)surface->stored.height, GF_BAND_ROWS) * gf_band_depth_count(surface->depth_width);
    if (surface->depths)
        return true;
    gf_allocation *allocation = allocate(targets, target, count * sizeof *surface->depths);
    if (!allocation)
        return false;
    surface->depths = allocation->memory;
    allocation->contents = (gf_contents){0};
    return true;
}

void gf_targets_end_pass(gf_targets *targets, size_t pass)
{
    for (size_t i = 0; i < targets->allocation_count; i++) {
        gf_allocation *allocation = &targets->allocations[i];
        if (allocation->owner == SPARE || targets->surfaces[allocation->owner].last_pass > pass)
            continue;
        const gf_surface *surface = &targets->surfaces[allocation->owner];
        allocation->owner = SPARE;
        if (allocation->memory == surface->pixels) {
            allocation->stored = surface->stored;
            allocation->contents = surface->contents;
        }
    }
}

void gf_targets_free(gf_targets *targets)
{
    for (size_t i = 0; i < targets->allocation_count; i++)
        gf_free(targets->allocations[i].memory);
    gf_free(targets->allocations);
    gf_free(targets->surfaces);
}
