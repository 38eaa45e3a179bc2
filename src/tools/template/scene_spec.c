#include "tools/template/scene_spec.h"

#include "cocos/import/model_file.h"
#include "cocos/scene/source.h"
#include "file/codec/picture.h"
#include "file/io/file.h"
#include "render/image/image.h"
#include "tools/open/open.h"
#include "tools/plugin/plugins.h"
#include "tools/template/template.h"
#include "tools/template/test_card.h"

/* A folder such as "Waves3D" may just hold the frames of an earlier run, and must not hide the name. */
static bool holds_a_scene(const char *name)
{
    if (gf_file_kind_of(name) != GF_FILE_FOLDER)
        return gf_file_kind_of(name) != GF_FILE_MISSING;
    gf_arena arena = {0};
    const char *path;
    bool found = gf_path_resolve(&arena, name, "scene.json", &path, NULL) == GF_OK;
    gf_arena_free(&arena);
    return found;
}

static gf_status find_kind(gf_scene_spec *spec, gf_error *error)
{
    const char *name = spec->name;
    const gf_action_type *action = gf_known_action_find(name);
    const gf_transition *transition = gf_transition_find(name);
    gf_file_kind file = gf_file_kind_of(name);
    spec->kind = GF_SPEC_FILE;
    if ((action || transition) && (spec->picture_paths[0] || !holds_a_scene(name))) {
        spec->kind = action ? GF_SPEC_ACTION : GF_SPEC_TRANSITION;
        spec->name = action ? action->name : transition->name;
        spec->picture_count = action ? 1 : 2;
    } else if (gf_source_opener_for(name) != gf_scene_source_open) {
        return gf_fail_in(name, error, GF_ERROR_ARGUMENT, "this needs a scene, not a game");
    } else if (file != GF_FILE_FOLDER && gf_is_model_path(name)) {
        spec->kind = GF_SPEC_MODEL;
    } else if (file == GF_FILE_REGULAR && gf_is_picture_name(name)) {
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s is a picture, not a scene; name an effect, and give it as --image",
                       name);
    } else if (file == GF_FILE_MISSING && !strpbrk(name, "./")) {
        return gf_fail_unknown_name(name, "file, action or transition", error);
    }
    return GF_OK;
}

static gf_status open_picture(gf_scene_spec *spec, int which, gf_error *error)
{
    const char *path = spec->picture_paths[which], *other = spec->picture_paths[1 - which];
    gf_asset *out = &spec->pictures[which];
    const gf_asset *shared = path && spec->sibling ? gf_scene_find_asset(spec->sibling, path) : NULL;
    if (shared && shared->image && !shared->prepared) {
        *out = *shared;
        gf_image_retain(out->image);
        return GF_OK;
    }
    gf_image *image;
    gf_picture_facts facts = {.format = GF_PICTURE_PNG, .has_alpha = true};
    GF_TRY(path ? gf_picture_load(path, &image, &facts, error) : gf_test_card(which, &image, error));
    const char *card = which ? "card-b.png" : "card-a.png";
    if (other && strcmp(other, card) == 0)
        card = "test-card.png";
    *out = (gf_asset){.name = path ? path : card, .path = path, .image = image, .facts = facts};
    return GF_OK;
}

gf_status gf_scene_spec_open(gf_scene_spec *spec, gf_error *error)
{
    GF_TRY(find_kind(spec, error));
    if (spec->picture_paths[1] && spec->kind != GF_SPEC_TRANSITION)
        return gf_fail(error, GF_ERROR_ARGUMENT, "--to goes with a transition's name, and %s is not a transition",
                       spec->name);
    if (spec->picture_paths[0] && spec->kind == GF_SPEC_FILE)
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "--image goes with the name of an action or a transition; to change a picture of %s, use --set",
                       spec->name);
    if ((spec->view || spec->turntable) && spec->kind != GF_SPEC_MODEL)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s goes with a model's file, and %s is none",
                       spec->view ? "--view" : "--turntable", spec->name);
    for (size_t i = 0; i < spec->picture_count; i++)
        GF_TRY(open_picture(spec, (int)i, error));
    if (spec->kind == GF_SPEC_MODEL)
        return gf_model_load_with(spec->name, (gf_model_options){.skip_textures = true}, &spec->model, error);
    return GF_OK;
}

void gf_scene_spec_close(gf_scene_spec *spec)
{
    for (size_t i = 0; i < GF_COUNT(spec->pictures); i++)
        gf_image_destroy((gf_image *)spec->pictures[i].image);
    gf_model_destroy(spec->model);
}

static void *join(gf_arena *arena, const void *a, size_t a_count, const void *b, size_t b_count, size_t size)
{
    char *both = gf_arena_alloc(arena, a_count + b_count + 1, size);
    if (both && a_count)
        memcpy(both, a, a_count * size);
    if (both && b_count)
        memcpy(both + a_count * size, b, b_count * size);
    return both;
}

static gf_status load(gf_template *template, const gf_variation *variation, gf_scene **out, gf_error *error)
{
    const gf_scene_spec *spec = template->spec;
    gf_scene_options *options = &template->options;
    gf_scene_extras extras = variation->extras;
    if (spec->sibling)
        extras.given = gf_scene_assets(spec->sibling, &extras.given_count);
    options->overrides = join(&template->arena, options->overrides, options->override_count, variation->overrides,
                              variation->override_count, sizeof(const char *));
    options->override_count += variation->override_count;
    extras.given =
        join(&template->arena, spec->pictures, spec->picture_count, extras.given, extras.given_count, sizeof(gf_asset));
    extras.given_count += spec->picture_count;
    if (!options->overrides || !extras.given)
        return gf_fail_memory(error);
    if (spec->kind == GF_SPEC_FILE)
        return gf_scene_load_with(spec->name, options, &extras, out, error);

    GF_TRY(gf_template_expand(template, error));
    /* The name alone, so that the paths in the text start from the working folder. */
    const char *label = gf_path_name(spec->name);
    gf_status status = gf_scene_parse(template->text.data, template->text.size, label, options, &extras, out, error);
    if (status != GF_OK)
        gf_template_drop_line(label, error);
    return status;
}

gf_status gf_scene_spec_load(const gf_scene_spec *spec, const gf_variation *variation, gf_scene **out, gf_error *error)
{
    gf_template template = {.spec = spec, .options = spec->options};
    template.options.action_types = gf_plugins_contents()->descs;
    template.options.action_type_count = gf_plugins_contents()->type_count;
    *out = NULL;
    gf_status status = load(&template, variation ? variation : &(gf_variation){0}, out, error);
    gf_template_free(&template);
    return status;
}

gf_status gf_scene_spec_of(const char *name, const gf_source_options *options, gf_scene_spec *out, gf_error *error)
{
    *out = (gf_scene_spec){.name = name,
                           .picture_paths = {options->pictures[0], options->pictures[1]},
                           .view = options->view,
                           .turntable = options->turntable,
                           .sibling = gf_source_scene(options->sibling)};
    return gf_scene_options_of(options, &out->options, error);
}

gf_status gf_source_open_operand(const char *path, const gf_source_options *options, gf_source **out, gf_error *error)
{
    if (gf_source_opener_for(path) != gf_scene_source_open)
        return gf_source_open(path, options, out, error);
    *out = NULL;
    gf_scene_spec spec;
    gf_scene *scene;
    GF_TRY(gf_scene_spec_of(path, options, &spec, error));
    gf_status status = gf_scene_spec_open(&spec, error);
    if (status == GF_OK)
        status = gf_scene_spec_load(&spec, NULL, &scene, error);
    gf_scene_spec_close(&spec);
    return status == GF_OK ? gf_scene_source_create(scene, out, error) : status;
}

gf_status gf_scene_spec_write(const gf_scene_spec *spec, gf_buffer *out, gf_error *error)
{
    gf_template template = {.spec = spec, .options = spec->options};
    gf_status status = gf_template_expand(&template, error);
    gf_buffer_add_text(out, gf_buffer_text(&template.text));
    gf_template_free(&template);
    return status == GF_OK ? gf_buffer_status(out, error) : status;
}

const gf_asset *gf_scene_find_asset(const gf_scene *scene, const char *name)
{
    size_t count;
    const gf_asset *assets = gf_scene_assets(scene, &count);
    for (size_t i = 0; i < count; i++)
        if (strcmp(assets[i].name, name) == 0)
            return &assets[i];
    return NULL;
}

gf_status gf_scene_json_with_engine(gf_arena *arena, gf_scene *scene, gf_json **out, gf_error *error)
{
    GF_TRY(gf_json_copy(arena, gf_scene_json(scene), out, error));
    /* An override may have ended the scene before a captured frame, which a file by itself may not do. */
    const gf_json *captures = gf_json_find(*out, "capture");
    int last = gf_scene_frame_count(scene) - 1;
    for (size_t i = 0; i < gf_json_count(captures); i++)
        if (gf_json_item(captures, i)->number > last)
            *gf_json_item(captures, i) = gf_json_of_number(last);
    return gf_json_set(arena, *out, "engine", gf_json_of_string(gf_engine_name(gf_scene_desc(scene).engine)), error);
}
