#include "support/test.h"

#include "file/io/file.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static gf_arena arena;

static void reading_keeps_to_its_limit(void **state)
{
    const char *path = test_write_text(test_folder(), "a", "12345");
    gf_buffer file;
    assert_ok(gf_file_read(path, 5, &file, &test_error));
    assert_string_equal(file.data, "12345");
    gf_buffer_free(&file);
    assert_fails(gf_file_read(path, 4, &file, &test_error), GF_ERROR_LIMIT, "/a: the file is too large; the most is 4");
}

static void a_view_shows_small_and_large_files(void **state)
{
    for (int size = 3; size < 1000000; size *= 500) {
        const char *text = test_format("%0*d", size, 7), *path = test_write_text(test_folder(), "a", text);
        gf_file_view view;
        assert_ok(gf_file_view_open(path, (size_t)size, &view, &test_error));
        assert_true(view.size == (size_t)size && memcmp(view.data, text, view.size) == 0);
        gf_file_view_close(&view);
        assert_fails(gf_file_view_open(path, (size_t)size - 1, &view, &test_error), GF_ERROR_LIMIT, "too large");
    }
}

static void what_is_no_file_is_named(void **state)
{
    const char *folder = test_folder(), *fifo = test_format("%s/pipe", folder);
    assert_int_equal(mkfifo(fifo, 0666), 0);
    gf_buffer file;
    assert_fails(gf_file_read(folder, 99, &file, &test_error), GF_ERROR_IO, "a folder");
    assert_fails(gf_file_read("/dev/zero", 99, &file, &test_error), GF_ERROR_IO, "a device");
    assert_fails(gf_file_read(fifo, 99, &file, &test_error), GF_ERROR_IO, "nothing was written");
    assert_fails(gf_file_read("no such", 99, &file, &test_error), GF_ERROR_IO, "no such: cannot read: No such file");
}

static gf_status read_from_command(const char *command, size_t limit, gf_buffer *out)
{
    FILE *writer = popen(command, "r");
    assert_non_null(writer);
    gf_status status = gf_file_read(test_format("/dev/fd/%d", fileno(writer)), limit, out, &test_error);
    pclose(writer);
    return status;
}

static void a_pipe_is_read_to_its_end(void **state)
{
    gf_buffer file;
    assert_ok(read_from_command("sleep 0.05; head -c 200000 /dev/zero", 200000, &file));
    assert_int_equal(file.size, 200000);
    gf_buffer_free(&file);
    assert_fails(read_from_command("yes", 1 << 20, &file), GF_ERROR_LIMIT, "the most is 1 MB");
}

static void a_file_changes_only_on_commit(void **state)
{
    const char *folder = test_folder(), *path = test_write_text(folder, "a", "old");
    gf_file_writer *first, *second;
    assert_ok(gf_file_begin(path, &first, &test_error));
    assert_ok(gf_file_begin(path, &second, &test_error));
    assert_ok(gf_file_add(first, "lost", 4, &test_error));
    assert_ok(gf_file_add(second, "new", 3, &test_error));
    gf_file_abandon(first);
    assert_string_equal(test_read(path, NULL), "old");
    assert_ok(gf_file_commit(second, &test_error));
    assert_string_equal(test_read(path, NULL), "new");
    assert_string_equal(test_run("ls -A '%s'", folder).out, "a\n");
}

static void a_write_that_runs_out_of_room_leaves_the_old_file(void **state)
{
    const char *folder = test_folder(), *path = test_write_text(folder, "a", "old");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    gf_status status = gf_file_write(path, "far too long", 12, &test_error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_fails(status, GF_ERROR_IO, "/a: cannot write: File too large");
    assert_string_equal(test_run("cd '%s'; ls -A; cat a", folder).out, "a\nold");
    assert_fails(gf_file_write("/dev/full", "x", 1, &test_error), GF_ERROR_IO, "No space left");
    assert_fails(gf_file_write(folder, "x", 1, &test_error), GF_ERROR_IO, "Is a directory");
    assert_fails(gf_file_write(test_format("%s/b/c", folder), "x", 1, &test_error), GF_ERROR_IO, "there is no folder");
}

static void links_permissions_and_long_names_are_kept(void **state)
{
    const char *folder = test_folder(), *path = test_write_text(folder, "a", "old"),
               *link = test_format("%s/b", folder);
    assert_int_equal(chmod(path, 0640) | symlink("a", link), 0);
    assert_ok(gf_file_write(link, "new", 3, &test_error));
    assert_string_equal(test_run("cd '%s'; stat -c %%a a; readlink b; cat a", folder).out, "640\na\nnew");
    assert_true(gf_file_is_same(path, link));
    assert_ok(gf_file_write(test_format("%s/%0255d", folder, 0), "", 0, &test_error));
    assert_ok(gf_file_remove(path, &test_error));
    assert_ok(gf_file_remove(path, &test_error));
    assert_false(test_exists(path));
}

static void folders_are_made_and_listed_in_order(void **state)
{
    const char *folder = test_folder();
    assert_ok(gf_folder_make(test_format("%s/b//c/", folder), &test_error));
    test_write_text(folder, ".hidden", "");
    test_write_text(folder, "C", "");
    const char *file = test_write_text(folder, "a", "");
    assert_fails(gf_folder_make(test_format("%s/x", file), &test_error), GF_ERROR_IO, "/a: cannot make the folder");
    gf_folder_listing listing;
    assert_ok(gf_folder_list(&arena, folder, &listing, &test_error));
    assert_int_equal(listing.count, 3);
    assert_string_equal(listing.entries[0].name, "C");
    assert_string_equal(listing.entries[1].path, file);
    assert_int_equal(listing.entries[2].kind, GF_FILE_FOLDER);
    assert_fails(gf_folder_list(&arena, file, &listing, &test_error), GF_ERROR_IO, "Not a directory");
}

static void paths_come_apart_and_together(void **state)
{
    const char *folders[][2] = {{"a/b/c.png", "a/b"}, {"c.png", "."}, {"/c", "/"},
                                {"a//b/", "a"},       {"/", "/"},     {"", "."}};
    for (size_t i = 0; i < GF_COUNT(folders); i++)
        assert_string_equal(gf_path_folder(&arena, folders[i][0]), folders[i][1]);
    const char *joins[][3] = {
        {"a", "b", "a/b"}, {"a/", "b", "a/b"}, {".", "b", "b"}, {"a", "/b", "/b"}, {"/", "b", "/b"}};
    for (size_t i = 0; i < GF_COUNT(joins); i++)
        assert_string_equal(gf_path_join(&arena, joins[i][0], joins[i][1]), joins[i][2]);
    assert_string_equal(gf_path_with_ending(&arena, "a.b/c.tar.gz", ".png"), "a.b/c.tar.png");
    assert_string_equal(gf_path_extension("a.b/.c"), "");
}

static void typed_paths_are_found_or_explained(void **state)
{
    const char *folder = test_folder(), *real = test_write_text(folder, "My Art/\xE5\x9B\xBE Hero.png", ""), *found;
    assert_ok(gf_path_resolve(&arena, folder, "my art\\\xE5\x9B\xBE HERO.PNG", &found, &test_error));
    assert_string_equal(found, real);
    assert_ok(gf_path_resolve(&arena, "elsewhere", real, &found, &test_error));
    assert_string_equal(found, real);
    test_write_text(folder, "card.png", "");
    test_write_text(folder, "Card.png", "");
    test_write_text(folder, "cafe\xCC\x81.png", "");
    const char *bad[][2] = {{"CARD.png", "differ only in letter case"},
                            {"my art/\xE5\x9B\xBE Hero.pgn", "Hero.pgn: no such file; did you mean"},
                            {"caf\xC3\xA9.png", "another Unicode form"},
                            {"art\new.png", "art/new.png: no such file"},
                            {"C:\\art\\a.png", "Windows drive"},
                            {"card.png/x", "Not a directory"},
                            {"", "empty"}};
    for (size_t i = 0; i < GF_COUNT(bad); i++) {
        assert_true(gf_path_resolve(&arena, folder, bad[i][0], &found, &test_error) != GF_OK);
        assert_contains(test_error.message, bad[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_keeps_to_its_limit),
        cmocka_unit_test(a_view_shows_small_and_large_files),
        cmocka_unit_test(what_is_no_file_is_named),
        cmocka_unit_test(a_pipe_is_read_to_its_end),
        cmocka_unit_test(a_file_changes_only_on_commit),
        cmocka_unit_test(a_write_that_runs_out_of_room_leaves_the_old_file),
        cmocka_unit_test(links_permissions_and_long_names_are_kept),
        cmocka_unit_test(folders_are_made_and_listed_in_order),
        cmocka_unit_test(paths_come_apart_and_together),
        cmocka_unit_test(typed_paths_are_found_or_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
