/* A model built in code, posed and drawn. */
#include "tour.h"

static gf_status add_mesh(tour *t)
{
    gf_mesh_desc mesh = gf_mesh_defaults();
    mesh.name = "sail";
    mesh.vertex_count = 3;
    mesh.positions = (gf_vec3[]){{3.1f, 2.2f, 1e-40f}, {33.3f, 4.1f, 3.7f}, {17.9f, 25.1f, -2.3f}};
    mesh.normals = (gf_vec3[]){{0, 0.3f, 0.9f}, {0.1f, 0, 1}, {0.7f, 0.1f, 0.7f}};
    mesh.texcoords = (gf_vec2[]){{0, 0}, {1.3f, 0}, {0.5f, 1.1f}};
    mesh.colors = (gf_color[]){{255, 255, 200, 255}, {200, 255, 255, 255}, {255, 200, 255, 200}};
    mesh.influences = 2;
    mesh.bones = (uint32_t[]){0, 1, 0, 1, 0, 1};
    mesh.weights = (float[]){1, 0, 0.1f, 0.8f, 0.3f, 0.4f};
    mesh.indices = (uint32_t[]){0, 1, 2};
    mesh.index_count = 3;
    mesh.texture = t->picture;
    mesh.filter = GF_FILTER_LINEAR;
    mesh.wrap_u = GF_WRAP_MIRROR;
    mesh.wrap_v = GF_WRAP_CLAMP;
    mesh.color = (gf_color){250, 250, 250, 255};
    mesh.alpha_mode = GF_ALPHA_MODE_MASK;
    mesh.alpha_cutoff = 170;
    mesh.double_sided = true;
    return gf_model_builder_add_mesh(t->builder, &mesh, t->error);
}

static gf_status build(tour *t)
{
    gf_bone_place place = gf_bone_place_defaults();
    place.offset = (gf_vec3){0.3f, 1.1f, 0};
    place.scale = (gf_vec3){1.1f, 0.9f, 1};
    place.length = 14.3f;
    TRY(gf_model_builder_create(&t->builder, t->error));
    TRY(gf_model_builder_add_bone(t->builder, "mast", GF_NO_PARENT, &place, t->error));
    TRY(gf_model_builder_add_bone(t->builder, "boom", 0, &place, t->error));
    TRY(add_mesh(t));
    TRY(gf_model_builder_add_clip(t->builder, "swing", 0.5f, t->error));
    TRY(gf_model_builder_add_key(t->builder, 1, 0, &place, t->error));
    place.rotation = (gf_quat){0.1f, 0.3f, 0.4f, 0.7f};
    TRY(gf_model_builder_add_key(t->builder, 1, 0.9f, &place, t->error));
    return gf_model_builder_finish(t->builder, &t->model, t->error);
}

static gf_status draw(tour *t, gf_primitive primitive)
{
    gf_model_style style = gf_model_style_defaults();
    style.projection = gf_mat4_ortho(41, 31, 50);
    style.model_view.m[12] = 0.7f;
    style.draw = primitive;
    style.shading = GF_SHADING_HEADLIGHT;
    style.depth_test = GF_DEPTH_LESS;
    style.show_bones = style.replace_texture = primitive != GF_PRIMITIVE_TRIANGLES;
    style.texture = NULL;
    style.label = "boat";
    TRY(gf_draw_list_begin(t->list, 41, 31, t->error));
    TRY(gf_draw_list_add_pass(t->list, NULL, t->error));
    TRY(gf_pose_draw(t->pose, t->list, &style, t->error));
    return tour_see_list(t, t->list);
}

gf_status tour_model(tour *t)
{
    size_t clip, count;
    TRY(build(t));
    TRY(gf_model_find_clip(t->model, "swing", &clip, t->error));
    EXPECT(t, gf_model_bone_count(t->model) == 2 && strcmp(gf_model_bone_name(t->model, 1), "boom") == 0);
    EXPECT(t, gf_model_clip_count(t->model) == 1 && strcmp(gf_model_clip_name(t->model, clip), "swing") == 0);
    EXPECT(t, gf_model_clip_length(t->model, clip) == 0.9f);

    TRY(gf_pose_create(t->model, GF_ISA_BEST, &t->pose, t->error));
    TRY(gf_pose_add_clip(t->pose, NULL, clip, 0.37f, 0.3f, t->error));
    TRY(gf_pose_add_clip(t->pose, t->model, clip, 0.81f, 0.6f, t->error));
    TRY(gf_pose_update(t->pose, t->error));
    const gf_vec3 *vertices = gf_pose_vertices(t->pose, &count);
    gf_mat4 bone = gf_pose_bone(t->pose, 1);
    gf_vec3 box[2];
    gf_pose_bounds(t->pose, &box[0], &box[1]);
    tour_see(t, vertices, count * sizeof *vertices);
    tour_see(t, &bone, sizeof bone);
    tour_see(t, box, sizeof box);
    TRY(draw(t, GF_PRIMITIVE_TRIANGLES));
    TRY(draw(t, GF_PRIMITIVE_LINES));
    return draw(t, GF_PRIMITIVE_POINTS);
}

gf_status tour_skinning(tour *t)
{
    size_t boom;
    TRY(build(t));
    TRY(gf_model_find_bone(t->model, "boom", &boom, t->error));
    gf_mesh_view mesh = gf_model_mesh(t->model, gf_model_mesh_count(t->model) - 1);
    EXPECT(t, gf_model_joint_bone(t->model, 0, mesh.joint_count - 1) == boom);
    tour_see(t, mesh.weights, mesh.vertex_count * mesh.influences * sizeof *mesh.weights);
    tour_see(t, mesh.inverse_binds, mesh.joint_count * sizeof *mesh.inverse_binds);
    TRY(gf_pose_create(t->model, GF_ISA_BEST, &t->pose, t->error));
    tour_see(t, gf_pose_palette(t->pose, 0), mesh.joint_count * sizeof(gf_mat4));

    const gf_mat4 factors[] = {
        gf_mat4_perspective(41, 1.3f, 0.7f, 90),
        gf_mat4_look_at((gf_vec3){3.1f, 2, 9}, (gf_vec3){0.3f, 1, 0}, (gf_vec3){0, 1, 0}),
        gf_mat4_translation(0.1f, 0.2f, 0.3f),
        gf_mat4_rotation(gf_quat_euler(11, 23, 37)),
        gf_mat4_rotation(gf_quat_axis_angle((gf_vec3){1, 2, 3}, 17)),
        gf_mat4_scaling(1.1f, 0.9f, 1.7f),
    };
    gf_mat4 all = gf_mat4_identity();
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++)
        all = gf_mat4_product(all, factors[i]);
    gf_vec3 point = gf_mat4_transform_point(all, (gf_vec3){0.7f, 0.1f, 0.3f});
    EXPECT(t, gf_mat4_invert(all, &all));
    tour_see(t, &point, sizeof point);
    tour_see(t, &all, sizeof all);
    return GF_OK;
}
