#include "support/commands.h"

#include "render/image/image.h"

#include <goldframe/picture.h>

#include "base/minmax.h"

static void frames_are_chosen_by_list(void **state)
{
    static const char *const choices[][2] = {
        {"5,0,2-3,2", "0000 0002 0003 0005"},
        {"capture", NULL},
        {"29-", "0029 0030"},
        {"last", "0030"},
        {"all:15", "0000 0015 0030"},
        {"'1, 4' --frames 2", "0001 0002 0004"},
    };
    test_workshop();
    for (size_t i = 0; i < GF_COUNT(choices); i++) {
        test_output made = test_do("goldframe render wave.json --set /capture=[9,4] --frames %s -o deep/%zu && "
                                   "echo $(ls -A deep/%zu | sed s/.png//)",
                                   choices[i][0], i, i);
        assert_string_equal(made.out, test_format("%s\n", choices[i][1] ? choices[i][1] : "0004 0009"));
        assert_string_equal(made.err, "");
    }
    assert_refused(test_do("goldframe render wave.json -o x --frames 31"), "has no frame 31; its frames are 0 to 30");
    assert_refused(test_do("goldframe render wave.json -o x --frames 9-2"), "backwards");
    static const char *const nonsense[] = {"-1", "1,", "1,,2", "a", "1.5", "0-9:0", "99999999999"};
    for (size_t i = 0; i < GF_COUNT(nonsense); i++)
        assert_refused(test_do("goldframe render wave.json -o x --frames=%s", nonsense[i]), "--frames takes");
}

static void threads_and_skipping_change_no_byte(void **state)
{
    test_workshop();
    assert_exit(test_do("for n in 1 2 7; do goldframe render Shaky3D --image a.png --set duration=0.5 --threads $n "
                        "-o - >$n.raw || exit; done; cmp 1.raw 2.raw && cmp 1.raw 7.raw"),
                0);
    assert_exit(test_do("goldframe render Shaky3D --image a.png --set duration=0.5 --frames 20 -o 20.png"), 0);
    size_t size;
    const gf_image *frame = test_made("20.png");
    const char *raw = test_read(test_format("%s/7.raw", test_do("printf %%s \"$PWD\"").out), &size);
    assert_true(size > 21 * gf_image_bytes(frame));
    assert_memory_equal(raw + 20 * gf_image_bytes(frame), frame->pixels, gf_image_bytes(frame));
}

static void a_name_is_the_scene_that_one_would_write(void **state)
{
    const char *folder = test_workshop();
    test_write_text(folder, "plain/scene.json",
                    "{\"size\": [96, 64], \"nodes\": [{\"actions\": [{\"type\": \"Ripple3D\"}], \"children\": "
                    "[{\"type\": \"sprite\", \"image\": \"../a.png\", \"position\": [48, 32]}]}]}");
    assert_exit(test_do("goldframe render plain --set amplitude=9 -o - >1.raw && mkdir ccripple3d && "
                        "goldframe render ccripple3d --image a.png --set /nodes/0/actions/0/amplitude=9 -o - >2.raw && "
                        "cmp 1.raw 2.raw"),
                0);
    assert_exit(test_do("goldframe render Twirl --frames 0 -o card.png"), 0);
    assert_int_equal(test_made("card.png")->width, 480);
}

static void every_name_can_be_drawn(void **state)
{
    test_workshop();
    assert_exit(test_do("for name in $(goldframe list --names | grep -v Animate); do "
                        "goldframe render $name --image a.png --frames capture --threads 1 -o - >/dev/null || exit; "
                        "done"),
                0);
    assert_refused(test_do("goldframe render Animate3D -o x"), "needs a model");
    assert_refused(test_do("goldframe render Animate -o x"), "needs a sprite sheet");
}

static void alpha_is_kept_unless_asked(void **state)
{
    const char *folder = test_workshop();
    test_write_text(folder, "glass.json", "{\"size\": [2, 2], \"background\": [64, 32, 0, 128]}");
    assert_exit(test_do("for mode in keep opaque straight; do goldframe render glass.json --alpha $mode -o $mode.png; "
                        "done; goldframe render glass.json -o usual.png; goldframe render glass.json -o usual.apng"),
                0);
    assert_memory_equal(test_made("usual.png")->pixels, ((uint8_t[]){64, 32, 0, 128}), 4);
    assert_memory_equal(test_made("opaque.png")->pixels, ((uint8_t[]){64, 32, 0, 255}), 4);
    assert_memory_equal(test_made("straight.png")->pixels, ((uint8_t[]){128, 64, 0, 128}), 4);
    assert_true(test_same_pictures("keep.png", "usual.png"));
    assert_true(test_same_pictures("usual.apng", "opaque.png"));
}

static void stills_take_their_format_from_their_name(void **state)
{
    test_workshop();
    assert_exit(test_do("for end in png BMP tga jpg; do goldframe render wave.json --alpha opaque --frames 9 "
                        "-o s.$end || exit; done; goldframe render wave.json --frames 9 --format jpg -o all"),
                0);
    assert_true(test_same_pictures("s.png", "s.BMP"));
    assert_true(test_same_pictures("s.png", "s.tga"));
    assert_true(test_same_pictures("s.jpg", "all/0009.jpg"));
    assert_refused(test_do("goldframe render wave.json -o s.png"), "holds one frame, not 31");
    assert_refused(test_do("goldframe render wave.json --frames 3 -o s.tiff"), "ffmpeg");
    assert_refused(test_do("goldframe render wave.json --frames 3 -o ./a.png"), "the run reads this file");
}

static void ffmpeg_reads_an_animation(void **state)
{
    test_workshop();
    assert_exit(test_do("goldframe render wave.json --threads 3 -o w.apng && "
                        "goldframe render wave.json --alpha opaque -o - >ours && "
                        "ffmpeg -v error -i w.apng -vsync passthrough -f rawvideo -pix_fmt rgba theirs && "
                        "cmp ours theirs"),
                0);
    /* ffmpeg holds each delay to a hundred-thousandth of a second. */
    static const char probe[] =
        "ffprobe -v error -show_entries packet=duration_time -of csv=p=0 w.apng | uniq -c | xargs";
    assert_string_equal(test_do("%s", probe).out, "31 0.016670\n");
    assert_string_equal(test_do("goldframe render wave.json --frames all:3 -o w.apng && %s", probe).out,
                        "11 0.050000\n");
    assert_string_equal(
        test_do("goldframe render wave.json --set /fps=200 --set /frames=30 -o w.apng && %s", probe).out,
        "10 0.015000\n");
}

static void the_manuals_video_commands_work(void **state)
{
    test_workshop();
    test_output ran =
        test_do("sed -n '/^## Video/,/^## [^V]/{/^```sh/,/^```/{/^```/!p}}' \"$repository/docs/reference/commands.md\" "
                "| sed 's/Ripple3D/Ripple3D --image a.png --set duration=0.2/; s/480x320/96x64/' "
                ">video.sh && sh -e video.sh 2>/dev/null && for video in ripple.mp4 ripple.gif; do "
                "ffprobe -v error -show_entries stream=codec_name,width -of csv=p=0 $video; done");
    assert_string_equal(ran.out, "h264,96\ngif,96\n");
}

static void the_overlay_follows_the_cells(void **state)
{
    test_workshop();
    for (int tiled = 0; tiled <= 1; tiled++) {
        const char *render = test_format("goldframe render %s --image a.png --set amplitude=0 --set grid=[4,2] "
                                         "--set '/projection=\"2d\"' --frames 1",
                                         tiled ? "WavesTiles3D" : "Waves3D");
        assert_exit(test_do("%s -o bare.png && %s --overlay grid -o lines.png", render, render), 0);
        const gf_image *bare = test_made("bare.png"), *lines = test_made("lines.png");
        for (int y = 0; y < bare->height; y++)
            for (int x = 0; x < bare->width; x++)
                assert_int_equal(memcmp(gf_image_at(bare, x, y), gf_image_at(lines, x, y), 4) != 0,
                                 x % 24 == 0 || y % 32 == 0);
    }
}

static void a_windows_path_needs_no_doubled_backslashes(void **state)
{
    const char *folder = test_workshop();
    static const char *const paths[] = {"art\\\\ui\\\\new.png", "art\\ui\\new.png", ".\\art\\ui\\..\\ui\\New.png"};
    assert_exit(test_do("mkdir -p art/ui && cp a.png art/ui/new.png"), 0);
    for (size_t i = 0; i < GF_COUNT(paths); i++) {
        test_write_text(folder, "scene.json",
                        test_format("{\"nodes\": [{\"type\": \"sprite\", \"Image\": \"%s\"}]}", paths[i]));
        assert_exit(test_do("goldframe check scene.json %s", i ? "" : "--update"), 0);
    }
}

static void bad_input_is_one_line(void **state)
{
    static const char *const damages[][3] = {
        {"sed s/a.png/gone.png/ wave.json >bad.json", "bad.json: line 2", "gone.png"},
        {"head -c 200 a.png >cut.png; sed s/a.png/cut.png/ wave.json >bad.json", "bad.json: line 2", "cut.png"},
        {"sed s/amplitude/amplitud/ wave.json >bad.json", "bad.json: line 3", "did you mean \"amplitude\""},
        {"sed 's/\"waves\"/\"grid\": [0, 4], &/' wave.json >bad.json", "bad.json: line 3", "grid"},
        {"sed 's/\"waves\"/\"grid\": [40000, 25000], &/' wave.json >bad.json", "bad.json: line 3", "grid"},
        {"head -c 150 wave.json >bad.json", "bad.json: line 3", ""},
        {"rm bad.json", "bad.json", "o such file"},
    };
    test_workshop();
    for (size_t i = 0; i < GF_COUNT(damages); i++) {
        assert_refused(test_do("%s; goldframe render bad.json -o x", damages[i][0]), damages[i][1]);
        assert_refused(test_do("goldframe trace bad.json"), damages[i][2]);
    }
    assert_refused(test_do("goldframe render Riple3D -o x"), "did you mean Ripple3D?");
    assert_refused(test_do("goldframe render Ripple3D --image cut.png -o x"), "cut.png");
    assert_refused(test_do("goldframe render Ripple3D --set grid=[0,0] -o x"), "grid");
    assert_refused(test_do("goldframe render Ripple3D --set /size=[8193,4097] -o -"), "up to powers of two");
    assert_refused(test_do("goldframe render Ripple3D --to b.png -o x"), "--to goes with a transition");
    assert_refused(test_do("goldframe render wave.json --image b.png -o x"), "use --set");
    assert_refused(test_do("goldframe render a.png -o x"), "is a picture, not a scene");
    assert_exit(test_do("test ! -e x"), 0);
}

static void a_failed_write_leaves_nothing_half_done(void **state)
{
    test_workshop();
    assert_refused(test_do("goldframe render wave.json -o wave.json/frames"), "wave.json");
    assert_refused(test_do("mkdir -p taken/0004.png; goldframe render wave.json -o taken"), "taken/0004.png");
    assert_refused(test_do(FULL_DISK(1) "goldframe render wave.json -o full"), "full/0000.png: cannot write");
    assert_refused(test_do("echo old >full/w.apng; " FULL_DISK(16) "goldframe render wave.json -o full/w.apng"),
                   "w.apng");
    assert_refused(test_do(FULL_DISK(16) "goldframe trace wave.json -o full/trace"), "full/trace");
    assert_string_equal(test_do("ls -A full; cat full/w.apng").out, "w.apng\nold\n");
}

static void an_interrupted_animation_leaves_nothing(void **state)
{
    test_workshop();
    assert_string_equal(test_do("mkdir cut; goldframe render Waves3D --set /frames=99999 --threads 1 -o cut/w.apng & "
                                "until ls -l /proc/$!/fd | grep -q /cut/ || ! kill -0 $!; do sleep 0.01; done; "
                                "kill $!; wait $!; echo $?; ls -A cut")
                            .out,
                        "143\n");
}

static void no_output_replaces_an_input(void **state)
{
    static const char *const commands[] = {
        "render Waves3D --image in/0002.png -o in",
        "render TransitionFlipX --image a.png --to in/0002.png -o in/",
        "trace Waves3D --image in/0002.png -o in/0002.png",
        "compare Waves3D --engine 3.17 --frames 2 --image in/0002.png -o in >/dev/null",
    };
    test_workshop();
    assert_exit(test_do("mkdir in && cp a.png in/0002.png"), 0);
    for (size_t i = 0; i < GF_COUNT(commands); i++)
        assert_refused(test_do("goldframe %s", commands[i]), "in/0002.png: the run reads this file");
    assert_string_equal(test_do("cmp a.png in/0002.png && ls -A in").out, "0002.png\n");
}

static void a_trace_has_a_line_for_each_frame(void **state)
{
    test_workshop();
    assert_string_equal(test_do("goldframe trace wave.json | wc -l").out, "31\n");
    assert_exit(test_do("goldframe trace wave.json --frames 3,9 -o '两 é/t.jsonl' && "
                        "goldframe trace wave.json | sed -n '4p;10p' | cmp - '两 é/t.jsonl'"),
                0);
    assert_refused(test_do("goldframe trace wave.json -o wave.json"), "the run reads this file");
    assert_refused(test_do("goldframe trace wave.json -o t.jsonl.gz"), "pipe it to gzip");
}

/* The share of the window's width or height that the model fills over all frames, which must leave the edges clear. */
static double filled_by_model(const char *flags)
{
    const char *folder = test_folder();
    assert_int_equal(
        test_run("goldframe render golden/models/fork.gfrig --set 'size=[120,80]' --set fps=7 %s -o %s", flags, folder)
            .status,
        0);
    int left = 120, right = 0, top = 80, bottom = 0;
    for (int frame = 0; test_exists(test_format("%s/%04d.png", folder, frame)); frame++) {
        gf_image *image;
        assert_ok(gf_image_load(test_format("%s/%04d.png", folder, frame), &image, NULL, &test_error));
        for (int i = 0; i < 120 * 80; i++) {
            const uint8_t *pixel = gf_image_at(image, i % 120, i / 120);
            if (pixel[0] + pixel[1] + pixel[2] == 0)
                continue;
            left = gf_min_int(left, i % 120);
            right = gf_max_int(right, i % 120);
            top = gf_min_int(top, i / 120);
            bottom = gf_max_int(bottom, i / 120);
        }
        gf_image_destroy(image);
    }
    assert_true(left > 0 && right < 119 && top > 0 && bottom < 79);
    return gf_max_double((right - left) / 120.0, (bottom - top) / 80.0);
}

static void a_model_is_fitted_after_its_rotation(void **state)
{
    static const char *const flags[] = {
        "--view front",
        "--view side",
        "--view top",
        "--turntable",
        "--view top --turntable",
        "--set '/nodes/0/rotation3d=[90,0,40]'",
        "--set /nodes/0/rotation=45",
        "--set '/nodes/0/rotation3d={\"axis\":[1,0,0],\"angle\":0}' --set /nodes/0/rotation3d/angle=180"};
    for (size_t i = 0; i < GF_COUNT(flags); i++)
        assert_true(filled_by_model(flags[i]) > (strstr(flags[i], "turntable") ? 0.5 : 0.6));
    assert_contains(test_run("goldframe render Waves3D --view top -o %s", test_folder()).err,
                    "--view goes with a model");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_is_fitted_after_its_rotation),
        cmocka_unit_test(frames_are_chosen_by_list),
        cmocka_unit_test(threads_and_skipping_change_no_byte),
        cmocka_unit_test(a_name_is_the_scene_that_one_would_write),
        cmocka_unit_test(every_name_can_be_drawn),
        cmocka_unit_test(alpha_is_kept_unless_asked),
        cmocka_unit_test(stills_take_their_format_from_their_name),
        cmocka_unit_test(ffmpeg_reads_an_animation),
        cmocka_unit_test(the_manuals_video_commands_work),
        cmocka_unit_test(the_overlay_follows_the_cells),
        cmocka_unit_test(a_windows_path_needs_no_doubled_backslashes),
        cmocka_unit_test(bad_input_is_one_line),
        cmocka_unit_test(a_failed_write_leaves_nothing_half_done),
        cmocka_unit_test(an_interrupted_animation_leaves_nothing),
        cmocka_unit_test(no_output_replaces_an_input),
        cmocka_unit_test(a_trace_has_a_line_for_each_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
