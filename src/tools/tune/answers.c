#include "tools/tune/session.h"

#include "base/limits.h"
#include "base/shell.h"
#include "format/file.h"
#include "format/json_read.h"
#include "format/json_write.h"
#include "image/image.h"
#include "oracle/golden.h"
#include "tools/cpp_lines.h"
#include "tools/key_text.h"
#include "tools/overlay.h"
#include "tools/playback.h"

static void add_option(gf_buffer *command, const char *name, const char *value)
{
    gf_shell_add_word(command, name);
    gf_shell_add_word(command, value);
}

static void write_command(const gf_tune_session *session, const gf_variation *tuning, gf_buffer *out)
{
    gf_source source = gf_tune_source(session);
    gf_shell_add_word(out, session->program);
    gf_shell_add_word(out, "render");
    gf_shell_add_path(out, source.name);
    for (size_t i = 0; i < GF_COUNT(source.pictures); i++) {
        bool is_dropped = i < source.picture_count && session->dropped[i].image;
        if (is_dropped || source.picture_paths[i])
            add_option(out, i ? "--to" : "--image", is_dropped ? source.pictures[i].name : source.picture_paths[i]);
    }
    if (source.options.engine != GF_ENGINE_DEFAULT)
        add_option(out, "--engine", gf_engine_name(source.options.engine));
    for (size_t i = 0; i < source.options.override_count; i++)
        add_option(out, "--set", source.options.overrides[i]);
    for (size_t i = 0; i < tuning->override_count; i++)
        add_option(out, "--set", tuning->overrides[i]);
    add_option(out, "-o", "tuned.apng");
}

/* Moves what has been written to `text` into a member of `out`. */
static void add_text(gf_buffer *out, const char *name, gf_buffer *text)
{
    gf_add_text_member(out, name, gf_buffer_text(text));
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
    gf_buffer text = {0};
    gf_json_write(&text, json, GF_JSON_PRETTY);
    add_text(out, "json", &text);
    gf_cpp_lines_write(&text, json, &stage);
    add_text(out, "cpp", &text);
    write_command(session, &tuning, &text);
    add_text(out, "command", &text);
    return GF_OK;
}

static void write_facts(const gf_tune_session *session, gf_scene *scene, int frame, gf_buffer *out)
{
    static const char *const kinds[] = {"file", "action", "transition", "model"};
    const gf_source *source = &session->source;
    gf_stage_desc stage = gf_scene_desc(scene);
    gf_buffer_printf(out, "{\"revision\":%d,\"frame\":%d,\"frames\":%d,\"size\":[%d,%d],\"pixels\":[%d,%d],\"fps\":",
                     session->revision, frame, gf_scene_frame_count(scene), stage.width, stage.height,
                     stage.frame_width, stage.frame_height);
    gf_json_write_float(out, gf_scene_fps(scene));
    gf_add_text_member(out, "name", source->name);
    gf_add_text_member(out, "kind", kinds[source->kind]);
    gf_add_text_member(out, "engine", gf_engine_name(stage.engine));
    gf_add_text_member(out, "renderer", gf_renderer_name(session->renderer));
    gf_json_write_key(out, "engine_is_fixed");
    gf_json_write_bool(out, source->options.engine != GF_ENGINE_DEFAULT);
    gf_buffer_add_text(out, ",\"overrides\":[");
    for (size_t i = 0; i < source->options.override_count; i++) {
        gf_json_write_comma(out);
        gf_json_write_string(out, source->options.overrides[i]);
    }
    gf_buffer_add_text(out, "],\"pictures\":[");
    const char *picture;
    for (size_t i = 0; i < GF_TUNE_PICTURES && (picture = gf_tune_picture_name(session, i)); i++) {
        gf_json_write_comma(out);
        gf_json_write_string(out, picture);
    }
    gf_buffer_add_text(out, "]");
}

static gf_status draw(gf_tune_session *session, gf_scene *scene, int frame, gf_error *error)
{
    GF_TRY(gf_scene_draw(scene, frame, session->list, error));
    GF_TRY(gf_frame_fit(session->list, &session->frame, error));
    return gf_renderer_draw(session->renderer, session->list, session->frame, error);
}

gf_status gf_tune_view(gf_tune_session *session, gf_arena *arena, const gf_json *request, gf_buffer *out,
                       gf_error *error)
{
    int frame = 0;
    bool overlay = false, texts = false, wants_pixels = true;
    gf_scene *scene;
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
    uint8_t *pixels = gf_buffer_extend(out, gf_image_bytes(session->frame));
    if (pixels)
        gf_alpha_convert(pixels, session->frame->pixels, gf_image_bytes(session->frame) / 4, GF_SAVE_ALPHA_OPAQUE);
    return GF_OK;
}

static bool is_vacant(gf_arena *arena, const char *folder)
{
    gf_folder_listing listing;
    gf_file_kind kind = gf_file_kind_of(folder);
    return kind == GF_FILE_MISSING ||
           (kind == GF_FILE_FOLDER && gf_folder_list(arena, folder, &listing, NULL) == GF_OK && !listing.count);
}

/* A folder such as golden, or the present one, is where a case goes rather than what it is called. */
static bool holds_cases(gf_arena *arena, const char *folder)
{
    const char *scene = gf_path_join(arena, folder, "scene.json"), *name = gf_path_name(folder);
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0 ||
           (gf_file_kind_of(folder) == GF_FILE_FOLDER && !is_vacant(arena, folder) && scene &&
            gf_file_kind_of(scene) == GF_FILE_MISSING);
}

static gf_status choose_folder(const gf_tune_session *session, gf_arena *arena, gf_buffer *out, gf_error *error)
{
    const char *name = gf_new_case_name(arena, &session->source);
    if (!name)
        return gf_fail_memory(error);
    gf_buffer_add_text(out, session->save_folder ? session->save_folder : "golden");
    while (out->size > 1 && out->data[out->size - 1] == '/')
        gf_buffer_truncate(out, out->size - 1);
    if (!session->save_folder || holds_cases(arena, gf_buffer_text(out)))
        gf_buffer_printf(out, "/%s", name);
    size_t length = out->size;
    for (int number = 2; !out->failed && !is_vacant(arena, out->data); number++) {
        gf_buffer_truncate(out, length);
        gf_buffer_printf(out, "-%d", number);
    }
    return gf_buffer_status(out, error);
}

/* The goldens are drawn from what was written, which proves that the case stands by itself. */
static gf_status write_case(const gf_tune_session *session, gf_scene *tuned, const char *folder, gf_error *error)
{
    gf_scene *scene;
    GF_TRY(gf_new_case_of_scene(tuned, session->dropped_files, GF_TUNE_PICTURES, folder, error));
    GF_TRY(gf_scene_load(folder, NULL, &scene, error));
    gf_golden_changes changes;
    gf_status status = gf_golden_update(scene, folder, &changes, error);
    gf_scene_destroy(scene);
    return status;
}

gf_status gf_tune_save(gf_tune_session *session, gf_arena *arena, const gf_json *request, gf_buffer *out,
                       gf_error *error)
{
    gf_scene *scene;
    GF_TRY(gf_tune_scene(session, arena, gf_json_find(request, "sets"), &scene, error));
    gf_buffer folder = {0}, command = {0};
    gf_status status = choose_folder(session, arena, &folder, error);
    if (status == GF_OK)
        status = write_case(session, scene, folder.data, error);
    if (status == GF_OK) {
        gf_shell_add_word(&command, session->program);
        gf_shell_add_word(&command, "check");
        gf_shell_add_path(&command, folder.data);
        gf_buffer_add_text(out, "{");
        gf_add_text_member(out, "folder", folder.data);
        add_text(out, "command", &command);
        gf_buffer_add_text(out, "}");
    }
    gf_buffer_free(&folder);
    return status;
}
