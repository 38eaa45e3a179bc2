/* What the hashes of a scene's assets and nodes say of its bad frames. */
#include "cocos/scene/source.h"

#include "oracle/diagnose/state_changes.h"

typedef struct comparing {
    const gf_sum *stored, *drawn;
    bool textures_changed; /* an asset or the engine did, so a texture may differ though its node is as it was */
    gf_state_changes found;
} comparing;

static const char *aspect_words(int aspect)
{
    switch (aspect) {
    case GF_ASPECT_TRANSFORM:
        return "transform (it moved, turned or was resized)";
    case GF_ASPECT_VISIBILITY:
        return "visibility or drawing order";
    case GF_ASPECT_COLOR:
        return "colour, opacity or blend function";
    case GF_ASPECT_GRID:
        return "grid vertices";
    case GF_ASPECT_BONES:
        return "pose (bones or vertices)";
    case GF_ASPECT_IMAGE:
        return "image, or the part of it that is shown";
    case GF_ASPECT_REMOVAL:
        return "removal (it leaves the scene at another time)";
    case GF_ASPECT_STATE:
        return "drawing state";
    default:
        return NULL;
    }
}

static void add_node(gf_causes *causes, const gf_state_change *node)
{
    gf_buffer text = {0};
    gf_buffer_printf(&text, "node \"%s\"", node->node);
    if (!node->was_stored || !node->is_drawn)
        gf_buffer_add_text(&text, node->is_drawn ? " is new" : " is gone");
    const char *joint = " changed: ";
    for (int i = 0; node->was_stored && node->is_drawn && i < (int)GF_COUNT(node->aspect_frames); i++) {
        if (node->aspect_frames[i] == GF_NEVER)
            continue;
        gf_buffer_printf(&text, "%sits %s, from frame %d", joint, aspect_words('a' + i), node->aspect_frames[i]);
        joint = "; ";
    }
    gf_causes_take(causes, "node", node->node, node->frame, &text);
}

static void add_nodes(gf_causes *causes, const comparing *both)
{
    bool all_are_late = gf_causes_have(causes, "timing");
    for (size_t i = 0; i < both->found.count && i < GF_MOST_NAMED; i++) {
        add_node(causes, &both->found.nodes[i]);
        if (!all_are_late)
            gf_causes_from_timing(causes, both->stored, both->drawn, both->found.nodes[i].node);
    }
    if (both->found.count > GF_MOST_NAMED)
        gf_causes_add(causes, "node", NULL, -1, "more nodes changed: %zu in all", both->found.count);
}

/* A node that is new or gone may only have been renamed, so it accounts for nothing. */
static bool some_node_changed(const comparing *both, gf_aspect aspect)
{
    for (size_t i = 0; i < both->found.count; i++) {
        const gf_state_change *node = &both->found.nodes[i];
        if (node->was_stored && node->is_drawn && node->aspect_frames[aspect - 'a'] != GF_NEVER)
            return true;
    }
    return false;
}

/* What differs in the frame as a whole, with every vertex in its place, and is no named node's doing. */
static void add_state(gf_causes *causes, const comparing *both)
{
    int state = both->found.whole_frame.aspect_frames[GF_ASPECT_STATE - 'a'];
    int images = both->found.whole_frame.aspect_frames[GF_ASPECT_IMAGE - 'a'];
    if (state != GF_NEVER && !some_node_changed(both, GF_ASPECT_COLOR))
        gf_causes_add(causes, "state", NULL, state,
                      "the background, or a colour, blend function, filter or depth test changed, from frame %d",
                      state);
    if (images != GF_NEVER && !some_node_changed(both, GF_ASPECT_IMAGE))
        gf_causes_add(causes, "state", NULL, images, "another image is drawn in some place, from frame %d", images);
    if (state == GF_NEVER && images == GF_NEVER && !both->textures_changed && !gf_causes_have(causes, "size"))
        gf_causes_add(causes, "renderer", NULL, both->found.first_bad,
                      "all that is drawn is as recorded: either the renderer differs, or " GF_SUM_NAME " was edited");
}

static void add_changes(gf_causes *causes, const comparing *both)
{
    int first_bad = both->found.first_bad;
    int geometry = both->found.whole_frame.aspect_frames[GF_ASPECT_GRID - 'a'];
    int camera = both->found.whole_frame.aspect_frames[GF_ASPECT_TRANSFORM - 'a'];
    if (camera != GF_NEVER)
        gf_causes_add(causes, "geometry", NULL, camera, "the scene's camera changed, from frame %d", camera);
    else if (geometry != GF_NEVER)
        gf_causes_add(causes, "geometry", NULL, geometry, "the geometry changed, from frame %d%s", geometry,
                      both->found.count || gf_sum_omits_nodes(both->drawn)
                          ? ""
                          : ", but no named node's transform, grid or pose did");
    else
        gf_causes_add(causes, "pixels", NULL, first_bad, "only the pixels changed: every vertex is where it was");
    gf_causes_from_assets(causes, both->stored, both->drawn);
    add_nodes(causes, both);
    if (geometry == GF_NEVER)
        add_state(causes, both);
}

void gf_scene_compare_records(const gf_sum *stored, const gf_sum *drawn, gf_causes *causes)
{
    bool engine_changed = stored->engine && strcmp(stored->engine, drawn->engine) != 0;
    if (engine_changed)
        gf_causes_add(causes, "engine", NULL, -1, "the engine is %s, and was %s", drawn->engine, stored->engine);
    comparing both = {stored, drawn, .textures_changed = engine_changed || gf_some_asset_changed(stored, drawn)};
    char aspects[GF_ASPECT_LETTERS + 1] = "";
    for (int letter = 'a', count = 0; letter <= 'z'; letter++)
        if (aspect_words(letter) && !(letter == GF_ASPECT_IMAGE && both.textures_changed))
            aspects[count++] = (char)letter;
    if (!gf_state_changes_find(stored, drawn, aspects, &both.found))
        causes->failed = true;
    else if (both.found.whole_frame.was_stored && both.found.first_bad != GF_NEVER)
        add_changes(causes, &both);
    gf_free(both.found.nodes);
}
