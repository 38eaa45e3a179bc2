/* Loading a scene, and what can be asked of one. */
#include "base/float_mode.h"
#include "base/limits.h"
#include "cocos/scene/parts.h"
#include "cocos/stage/stage.h"
#include "file/io/file.h"

static gf_status copy_user_types(gf_scene *scene, const gf_scene_options *options, gf_error *error)
{
    scene->user_types = gf_arena_alloc(&scene->arena, options->action_type_count, sizeof(gf_action_type_desc));
    if (!scene->user_types)
        return gf_fail_memory(error);
    for (size_t i = 0; i < options->action_type_count; i++)
        GF_TRY(gf_action_type_desc_copy(&scene->arena, options->action_types[i], &scene->user_types[i], error));
    scene->user_type_count = options->action_type_count;
    return GF_OK;
}

static gf_status read_scene(gf_scene *scene, const void *text, size_t size, const gf_scene_options *given,
                            gf_error *error)
{
    gf_scene_options options = given ? *given : gf_scene_options_defaults();
    GF_TRY(copy_user_types(scene, &options, error));
    GF_TRY(gf_json_parse(&scene->arena, text, size, &scene->json, error));
    for (size_t i = 0; i < options.override_count; i++)
        GF_TRY(gf_scene_override(scene, options.overrides[i], error));
    GF_TRY(gf_scene_read_settings(scene, &options, error));
    GF_TRY(gf_scene_dry_run(scene, error));
    if (scene->assets.pictures.headers_only)
        return GF_OK;
    GF_TRY(gf_scene_read_captures(scene, error));
    return gf_scene_rewind(scene, error);
}

static gf_status make_scene(const void *text, size_t size, const char *path, const gf_scene_options *options,
                            const gf_scene_extras *extras, gf_picture_total *pictures, gf_scene **out, gf_error *error)
{
    *out = NULL;
    gf_scene *scene = gf_alloc(1, sizeof *scene);
    if (!scene)
        return gf_fail_memory(error);
    scene->path = gf_arena_string(&scene->arena, path);
    scene->assets.folder = gf_path_folder(&scene->arena, path);
    scene->assets.pictures = *pictures;
    if (extras) {
        scene->assets.given = extras->given;
        scene->assets.given_count = extras->given_count;
        scene->assets.asset_cache = extras->asset_cache;
        scene->toggled_rules = extras->toggled_rules;
    }
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status =
        scene->path && scene->assets.folder ? read_scene(scene, text, size, options, error) : gf_fail_memory(error);
    gf_float_mode_leave(callers);
    scene->assets.given_count = 0; /* the scene has its own hold on those that it needs */
    scene->assets.asset_cache = NULL;
    *pictures = scene->assets.pictures;
    if (status == GF_OK) {
        *out = scene;
    } else {
        gf_error_file(error, path);
        gf_scene_destroy(scene);
    }
    return status;
}

gf_status gf_scene_parse(const void *text, size_t size, const char *path, const gf_scene_options *options,
                         const gf_scene_extras *extras, gf_scene **out, gf_error *error)
{
    gf_picture_total pictures = {0};
    gf_status status = make_scene(text, size, path, options, extras, &pictures, out, error);
    if (!gf_needs_second_load(&pictures, status))
        return status;
    gf_scene_destroy(*out);
    return make_scene(text, size, path, options, extras, &(gf_picture_total){.decodes_all = true}, out, error);
}

gf_status gf_scene_load_with(const char *path, const gf_scene_options *options, const gf_scene_extras *extras,
                             gf_scene **out, gf_error *error)
{
    *out = NULL;
    gf_arena arena = {0};
    gf_buffer text = {0};
    if (gf_file_kind_of(path) == GF_FILE_FOLDER)
        path = gf_path_join(&arena, path, "scene.json");
    gf_status status = path ? gf_file_read(path, GF_MAX_SCENE_BYTES, &text, error) : gf_fail_memory(error);
    if (status == GF_OK)
        status = gf_scene_parse(gf_buffer_text(&text), text.size, path, options, extras, out, error);
    gf_buffer_free(&text);
    gf_arena_free(&arena);
    return status;
}

gf_status gf_scene_load(const char *path, const gf_scene_options *options, gf_scene **out, gf_error *error)
{
    return gf_scene_load_with(path, options, NULL, out, error);
}

gf_status gf_scene_load_text(const char *json, const char *path, const gf_scene_options *options, gf_scene **out,
                             gf_error *error)
{
    return gf_scene_parse(json ? json : "", json ? strlen(json) : 0, path ? path : "scene", options, NULL, out, error);
}

void gf_scene_destroy(gf_scene *scene)
{
    if (!scene)
        return;
    gf_stage_destroy(scene->stage);
    gf_assets_free(&scene->assets);
    gf_arena_free(&scene->arena);
    gf_free(scene);
}

int gf_scene_frame_count(const gf_scene *scene)
{
    return scene->frame_count;
}

float gf_scene_fps(const gf_scene *scene)
{
    return scene->fps;
}

const int *gf_scene_captures(const gf_scene *scene, size_t *count)
{
    *count = scene->capture_count;
    return scene->captures;
}

gf_stage *gf_scene_stage(gf_scene *scene)
{
    return scene->stage;
}

gf_stage_desc gf_scene_desc(const gf_scene *scene)
{
    return scene->stage->desc;
}

const char *gf_scene_path(const gf_scene *scene)
{
    return scene->path;
}

const gf_json *gf_scene_json(const gf_scene *scene)
{
    return scene->json;
}

const gf_asset *gf_scene_assets(const gf_scene *scene, size_t *count)
{
    *count = scene->assets.count;
    return scene->assets.list;
}
