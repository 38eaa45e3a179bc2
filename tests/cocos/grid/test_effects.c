/* What the engine's recordings (tests/recordings) cannot show: wild input, vector loops, and the mended faults. */
#include "support/floats.h"
#include "support/test.h"

#include "cocos/grid/effects.h"
#include "cocos/grid/grid.h"

#include <limits.h>

enum { MOST_COLUMNS = 70, MOST_ROWS = 20, MESH_EFFECTS = 10 };

static gf_effect *const effects[] = {gf_effect_waves3d,
                                     gf_effect_liquid,
                                     gf_effect_waves,
                                     gf_effect_ripple3d,
                                     gf_effect_lens3d,
                                     gf_effect_twirl,
                                     gf_effect_shaky3d,
                                     gf_effect_flip_x3d,
                                     gf_effect_flip_y3d,
                                     gf_effect_page_turn3d,
                                     gf_effect_shaky_tiles3d,
                                     gf_effect_shattered_tiles3d,
                                     gf_effect_shuffle_tiles,
                                     gf_effect_turn_off_tiles,
                                     gf_effect_fade_out_tr_tiles,
                                     gf_effect_fade_out_bl_tiles,
                                     gf_effect_fade_out_up_tiles,
                                     gf_effect_fade_out_down_tiles,
                                     gf_effect_waves_tiles3d,
                                     gf_effect_jump_tiles3d,
                                     gf_effect_split_rows,
                                     gf_effect_split_cols};

/* A grid, and all that any effect needs to run on it. */
typedef struct rig {
    gf_grid *grid;
    const gf_grid_view *view;
    gf_effect_params params;
    gf_random random;
    uint32_t permutation[MOST_COLUMNS * MOST_ROWS];
} rig;

static void set_up(rig *r, gf_grid_kind kind, int columns, int rows, gf_vec2 spare_cells)
{
    gf_grid_desc desc = gf_grid_defaults();
    desc.kind = kind;
    desc.columns = columns + (int)spare_cells.x;
    desc.rows = rows + (int)spare_cells.y;
    assert_ok(gf_grid_create(&desc, &r->grid, &test_error));
    r->view = gf_grid_get_view(r->grid);
    r->params = (gf_effect_params){.columns = columns, .rows = rows, .amplitude_rate = 1};
    r->params.random = &r->random;
    r->params.permutation = r->permutation;
    gf_random_seed(&r->random, 25);
    gf_effect_permute(r->permutation, (size_t)columns * (size_t)rows, &r->random);
}

static void set_up_exactly(rig *r, gf_grid_kind kind, int columns, int rows)
{
    set_up(r, kind, columns, rows, (gf_vec2){0, 0});
}

static float now_and_then_wild(uint64_t *seed, float low, float high)
{
    static const float wild[] = {0, -0.0f, 1e-42f, 3e38f, -3e38f, INFINITY, -INFINITY, NAN};
    int kind = test_random_int(seed, 0, 24);
    if (kind == 0)
        return wild[test_random(seed) % GF_COUNT(wild)];
    return kind == 1 ? test_any_float(seed) : test_random_float(seed, low, high);
}

static int random_count(uint64_t *seed)
{
    static const int wild[] = {INT_MIN, INT_MAX, 10430, 20000};
    return test_random(seed) % 8 ? test_random_int(seed, -9, 9) : wild[test_random(seed) % GF_COUNT(wild)];
}

static void choose_keys(gf_effect_params *params, uint64_t *seed)
{
    params->waves = params->twirls = params->jumps = random_count(seed);
    params->range = random_count(seed) & INT_MAX;
    params->amplitude = now_and_then_wild(seed, -200, 200);
    params->amplitude_rate = now_and_then_wild(seed, 0, 1);
    params->position.x = now_and_then_wild(seed, 0, 480);
    params->position.y = now_and_then_wild(seed, 0, 320);
    params->radius = now_and_then_wild(seed, -20, 400);
    params->lens_effect = now_and_then_wild(seed, 0, 2);
    params->split_distance = params->position;
    uint32_t flags = test_random(seed);
    params->horizontal = flags & 1;
    params->vertical = flags & 2;
    params->shake_z = flags & 4;
    params->page_swings = params->last_row_fades = flags & 8;
}

/* The grid is bent and reused first, so that no loop can count on its being flat. */
static void run_random_case(rig *r, uint32_t number, gf_isa isa)
{
    uint64_t seed = number;
    size_t effect = number % GF_COUNT(effects);
    int columns = test_random_int(&seed, 1, MOST_COLUMNS), rows = test_random_int(&seed, 1, MOST_ROWS);
    gf_vec2 spare = {(float)test_random_int(&seed, 0, 1), 0};
    spare.y = (float)test_random_int(&seed, 0, 1);
    set_up(r, effect < MESH_EFFECTS ? GF_GRID_MESH : GF_GRID_TILED, columns, rows, spare);
    for (size_t k = 0; k < r->view->vertex_count; k += 3) {
        r->view->current[k].x += test_random_float(&seed, -9, 9);
        r->view->current[k].z = test_random_float(&seed, -9, 9);
    }
    int stray = test_random_int(&seed, 0, (int)r->view->vertex_count - 1);
    r->view->current[stray].y = now_and_then_wild(&seed, 0, 320);
    gf_grid_reuse(r->grid);
    choose_keys(&r->params, &seed);
    r->params.isa = isa;
    effects[effect](r->view, &r->params, now_and_then_wild(&seed, -0.3f, 1.3f));
}

static bool same_vertex(gf_vec3 a, gf_vec3 b)
{
    return test_same_float(a.x, b.x) && test_same_float(a.y, b.y) && test_same_float(a.z, b.z);
}

static void check_against_scalar(uint32_t number)
{
    rig scalar, best;
    run_random_case(&scalar, number, GF_ISA_SCALAR);
    run_random_case(&best, number, GF_ISA_BEST);
    for (size_t k = 0; k < scalar.view->vertex_count; k++)
        if (!same_vertex(scalar.view->current[k], best.view->current[k]))
            fail_msg("vertex %zu is not the scalar loop's", k);
    gf_grid_destroy(scalar.grid);
    gf_grid_destroy(best.grid);
}

static void vector_loops_give_the_scalar_bits_for_any_keys(void **state)
{
    test_cases(200 * GF_COUNT(effects), check_against_scalar);
}

static void check_outside_is_untouched(uint32_t number)
{
    rig r;
    run_random_case(&r, number, GF_ISA_BEST);
    size_t edge = r.view->kind == GF_GRID_MESH, corners = edge ? 1 : 4, height = (size_t)r.view->rows + edge;
    for (size_t k = 0; k < r.view->vertex_count; k++)
        if (k / corners / height >= (size_t)r.params.columns + edge ||
            k / corners % height >= (size_t)r.params.rows + edge)
            assert_true(same_vertex(r.view->current[k], r.view->original[k]));
    gf_grid_destroy(r.grid);
}

static void on_a_larger_grid_an_effect_keeps_to_its_own_cells(void **state)
{
    test_cases(20 * GF_COUNT(effects), check_outside_is_untouched);
}

static void liquid_leaves_the_border_as_another_effect_left_it(void **state)
{
    rig r;
    set_up_exactly(&r, GF_GRID_MESH, MOST_COLUMNS, 3);
    for (size_t k = 0; k < r.view->vertex_count; k++)
        r.view->current[k].z = (float)k + 1;
    gf_effect_liquid(r.view, &r.params, 0.5f);
    for (int i = 0; i <= MOST_COLUMNS; i++)
        for (int j = 0; j <= 3; j++)
            assert_true(gf_grid_vertex(r.view, i, j)->z == (float)(i % MOST_COLUMNS && j % 3 ? 0 : 4 * i + j + 1));
    gf_grid_destroy(r.grid);
}

static void the_permutation_is_the_engines(void **state)
{
    rig r;
    set_up_exactly(&r, GF_GRID_TILED, 4, 3);
    const uint32_t want[] = {10, 1, 3, 4, 8, 6, 11, 9, 2, 0, 7, 5};
    assert_memory_equal(r.permutation, want, sizeof want);
    gf_grid_destroy(r.grid);
}

static void a_range_of_zero_draws_but_does_not_shake(void **state)
{
    rig r;
    set_up_exactly(&r, GF_GRID_MESH, 1, 1);
    gf_random expected = r.random;
    gf_effect_shaky3d(r.view, &r.params, 0);
    assert_memory_equal(r.view->current, r.view->original, 4 * sizeof(gf_vec3));
    for (int k = 0; k < 8; k++)
        gf_random_next(&expected);
    assert_int_equal(gf_random_next(&r.random), gf_random_next(&expected));
    gf_grid_destroy(r.grid);
}

static void a_page_turn_has_no_nan_at_or_before_its_ends(void **state)
{
    rig r;
    set_up_exactly(&r, GF_GRID_MESH, 1, 1);
    gf_effect_page_turn3d(r.view, &r.params, 1);
    assert_true(
        same_vertex(*gf_grid_vertex(r.view, 1, 0), (gf_vec3){0, sqrtf(230400 + 381.25f * 381.25f) - 381.25f, 0.5f}));
    gf_effect_page_turn3d(r.view, &r.params, 0);
    gf_vec3 at_start = *gf_grid_vertex(r.view, 1, 1);
    gf_effect_page_turn3d(r.view, &r.params, -0.2f);
    assert_true(same_vertex(*gf_grid_vertex(r.view, 1, 1), at_start) && fabsf(at_start.x - 480) < 0.001f);
    gf_grid_destroy(r.grid);
}

static int tiles_off(const rig *r)
{
    int off = 0;
    for (size_t top_right = 3; top_right < r->view->vertex_count; top_right += 4)
        off += same_vertex(r->view->current[top_right], (gf_vec3){0, 0, 0});
    return off;
}

static void overshooting_turns_off_no_tile_or_every_tile(void **state)
{
    rig r;
    set_up_exactly(&r, GF_GRID_TILED, 4, 3);
    const struct {
        float t;
        int off;
    } moments[] = {{1e30f, 12}, {-0.5f, 0}, {0.49f, 5}, {1.2f, 12}};
    for (size_t k = 0; k < GF_COUNT(moments); k++) {
        gf_effect_turn_off_tiles(r.view, &r.params, moments[k].t);
        assert_int_equal(tiles_off(&r), moments[k].off);
    }
    gf_grid_destroy(r.grid);
}

static void fading_down_takes_the_last_row_only_if_told_to(void **state)
{
    rig r;
    set_up_exactly(&r, GF_GRID_TILED, 4, 3);
    gf_effect_fade_out_down_tiles(r.view, &r.params, 1);
    assert_int_equal(tiles_off(&r), 8);
    r.params.last_row_fades = true;
    gf_effect_fade_out_down_tiles(r.view, &r.params, 1);
    assert_int_equal(tiles_off(&r), 12);
    gf_grid_destroy(r.grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vector_loops_give_the_scalar_bits_for_any_keys),
        cmocka_unit_test(on_a_larger_grid_an_effect_keeps_to_its_own_cells),
        cmocka_unit_test(liquid_leaves_the_border_as_another_effect_left_it),
        cmocka_unit_test(the_permutation_is_the_engines),
        cmocka_unit_test(a_range_of_zero_draws_but_does_not_shake),
        cmocka_unit_test(a_page_turn_has_no_nan_at_or_before_its_ends),
        cmocka_unit_test(overshooting_turns_off_no_tile_or_every_tile),
        cmocka_unit_test(fading_down_takes_the_last_row_only_if_told_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
