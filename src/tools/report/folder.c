#include "tools/report/folder.h"

#include "base/limits.h"
#include "format/file.h"
#include "format/picture.h"
#include "tools/report/paths.h"

#include <unistd.h>

#define CASES "cases"

enum { MOST_LETTERS = 40, ID_DIGITS = 16 };

gf_case_files gf_report_case_files(const char *name)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-";
    char letters[MOST_LETTERS + 1] = "";
    for (size_t i = 0; i < MOST_LETTERS && name[i]; i++)
        letters[i] = (char)(strchr(plain, name[i]) ? name[i] : '_');
    gf_case_files files;
    snprintf(files.text, sizeof files.text, CASES "/%s-%.*s", letters, ID_DIGITS,
             gf_hash_print(gf_hash_bytes(name, strlen(name))).digits);
    return files;
}

static bool is_case_files(const gf_folder_entry *entry)
{
    const char *dash = strrchr(entry->name, '-');
    uint64_t id;
    return entry->kind == GF_FILE_FOLDER && !entry->is_link && dash && strlen(dash + 1) == ID_DIGITS &&
           gf_read_hex(dash + 1, ID_DIGITS, &id);
}

static gf_status remove_case_files(const char *folder, gf_error *error)
{
    gf_arena arena = {0};
    gf_folder_listing files;
    gf_status status = gf_folder_list(&arena, folder, &files, error);
    for (size_t i = 0; status == GF_OK && i < files.count; i++)
        status = gf_file_remove(files.entries[i].path, error);
    gf_arena_free(&arena);
    rmdir(folder);
    return status;
}

static gf_status begin(gf_arena *arena, const char *folder, gf_error *error)
{
    const char *cases = gf_path_join(arena, folder, CASES), *json = gf_path_join(arena, folder, GF_REPORT_NAME);
    if (!cases || !json)
        return gf_fail_memory(error);
    GF_TRY(gf_folder_make(folder, error));
    GF_TRY(gf_file_remove(json, error));
    if (gf_file_kind_of(cases) != GF_FILE_FOLDER)
        return GF_OK;
    gf_folder_listing listing;
    GF_TRY(gf_folder_list(arena, cases, &listing, error));
    for (size_t i = 0; i < listing.count; i++)
        if (is_case_files(&listing.entries[i]))
            GF_TRY(remove_case_files(listing.entries[i].path, error));
    rmdir(cases);
    return GF_OK;
}

gf_status gf_report_begin(const char *folder, gf_error *error)
{
    gf_arena arena = {0};
    gf_status status = begin(&arena, folder, error);
    gf_arena_free(&arena);
    return status;
}

static gf_status write_file(const char *folder, const char *name, const gf_buffer *bytes, gf_error *error)
{
    gf_arena arena = {0};
    const char *path = gf_path_join(&arena, folder, name);
    gf_status status = path && !bytes->failed ? gf_folder_make_for(path, error) : gf_fail_memory(error);
    if (status == GF_OK)
        status = gf_file_write(path, gf_buffer_text(bytes), bytes->size, error);
    gf_arena_free(&arena);
    return status;
}

static void print_page(gf_buffer *out, const gf_buffer *json)
{
    static const unsigned char page[] = {
#include "tools/report/page.html.inc"
        0};
    static const unsigned char style[] = {
#include "tools/report/page.css.inc"
        0};
    static const unsigned char script[] = {
#include "tools/report/pictures.js.inc"
#include "tools/report/viewer.js.inc"

#include "tools/report/page.js.inc" /* last, as it starts the page */
        0};
    /* The page has a mark where each of these goes, in this order. */
    const char *const parts[] = {(const char *)style, gf_buffer_text(json), (const char *)script};
    const char *rest = (const char *)page, mark[] = "@PART@";
    for (size_t i = 0; i < GF_COUNT(parts); i++) {
        const char *found = strstr(rest, mark);
        gf_buffer_add(out, rest, (size_t)(found - rest));
        gf_buffer_add_text(out, parts[i]);
        rest = found + strlen(mark);
    }
    gf_buffer_add_text(out, rest);
}

gf_status gf_report_finish(const gf_report *report, const char *folder, gf_error *error)
{
    gf_buffer json = {0}, page = {0};
    gf_report_print_json(report, &json);
    print_page(&page, &json);
    gf_status status = write_file(folder, GF_REPORT_NAME, &json, error);
    if (status == GF_OK)
        status = write_file(folder, GF_REPORT_PAGE, &page, error);
    gf_buffer_free(&json);
    gf_buffer_free(&page);
    return status;
}

static void add_base64(gf_buffer *out, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *to = gf_buffer_extend(out, (size + 2) / 3 * 4);
    for (size_t at = 0; to && at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? bytes[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            *to++ = (char)(at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
}

typedef struct frame_files {
    const char *folder;
    char stem[sizeof(gf_case_files) + 16];
    gf_buffer script;
} frame_files;

static gf_status write_frame_file(const frame_files *files, const char *ending, const gf_buffer *bytes, gf_error *error)
{
    char name[sizeof files->stem + 16];
    snprintf(name, sizeof name, "%s%s", files->stem, ending);
    return write_file(files->folder, name, bytes, error);
}

static gf_status add_picture(frame_files *files, const char *key, const char *ending, const gf_image *picture,
                             gf_error *error)
{
    if (!picture)
        return GF_OK;
    gf_buffer png = {0};
    gf_status status = gf_picture_encode(picture, GF_PICTURE_PNG, NULL, &png, error);
    if (status == GF_OK)
        status = write_frame_file(files, ending, &png, error);
    gf_buffer_printf(&files->script, "%s: \"", key);
    add_base64(&files->script, (const uint8_t *)png.data, png.size);
    gf_buffer_add_text(&files->script, "\",\n");
    gf_buffer_free(&png);
    return status;
}

gf_status gf_report_add_frame(const char *folder, const char *name, int frame, const gf_image *expected,
                              const gf_image *actual, const gf_image *difference, gf_error *error)
{
    frame_files files = {.folder = folder};
    snprintf(files.stem, sizeof files.stem, "%s/%04d", gf_report_case_files(name).text, frame);
    gf_buffer_printf(&files.script, "picturesArrived(\"%s\", {\n", files.stem);
    gf_status status = add_picture(&files, "actual", ".png", actual, error);
    if (status == GF_OK)
        status = add_picture(&files, "expected", "-expected.png", expected, error);
    if (status == GF_OK)
        status = add_picture(&files, "difference", "-difference.png", difference, error);
    gf_buffer_add_text(&files.script, "});\n");
    if (status == GF_OK)
        status = write_frame_file(&files, ".js", &files.script, error);
    gf_buffer_free(&files.script);
    return status;
}

static gf_status copy_case(gf_arena *arena, const char *from, const char *to, const char *name, gf_error *error)
{
    gf_case_files files = gf_report_case_files(name);
    const char *source = gf_path_join(arena, from, files.text), *target = gf_path_join(arena, to, files.text);
    if (!source || !target)
        return gf_fail_memory(error);
    /* A link could bring any file of this machine into a report that is about to be published. */
    if (gf_file_kind_of(source) != GF_FILE_FOLDER || !gf_path_lies_inside(source, from))
        return GF_OK;
    gf_folder_listing listing;
    GF_TRY(gf_folder_list(arena, source, &listing, error));
    for (size_t i = 0; i < listing.count; i++) {
        if (listing.entries[i].kind != GF_FILE_REGULAR || listing.entries[i].is_link)
            continue;
        gf_buffer bytes;
        GF_TRY(gf_file_read(listing.entries[i].path, GF_MAX_FILE_BYTES, &bytes, error));
        gf_status status = write_file(target, listing.entries[i].name, &bytes, error);
        gf_buffer_free(&bytes);
        GF_TRY(status);
    }
    return GF_OK;
}

gf_status gf_report_copy_case(const char *from, const char *to, const char *name, gf_error *error)
{
    gf_arena arena = {0};
    gf_status status = copy_case(&arena, from, to, name, error);
    gf_arena_free(&arena);
    return status;
}
