#include "verify/coverage.h"

#include "base/error.h"
#include "render/image/image.h"
#include "verify/derive.h"

#include <stdlib.h>

enum {
    PLAIN_LEVELS = 12, /* a point or a line that changes a pixel by more shows plainly */
    RADIUS = 4,        /* around such a difference, so that a line with a lost end pixel is seen to be there */
    REACH = 8,         /* by which one may move, as a texel of a magnified target does */
    FEWEST_MISSING = 8,
    FEWEST_EXCESS = 24, /* in one patch */
    FEWEST_POINTS = 3,
    MOST_HIDDEN = 64 /* pixels of fewer points */
};

/* Whether a picture shows a point or a line in a pixel: it has a colour that the frame without them could not. A pixel
 * is lost if the CPU shows one plainly, and the frame none nearby. */
enum { CPU_SHOWS, CPU_SHOWS_PLAINLY, FRAME_SHOWS, FRAME_SHOWS_PLAINLY, LOST, MARKS };

typedef struct comparison {
    const gf_image *frame, *drawn;
    uint8_t *marks; /* for each pixel, from the top: a bit for each of the above */
    size_t marked;
} comparison;

static bool differs_plainly(const uint8_t *a, const uint8_t *b)
{
    return abs(a[0] - b[0]) > PLAIN_LEVELS || abs(a[1] - b[1]) > PLAIN_LEVELS || abs(a[2] - b[2]) > PLAIN_LEVELS;
}

static void want_around_differences(const comparison *self, const gf_mask *wanted)
{
    for (int y = 0; y < wanted->height; y++)
        for (int x = 0; x < wanted->width; x++) {
            if (!differs_plainly(gf_image_at(self->frame, x, y), gf_image_at(self->drawn, x, y)))
                continue;
            for (int row = gf_max_int(y - RADIUS, 0); row <= gf_min_int(y + RADIUS, wanted->height - 1); row++)
                for (int column = gf_max_int(x - RADIUS, 0); column <= gf_min_int(x + RADIUS, wanted->width - 1);
                     column++)
                    gf_mask_add(wanted, column, wanted->height - 1 - row);
        }
}

/* The two marks of one picture. */
static unsigned marks_of(const gf_pixels *pixels, size_t at, const uint8_t *color)
{
    int least = 255;
    for (int i = 0; i <= pixels->other_count[at]; i++) {
        gf_packed_range range = gf_pixel_candidate(pixels, at, i)->color;
        int outside = 0;
        for (int c = 0; c < 3; c++)
            outside = gf_max_int(outside, gf_max_int(range[GF_LOW + c] - color[c], color[c] - range[GF_HIGH + c]));
        least = gf_min_int(least, outside);
    }
    return least > PLAIN_LEVELS ? 3 : least > 0;
}

static bool mark_strip(void *context, const gf_strip *strip)
{
    comparison *self = context;
    for (int row = strip->area.bottom, width = self->frame->width; row < strip->area.top; row++)
        for (int x = 0, y = self->frame->height - 1 - row; (x = gf_mask_next(strip->wanted, x, row, width)) < width;
             x++) {
            size_t at = gf_strip_at(strip, x, row);
            unsigned marks = marks_of(&strip->pixels, at, gf_image_at(self->drawn, x, y)) << CPU_SHOWS |
                             marks_of(&strip->pixels, at, gf_image_at(self->frame, x, y)) << FRAME_SHOWS;
            self->marks[y * width + x] = (uint8_t)marks;
            self->marked += marks != 0;
        }
    return true;
}

static bool frame_shows_near(const comparison *self, int x, int y)
{
    for (int row = gf_max_int(y - REACH, 0); row <= gf_min_int(y + REACH, self->frame->height - 1); row++)
        for (int column = gf_max_int(x - REACH, 0); column <= gf_min_int(x + REACH, self->frame->width - 1); column++)
            if (self->marks[row * self->frame->width + column] >> FRAME_SHOWS & 1)
                return true;
    return false;
}

static void mark_lost(const comparison *self)
{
    for (int at = 0, width = self->frame->width; at < width * self->frame->height; at++)
        if (self->marks[at] == (1 << CPU_SHOWS | 1 << CPU_SHOWS_PLAINLY) &&
            !frame_shows_near(self, at % width, at / width))
            self->marks[at] |= 1 << LOST;
}

/* Counts the marks of all the pixels that are connected to one, and clears them. */
static void take_patch(const comparison *self, int start, int *stack, size_t counts[MARKS])
{
    enum { QUEUED = 1 << MARKS };
    const int width = self->frame->width, height = self->frame->height;
    stack[0] = start;
    for (size_t depth = 1; depth;) {
        int at = stack[--depth], x = at % width, y = at / width;
        for (int mark = 0; mark < MARKS; mark++)
            counts[mark] += self->marks[at] >> mark & 1;
        self->marks[at] = 0;
        for (int row = gf_max_int(y - 1, 0); row < gf_min_int(y + 2, height); row++)
            for (int column = gf_max_int(x - 1, 0); column < gf_min_int(x + 2, width); column++) {
                uint8_t *marks = &self->marks[row * width + column];
                if (*marks && !(*marks & QUEUED)) {
                    *marks |= QUEUED;
                    stack[depth++] = row * width + column;
                }
            }
    }
}

static void add_fault(gf_coverage_fault *fault, size_t pixels, int x, int y)
{
    if (!fault->pixels)
        *fault = (gf_coverage_fault){0, x, y};
    fault->pixels += pixels;
}

static gf_status compare_patches(const comparison *self, gf_recorded_primitive kind, gf_coverage *out, gf_error *error)
{
    int *stack = gf_alloc(self->marked, sizeof *stack), width = self->frame->width;
    if (!stack)
        return gf_fail_memory(error);
    mark_lost(self);
    gf_coverage_fault missing = {0};
    size_t all_due = 0, missing_patches = 0;
    for (int at = 0; at < width * self->frame->height; at++) {
        if (!self->marks[at])
            continue;
        size_t counts[MARKS] = {0};
        take_patch(self, at, stack, counts);
        size_t due = counts[CPU_SHOWS_PLAINLY], shown = counts[FRAME_SHOWS_PLAINLY];
        all_due += due;
        /* A line that is missing may be joined to others that are there. */
        size_t lost = 4 * counts[FRAME_SHOWS] < due ? due - counts[FRAME_SHOWS] : counts[LOST];
        if (lost) {
            add_fault(&missing, lost, at % width, at / width);
            missing_patches++;
        }
        /* A diagonal line that is drawn as a rectangle covers 1.41 times as much. A point's range limits its size. */
        if (kind == GF_LINES && shown >= FEWEST_EXCESS && 5 * shown > 8 * counts[CPU_SHOWS])
            add_fault(&out->excess, shown - counts[CPU_SHOWS], at % width, at / width);
    }
    gf_free(stack);
    /* Of many points that move, a few go behind something, or onto their own colour. */
    bool may_be_hidden = kind == GF_POINTS && (4 * missing.pixels < all_due ||
                                               (missing_patches < FEWEST_POINTS && missing.pixels < MOST_HIDDEN));
    if (missing.pixels >= FEWEST_MISSING && !may_be_hidden)
        add_fault(&out->missing, missing.pixels, missing.x, missing.y);
    return GF_OK;
}

gf_status gf_compare_coverage(const gf_draw_list *list, gf_recorded_primitive kind, const int64_t *followed,
                              const gf_image *frame, const gf_image *drawn, gf_traits traits, gf_coverage *out,
                              gf_error *error)
{
    comparison self = {.frame = frame, .drawn = drawn};
    gf_mask wanted;
    GF_TRY(gf_mask_init(&wanted, frame->width, frame->height, error));
    want_around_differences(&self, &wanted);
    gf_status status = GF_OK;
    if (gf_mask_has_rows(&wanted, 0, frame->height)) {
        gf_traits_set both = gf_traits_only(traits) | gf_traits_only(GF_TRAITS_NARROWEST);
        gf_tolerance tolerance = gf_traits_tolerance(traits == GF_TRAITS_MOBILE ? traits : gf_traits_around(both));
        gf_deriver deriver = {.omitted = kind, .followed = followed};
        self.marks = gf_alloc((size_t)frame->width, (size_t)frame->height);
        status = self.marks ? gf_derive(&deriver, list, &tolerance, &wanted, mark_strip, &self, error)
                            : gf_fail_memory(error);
        gf_deriver_free(&deriver);
    }
    if (status == GF_OK && self.marked)
        status = compare_patches(&self, kind, out, error);
    gf_free(self.marks);
    gf_mask_free(&wanted);
    return status;
}
