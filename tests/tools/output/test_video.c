#include "support/commands.h"

static const char *probe(const char *file)
{
    return test_do("ffprobe -v error -count_frames -show_entries stream=codec_name,width,height,nb_read_frames "
                   "-of csv=p=0 'file:%s'",
                   file)
        .out;
}

static void a_video_has_the_frames_at_any_size_and_name(void **state)
{
    test_workshop();
    static const char odd[] = "goldframe render Waves3D --set '/size=[61,41]' --set /frames=12";
    assert_exit(test_do("%s -o 'new/a $b;%%d.MP4' && %s -o c:d.gif && %s -o e.apng", odd, odd, odd), 0);
    assert_string_equal(probe("new/a $b;%d.MP4"), "h264,62,42,12\n");
    assert_string_equal(probe("c:d.gif"), "gif,61,41,6\n");
    assert_exit(test_do("ffmpeg -i file:c:d.gif -i e.apng -lavfi 'psnr' -frames 1 -f null - 2>&1 | "
                        "grep 'PSNR.* max:\\([3-9][0-9]\\|inf\\)'"),
                0);
    assert_exit(test_do("goldframe sweep wave.json --vary amplitude=1,2 --frames 0-3 -o s.mp4"), 0);
    assert_contains(probe("s.mp4"), ",4\n");
}

static void without_a_working_ffmpeg_the_old_file_stays(void **state)
{
    test_workshop();
    assert_exit(test_do("echo old >v.gif && mkdir bin && ln -s \"$(command -v goldframe)\" bin"), 0);
    assert_exit(test_do("PATH=$PWD/bin goldframe render wave.json -o v.gif 2>said"), 3);
    assert_contains(test_do("cat said").out, "install the package ffmpeg");
    assert_exit(test_do("PATH=$PWD/bin goldframe sweep wave.json --vary waves=1,2 -o v.gif"), 3);
    assert_refused(test_do("ln -s /bin/false bin/ffmpeg && PATH=$PWD/bin goldframe render wave.json -o v.gif"),
                   "ffmpeg failed");
    assert_string_equal(test_do("cat v.gif; ls -A | grep tmp").out, "old\n");
    assert_refused(test_do("ln -s a.png a.gif && goldframe render wave.json -o a.gif"), "the run reads this file");
}

static void raw_frames_state_their_size(void **state)
{
    test_workshop();
    assert_contains(test_do("goldframe render Waves3D --set '/size=[61,41]' --frames 0-4:2 -o - 2>&1 >raw").out,
                    "frames of 61x41, 30 a second");
}

static void a_sweep_gives_the_error_of_the_scene_first(void **state)
{
    test_workshop();
    assert_refused(test_do("echo '{\"nodez\": []}' >bad.json && goldframe sweep bad.json --vary waves=1,2 -o s.gif"),
                   "nodez");
    assert_refused(test_do("goldframe sweep bad.json --vary waves -o s.gif"), "nodez");
    assert_refused(test_do("goldframe sweep wave.json --vary wavez=1,2 -o s.gif"), "wavez");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_video_has_the_frames_at_any_size_and_name),
        cmocka_unit_test(without_a_working_ffmpeg_the_old_file_stays),
        cmocka_unit_test(raw_frames_state_their_size),
        cmocka_unit_test(a_sweep_gives_the_error_of_the_scene_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
