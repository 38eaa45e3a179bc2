/* Comparison, from files and to files. */
#include "oracle/compare.h"

#include "base/limits.h"
#include "format/file.h"
#include "format/png.h"
#include "image/image.h"

typedef struct side {
    const char *path;
    gf_file_view file;
    gf_png_rows *rows;
    gf_png_shape shape;
    gf_image *image; /* two rows, or else the whole picture */
} side;

static bool open_rows(side *s)
{
    return gf_png_rows_open(s->file.data, s->file.size, &s->rows, &s->shape) == GF_OK &&
           gf_image_create_unset(s->shape.width, 2, &s->image, NULL) == GF_OK;
}

static const uint8_t *next_row(side *s, int y)
{
    uint8_t *row = gf_image_at(s->image, 0, y & 1);
    return gf_png_rows_next(s->rows, y ? gf_image_at(s->image, 0, ~y & 1) : NULL, row) == GF_OK ? row : NULL;
}

/* Two whole frames take longer to get from the system than to compare. False if this way cannot give the answer. */
static bool compare_by_rows(side *expected, side *actual, gf_compare_limits limits, gf_comparison *out)
{
    if (!open_rows(expected) || !open_rows(actual))
        return false;
    *out =
        gf_comparison_begin(expected->shape.width, expected->shape.height, actual->shape.width, actual->shape.height);
    for (int y = 0; out->same_size && y < out->height; y++) {
        const uint8_t *want = next_row(expected, y), *got = next_row(actual, y);
        if (!want || !got)
            return false;
        gf_comparison_add_row(out, y, want, got, limits);
    }
    return out->same_size;
}

static gf_status decode_whole(side *s, gf_error *error)
{
    gf_image_destroy(s->image);
    gf_status status = gf_picture_decode(s->file.data, s->file.size, &s->image, NULL, error);
    if (status != GF_OK)
        gf_error_file(error, s->path);
    return status;
}

static gf_status compare(side *expected, side *actual, gf_compare_limits limits, gf_comparison *out, gf_error *error)
{
    GF_TRY(gf_file_view_open(expected->path, GF_MAX_FILE_BYTES, &expected->file, error));
    GF_TRY(gf_file_view_open(actual->path, GF_MAX_FILE_BYTES, &actual->file, error));
    if (compare_by_rows(expected, actual, limits, out))
        return GF_OK;
    GF_TRY(decode_whole(expected, error));
    GF_TRY(decode_whole(actual, error));
    *out = gf_compare(expected->image, actual->image, limits);
    return GF_OK;
}

gf_status gf_compare_files(const char *expected, const char *actual, gf_compare_limits limits, gf_comparison *out,
                           gf_error *error)
{
    side sides[2] = {{.path = expected}, {.path = actual}};
    gf_status status = compare(&sides[0], &sides[1], limits, out, error);
    for (size_t i = 0; i < GF_COUNT(sides); i++) {
        gf_png_rows_close(sides[i].rows);
        gf_image_destroy(sides[i].image);
        gf_file_view_close(&sides[i].file);
    }
    return status;
}

gf_status gf_difference_save(const gf_image *expected, const gf_image *actual, gf_compare_limits limits,
                             const char *path, gf_error *error)
{
    gf_image *picture;
    GF_TRY(gf_folder_make_for(path, error));
    GF_TRY(gf_difference_picture(expected, actual, limits, &picture, error));
    gf_status status = gf_image_save(picture, path, NULL, error);
    gf_image_destroy(picture);
    return status;
}
