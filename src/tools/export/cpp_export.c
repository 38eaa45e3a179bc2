#include "tools/export/cpp_export.h"

#include "base/words.h"
#include "tools/export/cpp_settings.h"
#include "tools/plugin/plugins.h"

static const gf_cpp_spelling cocos2 = {.title = "Cocos2d-x 2.0.2",
                                       .prefix = "CC",
                                       .point = "ccp",
                                       .grid = "ccg",
                                       .rect = "CCRectMake",
                                       .frame_cache = "CCSpriteFrameCache::sharedSpriteFrameCache()",
                                       .frame_by_name = "spriteFrameByName",
                                       .list_end = "NULL",
                                       .depth_test = "CCDirector::sharedDirector()->setDepthTest(true);\n",
                                       .projection_2d =
                                           "CCDirector::sharedDirector()->setProjection(kCCDirectorProjection2D);\n",
                                       .is_old = true};

#define LATER_SPELLING                                                                                                 \
    .prefix = "", .point = "Vec2", .grid = "Size", .rect = "Rect", .frame_cache = "SpriteFrameCache::getInstance()",   \
    .frame_by_name = "getSpriteFrameByName", .list_end = "nullptr",                                                    \
    .projection_2d = "Director::getInstance()->setProjection(Director::Projection::_2D);\n"

static const gf_cpp_spelling cocos3 = {LATER_SPELLING, .title = "Cocos2d-x 3.17",
                                       .depth_test = "Director::getInstance()->setDepthTest(true);\n"};
static const gf_cpp_spelling cocos4 = {LATER_SPELLING, .title = "Cocos2d-x 4.0 or Axmol 2", .is_also_axmol = true,
                                       .depth_test = "Director::getInstance()->getRenderer()->setDepthTest(true);\n"
                                                     "Director::getInstance()->getRenderer()->setDepthWrite(true);\n"};

/* Keys that create() does not take. */
static const struct setter {
    const char *type_ending, *key, *method;
    bool follows_reverse; /* which makes a new action without it */
} setters[] = {{"Lens3D", "lens_effect", "setLensEffect", false},
               {"Amplitude", "rate", "setRate", false},
               {"EaseBezierAction", "controls", "setBezierParamer", false},
               {"Animate3D", "weight", "setWeight", true},
               {"Animate3D", "duration", "setSpeed", false},
               {"Animate3D", "quality", "setQuality", true},
               {"", "tag", "setTag", true}};

static const struct setter *setter_for(const gf_action_type *type, const gf_key *key)
{
    for (size_t i = 0; i < GF_COUNT(setters); i++)
        if (strcmp(setters[i].key, key->name) == 0 && gf_ends_with_word(type->name, setters[i].type_ending))
            return &setters[i];
    return NULL;
}

static void add_action(gf_cpp_writer *w, gf_buffer *out, const gf_json *action, int depth);

static void add_argument(gf_cpp_writer *w, gf_buffer *out, const gf_json *action, const gf_key *key, int depth)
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
    } else if (key->kind == GF_KEY_POINTS) {
        gf_cpp_add_points(w, out, given);
    } else if (strcmp(key->name, "target") == 0) {
        w->target = gf_cpp_node_named(&w->names, given);
        gf_buffer_add_text(out, gf_cpp_variable(w->target, w->statements));
    } else {
        gf_cpp_add_value(w, out, action, key);
    }
}

/* The engine's order is the table's, but that a target or an inner action comes first, and that 2.x ends on grid and
 * duration. */
static int rank_of(const gf_cpp_writer *w, const gf_action_type *type, const gf_key *key)
{
    if (key->kind == GF_KEY_ACTION || strcmp(key->name, "target") == 0)
        return 0;
    if (!w->spelling->is_old || type->family != GF_FAMILY_EFFECT)
        return 1;
    return strcmp(key->name, "duration") == 0 ? 3 : strcmp(key->name, "grid") == 0 ? 2 : 1;
}

/* 2.x has no models, and so no name of its own for their action. */
static const char *prefix_of(const gf_cpp_writer *w, const gf_action_type *type)
{
    return type->family == GF_FAMILY_MODEL ? "" : w->spelling->prefix;
}

static void add_creation(gf_cpp_writer *w, gf_buffer *out, const gf_json *action, const gf_action_type *type, int depth)
{
    gf_buffer_printf(out, "%s%s::create(", prefix_of(w, type), type->name);
    if (gf_starts_with_word(type->name, "Bezier"))
        gf_cpp_add_bezier_arguments(w, out, action, type);
    else if (type->family == GF_FAMILY_MODEL)
        gf_cpp_add_clip_arguments(w, out, action);
    else if (strcmp(type->name, "Animate") == 0)
        gf_cpp_add_animation(w, out, action, type);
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
    return gf_cpp_is_set(action, "reverse");
}

/* 2.x has no auto, and some of its create() and reverse() return a base class. */
static void add_variable_type(const gf_cpp_writer *w, const gf_action_type *type, bool reversed)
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
static void give_name(gf_cpp_writer *w, gf_buffer *expression, const gf_action_type *type, bool reversed)
{
    if (!gf_ends_with_word(gf_buffer_text(expression), ")"))
        return;
    add_variable_type(w, type, reversed);
    gf_buffer_printf(w->statements, "action%d = %s;\n", ++w->variables, gf_buffer_text(expression));
    gf_buffer_truncate(expression, 0);
    gf_buffer_printf(expression, "action%d", w->variables);
}

static void call_setters(gf_cpp_writer *w, gf_buffer *expression, const gf_json *action, const gf_action_type *type,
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
                gf_cpp_add_value(w, w->statements, action, key);
            gf_buffer_add_text(w->statements, ");\n");
        }
    }
}

static double number_or(const gf_json *action, const char *name, double fallback)
{
    const gf_json *given = gf_json_find(action, name);
    return gf_json_is(given, GF_JSON_NUMBER) ? given->number : fallback;
}

static bool overflows_indices(const gf_cpp_writer *w, const gf_json *action, const gf_action_type *type)
{
    const gf_key *grid = gf_key_find(type->keys, "grid");
    double columns = grid ? gf_cpp_number_of(w, gf_json_find(action, "grid"), grid, 0) : number_or(action, "cols", 1);
    double rows = grid ? gf_cpp_number_of(w, gf_json_find(action, "grid"), grid, 1) : number_or(action, "rows", 1);
    return (type->grid_kind == GF_GRID_TILED ? 4 * columns * rows : (columns + 1) * (rows + 1)) > UINT16_MAX + 1;
}

static bool changes_transform(const gf_action_type *type)
{
    static const char *const starts[] = {"Rotate",           "Scale",        "Skew",  "MoveTo", "JumpTo", "BezierTo",
                                         "CardinalSplineTo", "CatmullRomTo", "Place", "Orbit"};
    for (size_t i = 0; i < GF_COUNT(starts); i++)
        if (gf_starts_with_word(type->name, starts[i]))
            return true;
    return false;
}

static void add_notes(const gf_cpp_writer *w, const gf_json *action, const gf_action_type *type)
{
    bool is_old = w->spelling->is_old, is_effect = type->family == GF_FAMILY_EFFECT;
    const struct {
        bool applies;
        const char *text;
    } notes[] = {
        {type->user != NULL, "comes from a plugin: its class is yours to write"},
        {type->family == GF_FAMILY_WRAPPER,
         "does not reach its effect in any engine: call the effect's setAmplitudeRate() at each tick instead"},
        {is_effect && number_or(action, "range", 1) == 0, "divides by zero in the engine, as its range is 0"},
        {is_effect && overflows_indices(w, action, type),
         "has over 65,536 vertices, and the engine's indices wrap around: use a coarser grid"},
        {is_effect && w->has_camera && !is_old, "is drawn with the engine's own projection, not through the camera"},
        {gf_json_find(action, "weight") != NULL,
         "is given a weight of the engine's own when it starts, and cross-fades with a clip that is playing"},
        {w->is_copied && (gf_json_find(action, "quality") || (!is_old && gf_json_find(action, "lens_effect"))),
         "loses what create() does not take when the action around it is reversed: write that one out backwards"},
        {is_old && w->reversals && type->family == GF_FAMILY_GRID_CONTROL, "does nothing when this engine reverses it"},
        {is_old && (is_reversed(action) || w->reversals) && gf_json_find(action, "target"),
         "has no reverse() in this engine"},
        {is_old && type->family == GF_FAMILY_MODEL, "is not in this engine, and is written as in 3.17"},
        {!is_old && (number_or(action, "waves", 0) < 0 || number_or(action, "twirls", 0) < 0 ||
                     number_or(action, "jumps", 0) < 0),
         "takes no negative count in this engine"},
        {changes_transform(type) && gf_cpp_has_3d_transform(w->target),
         "acts outside the model's 3D transform: in the engine, run it on a parent node at the model's \"position\""},
    };
    for (size_t i = 0; i < GF_COUNT(notes); i++)
        if (notes[i].applies)
            gf_cpp_add_note(w, type->name, notes[i].text);
}

/* From 3.x the reverse() of a fade keeps a pointer to the fade, which is freed. So the fade is written as it ends up,
 * inside a ReverseTime for each reverse() to come, which takes that off again. */
static void add_fade(gf_cpp_writer *w, gf_buffer *out, const gf_json *action, const gf_action_type *type)
{
    int layers = w->spelling->is_old ? 0 : w->reversals;
    for (int i = 0; i < layers; i++)
        gf_buffer_add_text(out, "ReverseTime::create(");
    add_creation(w, out, action, (layers + is_reversed(action)) % 2 ? gf_action_type_find(type->opposite) : type, 0);
    for (int i = 0; i < layers; i++)
        gf_buffer_add_text(out, ")");
}

static void add_reversible(gf_cpp_writer *w, gf_buffer *out, const gf_json *action, const gf_action_type *type,
                           int depth)
{
    gf_cpp_writer outer = *w;
    w->reversals += is_reversed(action);
    w->is_copied |= is_reversed(action);
    if (w->reversals && strcmp(type->name, "ReverseTime") == 0)
        w->reversals--;
    add_creation(w, out, action, type, depth);
    w->reversals = outer.reversals;
    w->is_copied = outer.is_copied;
    w->target = outer.target;
    call_setters(w, out, action, type, false);
    if (!is_reversed(action) || type->family == GF_FAMILY_GRID_CONTROL)
        return;
    if (w->spelling->is_old || !gf_json_find(action, "lens_effect")) {
        gf_buffer_add_text(out, "->reverse()");
        return;
    }
    /* reverse() would make a copy that lacks the lens effect. */
    gf_buffer_truncate(out, 0);
    gf_buffer_printf(out, "ReverseTime::create(action%d)", w->variables);
}

static void add_action(gf_cpp_writer *w, gf_buffer *out, const gf_json *action, int depth)
{
    const gf_action_type *type = gf_known_action_find(gf_json_find(action, "type")->string);
    add_notes(w, action, type);
    /* In 2.x a list is typed too loosely for an ease or a repeat to take. */
    if (w->spelling->is_old && gf_key_find(type->keys, "actions") && gf_ends_with_word(gf_buffer_text(out), "create("))
        gf_buffer_add_text(out, "(CCActionInterval *)");
    gf_buffer expression = {0};
    if (strcmp(type->name, "FadeIn") == 0 || strcmp(type->name, "FadeOut") == 0)
        add_fade(w, &expression, action, type);
    else
        add_reversible(w, &expression, action, type, depth);
    call_setters(w, &expression, action, type, true);
    gf_buffer_add_text(out, gf_buffer_text(&expression));
    out->failed |= expression.failed;
    gf_buffer_free(&expression);
}

static void add_run(gf_cpp_writer *w, gf_cpp_node *node, const gf_json *action)
{
    gf_buffer line = {0};
    w->target = node;
    gf_buffer_printf(&line, "%s->runAction(", gf_cpp_variable(node, w->statements));
    add_action(w, &line, action, 0);
    gf_buffer_printf(w->statements, "%s);\n", gf_buffer_text(&line));
    w->statements->failed |= line.failed;
    gf_buffer_free(&line);
}

static void add_event(gf_cpp_writer *w, const gf_json *event)
{
    gf_cpp_node *node = gf_cpp_node_named(&w->names, gf_json_find(event, "node"));
    const char *call = gf_json_find(event, "call")->string;
    gf_buffer_printf(w->statements, "// at frame %d:\n", (int)number_or(event, "frame", 0));
    if (gf_same_word(call, "run")) {
        add_run(w, node, gf_json_find(event, "action"));
        return;
    }
    gf_buffer_add_text(w->statements, gf_cpp_variable(node, w->statements));
    if (gf_same_word(call, "stop_tag"))
        gf_buffer_printf(w->statements, "->stopActionByTag(%d);\n", (int)number_or(event, "tag", 0));
    else if (gf_same_word(call, "stop_all"))
        gf_buffer_add_text(w->statements, "->stopAllActions();\n");
    else
        gf_buffer_printf(w->statements, "->%s%s();\n", gf_same_word(call, "pause") ? "pause" : "resume",
                         w->spelling->is_old ? "SchedulerAndActions" : "");
}

void gf_cpp_export(gf_buffer *out, const gf_json *scene, const gf_stage_desc *stage)
{
    gf_cpp_writer w = {.statements = out,
                       .spelling = stage->engine == GF_ENGINE_2_0_2  ? &cocos2
                                   : stage->engine == GF_ENGINE_3_17 ? &cocos3
                                                                     : &cocos4,
                       .centre = {(float)stage->width / 2, (float)stage->height / 2}};
    gf_buffer_printf(out, "// %s; you make the window and place the nodes%s\n", w.spelling->title,
                     w.spelling->is_old ? "" : "; a node that runs a grid effect must be a NodeGrid");
    if (!gf_cpp_names_make(&w.names, scene)) {
        out->failed = true;
        gf_arena_free(&w.names.arena);
        return;
    }
    gf_cpp_add_stage_settings(&w, stage);
    for (gf_cpp_node *node = w.names.nodes; node < w.names.nodes + w.names.count; node++) {
        gf_cpp_add_node_settings(&w, node);
        const gf_json *actions = gf_json_find(node->json, "actions");
        for (size_t i = 0; gf_json_item(actions, i); i++)
            add_run(&w, node, gf_json_item(actions, i));
    }
    const gf_json *event;
    for (size_t i = 0; (event = gf_json_item(gf_json_find(scene, "events"), i)); i++)
        add_event(&w, event);
    gf_arena_free(&w.names.arena);
}
