#include "tools/plugin/plugins.h"

#include "file/io/file.h"
#include "file/io/shell.h"
#include "tools/plugin/shared_object.h"

#include <stdlib.h>

typedef struct loading {
    gf_plugin_contents contents;
    struct loading *earlier; /* scenes may still point into it */
} loading;

static struct {
    char *variable; /* GOLDFRAME_PLUGINS, cut into paths */
    const char **paths;
    size_t count, capacity;
    loading *latest;
    uint64_t stamp;   /* of the files, when they were last tried */
    gf_error failure; /* of that try */
} plugins;

static uint64_t stamp_files(void)
{
    uint64_t stamp = 0;
    for (size_t i = 0; i < plugins.count; i++)
        stamp = gf_file_stamp(stamp, plugins.paths[i]);
    return stamp;
}

static gf_status load_all(bool as_copies, gf_error *error)
{
    plugins.stamp = stamp_files();
    loading *fresh = gf_alloc(1, sizeof *fresh);
    if (!fresh)
        return gf_fail_memory(error);
    for (size_t i = 0; i < plugins.count; i++) {
        gf_plugin_entry *entry;
        gf_status status = gf_shared_object_open(plugins.paths[i], as_copies, &entry, error);
        if (status == GF_OK)
            status = gf_plugin_contents_add(&fresh->contents, entry, error);
        if (status != GF_OK) {
            gf_error_file(error, plugins.paths[i]);
            gf_arena_free(&fresh->contents.arena);
            gf_free(fresh);
            return status;
        }
    }
    fresh->earlier = plugins.latest;
    plugins.latest = fresh;
    return GF_OK;
}

static gf_status add_path(const char *path, gf_error *error)
{
    for (size_t i = 0; i < plugins.count; i++)
        if (gf_file_is_same(plugins.paths[i], path))
            return GF_OK;
    if (!GF_RESERVE(plugins.paths, plugins.capacity, plugins.count + 1))
        return gf_fail_memory(error);
    plugins.paths[plugins.count++] = path;
    return GF_OK;
}

static gf_status add_from_environment(gf_error *error)
{
    const char *variable = getenv("GOLDFRAME_PLUGINS");
    if (!variable)
        return GF_OK;
    if (!(plugins.variable = gf_copy_string(variable)))
        return gf_fail_memory(error);
    char *rest;
    for (const char *path = strtok_r(plugins.variable, ":", &rest); path; path = strtok_r(NULL, ":", &rest)) {
        if (gf_file_kind_of(path) == GF_FILE_MISSING)
            return gf_fail(error, GF_ERROR_IO, "GOLDFRAME_PLUGINS names %s, and there is no such file", path);
        GF_TRY(add_path(path, error));
    }
    return GF_OK;
}

gf_status gf_plugins_load(const char *const *paths, size_t count, bool may_change, gf_error *error)
{
    GF_TRY(add_from_environment(error));
    for (size_t i = 0; i < count; i++)
        GF_TRY(add_path(paths[i], error));
    return plugins.count ? load_all(may_change, error) : GF_OK;
}

gf_status gf_plugins_reload(bool *changed, gf_error *error)
{
    *changed = false;
    if (stamp_files() != plugins.stamp) {
        plugins.failure = (gf_error){0};
        *changed = load_all(true, &plugins.failure) == GF_OK;
    }
    return gf_propagate(&plugins.failure, error);
}

const char *gf_plugin_path_at(size_t index)
{
    return index < plugins.count ? plugins.paths[index] : NULL;
}

void gf_plugins_add_flags(gf_buffer *command)
{
    for (size_t i = 0; i < plugins.count; i++) {
        gf_shell_add_word(command, "--plugin");
        gf_shell_add_path(command, plugins.paths[i]);
    }
}

const gf_plugin_contents *gf_plugins_contents(void)
{
    static const gf_plugin_contents none;
    return plugins.latest ? &plugins.latest->contents : &none;
}

const gf_action_type *gf_known_action_at(size_t index)
{
    const gf_plugin_contents *contents = gf_plugins_contents();
    const gf_action_type *type;
    for (size_t i = 0; (type = gf_action_type_at(i)); i++)
        if ((!contents->type_count || !gf_known_action_find(type->name)->user) && index-- == 0)
            return type;
    return index < contents->type_count ? contents->types[index] : NULL;
}

const gf_action_type *gf_known_action_find(const char *name)
{
    return gf_plugin_contents_find(gf_plugins_contents(), name);
}
