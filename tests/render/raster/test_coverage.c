/* Meshes leave no crack and draw no pixel twice, and no triangle is too odd to be safe. */
#include "canvas.h"

#include <math.h>

/* Each fragment adds 1 to its pixel's red. */
static gf_draw_desc counting_draw(const gf_vec3 *corners, size_t count)
{
    gf_draw_desc draw = gf_draw_defaults();
    draw.vertex_count = count;
    draw.positions.data = corners;
    draw.color = (gf_color){1, 0, 0, 0};
    draw.blend = (gf_blend){GF_BLEND_ONE, GF_BLEND_ONE};
    return draw;
}

/* Destroys the list. */
static void assert_each_pixel_drawn(gf_draw_list *list, int times)
{
    for (gf_isa isa = GF_ISA_SCALAR; isa <= GF_ISA_NEON; isa++) {
        if (!gf_isa_available(isa))
            continue;
        gf_image *frame = test_render_with(isa, list);
        for (int i = 0; i < frame->width * frame->height; i++)
            if (frame->pixels[4 * i] != times)
                fail_msg("pixel %d,%d is drawn %d times", i % frame->width, i / frame->width, frame->pixels[4 * i]);
        gf_image_destroy(frame);
    }
    gf_draw_list_destroy(list);
}

enum { MOST_CELLS = 20 };

/* A jittered sheet, larger than the window, so that it is clipped on all sides. In half the cases its corners are on
 * pixel centres, which puts many more on its edges; in the rest each has a w of its own. */
static void check_mesh(uint32_t number)
{
    uint64_t random = number;
    bool on_centres = number % 2;
    int width = on_centres ? 128 : test_random_int(&random, 1, 200),
        height = on_centres ? 64 : test_random_int(&random, 1, 90);
    int cells = test_random_int(&random, 2, on_centres ? 8 : MOST_CELLS), side = cells + 1;
    gf_vec3 corners[(MOST_CELLS + 1) * (MOST_CELLS + 1)];
    uint32_t indices[MOST_CELLS * MOST_CELLS * 6];
    for (int i = 0; i < side * side; i++) {
        int column = i % side, row = i / side;
        float x = ((float)column + test_random_float(&random, -0.15f, 0.15f)) / (float)cells * 2.6f - 1.3f;
        float y = ((float)row + test_random_float(&random, -0.15f, 0.15f)) / (float)cells * 2.6f - 1.3f;
        float w = test_random_float(&random, 0.5f, 4);
        corners[i] = on_centres ? (gf_vec3){(floorf(x * 64) + 0.5f) / 64, (floorf(y * 32) + 0.5f) / 32, 1}
                                : (gf_vec3){x * w, y * w, w};
    }
    for (int cell = 0; cell < cells * cells; cell++) {
        const int cuts[3][6] = {
            {0, 1, side, 1, side + 1, side}, {0, 1, side + 1, 0, side + 1, side}, {0, side, 1, side, 1, side + 1}};
        const int *cut = cuts[test_random_int(&random, 0, 2)];
        for (int i = 0; i < 6; i++)
            indices[6 * cell + i] = (uint32_t)(cell / cells * side + cell % cells + cut[i]);
    }
    gf_draw_list *list = begin_list(width, height);
    gf_draw_desc draw = counting_draw(corners, (size_t)side * (size_t)side);
    draw.indices = indices;
    draw.index_count = 6 * (size_t)cells * (size_t)cells;
    draw.matrix.m[10] = draw.matrix.m[15] = 0;
    draw.matrix.m[11] = 1;
    add_draw(list, &draw);
    assert_each_pixel_drawn(list, 1);
}

static void random_meshes_are_watertight(void **state)
{
    test_cases(400, check_mesh);
}

static void assert_triangle_draws(gf_vec3 a, gf_vec3 b, gf_vec3 c, int times)
{
    /* Repeated, so that the vector kernels project it too. */
    enum { COPIES = 12 };
    gf_vec3 corners[COPIES][3];
    for (int i = 0; i < COPIES; i++)
        memcpy(corners[i], (gf_vec3[]){a, b, c}, sizeof corners[i]);
    gf_draw_list *list = begin_list(37, 21);
    gf_draw_desc draw = counting_draw(corners[0], 3 * (size_t)COPIES);
    add_draw(list, &draw);
    assert_each_pixel_drawn(list, times * COPIES);
}

static void a_huge_triangle_covers_the_window_once(void **state)
{
    for (int power = 2; power <= 16; power++) {
        float reach = (float)(1 << power);
        assert_triangle_draws((gf_vec3){-reach, -reach, 0}, (gf_vec3){reach, -reach, 0}, (gf_vec3){0, reach, 0}, 1);
    }
}

static void tiny_and_flat_triangles_draw_nothing(void **state)
{
    const gf_vec3 centre = {0, 0, 0};
    assert_triangle_draws(centre, centre, centre, 0);
    assert_triangle_draws(centre, (gf_vec3){1e-40f, 0, 0}, (gf_vec3){0, 1e-40f, 0}, 0);
    assert_triangle_draws((gf_vec3){-1, 0, 0}, centre, (gf_vec3){1, 0, 0}, 0);
    assert_triangle_draws((gf_vec3){-3e38f, 0, 0}, centre, (gf_vec3){3e38f, 0, 0}, 0);
}

static void a_triangle_with_a_non_finite_corner_is_dropped(void **state)
{
    static const float odd[] = {NAN, INFINITY, -INFINITY};
    for (int i = 0; i < 9 * 3; i++) {
        float numbers[9] = {-1, -1, 0, 1, -1, 0, 0, 1, 0};
        gf_vec3 corners[3];
        numbers[i % 9] = odd[i / 9];
        memcpy(corners, numbers, sizeof corners);
        assert_triangle_draws(corners[0], corners[1], corners[2], 0);
    }
}

static void more_draws_than_one_batch_takes_are_each_drawn_once(void **state)
{
    enum { WIDTH = 256, HEIGHT = 128 };
    gf_draw_list *list = begin_list(WIDTH, HEIGHT);
    static const gf_vec3 corners[] = {{0.1f, 0.1f, 0}, {1.2f, 0.1f, 0}, {0.1f, 1.2f, 0}};
    gf_draw_desc draw = counting_draw(corners, 3);
    draw.matrix = gf_mat4_ortho(WIDTH, HEIGHT, 1);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int column = i % WIDTH, row = i / WIDTH;
        draw.matrix.m[12] = (float)column * 2 / WIDTH - 1;
        draw.matrix.m[13] = (float)row * 2 / HEIGHT - 1;
        add_draw(list, &draw);
    }
    assert_each_pixel_drawn(list, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_meshes_are_watertight),
        cmocka_unit_test(a_huge_triangle_covers_the_window_once),
        cmocka_unit_test(tiny_and_flat_triangles_draw_nothing),
        cmocka_unit_test(a_triangle_with_a_non_finite_corner_is_dropped),
        cmocka_unit_test(more_draws_than_one_batch_takes_are_each_drawn_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
