/* The schema describes scenes as they are best written. The reader also takes other letter case. */
#include "tools/template/catalogue.h"

#include "cocos/engine/rules.h"
#include "cocos/scene/keys.h"
#include "file/json/json_write.h"
#include "render/draw/list.h"
#include "tools/plugin/plugins.h"
#include "tools/template/key_text.h"

#define LIST_OF(name) "\"type\":\"array\",\"items\":{\"$ref\":\"#/definitions/" name "\"}"

static void write_number(gf_buffer *out, const gf_key *key)
{
    gf_json_write_text_member(out, "type", key->kind == GF_KEY_INT ? "integer" : "number");
    if (key->least == key->most)
        return;
    gf_json_write_number_member(out, "minimum", key->least);
    gf_json_write_number_member(out, "maximum", key->most);
}

static void write_numbers(gf_buffer *out, const gf_key *key)
{
    if (key->count <= 1) {
        write_number(out, key);
        return;
    }
    gf_buffer_printf(out, "\"type\":%s,\"minItems\":%d,\"maxItems\":%d,\"items\":{",
                     key->kind == GF_KEY_SCALE ? "[\"number\",\"array\"]" : "\"array\"", key->count, key->count);
    write_number(out, key);
    gf_buffer_add_text(out, "}");
}

static void write_engines(gf_buffer *out)
{
    gf_buffer_add_text(out, "\"enum\":[");
    for (size_t i = 0; gf_engine_name_at(i); i++)
        gf_buffer_printf(out, "\"%s\",", gf_engine_name_at(i));
    gf_buffer_add_text(out, "3.17,4]");
}

static void write_blend(gf_buffer *out)
{
    gf_buffer_add_text(out, "\"type\":\"array\",\"minItems\":2,\"maxItems\":2,\"items\":{\"enum\":[");
    gf_blend_factor factor;
    for (int prefixed = 0; prefixed <= 1; prefixed++) {
        for (size_t i = 0; gf_blend_factor_at(i, &factor); i++) {
            gf_json_write_comma(out);
            gf_buffer_printf(out, "\"%s%s\"", prefixed ? "GL_" : "", gf_blend_factor_name(factor));
        }
    }
    gf_buffer_add_text(out, "]}");
}

static void write_shape(gf_buffer *out, const gf_key *key)
{
    static const char *const fixed[] = {
        [GF_KEY_SEED] = "\"type\":\"integer\"",
        [GF_KEY_BOOL] = "\"type\":\"boolean\"",
        [GF_KEY_TEXT] = "\"type\":\"string\"",
        [GF_KEY_PATH] = "\"type\":\"string\"",
        [GF_KEY_TEXTURE] = "\"type\":[\"string\",\"null\"]",
        [GF_KEY_CLIP] = "\"type\":[\"string\",\"integer\"]",
        [GF_KEY_ACTION] = "\"allOf\":[{\"$ref\":\"#/definitions/action\"}]",
        [GF_KEY_ACTIONS] = (LIST_OF("action")),
        [GF_KEY_POINTS] = ("\"type\":\"array\",\"minItems\":1,\"items\":{\"type\":\"array\",\"minItems\":2,"
                           "\"maxItems\":2,\"items\":{\"type\":\"number\"}}"),
        [GF_KEY_NAMES] = "\"type\":\"array\",\"minItems\":1,\"items\":{\"type\":\"string\"}",
        [GF_KEY_NODES] = (LIST_OF("node")),
        [GF_KEY_EVENTS] = (LIST_OF("event")),
        [GF_KEY_FRAMES] = "\"type\":\"array\",\"items\":{\"type\":\"integer\",\"minimum\":0}",
        [GF_KEY_ROTATION] =
            ("\"anyOf\":[{\"type\":\"array\",\"minItems\":3,\"maxItems\":3,\"items\":{\"type\":\"number\"}},"
             "{\"$ref\":\"#/definitions/axis_angle\"}]"),
        [GF_KEY_CAMERA] = "\"allOf\":[{\"$ref\":\"#/definitions/camera\"}]",
    };
    if (key->kind == GF_KEY_WORD) {
        gf_json_write_key(out, "enum");
        gf_add_words(out, key->words);
    } else if (key->kind == GF_KEY_ENGINE) {
        write_engines(out);
    } else if (key->kind == GF_KEY_BLEND) {
        write_blend(out);
    } else if (fixed[key->kind]) {
        gf_buffer_add_text(out, fixed[key->kind]);
    } else {
        write_numbers(out, key);
    }
}

/* `variant` is the bit of a node's type or an event's call, or ~0 for any. */
static bool applies(const gf_key *key, unsigned variant)
{
    return !key->only_for || (key->only_for & variant);
}

static void write_properties(gf_buffer *out, const gf_key *keys, unsigned variant)
{
    for (const gf_key *key = keys; key && key->name; key++) {
        if (!applies(key, variant))
            continue;
        gf_json_write_key(out, key->name);
        gf_buffer_add_text(out, "{");
        write_shape(out, key);
        gf_json_write_text_member(out, "description", key->help);
        if (gf_key_has_default(key)) {
            gf_json_write_key(out, "default");
            gf_key_add_default(out, key);
        }
        gf_buffer_add_text(out, "}");
    }
}

/* The members of a schema for an object that has just these keys. */
static void write_object(gf_buffer *out, const gf_key *keys, unsigned variant, bool is_action)
{
    gf_buffer_add_text(out, "\"type\":\"object\",\"additionalProperties\":false,\"required\":[");
    for (const gf_key *key = keys; key && key->name; key++) {
        if (key->when_absent == GF_DEFAULT_REQUIRED && applies(key, variant))
            gf_json_write_text_item(out, key->name);
    }
    gf_buffer_add_text(out, "],\"properties\":{\"$schema\":true,\"description\":true");
    write_properties(out, keys, variant);
    if (is_action) {
        gf_buffer_add_text(out, ",\"type\":true");
        write_properties(out, gf_common_action_keys, variant);
    }
    gf_buffer_add_text(out, "}");
}

/* An object whose keys depend on the word that one of them has. */
static void write_variants(gf_buffer *out, const gf_key *keys, const char *chooser_name)
{
    const gf_key *chooser = gf_key_find(keys, chooser_name);
    gf_buffer_printf(out, "{\"type\":\"object\",\"required\":[");
    if (chooser->when_absent == GF_DEFAULT_REQUIRED)
        gf_json_write_string(out, chooser_name);
    gf_buffer_printf(out, "],\"properties\":{\"%s\":{", chooser_name);
    write_shape(out, chooser);
    gf_buffer_add_text(out, "}},\"allOf\":[");
    for (int i = 0; chooser->words[i]; i++) {
        bool is_default = gf_key_has_default(chooser) && i == (int)chooser->fallback[0];
        gf_json_write_comma(out);
        gf_buffer_printf(out, "{\"if\":{\"properties\":{\"%s\":{\"const\":\"%s\"}}", chooser_name, chooser->words[i]);
        if (!is_default)
            gf_buffer_printf(out, ",\"required\":[\"%s\"]", chooser_name);
        gf_buffer_add_text(out, "},\"then\":{");
        write_object(out, keys, 1u << i, false);
        gf_buffer_add_text(out, "}}");
    }
    gf_buffer_add_text(out, "]}");
}

static void write_action(gf_buffer *out)
{
    const gf_action_type *type;
    gf_buffer_add_text(out, "{\"type\":\"object\",\"required\":[\"type\"],\"properties\":{\"type\":{\"anyOf\":[");
    for (size_t i = 0; (type = gf_known_action_at(i)); i++) {
        gf_buffer_printf(out, "{\"const\":\"%s\"", type->name);
        gf_json_write_text_member(out, "description", type->summary);
        gf_buffer_add_text(out, "},");
    }
    gf_buffer_add_text(out, "{\"type\":\"string\",\"pattern\":\"^CC(");
    for (size_t i = 0; (type = gf_known_action_at(i)); i++)
        gf_buffer_printf(out, "%s%s", i ? "|" : "", type->name);
    gf_buffer_add_text(out, ")$\"}]}},\"allOf\":[");
    for (size_t i = 0; (type = gf_known_action_at(i)); i++) {
        gf_json_write_comma(out);
        gf_buffer_printf(out,
                         "{\"if\":{\"required\":[\"type\"],\"properties\":{\"type\":{\"enum\":[\"%s\",\"CC%s\"]}}},",
                         type->name, type->name);
        gf_buffer_add_text(out, "\"then\":{");
        write_object(out, type->keys, ~0u, true);
        gf_buffer_add_text(out, "}}");
    }
    gf_buffer_add_text(out, "]}");
}

void gf_schema_write(gf_buffer *out)
{
    gf_buffer_add_text(out, "{\"$schema\":\"http://json-schema.org/draft-07/schema#\",\"title\":\"goldframe scene\","
                            "\"allowComments\":true,\"allowTrailingCommas\":true,");
    write_object(out, gf_scene_keys, ~0u, false);
    gf_buffer_add_text(out, ",\"definitions\":{\"node\":");
    write_variants(out, gf_node_keys, "type");
    gf_buffer_add_text(out, ",\"event\":");
    write_variants(out, gf_event_keys, "call");
    gf_buffer_add_text(out, ",\"camera\":{");
    write_object(out, gf_camera_keys, ~0u, false);
    gf_buffer_add_text(out, "},\"axis_angle\":{");
    write_object(out, gf_axis_angle_keys, ~0u, false);
    gf_buffer_add_text(out, "},\"action\":");
    write_action(out);
    gf_buffer_add_text(out, "}}");
}
