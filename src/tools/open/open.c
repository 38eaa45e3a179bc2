#include "tools/open/open.h"

#include "base/limits.h"
#include "base/words.h"
#include "cocos/import/model_file.h"
#include "cocos/scene/source.h"
#include "file/codec/picture.h"
#include "file/io/file.h"
#include "file/io/text.h"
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
            return gf_fail_in(path, error, GF_ERROR_ARGUMENT,
                              "this folder has both %s and %s; give each a folder of its own", first, types[i].file);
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

bool gf_may_be_case_file(const char *name)
{
    for (size_t i = 0; i < GF_COUNT(types); i++)
        if (gf_same_word(name, types[i].file))
            return true;
    return false;
}

static bool names_more_files(const char *name)
{
    return gf_is_model_path(name) || gf_ends_with_word(name, ".plist");
}

bool gf_is_asset_name(const char *name)
{
    return gf_is_art_name(name) || names_more_files(name) || gf_ends_with_word(name, ".mtl");
}

/* Takes whatever stands between quotes for a path, which serves a scene that does not parse too. *has_more says that
 * only loading it would tell the rest. */
static gf_status visit_quoted(gf_arena *arena, const char *folder, const char *path, gf_path_visitor *visit,
                              void *context, bool *has_more)
{
    visit(context, path);
    gf_buffer text;
    GF_TRY(gf_text_read(path, GF_MAX_SCENE_BYTES, &text, NULL));
    *has_more |= strstr(text.data, "\\u") != NULL;
    bool has_memory = true;
    for (char *rest, *word = strtok_r(text.data, "\"", &rest); word; word = strtok_r(NULL, "\"", &rest)) {
        gf_status status = gf_is_asset_name(word) ? gf_path_resolve(arena, folder, word, &path, NULL) : GF_ERROR_IO;
        if (status == GF_OK)
            visit(context, path);
        has_memory &= status != GF_ERROR_MEMORY;
        *has_more |= names_more_files(word);
    }
    gf_buffer_free(&text);
    return has_memory ? GF_OK : GF_ERROR_MEMORY;
}

/* Loading a scene decodes its pictures, which is avoided where its text names them all. */
gf_status gf_case_visit_files(const char *folder, const gf_source_options *options, gf_path_visitor *visit,
                              void *context)
{
    gf_arena arena = {0};
    const char *path = folder;
    bool is_scene = gf_source_opener_for(folder) == gf_scene_source_open;
    bool must_open = !is_scene || options->override_count;
    gf_status status = is_scene ? gf_path_resolve(&arena, folder, GF_SCENE_NAME, &path, NULL) : GF_OK;
    if (status == GF_OK && is_scene)
        status = visit_quoted(&arena, folder, path, visit, context, &must_open);
    gf_source *source = NULL;
    if (status == GF_OK && must_open)
        status = gf_source_open(path, options, &source, NULL);
    for (size_t i = 0; source && i <= source->file_count; i++)
        visit(context, i ? source->files[i - 1] : source->path);
    gf_source_close(source);
    gf_arena_free(&arena);
    return status;
}
