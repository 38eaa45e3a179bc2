#include <goldframe/verify.h>

#include "render/gl/context.h"
#include "render/renderer.h"
#include "support/cases.h"
#include "support/drawing.h"
#include "support/pictures.h"
#include "support/random_list.h"
#include "support/test.h"

#include <math.h>
#include <pthread.h>

static const char *const libraries[] = {"OSMesa", "EGL"};
static gf_renderer *gl;
static gf_verifier *verifier;

static int set_up(void **state)
{
    gl = test_renderer(GF_BACKEND_GL);
    return gf_verifier_create(NULL, &verifier, NULL) != GF_OK;
}

static int tear_down(void **state)
{
    gf_renderer_destroy(gl);
    gf_verifier_destroy(verifier);
    return unsetenv("GOLDFRAME_GL");
}

static gf_status draw_and_judge(const gf_draw_list *drawn, const gf_draw_list *expected)
{
    gf_image *frame = test_draw_list(gl, drawn);
    gf_status status = gf_verifier_judge(verifier, expected, frame, NULL, &test_error);
    gf_image_destroy(frame);
    return status;
}

static void check_random_list(uint32_t number)
{
    gf_draw_list *list = test_random_list(number, TEST_LIST_ANY);
    assert_ok(draw_and_judge(list, list));
    gf_draw_list_destroy(list);
}

static void each_library_draws_all_of_a_draw_list(void **state)
{
    for (size_t i = 0; i < GF_COUNT(libraries); i++) {
        gf_renderer_destroy(gl);
        setenv("GOLDFRAME_GL", libraries[i], 1);
        gl = test_renderer(GF_BACKEND_GL);
        assert_contains(gf_renderer_name(gl), test_format("through %s", libraries[i]));
        test_cases(30, check_random_list);
    }
}

static void a_triangle_with_a_corner_that_is_not_finite_is_dropped(void **state)
{
    const float wild[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < GF_COUNT(wild); i++) {
        gf_draw_list *list = test_begin_list(8, 8);
        gf_draw_desc draw = test_rectangle(list, (gf_rect){0, 0, 8, 8}, 0);
        ((gf_vec3 *)draw.positions.data)[3].x = wild[i];
        test_add_draw(list, &draw);
        gf_image *frame = test_draw_list(gl, list);
        assert_int_equal(*gf_image_at(frame, 0, 7), 255);
        assert_int_equal(*gf_image_at(frame, 7, 0), 0);
        gf_image_destroy(frame);
        gf_draw_list_destroy(list);
    }
}

static void data_is_uploaded_anew_unless_it_is_promised_static(void **state)
{
    gf_draw_list *list = test_begin_list(16, 16);
    gf_draw_desc draw = test_rectangle(list, (gf_rect){0, 0, 8, 8}, 0);
    gf_image *texture = test_picture(8, 8, 1);
    float *left = (float *)draw.positions.data;
    draw.texture = texture;
    test_add_draw(list, &draw);
    for (gf_gl_static promise = GF_GL_STATIC_NOTHING; promise <= GF_GL_STATIC_EVERYTHING; promise++) {
        gf_gl_set_static(gf_renderer_gl(gl), promise);
        assert_ok(gf_gl_draw(gf_renderer_gl(gl), list, NULL, &test_error));
        *left -= 3;
        assert_int_equal(draw_and_judge(list, list) == GF_OK, promise != GF_GL_STATIC_EVERYTHING);
        *left += 3;
        gf_image_at(texture, 4, 4)[0] ^= 128;
        assert_int_equal(draw_and_judge(list, list) == GF_OK, promise == GF_GL_STATIC_NOTHING);
        gf_image_at(texture, 4, 4)[0] ^= 128;
        gf_gl_set_static(gf_renderer_gl(gl), GF_GL_STATIC_NOTHING);
        assert_ok(draw_and_judge(list, list));
    }
    gf_image_destroy(texture);
    gf_draw_list_destroy(list);
}

static void skin_with(const char *choice)
{
    gf_renderer_destroy(gl);
    setenv("GOLDFRAME_GL_SKINNING", choice, 1);
    gl = test_renderer(GF_BACKEND_GL);
    unsetenv("GOLDFRAME_GL_SKINNING");
}

/* Enough of each to fill more than one row of the textures that hold them. */
enum { BONES = 1100, INFLUENCES = 7, SKINNED_VERTICES = 603 };

static void the_shader_skins_with_any_number_of_bones_and_influences(void **state)
{
    static gf_mat4 palette[BONES];
    static gf_vec3 bind[SKINNED_VERTICES], posed[SKINNED_VERTICES];
    static uint32_t joints[SKINNED_VERTICES * INFLUENCES];
    static float weights[SKINNED_VERTICES * INFLUENCES];
    uint64_t random = 5;
    for (int i = 0; i < BONES; i++) {
        palette[i] = gf_mat4_translation(test_random_float(&random, -20, 20), (float)(i % 7), 0);
        palette[i].m[1] = test_random_float(&random, -0.3f, 0.3f);
    }
    for (int v = 0; v < SKINNED_VERTICES; v++) {
        int x = v / 3 % 15 * 8, y = v / 45 * 6 + v % 3 * 3;
        bind[v] = (gf_vec3){(float)x, (float)y, 0};
        for (int i = v * INFLUENCES; i < (v + 1) * INFLUENCES; i++) {
            joints[i] = test_random(&random) % BONES;
            weights[i] = (float)(i % INFLUENCES + 1) / 28;
            gf_vec4 moved = gf_mat4_apply(&palette[joints[i]], bind[v]);
            posed[v] = (gf_vec3){posed[v].x + weights[i] * moved.x, posed[v].y + weights[i] * moved.y, 0};
        }
    }
    gf_draw_list *list = test_begin_list(120, 90);
    gf_draw_desc draw = test_rectangle(list, (gf_rect){0}, 0);
    gf_draw_origin origin = {GF_DRAW_MODEL, .skin = {INFLUENCES, BONES, bind, joints, weights, palette, NULL}};
    draw.vertex_count = SKINNED_VERTICES;
    draw.positions.data = posed;
    draw.texcoords.data = draw.indices = NULL;
    assert_ok(gf_draw_list_add_with_origin(list, &draw, &origin, &test_error));
    skin_with("shader");
    assert_ok(draw_and_judge(list, list));

    palette[joints[SKINNED_VERTICES * INFLUENCES - 1]].m[12] += 40;
    assert_int_equal(draw_and_judge(list, list), GF_ERROR_MISMATCH);
    skin_with("cpu");
    assert_ok(draw_and_judge(list, list));
    gf_draw_list_destroy(list);
}

typedef struct job {
    const gf_draw_list *list;
    gf_image *frame;
    gf_status status;
} job;

static void *draw_on_own_context(void *argument)
{
    job *work = argument;
    gf_gl *own;
    work->status = gf_gl_create(&own, NULL);
    for (int i = 0; i < 5 && work->status == GF_OK; i++)
        work->status = gf_gl_draw(own, work->list, work->frame, NULL);
    gf_gl_destroy(own);
    return NULL;
}

static void renderers_work_side_by_side(void **state)
{
    enum { THREADS = 3 };
    for (size_t library = 0; library < GF_COUNT(libraries); library++) {
        pthread_t threads[THREADS];
        job jobs[THREADS];
        setenv("GOLDFRAME_GL", libraries[library], 1);
        for (uint32_t i = 0; i < THREADS; i++) {
            jobs[i].list = test_random_list(i, TEST_LIST_ANY);
            jobs[i].frame = test_picture(gf_draw_list_width(jobs[i].list), gf_draw_list_height(jobs[i].list), i);
            assert_int_equal(pthread_create(&threads[i], NULL, draw_on_own_context, &jobs[i]), 0);
        }
        for (int i = 0; i < THREADS; i++) {
            pthread_join(threads[i], NULL);
            assert_int_equal(jobs[i].status, GF_OK);
            assert_ok(gf_verifier_judge(verifier, jobs[i].list, jobs[i].frame, NULL, &test_error));
            gf_image_destroy(jobs[i].frame);
            gf_draw_list_destroy((gf_draw_list *)jobs[i].list);
        }
    }
}

static void a_hosts_context_stays_current(void **state)
{
    enum { GL_VIEWPORT = 0x0BA2 };
    for (size_t i = 0; i < 4; i++) {
        gf_gl_context host;
        gf_gl_api api;
        int viewport[4] = {0};
        setenv("GOLDFRAME_GL", libraries[i / 2], 1);
        assert_ok(gf_gl_context_open(&host, &api, &test_error));
        api.Viewport(1, 2, 3, 4);
        setenv("GOLDFRAME_GL", libraries[i % 2], 1);
        gf_renderer *guest = test_renderer(GF_BACKEND_GL);
        gf_draw_list *list = test_begin_list(9, 9);
        gf_image_destroy(test_draw_list(guest, list));
        gf_draw_list_destroy(list);
        gf_renderer_destroy(guest);
        api.GetIntegerv(GL_VIEWPORT, viewport);
        assert_memory_equal(viewport, ((int[]){1, 2, 3, 4}), sizeof viewport);
        host.provider->make_current(&host, false);
        gf_gl_context_close(&host);
    }
}

static void a_missing_library_is_named_with_its_package(void **state)
{
    const char *folder = test_folder(), *check = "goldframe check golden/effect-waves3d";
    test_write_text(folder, "libOSMesa.so.8", "");
    test_write_text(folder, "libOSMesa.so.6", "");
    test_output fallen_back = test_run("LD_LIBRARY_PATH=%s %s --backend gl", folder, check);
    assert_exit(fallen_back, 0);
    assert_contains(fallen_back.out, "through EGL");
    assert_exit(test_run("GOLDFRAME_GL=osmesa LD_LIBRARY_PATH=%s %s --backend gl", folder, check), 3);

    test_write_text(folder, "libEGL.so.1", "");
    test_output neither = test_run("LD_LIBRARY_PATH=%s %s --backend gl", folder, check);
    assert_exit(neither, 3);
    assert_contains(neither.err, "install libosmesa6, or libegl1");
    assert_exit(test_run("LD_LIBRARY_PATH=%s %s", folder, check), 0);
    assert_exit(test_run("GOLDFRAME_GL=vulkan %s --backend gl", check), 2);
}

static void a_driver_that_osmesa_lacks_is_not_asked_of_it(void **state)
{
    test_output output = test_run("GOLDFRAME_GL=osmesa GALLIUM_DRIVER=d3d12 goldframe check --backend gl");
    assert_exit(output, 3);
    assert_contains(output.err, "GALLIUM_DRIVER is \"d3d12\"");
}

/* Beams across a large window: thin ones, and broad ones from which clipping cuts a sliver. */
static void gradients_that_were_found_in_floats_are_conformant(void **state)
{
    const char *folder = test_folder();
    uint64_t random = 1;
    gf_image *noise = test_random_image(&random, 1400, 1, true);
    test_save_picture(folder, "noise.png", noise);
    gf_image_destroy(noise);
    for (int clipped = 0; clipped < 2; clipped++) {
        const char *beams = "";
        for (int i = 0; i < 24; i++)
            beams = test_format("%s{\"type\": \"sprite\", \"image\": \"noise.png\", \"anchor\": [0, 0], "
                                "\"position\": [%g, %d], \"rotation\": %g, \"scale\": [1, %g]},",
                                beams, clipped ? -1 - 0.7 * i : 9, 720 + 11 * i, 29 - 0.31 * i, clipped ? 9 : 0.5);
        test_write_text(folder, "scene.json", test_format("{\"size\": [1400, 1000], \"nodes\": [%s]}", beams));
        assert_exit(test_run_in(folder, "GALLIUM_DRIVER=softpipe goldframe render scene.json --backend gl -o drawn && "
                                        "goldframe verify scene.json drawn"),
                    0);
    }
    assert_exit(test_run_in(folder, "goldframe verify scene.json drawn --set /nodes/23/scale=[1.0002,9]"), 1);
}

/* The command carries its shaders as text, so a copy of it can be given a fault without any hook in the product. */
static void a_fault_planted_in_a_shader_fails_the_check(void **state)
{
    const char right[] = "texture(image, PLACE).rgba", wrong[] = "texture(image, PLACE).rrba", *folder = test_folder();
    size_t size, planted = 0;
    char *program = (char *)test_read(test_format("%s/goldframe", getenv("GOLDFRAME_BUILD")), &size);
    for (size_t at = 0; at + strlen(right) <= size; at++)
        if (memcmp(program + at, right, strlen(right)) == 0) {
            memcpy(program + at, wrong, sizeof wrong - 1);
            planted++;
        }
    assert_true(planted > 0);
    const char *copy = test_write(folder, "goldframe", program, size);
    assert_exit(test_run("chmod +x %s && %s check golden/effect-waves3d", copy, copy), 0);
    assert_exit(test_run("goldframe check golden/effect-waves3d --backend gl"), 0);
    test_output faulty = test_run("%s check golden/effect-waves3d --backend gl", copy);
    assert_exit(faulty, 1);
    assert_contains(faulty.out, "no conformant renderer");
}

#define WITH_GL(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_GL(each_library_draws_all_of_a_draw_list),
        WITH_GL(a_triangle_with_a_corner_that_is_not_finite_is_dropped),
        WITH_GL(data_is_uploaded_anew_unless_it_is_promised_static),
        WITH_GL(the_shader_skins_with_any_number_of_bones_and_influences),
        WITH_GL(renderers_work_side_by_side),
        WITH_GL(a_hosts_context_stays_current),
        cmocka_unit_test(a_missing_library_is_named_with_its_package),
        cmocka_unit_test(a_driver_that_osmesa_lacks_is_not_asked_of_it),
        cmocka_unit_test(gradients_that_were_found_in_floats_are_conformant),
        cmocka_unit_test(a_fault_planted_in_a_shader_fails_the_check),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
