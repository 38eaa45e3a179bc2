/* The library's calls, each on the small inputs and on the large ones, against the call that is its floor. */
#include <goldframe/goldframe.h>

#include "file/io/file.h"
#include "inputs.h"

#include <stdio.h>

enum { FRAME = 5 };

typedef struct inputs {
    gf_arena arena;
    const char *scene_path, *model_path, *photo_path, *jpeg_path, *saved_stem;
    gf_scene *scene; /* at FRAME, as are the list and the image */
    gf_draw_list *list, *spare_list;
    gf_image *frame, *photo, *spare_image;
    gf_renderer *renderer;
    gf_verifier *verifier;
    gf_model *model;
    gf_pose *pose;
    gf_isa isa;
    int cells; /* along each side of a grid */
} inputs;

typedef gf_status call(inputs *in, gf_error *error);

static gf_status copy_photo(inputs *in, gf_error *error)
{
    (void)error;
    size_t bytes = 4 * (size_t)gf_image_width(in->photo) * (size_t)gf_image_height(in->photo);
    memcpy(gf_image_edit(in->spare_image), gf_image_pixels(in->photo), bytes);
    return GF_OK;
}

static gf_status premultiply(inputs *in, gf_error *error)
{
    (void)error;
    gf_image_premultiply(in->spare_image);
    return GF_OK;
}

static gf_status load_picture(const char *path, gf_error *error)
{
    gf_image *image;
    GF_TRY(gf_image_load(path, &image, NULL, error));
    gf_image_destroy(image);
    return GF_OK;
}

static gf_status load_png(inputs *in, gf_error *error)
{
    return load_picture(in->photo_path, error);
}

static gf_status load_jpeg(inputs *in, gf_error *error)
{
    return load_picture(in->jpeg_path, error);
}

static gf_status load_texture(inputs *in, gf_error *error)
{
    gf_image *image;
    GF_TRY(gf_texture_load(in->photo_path, GF_ENGINE_DEFAULT, &image, NULL, error));
    gf_image_destroy(image);
    return GF_OK;
}

static gf_status save(inputs *in, const char *ending, bool compact, gf_error *error)
{
    gf_save_options options = gf_save_options_defaults();
    options.compact = compact;
    const char *path = gf_arena_printf(&in->arena, "%s.%s", in->saved_stem, ending);
    return path ? gf_image_save(in->photo, path, &options, error) : gf_fail_memory(error);
}

static gf_status save_png(inputs *in, gf_error *error)
{
    return save(in, "png", false, error);
}

static gf_status save_compact_png(inputs *in, gf_error *error)
{
    return save(in, "png", true, error);
}

static gf_status save_bmp(inputs *in, gf_error *error)
{
    return save(in, "bmp", false, error);
}

static gf_status save_tga(inputs *in, gf_error *error)
{
    return save(in, "tga", false, error);
}

static gf_status check_golden(inputs *in, gf_error *error)
{
    return gf_image_check_golden(in->photo, in->photo_path, NULL, error);
}

static gf_status load_scene(inputs *in, gf_error *error)
{
    gf_scene *scene;
    GF_TRY(gf_scene_load(in->scene_path, NULL, &scene, error));
    gf_scene_destroy(scene);
    return GF_OK;
}

static gf_status replay(inputs *in, gf_error *error)
{
    GF_TRY(gf_scene_seek(in->scene, 0, error));
    GF_TRY(gf_scene_seek(in->scene, FRAME, error));
    return gf_stage_draw(gf_scene_stage(in->scene), in->list, error);
}

static gf_status list_stage(inputs *in, gf_error *error)
{
    return gf_stage_draw(gf_scene_stage(in->scene), in->spare_list, error);
}

static gf_status find_nodes(inputs *in, gf_error *error)
{
    const gf_stage *stage = gf_scene_stage(in->scene);
    for (gf_node node = {0}; gf_node_exists(stage, node = gf_stage_next_named(stage, node));) {
        gf_node_state state = gf_node_state_defaults();
        GF_TRY(gf_node_get_state(stage, node, &state, error));
        if (!gf_node_equal(gf_stage_find(stage, state.name), node))
            return gf_fail(error, GF_ERROR_MISMATCH, "\"%s\" was not found", state.name);
    }
    return GF_OK;
}

static gf_status take_snapshot(inputs *in, gf_error *error)
{
    gf_draw_list *copy;
    GF_TRY(gf_draw_list_snapshot(in->list, &copy, error));
    gf_draw_list_destroy(copy);
    return GF_OK;
}

static gf_status draw(inputs *in, gf_error *error)
{
    return gf_renderer_draw(in->renderer, in->list, in->frame, error);
}

static gf_status judge(inputs *in, gf_error *error)
{
    return gf_verifier_judge(in->verifier, in->list, in->frame, NULL, error);
}

static gf_status trace_stage(inputs *in, gf_error *error)
{
    gf_trace_writer *writer;
    GF_TRY(gf_trace_create(in->saved_stem, &writer, error));
    gf_status status = gf_trace_begin_frame(writer, FRAME, error);
    if (status == GF_OK)
        status = gf_trace_add_stage(writer, gf_scene_stage(in->scene), error);
    if (status == GF_OK)
        status = gf_trace_finish(writer, error);
    gf_trace_destroy(writer);
    return status;
}

static gf_status load_model(inputs *in, gf_error *error)
{
    gf_model *model;
    GF_TRY(gf_model_load(in->model_path, &model, error));
    gf_model_destroy(model);
    return GF_OK;
}

static gf_status make_pose(inputs *in, gf_error *error)
{
    gf_pose *pose;
    GF_TRY(gf_pose_create(in->model, in->isa, &pose, error));
    gf_pose_destroy(pose);
    return GF_OK;
}

static gf_status update_pose(inputs *in, gf_error *error)
{
    GF_TRY(gf_pose_add_clip(in->pose, NULL, 0, 0.1f, 1, error));
    return gf_pose_update(in->pose, error);
}

static gf_status bound_pose(inputs *in, gf_error *error)
{
    (void)error;
    gf_pose_bounds(in->pose, &(gf_vec3){0}, &(gf_vec3){0});
    return GF_OK;
}

static gf_status make_grid(inputs *in, gf_error *error)
{
    gf_grid_desc desc = gf_grid_defaults();
    desc.columns = desc.rows = in->cells;
    gf_grid *grid;
    GF_TRY(gf_grid_create(&desc, &grid, error));
    gf_grid_destroy(grid);
    return GF_OK;
}

static const struct {
    const char *name;
    call *ours;
    const char *floor_name;
    call *floor;
} rows[] = {
    {"gf_image_premultiply", premultiply, "memcpy", copy_photo},
    {"gf_image_load of a PNG", load_png, "memcpy", copy_photo},
    {"gf_image_load of a JPEG", load_jpeg, "of a PNG", load_png},
    {"gf_texture_load", load_texture, "gf_image_load", load_png},
    {"gf_image_check_golden", check_golden, "gf_image_load", load_png},
    {"gf_image_save as a PNG", save_png, "memcpy", copy_photo},
    {"gf_image_save as a compact PNG", save_compact_png, "as a PNG", save_png},
    {"gf_image_save as a BMP", save_bmp, "as a PNG", save_png},
    {"gf_image_save as a TGA", save_tga, "as a PNG", save_png},
    {"gf_scene_load of the crowd", load_scene, "loading its picture", load_png},
    {"gf_scene_seek back, and five frames on", replay, "gf_renderer_draw", draw},
    {"gf_stage_draw", list_stage, "gf_renderer_draw", draw},
    {"gf_stage_find and gf_node_get_state of each node", find_nodes, "gf_stage_draw", list_stage},
    {"gf_draw_list_snapshot", take_snapshot, "gf_stage_draw", list_stage},
    {"gf_verifier_judge", judge, "gf_renderer_draw", draw},
    {"gf_trace_add_stage, to a file", trace_stage, "gf_stage_draw", list_stage},
    {"gf_model_load of the tube", load_model, "loading its picture", load_png},
    {"gf_pose_create", make_pose, "gf_pose_update", update_pose},
    {"gf_pose_bounds", bound_pose, "gf_pose_update", update_pose},
    {"gf_grid_create, with as many vertices as the tube", make_grid, "gf_pose_update", update_pose},
};

static gf_status open_inputs(const bench *run, bool is_large, inputs *in, gf_error *error)
{
    const char *size = is_large ? "large" : "small";
    in->isa = run->isa;
    in->cells = is_large ? 200 : 63;
    in->scene_path = gf_arena_printf(&in->arena, "%s/inputs/%s/crowd", run->folder, size);
    in->model_path = gf_arena_printf(&in->arena, "%s/inputs/%s/tube.gltf", run->folder, size);
    in->photo_path = gf_arena_printf(&in->arena, "%s/photo-%s.png", run->folder, is_large ? "1920x1080" : "607x342");
    in->saved_stem = gf_arena_printf(&in->arena, "%s/inputs/%s/saved", run->folder, size);
    in->jpeg_path = gf_arena_printf(&in->arena, "%s/inputs/%s/photo.jpg", run->folder, size);
    if (!in->scene_path || !in->model_path || !in->photo_path || !in->saved_stem || !in->jpeg_path)
        return gf_fail_memory(error);
    GF_TRY(gf_image_load(in->photo_path, &in->photo, NULL, error));
    GF_TRY(gf_image_load(in->photo_path, &in->spare_image, NULL, error));
    GF_TRY(gf_image_save(in->photo, in->jpeg_path, NULL, error));
    GF_TRY(gf_image_create(gf_image_width(in->photo), gf_image_height(in->photo), &in->frame, error));
    GF_TRY(gf_model_load(in->model_path, &in->model, error));
    GF_TRY(gf_pose_create(in->model, run->isa, &in->pose, error));
    GF_TRY(gf_scene_load(in->scene_path, NULL, &in->scene, error));
    GF_TRY(gf_draw_list_create(&in->list, error));
    GF_TRY(gf_draw_list_create(&in->spare_list, error));
    GF_TRY(gf_verifier_create(NULL, &in->verifier, error));
    gf_renderer_desc desc = gf_renderer_defaults();
    desc.isa = run->isa;
    desc.threads = 1;
    GF_TRY(gf_renderer_create(&desc, &in->renderer, error));
    GF_TRY(replay(in, error));
    return draw(in, error);
}

static void close_inputs(inputs *in)
{
    gf_renderer_destroy(in->renderer);
    gf_verifier_destroy(in->verifier);
    gf_draw_list_destroy(in->spare_list);
    gf_draw_list_destroy(in->list);
    gf_scene_destroy(in->scene);
    gf_pose_destroy(in->pose);
    gf_model_destroy(in->model);
    gf_image_destroy(in->frame);
    gf_image_destroy(in->spare_image);
    gf_image_destroy(in->photo);
    gf_arena_free(&in->arena);
}

typedef struct side {
    call *function;
    inputs *in;
} side;

static gf_status work(void *context, int round, gf_error *error)
{
    (void)round;
    const side *what = context;
    return what->function(what->in, error);
}

static gf_status race_all(bench *run, inputs sizes[2], gf_error *error)
{
    for (size_t i = 0; i < GF_COUNT(rows); i++) {
        char name[96];
        snprintf(name, sizeof name, "call: %s", rows[i].name);
        if (!bench_wants(run, name))
            continue;
        GF_TRY(bench_write_inputs(run, error));
        side ours[2], floor[2];
        bench_row raced[2];
        for (int size = 0; size < 2; size++) {
            if (!sizes[size].scene)
                GF_TRY(open_inputs(run, size, &sizes[size], error));
            ours[size] = (side){rows[i].ours, &sizes[size]};
            floor[size] = (side){rows[i].floor, &sizes[size]};
            raced[size] = (bench_row){
                name, rows[i].floor_name, {work, &ours[size], NULL}, {work, &floor[size], NULL}, .is_floor = true};
        }
        GF_TRY(bench_race_sizes(run, raced, error));
    }
    return GF_OK;
}

gf_status bench_rows_calls(bench *run, gf_error *error)
{
    inputs sizes[2] = {0};
    gf_status status = race_all(run, sizes, error);
    close_inputs(&sizes[0]);
    close_inputs(&sizes[1]);
    return status;
}
