#include "support/test.h"

#include "cocos/scene/asset_cache.h"
#include "render/image/image.h"

#include <stdio.h>

enum { SIDE = 4 };

static const char *folder;

static const char *path_of(const char *name)
{
    return test_format("%s/%s", folder, name);
}

static void save(const char *name, int level)
{
    gf_image *image;
    assert_ok(gf_image_create(SIDE, SIDE, &image, &test_error));
    memset(gf_image_edit(image), level, gf_image_bytes(image));
    assert_ok(gf_image_save(image, path_of(name), NULL, &test_error));
    gf_image_destroy(image);
}

static gf_scene *load(gf_asset_cache *cache, const char *name, bool straight_alpha)
{
    char text[200];
    int size =
        snprintf(text, sizeof text, "{\"nodes\": [{\"type\": \"sprite\", \"image\": \"%s\", \"straight_alpha\": %s}]}",
                 name, straight_alpha ? "true" : "false");
    gf_scene *scene;
    assert_ok(gf_scene_parse(text, (size_t)size, path_of("scene.json"), NULL, &(gf_scene_extras){.asset_cache = cache},
                             &scene, &test_error));
    return scene;
}

static const gf_asset *art_of(const gf_scene *scene)
{
    size_t count;
    return gf_scene_assets(scene, &count);
}

static void only_the_same_bytes_are_shared(void **state)
{
    gf_asset_cache *cache;
    assert_ok(gf_asset_cache_create(GF_CACHED_PIXELS, &cache, &test_error));
    save("a.png", 128);
    save("copy.png", 128);
    gf_scene *first = load(cache, "a.png", false), *copy = load(cache, "copy.png", false);
    gf_scene *straight = load(cache, "a.png", true);
    save("a.png", 255);
    gf_scene *changed = load(cache, "a.png", false);
    gf_asset_cache_destroy(cache);

    assert_ptr_equal(art_of(copy)->texture, art_of(first)->texture);
    assert_int_equal(art_of(copy)->texture->pixels[0], 64);
    assert_ptr_equal(art_of(straight)->image, art_of(first)->image);
    assert_int_equal(art_of(straight)->texture->pixels[0], 128);
    assert_int_equal(art_of(changed)->texture->pixels[0], 255);
    gf_scene_destroy(first);
    gf_scene_destroy(copy);
    gf_scene_destroy(straight);
    gf_scene_destroy(changed);
}

static void the_picture_that_was_used_longest_ago_is_dropped(void **state)
{
    gf_asset_cache *cache;
    assert_ok(gf_asset_cache_create((uint64_t)2 * SIDE * SIDE, &cache, &test_error));
    save("a.png", 1);
    save("b.png", 2);
    save("c.png", 3);
    const char *const names[] = {"a.png", "b.png", "a.png", "c.png", "a.png", "b.png"};
    gf_scene *scenes[GF_COUNT(names)];
    for (size_t i = 0; i < GF_COUNT(names); i++)
        scenes[i] = load(cache, names[i], false);
    assert_ptr_equal(art_of(scenes[4])->image, art_of(scenes[0])->image);
    assert_ptr_not_equal(art_of(scenes[5])->image, art_of(scenes[1])->image);
    for (size_t i = 0; i < GF_COUNT(names); i++)
        gf_scene_destroy(scenes[i]);
    gf_asset_cache_destroy(cache);
}

static gf_scene *load_model(const gf_scene_extras *extras, const char *name, const char *more_keys)
{
    const char *text = test_format("{\"nodes\": [{\"type\": \"model\", \"file\": \"%s\"%s}]}", name, more_keys);
    gf_scene *scene;
    assert_ok(gf_scene_parse(text, strlen(text), path_of("scene.json"), NULL, extras, &scene, &test_error));
    return scene;
}

static void write_model(const char *into, int level)
{
    assert_exit(test_run("mkdir -p %s", path_of(into)), 0);
    test_write_text(path_of(into), "m.obj",
                    "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    test_write_text(path_of(into), "m.mtl", "newmtl m\nmap_Kd skin.png\n");
    save(test_format("%s/skin.png", into), level);
}

static void a_model_is_shared_only_while_all_its_files_are_the_same(void **state)
{
    gf_scene_extras extras = {0};
    assert_ok(gf_asset_cache_create(GF_CACHED_PIXELS, &extras.asset_cache, &test_error));
    write_model("one", 10);
    write_model("other", 127);
    gf_scene *scenes[5] = {load_model(&extras, "one/m.obj", "")};
    scenes[1] = load_model(&extras, "other/../one/m.obj", "");
    scenes[2] = load_model(&extras, "one/m.obj", ", \"texture\": null");
    scenes[3] = load_model(&extras, "other/m.obj", "");
    save("one/skin.png", 255);
    scenes[4] = load_model(&extras, "one/m.obj", "");
    gf_asset_cache_destroy(extras.asset_cache);

    assert_ptr_equal(art_of(scenes[1])->model, art_of(scenes[0])->model);
    assert_int_equal(art_of(scenes[2])->model->image_count, 0);
    assert_int_equal(art_of(scenes[3])->model->images[0]->pixels[0], 63);
    assert_int_equal(art_of(scenes[4])->model->images[0]->pixels[0], 255);
    for (size_t i = 0; i < GF_COUNT(scenes); i++)
        gf_scene_destroy(scenes[i]);
}

static void a_given_model_stands_in_only_for_one_that_is_loaded_alike(void **state)
{
    write_model("given", 10);
    gf_scene *first = load_model(NULL, "given/m.obj", "");
    gf_scene_extras extras = {.given = art_of(first), .given_count = 1};
    gf_scene *alike = load_model(&extras, "given/m.obj", ""),
             *bare = load_model(&extras, "given/m.obj", ", \"texture\": null");
    extras.toggled_rules = gf_rule_bit(GF_RULE_PREMULTIPLY_COLOR_PNG_ONLY);
    gf_scene *later = load_model(&extras, "given/m.obj", "");
    assert_ptr_equal(art_of(alike)->model, art_of(first)->model);
    assert_ptr_not_equal(art_of(bare)->model, art_of(first)->model);
    assert_ptr_not_equal(art_of(later)->model, art_of(first)->model);
    gf_scene_destroy(first);
    gf_scene_destroy(alike);
    gf_scene_destroy(bare);
    gf_scene_destroy(later);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_same_bytes_are_shared),
        cmocka_unit_test(the_picture_that_was_used_longest_ago_is_dropped),
        cmocka_unit_test(a_model_is_shared_only_while_all_its_files_are_the_same),
        cmocka_unit_test(a_given_model_stands_in_only_for_one_that_is_loaded_alike),
    };
    folder = test_folder();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
