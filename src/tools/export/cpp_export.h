#ifndef GF_TOOLS_EXPORT_CPP_EXPORT_H
#define GF_TOOLS_EXPORT_CPP_EXPORT_H

#include <goldframe/stage.h>

#include "base/buffer.h"
#include "file/json/json.h"

/* Adds the C++ that makes and runs a scene's actions in its engine, with a variable standing for each node.
 * The scene must be one that loads. */
void gf_cpp_export(gf_buffer *out, const gf_json *scene, const gf_stage_desc *stage);

#endif
