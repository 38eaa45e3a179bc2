/* A race on all the skinned meshes that a scene draws, in the poses that it gives them. */
#include "tools/race/races.h"

#include "base/matrix.h"
#include "base/minmax.h"
#include "cocos/model/skinning.h"
#include "cocos/stage/stage.h"
#include "render/draw/list.h"

#include <math.h>

#define USUAL_MAX_ERROR 0.125 /* points, as for an effect */

enum { SPARE_VERTICES = 16 }; /* a vector loop may store whole registers */

typedef struct fixture {
    gf_scene *scene;
    int frames;
    gf_draw_list *list;
    gf_vec3 *current; /* each skinned draw of the frame has a stretch of it, in the order of the draws */
    gf_skin_kernel *ours;
    gf_vertex_function *theirs;

    size_t most_vertices;
    double points_a_unit; /* the most, of any mesh in any frame */
} fixture;

/* Lighting and outlines may copy the vertices, and the picture would then not show the loops' own. */
static void draw_plainly(gf_tree_node *node)
{
    node->desc.shading = GF_SHADING_UNLIT;
    node->desc.draw = GF_PRIMITIVE_TRIANGLES;
    for (size_t i = 0; i < node->child_count; i++)
        draw_plainly(node->children[i]);
}

static gf_status draw_frame(fixture *self, int frame, gf_error *error)
{
    int last = gf_scene_frame_count(self->scene) - 1;
    GF_TRY(gf_scene_seek(self->scene, (int)((int64_t)frame * last / (self->frames - 1)), error));
    gf_stage *stage = gf_scene_stage(self->scene);
    draw_plainly(stage->tree.root);
    return gf_stage_draw(stage, self->list, error);
}

/* How far a step of one unit moves the mesh's first vertex in the window, along the axis where that is most. */
static double points_a_unit(const gf_draw_desc *draw, const gf_stage_desc *stage)
{
    const float *matrix = draw->matrix.m;
    double w = gf_mat4_apply(&draw->matrix, *(const gf_vec3 *)draw->positions.data).w, most = 0;
    for (size_t axis = 0; axis < 3 && w > 0; axis++) {
        double x = (double)matrix[4 * axis] * stage->width / 2, y = (double)matrix[4 * axis + 1] * stage->height / 2;
        most = fmax(most, sqrt(x * x + y * y) / w);
    }
    return most;
}

static gf_status dry_run(fixture *self, gf_error *error)
{
    self->frames = gf_max_int(2, gf_min_int(gf_scene_frame_count(self->scene), gf_race_defaults().frames));
    GF_TRY(gf_draw_list_create(&self->list, error));
    for (int frame = 0; frame < self->frames; frame++) {
        GF_TRY(draw_frame(self, frame, error));
        size_t vertices = 0;
        for (const gf_draw *draw = self->list->draws; draw < self->list->draws + self->list->draw_count; draw++) {
            if (!draw->origin.skin.influences)
                continue;
            vertices += draw->desc.vertex_count;
            self->points_a_unit =
                fmax(self->points_a_unit, points_a_unit(&draw->desc, &gf_scene_stage(self->scene)->desc));
        }
        self->most_vertices = vertices > self->most_vertices ? vertices : self->most_vertices;
    }
    return GF_OK;
}

gf_status gf_scene_has_skinning(gf_scene *scene, bool *out, gf_error *error)
{
    fixture self = {.scene = scene};
    gf_status status = dry_run(&self, error);
    gf_draw_list_destroy(self.list);
    *out = self.most_vertices > 0;
    return status;
}

static gf_status prepare(int frame, void *user, gf_error *error)
{
    fixture *self = user;
    GF_TRY(draw_frame(self, frame, error));
    gf_vec3 *next = self->current;
    for (gf_draw *draw = self->list->draws; draw < self->list->draws + self->list->draw_count; draw++) {
        if (draw->origin.skin.influences) {
            draw->desc.positions.data = next;
            next += draw->desc.vertex_count;
        }
    }
    return GF_OK;
}

static void skin_all(const gf_vertex_job *whole, bool is_ours)
{
    const fixture *self = whole->user;
    for (const gf_draw *draw = self->list->draws; draw < self->list->draws + self->list->draw_count; draw++) {
        const gf_draw_skin *skin = &draw->origin.skin;
        gf_vec3 *out = (gf_vec3 *)draw->desc.positions.data;
        size_t count = draw->desc.vertex_count;
        if (skin->influences && is_ours) {
            self->ours(&(gf_skin_job){count, skin->influences, skin->bind_positions, skin->joints, skin->weights,
                                      skin->palette},
                       out);
        } else if (skin->influences) {
            gf_skinning skinning = {skin->influences, skin->joints, skin->weights, skin->palette, skin->joint_count};
            gf_vertex_job job = *whole;
            job.vertex_count = count;
            job.original = skin->bind_positions;
            job.current = out;
            job.user = &skinning;
            self->theirs(&job);
        }
    }
}

static void run_ours(const gf_vertex_job *job)
{
    skin_all(job, true);
}

static void run_theirs(const gf_vertex_job *job)
{
    skin_all(job, false);
}

static gf_status run(fixture *self, gf_loop_race *race, gf_race_desc desc, gf_error *error)
{
    GF_TRY(dry_run(self, error));
    if (!(self->points_a_unit > 0) || isinf(self->points_a_unit))
        return gf_fail(error, GF_ERROR_ARGUMENT, "no skinned mesh of the scene is in front of the camera");
    if (!(self->current = gf_alloc(self->most_vertices + SPARE_VERTICES, sizeof(gf_vec3))))
        return gf_fail_memory(error);
    if (desc.max_error == 0)
        desc.max_error = USUAL_MAX_ERROR * (desc.profile == GF_PROFILE_MOBILE ? 4 : 1);
    desc.unit = self->points_a_unit;
    desc.frames = self->frames;
    desc.reference = run_ours;
    desc.candidate = run_theirs;
    desc.prepare = prepare;
    desc.reference_user = desc.candidate_user = desc.prepare_user = self;
    desc.vertex_count = self->most_vertices;
    desc.original.data = desc.current = self->current; /* the loops take their originals from the draws */
    desc.list = self->list;
    return gf_race(&desc, &race->result, NULL, error);
}

gf_status gf_loop_race_run_skinning(gf_loop_race *race, gf_scene *scene, gf_race_desc desc, gf_error *error)
{
    fixture self = {.scene = scene, .ours = gf_skin_kernel_for(desc.isa), .theirs = race->loop->run};
    gf_status status = run(&self, race, desc, error);
    gf_draw_list_destroy(self.list);
    gf_free(self.current);
    return status;
}
