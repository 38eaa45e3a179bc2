/* A wave's cost has a valley for each of its crests, and a whole number has no slope at all. So each round scatters new
 * trials over the ranges, descends from the best of them, and then hops from the best yet along each unknown in turn.
 */
#include "tools/fit/search.h"

#include "base/minmax.h"
#include "file/io/number.h"
#include "oracle/timing.h"
#include "tools/fit/descent.h"
#include "tools/fit/screening.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SOLVED 3e-4  /* of the cost of a typical trial */
#define ROUNDING 0.1 /* of the cost that counts as solved */
#define TIE 1.002
#define NEAR_RIVAL 30 /* times the best cost */

enum { SCATTERED = 192, STARTS = 4, SHORT_LINE = 16, LONG_LINE = 128, COARSE = GF_PYRAMID_LEVELS - 2, MIDDLE = 1 };
enum { MOST_FINISHES = 3, SCREENED_FOR_A_TRY = 3 };

typedef struct search {
    gf_trials *trials;
    const gf_unknowns *unknowns;
    size_t most_tries;
    gf_descent descent;
    gf_screening screening;
    gf_trial best;
    double solved_cost;
    size_t scattered, lines;
    gf_trial starts[SCATTERED], line[LONG_LINE + 2];
} search;

static bool is_over(const search *self)
{
    return self->best.costs[0] <= self->solved_cost || self->trials->count >= self->most_tries;
}

/* Of Halton's sequence, which fills a space evenly however far it is taken. */
static double halton(size_t index, size_t dimension)
{
    static const size_t primes[GF_MAX_UNKNOWNS] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53};
    size_t base = primes[dimension];
    double share = 0;
    for (double weight = 1; index; index /= base) {
        weight /= (double)base;
        share += weight * (double)(index % base);
    }
    return share;
}

static gf_trial *lowest(gf_trial *trials, size_t count, int level)
{
    gf_trial *best = trials;
    for (size_t i = 1; i < count; i++)
        if (trials[i].costs[level] < best->costs[level])
            best = &trials[i];
    return best;
}

/* Tries other values of one unknown: all the whole numbers if there are at most `most`; else so many, never the same.
 */
static gf_status try_line(search *self, const gf_trial *from, size_t which, size_t most, size_t *count, gf_error *error)
{
    const gf_unknown *unknown = &self->unknowns->items[which];
    bool is_full = unknown->is_whole && unknown->high - unknown->low < (double)most;
    double offset = is_full ? 0.5 : halton(++self->lines, 1);
    *count = is_full ? (size_t)(unknown->high - unknown->low) + 1 : most;
    for (size_t i = 0; i < *count; i++) {
        self->line[i] = *from;
        self->line[i].values[which] = gf_unknown_at(unknown, ((double)i + offset) / (double)*count);
    }
    for (int side = -1; side <= 1 && unknown->is_whole && !is_full; side += 2) {
        self->line[*count] = *from;
        self->line[(*count)++].values[which] += side;
    }
    return gf_trials_run(self->trials, self->line, *count, NULL, error);
}

/* Descends, and then takes the best value of each whole number, for as long as that changes one. */
static gf_status settle(search *self, gf_trial *trial, int level, size_t line_length, gf_error *error)
{
    for (bool has_moved = true; has_moved;) {
        GF_TRY(gf_descend(&self->descent, trial, level, error));
        has_moved = false;
        for (size_t i = 0, count; i < self->unknowns->count && trial->costs[level] > 0; i++) {
            if (!self->unknowns->items[i].is_whole)
                continue;
            GF_TRY(try_line(self, trial, i, line_length, &count, error));
            const gf_trial *best = lowest(self->line, count, level);
            if (best->costs[level] < trial->costs[level]) {
                *trial = *best;
                has_moved = self->trials->count < self->most_tries;
            }
        }
    }
    return GF_OK;
}

/* From coarse to fine, for as long as it may become the best. */
static gf_status follow(search *self, gf_trial trial, gf_error *error)
{
    gf_descent_restart(&self->descent);
    GF_TRY(gf_descend(&self->descent, &trial, COARSE + 1, error));
    GF_TRY(settle(self, &trial, COARSE, SHORT_LINE, error));
    if (trial.costs[COARSE] < self->best.costs[COARSE] * 0.99 ||
        trial.costs[MIDDLE] < self->best.costs[MIDDLE] * 0.99) {
        GF_TRY(gf_descend(&self->descent, &trial, MIDDLE, error));
        GF_TRY(settle(self, &trial, 0, SHORT_LINE, error));
    }
    if (trial.costs[0] < self->best.costs[0])
        self->best = trial;
    return GF_OK;
}

static gf_status follow_starts(search *self, size_t count, gf_error *error)
{
    for (int start = 0; start < STARTS && count && (isinf(self->best.costs[0]) || !is_over(self)); start++) {
        gf_trial *best = lowest(self->starts, count, COARSE);
        GF_TRY(follow(self, *best, error));
        *best = self->starts[--count];
    }
    return GF_OK;
}

/* Follows each combination that fits its one frame better than all before it. */
static gf_status screen(search *self, gf_error *error)
{
    gf_screening *screening = &self->screening;
    GF_TRY(gf_screening_open(screening, self->trials, error));
    size_t most = self->most_tries * 3 / 4 * SCREENED_FOR_A_TRY; /* the rest is for values that do have a slope */
    for (double least = INFINITY; !is_over(self) && screening->count < most;) {
        const gf_trial *best;
        size_t counted = screening->count / SCREENED_FOR_A_TRY;
        GF_TRY(gf_screening_next(screening, &best, error));
        if (!best)
            break;
        size_t tries = gf_min_size(screening->count / SCREENED_FOR_A_TRY - counted, self->most_tries);
        gf_progress_advance(self->trials->progress, tries);
        self->most_tries -= tries;
        if (best->costs[0] < least) {
            least = best->costs[0];
            gf_trial trial = *best;
            GF_TRY(gf_trials_run(self->trials, &trial, 1, NULL, error));
            if (trial.costs[0] < self->best.costs[0])
                GF_TRY(follow(self, trial, error));
        }
    }
    return GF_OK;
}

static gf_status scatter(search *self, gf_error *error)
{
    size_t count = (size_t)fmin(fmin(SCATTERED, 40 * (double)self->unknowns->count), (double)self->most_tries);
    for (size_t k = 0; k < count; k++)
        for (size_t i = 0; i < self->unknowns->count; i++)
            self->starts[k].values[i] = gf_unknown_at(&self->unknowns->items[i], halton(self->scattered + k + 1, i));
    GF_TRY(gf_trials_run(self->trials, self->starts, count, NULL, error));
    if (!self->scattered) {
        double costs[SCATTERED];
        for (size_t k = 0; k < count; k++)
            costs[k] = self->starts[k].costs[0];
        self->solved_cost = SOLVED * gf_summarize(costs, count).median;
        if (self->starts[0].used_random)
            GF_TRY(screen(self, error));
    }
    self->scattered += count;
    return follow_starts(self, count, error);
}

static bool is_far(const search *self, const gf_trial *trial, size_t which, double share)
{
    const gf_unknown *unknown = &self->unknowns->items[which];
    return fabs(trial->values[which] - self->best.values[which]) >
           (unknown->is_whole ? 0 : share * (unknown->high - unknown->low));
}

/* The best of a line through the best trial, outside that one's own valley; NULL if there is none. */
static gf_status find_rival(search *self, size_t which, int level, double share, const gf_trial **out, gf_error *error)
{
    size_t count;
    GF_TRY(try_line(self, &self->best, which, self->unknowns->items[which].is_whole ? LONG_LINE : SHORT_LINE, &count,
                    error));
    *out = NULL;
    for (const gf_trial *trial = self->line; trial < self->line + count; trial++)
        if (is_far(self, trial, which, share) && (!*out || trial->costs[level] < (*out)->costs[level]))
            *out = trial;
    return GF_OK;
}

static gf_status hop(search *self, gf_error *error)
{
    for (size_t i = 0, fruitless = 0; fruitless < self->unknowns->count && !is_over(self);
         i = (i + 1) % self->unknowns->count) {
        const gf_trial *rival;
        double before = self->best.costs[0];
        GF_TRY(find_rival(self, i, COARSE, 0.1, &rival, error));
        if (rival)
            GF_TRY(follow(self, *rival, error));
        fruitless = self->best.costs[0] < before * 0.9 ? 0 : fruitless + 1;
    }
    return GF_OK;
}

/* Tries each other value of a whole number with a line of a second unknown, and follows the best few of those. */
static gf_status try_plane(search *self, size_t whole, size_t second, gf_error *error)
{
    const gf_unknown *first = &self->unknowns->items[whole];
    size_t length = self->unknowns->items[second].is_whole ? LONG_LINE : SHORT_LINE, count, rows = 0;
    gf_trial row = self->best;
    for (int i = 0; i <= first->high - first->low && rows < SCATTERED && !is_over(self); i++) {
        row.values[whole] = first->low + i;
        if (!is_far(self, &row, whole, 0))
            continue;
        GF_TRY(try_line(self, &row, second, length, &count, error));
        self->starts[rows++] = *lowest(self->line, count, COARSE);
    }
    return follow_starts(self, rows, error);
}

/* A wrong count of waves can be half hidden by a wrong phase, and then neither can be mended alone. */
static gf_status try_counts(search *self, gf_error *error)
{
    const gf_varied_key *keys = self->unknowns->keys, *end = keys + self->unknowns->key_count;
    const gf_unknown *items = self->unknowns->items;
    for (const gf_varied_key *key = keys; key < end; key++) {
        if (key->count > 1 || !items[key->first].is_whole ||
            items[key->first].high - items[key->first].low > 2 * SHORT_LINE)
            continue;
        for (const gf_varied_key *other = keys; other < end; other++)
            if (other->count == 1 && !items[other->first].is_whole)
                GF_TRY(try_plane(self, key->first, other->first, error));
    }
    return GF_OK;
}

/* A wrong whole number can come very near, if the other values make up for it. So its near rivals are refined too. */
static gf_status confirm_whole_number(search *self, size_t which, gf_error *error)
{
    size_t count;
    GF_TRY(try_line(self, &self->best, which, LONG_LINE, &count, error));
    for (gf_trial *rival = self->line; rival < self->line + count && self->trials->count < self->most_tries; rival++) {
        if (!is_far(self, rival, which, 0) || rival->costs[0] >= self->best.costs[0] * NEAR_RIVAL)
            continue;
        gf_descent_restart(&self->descent);
        GF_TRY(gf_descend(&self->descent, rival, 0, error));
        if (rival->costs[0] < self->best.costs[0] / TIE)
            self->best = *rival;
    }
    return GF_OK;
}

/* People type short numbers. Each value gets the fewest digits that fit no worse; `only` may be all of them at once. */
static gf_status shorten(search *self, size_t only, gf_error *error)
{
    enum { MOST_DIGITS = 6 };
    for (int digits = 1; digits <= MOST_DIGITS; digits++) {
        gf_trial *trial = &self->line[digits - 1];
        *trial = self->best;
        for (size_t i = 0; i < self->unknowns->count; i++) {
            char text[GF_NUMBER_TEXT];
            (void)snprintf(text, sizeof text, "%.*e", digits - 1, trial->values[i]);
            if ((only == i || only == GF_MAX_UNKNOWNS) && !self->unknowns->items[i].is_whole)
                (void)gf_parse_double(text, &trial->values[i]);
        }
    }
    GF_TRY(gf_trials_run(self->trials, self->line, MOST_DIGITS, NULL, error));
    double limit = fmin(self->best.costs[0], lowest(self->line, MOST_DIGITS, 0)->costs[0]) * TIE;
    for (size_t i = MOST_DIGITS; i-- > 0;)
        if (self->line[i].costs[0] <= limit)
            self->best = self->line[i];
    return GF_OK;
}

static gf_status finish(search *self, gf_fit *out, bool *has_moved, gf_error *error)
{
    for (size_t i = 0; i < self->unknowns->count; i++)
        if (self->unknowns->items[i].is_whole)
            GF_TRY(confirm_whole_number(self, i, error));
    GF_TRY(shorten(self, GF_MAX_UNKNOWNS, error));
    for (size_t i = 0; i < self->unknowns->count; i++)
        GF_TRY(shorten(self, i, error));
    *has_moved = false;
    for (size_t i = 0; i < self->unknowns->count; i++) {
        const gf_trial *rival;
        GF_TRY(find_rival(self, i, 0, 0.05, &rival, error));
        bool is_better = rival && rival->costs[0] < self->best.costs[0] / TIE;
        out->is_ambiguous[i] = rival && !is_better && rival->costs[0] <= self->best.costs[0] * TIE;
        if (is_better)
            self->best = *rival;
        *has_moved |= is_better;
    }
    return GF_OK;
}

/* 6 waves in 3 s look like 8 in 4 s, and no line along one unknown shows that. So the two are scaled together. */
static gf_status try_same_ratio(search *self, size_t whole, size_t real, gf_fit *out, gf_error *error)
{
    const double *best = self->best.values;
    gf_trial rivals[2] = {self->best, self->best};
    for (size_t k = 0; k < GF_COUNT(rivals); k++) {
        rivals[k].values[whole] += k ? 1 : -1;
        rivals[k].values[real] *= rivals[k].values[whole] / best[whole];
    }
    GF_TRY(gf_trials_run(self->trials, rivals, GF_COUNT(rivals), NULL, error));
    for (size_t k = 0; k < GF_COUNT(rivals); k++)
        if (is_far(self, &rivals[k], whole, 0) && !out->is_ambiguous[whole] &&
            rivals[k].costs[0] <= self->best.costs[0] * TIE + self->solved_cost * ROUNDING)
            out->is_ambiguous[whole] = out->is_ambiguous[real] = true;
    return GF_OK;
}

static gf_status try_same_ratios(search *self, gf_fit *out, gf_error *error)
{
    const gf_unknown *items = self->unknowns->items;
    for (size_t whole = 0; whole < self->unknowns->count; whole++)
        for (size_t real = 0; real < self->unknowns->count; real++)
            if (items[whole].is_whole && !items[real].is_whole && self->best.values[whole] != 0)
                GF_TRY(try_same_ratio(self, whole, real, out, error));
    return GF_OK;
}

static gf_status run(search *self, gf_fit *out, gf_error *error)
{
    GF_TRY(gf_descent_open(&self->descent, self->trials, error));
    for (int level = 0; level < GF_PYRAMID_LEVELS; level++)
        self->best.costs[level] = INFINITY;
    size_t before;
    do {
        before = self->trials->count;
        GF_TRY(scatter(self, error));
        GF_TRY(try_counts(self, error));
        GF_TRY(hop(self, error));
    } while (!is_over(self) && self->trials->count > before);

    /* A better value that the last step comes across has not been shortened, and may have rivals of its own. */
    bool has_moved = true;
    for (int pass = 0; pass < MOST_FINISHES && has_moved; pass++)
        GF_TRY(finish(self, out, &has_moved, error));
    memcpy(out->values, self->best.values, sizeof out->values);
    GF_TRY(try_same_ratios(self, out, error));
    out->tries = self->trials->count + self->screening.count / SCREENED_FOR_A_TRY;
    return GF_OK;
}

gf_status gf_fit_search(gf_trials *trials, size_t most_tries, gf_fit *out, gf_error *error)
{
    search *self = gf_alloc(1, sizeof *self);
    if (!self)
        return gf_fail_memory(error);
    self->trials = trials;
    self->unknowns = trials->unknowns;
    self->most_tries = most_tries;
    gf_status status = run(self, out, error);
    gf_descent_close(&self->descent);
    gf_screening_close(&self->screening);
    gf_free(self);
    return status;
}
