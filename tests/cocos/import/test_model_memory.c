/* Loading, building, posing and drawing survive each failed allocation. */
#include "support/failing_memory.h"
#include "support/models.h"

static const char *path;

static gf_status pose_and_draw(gf_pose *pose, gf_draw_list *list, gf_error *error)
{
    gf_model_style style = gf_model_style_defaults();
    style.shading = GF_SHADING_HEADLIGHT;
    style.show_bones = true;
    if (pose->model->clip_count) {
        gf_pose_queue_clip(pose, &(gf_clip_sample){.player = 1, .source = pose->model, .weight = 1});
        GF_TRY(gf_pose_add_clip(pose, NULL, 0, 0.5f, 1, error));
    }
    GF_TRY(gf_pose_update(pose, error));
    GF_TRY(gf_draw_list_begin(list, 8, 8, error));
    GF_TRY(gf_draw_list_add_pass(list, NULL, error));
    return gf_pose_draw(pose, list, &style, error);
}

/* Takes over the hold on the model. */
static gf_status use(gf_model *model, gf_error *error)
{
    gf_pose *pose;
    gf_draw_list *list = NULL;
    gf_status status = gf_pose_create(model, GF_ISA_BEST, &pose, error);
    if (status == GF_OK)
        status = gf_draw_list_create(&list, error);
    if (status == GF_OK)
        status = pose_and_draw(pose, list, error);
    gf_draw_list_destroy(list);
    gf_pose_destroy(pose);
    gf_model_destroy(model);
    return status;
}

static gf_status load(gf_error *error)
{
    gf_model *model;
    GF_TRY(gf_model_load_with(path, (gf_model_options){.skip_textures = strstr(path, ".c3b") != NULL}, &model, error));
    return use(model, error);
}

static void every_format(void **state)
{
    const char *const paths[] = {"golden/models/Worm.glb",
                                 "golden/models/Fork.glb",
                                 "golden/models/flag.c3t",
                                 "golden/formats/house.obj",
                                 "golden/formats/materials.gltf",
                                 "golden/models/cube.gfrig",
                                 "golden/models/fork.gfrig",
                                 "tests/cocos/import/samples/triangle-0.1.c3b",
                                 "tests/cocos/import/samples/triangle-0.7.c3b"};
    for (size_t i = 0; i < GF_COUNT(paths); i++) {
        path = paths[i];
        test_each_allocation(load);
    }
}

static gf_status fill(gf_model_builder *builder, const gf_image *texture, gf_model **out, gf_error *error)
{
    gf_mesh_desc mesh = gf_mesh_defaults();
    mesh.vertex_count = 3;
    mesh.positions = (const gf_vec3[3]){{0, 0, 0}};
    mesh.texcoords = (const gf_vec2[3]){{0, 0}};
    mesh.texture = texture;
    GF_TRY(gf_model_builder_add_bone(builder, NULL, GF_NO_PARENT, NULL, error));
    GF_TRY(gf_model_builder_add_mesh(builder, &mesh, error));
    GF_TRY(gf_model_builder_add_clip(builder, "clip", 1, error));
    GF_TRY(gf_model_builder_add_key(builder, 0, 0, NULL, error));
    return gf_model_builder_finish(builder, out, error);
}

static gf_status build(gf_error *error)
{
    gf_image *texture;
    gf_model_builder *builder;
    gf_model *model = NULL;
    GF_TRY(gf_image_create(1, 1, &texture, error));
    gf_status status = gf_model_builder_create(&builder, error);
    if (status == GF_OK)
        status = fill(builder, texture, &model, error);
    gf_model_builder_destroy(builder);
    gf_image_destroy(texture);
    return status == GF_OK ? use(model, error) : status;
}

static void a_model_built_in_code(void **state)
{
    test_each_allocation(build);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format),
        cmocka_unit_test(a_model_built_in_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
