#include "tools/source.h"

#include "action/types.h"
#include "format/file.h"
#include "format/model_file.h"
#include "format/picture.h"
#include "tools/template/template.h"
#include "tools/test_card.h"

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

static gf_status find_kind(gf_source *source, gf_error *error)
{
    const char *name = source->name;
    const gf_action_type *action = gf_action_type_find(name);
    const gf_transition *transition = gf_transition_find(name);
    gf_file_kind file = gf_file_kind_of(name);
    source->kind = GF_SOURCE_FILE;
    if ((action || transition) && (source->picture_paths[0] || !holds_a_scene(name))) {
        source->kind = action ? GF_SOURCE_ACTION : GF_SOURCE_TRANSITION;
        source->name = action ? action->name : transition->name;
        source->picture_count = action ? 1 : 2;
    } else if (file != GF_FILE_FOLDER && gf_is_model_path(name)) {
        source->kind = GF_SOURCE_MODEL;
    } else if (file == GF_FILE_REGULAR && gf_picture_format_of(name, NULL)) {
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s is a picture, not a scene; name an effect, and give it as --image",
                       name);
    } else if (file == GF_FILE_MISSING && !strpbrk(name, "./")) {
        return gf_fail_unknown_name(name, "file, action or transition", error);
    }
    return GF_OK;
}

static gf_status open_picture(gf_source *source, int which, gf_error *error)
{
    const char *path = source->picture_paths[which], *other = source->picture_paths[1 - which];
    gf_asset *out = &source->pictures[which];
    gf_image *image;
    gf_picture_facts facts = {.format = GF_PICTURE_PNG, .has_alpha = true};
    GF_TRY(path ? gf_picture_load(path, &image, &facts, error) : gf_test_card(which, &image, error));
    const char *card = which ? "card-b.png" : "card-a.png";
    if (other && strcmp(other, card) == 0)
        card = "test-card.png";
    *out = gf_picture_asset(path ? path : card, image, facts);
    out->path = path;
    return GF_OK;
}

gf_asset gf_picture_asset(const char *name, const gf_image *image, gf_picture_facts facts)
{
    return (gf_asset){.name = name,
                      .image = image,
                      .has_alpha = facts.has_alpha,
                      .is_grey = facts.is_grey,
                      .is_png = facts.format == GF_PICTURE_PNG,
                      .is_tga = facts.format == GF_PICTURE_TGA};
}

gf_status gf_source_open(gf_source *source, gf_error *error)
{
    GF_TRY(find_kind(source, error));
    if (source->picture_paths[1] && source->kind != GF_SOURCE_TRANSITION)
        return gf_fail(error, GF_ERROR_ARGUMENT, "--to goes with a transition's name, and %s is none", source->name);
    if (source->picture_paths[0] && source->kind == GF_SOURCE_FILE)
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "--image goes with the name of an action or a transition; to change a picture of %s, use --set",
                       source->name);
    for (size_t i = 0; i < source->picture_count; i++)
        GF_TRY(open_picture(source, (int)i, error));
    if (source->kind == GF_SOURCE_MODEL)
        return gf_model_load_with(source->name, (gf_model_options){.skip_textures = true}, &source->model, error);
    return GF_OK;
}

void gf_source_close(gf_source *source)
{
    for (size_t i = 0; i < GF_COUNT(source->pictures); i++)
        gf_image_destroy((gf_image *)source->pictures[i].image);
    gf_model_destroy(source->model);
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
    const gf_source *source = template->source;
    gf_scene_options *options = &template->options;
    gf_scene_extras extras = variation->extras;
    options->overrides = join(&template->arena, options->overrides, options->override_count, variation->overrides,
                              variation->override_count, sizeof(const char *));
    options->override_count += variation->override_count;
    extras.given = join(&template->arena, source->pictures, source->picture_count, extras.given, extras.given_count,
                        sizeof(gf_asset));
    extras.given_count += source->picture_count;
    if (!options->overrides || !extras.given)
        return gf_fail_memory(error);
    if (source->kind == GF_SOURCE_FILE)
        return gf_scene_load_with(source->name, options, &extras, out, error);

    GF_TRY(gf_template_expand(template, error));
    /* The name alone, so that the paths in the text start from the working folder. */
    const char *label = gf_path_name(source->name);
    gf_status status = gf_scene_parse(template->text.data, template->text.size, label, options, &extras, out, error);
    if (status != GF_OK)
        gf_template_drop_line(label, error);
    return status;
}

gf_status gf_source_load(const gf_source *source, const gf_variation *variation, gf_scene **out, gf_error *error)
{
    gf_template template = {.source = source, .options = source->options};
    *out = NULL;
    gf_status status = load(&template, variation ? variation : &(gf_variation){0}, out, error);
    gf_template_free(&template);
    return status;
}

gf_status gf_source_write(const gf_source *source, gf_buffer *out, gf_error *error)
{
    gf_template template = {.source = source, .options = source->options};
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
