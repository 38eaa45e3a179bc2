/* Where frames go, by the look of the path that -o gives. */
#ifndef GF_TOOLS_OUTPUT_OUTPUT_H
#define GF_TOOLS_OUTPUT_OUTPUT_H

#include "file/codec/picture.h"
#include "file/codec/png/apng.h"
#include "tools/output/frame_list.h"
#include "tools/output/guard.h"
#include "tools/output/render.h"
#include "tools/output/video.h"

typedef enum gf_output_kind {
    GF_OUTPUT_FOLDER, /* a picture for each frame */
    GF_OUTPUT_STILL,
    GF_OUTPUT_APNG,
    GF_OUTPUT_VIDEO, /* a GIF or an MP4 */
    GF_OUTPUT_RAW    /* RGBA bytes on stdout */
} gf_output_kind;

typedef struct gf_output_writer {
    gf_output_kind kind;
    const char *path;
    const char *extension; /* of a folder's pictures, with no dot */
    gf_save_options options;
    const gf_render_desc *drawing; /* how the frames will be drawn; may be NULL for a file */
    gf_apng *apng;
    gf_video *video;
    double fps;        /* of the frames that are written */
    int width, height; /* of the latest raw frame */
    const gf_guard *guard;
    bool is_kept; /* a still that is named like a frame is there already, with no mark */
} gf_output_writer;

/* Touches no file. The extension, the options and the drawing are set before gf_output_begin. */
gf_status gf_output_choose(const char *path, gf_output_writer *out, gf_error *error);

/* What --frames is if it is not given: "all", or as many as a browser can play in an animation at the true speed. */
typedef struct gf_frames_text {
    char text[24];
} gf_frames_text;

gf_frames_text gf_output_usual_frames(const gf_output_writer *output, const gf_source *source);

/* Makes the folders, and asks the guard about every file before any is written. A folder loses an earlier run's frames
 * past the source's end. */
gf_status gf_output_begin(gf_output_writer *output, gf_guard *guard, gf_source *source, const gf_frame_list *frames,
                          gf_error *error);

/* Deletes an earlier run's numbered pictures with that mark, from frame `first` on, and what a killed run left. */
gf_status gf_output_clear(const gf_guard *guard, const char *folder, gf_mark mark, int first, gf_error *error);

/* Each frame takes two calls: the first on any thread, and the second in order. `frame` may be changed. */
gf_status gf_output_encode(const gf_output_writer *output, int number, gf_image *frame, gf_buffer *encoded,
                           gf_error *error);
gf_status gf_output_deliver(gf_output_writer *output, const gf_image *frame, const gf_buffer *encoded, gf_error *error);

/* Finishes an animation, or after a failure throws it away. Returns the status that the whole work has. */
gf_status gf_output_end(gf_output_writer *output, gf_status status, gf_error *error);

#endif
