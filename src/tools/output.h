/* Where frames go, by the look of the path that -o gives. */
#ifndef GF_TOOLS_OUTPUT_H
#define GF_TOOLS_OUTPUT_H

#include "format/apng.h"
#include "format/picture.h"
#include "tools/frame_list.h"

typedef enum gf_output_kind {
    GF_OUTPUT_FOLDER, /* a picture for each frame */
    GF_OUTPUT_STILL,
    GF_OUTPUT_APNG,
    GF_OUTPUT_RAW /* RGBA bytes on stdout */
} gf_output_kind;

typedef struct gf_output {
    gf_output_kind kind;
    const char *path;
    const char *extension; /* of a folder's pictures, with no dot */
    gf_save_options options;
    gf_apng *apng;
} gf_output;

/* Touches no file. The extension and the options may be changed before gf_output_begin. */
gf_status gf_output_choose(const char *path, gf_output *out, gf_error *error);

/* Fails if writing there would replace the scene, or a file that it reads. */
gf_status gf_output_check_spares(const gf_scene *scene, const char *path, gf_error *error);

/* Makes the folders, and checks that every file of the scene is spared. */
gf_status gf_output_begin(gf_output *output, const gf_scene *scene, const gf_frame_list *frames, gf_error *error);

/* Each frame takes two calls: the first on any thread, and the second in order. `frame` may be changed. */
gf_status gf_output_encode(const gf_output *output, int number, gf_image *frame, gf_buffer *encoded, gf_error *error);
gf_status gf_output_deliver(gf_output *output, const gf_image *frame, const gf_buffer *encoded, gf_error *error);

/* Finishes an animation, or after a failure throws it away. Returns the status that the whole work has. */
gf_status gf_output_end(gf_output *output, gf_status status, gf_error *error);

#endif
