/* The order comes from a frame's statistics, which depend little on the random numbers. A value is likely if the frames
 * that were drawn with it often had statistics near the wanted ones. A combination's weight is the product of its
 * values' likelihoods, as in naive Bayes. */
#include "tools/fit/screening.h"

#include "base/minmax.h"
#include "oracle/timing.h"

#include <math.h>

#define NEAR_SHARE 0.15 /* of the frames, by each statistic */
#define PRIOR 8         /* as many tries as this speak for a value before any of its own */
#define NEIGHBOUR 0.25  /* what a try of the next value counts for */

enum { MOST_COMBINATIONS = 1 << 21, STEPS_OF_A_REAL = 8, BATCH = 64, ROOM = 2 * BATCH };

typedef struct gf_screened {
    size_t combination;
    double misses[GF_STATISTICS];
} screened;

/* The earliest in which much has moved, since it takes the fewest ticks. */
static const gf_recorded_frame *choose_frame(const gf_trials *trials)
{
    double most = 0;
    for (size_t i = 0; i < trials->frame_count; i++)
        most = fmax(most, gf_pyramid_activity(&trials->wanted, i, INT16_MAX));
    size_t chosen = 0;
    while (gf_pyramid_activity(&trials->wanted, chosen, INT16_MAX) < most / 3)
        chosen++;
    return &trials->frames[chosen];
}

gf_status gf_screening_open(gf_screening *self, const gf_trials *trials, gf_error *error)
{
    *self = (gf_screening){.trials = {.spec = trials->spec,
                                      .unknowns = trials->unknowns,
                                      .width = trials->width,
                                      .height = trials->height,
                                      .wants_statistics = true}};
    size_t combinations = 1, values = 0;
    for (size_t i = 0; i < trials->unknowns->count; i++) {
        const gf_unknown *unknown = &trials->unknowns->items[i];
        double size = unknown->is_whole ? unknown->high - unknown->low + 1 : STEPS_OF_A_REAL;
        if (size * (double)combinations > MOST_COMBINATIONS)
            return GF_OK;
        self->sizes[i] = (size_t)size;
        combinations *= self->sizes[i];
        values += self->sizes[i];
    }
    self->combination_count = combinations;
    self->weights = gf_alloc(combinations, sizeof *self->weights);
    self->is_tried = gf_alloc(combinations, sizeof *self->is_tried);
    self->tallies = gf_alloc(values, sizeof *self->tallies);
    self->batch = gf_alloc(ROOM, sizeof *self->batch);
    if (!self->weights || !self->is_tried || !self->tallies || !self->batch)
        return gf_fail_memory(error);
    gf_random_seed(&self->random, 1);
    return gf_trials_open(&self->trials, choose_frame(trials), 1, trials->renderer, error);
}

void gf_screening_close(gf_screening *self)
{
    gf_trials_close(&self->trials);
    gf_free(self->weights);
    gf_free(self->is_tried);
    gf_free(self->tallies);
    gf_free(self->batch);
    gf_free(self->results);
}

/* For each statistic, about the largest miss that counts as near: from a sample, so that no round sorts them all. */
static void find_limits(const gf_screening *self, double *limits)
{
    double sample[256];
    size_t count = gf_min_size(self->count, GF_COUNT(sample));
    for (size_t k = 0; k < GF_STATISTICS && count; k++) {
        for (size_t i = 0; i < count; i++)
            sample[i] = self->results[i * self->count / count].misses[k];
        (void)gf_summarize(sample, count);
        limits[k] = sample[(size_t)(NEAR_SHARE * (double)count)];
    }
}

/* `stride` is what one step of this unknown adds to the number of a combination. */
static void tally_values(gf_screening *self, size_t size, size_t stride, const double *limits)
{
    memset(self->tallies, 0, size * sizeof *self->tallies);
    for (const screened *result = self->results; result < self->results + self->count; result++) {
        gf_value_tally *tally = &self->tallies[result->combination / stride % size];
        tally->tried++;
        for (size_t k = 0; k < GF_STATISTICS; k++)
            tally->near[k] += result->misses[k] <= limits[k];
    }
}

/* Against 1 for a value of which nothing is known. */
static float likelihood(const gf_value_tally *tallies, size_t size, size_t value)
{
    const gf_value_tally *own = &tallies[value], *before = own - (value > 0), *after = own + (value + 1 < size);
    double product = 1, tried = own->tried + NEIGHBOUR * (before->tried + after->tried);
    for (size_t k = 0; k < GF_STATISTICS; k++) {
        double near = own->near[k] + NEIGHBOUR * (before->near[k] + after->near[k]);
        double ratio = (near / NEAR_SHARE + PRIOR) / (tried + PRIOR);
        product *= k == 0 ? ratio * ratio : ratio; /* the first is made of several, and so says more */
    }
    return (float)product;
}

/* Returns the sum of the weights. */
static double weigh(gf_screening *self)
{
    double limits[GF_STATISTICS] = {0}, sum = 0;
    find_limits(self, limits);
    self->weights[0] = 1;
    for (size_t i = 0, stride = 1; i < self->trials.unknowns->count; stride *= self->sizes[i++]) {
        tally_values(self, self->sizes[i], stride, limits);
        for (size_t value = self->sizes[i]; value-- > 0;) {
            float factor = likelihood(self->tallies, self->sizes[i], value);
            for (size_t k = 0; k < stride; k++)
                self->weights[value * stride + k] = self->weights[k] * factor;
        }
    }
    for (size_t k = 0; k < self->combination_count; k++)
        sum += self->weights[k] = self->is_tried[k] ? 0 : self->weights[k];
    return sum;
}

static void set_values(const gf_screening *self, size_t combination, double *values)
{
    for (size_t i = 0; i < self->trials.unknowns->count; combination /= self->sizes[i++])
        values[i] = gf_unknown_at(&self->trials.unknowns->items[i],
                                  ((double)(combination % self->sizes[i]) + 0.5) / (double)self->sizes[i]);
}

gf_status gf_screening_next(gf_screening *self, const gf_trial **best, gf_error *error)
{
    *best = NULL;
    if (self->count == self->combination_count)
        return GF_OK;
    if (!GF_RESERVE(self->results, self->capacity, self->count + ROOM))
        return gf_fail_memory(error);
    screened *added = self->results + self->count;
    size_t count = 0;
    double step = weigh(self) / BATCH / 0x1p31; /* so that each is drawn with a chance in proportion to its weight */
    for (size_t k = 0; k < self->combination_count && count < ROOM; k++) {
        if (self->weights[k] > step * gf_random_next(&self->random)) {
            self->is_tried[k] = true;
            added[count].combination = k;
            set_values(self, k, self->batch[count++].values);
        }
    }
    self->trials.count = 0; /* none is tried twice, so none need be recalled */
    GF_TRY(gf_trials_run(&self->trials, self->batch, count, NULL, error));
    for (size_t k = 0; k < count; k++) {
        memcpy(added[k].misses, self->batch[k].misses, sizeof added->misses);
        if (!*best || self->batch[k].costs[0] < (*best)->costs[0])
            *best = &self->batch[k];
    }
    self->count += count;
    return GF_OK;
}
