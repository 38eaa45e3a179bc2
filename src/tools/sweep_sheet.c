/* Lays a sweep out as cells, each under a caption, and draws them. */
#include "tools/sweep.h"

#include "format/number.h"
#include "image/image.h"
#include "tools/canvas.h"
#include "tools/overlay.h"
#include "tools/playback.h"
#include "tools/terminal.h"

enum { GAP = 8, LINE_GAP = 2, LARGE_CELL = 320 };
static const gf_color paper = {28, 28, 34, 255}, bright = {240, 240, 240, 255}, dim = {150, 150, 162, 255};

typedef struct sheet_state {
    const gf_sweep *sweep;
    const gf_frame_list *frames;
    const gf_sheet_options *options;
    gf_output *output;
    bool animated;

    int columns, rows, shrink, text_scale;
    int frame_width, frame_height;               /* of the largest variant */
    int cell_width, cell_height, caption_height; /* the height includes the caption */
    gf_image *image;
    gf_buffer encoded;
} sheet_state;

typedef struct sheet_cell {
    const gf_variant *variant;
    int frame, x, y;
} sheet_cell;

/* A sheet goes variant by variant, and an animation frame by frame, so that no scene has to go back. */
static sheet_cell cell_of(const sheet_state *sheet, size_t shot)
{
    size_t variant_count = sheet->sweep->variant_count, frame_count = sheet->frames->count;
    size_t variant = sheet->animated ? shot % variant_count : shot / frame_count;
    int frame = sheet->frames->numbers[sheet->animated ? shot / variant_count : shot % frame_count];
    int place = (int)(sheet->animated ? variant : shot);
    int last = gf_scene_frame_count(sheet->sweep->variants[variant].scene) - 1;
    return (sheet_cell){&sheet->sweep->variants[variant], frame < last ? frame : last,
                        GAP + place % sheet->columns * (sheet->cell_width + GAP),
                        GAP + place / sheet->columns * (sheet->cell_height + GAP)};
}

static gf_status prepare(void *context, size_t index, gf_draw_list *list, gf_error *error)
{
    sheet_cell cell = cell_of(context, index);
    return gf_scene_draw(cell.variant->scene, cell.frame, list, error);
}

static gf_status add_overlay(void *context, const gf_shot *shot, gf_error *error)
{
    (void)context;
    (void)error;
    gf_overlay_mesh(shot->list, shot->frame);
    return GF_OK;
}

static gf_status deliver(void *context, const gf_shot *shot, gf_error *error)
{
    sheet_state *sheet = context;
    sheet_cell cell = cell_of(sheet, shot->index);
    char time[64];
    (void)snprintf(time, sizeof time, "frame %d, %s s", cell.frame,
                   gf_fixed_text(cell.frame / (double)gf_scene_fps(cell.variant->scene), 2).text);
    gf_canvas_fill(sheet->image, cell.x, cell.y, sheet->cell_width, sheet->caption_height, paper);
    gf_canvas_text(sheet->image, cell.x, cell.y, cell.variant->label, sheet->text_scale, bright);
    gf_canvas_text(sheet->image, cell.x, cell.y + sheet->caption_height / 2, time, sheet->text_scale, dim);
    gf_canvas_paste(sheet->image, cell.x, cell.y + sheet->caption_height, shot->frame, sheet->shrink);

    size_t shots = sheet->sweep->variant_count * (sheet->animated ? 1 : sheet->frames->count);
    if ((shot->index + 1) % shots != 0)
        return GF_OK;
    gf_buffer_truncate(&sheet->encoded, 0);
    GF_TRY(gf_output_encode(sheet->output, cell.frame, sheet->image, &sheet->encoded, error));
    return gf_output_deliver(sheet->output, sheet->image, &sheet->encoded, error);
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

/* Time runs across. If a picture has only one moment, the last key does; or one key's values fill a square. */
static void choose_grid(sheet_state *sheet)
{
    const gf_sweep *sweep = sheet->sweep;
    size_t moments = sheet->animated ? 1 : sheet->frames->count;
    size_t columns = moments > 1 ? moments : sweep->last_axis_size;
    if (moments == 1 && sweep->axis_count == 1 && columns > 4)
        for (columns = 1; columns * columns < sweep->variant_count;)
            columns++;
    sheet->columns = (int)columns;
    sheet->rows = (int)((sweep->variant_count * moments + columns - 1) / columns);
}

static void measure_cells(sheet_state *sheet)
{
    int width = gf_shrunk(sheet->frame_width, sheet->shrink);
    sheet->text_scale = 1 + (width + LARGE_CELL) / (2 * LARGE_CELL);
    width = larger(width, gf_text_width("frame 0000, 00.00 s", sheet->text_scale));
    for (size_t i = 0; i < sheet->sweep->variant_count; i++)
        width = larger(width, gf_text_width(sheet->sweep->variants[i].label, sheet->text_scale));
    /* Even, because video encoders take no other size. */
    sheet->cell_width = (width + 1) & ~1;
    sheet->caption_height = 2 * (GF_TEXT_HEIGHT * sheet->text_scale + LINE_GAP);
    sheet->cell_height = (sheet->caption_height + gf_shrunk(sheet->frame_height, sheet->shrink) + 1) & ~1;
}

static gf_status make_sheet(sheet_state *sheet, gf_error *error)
{
    for (size_t i = 0; i < sheet->sweep->variant_count; i++) {
        gf_stage_desc desc = gf_scene_desc(sheet->sweep->variants[i].scene);
        sheet->frame_width = larger(sheet->frame_width, desc.frame_width);
        sheet->frame_height = larger(sheet->frame_height, desc.frame_height);
    }
    choose_grid(sheet);
    for (sheet->shrink = larger(sheet->options->shrink, 1);; sheet->shrink++) {
        measure_cells(sheet);
        int64_t width = GAP + (int64_t)sheet->columns * (sheet->cell_width + GAP);
        int64_t height = GAP + (int64_t)sheet->rows * (sheet->cell_height + GAP);
        if (gf_image_check_size("sheet", width, height, NULL) == GF_OK)
            return gf_image_create_unset((int)width, (int)height, &sheet->image, error);
        if (sheet->options->shrink || sheet->frame_width / sheet->shrink < 64)
            return gf_fail(error, GF_ERROR_LIMIT,
                           "a sheet of %d by %d cells is too large a picture; choose fewer --frames or values%s",
                           sheet->columns, sheet->rows, sheet->options->shrink ? ", or --shrink more" : "");
    }
}

static gf_status write_sheet(sheet_state *sheet, gf_error *error)
{
    GF_TRY(make_sheet(sheet, error));
    gf_canvas_fill(sheet->image, 0, 0, sheet->image->width, sheet->image->height, paper);
    if (sheet->shrink > 1 && !sheet->options->shrink)
        (void)fprintf(stderr, "goldframe: cells are shrunk %d times, to fit in one picture\n", sheet->shrink);
    gf_print_note("%zu variants and %zu frames, at %dx%d", sheet->sweep->variant_count, sheet->frames->count,
                  sheet->image->width, sheet->image->height);
    gf_playback playback = {.count = sheet->sweep->variant_count * sheet->frames->count,
                            .width = sheet->frame_width,
                            .height = sheet->frame_height,
                            .renderer = sheet->options->renderer,
                            .label = "sweep",
                            .context = sheet,
                            .prepare = prepare,
                            .process = sheet->options->overlay ? add_overlay : NULL,
                            .deliver = deliver};
    GF_TRY(gf_output_begin(sheet->output, sheet->sweep->longest, sheet->frames, error));
    return gf_output_end(sheet->output, gf_playback_run(&playback, error), error);
}

gf_status gf_sweep_write(const gf_sweep *sweep, const gf_frame_list *frames, const gf_sheet_options *options,
                         gf_output *output, gf_error *error)
{
    sheet_state sheet = {.sweep = sweep,
                         .frames = frames,
                         .options = options,
                         .output = output,
                         .animated = output->kind != GF_OUTPUT_STILL};
    gf_status status = write_sheet(&sheet, error);
    gf_image_destroy(sheet.image);
    gf_buffer_free(&sheet.encoded);
    return status;
}
