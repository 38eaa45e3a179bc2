#include "tools/template/template.h"

#include "base/limits.h"
#include "base/words.h"
#include "file/io/number.h"
#include "file/json/json_read.h"
#include "file/json/json_write.h"
#include "tools/plugin/plugins.h"

#include <math.h>

gf_status gf_fail_unknown_name(const char *name, const char *what, gf_error *error)
{
    gf_nearest nearest = {.typed = name};
    for (size_t i = 0; gf_known_action_at(i); i++)
        gf_nearest_offer(&nearest, gf_known_action_at(i)->name);
    for (size_t i = 0; gf_transition_at(i); i++)
        gf_nearest_offer(&nearest, gf_transition_at(i)->name);
    if (gf_nearest_is_close(&nearest))
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s: no such %s; did you mean %s?", name, what, nearest.word);
    return gf_fail(error, GF_ERROR_ARGUMENT,
                   "%s: no such %s; goldframe list gives the names, and --plugin adds your own", name, what);
}

static const char *value_for(const char *override, const char *key)
{
    size_t length = strlen(key);
    return gf_starts_with_word(override, key) && override[length] == '=' ? override + length + 1 : NULL;
}

const gf_json *gf_template_peek(gf_template *template, const char *key)
{
    for (size_t i = template->options.override_count; i-- > 0;) {
        const char *text = value_for(template->options.overrides[i], key);
        gf_json *value;
        if (!text)
            continue;
        if (gf_json_parse_text(&template->arena, text, 0, &value, NULL) == GF_OK)
            return value;
        gf_json word = gf_json_of_string(text);
        return gf_arena_copy(&template->arena, &word, 1, sizeof word);
    }
    return NULL;
}

gf_status gf_template_take(gf_template *template, const char *key, const gf_json **out, gf_error *error)
{
    gf_scene_options *options = &template->options;
    *out = gf_template_peek(template, key);
    const char **kept = gf_arena_alloc(&template->arena, options->override_count + 1, sizeof(const char *));
    if (!kept)
        return gf_fail_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < options->override_count; i++)
        if (!value_for(options->overrides[i], key))
            kept[count++] = options->overrides[i];
    options->overrides = kept;
    options->override_count = count;
    return GF_OK;
}

/* A wrong value is passed over here, since the scene's reader will refuse it in its own words. */
static void choose_window(gf_template *template)
{
    const gf_image *first = template->spec->pictures[0].image;
    gf_stage_desc usual = gf_stage_defaults();
    int size[2] = {first ? gf_image_width(first) : usual.width, first ? gf_image_height(first) : usual.height};
    const gf_json *given = gf_template_peek(template, "/size");
    (void)gf_json_as_ints(given ? given : gf_template_peek(template, "size"), "size", 2, 1, GF_MAX_IMAGE_SIDE, size,
                          NULL);
    template->width = size[0];
    template->height = size[1];
}

static void choose_engine(gf_template *template)
{
    const gf_json *given = gf_template_peek(template, "/engine");
    const gf_action_type *type = gf_known_action_find(template->spec->name);
    template->engine = template->options.engine;
    if (template->engine == GF_ENGINE_DEFAULT && !given && type && type->is_later)
        template->engine = GF_ENGINE_3_17;
    if (template->engine != GF_ENGINE_DEFAULT || !given)
        return;
    if (gf_json_is(given, GF_JSON_STRING))
        (void)gf_engine_from_name(given->string, &template->engine, NULL);
    else if (gf_json_is(given, GF_JSON_NUMBER))
        template->engine = given->number < 4 ? GF_ENGINE_3_17 : GF_ENGINE_4_0;
}

gf_status gf_template_expand(gf_template *template, gf_error *error)
{
    choose_window(template);
    choose_engine(template);
    GF_TRY(gf_engine_resolve(template->engine, &template->engine, error));
    gf_scene_spec_kind kind = template->spec->kind;
    GF_TRY(gf_in_file(kind == GF_SPEC_ACTION       ? gf_template_of_action(template, error)
                      : kind == GF_SPEC_TRANSITION ? gf_template_of_transition(template, error)
                                                   : gf_template_of_model(template, error),
                      template->spec->name, error));
    return gf_buffer_status(&template->text, error);
}

void gf_template_free(gf_template *template)
{
    gf_buffer_free(&template->text);
    gf_arena_free(&template->arena);
}

void gf_template_drop_line(const char *label, gf_error *error)
{
    if (!error || strcmp(error->file, label) != 0 || !gf_starts_with_word(error->place, "line "))
        return;
    gf_error placed = *error;
    gf_error_set(error, placed.status, "%s", placed.cause);
    gf_error_file(error, label);
}

void gf_template_begin(gf_template *template, const char *settings)
{
    gf_buffer_printf(&template->text,
                     "{\n"
                     "  \"version\": 1,\n"
                     "  \"engine\": \"%s\", // whose behaviour to follow: 2.0.2, 3.17, 4.0 or axmol-2\n"
                     "  \"size\": [%d, %d], // the window; the origin is its bottom left corner\n"
                     "%s"
                     "  // \"frames\": 120, // by default, until the last action ends\n"
                     "  // \"capture\": [0, 30], // the frames kept as pictures; every frame is checked by its hash\n"
                     "  \"nodes\": [\n",
                     gf_engine_name(template->engine), template->width, template->height, settings);
}

void gf_template_end(gf_template *template)
{
    gf_buffer_add_text(&template->text, "  ]\n}\n");
}

void gf_template_add_sprite(gf_template *template, const gf_asset *picture)
{
    gf_buffer *out = &template->text;
    float width = (float)template->width, height = (float)template->height;
    float scale = fminf(width / (float)gf_image_width(picture->image), height / (float)gf_image_height(picture->image));
    gf_buffer_add_text(out, "\"type\": \"sprite\", \"image\": ");
    gf_json_write_string(out, picture->name);
    gf_buffer_printf(out, ", \"position\": [%s, %s]", gf_float_text(width / 2).text, gf_float_text(height / 2).text);
    if (scale != 1)
        gf_buffer_printf(out, ", \"scale\": %s", gf_float_text(scale).text);
}
