/* The text form of a bundle, which is JSON. */
#include "cocos/import/bundle/bundle.h"

typedef gf_status item_reader(gf_bundle *bundle, const gf_json *item, void *context);

/* Reads each object of a list, which may be left out. */
static gf_status read_each(gf_bundle *bundle, const gf_json *owner, const char *key, item_reader *read, void *context)
{
    const gf_json *list = gf_json_get(owner, key);
    GF_TRY(gf_json_expect(list, key, GF_JSON_ARRAY, bundle->reader->error));
    for (size_t i = 0; i < gf_json_count(list); i++) {
        const gf_json *item = gf_json_item(list, i);
        if (!gf_json_is(item, GF_JSON_OBJECT))
            return gf_json_fail_type(item, key, "a list of objects", bundle->reader->error);
        GF_TRY(read(bundle, item, context));
    }
    return GF_OK;
}

/* One that is left out is empty. */
static gf_status read_text(const gf_bundle *bundle, const gf_json *owner, const char *key, const char **out)
{
    *out = "";
    return gf_json_as_string(GF_EXACT_KEY(owner, key), out, bundle->reader->error);
}

static gf_status read_transform(const gf_bundle *bundle, const gf_json *owner, gf_mat4 *out)
{
    *out = gf_mat4_identity();
    return gf_json_as_floats(GF_EXACT_KEY(owner, "transform"), 16, out->m, bundle->reader->error);
}

static gf_status read_attribute(gf_bundle *bundle, const gf_json *json, void *vertices)
{
    const char *name;
    int size = 0;
    GF_TRY(read_text(bundle, json, "attribute", &name));
    GF_TRY(gf_json_as_int(GF_EXACT_KEY(json, "size"), 0, INT32_MAX, &size, bundle->reader->error));
    return gf_bundle_add_attribute(bundle, vertices, gf_bundle_usage_of(name), (size_t)size);
}

static gf_status read_mesh_part(gf_bundle *bundle, const gf_json *json, void *vertices)
{
    const gf_json *list = gf_json_get(json, "indices");
    gf_bundle_mesh_part part = {.vertices = vertices, .index_count = gf_json_count(list), .place = json->line};
    int *indices;
    GF_ALLOC_SCRATCH(bundle->reader, indices, part.index_count);
    GF_TRY(gf_json_as_ints(list, "indices", part.index_count, 0, INT32_MAX, indices, bundle->reader->error));
    GF_TRY(read_text(bundle, json, "id", &part.id));
    part.indices = (const uint32_t *)indices;
    GF_BUNDLE_ADD(bundle, mesh_parts, part);
    return GF_OK;
}

static gf_status read_mesh(gf_bundle *bundle, const gf_json *json, void *unused)
{
    (void)unused;
    const gf_json *list = gf_json_get(json, "vertices");
    gf_bundle_vertices *vertices;
    float *floats;
    GF_ALLOC_SCRATCH(bundle->reader, vertices, 1);
    GF_ALLOC_SCRATCH(bundle->reader, floats, gf_json_count(list));
    *vertices = (gf_bundle_vertices){.float_count = gf_json_count(list), .floats = floats, .place = json->line};
    GF_TRY(gf_json_as_floats(list, "vertices", vertices->float_count, floats, bundle->reader->error));
    GF_TRY(read_each(bundle, json, "attributes", read_attribute, vertices));
    return read_each(bundle, json, "parts", read_mesh_part, vertices);
}

static gf_status read_texture(gf_bundle *bundle, const gf_json *json, void *material)
{
    const char *file, *type, *wrap_u, *wrap_v;
    GF_TRY(read_text(bundle, json, "filename", &file));
    GF_TRY(read_text(bundle, json, "type", &type));
    GF_TRY(read_text(bundle, json, "wrapModeU", &wrap_u));
    GF_TRY(read_text(bundle, json, "wrapModeV", &wrap_v));
    gf_bundle_offer_texture(material, file, type, wrap_u, wrap_v);
    return GF_OK;
}

static gf_status read_material(gf_bundle *bundle, const gf_json *json, void *unused)
{
    (void)unused;
    gf_bundle_material material = {.place = json->line};
    GF_TRY(read_text(bundle, json, "id", &material.id));
    GF_TRY(read_each(bundle, json, "textures", read_texture, &material));
    GF_BUNDLE_ADD(bundle, materials, material);
    return GF_OK;
}

static gf_status read_joint(gf_bundle *bundle, const gf_json *json, void *context)
{
    gf_bundle_part *part = context;
    gf_bundle_joint *joint = &part->joints[part->joint_count++];
    GF_TRY(read_text(bundle, json, "node", &joint->name));
    return read_transform(bundle, json, &joint->inverse_bind);
}

static gf_status read_part(gf_bundle *bundle, const gf_json *json, void *owner)
{
    gf_bundle_part part = {.node = *(uint32_t *)owner, .place = json->line};
    GF_TRY(read_text(bundle, json, "meshpartid", &part.mesh_part));
    GF_TRY(read_text(bundle, json, "materialid", &part.material));
    GF_ALLOC_SCRATCH(bundle->reader, part.joints, gf_json_count(gf_json_get(json, "bones")));
    GF_TRY(read_each(bundle, json, "bones", read_joint, &part));
    GF_BUNDLE_ADD(bundle, parts, part);
    return GF_OK;
}

/* The JSON reader's limit on nesting bounds this recursion. */
static gf_status read_node(gf_bundle *bundle, const gf_json *json, void *parent)
{
    gf_bundle_node node = {.parent = *(uint32_t *)parent};
    uint32_t index = (uint32_t)bundle->nodes.count;
    GF_TRY(read_text(bundle, json, "id", &node.id));
    GF_TRY(gf_json_as_bool(GF_EXACT_KEY(json, "skeleton"), &node.is_bone, bundle->reader->error));
    GF_TRY(read_transform(bundle, json, &node.transform));
    GF_BUNDLE_ADD(bundle, nodes, node);
    GF_TRY(read_each(bundle, json, "parts", read_part, &index));
    return read_each(bundle, json, "children", read_node, &index);
}

static gf_status read_key(gf_bundle *bundle, const gf_json *json, void *keys)
{
    float time = 0, value[4];
    GF_TRY(gf_json_require(json, "a keyframe", "keytime", bundle->reader->error));
    GF_TRY(gf_json_as_float(GF_KEY(json, "keytime"), &time, bundle->reader->error));
    for (size_t c = 0; c < GF_COUNT(gf_bundle_channels); c++) {
        const gf_bundle_channel *channel = &gf_bundle_channels[c];
        if (!gf_json_get(json, channel->name))
            continue;
        GF_TRY(gf_json_as_floats(GF_EXACT_KEY(json, channel->name), channel->width, value, bundle->reader->error));
        GF_TRY(gf_bundle_add_key(bundle, keys, channel, time, value));
    }
    return GF_OK;
}

static gf_status read_track(gf_bundle *bundle, const gf_json *json, void *context)
{
    gf_clip *clip = context;
    const char *bone;
    gf_bundle_keys keys;
    GF_TRY(read_text(bundle, json, "boneId", &bone));
    GF_TRY(gf_bundle_begin_track(bundle, &clip->tracks[clip->track_count++], bone,
                                 gf_json_count(gf_json_get(json, "keyframes")), &keys));
    return read_each(bundle, json, "keyframes", read_key, &keys);
}

static gf_status read_clip(gf_bundle *bundle, const gf_json *json, void *unused)
{
    (void)unused;
    gf_clip clip = {0};
    GF_TRY(read_text(bundle, json, "id", &clip.name));
    GF_TRY(gf_json_as_float(GF_EXACT_KEY(json, "length"), &clip.length, bundle->reader->error));
    GF_ALLOC_IN_MODEL(bundle->reader, clip.tracks, gf_json_count(gf_json_get(json, "bones")));
    GF_TRY(read_each(bundle, json, "bones", read_track, &clip));
    return gf_bundle_add_clip(bundle, &clip, json->line);
}

static gf_status read_bundle(gf_bundle *bundle, const gf_json *root)
{
    const char *version;
    uint32_t no_parent = GF_NO_NODE;
    GF_TRY(read_text(bundle, root, "version", &version));
    if (strlen(version) != 3 || strncmp(version, "0.", 2) != 0 || version[2] < '3' || version[2] > '9')
        return gf_bundle_fail(bundle, root->line,
                              "the version is \"%s\"; .c3t bundles are read from 0.3 to 0.9, which fbx-conv writes",
                              version);
    bundle->version = version[2] - '0';
    GF_TRY(read_each(bundle, root, "meshes", read_mesh, NULL));
    GF_TRY(read_each(bundle, root, "materials", read_material, NULL));
    GF_TRY(read_each(bundle, root, "nodes", read_node, &no_parent));
    return read_each(bundle, root, "animations", read_clip, NULL);
}

gf_status gf_read_c3t(gf_model_reader *reader, const gf_json *root)
{
    gf_bundle bundle = {.reader = reader};
    return gf_bundle_finish(&bundle, read_bundle(&bundle, root));
}
