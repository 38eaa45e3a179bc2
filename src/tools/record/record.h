/* Making a case of a game: its game.json, and its first goldens. */
#ifndef GF_TOOLS_RECORD_RECORD_H
#define GF_TOOLS_RECORD_RECORD_H

#include "file/json/json.h"
#include "oracle/golden/golden.h"

typedef struct gf_record_desc {
    const char *folder; /* the case's, which need not exist */

    /* What game.json will hold, with "folder" as seen from our working folder. Its paths are changed so that they work
     * in another checkout. NULL records the game.json that is there. */
    gf_json *json;
    bool replaces; /* even a game.json that a person wrote */
} gf_record_desc;

typedef struct gf_recorded {
    gf_golden_changes changes;
    int frame_count, width, height;
    bool is_still; /* nothing moves, as on an error screen */
} gf_recorded;

/* Writes nothing unless the game runs and repeats. */
gf_status gf_record_game(gf_arena *arena, gf_record_desc desc, gf_recorded *out, gf_error *error);

/* portable.c. Rewrites `json` as above, for a case in that folder, and gives the game's working folder. */
gf_status gf_make_paths_portable(gf_arena *arena, gf_json *json, const char *case_folder, const char **working_folder,
                                 gf_error *error);

#endif
