/* Every limit on input, in one place. docs/limits.md states them for users. */
#ifndef GF_BASE_LIMITS_H
#define GF_BASE_LIMITS_H

enum {
    GF_MAX_IMAGE_SIDE = 16384, /* also of a window or a target */
    GF_MAX_IMAGE_PIXELS = 8192 * 8192,
    GF_MAX_FILE_BYTES = 512 * 1024 * 1024,
    GF_MAX_SCENE_BYTES = 16 * 1024 * 1024,
    GF_MAX_NESTING = 256,       /* of nodes, and of actions */
    GF_MAX_JSON_NESTING = 1100, /* room for both of those, at two levels each */
    GF_MAX_GRID_CELLS = 2048 * 2048,
    GF_MAX_NODES = 100000,
    GF_MAX_NAME_BYTES = 1024, /* of a node's name, a label or a path in a scene */
    GF_MAX_FRAMES = 100000,
    GF_MAX_SECONDS = 1000000,        /* of one action */
    GF_MAX_REPEATS = 1000000,        /* of one Repeat, or of several nested, multiplied */
    GF_MAX_ACTION_WORK = 1000000000, /* of one action: its laps times their grid cells, and 50 for each part */
    GF_MAX_CHAINED_RUNS = 1000000,   /* actions that callbacks may begin in one tick */
    GF_MAX_TARGETS = 4096,
    GF_MAX_VERTICES = 32 * 1024 * 1024, /* of one draw, or of one model */
    GF_MAX_INDICES = 3 * GF_MAX_VERTICES,
    GF_MAX_BONES = 65536,
    GF_MAX_THREADS = 256,
};

#endif
