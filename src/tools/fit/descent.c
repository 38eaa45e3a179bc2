/* Gauss-Newton steps on the differences of the pixels, with slopes from finite differences. */
#include "tools/fit/descent.h"

#include <math.h>

#define FIRST_STEP 0.01
#define LEAST_STEP 1e-6
#define MOST_STEP 0.1
#define CHANGE_A_STEP 0.1 /* of the cost: more than rounding, and short of the far side of the valley */
#define LEAST_GAIN 0.03
#define DAMPING 1e-3

enum { MOST_ITERATIONS = 24 };

gf_status gf_descent_open(gf_descent *descent, gf_trials *trials, gf_error *error)
{
    *descent = (gf_descent){.trials = trials};
    for (size_t i = 0; i < trials->unknowns->count; i++)
        if (!trials->unknowns->items[i].is_whole && trials->unknowns->items[i].low < trials->unknowns->items[i].high)
            descent->reals[descent->count++] = i;
    for (size_t i = 0; descent->count && i <= descent->count; i++)
        GF_TRY(gf_trials_make_pyramid(trials, &descent->pictures[i], error));
    return GF_OK;
}

void gf_descent_close(gf_descent *descent)
{
    for (size_t i = 0; i < GF_COUNT(descent->pictures); i++)
        gf_pyramid_free(&descent->pictures[i]);
}

void gf_descent_restart(gf_descent *descent)
{
    for (size_t i = 0; i < descent->count; i++)
        descent->steps[i] = FIRST_STEP;
}

/* Each row ends in its right-hand side, and then in its solution. The matrix is positive definite, so needs no pivots.
 */
static void solve(double rows[][GF_MAX_UNKNOWNS + 1], size_t count)
{
    for (size_t pivot = 0; pivot < count; pivot++) {
        for (size_t column = count + 1; column-- > pivot;)
            rows[pivot][column] /= rows[pivot][pivot];
        for (size_t row = 0; row < count; row++)
            for (size_t column = count + 1; row != pivot && column-- > pivot;)
                rows[row][column] -= rows[row][pivot] * rows[pivot][column];
    }
}

/* Draws the trial, and a probe a step along each unknown. `move` becomes the mix of those steps that fits best. */
static gf_status find_move(gf_descent *descent, const gf_trial *from, int level, gf_trial *probes, double *move,
                           gf_error *error)
{
    size_t count = descent->count;
    for (size_t i = 0; i <= count; i++)
        probes[i] = *from;
    for (size_t i = 0; i < count; i++) {
        const gf_unknown *unknown = &descent->trials->unknowns->items[descent->reals[i]];
        double *value = &probes[i].values[descent->reals[i]], step = descent->steps[i] * (unknown->high - unknown->low);
        bool goes_down = descent->probes_down ? *value - step >= unknown->low : *value + step > unknown->high;
        *value += goes_down ? -step : step;
    }
    GF_TRY(gf_trials_run(descent->trials, probes, count + 1, descent->pictures, error));

    const gf_pyramid *pictures = descent->pictures, *origin = &pictures[count];
    double rows[GF_MAX_UNKNOWNS][GF_MAX_UNKNOWNS + 1];
    descent->steps_are_short = false;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j <= i; j++)
            rows[i][j] = rows[j][i] = gf_pyramid_product(&pictures[i], &pictures[j], origin, level);
        rows[i][count] = gf_pyramid_product(&pictures[i], &descent->trials->wanted, origin, level);
        descent->steps_are_short |= rows[i][i] == 0 && descent->steps[i] < MOST_STEP;
        double factor = sqrt(CHANGE_A_STEP * from->costs[level] / (rows[i][i] + 1));
        descent->steps[i] = fmin(fmax(descent->steps[i] * fmin(fmax(factor, 0.125), 4), LEAST_STEP), MOST_STEP);
        rows[i][i] = rows[i][i] * (1 + DAMPING) + 1;
    }
    solve(rows, count);
    for (size_t i = 0; i < count; i++)
        move[i] = rows[i][count] * (probes[i].values[descent->reals[i]] - from->values[descent->reals[i]]);
    return GF_OK;
}

static void keep_best(gf_trial *best, const gf_trial *others, size_t count, int level)
{
    for (size_t i = 0; i < count; i++)
        if (others[i].costs[level] < best->costs[level])
            *best = others[i];
}

static gf_status take_step(gf_descent *descent, gf_trial *trial, int level, gf_error *error)
{
    /* Far from the bottom the move falls short, so a longer one is tried too; and short ones if both fail. */
    static const double lengths[][2] = {{1, 3}, {0.4, 0.12}};
    gf_trial probes[GF_MAX_UNKNOWNS + 1], from = *trial;
    double move[GF_MAX_UNKNOWNS] = {0};
    GF_TRY(find_move(descent, &from, level, probes, move, error));
    for (size_t pair = 0; pair < GF_COUNT(lengths) && trial->costs[level] == from.costs[level]; pair++) {
        gf_trial moved[2] = {from, from};
        for (size_t k = 0; k < 2; k++)
            for (size_t i = 0; i < descent->count; i++)
                moved[k].values[descent->reals[i]] += lengths[pair][k] * move[i];
        GF_TRY(gf_trials_run(descent->trials, moved, 2, NULL, error));
        keep_best(trial, moved, 2, level);
    }
    keep_best(trial, probes, descent->count, level);
    return GF_OK;
}

gf_status gf_descend(gf_descent *descent, gf_trial *trial, int level, gf_error *error)
{
    /* The finest level has a second try, with the steps that the first has set. It probes the other side, since a
     * tile that is either on or off shows no slope on the side away from the right value. */
    int stalls = level == 0 ? 2 : 1;
    descent->probes_down = false;
    for (int i = 0; i < MOST_ITERATIONS && stalls && descent->count && trial->costs[level] > 0; i++) {
        double before = trial->costs[level];
        GF_TRY(take_step(descent, trial, level, error));
        bool has_stalled = trial->costs[level] > before * (1 - LEAST_GAIN) && !(level == 0 && descent->steps_are_short);
        stalls -= has_stalled;
        descent->probes_down ^= has_stalled && level == 0;
    }
    return GF_OK;
}
