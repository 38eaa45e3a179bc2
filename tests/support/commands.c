#include "support/commands.h"

#include <goldframe/picture.h>

#include "render/image/image.h"

enum { WIDTH = 96, HEIGHT = 64, MOST_PICTURES = 1024 };

static const char *workshop;
static gf_image *pictures[MOST_PICTURES];
static size_t picture_count;

static void write_squares(const char *name, int side)
{
    gf_image *image;
    assert_ok(gf_image_create(WIDTH, HEIGHT, &image, &test_error));
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            gf_color color = {(uint8_t)(40 + 2 * x), (uint8_t)(3 * y), (x / side + y / side) % 2 ? 255 : 30, 255};
            memcpy(gf_image_at(image, x, y), &color, sizeof color);
        }
    }
    assert_ok(gf_image_save(image, test_format("%s/%s", workshop, name), NULL, &test_error));
    gf_image_destroy(image);
}

const char *test_workshop(void)
{
    workshop = test_folder();
    write_squares("a.png", 8);
    write_squares("b.png", 5);
    test_write_text(workshop, "wave.json",
                    "{\"size\": [96, 64], \"frames\": 31, \"nodes\": [{\"name\": \"stage\",\n"
                    "  \"children\": [{\"type\": \"sprite\", \"image\": \"a.png\", \"position\": [48, 32]}],\n"
                    "  \"actions\": [{\"type\": \"Waves3D\", \"duration\": 1, \"waves\": 1, \"amplitude\": 6}]}]}\n");
    return workshop;
}

test_output test_do(const char *format, ...)
{
    char command[4096];
    va_list arguments;
    va_start(arguments, format);
    assert_true((size_t)vsnprintf(command, sizeof command, format, arguments) < sizeof command);
    va_end(arguments);
    return test_run("repository=$PWD; cd '%s' || exit; %s", workshop, command);
}

static void free_pictures(void)
{
    while (picture_count)
        gf_image_destroy(pictures[--picture_count]);
}

const gf_image *test_made(const char *name)
{
    assert_true(picture_count < MOST_PICTURES);
    if (!picture_count)
        assert_int_equal(atexit(free_pictures), 0);
    assert_ok(gf_image_load(test_format("%s/%s", workshop, name), &pictures[picture_count], NULL, &test_error));
    return pictures[picture_count++];
}

bool test_same_pictures(const char *a, const char *b)
{
    const gf_image *first = test_made(a), *second = test_made(b);
    return first->width == second->width && first->height == second->height &&
           memcmp(first->pixels, second->pixels, gf_image_bytes(first)) == 0;
}
