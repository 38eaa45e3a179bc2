/* Times a scene's update, draw and encode apart. */
#include "tools/bench/bench.h"

#include "file/codec/picture.h"
#include "render/draw/list.h"
#include "tools/output/terminal.h"

/* A frame must be drawn again to be encoded, so a few, spread evenly, stand for all. */
enum { MOST_ENCODED = 5 };

typedef struct timed_scene {
    gf_scene *scene;
    const int *frames;
    size_t frame_count;
    gf_renderer *renderer;
    gf_draw_list *list;
    gf_image *picture;
    gf_buffer file;
} timed_scene;

/* Plays the scene once, and sets the row's iterations and items. */
typedef gf_status phase(timed_scene *timed, gf_bench_row *row, gf_elapsed *elapsed, gf_error *error);

static void add_since(gf_elapsed *total, gf_elapsed start)
{
    gf_elapsed elapsed = gf_elapsed_since(start);
    *total = (gf_elapsed){total->real + elapsed.real, total->cpu + elapsed.cpu};
}

/* An update may be quicker than reading the clock, so a span of frames is timed as one. It starts after the seek to
 * its first frame, which may have to make the stage anew. */
static gf_status time_update(timed_scene *timed, gf_bench_row *row, gf_elapsed *elapsed, gf_error *error)
{
    int first = timed->frames[0], last = timed->frames[timed->frame_count - 1];
    int before = first > 0 ? first - 1 : 0;
    first = before < last ? before + 1 : last;
    GF_TRY(gf_scene_seek(timed->scene, before, error));

    size_t vertices = 0;
    gf_elapsed start = gf_timer_start();
    for (int frame = first; frame <= last; frame++) {
        GF_TRY(gf_scene_draw(timed->scene, frame, timed->list, error));
        for (size_t k = 0; k < timed->list->draw_count; k++)
            vertices += timed->list->draws[k].desc.vertex_count;
    }
    *elapsed = gf_elapsed_since(start);
    row->iterations = (size_t)(last - first) + 1;
    row->item = "vertex";
    row->items = (double)vertices / (double)row->iterations;
    return GF_OK;
}

static void count_pixels(const timed_scene *timed, gf_bench_row *row, size_t frames)
{
    row->iterations = frames;
    row->item = "pixel";
    row->items = (double)gf_image_width(timed->picture) * gf_image_height(timed->picture);
}

static gf_status time_draw(timed_scene *timed, gf_bench_row *row, gf_elapsed *elapsed, gf_error *error)
{
    count_pixels(timed, row, timed->frame_count);
    for (size_t k = 0; k < timed->frame_count; k++) {
        GF_TRY(gf_scene_draw(timed->scene, timed->frames[k], timed->list, error));
        gf_elapsed start = gf_timer_start();
        GF_TRY(gf_renderer_draw(timed->renderer, timed->list, timed->picture, error));
        add_since(elapsed, start);
    }
    return GF_OK;
}

static gf_status time_encode(timed_scene *timed, gf_bench_row *row, gf_elapsed *elapsed, gf_error *error)
{
    count_pixels(timed, row, timed->frame_count < MOST_ENCODED ? timed->frame_count : MOST_ENCODED);
    for (size_t k = 0; k < row->iterations; k++) {
        int frame = timed->frames[(2 * k + 1) * timed->frame_count / (2 * row->iterations)];
        GF_TRY(gf_scene_draw(timed->scene, frame, timed->list, error));
        GF_TRY(gf_renderer_draw(timed->renderer, timed->list, timed->picture, error));
        gf_buffer_truncate(&timed->file, 0);
        gf_elapsed start = gf_timer_start();
        GF_TRY(gf_picture_encode(timed->picture, GF_PICTURE_PNG, NULL, &timed->file, error));
        add_since(elapsed, start);
    }
    return GF_OK;
}

static const struct {
    const char *name;
    phase *time;
} phases[] = {{"update", time_update}, {"draw", time_draw}, {"encode", time_encode}};

static gf_status time_phases(gf_bench *bench, const char *name, timed_scene *timed, gf_progress *progress,
                             gf_error *error)
{
    gf_bench_row *rows[GF_COUNT(phases)];
    for (size_t k = 0; k < GF_COUNT(phases); k++)
        GF_TRY(gf_bench_open_row(bench, name, phases[k].name, &rows[k], error));
    GF_TRY(gf_draw_list_create(&timed->list, error));
    GF_TRY(gf_scene_draw(timed->scene, 0, timed->list, error));
    GF_TRY(gf_image_create(gf_draw_list_width(timed->list), gf_draw_list_height(timed->list), &timed->picture, error));

    for (size_t repetition = 0; repetition <= bench->repetitions; repetition++) {
        bool warming_up = repetition == 0;
        for (size_t k = 0; k < GF_COUNT(phases); k++) {
            if (!rows[k])
                continue;
            gf_elapsed elapsed = {0};
            GF_TRY(phases[k].time(timed, rows[k], &elapsed, error));
            if (!warming_up)
                gf_bench_record(rows[k], elapsed);
        }
        gf_progress_advance(progress, 1);
    }
    return GF_OK;
}

gf_status gf_bench_scene(gf_bench *bench, const char *name, gf_scene *scene, const int *frames, size_t frame_count,
                         gf_renderer *renderer, gf_error *error)
{
    timed_scene timed = {.scene = scene, .frames = frames, .frame_count = frame_count, .renderer = renderer};
    gf_progress progress;
    gf_progress_begin(&progress, "timing", bench->repetitions + 1);
    gf_status status = time_phases(bench, name, &timed, &progress, error);
    gf_progress_end(&progress);
    gf_draw_list_destroy(timed.list);
    gf_image_destroy(timed.picture);
    gf_buffer_free(&timed.file);
    return status;
}

gf_status gf_bench_source(gf_bench *bench, const char *name, gf_source *source, int first, int last, gf_error *error)
{
    gf_bench_row *row;
    GF_TRY(gf_bench_open_row(bench, name, "draw", &row, error));
    for (size_t repetition = 0; row && repetition <= bench->repetitions; repetition++) {
        gf_frame frame;
        if (first > 0)
            GF_TRY(gf_source_read(source, first - 1, &frame, error));
        gf_elapsed start = gf_timer_start();
        for (int number = first; number <= last; number++)
            GF_TRY(gf_source_read(source, number, &frame, error));
        row->iterations = (size_t)(last - first) + 1;
        row->item = "pixel";
        row->items = (double)source->width * source->height;
        if (repetition > 0)
            gf_bench_record(row, gf_elapsed_since(start));
    }
    return GF_OK;
}
