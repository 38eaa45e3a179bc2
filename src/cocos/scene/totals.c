/* The limits on a scene as a whole, checked before any grid, pose or frame is allocated. */
#include "base/limits.h"
#include "cocos/model/model.h"
#include "cocos/scene/parts.h"
#include "cocos/stage/stage.h"

enum { VERTICES_FOR_A_BONE = 16 }; /* a bone's matrices take about the room and the time of so many */

static double pixels_of(gf_viewport viewport)
{
    return (double)viewport.width * viewport.height;
}

static void add_subtree(gf_scene_totals *totals, const gf_tree_node *node, double target_pixels, double pixels_above)
{
    const gf_model *model = node->desc.model;
    totals->nodes++;
    if (model)
        totals->vertices +=
            (double)model->vertex_count + VERTICES_FOR_A_BONE * (double)(model->node_count + model->joint_count);
    if (node->grid.expected) {
        totals->pixels += target_pixels;
        pixels_above += target_pixels;
        if (pixels_above > totals->nested_pixels)
            totals->nested_pixels = pixels_above;
    }
    for (size_t i = 0; i < node->child_count; i++)
        add_subtree(totals, node->children[i], target_pixels, pixels_above);
}

gf_scene_totals gf_scene_add_up(const gf_scene *scene)
{
    const gf_stage *stage = scene->stage;
    gf_scene_totals totals = {.cells = (double)stage->manager.total_cells,
                              .pixels = pixels_of(stage->window.frame_viewport)};
    add_subtree(&totals, stage->tree.root, pixels_of(stage->window.grab_viewport), 0);
    return totals;
}

static gf_status check(double amount, double most, const char *what, gf_error *error)
{
    return amount <= most ? GF_OK
                          : gf_fail(error, GF_ERROR_LIMIT, "%s come to %.0f; the most is %.0f", what, amount, most);
}

gf_status gf_totals_check(const gf_scene_totals *totals, double frames, gf_error *error)
{
    GF_TRY(check(totals->cells, GF_MAX_SCENE_CELLS, "the grid cells of all the effects", error));
    GF_TRY(check(totals->vertices, GF_MAX_SCENE_VERTICES, "the vertices of all the model nodes", error));
    GF_TRY(check(totals->nested_pixels, GF_MAX_NESTED_GRAB_PIXELS,
                 "the window's pixels times the effects that lie one inside another", error));
    GF_TRY(check(totals->pixels, GF_MAX_FRAME_PIXELS, "the window's pixels times the nodes that have effects", error));
    GF_TRY(check(frames * totals->pixels, GF_MAX_PLAYED_PIXELS,
                 "the frames times the pixels of the window and of its effects", error));
    return check(frames * (totals->cells + totals->vertices), GF_MAX_PLAYED_VERTICES,
                 "the frames times the grid cells and model vertices", error);
}

/* Several times what we write, for an engine that prints doubles and spaces. */
size_t gf_totals_longest_trace_line(const gf_scene_totals *totals)
{
    enum { FOR_A_NODE = 2048, FOR_A_CELL = 1024, FOR_A_VERTEX = 128 };
    double bytes = GF_MAX_SPARE_LINE_BYTES + FOR_A_NODE * totals->nodes + FOR_A_CELL * totals->cells +
                   FOR_A_VERTEX * totals->vertices;
    return bytes < GF_MAX_LINE_BYTES ? (size_t)bytes : GF_MAX_LINE_BYTES;
}
