#include "tools/record/record.h"

#include "base/limits.h"
#include "base/words.h"
#include "cli/command.h"
#include "file/io/shell.h"
#include "file/io/text.h"
#include "game/record/game.h"
#include "tools/output/frame_list.h"
#include "tools/output/terminal.h"

#include <stdlib.h>

typedef struct builder {
    const gf_arguments *arguments;
    gf_arena arena;
    gf_json json;
} builder;

static const gf_json empty_list = {.type = GF_JSON_ARRAY}, empty_object = {.type = GF_JSON_OBJECT};

static gf_status set(builder *game, const char *key, gf_json value, gf_error *error)
{
    return gf_json_set(&game->arena, &game->json, key, value, error);
}

static gf_status check_text(const char *text, gf_error *error)
{
    return gf_is_utf8(text, strlen(text))
               ? GF_OK
               : gf_fail(error, GF_ERROR_ARGUMENT, "\"%s\" is not UTF-8, so " GF_GAME_NAME " cannot hold it", text);
}

static gf_status add_command(builder *game, gf_error *error)
{
    gf_json words = empty_list;
    for (size_t i = 1; i < game->arguments->operand_count; i++) {
        GF_TRY(check_text(game->arguments->operands[i], error));
        GF_TRY(gf_json_append(&game->arena, &words, gf_json_of_string(game->arguments->operands[i]), error));
    }
    const char *folder = gf_option_text(game->arguments, "--folder");
    GF_TRY(set(game, "command", words, error));
    return set(game, "folder", gf_json_of_string(folder ? folder : "."), error);
}

/* The key is the flag's name. With no flag, it is written only if `otherwise` is not 0. */
static gf_status add_number(builder *game, const char *flag, double otherwise, gf_error *error)
{
    GF_TRY(gf_option_number(game->arguments, flag, 0, GF_MAX_FRAMES, &otherwise, error));
    bool is_wanted = otherwise != 0 || gf_option_given(game->arguments, flag);
    return is_wanted ? set(game, flag + 2, gf_json_of_number(otherwise), error) : GF_OK;
}

/* "120,80" or "800x600" */
static gf_status read_pair(builder *game, const char *text, char joint, gf_json *out, gf_error *error)
{
    const char *at = strchr(text, joint);
    const char *list = at ? gf_arena_printf(&game->arena, "[%.*s,%s]", (int)(at - text), text, at + 1) : NULL;
    gf_json *pair;
    if (!list || gf_json_parse_text(&game->arena, list, 0, &pair, NULL) != GF_OK)
        return gf_fail(error, GF_ERROR_ARGUMENT, "\"%s\" should be two numbers, as in 800%c600", text, joint);
    *out = *pair;
    return GF_OK;
}

static gf_status add_env(builder *game, gf_error *error)
{
    size_t count;
    const char *const *variables = gf_option_all(game->arguments, "--env", &count);
    gf_json object = {.type = GF_JSON_OBJECT, .members = gf_arena_alloc(&game->arena, count, sizeof(gf_json_member))};
    for (size_t i = 0; i < count; i++) {
        char *name = gf_arena_string(&game->arena, variables[i]), *value = name ? strchr(name, '=') : NULL;
        if (!name || !object.members)
            return gf_fail_memory(error);
        if (!value)
            return gf_fail(error, GF_ERROR_ARGUMENT, "--env takes NAME=VALUE, not \"%s\"", name);
        GF_TRY(check_text(name, error));
        *value++ = '\0';
        /* Not gf_json_set, which ignores letter case. */
        gf_json *same = gf_json_get(&object, name);
        if (same)
            *same = gf_json_of_string(value);
        else
            object.members[object.count++] = (gf_json_member){name, 0, gf_json_of_string(value)};
    }
    return count ? set(game, "env", object, error) : GF_OK;
}

static gf_status add_captures(builder *game, gf_error *error)
{
    size_t count;
    const char *const *texts = gf_option_all(game->arguments, "--capture", &count);
    if (!count)
        return GF_OK;
    gf_source frames = {.path = "the game", .frame_count = (int)gf_json_get(&game->json, "length")->number};
    gf_frame_list chosen;
    gf_json list = empty_list;
    gf_status status = gf_frame_list_parse("--capture", texts, count, &frames, &chosen, error);
    for (size_t i = 0; status == GF_OK && i < chosen.count; i++)
        status = gf_json_append(&game->arena, &list, gf_json_of_number(chosen.numbers[i]), error);
    gf_frame_list_free(&chosen);
    return status == GF_OK ? set(game, "capture", list, error) : status;
}

/* --press 30:Right gives {"frame": 30, "press": "Right"}. */
static gf_status add_event(builder *game, const gf_given_option *given, gf_json *list, gf_error *error)
{
    const char *flag = given->option->name;
    char *rest;
    long frame = strtol(given->value, &rest, 10);
    if (rest == given->value || *rest++ != ':')
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s takes %s, not \"%s\"", flag, given->option->value, given->value);
    gf_json event = empty_object, what = gf_json_of_string(rest);
    if (strcmp(flag, "--move") == 0)
        GF_TRY(read_pair(game, rest, ',', &what, error));
    GF_TRY(gf_json_set(&game->arena, &event, "frame", gf_json_of_number((double)frame), error));
    GF_TRY(gf_json_set(&game->arena, &event, flag + 2, what, error));
    return gf_json_append(&game->arena, list, event, error);
}

static gf_status add_events(builder *game, const char *text, gf_json *list, gf_error *error)
{
    gf_json *events;
    gf_status status = text[strspn(text, " \t\r\n")] == '[' || text[strspn(text, " \t\r\n")] == '{'
                           ? gf_json_parse_text(&game->arena, text, 0, &events, error)
                           : gf_json_load(&game->arena, text, GF_MAX_SCENE_BYTES, &events, error);
    if (status != GF_OK) {
        gf_error_nest(error, "--input");
        return status;
    }
    if (!gf_json_is(events, GF_JSON_ARRAY))
        return gf_json_append(&game->arena, list, *events, error);
    if (list->count == 0)
        *list = *events;
    else
        for (size_t i = 0; i < events->count; i++)
            GF_TRY(gf_json_append(&game->arena, list, events->items[i], error));
    return GF_OK;
}

static gf_status add_input(builder *game, gf_error *error)
{
    gf_json list = empty_list;
    for (size_t i = 0; i < game->arguments->given_count; i++) {
        const gf_given_option *given = &game->arguments->given[i];
        const char *flag = given->option->name;
        if (!strcmp(flag, "--input"))
            GF_TRY(add_events(game, given->value, &list, error));
        else if (!strcmp(flag, "--press") || !strcmp(flag, "--release") || !strcmp(flag, "--move"))
            GF_TRY(add_event(game, given, &list, error));
    }
    return list.count ? set(game, "input", list, error) : GF_OK;
}

static gf_status build_json(builder *game, gf_error *error)
{
    GF_TRY(set(game, "version", gf_json_of_number(GF_GAME_VERSION), error));
    GF_TRY(add_command(game, error));
    GF_TRY(add_env(game, error));
    int length = GF_USUAL_GAME_LENGTH;
    GF_TRY(gf_option_int(game->arguments, "--length", 1, GF_MAX_FRAMES, &length, error));
    GF_TRY(set(game, "length", gf_json_of_number(length), error));
    GF_TRY(add_number(game, "--skip", 0, error));
    GF_TRY(add_number(game, "--fps", GF_USUAL_GAME_FPS, error));
    GF_TRY(add_number(game, "--timeout", 0, error));
    gf_json screen;
    if (gf_option_given(game->arguments, "--screen")) {
        GF_TRY(read_pair(game, gf_option_text(game->arguments, "--screen"), 'x', &screen, error));
        GF_TRY(set(game, "screen", screen, error));
    }
    GF_TRY(add_captures(game, error));
    GF_TRY(add_input(game, error));
    return gf_option_given(game->arguments, "--driver") ? set(game, "pixels", gf_json_of_string("driver"), error)
                                                        : GF_OK;
}

static void print_result(const gf_arguments *arguments, const gf_recorded *recorded)
{
    gf_buffer changes = {0}, command = {0};
    gf_golden_describe(&recorded->changes, &changes);
    gf_shell_add_word(&command, arguments->program);
    gf_shell_add_word(&command, "check");
    gf_shell_add_path(&command, arguments->operands[0]);
    printf("Recorded %s: %d frame%s of %dx%d, the same in two runs; %s.\nLook at its pictures, and commit it. Then:\n  "
           "%s\n",
           arguments->operands[0], recorded->frame_count, gf_plural(recorded->frame_count), recorded->width,
           recorded->height, gf_buffer_text(&changes), gf_buffer_text(&command));
    if (recorded->is_still)
        gf_print_warning("nothing moves in these frames; make sure that they are not of an error or a loading screen");
    gf_buffer_free(&changes);
    gf_buffer_free(&command);
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    bool has_command = arguments->operand_count > 1;
    if (!has_command && arguments->given_count)
        return gf_fail_usage(arguments, error, "%s needs the game's command", arguments->given[0].option->name);
    builder game = {.arguments = arguments, .json = empty_object};
    gf_record_desc desc = {arguments->operands[0], has_command ? &game.json : NULL,
                           gf_option_given(arguments, "--force")};
    gf_recorded recorded;
    gf_status status = has_command ? build_json(&game, error) : GF_OK;
    if (status == GF_OK)
        status = gf_record_game(&game.arena, desc, &recorded, error);
    if (status == GF_OK)
        print_result(arguments, &recorded);
    gf_arena_free(&game.arena);
    /* Exit code 1 is for a check that fails. */
    return status == GF_ERROR_MISMATCH ? GF_ERROR_ARGUMENT : status;
}

static const gf_option options[] = {
    {"--length", "N", "how many frames; the default is 300", 0},
    {"--skip", "N", "frames to let pass before frame 0, such as a loading screen", 0},
    {"--fps", "N", "frames in a second of the game's clock; the default is 60", 0},
    {"--capture", "LIST", "the frames to store as pictures, as in 0,45,last; the default is five, evenly spread", 0},
    {"--folder", "DIR", "the game's working folder; the default is this one", 0},
    {"--env", "NAME=VALUE", "set a variable for the game; may be repeated", 0},
    {"--press", "FRAME:KEY", "press a key or a button before that frame, as in 30:Right or 40:MouseLeft", 0},
    {"--release", "FRAME:KEY", "release it", 0},
    {"--move", "FRAME:X,Y", "move the mouse, in pixels from the window's top left", 0},
    {"--input", "JSON", "a list of such events as game.json has it, or a file that holds one", 0},
    {"--timeout", "SECONDS", "real time that the game may take over one frame; the default is 60", 0},
    {"--screen", "WxH", "the size of the screen; the default is 1920x1080", 0},
    {"--driver", NULL, "have Mesa draw the frames, for a game that goldframe's own renderer refuses", 0},
    {"--force", NULL, "replace a game.json that has been edited", 0},
    {0},
};

const gf_command gf_command_record = {
    .name = "record",
    .summary = "put any GL game under golden test, with no change to its code",
    .usage = "DIR [OPTIONS] -- COMMAND...\nDIR",
    .description = "Runs the game on an X server of its own, with clocks that step at each swap and fixed random "
                   "numbers, and draws its GL calls. If two runs give the same frames, it writes DIR/game.json and the "
                   "goldens, and check then runs the game again. No shell is involved. With no command, it records "
                   "DIR/game.json anew.",
    .example = "goldframe record golden/title --length 300 -- ./game --level 3\n"
               "goldframe record golden/walk --skip 60 --press 30:Right --release 90:Right -- love .",
    .options = options,
    .min_operands = 1,
    .max_operands = GF_ANY_OPERANDS,
    .run = run,
};
