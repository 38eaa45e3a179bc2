#include "render/history.h"

#include "base/cpu.h"
#include "base/error.h"
#include "render/draw/check.h"
#include "render/image/image.h"
#include "render/raster/raster.h"

typedef struct recorder {
    const gf_draw_list *list;
    gf_target target;
    gf_pixel_history *history;
    size_t passes_begun;
    bool failed;
} recorder;

static void add_event(recorder *self, gf_pixel_event event)
{
    gf_pixel_history *history = self->history;
    if (GF_RESERVE(history->events, history->capacity, history->count + 1))
        history->events[history->count++] = event;
    else
        self->failed = true;
}

/* The rasterizer defers clears, and skips those that nothing sees, so they are read from the list instead. */
static void add_clears_up_to(recorder *self, size_t draw)
{
    const gf_pixel_history *history = self->history;
    for (; self->passes_begun < self->list->pass_count; self->passes_begun++) {
        const gf_pass *pass = &self->list->passes[self->passes_begun];
        if (pass->first_draw > draw)
            break;
        if (pass->desc.target != self->target || !pass->desc.clear)
            continue;
        gf_pixel_event clear = {.pass = self->passes_begun, .is_clear = true};
        if (history->count > 0)
            clear.fragment.before = history->events[history->count - 1].fragment.after;
        clear.fragment.after = pass->desc.clear_color;
        add_event(self, clear);
    }
}

static void add_fragment(void *context, size_t draw, size_t triangle, const gf_fragment *fragment)
{
    recorder *self = context;
    add_clears_up_to(self, draw);
    add_event(self, (gf_pixel_event){self->passes_begun - 1, false, draw, triangle, *fragment});
}

gf_status gf_raster_watch(const gf_draw_list *list, const gf_watch *watch, gf_error *error)
{
    gf_raster *raster;
    gf_image *frame;
    gf_isa isa;
    GF_TRY(gf_isa_resolve(GF_ISA_BEST, &isa, error));
    GF_TRY(gf_raster_create(gf_kernels_for(isa), 1, &raster, error));
    gf_status status = gf_image_create_unset(gf_draw_list_width(list), gf_draw_list_height(list), &frame, error);
    if (status == GF_OK)
        status = gf_raster_draw(raster, list, frame, watch, error);
    gf_image_destroy(frame);
    gf_raster_destroy(raster);
    return status;
}

gf_status gf_pixel_history_of(const gf_draw_list *list, gf_target target, int column, int row, gf_pixel_history *out,
                              gf_error *error)
{
    *out = (gf_pixel_history){0};
    GF_TRY(gf_draw_list_check_begun(list, error));
    if (target < 0 || (size_t)target >= list->target_count)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the draw list has no target %d", target);
    gf_target_size size = list->targets[target];
    if (column < 0 || column >= size.width || row < 0 || row >= size.height)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the pixel %d,%d is outside the %dx%d %s", column, row, size.width,
                       size.height, target == GF_TARGET_FRAME ? "frame" : "target");

    recorder self = {.list = list, .target = target, .history = out};
    gf_watch watch = {.target = target, .column = column, .row = row, .on_fragment = add_fragment, .context = &self};
    gf_status status = gf_raster_watch(list, &watch, error);
    add_clears_up_to(&self, SIZE_MAX);
    if (status == GF_OK && self.failed)
        status = gf_fail_memory(error);
    if (status != GF_OK)
        gf_pixel_history_free(out);
    return status;
}

void gf_pixel_history_free(gf_pixel_history *history)
{
    gf_free(history->events);
    *history = (gf_pixel_history){0};
}
