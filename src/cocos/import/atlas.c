#include "cocos/import/atlas.h"

#include "base/limits.h"
#include "base/words.h"
#include "cocos/import/plist.h"
#include "file/io/file.h"
#include "file/io/number.h"
#include "file/json/json_read.h"

#include <math.h>

enum { LAST_FORMAT = 3, MOST_SUGGESTIONS_TRIED = 50000 };

#define BLANKS " \t\n"

typedef struct shape {
    const char *pattern; /* each # is a number; spaces may stand anywhere */
    const char *example;
} shape;

static const shape pair_shape = {"{#,#}", "a pair like {8,-6}"};
static const shape rect_shape = {"{{#,#},{#,#}}", "a rectangle like {{2,2},{48,64}}"};

static bool scan_shape(const char *text, const char *pattern, float *out)
{
    for (;; pattern++) {
        text += strspn(text, BLANKS);
        if (!*pattern)
            return !*text;
        gf_number number;
        if (*pattern != '#') {
            if (*text++ != *pattern)
                return false;
        } else if ((text = gf_number_scan(text, &number)) && isfinite(number.as_float)) {
            *out++ = number.as_float;
        } else {
            return false;
        }
    }
}

static gf_status as_shape(const gf_json *value, const char *name, shape wanted, float *out, gf_error *error)
{
    if (value && (value->type != GF_JSON_STRING || !scan_shape(value->string, wanted.pattern, out)))
        return gf_json_fail_type(value, name, wanted.example, error);
    return GF_OK;
}

static gf_status as_pair(const gf_json *value, const char *name, gf_vec2 *out, gf_error *error)
{
    float numbers[2] = {out->x, out->y};
    GF_TRY(as_shape(value, name, pair_shape, numbers, error));
    *out = (gf_vec2){numbers[0], numbers[1]};
    return GF_OK;
}

/* The engines hold every scalar as text, so packers that write <string>2</string> work there. */
static gf_status as_number(const gf_json *value, const char *name, float *out, gf_error *error)
{
    if (gf_json_is(value, GF_JSON_STRING) && scan_shape(value->string, "#", out))
        return GF_OK;
    return gf_json_as_float(value, name, out, error);
}

static gf_status as_flag(const gf_json *value, const char *name, bool *out, gf_error *error)
{
    float number = 0;
    if (gf_json_is(value, GF_JSON_STRING) &&
        (gf_same_word(value->string, "true") || gf_same_word(value->string, "false")))
        *out = gf_same_word(value->string, "true");
    else if (value && as_number(value, name, &number, NULL) == GF_OK)
        *out = number != 0;
    else
        return gf_json_as_bool(value, name, out, error);
    return GF_OK;
}

static gf_status require(const gf_json *entry, const char *key, int format, const gf_atlas_frame *frame,
                         gf_error *error)
{
    if (gf_json_find(entry, key))
        return GF_OK;
    return gf_json_fail(entry, error, "the frame \"%s\" has no \"%s\", which a sheet of format %d needs", frame->name,
                        key, format);
}

static gf_status read_format_0(const gf_json *entry, gf_atlas_frame *frame, gf_error *error)
{
    static const char *const keys[] = {"x",       "y",       "width",         "height",
                                       "offsetX", "offsetY", "originalWidth", "originalHeight"};
    float n[GF_COUNT(keys)] = {0};
    for (size_t i = 0; i < GF_COUNT(keys); i++) {
        if (i < 4)
            GF_TRY(require(entry, keys[i], 0, frame, error));
        GF_TRY(as_number(GF_KEY(entry, keys[i]), &n[i], error));
    }
    frame->rect = (gf_rect){n[0], n[1], n[2], n[3]};
    frame->offset = (gf_vec2){n[4], n[5]};
    /* The first Zwoptex wrote the height negative. */
    frame->source_size = (gf_vec2){truncf(fabsf(n[6])), truncf(fabsf(n[7]))};
    return GF_OK;
}

/* Whole numbers between spaces, in groups of `group`. */
static gf_status as_list(gf_arena *arena, const gf_json *value, const char *name, size_t group, const int **out,
                         size_t *count, gf_error *error)
{
    enum { LARGEST = 1000000 };
    const char *text = "";
    GF_TRY(gf_json_as_string(value, name, &text, error));
    int *numbers = gf_arena_alloc(arena, strlen(text) / 2 + 1, sizeof *numbers);
    if (!numbers)
        return gf_fail_memory(error);
    for (*count = 0; *(text += strspn(text, BLANKS));) {
        gf_number number;
        text = gf_number_scan(text, &number);
        if (!text || !strchr(BLANKS, *text) || number.as_double != trunc(number.as_double) ||
            fabs(number.as_double) > LARGEST)
            return gf_json_fail_type(value, name, "whole numbers with spaces between them", error);
        numbers[(*count)++] = (int)number.as_double;
    }
    *out = numbers;
    if (*count % group != 0)
        return gf_json_fail(value, error, "\"%s\" has %zu numbers, which is no multiple of %zu", name, *count, group);
    return GF_OK;
}

static gf_status read_polygon(gf_arena *arena, const gf_json *entry, gf_atlas_frame *frame, gf_error *error)
{
    gf_atlas_polygon polygon = {0};
    size_t numbers, texel_numbers;
    GF_TRY(as_list(arena, GF_KEY(entry, "vertices"), 2, &polygon.positions, &numbers, error));
    if (numbers == 0)
        return GF_OK;
    GF_TRY(as_list(arena, GF_KEY(entry, "verticesUV"), 2, &polygon.texels, &texel_numbers, error));
    GF_TRY(as_list(arena, GF_KEY(entry, "triangles"), 3, &polygon.indices, &polygon.index_count, error));
    polygon.vertex_count = numbers / 2;
    if (texel_numbers != numbers || !gf_json_find(entry, "triangles"))
        return gf_json_fail(entry, error,
                            "the polygon \"%s\" needs \"triangles\", and a \"verticesUV\" as long as its \"vertices\"",
                            frame->name);
    for (size_t i = 0; i < polygon.index_count; i++)
        if ((size_t)polygon.indices[i] >= polygon.vertex_count)
            return gf_json_fail(gf_json_find(entry, "triangles"), error,
                                "\"triangles\" names vertex %d, but there are %zu", polygon.indices[i],
                                polygon.vertex_count);
    frame->polygon = gf_arena_copy(arena, &polygon, 1, sizeof polygon);
    return frame->polygon ? GF_OK : gf_fail_memory(error);
}

static gf_status read_later_format(const gf_json *entry, int format, gf_atlas_frame *frame, gf_error *error)
{
    const char *rect_key = format == 3 ? "textureRect" : "frame";
    float rect[4] = {0};
    GF_TRY(require(entry, rect_key, format, frame, error));
    GF_TRY(as_shape(GF_KEY(entry, rect_key), rect_shape, rect, error));
    /* In format 3, Zwoptex gives a rotated frame's textureRect after rotation, and TexturePacker before it. */
    if (format == 3)
        GF_TRY(as_shape(GF_KEY(entry, "spriteSize"), pair_shape, &rect[2], error));
    frame->rect = (gf_rect){rect[0], rect[1], rect[2], rect[3]};
    if (format > 1)
        GF_TRY(as_flag(GF_KEY(entry, format == 3 ? "textureRotated" : "rotated"), &frame->rotated, error));
    GF_TRY(as_pair(GF_KEY(entry, format == 3 ? "spriteOffset" : "offset"), &frame->offset, error));
    GF_TRY(as_pair(GF_KEY(entry, format == 3 ? "spriteSourceSize" : "sourceSize"), &frame->source_size, error));
    frame->has_anchor = format == 3 && gf_json_find(entry, "anchor");
    return frame->has_anchor ? as_pair(GF_KEY(entry, "anchor"), &frame->anchor, error) : GF_OK;
}

static gf_status read_frame(const gf_json_member *member, int format, gf_atlas_frame *frame, gf_error *error)
{
    const gf_json *entry = &member->value;
    frame->name = member->key;
    if (entry->type != GF_JSON_OBJECT)
        return gf_json_fail_type(entry, member->key, "a <dict>", error);
    GF_TRY(format == 0 ? read_format_0(entry, frame, error) : read_later_format(entry, format, frame, error));
    if (frame->rect.width < 0 || frame->rect.height < 0 || frame->source_size.x < 0 || frame->source_size.y < 0)
        return gf_json_fail(entry, error, "the frame \"%s\" has a negative size", frame->name);
    if (frame->source_size.x == 0 || frame->source_size.y == 0)
        frame->source_size = (gf_vec2){frame->rect.width, frame->rect.height};
    return GF_OK;
}

static const gf_json *aliases_of(const gf_json *frames, size_t index)
{
    const gf_json *aliases = gf_json_find(&frames->members[index].value, "aliases");
    return gf_json_is(aliases, GF_JSON_ARRAY) ? aliases : NULL;
}

static gf_status read_frames(gf_arena *arena, const gf_json *frames, int format, gf_atlas *out, gf_error *error)
{
    size_t total = frames->count;
    for (size_t i = 0; i < frames->count; i++)
        total += gf_json_count(aliases_of(frames, i));
    out->frames = gf_arena_alloc(arena, total, sizeof *out->frames);
    if (!out->frames)
        return gf_fail_memory(error);
    gf_atlas_frame *alias = out->frames + frames->count;
    for (size_t i = 0; i < frames->count; i++) {
        GF_TRY(read_frame(&frames->members[i], format, &out->frames[i], error));
        if (format == 3)
            GF_TRY(read_polygon(arena, &frames->members[i].value, &out->frames[i], error));
        const gf_json *aliases = aliases_of(frames, i);
        for (size_t j = 0; j < gf_json_count(aliases); j++, alias++) {
            *alias = out->frames[i];
            GF_TRY(gf_json_as_string(gf_json_item(aliases, j), "aliases", &alias->name, error));
        }
    }
    out->by_name = gf_arena_alloc(arena, total, sizeof *out->by_name);
    if (!out->by_name)
        return gf_fail_memory(error);
    for (size_t i = 0; i < total; i++)
        out->by_name[i] = (gf_name_entry){out->frames[i].name, i};
    gf_names_sort(out->by_name, total);
    out->frame_count = total;
    return GF_OK;
}

/* The engine matches these exactly, and ignores any other. */
static gf_texel_format pixel_format_of(const gf_json *name)
{
    static const struct {
        const char *name;
        gf_texel_format format;
    } known[] = {{"RGBA4444", GF_TEXELS_RGBA4444}, {"RGB565", GF_TEXELS_RGB565},
                 {"RGBA5551", GF_TEXELS_RGBA5551}, {"RGB5A1", GF_TEXELS_RGBA5551},
                 {"RGB888", GF_TEXELS_RGB888},     {"A8", GF_TEXELS_A8},
                 {"ALPHA", GF_TEXELS_A8},          {"I8", GF_TEXELS_I8},
                 {"AI88", GF_TEXELS_AI88},         {"ALPHA_INTENSITY", GF_TEXELS_AI88}};
    for (size_t i = 0; gf_json_is(name, GF_JSON_STRING) && i < GF_COUNT(known); i++)
        if (strcmp(name->string, known[i].name) == 0)
            return known[i].format;
    return GF_TEXELS_RGBA8888;
}

gf_status gf_atlas_parse(gf_arena *arena, const void *data, size_t size, gf_atlas *out, gf_error *error)
{
    *out = (gf_atlas){0};
    gf_json root;
    GF_TRY(gf_plist_parse(arena, data, size, &root, error));
    const gf_json *frames = gf_json_find(&root, "frames"), *metadata = gf_json_find(&root, "metadata");
    if (!gf_json_is(frames, GF_JSON_OBJECT))
        return gf_json_fail(&root, error, "this plist is not a sprite sheet: it has no <dict> of \"frames\"");
    float format = 0;
    GF_TRY(as_number(GF_KEY(metadata, "format"), &format, error));
    if (format < 0 || format > LAST_FORMAT || format != truncf(format))
        return gf_json_fail_type(gf_json_find(metadata, "format"), "format", "0, 1, 2 or 3", error);
    GF_TRY(gf_json_as_string(GF_KEY(metadata, "textureFileName"), &out->texture, error));
    if (out->texture && !*out->texture)
        out->texture = NULL;
    out->pixel_format = pixel_format_of(gf_json_find(metadata, "pixelFormat"));
    GF_TRY(read_frames(arena, frames, (int)format, out, error));
    for (size_t i = 0; i < out->frame_count; i++)
        if (out->frames[i].polygon)
            return as_pair(GF_KEY(metadata, "size"), &out->size, error);
    return GF_OK;
}

gf_status gf_atlas_find_texture(gf_arena *arena, const char *path, const gf_atlas *atlas, const char **out,
                                gf_error *error)
{
    const char *folder = gf_path_folder(arena, path);
    const char *name = atlas->texture ? atlas->texture : gf_path_with_ending(arena, gf_path_name(path), ".png");
    if (!folder || !name)
        return gf_fail_memory(error);
    gf_status status = gf_path_resolve(arena, folder, name, out, error);
    if (status != GF_OK) {
        gf_error_nest(error, "its texture");
        gf_error_file(error, path);
    }
    return status;
}

gf_status gf_atlas_load(gf_arena *arena, const char *path, gf_atlas *out, gf_error *error)
{
    *out = (gf_atlas){0};
    gf_buffer file;
    GF_TRY(gf_file_read(path, GF_MAX_SCENE_BYTES, &file, error));
    gf_status status = gf_atlas_parse(arena, file.data, file.size, out, error);
    gf_buffer_free(&file);
    return gf_in_file(status, path, error);
}

static gf_status fail_unknown(const gf_atlas *atlas, const char *name, gf_error *error)
{
    gf_nearest nearest = {.typed = name};
    for (size_t i = 0; i < atlas->frame_count && i < MOST_SUGGESTIONS_TRIED; i++)
        gf_nearest_offer(&nearest, atlas->frames[i].name);
    if (!nearest.word)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the sheet has no frame \"%s\", nor any other", name);
    bool close = gf_nearest_is_close(&nearest);
    return gf_fail(error, GF_ERROR_ARGUMENT, "the sheet has no frame \"%s\"; %s \"%s\"%s", name,
                   close ? "did you mean" : "the nearest is", nearest.word, close ? "?" : "");
}

gf_status gf_atlas_find(const gf_atlas *atlas, const char *name, const gf_atlas_frame **out, gf_error *error)
{
    size_t index = gf_names_find(atlas->by_name, atlas->frame_count, name);
    *out = index < atlas->frame_count ? &atlas->frames[index] : NULL;
    return index < atlas->frame_count ? GF_OK : fail_unknown(atlas, name, error);
}
