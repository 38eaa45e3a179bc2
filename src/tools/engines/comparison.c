#include "tools/engines/comparison.h"

#include "cocos/scene/source.h"
#include "render/image/image.h"
#include "tools/engines/states.h"
#include "tools/output/canvas.h"
#include "tools/output/terminal.h"

#include <stdlib.h>

enum { VARIANT = 4 }; /* its place among the pictures */

static gf_status load(const gf_engine_comparison *comparison, int side, gf_rules toggled, bool full_length,
                      gf_source **out, gf_error *error)
{
    const int *lengths = comparison->lengths;
    char frames[32];
    snprintf(frames, sizeof frames, "/frames=%d", lengths[0] > lengths[1] ? lengths[0] : lengths[1]);
    gf_variation variation = {&(const char *){frames}, full_length ? 1 : 0, {.toggled_rules = toggled}};
    gf_scene_spec spec = *comparison->spec;
    spec.options.engine = comparison->engines[side];
    spec.sibling = gf_source_scene(comparison->sources[comparison->sources[side] ? side : 0]);
    gf_scene *scene;
    *out = NULL;
    GF_TRY(gf_scene_spec_load(&spec, &variation, &scene, error));
    return gf_scene_source_create(scene, out, error);
}

static gf_stage *stage_of(const gf_source *source)
{
    return gf_scene_stage(gf_source_scene(source));
}

static gf_status under_engine(gf_status status, const gf_engine_comparison *comparison, int side, gf_error *error)
{
    if (status != GF_OK)
        gf_error_nest(error, "under %s", gf_engine_name(comparison->engines[side]));
    return status;
}

gf_status gf_engines_open(gf_engine_comparison *comparison, gf_error *error)
{
    for (int side = 0; side < 2; side++) {
        GF_TRY(
            under_engine(load(comparison, side, 0, false, &comparison->sources[side], error), comparison, side, error));
        comparison->lengths[side] = comparison->sources[side]->frame_count;
        comparison->engines[side] = gf_scene_desc(gf_source_scene(comparison->sources[side])).engine;
    }
    if (comparison->lengths[0] != comparison->lengths[1]) {
        int shorter = comparison->lengths[0] > comparison->lengths[1];
        gf_source *longer;
        GF_TRY(load(comparison, shorter, 0, true, &longer, error));
        gf_source_close(comparison->sources[shorter]);
        comparison->sources[shorter] = longer;
    }
    const gf_source *first = comparison->sources[0];
    for (size_t i = 0; i < GF_COUNT(comparison->pictures); i++)
        GF_TRY(gf_image_create_unset(first->width, first->height, &comparison->pictures[i], error));
    return GF_OK;
}

void gf_engines_close(gf_engine_comparison *comparison)
{
    for (size_t i = 0; i < GF_COUNT(comparison->pictures); i++)
        gf_image_destroy(comparison->pictures[i]);
    for (int side = 0; side < 2; side++)
        gf_source_close(comparison->sources[side]);
}

static gf_status draw(const gf_engine_comparison *comparison, gf_source *source, int frame, int picture,
                      gf_error *error)
{
    const gf_draw_list *list;
    GF_TRY(gf_source_read_list(source, frame, &list, error));
    return gf_renderer_draw(comparison->renderer, list, comparison->pictures[picture], error);
}

static gf_status draw_both(const gf_engine_comparison *comparison, int frame, int first_picture, gf_error *error)
{
    for (int side = 0; side < 2; side++)
        GF_TRY(under_engine(draw(comparison, comparison->sources[side], frame, first_picture + side, error), comparison,
                            side, error));
    return GF_OK;
}

static gf_status compare_frame(gf_engine_comparison *comparison, int frame, gf_error *error)
{
    GF_TRY(draw_both(comparison, frame, 0, error));
    comparison->compared++;
    gf_comparison pixels = gf_compare(comparison->pictures[0], comparison->pictures[1], (gf_compare_limits){0});
    gf_engine_finding *first = &comparison->findings[GF_FIRST_PICTURE],
                      *worst = &comparison->findings[GF_WORST_PICTURE];
    if (!pixels.matches && comparison->differing++ == 0)
        *first = (gf_engine_finding){.found = true, .frame = frame, .pixels = pixels};
    else if (pixels.changed > first->pixels.changed && pixels.changed > worst->pixels.changed)
        *worst = (gf_engine_finding){.found = true, .frame = frame, .pixels = pixels};

    gf_engine_finding *state = &comparison->findings[GF_FIRST_STATE];
    if (state->found)
        return GF_OK;
    gf_state_difference difference =
        gf_stages_differ(stage_of(comparison->sources[0]), stage_of(comparison->sources[1]));
    *state = (gf_engine_finding){.found = difference.key != NULL, .frame = frame, .key = difference.key};
    snprintf(state->node, sizeof state->node, "%s", difference.node ? difference.node : "");
    return GF_OK;
}

/* How much that side's answer changes in `variant`: pixels for a picture, and otherwise 1 or 0. */
static gf_status measure(const gf_engine_comparison *comparison, gf_engine_finding_kind kind, int side,
                         gf_source *variant, int64_t *change, gf_error *error)
{
    int frame = comparison->findings[kind].frame;
    if (kind == GF_LENGTH) {
        *change = variant->frame_count != comparison->lengths[side];
    } else if (kind == GF_FIRST_STATE) {
        GF_TRY(gf_scene_seek(gf_source_scene(variant), frame, error));
        *change = gf_stages_differ(stage_of(comparison->sources[side]), stage_of(variant)).key != NULL;
    } else {
        GF_TRY(draw(comparison, variant, frame, VARIANT, error));
        *change = gf_compare(comparison->pictures[2 * (int)kind + side], comparison->pictures[VARIANT],
                             (gf_compare_limits){0})
                      .changed;
    }
    return GF_OK;
}

/* A mix of rules that no engine has may refuse the scene; that shows nothing either way. */
static gf_status unless_refused(gf_status status)
{
    return status == GF_ERROR_ARGUMENT ? GF_OK : status;
}

/* Loading is most of the cost, so one variant plays on through the frames of all these findings. */
static gf_status try_rule(gf_engine_comparison *comparison, const gf_engine_finding_kind *kinds, size_t count,
                          gf_rule rule, gf_error *error)
{
    int64_t changes[GF_FINDING_KINDS][2] = {0};
    for (int side = 0; side < 2 && count; side++) {
        gf_source *variant;
        gf_status status =
            unless_refused(load(comparison, side, gf_rule_bit(rule), kinds[0] != GF_LENGTH, &variant, error));
        for (size_t i = 0; i < count && variant && status == GF_OK; i++)
            status = unless_refused(measure(comparison, kinds[i], side, variant, &changes[i][side], error));
        gf_source_close(variant);
        GF_TRY(status);
    }
    for (size_t i = 0; i < count; i++) {
        gf_engine_finding *finding = &comparison->findings[kinds[i]];
        int64_t most = changes[i][changes[i][1] > changes[i][0]];
        if (most > 0)
            finding->blames[finding->blame_count++] = (gf_blame){rule, kinds[i] <= GF_WORST_PICTURE ? most : 0};
    }
    return GF_OK;
}

static int by_pixels(const void *a, const void *b)
{
    const gf_blame *first = a, *second = b;
    if (first->pixels != second->pixels)
        return first->pixels < second->pixels ? 1 : -1;
    return (int)first->rule - (int)second->rule;
}

/* Lists the findings that have a frame, earliest first, and puts each engine's answer to them in place. */
static gf_status prepare_findings(const gf_engine_comparison *comparison, gf_engine_finding_kind *kinds, size_t *count,
                                  gf_error *error)
{
    const gf_engine_finding *findings = comparison->findings;
    for (gf_engine_finding_kind kind = 0; kind <= GF_FIRST_STATE; kind++) {
        if (!findings[kind].found)
            continue;
        size_t at = (*count)++;
        for (; at > 0 && findings[kinds[at - 1]].frame > findings[kind].frame; at--)
            kinds[at] = kinds[at - 1];
        kinds[at] = kind;
        if (kind != GF_FIRST_STATE)
            GF_TRY(draw_both(comparison, findings[kind].frame, 2 * (int)kind, error));
        for (int side = 0; side < 2 && kind == GF_FIRST_STATE; side++)
            GF_TRY(gf_scene_seek(gf_source_scene(comparison->sources[side]), findings[kind].frame, error));
    }
    return GF_OK;
}

static gf_status compare_and_blame(gf_engine_comparison *comparison, const gf_frame_list *frames, gf_progress *progress,
                                   gf_error *error)
{
    for (size_t i = 0; i < frames->count; i++) {
        GF_TRY(compare_frame(comparison, frames->numbers[i], error));
        gf_progress_advance(progress, 1);
    }
    gf_engine_finding *findings = comparison->findings;
    findings[GF_LENGTH].found = comparison->lengths[0] != comparison->lengths[1];
    gf_engine_finding_kind kinds[GF_FINDING_KINDS];
    size_t count = 0;
    GF_TRY(prepare_findings(comparison, kinds, &count, error));
    gf_rules apart = gf_engine_rules(comparison->engines[0]) ^ gf_engine_rules(comparison->engines[1]);
    for (gf_rule rule = 0; rule < GF_RULE_COUNT; rule++) {
        if (gf_has_rule(apart, rule))
            GF_TRY(try_rule(comparison, kinds, count, rule, error));
        if (gf_has_rule(apart, rule) && findings[GF_LENGTH].found)
            GF_TRY(try_rule(comparison, &(gf_engine_finding_kind){GF_LENGTH}, 1, rule, error));
        gf_progress_advance(progress, 1);
    }
    for (int kind = 0; kind < GF_FINDING_KINDS; kind++)
        qsort(findings[kind].blames, findings[kind].blame_count, sizeof(gf_blame), by_pixels);
    return GF_OK;
}

gf_status gf_engines_compare(gf_engine_comparison *comparison, const gf_frame_list *frames, gf_error *error)
{
    gf_progress progress;
    gf_progress_begin(&progress, "comparing", frames->count + GF_RULE_COUNT);
    gf_status status = compare_and_blame(comparison, frames, &progress, error);
    gf_progress_end(&progress);
    return status;
}

static gf_status lay_out(const gf_engine_comparison *comparison, int frame, const gf_image *difference, gf_image **out,
                         gf_error *error)
{
    enum { GAP = 8, WIDEST_PANEL = 2048 };
    int shrink = gf_shrunk(gf_image_width(difference), WIDEST_PANEL);
    int width = gf_shrunk(gf_image_width(difference), shrink), height = gf_shrunk(gf_image_height(difference), shrink);
    int scale = width >= 400 ? 2 : 1, top = 2 * GAP + scale * GF_TEXT_HEIGHT;
    GF_TRY(gf_image_create(3 * (width + GAP) + GAP, top + height + GAP, out, error));
    gf_canvas_fill(*out, 0, 0, gf_image_width(*out), gf_image_height(*out), (gf_color){38, 40, 46, 255});
    for (int panel = 0; panel < 3; panel++) {
        char label[64];
        if (panel < 2)
            snprintf(label, sizeof label, "%s", gf_engine_name(comparison->engines[panel]));
        else
            snprintf(label, sizeof label, "difference, frame %d", frame);
        int left = GAP + panel * (width + GAP);
        gf_canvas_text(*out, left, GAP, label, scale, (gf_color){235, 235, 235, 255});
        gf_canvas_paste(*out, left, top, panel < 2 ? comparison->pictures[panel] : difference, shrink);
    }
    return GF_OK;
}

gf_status gf_engines_picture(gf_engine_comparison *comparison, int frame, gf_image **out, gf_error *error)
{
    gf_image *difference;
    GF_TRY(draw_both(comparison, frame, 0, error));
    GF_TRY(gf_difference_picture(comparison->pictures[0], comparison->pictures[1], (gf_compare_limits){0}, &difference,
                                 error));
    gf_status status = lay_out(comparison, frame, difference, out, error);
    gf_image_destroy(difference);
    return status;
}
