/* A scene's own keys: its window, its clock, its events and its captures. */
#include "cocos/action/task.h"
#include "cocos/scene/parts.h"
#include "file/io/number.h"
#include "file/json/json_read.h"
#include "oracle/captures.h"

#include <stdio.h>
#include <stdlib.h>

enum { FORMAT_VERSION = 1 };

/* Before any other key, since a later version may well have keys that this one lacks. */
static gf_status check_version(const gf_json *json, gf_error *error)
{
    const gf_json *version = gf_json_find(json, "version");
    if (gf_json_is(version, GF_JSON_NUMBER) && version->number > FORMAT_VERSION)
        return gf_json_fail(version, error, "this scene is of version %s, and goldframe %s reads only version %d",
                            gf_double_text(version->number).text, GF_VERSION, FORMAT_VERSION);
    return GF_OK;
}

static gf_status read_engine(const gf_json *json, gf_engine *out, gf_error *error)
{
    const char *name = NULL;
    char number[GF_NUMBER_TEXT + 2];
    if (gf_json_is(json, GF_JSON_NUMBER)) {
        gf_number_text typed = gf_double_text(json->number);
        snprintf(number, sizeof number, "%s%s", typed.text, strchr(typed.text, '.') ? "" : ".0");
        name = number;
    } else {
        GF_TRY(gf_json_as_string(json, "engine", &name, error));
    }
    return json ? gf_at_line(gf_engine_from_name(name, out, error), gf_line_of(json), error) : GF_OK;
}

static gf_status check_window(const gf_scene *scene, gf_error *error)
{
    static const char *const density_keys[] = {"frame_size", "content_scale"};
    const char *last_key = "size";
    for (size_t i = 0; i < GF_COUNT(density_keys); i++) {
        if (!gf_json_find(scene->json, density_keys[i]))
            continue;
        last_key = density_keys[i];
        GF_TRY(gf_at_key(gf_rule_require(scene->assets.rules, GF_RULE_SCREEN_DENSITY, last_key, error), scene->json,
                         last_key, error));
    }
    gf_stage_desc desc = scene->stage_desc;
    gf_window window;
    return gf_at_key(gf_window_make(&desc, scene->assets.rules, &window, error), scene->json, last_key, error);
}

static gf_status read_camera(gf_scene *scene, gf_error *error)
{
    const gf_json *json = gf_json_find(scene->json, "camera");
    if (!json)
        return GF_OK;
    gf_fields_set_defaults(gf_camera_keys, &scene->stage_desc.camera);
    GF_TRY(gf_fields_read(json, "\"camera\"", gf_camera_keys, NULL, &scene->stage_desc.camera, error));
    gf_stage_desc desc = scene->stage_desc;
    gf_window window;
    return gf_at_line(gf_window_make(&desc, scene->assets.rules, &window, error), gf_line_of(json), error);
}

static int compare_events(const void *a, const void *b)
{
    const gf_event *first = a, *second = b;
    if (first->fields.frame != second->fields.frame)
        return first->fields.frame - second->fields.frame;
    return (first->json > second->json) - (first->json < second->json);
}

static gf_status read_events(gf_scene *scene, gf_error *error)
{
    const gf_json *list = gf_json_find(scene->json, "events");
    GF_TRY(gf_json_expect(list, "events", GF_JSON_ARRAY, error));
    scene->event_count = gf_json_count(list);
    scene->events = gf_arena_alloc(&scene->arena, scene->event_count, sizeof(gf_event));
    if (!scene->events)
        return gf_fail_memory(error);
    for (size_t i = 0; i < scene->event_count; i++) {
        gf_event *event = &scene->events[i];
        event->json = &list->items[i];
        GF_TRY(gf_fields_read(event->json, "an event", gf_event_keys, "call", &event->fields, error));
        if (event->fields.call == GF_EVENT_STOP_TAG && event->fields.tag == GF_NO_TAG)
            return gf_json_fail(event->json, error, "the tag -1 means none, and cannot be stopped");
    }
    qsort(scene->events, scene->event_count, sizeof(gf_event), compare_events);
    return GF_OK;
}

gf_status gf_scene_read_settings(gf_scene *scene, const gf_scene_options *options, gf_error *error)
{
    gf_scene_fields fields = {0};
    gf_fields_set_defaults(gf_scene_keys, &fields);
    GF_TRY(check_version(scene->json, error));
    GF_TRY(gf_fields_read(scene->json, "a scene", gf_scene_keys, NULL, &fields, error));
    scene->fps = fields.fps;
    scene->frame_count = fields.frames;

    gf_stage_desc *desc = &scene->stage_desc;
    *desc = gf_stage_defaults();
    GF_TRY(read_engine(gf_json_find(scene->json, "engine"), &desc->engine, error));
    scene->varied = options->engine || options->override_count || scene->toggled_rules;
    GF_TRY(gf_engine_resolve(options->engine ? options->engine : desc->engine, &desc->engine, error));
    scene->assets.rules = gf_engine_rules(desc->engine) ^ scene->toggled_rules;
    desc->width = fields.size[0];
    desc->height = fields.size[1];
    desc->frame_width = fields.frame_size[0];
    desc->frame_height = fields.frame_size[1];
    desc->content_scale = fields.content_scale;
    desc->projection = (gf_projection)fields.projection;
    desc->depth_test = fields.depth_test;
    desc->background = (gf_color){(uint8_t)fields.background[0], (uint8_t)fields.background[1],
                                  (uint8_t)fields.background[2], (uint8_t)fields.background[3]};
    desc->seed = (uint32_t)fields.seed;
    desc->isa = options->isa;
    GF_TRY(check_window(scene, error));
    GF_TRY(read_camera(scene, error));
    return read_events(scene, error);
}

gf_status gf_scene_read_captures(gf_scene *scene, gf_error *error)
{
    return gf_captures_read(&scene->arena, gf_json_find(scene->json, "capture"), "scene", scene->frame_count,
                            scene->varied, &scene->captures, &scene->capture_count, error);
}
