#include "tools/open/open.h"

#include "cocos/scene/source.h"
#include "file/io/file.h"
#include "game/apitrace/source.h"
#include "game/record/source.h"
#include "tools/plugin/plugins.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

/* An opener is given the file or its folder, whichever was named. */
static const struct {
    const char *file;
    gf_source_opener *open;
} types[] = {
    {GF_SCENE_NAME, gf_scene_source_open},
    {GF_GAME_NAME, gf_game_source_open},
};

static bool has_file(const char *folder, const char *name)
{
    char path[PATH_MAX + NAME_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    struct stat facts;
    return lstat(path, &facts) == 0;
}

gf_source_opener *gf_source_opener_for(const char *path)
{
    if (gf_is_apitrace_path(path))
        return gf_apitrace_source_open;
    for (size_t i = 0; i < GF_COUNT(types); i++)
        if (strcmp(gf_path_name(path), types[i].file) == 0 || has_file(path, types[i].file))
            return types[i].open;
    return gf_scene_source_open;
}

gf_status gf_source_open(const char *path, const gf_source_options *options, gf_source **out, gf_error *error)
{
    /* Both would have the same goldens, and one would go unjudged. */
    const char *first = gf_case_file_in(path);
    for (size_t i = 0; first && i < GF_COUNT(types); i++) {
        if (types[i].file != first && has_file(path, types[i].file)) {
            *out = NULL;
            return gf_fail(error, GF_ERROR_ARGUMENT, "%s has both %s and %s; give each a folder of its own", path,
                           first, types[i].file);
        }
    }
    gf_source_options with_plugins = *options;
    with_plugins.action_types = gf_plugins_contents()->descs;
    with_plugins.action_type_count = gf_plugins_contents()->type_count;
    return gf_source_opener_for(path)(path, &with_plugins, out, error);
}

const char *gf_case_file_at(size_t index)
{
    return index < GF_COUNT(types) ? types[index].file : NULL;
}

bool gf_is_case_file(const char *name)
{
    for (size_t i = 0; i < GF_COUNT(types); i++)
        if (strcmp(name, types[i].file) == 0)
            return true;
    return false;
}

const char *gf_case_file_in(const char *folder)
{
    for (size_t i = 0; i < GF_COUNT(types); i++)
        if (has_file(folder, types[i].file))
            return types[i].file;
    return NULL;
}
