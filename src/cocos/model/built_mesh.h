/* A gf_mesh_desc, checked and copied into a model. */
#ifndef GF_COCOS_MODEL_BUILT_MESH_H
#define GF_COCOS_MODEL_BUILT_MESH_H

#include "cocos/model/model.h"

/* Adds a part with no skin yet. Bone n becomes joint n + 1, and a vertex with no weights gets joint 0. */
gf_status gf_model_add_built_mesh(gf_model *model, const gf_mesh_desc *desc, gf_error *error);

#endif
