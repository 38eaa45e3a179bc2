#include "cli/scene_flags.h"
#include "format/file.h"
#include "format/json_write.h"
#include "tools/engines/comparison.h"
#include "tools/output.h"
#include "tools/terminal.h"

#include <inttypes.h>

static bool plays_alike(const gf_engine_comparison *comparison)
{
    for (int question = 0; question < GF_ENGINE_QUESTIONS; question++)
        if (comparison->findings[question].found)
            return false;
    return true;
}

static const char *engine_with(const gf_engine_comparison *comparison, gf_rule rule)
{
    return gf_engine_name(comparison->engines[gf_holds(gf_engine_rules(comparison->engines[1]), rule)]);
}

static void describe_finding(const gf_engine_comparison *comparison, gf_engine_question question, gf_buffer *out)
{
    const gf_engine_finding *finding = &comparison->findings[question];
    if (question == GF_LENGTH) {
        gf_buffer_printf(out, "\nIt lasts %d frames under %s, and %d under %s", comparison->lengths[0],
                         gf_engine_name(comparison->engines[0]), comparison->lengths[1],
                         gf_engine_name(comparison->engines[1]));
    } else if (question == GF_FIRST_STATE) {
        gf_buffer_printf(out, "\nThe trace first differs at frame %d, in \"%s\"%s", finding->frame, finding->key,
                         finding->node[0] ? " of " : "");
        if (finding->node[0])
            gf_json_write_string(out, finding->node);
    } else {
        gf_buffer_printf(out, "\nThe picture %s at frame %d: %" PRId64 " pixels, by up to %d",
                         question == GF_FIRST_PICTURE ? "first differs" : "differs most", finding->frame,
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
    for (gf_engine_question question = 0; question < GF_ENGINE_QUESTIONS; question++)
        if (comparison->findings[question].found)
            describe_finding(comparison, question, out);
}

static void write_finding(const gf_engine_comparison *comparison, gf_engine_question question, gf_buffer *out)
{
    static const char *const keys[] = {"first_picture", "worst_picture", "first_state", "length"};
    const gf_engine_finding *finding = &comparison->findings[question];
    gf_buffer_printf(out, ",\"%s\":{", keys[question]);
    if (question == GF_LENGTH)
        gf_buffer_printf(out, "\"frames\":[%d,%d]", comparison->lengths[0], comparison->lengths[1]);
    else
        gf_buffer_printf(out, "\"frame\":%d", finding->frame);
    if (question <= GF_WORST_PICTURE)
        gf_buffer_printf(out, ",\"pixels\":%" PRId64 ",\"largest\":%d", finding->pixels.changed,
                         finding->pixels.largest);
    if (question == GF_FIRST_STATE) {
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
    for (gf_engine_question question = 0; question < GF_ENGINE_QUESTIONS; question++)
        if (comparison->findings[question].found)
            write_finding(comparison, question, out);
    gf_buffer_add_text(out, "}\n");
}

static gf_status save_picture(gf_engine_comparison *comparison, int frame, const char *output, gf_error *error)
{
    gf_buffer path = {0};
    gf_buffer_add_text(&path, output);
    if (!gf_picture_format_of(output, NULL))
        gf_buffer_printf(&path, "/%04d.png", frame);
    gf_image *picture = NULL;
    gf_status status = gf_buffer_status(&path, error);
    if (status == GF_OK)
        status = gf_output_check_spares(comparison->scenes[0], path.data, error);
    if (status == GF_OK)
        status = gf_engines_picture(comparison, frame, &picture, error);
    if (status == GF_OK)
        status = gf_folder_make_for(path.data, error);
    if (status == GF_OK)
        status = gf_image_save(picture, path.data, NULL, error);
    if (status == GF_OK)
        gf_print_note("Wrote %s", path.data);
    gf_image_destroy(picture);
    gf_buffer_free(&path);
    return status;
}

/* A file gets the first frame that differs, or else the first compared; a folder gets the worst one too. */
static gf_status save_pictures(gf_engine_comparison *comparison, int first_frame, const char *output, gf_error *error)
{
    const gf_engine_finding *first = &comparison->findings[GF_FIRST_PICTURE];
    const gf_engine_finding *worst = &comparison->findings[GF_WORST_PICTURE];
    GF_TRY(save_picture(comparison, first->found ? first->frame : first_frame, output, error));
    return worst->found && !gf_picture_format_of(output, NULL) ? save_picture(comparison, worst->frame, output, error)
                                                               : GF_OK;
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

/* What a run holds. */
typedef struct held {
    gf_source source;
    gf_engine_comparison comparison;
    gf_frame_list frames;
    gf_buffer text;
} held;

static gf_status compare(const gf_arguments *arguments, held *own, gf_error *error)
{
    gf_engine_comparison *comparison = &own->comparison;
    gf_renderer_desc renderer;
    comparison->source = &own->source;
    GF_TRY(read_engines(arguments, comparison->engines, error));
    GF_TRY(gf_flags_renderer(arguments, &renderer, error));
    GF_TRY(gf_renderer_create(&renderer, &comparison->renderer, error));
    GF_TRY(gf_flags_open_source(arguments, arguments->operands[0], &own->source, error));
    GF_TRY(gf_engines_open(comparison, error));
    GF_TRY(gf_flags_frames(arguments, comparison->scenes[0], "all", &own->frames, error));
    GF_TRY(gf_engines_compare(comparison, &own->frames, error));

    (gf_option_given(arguments, "--json") ? write_json : describe)(comparison, &own->text);
    GF_TRY(gf_buffer_status(&own->text, error));
    GF_TRY(gf_write_stdout(own->text.data, own->text.size, error));
    const char *output = gf_option_text(arguments, "--output");
    if (output)
        GF_TRY(save_pictures(comparison, own->frames.numbers[0], output, error));
    return plays_alike(comparison) ? GF_OK : GF_ERROR_MISMATCH;
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    held own = {0};
    gf_error reason = {0};
    /* Trials that fail on the way leave their own messages, which are not this command's. */
    gf_status status = compare(arguments, &own, &reason);
    if (status != GF_OK && status != GF_ERROR_MISMATCH)
        *error = reason;
    gf_buffer_free(&own.text);
    gf_frame_list_free(&own.frames);
    gf_engines_close(&own.comparison);
    gf_renderer_destroy(own.comparison.renderer);
    gf_source_close(&own.source);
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
