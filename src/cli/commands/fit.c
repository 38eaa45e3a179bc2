#include "base/limits.h"
#include "base/words.h"
#include "cli/scene_flags.h"
#include "cocos/scene/source.h"
#include "file/io/file.h"
#include "file/io/number.h"
#include "file/io/shell.h"
#include "file/json/json_write.h"
#include "tools/fit/search.h"
#include "tools/open/open.h"

#define USUAL_MAX_ERROR 1.0
#define MOST_FAR_SHARE 0.002 /* a small effect can be all wrong, and still add little to the mean */

enum { USUAL_TRIES = 4000, MOST_TRIES = 100000, SEARCHED_FRAMES = 4 };

typedef struct fitting {
    const gf_arguments *arguments;
    gf_arena arena;
    gf_scene_spec spec;
    gf_source *source; /* the scene with its own values */
    gf_recording recording;
    gf_recorded_frame searched[SEARCHED_FRAMES];
    gf_unknowns unknowns;
    gf_trials trials;
    gf_fit fit;
    gf_residual residual;
    gf_buffer report;
} fitting;

static gf_status open_scene(fitting *self, gf_error *error)
{
    gf_scene *scene;
    const char *name = self->arguments->operands[0];
    if (gf_source_opener_for(name) != gf_scene_source_open)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s: fit needs a scene, not a game", name);
    GF_TRY(gf_flags_open_spec(self->arguments, name, &self->spec, error));
    GF_TRY(gf_scene_spec_load(&self->spec, NULL, &scene, error));
    GF_TRY(gf_scene_source_create(scene, &self->source, error));
    self->spec.sibling = scene;
    return GF_OK;
}

static gf_status keep_chosen_frames(fitting *self, gf_error *error)
{
    gf_recording *recording = &self->recording;
    gf_source as_long = *self->source; /* the values that are sought may make the scene longer */
    int last = recording->frames[recording->count - 1].frame;
    if (last >= GF_MAX_FRAMES)
        return gf_fail(error, GF_ERROR_LIMIT, "%s is named as frame %d; a scene has at most %d",
                       recording->frames[recording->count - 1].path, last, GF_MAX_FRAMES);
    as_long.frame_count = last < as_long.frame_count ? as_long.frame_count : last + 1;
    gf_frame_list chosen;
    GF_TRY(gf_flags_frames(self->arguments, &as_long, "all", &chosen, error));
    size_t count = 0;
    for (size_t i = 0; i < recording->count; i++)
        if (chosen.chosen[recording->frames[i].frame])
            recording->frames[count++] = recording->frames[i];
    recording->count = count;
    size_t found = 0;
    while (found < count && recording->frames[found].frame == chosen.numbers[found])
        found++;
    gf_status status = GF_OK;
    if (found < chosen.count && gf_option_given(self->arguments, "--frames"))
        status = gf_fail(error, GF_ERROR_ARGUMENT, "%s has no picture of frame %d, which --frames names",
                         self->arguments->operands[1], chosen.numbers[found]);
    gf_frame_list_free(&chosen);
    return status;
}

static gf_status find_frames(fitting *self, gf_error *error)
{
    const char *folder = self->arguments->operands[1];
    if (gf_file_kind_of(folder) != GF_FILE_FOLDER)
        return gf_fail(error, GF_ERROR_IO, "%s is not a folder of frames; " GF_WHAT_A_FRAME_IS, folder);
    const char *own = gf_path_folder(&self->arena, self->source->path);
    bool has_goldens = own && gf_file_is_same(own, folder); /* which check would refuse to judge */
    GF_TRY(gf_recording_find(folder, has_goldens ? NULL : self->source, NULL, &self->recording, error));
    gf_recording *recording = &self->recording;
    size_t count = 0;
    for (size_t i = 0; i < recording->count; i++)
        if (!gf_source_reads_file(self->source, recording->frames[i].path))
            recording->frames[count++] = recording->frames[i];
    recording->count = count;
    for (size_t i = 0; i < recording->unusable_count; i++) {
        const char *warning = gf_arena_printf(&self->arena, "%s is left out: %s", recording->unusable[i].path,
                                              recording->unusable[i].reason);
        gf_print_warning(warning ? warning : recording->unusable[i].path);
    }
    if (!count)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s has no frames; " GF_WHAT_A_FRAME_IS, folder);
    return keep_chosen_frames(self, error);
}

/* Of many frames a few are enough. They are unevenly spaced, so that no wave has the same phase in all. */
static size_t choose_searched(fitting *self)
{
    static const double places[SEARCHED_FRAMES] = {0.13, 0.37, 0.59, 0.86};
    const gf_recording *recording = &self->recording;
    if (recording->count <= 2 * SEARCHED_FRAMES || gf_option_given(self->arguments, "--frames"))
        return 0;
    for (size_t i = 0; i < SEARCHED_FRAMES; i++)
        self->searched[i] = recording->frames[(size_t)(places[i] * (double)recording->count)];
    return SEARCHED_FRAMES;
}

static gf_status search(fitting *self, int most_tries, gf_error *error)
{
    const gf_recording *recording = &self->recording;
    gf_renderer_desc renderer;
    GF_TRY(gf_flags_renderer(self->arguments, &renderer, error));
    gf_progress progress;
    self->trials = (gf_trials){.spec = &self->spec,
                               .unknowns = &self->unknowns,
                               .width = self->source->width,
                               .height = self->source->height,
                               .progress = &progress};
    size_t few = choose_searched(self);
    GF_TRY(gf_trials_open(&self->trials, few ? self->searched : recording->frames, few ? few : recording->count,
                          renderer, error));
    gf_progress_begin(&progress, "fitting", (size_t)most_tries);
    gf_status status = gf_fit_search(&self->trials, (size_t)most_tries, &self->fit, error);
    gf_progress_end(&progress);
    self->trials.progress = NULL;
    GF_TRY(status);
    return gf_trials_measure(&self->trials, self->fit.values, recording->frames, recording->count, &self->residual,
                             error);
}

static bool is_ambiguous(const fitting *self, const gf_varied_key *key)
{
    return memchr(self->fit.is_ambiguous + key->first, true, key->count) != NULL;
}

static bool is_at_an_end(const fitting *self, const gf_varied_key *key)
{
    for (size_t i = key->first; i < key->first + key->count && !key->is_bool; i++) {
        const gf_unknown *unknown = &self->unknowns.items[i];
        float value = (float)self->fit.values[i];
        if (unknown->low < unknown->high && (value <= (float)unknown->low || value >= (float)unknown->high))
            return true;
    }
    return false;
}

static void write_json(fitting *self, bool fits)
{
    gf_buffer *out = &self->report;
    const gf_varied_key *keys = self->unknowns.keys, *end = keys + self->unknowns.key_count;
    gf_buffer_add_text(out, "{\"version\":1,\"values\":{");
    for (const gf_varied_key *key = keys; key < end; key++) {
        gf_json_write_key(out, key->name);
        gf_varied_key_write(key, self->fit.values, out);
    }
    gf_buffer_printf(out, "},\"fits\":%s,\"ambiguous\":[", fits ? "true" : "false");
    for (const gf_varied_key *key = keys; key < end; key++) {
        if (is_ambiguous(self, key))
            gf_json_write_text_item(out, key->name);
    }
    gf_buffer_add_text(out, "]");
    gf_json_write_number_member(out, "mean_error", self->residual.mean_error);
    gf_json_write_number_member(out, "far_share", self->residual.far_share);
    gf_json_write_number_member(out, "frames", (double)self->recording.count);
    gf_json_write_number_member(out, "tries", (double)self->fit.tries);
    gf_buffer_add_text(out, "}\n");
}

static void write_text(fitting *self)
{
    gf_buffer *out = &self->report;
    const gf_varied_key *keys = self->unknowns.keys, *end = keys + self->unknowns.key_count;
    for (const gf_varied_key *key = keys; key < end; key++) {
        const char *override = gf_varied_key_override(&self->arena, key, self->fit.values);
        out->failed |= !override;
        gf_shell_add_option(out, "--set", override ? override : "");
    }
    gf_buffer_printf(out, "\nmean error: %s levels of 255, in %zu frame%s, after %zu tries\n",
                     gf_fixed_text(self->residual.mean_error, 4).text, self->recording.count,
                     gf_plural((int64_t)self->recording.count), self->fit.tries);
    for (const gf_varied_key *key = keys; key < end; key++)
        if (is_ambiguous(self, key))
            gf_buffer_printf(out, "these frames do not settle %s: another value fits them as well\n", key->name);
}

static gf_status fail_badly(const fitting *self, gf_error *error)
{
    const gf_varied_key *key = self->unknowns.keys, *end = key + self->unknowns.key_count;
    while (key < end && !is_at_an_end(self, key))
        key++;
    return gf_fail(error, GF_ERROR_MISMATCH,
                   "these values fit badly: the mean error is %s, and %s%% of the pixels are over %d levels off; %s%s",
                   gf_fixed_text(self->residual.mean_error, 2).text,
                   gf_fixed_text(100 * self->residual.far_share, 2).text, GF_FAR_LEVELS, key < end ? key->name : "",
                   key < end ? " is at an end of its range, so widen that"
                             : "vary other keys, narrow the ranges, or allow more --tries");
}

static gf_status run_fitting(fitting *self, gf_error *error)
{
    const gf_arguments *arguments = self->arguments;
    int most_tries = USUAL_TRIES;
    double max_error = USUAL_MAX_ERROR;
    size_t count;
    const char *const *ranges = gf_option_all(arguments, "--vary", &count);
    if (!count)
        return gf_fail_usage(arguments, error, "--vary must say what to find");
    GF_TRY(gf_option_int(arguments, "--tries", 1, MOST_TRIES, &most_tries, error));
    GF_TRY(gf_option_number(arguments, "--max-error", 0, 255, &max_error, error));
    GF_TRY(open_scene(self, error));
    for (size_t i = 0; i < count; i++)
        GF_TRY(gf_unknowns_add(&self->unknowns, &self->arena, &self->spec, ranges[i], error));
    GF_TRY(find_frames(self, error));
    GF_TRY(search(self, most_tries, error));

    bool fits = self->residual.mean_error <= max_error &&
                (self->residual.far_share <= MOST_FAR_SHARE || gf_option_given(arguments, "--max-error"));
    if (gf_option_given(arguments, "--json"))
        write_json(self, fits);
    else
        write_text(self);
    GF_TRY(gf_print_result(&self->report, error));
    return fits ? GF_OK : fail_badly(self, error);
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    fitting self = {.arguments = arguments};
    gf_status status = run_fitting(&self, error);
    gf_trials_close(&self.trials);
    gf_recording_free(&self.recording);
    gf_scene_spec_close(&self.spec);
    gf_source_close(self.source);
    gf_arena_free(&self.arena);
    return status;
}

static const gf_option options[] = {
    {"--vary", "KEY=FROM:TO",
     "a value to find, and where it lies; KEY as for --set; FROM and TO may be lists; may be repeated", 0},
    {"--max-error", "LEVELS",
     "the mean error, of 255, above which the values fit badly (default: 1, with few pixels far off)", 0},
    {"--tries", "N", "about how many sets of values to draw, unless one fits sooner (default: 4000)", 0},
    {"--json", NULL, "print the values and the error as JSON", 0},
    {0},
};

const gf_command gf_command_fit = {
    .name = "fit",
    .summary = "find the values that give some frames",
    .usage = "SCENE DIR --vary KEY=FROM:TO... [OPTIONS]",
    .description = "DIR holds pictures that are named by their frame, such as 0045.png: captures of an old build, or a "
                   "mock-up. Prints the values as --set flags, and then the error that remains. Exits with 1 if they "
                   "fit badly. The same frames always give the same values.",
    .example = "goldframe fit Waves3D shots --vary amplitude=0:80 --vary waves=1:10\n"
               "goldframe fit Ripple3D shots --image mine.png --vary 'position=[0,0]:[480,320]' --vary radius=50:400",
    .options = options,
    .shared = GF_FLAG_FRAMES | GF_FLAG_THREADS | GF_FLAG_ISA | GF_FLAGS_SCENE,
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
