/* A GIF or an MP4, which the user's ffmpeg encodes. The file is replaced in one step, and only if all went well. */
#ifndef GF_TOOLS_OUTPUT_VIDEO_H
#define GF_TOOLS_OUTPUT_VIDEO_H

#include "render/image/image.h"

/* A GIF counts hundredths of a second, and browsers take one hundredth for ten. */
enum { GF_GIF_MAX_FPS = 50 };

typedef struct gf_video gf_video;

/* `path` is borrowed, and its ending gives the format. */
gf_status gf_video_begin(const char *path, double fps, gf_video **out, gf_error *error);

/* The first frame starts ffmpeg, and fails with GF_ERROR_UNAVAILABLE if there is none. */
gf_status gf_video_add(gf_video *video, const gf_image *frame, gf_error *error);

/* Keeps the file if `status` is GF_OK, and frees the video. Returns the status that the whole work has. */
gf_status gf_video_end(gf_video *video, gf_status status, gf_error *error);

#endif
