/* What the tuning page of a game or a GL trace works on, apart from HTTP. The page holds the tuned values, and sends
 * them with each request as {"frame": N, "sets": ["uniform.NAME=VALUE", ...]}. */
#ifndef GF_TOOLS_TUNE_GAME_H
#define GF_TOOLS_TUNE_GAME_H

#include "file/json/json.h"
#include "oracle/source.h"

typedef struct gf_tune_game {
    /* Filled by the caller, who zeroes the rest. All that they point to outlives this. */
    const char *path, *program;
    gf_source_options options;

    gf_source *source; /* kept while the values stay the same, so that a later frame does not start it again */
    gf_buffer command; /* that opened it */
} gf_tune_game;

/* Draws the first frame, so that whatever is wrong is told at once. Close it even if this fails. */
gf_status gf_tune_game_open(gf_tune_game *game, gf_error *error);
void gf_tune_game_close(gf_tune_game *game);

/* One line of JSON, with the uniforms of that frame's draws, and then its RGBA pixels. */
gf_status gf_tune_game_view(gf_tune_game *game, gf_arena *arena, const gf_json *request, gf_buffer *out,
                            gf_error *error);

#endif
