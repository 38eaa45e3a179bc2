/* Vector kernels and threads must change no byte. */
#include "avx512_emulated.h"
#include "base/cpu.h"
#include "canvas.h"
#include "render/raster/raster.h"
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

static void check_list_of_all_state(uint32_t number)
{
    assert_all_agree(test_random_list_of_all_state(number, number % 4 ? TEST_LIST_ANY : TEST_LIST_WILD));
}

static void scissors_stencils_masks_and_equations_give_the_scalar_bytes(void **state)
{
    test_cases(500, check_list_of_all_state);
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
        gf_draw_state state = gf_draw_state_of(&pass->desc, &list->draws[draw].desc, &(gf_texture){0});
        size_t count = state.draw->vertex_count, step = gf_slots_per_vertex(&state);
        gf_vertex_slot *wanted = gf_alloc(2 * count * step, sizeof *wanted), *got = wanted + count * step;
        assert_non_null(wanted);
        gf_kernels_scalar.project(&view, &state, 0, count, wanted);
        for (size_t i = 0; i < rival_count; i++) {
            rivals[i].kernels->project(&view, &state, 0, count, got);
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

static float any_of(uint64_t *random, const float *values, size_t count)
{
    return values[test_random_int(random, 0, (int)count - 1)];
}

/* A batch of upright sprites in pixels: on whole ones, between them, and where rounding decides a weight. */
static void add_upright_sprites(gf_draw_list *list, uint64_t *random, gf_target_size view, int count)
{
    static const float scales[] = {1, 1, 1, 1, -1, 2, 3.3f, 0.97f, 0.6f, 0.3f};
    static const float shifts[] = {0, 0, 0, 0.5f, 0.3f, 0.8f, 65 / 512.0f, 1 / 512.0f};
    static const int halves[][6] = {{0, 1, 2, 2, 1, 3}, {0, 1, 3, 3, 2, 0}, {0, 1, 2, 0, 1, 3}, {0, 1, 2, 0, 1, 2}};
    const int width = test_random_int(random, 12, view.width), height = test_random_int(random, 1, 50);
    gf_vec4 *corners = gf_arena_alloc(&list->arena, 6 * (size_t)count, sizeof *corners);
    assert_non_null(corners);
    for (int i = 0; i < count; i++) {
        float x = (float)test_random_int(random, -4, view.width - width) + any_of(random, shifts, GF_COUNT(shifts));
        float y = (float)test_random_int(random, -9, view.height) + any_of(random, shifts, GF_COUNT(shifts));
        float across = (float)width * any_of(random, scales, GF_COUNT(scales));
        float up = (float)height * any_of(random, scales, GF_COUNT(scales));
        float lean = test_random_int(random, 0, 7) ? 0 : test_random_float(random, -0.001f, 0.001f);
        const int *order = halves[test_random_int(random, 0, 9) % 8 % (i % 3 ? 2 : 4)];
        for (int k = 0; k < 6; k++) {
            float u = (float)(order[k] & 1), v = (float)(order[k] >> 1);
            corners[6 * i + k] = (gf_vec4){x + across * u + lean * v, y + up * v + lean * u, u, v};
        }
    }
    gf_image *texture = test_random_image(random, width, height, test_random_int(random, 0, 3) == 0);
    gf_draw_desc draw = gf_draw_defaults();
    draw.vertex_count = 6 * (size_t)count;
    draw.positions = (gf_attribute){corners, sizeof *corners};
    draw.texcoords = (gf_attribute){&corners->z, sizeof *corners};
    draw.position_size = 2;
    draw.matrix = gf_mat4_ortho((float)view.width, (float)view.height, 1);
    draw.texture = test_random_int(random, 0, 9) ? texture : NULL;
    draw.filter = test_random_int(random, 0, 3) ? GF_FILTER_LINEAR : GF_FILTER_NEAREST;
    draw.wrap_u = draw.wrap_v = (gf_wrap)(test_random_int(random, 0, 6) % 5 % 3);
    if (!draw.texture || test_random_int(random, 0, 4) == 0)
        draw.color = (gf_color){90, 120, 30, 140};
    if (test_random_int(random, 0, 4) == 0)
        draw.blend.source = test_random_int(random, 0, 1) ? GF_BLEND_SRC_ALPHA : GF_BLEND_DST_COLOR;
    add_draw(list, &draw);
    gf_image_destroy(texture);
}

static void check_upright_sprites(uint32_t number)
{
    uint64_t random = number;
    gf_target_size size = {test_random_int(&random, 30, number % 4 ? 130 : 500), test_random_int(&random, 10, 70)};
    gf_draw_list *list = begin_list(size.width, size.height);
    for (int i = 0; i < 3; i++)
        add_upright_sprites(list, &random, size, test_random_int(&random, 1, 12));
    assert_all_agree(list);
}

static void upright_sprites_give_the_scalar_bytes(void **state)
{
    test_cases(150, check_upright_sprites);
}

enum { SHEET_WIDTH = 1000, SHEET_HEIGHT = 45, SHEET_VIEW_WIDTH = 3000, SHEET_VIEW_HEIGHT = 16 };

/* Sprites at their own size in one band, some over its edges. Each is moved right by `shift`, give or take `spread`. */
static gf_draw_list *list_sheet_sprites(uint64_t *random, int count, float shift, float spread, gf_filter filter)
{
    gf_draw_list *list = begin_list(SHEET_VIEW_WIDTH, SHEET_VIEW_HEIGHT);
    gf_vec4 *corners = gf_arena_alloc(&list->arena, 6 * (size_t)count, sizeof *corners);
    assert_non_null(corners);
    for (int i = 0; i < count; i++) {
        const int width = test_random_int(random, 20, 90), height = test_random_int(random, 8, 20);
        const int left = test_random_int(random, 0, SHEET_WIDTH - width);
        const int top = test_random_int(random, 0, SHEET_HEIGHT - height),
                  is_flipped = test_random_int(random, 0, 3) == 0;
        const float x = (float)(i == 0 ? -3 : test_random_int(random, 0, SHEET_VIEW_WIDTH - 20)) + shift +
                        test_random_float(random, -spread, spread);
        const float y = (float)test_random_int(random, -4, SHEET_VIEW_HEIGHT - 4);
        for (int k = 0; k < 6; k++) {
            const int corner = k < 3 ? k : 6 - k, across = corner % 2 * width, up = corner / 2 * height;
            corners[6 * i + k] = (gf_vec4){x + (float)across, y + (float)up,
                                           (float)(left + (is_flipped ? width - across : across)) / SHEET_WIDTH,
                                           (float)(top + height - up) / SHEET_HEIGHT};
        }
    }
    gf_image *sheet = test_random_image(random, SHEET_WIDTH, SHEET_HEIGHT, false);
    gf_draw_desc draw = gf_draw_defaults();
    draw.vertex_count = 6 * (size_t)count;
    draw.positions = (gf_attribute){corners, sizeof *corners};
    draw.texcoords = (gf_attribute){&corners->z, sizeof *corners};
    draw.position_size = 2;
    draw.matrix = gf_mat4_ortho(SHEET_VIEW_WIDTH, SHEET_VIEW_HEIGHT, 1);
    draw.texture = sheet;
    draw.filter = filter;
    add_draw(list, &draw);
    gf_image_destroy(sheet);
    return list;
}

/* So far from the origin, rounding decides which way a sprite near a tie goes, and may decide it for each column. */
static void check_sheet_sprites(uint32_t number)
{
    uint64_t random = number;
    const bool is_nearest = number % 4 == 0;
    assert_all_agree(list_sheet_sprites(&random, 100, is_nearest ? 0.5f : (float)(2 * (number % 256) + 1) / 512,
                                        0.0005f, is_nearest ? GF_FILTER_NEAREST : GF_FILTER_LINEAR));
}

static void sprites_near_a_tie_give_the_scalar_bytes(void **state)
{
    test_cases(24, check_sheet_sprites);
}

static int sprites_drawn;

static void count_sprite(gf_band *band, const gf_draw_state *state, const gf_sprite *sprite, bool is_alone)
{
    sprites_drawn++;
    test_kernels_avx512_emulated.draw_sprite(band, state, sprite, is_alone);
}

static void sprites_at_their_own_size_are_recognised_even_if_clipped(void **state)
{
    uint64_t random = 4;
    gf_kernels counting = test_kernels_avx512_emulated;
    counting.draw_sprite = count_sprite;
    gf_raster *raster;
    assert_ok(gf_raster_create(&counting, 1, &raster, &test_error));
    for (int quarters = 0; quarters < 4; quarters++) {
        gf_draw_list *list = list_sheet_sprites(&random, 50, (float)quarters / 4, 0, GF_FILTER_LINEAR);
        sprites_drawn = 0;
        gf_image_destroy(draw_over_noise(raster, list, 0));
        /* Over half are clipped, which can leave a sliver whose texcoords are too rough for the proof. */
        assert_in_range(sprites_drawn, 45, 50);
        assert_all_agree(list);
    }
    gf_raster_destroy(raster);
}

/* A crumpled grid in perspective, which samples all of a target and a little beyond. */
static void add_grid(gf_draw_list *list, uint64_t *random, gf_target target)
{
    const int side = test_random_int(random, 1, 5);
    const float crumple = test_random_int(random, 0, 1) ? 0.2f : 0;
    for (int cell = 0; cell < side * side; cell++) {
        gf_draw_desc draw = whole_quad(list, 0);
        gf_vec3 *corners = gf_arena_alloc(&list->arena, 8, sizeof *corners);
        assert_non_null(corners);
        for (int i = 0; i < 4; i++) {
            int column = cell % side + i % 2, row = cell / side + i / 2;
            float u = (float)column / (float)side, v = (float)row / (float)side;
            corners[i] = (gf_vec3){2 * u - 1 + test_random_float(random, -crumple, crumple), 2 * v - 1,
                                   test_random_float(random, -crumple, crumple)};
            corners[4 + i] = (gf_vec3){u * (1 + crumple) - crumple / 2, v * (1 + crumple) - crumple / 2, 0};
        }
        draw.positions.data = corners;
        draw.texcoords = (gf_attribute){corners + 4, sizeof *corners};
        draw.matrix.m[11] = 2;
        draw.texture_target = target;
        draw.blend.destination = test_random_int(random, 0, 19) ? GF_BLEND_ONE_MINUS_SRC_ALPHA : GF_BLEND_ZERO;
        draw.wrap_u = test_random_int(random, 0, 9) ? GF_WRAP_CLAMP : GF_WRAP_REPEAT;
        draw.depth_test = test_random_int(random, 0, 9) ? GF_DEPTH_OFF : GF_DEPTH_LESS;
        add_draw(list, &draw);
    }
}

/* Targets of one size follow each other in the same memory, each with a small quad or none. */
static void check_drawn_boxes(uint32_t number)
{
    uint64_t random = number;
    gf_draw_list *list = begin_list(96, 70);
    for (int i = 0; i < 4; i++) {
        gf_pass_desc pass = gf_pass_defaults();
        assert_ok(gf_draw_list_add_target(list, 64, number % 2 ? 64 : 16, &pass.target, &test_error));
        pass.viewport = number % 3 ? pass.viewport : (gf_viewport){0, 0, 50, 13};
        for (int passes = test_random_int(&random, 1, 2); passes > 0; passes--) {
            pass.clear = test_random_int(&random, 0, 1);
            pass.clear_color.a = test_random_int(&random, 0, 7) ? 0 : 99;
            assert_ok(gf_draw_list_add_pass(list, &pass, &test_error));
            gf_draw_desc quad = whole_quad(list, 0);
            quad.matrix.m[0] = quad.matrix.m[5] = test_random_float(&random, 0.01f, i == 3 ? 1.5f : 0.4f);
            quad.matrix.m[12] = test_random_float(&random, -1.1f, 1.1f);
            quad.matrix.m[13] = test_random_float(&random, -1.1f, 1.1f);
            quad.index_count = test_random_int(&random, 0, 9) ? 6 : 0;
            add_draw(list, &quad);
        }
        gf_pass_desc back = gf_pass_defaults();
        back.clear = i == 0;
        assert_ok(gf_draw_list_add_pass(list, &back, &test_error));
        add_grid(list, &random, pass.target);
    }
    assert_all_agree(list);
}

static void mostly_transparent_targets_give_the_scalar_bytes(void **state)
{
    test_cases(100, check_drawn_boxes);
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
        cmocka_unit_test(scissors_stencils_masks_and_equations_give_the_scalar_bytes),
        cmocka_unit_test(huge_tiny_and_non_finite_numbers_give_the_scalar_bytes),
        cmocka_unit_test(vertices_land_in_the_very_same_places),
        cmocka_unit_test(the_longest_windows_give_the_scalar_bytes),
        cmocka_unit_test(slivers_too_long_for_32_bits_give_the_scalar_bytes),
        cmocka_unit_test(steep_edges_give_the_scalar_bytes),
        cmocka_unit_test(a_big_aligned_sprite_gives_the_scalar_bytes),
        cmocka_unit_test(upright_sprites_give_the_scalar_bytes),
        cmocka_unit_test(sprites_near_a_tie_give_the_scalar_bytes),
        cmocka_unit_test(sprites_at_their_own_size_are_recognised_even_if_clipped),
        cmocka_unit_test(mostly_transparent_targets_give_the_scalar_bytes),
        cmocka_unit_test(more_triangles_than_one_sweep_takes_give_the_scalar_bytes),
    };
    return cmocka_run_group_tests(tests, make_rivals, destroy_rivals);
}
