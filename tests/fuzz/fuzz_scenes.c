/* Scenes, traces and models. What loads is also played, since later code trusts what a reader has let through. */
#include "fuzz/fuzz.h"

#include "cocos/import/obj/obj.h"
#include "cocos/scene/scene.h"
#include "cocos/trace/trace.h"
#include "oracle/trace/foreign_trace.h"

#include <stdio.h>

/* A golden case's relative paths lead to its art from here too. */
#define SCENE_PATH "golden/images/scene.json"

enum { MOST_FRAMES = 64, MOST_CLIPS = 3, MOST_VERTICES_DRAWN = 20000 };

void fuzz_scene(const uint8_t *data, size_t size)
{
    gf_scene *scene;
    if (!fuzz_ok(gf_scene_parse(data, size, SCENE_PATH, NULL, NULL, &scene, &fuzz_error)))
        return;
    gf_draw_list *list;
    FUZZ_REQUIRE(gf_draw_list_create(&list, &fuzz_error) == GF_OK);
    int last = (gf_scene_frame_count(scene) < MOST_FRAMES ? gf_scene_frame_count(scene) : MOST_FRAMES) - 1;
    if (fuzz_ok(gf_scene_draw(scene, last / 2, list, &fuzz_error))) {
        fuzz_draw(list);
        fuzz_ok(gf_scene_draw(scene, last, list, &fuzz_error));
    }
    gf_draw_list_destroy(list);
    gf_scene_destroy(scene);
}

static void judge_trace(gf_foreign_trace *trace)
{
    gf_scene *scene;
    FUZZ_REQUIRE(gf_scene_load("tests/fuzz/seeds/scene.json", NULL, &scene, &fuzz_error) == GF_OK);
    gf_arena arena = {0};
    for (int frame; (frame = gf_foreign_trace_next_frame(trace)) >= 0 && frame < gf_scene_frame_count(scene);) {
        gf_json ours;
        gf_arena_reset(&arena);
        FUZZ_REQUIRE(gf_scene_seek(scene, frame, &fuzz_error) == GF_OK);
        FUZZ_REQUIRE(gf_trace_tree(&arena, gf_scene_stage(scene), &ours, &fuzz_error) == GF_OK);
        gf_trace_fault fault;
        gf_status status = gf_foreign_trace_judge(trace, &ours, GF_DEFAULT_TRACE_TOLERANCE, &fault, &fuzz_error);
        if (status == GF_ERROR_MISMATCH || !fuzz_ok(status))
            break;
    }
    gf_arena_free(&arena);
    gf_scene_destroy(scene);
}

/* A trace is streamed, so it is read only from a file. */
void fuzz_trace(const uint8_t *data, size_t size)
{
    FILE *file = tmpfile();
    FUZZ_REQUIRE(file && fwrite(data, 1, size, file) == size && fseek(file, 0, SEEK_SET) == 0);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    gf_foreign_trace *trace;
    if (fuzz_ok(gf_foreign_trace_open(path, 1 << 20, &trace, &fuzz_error))) {
        judge_trace(trace);
        gf_foreign_trace_close(trace);
    }
    fclose(file);
}

static void draw_pose(const gf_pose *pose, size_t variety)
{
    gf_model_style style = gf_model_style_defaults();
    style.draw = (gf_primitive)(variety % 3);
    style.shading = (gf_shading)(variety / 3 % 2);
    style.show_bones = variety / 6 % 2;
    gf_draw_list *list;
    FUZZ_REQUIRE(gf_draw_list_create(&list, &fuzz_error) == GF_OK);
    gf_pass_desc pass = gf_pass_defaults();
    FUZZ_REQUIRE(gf_draw_list_begin(list, 16, 16, &fuzz_error) == GF_OK);
    FUZZ_REQUIRE(gf_draw_list_add_pass(list, &pass, &fuzz_error) == GF_OK);
    if (fuzz_ok(gf_pose_draw(pose, list, &style, &fuzz_error)))
        fuzz_draw(list);
    gf_draw_list_destroy(list);
}

static void play_model(const gf_model *model, size_t variety)
{
    gf_pose *pose;
    if (!fuzz_ok(gf_pose_create(model, GF_ISA_BEST, &pose, &fuzz_error)))
        return;
    for (size_t clip = 0; clip < gf_model_clip_count(model) && clip < MOST_CLIPS; clip++)
        fuzz_ok(gf_pose_add_clip(pose, model, clip, gf_model_clip_length(model, clip) * 0.4f, 1, &fuzz_error));
    size_t vertex_count;
    if (fuzz_ok(gf_pose_update(pose, &fuzz_error)) && gf_pose_vertices(pose, &vertex_count) &&
        vertex_count <= MOST_VERTICES_DRAWN)
        draw_pose(pose, variety);
    gf_pose_destroy(pose);
}

static void read_model(const uint8_t *data, size_t size, const char *path)
{
    gf_model *model;
    gf_model_options options = {.skip_textures = size % 4 != 0};
    if (!fuzz_ok(gf_model_parse(data, size, path, options, &model, &fuzz_error)))
        return;
    gf_buffer serialized = {0};
    gf_model_serialize(model, &serialized);
    gf_buffer_free(&serialized);
    play_model(model, size);
    gf_model_destroy(model);
}

void fuzz_model(const uint8_t *data, size_t size)
{
    read_model(data, size, NULL);
}

/* What follows an @ is read as a material library. The folder does not exist, so relative names open no file. */
void fuzz_obj(const uint8_t *data, size_t size)
{
    const uint8_t *mark = memchr(data, '@', size);
    size_t length = mark ? (size_t)(mark - data) : size;
    read_model(data, length, "tests/fuzz/nowhere/m.obj");
    gf_model_reader reader = {.error = &fuzz_error};
    gf_obj obj = {.reader = &reader};
    if (mark)
        fuzz_ok(gf_obj_parse_library(&obj, (gf_bytes){mark + 1, size - length - 1}));
    gf_buffer_free(&obj.materials);
    gf_arena_free(&reader.scratch);
}
