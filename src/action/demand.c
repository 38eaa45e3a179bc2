#include "action/demand.h"

#include "action/behaviours.h"
#include "base/limits.h"

enum { WORK_OF_A_PART = 50 }; /* against 1 for a grid cell */

gf_status gf_demand_add_part(gf_demand *demand, const gf_task *task, gf_descent *way, gf_error *error)
{
    if (++way->depth > GF_MAX_NESTING)
        return gf_fail(error, GF_ERROR_LIMIT, "actions may be nested at most %d deep", GF_MAX_NESTING);
    if (task->type->behaviour == &gf_repeat_behaviour)
        way->laps *= task->args.count;
    if (way->laps > GF_MAX_REPEATS)
        return gf_fail(error, GF_ERROR_LIMIT, "these nested Repeats come to %.0f laps; the most is %d", way->laps,
                       GF_MAX_REPEATS);
    double cells = (double)task->args.effect.columns * task->args.effect.rows;
    double work = way->laps * (WORK_OF_A_PART + cells);
    demand->cells += cells;
    demand->work += work;
    if (way->wobbles && way->laps > 1)
        demand->restless_work += work;
    way->wobbles |= gf_task_has(task, GF_TRAIT_NEEDS_PERIOD);
    if (demand->work > GF_MAX_ACTION_WORK)
        return gf_fail(error, GF_ERROR_LIMIT, "this action's laps times its parts and grid cells come to over %d",
                       GF_MAX_ACTION_WORK);
    return GF_OK;
}

void gf_demand_add_run(gf_demand *total, const gf_demand *demand, const gf_task *root)
{
    total->cells += demand->cells;
    total->work += demand->work;
    total->restless_work += demand->restless_work;
    bool has_speed = root->type->behaviour == &gf_speed_behaviour;
    const gf_task *driver = has_speed ? root->first : root;
    double speed = has_speed ? root->args.speed : 1;
    if (driver->type->behaviour != &gf_forever_behaviour || speed <= 0 || driver->first->duration == 0)
        return;
    total->work_per_second += demand->work * speed / driver->first->duration;
    total->work_per_tick += demand->work;
}

double gf_demand_work(const gf_demand *demand, double ticks, double ticks_a_second)
{
    double by_laps = demand->work_per_second / ticks_a_second;
    double repeated = by_laps < demand->work_per_tick ? by_laps : demand->work_per_tick;
    return demand->work + ticks * (repeated + demand->restless_work);
}
