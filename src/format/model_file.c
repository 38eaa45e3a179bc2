/* Telling the model formats apart, and running the right reader. */
#include "format/model_file.h"

#include "base/float_mode.h"
#include "base/limits.h"
#include "base/words.h"
#include "format/file.h"
#include "format/model_reader.h"
#include "format/text.h"

enum { FIRST_ALLOWANCE = 16 * 1024 * 1024 };

bool gf_is_model_path(const char *path)
{
    static const char *const endings[] = {".gltf", ".glb", ".c3t", ".c3b", ".gfrig"};
    for (size_t i = 0; i < GF_COUNT(endings); i++)
        if (gf_ends_with_word(path, endings[i]))
            return true;
    return false;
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
    if (gf_ends_with_word(path, ".obj"))
        return "Wavefront OBJ; convert it to glTF";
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
    gf_json *root;
    gf_status status = gf_json_parse(&reader->scratch, file.data, file.size, &root, error);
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
    gf_reader_earn(reader, file.size);
    GF_TRY(read_any(reader, file, path ? path : ""));
    return gf_model_seal(reader->model, reader->error);
}

typedef struct model_load {
    gf_bytes file;
    const char *path;
    gf_model_options options;
} model_load;

static gf_status rehearse(const void *context, gf_error *error)
{
    model_load load = *(const model_load *)context;
    gf_picture_meter meter = {.rehearsing = true};
    load.options.meter = &meter;
    gf_model *model;
    gf_status status = gf_model_parse(load.file.data, load.file.size, load.path, load.options, &model, error);
    gf_model_destroy(model);
    return status;
}

gf_status gf_model_parse(const void *data, size_t size, const char *path, gf_model_options options, gf_model **out,
                         gf_error *error)
{
    GF_TRY(gf_model_create(out, error));
    model_load load = {{data, size}, path, options};
    gf_picture_meter own_meter = {.rehearse = rehearse, .load = &load};
    if (!options.meter)
        options.meter = &own_meter;
    gf_model_reader reader = {.model = *out, .options = options, .allowance = FIRST_ALLOWANCE, .error = error};
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = fill(&reader, load.file, path);
    gf_float_mode_leave(callers);
    gf_arena_free(&reader.scratch);
    if (status != GF_OK) {
        gf_error_file(error, path);
        gf_model_destroy(*out);
        *out = NULL;
    }
    gf_meter_finish(&own_meter, error);
    gf_text_blame_encoding(data, size, status, error);
    return status;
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
