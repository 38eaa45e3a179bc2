#include "support/test.h"

#include "cocos/grid/grid.h"

#include <fenv.h>
#include <math.h>

static gf_grid_desc desc_of(gf_grid_kind kind, int columns, int rows)
{
    gf_grid_desc desc = gf_grid_defaults();
    desc.kind = kind;
    desc.columns = columns;
    desc.rows = rows;
    return desc;
}

static gf_grid *make(gf_grid_desc desc)
{
    gf_grid *grid;
    assert_ok(gf_grid_create(&desc, &grid, &test_error));
    return grid;
}

static void a_mesh_stores_vertices_by_column_and_cells_by_row(void **state)
{
    gf_grid *grid = make(desc_of(GF_GRID_MESH, 2, 2));
    const gf_grid_view *view = gf_grid_get_view(grid);
    const uint32_t indices[] = {0, 3, 1, 3, 4, 1, 3, 6, 4, 6, 7, 4, 1, 4, 2, 4, 5, 2, 4, 7, 5, 7, 8, 5};
    const gf_vec3 vertices[] = {{0, 0, 0}, {0, 160, 0}, {0, 320, 0}, {240, 0, 0}};
    assert_int_equal(view->vertex_count, 9);
    assert_int_equal(view->index_count, GF_COUNT(indices));
    assert_memory_equal(view->indices, indices, sizeof indices);
    assert_memory_equal(view->original, vertices, sizeof vertices);
    assert_memory_equal(view->current, view->original, 9 * sizeof(gf_vec3));
    assert_true(view->texcoords[8].x == 480.0f / 512 && view->texcoords[8].y == 320.0f / 512);
    gf_grid_destroy(grid);
}

static void tiles_have_four_corners_each(void **state)
{
    gf_grid *grid = make(desc_of(GF_GRID_TILED, 3, 2));
    const gf_grid_view *view = gf_grid_get_view(grid);
    const uint32_t indices[] = {8, 9, 10, 9, 10, 11};
    const gf_tile want = {{160, 0, 0}, {320, 0, 0}, {160, 160, 0}, {320, 160, 0}};
    gf_tile got = gf_grid_original_tile(view, 1, 0);
    assert_int_equal(view->vertex_count, 24);
    assert_memory_equal(&view->indices[12], indices, sizeof indices);
    assert_memory_equal(&view->current[8], &want, sizeof want);
    assert_memory_equal(&got, &want, sizeof want);
    gf_grid_destroy(grid);
}

static void only_the_last_column_is_the_one_before_plus_a_step(void **state)
{
    int unlike_the_product = 0;
    for (int columns = 1; columns < 100; columns++) {
        gf_grid *grid = make(desc_of(GF_GRID_MESH, columns, 1));
        const gf_grid_view *view = gf_grid_get_view(grid);
        float step = 480 / (float)columns, last = gf_grid_original_vertex(view, columns, 1).x;
        for (int i = 0; i < columns; i++)
            assert_true(gf_grid_original_vertex(view, i, 1).x == (float)i * step);
        assert_true(last == (float)(columns - 1) * step + step);
        unlike_the_product += last != (float)columns * step;
        gf_grid_destroy(grid);
    }
    assert_true(unlike_the_product > 0);
}

static void indices_go_past_16_bits(void **state)
{
    gf_grid *mesh = make(desc_of(GF_GRID_MESH, 256, 256)), *tiles = make(desc_of(GF_GRID_TILED, 129, 128));
    assert_int_equal(gf_grid_get_view(mesh)->indices[6 * 256 * 256 - 2], 257 * 257 - 1);
    assert_int_equal(gf_grid_get_view(tiles)->indices[6 * 129 * 128 - 1], 4 * 129 * 128 - 1);
    gf_grid_destroy(mesh);
    gf_grid_destroy(tiles);
}

static gf_vec2 first_texcoord(gf_grid_desc desc)
{
    gf_grid *grid = make(desc);
    gf_vec2 texcoord = gf_grid_get_view(grid)->texcoords[0];
    gf_grid_destroy(grid);
    return texcoord;
}

static void texcoords_follow_the_rect_the_texture_and_the_flip(void **state)
{
    gf_grid_desc desc = desc_of(GF_GRID_TILED, 2, 2);
    desc.rect = (gf_rect){16, 8, 112, 121};
    assert_true(first_texcoord(desc).x == 16.0f / 128 && first_texcoord(desc).y == 8.0f / 256);
    desc.texture_height = 200;
    assert_true(first_texcoord(desc).y == 8.0f / 200);
    desc.flipped = true;
    assert_true(first_texcoord(desc).y == 121.0f / 200);
    desc.picture_height = 150;
    assert_true(first_texcoord(desc).y == 142.0f / 200);
}

static void reuse_makes_the_current_shape_the_original(void **state)
{
    gf_grid *grid = make(gf_grid_defaults());
    const gf_grid_view *view = gf_grid_get_view(grid);
    gf_grid_vertex(view, 15, 10)->z = 7;
    assert_true(gf_grid_original_vertex(view, 15, 10).z == 0);
    gf_grid_reuse(grid);
    assert_true(gf_grid_original_vertex(view, 15, 10).z == 7);
    gf_grid_destroy(grid);
}

static void the_callers_rounding_mode_changes_nothing(void **state)
{
    gf_grid *plain = make(desc_of(GF_GRID_MESH, 7, 7));
    fesetround(FE_UPWARD);
    gf_grid *upward = make(desc_of(GF_GRID_MESH, 7, 7));
    int mode = fegetround();
    fesetround(FE_TONEAREST);
    assert_int_equal(mode, FE_UPWARD);
    assert_memory_equal(gf_grid_get_view(plain)->current, gf_grid_get_view(upward)->current, 64 * sizeof(gf_vec3));
    gf_grid_destroy(plain);
    gf_grid_destroy(upward);
}

static void assert_refused(gf_grid_desc desc, gf_status status, const char *cause)
{
    gf_grid *grid;
    assert_fails(gf_grid_create(&desc, &grid, &test_error), status, cause);
    assert_null(grid);
}

static void senseless_grids_are_refused(void **state)
{
    assert_refused(desc_of(GF_GRID_MESH, 0, 10), GF_ERROR_ARGUMENT, "grid 0x10");
    assert_refused(desc_of(GF_GRID_MESH, -3, -3), GF_ERROR_ARGUMENT, "grid -3x-3");
    assert_refused(desc_of(GF_GRID_TILED, 65536, 65536), GF_ERROR_LIMIT, "4294967296 cells");
    assert_refused(desc_of((gf_grid_kind)2, 1, 1), GF_ERROR_ARGUMENT, "gf_grid_kind");
    gf_grid_desc desc = gf_grid_defaults();
    desc.texture_width = -1;
    assert_refused(desc, GF_ERROR_ARGUMENT, "texture");
    desc.rect.y = NAN;
    assert_refused(desc, GF_ERROR_ARGUMENT, "finite");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_stores_vertices_by_column_and_cells_by_row),
        cmocka_unit_test(tiles_have_four_corners_each),
        cmocka_unit_test(only_the_last_column_is_the_one_before_plus_a_step),
        cmocka_unit_test(indices_go_past_16_bits),
        cmocka_unit_test(texcoords_follow_the_rect_the_texture_and_the_flip),
        cmocka_unit_test(reuse_makes_the_current_shape_the_original),
        cmocka_unit_test(the_callers_rounding_mode_changes_nothing),
        cmocka_unit_test(senseless_grids_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
