/* Decides which pixels of a picture need their ranges derived, and under which traits. */
#include "verify/verify.h"

#include <goldframe/renderer.h>

#include "base/error.h"
#include "base/float_mode.h"
#include "render/draw/check.h"
#include "render/image/image.h"
#include "verify/verdict.h"

/* Seams may spoil one pixel for so many of the frame's width plus its height. */
enum { SEAM_SHARE = 8 };

/* So many pixels of a sample are no chance. */
enum { TELLING_PIXELS = 8 };

/* Ties among four texels can go in so many ways. Trying them may cost as much as deriving so many whole frames. */
enum { TIE_BREAKS = 16, TIE_BREAK_FRAMES = 4 };

struct gf_verifier {
    gf_verifier_desc desc;
    gf_deriver deriver;
    gf_renderer *cpu;
    gf_image *drawn;
};

/* One picture before the verifier. */
typedef struct judgement {
    gf_verifier *verifier;
    const gf_draw_list *list;
    const gf_image *frame;
    gf_judge_options options; /* its reference is drawn when it is first needed */
    gf_mask wanted, distant;
    uint8_t *unjudged;
    gf_error *error;
} judgement;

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

static gf_status draw_reference(judgement *j)
{
    gf_verifier *verifier = j->verifier;
    if (j->options.reference)
        return GF_OK;
    gf_renderer_desc desc = gf_renderer_defaults();
    desc.threads = 1;
    if (!verifier->cpu)
        GF_TRY(gf_renderer_create(&desc, &verifier->cpu, j->error));
    GF_TRY(gf_image_fit(j->frame->width, j->frame->height, &verifier->drawn, j->error));
    j->options.reference = verifier->drawn;
    return gf_renderer_draw(verifier->cpu, j->list, verifier->drawn, j->error);
}

static gf_status empty(const judgement *j, gf_mask *mask)
{
    gf_mask_free(mask);
    return gf_mask_init(mask, j->frame->width, j->frame->height, j->error);
}

static gf_tally begin_tally(const judgement *j, bool stops_early)
{
    gf_tally tally = gf_tally_begin(j->frame, j->options.ignore_alpha);
    tally.stops_early = stops_early;
    return tally;
}

static gf_status derive(const judgement *j, const gf_tolerance *tolerance, const gf_mask *wanted, gf_tally *tally)
{
    return gf_derive(&j->verifier->deriver, j->list, tolerance, wanted, gf_tally_add_strip, tally, j->error);
}

/* A pixel that is the same as the CPU's is right, and needs no range. */
static gf_status judge_differing(judgement *j, const gf_tolerance *tolerance, const gf_tally *sample, gf_tally *out)
{
    GF_TRY(draw_reference(j));
    *out = begin_tally(j, j->options.stops_early);
    out->drawn = j->options.reference;
    gf_free(j->unjudged);
    if (!(j->unjudged = gf_alloc((size_t)j->frame->width, (size_t)j->frame->height)))
        return gf_fail_memory(j->error);
    GF_TRY(empty(j, &j->distant));
    out->unjudged = j->unjudged;
    out->distant = &j->distant;
    out->nearest_conformant = j->options.nearest_conformant;
    out->ruled_out = sample->ruled_out;
    /* The sample's bad pixels must be among those that are counted. */
    if (!sample->verdict.bad_pixels)
        GF_TRY(empty(j, &j->wanted));
    size_t differing = gf_mask_add_differing(&j->wanted, j->frame, out->drawn, j->options.ignore_alpha);
    /* With so many, finding the texels that they read would cost more than it saves. */
    if (j->options.derives_all || differing > gf_image_bytes(j->frame) / 4 / 2)
        return derive(j, tolerance, NULL, out);
    if (differing || sample->verdict.bad_pixels)
        GF_TRY(derive(j, tolerance, &j->wanted, out));
    if (gf_tally_may_be_rearranged(out)) {
        gf_tally whole = begin_tally(j, false);
        GF_TRY(derive(j, tolerance, NULL, &whole));
        out->ruled_out = whole.ruled_out;
    }
    return GF_OK;
}

/* Counts the distant pixels that a narrower tolerance would be far from allowing. */
static gf_status count_excused(const judgement *j, const gf_tolerance *narrower, size_t *count)
{
    gf_tally strict = begin_tally(j, false);
    GF_TRY(derive(j, narrower, &j->distant, &strict));
    *count = strict.very_bad_pixels;
    return GF_OK;
}

/* Under many layers, loose rounding would excuse almost anything, and a faulty frame could claim it for that alone. So
 * a colour is unjudged if it is far from what rounding to the nearest level gives, however few such pixels there are.
 */
static gf_status distrust_rounding(const judgement *j, gf_tolerance tolerance, gf_tally *tally)
{
    if (tally->verdict.bad_pixels || !tally->distant_pixels || tolerance.blend == GF_ROUND_EACH_STEP)
        return GF_OK;
    tolerance.blend = GF_ROUND_EACH_STEP;
    return count_excused(j, &tolerance, &tally->verdict.unjudged_pixels);
}

/* A renderer that is not watertight loses a pixel here and there along a seam. One with a crack loses them all, so
 * then the picture is judged again with no allowance for seams. */
static gf_status distrust_seams(judgement *j, gf_tolerance tolerance, const gf_tally *sample, gf_tally *tally)
{
    size_t excused, most = (size_t)(j->frame->width + j->frame->height) / SEAM_SHARE;
    if (tally->verdict.bad_pixels || tally->distant_pixels <= most || tolerance.is_watertight)
        return GF_OK;
    tolerance.is_watertight = true;
    GF_TRY(count_excused(j, &tolerance, &excused));
    return excused > most ? judge_differing(j, &tolerance, sample, tally) : GF_OK;
}

/* Where a tie may go either way in a target, the range around both outcomes is useless, and an effect that magnifies
 * the target spreads that far past the pixel's neighbours. Each outcome by itself still has a narrow range. */
static gf_status break_ties(judgement *j, const gf_tolerance *tolerance, gf_tally *tally)
{
    gf_deriver *deriver = &j->verifier->deriver;
    size_t derived = 0, most = TIE_BREAK_FRAMES * (gf_image_bytes(j->frame) / 4);
    for (int way = 0;
         way < TIE_BREAKS && derived < most && !tally->verdict.bad_pixels && gf_tally_has_too_many_unjudged(tally);
         way++) {
        derived += tally->unjudged_pixels;
        GF_TRY(empty(j, &j->wanted));
        gf_tally_mask_unjudged(tally, &j->wanted);
        deriver->tie_break = TIE_BREAKS + 5 * way; /* in this order, the first four settle ties that all go one way */
        gf_status status =
            gf_derive(deriver, j->list, tolerance, &j->wanted, gf_tally_vouch_for_strip, tally, j->error);
        deriver->tie_break = 0;
        GF_TRY(status);
    }
    return GF_OK;
}

/* A sample of the pixels comes first. It gives the share of wide ones, holds even a picture that is just like the CPU's
 * to the traits, and is all that most wrong pictures need. */
static gf_status judge_under(judgement *j, gf_traits traits, gf_verdict *verdict)
{
    if (j->options.nearest_conformant)
        memcpy(j->options.nearest_conformant->pixels, j->frame->pixels, gf_image_bytes(j->frame));
    GF_TRY(empty(j, &j->wanted));
    gf_mask_add_sample(&j->wanted);
    gf_tally sample = begin_tally(j, false);
    const gf_tolerance tolerance = gf_traits_tolerance(traits);
    GF_TRY(derive(j, &tolerance, &j->wanted, &sample));
    gf_tally tally = sample;
    if (j->options.stops_early && gf_tally_has_wrong_color(&sample))
        tally.ruled_out = ~0u;
    else
        GF_TRY(judge_differing(j, &tolerance, &sample, &tally));
    GF_TRY(distrust_seams(j, tolerance, &sample, &tally));
    GF_TRY(distrust_rounding(j, tolerance, &tally));
    GF_TRY(break_ties(j, &tolerance, &tally));

    gf_status status = gf_tally_conclude(&tally, j->error);
    *verdict = tally.verdict;
    verdict->pixels = gf_image_bytes(j->frame) / 4;
    const gf_tally *counted = j->options.derives_all ? &tally : &sample;
    verdict->wide_pixels = (size_t)((uint64_t)counted->wide_pixels * verdict->pixels / counted->pixels);
    /* Where coordinates are so huge, the CPU's own pixels mean nothing. */
    if (counted->unbounded_pixels > counted->pixels / 2)
        verdict->unjudged_pixels = (size_t)((uint64_t)counted->unbounded_pixels * verdict->pixels / counted->pixels);
    return status;
}

static gf_status keep_if_plausible(judgement *j, gf_traits traits, gf_traits_set *set)
{
    if (!(*set & gf_traits_only(traits)))
        return GF_OK;
    gf_tally tally = begin_tally(j, true);
    const gf_tolerance tolerance = gf_traits_tolerance(traits);
    GF_TRY(derive(j, &tolerance, &j->wanted, &tally));
    if (tally.verdict.bad_pixels)
        *set &= ~gf_traits_only(traits);
    return GF_OK;
}

/* Tries traits on the pixels that tell most: those farthest from the CPU's, and a bad one or else the sample. */
static gf_status keep_plausible(judgement *j, const gf_verdict *verdict, gf_traits_set *set)
{
    GF_TRY(draw_reference(j));
    GF_TRY(empty(j, &j->wanted));
    if (verdict->bad_pixels)
        gf_mask_add(&j->wanted, verdict->worst_x, j->frame->height - 1 - verdict->worst_y);
    else
        gf_mask_add_sample(&j->wanted);
    gf_mask_add_most_differing(&j->wanted, j->frame, j->options.reference, j->options.ignore_alpha);
    /* Most bad pictures are simply wrong, which one try shows. */
    gf_traits_set any = gf_traits_only(GF_TRAITS_ANY);
    if (verdict->bad_pixels)
        GF_TRY(keep_if_plausible(j, GF_TRAITS_ANY, &any));
    if (!any)
        *set = 0;
    for (gf_traits first = 0; first < GF_TRAITS_FOUND; first += GF_ROUNDINGS) {
        gf_traits widest = first + GF_ROUNDINGS - 1;
        gf_traits_set before = *set;
        GF_TRY(keep_if_plausible(j, widest, set));
        for (gf_traits traits = first; traits < widest; traits++) {
            if ((before ^ *set) & gf_traits_only(widest))
                *set &= ~gf_traits_only(traits);
            GF_TRY(keep_if_plausible(j, traits, set));
        }
    }
    return GF_OK;
}

/* Words the fault of a picture that has failed `traits`: under wider ones if it fails those too. */
static gf_status explain(judgement *j, gf_traits traits, gf_traits wider, gf_verdict *verdict)
{
    gf_status status = judge_under(j, wider, verdict);
    if (status != GF_OK || wider == traits)
        return status;
    status = judge_under(j, traits, verdict);
    if (status != GF_ERROR_MISMATCH || verdict->finding != GF_FINDING_WRONG_PIXELS)
        return status;
    return gf_fail(
        j->error, status,
        "%zu pixel%s that only a renderer with other traits could draw; the worst, at %d,%d, is off by %d for "
        "one with %s",
        verdict->bad_pixels, verdict->bad_pixels == 1 ? "" : "s", verdict->worst_x, verdict->worst_y,
        verdict->worst_excess, gf_traits_describe(traits).text);
}

static gf_status judge_under_any(judgement *j, gf_traits_set allowed, gf_verdict *verdict)
{
    bool stops_early = j->options.stops_early;
    j->options.stops_early = true;
    for (gf_traits_set left = allowed; left;) {
        gf_traits traits = gf_traits_first(left);
        gf_status status = judge_under(j, traits, verdict);
        if (status != GF_ERROR_MISMATCH)
            return status;
        left &= ~gf_traits_only(traits);
        GF_TRY(keep_plausible(j, verdict, &left));
    }
    j->options.stops_early = stops_early;
    return explain(j, gf_traits_first(allowed), gf_traits_around(allowed), verdict);
}

static gf_status judge(judgement *j, gf_verdict *verdict)
{
    int width = gf_draw_list_width(j->list), height = gf_draw_list_height(j->list);
    GF_TRY(gf_draw_list_check_begun(j->list, j->error));
    if (j->frame->width != width || j->frame->height != height) {
        verdict->finding = GF_FINDING_WRONG_SIZE;
        return refuse_size(j->frame, width, height, j->error);
    }
    gf_traits_set allowed = j->options.traits ? j->options.traits : gf_traits_allowed(j->verifier->desc.profile, 0);
    gf_traits traits = gf_traits_first(allowed);
    if (allowed != gf_traits_only(traits))
        return judge_under_any(j, allowed, verdict);
    return explain(j, traits, j->options.explain_under ? gf_traits_around(j->options.explain_under) : traits, verdict);
}

gf_status gf_verifier_judge_with(gf_verifier *verifier, const gf_draw_list *list, const gf_image *frame,
                                 const gf_judge_options *options, gf_verdict *verdict, gf_error *error)
{
    judgement j = {.verifier = verifier, .list = list, .frame = frame, .options = *options, .error = error};
    j.options.ignore_alpha |= verifier->desc.ignore_alpha;
    gf_verdict found = gf_verdict_defaults();
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = judge(&j, &found);
    gf_float_mode_leave(callers);
    gf_mask_free(&j.wanted);
    gf_free(j.unjudged);
    gf_mask_free(&j.distant);
    if (verdict && (status == GF_OK || status == GF_ERROR_MISMATCH))
        *verdict = found;
    return status;
}

gf_status gf_verifier_keep_plausible(gf_verifier *verifier, const gf_draw_list *list, const gf_image *frame,
                                     const gf_judge_options *options, const gf_verdict *verdict, gf_traits_set *set,
                                     gf_error *error)
{
    if (verdict->finding == GF_FINDING_WRONG_SIZE) {
        *set = 0;
        return GF_OK;
    }
    judgement j = {.verifier = verifier, .list = list, .frame = frame, .options = *options, .error = error};
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = keep_plausible(&j, verdict, set);
    gf_float_mode_leave(callers);
    gf_mask_free(&j.wanted);
    return status;
}

static gf_status shows_steps(judgement *j, bool *shows)
{
    gf_tolerance tolerance = gf_traits_tolerance(GF_TRAITS_NARROWEST);
    gf_tally in_steps = begin_tally(j, true), exact = begin_tally(j, false);
    GF_TRY(empty(j, &j->wanted));
    gf_mask_add_sample(&j->wanted);
    GF_TRY(derive(j, &tolerance, &j->wanted, &in_steps));
    tolerance.filter = GF_ROUND_EXACT_MIX;
    if (!in_steps.verdict.bad_pixels)
        GF_TRY(derive(j, &tolerance, &j->wanted, &exact));
    *shows = exact.verdict.bad_pixels >= TELLING_PIXELS;
    return GF_OK;
}

gf_status gf_verifier_shows_steps(gf_verifier *verifier, const gf_draw_list *list, const gf_image *frame,
                                  bool ignore_alpha, bool *shows, gf_error *error)
{
    judgement j = {
        .verifier = verifier, .list = list, .frame = frame, .options.ignore_alpha = ignore_alpha, .error = error};
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = shows_steps(&j, shows);
    gf_float_mode_leave(callers);
    gf_mask_free(&j.wanted);
    return status;
}

gf_status gf_verifier_judge(gf_verifier *verifier, const gf_draw_list *list, const gf_image *frame, gf_verdict *verdict,
                            gf_error *error)
{
    gf_verdict own;
    verdict = verdict ? verdict : &own;
    GF_TRY(gf_verifier_judge_with(verifier, list, frame, &(gf_judge_options){0}, verdict, error));
    if (gf_is_too_wide_to_judge(verdict))
        return gf_fail(error, GF_ERROR_LIMIT, "the frame cannot be judged: " GF_TOO_WIDE_TO_JUDGE);
    return GF_OK;
}

gf_status gf_verifier_create(const gf_verifier_desc *desc, gf_verifier **out, gf_error *error)
{
    gf_verifier_desc known = desc ? *desc : gf_verifier_defaults();
    *out = NULL;
    if ((unsigned)known.profile > GF_PROFILE_AUTO)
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
    if (!verifier)
        return;
    gf_deriver_free(&verifier->deriver);
    gf_renderer_destroy(verifier->cpu);
    gf_image_destroy(verifier->drawn);
    gf_free(verifier);
}
