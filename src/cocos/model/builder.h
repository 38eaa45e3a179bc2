/* What the reader of rig files needs of a builder beyond the public calls. */
#ifndef GF_COCOS_MODEL_BUILDER_H
#define GF_COCOS_MODEL_BUILDER_H

#include "cocos/model/model.h"

/* A builder that fills an empty model of the caller's, and retains it. */
gf_status gf_model_builder_for(gf_model *model, gf_model_builder **out, gf_error *error);

/* gf_model_builder_add_mesh for a texture that the model already keeps, prepared for the mesh's alpha mode. */
gf_status gf_model_builder_add_prepared(gf_model_builder *builder, const gf_mesh_desc *desc, gf_error *error);

/* All of gf_model_builder_finish but gf_model_finalize, for a caller that is in the exact float mode. */
gf_status gf_model_builder_complete(gf_model_builder *builder, gf_error *error);

#endif
