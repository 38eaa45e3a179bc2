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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_same_bytes_are_shared),
        cmocka_unit_test(the_picture_that_was_used_longest_ago_is_dropped),
    };
    folder = test_folder();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
