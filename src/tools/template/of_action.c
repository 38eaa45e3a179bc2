/* One action over one picture, with every key written out. */
#include "base/words.h"
#include "cocos/action/types.h"
#include "tools/plugin/plugins.h"
#include "tools/template/key_text.h"
#include "tools/template/template.h"

/* For keys that have no default: values that make something to see. The first row that fits is taken. */
static const struct example {
    const char *type_ending, *key, *value;
} examples[] = {
    {"Amplitude", "duration", "3"},
    {"", "duration", "2"},
    {"", "position", "[120, 80]"},
    {"", "angle", "90"},
    {"", "scale", "0.5"},
    {"", "skew", "[20, 0]"},
    {"", "height", "60"},
    {"", "jumps", "3"},
    {"", "control1", "[-120, 80]"},
    {"", "control2", "[0, 160]"},
    {"By", "points", "[[0, 0], [-120, 80], [0, 120], [120, 80]]"},
    {"", "points", "[[240, 160], [120, 240], [360, 240], [120, 80]]"},
    {"", "tension", "0"},
    {"", "controls", "[0, -0.4, 1.4, 1]"},
    {"Follow", "target", "\"hero\""},
    {"", "target", "\"picture\""},
    {"", "opacity", "64"},
    {"By", "color", "[0, -160, -160]"},
    {"", "color", "[255, 96, 96]"},
    {"", "blinks", "5"},
    {"", "radius", "1"},
    {"", "delta_angle_z", "180"},
    {"", "rate", "2"},
    {"", "times", "2"},
    {"", "speed", "2"},
    {"", "flip", "true"},
    {"", "label", "\"called\""},
};

static const char *example_for(const gf_action_type *type, const gf_key *key)
{
    for (size_t i = 0; i < GF_COUNT(examples); i++)
        if (strcmp(examples[i].key, key->name) == 0 && gf_ends_with_word(type->name, examples[i].type_ending))
            return examples[i].value;
    return NULL;
}

static void add_action(gf_template *template, const gf_action_type *type, int indent);

static void add_value(gf_template *template, const gf_action_type *type, const gf_key *key, int indent)
{
    gf_buffer *out = &template->text;
    const char *example = type->family == GF_FAMILY_EFFECT || type->user ? NULL : example_for(type, key);
    if (key->kind == GF_KEY_ACTION) {
        add_action(template, gf_action_type_find(type->family == GF_FAMILY_WRAPPER ? "Waves3D" : "MoveBy"), indent);
    } else if (key->kind == GF_KEY_ACTIONS) {
        gf_buffer_add_text(out, "[");
        add_action(template, gf_action_type_find("MoveBy"), indent);
        gf_buffer_add_text(out, ", ");
        add_action(template, gf_action_type_find("RotateBy"), indent);
        gf_buffer_add_text(out, "]");
    } else if (example) {
        gf_buffer_add_text(out, example);
    } else if (key->when_absent == GF_DEFAULT_CENTRE) {
        gf_add_numbers(out, (double[]){template->width / 2.0, template->height / 2.0}, 2);
    } else {
        gf_key_add_default(out, key);
    }
}

static void add_action(gf_template *template, const gf_action_type *type, int indent)
{
    gf_buffer *out = &template->text;
    gf_buffer_printf(out, "{\n%*s  \"type\": \"%s\"", indent, "", type->name);
    const char *comment = type->summary;
    for (const gf_key *key = type->keys; key && key->name; key++) {
        if (key->when_absent == GF_DEFAULT_DERIVED && !example_for(type, key))
            continue;
        gf_buffer_printf(out, ",%s%s\n%*s  \"%s\": ", comment ? " // " : "", comment ? comment : "", indent, "",
                         key->name);
        add_value(template, type, key, indent + 2);
        comment = key->kind == GF_KEY_ACTION || key->kind == GF_KEY_ACTIONS || !*key->help ? NULL : key->help;
    }
    gf_buffer_printf(out, "%s%s\n%*s}", comment ? " // " : "", comment ? comment : "", indent, "");
}

/* A layer, and on it a square that moves. */
static void add_world(gf_template *template)
{
    gf_buffer *out = &template->text;
    gf_buffer_add_text(out, "    {\n      \"name\": \"world\",\n      \"children\": [{ ");
    gf_template_add_sprite(template, &template->spec->pictures[0]);
    gf_buffer_printf(
        out,
        " }, {\n        \"name\": \"hero\", \"type\": \"color\", \"size\": [16, 16], \"position\": [%d, %d],\n"
        "        \"actions\": [",
        template->width / 2, template->height / 2);
    add_action(template, gf_action_type_find("MoveBy"), 8);
    gf_buffer_add_text(out, "]\n      }]");
}

gf_status gf_template_of_action(gf_template *template, gf_error *error)
{
    const gf_action_type *type = gf_known_action_find(template->spec->name);
    if (type->family == GF_FAMILY_MODEL)
        return gf_fail(error, GF_ERROR_ARGUMENT, "this action needs a model; give the model's file in its place");
    if (!type->user && gf_key_find(type->keys, "atlas"))
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "this action needs a sprite sheet, and so a scene file; goldframe list %s gives its keys",
                       type->name);
    gf_buffer *out = &template->text;
    bool covers_itself = strcmp(type->name, "PageTurn3D") == 0;
    gf_template_begin(template, covers_itself ? "  \"depth_test\": true, // so that the curl hides the page\n" : "");
    if (type->family == GF_FAMILY_EFFECT || type->family == GF_FAMILY_WRAPPER ||
        type->family == GF_FAMILY_GRID_CONTROL) {
        gf_buffer_add_text(out, "    {\n      \"name\": \"stage\", // the grid bends all that this node holds\n"
                                "      \"children\": [{ ");
        gf_template_add_sprite(template, &template->spec->pictures[0]);
        gf_buffer_add_text(out, " }]");
    } else if (strcmp(type->name, "Follow") == 0) {
        add_world(template);
    } else {
        gf_buffer_add_text(out, "    {\n      \"name\": \"picture\",\n      ");
        gf_template_add_sprite(template, &template->spec->pictures[0]);
        if (strcmp(type->name, "FadeIn") == 0)
            gf_buffer_add_text(out, ", \"opacity\": 0");
    }
    gf_buffer_add_text(out, ",\n      \"actions\": [");
    add_action(template, type, 6);
    gf_buffer_add_text(out, "]\n    }\n");
    gf_template_end(template);
    return GF_OK;
}
