/* Whether a tick costs in proportion to the nodes that have actions. */
#include <goldframe/scene.h>

#include "bench.h"

enum { FEW = 1000, MANY = 10 * FEW };

static gf_status make_stage(int node_count, gf_stage **out, gf_error *error)
{
    gf_action *action;
    GF_TRY(gf_stage_create(NULL, out, error));
    GF_TRY(gf_action_parse("{\"type\": \"RepeatForever\", \"action\": {\"type\": \"Sequence\", \"actions\": ["
                           "{\"type\": \"MoveBy\", \"duration\": 1, \"position\": [9, 9]},"
                           "{\"type\": \"RotateBy\", \"duration\": 1, \"angle\": 90}]}}",
                           &action, error));
    gf_status status = GF_OK;
    for (int i = 0; i < node_count && status == GF_OK; i++) {
        gf_node node;
        status = gf_node_create(*out, gf_stage_root(*out), NULL, &node, error);
        if (status == GF_OK)
            status = gf_node_run(*out, node, action, NULL, error);
    }
    gf_action_destroy(action);
    return status;
}

static gf_status tick(void *stage, int round, gf_error *error)
{
    (void)round;
    return gf_stage_tick(stage, 1.0f / 60, error);
}

gf_status bench_rows_actions(bench *run, gf_error *error)
{
    const char *name = "growth: ten times the nodes with actions";
    if (!bench_wants(run, name))
        return GF_OK;
    gf_stage *few = NULL, *many = NULL;
    gf_status status = make_stage(FEW, &few, error);
    if (status == GF_OK)
        status = make_stage(MANY, &many, error);
    if (status == GF_OK)
        status = bench_race(
            run,
            &(bench_row){
                name, "a tenth of them", {tick, many, NULL}, {tick, few, NULL}, .target = 11, .is_floor = true},
            error);
    gf_stage_destroy(few);
    gf_stage_destroy(many);
    return status;
}
