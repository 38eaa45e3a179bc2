#include "file/codec/png/apng.h"

#include "file/codec/png/png.h"
#include "file/io/file.h"
#include "render/image/image.h"

#include <math.h>

/* An encoded frame is its width and height, and then its zlib stream. */
enum { SIZE_BYTES = 8 };

struct gf_apng {
    gf_file_writer *file;
    gf_save_alpha alpha;
    int frame_count, added;
    int width, height;
    uint32_t delay;    /* seconds: the numerator above the denominator, 16 bits each */
    uint32_t sequence; /* of the next fcTL or fdAT chunk */
    gf_buffer chunks;
};

/* The first fraction that is as good as exact, or else the nearest. */
static uint32_t delay_for(double fps)
{
    uint32_t best = fps < 1 ? (uint32_t)UINT16_MAX << 16 | 1 : 1u << 16 | UINT16_MAX;
    double least = INFINITY;
    for (uint32_t seconds = 1; seconds <= UINT16_MAX && seconds * fps <= UINT16_MAX && least > fps * 1e-7; seconds++) {
        double frames = round(seconds * fps), miss = fabs(frames / seconds - fps);
        if (frames >= 1 && miss < least) {
            least = miss;
            best = seconds << 16 | (uint32_t)frames;
        }
    }
    return best;
}

gf_status gf_apng_begin(const char *path, int frame_count, double fps, gf_save_alpha alpha, gf_apng **out,
                        gf_error *error)
{
    *out = NULL;
    if (frame_count < 1 || !(fps > 0))
        return gf_fail(error, GF_ERROR_ARGUMENT, "an animation needs at least one frame, and a rate above 0");
    gf_apng *apng = gf_alloc(1, sizeof *apng);
    if (!apng)
        return gf_fail_memory(error);
    *apng = (gf_apng){.alpha = alpha, .frame_count = frame_count, .delay = delay_for(fmin(fps, GF_APNG_MAX_FPS))};
    gf_status status = gf_file_begin(path, &apng->file, error);
    if (status == GF_OK)
        *out = apng;
    else
        gf_free(apng);
    return status;
}

gf_status gf_apng_encode(const gf_apng *apng, const gf_image *frame, gf_buffer *out, gf_error *error)
{
    gf_buffer_truncate(out, 0);
    gf_png_add_number(out, (uint32_t)frame->width);
    gf_png_add_number(out, (uint32_t)frame->height);
    return gf_png_add_pixels(out, frame, apng->alpha, false, error);
}

static void add_opening(gf_apng *apng)
{
    gf_png_add_header(&apng->chunks, apng->width, apng->height);
    size_t chunk = gf_png_begin_chunk(&apng->chunks, "acTL");
    gf_png_add_number(&apng->chunks, (uint32_t)apng->frame_count);
    gf_png_add_number(&apng->chunks, 0); /* plays for ever */
    gf_png_end_chunk(&apng->chunks, chunk);
}

static void add_frame(gf_apng *apng, const gf_buffer *encoded)
{
    static const uint8_t keep_then_replace[] = {0, 0};
    gf_buffer *out = &apng->chunks;
    const uint32_t control[] = {apng->sequence++, (uint32_t)apng->width, (uint32_t)apng->height, 0, 0, apng->delay};
    size_t chunk = gf_png_begin_chunk(out, "fcTL");
    for (size_t i = 0; i < GF_COUNT(control); i++)
        gf_png_add_number(out, control[i]);
    gf_buffer_add(out, keep_then_replace, sizeof keep_then_replace);
    gf_png_end_chunk(out, chunk);

    chunk = gf_png_begin_chunk(out, apng->added ? "fdAT" : "IDAT");
    if (apng->added)
        gf_png_add_number(out, apng->sequence++);
    gf_buffer_add(out, encoded->data + SIZE_BYTES, encoded->size - SIZE_BYTES);
    gf_png_end_chunk(out, chunk);
}

gf_status gf_apng_add_encoded(gf_apng *apng, const gf_buffer *encoded, gf_error *error)
{
    const uint8_t *size = (const uint8_t *)encoded->data;
    int width = (int)gf_png_number(size), height = (int)gf_png_number(size + 4);
    if (apng->added == apng->frame_count)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the animation already has its %d frames", apng->frame_count);
    if (apng->added && (width != apng->width || height != apng->height))
        return gf_fail(error, GF_ERROR_ARGUMENT, "a frame is %dx%d, but the animation is %dx%d", width, height,
                       apng->width, apng->height);
    apng->width = width;
    apng->height = height;
    gf_buffer_truncate(&apng->chunks, 0);
    if (!apng->added)
        add_opening(apng);
    add_frame(apng, encoded);
    if (apng->added + 1 == apng->frame_count)
        gf_png_end_chunk(&apng->chunks, gf_png_begin_chunk(&apng->chunks, "IEND"));
    GF_TRY(gf_buffer_status(&apng->chunks, error));
    apng->added++;
    return gf_file_add(apng->file, apng->chunks.data, apng->chunks.size, error);
}

gf_status gf_apng_commit(gf_apng *apng, gf_error *error)
{
    gf_status status;
    if (apng->added == apng->frame_count) {
        status = gf_file_commit(apng->file, error);
        apng->file = NULL;
    } else {
        status =
            gf_fail(error, GF_ERROR_ARGUMENT, "the animation has %d of its %d frames", apng->added, apng->frame_count);
    }
    gf_apng_abandon(apng);
    return status;
}

void gf_apng_abandon(gf_apng *apng)
{
    if (!apng)
        return;
    gf_file_abandon(apng->file);
    gf_buffer_free(&apng->chunks);
    gf_free(apng);
}
