/* A game as a source of frames. It starts at the first read, and starts again to go back. */
#ifndef GF_GAME_RECORD_SOURCE_H
#define GF_GAME_RECORD_SOURCE_H

#include "game/record/game.h"
#include "oracle/source.h"

gf_source_opener gf_game_source_open;

/* For a game that has no file yet. All that `game` points to must outlive the source. */
gf_status gf_game_source_create(const gf_game *game, const gf_source_options *options, gf_source **out,
                                gf_error *error);

#endif
