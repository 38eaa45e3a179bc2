#include "oracle/golden/sum_builder.h"

#include "render/image/image.h"
#include "render/renderer.h"

enum { MOST_BYTES_KEPT = 128 * 1024 * 1024 };

static void drop_images(gf_sum_builder *builder)
{
    for (size_t frame = 0; builder->kept && frame < builder->sum.frame_count; frame++)
        gf_image_destroy(builder->kept[frame]);
    gf_free(builder->kept);
    builder->kept = NULL;
    builder->kept_bytes = 0;
    builder->bad_frames = 0;
}

static gf_status keep_image(gf_sum_builder *builder, int frame, const gf_image *image, gf_error *error)
{
    const gf_sum *stored = builder->stored;
    bool is_bad = stored && !gf_sum_has_frame(stored, frame, builder->sum.frames[frame]);
    bool is_needed = is_bad && builder->bad_frames++ < GF_MOST_BAD_FRAMES_KEPT;
    if (!(is_needed || gf_source_captures(builder->source, frame)) ||
        builder->kept_bytes + gf_image_bytes(image) > MOST_BYTES_KEPT)
        return GF_OK;
    builder->kept_bytes += gf_image_bytes(image);
    return gf_image_copy(image, &builder->kept[frame], error);
}

static gf_status hash_frame(void *context, gf_worker *worker, const gf_frame *frame, gf_error *error)
{
    gf_sum_builder *builder = context;
    const gf_image *image = frame->image;
    if (!image) {
        gf_image *drawn;
        gf_renderer *renderer;
        GF_TRY(gf_worker_renderer(worker, GF_BACKEND_CPU, &renderer, error));
        gf_renderer_reuse_grab(renderer, !frame->textures_may_change);
        gf_status status = gf_worker_draw(worker, GF_BACKEND_CPU, frame, &drawn, error);
        gf_renderer_reuse_grab(renderer, false);
        GF_TRY(status);
        image = drawn;
    }
    builder->sum.frames[frame->number] = gf_worker_hash(worker, image);
    return builder->kept ? keep_image(builder, frame->number, image, error) : GF_OK;
}

gf_status gf_sum_builder_play(gf_sum_builder *builder, const bool *wanted, gf_error *error)
{
    size_t count = (size_t)builder->source->frame_count;
    drop_images(builder);
    GF_TRY(gf_sum_set_frame_count(&builder->sum, count, error));
    if (builder->source->type->is_sequential) {
        builder->kept = gf_alloc(count, sizeof(gf_image *));
        if (!builder->kept)
            return gf_fail_memory(error);
        return gf_worker_play_alone(builder->worker, builder->source, wanted, hash_frame, builder, error);
    }
    return gf_worker_play(builder->worker, builder->source, wanted, hash_frame, builder, error);
}

gf_status gf_sum_builder_complete(gf_sum_builder *builder, gf_error *error)
{
    gf_source *source = builder->source;
    builder->sum.width = source->width;
    builder->sum.height = source->height;
    builder->sum.driver = source->driver;
    return source->type->record ? source->type->record(source, &builder->sum, error) : GF_OK;
}

gf_status gf_sum_builder_image(gf_sum_builder *builder, int frame, const gf_image **out, gf_error *error)
{
    *out = builder->kept ? builder->kept[frame] : NULL;
    if (*out)
        return GF_OK;
    gf_frame read;
    gf_image *drawn;
    GF_TRY(gf_source_read(builder->source, frame, &read, error));
    GF_TRY(gf_worker_draw(builder->worker, GF_BACKEND_CPU, &read, &drawn, error));
    *out = drawn;
    if (!builder->kept || gf_sum_has_frame(&builder->sum, frame, gf_worker_hash(builder->worker, drawn)))
        return GF_OK;
    builder->source->fault = "unrepeatable";
    return gf_fail(error, GF_ERROR_MISMATCH, "the %s does not repeat: played again, it drew frame %d differently",
                   builder->source->type->noun, frame);
}

void gf_sum_builder_free(gf_sum_builder *builder)
{
    drop_images(builder);
    gf_sum_free(&builder->sum);
}
