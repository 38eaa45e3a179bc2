#include "cocos/scene/keys.h"

#include "base/limits.h"
#include "cocos/node/node.h"
#include "cocos/scene/fields.h"

#include <float.h>

/* Each list is in the order of its enum. */
static const char *const projections[] = {"3d", "2d", NULL};
static const char *const filters[] = {"linear", "nearest", NULL};
static const char *const primitives[] = {"triangles", "lines", "points", NULL};
static const char *const shadings[] = {"unlit", "headlight", NULL};
static const char *const calls[] = {"pause", "resume", "stop_all", "stop_tag", "run", NULL};

/* clang-format off */
#define ROW(type, name, kind, count, field, text, ...) \
    {name, GF_KEY_##kind, count, offsetof(type, field), .help = (text), __VA_ARGS__}
#define SHAPED(name, kind, text, ...) {name, GF_KEY_##kind, .help = (text), __VA_ARGS__}
#define DERIVED .when_absent = GF_DEFAULT_DERIVED
#define REQUIRED .when_absent = GF_DEFAULT_REQUIRED
#define RANGE(low, high) .least = (low), .most = (high)
#define IS(...) .fallback = {__VA_ARGS__}

#define SCENE(...) ROW(gf_scene_fields, __VA_ARGS__)
const gf_key gf_scene_keys[] = {
    SCENE("version", INT, 1, version, "of the format", IS(1), RANGE(1, 1)),
    SHAPED("engine", ENGINE, "whose behaviour to follow; by default, 2.0.2", DERIVED),
    SCENE("size", INT, 2, size, "the window, in points", IS(480, 320), RANGE(1, GF_MAX_IMAGE_SIDE)),
    SCENE("frame_size", INT, 2, frame_size, "from 3.17: the pixels that the window is stretched to fill", DERIVED,
          RANGE(1, GF_MAX_IMAGE_SIDE)),
    SCENE("content_scale", FLOAT, 1, content_scale, "from 3.17: the pixels of an image that make one point", IS(1),
          RANGE(FLT_MIN, GF_MAX_IMAGE_SIDE)),
    SCENE("fps", FLOAT, 1, fps, "ticks in a second", IS(60), RANGE(0.001, 100000)),
    SCENE("frames", INT, 1, frames, "the number of frames; by default, enough for the last action to end", DERIVED, RANGE(1, GF_MAX_FRAMES)),
    SHAPED("capture", FRAMES, "the frames that a golden case stores; by default five, evenly spread", DERIVED),
    SCENE("projection", WORD, 1, projection, "the director's", .words = projections),
    SHAPED("camera", CAMERA, "a point of view in place of the director's", DERIVED),
    SCENE("depth_test", BOOL, 1, depth_test, "whether sprites, colour layers and grids are depth-tested", IS(0)),
    SCENE("background", INT, 4, background, "red, green, blue and alpha", IS(0, 0, 0, 255), RANGE(0, 255)),
    SCENE("seed", SEED, 1, seed, "of the random generator", IS(1), RANGE(INT32_MIN, UINT32_MAX)),
    SHAPED("nodes", NODES, "the children of the root", DERIVED),
    SHAPED("events", EVENTS, "calls on the action manager, at given frames", DERIVED),
    {0},
};

#define NODE(...) ROW(gf_node_fields, __VA_ARGS__)
#define SPRITES .only_for = 1u << GF_NODE_SPRITE
#define COLORED .only_for = (1u << GF_NODE_SPRITE | 1u << GF_NODE_COLOR)
#define TINTED .only_for = ~(1u << GF_NODE_MODEL) /* a plain node, only if it cascades */
#define MODELS .only_for = 1u << GF_NODE_MODEL
const gf_key gf_node_keys[] = {
    NODE("type", WORD, 1, type, "what it draws", .words = gf_node_type_names),
    NODE("name", TEXT, 1, name, "a unique name; only named nodes are traced", DERIVED),
    NODE("position", FLOAT, 2, properties.position, "where its anchor is, or a colour layer's bottom left corner", IS(0, 0)),
    NODE("anchor", FLOAT, 2, properties.anchor, "the point that it turns about, as a fraction of its size; by default the middle of a sprite or a layer",
         DERIVED),
    NODE("size", FLOAT, 2, properties.size, "by default a sprite's picture, or for a layer the window", DERIVED),
    NODE("rotation", FLOAT, 1, properties.rotation, "degrees, clockwise", IS(0)),
    NODE("scale", SCALE, 2, properties.scale, "a number, or one each for x and y", IS(1, 1)),
    NODE("skew", FLOAT, 2, properties.skew, "degrees, for x and y", IS(0, 0)),
    NODE("z", INT, 1, properties.z, "the drawing order among siblings", IS(0), RANGE(INT32_MIN, INT32_MAX)),
    NODE("visible", BOOL, 1, properties.visible, "whether it and its children are drawn", IS(1)),
    SHAPED("children", NODES, "its child nodes", DERIVED),
    SHAPED("actions", ACTIONS, "the actions that start on it before the first tick", DERIVED),
    NODE("grid_rect", FLOAT, 4, properties.grid_rect, "from 3.17: x, y, width and height of what its grid covers", DERIVED),
    NODE("bone", TEXT, 1, bone, "on a child of a model: the bone in whose frame it stands", DERIVED),
    NODE("cascade_opacity", BOOL, 1, properties.cascade_opacity, "from 3.17: its opacity multiplies its children's", IS(0)),
    NODE("cascade_color", BOOL, 1, properties.cascade_color, "from 3.17: its colour multiplies its children's", IS(0)),

    NODE("color", INT, 3, color, "red, green and blue", IS(255, 255, 255), RANGE(0, 255), TINTED),
    NODE("opacity", INT, 1, opacity, "0 to 255", IS(255), RANGE(0, 255), TINTED),
    SHAPED("blend", BLEND, "GL's source and destination factors; by default, the engine's", DERIVED, COLORED),

    NODE("image", PATH, 1, image, "a picture file; beside atlas, in place of the sheet's own", DERIVED, SPRITES),
    NODE("rect", FLOAT, 4, rect, "x, y, width and height, in points from the image's top left", DERIVED, SPRITES),
    NODE("flip_x", BOOL, 1, properties.flip_x, "left for right", IS(0), SPRITES),
    NODE("flip_y", BOOL, 1, properties.flip_y, "top for bottom", IS(0), SPRITES),
    NODE("filter", WORD, 1, filter, "how its image is sampled", .words = filters, SPRITES),
    NODE("straight_alpha", BOOL, 1, straight_alpha, "its picture is not premultiplied when it is loaded", IS(0), SPRITES),
    NODE("atlas", PATH, 1, atlas, "a .plist sprite sheet, in place of rect", DERIVED, SPRITES),
    NODE("frame", TEXT, 1, frame, "the name of a frame in the atlas", DERIVED, SPRITES),

    NODE("file", PATH, 1, file, "a .gltf, .glb, .c3t, .c3b, .obj or .gfrig file", REQUIRED, MODELS),
    NODE("texture", TEXTURE, 1, texture, "an image for every part, or null for none", DERIVED, MODELS),
    NODE("position3d", FLOAT, 3, properties.position3d, "within the node", IS(0, 0, 0), MODELS),
    SHAPED("rotation3d", ROTATION, "degrees about x, y and z, as setRotation3D takes them; or an axis and an angle", DERIVED, MODELS),
    NODE("scale3d", SCALE, 3, properties.scale3d, "a number, or one each for x, y and z", IS(1, 1, 1), MODELS),
    NODE("draw", WORD, 1, draw, "its faces, its edges or its vertices", .words = primitives, MODELS),
    NODE("bones", BOOL, 1, bones, "draw the skeleton on top", IS(0), MODELS),
    SHAPED("hide", NAMES, "the names of meshes that are not drawn", DERIVED, MODELS),
    NODE("shading", WORD, 1, shading, "headlight dims what faces away", .words = shadings, MODELS),
    {0},
};

const gf_key gf_axis_angle_keys[] = {
    ROW(gf_axis_angle, "axis", FLOAT, 3, axis, "[x, y, z]", REQUIRED),
    ROW(gf_axis_angle, "angle", FLOAT, 1, angle, "degrees, anticlockwise", REQUIRED),
    {0},
};

#define CAMERA(...) ROW(gf_camera, __VA_ARGS__)
const gf_key gf_camera_keys[] = {
    CAMERA("eye", FLOAT, 3, eye, "where it is, as [x, y, z]", REQUIRED),
    CAMERA("target", FLOAT, 3, target, "what it looks at, as [x, y, z]", REQUIRED),
    CAMERA("fov", FLOAT, 1, fov, "the field of view, in degrees from bottom to top", IS(60), RANGE(0.001, 179.999)),
    CAMERA("up", FLOAT, 3, up, "what points up in the picture; by default, y", DERIVED),
    CAMERA("near", FLOAT, 1, z_near, "by default, a hundredth of the distance to the target", DERIVED, RANGE(FLT_MIN, FLT_MAX)),
    CAMERA("far", FLOAT, 1, z_far, "by default, a hundred times that distance", DERIVED, RANGE(FLT_MIN, FLT_MAX)),
    {0},
};

#define EVENT(...) ROW(gf_event_fields, __VA_ARGS__)
const gf_key gf_event_keys[] = {
    EVENT("frame", INT, 1, frame, "the event happens just before this frame's tick", REQUIRED, RANGE(0, GF_MAX_FRAMES - 1)),
    EVENT("node", TEXT, 1, node, "the name of the node", REQUIRED),
    EVENT("call", WORD, 1, call, "pause, resume, stop_all, stop_tag or run", REQUIRED, .words = calls),
    EVENT("tag", INT, 1, tag, "the tag of the action to stop", REQUIRED, .only_for = 1u << GF_EVENT_STOP_TAG),
    SHAPED("action", ACTION, "the action to run", REQUIRED, .only_for = 1u << GF_EVENT_RUN),
    {0},
};
/* clang-format on */
