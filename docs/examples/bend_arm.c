/* Builds an arm of two bones in code, mixes a clip that raises it with one that lowers it, and prints the hand. */
#include <goldframe/goldframe.h>

#include <stdio.h>

enum { UPPER, FORE };
enum { RAISE, LOWER };

/* A clip in which the elbow turns a quarter round z in one second: up for a side of 1, and down for -1. */
static bool add_clip(gf_model_builder *builder, const char *name, float side, gf_error *error)
{
    gf_bone_place straight = gf_bone_place_defaults();
    straight.length = 1;
    gf_bone_place bent = straight;
    bent.rotation.z = side;
    return gf_model_builder_add_clip(builder, name, 1, error) == GF_OK &&
           gf_model_builder_add_key(builder, FORE, 0, &straight, error) == GF_OK &&
           gf_model_builder_add_key(builder, FORE, 1, &bent, error) == GF_OK;
}

static bool build_arm(gf_model_builder *builder, gf_model **model, gf_error *error)
{
    static const gf_vec3 positions[] = {{0, 0.2f, 0}, {0, -0.2f, 0}, {2, 0, 0}};
    static const uint32_t bones[] = {UPPER, UPPER, FORE};
    static const float weights[] = {1, 1, 1};
    gf_bone_place rest = gf_bone_place_defaults();
    rest.length = 1;
    gf_mesh_desc mesh = gf_mesh_defaults();
    mesh.vertex_count = 3;
    mesh.positions = positions;
    mesh.influences = 1;
    mesh.bones = bones;
    mesh.weights = weights;
    return gf_model_builder_add_bone(builder, "upper", GF_NO_PARENT, &rest, error) == GF_OK &&
           gf_model_builder_add_bone(builder, "fore", UPPER, &rest, error) == GF_OK &&
           gf_model_builder_add_mesh(builder, &mesh, error) == GF_OK && add_clip(builder, "raise", 1, error) &&
           add_clip(builder, "lower", -1, error) && gf_model_builder_finish(builder, model, error) == GF_OK;
}

int main(void)
{
    gf_error error;
    gf_model_builder *builder = NULL;
    gf_model *model = NULL;
    gf_pose *pose = NULL;
    bool ok = gf_model_builder_create(&builder, &error) == GF_OK && build_arm(builder, &model, &error) &&
              gf_pose_create(model, GF_ISA_BEST, &pose, &error) == GF_OK &&
              gf_pose_add_clip(pose, model, RAISE, 1, 0.75f, &error) == GF_OK &&
              gf_pose_add_clip(pose, model, LOWER, 1, 0.25f, &error) == GF_OK && gf_pose_update(pose, &error) == GF_OK;
    if (ok) {
        gf_vec3 hand = gf_pose_vertices(pose, NULL)[2];
        printf("the hand is at %.3f, %.3f\n", hand.x, hand.y);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    gf_pose_destroy(pose);
    gf_model_destroy(model);
    gf_model_builder_destroy(builder);
    return ok ? 0 : 1;
}
