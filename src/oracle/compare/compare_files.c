#include "oracle/compare/compare_files.h"

#include "base/limits.h"
#include "base/minmax.h"
#include "file/codec/png/picture_frames.h"
#include "file/codec/png/png.h"
#include "file/io/file.h"
#include "file/io/number.h"

#include <math.h>
#include <stdlib.h>

enum { BAND = GF_PNG_WAVEFRONT_ROWS };
enum { LEVEL = 257 }; /* one level of 255, in levels of 65535 */

typedef struct side {
    const char *path;
    gf_file_view file;
    gf_png_rows *rows;
    gf_png_shape shape;
    gf_image *two_bands;
    gf_picture_frames frames;
    gf_image *narrow; /* stands in for a 16-bit frame */
} side;

typedef struct pairing {
    side *expected, *actual; /* the same one, if the files' bytes are: it is still read, to find damage */
    gf_compare_limits limits;
    gf_file_comparison *result;
    gf_image **difference;
    double total_error, samples;
} pairing;

static bool open_rows(side *s)
{
    return !gf_png_is_animated(s->file.data, s->file.size) &&
           gf_png_rows_open(s->file.data, s->file.size, &s->rows, &s->shape) == GF_OK &&
           gf_image_create_unset(s->shape.width, 2 * BAND, &s->two_bands, NULL) == GF_OK;
}

static const uint8_t *next_row(side *s, int y)
{
    uint8_t *row = gf_image_at(s->two_bands, 0, y % (2 * BAND));
    if (y % BAND)
        return row;
    const uint8_t *above = y ? gf_image_at(s->two_bands, 0, (y - 1) % (2 * BAND)) : NULL;
    return gf_png_rows_next(s->rows, above, row, gf_min_int(BAND, s->shape.height - y)) == GF_OK ? row : NULL;
}

/* Two whole frames take longer to get from the system than to compare. False if this way cannot give the answer. */
static bool compare_by_rows(side *expected, side *actual, gf_compare_limits limits, gf_comparison *out)
{
    if (!open_rows(expected) || (actual != expected && !open_rows(actual)))
        return false;
    *out =
        gf_comparison_begin(expected->shape.width, expected->shape.height, actual->shape.width, actual->shape.height);
    for (int y = 0; out->same_size && y < out->height; y++) {
        const uint8_t *want = next_row(expected, y), *got = actual == expected ? want : next_row(actual, y);
        if (!want || !got)
            return false;
        gf_comparison_add_row(out, y, want, got, limits);
    }
    return out->same_size;
}

/* Makes two 8-bit pictures that are as far apart as the 16-bit ones, rounded up, so that no difference is lost. */
static gf_status narrow(pairing *p, gf_deep_difference *deep, gf_error *error)
{
    gf_deep_image a = p->expected->frames.shown, b = p->actual->frames.shown;
    if (!p->expected->narrow) {
        GF_TRY(gf_image_create_unset(a.high->width, a.high->height, &p->expected->narrow, error));
        GF_TRY(gf_image_create_unset(a.high->width, a.high->height, &p->actual->narrow, error));
    }
    size_t worst = 0;
    int64_t total = 0;
    for (size_t i = 0; i < gf_image_bytes(a.high); i++) {
        int want = gf_deep_sample(a, i), got = gf_deep_sample(b, i), apart = abs(want - got);
        int low = gf_min_int(want, got) / LEVEL, high = low + (apart + LEVEL - 1) / LEVEL;
        if (!apart && want && !low) /* what is faint is not taken for fully transparent */
            low = high = 1;
        p->expected->narrow->pixels[i] = (uint8_t)(want < got ? low : high);
        p->actual->narrow->pixels[i] = (uint8_t)(want < got ? high : low);
        total += apart;
        if (apart > deep->largest) {
            deep->largest = apart;
            worst = i / 4;
        }
    }
    p->total_error += (double)total / LEVEL;
    deep->worst_x = (int)(worst % (size_t)a.high->width);
    deep->worst_y = (int)(worst / (size_t)a.high->width);
    for (size_t channel = 0; channel < 4; channel++) {
        deep->expected[channel] = gf_deep_sample(a, worst * 4 + channel);
        deep->actual[channel] = gf_deep_sample(b, worst * 4 + channel);
    }
    return GF_OK;
}

static void compare_times(const pairing *p)
{
    gf_file_comparison *result = p->result;
    const gf_picture_frames *a = &p->expected->frames, *b = &p->actual->frames;
    /* Many programs round a frame's time to milliseconds. */
    if (a->count > 1 && b->count > 1 && result->mistimed_frame < 0 && fabs(a->seconds - b->seconds) > 0.000999) {
        result->mistimed_frame = a->number;
        result->seconds[0] = a->seconds;
        result->seconds[1] = b->seconds;
    }
}

static gf_status compare_frame(pairing *p, gf_error *error)
{
    gf_file_comparison *result = p->result;
    gf_deep_image a = p->expected->frames.shown, b = p->actual->frames.shown;
    const gf_image *want = a.high, *got = b.high;
    gf_deep_difference deep = {0};
    if ((a.low || b.low) && want != got && want->width == got->width && want->height == got->height) {
        GF_TRY(narrow(p, &deep, error));
        want = p->expected->narrow;
        got = p->actual->narrow;
    }
    gf_comparison pixels = gf_compare(want, got, p->limits);
    p->total_error += deep.largest ? 0 : (double)pixels.total_error;
    bool is_told =
        !result->bad_frames && (p->samples == 0 || !pixels.matches || pixels.largest > result->pixels.largest);
    p->samples += (double)gf_image_bytes(want);
    result->bad_frames += !pixels.matches;
    compare_times(p);
    if (!is_told)
        return GF_OK;
    result->frame = p->expected->frames.number;
    result->pixels = pixels;
    result->deep = deep;
    if (!p->difference)
        return GF_OK;
    gf_image_destroy(*p->difference);
    return gf_difference_picture(want, got, p->limits, p->difference, error);
}

static gf_status read_up_to(side *s, int number, gf_error *error)
{
    while (s->frames.number < number)
        GF_TRY(gf_in_file(gf_picture_frames_next(&s->frames, error), s->path, error));
    return GF_OK;
}

static gf_status compare_frames(pairing *p, gf_error *error)
{
    gf_file_comparison *result = p->result;
    side *const sides[] = {p->expected, p->actual};
    for (size_t i = 0; i < GF_COUNT(sides); i++) {
        side *s = sides[i];
        GF_TRY(gf_in_file(gf_picture_frames_open(s->file.data, s->file.size, &s->frames, error), s->path, error));
        result->frames[i] = s->frames.count;
        result->has_fallback[i] = s->frames.has_fallback;
    }
    int first = result->has_fallback[0] && result->has_fallback[1] ? -1 : 0;
    for (int number = first; number < gf_min_int(result->frames[0], result->frames[1]); number++) {
        GF_TRY(read_up_to(p->expected, number, error));
        GF_TRY(read_up_to(p->actual, number, error));
        GF_TRY(compare_frame(p, error));
    }
    return GF_OK;
}

static gf_status compare(pairing *p, gf_error *error)
{
    gf_file_comparison *result = p->result;
    gf_file_view *a = &p->expected->file, *b = &p->actual->file;
    GF_TRY(gf_file_view_open(p->expected->path, GF_MAX_FILE_BYTES, a, error));
    GF_TRY(gf_file_view_open(p->actual->path, GF_MAX_FILE_BYTES, b, error));
    if (a->size && a->size == b->size && memcmp(a->data, b->data, a->size) == 0)
        p->actual = p->expected;
    if (!p->difference && compare_by_rows(p->expected, p->actual, p->limits, &result->pixels)) {
        result->bad_frames = !result->pixels.matches;
        p->total_error = (double)result->pixels.total_error;
        p->samples = 4.0 * result->pixels.width * result->pixels.height;
    } else {
        GF_TRY(compare_frames(p, error));
    }
    result->mean_error = p->total_error / p->samples;
    result->matches = !result->bad_frames && result->mistimed_frame < 0 && result->frames[0] == result->frames[1] &&
                      result->has_fallback[0] == result->has_fallback[1];
    return GF_OK;
}

gf_status gf_compare_files(const char *expected, const char *actual, gf_compare_limits limits, gf_file_comparison *out,
                           gf_image **difference, gf_error *error)
{
    side sides[2] = {{.path = expected}, {.path = actual}};
    gf_image *picture = NULL;
    *out = (gf_file_comparison){.frames = {1, 1}, .mistimed_frame = -1};
    pairing p = {.expected = &sides[0],
                 .actual = &sides[1],
                 .limits = limits,
                 .result = out,
                 .difference = difference ? &picture : NULL};
    gf_status status = compare(&p, error);
    for (size_t i = 0; i < GF_COUNT(sides); i++) {
        gf_png_rows_close(sides[i].rows);
        gf_image_destroy(sides[i].two_bands);
        gf_image_destroy(sides[i].narrow);
        gf_picture_frames_close(&sides[i].frames);
        gf_file_view_close(&sides[i].file);
    }
    if (difference)
        *difference = status == GF_OK ? picture : NULL;
    if (status != GF_OK)
        gf_image_destroy(picture);
    return status;
}

void gf_file_comparison_describe(const gf_file_comparison *comparison, gf_buffer *out)
{
    const gf_file_comparison *c = comparison;
    if (c->frames[0] != c->frames[1])
        gf_buffer_printf(out, "it has %d frame%s, not %d; ", c->frames[1], c->frames[1] == 1 ? "" : "s", c->frames[0]);
    if (c->has_fallback[0] != c->has_fallback[1])
        gf_buffer_add_text(out, "only one has a fallback picture that is not among its frames; ");
    if (c->mistimed_frame >= 0)
        gf_buffer_printf(out, "frame %d shows for %s ms, not %s; ", c->mistimed_frame,
                         gf_fixed_text(c->seconds[1] * 1000, 1).text, gf_fixed_text(c->seconds[0] * 1000, 1).text);
    if (!c->matches && !c->bad_frames) {
        gf_buffer_add_text(out, "the frames that both have match");
        return;
    }
    if (c->matches && c->pixels.counted)
        gf_buffer_add_text(out, "within the tolerance: ");
    int shared = gf_min_int(c->frames[0], c->frames[1]);
    if (c->frame < 0 && c->pixels.changed)
        gf_buffer_add_text(out, "the fallback picture: ");
    else if (shared > 1 && c->pixels.changed && c->bad_frames)
        gf_buffer_printf(out, "%d of %d frames %s; frame %d: ", c->bad_frames, shared,
                         c->bad_frames == 1 ? "differs" : "differ", c->frame);
    else if (shared > 1 && c->pixels.changed)
        gf_buffer_printf(out, "frame %d: ", c->frame);
    gf_comparison_describe_deep(&c->pixels, &c->deep, out);
    if (shared > 1 && c->matches && !c->pixels.changed)
        gf_buffer_printf(out, " in all %d frames", shared);
}
