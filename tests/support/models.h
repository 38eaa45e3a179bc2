/* Models, poses and frames for tests. In the JSON that these take, ' stands for ". */
#ifndef GF_TESTS_SUPPORT_MODELS_H
#define GF_TESTS_SUPPORT_MODELS_H

#include "support/test.h"

#include "cocos/import/model_file.h"
#include "cocos/model/pose.h"

/* With its quotes put right. It lives until the program ends. */
const char *test_requoted(const char *text);

gf_model *test_model(const char *json);
gf_model *test_model_file(const char *path);

/* Parses, and gives only the status; test_error has the message. */
gf_status test_try_model(const char *json);

/* A pose at rest, or at that time of the first clip. Each takes over the caller's hold on the model. */
gf_pose *test_rest_pose(gf_model *model);
gf_pose *test_pose_at(gf_model *model, float seconds);

void test_near(gf_vec3 actual, gf_vec3 expected, float tolerance, const char *file, int line);
#define assert_near(actual, x, y, z, tolerance) test_near(actual, (gf_vec3){x, y, z}, tolerance, __FILE__, __LINE__)
#define assert_vertex(pose, index, x, y, z) assert_near(gf_pose_vertices(pose, NULL)[index], x, y, z, 1e-5f)

/* Whether two models have the same decoded contents. */
bool test_same_model(const gf_model *a, const gf_model *b);

/* Poses a model from each clip and draws it in each style, into a list that nothing reads. */
void test_exercise_model(const gf_model *model);

#endif
