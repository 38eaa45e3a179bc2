#include "tools/report/folder.h"

#include "base/digits.h"
#include "base/limits.h"
#include "file/codec/picture.h"
#include "file/io/file.h"
#include "tools/report/paths.h"
#include "tools/report/stale.h"

enum { MOST_LETTERS = 40, ID_DIGITS = 16 };

gf_case_files gf_report_case_files(const char *name)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-";
    char letters[MOST_LETTERS + 1] = "";
    for (size_t i = 0; i < MOST_LETTERS && name[i]; i++)
        letters[i] = (char)(strchr(plain, name[i]) ? name[i] : '_');
    gf_case_files files;
    snprintf(files.text, sizeof files.text, GF_REPORT_CASES "/%s-%.*s", letters, ID_DIGITS,
             gf_hash_print(gf_hash_bytes(name, strlen(name))).digits);
    return files;
}

bool gf_report_is_case_name(const char *name)
{
    const char *dash = strrchr(name, '-');
    uint64_t id;
    return dash && strlen(dash + 1) == ID_DIGITS && gf_read_hex(dash + 1, ID_DIGITS, &id);
}

gf_status gf_report_begin(const char *folder, gf_error *error)
{
    GF_TRY(gf_folder_make(folder, error));
    GF_TRY(gf_report_clear_verdict(folder, NULL, error));
    gf_folder_remove_leftovers(folder);
    return gf_report_clear_cases(folder, error);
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

#include "tools/report/results.js.inc" /* before these, which read the report as they load */

#include "tools/report/case.js.inc"
#include "tools/report/command.js.inc"
#include "tools/report/filter.js.inc"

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

static gf_status write_frame_file(const char *folder, const char *stem, const char *ending, const gf_buffer *bytes,
                                  gf_error *error)
{
    char name[sizeof(gf_case_files) + 32];
    snprintf(name, sizeof name, "%s%s", stem, ending);
    return write_file(folder, name, bytes, error);
}

gf_status gf_report_add_frame(const char *folder, const char *name, int frame, const gf_image *expected,
                              const gf_image *actual, const gf_image *difference, gf_error *error)
{
    struct {
        const char *key, *ending;
        const gf_image *image;
        gf_buffer png;
    } pictures[] = {{"actual", ".png", actual, {0}},
                    {"expected", "-expected.png", expected, {0}},
                    {"difference", "-difference.png", difference, {0}}};
    char stem[sizeof(gf_case_files) + 12];
    snprintf(stem, sizeof stem, "%s/%04d", gf_report_case_files(name).text, frame);
    gf_buffer script = {0};
    gf_buffer_printf(&script, GF_REPORT_CALLBACK "(\"%s\", {\n", stem);
    gf_status status = GF_OK;
    for (size_t i = 0; status == GF_OK && i < GF_COUNT(pictures); i++) {
        if (!pictures[i].image)
            continue;
        status = gf_picture_encode(pictures[i].image, GF_PICTURE_PNG, NULL, &pictures[i].png, error);
        gf_buffer_printf(&script, "%s: \"", pictures[i].key);
        add_base64(&script, (const uint8_t *)pictures[i].png.data, pictures[i].png.size);
        gf_buffer_add_text(&script, "\",\n");
    }
    gf_buffer_add_text(&script, "});\n");
    /* The script comes first: it is how the next run knows that the folder is ours, even after a kill. */
    if (status == GF_OK)
        status = write_frame_file(folder, stem, ".js", &script, error);
    for (size_t i = 0; i < GF_COUNT(pictures); i++) {
        if (status == GF_OK && pictures[i].image)
            status = write_frame_file(folder, stem, pictures[i].ending, &pictures[i].png, error);
        gf_buffer_free(&pictures[i].png);
    }
    gf_buffer_free(&script);
    return status;
}

gf_status gf_report_add_file(const char *folder, const char *name, const char *file, const gf_buffer *bytes,
                             gf_error *error)
{
    char inside[sizeof(gf_case_files) + 32];
    snprintf(inside, sizeof inside, "%s/%s", gf_report_case_files(name).text, file);
    return write_file(folder, inside, bytes, error);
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
