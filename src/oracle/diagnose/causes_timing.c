/* Whether one run of frame hashes is another, moved in time. */
#include "oracle/diagnose/causes.h"

enum {
    MOST_FRAMES_OFF = 240,
    MOVES_FOR_A_PARTIAL_CLAIM = 8 /* a node that blinks matches half the time by chance */
};

typedef struct fit {
    int late;
    int tested;       /* frames that have a stored one to be held against */
    int fixed;        /* bad frames that are right once moved */
    int contradicted; /* frames that are wrong once moved */
    int moves;        /* frames that are right once moved, and differ from the one before: a still fits any delay */
} fit;

/* A delay may begin anywhere, so the test starts at the first bad frame; what shows during the delay is not asked. */
static fit try_lateness(const gf_sum *stored, const gf_sum *drawn, int first_bad, int late)
{
    fit tried = {.late = late};
    for (int frame = first_bad; (size_t)frame < drawn->frame_count; frame++) {
        if (frame - late < 0 || (size_t)(frame - late) >= stored->frame_count)
            continue;
        gf_hash hash = drawn->frames[frame];
        tried.tested++;
        if (!gf_sum_has_frame(stored, frame - late, hash)) {
            tried.contradicted += frame >= first_bad + late;
            continue;
        }
        tried.fixed += !gf_sum_has_frame(stored, frame, hash);
        tried.moves += frame > 0 && !gf_same_hash(hash, drawn->frames[frame - 1]);
    }
    return tried;
}

static void add_lateness(gf_causes *causes, const char *node, fit found, int first_bad, int bad)
{
    gf_buffer text = {0};
    if (node && found.contradicted)
        gf_buffer_printf(&text, "on %d of the %d frames where it differs, ", found.fixed, bad);
    if (node)
        gf_buffer_printf(&text, "node \"%s\" is", node);
    else if (found.contradicted)
        gf_buffer_printf(&text, "%d of the %d bad frames are", found.fixed, bad);
    else
        gf_buffer_add_text(&text, "the frames are");
    gf_buffer_printf(&text, " right, but %s, from frame %d", gf_lateness(found.late).text, first_bad);
    gf_causes_take(causes, "timing", node, first_bad, &text);
}

static void find_lateness(gf_causes *causes, const gf_sum *stored, const gf_sum *drawn, const char *node)
{
    int first_bad = -1, bad = 0;
    for (int frame = (int)drawn->frame_count - 1; frame >= 0; frame--) {
        if (!gf_sum_has_frame(stored, frame, drawn->frames[frame])) {
            first_bad = frame;
            bad++;
        }
    }
    fit best = {0};
    for (int step = 0; bad && step < 2 * MOST_FRAMES_OFF; step++) {
        fit tried = try_lateness(stored, drawn, first_bad, gf_nth_lateness(step));
        /* A long delay leaves so few frames to test that they may fit by chance. */
        if (2 * tried.tested < (int)drawn->frame_count - first_bad || 2 * tried.fixed < bad || tried.moves == 0)
            continue;
        if (tried.contradicted == 0) {
            best = tried;
            break;
        }
        if (tried.moves >= MOVES_FOR_A_PARTIAL_CLAIM && tried.contradicted < tried.fixed && tried.fixed > best.fixed)
            best = tried;
    }
    if (best.fixed)
        add_lateness(causes, node, best, first_bad, bad);
}

/* Makes a sum whose frames' hashes stand for one node's state. */
static bool follow_node(const gf_sum *sum, const char *node, gf_sum *out)
{
    if (gf_sum_set_frame_count(out, sum->frame_count, NULL) != GF_OK)
        return false;
    uint32_t state[GF_ASPECT_LETTERS] = {0};
    for (size_t frame = 0, at = 0; frame < sum->frame_count; frame++) {
        for (; at < sum->note_count && (size_t)sum->notes[at].frame == frame; at++)
            if (sum->notes[at].node && strcmp(sum->notes[at].node, node) == 0)
                state[sum->notes[at].aspect - 'a'] = sum->notes[at].hash;
        out->frames[frame] = gf_hash_bytes(state, sizeof state);
    }
    return true;
}

void gf_causes_from_timing(gf_causes *causes, const gf_sum *stored, const gf_sum *drawn, const char *node)
{
    gf_sum before = {0}, now = {0};
    if (!node)
        find_lateness(causes, stored, drawn, NULL);
    else if (follow_node(stored, node, &before) && follow_node(drawn, node, &now))
        find_lateness(causes, &before, &now, node);
    else
        causes->failed = true;
    gf_sum_free(&before);
    gf_sum_free(&now);
}
