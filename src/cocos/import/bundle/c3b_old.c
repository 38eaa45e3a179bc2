/* Version 0.1 of the binary bundle. */
#include "cocos/import/bundle/cursor.h"

gf_status gf_c3b_old_mesh(gf_cursor *in)
{
    gf_bundle *bundle = in->bundle;
    gf_bundle_vertices *vertices;
    size_t count, usage, size;
    GF_ALLOC_SCRATCH(bundle->reader, vertices, 1);
    vertices->place = in->at;
    GF_TRY(gf_cursor_count(in, 8, "attributes", &count));
    for (size_t i = 0; i < count; i++) {
        GF_TRY(gf_cursor_number(in, 4, &usage));
        GF_TRY(gf_cursor_number(in, 4, &size));
        GF_TRY(gf_bundle_add_attribute(bundle, vertices,
                                       usage < GF_BUNDLE_UNUSED ? (gf_bundle_usage)usage : GF_BUNDLE_UNUSED, size));
    }
    gf_bundle_mesh_part mesh_part = {.id = "", .vertices = vertices};
    GF_TRY(gf_cursor_vertices(in, vertices));
    GF_TRY(gf_cursor_indices(in, &mesh_part));
    GF_BUNDLE_ADD(bundle, mesh_parts, mesh_part);
    gf_bundle_part part = {.node = GF_NO_NODE, .mesh_part = "", .material = "", .place = mesh_part.place};
    GF_BUNDLE_ADD(bundle, parts, part);
    return GF_OK;
}

gf_status gf_c3b_old_material(gf_cursor *in)
{
    gf_bundle_material material = {.id = "", .wrap_u = GF_WRAP_CLAMP, .wrap_v = GF_WRAP_CLAMP, .place = in->at};
    GF_TRY(gf_cursor_string(in, &material.texture));
    GF_BUNDLE_ADD(in->bundle, materials, material);
    return GF_OK;
}

/* The root has no parent's name. */
static gf_status read_link(gf_cursor *in, const char **parent)
{
    gf_bundle_node node = {.parent = GF_NO_NODE, .is_bone = true};
    GF_TRY(gf_cursor_string(in, &node.id));
    if (parent)
        GF_TRY(gf_cursor_string(in, parent));
    GF_TRY(gf_cursor_floats(in, 16, node.transform.m));
    GF_BUNDLE_ADD(in->bundle, nodes, node);
    return GF_OK;
}

/* A link may name a parent that comes after it. One whose parent is not found is a root. */
static gf_status join_links(gf_bundle *bundle, const char *const *parents)
{
    size_t count = bundle->nodes.count;
    gf_name_entry *names;
    GF_ALLOC_SCRATCH(bundle->reader, names, count);
    for (size_t i = 0; i < count; i++)
        names[i] = (gf_name_entry){bundle->nodes.items[i].id, i};
    gf_names_sort(names, count);
    for (size_t i = 1; i < count; i++) {
        size_t parent = gf_names_find(names, count, parents[i - 1]);
        bundle->nodes.items[i].parent = parent == SIZE_MAX ? GF_NO_NODE : (uint32_t)parent;
    }
    return GF_OK;
}

/* A static model's skin may be just a matrix and a count of 0, so that a float stands for the length of its name. */
static bool is_empty_and_unnamed(const gf_cursor *in)
{
    const uint8_t *start = in->file.data + in->at;
    size_t left = in->file.size - in->at, empty = sizeof(gf_mat4) + 4;
    if (left < empty || gf_little_endian(start + sizeof(gf_mat4), 4) != 0)
        return false;
    size_t length = gf_little_endian(start, 4);
    return length > left || (length == 0 && left == empty);
}

gf_status gf_c3b_old_skin(gf_cursor *in)
{
    gf_bundle *bundle = in->bundle;
    gf_bundle_part no_mesh;
    const char *name, **parents;
    size_t count;
    if (is_empty_and_unnamed(in))
        return GF_OK;
    gf_bundle_part *part = bundle->parts.count ? bundle->parts.items : &no_mesh;
    GF_TRY(gf_cursor_string(in, &name));
    GF_TRY(gf_cursor_take(in, sizeof(gf_mat4), NULL));
    GF_TRY(gf_cursor_joints(in, part));
    if (part->joint_count == 0)
        return GF_OK;
    GF_TRY(read_link(in, NULL));
    GF_TRY(gf_cursor_count(in, 8 + sizeof(gf_mat4), "links", &count));
    GF_ALLOC_SCRATCH(bundle->reader, parents, count);
    for (size_t i = 0; i < count; i++)
        GF_TRY(read_link(in, &parents[i]));
    return join_links(bundle, parents);
}
