/* Wavefront OBJ and its material libraries, read as Cocos2d-x's Sprite3D reads them. */
#ifndef GF_COCOS_IMPORT_OBJ_OBJ_H
#define GF_COCOS_IMPORT_OBJ_OBJ_H

#include "cocos/import/model_reader.h"

#define GF_OBJ_NONE UINT32_MAX

enum { GF_OBJ_POSITION, GF_OBJ_TEXCOORD, GF_OBJ_NORMAL, GF_OBJ_KINDS };

/* For each kind, an index from 0, or GF_OBJ_NONE. */
typedef struct gf_obj_corner {
    uint32_t index[GF_OBJ_KINDS];
} gf_obj_corner;

/* Faces that follow each other, with one name and one material. */
typedef struct gf_obj_group {
    const char *name, *material;
    size_t first_corner;
    int line;
} gf_obj_group;

typedef struct gf_obj_material {
    const char *name, *texture; /* the texture may be NULL */
} gf_obj_material;

/* The buffers hold arrays, and the strings are in the reader's scratch arena. */
typedef struct gf_obj {
    gf_model_reader *reader;
    gf_buffer values[GF_OBJ_KINDS]; /* a gf_vec3 each */
    gf_buffer corners;              /* three for each triangle */
    gf_buffer groups, materials;
} gf_obj;

/* Walks the lines of a text, which it changes. */
typedef struct gf_obj_lines {
    char *next;
    int line, next_line;
    char *keyword, *rest; /* of the present line, with no blanks round either */
} gf_obj_lines;

/* Moves to the next line that is not blank or a comment. False at the end. */
bool gf_obj_next_line(gf_obj_lines *lines);

/* Adds the materials of the libraries that a mtllib names, or of one that is in memory. */
gf_status gf_obj_read_libraries(gf_obj *obj, char *names);
gf_status gf_obj_parse_library(gf_obj *obj, gf_bytes file);

/* Gives the model a part for each group. Every index must be in range. */
gf_status gf_obj_add_parts(gf_obj *obj);

#endif
