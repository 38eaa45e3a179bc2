/* Our own PNG code against libpng, and our guards around the other picture libraries. */
#include "fuzz/fuzz.h"

#include "file/codec/png/picture_frames.h"
#include "file/codec/png/png.h"
#include "render/image/image.h"

enum { MOST_PIXELS = 1 << 18 };

/* Copies a PNG with its chunks' checksums put right, since no mutation would get past them. */
static gf_buffer with_sound_chunks(const uint8_t *data, size_t size)
{
    gf_buffer file = {0};
    size_t at = size < GF_PNG_SIGNATURE_BYTES ? size : GF_PNG_SIGNATURE_BYTES;
    gf_buffer_add(&file, data, at);
    while (size - at >= GF_PNG_CHUNK_OVERHEAD && gf_png_number(data + at) <= size - at - GF_PNG_CHUNK_OVERHEAD) {
        size_t length = gf_png_number(data + at), chunk = gf_png_begin_chunk(&file, (const char *)data + at + 4);
        gf_buffer_add(&file, data + at + 8, length);
        gf_png_end_chunk(&file, chunk);
        at += length + GF_PNG_CHUNK_OVERHEAD;
    }
    gf_buffer_add(&file, data + at, size - at);
    return file;
}

static void read_both_ways(const gf_buffer *file, const gf_image *expected)
{
    const uint8_t *data = (const uint8_t *)file->data;
    gf_image *ours = NULL, *theirs = NULL;
    gf_picture_facts facts;
    bool we_read = fuzz_ok(gf_png_decode(data, file->size, &ours, &facts, &fuzz_error));
    bool they_read = fuzz_ok(gf_png_decode_any(data, file->size, &theirs, &facts, &fuzz_error));
    FUZZ_REQUIRE(!they_read || (we_read && fuzz_same_pixels(ours, theirs)));
    FUZZ_REQUIRE(!expected || (they_read && fuzz_same_pixels(expected, theirs)));
    gf_image_destroy(ours);
    gf_image_destroy(theirs);
}

/* Takes the bytes as pixels, with rows repeated so that each of the writer's methods gets its turn. */
static void write_and_read_back(const uint8_t *data, size_t size)
{
    int width = 1 + data[size - 1] % 40, repeats = 1 << data[size - 2] % 8, rows = (int)(size / 4) / width;
    gf_image *image;
    if (rows * repeats * width > MOST_PIXELS / 16 || gf_image_create(width, rows * repeats, &image, NULL) != GF_OK)
        return;
    for (int y = 0; y < image->height; y++)
        memcpy(gf_image_at(image, 0, y), data + y / repeats * width * 4, (size_t)width * 4);
    gf_buffer file = {0};
    FUZZ_REQUIRE(gf_png_encode(image, GF_SAVE_ALPHA_KEEP, false, &file, &fuzz_error) == GF_OK);
    read_both_ways(&file, image);
    gf_buffer_free(&file);
    gf_image_destroy(image);
}

static void read_frames(const gf_buffer *file)
{
    gf_picture_frames frames;
    bool reads = fuzz_ok(gf_picture_frames_open((const uint8_t *)file->data, file->size, &frames, &fuzz_error));
    while (reads && frames.number < frames.count - 1)
        reads = fuzz_ok(gf_picture_frames_next(&frames, &fuzz_error));
    gf_picture_frames_close(&frames);
}

void fuzz_png(const uint8_t *data, size_t size)
{
    if (size < 24)
        return;
    uint64_t pixels = (uint64_t)gf_png_number(data + 16) * gf_png_number(data + 20);
    if (pixels <= MOST_PIXELS || pixels > UINT32_MAX) {
        gf_buffer file = with_sound_chunks(data, size);
        read_both_ways(&file, NULL);
        read_frames(&file);
        gf_buffer_free(&file);
    }
    write_and_read_back(data, size);
}

void fuzz_picture(const uint8_t *data, size_t size)
{
    gf_image *image;
    FUZZ_REQUIRE(fuzz_ok(gf_picture_decode(data, size, &image, NULL, &fuzz_error)) == (image != NULL));
    gf_image_destroy(image);
}
