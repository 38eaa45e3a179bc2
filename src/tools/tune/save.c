/* Saving the tuned scene as a new case. */
#include "tools/tune/session.h"

#include "file/io/file.h"
#include "file/io/shell.h"
#include "file/json/json_write.h"
#include "oracle/golden/golden.h"
#include "tools/open/open.h"
#include "tools/plugin/plugins.h"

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
    const char *name = gf_path_name(folder);
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0 ||
           (gf_file_kind_of(folder) == GF_FILE_FOLDER && !is_vacant(arena, folder) && !gf_case_file_in(folder));
}

static gf_status choose_folder(const gf_tune_session *session, const gf_scene *scene, gf_arena *arena, gf_buffer *out,
                               gf_error *error)
{
    const char *name =
        gf_new_case_name(arena, &(gf_scene_spec){.kind = session->spec.kind, .name = gf_tune_title(session, scene)});
    if (!name)
        return gf_fail_memory(error);
    gf_buffer_add_text(out, session->save_folder ? session->save_folder : "golden");
    gf_buffer_truncate(out, gf_path_without_slashes(out->data, out->size));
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
static gf_status draw_goldens(const char *folder, gf_error *error)
{
    gf_source *source;
    GF_TRY(gf_source_open(folder, &(gf_source_options){0}, &source, error));
    gf_golden_changes changes;
    gf_status status = gf_golden_update(source, folder, &changes, error);
    gf_source_close(source);
    /* The folder was vacant, so all that is in it is ours. */
    gf_arena arena = {0};
    gf_folder_listing written;
    if (status != GF_OK && gf_folder_list(&arena, folder, &written, NULL) == GF_OK)
        for (size_t i = 0; i < written.count; i++)
            gf_file_remove(written.entries[i].path, NULL);
    gf_arena_free(&arena);
    return status;
}

gf_status gf_tune_save(gf_tune_session *session, gf_arena *arena, const gf_json *request, gf_buffer *out,
                       gf_error *error)
{
    gf_scene *scene;
    const gf_json *revision = gf_json_find(request, "revision");
    if (gf_json_is(revision, GF_JSON_NUMBER) && revision->number != session->revision)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the scene's files have just changed; look at it, and save again");
    GF_TRY(gf_tune_scene(session, arena, gf_json_find(request, "sets"), &scene, error));
    gf_buffer folder = {0}, command = {0};
    gf_status status = choose_folder(session, scene, arena, &folder, error);
    if (status == GF_OK)
        status =
            gf_new_case_of_scene(scene, session->dropped_files, GF_TUNE_PICTURES, folder.data, draw_goldens, error);
    if (status == GF_OK) {
        gf_shell_add_word(&command, session->program);
        gf_shell_add_word(&command, "check");
        gf_shell_add_path(&command, folder.data);
        gf_plugins_add_flags(&command);
        gf_buffer_add_text(out, "{");
        gf_json_write_text_member(out, "folder", folder.data);
        gf_json_write_text_member(out, "command", gf_buffer_text(&command));
        out->failed |= command.failed;
        gf_buffer_add_text(out, "}");
    }
    gf_buffer_free(&folder);
    gf_buffer_free(&command);
    return status;
}
