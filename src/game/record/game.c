#include "game/record/game.h"

#include "base/limits.h"
#include "file/io/number.h"
#include "file/io/path.h"
#include "file/json/json_read.h"
#include "file/json/json_write.h"
#include "game/record/keys.h"
#include "oracle/captures.h"

#include <stdlib.h>

#define WHOLE(least, most) "\"type\":\"integer\",\"minimum\":" #least ",\"maximum\":" #most
#define PAIR(item) "\"type\":\"array\",\"minItems\":2,\"maxItems\":2,\"items\":{" item "}"
#define KEY_NAME "{\"type\":\"string\",\"examples\":[\"Right\",\"space\",\"Return\",\"a\",\"MouseLeft\"]}"

static const struct {
    const char *name, *meaning, *schema;
} keys[] = {
    {"version", "of the format", "\"const\":1"},
    {"command", "the program and its arguments; no shell is involved",
     "\"type\":\"array\",\"minItems\":1,\"items\":{\"type\":\"string\"}"},
    {"folder", "the working folder, from this file's", "\"type\":\"string\",\"default\":\".\""},
    {"env", "variables to set", "\"type\":\"object\",\"additionalProperties\":{\"type\":[\"string\",\"number\"]}"},
    {"length", "how many frames", WHOLE(1, 100000) ",\"default\":300"},
    {"skip", "frames to let pass before frame 0, such as a loading screen", WHOLE(0, 100000) ",\"default\":0"},
    {"fps", "frames in a second of the game's clock",
     "\"type\":\"number\",\"minimum\":0.001,\"maximum\":100000,\"default\":60"},
    {"capture", "the frames that are stored as pictures; by default five, evenly spread",
     "\"type\":\"array\",\"items\":{" WHOLE(0, 99999) "}"},
    {"input", "keys, buttons and moves of the mouse, each before the frame that it names",
     "\"type\":\"array\",\"items\":{\"type\":\"object\",\"required\":[\"frame\"],\"minProperties\":2,"
     "\"additionalProperties\":false,\"properties\":{\"description\":{},\"frame\":{\"type\":\"integer\"},"
     "\"press\":" KEY_NAME ",\"release\":" KEY_NAME ",\"move\":{" PAIR("\"type\":\"integer\"") "}}}"},
    {"timeout", "real seconds that the game may take over one frame",
     "\"type\":\"number\",\"minimum\":0.001,\"maximum\":100000,\"default\":60"},
    {"screen", "the size of the X server's screen", PAIR(WHOLE(1, 8192)) ",\"default\":[1920,1080]"},
    {"pixels", "what draws the frames: goldframe's own renderer, or Mesa",
     "\"enum\":[\"goldframe\",\"driver\"],\"default\":\"goldframe\""},
};

void gf_game_write_schema(gf_buffer *out)
{
    gf_buffer_add_text(out, "{\"$schema\":\"http://json-schema.org/draft-07/schema#\",\"title\":\"goldframe game\","
                            "\"type\":\"object\",\"required\":[\"command\"],\"additionalProperties\":false,"
                            "\"properties\":{\"$schema\":{},\"description\":{}");
    for (size_t i = 0; i < GF_COUNT(keys); i++)
        gf_buffer_printf(out, ",\"%s\":{\"description\":\"%s\",%s}", keys[i].name, keys[i].meaning, keys[i].schema);
    gf_buffer_add_text(out, "}}");
}

static gf_status check_keys(const gf_json *json, gf_error *error)
{
    /* First, since a later version may well have keys that this one lacks. */
    int version = GF_GAME_VERSION;
    GF_TRY(gf_json_as_int(GF_KEY(json, "version"), 1, INT32_MAX, &version, error));
    if (version > GF_GAME_VERSION)
        return gf_json_fail(gf_json_find(json, "version"), error,
                            "this game is of version %d, and goldframe %s reads only version %d", version, GF_VERSION,
                            GF_GAME_VERSION);
    const char *names[GF_COUNT(keys)];
    for (size_t i = 0; i < GF_COUNT(keys); i++)
        names[i] = keys[i].name;
    GF_TRY(gf_json_check_keys(json, "a game", names, GF_COUNT(names), error));
    return gf_json_require(json, "a game", "command", error);
}

static gf_status read_command(gf_arena *arena, const gf_json *list, gf_game *game, gf_error *error)
{
    if (!gf_json_is(list, GF_JSON_ARRAY) || list->count == 0)
        return gf_json_fail_type(list, "command", "a list of words, as in [\"./game\", \"--level\", \"3\"]", error);
    const char **words = gf_arena_alloc(arena, list->count + 1, sizeof *words);
    if (!words)
        return gf_fail_memory(error);
    for (size_t i = 0; i < list->count; i++)
        GF_TRY(gf_json_as_string(&list->items[i], "command", &words[i], error));
    game->command = words;
    return GF_OK;
}

static gf_status read_folder(gf_arena *arena, const gf_json *json, gf_game *game, gf_error *error)
{
    const char *typed = ".", *own = gf_path_folder(arena, game->path);
    GF_TRY(gf_json_as_string(json, "folder", &typed, error));
    game->typed_folder = typed;
    game->folder = own ? gf_path_join(arena, own, *typed ? typed : ".") : NULL;
    return game->folder ? GF_OK : gf_fail_memory(error);
}

static gf_status read_env(gf_arena *arena, const gf_json *object, gf_game *game, gf_error *error)
{
    GF_TRY(gf_json_expect(object, "env", GF_JSON_OBJECT, error));
    size_t count = gf_json_count(object);
    const char **variables = gf_arena_alloc(arena, count + 1, sizeof *variables);
    if (!variables)
        return gf_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        const gf_json_member *member = &object->members[i];
        if (!*member->key || strchr(member->key, '='))
            return gf_json_fail(&member->value, error, "\"%s\" cannot be the name of a variable", member->key);
        if (!strcmp(member->key, "DISPLAY") || !strcmp(member->key, "XAUTHORITY"))
            return gf_json_fail(&member->value, error, "\"env\" cannot set %s: the game has an X server of its own",
                                member->key);
        bool is_number = gf_json_is(&member->value, GF_JSON_NUMBER);
        gf_number_text number = gf_double_text(is_number ? member->value.number : 0);
        const char *value = number.text;
        if (!is_number)
            GF_TRY(gf_json_as_string(&member->value, member->key, &value, error));
        if (!(variables[i] = gf_arena_printf(arena, "%s=%s", member->key, value)))
            return gf_fail_memory(error);
    }
    game->env = variables;
    return GF_OK;
}

static gf_status read_positive(const gf_json *value, const char *name, double *out, gf_error *error)
{
    GF_TRY(gf_json_as_double(value, name, out, error));
    return *out >= 0.001 && *out <= 100000 ? GF_OK : gf_json_fail_type(value, name, "from 0.001 to 100000", error);
}

static gf_status read_key(const gf_json *value, const char *name, gf_input *event, gf_error *error)
{
    const char *key = "";
    GF_TRY(gf_json_as_string(value, name, &key, error));
    gf_status status = gf_input_find_key(key, event, error);
    if (status != GF_OK)
        gf_json_place(value, error);
    return status;
}

/* One item gives up to three events: a move, a press and a release, in that order. */
static gf_status read_item(const gf_json *item, const gf_game *game, gf_input **end, gf_error *error)
{
    static const char *const known[] = {"frame", "move", "press", "release"};
    GF_TRY(gf_json_check_keys(item, "an item of \"input\"", known, GF_COUNT(known), error));
    GF_TRY(gf_json_require(item, "an item of \"input\"", "frame", error));
    int frame = 0, place[2];
    GF_TRY(gf_json_as_int(GF_KEY(item, "frame"), -game->skip, game->length - 1, &frame, error));
    const gf_input *first = *end;
    if (gf_json_find(item, "move")) {
        GF_TRY(gf_json_as_ints(GF_KEY(item, "move"), 2, -GF_MAX_IMAGE_SIDE, GF_MAX_IMAGE_SIDE, place, error));
        *(*end)++ = (gf_input){.frame = frame, .kind = GF_INPUT_MOVE, .x = place[0], .y = place[1]};
    }
    for (int down = 1; down >= 0; down--) {
        const char *name = down ? "press" : "release";
        if (!gf_json_find(item, name))
            continue;
        **end = (gf_input){.frame = frame, .down = down};
        GF_TRY(read_key(GF_KEY(item, name), (*end)++, error));
    }
    if (*end == first)
        return gf_json_fail(item, error, "an item of \"input\" needs \"press\", \"release\" or \"move\"");
    return GF_OK;
}

/* Pointers into one list, so that events of one frame keep their order. */
static int compare_events(const void *a, const void *b)
{
    const gf_input *first = *(const gf_input *const *)a, *second = *(const gf_input *const *)b;
    return first->frame != second->frame ? first->frame - second->frame : (int)(first - second);
}

/* X ignores a press of what is down and a release of what is up, and the test would not do what it says. */
static gf_status check_pairs(const gf_game *game, gf_error *error)
{
    gf_input held[256] = {0}; /* more than there are keys */
    size_t count = 0;
    for (const gf_input *event = game->input; event < game->input + game->input_count; event++) {
        if (event->kind == GF_INPUT_MOVE)
            continue;
        size_t at = 0;
        while (at < count && (held[at].kind != event->kind || held[at].code != event->code))
            at++;
        if (event->down && at < count)
            return gf_fail(error, GF_ERROR_FORMAT,
                           "\"input\" presses in frame %d what is still down from frame %d; "
                           "\"release\" it first",
                           event->frame, held[at].frame);
        if (!event->down && at == count)
            return gf_fail(error, GF_ERROR_FORMAT, "\"input\" releases in frame %d what is not down", event->frame);
        if (event->down)
            held[count++] = *event;
        else
            held[at] = held[--count];
    }
    return GF_OK;
}

static gf_status read_input(gf_arena *arena, const gf_json *list, gf_game *game, gf_error *error)
{
    GF_TRY(gf_json_expect(list, "input", GF_JSON_ARRAY, error));
    size_t room = 3 * gf_json_count(list);
    gf_input *events = gf_arena_alloc(arena, room, sizeof *events), *end = events;
    gf_input *sorted = gf_arena_alloc(arena, room, sizeof *sorted);
    const gf_input **order = gf_arena_alloc(arena, room, sizeof(gf_input *));
    if (!events || !sorted || !order)
        return gf_fail_memory(error);
    for (size_t i = 0; i < gf_json_count(list); i++)
        GF_TRY(read_item(&list->items[i], game, &end, error));
    game->input_count = (size_t)(end - events);
    for (size_t i = 0; i < game->input_count; i++)
        order[i] = &events[i];
    qsort(order, game->input_count, sizeof(gf_input *), compare_events);
    for (size_t i = 0; i < game->input_count; i++)
        sorted[i] = *order[i];
    game->input = sorted;
    return check_pairs(game, error);
}

gf_status gf_game_read(gf_arena *arena, const gf_json *json, const char *path, gf_game *out, gf_error *error)
{
    static const char *const drawers[] = {[GF_PIXELS_GOLDFRAME] = "goldframe", [GF_PIXELS_DRIVER] = "driver"};
    *out = (gf_game){.length = GF_USUAL_GAME_LENGTH, .fps = GF_USUAL_GAME_FPS, .timeout = 60, .screen = {1920, 1080}};
    if (!(out->path = gf_arena_string(arena, path)))
        return gf_fail_memory(error);
    int pixels = GF_PIXELS_GOLDFRAME;
    GF_TRY(check_keys(json, error));
    GF_TRY(read_command(arena, gf_json_find(json, "command"), out, error));
    GF_TRY(read_folder(arena, gf_json_find(json, "folder"), out, error));
    GF_TRY(read_env(arena, gf_json_find(json, "env"), out, error));
    GF_TRY(gf_json_as_int(GF_KEY(json, "length"), 1, GF_MAX_FRAMES, &out->length, error));
    GF_TRY(gf_json_as_int(GF_KEY(json, "skip"), 0, GF_MAX_FRAMES, &out->skip, error));
    GF_TRY(read_positive(GF_KEY(json, "fps"), &out->fps, error));
    GF_TRY(read_positive(GF_KEY(json, "timeout"), &out->timeout, error));
    GF_TRY(gf_json_as_ints(GF_KEY(json, "screen"), 2, 1, 8192, out->screen, error));
    GF_TRY(gf_json_as_word(GF_KEY(json, "pixels"), drawers, GF_COUNT(drawers), &pixels, error));
    out->pixels = (gf_game_pixels)pixels;
    GF_TRY(gf_captures_read(arena, gf_json_find(json, "capture"), "game", out->length, false, &out->captures,
                            &out->capture_count, error));
    return read_input(arena, gf_json_find(json, "input"), out, error);
}
