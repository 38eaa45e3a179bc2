/* The first run's frames are gone by the second. A checksum of each of their rows and columns, in a temporary file,
 * is enough to give the box around what differs. */
#include "oracle/golden/repeat.h"

#include "render/image/image.h"

#include <errno.h>
#include <stdio.h>

typedef struct first_run {
    gf_sum sum;
    FILE *file;
    uint32_t *lines; /* the rows and then the columns, of two frames */
} first_run;

static size_t line_count(const gf_image *image)
{
    return (size_t)image->height + (size_t)image->width;
}

static void sum_lines(const gf_image *image, uint32_t *lines)
{
    uint32_t *columns = lines + image->height;
    memset(columns, 0, (size_t)image->width * sizeof *columns);
    for (int y = 0; y < image->height; y++) {
        const uint8_t *row = gf_image_at(image, 0, y);
        lines[y] = (uint32_t)gf_hash_bytes(row, (size_t)image->width * 4).low;
        for (int x = 0; x < image->width; x++) {
            uint32_t pixel;
            memcpy(&pixel, row + 4 * x, sizeof pixel);
            uint32_t mixed = (columns[x] ^ pixel) * 0x9e3779b1;
            columns[x] = mixed ^ mixed >> 15;
        }
    }
}

static gf_status note_frame(void *context, gf_worker *worker, const gf_frame *frame, gf_error *error)
{
    first_run *first = context;
    size_t count = line_count(frame->image);
    first->sum.frames[frame->number] = gf_worker_hash(worker, frame->image);
    if (!first->lines && !(first->lines = gf_alloc(2 * count, sizeof *first->lines)))
        return gf_fail_memory(error);
    sum_lines(frame->image, first->lines);
    if (fwrite(first->lines, sizeof *first->lines, count, first->file) != count)
        return gf_fail_errno(error, errno, "a temporary file", "write");
    return GF_OK;
}

typedef struct span {
    int start, size;
} span;

static span differing(const uint32_t *a, const uint32_t *b, int count)
{
    int start = 0;
    while (start < count && a[start] == b[start])
        start++;
    while (count > start && a[count - 1] == b[count - 1])
        count--;
    return (span){start, count - start};
}

static gf_status fail_at(first_run *first, gf_sum_builder *builder, int frame, gf_error *error)
{
    gf_source *source = builder->source;
    int differing_frames = 0;
    for (int each = frame; each < source->frame_count; each++)
        differing_frames += !gf_sum_has_frame(&first->sum, each, builder->sum.frames[each]);
    const gf_image *image;
    GF_TRY(gf_sum_builder_image(builder, frame, &image, error));
    size_t count = line_count(image);
    uint32_t *before = first->lines, *after = before + count;
    if (fseeko(first->file, (off_t)((size_t)frame * count * sizeof *before), SEEK_SET) != 0 ||
        fread(before, sizeof *before, count, first->file) != count)
        return gf_fail_errno(error, errno, "a temporary file", "read");
    sum_lines(image, after);
    span rows = differing(before, after, image->height);
    span columns = differing(before + image->height, after + image->height, image->width);
    source->fault = "unrepeatable";
    return gf_fail(error, GF_ERROR_ARGUMENT,
                   "the %s does not repeat, so no goldens were written: two runs first differ in frame %d, within "
                   "%dx%d at %d,%d, and in %d of %d frames in all. The usual causes: %s",
                   source->type->noun, frame, columns.size, rows.size, columns.start, rows.start, differing_frames,
                   source->frame_count, source->type->why_it_may_vary);
}

static gf_status play_twice(first_run *first, gf_sum_builder *builder, gf_error *error)
{
    gf_source *source = builder->source;
    GF_TRY(gf_sum_set_frame_count(&first->sum, (size_t)source->frame_count, error));
    GF_TRY(gf_worker_play_alone(builder->worker, source, NULL, note_frame, first, error));
    GF_TRY(gf_sum_builder_play(builder, NULL, error));
    for (int frame = 0; frame < source->frame_count; frame++)
        if (!gf_sum_has_frame(&first->sum, frame, builder->sum.frames[frame]))
            return fail_at(first, builder, frame, error);
    return GF_OK;
}

gf_status gf_sum_builder_play_twice(gf_sum_builder *builder, gf_error *error)
{
    first_run first = {.file = tmpfile()};
    if (!first.file)
        return gf_fail_errno(error, errno, "a temporary file", "make");
    builder->stored = &first.sum;
    gf_status status = play_twice(&first, builder, error);
    builder->stored = NULL;
    (void)fclose(first.file);
    gf_free(first.lines);
    gf_sum_free(&first.sum);
    return status;
}
