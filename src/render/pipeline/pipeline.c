#include "base/limits.h"
#include "render/pipeline/lookup.h"
#include "render/pipeline/queue.h"

enum { MOST_ARENA_BYTES = 4 * 1024 * 1024, MOST_IMAGES = 1024, RECENT_IMAGES = 16 };

static int thread_count(const gf_pipeline *pipeline)
{
    return gf_pool_size(pipeline->sweeper.pool);
}

gf_status gf_pipeline_create(gf_isa isa, int threads, gf_pipeline **out, gf_error *error)
{
    *out = NULL;
    gf_pipeline *pipeline = gf_alloc(1, sizeof *pipeline);
    if (!pipeline)
        return gf_fail_memory(error);
    gf_status status = gf_sweeper_init(&pipeline->sweeper, gf_kernels_for(isa), threads, error);
    if (status == GF_OK &&
        !(pipeline->threads_scratch = gf_alloc((size_t)thread_count(pipeline), sizeof(gf_program_scratch))))
        status = gf_fail_memory(error);
    if (status != GF_OK) {
        gf_pipeline_destroy(pipeline);
        return status;
    }
    for (int i = 0; i < thread_count(pipeline); i++)
        pipeline->threads_scratch[i].isa = isa;
    *out = pipeline;
    return GF_OK;
}

static void release_all(gf_pipeline *pipeline)
{
    for (size_t i = 0; i < pipeline->image_count; i++)
        gf_image_destroy(pipeline->images[i]);
    for (size_t i = 0; i < pipeline->shader_count; i++)
        gf_shader_release(pipeline->shaders[i]);
    gf_image_destroy(pipeline->target.color);
    pipeline->target = (gf_framebuffer){0};
    pipeline->surface = (gf_surface){0};
    pipeline->program = NULL;
    pipeline->output = NULL;
    pipeline->image_count = pipeline->shader_count = pipeline->arena_bytes = 0;
    gf_arena_reset(&pipeline->arena);
}

void gf_pipeline_destroy(gf_pipeline *pipeline)
{
    if (!pipeline)
        return;
    release_all(pipeline);
    for (int i = 0; pipeline->threads_scratch && i < thread_count(pipeline); i++)
        gf_shader_scratch_free(&pipeline->threads_scratch[i].scratch);
    gf_free(pipeline->threads_scratch);
    gf_sweeper_free(&pipeline->sweeper);
    gf_image_destroy(pipeline->no_color);
    gf_bins_free(&pipeline->bins);
    gf_arena_free(&pipeline->arena);
    gf_free(pipeline->states);
    gf_free((void *)pipeline->images);
    gf_free((void *)pipeline->shaders);
    gf_free(pipeline);
}

static void draw_program(void *context, int worker, gf_band *band, const gf_triangle *triangles, const uint32_t *order,
                         size_t count)
{
    const gf_pipeline *pipeline = context;
    gf_program_draw(&pipeline->threads_scratch[worker], band, triangles, order, count);
}

static void tell_watch(void *context, size_t number, size_t triangle, const gf_fragment *fragment)
{
    const gf_pipeline *pipeline = context;
    pipeline->watch.on_fragment(pipeline->watch.context, number, pipeline->is_clearing, triangle, fragment);
}

static bool is_watched(const gf_pipeline *pipeline)
{
    return pipeline->watch.image && pipeline->watch.image == pipeline->target.color;
}

gf_status gf_queue_draw(gf_pipeline *pipeline, gf_error *error)
{
    gf_surface *surface = &pipeline->surface;
    gf_bins *bins = &pipeline->bins;
    gf_watch watch = {
        .column = pipeline->watch.column, .row = pipeline->watch.row, .on_fragment = tell_watch, .context = pipeline};
    gf_band_sweep sweep = {.surface = surface,
                           .bins = bins,
                           .bins_count = bins->count > 0,
                           .states = pipeline->states,
                           .rows_run_down = pipeline->target.is_window,
                           .uses_depths = pipeline->uses_depths,
                           .is_one_run = bins->count > 0 && pipeline->states[pipeline->state_count - 1].run == 0,
                           .watch = is_watched(pipeline) ? &watch : NULL,
                           .draw_program = draw_program,
                           .context = pipeline};
    for (int i = 0; i < thread_count(pipeline); i++) {
        pipeline->threads_scratch[i].bound = NULL;
        pipeline->threads_scratch[i].endless_draw = SIZE_MAX;
    }
    bool has_work = bins->count > 0 || surface->clear_pending;
    gf_depth_buffer *depth = pipeline->target.depth;
    if (pipeline->uses_depths) {
        if (depth->height != surface->stored.height) /* the bands would not clear just its rows */
            gf_depth_buffer_at(depth, 0, 0);
        surface->depth_clear_bits = depth->clear_bits;
        surface->clear_depth = depth->clear_word;
        depth->clear_bits = 0;
    }
    bool is_drawn =
        !has_work || (gf_sweep_list(&pipeline->sweeper, &sweep, bins) && gf_sweep_bands(&pipeline->sweeper, &sweep));
    bins->count = pipeline->state_count = 0;
    bins->failed = pipeline->uses_depths = pipeline->has_state = false;
    if (!is_drawn)
        return gf_fail_memory(error);
    size_t endless = SIZE_MAX;
    for (int i = 0; i < thread_count(pipeline); i++)
        endless = gf_min_size(endless, pipeline->threads_scratch[i].endless_draw);
    if (endless != SIZE_MAX)
        return gf_fail(error, GF_ERROR_LIMIT, "the fragment shader of call %zu loops more than %d times for one pixel",
                       endless, GF_MAX_SHADER_LOOPS);
    return GF_OK;
}

gf_status gf_pipeline_flush(gf_pipeline *pipeline, gf_error *error)
{
    gf_status status = gf_queue_draw(pipeline, error);
    release_all(pipeline);
    return status;
}

static bool has_image(const gf_pipeline *pipeline, const gf_image *image, size_t latest)
{
    for (size_t i = pipeline->image_count - gf_min_size(latest, pipeline->image_count); i < pipeline->image_count; i++)
        if (pipeline->images[i] == image)
            return true;
    return false;
}

gf_status gf_pipeline_flush_image(gf_pipeline *pipeline, const gf_image *image, gf_error *error)
{
    return image == pipeline->target.color || has_image(pipeline, image, SIZE_MAX) ? gf_pipeline_flush(pipeline, error)
                                                                                   : GF_OK;
}

gf_status gf_pipeline_set_watch(gf_pipeline *pipeline, const gf_pipeline_watch *watch, gf_error *error)
{
    gf_status status = gf_pipeline_flush(pipeline, error);
    pipeline->watch = watch ? *watch : (gf_pipeline_watch){0};
    return status;
}

/* Makes the queue one for this framebuffer, with room for another call. */
static gf_status begin_call(gf_pipeline *pipeline, const gf_framebuffer *target, gf_error *error)
{
    const gf_framebuffer *now = &pipeline->target;
    const gf_depth_buffer *depth = target->depth;
    if (now->color == target->color && now->depth == depth && now->is_window == target->is_window &&
        pipeline->arena_bytes < MOST_ARENA_BYTES && pipeline->image_count < MOST_IMAGES)
        return GF_OK;
    GF_TRY(gf_pipeline_flush(pipeline, error));
    gf_image **spare = &pipeline->no_color;
    if (!target->color && (!*spare || (*spare)->width != depth->width || (*spare)->height != depth->height)) {
        gf_image_destroy(*spare);
        GF_TRY(gf_image_create(depth->width, depth->height, spare, error));
    }
    gf_image *color = target->color ? gf_image_retain(target->color) : *spare;
    pipeline->target = *target;
    pipeline->surface = (gf_surface){.pixels = (gf_color *)color->pixels,
                                     .depths = depth ? depth->words : NULL,
                                     .stride = (size_t)color->width,
                                     .depth_width = depth ? depth->width : 0,
                                     .stored = {color->width, color->height}};
    pipeline->size = (gf_target_size){depth ? gf_min_int(color->width, depth->width) : color->width,
                                      depth ? gf_min_int(color->height, depth->height) : color->height};
    return GF_OK;
}

/* Padding that differs costs only a chance to share a state. */
static bool is_same(const void *one, const void *other, size_t size)
{
    return memcmp(one, other, size) == 0;
}

static gf_status add_triangles(gf_pipeline *pipeline, const gf_framebuffer *target, const gf_draw_call *call,
                               gf_draw_state state, gf_error *error)
{
    gf_fixed_state fixed = call->state;
    fixed.depth_test &= target->depth && target->has_depth;
    fixed.stencil_test &= target->depth && target->has_stencil;
    if (target->has_no_alpha) { /* whatever the fragment's alpha, this takes 255 to 255 */
        fixed.alpha_blend = (gf_blend_func){GF_BLEND_ONE, GF_BLEND_ONE_MINUS_SRC_ALPHA, GF_EQUATION_ADD};
        fixed.masked_channels &= ~(unsigned)GF_CHANNEL_ALPHA;
    }
    gf_box within = {0, 0, pipeline->size.width, pipeline->size.height};
    if (!call->is_in_window_space)
        within = gf_box_cut(within, call->viewport, pipeline->size.height, target->is_window);
    pipeline->has_state &= state.program && state.program == pipeline->program;
    pipeline->program = state.program;
    if (!pipeline->output || !gf_boxes_equal(within, pipeline->within) ||
        !is_same(&fixed, &pipeline->output->fixed, sizeof fixed)) {
        gf_output *output = gf_queue_alloc(pipeline, 1, sizeof *output);
        if (!(pipeline->output = output))
            return gf_fail_memory(error);
        gf_output_prepare(output, &fixed, within, pipeline->size.height, target->is_window);
        pipeline->within = within;
        pipeline->has_state = false;
    }
    state.output = pipeline->output;
    state.number = call->number;
    pipeline->is_clearing = !state.program;
    GF_TRY(gf_queue_triangles(pipeline, call, &state, error));
    return is_watched(pipeline) ? gf_queue_draw(pipeline, error) : GF_OK;
}

static gf_status clear_by_quad(gf_pipeline *pipeline, const gf_framebuffer *target, const gf_clear_call *clear,
                               gf_color color, gf_error *error)
{
    static const uint32_t indices[] = {0, 1, 2, 2, 1, 3};
    float right = (float)pipeline->size.width, top = (float)pipeline->size.height,
          z = gf_clamp_float(clear->depth, 0, 1);
    const float corners[] = {0, 0, z, 1, right, 0, z, 1, 0, top, z, 1, right, top, z, 1};
    gf_draw_call call = {.number = clear->number,
                         .vertices = corners,
                         .vertex_count = 4,
                         .stride = 4,
                         .is_in_window_space = true,
                         .indices = indices,
                         .triangle_count = 2,
                         .state = gf_fixed_state_defaults()};
    gf_fixed_state *state = &call.state;
    state->scissor_test = clear->scissor_test;
    state->scissor = clear->scissor;
    state->masked_channels = clear->clears_color ? clear->masked_channels : GF_CHANNEL_ALL;
    state->depth_test = clear->clears_depth;
    state->depth_func = GF_FUNC_ALWAYS;
    state->stencil_test = clear->stencil_mask;
    state->stencil[0].pass = GF_STENCIL_REPLACE;
    state->stencil[0].reference = clear->stencil;
    state->stencil[0].write_mask = clear->stencil_mask;
    return add_triangles(pipeline, target, &call, (gf_draw_state){.color = color}, error);
}

/* Whether it can wait, to be done to each band while that is in the cache. */
static bool is_whole(const gf_pipeline *pipeline, const gf_framebuffer *target, const gf_clear_call *clear)
{
    gf_target_size size = pipeline->surface.stored;
    gf_box all = {0, 0, size.width, size.height};
    unsigned masked = clear->masked_channels & (target->has_no_alpha ? ~(unsigned)GF_CHANNEL_ALPHA : ~0u);
    return !is_watched(pipeline) && !(clear->clears_color && masked) &&
           (!target->depth || (target->depth->width == size.width && target->depth->height == size.height)) &&
           (!clear->scissor_test ||
            gf_boxes_equal(all, gf_box_cut(all, clear->scissor, size.height, target->is_window)));
}

gf_status gf_pipeline_clear(gf_pipeline *pipeline, const gf_framebuffer *target, const gf_clear_call *clear,
                            gf_error *error)
{
    uint32_t bits = 0;
    if (target->depth)
        bits = (target->has_depth && clear->clears_depth ? GF_FARTHEST_DEPTH : 0u) |
               (target->has_stencil ? (uint32_t)clear->stencil_mask << GF_STENCIL_SHIFT : 0u);
    bool clears_color = clear->clears_color && target->color;
    if (!clears_color && !bits)
        return GF_OK;
    GF_TRY(begin_call(pipeline, target, error));
    gf_color color = clear->color;
    if (clears_color && target->precision) {
        GF_TRY(gf_queue_draw(pipeline, error));
        gf_box box = {0, 0, pipeline->size.width, pipeline->size.height};
        if (clear->scissor_test)
            box = gf_box_cut(box, clear->scissor, pipeline->size.height, target->is_window);
        color = gf_deep_fill(target->color, target->precision, box, clear->deep_color,
                             clear->masked_channels | (target->has_no_alpha ? GF_CHANNEL_ALPHA : 0));
    }
    color.a |= target->has_no_alpha ? 255 : 0;
    if (!is_whole(pipeline, target, clear))
        return clear_by_quad(pipeline, target, clear, color, error);
    if (pipeline->bins.count > 0 && (clears_color || pipeline->uses_depths))
        GF_TRY(gf_queue_draw(pipeline, error));
    if (clears_color) {
        pipeline->surface.clear_pending = true;
        pipeline->surface.clear_color = color;
    }
    if (bits) {
        uint32_t word = gf_depth_of(clear->depth) | (uint32_t)clear->stencil << GF_STENCIL_SHIFT;
        target->depth->clear_word = (target->depth->clear_word & ~bits) | (word & bits);
        target->depth->clear_bits |= bits;
    }
    return GF_OK;
}

static void *copy_to_queue(gf_pipeline *pipeline, const void *items, size_t count, size_t size)
{
    void *copy = gf_queue_alloc(pipeline, count, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

/* *image becomes one that lasts as long as the queue, and that no queued draw will change. */
static gf_status keep_image(gf_pipeline *pipeline, gf_image **image, gf_error *error)
{
    if (has_image(pipeline, *image, RECENT_IMAGES))
        return GF_OK;
    if (!GF_RESERVE(pipeline->images, pipeline->image_capacity, pipeline->image_count + 1))
        return gf_fail_memory(error);
    const float *floats = NULL;
    if (*image == pipeline->target.color) {
        GF_TRY(gf_queue_draw(pipeline, error));
        GF_TRY(gf_image_copy(pipeline->target.color, image, error));
        floats = pipeline->target.color->floats;
        pipeline->arena_bytes += gf_image_bytes(*image) * (floats ? 1 + sizeof *floats : 1);
    } else {
        gf_image_retain(*image);
    }
    pipeline->images[pipeline->image_count++] = *image;
    return floats ? gf_deep_create(*image, floats, error) : GF_OK;
}

static gf_status keep_sampler(gf_pipeline *pipeline, gf_sampler *sampler, gf_error *error)
{
    if (sampler->depths && sampler->depths == pipeline->target.depth) {
        GF_TRY(gf_queue_draw(pipeline, error));
        gf_depth_buffer *copy = copy_to_queue(pipeline, sampler->depths, 1, sizeof *copy);
        if (!copy ||
            !(copy->words = copy_to_queue(pipeline, copy->words, gf_depth_buffer_words(copy), sizeof *copy->words)))
            return gf_fail_memory(error);
        sampler->depths = copy;
    }
    if (sampler->depths)
        sampler->level_count = 0;
    size_t count = (size_t)sampler->level_count * (size_t)gf_images_in_level(sampler);
    gf_image **images = (gf_image **)copy_to_queue(pipeline, (const void *)sampler->images, count, sizeof(gf_image *));
    if (!images)
        return gf_fail_memory(error);
    sampler->images = images;
    for (size_t i = 0; i < count; i++)
        GF_TRY(keep_image(pipeline, &images[i], error));
    return GF_OK;
}

static gf_status keep_shader(gf_pipeline *pipeline, gf_shader *shader, gf_error *error)
{
    if (pipeline->shader_count > 0 && pipeline->shaders[pipeline->shader_count - 1] == shader)
        return GF_OK;
    if (!GF_RESERVE(pipeline->shaders, pipeline->shader_capacity, pipeline->shader_count + 1))
        return gf_fail_memory(error);
    for (int i = 0; i < thread_count(pipeline); i++)
        GF_TRY(gf_shader_scratch_reserve(&pipeline->threads_scratch[i].scratch, shader, error));
    pipeline->shaders[pipeline->shader_count++] = gf_shader_retain(shader);
    return GF_OK;
}

static gf_status keep_program(gf_pipeline *pipeline, const gf_draw_call *draw, gf_program *program, gf_error *error)
{
    const gf_shader_info *info = gf_shader_describe(draw->shader);
    size_t count = info->samplers ? (size_t)(GF_MAX_SAMPLERS - __builtin_clz(info->samplers)) : 0;
    gf_sampler *samplers = gf_queue_alloc(pipeline, count, sizeof *samplers);
    *program = (gf_program){.shader = draw->shader,
                            .samplers = samplers,
                            .varying_count = draw->varying_count,
                            .has_point_coord = draw->has_point_coord,
                            .needs_quads = info->has_derivatives,
                            .target_height = pipeline->size.height};
    if (draw->interpolations)
        program->interpolations =
            copy_to_queue(pipeline, draw->interpolations, draw->varying_count, sizeof(gf_interpolation));
    if (!samplers || (draw->interpolations && !program->interpolations))
        return gf_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        if (!(info->samplers >> i & 1))
            continue;
        samplers[i] = draw->samplers[i];
        GF_TRY(keep_sampler(pipeline, &samplers[i], error));
        program->needs_quads |= gf_sampler_needs_lod(&samplers[i]);
    }
    return keep_shader(pipeline, draw->shader, error);
}

static bool is_kept_as(const gf_sampler *given, const gf_sampler *kept)
{
    gf_sampler moved = *given;
    moved.images = kept->images;
    size_t count = (size_t)kept->level_count * (size_t)gf_images_in_level(kept);
    return is_same(&moved, kept, sizeof moved) &&
           (!count || is_same((const void *)given->images, (const void *)kept->images, count * sizeof(gf_image *)));
}

/* Not where a draw's own number may be told: by a watch, or for a loop that does not end. */
static bool can_share_program(const gf_pipeline *pipeline, const gf_draw_call *draw)
{
    const gf_program *last = pipeline->program;
    const gf_shader_info *info = gf_shader_describe(draw->shader);
    if (!last || last->shader != draw->shader || last->deep || info->has_loops || is_watched(pipeline) ||
        last->varying_count != draw->varying_count || last->has_point_coord != draw->has_point_coord ||
        !last->interpolations != !draw->interpolations ||
        (last->interpolations &&
         !is_same(last->interpolations, draw->interpolations, draw->varying_count * sizeof(gf_interpolation))))
        return false;
    for (uint32_t used = info->samplers; used; used &= used - 1)
        if (!is_kept_as(&draw->samplers[__builtin_ctz(used)], &last->samplers[__builtin_ctz(used)]))
            return false;
    return true;
}

gf_status gf_pipeline_draw(gf_pipeline *pipeline, const gf_framebuffer *target, const gf_draw_call *draw,
                           gf_error *error)
{
    if ((!target->color && !target->depth) || draw->triangle_count == 0)
        return GF_OK;
    GF_TRY(begin_call(pipeline, target, error));
    if (!target->srgb && can_share_program(pipeline, draw))
        return add_triangles(pipeline, target, draw, (gf_draw_state){.program = pipeline->program}, error);
    gf_program *program = gf_queue_alloc(pipeline, 1, sizeof *program);
    if (!program)
        return gf_fail_memory(error);
    GF_TRY(keep_program(pipeline, draw, program, error));
    program->watch = is_watched(pipeline) && pipeline->watch.on_texel ? &pipeline->watch : NULL;
    if (target->color && (target->precision || target->srgb)) {
        gf_deep_target *deep = gf_queue_alloc(pipeline, 1, sizeof *deep);
        if (!(program->deep = deep))
            return gf_fail_memory(error);
        gf_fixed_state fixed = draw->state;
        fixed.masked_channels |= target->has_no_alpha ? GF_CHANNEL_ALPHA : 0;
        *deep = (gf_deep_target){.image = target->color,
                                 .precision = target->precision,
                                 .srgb = target->srgb,
                                 .alpha_reference = draw->deep_alpha_reference};
        gf_deep_prepare(deep, &fixed, draw->deep_blend_color);
    }
    return add_triangles(pipeline, target, draw, (gf_draw_state){.program = program}, error);
}
