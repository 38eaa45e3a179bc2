/* Vector kernels and threads must change no byte. */
#include "avx512_emulated.h"
#include "base/cpu.h"
#include "canvas.h"
#include "raster/raster.h"
#include "support/random_list.h"

typedef struct rival {
    const char *name;
    const gf_kernels *kernels;
    gf_raster *raster;
} rival;

/* They last for all the tests, so each list also meets whatever the ones before it left behind. */
static gf_raster *scalar;
static rival rivals[8];
static size_t rival_count;

static void add_rival(const char *name, const gf_kernels *kernels, int threads)
{
    rival *next = &rivals[rival_count++];
    *next = (rival){test_format("%s on %d threads", name, threads), kernels, NULL};
    assert_ok(gf_raster_create(kernels, threads, &next->raster, &test_error));
}

static int make_rivals(void **state)
{
    gf_isa best;
    assert_ok(gf_isa_resolve(GF_ISA_BEST, &best, &test_error));
    assert_ok(gf_raster_create(&gf_kernels_scalar, 1, &scalar, &test_error));
    for (gf_isa isa = GF_ISA_AVX2; isa <= GF_ISA_NEON; isa++)
        if (gf_isa_available(isa))
            add_rival(gf_isa_name(isa), gf_kernels_for(isa), 1);
    add_rival("emulated avx512", &test_kernels_avx512_emulated, 1);
    add_rival(gf_isa_name(best), gf_kernels_for(best), 2);
    add_rival(gf_isa_name(best), gf_kernels_for(best), 7);
    return 0;
}

static int destroy_rivals(void **state)
{
    gf_raster_destroy(scalar);
    for (size_t i = 0; i < rival_count; i++)
        gf_raster_destroy(rivals[i].raster);
    return 0;
}

static gf_image *draw_over_noise(gf_raster *raster, const gf_draw_list *list, uint64_t seed)
{
    gf_image *frame = test_random_image(&seed, gf_draw_list_width(list), gf_draw_list_height(list), false);
    assert_ok(gf_raster_draw(raster, list, frame, NULL, &test_error));
    return frame;
}

/* Destroys the list. */
static void assert_all_agree(gf_draw_list *list)
{
    gf_image *wanted = draw_over_noise(scalar, list, 0);
    for (size_t i = 0; i < rival_count; i++) {
        gf_image *got = draw_over_noise(rivals[i].raster, list, i + 1);
        if (memcmp(got->pixels, wanted->pixels, gf_image_bytes(got) + GF_IMAGE_SLACK) != 0) {
            int at = 0;
            while (got->pixels[at] == wanted->pixels[at])
                at++;
            fail_msg("%s gives %d, not %d, in channel %d of pixel %d,%d", rivals[i].name, got->pixels[at],
                     wanted->pixels[at], at % 4, at / 4 % got->width, at / 4 / got->width);
        }
        gf_image_destroy(got);
    }
    gf_image_destroy(wanted);
    gf_draw_list_destroy(list);
}

static void check_any_list(uint32_t number)
{
    assert_all_agree(test_random_list(number, TEST_LIST_ANY));
}

static void random_lists_give_the_scalar_bytes(void **state)
{
    test_cases(700, check_any_list);
}

static void check_wild_list(uint32_t number)
{
    assert_all_agree(test_random_list(number + 100000, TEST_LIST_WILD));
}

static void huge_tiny_and_non_finite_numbers_give_the_scalar_bytes(void **state)
{
    test_cases(500, check_wild_list);
}

static void check_projection(uint32_t number)
{
    gf_draw_list *list = test_random_list(number, TEST_LIST_WILD);
    const gf_pass *pass = &list->passes[list->pass_count - 1];
    gf_view view = gf_view_of(list, &pass->desc);
    for (size_t draw = 0; draw < list->draw_count; draw++) {
        gf_paint paint = gf_paint_of(&pass->desc, &list->draws[draw].desc, &(gf_texture){0});
        size_t count = paint.draw->vertex_count, step = gf_slots_per_vertex(&paint);
        gf_vertex_slot *wanted = gf_alloc(2 * count * step, sizeof *wanted), *got = wanted + count * step;
        assert_non_null(wanted);
        gf_kernels_scalar.project(&view, &paint, 0, count, wanted);
        for (size_t i = 0; i < rival_count; i++) {
            rivals[i].kernels->project(&view, &paint, 0, count, got);
            for (size_t slot = 0; slot < count * step; slot += step) {
                const gf_vertex *a = &wanted[slot].vertex, *b = &got[slot].vertex;
                assert_true(a->snapped_x == b->snapped_x && a->snapped_y == b->snapped_y);
                assert_true(a->snapped_x == GF_OUTSIDE ||
                            (a->x == b->x && a->y == b->y && a->z == b->z && a->q == b->q));
            }
        }
        gf_free(wanted);
    }
    gf_draw_list_destroy(list);
}

static void vertices_land_in_the_very_same_places(void **state)
{
    test_cases(200, check_projection);
}

/* Textured triangles anywhere in clip space, whose corners are at most `reach` from their first. */
static void add_scattered(gf_draw_list *list, uint64_t *random, size_t count, gf_vec2 reach, gf_depth_test depth_test)
{
    gf_vec3 *corners = gf_arena_alloc(&list->arena, 3 * count, sizeof *corners);
    assert_non_null(corners);
    for (size_t i = 0; i < 3 * count; i++) {
        gf_vec3 from = i % 3 ? corners[i - i % 3] : (gf_vec3){0, 0, 0};
        gf_vec2 most = i % 3 ? reach : (gf_vec2){1, 1};
        corners[i] = (gf_vec3){from.x + test_random_float(random, -most.x, most.x),
                               from.y + test_random_float(random, -most.y, most.y), test_random_float(random, -1, 1)};
    }
    gf_image *texture = test_random_image(random, 64, 64, false);
    gf_draw_desc draw = gf_draw_defaults();
    draw.vertex_count = 3 * count;
    draw.positions = draw.texcoords = (gf_attribute){corners, sizeof *corners};
    draw.texture = texture;
    draw.wrap_u = draw.wrap_v = GF_WRAP_REPEAT;
    draw.depth_test = depth_test;
    add_draw(list, &draw);
    gf_image_destroy(texture);
}

static void the_longest_windows_give_the_scalar_bytes(void **state)
{
    uint64_t random = 1;
    gf_draw_list *wide = begin_list(16384, 21), *tall = begin_list(19, 16384);
    add_scattered(wide, &random, 6, (gf_vec2){3, 3}, GF_DEPTH_LESS);
    add_scattered(tall, &random, 6, (gf_vec2){3, 3}, GF_DEPTH_LESS);
    assert_all_agree(wide);
    assert_all_agree(tall);
}

static void slivers_too_long_for_32_bits_give_the_scalar_bytes(void **state)
{
    /* Their boxes are just under, and well over, the most that the vector edges take. */
    static const gf_vec2 corners[] = {{-1, -1}, {-0.024f, 0.25f}, {-0.024f, 0.26f}, {-1, -1}, {1, 0.99f}, {1, 1}};
    gf_draw_list *list = begin_list(16384, 790);
    gf_draw_desc draw = gf_draw_defaults();
    draw.vertex_count = GF_COUNT(corners);
    draw.positions.data = corners;
    draw.position_size = 2;
    draw.alpha_cutoff = 1;
    add_draw(list, &draw);
    assert_all_agree(list);
}

/* The vector kernels find edges in floats, which come nearest to a wrong answer on the tallest triangles that they
 * take, where corners on a coarse lattice put many centres right on an edge. */
static void check_steep_edges(uint32_t number)
{
    enum { WIDTH = 128, HEIGHT = 512, CORNERS = 12 };
    uint64_t random = number;
    gf_draw_list *list = begin_list(WIDTH, HEIGHT);
    gf_vec2 corners[CORNERS];
    for (int i = 0; i < CORNERS; i++) {
        int column = test_random_int(&random, 0, 3) + 40 * (i / 3 % 2),
            row = i % 3 ? test_random_int(&random, 490, 499) : 1;
        float nudge = (float)test_random_int(&random, -1, 1) / 256;
        corners[i] = (gf_vec2){(float)(column + (i % 3 == 2) * 30) + 0.5f + nudge, (float)row + 0.5f};
    }
    gf_draw_desc draw = gf_draw_defaults();
    draw.vertex_count = CORNERS;
    draw.positions.data = corners;
    draw.position_size = 2;
    draw.matrix = gf_mat4_ortho(WIDTH, HEIGHT, 1);
    draw.color = (gf_color){10, 20, 30, 0};
    draw.depth_test = GF_DEPTH_LESS_EQUAL;
    add_draw(list, &draw);
    assert_all_agree(list);
}

static void steep_edges_give_the_scalar_bytes(void **state)
{
    test_cases(40, check_steep_edges);
}

/* Its rows are streamed past the cache, except where they are translucent. */
static void a_big_aligned_sprite_gives_the_scalar_bytes(void **state)
{
    enum { WIDTH = 1204, HEIGHT = 900 };
    uint64_t random = 3;
    gf_image *texture = test_random_image(&random, WIDTH, HEIGHT, true);
    for (int row = 0; row < HEIGHT; row += 2)
        gf_image_at(texture, test_random_int(&random, 0, WIDTH - 1), row)[3] = 254;
    gf_draw_list *list = begin_list(WIDTH + 8, HEIGHT);
    gf_draw_desc draw = whole_quad(list, 0);
    draw.matrix.m[0] = WIDTH / (WIDTH + 8.0f);
    draw.matrix.m[12] = 2 / (WIDTH + 8.0f);
    draw.blend.destination = GF_BLEND_ONE_MINUS_SRC_ALPHA;
    draw.texture = texture;
    add_draw(list, &draw);
    gf_image_destroy(texture);
    assert_all_agree(list);
}

static void more_triangles_than_one_sweep_takes_give_the_scalar_bytes(void **state)
{
    uint64_t random = 2;
    gf_draw_list *list = begin_list(1500, 40);
    add_scattered(list, &random, 270000, (gf_vec2){0.002f, 0.06f}, GF_DEPTH_LESS_EQUAL);
    add_scattered(list, &random, 5000, (gf_vec2){0.01f, 0.2f}, GF_DEPTH_LESS);
    assert_all_agree(list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_lists_give_the_scalar_bytes),
        cmocka_unit_test(huge_tiny_and_non_finite_numbers_give_the_scalar_bytes),
        cmocka_unit_test(vertices_land_in_the_very_same_places),
        cmocka_unit_test(the_longest_windows_give_the_scalar_bytes),
        cmocka_unit_test(slivers_too_long_for_32_bits_give_the_scalar_bytes),
        cmocka_unit_test(steep_edges_give_the_scalar_bytes),
        cmocka_unit_test(a_big_aligned_sprite_gives_the_scalar_bytes),
        cmocka_unit_test(more_triangles_than_one_sweep_takes_give_the_scalar_bytes),
    };
    return cmocka_run_group_tests(tests, make_rivals, destroy_rivals);
}
