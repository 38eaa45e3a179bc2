#include "tools/tune/session.h"

#include "format/json_write.h"
#include "format/path.h"

#include <stdio.h>
#include <sys/stat.h>

static uint64_t stamp_file(uint64_t stamp, const char *path)
{
    struct stat facts;
    if (!path || stat(path, &facts) != 0)
        return stamp;
    const uint64_t parts[] = {(uint64_t)facts.st_mtim.tv_sec, (uint64_t)facts.st_mtim.tv_nsec, (uint64_t)facts.st_size,
                              facts.st_ino};
    for (size_t i = 0; i < GF_COUNT(parts); i++)
        stamp = stamp * 1000003 + parts[i];
    return stamp;
}

static uint64_t stamp_files(const gf_tune_session *session)
{
    size_t count;
    const gf_asset *assets = gf_scene_assets(session->base, &count);
    uint64_t stamp = stamp_file(0, session->source.kind == GF_SOURCE_FILE ? gf_scene_path(session->base) : NULL);
    for (size_t i = 0; i < count; i++)
        stamp = stamp_file(stamp, assets[i].path);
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

static gf_source with_dropped(const gf_tune_session *session, gf_source source)
{
    for (size_t i = 0; i < source.picture_count; i++)
        if (session->dropped[i].image)
            source.pictures[i] = session->dropped[i];
    return source;
}

gf_source gf_tune_source(const gf_tune_session *session)
{
    return with_dropped(session, session->source);
}

/* On failure the session stays as it was. */
static gf_status load_base(gf_tune_session *session, gf_error *error)
{
    gf_source source = session->request;
    gf_scene *base = NULL;
    gf_status status = gf_source_open(&source, error);
    if (status == GF_OK) {
        gf_source view = with_dropped(session, source);
        gf_variation dropped = {.extras = {session->dropped, source.picture_count ? 0 : session->dropped_count, 0}};
        status = gf_source_load(&view, &dropped, &base, error);
    }
    gf_source_close(status == GF_OK ? &session->source : &source);
    GF_TRY(status);
    forget_scenes(session);
    gf_scene_destroy(session->base);
    session->source = source;
    session->base = base;
    session->stamp = stamp_files(session);
    session->revision++;
    return GF_OK;
}

gf_status gf_tune_open(gf_tune_session *session, const gf_renderer_desc *renderer, gf_error *error)
{
    GF_TRY(load_base(session, error));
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
    gf_source_close(&session->source);
    gf_renderer_destroy(session->renderer);
    gf_draw_list_destroy(session->list);
    gf_image_destroy(session->frame);
    gf_arena_free(&session->arena);
}

void gf_tune_watch(gf_tune_session *session)
{
    /* While it is broken, what mends it may be a file that we do not know of yet. */
    if (session->broken.status == GF_OK && stamp_files(session) == session->stamp)
        return;
    gf_error error = {0};
    if (load_base(session, &error) != GF_OK && strcmp(error.message, session->broken.message) != 0)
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
    gf_source source = gf_tune_source(session);
    if (source.kind != GF_SOURCE_FILE)
        return index < source.picture_count ? source.pictures[index].name : NULL;
    size_t count;
    const gf_asset *assets = gf_scene_assets(session->base, &count);
    for (size_t i = 0; i < count; i++)
        if (assets[i].image && !assets[i].prepared && mentions(gf_scene_json(session->base), assets[i].name) &&
            index-- == 0)
            return assets[i].name;
    return NULL;
}

/* In a scene file a dropped picture takes over the old one's name; in a template it gets one of ours. */
static gf_status find_place(gf_tune_session *session, size_t index, gf_picture_format format, size_t *place,
                            const char **name, gf_error *error)
{
    static const char *const endings[] = {"png", "jpg", "tga", "bmp"};
    const char *old = gf_tune_picture_name(session, index);
    if (!old)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the scene has no such picture to replace");
    char ours[32];
    (void)snprintf(ours, sizeof ours, "dropped-%c.%s", index ? 'b' : 'a', endings[format]);
    bool is_file = session->source.kind == GF_SOURCE_FILE;
    *place = is_file ? 0 : index;
    while (is_file && *place < session->dropped_count && strcmp(session->dropped[*place].name, old) != 0)
        ++*place;
    if (*place == GF_TUNE_PICTURES)
        return gf_fail(error, GF_ERROR_LIMIT, "at most %d pictures can be replaced", GF_TUNE_PICTURES);
    *name = gf_arena_string(&session->arena, is_file ? old : ours);
    return *name ? GF_OK : gf_fail_memory(error);
}

gf_status gf_tune_drop(gf_tune_session *session, size_t index, const gf_buffer *file, gf_error *error)
{
    gf_image *image;
    gf_picture_facts facts;
    GF_TRY(gf_picture_decode(gf_buffer_text(file), file->size, &image, &facts, error));
    gf_picture_file copy = {.image = image};
    gf_buffer_add(&copy.bytes, file->data, file->size);
    size_t place = 0;
    const char *name = NULL;
    gf_status status = gf_buffer_status(&copy.bytes, error);
    if (status == GF_OK)
        status = find_place(session, index, facts.format, &place, &name, error);
    if (status == GF_OK) {
        gf_asset old = session->dropped[place];
        size_t old_count = session->dropped_count;
        session->dropped[place] = gf_picture_asset(name, image, facts);
        session->dropped_count = place < old_count ? old_count : place + 1;
        status = load_base(session, error);
        if (status == GF_OK) {
            gf_picture_file replaced = session->dropped_files[place];
            session->dropped_files[place] = copy;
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

static gf_status load_tuned(const gf_tune_session *session, gf_arena *arena, const gf_json *sets, gf_scene **out,
                            gf_error *error)
{
    gf_variation variation;
    GF_TRY(gf_tune_read_sets(arena, sets, session->base, &variation, error));
    variation.extras.given = gf_scene_assets(session->base, &variation.extras.given_count);
    gf_source source = gf_tune_source(session);
    return gf_source_load(&source, &variation, out, error);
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
