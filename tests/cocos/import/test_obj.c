#include "support/models.h"

#include "render/image/image.h"

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0.25\n"

static const char *folder;

static gf_status try_obj(const char *text, gf_model **out)
{
    return gf_model_load(test_write_text(folder, "m.obj", text), out, &test_error);
}

static gf_model *obj(const char *text)
{
    gf_model *model;
    assert_ok(try_obj(text, &model));
    return model;
}

static void faces_are_fans_that_share_their_vertices(void **state)
{
    gf_model *model = obj(SQUARE "f 1/1 2/2 3/2 4/1\nf 1/2 2/2 3/2");
    const gf_mesh *mesh = model->parts[0].mesh;
    assert_true(mesh->vertex_count == 5 && mesh->index_count == 9 && !mesh->normals);
    assert_memory_equal(mesh->indices, ((uint32_t[]){0, 1, 2, 0, 2, 3, 4, 1, 2}), 9 * sizeof(uint32_t));
    assert_true(mesh->texcoords[1].x == 1 && mesh->texcoords[1].y == 0.75f);
    gf_model_destroy(model);
}

static void other_spellings_give_the_same_model(void **state)
{
    const char *const texts[] = {SQUARE "f -4/-2 -3/-1 -2/-1", "f 1/1 2/2 3/2\n" SQUARE,
                                 SQUARE "s off\nl 1 2\n\tf\t1/1  2/2 \\\n3/2 # last \n",
                                 "\xEF\xBB\xBF# \xFF\\\r\nv 0 0 0 1\r\nv 1e0 0 0 .5 .5 .5\r\nv +1 1. 0\r\nvt 0 0 "
                                 "0\r\nvt 1 .25\r\nf 1/1/ 2/2/ 3/2/\r\n"};
    gf_model *plain = obj(SQUARE "f 1/1 2/2 3/2\n");
    for (size_t i = 0; i < GF_COUNT(texts); i++) {
        gf_model *other = obj(texts[i]);
        assert_true(test_same_model(plain, other));
        gf_model_destroy(other);
    }
    gf_model_destroy(plain);
}

static void each_group_has_its_name_and_its_texture(void **state)
{
    assert_exit(test_run("cp golden/formats/badge.png '%s/a b.png' && cp golden/images/fish.png %s", folder, folder),
                0);
    test_write_text(folder, "one lib.mtl", "newmtl Material #1\nKd 1 0 0\nmap_Kd a b.png \nnewmtl bare\n");
    test_write_text(folder, "two.mtl", "newmtl Material #2\r\n\tmap_Kd .\\fish.png\r\n");
    gf_model *model =
        obj("mtllib one lib.mtl two.mtl\n" SQUARE "f 1/1 2/2 3/2\no fin\nusemtl Material #2\nf 1/1 2/2 3/2\n"
            "usemtl bare\nf 1/1 2/2 3/2\ng \xC4\nusemtl Material #1\nf 1/1 2/2 3/2\n");
    const gf_part *parts = model->parts;
    assert_int_equal(model->part_count, 4);
    assert_string_equal(test_format("%s,%s,%s,%s", parts[0].name, parts[1].name, parts[2].name, parts[3].name),
                        ",fin,fin,?");
    assert_true(parts[3].material.texture->width == 32 && parts[0].material.texture == parts[3].material.texture);
    assert_true(parts[1].material.texture->width != 32 && !parts[2].material.texture);
    assert_true(parts[0].material.wrap_u == GF_WRAP_CLAMP && parts[0].material.color.y == 1);
    test_exercise_model(model);
    gf_model_destroy(model);
}

static void faults_have_their_line(void **state)
{
    test_write_text(folder, "options.mtl", "newmtl a\nmap_Kd -s 2 2 2 a.png\n");
    test_write_text(folder, "empty.mtl", "");
    const char *const bad[][2] = {{"mtllib empty.mtl", "line 1: empty.mtl is empty"},
                                  {"v 0,5 0 0", "line 1: v takes numbers"},
                                  {"\nv 1 2", "line 2: v needs 3 numbers"},
                                  {SQUARE, "no face"},
                                  {SQUARE "f 1 2", "line 7: a face needs 3 corners"},
                                  {SQUARE "f 1 2 5\nf 1 2 3", "line 7: a corner names v 5, but there are 4"},
                                  {SQUARE "f 1 2 0", "line 7: a corner names no v"},
                                  {SQUARE "f 1/1 2/1 3/-3", "line 7: a corner names no vt"},
                                  {SQUARE "f 1 2 99999999999999999999", "line 7: a corner is like"},
                                  {SQUARE "f 1/1 2/1 3", "line 7: only some corners"},
                                  {SQUARE "surf 0 1", "line 7: \"surf\" is no statement"},
                                  {"mtllib options.mtl", "options.mtl: line 2: map_Kd has options"},
                                  {"version https://git-lfs.github.com/spec/v1", "Git LFS pointer"}};
    gf_model *model;
    for (size_t i = 0; i < GF_COUNT(bad); i++)
        assert_fails(try_obj(bad[i][0], &model), GF_ERROR_FORMAT, bad[i][1]);
    assert_fails(try_obj("mtllib gone.mtl\n", &model), GF_ERROR_IO, "gone.mtl");
}

int main(void)
{
    folder = test_folder();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faces_are_fans_that_share_their_vertices),
        cmocka_unit_test(other_spellings_give_the_same_model),
        cmocka_unit_test(each_group_has_its_name_and_its_texture),
        cmocka_unit_test(faults_have_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
