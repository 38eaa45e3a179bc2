#include "support/test.h"

#include <goldframe/golden.h>
#include <goldframe/scene.h>

#include "cocos/import/atlas.h"
#include "file/codec/picture.h"
#include "file/codec/png/apng.h"
#include "file/io/file.h"
#include "file/json/json.h"
#include "oracle/compare/compare_files.h"
#include "support/failing_memory.h"
#include "support/pictures.h"

static const char *path;
static gf_image *picture;

static gf_status read_and_change_json(gf_error *error)
{
    gf_arena arena = {0};
    gf_json *root;
    gf_status status = gf_json_load(&arena, "tests/fuzz/seeds/scene.json", 9999, &root, error);
    if (status == GF_OK)
        status = gf_json_copy(&arena, root, &root, error);
    for (int i = 0; i < 30 && status == GF_OK; i++)
        status = gf_json_pointer_set(&arena, root, "/nodes/-", gf_json_of_bool(true), error);
    gf_arena_free(&arena);
    return status;
}

static gf_status load_sheet(gf_error *error)
{
    gf_arena arena = {0};
    gf_atlas atlas;
    const char *found;
    gf_status status = gf_path_resolve(&arena, "golden", "IMAGES\\Sheet.plist", &found, error);
    if (status == GF_OK)
        status = gf_atlas_load(&arena, found, &atlas, error);
    gf_arena_free(&arena);
    return status;
}

static void text_files_survive(void **state)
{
    test_each_allocation(read_and_change_json);
    test_each_allocation(load_sheet);
}

static gf_status save_and_compare(gf_error *error)
{
    gf_save_options options = gf_save_options_defaults();
    options.alpha = GF_SAVE_ALPHA_OPAQUE;
    GF_TRY(gf_image_save(picture, path, &options, error));
    gf_file_comparison comparison;
    return gf_compare_files(path, "golden/images/balloon-palette.png", (gf_compare_limits){0}, &comparison, NULL,
                            error);
}

static gf_status animate(gf_error *error)
{
    gf_apng *apng;
    GF_TRY(gf_apng_begin(path, 1, 60, GF_SAVE_ALPHA_KEEP, &apng, error));
    gf_status status = test_apng_add(apng, picture, error);
    if (status == GF_OK)
        return gf_apng_commit(apng, error);
    gf_apng_abandon(apng);
    return status;
}

static gf_status fail_then_update_golden(gf_error *error)
{
    picture->pixels[0]++;
    unsetenv("GOLDFRAME_UPDATE");
    gf_status status = gf_image_check_golden(picture, path, NULL, error);
    setenv("GOLDFRAME_UPDATE", "1", 1);
    return status == GF_ERROR_MISMATCH ? gf_image_check_golden(picture, path, NULL, error) : status;
}

static void pictures_survive(void **state)
{
    const char *folder = test_folder(), *names[] = {"a.bmp", "a.tga", "a.jpg", "a.png"};
    picture = test_picture(9, 70, 1);
    for (size_t i = 0; i < GF_COUNT(names); i++) {
        path = test_format("%s/%s", folder, names[i]);
        test_each_allocation(save_and_compare);
    }
    test_each_allocation(animate);
    memset(picture->pixels, 0, gf_image_bytes(picture));
    test_each_allocation(save_and_compare);
    test_each_allocation(fail_then_update_golden);
    assert_string_equal(test_run("cd '%s' && ls -A | grep tmp", folder).out, "");
    gf_image_destroy(picture);
}

static const char *vast_scene;

/* Its picture is large, so the load is rehearsed, which finds the limit. */
static gf_status refuse_vast_scene(gf_error *error)
{
    gf_scene *scene;
    gf_status status = gf_scene_load(vast_scene, NULL, &scene, error);
    assert_null(scene);
    return status == GF_ERROR_LIMIT ? GF_OK : status;
}

static void a_rehearsed_load(void **state)
{
    const char *place = test_folder();
    test_write_hollow_png(place, "vast.png", 8192);
    vast_scene = test_write_text(place, "scene.json",
                                 "{\"size\": [8192, 8192], \"frames\": 100000, "
                                 "\"nodes\": [{\"type\": \"sprite\", \"image\": \"vast.png\"}]}");
    test_each_allocation(refuse_vast_scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rehearsed_load),
        cmocka_unit_test(text_files_survive),
        cmocka_unit_test(pictures_survive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
