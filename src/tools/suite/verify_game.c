#include "tools/suite/verify_game.h"

#include "base/words.h"
#include "game/inspect/inspector.h"
#include "render/image/image.h"
#include "verify/game_checks.h"

#include <stdio.h>

bool gf_game_keep_history(gf_source *source)
{
    gf_inspector *inspector = gf_inspector_of(source);
    if (inspector)
        inspector->options.keeps_history = true;
    return inspector != NULL;
}

gf_status gf_read_for_verifier(gf_source *source, int number, gf_frame *out, gf_error *error)
{
    const gf_inspector *inspector = gf_inspector_of(source);
    *out = (gf_frame){.number = number};
    if (!inspector)
        return gf_source_read_list(source, number, &out->list, error);
    GF_TRY(gf_source_read(source, number, out, error));
    return gf_machine_list(*inspector->machine, &out->list, error);
}

/* Past the few that are named, the case has failed for those already. */
static gf_status add_unknown(gf_case_run *run, gf_unknown_tally *tally, gf_unknown_pixels found, gf_error *error)
{
    gf_unknown_pixels *item = tally->items;
    while (item < tally->items + tally->count && strcmp(item->why, found.why) != 0)
        item++;
    if (item == tally->items + GF_MOST_UNKNOWNS_NAMED)
        return GF_OK;
    if (item == tally->items + tally->count) {
        *item = found;
        item->why = gf_arena_string(&run->arena, found.why);
        if (!item->why)
            return gf_fail_memory(error);
        tally->count++;
    }
    item->frames++;
    item->most = gf_max_size(item->most, found.most);
    return GF_OK;
}

/* GL's rules leave room for either, so such pixels are unjudged rather than wrong. */
static gf_status add_coverage(gf_case_run *run, gf_unknown_tally *tally, int frame, const gf_coverage *coverage,
                              gf_error *error)
{
    const gf_coverage_fault faults[] = {coverage->missing, coverage->excess};
    static const char *const whys[] = {"points, short lines or off-screen lines that seem to be missing",
                                       "short lines or off-screen lines that seem too thick"};
    for (size_t i = 0; i < GF_COUNT(faults); i++)
        if (faults[i].pixels)
            GF_TRY(add_unknown(
                run, tally,
                (gf_unknown_pixels){
                    .why = whys[i], .first_frame = frame, .most = faults[i].pixels, .x = faults[i].x, .y = faults[i].y},
                error));
    return GF_OK;
}

static void fail_strokes(const gf_stroke_findings *findings, const gf_frame *frame, gf_image *nearest,
                         gf_verdict *verdict, gf_error *error)
{
    const gf_stroke_faults *faults = findings->gaps.count      ? &findings->gaps
                                     : findings->missing.count ? &findings->missing
                                                               : &findings->excess;
    int x = faults->x, y = faults->y;
    verdict->finding = GF_FINDING_WRONG_PIXELS;
    verdict->bad_pixels = faults->count;
    verdict->worst_x = x;
    verdict->worst_y = y;
    verdict->left = faults->box.left;
    verdict->top = frame->image->height - faults->box.top;
    verdict->width = faults->box.right - faults->box.left;
    verdict->height = faults->box.top - faults->box.bottom;
    if (nearest)
        memcpy(gf_image_at(nearest, x, y), gf_image_at(frame->image, x, y), 3);
    const char *plural = gf_plural((int64_t)faults->count);
    if (findings->gaps.count)
        gf_error_set(error, GF_ERROR_MISMATCH,
                     "%zu pixel%s of a line %s missing, or more than a pixel out of place; the first is at %d,%d",
                     faults->count, plural, faults->count == 1 ? "is" : "are", x, y);
    else if (findings->missing.count)
        gf_error_set(error, GF_ERROR_MISMATCH, "%zu point%s or short line%s %s missing; the first is at %d,%d",
                     faults->count, plural, plural, faults->count == 1 ? "is" : "are", x, y);
    else
        gf_error_set(error, GF_ERROR_MISMATCH, "a line is too thick in %zu place%s; the first is at %d,%d",
                     faults->count, plural, x, y);
}

gf_status gf_game_finish_frame(gf_case_run *run, const gf_frame *frame, const gf_image *picture,
                               const gf_judge_options *options, gf_unknown_tally *tally, gf_verdict *verdict,
                               gf_error *error)
{
    gf_game_findings findings;
    GF_TRY(gf_check_game_frame(frame->list, picture, frame->image, gf_traits_first(options->traits), &findings, error));
    for (int i = 1; tally && i < GF_UNKNOWNS; i++) {
        if (!findings.unknown[i].pixels)
            continue;
        GF_TRY(add_unknown(run, tally,
                           (gf_unknown_pixels){.why = findings.unknown[i].why,
                                               .first_frame = frame->number,
                                               .most = findings.unknown[i].pixels,
                                               .x = -1},
                           error));
        verdict->unjudged_pixels = 0; /* this names their cause, and the verdict cannot */
    }
    if (findings.strokes.gaps.count || findings.strokes.missing.count || findings.strokes.excess.count)
        fail_strokes(&findings.strokes, frame, options->nearest_conformant, verdict, error);
    else if (tally)
        GF_TRY(add_coverage(run, tally, frame->number, &findings.coverage, error));
    return GF_OK;
}

void gf_game_report_unknown(gf_case_run *run, const gf_unknown_tally *tally)
{
    for (const gf_unknown_pixels *item = tally->items; item < tally->items + tally->count; item++) {
        char place[48] = "";
        if (item->x >= 0)
            snprintf(place, sizeof place, "; the first is at %d,%d", item->x, item->y);
        gf_case_run_unjudged(run, item->first_frame,
                             "in %d frame%s, from frame %d, %s%zu pixel%s could not be judged, because of %s%s",
                             item->frames, gf_plural(item->frames), item->first_frame, item->frames > 1 ? "up to " : "",
                             item->most, gf_plural((int64_t)item->most), item->why, place);
    }
}
