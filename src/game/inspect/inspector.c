#include "game/inspect/inspector.h"

void gf_inspector_warn(gf_inspector *inspector, const char *text)
{
    uint64_t hash = gf_hash_bytes(text, strlen(text)).low, *slot = inspector->warned;
    while (*slot && *slot != hash && slot + 1 < inspector->warned + GF_COUNT(inspector->warned))
        slot++;
    if (*slot == hash || !inspector->warn)
        return;
    *slot = hash;
    gf_error note;
    gf_error_set(&note, GF_ERROR_UNAVAILABLE, "%s", text);
    gf_error_file(&note, inspector->source.path);
    inspector->warn(note.message);
}

static void warn(void *context, const char *text)
{
    gf_inspector_warn(context, text);
}

static void override_uniform(void *context, const gf_glsl_uniform *uniform, uint32_t *words)
{
    gf_uniforms_override(&((gf_inspector *)context)->uniforms, uniform, words);
}

static gf_status on_draw(void *context, const gf_drawn *drawn, gf_error *error)
{
    gf_inspector *self = context;
    if (self->notes && drawn->frame >= 0)
        GF_TRY(gf_draw_notes_add(self->notes, drawn, error));
    if (drawn->program && self->uniforms.override_count)
        GF_TRY(gf_uniforms_learn(&self->uniforms, drawn, error));
    if (drawn->program && self->listing && drawn->frame == self->watched_frame)
        GF_TRY(gf_uniforms_learn(self->listing, drawn, error));
    if (self->history)
        GF_TRY(gf_call_history_add(self->history, gf_machine_pipeline(*self->machine), drawn, error));
    return GF_OK;
}

gf_status gf_inspector_init(gf_inspector *inspector, const gf_source_options *options, const char *noun,
                            gf_error *error)
{
    gf_source_options others = *options;
    others.override_count = 0;
    const char *flag = gf_source_scene_flag(&others);
    if (flag)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s is for scenes, and this is a %s", flag, noun);
    inspector->warn = options->warn;
    inspector->options = (gf_machine_options){
        .isa = options->isa,
        .threads = options->threads,
        .hooks = {inspector, on_draw, options->override_count ? override_uniform : NULL, warn},
    };
    return gf_uniforms_set(&inspector->uniforms, options->overrides, options->override_count, error);
}

void gf_inspector_free(gf_inspector *inspector)
{
    gf_uniforms_free(&inspector->uniforms);
    gf_draw_notes_destroy(inspector->notes);
}

static bool has_used_all(const gf_inspector *self)
{
    return gf_uniforms_require_used(&self->uniforms, NULL) == GF_OK;
}

/* Only a draw tells which uniforms there are. *last is the last frame that was played, or -1 if none had to be. */
static gf_status play_until_used(gf_inspector *self, int first, int *last, const gf_image **image, gf_error *error)
{
    *last = -1;
    for (int frame = first; !has_used_all(self) && frame < self->source.frame_count; frame++)
        GF_TRY(self->play(&self->source, *last = frame, image, error));
    return gf_uniforms_require_used(&self->uniforms, error);
}

gf_status gf_inspector_read(gf_source *source, int number, gf_frame *out, gf_error *error)
{
    gf_inspector *self = (gf_inspector *)source;
    gf_error unwanted;
    error = error ? error : &unwanted;
    int last;
    GF_TRY(play_until_used(self, number, &last, &out->image, error));
    return last == number ? GF_OK : self->play(source, number, &out->image, error);
}

/* A target may have been drawn in a skipped frame, which is played with frame 0. */
static gf_status play_watched(gf_inspector *self, gf_call_history *history, const gf_image **image, gf_error *error)
{
    self->history = history;
    gf_status status = self->play(&self->source, gf_max_int(history->frame, 0), image, error);
    self->history = NULL;
    return status == GF_OK && *self->machine ? gf_pipeline_set_watch(gf_machine_pipeline(*self->machine), NULL, error)
                                             : status;
}

/* The latest read first, and all that it leads to before the next. */
static gf_status follow_reads(gf_inspector *self, const gf_call_history *reader, int *plays_left, gf_buffer *targets,
                              gf_error *error)
{
    gf_status status = GF_OK;
    size_t first = reader->form == GF_HISTORY_TOP && reader->read_count ? reader->read_count - 1 : 0;
    for (size_t i = reader->read_count; i > first && *plays_left > 0 && status == GF_OK; i--) {
        gf_call_history history = {
            .pixel = reader->reads[i - 1], .frame = reader->frame, .form = reader->form, .causes = reader->causes};
        const gf_image *image;
        --*plays_left;
        if ((status = play_watched(self, &history, &image, error)) == GF_OK &&
            (status = gf_call_history_print_target(&history, targets, error)) == GF_OK)
            status = follow_reads(self, &history, plays_left, targets, error);
        gf_call_history_free(&history);
    }
    return status;
}

static gf_status find_history(gf_inspector *self, gf_call_history *history, gf_buffer *targets, gf_buffer *out,
                              gf_error *error)
{
    const gf_image *image;
    const gf_watched_pixel *pixel = &history->pixel;
    GF_TRY(play_until_used(self, history->frame, &(int){0}, &image, error));
    GF_TRY(play_watched(self, history, &image, error));
    if (pixel->x >= image->width || pixel->y >= image->height)
        return gf_fail(error, GF_ERROR_ARGUMENT, "pixel %d,%d is outside the frame, which is %dx%d", pixel->x, pixel->y,
                       image->width, image->height);
    gf_color color;
    memcpy(&color, gf_image_at(image, pixel->x, pixel->y), sizeof color);
    GF_TRY(follow_reads(self, history, &(int){GF_MOST_FOLLOWED}, targets, error));
    return gf_call_history_print(history, color, gf_buffer_text(targets), out, error);
}

static gf_status tell_history(gf_inspector *self, gf_call_history history, gf_buffer *out, gf_error *error)
{
    gf_buffer targets = {0};
    gf_status status = find_history(self, &history, &targets, out, error);
    gf_buffer_free(&targets);
    gf_call_history_free(&history);
    if (status != GF_OK)
        gf_error_file(error, self->source.path);
    return status;
}

gf_status gf_inspector_explain(gf_source *source, int number, int x, int y, bool as_json, gf_buffer *out,
                               gf_error *error)
{
    gf_error unwanted;
    gf_call_history history = {
        .pixel = {.x = x, .y = y}, .frame = number, .form = as_json ? GF_HISTORY_JSON : GF_HISTORY_TEXT};
    return tell_history((gf_inspector *)source, history, out, error ? error : &unwanted);
}

gf_status gf_inspector_locate(gf_source *source, const gf_difference *difference, gf_causes *causes, gf_error *error)
{
    gf_call_history history = {.pixel = {.x = difference->comparison.worst_x, .y = difference->comparison.worst_y},
                               .frame = difference->frame,
                               .form = GF_HISTORY_TOP,
                               .causes = causes};
    gf_buffer text = {0};
    gf_buffer_printf(&text, "in frame %d, the worst pixel was last changed by ", difference->frame);
    gf_error unwanted;
    gf_status status = tell_history((gf_inspector *)source, history, &text, error ? error : &unwanted);
    if (status == GF_OK)
        gf_causes_take(causes, "under", NULL, difference->frame, &text);
    gf_buffer_free(&text);
    return status;
}

gf_inspector *gf_inspector_of(gf_source *source)
{
    return source->type->explain == gf_inspector_explain ? (gf_inspector *)source : NULL;
}

gf_status gf_inspector_list(gf_inspector *inspector, int number, gf_frame *frame, gf_uniforms *out, gf_error *error)
{
    inspector->watched_frame = number;
    inspector->listing = out;
    gf_status status = gf_source_read(&inspector->source, number, frame, error);
    inspector->listing = NULL;
    return status;
}
