#include "tools/tune/session.h"

#include "base/limits.h"
#include "file/io/number.h"
#include "file/io/shell.h"
#include "file/json/json_read.h"
#include "file/json/json_write.h"
#include "oracle/golden/golden.h"
#include "oracle/runner/runner.h"
#include "render/image/image.h"
#include "tools/export/cpp_export.h"
#include "tools/output/overlay.h"
#include "tools/plugin/plugins.h"

static void write_command(const gf_tune_session *session, const gf_variation *tuning, gf_buffer *out)
{
    gf_scene_spec spec = gf_tune_spec(session);
    gf_shell_add_word(out, session->program);
    gf_shell_add_word(out, "render");
    gf_shell_add_path(out, spec.name);
    for (size_t i = 0; i < GF_COUNT(spec.pictures); i++) {
        bool is_dropped = i < spec.picture_count && session->dropped[i].image;
        if (is_dropped || spec.picture_paths[i])
            gf_shell_add_option(out, i ? "--to" : "--image",
                                is_dropped ? spec.pictures[i].name : spec.picture_paths[i]);
    }
    if (spec.view)
        gf_shell_add_option(out, "--view",
                            spec.view == GF_VIEW_FRONT  ? "front"
                            : spec.view == GF_VIEW_SIDE ? "side"
                                                        : "top");
    if (spec.turntable)
        gf_shell_add_word(out, "--turntable");
    if (spec.options.engine != GF_ENGINE_DEFAULT)
        gf_shell_add_option(out, "--engine", gf_engine_name(spec.options.engine));
    for (size_t i = 0; i < spec.options.override_count; i++)
        gf_shell_add_option(out, "--set", spec.options.overrides[i]);
    for (size_t i = 0; i < tuning->override_count; i++)
        gf_shell_add_option(out, "--set", tuning->overrides[i]);
}

/* Points each use of a replaced picture at the copy of the new one: in `value`, and by a --set in the command. */
static void name_copies(const gf_tune_session *session, gf_json *value, gf_buffer *pointer, gf_buffer *command)
{
    size_t length = pointer->size;
    for (size_t i = 0; i < gf_json_count(value); i++) {
        const char *key = value->type == GF_JSON_OBJECT ? value->members[i].key : NULL;
        gf_json *inner = key ? &value->members[i].value : &value->items[i];
        gf_buffer_printf(pointer, "/%s", key ? key : gf_double_text((double)i).text);
        bool is_path = key && gf_json_is(inner, GF_JSON_STRING) && gf_key_names_a_file(key);
        for (size_t place = 0; is_path && place < session->dropped_count; place++) {
            if (strcmp(inner->string, session->dropped[place].name) != 0)
                continue;
            *inner = gf_json_of_string(session->dropped_paths[place]);
            gf_buffer_printf(pointer, "=%s", inner->string);
            gf_shell_add_option(command, "--set", gf_buffer_text(pointer));
            break;
        }
        name_copies(session, inner, pointer, command);
        gf_buffer_truncate(pointer, length);
    }
}

/* Moves what has been written to `text` into a member of `out`. */
static void add_text(gf_buffer *out, const char *name, gf_buffer *text)
{
    gf_json_write_text_member(out, name, gf_buffer_text(text));
    out->failed |= text->failed;
    gf_buffer_free(text);
}

static gf_status write_texts(const gf_tune_session *session, gf_arena *arena, const gf_json *sets, gf_scene *scene,
                             gf_buffer *out, gf_error *error)
{
    gf_variation tuning;
    gf_json *json;
    gf_stage_desc stage = gf_scene_desc(scene);
    GF_TRY(gf_tune_read_sets(arena, sets, session->base, &tuning, error));
    GF_TRY(gf_scene_json_with_engine(arena, scene, &json, error));
    gf_buffer text = {0}, pointer = {0};
    gf_cpp_export(&text, json, &stage);
    add_text(out, "cpp", &text);
    write_command(session, &tuning, &text);
    if (session->spec.kind == GF_SPEC_FILE && session->dropped_count)
        name_copies(session, json, &pointer, &text);
    text.failed |= pointer.failed;
    gf_buffer_free(&pointer);
    gf_plugins_add_flags(&text);
    gf_shell_add_option(&text, "-o", "tuned.apng");
    add_text(out, "command", &text);
    gf_json_write(&text, json, GF_JSON_PRETTY);
    add_text(out, "json", &text);
    return GF_OK;
}

static void write_facts(const gf_tune_session *session, gf_scene *scene, int frame, gf_buffer *out)
{
    static const char *const kinds[] = {"file", "action", "transition", "model"};
    const gf_scene_spec *spec = &session->spec;
    gf_stage_desc stage = gf_scene_desc(scene);
    gf_buffer_printf(out, "{\"revision\":%d,\"frame\":%d,\"frames\":%d,\"size\":[%d,%d],\"pixels\":[%d,%d],\"fps\":",
                     session->revision, frame, gf_scene_frame_count(scene), stage.width, stage.height,
                     stage.frame_width, stage.frame_height);
    gf_json_write_float(out, gf_scene_fps(scene));
    gf_json_write_text_member(out, "name", spec->name);
    gf_json_write_text_member(out, "title", gf_tune_title(session, scene));
    gf_json_write_text_member(out, "kind", kinds[spec->kind]);
    gf_json_write_text_member(out, "engine", gf_engine_name(stage.engine));
    gf_json_write_text_member(out, "renderer", gf_renderer_name(session->renderer));
    gf_json_write_key(out, "engine_is_fixed");
    gf_json_write_bool(out, spec->options.engine != GF_ENGINE_DEFAULT);
    gf_buffer_add_text(out, ",\"overrides\":[");
    for (size_t i = 0; i < spec->options.override_count; i++)
        gf_json_write_text_item(out, spec->options.overrides[i]);
    gf_buffer_add_text(out, "],\"references\":[");
    for (size_t i = 0; i < session->references.count; i++)
        gf_buffer_printf(out, "%s%d", i ? "," : "", gf_frame_of_name(session->references.entries[i].name));
    gf_buffer_add_text(out, "],\"pictures\":[");
    const char *picture;
    for (size_t i = 0; i < GF_TUNE_PICTURES && (picture = gf_tune_picture_name(session, i)); i++)
        gf_json_write_text_item(out, picture);
    gf_buffer_add_text(out, "]");
}

static gf_status draw(gf_tune_session *session, gf_scene *scene, int frame, gf_error *error)
{
    GF_TRY(gf_scene_draw(scene, frame, session->list, error));
    GF_TRY(gf_image_fit(gf_draw_list_width(session->list), gf_draw_list_height(session->list), &session->frame, error));
    return gf_renderer_draw(session->renderer, session->list, session->frame, error);
}

static void add_pixels(gf_buffer *out, const gf_image *image)
{
    uint8_t *pixels = gf_buffer_extend(out, gf_image_bytes(image));
    if (pixels)
        gf_alpha_convert(pixels, image->pixels, gf_image_bytes(image) / 4, GF_SAVE_ALPHA_OPAQUE);
}

static gf_status view_reference(const gf_tune_session *session, int frame, gf_buffer *out, gf_error *error)
{
    for (size_t i = 0; i < session->references.count; i++) {
        if (gf_frame_of_name(session->references.entries[i].name) != frame)
            continue;
        gf_image *image;
        GF_TRY(gf_picture_load(session->references.entries[i].path, &image, NULL, error));
        gf_buffer_printf(out, "{\"pixels\":[%d,%d]}\n", image->width, image->height);
        add_pixels(out, image);
        gf_image_destroy(image);
        return GF_OK;
    }
    return gf_fail(error, GF_ERROR_ARGUMENT, "there is no reference for frame %d", frame);
}

gf_status gf_tune_view(gf_tune_session *session, gf_arena *arena, const gf_json *request, gf_buffer *out,
                       gf_error *error)
{
    int frame = 0, reference = -1;
    bool overlay = false, texts = false, wants_pixels = true;
    gf_scene *scene;
    GF_TRY(gf_json_as_int(GF_KEY(request, "reference"), 0, GF_MAX_FRAMES, &reference, error));
    if (reference >= 0)
        return view_reference(session, reference, out, error);
    GF_TRY(gf_json_as_int(GF_KEY(request, "frame"), 0, GF_MAX_FRAMES, &frame, error));
    GF_TRY(gf_json_as_bool(GF_KEY(request, "overlay"), &overlay, error));
    GF_TRY(gf_json_as_bool(GF_KEY(request, "texts"), &texts, error));
    GF_TRY(gf_json_as_bool(GF_KEY(request, "pixels"), &wants_pixels, error));
    GF_TRY(gf_tune_scene(session, arena, gf_json_find(request, "sets"), &scene, error));
    frame = frame < gf_scene_frame_count(scene) ? frame : gf_scene_frame_count(scene) - 1;
    write_facts(session, scene, frame, out);
    if (texts)
        GF_TRY(write_texts(session, arena, gf_json_find(request, "sets"), scene, out, error));
    gf_buffer_add_text(out, "}\n");
    if (!wants_pixels)
        return GF_OK;

    GF_TRY(draw(session, scene, frame, error));
    if (overlay)
        gf_overlay_mesh(session->list, session->frame);
    add_pixels(out, session->frame);
    return GF_OK;
}
