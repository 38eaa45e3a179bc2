#include "verify/derive.h"

#include "base/error.h"
#include "base/limits.h"
#include "render/image/image.h"
#include "verify/primitives.h"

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
    gf_arena split_texels;
    gf_mask read; /* the picture's texels that wanted pixels depend on */
} pass_plan;

typedef struct draw_plan {
    pass_plan *source;       /* whose picture it samples; NULL for a target that nothing has drawn on */
    gf_draw_context context; /* but for its texels */
    gf_area area;
    size_t count;
    row_span *rows; /* of each primitive */
} draw_plan;

typedef struct derivation {
    gf_deriver *deriver;
    const gf_draw_list *list;
    const gf_tolerance *tolerance;
    const gf_mask *wanted; /* of the frame */
    bool is_marking;       /* the texels that are read, before any is derived */
    bool has_unknown;
    gf_pixels pixels;
    pass_plan *passes;
    draw_plan *draws;
    pass_plan **latest; /* on each target */
} derivation;

static gf_area whole_target(const gf_draw_list *list, gf_target target)
{
    return (gf_area){0, 0, list->targets[target].width, list->targets[target].height};
}

gf_draw_context gf_draw_context_of(const gf_draw_list *list, const gf_pass_desc *pass, size_t number,
                                   const gf_tolerance *tolerance)
{
    const gf_draw *draw = &list->draws[number];
    gf_draw_context context = {.draw = draw,
                               .number = number,
                               .tolerance = tolerance,
                               .view = pass->viewport,
                               .state = draw->origin.recorded ? draw->origin.recorded->state
                                                              : gf_fixed_state_of(pass, &draw->desc),
                               .scissor = whole_target(list, pass->target)};
    gf_viewport box = context.state.scissor;
    gf_area *area = &context.scissor;
    if (context.state.scissor_test) {
        gf_narrow_to_centres((gf_interval){box.x, (double)box.x + box.width}, &area->left, &area->right);
        gf_narrow_to_centres((gf_interval){box.y, (double)box.y + box.height}, &area->bottom, &area->top);
    }
    return context;
}

static gf_area area_of(const gf_draw_context *context, size_t primitive)
{
    gf_outline outline;
    if (gf_primitive_of(context->draw) != GF_TRIANGLES)
        return gf_primitive_area(context, primitive, context->scissor);
    return gf_outline_find(context->draw, primitive, context->view, context->scissor, context->tolerance, &outline)
               ? outline.area
               : (gf_area){0};
}

static gf_status plan_draw(const derivation *work, const gf_pass_desc *pass, size_t number, gf_error *error)
{
    const gf_draw *draw = &work->list->draws[number];
    draw_plan *plan = &work->draws[number];
    plan->context = gf_draw_context_of(work->list, pass, number, work->tolerance);
    plan->context.omitted = work->deriver->omitted;
    plan->context.is_followed =
        pass->target == GF_TARGET_FRAME || (work->deriver->omitted && work->deriver->followed[number] > 0);
    plan->count = gf_primitive_of(draw) == GF_FILL ? 1 : draw->desc.index_count / gf_primitive_of(draw);
    plan->source = draw->desc.texture_target ? work->latest[draw->desc.texture_target] : NULL;
    plan->rows = gf_arena_alloc(&work->deriver->arena, plan->count, sizeof *plan->rows);
    if (!plan->rows)
        return gf_fail_memory(error);
    for (size_t i = 0; i < plan->count; i++) {
        gf_area area = area_of(&plan->context, i);
        if (gf_area_is_empty(area))
            continue;
        plan->rows[i] = (row_span){(uint16_t)area.bottom, (uint16_t)area.top};
        plan->area = gf_area_around(plan->area, area);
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
        plan->picture.drawn = gf_area_around(plan->picture.drawn, work->draws[i].area);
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

static void add_border(const gf_recorded_draw *recorded, gf_texels *texels)
{
    texels->has_border_u = gf_wrap_has_border(recorded->wrap_s);
    texels->has_border_v = gf_wrap_has_border(recorded->wrap_t);
    texels->border = recorded->border;
}

static gf_texels texels_of(const derivation *work, size_t number)
{
    const gf_image *image = work->list->draws[number].desc.texture;
    if (image)
        return (gf_texels){.width = image->width, .height = image->height, .exact = image->pixels};
    return work->draws[number].source ? work->draws[number].source->picture : (gf_texels){.width = 1, .height = 1};
}

static void run_draw(const derivation *work, size_t number, const gf_strip *strip)
{
    const gf_draw *draw = &work->list->draws[number];
    const draw_plan *plan = &work->draws[number];
    if (gf_area_is_empty(gf_area_overlap(plan->area, strip->area)) || (work->is_marking && !plan->source))
        return;
    gf_texels texels = texels_of(work, number);
    texels.marked = work->is_marking ? &plan->source->read : NULL;
    texels.tie_break = work->deriver->tie_break;
    if (draw->origin.recorded)
        add_border(draw->origin.recorded, &texels);
    gf_draw_context context = plan->context;
    context.texels = gf_draw_is_textured(&draw->desc) ? &texels : NULL;
    bool has_triangles = gf_primitive_of(draw) == GF_TRIANGLES;
    for (size_t i = 0; i < plan->count; i++)
        if (gf_mask_has_rows(strip->wanted, gf_max_int(plan->rows[i].bottom, strip->area.bottom),
                             gf_min_int(plan->rows[i].top, strip->area.top)))
            (has_triangles ? gf_strip_draw_triangle : gf_strip_draw_primitive)(strip, &context, i);
}

static void clear_strip(const gf_strip *strip, gf_color color)
{
    gf_candidate clear = {.color = gf_range_pack(gf_range_of_bytes(&color)), .depth = {GF_FAR_DEPTH, GF_FAR_DEPTH, 0}};
    size_t count = gf_strip_at(strip, strip->area.left, strip->area.top);
    for (int y = strip->area.bottom, past = strip->area.right; y < strip->area.top; y++)
        for (int x = strip->area.left; (x = gf_mask_next(strip->wanted, x, y, past)) < past; x++)
            strip->pixels.first[gf_strip_at(strip, x, y)] = clear;
    memset(strip->pixels.other_count, 0, count);
    if (strip->pixels.owners)
        memset(strip->pixels.owners, 0, count * sizeof *strip->pixels.owners);
}

/* Derives an area of the picture that a pass ends in. With no pass, that is transparent black. */
static void derive_area(const derivation *work, const pass_plan *last, gf_area area, const gf_mask *wanted,
                        gf_strip_callback *on_strip, void *context)
{
    int rows = STRIP_PIXELS / (area.right - area.left);
    for (int top = area.top; top > area.bottom; top -= rows) {
        gf_strip strip = {gf_area_overlap(area, (gf_area){area.left, top - rows, area.right, top}), work->pixels,
                          wanted};
        if (!gf_mask_has_rows(wanted, strip.area.bottom, top))
            continue;
        clear_strip(&strip, last ? last->picture.elsewhere : (gf_color){0, 0, 0, 0});
        for (const pass_plan *plan = last ? last->chain_start : NULL; plan && plan <= last; plan = plan->next)
            for (size_t i = 0; i < plan->pass->draw_count; i++)
                run_draw(work, plan->pass->first_draw + i, &strip);
        if (on_strip && !on_strip(context, &strip))
            return;
    }
}

typedef struct keeper {
    pass_plan *plan;
    uint32_t passes; /* as in gf_stroke_owner */
    int tie_break;
    bool lacks_memory;
} keeper;

static const gf_split_texel *split_texel(keeper *self, const gf_strip *strip, int x, int y, gf_packed_range *range)
{
    const gf_pixels *pixels = &strip->pixels;
    const size_t at = gf_strip_at(strip, x, y);
    gf_split_texel *texel = gf_arena_alloc(&self->plan->split_texels, 1, sizeof *texel);
    self->lacks_memory |= !texel;
    if (!texel)
        return NULL;
    texel->range = range;
    texel->owner =
        pixels->owners[at].passes ? pixels->owners[at] : (gf_stroke_owner){self->passes, (uint16_t)x, (uint16_t)y};
    texel->count = pixels->other_count[at] + 1;
    for (int i = 0; i < texel->count; i++) {
        const gf_candidate *candidate = gf_pixel_candidate(pixels, at, i);
        texel->candidates[i].color = candidate->color;
        texel->candidates[i].stroke = candidate->stroke;
        texel->candidates[i].lacks_fragment = candidate->lacks_fragment;
    }
    return texel;
}

/* A fragment that may be left out is no tie, or a whole draw could be missing. */
static gf_packed_range range_to_keep(const keeper *self, const gf_strip *strip, int x, int y)
{
    const gf_pixels *pixels = &strip->pixels;
    const size_t at = gf_strip_at(strip, x, y);
    if (!self->tie_break || gf_pixel_may_lack_fragment(pixels, at))
        return gf_range_pack(gf_pixel_hull(pixels, at));
    bool keeps_last = self->tie_break >> (x % 2 + y % 2 * 2) & 1;
    return gf_pixel_candidate(pixels, at, keeps_last ? pixels->other_count[at] : 0)->color;
}

static bool keep_strip(void *context, const gf_strip *strip)
{
    keeper *self = context;
    const gf_texels *picture = &self->plan->picture;
    size_t columns = (size_t)(strip->area.right - strip->area.left);
    size_t start = (size_t)(strip->area.bottom - picture->drawn.bottom) * columns;
    for (int y = strip->area.bottom, past = strip->area.right; y < strip->area.top; y++) {
        for (int x = strip->area.left; (x = gf_mask_next(strip->wanted, x, y, past)) < past; x++) {
            size_t at = gf_strip_at(strip, x, y);
            picture->ranges[start + at] = range_to_keep(self, strip, x, y);
            if (picture->unknown)
                picture->unknown[start + at] = gf_pixel_unknown(&strip->pixels, at);
            if (picture->splits && strip->pixels.other_count[at] && gf_pixel_strokes(&strip->pixels, at))
                picture->splits[start + at] = split_texel(self, strip, x, y, &picture->ranges[start + at]);
        }
    }
    return !self->lacks_memory;
}

/* Goes from the frame back through the targets that it samples, and marks what is read of each. */
static gf_status mark_reads(derivation work, const pass_plan *frame, gf_error *error)
{
    work.is_marking = true;
    for (pass_plan *plan = work.passes; plan < frame; plan++)
        if (plan->last_reader)
            GF_TRY(gf_mask_init(&plan->read, plan->picture.width, plan->picture.height, error));
    derive_area(&work, frame, whole_target(work.list, GF_TARGET_FRAME), work.wanted, NULL, NULL);
    for (const pass_plan *plan = frame; plan > work.passes;)
        if ((--plan)->last_reader && !gf_area_is_empty(plan->picture.drawn))
            derive_area(&work, plan, plan->picture.drawn, &plan->read, NULL, NULL);
    return GF_OK;
}

static size_t count_of(gf_area area)
{
    return (size_t)(area.right - area.left) * (size_t)(area.top - area.bottom);
}

static gf_packed_range *take_ranges(gf_deriver *deriver, size_t count)
{
    gf_packed_range *spare = deriver->spare;
    deriver->spare = NULL;
    if (spare && deriver->spare_count >= count)
        return spare;
    gf_free(spare);
    return gf_alloc_aligned(count, sizeof *spare);
}

static gf_status derive_picture(const derivation *work, pass_plan *plan, gf_error *error)
{
    gf_area drawn = plan->picture.drawn;
    if (gf_area_is_empty(drawn))
        return GF_OK;
    size_t count = count_of(drawn);
    plan->picture.ranges = take_ranges(work->deriver, count);
    if (!plan->picture.ranges || (work->has_unknown && !(plan->picture.unknown = gf_alloc(count, 1))) ||
        (work->pixels.owners && !(plan->picture.splits = gf_alloc(count, sizeof(gf_split_texel *)))))
        return gf_fail_memory(error);
    keeper self = {.plan = plan, .passes = (uint32_t)(plan - work->passes) + 1, .tie_break = work->deriver->tie_break};
    derive_area(work, plan, drawn, work->wanted ? &plan->read : NULL, keep_strip, &self);
    return self.lacks_memory ? gf_fail_memory(error) : GF_OK;
}

static void drop_picture(gf_deriver *deriver, pass_plan *plan)
{
    if (plan->picture.ranges) {
        gf_free(deriver->spare);
        deriver->spare = plan->picture.ranges;
        deriver->spare_count = count_of(plan->picture.drawn);
    }
    gf_free(plan->picture.unknown);
    gf_free(plan->picture.splits);
    gf_arena_free(&plan->split_texels);
    plan->picture.splits = NULL;
    plan->picture.ranges = NULL;
    plan->picture.unknown = NULL;
    gf_mask_free(&plan->read);
}

static void drop_pictures_last_read_by(const derivation *work, const pass_plan *chain_end)
{
    for (const pass_plan *plan = chain_end->chain_start; plan; plan = plan->next)
        for (size_t i = 0; i < plan->pass->draw_count; i++) {
            pass_plan *source = work->draws[plan->pass->first_draw + i].source;
            if (source && source->last_reader == chain_end)
                drop_picture(work->deriver, source);
        }
}

static gf_status run(const derivation *work, gf_strip_callback *on_strip, void *context, gf_error *error)
{
    for (size_t p = 0; p < work->list->pass_count; p++)
        GF_TRY(plan_pass(work, p, error));
    find_readers(work);
    const pass_plan *frame = work->latest[GF_TARGET_FRAME];
    if (frame && work->wanted)
        GF_TRY(mark_reads(*work, frame, error));
    for (pass_plan *plan = work->passes; frame && plan < frame; plan++) {
        if (plan->last_reader)
            GF_TRY(derive_picture(work, plan, error));
        if (!plan->next)
            drop_pictures_last_read_by(work, plan);
    }
    derive_area(work, frame, whole_target(work->list, GF_TARGET_FRAME), work->wanted, on_strip, context);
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

gf_status gf_derive(gf_deriver *deriver, const gf_draw_list *list, const gf_tolerance *tolerance, const gf_mask *wanted,
                    gf_strip_callback *on_strip, void *context, gf_error *error)
{
    derivation work = {.deriver = deriver, .list = list, .tolerance = tolerance, .wanted = wanted};
    work.has_unknown = gf_has_unknown_draws(list);
    gf_arena_reset(&deriver->arena);
    work.passes = gf_arena_alloc(&deriver->arena, list->pass_count, sizeof(pass_plan));
    work.draws = gf_arena_alloc(&deriver->arena, list->draw_count, sizeof(draw_plan));
    work.latest = gf_arena_alloc(&deriver->arena, list->target_count, sizeof(pass_plan *));
    if (!work.passes || !work.draws || !work.latest || !reserve_pixels(&deriver->pixels))
        return gf_fail_memory(error);
    work.pixels = deriver->pixels;
    if (gf_has_strokes(list) &&
        !(work.pixels.owners = gf_arena_alloc(&deriver->arena, STRIP_PIXELS, sizeof *work.pixels.owners)))
        return gf_fail_memory(error);
    gf_status status = run(&work, on_strip, context, error);
    for (size_t p = 0; p < list->pass_count; p++)
        drop_picture(deriver, &work.passes[p]);
    return status;
}

void gf_deriver_free(gf_deriver *deriver)
{
    gf_free(deriver->pixels.first);
    gf_free(deriver->pixels.others);
    gf_free(deriver->pixels.other_count);
    gf_free(deriver->spare);
    gf_arena_free(&deriver->arena);
    *deriver = (gf_deriver){0};
}
