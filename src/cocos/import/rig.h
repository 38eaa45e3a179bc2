/* The reader of .gfrig files, which feeds a gf_model_builder. docs/reference/formats.md describes the format. */
#ifndef GF_COCOS_IMPORT_RIG_H
#define GF_COCOS_IMPORT_RIG_H

#include "cocos/import/model_reader.h"

typedef struct gf_rig {
    gf_model_reader *reader;
    gf_error *error;
    gf_model_builder *builder;
    gf_name_entry *bones;
    size_t bone_count;
    size_t keyed_bone; /* whose keys are being read */
} gf_rig;

/* A bone's number. `at` is the value whose line the error gives if there is none of that name. */
gf_status gf_rig_find_bone(const gf_rig *rig, const char *name, const gf_json *at, size_t *out);

/* Like gf_json_as_floats: a NULL value leaves *out alone. */
gf_status gf_rig_vector(const gf_rig *rig, const gf_json *value, const char *name, gf_vec3 *out);

gf_status gf_rig_read_mesh(gf_rig *rig, const gf_json *json);

#endif
