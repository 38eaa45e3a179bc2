/* The one place that knows every type of source, and chooses among them by a path. */
#ifndef GF_TOOLS_OPEN_OPEN_H
#define GF_TOOLS_OPEN_OPEN_H

#include "oracle/source.h"

/* The files that make a folder a case, for messages. */
#define GF_CASE_FILES "scene.json or game.json"

/* Opens a case's folder, or the file that describes a source. What is of no other type is taken for a scene. */
gf_source_opener gf_source_open;

/* The function that gf_source_open would call. */
gf_source_opener *gf_source_opener_for(const char *path);

/* The name of each file that describes a case, and then NULL. */
const char *gf_case_file_at(size_t index);
bool gf_is_case_file(const char *name);
bool gf_may_be_case_file(const char *name); /* in any letter case */

/* The name of the one in that folder, or NULL. A link that leads nowhere counts. */
const char *gf_case_file_in(const char *folder);

typedef void gf_path_visitor(void *context, const char *path);

/* Visits the files that the case in a folder reads, as far as they can be told: it may be broken. */
gf_status gf_case_visit_files(const char *folder, const gf_source_options *options, gf_path_visitor *visit,
                              void *context);

/* Whether a case could draw with a file of this name: a picture, a model, its materials or a sprite sheet. */
bool gf_is_asset_name(const char *name);

#endif
