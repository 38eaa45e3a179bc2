/* An apitrace file as a source of frames. */
#ifndef GF_GAME_APITRACE_SOURCE_H
#define GF_GAME_APITRACE_SOURCE_H

#include "oracle/source.h"

/* By its name, which ends in .trace or .trace.gz. */
bool gf_is_apitrace_path(const char *path);

/* Reads the file through once, to count its frames, and draws nothing. */
gf_source_opener gf_apitrace_source_open;

#endif
