/* A glTF document: its container, its version and extensions, and the references between its lists. */
#include "cocos/import/gltf/gltf.h"

#include <stdio.h>

static const char *const list_names[GF_GLTF_LISTS] = {"accessors", "animations", "buffers", "bufferViews",
                                                      "images",    "materials",  "meshes",  "nodes",
                                                      "samplers",  "scenes",     "skins",   "textures"};

void gf_gltf_set_error_place(const gf_gltf *gltf, gf_gltf_item item)
{
    gf_error *error = gltf->error;
    if (!error || !item.json || error->file[0] || (error->place[0] && strncmp(error->place, "line ", 5) != 0))
        return;
    char line[sizeof error->place];
    if (error->place[0])
        memcpy(line, error->place, sizeof line);
    else
        snprintf(line, sizeof line, "line %d", (int)item.json->line);
    error->place[0] = '\0';
    gf_error_place(error, "%s[%zu]%s%s", list_names[item.list], item.index, gltf->is_binary ? "" : ", ",
                   gltf->is_binary ? "" : line);
}

gf_status gf_gltf_item_at(const gf_gltf *gltf, gf_gltf_list list, size_t index, gf_gltf_item *out)
{
    *out = (gf_gltf_item){list, index, gf_json_item(gltf->lists[list], index)};
    if (!gf_json_is(out->json, GF_JSON_OBJECT))
        return gf_gltf_within(gltf, *out, gf_gltf_fail(gltf, "this must be an object"));
    return GF_OK;
}

gf_status gf_gltf_follow(const gf_gltf *gltf, const gf_json *value, const char *name, gf_gltf_list list,
                         gf_gltf_item *out)
{
    *out = (gf_gltf_item){list, 0, NULL};
    if (!value)
        return GF_OK;
    int64_t index = 0;
    GF_TRY(gf_json_as_int64(value, name, 0, UINT32_MAX, &index, gltf->error));
    size_t count = gf_json_count(gltf->lists[list]);
    if ((uint64_t)index >= count)
        return gf_json_fail(value, gltf->error, "\"%s\" refers to %s[%lld], but there are %zu", name, list_names[list],
                            (long long)index, count);
    return gf_gltf_item_at(gltf, list, (size_t)index, out);
}

gf_status gf_gltf_need(const gf_gltf *gltf, const gf_json *object, const char *key, gf_gltf_list list,
                       gf_gltf_item *out)
{
    GF_TRY(gf_gltf_follow(gltf, GF_EXACT_KEY(object, key), list, out));
    return out->json ? GF_OK : gf_json_fail(object, gltf->error, "\"%s\" is missing", key);
}

const char *gf_gltf_name(const gf_json *object)
{
    return gf_json_text(object, "name", "");
}

const gf_json *gf_gltf_extension(const gf_json *owner, const char *name)
{
    return gf_json_get(gf_json_get(owner, "extensions"), name);
}

static gf_status check_version(const gf_gltf *gltf)
{
    const gf_json *asset = gf_json_get(gltf->root, "asset");
    const char *version = NULL, *least = "2.0";
    GF_TRY(gf_json_as_string(GF_EXACT_KEY(asset, "version"), &version, gltf->error));
    GF_TRY(gf_json_as_string(GF_EXACT_KEY(asset, "minVersion"), &least, gltf->error));
    if (!version)
        return gf_json_fail(gltf->root, gltf->error, "a glTF file needs \"asset\": {\"version\": \"2.0\"}");
    if (strncmp(version, "2.", 2) != 0 || strcmp(least, "2.0") != 0)
        return gf_json_fail(asset, gltf->error, "this is glTF %s; only 2.0 is read", *version == '2' ? least : version);
    return GF_OK;
}

static gf_status check_extensions(const gf_gltf *gltf)
{
    /* Blender marks its lights as required, though an unlit picture is the same without them. */
    static const char *const supported[] = {
        "EXT_texture_webp",    "KHR_lights_punctual",   "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_unlit", "KHR_mesh_quantization", "KHR_texture_transform"};
    const gf_json *required = gf_json_get(gltf->root, "extensionsRequired");
    GF_TRY(gf_json_expect(required, "extensionsRequired", GF_JSON_ARRAY, gltf->error));
    for (size_t i = 0; i < gf_json_count(required); i++) {
        const char *name = "";
        GF_TRY(gf_json_as_string(gf_json_item(required, i), "extensionsRequired", &name, gltf->error));
        size_t known = 0;
        while (known < GF_COUNT(supported) && strcmp(supported[known], name) != 0)
            known++;
        if (known == GF_COUNT(supported)) {
            gf_error_set(gltf->error, GF_ERROR_FORMAT,
                         "the file requires %s, which is not supported; export it without that extension", name);
            gf_error_place(gltf->error, "extensionsRequired[%zu]", i);
            return GF_ERROR_FORMAT;
        }
    }
    return GF_OK;
}

static gf_status read_document(gf_gltf *gltf)
{
    gf_model_reader *reader = gltf->reader;
    reader->model->format = gltf->is_binary ? "glTF 2.0, binary" : "glTF 2.0";
    GF_TRY(check_version(gltf));
    GF_TRY(check_extensions(gltf));
    for (int list = 0; list < GF_GLTF_LISTS; list++) {
        gltf->lists[list] = gf_json_get(gltf->root, list_names[list]);
        GF_TRY(gf_json_expect(gltf->lists[list], list_names[list], GF_JSON_ARRAY, gltf->error));
    }
    GF_ALLOC_SCRATCH(reader, gltf->buffers, gf_json_count(gltf->lists[GF_GLTF_BUFFERS]));
    GF_ALLOC_SCRATCH(reader, gltf->arrays, gf_json_count(gltf->lists[GF_GLTF_ACCESSORS]));
    GF_ALLOC_SCRATCH(reader, gltf->images, gf_json_count(gltf->lists[GF_GLTF_IMAGES]));
    GF_ALLOC_SCRATCH(reader, gltf->meshes, gf_json_count(gltf->lists[GF_GLTF_MESHES]));
    GF_ALLOC_SCRATCH(reader, gltf->skins, gf_json_count(gltf->lists[GF_GLTF_SKINS]));
    GF_TRY(gf_gltf_read_scene(gltf));
    return gf_gltf_read_animations(gltf);
}

gf_status gf_read_gltf(gf_model_reader *reader, const gf_json *root)
{
    return read_document(&(gf_gltf){.reader = reader, .error = reader->error, .root = root});
}

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

/* Finds the JSON and the first binary chunk, and skips any other. On failure *at is the byte at fault. */
static gf_status split_glb(gf_gltf *gltf, gf_bytes file, gf_bytes *text, size_t *at)
{
    *at = file.size;
    if (file.size < GLB_HEADER + CHUNK_HEADER)
        return gf_gltf_fail(gltf, "the file ends early, within its header");
    size_t version = gf_little_endian(file.data + 4, 4), length = gf_little_endian(file.data + 8, 4);
    if (version == 2 && length > file.size)
        return gf_gltf_fail(gltf, "the file ends early: its header gives a length of %zu bytes", length);
    *at = 4;
    if (version != 2)
        return gf_gltf_fail(gltf, "this is binary glTF %zu; only 2 is read", version);
    for (*at = GLB_HEADER; *at + CHUNK_HEADER <= length;) {
        const uint8_t *type = file.data + *at + 4;
        gf_bytes chunk = {file.data + *at + CHUNK_HEADER, gf_little_endian(file.data + *at, 4)};
        if (chunk.size > length - *at - CHUNK_HEADER)
            return gf_gltf_fail(gltf, "a chunk of %zu bytes runs past the end of the file", chunk.size);
        if (!text->data && memcmp(type, "JSON", 4) != 0)
            break;
        if (!text->data)
            *text = chunk;
        else if (!gltf->chunk.data && memcmp(type, "BIN", 4) == 0)
            gltf->chunk = chunk;
        *at += CHUNK_HEADER + chunk.size;
    }
    return text->data ? GF_OK : gf_gltf_fail(gltf, "the first chunk is not JSON");
}

gf_status gf_read_glb(gf_model_reader *reader, gf_bytes file)
{
    gf_gltf gltf = {.reader = reader, .error = reader->error, .is_binary = true};
    gf_bytes text = {0};
    size_t at;
    gf_status status = split_glb(&gltf, file, &text, &at);
    if (status != GF_OK) {
        gf_error_place(reader->error, "byte %zu", at);
        return status;
    }
    /* Some exporters pad with zeros, though the specification asks for spaces. */
    while (text.size > 0 && text.data[text.size - 1] == 0)
        text.size--;
    gf_json *root;
    status = gf_json_parse_last_counts(&reader->scratch, text.data, text.size, &root, &(bool){false}, reader->error);
    if (status != GF_OK) {
        gf_error_nest(reader->error, "the JSON chunk");
        gf_error_place(reader->error, "byte %d", GLB_HEADER + CHUNK_HEADER);
        return status;
    }
    gltf.root = root;
    return read_document(&gltf);
}
