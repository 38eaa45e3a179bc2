#include "support/test.h"

#include "file/codec/png/apng.h"
#include "file/codec/png/huffman.h"
#include "file/codec/png/png.h"
#include "support/pictures.h"

#include <png.h>
#include <zlib.h>

static void add_bytes(png_structp png, png_bytep data, size_t size)
{
    gf_buffer_add(png_get_io_ptr(png), data, size);
}

typedef struct recipe {
    int color, filters, interlace;
    size_t chunk_bytes;
    bool transparent_black;
} recipe;

/* A grey file takes its samples from the start of each row. */
static gf_buffer write_with_libpng(const gf_image *image, recipe how)
{
    gf_buffer file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, add_bytes, NULL);
    png_set_compression_level(png, 1);
    png_set_compression_buffer_size(png, how.chunk_bytes ? how.chunk_bytes : 8192);
    png_set_filter(png, 0, how.filters);
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height, 8, how.color, how.interlace, 0, 0);
    png_set_gAMA(png, info, 1.0);
    if (how.transparent_black)
        png_set_tRNS(png, info, NULL, 0, &(png_color_16){0});
    png_write_info(png, info);
    if (how.color == PNG_COLOR_TYPE_RGB)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (int passes = png_set_interlace_handling(png); passes; passes--)
        for (int y = 0; y < image->height; y++)
            png_write_row(png, gf_image_at(image, 0, y));
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return file;
}

static gf_image *random_picture(uint32_t number)
{
    uint64_t seed = number;
    int side = number % 16 > 1 ? 60 : 600;
    int width = test_random_int(&seed, 1, side);
    gf_image *image = test_picture(width, test_random_int(&seed, 1, side), number);
    /* Every other one is flat art: most pixels are those above them. */
    for (int i = width; number % 2 && i < width * image->height; i++)
        if (test_random(&seed) % (number % 4 == 1 ? 512 : 16))
            memcpy(image->pixels + i * 4, image->pixels + (i - width) * 4, 4);
    return image;
}

static void assert_reads_by_rows(const gf_buffer *file, const gf_image *expected)
{
    gf_png_rows *rows;
    gf_png_shape shape;
    gf_image *read;
    assert_int_equal(gf_png_rows_open((const uint8_t *)file->data, file->size, &rows, &shape), GF_OK);
    assert_ok(gf_image_create(shape.width, shape.height, &read, &test_error));
    uint64_t seed = file->size;
    for (int y = 0, count; y < shape.height; y += count) {
        count = test_random_int(&seed, 1, shape.height - y);
        const uint8_t *above = y ? gf_image_at(read, 0, y - 1) : NULL;
        assert_int_equal(gf_png_rows_next(rows, above, gf_image_at(read, 0, y), count), GF_OK);
    }
    assert_same_picture(expected, read);
    gf_png_rows_close(rows);
    gf_image_destroy(read);
}

static void check_reading(uint32_t number)
{
    static const int filters[] = {PNG_FILTER_NONE, PNG_FILTER_SUB,   PNG_FILTER_UP,
                                  PNG_FILTER_AVG,  PNG_FILTER_PAETH, PNG_ALL_FILTERS};
    static const size_t chunk_sizes[] = {7, 8192, 200000};
    uint64_t seed = number + 1000;
    gf_image *image = random_picture(number);
    recipe how = {.color = test_random(&seed) % 2 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA};
    how.filters = filters[test_random(&seed) % 6];
    how.chunk_bytes = chunk_sizes[test_random(&seed) % 3];
    if (how.color == PNG_COLOR_TYPE_RGB)
        gf_alpha_convert(image->pixels, image->pixels, gf_image_bytes(image) / 4, GF_SAVE_ALPHA_OPAQUE);
    gf_buffer file = write_with_libpng(image, how);
    assert_reads_by_rows(&file, image);
    gf_buffer_free(&file);
    gf_image_destroy(image);
}

static void the_fast_reader_reads_what_libpng_writes(void **state)
{
    test_cases(300, check_reading);
}

static void check_wavefront(uint32_t number)
{
    enum { ROWS = GF_PNG_WAVEFRONT_ROWS, WIDEST = 3 * ROWS };
    uint64_t seed = number;
    size_t width = (size_t)test_random_int(&seed, 1, WIDEST), stride = 1 + (3 + number % 2) * width;
    int channels = 3 + (int)(number % 2);
    uint8_t filtered[ROWS * (1 + 4 * WIDEST) + 1], alone[(ROWS + 1) * 4 * WIDEST], together[sizeof alone];
    for (size_t i = 0; i < sizeof filtered; i++)
        filtered[i] = (uint8_t)test_random_int(&seed, 0, i % stride ? 255 : GF_PNG_PAETH);
    for (size_t i = 0; i < sizeof alone; i++)
        alone[i] = together[i] = (uint8_t)test_random(&seed);
    for (size_t y = 0; y < ROWS; y++)
        gf_png_unfilter(filtered[y * stride], filtered + y * stride + 1, channels, alone + y * 4 * width,
                        alone + (y + 1) * 4 * width, width);
    gf_png_unfilter_wavefront(filtered, channels, together, together + 4 * width, width);
    assert_memory_equal(together, alone, sizeof alone);
}

static void rows_with_any_filters_are_undone_together_as_alone(void **state)
{
    test_cases(500, check_wavefront);
}

static int paeth_by_the_book(int left, int up, int corner)
{
    int to_left = abs(up - corner), to_up = abs(left - corner), to_corner = abs(left + up - 2 * corner);
    return to_left <= to_up && to_left <= to_corner ? left : to_up <= to_corner ? up : corner;
}

static void paeth_is_right_for_every_three_bytes(void **state)
{
    for (int triple = 0; triple < 1 << 24; triple += 4) {
        int corner = triple >> 16, up = triple >> 8 & 255, left = triple & 255;
        uint8_t above[20] = {0}, filtered[8] = {0}, out[20] = {0}, again[20];
        for (int i = 0; i < 4; i++) {
            above[i] = (uint8_t)corner;
            above[4 + i] = (uint8_t)up;
            filtered[i] = (uint8_t)(left + i - corner);
        }
        gf_png_unfilter(GF_PNG_PAETH, filtered, 4, above, out, 2);
        for (int i = 0; i < 4; i++)
            if (out[4 + i] != paeth_by_the_book(left + i, up, corner))
                fail_msg("left %d, up %d, corner %d", left + i, up, corner);
        gf_png_filter(GF_PNG_PAETH, out, above, again, 2);
        assert_true(memcmp(again, filtered, 8) == 0);
    }
}

static void check_writing(uint32_t number)
{
    gf_image *image = random_picture(number);
    gf_save_options options = gf_save_options_defaults();
    options.alpha = (gf_save_alpha)(number % 3);
    options.compact = number % 5 == 1;
    gf_buffer file = {0};
    assert_ok(gf_picture_encode(image, GF_PICTURE_PNG, &options, &file, &test_error));
    gf_alpha_convert(image->pixels, image->pixels, gf_image_bytes(image) / 4, options.alpha);

    png_image reader = {.version = PNG_IMAGE_VERSION};
    gf_image *read = test_picture(image->width, image->height, number + 1);
    assert_true(png_image_begin_read_from_memory(&reader, file.data, file.size));
    assert_int_equal(reader.format, PNG_FORMAT_RGBA);
    assert_true(png_image_finish_read(&reader, NULL, read->pixels, 0, NULL));
    assert_int_equal(reader.warning_or_error, 0);
    assert_same_picture(image, read);
    assert_reads_by_rows(&file, image);
    gf_buffer_free(&file);
    gf_image_destroy(read);
    gf_image_destroy(image);
}

static void libpng_reads_what_we_write(void **state)
{
    test_cases(100, check_writing);
}

static void a_golden_is_about_as_small_as_libpng_makes_it(void **state)
{
    static const char *const paths[] = {"golden/effect-flipy3d/0155.png",
                                        "tests/recordings/2.0.2/effect-shaky3d/0077.png",
                                        "tests/recordings/3.17/effect-twirl/0012.png"};
    for (size_t i = 0; i < GF_COUNT(paths); i++) {
        gf_image *image;
        gf_buffer file = {0};
        assert_ok(gf_image_load(paths[i], &image, NULL, &test_error));
        assert_ok(gf_png_encode(image, GF_SAVE_ALPHA_KEEP, true, &file, &test_error));
        png_image peer = {.version = PNG_IMAGE_VERSION,
                          .width = (png_uint_32)image->width,
                          .height = (png_uint_32)image->height,
                          .format = PNG_FORMAT_RGBA};
        png_alloc_size_t size = 0;
        assert_true(png_image_write_to_memory(&peer, NULL, &size, 0, image->pixels, 0, NULL));
        assert_in_range(file.size, 1, size + size / 10);
        gf_buffer_free(&file);
        gf_image_destroy(image);
    }
}

static void check_huffman_stream(uint32_t number)
{
    uint64_t seed = number;
    size_t size = test_random(&seed) % (number % 4 ? 600 : 300000), half = size / 2;
    uint8_t *data = gf_alloc(size, 1), *back = gf_alloc(size + 1, 1);
    gf_huffman *huffman = gf_alloc(1, sizeof *huffman);
    assert_true(data && back && huffman);
    /* Bytes so unevenly spread that their codes must be shortened, and many that the sample lacks. */
    for (size_t i = 0; i < size; i++)
        data[i] = (uint8_t)(i > half && number % 3 ? test_random(&seed)
                                                   : (unsigned)__builtin_ctz(test_random(&seed) | 1u << 30));
    gf_buffer stream = {0};
    gf_huffman_fit(huffman, data, half);
    gf_buffer_add(&stream, GF_ZLIB_HEADER, 2);
    gf_huffman_begin(huffman, &stream);
    gf_huffman_add(huffman, data, half, &stream);
    gf_huffman_add(huffman, data + half, size - half, &stream);
    gf_huffman_end(huffman, &stream);
    uLongf back_size = size + 1;
    assert_int_equal(uncompress(back, &back_size, (const Bytef *)stream.data, stream.size), Z_OK);
    assert_true(back_size == size && memcmp(data, back, size) == 0);
    gf_buffer_free(&stream);
    gf_free(huffman);
    gf_free(back);
    gf_free(data);
}

static void zlib_reads_our_own_streams(void **state)
{
    test_cases(200, check_huffman_stream);
}

static void facts_follow_the_file_and_not_its_pixels(void **state)
{
    static const struct {
        recipe how;
        bool has_alpha, is_grey;
    } kinds[] = {{{.color = PNG_COLOR_TYPE_RGB}, false, false},
                 {{.color = PNG_COLOR_TYPE_RGB, .transparent_black = true}, true, false},
                 {{.color = PNG_COLOR_TYPE_RGBA, .interlace = PNG_INTERLACE_ADAM7}, true, false},
                 {{.color = PNG_COLOR_TYPE_GRAY}, false, true},
                 {{.color = PNG_COLOR_TYPE_GRAY_ALPHA}, true, true}};
    gf_image *black, *read;
    assert_ok(gf_image_create(9, 9, &black, &test_error));
    for (size_t i = 0; i < GF_COUNT(kinds); i++) {
        gf_buffer file = write_with_libpng(black, kinds[i].how);
        gf_picture_facts facts;
        assert_ok(gf_picture_decode(file.data, file.size, &read, &facts, &test_error));
        assert_true(facts.has_alpha == kinds[i].has_alpha && facts.is_grey == kinds[i].is_grey);
        assert_int_equal(gf_image_at(read, 8, 8)[3], kinds[i].has_alpha ? 0 : 255);
        gf_image_destroy(read);
        gf_buffer_free(&file);
    }
    gf_image_destroy(black);
}

static gf_status decode_with_stream(int width, int height, const gf_buffer *stream)
{
    gf_buffer file = {0};
    gf_png_add_header(&file, width, height);
    size_t chunk = gf_png_begin_chunk(&file, "IDAT");
    gf_buffer_add(&file, stream->data, stream->size);
    gf_png_end_chunk(&file, chunk);
    gf_png_end_chunk(&file, gf_png_begin_chunk(&file, "IEND"));
    gf_image *read;
    gf_status status = gf_picture_decode(file.data, file.size, &read, NULL, &test_error);
    gf_image_destroy(read);
    gf_buffer_free(&file);
    return status;
}

static void damage_inside_sound_chunks_is_caught(void **state)
{
    gf_image *image = test_picture(8, 8, 1);
    gf_buffer stream = {0};
    assert_ok(gf_png_add_pixels(&stream, image, GF_SAVE_ALPHA_KEEP, false, &test_error));
    assert_ok(decode_with_stream(8, 8, &stream));
    assert_fails(decode_with_stream(8, 9, &stream), GF_ERROR_FORMAT, "Not enough image data");
    assert_fails(decode_with_stream(60000, 60000, &stream), GF_ERROR_LIMIT, "60000x60000");
    stream.data[stream.size - 1] ^= 1;
    assert_fails(decode_with_stream(8, 8, &stream), GF_ERROR_FORMAT, "the PNG is damaged");
    gf_buffer_free(&stream);
    gf_image_destroy(image);
}

static void any_flipped_bit_is_caught(void **state)
{
    gf_image *image = test_picture(5, 5, 1), *read;
    gf_buffer file = {0};
    assert_ok(gf_picture_encode(image, GF_PICTURE_PNG, NULL, &file, &test_error));
    uint8_t *bytes = (uint8_t *)file.data;
    for (size_t bit = 0; bit < file.size * 8; bit++) {
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        if (gf_picture_decode(bytes, file.size, &read, NULL, NULL) == GF_OK)
            fail_msg("bit %zu of %zu bytes went unnoticed", bit, file.size);
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    gf_buffer_free(&file);
    gf_image_destroy(image);
}

static void ffmpeg_reads_an_animation(void **state)
{
    const char *folder = test_folder(), *path = test_format("%s/a.apng", folder);
    gf_apng *apng;
    gf_buffer raw = {0};
    assert_ok(gf_apng_begin(path, 3, 29.97, GF_SAVE_ALPHA_KEEP, &apng, &test_error));
    for (uint64_t i = 0; i < 3; i++) {
        gf_image *frame = test_picture(33, 21, i);
        assert_ok(test_apng_add(apng, frame, &test_error));
        gf_buffer_add(&raw, frame->pixels, gf_image_bytes(frame));
        gf_image_destroy(frame);
    }
    assert_false(test_exists(path));
    assert_ok(gf_apng_commit(apng, &test_error));
    assert_exit(test_run("ffmpeg -v error -i '%s' -f rawvideo -pix_fmt rgba - | cmp - '%s'", path,
                         test_write(folder, "raw", raw.data, raw.size)),
                0);
    const size_t first_delay = 81;
    assert_int_equal(gf_png_number((const uint8_t *)test_read(path, NULL) + first_delay), 100 << 16 | 2997);
    gf_buffer_free(&raw);
}

static void an_unfinished_animation_leaves_no_file(void **state)
{
    const char *folder = test_folder();
    gf_apng *apng;
    gf_image *small = test_picture(2, 2, 0), *large = test_picture(3, 2, 0);
    assert_ok(gf_apng_begin(test_format("%s/a.apng", folder), 2, 60, GF_SAVE_ALPHA_OPAQUE, &apng, &test_error));
    assert_ok(test_apng_add(apng, small, &test_error));
    assert_fails(test_apng_add(apng, large, &test_error), GF_ERROR_ARGUMENT,
                 "a frame is 3x2, but the animation is 2x2");
    assert_fails(gf_apng_commit(apng, &test_error), GF_ERROR_ARGUMENT, "has 1 of its 2 frames");
    assert_string_equal(test_run("ls -A '%s'", folder).out, "");
    gf_image_destroy(small);
    gf_image_destroy(large);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fast_reader_reads_what_libpng_writes),
        cmocka_unit_test(rows_with_any_filters_are_undone_together_as_alone),
        cmocka_unit_test(paeth_is_right_for_every_three_bytes),
        cmocka_unit_test(libpng_reads_what_we_write),
        cmocka_unit_test(a_golden_is_about_as_small_as_libpng_makes_it),
        cmocka_unit_test(zlib_reads_our_own_streams),
        cmocka_unit_test(facts_follow_the_file_and_not_its_pixels),
        cmocka_unit_test(damage_inside_sound_chunks_is_caught),
        cmocka_unit_test(any_flipped_bit_is_caught),
        cmocka_unit_test(ffmpeg_reads_an_animation),
        cmocka_unit_test(an_unfinished_animation_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
