/* All that the supervisor needs to start a game: its arguments and its environment. */
#ifndef GF_GAME_RECORD_LAUNCH_H
#define GF_GAME_RECORD_LAUNCH_H

#include "game/record/game.h"

typedef struct gf_launch {
    const char *socket_name;
    const char *tracer;                  /* apitrace's wrapper; NULL if the driver draws */
    const char *private_folder;          /* which the supervisor makes */
    const char **arguments, **variables; /* the supervisor's; each list ends with NULL */
} gf_launch;

/* Finds the programs, and runs nothing. GF_ERROR_UNAVAILABLE is the machine's fault; GF_ERROR_ARGUMENT is the game's,
 * which is missing or cannot be preloaded. */
gf_status gf_launch_prepare(gf_arena *arena, const gf_game *game, bool uses_egl, gf_launch *out, gf_error *error);

/* environment.c. Fills `variables`, given the three names. */
gf_status gf_launch_set_variables(gf_arena *arena, const gf_game *game, gf_launch *launch, gf_error *error);

/* Whether the kernel lets a program be started with no randomness in its addresses. */
bool gf_can_fix_addresses(void);

/* A variable as the game's file sets it, or else as we have it, or NULL. */
const char *gf_game_variable(const gf_game *game, const char *name);

#endif
