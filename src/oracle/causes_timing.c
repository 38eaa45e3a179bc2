/* Whether one run of frame hashes is another, moved in time. */
#include "oracle/causes.h"

enum {
    MOST_FRAMES_OFF = 240,
    MOVES_FOR_A_PARTIAL_CLAIM = 8 /* a node that blinks matches half the time by chance */
};

typedef struct fit {
    int late;
    int mended;       /* bad frames that are right once moved */
    int contradicted; /* frames that are wrong once moved */
    int moves;        /* frames that are right once moved, and differ from the one before: a still fits any delay */
} fit;

static bool is_stored_frame(const gf_sum *stored, int stored_frame, gf_hash hash)
{
    return stored_frame >= 0 && (size_t)stored_frame < stored->frame_count &&
           gf_same_hash(stored->frames[stored_frame], hash);
}

/* A delay may begin anywhere, so the test starts at the first bad frame; what shows during the delay is not asked. */
static fit try_lateness(const gf_sum *stored, const gf_sum *drawn, int first_bad, int late)
{
    fit tried = {.late = late};
    for (int frame = first_bad; (size_t)frame < drawn->frame_count; frame++) {
        if (frame - late < 0 || (size_t)(frame - late) >= stored->frame_count)
            continue;
        gf_hash hash = drawn->frames[frame];
        if (!is_stored_frame(stored, frame - late, hash)) {
            tried.contradicted += frame >= first_bad + late;
            continue;
        }
        tried.mended += !is_stored_frame(stored, frame, hash);
        tried.moves += frame > 0 && !gf_same_hash(hash, drawn->frames[frame - 1]);
    }
    return tried;
}

void gf_causes_from_timing(gf_causes *causes, const gf_sum *stored, const gf_sum *drawn)
{
    int first_bad = -1, bad = 0;
    for (int frame = (int)drawn->frame_count - 1; frame >= 0; frame--) {
        if (!is_stored_frame(stored, frame, drawn->frames[frame])) {
            first_bad = frame;
            bad++;
        }
    }
    fit best = {0};
    for (int step = 2; bad && step / 2 <= MOST_FRAMES_OFF; step++) {
        fit tried = try_lateness(stored, drawn, first_bad, step % 2 ? -(step / 2) : step / 2);
        if (2 * tried.mended < bad || tried.moves == 0)
            continue;
        if (tried.contradicted == 0) {
            gf_causes_add(causes, "timing", NULL, first_bad, "the frames are right, but %s, from frame %d",
                          gf_lateness(tried.late).text, first_bad);
            return;
        }
        if (tried.moves >= MOVES_FOR_A_PARTIAL_CLAIM && tried.contradicted < tried.mended && tried.mended > best.mended)
            best = tried;
    }
    if (best.mended)
        gf_causes_add(causes, "timing", NULL, first_bad, "%d of the %d bad frames are right, but %s", best.mended, bad,
                      gf_lateness(best.late).text);
}
