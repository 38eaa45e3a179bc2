/* Writing and judging one line of a trace, against doing no more than print and read its numbers with libc. */
#include "cocos/scene/scene.h"
#include "cocos/trace/trace.h"
#include "effect.h"
#include "file/io/file.h"
#include "inputs.h"
#include "oracle/trace/foreign_trace.h"

#include <stdio.h>
#include <stdlib.h>

enum { FRAME = 5, LONGEST_LINE = 1 << 28 };

typedef struct job {
    gf_scene *scene;
    char path[BENCH_PATH_BYTES];
    gf_buffer line;
    gf_arena arena, kept;
    gf_json tree;
} job;

static gf_status write_line(void *context, int round, gf_error *error)
{
    (void)round;
    job *self = context;
    gf_buffer_truncate(&self->line, 0);
    return gf_trace_line(&self->line, gf_scene_stage(self->scene), FRAME, error);
}

static gf_status judge_line(void *context, int round, gf_error *error)
{
    (void)round;
    job *self = context;
    gf_json ours;
    gf_foreign_trace *trace;
    gf_arena_reset(&self->arena);
    GF_TRY(gf_trace_tree(&self->arena, gf_scene_stage(self->scene), &ours, error));
    GF_TRY(gf_foreign_trace_open(self->path, LONGEST_LINE, &trace, error));
    gf_status status = gf_foreign_trace_judge(trace, &ours, GF_DEFAULT_TRACE_TOLERANCE, &(gf_trace_fault){0}, error);
    gf_foreign_trace_close(trace);
    return status;
}

/* Gives how many numbers did not read back. */
static size_t use_libc(const gf_json *value, bool reads)
{
    size_t wrong = 0;
    if (value->type == GF_JSON_NUMBER) {
        char text[32];
        int whole = (int)value->number;
        int length = whole == value->number ? snprintf(text, sizeof text, "%d", whole)
                                            : snprintf(text, sizeof text, "%.9g", value->number);
        return length < 1 || (reads && strtof(text, NULL) != value->as_float);
    }
    for (size_t i = 0, count = gf_json_count(value); i < count; i++)
        wrong += use_libc(value->type == GF_JSON_ARRAY ? &value->items[i] : &value->members[i].value, reads);
    return wrong;
}

static gf_status print_numbers(void *context, int round, gf_error *error)
{
    (void)round;
    return use_libc(&((job *)context)->tree, false) ? gf_fail(error, GF_ERROR_IO, "printf failed") : GF_OK;
}

static gf_status print_and_read_numbers(void *context, int round, gf_error *error)
{
    (void)round;
    return use_libc(&((job *)context)->tree, true) ? gf_fail(error, GF_ERROR_IO, "strtof misread") : GF_OK;
}

static gf_status race(bench *run, const char *what, const char *folder, job *self, gf_error *error)
{
    char writing[96], judging[96];
    snprintf(writing, sizeof writing, "trace: writing %s", what);
    snprintf(judging, sizeof judging, "trace: judging %s", what);
    if (!bench_wants(run, writing) && !bench_wants(run, judging))
        return GF_OK;
    GF_TRY(bench_write_inputs(run, error));
    snprintf(self->path, sizeof self->path, "%s/inputs/%s", run->folder, folder);
    GF_TRY(gf_scene_load(self->path, NULL, &self->scene, error));
    GF_TRY(gf_scene_seek(self->scene, FRAME, error));
    GF_TRY(gf_trace_tree(&self->kept, gf_scene_stage(self->scene), &self->tree, error));
    GF_TRY(write_line(self, 0, error));
    snprintf(self->path, sizeof self->path, "%s/inputs/line.jsonl", run->folder);
    GF_TRY(gf_file_write(self->path, self->line.data, self->line.size, error));
    GF_TRY(bench_race(run,
                      &(bench_row){writing,
                                   "printf",
                                   {write_line, self, NULL},
                                   {print_numbers, self, NULL},
                                   .target = 4,
                                   .whole_target = true},
                      error));
    return bench_race(run,
                      &(bench_row){judging,
                                   "printf and strtof",
                                   {judge_line, self, NULL},
                                   {print_and_read_numbers, self, NULL},
                                   .target = 4,
                                   .whole_target = true},
                      error);
}

gf_status bench_rows_traces(bench *run, gf_error *error)
{
    static const char *const subjects[][2] = {{"a 64x48 grid", "grid"}, {"the large tube", "bending"}};
    for (size_t i = 0; i < GF_COUNT(subjects); i++) {
        job self = {0};
        gf_status status = race(run, subjects[i][0], subjects[i][1], &self, error);
        gf_scene_destroy(self.scene);
        gf_buffer_free(&self.line);
        gf_arena_free(&self.arena);
        gf_arena_free(&self.kept);
        GF_TRY(status);
    }
    return GF_OK;
}
