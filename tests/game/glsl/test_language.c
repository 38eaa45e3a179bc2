/* What shaders compute. Those in shaders/ check themselves, and give the line that fails. */
#include "game/glsl/shade.h"

#include "base/limits.h"
#include "file/io/file.h"

static void check_lines(const char *path, const gf_shader *shader, const uint32_t *uniforms, gf_isa isa)
{
    shaded result = shade(shader, uniforms, isa, UINT64_MAX);
    assert_true(result.ended);
    for (int i = 0; i < GF_SHADER_LANES; i++)
        if (result.red.f[i] != 0)
            fail_msg("%s:%g fails in lane %d, %s", path, result.red.f[i], i, uniforms ? "as linked" : "specialised");
}

static void the_shaders_pass_their_own_checks(void **state)
{
    gf_arena arena = {0};
    gf_folder_listing files;
    assert_ok(gf_folder_list(&arena, "tests/game/glsl/shaders", &files, &test_error));
    assert_true(files.count >= 5);
    for (size_t i = 0; i < files.count; i++) {
        const char *path = files.entries[i].path;
        gf_glsl_program *program = link_program(NULL, test_read(path, NULL));
        set_float(program, "one", 1);
        gf_shader *special = specialize(program);
        check_lines(path, program->fragment, program->initial_words, GF_ISA_SCALAR);
        check_lines(path, program->fragment, program->initial_words, GF_ISA_BEST);
        check_lines(path, special, NULL, GF_ISA_BEST);
        gf_shader_release(special);
        gf_glsl_program_free(program);
    }
    gf_arena_free(&arena);
}

static shaded shade_main(const char *body, uint64_t lanes)
{
    gf_glsl_program *program = link_program(NULL, test_format("varying float lane; void main() { %s }", body));
    shaded result = shade(program->fragment, program->initial_words, GF_ISA_BEST, lanes);
    gf_glsl_program_free(program);
    return result;
}

static void a_loop_ends_at_the_limit_in_the_lanes_that_run(void **state)
{
    const char *count =
        test_format("float x = 0.; while (x < %d. + lane) x++; gl_FragColor = vec4(x);", GF_MAX_SHADER_LOOPS);
    assert_true(shade_main(count, 1).ended);
    assert_true(shade_main(count, 1).red.f[0] == GF_MAX_SHADER_LOOPS);
    assert_false(shade_main(count, 2).ended);

    /* Lanes that take their turns in different loops do not add up. */
    assert_true(shade_main("float x = 0.; if (lane < 1.) while (x < 6e4) x++; else while (x > -6e4) x--;"
                           "gl_FragColor = vec4(x);",
                           3)
                    .ended);
}

static void discard_ends_a_lane_and_its_loops(void **state)
{
    shaded result = shade_main("if (lane < 4.) discard; float x = lane;"
                               "while (x != 4.) { x--; if (x == 60.) discard; } gl_FragColor = vec4(x);",
                               UINT64_MAX);
    assert_true(result.ended);
    assert_int_equal(result.lanes, UINT64_MAX >> 7 << 4);
    assert_true(result.red.f[60] == 4);
}

static void a_pixel_depends_on_no_other_quad(void **state)
{
    static const char body[] = "float x = lane; if (mod(lane, 2.) == 0. || lane > 40.) { if (mod(lane, 2.) == 1.) {"
                               "if (lane > 0.) x = sin(x) * cos(x); } x = dFdx(x); } gl_FragColor = vec4(x);";
    assert_int_equal(shade_main(body, 0x33).red.u[0], shade_main(body, UINT64_MAX).red.u[0]);
}

static void several_objects_make_one_stage(void **state)
{
    const char *objects[] = {"#define X 1.0\nstruct s { float a; }; float shared[]; float twice(s x);"
                             "void main() { shared[1] = X; gl_FragColor = vec4(twice(s(sign(3.0)))); }",
                             "#ifndef X\nstruct s { float a; }; float shared[3]; float sign(float x) { return 5.0; }"
                             "float twice(s y) { return 2.0 * y.a + shared[1] + sign(0.0); }\n#endif"};
    gf_glsl_program *program;
    assert_ok(gf_glsl_link(&(gf_glsl_sources){.fragment = objects, .fragment_count = 2}, &program, &test_error));
    assert_true(shade(program->fragment, NULL, GF_ISA_BEST, 1).red.f[0] == 8);
    gf_glsl_program_free(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shaders_pass_their_own_checks),
        cmocka_unit_test(a_loop_ends_at_the_limit_in_the_lanes_that_run),
        cmocka_unit_test(discard_ends_a_lane_and_its_loops),
        cmocka_unit_test(a_pixel_depends_on_no_other_quad),
        cmocka_unit_test(several_objects_make_one_stage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
