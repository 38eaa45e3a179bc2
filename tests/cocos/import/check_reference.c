/* Third parties' models, from the folder that $MODELS names: its recorded cases, and each bundle played by itself. */
#include "support/models.h"

#include <glob.h>

static void for_each(const char *pattern, void (*check)(const char *path))
{
    glob_t found;
    if (glob(test_format("%s/%s", getenv("MODELS"), pattern), 0, NULL, &found) != 0)
        fail_msg("nothing in $MODELS matches %s", pattern);
    for (size_t i = 0; i < found.gl_pathc; i++)
        check(found.gl_pathv[i]);
    globfree(&found);
}

static const char *render(const char *scene, const char *environment, const char *flags)
{
    const char *folder = test_folder();
    assert_exit(test_run("%s goldframe render '%s' --frames capture %s -o %s", environment, scene, flags, folder), 0);
    return folder;
}

static void check_gl(const char *scene)
{
    const char *const environments[] = {"", "GOLDFRAME_GL_SKINNING=shader"};
    for (size_t i = 0; i < GF_COUNT(environments); i++) {
        test_output verdict =
            test_run("goldframe verify '%s' %s", scene, render(scene, environments[i], "--backend gl"));
        if (verdict.status != 0)
            fail_msg("%s %s\n%s%s", environments[i], scene, verdict.out, verdict.err);
    }
}

static void gl_passes_verify_whoever_skins(void **state)
{
    for_each("*/scene.json", check_gl);
    for_each("files/c3/*.c3?", check_gl);
}

static void check_same_bytes(const char *scene)
{
    const char *const names[] = {[GF_ISA_AVX2] = "avx2", [GF_ISA_AVX512] = "avx512", [GF_ISA_NEON] = "neon"};
    const char *plain = render(scene, "", "--isa scalar --threads 1");
    assert_exit(test_run("goldframe diff %s %s", plain, render(scene, "", "--threads 7")), 0);
    for (int isa = GF_ISA_AVX2; isa <= GF_ISA_NEON; isa++) {
        const char *flags = test_format("--isa %s --threads 2", names[isa]);
        if (gf_isa_available((gf_isa)isa))
            assert_exit(test_run("goldframe diff %s %s", plain, render(scene, "", flags)), 0);
    }
}

static void instruction_sets_and_threads_change_no_byte(void **state)
{
    for_each("*/scene.json", check_same_bytes);
    for_each("files/c3/*.c3?", check_same_bytes);
}

/* The orc is some 20 units tall. The text rounds key times to six decimals, which alone moves its hands by 2e-4. */
static void the_orc_poses_alike_from_text_and_from_binary(void **state)
{
    gf_model *text = test_model_file(test_format("%s/files/c3/orc.c3t", getenv("MODELS")));
    gf_model *binary = test_model_file(test_format("%s/files/c3/orc.c3b", getenv("MODELS")));
    assert_true(text->vertex_count == 813 && binary->vertex_count == 813);
    for (int step = 0; step <= 10; step++) {
        gf_pose *a = test_pose_at(gf_model_retain(text), 0.31f * (float)step);
        gf_pose *b = test_pose_at(gf_model_retain(binary), 0.31f * (float)step);
        for (size_t v = 0; v < text->vertex_count; v++)
            test_near(gf_pose_vertices(a, NULL)[v], gf_pose_vertices(b, NULL)[v], 5e-4f, __FILE__, __LINE__);
        gf_pose_destroy(a);
        gf_pose_destroy(b);
    }
    gf_model_destroy(text);
    gf_model_destroy(binary);
}

static void check_cut_short(const char *path)
{
    size_t size;
    const char *data = test_read(path, &size);
    test_output output = test_run("goldframe info --no-textures %s", test_write(test_folder(), "cut", data, size / 2));
    assert_exit(output, 2);
    assert_contains(output.err, "cut: byte ");
}

static void half_a_binary_file_gets_exit_2_and_a_place(void **state)
{
    for_each("files/*.glb", check_cut_short);
    for_each("files/c3/*.c3b", check_cut_short);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gl_passes_verify_whoever_skins),
        cmocka_unit_test(instruction_sets_and_threads_change_no_byte),
        cmocka_unit_test(the_orc_poses_alike_from_text_and_from_binary),
        cmocka_unit_test(half_a_binary_file_gets_exit_2_and_a_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
