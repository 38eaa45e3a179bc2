#include "support/pictures.h"

#include "support/test.h"

#include "file/codec/picture.h"
#include "file/codec/png/png.h"
#include "file/io/file.h"

#include <zlib.h>

gf_status test_apng_add(gf_apng *apng, const gf_image *frame, gf_error *error)
{
    gf_buffer encoded = {0};
    gf_status status = gf_apng_encode(apng, frame, &encoded, error);
    if (status == GF_OK)
        status = gf_apng_add_encoded(apng, &encoded, error);
    gf_buffer_free(&encoded);
    return status;
}

gf_image *test_picture(int width, int height, uint64_t seed)
{
    gf_image *image;
    assert_ok(gf_image_create(width, height, &image, &test_error));
    uint32_t kind = 0;
    for (size_t i = 0; i < gf_image_bytes(image); i++) {
        if (i % 92 == 0)
            kind = test_random(&seed) % 3;
        image->pixels[i] = (uint8_t)(kind == 0   ? test_random(&seed)
                                     : kind == 1 ? i / 4 * (i % 4 + 1)
                                                 : 60 * (i % 4 + 1));
    }
    return image;
}

gf_image *test_load_picture(const char *path)
{
    gf_image *image;
    assert_ok(gf_image_load(path, &image, NULL, &test_error));
    return image;
}

const char *test_save_picture(const char *folder, const char *name, const gf_image *image)
{
    const char *path = test_format("%s/%s", folder, name);
    assert_ok(gf_folder_make_for(path, &test_error));
    assert_ok(gf_image_save(image, path, NULL, &test_error));
    return path;
}

void assert_same_picture(const gf_image *expected, const gf_image *actual)
{
    assert_int_equal(actual->width, expected->width);
    assert_int_equal(actual->height, expected->height);
    assert_true(memcmp(actual->pixels, expected->pixels, gf_image_bytes(expected)) == 0);
}

const char *test_write_hollow_png(const char *folder, const char *name, uint32_t side)
{
    enum { CHUNK = 12, WIDTH = 16, HEIGHT = 20, CHECKSUM = 29 };
    gf_image *image;
    size_t size;
    assert_ok(gf_image_create(8, 8, &image, &test_error));
    uint8_t *png = (uint8_t *)test_read(test_save_picture(folder, name, image), &size);
    gf_image_destroy(image);
    for (int i = 0; i < 4; i++)
        png[WIDTH + i] = png[HEIGHT + i] = (uint8_t)(side >> (24 - 8 * i));
    uLong checksum = crc32(0, png + CHUNK, CHECKSUM - CHUNK);
    for (int i = 0; i < 4; i++)
        png[CHECKSUM + i] = (uint8_t)(checksum >> (24 - 8 * i));
    return test_write(folder, name, png, size);
}

const char *test_write_deep_png(const char *folder, const char *name, const uint16_t rgba[4])
{
    uint8_t row[9] = {GF_PNG_NONE}, packed[64];
    for (size_t i = 0; i < 8; i++)
        row[1 + i] = (uint8_t)(rgba[i / 2] >> (i % 2 ? 0 : 8));
    uLongf size = sizeof packed;
    assert_int_equal(compress(packed, &size, row, sizeof row), Z_OK);
    gf_buffer file = {0};
    gf_buffer_add(&file, GF_PNG_SIGNATURE, GF_PNG_SIGNATURE_BYTES);
    size_t chunk = gf_png_begin_chunk(&file, "IHDR");
    gf_buffer_add(&file, (const uint8_t[]){0, 0, 0, 1, 0, 0, 0, 1, 16, GF_PNG_RGBA, 0, 0, 0}, GF_PNG_HEADER_BYTES);
    gf_png_end_chunk(&file, chunk);
    chunk = gf_png_begin_chunk(&file, "IDAT");
    gf_buffer_add(&file, packed, size);
    gf_png_end_chunk(&file, chunk);
    gf_png_end_chunk(&file, gf_png_begin_chunk(&file, "IEND"));
    const char *path = test_write(folder, name, file.data, file.size);
    gf_buffer_free(&file);
    return path;
}

const char *test_write_animation(const char *folder, const char *name, const char *seeds, double fps)
{
    const char *path = test_write_text(folder, name, "");
    gf_apng *apng;
    assert_ok(gf_apng_begin(path, (int)strlen(seeds), fps, GF_SAVE_ALPHA_KEEP, &apng, &test_error));
    for (; *seeds; seeds++) {
        gf_image *frame = test_picture(8, 8, (uint64_t)(*seeds - '0'));
        assert_ok(test_apng_add(apng, frame, &test_error));
        gf_image_destroy(frame);
    }
    assert_ok(gf_apng_commit(apng, &test_error));
    return path;
}
