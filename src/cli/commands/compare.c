#include "cli/scene_flags.h"
#include "file/json/json_write.h"
#include "oracle/golden/golden.h"
#include "tools/engines/comparison.h"
#include "tools/output/output.h"
#include "tools/output/terminal.h"

#include <inttypes.h>

/* What a run holds. */
typedef struct compare_run {
    gf_scene_spec spec;
    gf_engine_comparison comparison;
    gf_frame_list frames;
    gf_guard guard;
    gf_arena arena;
    gf_buffer text;
} compare_run;

static bool plays_alike(const gf_engine_comparison *comparison)
{
    for (int kind = 0; kind < GF_FINDING_KINDS; kind++)
        if (comparison->findings[kind].found)
            return false;
    return true;
}

static const char *engine_with(const gf_engine_comparison *comparison, gf_rule rule)
{
    return gf_engine_name(comparison->engines[gf_has_rule(gf_engine_rules(comparison->engines[1]), rule)]);
}

static void describe_finding(const gf_engine_comparison *comparison, gf_engine_finding_kind kind, gf_buffer *out)
{
    const gf_engine_finding *finding = &comparison->findings[kind];
    if (kind == GF_LENGTH) {
        gf_buffer_printf(out, "\nIt lasts %d frames under %s, and %d under %s", comparison->lengths[0],
                         gf_engine_name(comparison->engines[0]), comparison->lengths[1],
                         gf_engine_name(comparison->engines[1]));
    } else if (kind == GF_FIRST_STATE) {
        gf_buffer_printf(out, "\nThe trace first differs at frame %d, in \"%s\"%s", finding->frame, finding->key,
                         finding->node[0] ? " of " : "");
        if (finding->node[0])
            gf_json_write_string(out, finding->node);
    } else {
        gf_buffer_printf(out, "\nThe picture %s at frame %d: %" PRId64 " pixels, by up to %d",
                         kind == GF_FIRST_PICTURE ? "first differs" : "differs most", finding->frame,
                         finding->pixels.changed, finding->pixels.largest);
    }
    gf_buffer_add_text(out, finding->blame_count ? "\n" : "\n  No one rule does this alone.\n");
    for (const gf_blame *blame = finding->blames; blame < finding->blames + finding->blame_count; blame++) {
        gf_buffer_printf(out, "  %s", gf_rule_name(blame->rule));
        if (blame->pixels)
            gf_buffer_printf(out, " (%" PRId64 " pixels)", blame->pixels);
        gf_buffer_printf(out, ": in %s, %s\n", engine_with(comparison, blame->rule), gf_rule_summary(blame->rule));
    }
}

static void describe(const gf_engine_comparison *comparison, gf_buffer *out)
{
    gf_buffer_printf(out, "The scene plays %s under %s and %s: the picture differs in %zu of %zu frames\n",
                     plays_alike(comparison) ? "alike" : "differently", gf_engine_name(comparison->engines[0]),
                     gf_engine_name(comparison->engines[1]), comparison->differing, comparison->compared);
    for (gf_engine_finding_kind kind = 0; kind < GF_FINDING_KINDS; kind++)
        if (comparison->findings[kind].found)
            describe_finding(comparison, kind, out);
}

static void write_finding(const gf_engine_comparison *comparison, gf_engine_finding_kind kind, gf_buffer *out)
{
    static const char *const keys[] = {"first_picture", "worst_picture", "first_state", "length"};
    const gf_engine_finding *finding = &comparison->findings[kind];
    gf_buffer_printf(out, ",\"%s\":{", keys[kind]);
    if (kind == GF_LENGTH)
        gf_buffer_printf(out, "\"frames\":[%d,%d]", comparison->lengths[0], comparison->lengths[1]);
    else
        gf_buffer_printf(out, "\"frame\":%d", finding->frame);
    if (kind <= GF_WORST_PICTURE)
        gf_buffer_printf(out, ",\"pixels\":%" PRId64 ",\"largest\":%d", finding->pixels.changed,
                         finding->pixels.largest);
    if (kind == GF_FIRST_STATE) {
        gf_buffer_printf(out, ",\"key\":\"%s\",\"node\":", finding->key);
        gf_json_write_string(out, finding->node[0] ? finding->node : NULL);
    }
    gf_buffer_add_text(out, ",\"rules\":[");
    for (const gf_blame *blame = finding->blames; blame < finding->blames + finding->blame_count; blame++) {
        gf_json_write_comma(out);
        gf_buffer_printf(out, "{\"name\":\"%s\",\"engine\":\"%s\",\"pixels\":%" PRId64 "}", gf_rule_name(blame->rule),
                         engine_with(comparison, blame->rule), blame->pixels);
    }
    gf_buffer_add_text(out, "]}");
}

static void write_json(const gf_engine_comparison *comparison, gf_buffer *out)
{
    gf_buffer_printf(out, "{\"engines\":[\"%s\",\"%s\"],\"alike\":%s,\"frames\":%zu,\"differing_frames\":%zu",
                     gf_engine_name(comparison->engines[0]), gf_engine_name(comparison->engines[1]),
                     plays_alike(comparison) ? "true" : "false", comparison->compared, comparison->differing);
    for (gf_engine_finding_kind kind = 0; kind < GF_FINDING_KINDS; kind++)
        if (comparison->findings[kind].found)
            write_finding(comparison, kind, out);
    gf_buffer_add_text(out, "}\n");
}

static gf_status save_picture(gf_engine_comparison *comparison, int frame, const char *path, gf_error *error)
{
    gf_image *picture = NULL;
    gf_status status = gf_engines_picture(comparison, frame, &picture, error);
    if (status == GF_OK)
        status = gf_image_save_marked(picture, path, NULL, GF_MARK_COMPARISON, error);
    if (status == GF_OK)
        gf_print_note("Wrote %s", path);
    gf_image_destroy(picture);
    return status;
}

static gf_status guard_picture(compare_run *job, int frame, const char *path, bool *is_kept, gf_error *error)
{
    gf_image *picture = NULL;
    if (gf_guard_may_keep(&job->guard, path))
        GF_TRY(gf_engines_picture(&job->comparison, frame, &picture, error));
    *is_kept = picture && gf_guard_keeps(&job->guard, path, picture, NULL);
    gf_image_destroy(picture);
    return *is_kept ? GF_OK : gf_guard_picture(&job->guard, path, GF_MARK_COMPARISON, error);
}

/* A file gets the first frame that differs, or else the first compared; a folder gets the worst one too. */
static gf_status save_pictures(compare_run *job, const char *output, gf_error *error)
{
    const gf_engine_finding *first = &job->comparison.findings[GF_FIRST_PICTURE];
    const gf_engine_finding *worst = &job->comparison.findings[GF_WORST_PICTURE];
    int frames[] = {first->found ? first->frame : job->frames.numbers[0], worst->frame};
    if (gf_picture_format_of(output, NULL)) {
        GF_TRY(gf_guard_named(&job->guard, output, error));
        return save_picture(&job->comparison, frames[0], output, error);
    }
    size_t count = worst->found && frames[1] != frames[0] ? 2 : 1;
    const char *paths[GF_COUNT(frames)];
    bool is_kept[GF_COUNT(frames)];
    for (size_t i = 0; i < count; i++) {
        paths[i] = gf_golden_path(&job->arena, output, frames[i]);
        GF_TRY(paths[i] ? guard_picture(job, frames[i], paths[i], &is_kept[i], error) : gf_fail_memory(error));
    }
    GF_TRY(gf_output_clear(&job->guard, output, GF_MARK_COMPARISON, 0, error));
    for (size_t i = 0; i < count; i++)
        if (!is_kept[i])
            GF_TRY(save_picture(&job->comparison, frames[i], paths[i], error));
    return GF_OK;
}

/* Any other kind of name would become a folder. */
static gf_status check_output(const char *path, gf_error *error)
{
    gf_output_writer output;
    if (!path || (gf_output_choose(path, &output, NULL) == GF_OK &&
                  (output.kind == GF_OUTPUT_FOLDER || output.kind == GF_OUTPUT_STILL)))
        return GF_OK;
    return gf_fail(error, GF_ERROR_ARGUMENT, "-o %s: compare writes a folder, or one .png, .bmp, .tga or .jpg", path);
}

static gf_status read_engines(const gf_arguments *arguments, gf_engine engines[2], gf_error *error)
{
    size_t count;
    const char *const *names = gf_option_all(arguments, "--engine", &count);
    if (count < 1 || count > 2)
        return gf_fail_usage(arguments, error, "give --engine twice, or once to compare with the scene's own");
    for (size_t i = 0; i < count; i++)
        GF_TRY(gf_engine_from_name(names[i], &engines[2 - count + i], error));
    return GF_OK;
}

static gf_status compare(const gf_arguments *arguments, compare_run *job, gf_error *error)
{
    gf_engine_comparison *comparison = &job->comparison;
    gf_renderer_desc renderer;
    const char *output = gf_option_text(arguments, "--output");
    comparison->spec = &job->spec;
    GF_TRY(check_output(output, error));
    GF_TRY(read_engines(arguments, comparison->engines, error));
    GF_TRY(gf_flags_renderer(arguments, &renderer, error));
    GF_TRY(gf_renderer_create(&renderer, &comparison->renderer, error));
    GF_TRY(gf_flags_open_spec(arguments, arguments->operands[0], &job->spec, error));
    GF_TRY(gf_engines_open(comparison, error));
    if (comparison->engines[0] == comparison->engines[1])
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "both engines are %s, so there is nothing to compare; give two that differ",
                       gf_engine_name(comparison->engines[0]));
    GF_TRY(gf_flags_frames(arguments, comparison->sources[0], "all", &job->frames, error));
    GF_TRY(gf_engines_compare(comparison, &job->frames, error));

    (gf_option_given(arguments, "--json") ? write_json : describe)(comparison, &job->text);
    GF_TRY(gf_print_result(&job->text, error));
    if (output) {
        gf_guard_add_source(&job->guard, comparison->sources[0]);
        gf_guard_add_source(&job->guard, comparison->sources[1]);
        gf_flags_guard(arguments, &job->guard);
        GF_TRY(save_pictures(job, output, error));
    }
    return plays_alike(comparison) ? GF_OK : GF_ERROR_MISMATCH;
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    compare_run job = {0};
    gf_error reason = {0};
    /* Mixes of rules that fail on the way leave their own messages, which are not this command's. */
    gf_status status = compare(arguments, &job, &reason);
    if (status != GF_OK && status != GF_ERROR_MISMATCH)
        *error = reason;
    gf_guard_free(&job.guard);
    gf_arena_free(&job.arena);
    gf_frame_list_free(&job.frames);
    gf_engines_close(&job.comparison);
    gf_renderer_destroy(job.comparison.renderer);
    gf_scene_spec_close(&job.spec);
    return status;
}

const gf_command gf_command_compare = {
    .name = "compare",
    .summary = "say what changes between two engines, and by which rules",
    .usage = "SCENE --engine A --engine B [-o FILE.png|DIR]",
    .description =
        "Plays the scene under both engines. For the first frame whose picture differs, the one that differs "
        "most, and the first whose trace differs, it changes one rule at a time and names those that matter. "
        "Exits 1 if anything differs. With one --engine, the other is the scene's own.",
    .example = "goldframe compare PageTurn3D --engine 2.0.2 --engine 3.17 -o upgrade",
    .options =
        (const gf_option[]){
            {"--output", "PATH", "write the two frames and their difference side by side", 'o'},
            {"--json", NULL, "print the findings as JSON", 0},
            {0},
        },
    .shared = GF_FLAGS_ALL,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
