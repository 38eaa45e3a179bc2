#include "game/record/source.h"

#include "base/limits.h"
#include "file/io/file.h"
#include "game/inspect/inspector.h"
#include "game/record/launch.h"
#include "game/record/replay.h"
#include "oracle/golden/sum.h"
#include "render/image/image.h"

#define RANDOM_ADDRESSES                                                                                               \
    "this system keeps a program's own addresses random, as Docker does by default, which matters to a game that "     \
    "orders things by pointers to its functions, its static data or its stack; allow the personality system call"
#define USUAL_CAUSES                                                                                                   \
    "a file that it saves outside HOME and reads again; threads that race within a frame; the network; a seed from "   \
    "the CPU or a static libstdc++; or uninitialised stack. If only a loading screen varies, \"skip\" it"
#define NEEDS_CALLS "needs the game's draws, and with \"pixels\": \"driver\" it gives only finished pictures"

typedef struct game_source {
    gf_inspector inspector;
    gf_arena arena;
    gf_source_type type;
    gf_game game;
    gf_game_run *run;
    gf_replay replay; /* unless the driver draws */
    bool uses_egl;
    const gf_input *input; /* the first event that is not yet due */
    const gf_image *image; /* the run's latest, which is frame `next` - 1 */
    int next;
} game_source;

static void end_run(game_source *self)
{
    gf_replay_free(&self->replay);
    gf_game_run_destroy(self->run);
    self->run = NULL;
    self->next = 0;
}

static gf_status note_first_frame(game_source *self, gf_error *error)
{
    gf_source *source = &self->inspector.source;
    const gf_image *image = self->image;
    if (source->width && (image->width != source->width || image->height != source->height)) {
        source->fault = "unrepeatable";
        return gf_fail(error, GF_ERROR_ARGUMENT, "the game does not repeat: its window was %dx%d, and then %dx%d",
                       source->width, source->height, image->width, image->height);
    }
    source->width = image->width;
    source->height = image->height;
    if (self->game.pixels != GF_PIXELS_DRIVER)
        return GF_OK;
    source->driver = gf_arena_string(&self->arena, gf_game_run_driver(self->run));
    return source->driver ? GF_OK : gf_fail_memory(error);
}

static gf_status begin_run(game_source *self, gf_error *error)
{
    GF_TRY(gf_game_run_create(&self->game, &self->uses_egl, &self->run, error));
    if (self->inspector.notes)
        gf_draw_notes_restart(self->inspector.notes);
    self->input = self->game.input;
    self->replay.game = &self->game;
    self->replay.run = self->run;
    self->replay.options = self->inspector.options;
    return GF_OK;
}

static gf_status next_frame(game_source *self, gf_error *error)
{
    bool is_drivers = self->game.pixels == GF_PIXELS_DRIVER;
    gf_status status = is_drivers ? gf_game_run_next(self->run, &self->image, error)
                                  : gf_replay_next(&self->replay, &self->image, error);
    self->inspector.source.fault = is_drivers ? gf_game_run_fault(self->run) : self->replay.fault;
    if (status != GF_OK || is_drivers)
        return status;
    if (!self->image) {
        end_run(self);
        GF_TRY(begin_run(self, error));
        return next_frame(self, error);
    }
    const gf_input *first = self->input;
    while (self->input < self->game.input + self->game.input_count && self->input->frame <= self->next)
        self->input++;
    return gf_draw_notes_end_frame(self->inspector.notes, self->next, first,
                                   (size_t)(self->input - first) * sizeof *first, error);
}

/* Reading a frame twice starts the game again too, or two plays of a game of one frame would be one run. */
static gf_status play(gf_source *source, int number, const gf_image **out, gf_error *error)
{
    game_source *self = (game_source *)source;
    if (number < self->next)
        end_run(self);
    if (!self->run)
        GF_TRY(begin_run(self, error));
    while (self->next <= number) {
        gf_status status = next_frame(self, error);
        if (status == GF_OK && self->next++ == 0)
            status = note_first_frame(self, error);
        if (status != GF_OK) {
            end_run(self);
            return status;
        }
    }
    *out = self->image;
    return GF_OK;
}

static void close_game(gf_source *source)
{
    game_source *self = (game_source *)source;
    end_run(self);
    gf_inspector_free(&self->inspector);
    gf_arena_free(&self->arena);
    gf_free(self);
}

/* The program itself is left out: a report comes from another machine's build of it. */
static gf_status fingerprint(const gf_source *source, gf_hasher *hasher, gf_error *error)
{
    (void)error;
    const gf_game *game = &((const game_source *)source)->game;
    for (const char *const *word = game->command; *word; word++)
        gf_hasher_add_text(hasher, *word);
    gf_hasher_add_text(hasher, game->typed_folder);
    for (const char *const *variable = game->env; *variable; variable++)
        gf_hasher_add_text(hasher, *variable);
    const int numbers[] = {game->length, game->skip, game->screen[0], game->screen[1], (int)game->pixels};
    for (size_t i = 0; i < GF_COUNT(numbers); i++)
        gf_hasher_add_number(hasher, (uint32_t)numbers[i]);
    gf_hasher_add_floats(hasher, &source->fps, 1);
    gf_hasher_add(hasher, game->captures, game->capture_count * sizeof *game->captures);
    gf_hasher_add(hasher, game->input, game->input_count * sizeof *game->input);
    return GF_OK;
}

static gf_status record(gf_source *source, gf_sum *sum, gf_error *error)
{
    const gf_draw_notes *notes = ((gf_inspector *)source)->notes;
    sum->engine = "game";
    return notes ? gf_draw_notes_record(notes, sum, error) : GF_OK;
}

static gf_status refuse_to_explain(gf_source *source, int number, int x, int y, bool as_json, gf_buffer *out,
                                   gf_error *error)
{
    (void)number, (void)x, (void)y, (void)as_json, (void)out;
    return gf_fail(error, GF_ERROR_ARGUMENT, "%s: a pixel's history " NEEDS_CALLS, source->path);
}

/* The goldens may come from a machine that fixed them. */
static void compare_under_random_addresses(const gf_sum *stored, const gf_sum *drawn, gf_causes *causes)
{
    gf_causes_from_draw_notes(stored, drawn, causes);
    if (!gf_causes_have(causes, "timing") && !gf_causes_have(causes, "shader"))
        gf_causes_add(causes, "addresses", NULL, -1, "if the game has not changed: " RANDOM_ADDRESSES);
}

static const gf_source_type game_type = {
    .noun = "game",
    .is_sequential = true,
    .why_it_may_vary = USUAL_CAUSES,
    .read = gf_inspector_read,
    .close = close_game,
    .fingerprint = fingerprint,
    .record = record,
    .compare_records = gf_causes_from_draw_notes,
    .locate = gf_inspector_locate,
    .explain = gf_inspector_explain,
};

/* Its command may name files, such as a picture, that no output should replace. */
static gf_status describe(game_source *self, gf_error *error)
{
    const gf_game *game = &self->game;
    size_t count = 0;
    while (game->command[count])
        count++;
    const char **files = gf_arena_alloc(&self->arena, count, sizeof *files);
    for (size_t i = 0; i < count; i++)
        if (!files || !(files[i] = gf_path_join(&self->arena, game->folder, game->command[i])))
            return gf_fail_memory(error);
    self->type = game_type;
    if (game->pixels == GF_PIXELS_DRIVER) {
        self->type.locate = NULL;
        self->type.explain = refuse_to_explain;
    }
    if (!gf_can_fix_addresses()) {
        self->type.why_it_may_vary = RANDOM_ADDRESSES ". Or else: " USUAL_CAUSES;
        self->type.compare_records = compare_under_random_addresses;
    }
    self->inspector.play = play;
    self->inspector.machine = &self->replay.player.machine;
    self->inspector.source = (gf_source){.type = &self->type,
                                         .path = game->path,
                                         .frame_count = game->length,
                                         .fps = (float)game->fps,
                                         .captures = game->captures,
                                         .capture_count = game->capture_count,
                                         .files = files,
                                         .file_count = count};
    return GF_OK;
}

static gf_status take_options(game_source *self, const gf_source_options *options, gf_error *error)
{
    GF_TRY(gf_inspector_init(&self->inspector, options, game_type.noun, error));
    if (self->game.pixels == GF_PIXELS_GOLDFRAME)
        return gf_draw_notes_create(&self->inspector.notes, error);
    return options->override_count ? gf_fail(error, GF_ERROR_ARGUMENT, "--set " NEEDS_CALLS) : GF_OK;
}

static gf_status load(game_source *self, const char *path, const gf_source_options *options, gf_error *error)
{
    if (gf_file_kind_of(path) == GF_FILE_FOLDER && !(path = gf_path_join(&self->arena, path, GF_GAME_NAME)))
        return gf_fail_memory(error);
    gf_json *json;
    gf_status status = gf_json_load(&self->arena, path, GF_MAX_SCENE_BYTES, &json, error);
    if (status == GF_OK)
        status = gf_game_read(&self->arena, json, path, &self->game, error);
    if (status == GF_OK)
        status = take_options(self, options, error);
    if (status != GF_OK)
        gf_error_file(error, path);
    return status;
}

static gf_status finish(game_source *self, gf_status status, gf_source **out, gf_error *error)
{
    if (status == GF_OK)
        status = describe(self, error);
    if (status == GF_OK)
        *out = &self->inspector.source;
    else
        close_game(&self->inspector.source);
    return status;
}

gf_status gf_game_source_open(const char *path, const gf_source_options *options, gf_source **out, gf_error *error)
{
    *out = NULL;
    game_source *self = gf_alloc(1, sizeof *self);
    return self ? finish(self, load(self, path, options, error), out, error) : gf_fail_memory(error);
}

gf_status gf_game_source_create(const gf_game *game, const gf_source_options *options, gf_source **out, gf_error *error)
{
    *out = NULL;
    game_source *self = gf_alloc(1, sizeof *self);
    if (!self)
        return gf_fail_memory(error);
    self->game = *game;
    return finish(self, take_options(self, options, error), out, error);
}
