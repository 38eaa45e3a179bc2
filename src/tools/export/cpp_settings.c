#include "tools/export/cpp_settings.h"

#include <math.h>

static void add_vector(gf_buffer *out, gf_vec3 vector)
{
    const float parts[] = {vector.x, vector.y, vector.z};
    for (size_t i = 0; i < GF_COUNT(parts); i++) {
        gf_buffer_add_text(out, i ? ", " : "Vec3(");
        gf_cpp_add_float(out, parts[i]);
    }
    gf_buffer_add_text(out, ")");
}

static void add_camera(gf_buffer *out, const gf_stage_desc *stage)
{
    const gf_camera *camera = &stage->camera;
    gf_vec3 way = {camera->target.x - camera->eye.x, camera->target.y - camera->eye.y,
                   camera->target.z - camera->eye.z};
    double distance = sqrt((double)way.x * way.x + (double)way.y * way.y + (double)way.z * way.z);
    gf_vec3 up = camera->up;
    if (up.x == 0 && up.z == 0 && way.x == 0 && way.z == 0)
        up = (gf_vec3){0, 0, way.y < 0 ? -1.0f : 1.0f};
    else if (up.x == 0 && up.y == 0 && up.z == 0)
        up.y = 1;
    const double lens[] = {camera->fov, (double)stage->width / stage->height,
                           camera->z_near > 0 ? camera->z_near : distance / 100,
                           camera->z_far > 0 ? camera->z_far : distance * 100};
    for (size_t i = 0; i < GF_COUNT(lens); i++) {
        gf_buffer_add_text(out, i ? ", " : "auto sceneCamera = Camera::createPerspective(");
        gf_cpp_add_float(out, lens[i]);
    }
    gf_buffer_add_text(out, ");\nsceneCamera->setPosition3D(");
    add_vector(out, camera->eye);
    gf_buffer_add_text(out, ");\nsceneCamera->lookAt(");
    add_vector(out, camera->target);
    gf_buffer_add_text(out, ", ");
    add_vector(out, up);
    gf_buffer_add_text(out, ");\nauto runningScene = Director::getInstance()->getRunningScene();\n"
                            "runningScene->getDefaultCamera()->setVisible(false);\n"
                            "runningScene->addChild(sceneCamera);\n");
}

void gf_cpp_add_stage_settings(gf_cpp_writer *w, const gf_stage_desc *stage)
{
    if (stage->projection == GF_PROJECTION_2D)
        gf_buffer_add_text(w->statements, w->spelling->projection_2d);
    if (stage->depth_test)
        gf_buffer_add_text(w->statements, w->spelling->depth_test);
    w->has_camera = stage->camera.fov > 0;
    if (w->has_camera && w->spelling->is_old)
        gf_cpp_add_note(w, "the scene's camera", "is left out, as this engine has none");
    else if (w->has_camera)
        add_camera(w->statements, stage);
}

/* Writes up to the opening bracket, and returns where the rest goes. */
static gf_buffer *begin_call(gf_cpp_writer *w, gf_cpp_node *node, const char *method)
{
    gf_buffer_printf(w->statements, "%s->%s(", gf_cpp_variable(node, w->statements), method);
    return w->statements;
}

/* One number stands for all three. */
static gf_vec3 vector_of(const gf_json *value)
{
    float parts[3] = {0};
    for (size_t i = 0; i < GF_COUNT(parts); i++) {
        const gf_json *part = gf_json_is(value, GF_JSON_NUMBER) ? value : gf_json_item(value, i);
        parts[i] = part ? (float)part->number : 0;
    }
    return (gf_vec3){parts[0], parts[1], parts[2]};
}

static bool has_word(const gf_json *object, const char *key, const char *word)
{
    const gf_json *value = gf_json_find(object, key);
    return gf_json_is(value, GF_JSON_STRING) && gf_same_word(value->string, word);
}

static void add_rotation(gf_cpp_writer *w, gf_cpp_node *node, const gf_json *rotation)
{
    const gf_json *axis = gf_json_find(rotation, "axis"), *angle = gf_json_find(rotation, "angle");
    gf_buffer *out = begin_call(w, node, axis ? "setRotationQuat(Quaternion" : "setRotation3D");
    add_vector(out, vector_of(axis ? axis : rotation));
    if (axis) {
        gf_buffer_add_text(out, ", MATH_DEG_TO_RAD(");
        gf_cpp_add_float(out, angle ? angle->number : 0);
        gf_buffer_add_text(out, "))");
    }
    gf_buffer_add_text(out, ");\n");
}

static void add_transform(gf_cpp_writer *w, gf_cpp_node *node)
{
    const gf_json *offset = gf_json_find(node->json, "position3d"), *rotation = gf_json_find(node->json, "rotation3d");
    const gf_json *scale = gf_json_find(node->json, "scale3d");
    if (offset) {
        gf_vec3 flat = vector_of(gf_json_find(node->json, "position")), deep = vector_of(offset);
        add_vector(begin_call(w, node, "setPosition3D"), (gf_vec3){flat.x + deep.x, flat.y + deep.y, deep.z});
        gf_buffer_add_text(w->statements, ");\n");
    }
    if (rotation)
        add_rotation(w, node, rotation);
    gf_vec3 factors = vector_of(scale);
    const float parts[] = {factors.x, factors.y, factors.z};
    static const char *const methods[] = {"setScaleX", "setScaleY", "setScaleZ"};
    bool is_uniform = gf_json_is(scale, GF_JSON_NUMBER);
    for (size_t i = 0; scale && i < (is_uniform ? 1 : 3); i++) {
        gf_cpp_add_float(begin_call(w, node, is_uniform ? "setScale" : methods[i]), parts[i]);
        gf_buffer_add_text(w->statements, ");\n");
    }
    bool has_flat =
        gf_json_find(node->json, "rotation") || gf_json_find(node->json, "scale") || gf_json_find(node->json, "skew");
    for (size_t i = 0; gf_json_item(gf_json_find(node->json, "children"), i); i++)
        has_flat |= !gf_json_find(gf_json_item(gf_json_find(node->json, "children"), i), "bone");
    if (has_flat && gf_cpp_has_3d_transform(node))
        gf_cpp_add_note(w, node->variable,
                        "has one transform in the engine: its 2D one, and its children that are "
                        "on no bone, need a parent node");
}

bool gf_cpp_has_3d_transform(const gf_cpp_node *node)
{
    return gf_json_find(node->json, "position3d") || gf_json_find(node->json, "rotation3d") ||
           gf_json_find(node->json, "scale3d");
}

static void add_model(gf_cpp_writer *w, gf_cpp_node *node)
{
    const gf_json *file = gf_json_find(node->json, "file"), *texture = gf_json_find(node->json, "texture"), *name;
    const char *variable = gf_cpp_variable(node, w->statements);
    if (w->spelling->is_old)
        gf_cpp_add_note(w, variable, "is a model, which this engine lacks, and is written as in 3.17");
    if (gf_ends_with_word(file->string, ".glb") || gf_ends_with_word(file->string, ".gltf"))
        gf_cpp_add_note(w, variable, "is a glTF model, which the engine cannot load: convert it to a .c3b");
    if (has_word(node->json, "shading", "headlight"))
        gf_cpp_add_note(w, variable, "lacks the headlight: give it a light of the engine's");
    if (has_word(node->json, "draw", "lines") || has_word(node->json, "draw", "points"))
        gf_cpp_add_note(w, variable, "is drawn as triangles by the engine");
    if (gf_cpp_is_set(node->json, "bones"))
        gf_cpp_add_note(w, variable, "does not show its skeleton in the engine");
    if (gf_json_is(texture, GF_JSON_NULL))
        gf_cpp_add_note(w, variable, "keeps its own textures in the engine");
    if (gf_json_is(texture, GF_JSON_STRING)) {
        gf_cpp_add_string(begin_call(w, node, "setTexture"), texture->string);
        gf_buffer_add_text(w->statements, ");\n");
    }
    if (gf_cpp_has_3d_transform(node) &&
        (gf_ends_with_word(file->string, ".c3b") || gf_ends_with_word(file->string, ".c3t")))
        gf_cpp_add_note(w, variable,
                        "starts with the transform of its file's mesh, if that is merged into the model; unless it is "
                        "the identity, make the next calls on a parent node");
    add_transform(w, node);
    for (size_t i = 0; (name = gf_json_item(gf_json_find(node->json, "hide"), i)); i++) {
        gf_buffer_add_text(w->statements, "for (auto eachMesh : ");
        gf_cpp_add_string(begin_call(w, node, "getMeshArrayByName"), name->string);
        gf_buffer_add_text(w->statements, ")) eachMesh->setVisible(false);\n");
    }
}

void gf_cpp_add_node_settings(gf_cpp_writer *w, gf_cpp_node *node)
{
    const gf_json *bone = gf_json_find(node->json, "bone"), *rect = gf_json_find(node->json, "grid_rect");
    if (bone) {
        const char *child = gf_cpp_variable(node, w->statements);
        gf_cpp_add_string(begin_call(w, node->parent, "getAttachNode"), bone->string);
        gf_buffer_printf(w->statements, ")->addChild(%s);\n", child);
    }
    if (has_word(node->json, "type", "model") || has_word(node->json, "type", "CCModel"))
        add_model(w, node);
    if (rect) {
        begin_call(w, node, "setGridRect(Rect");
        for (size_t i = 0; i < rect->count; i++) {
            gf_buffer_add_text(w->statements, i ? ", " : "");
            gf_cpp_add_float(w->statements, rect->items[i].number);
        }
        gf_buffer_add_text(w->statements, "));\n");
    }
    if (gf_cpp_is_set(node->json, "cascade_opacity"))
        gf_buffer_add_text(begin_call(w, node, "setCascadeOpacityEnabled"), "true);\n");
    if (gf_cpp_is_set(node->json, "cascade_color"))
        gf_buffer_add_text(begin_call(w, node, "setCascadeColorEnabled"), "true);\n");
}
