/* The limit on decoded numbers, and the files and data URIs that a model names. */
#include "cocos/import/model_reader.h"

#include "base/limits.h"
#include "base/words.h"
#include "file/io/file.h"
#include "file/io/text.h"

struct gf_named_file {
    struct gf_named_file *next;
    const char *name;
    gf_file_id id;
    struct gf_named_file *first_spelling; /* which has the contents; itself, for most */
    gf_bytes contents;
    gf_texture_slot texture;
};

void gf_reader_count_input(gf_model_reader *reader, size_t bytes)
{
    reader->numbers_left += (uint64_t)bytes * GF_MAX_NUMBERS_A_BYTE;
}

gf_status gf_reader_count_output(gf_model_reader *reader, uint64_t numbers)
{
    if (numbers > reader->numbers_left)
        return gf_fail(reader->error, GF_ERROR_LIMIT,
                       "%llu more numbers are out of all proportion to the file's size; a file this small may decode "
                       "to only %llu more",
                       (unsigned long long)numbers, (unsigned long long)reader->numbers_left);
    reader->numbers_left -= numbers;
    return GF_OK;
}

gf_status gf_reader_add_part(gf_model_reader *reader, const gf_part *part)
{
    GF_TRY(gf_reader_count_output(reader, sizeof *part / sizeof(float) + (uint64_t)2 * part->mesh->vertex_count));
    return gf_model_add_part(reader->model, part, reader->error);
}

/* Both alphabets, the usual and the one for URLs. */
static int base64_digit(char c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

/* In place. */
static gf_status decode_base64(char *text, size_t *size, gf_error *error)
{
    size_t length = 0;
    uint32_t bits = 0;
    int held = 0;
    for (size_t i = 0; i < *size; i++) {
        int digit = base64_digit(text[i]);
        if (digit < 0 && (!text[i] || !strchr("= \t\r\n", text[i])))
            return gf_fail(error, GF_ERROR_FORMAT, "character %zu of the data URI's payload is not base64", i);
        if (digit < 0)
            continue;
        bits = bits << 6 | (uint32_t)digit;
        if ((held += 6) >= 8)
            text[length++] = (char)(bits >> (held -= 8));
    }
    *size = length;
    return GF_OK;
}

static gf_status decode_data_uri(gf_model_reader *reader, const char *uri, gf_bytes *out)
{
    char *header = gf_arena_string(&reader->scratch, uri);
    if (!header)
        return gf_fail_memory(reader->error);
    char *payload = strchr(header, ',');
    if (!payload)
        return gf_fail(reader->error, GF_ERROR_FORMAT, "a data URI needs a comma before its payload");
    *payload++ = '\0';
    *out = (gf_bytes){(const uint8_t *)payload, gf_url_unescape(payload)};
    return gf_ends_with_word(header, ";base64") ? decode_base64(payload, &out->size, reader->error) : GF_OK;
}

static gf_status find_file(gf_model_reader *reader, const char *name, bool escaped, const char **path)
{
    if (strstr(name, "://"))
        return gf_fail(reader->error, GF_ERROR_IO,
                       "\"%s\" is a URL, and nothing is fetched; put the file beside the model", name);
    if (!reader->folder)
        return gf_fail(reader->error, GF_ERROR_IO, "\"%s\" cannot be opened, as the model came from no file", name);
    char *plain = gf_arena_string(&reader->scratch, name);
    if (!plain)
        return gf_fail_memory(reader->error);
    if (escaped && gf_url_unescape(plain) != strlen(name)) {
        const char *literal = gf_path_join(&reader->scratch, reader->folder, name);
        const char *decoded = gf_path_join(&reader->scratch, reader->folder, plain);
        if (!literal || !decoded)
            return gf_fail_memory(reader->error);
        if (gf_file_kind_of(decoded) == GF_FILE_MISSING && gf_file_kind_of(literal) == GF_FILE_REGULAR)
            return gf_path_resolve(&reader->scratch, reader->folder, name, path, reader->error);
    }
    return gf_path_resolve(&reader->scratch, reader->folder, plain, path, reader->error);
}

static gf_status read_file(gf_model_reader *reader, const char *name, bool escaped, struct gf_named_file *named)
{
    const char *path;
    gf_buffer file;
    gf_bytes *out = &named->contents;
    GF_TRY(find_file(reader, name, escaped, &path));
    named->id = gf_file_id_of(path);
    for (struct gf_named_file *other = reader->named_files; other; other = other->next) {
        if (gf_file_ids_match(other->id, named->id)) {
            named->first_spelling = other->first_spelling;
            return gf_model_add_file(reader->model, path, reader->error);
        }
    }
    if (gf_file_kind_of(path) == GF_FILE_OTHER)
        return gf_fail(reader->error, GF_ERROR_IO, "\"%s\" is a pipe or a device, not a file", path);
    GF_TRY(gf_file_read(path, GF_MAX_FILE_BYTES, &file, reader->error));
    *out = (gf_bytes){gf_arena_copy(&reader->scratch, file.data, file.size, 1), file.size};
    gf_buffer_free(&file);
    gf_reader_count_input(reader, out->size);
    return out->data ? gf_model_add_file(reader->model, path, reader->error) : gf_fail_memory(reader->error);
}

static gf_status fetch_once(gf_model_reader *reader, const char *name, bool escaped, struct gf_named_file **out)
{
    size_t count = 0;
    for (const struct gf_named_file *known = reader->named_files; known; known = known->next, count++) {
        *out = known->first_spelling;
        if (known->name == name || strcmp(known->name, name) == 0)
            return GF_OK;
    }
    if (count >= GF_MAX_MODEL_FILES)
        return gf_fail(reader->error, GF_ERROR_LIMIT, "a model may name at most %d buffers and pictures",
                       GF_MAX_MODEL_FILES);
    struct gf_named_file *file;
    GF_ALLOC_SCRATCH(reader, file, 1);
    file->first_spelling = file;
    if (gf_starts_with_word(name, "data:"))
        GF_TRY(decode_data_uri(reader, name, &file->contents));
    else
        GF_TRY(read_file(reader, name, escaped, file));
    file->name = name;
    file->next = reader->named_files;
    reader->named_files = file;
    *out = file->first_spelling;
    return GF_OK;
}

gf_status gf_reader_fetch(gf_model_reader *reader, const char *name, bool escaped, gf_bytes *out)
{
    struct gf_named_file *file;
    gf_status status = fetch_once(reader, name, escaped, &file);
    if (status == GF_OK)
        *out = file->contents;
    else if (reader->error && reader->error->file[0])
        gf_error_nest(reader->error, "needs a file");
    return status;
}

gf_status gf_reader_texture_named(gf_model_reader *reader, const char *name, bool escaped, gf_alpha_mode mode,
                                  const gf_image **out)
{
    gf_error *error = reader->error;
    struct gf_named_file *file;
    gf_status status = fetch_once(reader, name, escaped, &file);
    if (status == GF_OK) {
        status = gf_reader_texture_in(reader, file->contents, &file->texture, mode, out);
        if (status != GF_OK && !gf_starts_with_word(name, "data:"))
            gf_error_file(error, name);
    }
    if (status != GF_OK && status != GF_ERROR_MEMORY && error)
        gf_error_set(error, status,
                     "texture: %s; to draw the model without its textures, give its node \"texture\": null",
                     error->message);
    return status;
}
