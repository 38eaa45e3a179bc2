/* What actions will ask of the machine, reckoned from their descriptions. Work is in GF_MAX_ACTION_WORK's units. */
#ifndef GF_ACTION_DEMAND_H
#define GF_ACTION_DEMAND_H

#include "action/task.h"

typedef struct gf_demand {
    double cells;           /* of every effect's grid */
    double work;            /* of one run through everything */
    double work_per_second; /* of what RepeatForever does again, if a tick were as short as one likes... */
    double work_per_tick;   /* ...and if every tick held a whole lap */
    double restless_work;   /* of what an elastic ease may send back to its start at every tick */
} gf_demand;

/* The way down from a top-level action to one of its parts. Begin with 1 lap, and zeroes. */
typedef struct gf_descent {
    int depth;
    double laps;
    bool wobbles;
} gf_descent;

/* Adds a part whose keys are stored, and takes the way on through it. Fails if the action is now past a limit. */
gf_status gf_demand_add_part(gf_demand *demand, const gf_task *task, gf_descent *way, gf_error *error);

/* Adds a whole action's demand to a stage's. */
void gf_demand_add_run(gf_demand *total, const gf_demand *demand, const gf_task *root);

double gf_demand_work(const gf_demand *demand, double ticks, double ticks_a_second);

#endif
