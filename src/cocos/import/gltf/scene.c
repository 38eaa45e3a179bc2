/* The node tree, its skins, and the parts of the scene that is shown. */
#include "cocos/import/gltf/gltf.h"

#include "base/quaternion.h"

typedef gf_status item_reader(gf_gltf *gltf, gf_gltf_item item);

static gf_status read_each(gf_gltf *gltf, gf_gltf_list list, item_reader *read)
{
    for (size_t i = 0; i < gf_json_count(gltf->lists[list]); i++) {
        gf_gltf_item item;
        GF_TRY(gf_gltf_item_at(gltf, list, i, &item));
        GF_TRY(gf_gltf_within(gltf, item, read(gltf, item)));
    }
    return GF_OK;
}

static gf_status read_node(gf_gltf *gltf, gf_gltf_item item)
{
    float t[3] = {0, 0, 0}, r[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    GF_TRY(gf_json_as_floats(GF_EXACT_KEY(item.json, "translation"), 3, t, gltf->error));
    GF_TRY(gf_json_as_floats(GF_EXACT_KEY(item.json, "rotation"), 4, r, gltf->error));
    GF_TRY(gf_json_as_floats(GF_EXACT_KEY(item.json, "scale"), 3, s, gltf->error));
    gf_model_node node = {
        .name = gf_gltf_name(item.json),
        .parent = GF_NO_NODE,
        .rest = {{t[0], t[1], t[2]}, gf_quat_normalize((gf_quat){r[0], r[1], r[2], r[3]}), {s[0], s[1], s[2]}, 0}};
    if (gf_json_get(item.json, "matrix")) {
        gf_mat4 *matrix;
        GF_ALLOC_IN_MODEL(gltf->reader, matrix, 1);
        GF_TRY(gf_json_as_floats(GF_EXACT_KEY(item.json, "matrix"), 16, matrix->m, gltf->error));
        gf_mat4_decompose(matrix, &node.rest.translation, &node.rest.rotation, &node.rest.scale);
        node.matrix = matrix;
    }
    return gf_model_add_node(gltf->reader->model, &node, gltf->error);
}

static gf_status adopt_children(gf_gltf *gltf, gf_gltf_item item)
{
    const gf_json *children = gf_json_get(item.json, "children");
    GF_TRY(gf_json_expect(children, "children", GF_JSON_ARRAY, gltf->error));
    for (size_t i = 0; i < gf_json_count(children); i++) {
        gf_gltf_item child;
        GF_TRY(gf_gltf_follow(gltf, gf_json_item(children, i), "children", GF_GLTF_NODES, &child));
        uint32_t *parent = &gltf->reader->model->nodes[child.index].parent;
        if (*parent != GF_NO_NODE)
            return gf_gltf_fail(
                gltf,
                "node %zu is already a child of node %u; nodes must form trees, with no cycle and no second parent",
                child.index, *parent);
        *parent = (uint32_t)item.index;
    }
    return GF_OK;
}

static gf_status read_inverse_binds(gf_gltf *gltf, const gf_json *json, size_t count, gf_mat4 *out)
{
    gf_gltf_item accessor;
    gf_gltf_array *matrices;
    GF_TRY(gf_gltf_follow(gltf, GF_EXACT_KEY(json, "inverseBindMatrices"), GF_GLTF_ACCESSORS, &accessor));
    if (!accessor.json)
        return GF_OK;
    GF_TRY(gf_gltf_floats(gltf, accessor, 16, &matrices));
    if (matrices->count < count)
        return gf_gltf_fail(gltf, "the skin has %zu joints but %zu inverse bind matrices", count, matrices->count);
    memcpy(out, matrices->floats, count * sizeof *out);
    return GF_OK;
}

/* Joint 0 never moves, and the file's joints come after it, as gf_influences_prepare expects. */
static gf_status read_skin(gf_gltf *gltf, gf_gltf_item item)
{
    gf_model *model = gltf->reader->model;
    const gf_json *joints = gf_json_get(item.json, "joints");
    if (!gf_json_is(joints, GF_JSON_ARRAY))
        return gf_gltf_fail(gltf, "a skin needs a list of \"joints\"");
    size_t count = gf_json_count(joints) + 1;
    uint32_t *nodes;
    gf_mat4 *inverse_binds;
    GF_ALLOC_IN_MODEL(gltf->reader, nodes, count);
    GF_ALLOC_IN_MODEL(gltf->reader, inverse_binds, count);
    for (size_t j = 0; j < count; j++) {
        gf_gltf_item joint;
        GF_TRY(gf_gltf_follow(gltf, j ? gf_json_item(joints, j - 1) : NULL, "joints", GF_GLTF_NODES, &joint));
        nodes[j] = joint.json ? (uint32_t)joint.index : GF_NO_NODE;
        inverse_binds[j] = gf_mat4_identity();
        if (joint.json)
            model->nodes[joint.index].is_bone = true;
    }
    GF_TRY(read_inverse_binds(gltf, item.json, count - 1, inverse_binds + 1));
    gf_skin skin = {.joint_count = count, .nodes = nodes, .inverse_binds = inverse_binds, .frame = GF_NO_NODE};
    return gf_model_add_skin(model, &skin, &gltf->skins[item.index], gltf->error);
}

/* Marks the nodes of the file's own choice of scene, else of its first. With no scene at all, every node is shown. */
static gf_status mark_shown(gf_gltf *gltf, bool *shown)
{
    const gf_model *model = gltf->reader->model;
    gf_gltf_item scene, root;
    GF_TRY(gf_gltf_follow(gltf, GF_EXACT_KEY(gltf->root, "scene"), GF_GLTF_SCENES, &scene));
    if (!scene.json && gf_json_count(gltf->lists[GF_GLTF_SCENES]))
        GF_TRY(gf_gltf_item_at(gltf, GF_GLTF_SCENES, 0, &scene));
    const gf_json *roots = gf_json_get(scene.json, "nodes");
    GF_TRY(gf_gltf_within(gltf, scene, gf_json_expect(roots, "nodes", GF_JSON_ARRAY, gltf->error)));
    for (size_t i = 0; i < gf_json_count(roots); i++) {
        GF_TRY(
            gf_gltf_within(gltf, scene, gf_gltf_follow(gltf, gf_json_item(roots, i), "nodes", GF_GLTF_NODES, &root)));
        shown[root.index] = true;
    }
    for (size_t i = 0; i < model->node_count; i++) {
        uint32_t node = model->order[i], parent = model->nodes[node].parent;
        shown[node] |= !scene.json || (parent != GF_NO_NODE && shown[parent]);
    }
    return GF_OK;
}

static gf_status read_morph_weights(gf_gltf *gltf, gf_gltf_item node, gf_gltf_item mesh, size_t count)
{
    const gf_json *own = gf_json_get(node.json, "weights"), *given = own ? own : gf_json_get(mesh.json, "weights");
    gf_model_node *kept = &gltf->reader->model->nodes[node.index];
    kept->morph_count = count;
    if (!given || count == 0)
        return GF_OK;
    float *weights;
    GF_TRY(gf_reader_count_output(gltf->reader, count));
    GF_ALLOC_IN_MODEL(gltf->reader, weights, count);
    kept->morph_weights = weights;
    return gf_gltf_within(gltf, own ? node : mesh, gf_json_as_floats(given, "weights", count, weights, gltf->error));
}

static gf_status add_parts(gf_gltf *gltf, gf_gltf_item node)
{
    gf_gltf_item mesh_item, skin_item;
    const gf_gltf_mesh *mesh;
    GF_TRY(gf_gltf_follow(gltf, GF_EXACT_KEY(node.json, "mesh"), GF_GLTF_MESHES, &mesh_item));
    GF_TRY(gf_gltf_follow(gltf, GF_EXACT_KEY(node.json, "skin"), GF_GLTF_SKINS, &skin_item));
    if (!mesh_item.json)
        return GF_OK;
    GF_TRY(gf_gltf_mesh_of(gltf, mesh_item, &mesh));
    GF_TRY(read_morph_weights(gltf, node, mesh_item, mesh->target_count));
    for (size_t i = 0; i < mesh->count; i++) {
        const gf_gltf_primitive *primitive = &mesh->primitives[i];
        gf_part part = {.name = *gf_gltf_name(node.json) ? gf_gltf_name(node.json) : mesh->name,
                        .mesh_name = mesh->name,
                        .mesh = &primitive->mesh,
                        .material = primitive->material,
                        .node = (uint32_t)node.index,
                        .skin = skin_item.json && primitive->mesh.influences ? gltf->skins[skin_item.index] : NULL};
        if (part.skin && primitive->joints_needed >= part.skin->joint_count)
            return gf_gltf_fail(gltf, "a vertex of meshes[%zu] follows joint %zu, but skins[%zu] has %zu",
                                mesh_item.index, primitive->joints_needed - 1, skin_item.index,
                                part.skin->joint_count - 1);
        GF_TRY(gf_reader_add_part(gltf->reader, &part));
    }
    return GF_OK;
}

gf_status gf_gltf_read_scene(gf_gltf *gltf)
{
    gf_model *model = gltf->reader->model;
    GF_TRY(read_each(gltf, GF_GLTF_NODES, read_node));
    GF_TRY(read_each(gltf, GF_GLTF_NODES, adopt_children));
    GF_TRY(read_each(gltf, GF_GLTF_SKINS, read_skin));
    GF_TRY(gf_model_index_nodes(model, gltf->error));
    bool *shown;
    GF_ALLOC_SCRATCH(gltf->reader, shown, model->node_count);
    GF_TRY(mark_shown(gltf, shown));
    for (size_t i = 0; i < model->node_count; i++) {
        gf_gltf_item node = {GF_GLTF_NODES, i, gf_json_item(gltf->lists[GF_GLTF_NODES], i)};
        if (shown[i])
            GF_TRY(gf_gltf_within(gltf, node, add_parts(gltf, node)));
    }
    return GF_OK;
}
