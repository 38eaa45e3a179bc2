#include "cli/help.h"
#include "file/json/json_write.h"
#include "game/record/game.h"
#include "tools/plugin/plugins.h"
#include "tools/template/catalogue.h"
#include "tools/template/key_text.h"
#include "tools/template/template.h"

#include <stdio.h>

enum { KEYS_COLUMN = 28 };

static gf_status print_json(void (*write)(gf_buffer *out), gf_error *error)
{
    gf_buffer text = {0};
    gf_arena arena = {0};
    gf_json *json;
    write(&text);
    gf_status status = gf_buffer_status(&text, error);
    if (status == GF_OK)
        status = gf_json_parse_text(&arena, text.data, 1, &json, error);
    if (status == GF_OK) {
        gf_buffer_truncate(&text, 0);
        gf_json_write(&text, json, GF_JSON_PRETTY);
        status = gf_buffer_status(&text, error);
        puts(gf_buffer_text(&text));
    }
    gf_arena_free(&arena);
    gf_buffer_free(&text);
    return status;
}

/* "grid=[15,10]", as --set takes it; a bare name must be given, and one in brackets may be. */
static void add_key(gf_buffer *out, const gf_key *key)
{
    if (key->when_absent == GF_DEFAULT_REQUIRED) {
        gf_buffer_add_text(out, key->name);
    } else if (key->when_absent == GF_DEFAULT_CENTRE) {
        gf_buffer_printf(out, "%s=centre", key->name);
    } else if (gf_key_has_default(key)) {
        gf_buffer_printf(out, "%s=", key->name);
        gf_key_add_default(out, key);
    } else {
        gf_buffer_printf(out, "[%s]", key->name);
    }
}

static void print_row(gf_buffer *scratch, const char *name, const gf_key *keys, bool is_later)
{
    gf_buffer_truncate(scratch, 0);
    for (const gf_key *key = keys; key && key->name; key++) {
        gf_buffer_add_text(scratch, key == keys ? "" : "  ");
        add_key(scratch, key);
    }
    if (is_later)
        gf_buffer_printf(scratch, "%s(from 3.17)", scratch->size ? "  " : "");
    printf("  %-*s%s\n", scratch->size ? KEYS_COLUMN - 2 : 0, name, gf_buffer_text(scratch));
}

static const char *heading_of(const gf_action_type *type)
{
    return type->user ? "from plugins" : gf_family_name(type->family);
}

static void print_all(gf_buffer *scratch)
{
    printf("A key is shown with its default. A bare one must be given; one in brackets may be left out.\n"
           "goldframe list NAME says what each means.\n");
    const gf_action_type *type;
    for (size_t i = 0; (type = gf_known_action_at(i)); i++) {
        if (i == 0 || strcmp(heading_of(type), heading_of(gf_known_action_at(i - 1))) != 0)
            gf_print_heading(heading_of(type));
        print_row(scratch, type->name, type->keys, type->is_later);
    }
    print_row(scratch, "(every action)", gf_common_action_keys, false);
    gf_print_heading("transition (in place of a scene, not within one)");
    for (size_t i = 0; gf_transition_at(i); i++)
        print_row(scratch, gf_transition_at(i)->name, gf_transition_at(i)->keys, false);
}

static void describe_keys(gf_buffer *scratch, const gf_key *keys)
{
    for (const gf_key *key = keys; key && key->name; key++) {
        gf_buffer_truncate(scratch, 0);
        add_key(scratch, key);
        int column = printf("  %-*s ", KEYS_COLUMN - 3, gf_buffer_text(scratch));
        gf_print_wrapped(key->help ? key->help : "", column, KEYS_COLUMN);
    }
}

static gf_status describe(gf_buffer *scratch, const char *name, gf_error *error)
{
    const gf_action_type *type = gf_known_action_find(name);
    const gf_transition *transition = gf_transition_find(name);
    if (!type && !transition)
        return gf_fail_unknown_name(name, "action or transition", error);
    printf("%s: %s%s\n", type ? type->name : transition->name, type ? type->summary : transition->summary,
           type && type->is_later ? " (from 3.17)" : "");
    describe_keys(scratch, type ? type->keys : transition->keys);
    describe_keys(scratch, type ? gf_common_action_keys : NULL);
    return GF_OK;
}

static void print_names(void)
{
    for (size_t i = 0; gf_known_action_at(i); i++)
        puts(gf_known_action_at(i)->name);
    for (size_t i = 0; gf_transition_at(i); i++)
        puts(gf_transition_at(i)->name);
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    size_t plugins;
    gf_option_all(arguments, "--plugin", &plugins);
    if (arguments->given_count - plugins + (arguments->operand_count > 0) > 1)
        return gf_fail_usage(arguments, error, "give names or one option, not more");
    if (gf_option_given(arguments, "--schema"))
        return print_json(gf_schema_write, error);
    if (gf_option_given(arguments, "--game-schema"))
        return print_json(gf_game_write_schema, error);
    if (gf_option_given(arguments, "--json"))
        return print_json(gf_catalogue_write, error);
    gf_buffer scratch = {0};
    gf_status status = GF_OK;
    if (gf_option_given(arguments, "--names"))
        print_names();
    else if (!arguments->operand_count)
        print_all(&scratch);
    for (size_t i = 0; i < arguments->operand_count && status == GF_OK; i++)
        status = describe(&scratch, arguments->operands[i], error);
    if (status == GF_OK)
        status = gf_buffer_status(&scratch, error);
    gf_buffer_free(&scratch);
    return status;
}

static const gf_option options[] = {
    {"--schema", NULL, "print the JSON Schema of scene files, for an editor to complete and check them", 0},
    {"--game-schema", NULL, "the same for game.json", 0},
    {"--json", NULL, "print the list as JSON", 0},
    {"--names", NULL, "print only the names, one a line", 0},
    {0},
};

const gf_command gf_command_list = {
    .name = "list",
    .summary = "list the actions and transitions, with their keys and defaults",
    .usage = "[NAME... | --schema | --game-schema | --json | --names]",
    .example = "goldframe list Ripple3D\ngoldframe list --schema > scene.schema.json",
    .options = options,
    .shared = GF_FLAG_PLUGIN,
    .max_operands = GF_ANY_OPERANDS,
    .run = run,
};
