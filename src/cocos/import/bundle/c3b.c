/* The binary form of a bundle: a table of references, and the sections that they point at. */
#include "cocos/import/bundle/cursor.h"

#include "base/limits.h"

enum { NODES = 2, CLIPS = 3, MATERIALS = 16, MESHES = 34, OLD_SKIN = 36 };

/* The n of the version 0.n that brought each. */
enum { KEY_FLAGS_SINCE = 4, CLIP_SECTIONS_SINCE = 5, PART_BOXES_SINCE = 6 };

/* As deep as a .c3t can nest them. */
enum { DEEPEST_NODE = GF_MAX_JSON_NESTING / 2 };

typedef gf_status section_reader(gf_cursor *in);

static gf_status read_list(gf_cursor *in, size_t least_size, const char *what, section_reader *read)
{
    size_t count;
    GF_TRY(gf_cursor_count(in, least_size, what, &count));
    for (size_t i = 0; i < count; i++)
        GF_TRY(read(in));
    return GF_OK;
}

static gf_status read_attributes(gf_cursor *in, gf_bundle_vertices *vertices)
{
    size_t count, size;
    const char *type, *name;
    vertices->place = in->at;
    GF_TRY(gf_cursor_count(in, 12, "attributes", &count));
    for (size_t i = 0; i < count; i++) {
        GF_TRY(gf_cursor_number(in, 4, &size));
        GF_TRY(gf_cursor_string(in, &type));
        GF_TRY(gf_cursor_string(in, &name));
        GF_TRY(gf_bundle_add_attribute(in->bundle, vertices, gf_bundle_usage_of(name), size));
    }
    return GF_OK;
}

static gf_status read_mesh(gf_cursor *in)
{
    gf_bundle_vertices *vertices;
    size_t count;
    GF_ALLOC_SCRATCH(in->bundle->reader, vertices, 1);
    GF_TRY(read_attributes(in, vertices));
    GF_TRY(gf_cursor_vertices(in, vertices));
    GF_TRY(gf_cursor_count(in, 8, "parts", &count));
    for (size_t i = 0; i < count; i++) {
        gf_bundle_mesh_part part = {.vertices = vertices};
        GF_TRY(gf_cursor_string(in, &part.id));
        GF_TRY(gf_cursor_indices(in, &part));
        GF_TRY(gf_cursor_take(in, in->bundle->version >= PART_BOXES_SINCE ? 6 * sizeof(float) : 0, NULL));
        GF_BUNDLE_ADD(in->bundle, mesh_parts, part);
    }
    return GF_OK;
}

static gf_status read_texture(gf_cursor *in, gf_bundle_material *material)
{
    const char *id, *file, *type, *wrap_u, *wrap_v;
    GF_TRY(gf_cursor_string(in, &id));
    GF_TRY(gf_cursor_string(in, &file));
    GF_TRY(gf_cursor_take(in, 4 * sizeof(float), NULL)); /* an offset and a scale, which the engine ignores */
    GF_TRY(gf_cursor_string(in, &type));
    GF_TRY(gf_cursor_string(in, &wrap_u));
    GF_TRY(gf_cursor_string(in, &wrap_v));
    gf_bundle_offer_texture(material, file, type, wrap_u, wrap_v);
    return GF_OK;
}

static gf_status read_material(gf_cursor *in)
{
    gf_bundle_material material = {.place = in->at};
    size_t count;
    GF_TRY(gf_cursor_string(in, &material.id));
    GF_TRY(gf_cursor_take(in, 14 * sizeof(float), NULL)); /* colours, likewise */
    GF_TRY(gf_cursor_count(in, 36, "textures", &count));
    for (size_t i = 0; i < count; i++)
        GF_TRY(read_texture(in, &material));
    GF_BUNDLE_ADD(in->bundle, materials, material);
    return GF_OK;
}

static gf_status skip_uv_mapping(gf_cursor *in)
{
    size_t count;
    GF_TRY(gf_cursor_count(in, 4, "texture numbers", &count));
    return gf_cursor_take(in, 4 * count, NULL);
}

static gf_status read_part(gf_cursor *in)
{
    gf_bundle_part part = {.node = (uint32_t)in->bundle->nodes.count - 1};
    GF_TRY(gf_cursor_string(in, &part.mesh_part));
    GF_TRY(gf_cursor_string(in, &part.material));
    GF_TRY(gf_cursor_joints(in, &part));
    GF_BUNDLE_ADD(in->bundle, parts, part);
    return read_list(in, 4, "UV mappings", skip_uv_mapping);
}

static gf_status read_nodes_under(gf_cursor *in, uint32_t parent, int depth)
{
    gf_bundle *bundle = in->bundle;
    size_t count, is_marked;
    GF_TRY(gf_cursor_count(in, 13 + sizeof(gf_mat4), "nodes", &count));
    if (count > 0 && depth >= DEEPEST_NODE)
        return gf_bundle_at(bundle, in->at,
                            gf_fail(bundle->reader->error, GF_ERROR_LIMIT,
                                    "a bundle's nodes may be nested at most %d deep", DEEPEST_NODE));
    for (size_t i = 0; i < count; i++) {
        gf_bundle_node node = {.parent = parent};
        uint32_t index = (uint32_t)bundle->nodes.count;
        GF_TRY(gf_cursor_string(in, &node.id));
        GF_TRY(gf_cursor_number(in, 1, &is_marked));
        GF_TRY(gf_cursor_floats(in, 16, node.transform.m));
        node.is_bone = is_marked != 0;
        GF_BUNDLE_ADD(bundle, nodes, node);
        GF_TRY(read_list(in, 16, "parts", read_part));
        GF_TRY(read_nodes_under(in, index, depth + 1));
        /* In a .c3b, a tree is a skeleton if any of its nodes has that flag. */
        if (parent != GF_NO_NODE)
            bundle->nodes.items[parent].is_bone |= bundle->nodes.items[index].is_bone;
    }
    return GF_OK;
}

static gf_status read_key(gf_cursor *in, gf_bundle_keys *keys)
{
    float time, value[4];
    size_t flags = SIZE_MAX;
    GF_TRY(gf_cursor_floats(in, 1, &time));
    if (in->bundle->version >= KEY_FLAGS_SINCE)
        GF_TRY(gf_cursor_number(in, 1, &flags));
    for (size_t c = 0; c < GF_COUNT(gf_bundle_channels); c++) {
        if (!(flags >> c & 1))
            continue;
        GF_TRY(gf_cursor_floats(in, gf_bundle_channels[c].width, value));
        GF_TRY(gf_bundle_add_key(in->bundle, keys, &gf_bundle_channels[c], time, value));
    }
    return GF_OK;
}

static gf_status read_track(gf_cursor *in, gf_track *track)
{
    const char *bone;
    size_t count;
    gf_bundle_keys keys;
    GF_TRY(gf_cursor_string(in, &bone));
    GF_TRY(gf_cursor_count(in, 5, "keys", &count));
    GF_TRY(gf_bundle_begin_track(in->bundle, track, bone, count, &keys));
    for (size_t i = 0; i < count; i++)
        GF_TRY(read_key(in, &keys));
    return GF_OK;
}

static gf_status read_clip(gf_cursor *in)
{
    gf_clip clip = {0};
    size_t start = in->at;
    GF_TRY(gf_cursor_string(in, &clip.name));
    GF_TRY(gf_cursor_floats(in, 1, &clip.length));
    GF_TRY(gf_cursor_count(in, 8, "keyed bones", &clip.track_count));
    if (clip.track_count > GF_MAX_BONES)
        return gf_bundle_fail(in->bundle, in->at - 4, "a clip keys %zu bones; the most is %d", clip.track_count,
                              GF_MAX_BONES);
    GF_TRY(gf_bundle_at(in->bundle, start,
                        gf_reader_count_output(in->bundle->reader, clip.track_count * sizeof(gf_track) / 4)));
    GF_ALLOC_IN_MODEL(in->bundle->reader, clip.tracks, clip.track_count);
    for (size_t i = 0; i < clip.track_count; i++)
        GF_TRY(read_track(in, &clip.tracks[i]));
    return gf_bundle_add_clip(in->bundle, &clip, start);
}

static gf_status read_section(gf_cursor *in, size_t type)
{
    bool is_old = in->bundle->version == 1;
    switch (type) {
    case MESHES:
        return is_old ? gf_c3b_old_mesh(in) : read_list(in, 12, "meshes", read_mesh);
    case MATERIALS:
        return is_old ? gf_c3b_old_material(in) : read_list(in, 64, "materials", read_material);
    case OLD_SKIN:
        return is_old ? gf_c3b_old_skin(in) : GF_OK;
    case NODES:
        return is_old ? GF_OK : read_nodes_under(in, GF_NO_NODE, 0);
    default:
        return is_old || in->bundle->version >= CLIP_SECTIONS_SINCE ? read_clip(in)
                                                                    : read_list(in, 12, "clips", read_clip);
    }
}

/* Reads the first section of that type, or all of them if they are clips. `table` is at the list of references. */
static gf_status read_sections(gf_cursor table, size_t wanted)
{
    size_t count, type, offset;
    const char *id;
    GF_TRY(gf_cursor_count(&table, 12, "references", &count));
    for (size_t i = 0; i < count; i++) {
        GF_TRY(gf_cursor_string(&table, &id));
        GF_TRY(gf_cursor_number(&table, 4, &type));
        GF_TRY(gf_cursor_number(&table, 4, &offset));
        if (type != wanted)
            continue;
        if (offset > table.file.size)
            return gf_bundle_fail(table.bundle, table.at - 4,
                                  "section \"%s\" is at byte %zu, but the file ends after %zu", id, offset,
                                  table.file.size);
        GF_TRY(read_section(&(gf_cursor){table.bundle, table.file, offset}, type));
        if (type != CLIPS)
            break;
    }
    return GF_OK;
}

static gf_status read_bundle(gf_cursor in)
{
    static const size_t order[] = {MESHES, MATERIALS, OLD_SKIN, NODES, CLIPS};
    size_t major, minor;
    GF_TRY(gf_cursor_number(&in, 1, &major));
    GF_TRY(gf_cursor_number(&in, 1, &minor));
    if (major != 0 || minor == 0 || minor == 2 || minor > 9)
        return gf_bundle_fail(in.bundle, 4, "the version is %zu.%zu; .c3b bundles are read in 0.1 and from 0.3 to 0.9",
                              major, minor);
    in.bundle->version = (int)minor;
    for (size_t i = 0; i < GF_COUNT(order); i++)
        GF_TRY(read_sections(in, order[i]));
    return GF_OK;
}

gf_status gf_read_c3b(gf_model_reader *reader, gf_bytes file)
{
    gf_bundle bundle = {.reader = reader, .is_binary = true};
    return gf_bundle_finish(&bundle, read_bundle((gf_cursor){&bundle, file, sizeof "C3B"}));
}
