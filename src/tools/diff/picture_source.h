/* A picture's file as a source of frames: one, or those of an animation. */
#ifndef GF_TOOLS_DIFF_PICTURE_SOURCE_H
#define GF_TOOLS_DIFF_PICTURE_SOURCE_H

#include "oracle/source.h"

/* A NULL path stands for a picture that is not there, and gives NULL. The frames have 8 bits, whatever the file has. */
gf_status gf_picture_source_open(const char *path, gf_source **out, gf_error *error);

/* The file as it was when it was opened, which is what the frames and the fingerprint come from. */
const gf_buffer *gf_picture_source_bytes(const gf_source *source);

#endif
