/* The stored trace through the commands: whole, repacked, trimmed, cut short and damaged. */
#include "support/test.h"

#include "game/apitrace/player.h"

#define TOUR "tests/game/apitrace/tour.trace"

enum { FRAME_BYTES = 128 * 96 * 4 };

static const char *folder, *all_frames;

static const char *render(const char *trace, const char *flags, size_t frames, test_output *result)
{
    *result = test_run("goldframe render '%s' %s -o - >'%s/raw'", trace, flags, folder);
    assert_exit(*result, 0);
    size_t size;
    const char *bytes = test_read(test_format("%s/raw", folder), &size);
    assert_int_equal(size, frames * FRAME_BYTES);
    return bytes;
}

static int render_all(void **state)
{
    test_output result;
    folder = test_folder();
    all_frames = render(TOUR, "", 27, &result);
    return 0;
}

static void any_frames_may_be_chosen_and_gzip_gives_the_same(void **state)
{
    test_output result;
    assert_memory_equal(render(TOUR, "--frames 9", 1, &result), all_frames + 9 * FRAME_BYTES, FRAME_BYTES);
    assert_memory_not_equal(all_frames + 8 * FRAME_BYTES, all_frames + 9 * FRAME_BYTES, FRAME_BYTES);
    assert_exit(test_run("apitrace repack --zlib " TOUR " '%s/gz.trace'", folder), 0);
    assert_memory_equal(render(test_format("%s/gz.trace", folder), "", 27, &result), all_frames, 27 * FRAME_BYTES);
    assert_string_equal(result.err, "goldframe: wrote raw RGBA frames of 128x96, 60 a second\n");
}

static void the_scalar_kernels_and_any_threads_give_the_same(void **state)
{
    test_output result;
    assert_memory_equal(render(TOUR, "--isa scalar --threads 3", 27, &result), all_frames, 27 * FRAME_BYTES);
}

static void a_trace_with_no_swap_has_one_frame(void **state)
{
    assert_exit(
        test_run("calls=$(apitrace dump " TOUR " | awk '/glXSwapBuffers/ { print $1 }' | head -n 2 | xargs); "
                 "set -- $calls; apitrace trim --calls=0-$(($1 - 1)),$(($1 + 1))-$(($2 - 1)) -o '%s/one.trace' " TOUR,
                 folder),
        0);
    test_output result;
    assert_memory_equal(render(test_format("%s/one.trace", folder), "", 1, &result), all_frames + FRAME_BYTES,
                        FRAME_BYTES);
}

static void a_cut_trace_gives_its_whole_frames(void **state)
{
    size_t size;
    assert_exit(test_run("apitrace repack --zlib " TOUR " '%s/gz.trace'", folder), 0);
    const char *bytes = test_read(test_format("%s/gz.trace", folder), &size);
    const char *cut = test_write(folder, "cut.trace", bytes, size - 400);
    test_output result = test_run("goldframe info '%s' --json | grep -o '\"frames\":[0-9]*' | cut -d: -f2", cut);
    size_t frames = strtoul(result.out, NULL, 10);
    assert_in_range(frames, 9, 26);
    assert_memory_equal(render(cut, "", frames, &result), all_frames, frames * FRAME_BYTES);
    assert_contains(result.err, "cut short");

    result = test_run("goldframe render '%s' -o -", test_write(folder, "cut.trace", test_read(TOUR, NULL), 1000));
    assert_exit(result, 2);
    assert_contains(result.err, "cut short before the end of its first frame");
}

static void other_files_are_refused_with_the_cause(void **state)
{
    static const struct {
        const char *bytes;
        size_t size;
        const char *cause;
    } files[] = {
        {"", 0, "the file is empty"},
        {"{\"frame\": 0}", 12, "not an apitrace file"},
        {"at\xff\xff\xff\xff", 6, "a chunk claims"},
        {"at\2\0\0\0\x09\x01", 8, "cannot be unpacked"},
        {"at\3\0\0\0\1\0\x07", 9, "version 7"},
        {"at\4\0\0\0\2\4\5\x09", 10, "unknown type 9"},
        {"at\3\0\0\0\1\0\5", 9, "no window was drawn to"},
    };
    for (size_t i = 0; i < GF_COUNT(files); i++) {
        test_output result =
            test_run("goldframe render '%s' -o -", test_write(folder, "bad.trace", files[i].bytes, files[i].size));
        assert_exit(result, 2);
        assert_contains(result.err, "bad.trace: ");
        assert_contains(result.err, files[i].cause);
    }
}

/* A byte at a time, as the slowest pipe would give them. */
static gf_status trickle(void *context, void *data, size_t room, size_t *size, gf_error *error)
{
    *size = fread(data, 1, 1, context);
    return GF_OK;
}

static void a_stream_is_played_as_it_comes(void **state)
{
    FILE *file = fopen(TOUR, "rb");
    gf_player player;
    const gf_image *window;
    gf_image *frame = NULL;
    assert_ok(gf_player_init(&player, (gf_byte_source){trickle, file}, &(gf_machine_options){0}, &test_error));
    for (size_t i = 0; i < 27; i++) {
        assert_ok(gf_player_next(&player, &window, &test_error));
        assert_ok(gf_player_show(window, &frame, &test_error));
        assert_memory_equal(frame->pixels, all_frames + i * FRAME_BYTES, FRAME_BYTES);
    }
    assert_ok(gf_player_next(&player, &window, &test_error));
    assert_null(window);
    gf_image_destroy(frame);
    gf_player_free(&player);
    fclose(file);
}

static void info_and_bench_take_a_trace(void **state)
{
    test_output result = test_run("goldframe info " TOUR);
    assert_exit(result, 0);
    assert_contains(result.out, "apitrace, 27 frames of 128x96\n");
    assert_contains(result.out, ": 1 draw, with the uniforms \"tint\", \"on\"\n");
    result = test_run("goldframe info " TOUR " --json | python3 -m json.tool --compact");
    assert_contains(result.out, "\"frames\":27,\"frames_drawn\":27,\"size\":[128,96]");
    assert_contains(result.out, "\"warnings\":[],\"refusal\":null}");
    result = test_run("goldframe bench " TOUR " --repetitions 1 --frames 2-3");
    assert_exit(result, 0);
    assert_contains(result.out, "tour.trace/draw");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_frames_may_be_chosen_and_gzip_gives_the_same),
        cmocka_unit_test(the_scalar_kernels_and_any_threads_give_the_same),
        cmocka_unit_test(a_trace_with_no_swap_has_one_frame),
        cmocka_unit_test(a_cut_trace_gives_its_whole_frames),
        cmocka_unit_test(other_files_are_refused_with_the_cause),
        cmocka_unit_test(a_stream_is_played_as_it_comes),
        cmocka_unit_test(info_and_bench_take_a_trace),
    };
    return cmocka_run_group_tests(tests, render_all, NULL);
}
