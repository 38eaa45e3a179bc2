/* The engine's transitions, written out as nodes and actions. Where the engine would swap scenes, a node is hidden. */
#include "base/limits.h"
#include "base/words.h"
#include "file/io/number.h"
#include "file/json/json_read.h"
#include "tools/template/template.h"

#define DURATION                                                                                                       \
    {                                                                                                                  \
        .name = "duration", .count = 1, .fallback = {1}, .usual_low = 0.1, .usual_high = 5,                            \
        .help = "the length of the whole transition, in seconds"                                                       \
    }
#define STRIPS(key)                                                                                                    \
    {                                                                                                                  \
        .name = (key), .kind = GF_KEY_INT, .count = 1, .fallback = {3}, .usual_low = 1, .usual_high = 32,              \
        .help = "how many strips"                                                                                      \
    }

static const gf_key timed[] = {DURATION, {0}};
static const gf_key turning[] = {
    DURATION, {.name = "backward", .kind = GF_KEY_BOOL, .help = "turn the other way"}, {0}};
static const gf_key in_columns[] = {DURATION, STRIPS("cols"), {0}};
static const gf_key in_rows[] = {DURATION, STRIPS("rows"), {0}};

static const gf_transition transitions[] = {
    {"TransitionPageTurn", GF_TRANSITION_PAGE, turning, "PageTurn3D", "", "the first picture turns like a page"},
    {"TransitionFadeTR", GF_TRANSITION_TILES, timed, "FadeOutTRTiles", "", "tiles shrink away, towards the top right"},
    {"TransitionFadeBL", GF_TRANSITION_TILES, timed, "FadeOutBLTiles", "",
     "tiles shrink away, towards the bottom left"},
    {"TransitionFadeUp", GF_TRANSITION_TILES, timed, "FadeOutUpTiles", "", "rows shrink away, upwards"},
    {"TransitionFadeDown", GF_TRANSITION_TILES, timed, "FadeOutDownTiles", "", "rows shrink away, downwards"},
    {"TransitionTurnOffTiles", GF_TRANSITION_TILES, timed, "TurnOffTiles", ", \"seed\": 0",
     "tiles go out in random order"},
    {"TransitionSplitCols", GF_TRANSITION_SPLIT, in_columns, "SplitCols", "", "columns slide out, and others in"},
    {"TransitionSplitRows", GF_TRANSITION_SPLIT, in_rows, "SplitRows", "", "rows slide out, and others in"},
    {"TransitionFlipX", GF_TRANSITION_FLIP, turning, "OrbitCamera", ", \"angle_x\": 0", "a card turns over sideways"},
    {"TransitionFlipY", GF_TRANSITION_FLIP, turning, "OrbitCamera", ", \"angle_x\": 90", "a card turns over upwards"},
};

const gf_transition *gf_transition_at(size_t index)
{
    return index < GF_COUNT(transitions) ? &transitions[index] : NULL;
}

const gf_transition *gf_transition_find(const char *name)
{
    name += gf_starts_with_word(name, "CC") ? 2 : 0;
    for (size_t i = 0; i < GF_COUNT(transitions); i++)
        if (gf_same_word(name, transitions[i].name))
            return &transitions[i];
    return NULL;
}

typedef struct writer {
    gf_template *template;
    gf_buffer *out;
    const gf_transition *transition;
    gf_number_text whole, half; /* of the duration */
    int strips;
    bool backward;
    bool enlarges; /* the engine's "3d" projection shows everything a little larger than it is */
} writer;

enum { OUTGOING, INCOMING };

/* Leaves the node open for more keys. Its picture lies on black, so that no other shows through. */
static void begin_picture(const writer *w, int which, int indent, bool hidden)
{
    gf_buffer_printf(w->out, "%*s{\n%*s  \"name\": \"%s\",%s\n", indent, "", indent, "",
                     which == OUTGOING ? "outgoing" : "incoming", hidden ? " \"visible\": false," : "");
    gf_buffer_printf(w->out, "%*s  \"children\": [\n%*s    { \"type\": \"color\", \"color\": [0, 0, 0] },\n%*s    { ",
                     indent, "", indent, "", indent, "");
    gf_template_add_sprite(w->template, &w->template->spec->pictures[which]);
    gf_buffer_printf(w->out, " }\n%*s  ]", indent, "");
}

static void begin_steps(const writer *w)
{
    gf_buffer_add_text(w->out, ",\n      \"actions\": [{ \"type\": \"Sequence\", \"actions\": [\n        ");
}

static void add_step(const writer *w, const char *type)
{
    gf_buffer_printf(w->out, ",\n        { \"type\": \"%s\" }", type);
}

static void end_steps(const writer *w, bool is_last_node)
{
    gf_buffer_printf(w->out, "\n      ] }]\n    }%s\n", is_last_node ? "" : ",");
}

static void add_effect(const writer *w)
{
    int width = w->template->width, height = w->template->height;
    int columns = (int)(12 * ((float)width / (float)height)), rows = 12;
    if (w->transition->shape == GF_TRANSITION_PAGE) {
        columns = width > height ? 16 : 12;
        rows = width > height ? 12 : 16;
    }
    gf_buffer_printf(w->out, "{ \"type\": \"%s\", \"duration\": %s, \"grid\": [%d, %d]%s }", w->transition->action,
                     w->whole.text, columns < 1 ? 1 : columns, rows, w->transition->members);
}

static void add_uncovering(const writer *w)
{
    begin_picture(w, w->backward ? OUTGOING : INCOMING, 4, false);
    gf_buffer_add_text(w->out, "\n    },\n");
    begin_picture(w, w->backward ? INCOMING : OUTGOING, 4, false);
    begin_steps(w);
    gf_buffer_add_text(w->out, w->backward ? "{ \"type\": \"ReverseTime\", \"action\": " : "");
    add_effect(w);
    if (w->backward)
        gf_buffer_add_text(w->out, " }");
    else
        add_step(w, "Hide");
    add_step(w, "StopGrid");
    end_steps(w, true);
}

static void add_split(const writer *w)
{
    gf_buffer_add_text(w->out, "    {\n      \"name\": \"both\",\n      \"children\": [\n");
    for (int which = OUTGOING; which <= INCOMING; which++) {
        begin_picture(w, which, 8, which == INCOMING);
        gf_buffer_printf(w->out,
                         ",\n          \"actions\": [{ \"type\": \"Sequence\", \"actions\": [\n"
                         "            { \"type\": \"DelayTime\", \"duration\": %s }, { \"type\": \"%s\" }\n"
                         "          ] }]\n        }%s\n",
                         w->half.text, which == OUTGOING ? "Hide" : "Show", which == OUTGOING ? "," : "");
    }
    gf_buffer_add_text(w->out, "      ]");
    begin_steps(w);
    gf_buffer_add_text(w->out, "{ \"type\": \"EaseInOut\", \"rate\": 3, \"action\": { \"type\": \"Sequence\", "
                               "\"actions\": [\n");
    for (int half = 0; half < 2; half++)
        gf_buffer_printf(w->out, "          { \"type\": \"%s\", \"duration\": %s, \"%s\": %d%s\n",
                         w->transition->action, w->half.text, w->transition->keys[1].name, w->strips,
                         half ? ", \"reverse\": true }" : " },");
    gf_buffer_add_text(w->out, "        ] } }");
    add_step(w, "StopGrid");
    end_steps(w, true);
}

static void add_flip_side(const writer *w, int which)
{
    int width = w->template->width, height = w->template->height;
    begin_picture(w, which, 4, which == INCOMING);
    gf_buffer_printf(w->out, ",\n      \"size\": [%d, %d], \"anchor\": [0.5, 0.5], \"position\": [%s, %s]", width,
                     height, gf_double_text(width / 2.0).text, gf_double_text(height / 2.0).text);
    if (w->enlarges)
        gf_buffer_add_text(w->out, ",\n      \"scale\": 0.998338 /* undoes the enlarging of this engine's camera */");
    begin_steps(w);
    if (which == INCOMING) {
        gf_buffer_printf(w->out, "{ \"type\": \"DelayTime\", \"duration\": %s }", w->half.text);
        add_step(w, "Show");
        gf_buffer_add_text(w->out, ",\n        ");
    }
    int turn = w->backward ? -90 : 90;
    gf_buffer_printf(w->out,
                     "{ \"type\": \"OrbitCamera\", \"duration\": %s, \"radius\": 1, \"delta_radius\": 0,\n"
                     "          \"angle_z\": %d, \"delta_angle_z\": %d%s, \"delta_angle_x\": 0 }",
                     w->half.text, which == OUTGOING ? 0 : 180 + turn, turn, w->transition->members);
    if (which == OUTGOING)
        add_step(w, "Hide");
    end_steps(w, which == INCOMING);
}

static gf_status read_keys(writer *w, gf_error *error)
{
    const gf_key *first = &w->transition->keys[0], *second = &w->transition->keys[1];
    const gf_json *value;
    double duration = first->fallback[0];
    GF_TRY(gf_template_take(w->template, first->name, &value, error));
    GF_TRY(gf_json_as_double(value, first->name, &duration, error));
    w->whole = gf_double_text(duration);
    w->half = gf_double_text(duration / 2);
    if (!second->name)
        return GF_OK;
    GF_TRY(gf_template_take(w->template, second->name, &value, error));
    w->strips = (int)second->fallback[0];
    return second->kind == GF_KEY_BOOL ? gf_json_as_bool(value, second->name, &w->backward, error)
                                       : gf_json_as_int(value, second->name, 1, GF_MAX_GRID_CELLS, &w->strips, error);
}

static void begin(const writer *w)
{
    gf_transition_shape shape = w->transition->shape;
    gf_buffer settings = {0};
    if (w->enlarges && shape != GF_TRANSITION_FLIP)
        gf_buffer_add_text(&settings, "  \"projection\": \"2d\", // this engine's \"3d\" would enlarge the pictures\n");
    if (shape == GF_TRANSITION_PAGE && !gf_has_rule(gf_engine_rules(w->template->engine), GF_RULE_PAGE_TURN_DEPTH))
        gf_buffer_add_text(&settings, "  \"depth_test\": true, // so that the curl hides the page\n");
    gf_buffer_printf(w->out, "// %s: %s\n", w->transition->name, w->transition->summary);
    gf_template_begin(w->template, gf_buffer_text(&settings));
    w->out->failed |= settings.failed;
    gf_buffer_free(&settings);
}

gf_status gf_template_of_transition(gf_template *template, gf_error *error)
{
    writer w = {.template = template,
                .out = &template->text,
                .transition = gf_transition_find(template->spec->name),
                .enlarges = !gf_has_rule(gf_engine_rules(template->engine), GF_RULE_EXACT_PROJECTION)};
    GF_TRY(read_keys(&w, error));
    begin(&w);
    if (w.transition->shape == GF_TRANSITION_SPLIT) {
        add_split(&w);
    } else if (w.transition->shape == GF_TRANSITION_FLIP) {
        add_flip_side(&w, OUTGOING);
        add_flip_side(&w, INCOMING);
    } else {
        add_uncovering(&w);
    }
    gf_template_end(template);
    return GF_OK;
}
