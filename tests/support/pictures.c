#include "support/pictures.h"

#include "support/test.h"

#include "format/file.h"
#include "format/picture.h"

#include <zlib.h>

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
