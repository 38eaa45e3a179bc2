/* Telling the model formats apart, and running the right reader. */
#include "cocos/import/model_file.h"

#include "base/float_mode.h"
#include "base/limits.h"
#include "base/words.h"
#include "cocos/import/model_reader.h"
#include "file/io/file.h"
#include "file/io/text.h"

enum { NUMBERS_ALWAYS_ALLOWED = 16 * 1024 * 1024 };

bool gf_is_model_path(const char *path)
{
    static const char *const endings[] = {".gltf", ".glb", ".c3t", ".c3b", ".obj", ".gfrig"};
    return gf_ends_with_any(path, endings, GF_COUNT(endings));
}

static bool begins_with(gf_bytes file, const char *magic, size_t size)
{
    return file.size >= size && memcmp(file.data, magic, size) == 0;
}

/* What people mistake for a model that can be read, or NULL. */
static const char *describe_other(gf_bytes file, const char *path)
{
    if (begins_with(file, "BLENDER", 7) || gf_ends_with_word(path, ".blend"))
        return "a Blender file; export it with goldframe_export.py, or as glTF";
    if (begins_with(file, "Kaydara FBX", 11) || gf_ends_with_word(path, ".fbx"))
        return "FBX; convert it to glTF, or to a bundle with fbx-conv";
    return gf_describe_content(file.data, file.size);
}

static gf_status read_json(gf_model_reader *reader, const gf_json *root, const char *path)
{
    const gf_json *format = gf_json_find(root, "format");
    if (gf_json_get(root, "asset"))
        return gf_read_gltf(reader, root);
    if (gf_json_is(format, GF_JSON_STRING) && gf_same_word(format->string, "gfrig"))
        return gf_read_rig(reader, root);
    if (gf_ends_with_word(path, ".gfrig"))
        return gf_read_rig(reader, root);
    if (gf_ends_with_word(path, ".gltf"))
        return gf_read_gltf(reader, root);
    if (gf_json_is(gf_json_get(root, "version"), GF_JSON_STRING) || gf_ends_with_word(path, ".c3t"))
        return gf_read_c3t(reader, root);
    return gf_json_fail(root, reader->error,
                        "this JSON is no model: glTF has \"asset\", a rig has \"format\": \"gfrig\", and a .c3t bundle "
                        "has a \"version\" in quotes");
}

static gf_status read_any(gf_model_reader *reader, gf_bytes file, const char *path)
{
    gf_error *error = reader->error;
    if (begins_with(file, "glTF", 4))
        return gf_read_glb(reader, file);
    if (begins_with(file, "C3B", 4))
        return gf_read_c3b(reader, file);
    if (gf_ends_with_word(path, ".obj") && !describe_other(file, path))
        return gf_read_obj(reader, file);
    gf_json *root;
    bool had_repeats = false;
    gf_status status = gf_json_parse_last_counts(&reader->scratch, file.data, file.size, &root, &had_repeats, error);
    /* Only glTF says which counts. For the others, the strict parser has the message. */
    if (status == GF_OK && had_repeats && !gf_json_get(root, "asset"))
        status = gf_json_parse(&reader->scratch, file.data, file.size, &root, error);
    if (status != GF_ERROR_FORMAT)
        return status == GF_OK ? read_json(reader, root, path) : status;
    const char *other = describe_other(file, path);
    if (other)
        gf_error_set(error, status, "not a model: the file is %s", other);
    else if (gf_ends_with_word(path, ".glb") || gf_ends_with_word(path, ".c3b"))
        gf_error_set(error, status, "not a model: it begins with neither \"glTF\" nor \"C3B\"");
    gf_error_place(error, "byte 0");
    return status;
}

static gf_status fill(gf_model_reader *reader, gf_bytes file, const char *path)
{
    if (path) {
        GF_TRY(gf_model_add_file(reader->model, path, reader->error));
        if (!(reader->folder = gf_path_folder(&reader->scratch, path)))
            return gf_fail_memory(reader->error);
    }
    gf_reader_count_input(reader, file.size);
    GF_TRY(read_any(reader, file, path ? path : ""));
    return gf_model_finalize(reader->model, reader->error);
}

static gf_status make_model(gf_bytes file, const char *path, gf_model_options options, gf_model **out, gf_error *error)
{
    GF_TRY(gf_model_create(out, error));
    gf_model_reader reader = {
        .model = *out, .options = options, .numbers_left = NUMBERS_ALWAYS_ALLOWED, .error = error};
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = fill(&reader, file, path);
    gf_float_mode_leave(callers);
    gf_arena_free(&reader.scratch);
    if (status != GF_OK) {
        gf_error_file(error, path);
        gf_model_destroy(*out);
        *out = NULL;
    }
    return status;
}

gf_status gf_model_parse(const void *data, size_t size, const char *path, gf_model_options options, gf_model **out,
                         gf_error *error)
{
    gf_picture_total own = {0};
    if (!options.pictures)
        options.pictures = &own;
    gf_status status = make_model((gf_bytes){data, size}, path, options, out, error);
    if (!gf_needs_second_load(&own, status))
        return status;
    gf_model_destroy(*out);
    own = (gf_picture_total){.decodes_all = true};
    return make_model((gf_bytes){data, size}, path, options, out, error);
}

gf_status gf_model_load_with(const char *path, gf_model_options options, gf_model **out, gf_error *error)
{
    gf_buffer file;
    *out = NULL;
    GF_TRY(gf_file_read(path, GF_MAX_FILE_BYTES, &file, error));
    gf_status status = gf_model_parse(gf_buffer_text(&file), file.size, path, options, out, error);
    gf_buffer_free(&file);
    return status;
}

gf_status gf_model_load(const char *path, gf_model **out, gf_error *error)
{
    return gf_model_load_with(path, (gf_model_options){0}, out, error);
}
