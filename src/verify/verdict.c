#include "verify/verdict.h"

#include "base/error.h"
#include "render/image/image.h"
#include "verify/verify.h"

enum {
    USELESS_LEVELS = 24, /* one that spans more vouches for no colour */
    NEAR_LEVELS = 3,     /* but a colour that is this near to the CPU's needs no range to vouch for it */

    /* A right frame has stray pixels that are neither, on slivers and where a fine texture is shrunk. They count only
     * if they are enough to fill a square, or are more than one pixel in so many. */
    PATCH_SIDE = 8,
    STRAY_SHARE = 5,

    /* A fault shows somewhere among pixels whose ranges come from the texels there. Where the texel could be anything
     * it would not, so such a pixel counts several times. */
    BOUNDLESS_WEIGHT = 4
};

/* The usual mistakes in reading a frame back. Each is tried until its first bad pixel. */
static const struct mistake {
    gf_finding finding;
    bool flipped, exchanged, without_alpha;
    const char *cause;
} mistakes[] = {
    {GF_FINDING_UPSIDE_DOWN, true, false, false,
     "the picture is upside down, and otherwise right; glReadPixels gives the bottom row first"},
    {GF_FINDING_RED_BLUE_EXCHANGED, false, true, false,
     "the picture has red and blue exchanged, and is otherwise right; BGRA was saved as RGBA"},
    {GF_FINDING_UPSIDE_DOWN_AND_EXCHANGED, true, true, false,
     "the picture is upside down and has red and blue exchanged, and is otherwise right"},
    {GF_FINDING_WRONG_ALPHA, false, false, true,
     "only the picture's alpha is wrong; if its surface keeps none, save it as RGB"},
};

enum { WITHOUT_ALPHA = 1 << 3, ALL_MISTAKES = (1 << GF_COUNT(mistakes)) - 1 };

static const gf_range without_alpha = {255, 255, 255, 0, 255, 255, 255, 0};

/* By how much each channel is below the range, and then above it. */
static inline gf_range excess_over(gf_packed_range allowed, gf_range color, gf_range judged)
{
    return gf_lanes_max(gf_range_fold(gf_range_unpack(allowed)) - gf_range_fold(color), (gf_range){0}) & judged;
}

static inline bool allows(const gf_pixels *pixels, size_t at, gf_range color, gf_range judged)
{
    if (gf_range_equal(excess_over(pixels->first[at].color, color, judged), (gf_range){0}))
        return true;
    for (int i = 0; i < pixels->other_count[at]; i++)
        if (gf_range_equal(excess_over(pixels->others[at][i].color, color, judged), (gf_range){0}))
            return true;
    return false;
}

/* Not 0 in the channels that span more than so many levels. */
static inline gf_range wider_than(gf_range range, uint16_t levels)
{
    return gf_lanes_max(gf_range_swap_ends(range) - range - levels, (gf_range){0});
}

static inline bool is_wide(gf_range hull, gf_range judged)
{
    return !gf_range_equal(wider_than(hull, GF_WIDE_LEVELS) & judged, (gf_range){0});
}

/* The colours of a pixel and its eight neighbours, and those between. */
static gf_range range_around(const gf_image *image, int x, int y)
{
    gf_range hull = gf_range_of_bytes(gf_image_at(image, x, y));
    for (int row = gf_max_int(y - 1, 0); row < gf_min_int(y + 2, image->height); row++)
        for (int column = gf_max_int(x - 1, 0); column < gf_min_int(x + 2, image->width); column++)
            hull = gf_range_hull(hull, gf_range_of_bytes(gf_image_at(image, column, row)));
    return hull;
}

static bool is_distant(const gf_tally *t, int x, int y)
{
    gf_range color = gf_range_of_bytes(gf_image_at(t->frame, x, y));
    gf_packed_range drawn = gf_range_pack(gf_range_of_bytes(gf_image_at(t->drawn, x, y)));
    return !gf_range_equal((gf_range)(excess_over(drawn, color, t->judged) > GF_WIDE_LEVELS), (gf_range){0});
}

/* 0 unless the colour is unlike any that the CPU drew there, in a channel where each range that allows it is too wide
 * to tell if it is right. A range that is wide because an edge may have moved a little only allows what the CPU drew
 * beside it. `apart` is how far the colour is from those. */
static int unjudged_weight(const gf_tally *t, const gf_pixels *pixels, size_t at, gf_range color, gf_range apart)
{
    gf_range far = (gf_range)(apart > NEAR_LEVELS), judged = t->judged;
    far |= gf_range_swap_ends(far);
    int weight = BOUNDLESS_WEIGHT;
    for (int i = 0; i <= pixels->other_count[at]; i++) {
        gf_packed_range allowed = gf_pixel_candidate(pixels, at, i)->color;
        if (!gf_range_equal(excess_over(allowed, color, judged), (gf_range){0}))
            continue;
        if (gf_range_equal(wider_than(gf_range_unpack(allowed), USELESS_LEVELS) & far, (gf_range){0}))
            return 0;
        weight = gf_pixel_candidate(pixels, at, i)->is_boundless ? weight : 1;
    }
    return weight;
}

static inline bool allows_any_color(const gf_pixels *pixels, size_t at)
{
    return gf_range_equal(gf_range_unpack(pixels->first[at].color) & without_alpha, GF_ANY_COLOR & without_alpha);
}

/* Returns how many levels the colour is from the nearest candidate. */
static int find_nearest(const gf_pixels *pixels, size_t at, gf_range color, gf_range judged, gf_range *nearest)
{
    int least = 256;
    for (int i = 0; i <= pixels->other_count[at]; i++) {
        gf_packed_range allowed = i ? pixels->others[at][i - 1].color : pixels->first[at].color;
        gf_range excess = excess_over(allowed, color, judged);
        int most = 0;
        for (int lane = 0; lane < 8; lane++)
            most = gf_max_int(most, excess[lane]);
        if (most < least) {
            least = most;
            *nearest = gf_range_unpack(allowed);
        }
    }
    return least;
}

static gf_color end_of(gf_range range, int end)
{
    return (gf_color){(uint8_t)range[end], (uint8_t)range[end + 1], (uint8_t)range[end + 2], (uint8_t)range[end + 3]};
}

/* Rows come from the top. */
static void record_bad_pixel(gf_tally *t, const gf_pixels *pixels, size_t at, int x, int y)
{
    gf_verdict *verdict = &t->verdict;
    gf_range color = gf_range_of_bytes(gf_image_at(t->frame, x, y)), nearest = color;
    int excess = find_nearest(pixels, at, color, t->judged, &nearest);
    t->very_bad_pixels += excess > GF_WIDE_LEVELS;
    if (verdict->bad_pixels++ == 0) {
        verdict->left = t->right = x;
        verdict->top = y;
    }
    verdict->left = gf_min_int(verdict->left, x);
    t->right = gf_max_int(t->right, x);
    t->bottom = y;
    if (excess > verdict->worst_excess) {
        verdict->worst_excess = excess;
        verdict->worst_x = x;
        verdict->worst_y = y;
        verdict->worst_color = end_of(color, GF_LOW);
        gf_range allowed = (nearest & t->judged) | (GF_ANY_COLOR & ~t->judged);
        verdict->worst_low = end_of(allowed, GF_LOW);
        verdict->worst_high = end_of(allowed, GF_HIGH);
    }
    if (t->nearest_conformant) {
        gf_range outside = excess_over(gf_range_pack(nearest), color, t->judged);
        gf_color moved = end_of(color + outside - gf_range_swap_ends(outside), GF_LOW);
        memcpy(gf_image_at(t->nearest_conformant, x, y), &moved, sizeof moved);
    }
}

static bool mistake_fits(const gf_tally *t, const struct mistake *mistake, const gf_strip *strip)
{
    gf_range judged = mistake->without_alpha ? without_alpha : t->judged;
    for (int row = strip->area.bottom; row < strip->area.top; row++)
        for (int x = 0, past = t->frame->width; (x = gf_mask_next(strip->wanted, x, row, past)) < past; x++) {
            const uint8_t *p = gf_image_at(t->frame, x, mistake->flipped ? row : t->frame->height - 1 - row);
            uint8_t exchanged[4] = {p[2], p[1], p[0], p[3]};
            gf_range color = gf_range_of_bytes(mistake->exchanged ? exchanged : p);
            if (!allows(&strip->pixels, gf_strip_at(strip, x, row), color, judged))
                return false;
        }
    return true;
}

gf_tally gf_tally_begin(const gf_image *frame, bool ignore_alpha)
{
    return (gf_tally){.frame = frame, .judged = ignore_alpha ? without_alpha : (gf_range){0} + 255};
}

bool gf_tally_has_wrong_color(const gf_tally *t)
{
    return t->ruled_out & WITHOUT_ALPHA;
}

bool gf_tally_may_be_rearranged(const gf_tally *t)
{
    return t->verdict.bad_pixels && (t->ruled_out | WITHOUT_ALPHA) != ALL_MISTAKES;
}

static inline uint8_t *weight_at(const gf_tally *t, int x, int y)
{
    return &t->unjudged[(size_t)y * (size_t)t->frame->width + (size_t)x];
}

static void set_unjudged_weight(gf_tally *t, int x, int y, int weight)
{
    uint8_t *stored = weight_at(t, x, y);
    t->unjudged_pixels = t->unjudged_pixels - (*stored != 0) + (weight != 0);
    t->unjudged_weight = t->unjudged_weight - *stored + (size_t)weight;
    *stored = (uint8_t)weight;
}

static inline gf_range apart_from_cpu(const gf_tally *t, int x, int y, gf_range color)
{
    return excess_over(gf_range_pack(range_around(t->drawn, x, y)), color, t->judged);
}

static inline void add_pixel(gf_tally *t, const gf_pixels *pixels, size_t at, int x, int y)
{
    gf_range color = gf_range_of_bytes(gf_image_at(t->frame, x, y));
    t->pixels++;
    bool wide = is_wide(gf_pixel_hull(pixels, at), t->judged);
    if (wide) {
        t->wide_pixels++;
        t->unbounded_pixels += allows_any_color(pixels, at);
    }
    if (!allows(pixels, at, color, t->judged)) {
        record_bad_pixel(t, pixels, at, x, y);
    } else if (wide && t->drawn) {
        gf_range apart = apart_from_cpu(t, x, y, color);
        int weight = unjudged_weight(t, pixels, at, color, apart);
        if (weight) {
            set_unjudged_weight(t, x, y, weight);
        } else if (!gf_range_equal((gf_range)(apart > USELESS_LEVELS), (gf_range){0}) &&
                   gf_pixel_may_lack_fragment(pixels, at)) {
            /* It is another candidate. Over much of a frame, that would let a whole draw be missing. */
            t->unjudged_pixels++;
            t->unjudged_weight++;
        }
        if (is_distant(t, x, y)) {
            gf_mask_add(t->distant, x, t->frame->height - 1 - y);
            t->distant_pixels++;
        }
    }
}

bool gf_tally_add_strip(void *tally, const gf_strip *strip)
{
    gf_tally *t = tally;
    for (int row = strip->area.top - 1, past = t->frame->width; row >= strip->area.bottom; row--)
        for (int x = 0; (x = gf_mask_next(strip->wanted, x, row, past)) < past; x++)
            add_pixel(t, &strip->pixels, gf_strip_at(strip, x, row), x, t->frame->height - 1 - row);
    for (size_t i = 0; i < GF_COUNT(mistakes); i++)
        if (!(t->ruled_out >> i & 1) && !mistake_fits(t, &mistakes[i], strip))
            t->ruled_out |= 1u << i;
    if (!t->stops_early || !gf_tally_has_wrong_color(t))
        return true;
    t->ruled_out = ALL_MISTAKES; /* none was tried to the end */
    return false;
}

bool gf_tally_vouch_for_strip(void *tally, const gf_strip *strip)
{
    gf_tally *t = tally;
    for (int row = strip->area.bottom, past = t->frame->width; row < strip->area.top; row++)
        for (int x = 0, y = t->frame->height - 1 - row; (x = gf_mask_next(strip->wanted, x, row, past)) < past; x++) {
            gf_range color = gf_range_of_bytes(gf_image_at(t->frame, x, y));
            if (!unjudged_weight(t, &strip->pixels, gf_strip_at(strip, x, row), color, apart_from_cpu(t, x, y, color)))
                set_unjudged_weight(t, x, y, 0);
        }
    return true;
}

void gf_tally_mask_unjudged(const gf_tally *t, const gf_mask *mask)
{
    for (int y = 0; y < mask->height; y++)
        for (int x = 0; x < mask->width; x++)
            if (*weight_at(t, x, y))
                gf_mask_add(mask, x, mask->height - 1 - y);
}

static bool ends_full_square(const gf_tally *t, int x, int y)
{
    int in_square = 0;
    for (int row = gf_max_int(y + 1 - PATCH_SIDE, 0); row <= y; row++)
        for (int column = gf_max_int(x + 1 - PATCH_SIDE, 0); column <= x; column++)
            in_square += *weight_at(t, column, row);
    return in_square >= PATCH_SIDE * PATCH_SIDE;
}

bool gf_tally_has_too_many_unjudged(const gf_tally *t)
{
    if (t->unjudged_weight > gf_image_bytes(t->frame) / 4 / STRAY_SHARE)
        return true;
    for (int y = 0; y < t->frame->height && t->unjudged_weight >= (size_t)PATCH_SIDE * PATCH_SIDE; y++)
        for (int x = 0; x < t->frame->width; x++)
            if (*weight_at(t, x, y) && ends_full_square(t, x, y))
                return true;
    return false;
}

gf_status gf_tally_conclude(gf_tally *t, gf_error *error)
{
    gf_verdict *v = &t->verdict;
    if (gf_tally_has_too_many_unjudged(t))
        v->unjudged_pixels = t->unjudged_pixels;
    if (v->bad_pixels == 0)
        return GF_OK;
    v->width = t->right - v->left + 1;
    v->height = t->bottom - v->top + 1;
    for (size_t i = 0; i < GF_COUNT(mistakes); i++)
        if (!(t->ruled_out >> i & 1)) {
            v->finding = mistakes[i].finding;
            return gf_fail(error, GF_ERROR_MISMATCH, "%s", mistakes[i].cause);
        }
    v->finding = GF_FINDING_WRONG_PIXELS;
    gf_color is = v->worst_color, low = v->worst_low, high = v->worst_high;
    return gf_fail(error, GF_ERROR_MISMATCH,
                   "%zu %s that no conformant renderer gives; the worst, at %d,%d, is (%d, %d, %d, %d) but may be only "
                   "(%d, %d, %d, %d) to (%d, %d, %d, %d)",
                   v->bad_pixels, v->bad_pixels == 1 ? "pixel has a colour" : "pixels have colours", v->worst_x,
                   v->worst_y, is.r, is.g, is.b, is.a, low.r, low.g, low.b, low.a, high.r, high.g, high.b, high.a);
}

const char *gf_finding_name(gf_finding finding)
{
    static const char *const names[] = {
        [GF_FINDING_LAWFUL] = "conformant",
        [GF_FINDING_WRONG_PIXELS] = "wrong_pixels",
        [GF_FINDING_WRONG_SIZE] = "wrong_size",
        [GF_FINDING_UPSIDE_DOWN] = "upside_down",
        [GF_FINDING_RED_BLUE_EXCHANGED] = "red_blue_exchanged",
        [GF_FINDING_UPSIDE_DOWN_AND_EXCHANGED] = "upside_down_and_exchanged",
        [GF_FINDING_WRONG_ALPHA] = "wrong_alpha",
    };
    return names[finding];
}
