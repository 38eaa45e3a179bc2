#include "file/codec/png/picture_frames.h"

#include "base/limits.h"
#include "file/codec/png/png.h"
#include "file/io/file.h"

enum { DISPOSE_NONE, DISPOSE_BACKGROUND, DISPOSE_PREVIOUS };
enum { BLEND_SOURCE, BLEND_OVER };
enum { ANIMATION_CONTROL_BYTES = 8, FRAME_CONTROL_BYTES = 26, SEQUENCE_BYTES = 4 };
enum { WIDTH_AT = 16, HEIGHT_AT = 20, DEPTH_AT = 24, HEADER_END = 33 };

void gf_deep_image_free(gf_deep_image *image)
{
    gf_image_destroy(image->high);
    gf_image_destroy(image->low);
    *image = (gf_deep_image){0};
}

static bool has_png_header(const uint8_t *data, size_t size)
{
    return size >= HEADER_END && memcmp(data, GF_PNG_SIGNATURE "\0\0\0\15IHDR", WIDTH_AT) == 0;
}

bool gf_png_is_animated(const uint8_t *data, size_t size)
{
    if (!has_png_header(data, size))
        return false;
    for (size_t at = HEADER_END; at + GF_PNG_CHUNK_OVERHEAD <= size && !gf_png_chunk_is(data + at, "IEND");) {
        if (gf_png_chunk_is(data + at, "acTL") || gf_png_chunk_is(data + at, "fdAT"))
            return true;
        at += (size_t)gf_png_number(data + at) + GF_PNG_CHUNK_OVERHEAD;
    }
    return false;
}

static gf_status decode(const uint8_t *data, size_t size, gf_deep_image *out, gf_error *error)
{
    if (has_png_header(data, size) && data[DEPTH_AT] == 16)
        return gf_png_decode_deep(data, size, &out->high, &out->low, error);
    return gf_picture_decode(data, size, &out->high, NULL, error);
}

static gf_status damaged(const gf_picture_frames *frames, const uint8_t *chunk, const char *cause, gf_error *error)
{
    gf_error_set(error, GF_ERROR_FORMAT, "the animation is damaged: %s", cause);
    gf_error_place(error, "byte %td", chunk - frames->data);
    return GF_ERROR_FORMAT;
}

/* Checks every chunk, so that reading can trust them. */
static gf_status check_chunks(gf_picture_frames *frames, gf_error *error)
{
    const uint8_t *chunk = frames->data + GF_PNG_SIGNATURE_BYTES;
    uint32_t promised = 0, found = 0, sequence = 0;
    for (;; chunk = gf_png_chunk_after(chunk)) {
        if (!gf_png_chunk_is_sound(chunk, frames->end))
            return damaged(frames, chunk, "a chunk is cut short, or fails its checksum", error);
        if (gf_png_chunk_is(chunk, "IEND"))
            break;
        uint32_t length = gf_png_number(chunk);
        bool is_control = gf_png_chunk_is(chunk, "fcTL");
        if ((is_control || gf_png_chunk_is(chunk, "fdAT")) &&
            (length < (is_control ? FRAME_CONTROL_BYTES : SEQUENCE_BYTES) || gf_png_number(chunk + 8) != sequence++))
            return damaged(frames, chunk, "a frame's chunk is too short, or out of order", error);
        found += is_control;
        if (gf_png_chunk_is(chunk, "acTL") && length == ANIMATION_CONTROL_BYTES)
            promised = gf_png_number(chunk + 8);
        frames->has_fallback |= !found && gf_png_chunk_is(chunk, "IDAT");
        frames->palette = gf_png_chunk_is(chunk, "PLTE") ? chunk : frames->palette;
        frames->transparency = gf_png_chunk_is(chunk, "tRNS") ? chunk : frames->transparency;
    }
    if (!found || found != promised)
        return damaged(frames, chunk, "it does not have as many frames as it says", error);
    if (found > GF_MAX_FRAMES)
        return gf_fail(error, GF_ERROR_LIMIT, "the animation has %u frames; the most is %d", found, GF_MAX_FRAMES);
    frames->count = (int)found;
    frames->number -= frames->has_fallback;
    frames->next_chunk = frames->data + HEADER_END;
    return GF_OK;
}

gf_status gf_picture_frames_open(const uint8_t *data, size_t size, gf_picture_frames *out, gf_error *error)
{
    *out = (gf_picture_frames){.count = 1, .number = -1, .data = data, .end = size ? data + size : data};
    return gf_png_is_animated(data, size) ? check_chunks(out, error) : GF_OK;
}

void gf_picture_frames_close(gf_picture_frames *frames)
{
    gf_deep_image_free(&frames->shown);
    gf_deep_image_free(&frames->under);
}

static gf_status read_control(gf_picture_frames *frames, gf_error *error)
{
    const uint8_t *chunk = frames->next_chunk;
    while (!gf_png_chunk_is(chunk, "fcTL"))
        chunk = gf_png_chunk_after(chunk);
    frames->next_chunk = gf_png_chunk_after(chunk);
    const uint8_t *at = chunk + 8 + SEQUENCE_BYTES;
    gf_frame_control c = {
        gf_png_number(at), gf_png_number(at + 4), gf_png_number(at + 8), gf_png_number(at + 12), at[20], at[21]};
    uint32_t delay = gf_png_number(at + 16), parts = delay & UINT16_MAX;
    frames->seconds = (double)(delay >> 16) / (parts ? parts : 100);
    frames->control = c;
    if ((uint64_t)c.x + c.width > gf_png_number(frames->data + WIDTH_AT) ||
        (uint64_t)c.y + c.height > gf_png_number(frames->data + HEIGHT_AT))
        return damaged(frames, chunk, "a frame reaches outside the picture", error);
    if (c.dispose > DISPOSE_PREVIOUS || c.blend > BLEND_OVER)
        return damaged(frames, chunk, "a frame has an unknown way to blend or to be disposed of", error);
    return GF_OK;
}

static void add_chunk(gf_buffer *out, const uint8_t *chunk)
{
    if (chunk)
        gf_buffer_add(out, chunk, (size_t)(gf_png_chunk_after(chunk) - chunk));
}

/* libpng knows no animations, so each frame is handed to it as a PNG of its own. */
static gf_status decode_frame(const gf_picture_frames *frames, gf_deep_image *out, gf_error *error)
{
    gf_buffer png = {0};
    gf_buffer_add(&png, GF_PNG_SIGNATURE, GF_PNG_SIGNATURE_BYTES);
    size_t start = gf_png_begin_chunk(&png, "IHDR");
    gf_png_add_number(&png, frames->control.width);
    gf_png_add_number(&png, frames->control.height);
    gf_buffer_add(&png, frames->data + DEPTH_AT, GF_PNG_HEADER_BYTES - 8);
    gf_png_end_chunk(&png, start);
    add_chunk(&png, frames->palette);
    add_chunk(&png, frames->transparency);
    start = gf_png_begin_chunk(&png, "IDAT");
    for (const uint8_t *chunk = frames->next_chunk; !gf_png_chunk_is(chunk, "fcTL") && !gf_png_chunk_is(chunk, "IEND");
         chunk = gf_png_chunk_after(chunk)) {
        size_t skipped = gf_png_chunk_is(chunk, "fdAT") ? SEQUENCE_BYTES : 0;
        if (skipped || gf_png_chunk_is(chunk, "IDAT"))
            gf_buffer_add(&png, chunk + 8 + skipped, gf_png_number(chunk) - skipped);
    }
    gf_png_end_chunk(&png, start);
    gf_png_end_chunk(&png, gf_png_begin_chunk(&png, "IEND"));
    gf_status status = png.failed ? gf_fail_memory(error) : decode((const uint8_t *)png.data, png.size, out, error);
    gf_buffer_free(&png);
    if (status == GF_ERROR_FORMAT)
        gf_error_place(error, "frame %d", frames->number);
    return status;
}

static gf_status make_clear(const gf_picture_frames *frames, int width, int height, gf_deep_image *out, gf_error *error)
{
    gf_deep_image_free(out);
    GF_TRY(gf_image_create(width, height, &out->high, error));
    return frames->data[DEPTH_AT] == 16 ? gf_image_create(width, height, &out->low, error) : GF_OK;
}

/* Copies between a patch and its place on the canvas, in either direction. */
static void copy_patch(gf_deep_image canvas, gf_frame_control place, gf_deep_image patch, bool to_canvas)
{
    gf_image *const planes[][2] = {{canvas.high, patch.high}, {canvas.low, patch.low}};
    for (size_t i = 0; i < GF_COUNT(planes) && planes[i][0] && planes[i][1]; i++) {
        for (int y = 0; y < (int)place.height; y++) {
            uint8_t *there = gf_image_at(planes[i][0], (int)place.x, (int)place.y + y),
                    *row = gf_image_at(planes[i][1], 0, y);
            memcpy(to_canvas ? there : row, to_canvas ? row : there, (size_t)place.width * 4);
        }
    }
}

/* In straight alpha, at the file's own depth. */
static void blend_pixel(gf_deep_image canvas, size_t to, gf_deep_image patch, size_t from)
{
    int shift = canvas.low ? 0 : 8;
    uint64_t full = UINT16_MAX >> shift, alpha = (uint64_t)gf_deep_sample(patch, from + 3) >> shift;
    uint64_t over = alpha * full, under = (full - alpha) * ((uint64_t)gf_deep_sample(canvas, to + 3) >> shift);
    uint64_t both = over + under;
    for (size_t channel = 0; alpha && channel < 4; channel++) {
        uint64_t sum = ((uint64_t)gf_deep_sample(patch, from + channel) >> shift) * over +
                       ((uint64_t)gf_deep_sample(canvas, to + channel) >> shift) * under;
        uint64_t sample = channel == 3 ? (both + full / 2) / full : (sum + both / 2) / both;
        canvas.high->pixels[to + channel] = (uint8_t)(sample >> (8 - shift));
        if (canvas.low)
            canvas.low->pixels[to + channel] = (uint8_t)sample;
    }
}

static gf_status lay_on(gf_picture_frames *frames, gf_deep_image patch, gf_error *error)
{
    gf_frame_control c = frames->control;
    gf_deep_image_free(&frames->under);
    if (c.dispose != DISPOSE_NONE)
        GF_TRY(make_clear(frames, (int)c.width, (int)c.height, &frames->under, error));
    if (c.dispose == DISPOSE_PREVIOUS)
        copy_patch(frames->shown, c, frames->under, false);
    if (c.blend == BLEND_SOURCE)
        copy_patch(frames->shown, c, patch, true);
    for (size_t y = 0; c.blend == BLEND_OVER && y < c.height; y++)
        for (size_t x = 0; x < c.width; x++)
            blend_pixel(frames->shown, ((c.y + y) * (size_t)frames->shown.high->width + c.x + x) * 4, patch,
                        (y * c.width + x) * 4);
    return GF_OK;
}

gf_status gf_picture_frames_next(gf_picture_frames *frames, gf_error *error)
{
    if (++frames->number < 0 || !frames->next_chunk)
        return decode(frames->data, (size_t)(frames->end - frames->data), &frames->shown, error);
    if (frames->number == 0) {
        uint32_t width = gf_png_number(frames->data + WIDTH_AT), height = gf_png_number(frames->data + HEIGHT_AT);
        GF_TRY(gf_image_check_size("image", width, height, error));
        GF_TRY(make_clear(frames, (int)width, (int)height, &frames->shown, error));
    }
    copy_patch(frames->shown, frames->control, frames->under, true);
    GF_TRY(read_control(frames, error));
    gf_deep_image patch = {0};
    gf_status status = decode_frame(frames, &patch, error);
    if (status == GF_OK)
        status = lay_on(frames, patch, error);
    gf_deep_image_free(&patch);
    return status;
}

static gf_status read_only_frame(const gf_buffer *file, gf_picture_frames *frames, gf_error *error)
{
    GF_TRY(gf_picture_frames_open((const uint8_t *)gf_buffer_text(file), file->size, frames, error));
    if (frames->count > 1 || frames->has_fallback)
        return gf_fail(error, GF_ERROR_FORMAT, "this is an animation, and a frame must be one picture");
    GF_TRY(gf_picture_frames_next(frames, error));
    gf_deep_image shown = frames->shown;
    if (shown.low && memcmp(shown.high->pixels, shown.low->pixels, gf_image_bytes(shown.high)) != 0)
        return gf_fail(error, GF_ERROR_FORMAT,
                       "this 16-bit PNG has values that 8 bits cannot hold; save the frame with 8 bits a channel");
    return GF_OK;
}

gf_status gf_picture_load_frame(const char *path, gf_image **out, gf_error *error)
{
    *out = NULL;
    gf_buffer file;
    gf_picture_frames frames;
    GF_TRY(gf_file_read(path, GF_MAX_FILE_BYTES, &file, error));
    gf_status status = read_only_frame(&file, &frames, error);
    if (status == GF_OK) {
        *out = frames.shown.high;
        frames.shown.high = NULL;
    } else {
        gf_error_file(error, path);
    }
    gf_picture_frames_close(&frames);
    gf_buffer_free(&file);
    return status;
}
