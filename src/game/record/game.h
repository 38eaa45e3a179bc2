/* game.json: how to run a game, for how long, and with what input. docs/guides/games.md gives the keys. */
#ifndef GF_GAME_RECORD_GAME_H
#define GF_GAME_RECORD_GAME_H

#include "base/buffer.h"
#include "file/json/json.h"
#include "game/record/protocol.h"

#define GF_GAME_NAME "game.json"

enum { GF_GAME_VERSION = 1, GF_USUAL_GAME_LENGTH = 300, GF_USUAL_GAME_FPS = 60 };

/* What draws the frames. */
typedef enum gf_game_pixels { GF_PIXELS_GOLDFRAME, GF_PIXELS_DRIVER } gf_game_pixels;

typedef struct gf_game {
    const char *path;
    const char *const *command; /* ends with NULL */
    const char *typed_folder;
    const char *folder;     /* the working folder, joined to the file's */
    const char *const *env; /* each NAME=VALUE; ends with NULL */
    int length, skip;       /* in frames */
    double fps;
    double timeout; /* real seconds that one frame may take */
    int screen[2];
    gf_game_pixels pixels;
    const int *captures;
    size_t capture_count;
    const gf_input *input; /* in order of frame */
    size_t input_count;
} gf_game;

/* `json` is what the file at `path` holds, or will. All that *out points to is in the arena or the tree. */
gf_status gf_game_read(gf_arena *arena, const gf_json *json, const char *path, gf_game *out, gf_error *error);

void gf_game_write_schema(gf_buffer *out);

#endif
