#include "tools/cpp_lines.h"

#include "action/types.h"
#include "base/words.h"
#include "format/json_write.h"
#include "format/number.h"

#include <stdio.h>

/* How one engine spells things. */
typedef struct spelling {
    const char *title, *prefix, *point, *grid, *list_end, *depth_test, *projection_2d;
    bool is_old; /* effects take their grid and duration last, and there is no auto */
} spelling;

static const spelling cocos2 = {.title = "Cocos2d-x 2.0.2",
                                .prefix = "CC",
                                .point = "ccp",
                                .grid = "ccg",
                                .list_end = "NULL",
                                .depth_test = "CCDirector::sharedDirector()->setDepthTest(true);\n",
                                .projection_2d =
                                    "CCDirector::sharedDirector()->setProjection(kCCDirectorProjection2D);\n",
                                .is_old = true};

#define LATER_SPELLING                                                                                                 \
    .prefix = "", .point = "Vec2", .grid = "Size", .list_end = "nullptr",                                              \
    .projection_2d = "Director::getInstance()->setProjection(Director::Projection::_2D);\n"

static const spelling cocos3 = {LATER_SPELLING, .title = "Cocos2d-x 3.17",
                                .depth_test = "Director::getInstance()->setDepthTest(true);\n"};
static const spelling cocos4 = {LATER_SPELLING, .title = "Cocos2d-x 4.0 or Axmol 2",
                                .depth_test = "Director::getInstance()->getRenderer()->setDepthTest(true);\n"
                                              "Director::getInstance()->getRenderer()->setDepthWrite(true);\n"};

/* Keys that create() does not take. */
static const struct setter {
    const char *type_ending, *key, *method;
    bool follows_reverse; /* which makes a new action without it */
} setters[] = {{"Lens3D", "lens_effect", "setLensEffect", false},
               {"Amplitude", "rate", "setRate", false},
               {"Animate3D", "duration", "setSpeed", false},
               {"Animate3D", "quality", "setQuality", true},
               {"", "tag", "setTag", true}};

typedef struct writer {
    gf_buffer *statements; /* whole lines, which come before the expression that is being written */
    const spelling *spelling;
    gf_vec2 centre;
    int variables;
} writer;

static void add_float(gf_buffer *out, double value)
{
    gf_number_text digits = gf_float_text((float)value);
    gf_buffer_printf(out, "%s%s", digits.text, strpbrk(digits.text, ".e") ? "f" : ".0f");
}

static void add_string(gf_buffer *out, const char *text)
{
    gf_buffer_add_text(out, "\"");
    for (; *text; text++)
        gf_buffer_printf(out, (unsigned char)*text < ' ' || strchr("\"\\?", *text) ? "\\%03o" : "%c", *text);
    gf_buffer_add_text(out, "\"");
}

static double number_of(const writer *w, const gf_json *given, const gf_key *key, int index)
{
    if (gf_json_is(given, GF_JSON_BOOL))
        return given->boolean;
    if (given)
        return gf_json_is(given, GF_JSON_ARRAY) ? gf_json_item(given, (size_t)index)->number : given->number;
    if (key->when_absent == GF_DEFAULT_CENTRE)
        return index ? w->centre.y : w->centre.x;
    return key->fallback[index];
}

static void add_value(const writer *w, gf_buffer *out, const gf_json *action, const gf_key *key)
{
    const gf_json *given = gf_json_find(action, key->name);
    bool is_uniform = key->kind == GF_KEY_SCALE && !gf_json_is(given, GF_JSON_ARRAY);
    int count = is_uniform || key->count < 1 ? 1 : key->count;
    const char *maker = NULL;
    if (count == 2 && key->kind != GF_KEY_SCALE && strcmp(key->name, "skew") != 0)
        maker = strcmp(key->name, "grid") == 0 ? w->spelling->grid : w->spelling->point;
    gf_buffer_printf(out, "%s%s", maker ? maker : "", maker ? "(" : "");
    for (int i = 0; i < count; i++) {
        double value = number_of(w, given, key, i);
        gf_buffer_add_text(out, i ? ", " : "");
        if (key->kind == GF_KEY_BOOL)
            gf_json_write_bool(out, value != 0);
        else if (key->kind == GF_KEY_INT || key->kind == GF_KEY_SEED)
            gf_json_write_double(out, value);
        else
            add_float(out, value);
    }
    gf_buffer_add_text(out, maker ? ")" : "");
}

static const struct setter *setter_for(const gf_action_type *type, const gf_key *key)
{
    for (size_t i = 0; i < GF_COUNT(setters); i++)
        if (strcmp(setters[i].key, key->name) == 0 && gf_ends_with_word(type->name, setters[i].type_ending))
            return &setters[i];
    return NULL;
}

static void add_action(writer *w, gf_buffer *out, const gf_json *action, int depth);

static void add_argument(writer *w, gf_buffer *out, const gf_json *action, const gf_key *key, int depth)
{
    const gf_json *given = gf_json_find(action, key->name);
    if (!gf_ends_with_word(gf_buffer_text(out), "("))
        gf_buffer_add_text(out, ", ");
    if (key->kind == GF_KEY_ACTION) {
        add_action(w, out, given, depth);
    } else if (key->kind == GF_KEY_ACTIONS) {
        for (size_t i = 0; gf_json_item(given, i); i++) {
            gf_buffer_printf(out, "\n%*s", 4 * (depth + 1), "");
            add_action(w, out, gf_json_item(given, i), depth + 1);
            gf_buffer_add_text(out, ",");
        }
        gf_buffer_printf(out, "\n%*s%s", 4 * (depth + 1), "", w->spelling->list_end);
    } else {
        add_value(w, out, action, key);
    }
}

/* The engine's order is the table's, but that an inner action comes first, and that 2.x ends on grid and duration. */
static int rank_of(const writer *w, const gf_action_type *type, const gf_key *key)
{
    if (key->kind == GF_KEY_ACTION)
        return 0;
    if (!w->spelling->is_old || type->family != GF_FAMILY_EFFECT)
        return 1;
    return strcmp(key->name, "duration") == 0 ? 3 : strcmp(key->name, "grid") == 0 ? 2 : 1;
}

static void add_bezier_arguments(writer *w, gf_buffer *out, const gf_json *action, const gf_action_type *type)
{
    static const char *const fields[][2] = {
        {"control1", "controlPoint_1"}, {"control2", "controlPoint_2"}, {"position", "endPosition"}};
    int number = ++w->variables;
    gf_buffer_printf(w->statements, "ccBezierConfig curve%d;%s\n", number,
                     w->spelling == &cocos4 ? " // BezierConfig in Axmol" : "");
    for (size_t i = 0; i < GF_COUNT(fields); i++) {
        gf_buffer_printf(w->statements, "curve%d.%s = ", number, fields[i][1]);
        add_value(w, w->statements, action, gf_key_find(type->keys, fields[i][0]));
        gf_buffer_add_text(w->statements, ";\n");
    }
    add_value(w, out, action, gf_key_find(type->keys, "duration"));
    gf_buffer_printf(out, ", curve%d", number);
}

static void add_clip_arguments(gf_buffer *out, const gf_json *action)
{
    const gf_json *file = gf_json_find(action, "file"), *clip = gf_json_find(action, "clip");
    const gf_json *from = gf_json_find(action, "from"), *to = gf_json_find(action, "to");
    gf_buffer_add_text(out, "Animation3D::create(");
    if (file)
        add_string(out, file->string);
    else
        gf_buffer_add_text(out, "modelFile");
    if (gf_json_is(clip, GF_JSON_STRING)) {
        gf_buffer_add_text(out, ", ");
        add_string(out, clip->string);
    } else if (clip && clip->number != 0) {
        gf_buffer_printf(out, ", nameOfClip%d", (int)clip->number);
    }
    gf_buffer_add_text(out, ")");
    if (from || to) {
        double start = from ? from->number : 0;
        gf_buffer_add_text(out, ", ");
        add_float(out, start);
        gf_buffer_add_text(out, ", ");
        add_float(out, to ? to->number - start : 1e9); /* the engine cuts a slice off at the clip's end */
    }
}

/* 2.x has no models, and so no name of its own for their action. */
static const char *prefix_of(const writer *w, const gf_action_type *type)
{
    return type->family == GF_FAMILY_MODEL ? "" : w->spelling->prefix;
}

static void add_creation(writer *w, gf_buffer *out, const gf_json *action, const gf_action_type *type, int depth)
{
    gf_buffer_printf(out, "%s%s::create(", prefix_of(w, type), type->name);
    if (gf_starts_with_word(type->name, "Bezier"))
        add_bezier_arguments(w, out, action, type);
    else if (type->family == GF_FAMILY_MODEL)
        add_clip_arguments(out, action);
    else if (strcmp(type->name, "CallFunc") == 0)
        gf_buffer_add_text(out, w->spelling->is_old ? "this, callfunc_selector(MyLayer::onCall)" : "[] {}");
    else
        for (int rank = 0; rank <= 3; rank++)
            for (const gf_key *key = type->keys; key && key->name; key++)
                if (rank_of(w, type, key) == rank && !setter_for(type, key))
                    add_argument(w, out, action, key, depth);
    gf_buffer_add_text(out, ")");
}

static bool is_reversed(const gf_json *action)
{
    const gf_json *reverse = gf_json_find(action, "reverse");
    return reverse && reverse->boolean;
}

/* 2.x has no auto, and some of its create() and reverse() return a base class. */
static void add_variable_type(const writer *w, const gf_action_type *type, bool reversed)
{
    bool is_instant = type->family == GF_FAMILY_INSTANT || type->family == GF_FAMILY_GRID_CONTROL;
    if (!w->spelling->is_old || type->family == GF_FAMILY_MODEL)
        gf_buffer_add_text(w->statements, "auto ");
    else if (gf_key_find(type->keys, "actions") || (reversed && is_instant))
        gf_buffer_add_text(w->statements, "CCFiniteTimeAction *");
    else
        gf_buffer_printf(w->statements, "CC%s *", reversed ? "ActionInterval" : type->name);
}

/* Puts the expression in a variable, whose name then stands for it. */
static void give_name(writer *w, gf_buffer *expression, const gf_action_type *type, bool reversed)
{
    if (!gf_ends_with_word(gf_buffer_text(expression), ")"))
        return;
    add_variable_type(w, type, reversed);
    gf_buffer_printf(w->statements, "action%d = %s;\n", ++w->variables, gf_buffer_text(expression));
    gf_buffer_truncate(expression, 0);
    gf_buffer_printf(expression, "action%d", w->variables);
}

static void call_setters(writer *w, gf_buffer *expression, const gf_json *action, const gf_action_type *type,
                         bool after_reverse)
{
    const gf_key *const lists[] = {type->keys, gf_common_action_keys};
    for (size_t i = 0; i < GF_COUNT(lists); i++) {
        for (const gf_key *key = lists[i]; key && key->name; key++) {
            const gf_json *given = gf_json_find(action, key->name);
            const struct setter *setter = setter_for(type, key);
            if (!given || !setter || setter->follows_reverse != after_reverse)
                continue;
            give_name(w, expression, type, after_reverse && is_reversed(action));
            gf_buffer_printf(w->statements, "%s->%s(", gf_buffer_text(expression), setter->method);
            if (strcmp(key->name, "duration") == 0)
                gf_buffer_printf(w->statements, "%s->getDuration() / ", gf_buffer_text(expression));
            if (key->kind == GF_KEY_WORD)
                gf_buffer_printf(w->statements, "Animate3DQuality::QUALITY_%s",
                                 gf_same_word(given->string, "low") ? "LOW" : "HIGH");
            else
                add_value(w, w->statements, action, key);
            gf_buffer_add_text(w->statements, ");\n");
        }
    }
}

static double number_or(const gf_json *action, const char *name, double fallback)
{
    const gf_json *given = gf_json_find(action, name);
    return gf_json_is(given, GF_JSON_NUMBER) ? given->number : fallback;
}

/* Where the engine will not do what the page shows; otherwise NULL. */
static const char *warning_for(const writer *w, const gf_json *action, const gf_action_type *type)
{
    if (type->family == GF_FAMILY_WRAPPER)
        return "does not reach its effect in any engine: call the effect's setAmplitudeRate() at each tick instead";
    if (type->family == GF_FAMILY_EFFECT && number_or(action, "range", 1) == 0)
        return "divides by zero in the engine, as its range is 0";
    if (w->spelling->is_old)
        return type->family == GF_FAMILY_MODEL ? "is not in this engine, and is written as in 3.17" : NULL;
    if (is_reversed(action) && gf_json_find(action, "lens_effect"))
        return "loses its lens effect when this engine reverses it";
    if (number_or(action, "waves", 0) < 0 || number_or(action, "twirls", 0) < 0 || number_or(action, "jumps", 0) < 0)
        return "takes no negative count in this engine";
    return NULL;
}

static void add_action(writer *w, gf_buffer *out, const gf_json *action, int depth)
{
    const gf_action_type *type = gf_action_type_find(gf_json_find(action, "type")->string);
    const char *warning = warning_for(w, action, type);
    if (warning)
        gf_buffer_printf(w->statements, "// Note: %s %s.\n", type->name, warning);
    /* In 2.x a list is typed too loosely for an ease or a repeat to take. */
    if (w->spelling->is_old && gf_key_find(type->keys, "actions") && gf_ends_with_word(gf_buffer_text(out), "create("))
        gf_buffer_add_text(out, "(CCActionInterval *)");
    gf_buffer expression = {0};
    add_creation(w, &expression, action, type, depth);
    call_setters(w, &expression, action, type, false);
    if (is_reversed(action))
        gf_buffer_add_text(&expression, "->reverse()");
    call_setters(w, &expression, action, type, true);
    gf_buffer_add_text(out, gf_buffer_text(&expression));
    out->failed |= expression.failed;
    gf_buffer_free(&expression);
}

static void add_identifier(gf_buffer *out, const gf_json *name)
{
    const char *text = gf_json_is(name, GF_JSON_STRING) ? name->string : "";
    if (*text < 'A')
        gf_buffer_add_text(out, "node");
    for (; *text; text++) {
        char lower = (char)(*text | ' ');
        gf_buffer_add(out, (lower >= 'a' && lower <= 'z') || (*text >= '0' && *text <= '9') ? text : "_", 1);
    }
}

static void add_run(writer *w, const gf_json *node_name, const gf_json *action)
{
    gf_buffer line = {0};
    add_identifier(&line, node_name);
    gf_buffer_add_text(&line, "->runAction(");
    add_action(w, &line, action, 0);
    gf_buffer_printf(w->statements, "%s);\n", gf_buffer_text(&line));
    w->statements->failed |= line.failed;
    gf_buffer_free(&line);
}

static void add_nodes(writer *w, const gf_json *nodes)
{
    const gf_json *node;
    for (size_t i = 0; (node = gf_json_item(nodes, i)); i++) {
        const gf_json *actions = gf_json_find(node, "actions");
        for (size_t j = 0; gf_json_item(actions, j); j++)
            add_run(w, gf_json_find(node, "name"), gf_json_item(actions, j));
        add_nodes(w, gf_json_find(node, "children"));
    }
}

static void add_event(writer *w, const gf_json *event)
{
    const gf_json *node = gf_json_find(event, "node");
    const char *call = gf_json_find(event, "call")->string;
    gf_buffer_printf(w->statements, "// at frame %d:\n", (int)number_or(event, "frame", 0));
    if (gf_same_word(call, "run")) {
        add_run(w, node, gf_json_find(event, "action"));
        return;
    }
    add_identifier(w->statements, node);
    if (gf_same_word(call, "stop_tag"))
        gf_buffer_printf(w->statements, "->stopActionByTag(%d);\n", (int)number_or(event, "tag", 0));
    else if (gf_same_word(call, "stop_all"))
        gf_buffer_add_text(w->statements, "->stopAllActions();\n");
    else
        gf_buffer_printf(w->statements, "->%s%s();\n", gf_same_word(call, "pause") ? "pause" : "resume",
                         w->spelling->is_old ? "SchedulerAndActions" : "");
}

void gf_cpp_lines_write(gf_buffer *out, const gf_json *scene, const gf_stage_desc *stage)
{
    writer w = {.statements = out,
                .spelling = stage->engine == GF_ENGINE_2_0_2  ? &cocos2
                            : stage->engine == GF_ENGINE_3_17 ? &cocos3
                                                              : &cocos4,
                .centre = {(float)stage->width / 2, (float)stage->height / 2}};
    gf_buffer_printf(out, "// %s%s\n", w.spelling->title,
                     w.spelling->is_old ? "" : "; a node that runs a grid effect must be a NodeGrid");
    if (stage->projection == GF_PROJECTION_2D)
        gf_buffer_add_text(out, w.spelling->projection_2d);
    if (stage->depth_test)
        gf_buffer_add_text(out, w.spelling->depth_test);
    add_nodes(&w, gf_json_find(scene, "nodes"));
    const gf_json *event;
    for (size_t i = 0; (event = gf_json_item(gf_json_find(scene, "events"), i)); i++)
        add_event(&w, event);
}
