/* The server runs in this process, on a port that the system gives it, and is spoken to in plain HTTP. */
#include "support/commands.h"

#include "render/image/image.h"
#include "tools/tune/server.h"

#include <arpa/inet.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static const char *folder;
static gf_tune_session session;
static gf_tune_server *server;

static void serve(const char *scene, const char *save_folder)
{
    session = (gf_tune_session){.request = {.name = scene, .options = gf_scene_options_defaults()},
                                .save_folder = save_folder,
                                .program = "goldframe"};
    assert_ok(gf_tune_open(&session, NULL, &test_error));
    assert_ok(gf_tune_serve(&session, NULL, 0, &server, &test_error));
}

static int set_up(void **state)
{
    folder = test_workshop();
    setenv("TMPDIR", folder, 1); /* where copies of dropped pictures are left */
    serve(test_format("%s/wave.json", folder), test_format("%s/saved", folder));
    return 0;
}

static int tear_down(void **state)
{
    gf_tune_stop(server);
    gf_tune_close(&session);
    return 0;
}

typedef struct reply {
    int code;
    const char *body;
    size_t size;
} reply;

static reply send_as_it_is(const char *head, const void *body, size_t size)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)gf_tune_port(server)),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int connection = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(connection, (struct sockaddr *)&address, sizeof address), 0);
    const char *whole_head = test_format("%s\r\nConnection: close\r\n\r\n", head);
    assert_int_equal(send(connection, whole_head, strlen(whole_head), MSG_NOSIGNAL), strlen(whole_head));
    (void)send(connection, body, size, MSG_NOSIGNAL);
    static char answer[1 << 17];
    size_t length = 0;
    for (ssize_t got; (got = recv(connection, answer + length, sizeof answer - 1 - length, 0)) > 0;)
        length += (size_t)got;
    close(connection);
    answer[length] = '\0';
    const char *gap = strstr(answer, "\r\n\r\n");
    assert_non_null(gap);
    return (reply){(int)strtol(answer + strlen("HTTP/1.1"), NULL, 10), gap + 4, length - (size_t)(gap + 4 - answer)};
}

/* Puts the secret before the path. */
static reply send_request(const char *head, const void *body, size_t size)
{
    const char *path = strchr(head, '/');
    return send_as_it_is(test_format("%.*s/%s%s", (int)(path - head), head, gf_tune_secret(server), path), body, size);
}

static reply get(const char *url, const char *headers)
{
    return send_request(test_format("GET %s HTTP/1.1\r\n%s", url, headers), "", 0);
}

static reply post_bytes(const char *url, const void *body, size_t size)
{
    return send_request(test_format("POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %zu", url, size), body,
                        size);
}

static reply post(const char *url, const char *body)
{
    return post_bytes(url, body, strlen(body));
}

static void check_view(const char *request, const char *render_options)
{
    assert_exit(test_do("goldframe render %s --alpha opaque -o expected.png", render_options), 0);
    const gf_image *expected = test_made("expected.png");
    reply view = post("/view", request);
    assert_int_equal(view.code, 200);
    const char *pixels = strchr(view.body, '\n') + 1;
    assert_int_equal(view.body + view.size - pixels, gf_image_bytes(expected));
    assert_memory_equal(pixels, expected->pixels, gf_image_bytes(expected));
}

static void a_view_is_what_render_gives(void **state)
{
    for (int round = 0; round < 2; round++) {
        check_view("{\"frame\": 20, \"sets\": [[\"amplitude\", 9]]}", "wave.json --frames 20 --set amplitude=9");
        check_view("{\"frame\": 999}", "wave.json --frames last");
        check_view("{\"frame\": 5, \"overlay\": true, \"sets\": [[\"amplitude\", 9]]}",
                   "wave.json --frames 5 --set amplitude=9 --overlay grid");
        check_view("{\"frame\": 5, \"sets\": [[\"/size\", [40, 50]]]}", "wave.json --frames 5 --set /size=[40,50]");
    }
}

static void it_listens_on_loopback_alone(void **state)
{
    const char *listening =
        test_run("awk '$4 == \"0A\" && $2 ~ /:%04X$/ { print $2 }' /proc/net/tcp", (unsigned)gf_tune_port(server)).out;
    assert_string_equal(listening, test_format("%08X:%04X\n", htonl(INADDR_LOOPBACK), (unsigned)gf_tune_port(server)));
    assert_refused(test_do("goldframe tune wave.json --port %d", gf_tune_port(server)), "cannot listen on 127.0.0.1");
}

static void foreign_hosts_and_origins_are_refused(void **state)
{
    static const char *const foreign[] = {
        "Host: site.invalid",
        "Host: localhost.site.invalid",
        "Host: 127.0.0.1.site.invalid:80",
        "Host: localhost:80@site.invalid",
        "Host: localhost:1\r\nOrigin: http://site.invalid",
        "Host: localhost:1\r\nOrigin: http://localhost:2",
        "Host: localhost:1\r\nOrigin: http://localhost:10",
        "Host: localhost:1\r\nOrigin: null",
    };
    for (size_t i = 0; i < GF_COUNT(foreign); i++) {
        assert_int_equal(get("/", foreign[i]).code, 403);
        const char *head = test_format("POST /save HTTP/1.1\r\n%s\r\nContent-Length: 2", foreign[i]);
        assert_int_equal(send_request(head, "{}", 2).code, 403);
    }
    assert_int_equal(send_request("GET / HTTP/1.0", "", 0).code, 403);
    assert_int_equal(get("/save", "Host: localhost").code, 405);
    assert_false(test_exists(session.save_folder));
    assert_int_equal(get("/", "Host: 127.0.0.1:1\r\nOrigin: http://127.0.0.1:1").code, 200);
}

static void nothing_is_answered_without_the_secret(void **state)
{
    const char *old = test_format("%s", gf_tune_secret(server));
    tear_down(state);
    set_up(state);
    const char *secret = gf_tune_secret(server);
    assert_int_equal(strlen(secret), 32);
    const char *const guesses[] = {"", test_format("/%s", old), test_format("/%.31s", secret),
                                   test_format("/%.31sx", secret), test_format("/%s0", secret)};
    static const char *const asks[][2] = {{"GET", "/"},        {"GET", "/page.js"}, {"GET", "/revision"},
                                          {"GET", "/none"},    {"POST", "/view"},   {"POST", "/save"},
                                          {"POST", "/picture"}};
    for (size_t i = 0; i < GF_COUNT(guesses); i++) {
        for (size_t k = 0; k < GF_COUNT(asks); k++) {
            const char *head = test_format("%s %s%s HTTP/1.1\r\nHost: localhost", asks[k][0], guesses[i], asks[k][1]);
            reply refusal = send_as_it_is(head, "", 0);
            assert_int_equal(refusal.code, 403);
            assert_null(strstr(refusal.body, secret));
        }
    }
}

static void no_request_can_name_a_file(void **state)
{
    static const char *const sets[] = {
        "[\"/nodes/0/children/0/image\", \"b.png\"]",
        "[\"/nodes/0/children/0/IMAGE\", \"b.png\"]",
        "[\"/nodes/0/children/0/image=b.png#\", 1]",
        "[\"/nodes/0/children/0\", {\"type\": \"sprite\", \"Image\": \"b.png\"}]",
        "[\"/nodes/0/children\", [{\"type\": \"sprite\", \"atlas\": \"b.png\", \"frame\": \"a\"}]]",
        "[\"/nodes\", [{\"children\": [{\"type\": \"model\", \"file\": \"b.png\"}]}]]",
        "[\"file\", \"b.png\"]",
        "[\"/nodes/0/texture\", 5]",
    };
    for (size_t i = 0; i < GF_COUNT(sets); i++) {
        reply refusal = post(i % 2 ? "/view" : "/save", test_format("{\"sets\": [%s]}", sets[i]));
        assert_int_equal(refusal.code, 400);
        assert_contains(refusal.body, i == 2 ? "a set is a list" : "names a file");
    }
    assert_int_equal(get("/wave.json", "Host: localhost").code, 404);
    assert_int_equal(get(test_format("/..%s/wave.json", folder), "Host: localhost").code, 404);
    assert_int_equal(post("/save", test_format("{\"folder\": \"%s/named\"}", folder)).code, 200);
    assert_false(test_exists(test_format("%s/named", folder)));
}

static void uploads_are_limited(void **state)
{
    const char *head =
        test_format("POST /picture HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d", GF_TUNE_MOST_PICTURE_BYTES + 1);
    assert_int_equal(send_request(head, "", 0).code, 413);
    gf_buffer chunks = {0};
    gf_buffer_printf(&chunks, "%x\r\n%*s\r\n0\r\n\r\n", GF_TUNE_MOST_REQUEST_BYTES + 1u, GF_TUNE_MOST_REQUEST_BYTES + 1,
                     "{}");
    head = "POST /view HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked";
    assert_int_equal(send_request(head, chunks.data, chunks.size).code, 413);
    gf_buffer_free(&chunks);
}

static void a_bad_value_gets_a_message_and_the_server_goes_on(void **state)
{
    static const char *const bad[][3] = {
        {"/view", "{\"sets\": [[\"grid\", [0, 0]]]}", "grid"},
        {"/view", "{\"sets\": [[\"/size\", [99999, 99999]]]}", "size"},
        {"/view", "{\"sets\": [[\"/nodes/7/z\", 1]]}", "7"},
        {"/view", "{\"sets\": [3]}", "a set is"},
        {"/view", "{\"sets\": 3}", "sets"},
        {"/view", "{\"frame\": -1}", "frame"},
        {"/view", "[]", "request"},
        {"/view", "", ""},
        {"/picture", "not a picture", ""},
        {"/picture?index=x", "", "index"},
    };
    for (size_t i = 0; i < GF_COUNT(bad); i++) {
        reply refusal = post(bad[i][0], bad[i][1]);
        assert_int_equal(refusal.code, 400);
        assert_true(refusal.size > 8);
        assert_contains(refusal.body, bad[i][2]);
    }
    check_view("{\"frame\": 9}", "wave.json --frames 9");
}

static long revision(void)
{
    return strtol(get("/revision", "Host: localhost").body, NULL, 10);
}

static void changed_files_are_loaded_again(void **state)
{
    long first = revision();
    assert_int_equal(revision(), first);
    assert_exit(test_do("cp b.png a.png"), 0);
    assert_int_equal(revision(), first + 1);
    check_view("{\"frame\": 9}", "wave.json --frames 9");
    assert_exit(test_do("sed -i s/a.png/c.png/ wave.json"), 0);
    assert_int_equal(revision(), first + 2);
    assert_int_equal(revision(), first + 2);
    assert_contains(post("/view", "{}").body, "c.png");
    assert_exit(test_do("cp expected.png c.png"), 0);
    assert_int_equal(revision(), first + 3);
    check_view("{\"frame\": 9}", "wave.json --frames 9");
}

static void a_saved_case_has_the_dropped_picture_and_the_tuned_values(void **state)
{
    static const char request[] = "{\"frame\": 9, \"sets\": [[\"waves\", 3]]}";
    size_t size;
    const char *picture = test_read(test_format("%s/b.png", folder), &size);
    assert_int_equal(post_bytes("/picture?index=1", picture, size).code, 400);
    assert_int_equal(post_bytes("/picture?index=0", picture, size).code, 200);
    check_view(request, "wave.json --frames 9 --set waves=3 --set '/nodes/0/children/0/image=\"b.png\"'");
    assert_contains(post("/save", request).body, "/saved\"");
    assert_contains(post("/save", "{}").body, "/saved-2\"");
    check_view(request, "saved --frames 9");
    assert_exit(test_do("goldframe check saved saved-2 && ! cmp -s a.png b.png"), 0);
}

static void a_dropped_texture_is_saved_as_it_came(void **state)
{
    size_t size;
    const char *texture = test_read("golden/formats/premultiplied.pvr.gz", &size);
    test_write(folder, "b.pvr.gz", texture, size);
    assert_int_equal(post_bytes("/picture?index=0", texture, size).code, 200);
    check_view("{\"frame\": 9}", "wave.json --frames 9 --set '/nodes/0/children/0/image=\"b.pvr.gz\"'");
    assert_contains(post("/save", "{}").body, "/saved\"");
    check_view("{\"frame\": 9}", "saved --frames 9");
}

static void a_shortened_scene_can_be_saved(void **state)
{
    static const char request[] = "{\"texts\": true, \"pixels\": false, \"sets\": [[\"duration\", 0.1]]}";
    assert_exit(test_do("sed -i 's/\"frames\": 31/\"capture\": [2, 20]/' wave.json"), 0);
    assert_int_equal(get("/revision", "Host: localhost").code, 200);
    reply view = post("/view", request);
    assert_contains(view.body, "\\\"capture\\\": [2, 6]");
    assert_ptr_equal(strchr(view.body, '\n') + 1, view.body + view.size);
    assert_contains(post("/save", request).body, "/saved\"");
    assert_exit(test_do("goldframe check saved && test -f saved/0006.png"), 0);
}

static void a_case_is_saved_inside_a_folder_of_cases(void **state)
{
    assert_exit(test_do("mkdir -p saved/other"), 0);
    assert_contains(post("/save", "{}").body, "/saved/wave\"");
    assert_contains(post("/save", "{}").body, "/saved/wave-2\"");
    assert_exit(test_do("echo {} >saved/game.json"), 0);
    assert_contains(post("/save", "{}").body, "/saved-2\"");
}

/* The limits stop it at the picture, and at the first golden, which comes after the scene. */
static void a_failed_save_leaves_nothing(void **state)
{
    size_t picture_size;
    test_read(test_format("%s/a.png", folder), &picture_size);
    session.save_folder = test_format("%s/saved/deep/down", folder);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    for (size_t most = picture_size - 1; most <= picture_size; most++) {
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){most, usual.rlim_max}), 0);
        reply refusal = post("/save", "{\"sets\": [[\"/size\", [960, 640]]]}");
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
        assert_int_equal(refusal.code, 400);
        assert_contains(refusal.body, most < picture_size ? "down/a.png" : "down/00");
        assert_false(test_exists(test_format("%s/saved", folder)));
    }
}

static void a_model_is_saved_whole(void **state)
{
    static const char *const models[] = {"Fork.glb", "arm.gfrig", "flag.c3t"};
    for (size_t i = 0; i < GF_COUNT(models); i++) {
        const char *saved = test_folder();
        serve(test_format("golden/models/%s", models[i]), saved);
        assert_int_equal(post("/save", "{\"sets\": [[\"/frames\", 2]]}").code, 200);
        tear_down(state);
        assert_exit(test_run("goldframe check '%s'", saved), 0);
    }
}

static void every_case_in_golden_is_saved_with_the_same_frames(void **state)
{
    glob_t cases;
    assert_int_equal(glob("golden/*/frames.sum", 0, NULL, &cases), 0);
    for (size_t i = 0; i < cases.gl_pathc; i++) {
        const char *sum = cases.gl_pathv[i], *saved = test_folder();
        serve(test_format("%.*s", (int)(strrchr(sum, '/') - sum), sum), saved);
        reply answer = post("/save", "{}");
        if (answer.code != 200)
            fail_msg("%s: %s", sum, answer.body);
        tear_down(state);
        /* The lines before the first frame's name the art, which has moved. */
        assert_string_equal(strstr(test_read(test_format("%s/frames.sum", saved), NULL), "\n0000 "),
                            strstr(test_read(sum, NULL), "\n0000 "));
    }
    globfree(&cases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_view_is_what_render_gives, set_up, tear_down),
        cmocka_unit_test_setup_teardown(it_listens_on_loopback_alone, set_up, tear_down),
        cmocka_unit_test_setup_teardown(foreign_hosts_and_origins_are_refused, set_up, tear_down),
        cmocka_unit_test_setup_teardown(no_request_can_name_a_file, set_up, tear_down),
        cmocka_unit_test_setup_teardown(uploads_are_limited, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_bad_value_gets_a_message_and_the_server_goes_on, set_up, tear_down),
        cmocka_unit_test_setup_teardown(changed_files_are_loaded_again, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_saved_case_has_the_dropped_picture_and_the_tuned_values, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_dropped_texture_is_saved_as_it_came, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_shortened_scene_can_be_saved, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_case_is_saved_inside_a_folder_of_cases, set_up, tear_down),
        cmocka_unit_test_setup_teardown(nothing_is_answered_without_the_secret, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_failed_save_leaves_nothing, set_up, tear_down),
        cmocka_unit_test(a_model_is_saved_whole),
        cmocka_unit_test(every_case_in_golden_is_saved_with_the_same_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
