#include "tools/export/cpp_arguments.h"

#include "file/io/number.h"
#include "file/json/json_write.h"

void gf_cpp_add_float(gf_buffer *out, double value)
{
    gf_number_text digits = gf_float_text((float)value);
    gf_buffer_printf(out, "%s%s", digits.text, strpbrk(digits.text, ".e") ? "f" : ".0f");
}

void gf_cpp_add_string(gf_buffer *out, const char *text)
{
    gf_buffer_add_text(out, "\"");
    for (; *text; text++)
        gf_buffer_printf(out, (unsigned char)*text < ' ' || strchr("\"\\?", *text) ? "\\%03o" : "%c", *text);
    gf_buffer_add_text(out, "\"");
}

void gf_cpp_add_note(const gf_cpp_writer *w, const char *subject, const char *text)
{
    gf_buffer_printf(w->statements, "// Note: %s %s.\n", subject, text);
}

bool gf_cpp_is_set(const gf_json *object, const char *key)
{
    const gf_json *value = gf_json_find(object, key);
    return value && value->boolean;
}

double gf_cpp_number_of(const gf_cpp_writer *w, const gf_json *given, const gf_key *key, int index)
{
    if (gf_json_is(given, GF_JSON_BOOL))
        return given->boolean;
    if (given)
        return gf_json_is(given, GF_JSON_ARRAY) ? gf_json_item(given, (size_t)index)->number : given->number;
    if (key->when_absent == GF_DEFAULT_CENTRE)
        return index ? w->centre.y : w->centre.x;
    return key->fallback[index];
}

void gf_cpp_add_value(const gf_cpp_writer *w, gf_buffer *out, const gf_json *action, const gf_key *key)
{
    const gf_json *given = gf_json_find(action, key->name);
    bool is_uniform = key->kind == GF_KEY_SCALE && !gf_json_is(given, GF_JSON_ARRAY);
    int count = is_uniform || key->count < 1 ? 1 : key->count;
    const char *maker = NULL;
    if (count == 2 && key->kind != GF_KEY_SCALE && strcmp(key->name, "skew") != 0)
        maker = strcmp(key->name, "grid") == 0 ? w->spelling->grid : w->spelling->point;
    if (strcmp(key->name, "rect") == 0)
        maker = w->spelling->rect;
    gf_buffer_printf(out, "%s%s", maker ? maker : "", maker ? "(" : "");
    for (int i = 0; i < count; i++) {
        double value = gf_cpp_number_of(w, given, key, i);
        gf_buffer_add_text(out, i ? ", " : "");
        if (key->kind == GF_KEY_BOOL)
            gf_json_write_bool(out, value != 0);
        else if (key->kind == GF_KEY_INT || key->kind == GF_KEY_SEED)
            gf_json_write_double(out, value);
        else
            gf_cpp_add_float(out, value);
    }
    gf_buffer_add_text(out, maker ? ")" : "");
}

/* Makes an object in a new variable, and gives that one's number. */
static int add_variable(gf_cpp_writer *w, const char *class, const char *name, const char *arguments)
{
    const char *prefix = w->spelling->prefix;
    gf_buffer_printf(w->statements, "%s%s *%s%d = %s%s::create(%s);\n", prefix, class, name, ++w->variables, prefix,
                     class, arguments);
    return w->variables;
}

void gf_cpp_add_points(gf_cpp_writer *w, gf_buffer *out, const gf_json *points)
{
    int number = add_variable(w, "PointArray", "points", gf_double_text((double)points->count).text);
    for (const gf_json *point = points->items; point < points->items + points->count; point++) {
        gf_buffer_printf(w->statements, "points%d->addControlPoint(%s(", number, w->spelling->point);
        gf_cpp_add_float(w->statements, point->items[0].number);
        gf_buffer_add_text(w->statements, ", ");
        gf_cpp_add_float(w->statements, point->items[1].number);
        gf_buffer_add_text(w->statements, "));\n");
    }
    gf_buffer_printf(out, "points%d", number);
}

void gf_cpp_add_animation(gf_cpp_writer *w, gf_buffer *out, const gf_json *action, const gf_action_type *type)
{
    static const char *const methods[][2] = {{"delay", "setDelayPerUnit"}, {"loops", "setLoops"}};
    const gf_json *frames = gf_json_find(action, "frames"), *image = gf_json_find(action, "image");
    gf_buffer_printf(w->statements, "%s->addSpriteFramesWithFile(", w->spelling->frame_cache);
    gf_cpp_add_string(w->statements, gf_json_find(action, "atlas")->string);
    if (image) {
        gf_buffer_add_text(w->statements, ", ");
        gf_cpp_add_string(w->statements, image->string);
    }
    gf_buffer_add_text(w->statements, ");\n");
    int number = add_variable(w, "Animation", "animation", "");
    for (size_t i = 0; i < frames->count; i++) {
        gf_buffer_printf(w->statements, "animation%d->addSpriteFrame(%s->%s(", number, w->spelling->frame_cache,
                         w->spelling->frame_by_name);
        gf_cpp_add_string(w->statements, frames->items[i].string);
        gf_buffer_add_text(w->statements, "));\n");
    }
    for (size_t i = 0; i < GF_COUNT(methods); i++) {
        gf_buffer_printf(w->statements, "animation%d->%s(", number, methods[i][1]);
        gf_cpp_add_value(w, w->statements, action, gf_key_find(type->keys, methods[i][0]));
        gf_buffer_add_text(w->statements, ");\n");
    }
    gf_buffer_printf(out, "animation%d", number);
}

void gf_cpp_add_bezier_arguments(gf_cpp_writer *w, gf_buffer *out, const gf_json *action, const gf_action_type *type)
{
    static const char *const fields[][2] = {
        {"control1", "controlPoint_1"}, {"control2", "controlPoint_2"}, {"position", "endPosition"}};
    int number = ++w->variables;
    gf_buffer_printf(w->statements, "ccBezierConfig curve%d;%s\n", number,
                     w->spelling->is_also_axmol ? " // BezierConfig in Axmol" : "");
    for (size_t i = 0; i < GF_COUNT(fields); i++) {
        gf_buffer_printf(w->statements, "curve%d.%s = ", number, fields[i][1]);
        gf_cpp_add_value(w, w->statements, action, gf_key_find(type->keys, fields[i][0]));
        gf_buffer_add_text(w->statements, ";\n");
    }
    gf_cpp_add_value(w, out, action, gf_key_find(type->keys, "duration"));
    gf_buffer_printf(out, ", curve%d", number);
}

void gf_cpp_add_clip_arguments(const gf_cpp_writer *w, gf_buffer *out, const gf_json *action)
{
    const gf_json *file = gf_json_find(action, "file"), *clip = gf_json_find(action, "clip");
    const gf_json *from = gf_json_find(action, "from"), *to = gf_json_find(action, "to");
    gf_buffer_add_text(out, "Animation3D::create(");
    file = file ? file : gf_json_find(w->target->json, "file");
    if (file)
        gf_cpp_add_string(out, file->string);
    else
        gf_buffer_add_text(out, "modelFile");
    if (gf_json_is(clip, GF_JSON_STRING)) {
        gf_buffer_add_text(out, ", ");
        gf_cpp_add_string(out, clip->string);
    } else if (clip && clip->number != 0) {
        gf_buffer_printf(w->statements, "// nameOfClip%d is that clip's name, which goldframe info gives.\n",
                         (int)clip->number);
        gf_buffer_printf(out, ", nameOfClip%d", (int)clip->number);
    }
    gf_buffer_add_text(out, ")");
    if (from || to) {
        double start = from ? from->number : 0;
        gf_buffer_add_text(out, ", ");
        gf_cpp_add_float(out, start);
        gf_buffer_add_text(out, ", ");
        gf_cpp_add_float(out, to ? to->number - start : 1e9); /* the engine cuts a slice off at the clip's end */
    }
}
