/* What lighting and morph targets add to the posing of a model. */
#include "bench.h"
#include "cocos/model/pose.h"

enum { VERTICES = 50001, BONES = 32, INFLUENCES = 4, TARGETS = 50 };

typedef struct buffers {
    gf_vec3 positions[VERTICES], normals[VERTICES], morphed[VERTICES], offsets[TARGETS][VERTICES];
    uint32_t bones[VERTICES * INFLUENCES];
    float weights[VERTICES * INFLUENCES];
} buffers;

typedef struct posing {
    gf_pose *pose;
    gf_draw_list *list;
    gf_shading shading;
} posing;

static void fill(buffers *mesh)
{
    for (int v = 0; v < VERTICES; v++) {
        mesh->positions[v] = (gf_vec3){(float)(v % 251), (float)(v % 199), (float)(v % 7)};
        mesh->normals[v] = (gf_vec3){(float)(v % 13 - 6), (float)(v % 17 - 8), (float)(v % 5 + 1)};
        for (int i = 0; i < INFLUENCES; i++) {
            mesh->bones[v * INFLUENCES + i] = (uint32_t)(v / 100 + i) % BONES;
            mesh->weights[v * INFLUENCES + i] = (float)(1 + (v + i) % 3);
        }
    }
    memset(mesh->offsets, 0x3C, sizeof mesh->offsets);
}

static gf_status build(gf_model_builder *builder, const buffers *mesh, gf_model **out, gf_error *error)
{
    gf_bone_place place = gf_bone_place_defaults();
    for (size_t i = 0; i < BONES; i++) {
        const char name[] = {(char)('a' + i / 16), (char)('a' + i % 16), '\0'};
        GF_TRY(gf_model_builder_add_bone(builder, name, i ? i - 1 : GF_NO_PARENT, &place, error));
    }
    gf_mesh_desc desc = gf_mesh_defaults();
    desc.vertex_count = VERTICES;
    desc.positions = mesh->positions;
    desc.normals = mesh->normals;
    desc.influences = INFLUENCES;
    desc.bones = mesh->bones;
    desc.weights = mesh->weights;
    GF_TRY(gf_model_builder_add_mesh(builder, &desc, error));
    GF_TRY(gf_model_builder_add_clip(builder, "bend", 1, error));
    place.rotation.x = 0.1f;
    for (size_t i = 0; i < BONES; i++)
        GF_TRY(gf_model_builder_add_key(builder, i, 0, &place, error));
    return gf_model_builder_finish(builder, out, error);
}

static gf_status pose_and_list(void *context, int round, gf_error *error)
{
    (void)round;
    const posing *job = context;
    gf_model_style style = gf_model_style_defaults();
    style.shading = job->shading;
    GF_TRY(gf_pose_add_clip(job->pose, NULL, 0, 0, 1, error));
    GF_TRY(gf_pose_update(job->pose, error));
    GF_TRY(gf_draw_list_begin(job->list, 480, 320, error));
    gf_pass_desc pass = gf_pass_defaults();
    GF_TRY(gf_draw_list_add_pass(job->list, &pass, error));
    return gf_pose_draw(job->pose, job->list, &style, error);
}

static gf_status race(bench *run, const char *name, bench_side ours, bench_side floor, const char *floor_name,
                      double most, gf_error *error)
{
    return bench_race(run, &(bench_row){name, floor_name, ours, floor, most, .is_floor = true}, error);
}

static gf_status race_lighting(bench *run, const buffers *mesh, gf_error *error)
{
    gf_model_builder *builder;
    gf_model *model = NULL;
    posing unlit = {.shading = GF_SHADING_UNLIT};
    GF_TRY(gf_model_builder_create(&builder, error));
    gf_status status = build(builder, mesh, &model, error);
    if (status == GF_OK)
        status = gf_pose_create(model, run->isa, &unlit.pose, error);
    if (status == GF_OK)
        status = gf_draw_list_create(&unlit.list, error);
    posing lit = {unlit.pose, unlit.list, GF_SHADING_HEADLIGHT};
    if (status == GF_OK)
        status = race(run, "model: posing 50,000 lit vertices", (bench_side){pose_and_list, &lit, NULL},
                      (bench_side){pose_and_list, &unlit, NULL}, "unlit", 3, error);
    gf_draw_list_destroy(unlit.list);
    gf_pose_destroy(unlit.pose);
    gf_model_destroy(model);
    gf_model_builder_destroy(builder);
    return status;
}

/* A builder takes no morph targets, so the parts that morphing reads are made by hand. */
static gf_status morph(void *context, int round, gf_error *error)
{
    (void)round, (void)error;
    buffers *given = context;
    gf_morph_target targets[TARGETS];
    float weights[TARGETS];
    for (int t = 0; t < TARGETS; t++) {
        targets[t] = (gf_morph_target){.positions = given->offsets[t]};
        weights[t] = 0.02f;
    }
    gf_mesh mesh = {
        .vertex_count = VERTICES, .positions = given->positions, .target_count = TARGETS, .targets = targets};
    gf_model model = {.nodes = &(gf_model_node){0}};
    gf_pose_morph(&(gf_pose){.model = &model, .morph_weights = weights}, &(gf_part){.mesh = &mesh}, false,
                  given->morphed);
    return GF_OK;
}

static gf_status read_offsets(void *context, int round, gf_error *error)
{
    (void)round;
    const buffers *given = context;
    return memchr(given->offsets, 0, sizeof given->offsets) ? gf_fail(error, GF_ERROR_ARGUMENT, "memchr stopped early")
                                                            : GF_OK;
}

gf_status bench_rows_models(bench *run, gf_error *error)
{
    buffers *mesh = gf_alloc(1, sizeof *mesh);
    if (!mesh)
        return gf_fail_memory(error);
    fill(mesh);
    gf_status status = race_lighting(run, mesh, error);
    if (status == GF_OK)
        status = race(run, "model: applying 50 morph targets", (bench_side){morph, mesh, NULL},
                      (bench_side){read_offsets, mesh, NULL}, "reading them", 1.5, error);
    gf_free(mesh);
    return status;
}
