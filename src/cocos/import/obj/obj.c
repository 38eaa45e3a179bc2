/* The statements of an OBJ. */
#include "cocos/import/obj/obj.h"

#include "base/digits.h"
#include "file/io/number.h"
#include "file/io/text.h"

#include <math.h>

static const char *const kind_words[GF_OBJ_KINDS] = {"v", "vt", "vn"};

typedef struct parser {
    gf_obj *obj;
    gf_error *error;
    gf_obj_lines lines;
    gf_obj_group group; /* that the next face belongs to */
    bool has_begun_group;
    /* A face may come before its vertices, so the highest index of each kind is checked at the end. */
    int64_t highest[GF_OBJ_KINDS];
    int highest_line[GF_OBJ_KINDS];
} parser;

static bool ends_word(char c)
{
    return c == ' ' || c == '\t' || !c;
}

static const char *next_word(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return *text == '#' ? "" : text;
}

static int64_t count_of(const parser *p, int kind)
{
    return (int64_t)(p->obj->values[kind].size / sizeof(gf_vec3));
}

/* A weight or a colour may follow, which the engine ignores. */
static gf_status read_vertex(parser *p, int kind)
{
    float values[3] = {0};
    size_t count = 0, needed = kind == GF_OBJ_TEXCOORD ? 2 : 3;
    for (const char *at = next_word(p->lines.rest); *at; count++) {
        gf_number number;
        const char *end = gf_number_scan(at, &number);
        if (!end || !ends_word(*end) || !isfinite(number.as_float))
            return gf_fail(p->error, GF_ERROR_FORMAT, "%s takes numbers like 12 or -0.5, not \"%.40s\"",
                           kind_words[kind], at);
        if (count < 3)
            values[count] = number.as_float;
        at = next_word(end);
    }
    if (count < needed)
        return gf_fail(p->error, GF_ERROR_FORMAT, "%s needs %zu numbers, but has %zu", kind_words[kind], needed, count);
    gf_buffer_add(&p->obj->values[kind], values, sizeof values);
    return gf_buffer_status(&p->obj->values[kind], p->error);
}

/* Indices count from 1, or back from the latest if they are negative. */
static gf_status read_index(parser *p, const char **text, int kind, uint32_t *out)
{
    bool is_negative = **text == '-';
    int64_t number = 0;
    for (*text += is_negative || **text == '+'; gf_is_digit(**text) && number < INT32_MAX / 10; ++*text)
        number = number * 10 + (**text - '0');
    if (number == 0 || (is_negative && number > count_of(p, kind)))
        return gf_fail(p->error, GF_ERROR_FORMAT, "a corner names no %s: they count from 1, or back from -1",
                       kind_words[kind]);
    if (is_negative)
        number = count_of(p, kind) + 1 - number;
    if (number > p->highest[kind]) {
        p->highest[kind] = number;
        p->highest_line[kind] = p->lines.line;
    }
    *out = (uint32_t)(number - 1);
    return GF_OK;
}

static gf_status read_corner(parser *p, const char **text, gf_obj_corner *out)
{
    const char *start = *text;
    *out = (gf_obj_corner){{GF_OBJ_NONE, GF_OBJ_NONE, GF_OBJ_NONE}};
    GF_TRY(read_index(p, text, GF_OBJ_POSITION, &out->index[GF_OBJ_POSITION]));
    for (int kind = GF_OBJ_TEXCOORD; kind < GF_OBJ_KINDS && **text == '/'; kind++)
        if (*++*text != '/' && !ends_word(**text))
            GF_TRY(read_index(p, text, kind, &out->index[kind]));
    if (!ends_word(**text))
        return gf_fail(p->error, GF_ERROR_FORMAT, "a corner is like 1, 1/2, 1//3 or 1/2/3, not \"%.40s\"", start);
    return GF_OK;
}

/* A fan from the first corner, as in the engine. */
static gf_status read_face(parser *p)
{
    gf_obj *obj = p->obj;
    if (!p->has_begun_group) {
        p->group.first_corner = obj->corners.size / sizeof(gf_obj_corner);
        p->group.line = p->lines.line;
        gf_buffer_add(&obj->groups, &p->group, sizeof p->group);
        GF_TRY(gf_buffer_status(&obj->groups, p->error));
        p->has_begun_group = true;
    }
    gf_obj_corner triangle[3];
    size_t count = 0;
    for (const char *at = next_word(p->lines.rest); *at; at = next_word(at), count++) {
        gf_obj_corner *corner = &triangle[count < 2 ? count : 2];
        GF_TRY(read_corner(p, &at, corner));
        for (int kind = GF_OBJ_TEXCOORD; kind < GF_OBJ_KINDS; kind++)
            if ((corner->index[kind] == GF_OBJ_NONE) != (triangle[0].index[kind] == GF_OBJ_NONE))
                return gf_fail(p->error, GF_ERROR_FORMAT, "only some corners of this face have a %s", kind_words[kind]);
        if (count >= 2) {
            gf_buffer_add(&obj->corners, triangle, sizeof triangle);
            triangle[1] = triangle[2];
        }
    }
    if (count < 3)
        return gf_fail(p->error, GF_ERROR_FORMAT, "a face needs 3 corners, but this has %zu", count);
    if (obj->corners.size / sizeof(gf_obj_corner) > GF_MAX_INDICES)
        return gf_fail(p->error, GF_ERROR_LIMIT, "a model may have at most %d triangles", GF_MAX_INDICES / 3);
    return gf_buffer_status(&obj->corners, p->error);
}

static gf_status begin_group(parser *p, bool is_material)
{
    char *name = gf_arena_string(&p->obj->reader->scratch, p->lines.rest);
    if (!name)
        return gf_fail_memory(p->error);
    /* Exporters write names in the code page of their machine, and a part's goes into reports. */
    if (!is_material && !gf_is_utf8(name, strlen(name)))
        for (char *c = name; *c; c++)
            *c = (char)(*c & 0x80 ? '?' : *c);
    *(is_material ? &p->group.material : &p->group.name) = name;
    p->has_begun_group = false;
    return GF_OK;
}

static gf_status read_statement(parser *p)
{
    static const char *const ignored[] = {"s",     "l",     "p",        "vp",       "mg",         "usemap",    "maplib",
                                          "lod",   "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "ctech",
                                          "stech", "vc",    "cstype",   "deg",      "curv",       "parm",      "end"};
    const char *word = p->lines.keyword;
    if (gf_same_word(word, "f"))
        return read_face(p);
    for (int kind = 0; kind < GF_OBJ_KINDS; kind++)
        if (gf_same_word(word, kind_words[kind]))
            return read_vertex(p, kind);
    if (gf_same_word(word, "o") || gf_same_word(word, "g") || gf_same_word(word, "usemtl"))
        return begin_group(p, word[1] != '\0');
    if (gf_same_word(word, "mtllib"))
        return p->obj->reader->options.skip_textures ? GF_OK : gf_obj_read_libraries(p->obj, p->lines.rest);
    for (size_t i = 0; i < GF_COUNT(ignored); i++)
        if (gf_same_word(word, ignored[i]))
            return GF_OK;
    return gf_fail(p->error, GF_ERROR_FORMAT, "\"%.40s\" is no statement of an OBJ made of polygons", word);
}

static gf_status read_text(parser *p)
{
    while (gf_obj_next_line(&p->lines))
        GF_TRY(read_statement(p));
    if (p->obj->corners.size == 0)
        return gf_fail(p->error, GF_ERROR_FORMAT, "the OBJ ends with no face; it may be truncated");
    for (int kind = 0; kind < GF_OBJ_KINDS; kind++) {
        p->lines.line = p->highest_line[kind];
        if (p->highest[kind] > count_of(p, kind))
            return gf_fail(p->error, GF_ERROR_FORMAT, "a corner names %s %lld, but there are %lld", kind_words[kind],
                           (long long)p->highest[kind], (long long)count_of(p, kind));
    }
    return GF_OK;
}

gf_status gf_read_obj(gf_model_reader *reader, gf_bytes file)
{
    gf_buffer text;
    GF_TRY(gf_text_decode(file.data, file.size, &text, reader->error));
    reader->model->format = "Wavefront OBJ";
    reader->model->is_bundle = true;
    gf_obj obj = {.reader = reader};
    parser p = {.obj = &obj, .error = reader->error, .lines.next = text.data, .group = {.name = "", .material = ""}};
    gf_status status = read_text(&p);
    gf_buffer_free(&text);
    if (status == GF_OK)
        status = gf_obj_add_parts(&obj);
    else
        gf_error_place(reader->error, "line %d", p.lines.line);
    for (int kind = 0; kind < GF_OBJ_KINDS; kind++)
        gf_buffer_free(&obj.values[kind]);
    gf_buffer_free(&obj.corners);
    gf_buffer_free(&obj.groups);
    gf_buffer_free(&obj.materials);
    return status;
}
