/* Simple explanations of a difference between two pictures. Each is guessed from a sample of the bad pixels, and then
 * tested on all of them. */
#include "base/minmax.h"
#include "oracle/diagnose/causes.h"

#include "render/image/image.h"

#include <stdlib.h>

enum {
    SAMPLES = 256,
    FARTHEST_SHIFT = 64,
    FEWEST_PIXELS = 16, /* any explanation fits a smaller patch by chance */
    NOISE = 2,          /* levels that filtering and rounding may add to any explanation */
    QUARTERS = 4,
};

typedef struct bad_region {
    const gf_difference *difference;
    int left, top, right, bottom; /* the box; the last two are past its end */
    int64_t bad_count, above_noise_count;
    gf_pixel samples[SAMPLES];
    int sample_count;
} bad_region;

static bool is_bad(const gf_difference *difference, int x, int y)
{
    return memcmp(gf_image_at(difference->allowed, x, y), gf_image_at(difference->actual, x, y), 4) != 0;
}

bool gf_difference_next(const gf_difference *difference, gf_pixel *at)
{
    for (at->x++; at->y < difference->actual->height; at->y++, at->x = 0)
        for (; at->x < difference->actual->width; at->x++)
            if (is_bad(difference, at->x, at->y))
                return true;
    return false;
}

/* A bad pixel that is within the noise would fit any shift. */
static inline bool exceeds_noise(const gf_difference *difference, int x, int y)
{
    return is_bad(difference, x, y) &&
           gf_color_difference(gf_image_at(difference->expected, x, y), gf_image_at(difference->actual, x, y)) > NOISE;
}

static void take_samples(bad_region *box)
{
    const gf_difference *difference = box->difference;
    int64_t seen = 0, next = 0;
    for (int y = box->top; y < box->bottom; y++)
        for (int x = box->left; x < box->right && box->sample_count < SAMPLES; x++) {
            if (!exceeds_noise(difference, x, y) || seen++ < next)
                continue;
            box->samples[box->sample_count++] = (gf_pixel){x, y};
            /* The golden ratio places each pick within its stretch, so that picks do not line up in one column. */
            int64_t place = box->sample_count * 1000 + box->sample_count * 618 % 1000;
            next = place * box->above_noise_count / (SAMPLES * 1000);
        }
}

static bool in_box(const bad_region *box, int x, int y)
{
    return x >= box->left && x < box->right && y >= box->top && y < box->bottom;
}

/* What moved has its old place and its new one both in the box. So a bad pixel must have come from inside the box, or
 * have gone to inside it; and where both are possible, both must hold. */
static bool fits_shift(const bad_region *box, gf_pixel at, gf_pixel shift)
{
    const gf_image *expected = box->difference->expected, *actual = box->difference->actual;
    gf_pixel from = {at.x - shift.x, at.y - shift.y}, to = {at.x + shift.x, at.y + shift.y};
    bool came = in_box(box, from.x, from.y), went = in_box(box, to.x, to.y);
    if (came && gf_color_difference(gf_image_at(actual, at.x, at.y), gf_image_at(expected, from.x, from.y)) > NOISE)
        return false;
    if (went && gf_color_difference(gf_image_at(actual, to.x, to.y), gf_image_at(expected, at.x, at.y)) > NOISE)
        return false;
    return came || went;
}

static int count_misfits(const bad_region *box, gf_pixel shift, int most)
{
    int misfits = 0;
    for (int i = 0; i < box->sample_count && misfits <= most; i++)
        misfits += !fits_shift(box, box->samples[i], shift);
    return misfits;
}

/* The pixels above the noise that fit, less the others that the shift would have spoilt. */
static int64_t count_fitting(const bad_region *box, gf_pixel shift)
{
    int64_t fitting = 0;
    for (int y = box->top; y < box->bottom; y++) {
        for (int x = box->left; x < box->right; x++) {
            bool fits = fits_shift(box, (gf_pixel){x, y}, shift);
            if (exceeds_noise(box->difference, x, y))
                fitting += fits;
            else if (in_box(box, x - shift.x, y - shift.y) || in_box(box, x + shift.x, y + shift.y))
                fitting -= !fits;
        }
    }
    return fitting;
}

static void add_direction(gf_buffer *text, int quarters, const char *positive, const char *negative)
{
    static const char *const fractions[QUARTERS] = {"", ".25", ".5", ".75"};
    int size = abs(quarters);
    if (size)
        gf_buffer_printf(text, "%s%d%s pixel%s %s", text->size ? " and " : "", size / QUARTERS,
                         fractions[size % QUARTERS], size == QUARTERS ? "" : "s", quarters > 0 ? positive : negative);
}

static void report_shift(gf_causes *causes, const bad_region *box, gf_pixel quarters, const char *how, int64_t percent)
{
    gf_buffer direction = {0};
    add_direction(&direction, quarters.x, "right", "left");
    add_direction(&direction, quarters.y, "down", "up");
    causes->failed |= direction.failed;
    gf_causes_add(causes, "shift", NULL, box->difference->frame,
                  "it is %s %s: that accounts for %d%% of the difference", how, gf_buffer_text(&direction),
                  (int)percent);
    gf_buffer_free(&direction);
}

static bool find_whole_shift(gf_causes *causes, const bad_region *box)
{
    gf_pixel best = {0, 0};
    int fewest = box->sample_count / 10;
    for (int y = -FARTHEST_SHIFT; y <= FARTHEST_SHIFT; y++) {
        for (int x = -FARTHEST_SHIFT; x <= FARTHEST_SHIFT; x++) {
            int misfits = count_misfits(box, (gf_pixel){x, y}, fewest);
            bool is_nearer = (!best.x && !best.y) || abs(x) + abs(y) < abs(best.x) + abs(best.y);
            if (misfits < fewest || (misfits == fewest && is_nearer)) {
                best = (gf_pixel){x, y};
                fewest = misfits;
            }
        }
    }
    if (!best.x && !best.y)
        return false;
    int64_t fitting = count_fitting(box, best);
    if (fitting * 100 < box->above_noise_count * 95)
        return false;
    report_shift(causes, box, (gf_pixel){best.x * QUARTERS, best.y * QUARTERS}, "just shifted",
                 fitting * 100 / box->above_noise_count);
    return true;
}

/* How far a pixel is from the expected picture resampled under a shift of at most one pixel, in 16ths of a level. */
static int64_t residue(const gf_difference *difference, gf_pixel at, gf_pixel quarters)
{
    const gf_image *expected = difference->expected;
    int other_x = gf_clamp_int(at.x + (quarters.x > 0 ? -1 : 1), 0, expected->width - 1), across = abs(quarters.x);
    int other_y = gf_clamp_int(at.y + (quarters.y > 0 ? -1 : 1), 0, expected->height - 1), down = abs(quarters.y);
    int64_t sum = 0;
    for (int channel = 0; channel < 3; channel++) {
        int near = gf_image_at(expected, at.x, at.y)[channel] * (QUARTERS - across) +
                   gf_image_at(expected, other_x, at.y)[channel] * across;
        int far = gf_image_at(expected, at.x, other_y)[channel] * (QUARTERS - across) +
                  gf_image_at(expected, other_x, other_y)[channel] * across;
        int off = abs(near * (QUARTERS - down) + far * down -
                      gf_image_at(difference->actual, at.x, at.y)[channel] * QUARTERS * QUARTERS);
        sum += gf_clamp_int(off - QUARTERS * QUARTERS, 0, INT32_MAX); /* a level is lost in rounding */
    }
    return sum;
}

static bool find_small_shift(gf_causes *causes, const bad_region *box)
{
    gf_pixel best = {0, 0};
    int64_t least = INT64_MAX, unshifted = 0;
    for (int y = -QUARTERS; y <= QUARTERS; y++) {
        for (int x = -QUARTERS; x <= QUARTERS; x++) {
            int64_t sum = abs(x) + abs(y); /* of two that fit alike, the smaller */
            for (int i = 0; i < box->sample_count; i++)
                sum += residue(box->difference, box->samples[i], (gf_pixel){x, y});
            unshifted = x || y ? unshifted : sum;
            if (sum < least) {
                least = sum;
                best = (gf_pixel){x, y};
            }
        }
    }
    /* A shift that leaves so much of the samples' difference is not worth a test on every pixel. */
    if (box->sample_count == SAMPLES && least * 100 > unshifted * 70)
        return false;
    int64_t before = 0, after = 0;
    for (int y = box->top; y < box->bottom; y++) {
        for (int x = box->left; x < box->right; x++) {
            before += residue(box->difference, (gf_pixel){x, y}, (gf_pixel){0, 0});
            after += residue(box->difference, (gf_pixel){x, y}, best);
        }
    }
    if (after * 100 >= before * 35)
        return false;
    report_shift(causes, box, best, "shifted about", 100 - (after * 100 + before - 1) / before);
    return true;
}

/* Each channel's new level is its old one times percent / 100, plus offset. */
typedef struct tone {
    int percent, offset;
} tone;

static bool fits_tone(const bad_region *box, tone guess, int slack)
{
    int64_t misfits = 0;
    for (gf_pixel at = GF_BEFORE_PIXELS; gf_difference_next(box->difference, &at);) {
        const uint8_t *expected = gf_image_at(box->difference->expected, at.x, at.y);
        uint8_t toned[3];
        for (int channel = 0; channel < 3; channel++)
            toned[channel] =
                (uint8_t)gf_clamp_int((expected[channel] * guess.percent + 50) / 100 + guess.offset, 0, 255);
        misfits += gf_color_difference(toned, gf_image_at(box->difference->actual, at.x, at.y)) > slack;
    }
    return misfits * 50 <= box->bad_count;
}

typedef struct tally {
    int64_t darker, lighter, recoloured; /* pixels */
    int64_t offsets[511];                /* channels that no clamp has touched, by their change plus 255 */
    int64_t expected_sum, actual_sum;
} tally;

static void count_tones(bad_region *box, tally *counts)
{
    for (gf_pixel at = GF_BEFORE_PIXELS; gf_difference_next(box->difference, &at);) {
        const uint8_t *expected = gf_image_at(box->difference->expected, at.x, at.y);
        const uint8_t *allowed = gf_image_at(box->difference->allowed, at.x, at.y);
        const uint8_t *actual = gf_image_at(box->difference->actual, at.x, at.y);
        bool fell = false, rose = false;
        for (int channel = 0; channel < 3; channel++) {
            fell |= actual[channel] < allowed[channel];
            rose |= actual[channel] > allowed[channel];
            if (actual[channel] == 0 || actual[channel] == 255)
                continue;
            counts->offsets[255 + actual[channel] - expected[channel]]++;
            counts->expected_sum += expected[channel];
            counts->actual_sum += actual[channel];
        }
        counts->darker += fell && !rose;
        counts->lighter += rose && !fell;
        counts->recoloured += fell || rose;
        box->above_noise_count += gf_color_difference(expected, actual) > NOISE;
    }
}

/* Says so, and returns true, only if the change is uniform. */
static bool find_uniform_tone(gf_causes *causes, const bad_region *box, const tally *counts, const char *way)
{
    int offset = 0;
    for (int change = -255; change <= 255; change++)
        offset = counts->offsets[255 + change] > counts->offsets[255 + offset] ? change : offset;
    int percent = 100;
    if (counts->expected_sum)
        percent = (int)((counts->actual_sum * 100 + counts->expected_sum / 2) / counts->expected_sum);
    for (int slack = 0; slack <= NOISE + 1; slack++) {
        if (abs(offset) > slack && fits_tone(box, (tone){100, offset}, slack)) {
            gf_causes_add(causes, "tone", NULL, box->difference->frame, "it is uniformly %s, by %d level%s of 255", way,
                          abs(offset), gf_plural(abs(offset)));
            return true;
        }
        if (percent != 100 && fits_tone(box, (tone){percent, 0}, slack)) {
            gf_causes_add(causes, "tone", NULL, box->difference->frame, "it is uniformly %s, by %d%%", way,
                          abs(percent - 100));
            return true;
        }
    }
    return false;
}

void gf_causes_from_pixels(gf_causes *causes, const gf_difference *difference)
{
    const gf_comparison *found = &difference->comparison;
    bad_region box = {.difference = difference, .left = found->box.x, .top = found->box.y, .bad_count = found->counted};
    box.right = box.left + found->box.width;
    box.bottom = box.top + found->box.height;
    tally counts = {0};
    count_tones(&box, &counts);
    if (box.bad_count && !counts.recoloured)
        gf_causes_add(causes, "tone", NULL, difference->frame, "only the alpha differs, which a screen does not show");
    if (counts.recoloured < FEWEST_PIXELS)
        return;
    const char *way = counts.darker == box.bad_count ? "darker" : counts.lighter == box.bad_count ? "lighter" : NULL;
    if (way && find_uniform_tone(causes, &box, &counts, way))
        return;
    take_samples(&box);
    bool is_shifted =
        box.above_noise_count >= FEWEST_PIXELS && (find_whole_shift(causes, &box) || find_small_shift(causes, &box));
    if (!is_shifted && way)
        gf_causes_add(causes, "tone", NULL, difference->frame,
                      "every bad pixel is %s, though not equally in all pixels and channels", way);
}
