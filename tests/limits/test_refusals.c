/* Small files that ask for too much are refused, and cheaply; large real scenes are not. */
#include "support/commands.h"
#include "support/pictures.h"

#include <goldframe/goldframe.h>

#include "base/limits.h"
#include "cocos/model/model.h"
#include "cocos/scene/scene.h"

#include <sys/resource.h>

static const char *folder;

static int open_workshop(void **state)
{
    folder = test_workshop();
    return 0;
}

static const char *times(int count, const char *text)
{
    gf_buffer all = {0};
    for (int i = 0; i < count; i++)
        gf_buffer_add_text(&all, text);
    const char *kept = test_format("%s", gf_buffer_text(&all));
    gf_buffer_free(&all);
    return kept;
}

static const char *list_of(int count, const char *item)
{
    return test_format("[%s%s]", times(count - 1, test_format("%s,", item)), item);
}

static const char *nested(int depth, const char *opening, const char *core, const char *closing)
{
    return test_format("%s%s%s", times(depth, opening), core, times(depth, closing));
}

/* `settings` is empty, or ends in a comma. */
static const char *scene_of(const char *settings, const char *nodes)
{
    return test_write_text(folder, "scene.json", test_format("{%s \"nodes\": %s}", settings, nodes));
}

static const char *running(int count, const char *action)
{
    return list_of(count, test_format("{\"actions\": [%s]}", action));
}

static const char *repeat(int laps, const char *action)
{
    return test_format("{\"type\": \"Repeat\", \"times\": %d, \"action\": %s}", laps, action);
}

static const char *forever(const char *action)
{
    return test_format("{\"type\": \"RepeatForever\", \"action\": %s}", action);
}

static void assert_cheap(void)
{
    /* A sanitizer keeps freed memory aside, and shadows the rest. */
    bool sanitized = test_run("grep -q fsanitize \"$GOLDFRAME_BUILD/compiler\"").status == 0;
    struct rusage children;
    assert_int_equal(getrusage(RUSAGE_CHILDREN, &children), 0);
    assert_in_range(children.ru_maxrss, 1, (sanitized ? 1000 : 200) * 1000 * 1000 / 1024);
}

static void refuses(const char *path, const char *cause)
{
    assert_refused(test_do("goldframe render '%s' -o out", path), cause);
    assert_cheap();
}

static void accepts(const char *path)
{
    gf_scene *scene;
    assert_ok(gf_scene_load(path, NULL, &scene, &test_error));
    gf_scene_destroy(scene);
}

static const char largest_grid[] = "{\"type\": \"ShuffleTiles\", \"grid\": [2048, 2048]}";
static const char instant_move[] = "{\"type\": \"MoveBy\", \"duration\": 0, \"position\": [1, 1]}";
static const char waves[] = "{\"type\": \"Waves\"}";

static void one_value_past_its_limit(void **state)
{
    refuses(scene_of("\"size\": [16385, 1],", "[]"), "16384");
    refuses(scene_of("\"size\": [8193, 8192],", "[]"), "67108864");
    refuses(scene_of("\"engine\": \"3.17\", \"content_scale\": 1000,", "[]"), "16384");
    refuses(scene_of("\"frames\": 100001,", "[]"), "100000");
    refuses(scene_of("", running(1, "{\"type\": \"Waves\", \"grid\": [2049, 2048]}")), "4194304");
    refuses(scene_of("", running(1, "{\"type\": \"Waves\", \"duration\": 1e30}")), "1000000");
    refuses(scene_of("", running(1, repeat(1000000000, repeat(1000000000, waves)))), "1000000");
    refuses(scene_of("", running(1, repeat(1001, repeat(1000, instant_move)))), "nested Repeats");
    refuses(scene_of("", test_format("[{\"name\": \"%s\"}]", times(GF_MAX_NAME_BYTES + 1, "x"))), "1024");
}

static void too_many_and_too_deep(void **state)
{
    refuses(scene_of("", list_of(GF_MAX_NODES + 1, "{}")), "100000 nodes");
    refuses(scene_of("", nested(GF_MAX_NESTING + 1, "[{\"children\":", "[]", "}]")), "256 deep");
    refuses(scene_of("", running(1, nested(GF_MAX_NESTING, "{\"type\": \"ReverseTime\", \"action\":", waves, "}"))),
            "256 deep");
    refuses(scene_of("", times(100000, "[")), "1100");
    refuses(scene_of("\"size\": [8, 8],", running(GF_MAX_TARGETS + 1, waves)), "4096");
}

static void a_file_that_is_too_long(void **state)
{
    refuses(scene_of("", list_of(GF_MAX_SCENE_BYTES / 2, "0")), "8 MB");
    refuses(scene_of("", list_of(GF_MAX_SCENE_BYTES / 2 - 20, "0")), "100000 nodes");
    assert_exit(test_do("truncate -s %d long.png", GF_MAX_FILE_BYTES + 1), 0);
    refuses(scene_of("", "[{\"type\": \"sprite\", \"image\": \"long.png\"}]"), "512 MB");
}

static void a_picture_that_claims_too_much(void **state)
{
    test_write_hollow_png(folder, "vast.png", 60000);
    refuses(scene_of("", "[{\"type\": \"sprite\", \"image\": \"vast.png\"}]"), "60000x60000");
}

/* Decoding any of these would fail in another way, so each refusal comes from the headers alone. */
static void pictures_that_add_up(void **state)
{
    const char *sprites = "{}", *meshes = "";
    for (int i = 0; i < 8; i++) {
        test_write_hollow_png(folder, test_format("%d.png", i), 8192);
        sprites = test_format("%s,\n{\"type\": \"sprite\", \"image\": \"%d.png\"}", sprites, i);
        meshes = test_format("%s\n{\"vertices\": %s, \"faces\": [[0, 1, 2]], \"texture\": \"%d.png\"},", meshes,
                             list_of(3, "{\"position\": [0, 0, 0], \"uv\": [0, 0]}"), i);
    }
    refuses(scene_of("", test_format("[%s]", sprites)), "line 9: \"image\": with this one");
    test_write_text(folder, "many.gfrig",
                    test_format("{\"format\": \"gfrig\", \"version\": 1, \"meshes\": [%s]}", meshes));
    assert_refused(test_do("goldframe info many.gfrig"), "line 6: texture: 4.png: a model's textures may have at most");
    refuses(scene_of("", "[{\"type\": \"model\", \"file\": \"many.gfrig\"}]"), "many.gfrig: line 6: texture: 4.png");
    static const char one[] = "[{\"type\": \"sprite\", \"image\": \"0.png\"}]";
    refuses(scene_of("\"size\": [8192, 8192], \"frames\": 100000,", one), "the frames times the pixels");
    refuses(scene_of("", one), "0.png: byte");
}

/* Its size is out of proportion to its file, so the first load reads only its header. */
static void a_large_flat_picture_is_decoded_in_the_end(void **state)
{
    gf_image *flat;
    assert_ok(gf_image_create(5000, 4000, &flat, &test_error));
    assert_ok(gf_image_save(flat, test_format("%s/flat.png", folder), NULL, &test_error));
    gf_image_destroy(flat);
    const char *rig = test_write_text(
        folder, "flat.gfrig",
        test_format("{\"format\": \"gfrig\", \"version\": 1, \"meshes\": [{\"vertices\": %s, \"faces\": [[0, 1, 2]], "
                    "\"texture\": \"flat.png\"}]}",
                    list_of(3, "{\"position\": [0, 0, 0], \"uv\": [0, 0]}")));
    gf_model *model;
    assert_ok(gf_model_load(rig, &model, &test_error));
    assert_int_equal(gf_image_width(model->images[0]), 5000);
    gf_model_destroy(model);
    gf_scene *scene;
    size_t count;
    assert_ok(
        gf_scene_load(scene_of("", "[{\"type\": \"sprite\", \"image\": \"flat.png\"}]"), NULL, &scene, &test_error));
    assert_int_equal(gf_image_width(gf_scene_assets(scene, &count)->image), 5000);
    gf_scene_destroy(scene);
}

/* A glTF whose accessor has no buffer, and so is all zeroes, with that many nodes that show it. */
static const char *hollow_model(int vertices, int nodes)
{
    return test_write_text(
        folder, "hollow.gltf",
        test_format(
            "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": %s, \"meshes\": [{\"primitives\": [{\"attributes\": "
            "{\"POSITION\": 0}}]}], \"accessors\": [{\"componentType\": 5126, \"type\": \"VEC3\", \"count\": %d}]}",
            list_of(nodes, "{\"mesh\": 0}"), vertices));
}

static void models_that_multiply(void **state)
{
    static const char node[] = "{\"type\": \"model\", \"file\": \"hollow.gltf\"}";
    hollow_model(99999999, 1);
    refuses(scene_of("", list_of(1, node)), "hollow.gltf");
    hollow_model(9999, 4000);
    refuses(scene_of("", list_of(1, node)), "hollow.gltf");
    hollow_model(9999, 100);
    refuses(scene_of("", list_of(70, node)), "the vertices of all the model nodes");
    refuses(scene_of("\"frames\": 100000,", list_of(2, node)), "the frames times the grid cells and model vertices");
}

static void grids_that_multiply(void **state)
{
    static const char largest_window[] = "\"size\": [8192, 8192],";
    refuses(scene_of("", running(5, largest_grid)), "the grid cells of all the effects");
    refuses(scene_of("", running(1, test_format("{\"type\": \"Spawn\", \"actions\": %s}", list_of(200, largest_grid)))),
            "the grid cells of all the effects");
    const char *event = test_format("{\"frame\": 9, \"node\": \"n\", \"call\": \"run\", \"action\": %s}", largest_grid);
    refuses(scene_of(test_format("\"events\": %s,", list_of(5, event)), "[{\"name\": \"n\"}]"), "all the effects");
    refuses(scene_of(largest_window, nested(5, test_format("[{\"actions\": [%s], \"children\":", waves), "[]", "}]")),
            "one inside another");
    refuses(scene_of(largest_window, running(60, waves)), "the nodes that have effects");
}

static void scenes_that_go_on_and_on(void **state)
{
    refuses(scene_of("\"size\": [8192, 8192], \"frames\": 100000,", "[]"), "the frames times the pixels");
    refuses(scene_of("", running(4, "{\"type\": \"ShakyTiles3D\", \"grid\": [2048, 2048], \"duration\": 1000}")),
            "the frames times the grid cells");
    refuses(scene_of("", running(1, "{\"type\": \"ShakyTiles3D\", \"grid\": [2048, 2048], \"duration\": 100000}")),
            "over 100000 frames");
}

static void actions_that_start_too_often(void **state)
{
    static const char too_often[] = "actions start over 50000000 times in one tick";
    const char *burst = repeat(1000000, "{\"type\": \"Show\"}");
    refuses(scene_of("", running(300, burst)), too_often);
    refuses(scene_of("", running(1, repeat(1000, "{\"type\": \"Waves\", \"duration\": 0, \"grid\": [2048, 2048]}"))),
            too_often);
    const char *slow = forever(repeat(1000000, "{\"type\": \"Waves\", \"grid\": [100, 100]}"));
    scene_of("", running(1, test_format("{\"type\": \"Speed\", \"speed\": 1e9, \"action\": %s}", slow)));
    assert_refused(test_do("goldframe trace scene.json --frames 1"), too_often);
    assert_cheap();

    /* The count begins anew on each tick. */
    const char *lap = "{\"type\": \"Waves\", \"duration\": 0.1, \"grid\": [2048, 2048]}";
    accepts(scene_of("", running(1, repeat(100, lap))));
}

static void triangles_that_pile_up(void **state)
{
    static const char window[] = "\"size\": [2048, 2048], \"frames\": 1,", layer[] = "{\"type\": \"color\"}";
    static const char too_much[] = "frame 0: the triangles, one on top of another, cover over 20000000000 pixels";
    refuses(scene_of(window, running(1, "{\"type\": \"ShakyTiles3D\", \"grid\": [200, 200], \"range\": 2000}")),
            too_much);
    refuses(scene_of(window, list_of(4800, layer)), too_much);

    /* Just inside the limit; and a grid that would be past it if each triangle were taken to fill the window. */
    const char *fine[] = {list_of(4700, layer), running(1, "{\"type\": \"Ripple3D\", \"grid\": [200, 200]}")};
    for (size_t i = 0; i < GF_COUNT(fine); i++) {
        gf_scene *scene;
        gf_draw_list *list;
        assert_ok(gf_scene_load(scene_of(window, fine[i]), NULL, &scene, &test_error));
        assert_ok(gf_draw_list_create(&list, &test_error));
        assert_ok(gf_scene_draw(scene, 0, list, &test_error));
        gf_draw_list_destroy(list);
        gf_scene_destroy(scene);
    }
}

static void labels_that_fill_a_trace(void **state)
{
    const char *call = test_format("{\"type\": \"CallFunc\", \"label\": \"%s\"}", times(1000, "x"));
    refuses(scene_of("", running(1, repeat(1000000, call))), "the labels of one tick");
    assert_exit(test_do("goldframe trace '%s' -o calls.jsonl", scene_of("", running(1, repeat(1000, call)))), 0);
}

static void a_trace_that_unpacks_to_too_much(void **state)
{
    /* A long line, blank lines, and UTF-16. */
    static const char *const megabytes[] = {"yes 0, | tr -d '\\n'", "yes ''",
                                            "printf '\\377\\376'; yes | tr '\\n' '\\0'"};
    for (size_t i = 0; i < GF_COUNT(megabytes); i++) {
        assert_exit(test_do("{ %s; } 2>/dev/null | head -c 1000000 | gzip >part && cat %s >trace.gz", megabytes[i],
                            times(100, "part ")),
                    0);
        assert_refused(test_do("goldframe verify wave.json --trace trace.gz"),
                       i < 2 ? "more than it can need" : "at most 4 MB");
        assert_cheap();
    }
    const char *path = scene_of(
        "\"frames\": 1,", "[{\"name\": \"n\", \"actions\": [{\"type\": \"ShakyTiles3D\", \"grid\": [160, 160]}]}]");
    assert_exit(test_do("goldframe trace '%s' | sed 's/,/,     /g' >long.jsonl && [ $(wc -c <long.jsonl) -gt %d ]",
                        path, GF_MAX_SPARE_LINE_BYTES),
                0);
    assert_exit(test_do("goldframe verify '%s' --trace long.jsonl", path), 0);
}

static void a_file_is_read_once_however_it_is_spelt(void **state)
{
    assert_exit(test_do("ln -s a.png link.png"), 0);
    hollow_model(3, 1);
    const char *path = scene_of("", "[{\"type\": \"sprite\", \"image\": \"a.png\"},"
                                    "{\"type\": \"sprite\", \"image\": \".//./A.PNG\"},"
                                    "{\"type\": \"sprite\", \"image\": \"link.png\"},"
                                    "{\"type\": \"sprite\", \"image\": \"b.png\"},"
                                    "{\"type\": \"model\", \"file\": \"hollow.gltf\"},"
                                    "{\"type\": \"model\", \"file\": \"./hollow.gltf\"}]");
    gf_scene *scene;
    size_t count;
    assert_ok(gf_scene_load(path, NULL, &scene, &test_error));
    const gf_asset *assets = gf_scene_assets(scene, &count);
    assert_int_equal(count, 6);
    assert_string_equal(assets[2].name, "link.png");
    assert_ptr_equal(assets[0].image, assets[1].image);
    assert_ptr_equal(assets[0].image, assets[2].image);
    assert_ptr_not_equal(assets[0].image, assets[3].image);
    assert_ptr_equal(assets[4].model, assets[5].model);
    gf_scene_destroy(scene);
}

static void so_is_a_texture_of_a_model(void **state)
{
    static const char primitive[] = "\"attributes\": {\"POSITION\": 0, \"TEXCOORD_0\": 1}";
    const char *path = test_write_text(
        folder, "twice.gltf",
        test_format("{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"mesh\": 0}],"
                    "\"meshes\": [{\"primitives\": [{%s, \"material\": 0}, {%s, \"material\": 1}]}],"
                    "\"accessors\": [{\"componentType\": 5126, \"type\": \"VEC3\", \"count\": 3},"
                    "{\"componentType\": 5126, \"type\": \"VEC2\", \"count\": 3}],"
                    "\"materials\": [{\"pbrMetallicRoughness\": {\"baseColorTexture\": {\"index\": 0}}},"
                    "{\"pbrMetallicRoughness\": {\"baseColorTexture\": {\"index\": 1}}}],"
                    "\"textures\": [{\"source\": 0}, {\"source\": 1}],"
                    "\"images\": [{\"uri\": \"a.png\"}, {\"uri\": \"./a.png\"}]}",
                    primitive, primitive));
    gf_model *model;
    assert_ok(gf_model_load(path, &model, &test_error));
    assert_int_equal(model->image_count, 1);
    gf_model_destroy(model);
}

static void heavy_real_scenes_are_accepted(void **state)
{
    static const char ten_minutes_in_4k[] = "\"size\": [3840, 2160], \"frames\": 36000,";
    accepts(scene_of(ten_minutes_in_4k,
                     running(2, forever("{\"type\": \"Waves3D\", \"duration\": 0.5, \"grid\": [500, 500]}"))));
    accepts(scene_of(ten_minutes_in_4k,
                     running(10000, forever("{\"type\": \"RotateBy\", \"duration\": 0.5, \"angle\": 90}"))));
    accepts(scene_of("\"size\": [1920, 1080],", running(500, waves)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_value_past_its_limit),
        cmocka_unit_test(too_many_and_too_deep),
        cmocka_unit_test(a_file_that_is_too_long),
        cmocka_unit_test(a_picture_that_claims_too_much),
        cmocka_unit_test(pictures_that_add_up),
        cmocka_unit_test(triangles_that_pile_up),
        cmocka_unit_test(labels_that_fill_a_trace),
        cmocka_unit_test(a_trace_that_unpacks_to_too_much),
        cmocka_unit_test(models_that_multiply),
        cmocka_unit_test(grids_that_multiply),
        cmocka_unit_test(scenes_that_go_on_and_on),
        cmocka_unit_test(actions_that_start_too_often),
        cmocka_unit_test(a_file_is_read_once_however_it_is_spelt),
        cmocka_unit_test(so_is_a_texture_of_a_model),
        cmocka_unit_test(heavy_real_scenes_are_accepted),
        cmocka_unit_test(a_large_flat_picture_is_decoded_in_the_end),
    };
    return cmocka_run_group_tests(tests, open_workshop, NULL);
}
