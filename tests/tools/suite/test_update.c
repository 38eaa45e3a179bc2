/* --update, --prune and accept replace or delete only a case's own goldens. */
#include "support/cases.h"
#include "support/commands.h"

#include "file/codec/picture.h"

static void write_box(const char *folder, const char *name, int frames, int green, const char *captures)
{
    test_write_text(folder, test_format("%s/scene.json", name),
                    test_format("{\"size\": [96, 64], \"frames\": %d, \"capture\": [%s], \"nodes\": [{\"type\": "
                                "\"color\", \"color\": [200, %d, 40], \"size\": [10, 10], \"actions\": [{\"type\": "
                                "\"MoveBy\", \"duration\": 0.2, \"position\": [24, 12]}]}]}",
                                frames, captures, green));
}

/* g/a has goldens of frames 0 and 11. */
static const char *blessed_box(void)
{
    const char *folder = test_workshop();
    write_box(folder, "g/a", 12, 40, "0, 11");
    assert_exit(test_do("goldframe check g --update"), 0);
    return folder;
}

static void assert_spared(const char *folder, const char *command, const char *reason)
{
    const char *stamp = test_stamp(folder);
    test_output output = test_do("goldframe %s", command);
    assert_exit(output, 2);
    assert_contains(output.err, reason);
    assert_string_equal(test_stamp(folder), stamp);
}

static void art_in_the_way_stops_an_update_before_it_writes(void **state)
{
    static const char *const makers[] = {"cp b.png g/a/0005.png",
                                         "goldframe render wave.json --frames 3 -o g/a/0005.png"};
    for (size_t i = 0; i < 2 * GF_COUNT(makers); i++) {
        const char *folder = i % 2 ? blessed_box() : test_workshop();
        write_box(folder, "g/a", 12, 99, "0, 5, 11");
        assert_exit(test_do("%s; goldframe check g --report report", makers[i / 2]), 1);
        assert_spared(folder, "check g --update --prune", "g/a/0005.png: this is not a golden");
        assert_spared(folder, "accept report a --golden g", "g/a/0005.png: this is not a golden");
    }
}

static void goldens_are_known_without_frames_sum(void **state)
{
    const char *folder = blessed_box();
    write_box(folder, "g/a", 12, 99, "0, 11");
    assert_exit(test_do("rm g/a/frames.sum && goldframe check g --update && goldframe check g"), 0);
}

/* As an earlier release stored them. */
static const char *unmarked_box(void)
{
    const char *folder = blessed_box();
    for (int frame = 0; frame <= 11; frame += 11) {
        const char *name = test_format("g/a/%04d.png", frame);
        assert_ok(gf_image_save(test_made(name), test_format("%s/%s", folder, name), NULL, &test_error));
    }
    return folder;
}

static void art_among_goldens_with_no_mark_is_spared(void **state)
{
    const char *folder = unmarked_box();
    write_box(folder, "other", 12, 99, "0");
    write_box(folder, "g/a", 12, 40, "0, 5, 11");
    assert_exit(test_do("cp b.png g/a/0005.png"), 0);
    assert_spared(folder, "check g --update", "g/a/0005.png: this is not a golden");
    assert_exit(test_do("goldframe render other --frames 5 -o o.png && ffmpeg -v error -y -i o.png g/a/0005.png"), 0);
    assert_spared(folder, "check g --update", "g/a/0005.png: this is not a golden");
    write_box(folder, "g/a", 12, 40, "0, 11");
    assert_contains(test_do("goldframe check g --prune").out, "g/a/0005.png was not pruned");
}

static void goldens_with_no_mark_are_mended(void **state)
{
    unmarked_box();
    assert_exit(test_do("ffmpeg -v error -i g/a/0000.png -vf drawbox=0:0:4:4:white:fill painted.png && "
                        "mv painted.png g/a/0000.png && truncate -s 60 g/a/0011.png && "
                        "goldframe check g --update && goldframe check g"),
                0);
    const char *folder = unmarked_box();
    write_box(folder, "g/a", 12, 99, "0, 11");
    assert_exit(test_do("sed -i '3i <<<<<<< HEAD' g/a/frames.sum && goldframe check g --update && goldframe check g"),
                0);
}

static void goldens_with_no_mark_are_updated_and_pruned(void **state)
{
    const char *folder = unmarked_box();
    write_box(folder, "g/a", 7, 99, "0, 6");
    assert_contains(test_do("goldframe check g --update --prune").out, "pruned 1 picture");
    assert_string_equal(test_do("echo g/a/0*").out, "g/a/0000.png g/a/0006.png\n");
}

static void prune_spares_a_failing_case_and_art(void **state)
{
    const char *folder = blessed_box();
    write_box(folder, "g/a", 7, 40, "0");
    assert_exit(test_do("cp b.png g/a/0100.png && goldframe check g --prune"), 1);
    assert_spared(folder, "check g --prune --frames 0", "--prune needs a check of all the goldens");
    assert_spared(folder, "check g --prune --backend gl", "--prune needs a check of all the goldens");
    assert_string_equal(test_do("cd g/a; echo 0*").out, "0000.png 0011.png 0100.png\n");
    assert_string_equal(test_do("goldframe check g --update --prune >&2; cd g/a; echo 0*").out, "0000.png 0100.png\n");
}

static void what_another_case_draws_with_stays(void **state)
{
    static const char *const readers[] = {
        "{\"nodes\": [{\"type\": \"sprite\", \"image\": \"../a/0011.png\"}]}",
        "{\"nodes\": [{\"type\": \"sprite\", \"image\": \"..\\\\A\\\\0011.PNG\"}]}",
        "{\"nodes\": [{\"type\": \"sprite\", \"image\": \"link\\u002epng\"}]}",
        "{\"nodes\": [{\"typo\": \"sprite\" \"image\": \"../a/0011.png\"",
    };
    static const char *const runs[] = {"goldframe check g --filter a", "goldframe check g/a",
                                       "cd g/a; goldframe check .", "cd g; goldframe check a/scene.json",
                                       "goldframe check g --shard 1/2 --update --prune; goldframe check g --shard 2/2"};
    const char *folder = blessed_box();
    assert_exit(test_do("mkdir g/b && ln -s ../a/0011.png g/b/link.png"), 0);
    for (size_t i = 0; i < GF_COUNT(readers); i++) {
        test_write_text(folder, "g/b/scene.json", readers[i]);
        write_box(folder, "g/a", 12, 99, "0, 11");
        assert_spared(folder, "check g/a --update", "0011.png: another case draws with this picture");
        write_box(folder, "g/a", 12, 40, "0");
        for (size_t run = 0; run < GF_COUNT(runs); run++) {
            test_do("%s --update --prune", runs[run]);
            assert_true(test_exists(test_format("%s/g/a/0011.png", folder)));
        }
    }
    assert_contains(test_do("rm -r g/b && goldframe check g --prune").out, "pruned 1 picture");
}

static void an_update_follows_no_link_into_another_case(void **state)
{
    const char *folder = blessed_box();
    write_box(folder, "g/b", 12, 99, "0, 11");
    assert_exit(test_do("ln -s ../a/0000.png g/b"), 0);
    assert_spared(folder, "check g/b --update", "g/b/0000.png: this is a link to a file of another case");
    assert_exit(test_do("rm g/b/0000.png && ln -s ../a/frames.sum g/b"), 0);
    assert_spared(folder, "check g/b --update", "g/b/frames.sum: this is a link to a file of another case");
}

static void updates_at_once_do_not_disturb_each_other(void **state)
{
    const char *folder = test_workshop();
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < 30; i++)
            write_box(folder, test_format("g/%d", i), 8, round, test_format("0, 1, 2, %d", 3 + round));
        test_output output = test_do("for run in 1 2 3; do goldframe check g --update --prune >/dev/null & done; wait; "
                                     "goldframe check g >/dev/null && find g -type f | wc -l");
        assert_string_equal(output.err, "");
        assert_string_equal(output.out, "180\n");
    }
}

/* 600 nodes with the longest names, moving for 1000 frames, would take over 600 MB. */
static void notes_of_nodes_never_make_frames_sum_too_large(void **state)
{
    gf_buffer scene = {0};
    gf_buffer_add_text(&scene, "{\"size\": [8, 8], \"frames\": 1000, \"nodes\": [{}");
    for (int i = 0; i < 600; i++)
        gf_buffer_printf(&scene,
                         ", {\"name\": \"%01000d\", \"actions\": [{\"type\": \"MoveBy\", \"duration\": 20, "
                         "\"position\": [99, 9]}]}",
                         i);
    gf_buffer_add_text(&scene, "]}");
    const char *folder = test_workshop();
    test_write_text(folder, "g/a/scene.json", scene.data);
    gf_buffer_free(&scene);
    assert_exit(test_do("goldframe check g --update && goldframe check g && test $(wc -c <g/a/frames.sum) -lt 99999"),
                0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(art_in_the_way_stops_an_update_before_it_writes),
        cmocka_unit_test(goldens_are_known_without_frames_sum),
        cmocka_unit_test(art_among_goldens_with_no_mark_is_spared),
        cmocka_unit_test(goldens_with_no_mark_are_mended),
        cmocka_unit_test(goldens_with_no_mark_are_updated_and_pruned),
        cmocka_unit_test(prune_spares_a_failing_case_and_art),
        cmocka_unit_test(what_another_case_draws_with_stays),
        cmocka_unit_test(an_update_follows_no_link_into_another_case),
        cmocka_unit_test(updates_at_once_do_not_disturb_each_other),
        cmocka_unit_test(notes_of_nodes_never_make_frames_sum_too_large),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
