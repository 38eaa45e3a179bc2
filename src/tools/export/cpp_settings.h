/* The C++ for what is set once, before any action runs; or a note, where the engine has no such setting. */
#ifndef GF_TOOLS_EXPORT_CPP_SETTINGS_H
#define GF_TOOLS_EXPORT_CPP_SETTINGS_H

#include <goldframe/stage.h>

#include "tools/export/cpp_arguments.h"

void gf_cpp_add_stage_settings(gf_cpp_writer *w, const gf_stage_desc *stage);
void gf_cpp_add_node_settings(gf_cpp_writer *w, gf_cpp_node *node);

bool gf_cpp_has_3d_transform(const gf_cpp_node *node);

#endif
