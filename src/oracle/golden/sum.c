#include "oracle/golden/sum.h"

#include "base/digits.h"
#include "base/limits.h"
#include "file/io/file.h"
#include "file/io/text.h"

#include <inttypes.h>

enum { SHORT_DIGITS = 6, MOST_NODE_BYTES = GF_MAX_FILE_BYTES / 8 };

uint32_t gf_short_hash(gf_hash hash)
{
    uint32_t bits = (uint32_t)(hash.low & 0xffffff);
    return bits ? bits : 1;
}

gf_status gf_sum_set_frame_count(gf_sum *sum, size_t count, gf_error *error)
{
    if (!GF_RESERVE(sum->frames, sum->frame_capacity, count))
        return gf_fail_memory(error);
    while (sum->frame_count < count)
        sum->frames[sum->frame_count++] = (gf_hash){0};
    return GF_OK;
}

static gf_status append_note(gf_sum *sum, gf_sum_note note, gf_error *error)
{
    if (!GF_RESERVE(sum->notes, sum->note_capacity, sum->note_count + 1))
        return gf_fail_memory(error);
    sum->notes[sum->note_count++] = note;
    return GF_OK;
}

static bool same_node(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool continues(const gf_sum_note *note, const gf_sum_note *before)
{
    return before && before->frame == note->frame && same_node(before->node, note->node);
}

bool gf_sum_omits_nodes(const gf_sum *sum)
{
    return sum->node_bytes > MOST_NODE_BYTES;
}

gf_status gf_sum_add_note(gf_sum *sum, gf_sum_note note, gf_error *error)
{
    if (!note.node)
        return append_note(sum, note, error);
    if (gf_sum_omits_nodes(sum))
        return GF_OK;
    /* An escape takes three bytes, so the text is at most three times this. */
    bool is_named = continues(&note, sum->note_count ? &sum->notes[sum->note_count - 1] : NULL);
    sum->node_bytes += 2 + SHORT_DIGITS + (is_named ? 0 : strlen(note.node) + 1);
    if (!gf_sum_omits_nodes(sum))
        return append_note(sum, note, error);
    size_t kept = 0;
    for (size_t i = 0; i < sum->note_count; i++)
        if (!sum->notes[i].node)
            sum->notes[kept++] = sum->notes[i];
    sum->note_count = kept;
    return GF_OK;
}

gf_status gf_sum_add_asset(gf_sum *sum, gf_sum_asset asset, gf_error *error)
{
    if (!GF_RESERVE(sum->assets, sum->asset_capacity, sum->asset_count + 1))
        return gf_fail_memory(error);
    sum->assets[sum->asset_count++] = asset;
    return GF_OK;
}

void gf_sum_free(gf_sum *sum)
{
    gf_free(sum->frames);
    gf_free(sum->notes);
    gf_free(sum->assets);
    gf_arena_free(&sum->arena);
    *sum = (gf_sum){0};
}

/* A name is one word of UTF-8: what would end it, pass for punctuation or not be UTF-8 is written as in a URL. */
static void print_name(gf_buffer *out, const char *name)
{
    for (const char *end = name + strlen(name); name < end;) {
        uint32_t code;
        size_t length = gf_utf8_read(name, (size_t)(end - name), &code);
        if (!length || code <= ' ' || code == 0x7f || strchr("%=*", *name)) {
            gf_buffer_printf(out, "%%%02X", (unsigned char)*name++);
        } else {
            gf_buffer_add(out, name, length);
            name += length;
        }
    }
}

static void print_note(gf_buffer *out, const gf_sum_note *note, const gf_sum_note *before)
{
    if (continues(note, before)) {
        gf_buffer_add_text(out, ",");
    } else {
        gf_buffer_add_text(out, note->node ? " " : " *");
        print_name(out, note->node ? note->node : "");
        gf_buffer_add_text(out, "=");
    }
    gf_buffer_printf(out, "%c%06" PRIx32, note->aspect, note->hash);
}

void gf_sum_print(const gf_sum *sum, gf_buffer *out)
{
    gf_buffer_printf(out, "goldframe " GF_SUM_NAME " %d pixels %d\n", GF_SUM_VERSION, GF_PIXEL_VERSION);
    if (sum->engine) {
        gf_buffer_printf(out, "scene %dx%d ", sum->width, sum->height);
        print_name(out, sum->engine);
        gf_buffer_add_text(out, "\n");
    }
    if (sum->driver)
        gf_buffer_printf(out, "driver %s\n", sum->driver);
    for (size_t i = 0; i < sum->asset_count; i++) {
        gf_buffer_printf(out, "asset %06" PRIx32 " ", sum->assets[i].hash);
        print_name(out, sum->assets[i].name);
        gf_buffer_add_text(out, "\n");
    }
    size_t note = 0;
    for (size_t frame = 0; frame < sum->frame_count; frame++) {
        gf_buffer_printf(out, "%04zu %s", frame, gf_hash_print(sum->frames[frame]).digits);
        for (; note < sum->note_count && (size_t)sum->notes[note].frame == frame; note++)
            print_note(out, &sum->notes[note], note ? &sum->notes[note - 1] : NULL);
        gf_buffer_add_text(out, "\n");
    }
}

/* Cuts the next word off a line. At its end the word is empty. */
static char *next_word(char **line)
{
    char *word = *line + strspn(*line, " \t");
    *line = word + strcspn(word, " \t");
    if (**line)
        *(*line)++ = '\0';
    return word;
}

static bool is_number(const char *word, int *out)
{
    return gf_scan_count(&word, out) && !*word;
}

static char *decode_name(char *word)
{
    gf_url_unescape(word);
    return word;
}

static gf_status read_versions(char *line, gf_error *error)
{
    int format, pixels;
    if (strcmp(next_word(&line), "goldframe") != 0 || strcmp(next_word(&line), GF_SUM_NAME) != 0 ||
        !is_number(next_word(&line), &format) || strcmp(next_word(&line), "pixels") != 0 ||
        !is_number(next_word(&line), &pixels))
        return gf_fail(error, GF_ERROR_FORMAT, "the file should begin \"goldframe " GF_SUM_NAME " %d pixels %d\"",
                       GF_SUM_VERSION, GF_PIXEL_VERSION);
    if (format != GF_SUM_VERSION)
        return gf_fail(error, GF_ERROR_ARGUMENT, "format version %d needs a later goldframe; this one reads version %d",
                       format, GF_SUM_VERSION);
    if (pixels != GF_PIXEL_VERSION)
        return gf_fail(error, GF_ERROR_ARGUMENT, "pixel version %d needs a later goldframe; this one draws pixels %d",
                       pixels, GF_PIXEL_VERSION);
    return GF_OK;
}

static gf_status read_scene(gf_sum *sum, char *line, gf_error *error)
{
    const char *times = next_word(&line);
    sum->engine = decode_name(next_word(&line));
    if (!gf_scan_count(&times, &sum->width) || *times != 'x' || !is_number(times + 1, &sum->height) || !*sum->engine)
        return gf_fail(error, GF_ERROR_FORMAT, "\"scene\" should have a size and an engine, such as 480x320 2.0.2");
    return GF_OK;
}

static gf_status read_asset(gf_sum *sum, char *line, gf_error *error)
{
    const char *digits = next_word(&line), *name = decode_name(next_word(&line));
    uint64_t hash;
    if (strlen(digits) != SHORT_DIGITS || !gf_read_hex(digits, SHORT_DIGITS, &hash) || !*name)
        return gf_fail(error, GF_ERROR_FORMAT, "\"asset\" should have %d hexadecimal digits and a name", SHORT_DIGITS);
    return gf_sum_add_asset(sum, (gf_sum_asset){name, (uint32_t)hash}, error);
}

/* "hero=t07c1f3,c44a9be" */
static gf_status read_notes(gf_sum *sum, int frame, char *word, gf_error *error)
{
    char *at = strchr(word, '=');
    if (!at)
        return gf_fail(error, GF_ERROR_FORMAT, "\"%.40s\" should be like hero=t07c1f3", word);
    *at = '\0';
    const char *node = strcmp(word, "*") == 0 ? NULL : decode_name(word);
    do {
        uint64_t hash;
        char aspect = *++at;
        if (aspect < 'a' || aspect > 'z' || !gf_read_hex(at + 1, SHORT_DIGITS, &hash) ||
            (at[1 + SHORT_DIGITS] && at[1 + SHORT_DIGITS] != ','))
            return gf_fail(error, GF_ERROR_FORMAT, "\"%.40s\" should be a letter and %d hexadecimal digits", at,
                           SHORT_DIGITS);
        GF_TRY(append_note(sum, (gf_sum_note){node, frame, aspect, (uint32_t)hash}, error));
        at += 1 + SHORT_DIGITS;
    } while (*at);
    return GF_OK;
}

static gf_status read_frame(gf_sum *sum, int frame, char *line, gf_error *error)
{
    if ((size_t)frame != sum->frame_count)
        return gf_fail(error, GF_ERROR_FORMAT, "frame %d is listed where frame %zu should be", frame, sum->frame_count);
    if (frame >= GF_MAX_FRAMES)
        return gf_fail(error, GF_ERROR_FORMAT, "there are more than %d frames", GF_MAX_FRAMES);
    const char *digits = next_word(&line);
    gf_hash hash;
    if (strlen(digits) != GF_HASH_DIGITS || !gf_read_hex(digits, GF_HASH_DIGITS / 2, &hash.high) ||
        !gf_read_hex(digits + GF_HASH_DIGITS / 2, GF_HASH_DIGITS / 2, &hash.low))
        return gf_fail(error, GF_ERROR_FORMAT, "frame %d's hash should be %d hexadecimal digits, not \"%.40s\"", frame,
                       GF_HASH_DIGITS, digits);
    GF_TRY(gf_sum_set_frame_count(sum, sum->frame_count + 1, error));
    sum->frames[frame] = hash;
    for (char *word = next_word(&line); *word; word = next_word(&line))
        GF_TRY(read_notes(sum, frame, word, error));
    return GF_OK;
}

static gf_status read_line(gf_sum *sum, char *line, gf_error *error)
{
    const char *word = next_word(&line);
    int frame;
    if (is_number(word, &frame))
        return read_frame(sum, frame, line, error);
    if (strcmp(word, "asset") == 0)
        return read_asset(sum, line, error);
    if (strcmp(word, "scene") == 0)
        return read_scene(sum, line, error);
    if (strcmp(word, "driver") == 0) {
        sum->driver = line;
        return GF_OK;
    }
    return gf_fail(error, GF_ERROR_FORMAT, "\"%.40s\" should be a frame's number, \"scene\", \"driver\" or \"asset\"",
                   word);
}

static bool is_conflict_mark(const char *line)
{
    return line[0] && strchr("<=>|", line[0]) && strspn(line, (char[]){line[0], '\0'}) >= 7;
}

static gf_status read_lines(gf_sum *sum, char *text, gf_error *error)
{
    bool has_versions = false;
    for (int number = 1; *text; number++) {
        char *line = text + strspn(text, " \t");
        text = line + strcspn(line, "\n");
        if (*text)
            *text++ = '\0';
        if (!*line || *line == '#')
            continue;
        gf_status status;
        if (is_conflict_mark(line))
            status = gf_fail(error, GF_ERROR_FORMAT, "the file has merge-conflict marks");
        else
            status = has_versions ? read_line(sum, line, error) : read_versions(line, error);
        GF_TRY(gf_at_line(status, number, error));
        has_versions = true;
    }
    return sum->frame_count ? GF_OK : gf_fail(error, GF_ERROR_FORMAT, "the file has no frames");
}

gf_status gf_sum_parse(const void *data, size_t size, gf_sum *out, gf_error *error)
{
    *out = (gf_sum){0};
    const char *content = gf_describe_content(data, size);
    if (content)
        return gf_fail(error, GF_ERROR_FORMAT, "the file is %s", content);
    gf_buffer decoded;
    GF_TRY(gf_text_decode(data, size, &decoded, error));
    char *text = gf_arena_string(&out->arena, gf_buffer_text(&decoded));
    gf_buffer_free(&decoded);
    return text ? read_lines(out, text, error) : gf_fail_memory(error);
}

gf_status gf_sum_load(const char *path, gf_sum *out, gf_error *error)
{
    *out = (gf_sum){0};
    gf_buffer bytes;
    GF_TRY(gf_file_read(path, GF_MAX_FILE_BYTES, &bytes, error));
    gf_status status = gf_sum_parse(gf_buffer_text(&bytes), bytes.size, out, error);
    gf_buffer_free(&bytes);
    return gf_in_file(status, path, error);
}
