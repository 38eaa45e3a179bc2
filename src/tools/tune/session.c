#include "tools/tune/session.h"

#include "file/json/json_write.h"
#include "oracle/golden/golden.h"
#include "tools/plugin/plugins.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t stamp_files(const gf_tune_session *session)
{
    size_t count;
    const gf_asset *assets = gf_scene_assets(session->base, &count);
    uint64_t stamp = gf_file_stamp(0, session->spec.kind == GF_SPEC_FILE ? gf_scene_path(session->base) : NULL);
    for (size_t i = 0; i < count; i++)
        stamp = gf_file_stamp(stamp, assets[i].path);
    return stamp;
}

static void forget_scenes(gf_tune_session *session)
{
    for (gf_kept_scene *kept = session->kept; kept < session->kept + GF_TUNE_KEPT_SCENES; kept++) {
        gf_scene_destroy(kept->scene);
        gf_buffer_free(&kept->sets);
        kept->scene = NULL;
    }
}

static gf_scene_spec with_dropped(const gf_tune_session *session, gf_scene_spec spec)
{
    for (size_t i = 0; i < spec.picture_count; i++)
        if (session->dropped[i].image)
            spec.pictures[i] = session->dropped[i];
    return spec;
}

gf_scene_spec gf_tune_spec(const gf_tune_session *session)
{
    return with_dropped(session, session->spec);
}

/* On failure the session stays as it was. */
static gf_status load_base(gf_tune_session *session, gf_error *error)
{
    gf_scene_spec spec = session->request;
    gf_scene *base = NULL;
    gf_status status = gf_scene_spec_open(&spec, error);
    if (status == GF_OK) {
        gf_scene_spec view = with_dropped(session, spec);
        gf_variation dropped = {
            .extras = {.given = session->dropped, .given_count = spec.picture_count ? 0 : session->dropped_count}};
        status = gf_scene_spec_load(&view, &dropped, &base, error);
    }
    gf_scene_spec_close(status == GF_OK ? &session->spec : &spec);
    GF_TRY(status);
    forget_scenes(session);
    gf_scene_destroy(session->base);
    session->spec = spec;
    session->base = base;
    session->stamp = stamp_files(session);
    session->revision++;
    return GF_OK;
}

static gf_status list_references(gf_tune_session *session, gf_error *error)
{
    gf_folder_listing all;
    GF_TRY(gf_folder_list(&session->arena, session->reference_folder, &all, error));
    session->references.entries = all.entries;
    for (size_t i = 0; i < all.count; i++)
        if (gf_frame_of_name(all.entries[i].name) >= 0)
            all.entries[session->references.count++] = all.entries[i];
    if (!session->references.count)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s has no reference frames; name each by its number, as 0045.png",
                       session->reference_folder);
    return GF_OK;
}

gf_status gf_tune_open(gf_tune_session *session, const gf_renderer_desc *renderer, gf_error *error)
{
    GF_TRY(load_base(session, error));
    if (session->reference_folder)
        GF_TRY(list_references(session, error));
    GF_TRY(gf_renderer_create(renderer, &session->renderer, error));
    return gf_draw_list_create(&session->list, error);
}

void gf_tune_close(gf_tune_session *session)
{
    forget_scenes(session);
    for (size_t i = 0; i < GF_TUNE_PICTURES; i++) {
        gf_image_destroy((gf_image *)session->dropped[i].image);
        gf_buffer_free(&session->dropped_files[i].bytes);
    }
    gf_scene_destroy(session->base);
    gf_scene_spec_close(&session->spec);
    gf_renderer_destroy(session->renderer);
    gf_draw_list_destroy(session->list);
    gf_image_destroy(session->frame);
    gf_arena_free(&session->arena);
}

void gf_tune_watch(gf_tune_session *session)
{
    /* While it is broken, what mends it may be a file that we do not know of yet. */
    gf_error error = {0};
    bool rebuilt;
    gf_status status = gf_plugins_reload(&rebuilt, &error);
    if (status == GF_OK && !rebuilt && session->broken.status == GF_OK && stamp_files(session) == session->stamp)
        return;
    if ((status != GF_OK || load_base(session, &error) != GF_OK) && strcmp(error.message, session->broken.message) != 0)
        session->revision++;
    session->broken = error;
}

static bool mentions(const gf_json *value, const char *text)
{
    for (size_t i = 0; i < gf_json_count(value); i++)
        if (mentions(value->type == GF_JSON_ARRAY ? &value->items[i] : &value->members[i].value, text))
            return true;
    return gf_json_is(value, GF_JSON_STRING) && strcmp(value->string, text) == 0;
}

/* Only sprites' own pictures: that of a sheet or a model could not be saved with a case. */
const char *gf_tune_picture_name(const gf_tune_session *session, size_t index)
{
    gf_scene_spec spec = gf_tune_spec(session);
    if (spec.kind != GF_SPEC_FILE)
        return index < spec.picture_count ? spec.pictures[index].name : NULL;
    size_t count;
    const gf_asset *assets = gf_scene_assets(session->base, &count);
    for (size_t i = 0; i < count; i++)
        if (assets[i].image && !assets[i].prepared && mentions(gf_scene_json(session->base), assets[i].name) &&
            index-- == 0)
            return assets[i].name;
    return NULL;
}

/* A browser does not tell where a file came from. Each copy has a private folder of its own. */
static gf_status keep_copy(gf_arena *arena, size_t index, gf_picture_facts facts, const gf_buffer *file,
                           const char **path, gf_error *error)
{
    const char *temporary = getenv("TMPDIR");
    char name[32],
        *folder = gf_path_join(arena, temporary && *temporary == '/' ? temporary : "/tmp", "goldframe-XXXXXX");
    if (folder && !mkdtemp(folder))
        return gf_fail_errno(error, errno, folder, "make");
    (void)snprintf(name, sizeof name, "dropped-%c.%s%s%s", index ? 'b' : 'a', gf_picture_ending(facts.format),
                   facts.packing ? "." : "", facts.packing ? facts.packing : "");
    *path = folder ? gf_path_join(arena, folder, name) : NULL;
    return *path ? gf_file_write(*path, file->data, file->size, error) : gf_fail_memory(error);
}

/* Only in a scene file does a dropped picture get a name here: it takes over the old one's. */
static gf_status find_place(gf_tune_session *session, size_t index, size_t *place, const char **name, gf_error *error)
{
    const char *old = gf_tune_picture_name(session, index);
    if (!old)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the scene has no such picture to replace");
    bool is_file = session->spec.kind == GF_SPEC_FILE;
    *place = is_file ? 0 : index;
    while (is_file && *place < session->dropped_count && strcmp(session->dropped[*place].name, old) != 0)
        ++*place;
    if (*place == GF_TUNE_PICTURES)
        return gf_fail(error, GF_ERROR_LIMIT, "at most %d pictures can be replaced", GF_TUNE_PICTURES);
    *name = is_file ? gf_arena_string(&session->arena, old) : NULL;
    return *name || !is_file ? GF_OK : gf_fail_memory(error);
}

gf_status gf_tune_drop(gf_tune_session *session, size_t index, const gf_buffer *file, gf_error *error)
{
    gf_image *image;
    gf_picture_facts facts;
    GF_TRY(gf_picture_decode(gf_buffer_text(file), file->size, &image, &facts, error));
    gf_picture_file copy = {.image = image};
    gf_buffer_add(&copy.bytes, file->data, file->size);
    size_t place = 0;
    const char *name = NULL, *path = NULL;
    gf_status status = gf_buffer_status(&copy.bytes, error);
    if (status == GF_OK)
        status = find_place(session, index, &place, &name, error);
    if (status == GF_OK)
        status = keep_copy(&session->arena, index, facts, file, &path, error);
    if (status == GF_OK) {
        gf_asset old = session->dropped[place];
        size_t old_count = session->dropped_count;
        session->dropped[place] = (gf_asset){.name = name ? name : path, .image = image, .facts = facts};
        session->dropped_count = place < old_count ? old_count : place + 1;
        status = load_base(session, error);
        if (status == GF_OK) {
            gf_picture_file replaced = session->dropped_files[place];
            session->dropped_files[place] = copy;
            session->dropped_paths[place] = path;
            copy = replaced;
        } else {
            session->dropped[place] = old;
            session->dropped_count = old_count;
        }
    }
    gf_image_destroy((gf_image *)copy.image);
    gf_buffer_free(&copy.bytes);
    return status;
}

const char *gf_tune_title(const gf_tune_session *session, const gf_scene *scene)
{
    const char *name = session->spec.name;
    const gf_action_type *type = session->spec.kind == GF_SPEC_ACTION ? gf_known_action_find(name) : NULL;
    if (!type || type->family != GF_FAMILY_EFFECT)
        return name;
    const gf_json *node = gf_json_item(gf_json_find(gf_scene_json(scene), "nodes"), 0);
    const gf_json *action = gf_json_item(gf_json_find(node, "actions"), 0);
    while (gf_json_find(action, "action"))
        action = gf_json_find(action, "action");
    type = gf_known_action_find(gf_json_text(action, "type", name));
    return type ? type->name : name;
}

static gf_status load_tuned(const gf_tune_session *session, gf_arena *arena, const gf_json *sets, gf_scene **out,
                            gf_error *error)
{
    gf_variation variation;
    GF_TRY(gf_tune_read_sets(arena, sets, session->base, &variation, error));
    variation.extras.given = gf_scene_assets(session->base, &variation.extras.given_count);
    gf_scene_spec spec = gf_tune_spec(session);
    return gf_scene_spec_load(&spec, &variation, out, error);
}

gf_status gf_tune_scene(gf_tune_session *session, gf_arena *arena, const gf_json *sets, gf_scene **out, gf_error *error)
{
    if (session->broken.status != GF_OK)
        return gf_fail(error, GF_ERROR_FORMAT, "%s", session->broken.message);
    gf_kept_scene fresh = {0}, *kept = session->kept;
    gf_json_write(&fresh.sets, sets ? sets : &(gf_json){.type = GF_JSON_ARRAY}, GF_JSON_COMPACT);
    gf_status status = gf_buffer_status(&fresh.sets, error);
    size_t at = 0;
    while (at < GF_TUNE_KEPT_SCENES && strcmp(gf_buffer_text(&kept[at].sets), gf_buffer_text(&fresh.sets)) != 0)
        at++;
    if (status == GF_OK && at == GF_TUNE_KEPT_SCENES) {
        status = load_tuned(session, arena, sets, &fresh.scene, error);
        if (status == GF_OK) {
            gf_kept_scene oldest = kept[--at];
            kept[at] = fresh;
            fresh = oldest;
        }
    }
    gf_scene_destroy(fresh.scene);
    gf_buffer_free(&fresh.sets);
    GF_TRY(status);
    gf_kept_scene latest = kept[at];
    memmove(kept + 1, kept, at * sizeof *kept);
    kept[0] = latest;
    *out = latest.scene;
    return GF_OK;
}
