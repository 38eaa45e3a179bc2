#include "oracle/verify/derive.h"

#include "base/error.h"
#include "base/limits.h"
#include "image/image.h"

enum { STRIP_PIXELS = 4 * GF_MAX_IMAGE_SIDE };

typedef struct row_span {
    uint16_t bottom, top;
} row_span;

/* The passes on one target, from a clear to just before the next, form a chain. Any of them may end in a picture. */
typedef struct pass_plan {
    const gf_pass *pass;
    struct pass_plan *chain_start, *next;
    const struct pass_plan *chain_end;
    const struct pass_plan *last_reader; /* the end of the last chain that samples this picture; NULL if none does */
    gf_texels picture;
} pass_plan;

typedef struct draw_plan {
    pass_plan *source; /* whose picture it samples; NULL for a target that nothing has drawn on */
    gf_area area;
    row_span *rows; /* of each triangle */
} draw_plan;

typedef struct derivation {
    gf_deriver *deriver;
    const gf_draw_list *list;
    const gf_law *law;
    pass_plan *passes;
    draw_plan *draws;
    pass_plan **latest; /* on each target */
} derivation;

static gf_area whole_target(const derivation *work, gf_target target)
{
    return (gf_area){0, 0, work->list->targets[target].width, work->list->targets[target].height};
}

static gf_area area_around(gf_area a, gf_area b)
{
    if (gf_area_is_empty(a) || gf_area_is_empty(b))
        return gf_area_is_empty(a) ? b : a;
    return (gf_area){a.left < b.left ? a.left : b.left, a.bottom < b.bottom ? a.bottom : b.bottom,
                     a.right > b.right ? a.right : b.right, a.top > b.top ? a.top : b.top};
}

static gf_status plan_draw(const derivation *work, const gf_pass_desc *pass, size_t number, gf_error *error)
{
    const gf_draw *draw = &work->list->draws[number];
    draw_plan *plan = &work->draws[number];
    size_t triangles = draw->desc.index_count / 3;
    plan->source = draw->desc.texture_target ? work->latest[draw->desc.texture_target] : NULL;
    plan->rows = gf_arena_alloc(&work->deriver->arena, triangles, sizeof *plan->rows);
    if (!plan->rows)
        return gf_fail_memory(error);
    for (size_t i = 0; i < triangles; i++) {
        gf_outline outline;
        if (!gf_outline_find(draw, i, pass->viewport, whole_target(work, pass->target), work->law, &outline))
            continue;
        plan->rows[i] = (row_span){(uint16_t)outline.area.bottom, (uint16_t)outline.area.top};
        plan->area = area_around(plan->area, outline.area);
    }
    return GF_OK;
}

static gf_status plan_pass(const derivation *work, size_t number, gf_error *error)
{
    const gf_pass *pass = &work->list->passes[number];
    pass_plan *plan = &work->passes[number], *before = pass->desc.clear ? NULL : work->latest[pass->desc.target];
    gf_target_size size = work->list->targets[pass->desc.target];
    *plan = (pass_plan){.pass = pass, .chain_start = plan, .picture = {.width = size.width, .height = size.height}};
    if (before) {
        before->next = plan;
        plan->chain_start = before->chain_start;
        plan->picture = before->picture;
    } else if (pass->desc.clear) {
        plan->picture.elsewhere = pass->desc.clear_color;
    }
    for (size_t i = pass->first_draw; i < pass->first_draw + pass->draw_count; i++) {
        GF_TRY(plan_draw(work, &pass->desc, i, error));
        plan->picture.drawn = area_around(plan->picture.drawn, work->draws[i].area);
    }
    work->latest[pass->desc.target] = plan;
    return GF_OK;
}

static void find_readers(const derivation *work)
{
    for (size_t p = work->list->pass_count; p-- > 0;) {
        pass_plan *plan = &work->passes[p];
        plan->chain_end = plan->next ? plan->next->chain_end : plan;
        for (size_t i = 0; i < plan->pass->draw_count; i++) {
            pass_plan *source = work->draws[plan->pass->first_draw + i].source;
            if (source && (!source->last_reader || source->last_reader < plan->chain_end))
                source->last_reader = plan->chain_end;
        }
    }
}

static gf_texels texels_of(const derivation *work, size_t number)
{
    const gf_image *image = work->list->draws[number].desc.texture;
    if (image)
        return (gf_texels){.width = image->width, .height = image->height, .exact = image->pixels};
    return work->draws[number].source ? work->draws[number].source->picture : (gf_texels){.width = 1, .height = 1};
}

static void run_draw(const derivation *work, const gf_pass_desc *pass, size_t number, const gf_strip *strip)
{
    const gf_draw *draw = &work->list->draws[number];
    const draw_plan *plan = &work->draws[number];
    if (gf_area_is_empty(gf_area_overlap(plan->area, strip->area)))
        return;
    gf_texels texels = texels_of(work, number);
    gf_draw_setting setting = {.draw = draw,
                               .number = number,
                               .texels = gf_draw_is_textured(&draw->desc) ? &texels : NULL,
                               .law = work->law,
                               .view = pass->viewport,
                               .depth_test = pass->has_depth ? draw->desc.depth_test : GF_DEPTH_OFF};
    for (size_t i = 0; i < draw->desc.index_count / 3; i++)
        if (plan->rows[i].bottom < strip->area.top && plan->rows[i].top > strip->area.bottom)
            gf_strip_draw_triangle(strip, &setting, i);
}

static void clear_strip(const gf_strip *strip, gf_color color)
{
    gf_candidate clear = {gf_range_pack(gf_range_of_bytes(&color)), {GF_FAR_DEPTH, GF_FAR_DEPTH, 0}, 0};
    size_t count = gf_strip_at(strip, strip->area.left, strip->area.top);
    for (size_t i = 0; i < count; i++)
        strip->pixels.first[i] = clear;
    memset(strip->pixels.other_count, 0, count);
}

/* Derives an area of the picture that a pass ends in. With no pass, that is transparent black. */
static void derive_area(const derivation *work, const pass_plan *last, gf_area area, gf_strip_taker *take,
                        void *context)
{
    int rows = STRIP_PIXELS / (area.right - area.left);
    for (int top = area.top; top > area.bottom; top -= rows) {
        gf_strip strip = {gf_area_overlap(area, (gf_area){area.left, top - rows, area.right, top}),
                          work->deriver->pixels};
        clear_strip(&strip, last ? last->picture.elsewhere : (gf_color){0, 0, 0, 0});
        for (const pass_plan *plan = last ? last->chain_start : NULL; plan && plan <= last; plan = plan->next)
            for (size_t i = 0; i < plan->pass->draw_count; i++)
                run_draw(work, &plan->pass->desc, plan->pass->first_draw + i, &strip);
        take(context, &strip);
    }
}

static void keep_strip(void *context, const gf_strip *strip)
{
    const gf_texels *picture = context;
    size_t columns = (size_t)(strip->area.right - strip->area.left);
    gf_packed_range *ranges = picture->ranges + (size_t)(strip->area.bottom - picture->drawn.bottom) * columns;
    size_t count = gf_strip_at(strip, strip->area.left, strip->area.top);
    for (size_t i = 0; i < count; i++)
        ranges[i] = gf_range_pack(gf_pixel_hull(&strip->pixels, i));
}

static gf_status derive_picture(const derivation *work, pass_plan *plan, gf_error *error)
{
    gf_area drawn = plan->picture.drawn;
    if (gf_area_is_empty(drawn))
        return GF_OK;
    plan->picture.ranges = gf_alloc_aligned((size_t)(drawn.right - drawn.left) * (size_t)(drawn.top - drawn.bottom),
                                            sizeof(gf_packed_range));
    if (!plan->picture.ranges)
        return gf_fail_memory(error);
    derive_area(work, plan, drawn, keep_strip, &plan->picture);
    return GF_OK;
}

static void drop_picture(pass_plan *plan)
{
    gf_free(plan->picture.ranges);
    plan->picture.ranges = NULL;
}

static void drop_pictures_last_read_by(const derivation *work, const pass_plan *chain_end)
{
    for (const pass_plan *plan = chain_end->chain_start; plan; plan = plan->next)
        for (size_t i = 0; i < plan->pass->draw_count; i++) {
            pass_plan *source = work->draws[plan->pass->first_draw + i].source;
            if (source && source->last_reader == chain_end)
                drop_picture(source);
        }
}

static gf_status run(const derivation *work, gf_strip_taker *take, void *context, gf_error *error)
{
    for (size_t p = 0; p < work->list->pass_count; p++)
        GF_TRY(plan_pass(work, p, error));
    find_readers(work);
    const pass_plan *frame = work->latest[GF_TARGET_FRAME];
    for (size_t p = 0; p < work->list->pass_count; p++) {
        pass_plan *plan = &work->passes[p];
        if (plan->last_reader)
            GF_TRY(derive_picture(work, plan, error));
        if (!plan->next && plan != frame)
            drop_pictures_last_read_by(work, plan);
        if (plan == frame)
            break;
    }
    derive_area(work, frame, whole_target(work, GF_TARGET_FRAME), take, context);
    return GF_OK;
}

static bool reserve_pixels(gf_pixels *pixels)
{
    if (!pixels->first)
        pixels->first = gf_alloc_aligned(STRIP_PIXELS, sizeof *pixels->first);
    if (!pixels->others)
        pixels->others = gf_alloc_aligned(STRIP_PIXELS, sizeof *pixels->others);
    if (!pixels->other_count)
        pixels->other_count = gf_alloc_aligned(STRIP_PIXELS, sizeof *pixels->other_count);
    return pixels->first && pixels->others && pixels->other_count;
}

gf_status gf_derive(gf_deriver *deriver, const gf_draw_list *list, const gf_law *law, gf_strip_taker *take,
                    void *context, gf_error *error)
{
    derivation work = {.deriver = deriver, .list = list, .law = law};
    gf_arena_reset(&deriver->arena);
    work.passes = gf_arena_alloc(&deriver->arena, list->pass_count, sizeof(pass_plan));
    work.draws = gf_arena_alloc(&deriver->arena, list->draw_count, sizeof(draw_plan));
    work.latest = gf_arena_alloc(&deriver->arena, list->target_count, sizeof(pass_plan *));
    if (!work.passes || !work.draws || !work.latest || !reserve_pixels(&deriver->pixels))
        return gf_fail_memory(error);
    gf_status status = run(&work, take, context, error);
    for (size_t p = 0; p < list->pass_count; p++)
        drop_picture(&work.passes[p]);
    return status;
}

void gf_deriver_free(gf_deriver *deriver)
{
    gf_free(deriver->pixels.first);
    gf_free(deriver->pixels.others);
    gf_free(deriver->pixels.other_count);
    gf_arena_free(&deriver->arena);
    *deriver = (gf_deriver){0};
}
