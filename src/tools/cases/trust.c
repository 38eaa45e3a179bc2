#include "tools/cases/trust.h"

#include "file/io/file.h"
#include "tools/cases/cases.h"
#include "tools/report/folder.h"
#include "tools/report/paths.h"

#define BOOT_ID "/proc/sys/kernel/random/boot_id"

enum { MOST_BYTES = 4096 };

const char *gf_usual_goldens(void)
{
    return gf_file_kind_of(GF_USUAL_ROOT) == GF_FILE_FOLDER ? GF_USUAL_ROOT : ".";
}

/* The kernel draws its boot id at random, so no other machine knows it. Without one, nothing is signed. */
static bool make_signature(gf_hash fingerprint, gf_hash_text *out)
{
    gf_buffer text;
    if (gf_file_read(BOOT_ID, MOST_BYTES, &text, NULL) != GF_OK)
        return false;
    bool has_id = text.size > 0;
    gf_buffer_add_text(&text, gf_hash_print(fingerprint).digits);
    *out = gf_hash_print(gf_hash_bytes(gf_buffer_text(&text), text.size));
    bool is_made = has_id && !text.failed;
    gf_buffer_free(&text);
    return is_made;
}

gf_status gf_sign_case(const char *folder, const char *files, gf_hash fingerprint, gf_error *error)
{
    /* Most reports need none, and so stay the same on every machine. An absolute path can be accepted from anywhere. */
    gf_hash_text signature;
    if ((folder[0] != '/' && gf_path_lies_inside(folder, gf_usual_goldens())) ||
        !make_signature(fingerprint, &signature))
        return GF_OK;
    gf_arena arena = {0};
    const char *path = gf_path_join(&arena, files, GF_REPORT_SIGNATURE);
    gf_status status = path ? gf_file_write(path, signature.digits, GF_HASH_DIGITS, error) : gf_fail_memory(error);
    gf_arena_free(&arena);
    return status;
}

bool gf_case_is_signed(const char *files, gf_hash fingerprint)
{
    gf_arena arena = {0};
    const char *path = gf_path_join(&arena, files, GF_REPORT_SIGNATURE);
    gf_buffer found = {0};
    gf_hash_text signature;
    bool is_signed = path && gf_file_read(path, MOST_BYTES, &found, NULL) == GF_OK &&
                     make_signature(fingerprint, &signature) && strcmp(gf_buffer_text(&found), signature.digits) == 0;
    gf_buffer_free(&found);
    gf_arena_free(&arena);
    return is_signed;
}
