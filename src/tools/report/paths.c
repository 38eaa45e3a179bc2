#include "tools/report/paths.h"

#include "file/io/path.h"
#include "file/io/text.h"
#include "file/json/json_write.h"

#include <limits.h>
#include <stdlib.h>

const char *gf_readable_path(gf_arena *arena, const char *path)
{
    const char *end = path + strlen(path);
    if (gf_is_utf8(path, (size_t)(end - path)))
        return path;
    gf_buffer text = {0};
    while (*path) {
        size_t length = gf_utf8_span(path, (size_t)(end - path));
        gf_buffer_add(&text, path, length);
        path += length;
        if (*path)
            gf_buffer_printf(&text, "\\x%02x", (unsigned char)*path++);
    }
    return gf_buffer_move(&text, arena);
}

void gf_report_write_path(gf_buffer *out, const char *path)
{
    if (gf_is_utf8(path, strlen(path))) {
        gf_json_write_string(out, path);
        return;
    }
    for (const char *at = path; *at; at++)
        gf_buffer_printf(out, "%c%d", at == path ? '[' : ',', (unsigned char)*at);
    gf_buffer_add_text(out, "]");
}

const char *gf_report_read_path(gf_arena *arena, const gf_json *value)
{
    if (!gf_json_is(value, GF_JSON_ARRAY))
        return gf_json_is(value, GF_JSON_STRING) ? value->string : "";
    size_t count = gf_json_count(value);
    char *path = gf_arena_alloc(arena, count + 1, 1);
    for (size_t i = 0; path && i < count; i++) {
        const gf_json *byte = gf_json_item(value, i);
        if (!gf_json_is(byte, GF_JSON_NUMBER) || !(byte->number >= 1 && byte->number <= 255))
            return "";
        path[i] = (char)(unsigned char)byte->number;
    }
    return path;
}

bool gf_path_lies_inside(const char *path, const char *folder)
{
    char real_path[PATH_MAX], real_folder[PATH_MAX];
    return realpath(path, real_path) && realpath(folder, real_folder) && gf_path_below(real_folder, real_path);
}
