/* Holds a picture against what verify/ derives for each pixel, and words the verdict. */
#include "oracle/verify.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "base/words.h"
#include "draw/check.h"
#include "image/image.h"
#include "oracle/verify/derive.h"

enum { WIDE_LEVELS = 6 };

static const struct {
    const char *name;
    gf_law law;
} profiles[] = {
    [GF_PROFILE_DESKTOP] = {"desktop", {.snap = 0x1p-9, .varying_error = 4 * GF_ROUNDING, .depth_step = 0x1p-24}},
    [GF_PROFILE_MOBILE] = {"mobile", {.snap = 0x1p-5, .varying_error = 0x1p-10, .depth_step = 0x1p-16}},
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

struct gf_verifier {
    gf_verifier_desc desc;
    gf_deriver deriver;
};

typedef struct trial {
    const gf_image *frame;
    gf_image *nearest_lawful;
    gf_range judged; /* 255 in the channels that count */
    bool ruled_out[GF_COUNT(mistakes)];
    int right, bottom; /* of the bad pixels' box */
    gf_verdict verdict;
} trial;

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

static inline bool is_wide(gf_range hull, gf_range judged)
{
    gf_range span = gf_range_swap_ends(hull) - hull;
    return !gf_range_equal(gf_lanes_max(span - WIDE_LEVELS, (gf_range){0}) & judged, (gf_range){0});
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
            most = excess[lane] > most ? excess[lane] : most;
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
static void record_bad_pixel(trial *t, const gf_pixels *pixels, size_t at, int x, int y)
{
    gf_verdict *verdict = &t->verdict;
    gf_range color = gf_range_of_bytes(gf_image_at(t->frame, x, y)), nearest = color;
    int excess = find_nearest(pixels, at, color, t->judged, &nearest);
    if (verdict->bad_pixels++ == 0) {
        verdict->left = t->right = x;
        verdict->top = y;
    }
    verdict->left = x < verdict->left ? x : verdict->left;
    t->right = x > t->right ? x : t->right;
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
    if (t->nearest_lawful) {
        gf_range outside = excess_over(gf_range_pack(nearest), color, t->judged);
        gf_color moved = end_of(color + outside - gf_range_swap_ends(outside), GF_LOW);
        memcpy(gf_image_at(t->nearest_lawful, x, y), &moved, sizeof moved);
    }
}

static bool mistake_fits(const trial *t, const struct mistake *mistake, const gf_strip *strip)
{
    gf_range judged = mistake->without_alpha ? without_alpha : t->judged;
    for (int row = strip->area.bottom; row < strip->area.top; row++)
        for (int x = 0; x < t->frame->width; x++) {
            const uint8_t *p = gf_image_at(t->frame, x, mistake->flipped ? row : t->frame->height - 1 - row);
            uint8_t exchanged[4] = {p[2], p[1], p[0], p[3]};
            gf_range color = gf_range_of_bytes(mistake->exchanged ? exchanged : p);
            if (!allows(&strip->pixels, gf_strip_at(strip, x, row), color, judged))
                return false;
        }
    return true;
}

static void judge_strip(void *context, const gf_strip *strip)
{
    trial *t = context;
    for (int row = strip->area.top - 1; row >= strip->area.bottom; row--) {
        int y = t->frame->height - 1 - row;
        const uint8_t *colors = gf_image_at(t->frame, 0, y);
        size_t at = gf_strip_at(strip, 0, row);
        for (int x = 0; x < t->frame->width; x++, at++) {
            t->verdict.wide_pixels += is_wide(gf_pixel_hull(&strip->pixels, at), t->judged);
            if (!allows(&strip->pixels, at, gf_range_of_bytes(colors + 4 * x), t->judged))
                record_bad_pixel(t, &strip->pixels, at, x, y);
        }
    }
    for (size_t i = 0; i < GF_COUNT(mistakes); i++)
        t->ruled_out[i] = t->ruled_out[i] || !mistake_fits(t, &mistakes[i], strip);
}

static gf_status conclude(trial *t, gf_error *error)
{
    gf_verdict *v = &t->verdict;
    v->pixels = (size_t)t->frame->width * (size_t)t->frame->height;
    if (v->bad_pixels == 0)
        return GF_OK;
    v->width = t->right - v->left + 1;
    v->height = t->bottom - v->top + 1;
    for (size_t i = 0; i < GF_COUNT(mistakes); i++)
        if (!t->ruled_out[i]) {
            v->finding = mistakes[i].finding;
            return gf_fail(error, GF_ERROR_MISMATCH, "%s", mistakes[i].cause);
        }
    v->finding = GF_FINDING_WRONG_PIXELS;
    gf_color is = v->worst_color, low = v->worst_low, high = v->worst_high;
    return gf_fail(error, GF_ERROR_MISMATCH,
                   "%zu %s that no lawful renderer gives; the worst, at %d,%d, is (%d, %d, %d, %d) but may be only "
                   "(%d, %d, %d, %d) to (%d, %d, %d, %d)",
                   v->bad_pixels, v->bad_pixels == 1 ? "pixel has a colour" : "pixels have colours", v->worst_x,
                   v->worst_y, is.r, is.g, is.b, is.a, low.r, low.g, low.b, low.a, high.r, high.g, high.b, high.a);
}

static gf_status refuse_size(const gf_image *frame, int width, int height, gf_error *error)
{
    const char *hint = "";
    if (frame->width == height && frame->height == width)
        hint = "; it may be turned on its side";
    else if ((int64_t)frame->width * height == (int64_t)frame->height * width)
        hint = "; it was scaled, as on a high-density screen (from 3.17 a scene can say so, with frame_size)";
    else if (frame->width >= width && frame->height >= height)
        hint = "; it may include a border or a title bar";
    return gf_fail(error, GF_ERROR_MISMATCH, "the picture's size is %dx%d, but the frame's is %dx%d%s", frame->width,
                   frame->height, width, height, hint);
}

static gf_status hold_trial(gf_verifier *verifier, const gf_draw_list *list, trial *t, gf_error *error)
{
    int width = gf_draw_list_width(list), height = gf_draw_list_height(list);
    GF_TRY(gf_draw_list_check_begun(list, error));
    if (t->frame->width != width || t->frame->height != height) {
        t->verdict.finding = GF_FINDING_WRONG_SIZE;
        return refuse_size(t->frame, width, height, error);
    }
    if (t->nearest_lawful)
        memcpy(t->nearest_lawful->pixels, t->frame->pixels, gf_image_bytes(t->frame));
    GF_TRY(gf_derive(&verifier->deriver, list, &profiles[verifier->desc.profile].law, judge_strip, t, error));
    return conclude(t, error);
}

gf_status gf_verifier_judge_with(gf_verifier *verifier, const gf_draw_list *list, const gf_image *frame,
                                 const gf_judge_options *options, gf_verdict *verdict, gf_error *error)
{
    trial t = {.frame = frame, .nearest_lawful = options->nearest_lawful, .verdict = gf_verdict_defaults()};
    gf_verdict callers_verdict = gf_verdict_defaults();
    GF_TRY(gf_read_desc(&callers_verdict, sizeof callers_verdict, verdict, "gf_verdict", error));
    t.judged = options->ignore_alpha || verifier->desc.ignore_alpha ? without_alpha : (gf_range){0} + 255;
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = hold_trial(verifier, list, &t, error);
    gf_float_mode_leave(callers);
    if (verdict && (status == GF_OK || status == GF_ERROR_MISMATCH))
        gf_write_sized(verdict, &t.verdict, sizeof t.verdict);
    return status;
}

gf_status gf_verifier_judge(gf_verifier *verifier, const gf_draw_list *list, const gf_image *frame, gf_verdict *verdict,
                            gf_error *error)
{
    return gf_verifier_judge_with(verifier, list, frame, &(gf_judge_options){0}, verdict, error);
}

gf_status gf_verifier_create(const gf_verifier_desc *desc, gf_verifier **out, gf_error *error)
{
    gf_verifier_desc known = gf_verifier_defaults();
    *out = NULL;
    GF_TRY(gf_read_desc(&known, sizeof known, desc, "gf_verifier_desc", error));
    if ((unsigned)known.profile >= GF_COUNT(profiles))
        return gf_fail(error, GF_ERROR_ARGUMENT, "profile is %u, which is none of its GF_ values",
                       (unsigned)known.profile);
    *out = gf_alloc(1, sizeof **out);
    if (!*out)
        return gf_fail_memory(error);
    (*out)->desc = known;
    return GF_OK;
}

void gf_verifier_destroy(gf_verifier *verifier)
{
    if (verifier)
        gf_deriver_free(&verifier->deriver);
    gf_free(verifier);
}

const char *gf_profile_name(gf_profile profile)
{
    return profiles[profile].name;
}

gf_status gf_profile_parse(const char *name, gf_profile *out, gf_error *error)
{
    for (size_t i = 0; i < GF_COUNT(profiles); i++)
        if (gf_same_word(name, profiles[i].name)) {
            *out = (gf_profile)i;
            return GF_OK;
        }
    return gf_fail(error, GF_ERROR_ARGUMENT, "there is no profile \"%s\"; it may be desktop or mobile", name);
}

const char *gf_finding_name(gf_finding finding)
{
    static const char *const names[] = {
        [GF_FINDING_LAWFUL] = "lawful",
        [GF_FINDING_WRONG_PIXELS] = "wrong_pixels",
        [GF_FINDING_WRONG_SIZE] = "wrong_size",
        [GF_FINDING_UPSIDE_DOWN] = "upside_down",
        [GF_FINDING_RED_BLUE_EXCHANGED] = "red_blue_exchanged",
        [GF_FINDING_UPSIDE_DOWN_AND_EXCHANGED] = "upside_down_and_exchanged",
        [GF_FINDING_WRONG_ALPHA] = "wrong_alpha",
    };
    return names[finding];
}
