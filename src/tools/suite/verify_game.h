/* What the verifier needs of a recorded game, beyond what it does for a scene. */
#ifndef GF_TOOLS_SUITE_VERIFY_GAME_H
#define GF_TOOLS_SUITE_VERIFY_GAME_H

#include "tools/suite/case_run.h"
#include "verify/verify.h"

/* The pixels that could not be judged for one reason, in all frames so far. */
typedef struct gf_unknown_pixels {
    const char *why;
    int frames, first_frame;
    size_t most; /* in one frame */
    int x, y;    /* the first, in the first frame; x is -1 if they have no one place */
} gf_unknown_pixels;

enum { GF_MOST_UNKNOWNS_NAMED = 8 };

typedef struct gf_unknown_tally {
    gf_unknown_pixels items[GF_MOST_UNKNOWNS_NAMED];
    int count;
} gf_unknown_tally;

/* Call it before the first read. False unless goldframe draws the source from GL calls. */
bool gf_game_keep_history(gf_source *source);

/* Gives a scene's list; or a game's, with the CPU's picture. Any other source is refused. */
gf_status gf_read_for_verifier(gf_source *source, int number, gf_frame *out, gf_error *error);

/* Goes on with a game's picture in which no pixel is bad. If a line has a gap or is too thick, *verdict and `error` say
 * so. Pixels that cannot be judged are added to `tally`, which may be NULL. */
gf_status gf_game_finish_frame(gf_case_run *run, const gf_frame *frame, const gf_image *picture,
                               const gf_judge_options *options, gf_unknown_tally *tally, gf_verdict *verdict,
                               gf_error *error);

void gf_game_report_unknown(gf_case_run *run, const gf_unknown_tally *tally);

#endif
