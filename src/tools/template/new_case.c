#include "tools/template/new_case.h"

#include "base/limits.h"
#include "base/words.h"
#include "cocos/action/types.h"
#include "cocos/model/model.h"
#include "cocos/scene/keys.h"
#include "file/io/file.h"
#include "file/json/json_write.h"
#include "tools/open/open.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct new_case {
    gf_arena arena;
    const char *folder, *scene_path;
    const gf_picture_file *files;
    size_t file_count;
    gf_buffer text;
    gf_case_finisher *finish;
    gf_buffer created; /* the paths of the folders and files that were not there before, in order */
} new_case;

static bool is_file_key(const gf_key *table, const char *name)
{
    const gf_key *key = table ? gf_key_find(table, name) : NULL;
    return key && (key->kind == GF_KEY_PATH || key->kind == GF_KEY_TEXTURE);
}

bool gf_key_names_a_file(const char *name)
{
    for (size_t i = 0; gf_action_type_at(i); i++)
        if (is_file_key(gf_action_type_at(i)->keys, name))
            return true;
    return is_file_key(gf_node_keys, name);
}

static bool holds_bytes(const char *path, const gf_buffer *bytes)
{
    gf_buffer there;
    if (gf_file_kind_of(path) != GF_FILE_REGULAR || gf_file_read(path, bytes->size, &there, NULL) != GF_OK)
        return false;
    bool same = there.size == bytes->size && memcmp(gf_buffer_text(&there), gf_buffer_text(bytes), there.size) == 0;
    gf_buffer_free(&there);
    return same;
}

static gf_status create_file(new_case *made, const char *path, const gf_buffer *bytes, gf_error *error)
{
    gf_buffer_add(&made->created, (const void *)&path, sizeof path);
    GF_TRY(gf_buffer_status(&made->created, error));
    return gf_file_write(path, bytes->data, bytes->size, error);
}

static gf_status create_folder(new_case *made, const char *path, gf_error *error)
{
    struct stat facts;
    if (!path)
        return gf_fail_memory(error);
    if (lstat(path, &facts) != 0 && strcmp(path, ".") != 0) {
        GF_TRY(create_folder(made, gf_path_folder(&made->arena, path), error));
        if (lstat(path, &facts) != 0) /* "new/.." has come to be with "new" */
            gf_buffer_add(&made->created, (const void *)&path, sizeof path);
        GF_TRY(gf_buffer_status(&made->created, error));
    }
    return gf_folder_make(path, error);
}

/* Writes the bytes under that name, or else one like it. A name such as 0001.png belongs to a golden. */
static gf_status place(new_case *made, const char *wanted, const gf_buffer *bytes, const char **name, gf_error *error)
{
    for (int attempt = wanted[0] >= '0' && wanted[0] <= '9';; attempt++) {
        char other[NAME_MAX + 1];
        (void)snprintf(other, sizeof other, "art%d-%s", attempt, wanted);
        *name = gf_arena_string(&made->arena, attempt ? other : wanted);
        const char *path = *name ? gf_path_join(&made->arena, made->folder, *name) : NULL;
        if (!path)
            return gf_fail_memory(error);
        if (lstat(path, &(struct stat){0}) != 0)
            return create_file(made, path, bytes, error);
        if (holds_bytes(path, bytes))
            return GF_OK;
    }
}

static gf_status copy_in(new_case *made, const gf_asset *asset, const char **name, gf_error *error)
{
    const char *wanted = gf_path_name(asset->path ? asset->path : asset->name);
    for (size_t i = 0; i < made->file_count; i++)
        if (asset->image && made->files[i].image == asset->image)
            return place(made, wanted, &made->files[i].bytes, name, error);
    gf_buffer bytes = {0};
    gf_save_options options = gf_save_options_defaults();
    options.compact = true;
    gf_status status = asset->path ? gf_file_read(asset->path, GF_MAX_FILE_BYTES, &bytes, error)
                                   : gf_picture_encode(asset->image, GF_PICTURE_PNG, &options, &bytes, error);
    if (status == GF_OK)
        status = place(made, wanted, &bytes, name, error);
    gf_buffer_free(&bytes);
    return status;
}

/* The way from the case's folder to a file that stays where it is. */
static gf_status refer(new_case *made, const char *path, const char **name, gf_error *error)
{
    char from[PATH_MAX], to[PATH_MAX];
    if (!realpath(made->folder, from) || !realpath(path, to))
        return gf_fail_errno(error, errno, path, "find");
    *name = gf_path_relative(&made->arena, from, to);
    return *name ? GF_OK : gf_fail_memory(error);
}

/* A model that is one file is copied. One with buffers or textures beside it stays among them, as does a sprite sheet.
 */
static gf_status adopt(new_case *made, const gf_asset *asset, const char **name, gf_error *error)
{
    if (asset->image || (asset->model && asset->model->file_count == 1))
        return copy_in(made, asset, name, error);
    return refer(made, asset->path, name, error);
}

static gf_status adopt_all(new_case *made, gf_json *value, const gf_scene *scene, gf_error *error)
{
    for (size_t i = 0; gf_json_item(value, i); i++)
        GF_TRY(adopt_all(made, gf_json_item(value, i), scene, error));
    for (size_t i = 0; gf_json_is(value, GF_JSON_OBJECT) && i < value->count; i++) {
        gf_json *member = &value->members[i].value;
        if (!gf_json_is(member, GF_JSON_STRING) || !gf_key_names_a_file(value->members[i].key)) {
            GF_TRY(adopt_all(made, member, scene, error));
            continue;
        }
        const gf_asset *asset = gf_scene_find_asset(scene, member->string);
        const char *name = member->string;
        if (asset)
            GF_TRY(adopt(made, asset, &name, error));
        *member = gf_json_of_string(name);
    }
    return GF_OK;
}

static gf_status begin(new_case *made, gf_error *error)
{
    made->scene_path = gf_path_join(&made->arena, made->folder, "scene.json");
    if (!made->scene_path)
        return gf_fail_memory(error);
    const char *other = gf_case_file_in(made->folder);
    if (other)
        return gf_fail_in(made->folder, error, GF_ERROR_ARGUMENT,
                          "this is a case already, with a %s; name another folder", other);
    return create_folder(made, made->folder, error);
}

static gf_status end(new_case *made, gf_status status, gf_error *error)
{
    if (status == GF_OK)
        status = gf_buffer_status(&made->text, error);
    if (status == GF_OK)
        status = create_file(made, made->scene_path, &made->text, error);
    if (status == GF_OK && made->finish)
        status = made->finish(made->folder, error);
    const char *const *created = (const char *const *)(void *)made->created.data;
    for (size_t i = made->created.size / sizeof *created; status != GF_OK && i > 0; i--)
        (void)remove(created[i - 1]);
    gf_buffer_free(&made->created);
    gf_buffer_free(&made->text);
    gf_arena_free(&made->arena);
    return status;
}

static gf_status write_scene(new_case *made, gf_scene *scene, gf_error *error)
{
    gf_json *json;
    GF_TRY(begin(made, error));
    GF_TRY(gf_scene_json_with_engine(&made->arena, scene, &json, error));
    GF_TRY(adopt_all(made, json, scene, error));
    gf_json_write(&made->text, json, GF_JSON_PRETTY);
    gf_buffer_add_text(&made->text, "\n");
    return GF_OK;
}

gf_status gf_new_case_of_scene(gf_scene *scene, const gf_picture_file *files, size_t file_count, const char *folder,
                               gf_case_finisher *finish, gf_error *error)
{
    new_case made = {.folder = folder, .files = files, .file_count = file_count, .finish = finish};
    return end(&made, write_scene(&made, scene, error), error);
}

/* `moved` is a copy of the spec, in which each name becomes that of the case's own file. */
static gf_status write_template(new_case *made, gf_scene_spec moved, const gf_scene *scene, gf_error *error)
{
    GF_TRY(begin(made, error));
    for (size_t i = 0; i < moved.picture_count; i++) {
        gf_asset picture = moved.pictures[i];
        GF_TRY(adopt(made, &picture, &moved.pictures[i].name, error));
    }
    const char **names[] = {&moved.name, &moved.picture_paths[0]};
    for (size_t i = 0; moved.kind == GF_SPEC_MODEL && i < GF_COUNT(names); i++) {
        const gf_asset *asset = *names[i] ? gf_scene_find_asset(scene, *names[i]) : NULL;
        if (asset)
            GF_TRY(adopt(made, asset, names[i], error));
    }
    return gf_scene_spec_write(&moved, &made->text, error);
}

gf_status gf_new_case_of_template(const gf_scene_spec *spec, const char *folder, gf_error *error)
{
    gf_scene *scene;
    GF_TRY(gf_scene_spec_load(spec, NULL, &scene, error));
    new_case made = {.folder = folder};
    gf_status status = end(&made, write_template(&made, *spec, scene, error), error);
    gf_scene_destroy(scene);
    return status;
}

const char *gf_new_case_name(gf_arena *arena, const gf_scene_spec *spec)
{
    char whole[PATH_MAX];
    bool is_file = spec->kind == GF_SPEC_FILE && realpath(spec->name, whole);
    const char *path = is_file ? whole : spec->name;
    if (gf_same_word(gf_path_name(path), "scene.json"))
        path = gf_path_folder(arena, path);
    if (path && is_file && gf_file_kind_of(path) == GF_FILE_FOLDER)
        return gf_arena_string(arena, gf_path_name(path));
    return path ? gf_path_with_ending(arena, gf_path_name(path), "") : NULL;
}
