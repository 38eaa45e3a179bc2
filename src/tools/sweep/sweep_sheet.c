/* Lays a sweep out as cells, each under a caption, and draws them. */
#include "base/minmax.h"
#include "tools/sweep/sweep.h"

#include "file/io/number.h"
#include "render/image/image.h"
#include "tools/output/canvas.h"
#include "tools/output/render.h"
#include "tools/output/terminal.h"

enum { GAP = 8, LINE_GAP = 2, LARGE_CELL = 320 };
static const gf_color paper = {28, 28, 34, 255}, bright = {240, 240, 240, 255}, dim = {150, 150, 162, 255};

typedef struct sheet_state {
    gf_source cells; /* whose frames are the cells, in the order in which they are drawn */
    gf_sweep *sweep;
    const gf_frame_list *frames;
    const gf_sheet_options *options;
    gf_output_writer *output;
    bool animated;

    int columns, rows, shrink, text_scale;
    int frame_width, frame_height;               /* of the largest variant */
    int cell_width, cell_height, caption_height; /* the height includes the caption */
    gf_image *image;
} sheet_state;

typedef struct sheet_cell {
    const gf_variant *variant;
    int frame, x, y;
} sheet_cell;

/* A sheet goes variant by variant, and an animation frame by frame, so that no source has to go back. */
static sheet_cell cell_of(const sheet_state *sheet, size_t index)
{
    size_t variant_count = sheet->sweep->variant_count, frame_count = sheet->frames->count;
    size_t variant = sheet->animated ? index % variant_count : index / frame_count;
    int frame = sheet->frames->numbers[sheet->animated ? index / variant_count : index % frame_count];
    int place = (int)(sheet->animated ? variant : index);
    int last = sheet->sweep->variants[variant].source->frame_count - 1;
    return (sheet_cell){&sheet->sweep->variants[variant], frame < last ? frame : last,
                        GAP + place % sheet->columns * (sheet->cell_width + GAP),
                        GAP + place / sheet->columns * (sheet->cell_height + GAP)};
}

static gf_status read_cell(gf_source *cells, int number, gf_frame *out, gf_error *error)
{
    sheet_cell cell = cell_of((sheet_state *)cells, (size_t)number);
    GF_TRY(gf_source_read(cell.variant->source, cell.frame, out, error));
    out->number = number;
    return GF_OK;
}

static gf_status paste_cell(void *context, gf_worker *worker, int number, gf_image *image, gf_error *error)
{
    if (!gf_worker_wait_turn(worker))
        return GF_OK;
    sheet_state *sheet = context;
    sheet_cell cell = cell_of(sheet, (size_t)number);
    char time[64];
    (void)snprintf(time, sizeof time, "frame %d, %s s", cell.frame,
                   gf_fixed_text(cell.frame / (double)cell.variant->source->fps, 2).text);
    gf_canvas_fill(sheet->image, cell.x, cell.y, sheet->cell_width, sheet->caption_height, paper);
    gf_canvas_text(sheet->image, cell.x, cell.y, cell.variant->label, sheet->text_scale, bright);
    gf_canvas_text(sheet->image, cell.x, cell.y + sheet->caption_height / 2, time, sheet->text_scale, dim);
    gf_canvas_paste(sheet->image, cell.x, cell.y + sheet->caption_height, image, sheet->shrink);

    size_t cell_count = sheet->sweep->variant_count * (sheet->animated ? 1 : sheet->frames->count);
    if (((size_t)number + 1) % cell_count != 0)
        return GF_OK;
    gf_buffer *encoded = gf_worker_buffer(worker);
    GF_TRY(gf_output_encode(sheet->output, cell.frame, sheet->image, encoded, error));
    return gf_output_deliver(sheet->output, sheet->image, encoded, error);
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
    sheet->rows = (int)gf_div_ceil(sweep->variant_count * moments, columns);
}

static void measure_cells(sheet_state *sheet)
{
    int width = gf_shrunk(sheet->frame_width, sheet->shrink);
    sheet->text_scale = 1 + (width + LARGE_CELL) / (2 * LARGE_CELL);
    width = gf_max_int(width, gf_text_width("frame 0000, 00.00 s", sheet->text_scale));
    for (size_t i = 0; i < sheet->sweep->variant_count; i++)
        width = gf_max_int(width, gf_text_width(sheet->sweep->variants[i].label, sheet->text_scale));
    /* Even, because video encoders take no other size. */
    sheet->cell_width = (width + 1) & ~1;
    sheet->caption_height = 2 * (GF_TEXT_HEIGHT * sheet->text_scale + LINE_GAP);
    sheet->cell_height = (sheet->caption_height + gf_shrunk(sheet->frame_height, sheet->shrink) + 1) & ~1;
}

static gf_status make_sheet(sheet_state *sheet, gf_error *error)
{
    for (size_t i = 0; i < sheet->sweep->variant_count; i++) {
        gf_source *source = sheet->sweep->variants[i].source;
        gf_frame first;
        if (!source->width)
            GF_TRY(gf_source_read(source, 0, &first, error));
        sheet->frame_width = gf_max_int(sheet->frame_width, source->width);
        sheet->frame_height = gf_max_int(sheet->frame_height, source->height);
    }
    choose_grid(sheet);
    for (sheet->shrink = gf_max_int(sheet->options->shrink, 1);; sheet->shrink++) {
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
    gf_source_type type = {.noun = sheet->sweep->longest->type->noun, .read = read_cell};
    sheet->cells = (gf_source){.type = &type,
                               .path = sheet->sweep->longest->path,
                               .frame_count = (int)(sheet->sweep->variant_count * sheet->frames->count),
                               .width = sheet->frame_width,
                               .height = sheet->frame_height};
    gf_render_desc desc = {sheet->options->renderer, sheet->options->overlay, "sweep", paste_cell, sheet};
    GF_TRY(gf_output_begin(sheet->output, &sheet->sweep->guard, sheet->sweep->longest, sheet->frames, error));
    return gf_output_end(sheet->output, gf_render_frames(&sheet->cells, NULL, &desc, error), error);
}

gf_status gf_sweep_write(gf_sweep *sweep, const gf_frame_list *frames, const gf_sheet_options *options,
                         gf_output_writer *output, gf_error *error)
{
    sheet_state sheet = {.sweep = sweep,
                         .frames = frames,
                         .options = options,
                         .output = output,
                         .animated = output->kind != GF_OUTPUT_STILL};
    gf_status status = write_sheet(&sheet, error);
    gf_image_destroy(sheet.image);
    return status;
}
