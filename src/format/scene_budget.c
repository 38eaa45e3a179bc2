/* What a scene asks for as a whole, reckoned before any grid, pose or frame is allocated. */
#include "base/limits.h"
#include "format/scene_parts.h"
#include "model/model.h"
#include "stage/stage.h"

enum { VERTICES_FOR_A_BONE = 16 }; /* a bone's matrices take about the room and the time of so many */

static void add_subtree(gf_scene_budget *budget, const gf_tree_node *node, int grabs_above)
{
    const gf_model *model = node->desc.model;
    budget->nodes++;
    if (model)
        budget->vertices +=
            (double)model->vertex_count + VERTICES_FOR_A_BONE * (double)(model->node_count + model->joint_count);
    if (node->grid.expected) {
        budget->grabs++;
        if (++grabs_above > budget->nested_grabs)
            budget->nested_grabs = grabs_above;
    }
    for (size_t i = 0; i < node->child_count; i++)
        add_subtree(budget, node->children[i], grabs_above);
}

static gf_status check(double amount, double most, const char *what, gf_error *error)
{
    return amount <= most ? GF_OK
                          : gf_fail(error, GF_ERROR_LIMIT, "%s come to %.0f; the most is %.0f", what, amount, most);
}

static double pixels_of(gf_viewport viewport)
{
    return (double)viewport.width * viewport.height;
}

gf_status gf_scene_budget_make(const gf_scene *scene, gf_scene_budget *out, gf_error *error)
{
    const gf_stage *stage = scene->stage;
    *out = (gf_scene_budget){.actions = stage->manager.demand, .fps = scene->fps};
    add_subtree(out, stage->tree.root, 0);
    double grab_pixels = pixels_of(stage->window.grab_viewport);
    out->pixels = pixels_of(stage->window.frame_viewport) + out->grabs * grab_pixels;
    GF_TRY(check(out->actions.cells, GF_MAX_SCENE_CELLS, "the grid cells of all the effects", error));
    GF_TRY(check(out->vertices, GF_MAX_SCENE_VERTICES, "the vertices of all the model nodes", error));
    GF_TRY(check(out->nested_grabs * grab_pixels, GF_MAX_NESTED_GRAB_PIXELS,
                 "the window's pixels times the effects that lie one inside another", error));
    GF_TRY(check(out->pixels, GF_MAX_FRAME_PIXELS, "the window's pixels times the nodes that have effects", error));
    return gf_scene_budget_check(out, 1, error);
}

/* Several times what we write, for an engine that prints doubles and spaces. */
size_t gf_scene_budget_trace_line(const gf_scene_budget *budget)
{
    enum { FOR_A_NODE = 2048, FOR_A_CELL = 1024, FOR_A_VERTEX = 128 };
    double bytes = GF_MAX_SPARE_LINE_BYTES + FOR_A_NODE * budget->nodes + FOR_A_CELL * budget->actions.cells +
                   FOR_A_VERTEX * budget->vertices;
    return bytes < GF_MAX_LINE_BYTES ? (size_t)bytes : GF_MAX_LINE_BYTES;
}

gf_status gf_scene_budget_check(const gf_scene_budget *budget, double frames, gf_error *error)
{
    GF_TRY(check(frames * budget->pixels, GF_MAX_PLAYED_PIXELS,
                 "the frames times the pixels of the window and of its effects", error));
    GF_TRY(check(frames * (budget->actions.cells + budget->vertices), GF_MAX_PLAYED_VERTICES,
                 "the frames times the grid cells and model vertices", error));
    return check(gf_demand_work(&budget->actions, frames, budget->fps), GF_MAX_PLAYED_WORK,
                 "the laps of all the actions times their parts and grid cells", error);
}
