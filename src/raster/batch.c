#include "raster/batch.h"

enum { ENOUGH_DRAWS = 16384, ENOUGH_SLOTS = 256 * 1024, SLOTS_PER_JOB = 4096 };

static bool make_room_for_slots(gf_batch *batch, size_t count)
{
    if (count <= batch->slot_capacity)
        return true;
    gf_free(batch->slots);
    batch->slots = gf_alloc_aligned(count, sizeof *batch->slots);
    batch->slot_capacity = batch->slots ? count : 0;
    return batch->slots != NULL;
}

bool gf_batch_begin(gf_batch *batch, const gf_targets *targets, const gf_pass *pass, size_t first_draw)
{
    size_t most = gf_lesser_size(pass->first_draw + pass->draw_count - first_draw, ENOUGH_DRAWS), count = 0;
    if (!GF_RESERVE(batch->paints, batch->paint_capacity, most) ||
        !GF_RESERVE(batch->starts, batch->start_capacity, most + 1))
        return false;
    batch->view = gf_view_of(targets->list, &pass->desc);
    batch->first_draw = first_draw;
    batch->tests_depth = batch->any_shaded = false;

    gf_batch_start next = {0, 0};
    for (; count < most && next.slot < ENOUGH_SLOTS; count++) {
        const gf_draw_desc *draw = &targets->list->draws[first_draw + count].desc;
        gf_paint *paint = &batch->paints[count];
        *paint = gf_paint_of(&pass->desc, draw, &targets->surfaces[draw->texture_target].texture);
        batch->tests_depth |= paint->tests_depth;
        batch->any_shaded |= paint->shaded;
        batch->starts[count] = next;
        /* An even start keeps a shaded vertex's two slots in one job. */
        next.slot +=
            2 * gf_pieces(gf_lesser_size(draw->vertex_count, draw->index_count) * gf_slots_per_vertex(paint), 2);
        next.triangle += draw->index_count / 3;
    }
    batch->starts[count] = next;
    batch->draw_count = count;
    return make_room_for_slots(batch, next.slot);
}

size_t gf_batch_draw_at(const gf_batch *batch, gf_batch_start place)
{
    size_t low = 0, high = batch->draw_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (batch->starts[middle].slot <= place.slot && batch->starts[middle].triangle <= place.triangle)
            low = middle;
        else
            high = middle;
    }
    return low;
}

typedef struct projection {
    gf_batch *batch;
    const gf_kernels *kernels;
} projection;

/* The part of one draw that has the batch's slots from..to-1. */
static void project_part(const projection *work, size_t draw_number, size_t from, size_t to)
{
    const gf_batch *batch = work->batch;
    const gf_paint *paint = &batch->paints[draw_number];
    const gf_draw_desc *draw = paint->draw;
    size_t step = gf_slots_per_vertex(paint), start = batch->starts[draw_number].slot;
    size_t first = (from - start) / step;
    size_t end = gf_lesser_size((to - start) / step, gf_lesser_size(draw->vertex_count, draw->index_count));
    if (gf_is_projected_by_corner(draw)) {
        for (size_t corner = first; corner < end; corner++)
            gf_project(&batch->view, paint, gf_draw_index(draw, corner), &batch->slots[start + corner * step]);
    } else if (first < end) {
        work->kernels->project(&batch->view, paint, first, end - first, &batch->slots[from]);
    }
}

static void project_job(void *context, size_t job, int worker)
{
    (void)worker;
    const projection *work = context;
    const gf_batch *batch = work->batch;
    size_t from = job * SLOTS_PER_JOB;
    size_t end = gf_lesser_size(from + SLOTS_PER_JOB, batch->starts[batch->draw_count].slot);
    for (size_t draw = gf_batch_draw_at(batch, (gf_batch_start){from, SIZE_MAX}); from < end; draw++) {
        size_t to = gf_lesser_size(batch->starts[draw + 1].slot, end);
        project_part(work, draw, from, to);
        from = to;
    }
}

void gf_batch_project(gf_batch *batch, const gf_kernels *kernels, gf_pool *pool)
{
    size_t jobs = gf_pieces(batch->starts[batch->draw_count].slot, SLOTS_PER_JOB);
    gf_pool_run(pool, jobs, project_job, &(projection){batch, kernels});
}

void gf_batch_free(gf_batch *batch)
{
    gf_free(batch->paints);
    gf_free(batch->starts);
    gf_free(batch->slots);
}
