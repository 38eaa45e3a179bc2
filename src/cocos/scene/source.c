#include "cocos/scene/source.h"

#include "cocos/model/model.h"
#include "cocos/scene/parts.h"
#include "cocos/scene/scene.h"
#include "cocos/stage/stage.h"
#include "cocos/trace/trace.h"
#include "oracle/diagnose/causes.h"

typedef struct scene_source {
    gf_source source;
    gf_scene *scene;
    gf_draw_list *list;
    const char **files;
} scene_source;

static gf_status read_frame(gf_source *source, int number, gf_frame *out, gf_error *error)
{
    const scene_source *self = (scene_source *)source;
    out->list = self->list;
    GF_TRY(gf_scene_draw(self->scene, number, self->list, error));
    out->textures_may_change = self->scene->stage->callback_made_node;
    return GF_OK;
}

static void close_scene(gf_source *source)
{
    scene_source *self = (scene_source *)source;
    gf_draw_list_destroy(self->list);
    gf_scene_destroy(self->scene);
    gf_free(self->files);
    gf_free(self);
}

static bool list_files(scene_source *self)
{
    size_t count, capacity = 0, *listed = &self->source.file_count;
    const gf_asset *assets = gf_scene_assets(self->scene, &count);
    for (const gf_asset *asset = assets; count-- > 0; asset++) {
        size_t model_files = asset->model ? asset->model->file_count : 0;
        if (!GF_RESERVE(self->files, capacity, *listed + 1 + model_files))
            return false;
        if (asset->path)
            self->files[(*listed)++] = asset->path;
        for (size_t i = 0; i < model_files; i++)
            self->files[(*listed)++] = asset->model->files[i];
    }
    self->source.files = self->files;
    return true;
}

static gf_status locate(gf_source *source, const gf_difference *difference, gf_causes *causes, gf_error *error)
{
    const gf_draw_list *list;
    GF_TRY(gf_source_read_list(source, difference->frame, &list, error));
    return gf_causes_from_draws(causes, difference, list, error);
}

static gf_status trace_tree(gf_source *source, int number, gf_arena *arena, gf_json *out, gf_error *error)
{
    gf_scene *scene = ((scene_source *)source)->scene;
    GF_TRY(gf_scene_seek(scene, number, error));
    return gf_trace_tree(arena, scene->stage, out, error);
}

static gf_status trace(gf_source *source, int number, gf_buffer *line, gf_frame_state *out, gf_error *error)
{
    gf_scene *scene = ((scene_source *)source)->scene;
    GF_TRY(gf_scene_seek(scene, number, error));
    size_t count;
    const char *const *labels = gf_stage_calls(scene->stage, &count);
    *out = (gf_frame_state){count ? labels[0] : NULL, scene->stage->manager.used_random};
    return line ? gf_trace_line(line, scene->stage, number, error) : GF_OK;
}

static const gf_source_type scene_type = {
    .noun = "scene",
    .read = read_frame,
    .close = close_scene,
    .fingerprint = gf_scene_fingerprint,
    .record = gf_scene_record,
    .compare_records = gf_scene_compare_records,
    .locate = locate,
    .trace = trace,
    .trace_tree = trace_tree,
};

gf_scene *gf_source_scene(const gf_source *source)
{
    return source && source->type == &scene_type ? ((const scene_source *)source)->scene : NULL;
}

gf_status gf_source_need_scene(const gf_source *source, gf_scene **out, gf_error *error)
{
    *out = gf_source_scene(source);
    return gf_source_need_trace(source, error); /* which only a scene has */
}

gf_status gf_scene_source_create(gf_scene *scene, gf_source **out, gf_error *error)
{
    *out = NULL;
    scene_source *self = gf_alloc(1, sizeof *self);
    if (!self) {
        gf_scene_destroy(scene);
        return gf_fail_memory(error);
    }
    gf_stage_desc stage = gf_scene_desc(scene);
    self->scene = scene;
    self->source = (gf_source){.type = &scene_type,
                               .path = gf_scene_path(scene),
                               .frame_count = gf_scene_frame_count(scene),
                               .width = stage.frame_width,
                               .height = stage.frame_height,
                               .fps = gf_scene_fps(scene),
                               .longest_trace_line = scene->longest_trace_line};
    self->source.captures = gf_scene_captures(scene, &self->source.capture_count);
    gf_status status = list_files(self) ? gf_draw_list_create(&self->list, error) : gf_fail_memory(error);
    if (status == GF_OK)
        *out = &self->source;
    else
        close_scene(&self->source);
    return status;
}

gf_status gf_scene_options_of(const gf_source_options *given, gf_scene_options *out, gf_error *error)
{
    *out = gf_scene_options_defaults();
    out->isa = given->isa;
    out->overrides = given->overrides;
    out->override_count = given->override_count;
    out->action_types = given->action_types;
    out->action_type_count = given->action_type_count;
    return given->engine ? gf_engine_from_name(given->engine, &out->engine, error) : GF_OK;
}

gf_status gf_scene_source_open(const char *path, const gf_source_options *options, gf_source **out, gf_error *error)
{
    *out = NULL;
    gf_scene_options known;
    gf_scene *scene;
    GF_TRY(gf_scene_options_of(options, &known, error));
    GF_TRY(gf_scene_load_with(path, &known, &(gf_scene_extras){.asset_cache = options->asset_cache}, &scene, error));
    return gf_scene_source_create(scene, out, error);
}
