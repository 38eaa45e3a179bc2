/* Draw lists, the verifier, grids and the race. */
#include "tour.h"

static const gf_vec3 corners[] = {{1.3f, 2.1f, 0.3f}, {37.7f, 4.9f, -0.6f}, {3.1f, 27.3f, 0.1f}, {35.9f, 29.1f, 0.7f}};
static const gf_vec2 texcoords[] = {{-0.3f, 0}, {1.7f, 0.1f}, {0, 1.3f}, {1.1f, 1.9f}};
static const float colors[] = {1, 0.9f, 0.3f, 1, 0.7f, 1, 1, 0.9f, 1, 1, 0.1f, 0.7f, 1e-40f, 1, 1, 1};
static const uint16_t indices[] = {0, 1, 2, 2, 1, 3};

static gf_draw_desc quad(const gf_vec3 *positions)
{
    gf_draw_desc draw = gf_draw_defaults();
    draw.vertex_count = 4;
    draw.positions = (gf_attribute){positions, sizeof positions[0]};
    draw.position_size = 3;
    draw.texcoords.data = texcoords;
    draw.index_type = GF_INDEX_U16;
    draw.indices = indices;
    draw.index_count = 6;
    draw.matrix = gf_mat4_ortho(41, 31, 3);
    draw.label = "quad";
    return draw;
}

static gf_status fill_list(tour *t, const gf_vec3 *positions)
{
    gf_pass_desc pass = gf_pass_defaults();
    TRY(gf_draw_list_begin(t->list, 41, 31, t->error));
    TRY(gf_draw_list_add_target(t->list, 32, 32, &pass.target, t->error));
    pass.viewport = (gf_viewport){.x = 1, .y = -2, .width = 29, .height = 33};
    pass.has_depth = false;
    pass.clear = true;
    pass.clear_color = (gf_color){.r = 9, .g = 80, .b = 20, .a = 255};
    TRY(gf_draw_list_add_pass(t->list, &pass, t->error));
    gf_draw_desc draw = quad(positions);
    draw.texture = t->picture;
    draw.filter = GF_FILTER_LINEAR;
    draw.wrap_u = GF_WRAP_REPEAT;
    draw.wrap_v = GF_WRAP_MIRROR;
    draw.colors.data = colors;
    draw.color_type = GF_COLOR_FLOATS;
    draw.alpha_cutoff = 3;
    TRY(gf_draw_list_add_draw(t->list, &draw, t->error));

    draw = quad(positions);
    draw.texture_target = pass.target;
    draw.color = (gf_color){250, 240, 230, 220};
    draw.blend = (gf_blend){.source = GF_BLEND_CONSTANT_COLOR, .destination = GF_BLEND_ONE_MINUS_SRC_ALPHA};
    draw.blend_color = (gf_color){200, 255, 190, 255};
    draw.depth_test = GF_DEPTH_LESS;
    draw.depth_write = false;
    draw.cull = GF_CULL_BACK;
    pass = gf_pass_defaults();
    pass.target = GF_TARGET_FRAME;
    TRY(gf_draw_list_add_pass(t->list, &pass, t->error));
    return gf_draw_list_add_draw(t->list, &draw, t->error);
}

gf_status tour_own_buffers(tour *t)
{
    gf_mat4 matrix = gf_mat4_ortho(41, 31, 3);
    tour_see(t, matrix.m, sizeof matrix.m);
    TRY(fill_list(t, corners));
    TRY(gf_draw_list_snapshot(t->list, &t->snapshot, t->error));
    TRY(tour_see_list(t, t->list));
    EXPECT_FAILURE(t, gf_draw_list_begin(t->list, 1 << 30, 1 << 30, t->error), GF_ERROR_LIMIT);
    return tour_see_list(t, t->snapshot);
}

gf_status tour_verifier(tour *t)
{
    gf_verifier_desc desc = gf_verifier_defaults();
    desc.profile = GF_PROFILE_DESKTOP;
    desc.ignore_alpha = true;
    TRY(gf_verifier_create(&desc, &t->verifier, t->error));
    TRY(fill_list(t, corners));
    TRY(tour_see_list(t, t->list));
    gf_verdict verdict = gf_verdict_defaults();
    TRY(gf_verifier_judge(t->verifier, t->list, t->frame, &verdict, t->error));
    EXPECT(t, verdict.finding == GF_FINDING_LAWFUL && verdict.pixels == (size_t)41 * 31);
    EXPECT(t, verdict.wide_pixels < verdict.pixels);

    gf_image_edit(t->frame)[(size_t)4 * 40] = 99;
    EXPECT_FAILURE(t, gf_verifier_judge(t->verifier, t->list, t->frame, &verdict, t->error), GF_ERROR_MISMATCH);
    EXPECT(t, verdict.finding == GF_FINDING_WRONG_PIXELS && verdict.bad_pixels == 1);
    EXPECT(t, verdict.left == 40 && verdict.top == 0 && verdict.width == 1 && verdict.height == 1);
    EXPECT(t, verdict.worst_x == 40 && verdict.worst_y == 0 && verdict.worst_color.r == 99);
    EXPECT(t, verdict.worst_low.r == 0 && verdict.worst_high.r + verdict.worst_excess == 99);
    return GF_OK;
}

static void see_grid(tour *t, const gf_grid_view *view)
{
    int sizes[] = {(int)view->kind, view->columns, view->rows, view->texture_width, view->texture_height};
    tour_see(t, sizes, sizeof sizes);
    tour_see(t, &view->rect, sizeof view->rect);
    tour_see(t, &view->step, sizeof view->step);
    tour_see(t, view->original, view->vertex_count * sizeof(gf_vec3));
    tour_see(t, view->current, view->vertex_count * sizeof(gf_vec3));
    tour_see(t, view->texcoords, view->vertex_count * sizeof(gf_vec2));
    tour_see(t, view->indices, view->index_count * sizeof(uint32_t));
}

gf_status tour_grid(tour *t)
{
    gf_grid_desc desc = gf_grid_defaults();
    desc.kind = GF_GRID_TILED;
    desc.columns = 7;
    desc.rows = 3;
    desc.rect = (gf_rect){.x = 0.1f, .y = 2, .width = 100, .height = 50.3f};
    desc.texture_width = 130;
    desc.texture_height = 70;
    desc.flipped = true;
    desc.picture_height = 60;
    TRY(gf_grid_create(&desc, &t->grid, t->error));
    const gf_grid_view *view = gf_grid_get_view(t->grid);
    gf_tile tile = gf_grid_original_tile(view, 2, 1);
    gf_grid_set_tile(view, 0, 0, (gf_tile){tile.top_right, tile.top_left, tile.bottom_right, tile.bottom_left});
    EXPECT(t, gf_grid_tile_number(view, 2, 1) == 7);
    see_grid(t, view);
    return GF_OK;
}

static void copy_vertices(const gf_vertex_job *job)
{
    for (size_t k = 0; k < job->vertex_count; k++)
        memcpy((char *)job->current + k * job->current_stride, (const char *)job->original + k * job->original_stride,
               sizeof(gf_vec3));
    *(bool *)job->user |= job->frame == 1 && job->t == 1;
}

static void misplace_a_vertex(const gf_vertex_job *job)
{
    copy_vertices(job);
    if (!job->grid)
        ((gf_vec3 *)job->current)->x = 9;
}

gf_status tour_race(tour *t)
{
    bool reference_ended = false, candidate_ended = false;
    gf_vec3 current[4];
    memcpy(current, corners, sizeof current);
    TRY(fill_list(t, current));
    gf_race_desc desc = gf_race_defaults();
    desc.frames = 2;
    desc.profile = GF_PROFILE_MOBILE;
    desc.candidate = misplace_a_vertex;
    desc.candidate_user = &candidate_ended;
    gf_race_desc own = desc;
    own.reference = copy_vertices;
    own.reference_user = &reference_ended;
    own.vertex_count = 4;
    own.original.data = corners;
    own.current = current;
    own.current_stride = sizeof current[0];
    own.list = t->list;
    gf_race_result result = gf_race_result_defaults();
    gf_verdict verdict = gf_verdict_defaults();
    EXPECT_FAILURE(t, gf_race(&own, &result, &verdict, t->error), GF_ERROR_MISMATCH);
    EXPECT(t, reference_ended && candidate_ended && verdict.bad_pixels > 0);
    EXPECT(t, result.speedup_low <= result.speedup && result.speedup <= result.speedup_high);
    EXPECT(t, result.reference_seconds >= 0 && result.candidate_seconds >= 0);
    EXPECT(t, result.judged_frames == 2 && result.bad_frames == 2 && result.verdict_frame == 0);
    EXPECT(t, result.worst_vertex == 0 && result.worst_frame == 0 && result.worst_candidate.x == 9);
    tour_see(t, &result.worst_reference, sizeof result.worst_reference);
    tour_see(t, &result.worst_error, sizeof result.worst_error);

    TRY(gf_action_parse("{\"type\": \"Waves3D\", \"amplitude\": 0.0, \"grid\": [2, 2]}", &t->action, t->error));
    desc.effect = t->action;
    desc.picture = t->picture;
    desc.engine = GF_ENGINE_2_0_2;
    desc.isa = GF_ISA_SCALAR;
    return gf_race(&desc, NULL, NULL, t->error);
}
