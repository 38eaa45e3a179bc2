/* Every limit on the library's input. docs/reference/limits.md states them for users, and a test holds the two
 * together. */
#ifndef GF_BASE_LIMITS_H
#define GF_BASE_LIMITS_H

/* Files and pictures. */
enum {
    GF_MAX_FILE_BYTES = 512 * 1024 * 1024,
    GF_MAX_SCENE_BYTES = 8 * 1024 * 1024, /* also of a sprite sheet */
    GF_MAX_LINE_BYTES = 128 * 1024 * 1024,
    GF_MAX_SPARE_LINE_BYTES = 4 * 1024 * 1024, /* of a line of a trace, past what its scene can need */
    GF_MAX_JSON_NESTING = 1100,                /* room for nested nodes and actions, at two levels each */
    GF_MAX_PLIST_NESTING = 64,
    GF_MAX_IMAGE_SIDE = 16384, /* also of a window or a target */
    GF_MAX_IMAGE_PIXELS = 8192 * 8192,
    GF_MAX_JPEG_SCANS = 100,
};

/* Stages and drawing. */
enum {
    GF_MAX_NODES = 100000,
    GF_MAX_NESTING = 256,     /* of nodes, and of actions */
    GF_MAX_NAME_BYTES = 1024, /* of a node's name, a label or a path in a scene */
    GF_MAX_GRID_CELLS = 2048 * 2048,
    GF_MAX_SECONDS = 1000000,         /* of one action */
    GF_MAX_REPEATS = 1000000,         /* of one Repeat, or of several nested, multiplied */
    GF_MAX_TICK_STARTS = 50000000,    /* of actions in one tick, with one more for each grid cell or sprite frame */
    GF_MAX_CHAINED_RUNS = 1000000,    /* actions that callbacks may begin in one tick */
    GF_MAX_LABEL_BYTES = 1024 * 1024, /* of all the CallFuncs of one tick */
    GF_MAX_PARAMS = 256,              /* of a user's type of action */
    GF_MAX_PARAMS_BYTES = 1024 * 1024,
    GF_MAX_TARGETS = 4096,
    GF_MAX_VERTICES = 32 * 1024 * 1024, /* of one draw, or of one model */
    GF_MAX_INDICES = 3 * GF_MAX_VERTICES,
    GF_MAX_THREADS = 256,
};

/* One model. */
enum {
    GF_MAX_BONES = 65536,
    GF_MAX_MODEL_PARTS = 1000000,
    GF_MAX_PALETTE_ENTRIES = 1024 * 1024, /* the joints of all its skins */
    GF_MAX_JOINT_SETS = 1024,             /* of one glTF primitive */
    GF_MAX_MORPH_WEIGHTS = 1024 * 1024,   /* of all its nodes */
    GF_MAX_WEIGHTS = 128 * 1024 * 1024,   /* vertices times influences and morph targets, over all parts */
    GF_MAX_MODEL_FILES = 4096,
    GF_MAX_MODEL_TEXELS = 256 * 1024 * 1024,
    GF_MAX_NUMBERS_A_BYTE = 32, /* that are decoded, for each byte of its files */
};

/* One GLSL shader. */
enum {
    GF_MAX_SHADER_BYTES = 4 * 1024 * 1024,  /* of a program's text */
    GF_MAX_SHADER_TOKENS = 2000000,         /* that a program's macros make */
    GF_MAX_SHADER_NESTING = 500,            /* of macros, types, expressions, statements and calls */
    GF_MAX_SHADER_SCALARS = 65536,          /* of its variables at one time, and of a program's uniforms */
    GF_MAX_SHADER_OPERATIONS = 262144,      /* once its calls are inlined */
    GF_MAX_SHADER_WORK = 256 * 1024 * 1024, /* bytes that compiling a program takes, and steps */
    GF_MAX_SHADER_LOOPS = 65536,            /* turns, for one vertex or pixel */
};

/* A game's GL calls, and an apitrace file of them. */
enum {
    GF_MAX_LISTED_CALLS = 4 * 1024 * 1024, /* that display lists make for one of its own */
    GF_MAX_GL_MEBIBYTES = 4096,            /* of its buffers, textures and targets at one time */
    GF_MAX_GL_OBJECTS = 1000000,
    GF_MAX_GL_LAYERS = 2048,       /* of a 3D or array texture */
    GF_MAX_PROGRAM_NAMES = 16384,  /* of one program's attributes, or of its uniforms */
    GF_MAX_VERIFIED_STEPS = 65536, /* that a target builds on, for the verifier */
    GF_MAX_APITRACE_FRAMES = 10000000,
    GF_MAX_APITRACE_CHUNK_BYTES = 16 * 1024 * 1024,
    GF_MAX_CALL_BYTES = 512 * 1024 * 1024, /* of the arguments of the calls that are under way */
    GF_MAX_OPEN_CALLS = 256,
};

/* A scene file as a whole, so that a small one cannot multiply the limits above. */
enum {
    GF_MAX_FRAMES = 100000,
    GF_MAX_SCENE_FILES = 10000,
    GF_MAX_SCENE_FILE_MEMORY = 2000 * 1000 * 1000, /* bytes, once they are decoded */
    GF_MAX_SCENE_CELLS = 4 * GF_MAX_GRID_CELLS,
    GF_MAX_SCENE_VERTICES = 2 * GF_MAX_VERTICES,
    GF_MAX_NESTED_GRAB_PIXELS = 4 * GF_MAX_IMAGE_PIXELS,
};

/* These are too large for an enum. */
#define GF_MAX_FRAME_PIXELS 4e9 /* of the window and all grabs */
#define GF_MAX_OVERDRAW 2e10    /* the pixels under all of a frame's triangles */
#define GF_MAX_PLAYED_PIXELS 1e12
#define GF_MAX_PLAYED_VERTICES 1e11

#endif
