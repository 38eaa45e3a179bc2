#include "tools/template/catalogue.h"

#include "cocos/engine/rules.h"
#include "file/json/json_write.h"
#include "tools/plugin/plugins.h"
#include "tools/template/key_text.h"
#include "tools/template/template.h"

const char *gf_family_name(gf_action_family family)
{
    static const char *const names[] = {
        [GF_FAMILY_EFFECT] = "effect",
        [GF_FAMILY_GRID_CONTROL] = "grid control",
        [GF_FAMILY_WRAPPER] = "amplitude wrapper",
        [GF_FAMILY_CONTAINER] = "container",
        [GF_FAMILY_EASE] = "ease",
        [GF_FAMILY_PROPERTY] = "property",
        [GF_FAMILY_INSTANT] = "instant",
        [GF_FAMILY_MODEL] = "model",
        [GF_FAMILY_USER] = "user",
    };
    return names[family];
}

static const char *kind_name(gf_key_kind kind)
{
    static const char *const names[] = {
        [GF_KEY_FLOAT] = "number",  [GF_KEY_INT] = "integer", [GF_KEY_SEED] = "seed",     [GF_KEY_SCALE] = "scale",
        [GF_KEY_BOOL] = "boolean",  [GF_KEY_WORD] = "word",   [GF_KEY_TEXT] = "text",     [GF_KEY_PATH] = "path",
        [GF_KEY_TEXTURE] = "path",  [GF_KEY_CLIP] = "clip",   [GF_KEY_ACTION] = "action", [GF_KEY_ACTIONS] = "actions",
        [GF_KEY_POINTS] = "points", [GF_KEY_NAMES] = "names",
    };
    return (size_t)kind < GF_COUNT(names) ? names[kind] : "other";
}

static void write_key(gf_buffer *out, const gf_key *key)
{
    gf_json_write_comma(out);
    gf_buffer_add_text(out, "{");
    gf_json_write_text_member(out, "name", key->name);
    gf_json_write_text_member(out, "kind", kind_name(key->kind));
    gf_json_write_text_member(out, "help", key->help);
    gf_buffer_printf(out, ",\"count\":%d,\"required\":%s", key->count ? key->count : 1,
                     key->when_absent == GF_DEFAULT_REQUIRED ? "true" : "false");
    if (gf_key_has_default(key)) {
        gf_json_write_key(out, "default");
        gf_key_add_default(out, key);
    }
    if (key->when_absent == GF_DEFAULT_CENTRE)
        gf_json_write_text_member(out, "default", "centre");
    if (key->least != key->most) {
        gf_json_write_key(out, "range");
        gf_add_numbers(out, (double[]){key->least, key->most}, 2);
    }
    if (key->usual_low != key->usual_high) {
        gf_json_write_key(out, "usual");
        gf_add_numbers(out, (double[]){key->usual_low, key->usual_high}, 2);
    }
    if (key->words) {
        gf_json_write_key(out, "words");
        gf_add_words(out, key->words);
    }
    gf_buffer_add_text(out, "}");
}

static void write_keys(gf_buffer *out, const char *name, const gf_key *keys)
{
    gf_json_write_key(out, name);
    gf_buffer_add_text(out, "[");
    for (const gf_key *key = keys; key && key->name; key++)
        write_key(out, key);
    gf_buffer_add_text(out, "]");
}

static void write_entry(gf_buffer *out, const char *name, const char *family, const char *summary, const gf_key *keys,
                        bool is_later, bool is_plugins)
{
    gf_json_write_comma(out);
    gf_buffer_add_text(out, "{");
    gf_json_write_text_member(out, "name", name);
    gf_json_write_text_member(out, "family", family);
    gf_json_write_text_member(out, "summary", summary);
    if (is_plugins)
        gf_buffer_add_text(out, ",\"plugin\":true");
    if (is_later) {
        gf_buffer_add_text(out, ",\"engines\":[");
        for (size_t i = 0; gf_rule_engine_at(GF_RULE_LATER_ACTIONS, i); i++)
            gf_json_write_text_item(out, gf_rule_engine_at(GF_RULE_LATER_ACTIONS, i));
        gf_buffer_add_text(out, "]");
    }
    write_keys(out, "keys", keys);
    gf_buffer_add_text(out, "}");
}

void gf_catalogue_write(gf_buffer *out)
{
    gf_buffer_add_text(out, "{\"version\":1,\"actions\":[");
    const gf_action_type *type;
    for (size_t i = 0; (type = gf_known_action_at(i)); i++)
        write_entry(out, type->name, gf_family_name(type->family), type->summary, type->keys, type->is_later,
                    type->user != NULL);
    gf_buffer_add_text(out, "],\"transitions\":[");
    const gf_transition *transition;
    for (size_t i = 0; (transition = gf_transition_at(i)); i++)
        write_entry(out, transition->name, "transition", transition->summary, transition->keys, false, false);
    gf_buffer_add_text(out, "]");
    write_keys(out, "common_keys", gf_common_action_keys);
    gf_buffer_add_text(out, "}");
}
