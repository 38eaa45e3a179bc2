#include "support/commands.h"

#include "render/image/image.h"

static void check_stands_alone(const char *scene)
{
    test_workshop();
    assert_exit(test_do("cp b.png 0001.png && goldframe render %s --frames capture -o - >named && "
                        "goldframe init %s 'my case' && rm *.png && mv 'my case' moved && "
                        "goldframe check --update moved && goldframe check moved && "
                        "goldframe render moved --frames capture -o - | cmp - named",
                        scene, scene),
                0);
}

static void a_new_case_stands_alone_and_draws_what_its_name_does(void **state)
{
    check_stands_alone("SplitRows --set duration=0.1");
    check_stands_alone("Ripple3D --image a.png --engine 3.17");
    check_stands_alone("TransitionFlipY --image a.png --to 0001.png");
    check_stands_alone("wave.json --set amplitude=2");
}

static void it_is_commented_and_replaces_nothing(void **state)
{
    test_workshop();
    assert_contains(test_do("goldframe init twirl && cat Twirl/scene.json").out, "\"twirls\": 1, // ");
    assert_refused(test_do("goldframe init Liquid Twirl"), "Twirl: this is a case already, with a scene.json");
    assert_refused(test_do("mkdir played && echo {} >played/game.json && goldframe init Liquid played"),
                   "played: this is a case already, with a game.json");
    assert_refused(test_do("goldframe init played copy"), "played: this needs a scene, not a game");
    assert_string_equal(test_do("ls -A played").out, "game.json\n");
    assert_exit(test_do("mkdir own && cp b.png own/a.png && goldframe init Liquid own --image a.png && "
                        "cmp b.png own/a.png && cmp a.png own/art1-a.png"),
                0);
    assert_refused(test_do("goldframe init Liquid x --image gone.png"), "gone.png");
    assert_refused(test_do("mkdir cut && " FULL_DISK(1) "goldframe init Liquid cut/new/case"), "cut/new/case/");
    assert_exit(test_do("rmdir cut"), 0);
    assert_exit(test_do("test ! -e x"), 0);
}

/* A far-off triangle with no texture and no normals, whose buffer is in a file of its own. */
static void write_model(const char *folder)
{
    static const float corners[] = {1000, 50, 3, 1004, 50, 3, 1002, 58, 3};
    test_write(folder, "art/shape.bin", corners, sizeof corners);
    test_write_text(folder, "art/shape.gltf",
                    "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 0}],"
                    "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
                    "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"
                    "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
                    "\"buffers\": [{\"uri\": \"shape.bin\", \"byteLength\": 36}]}");
}

static void a_model_is_centred_and_fills_the_window(void **state)
{
    write_model(test_workshop());
    assert_exit(test_do("goldframe render art/shape.gltf -o named.png && goldframe init art/shape.gltf cases/shape && "
                        "goldframe render cases/shape -o case.png"),
                0);
    assert_true(test_same_pictures("named.png", "case.png"));
    const gf_image *frame = test_made("named.png");
    int top = 0, bottom = 0;
    while (top < frame->height && gf_image_at(frame, frame->width / 2, top)[0] == 0)
        top++;
    while (bottom < frame->height && gf_image_at(frame, frame->width / 2, frame->height - 1 - bottom)[0] == 0)
        bottom++;
    assert_in_range(top, 10, 17);
    assert_in_range(bottom, 10, 17);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_case_stands_alone_and_draws_what_its_name_does),
        cmocka_unit_test(it_is_commented_and_replaces_nothing),
        cmocka_unit_test(a_model_is_centred_and_fills_the_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
