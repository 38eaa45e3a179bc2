/* A source of frames: a scene, a game, a recording of GL calls or a folder of pictures. All that judges, reports or
 * writes frames goes through this interface. gf_source_open (tools/open/open.h) chooses the type from a path.
 *
 * A type's own struct begins with a gf_source. Opening fills that in, and runs nothing: `accept` opens a source only to
 * learn its captures and its fingerprint. One thread at a time uses a source, though not always the same one. */
#ifndef GF_ORACLE_SOURCE_H
#define GF_ORACLE_SOURCE_H

#include <goldframe/draw.h>

#include "base/buffer.h"
#include "base/error.h"

struct gf_action_type_desc;
struct gf_causes;
struct gf_difference;
struct gf_hasher;
struct gf_asset_cache;
struct gf_json;
struct gf_sum;

typedef struct gf_source gf_source;

/* At least one of `list` and `image` is set. Both belong to the source, and last until its next read. */
typedef struct gf_frame {
    int number;

    /* Without an image, the list makes the whole frame, so any worker may draw it. A source whose targets last from
     * frame to frame draws for itself, and gives the list beside the image only to be looked at. */
    const gf_draw_list *list;
    const gf_image *image;

    bool textures_may_change; /* a later read may edit one of the list's; otherwise nothing ever does */
} gf_frame;

/* What a source that simulates its frames knows of one without drawing it. It lasts until the next call. */
typedef struct gf_frame_state {
    const char *first_call; /* the label of the first callback that fired in it, or NULL */
    bool used_random;       /* in this frame or an earlier one */
} gf_frame_state;

/* Any function but `read` and `close` may be NULL. */
typedef struct gf_source_type {
    const char *noun; /* for messages: "scene", "game" */

    /* To go back, it must start again, at great cost. Callers then keep the frames that they will need again. */
    bool is_sequential;

    /* If two runs of it can differ, the usual causes. It is then played twice before goldens are written. */
    const char *why_it_may_vary;

    /* Gives any frame from 0 to frame_count - 1. Most reads ask for a later frame than the last one. */
    gf_status (*read)(gf_source *source, int number, gf_frame *out, gf_error *error);
    void (*close)(gf_source *source);

    /* Adds what its inputs say, however they are saved. This ties a report to the case that it was made from. */
    gf_status (*fingerprint)(const gf_source *source, struct gf_hasher *hasher, gf_error *error);

    /* Adds the engine, the assets and the notes of its state to a frames.sum that has its size and its frames. Every
     * frame has been read by then, so a sequential source hands over what it noted on the way. */
    gf_status (*record)(gf_source *source, struct gf_sum *sum, gf_error *error);

    /* Adds the causes that `record`'s part of two sums shows, after those of timing, length and size. */
    void (*compare_records)(const struct gf_sum *stored, const struct gf_sum *drawn, struct gf_causes *causes);

    /* Adds what was drawn under a frame's bad pixels. */
    gf_status (*locate)(gf_source *source, const struct gf_difference *difference, struct gf_causes *causes,
                        gf_error *error);

    /* Prints the history of a pixel, as text or as a line of JSON. Without this, it is taken from the frame's list. */
    gf_status (*explain)(gf_source *source, int number, int x, int y, bool as_json, gf_buffer *out, gf_error *error);

    /* Plays to a frame, and appends its line of a trace to `line` unless that is NULL. */
    gf_status (*trace)(gf_source *source, int number, gf_buffer *line, gf_frame_state *out, gf_error *error);

    /* The same line as a tree, which lasts until the next call. */
    gf_status (*trace_tree)(gf_source *source, int number, gf_arena *arena, struct gf_json *out, gf_error *error);
} gf_source_type;

struct gf_source {
    const gf_source_type *type;
    const char *path; /* of the file that describes it, such as golden/title/game.json */
    int frame_count;
    int width, height;  /* 0 until the first read, if only that can tell */
    const char *driver; /* from the first read on, if the pixels are a GL driver's and so may differ under another */
    float fps;
    const int *captures; /* the frames that a golden case stores as pictures, rising */
    size_t capture_count;
    const char *const *files; /* those that it reads, besides `path`. They are never overwritten or pruned */
    size_t file_count;
    size_t longest_trace_line; /* the most bytes that a line of another engine's trace of it can need */

    /* Set by a read that fails because what is under test misbehaved: a kind of cause, such as "crash". The case then
     * fails, with the error as that cause's text. After any other failure the case could not be judged. */
    const char *fault;
};

/* Where a model's file is seen from. */
typedef enum gf_model_view { GF_VIEW_DEFAULT, GF_VIEW_FRONT, GF_VIEW_SIDE, GF_VIEW_TOP } gf_model_view;

/* What the command's flags ask of a source. A type refuses what it cannot honour. Zero is the default. */
typedef struct gf_source_options {
    gf_isa isa;
    int threads;                  /* for a source that draws for itself; 0 is one for each CPU */
    const char *engine;           /* --engine */
    const char *const *overrides; /* --set, each as KEY=VALUE */
    size_t override_count;
    const char *pictures[2]; /* --image and --to */
    gf_model_view view;      /* --view */
    bool turntable;          /* --turntable */

    /* Those of the plugins, for a scene; gf_source_open fills them in. */
    const struct gf_action_type_desc *const *action_types;
    size_t action_type_count;

    /* Told of what does not stop a source, but bears on its frames. It may be NULL, and must outlast the source. */
    void (*warn)(const char *text);

    /* Opened from the same path, and closed no earlier than this call returns. What it decoded may be shared. */
    const gf_source *sibling;

    struct gf_asset_cache *asset_cache; /* for the scenes of one run; may be NULL */
} gf_source_options;

/* Each type has such a function. Nothing in `options` need outlive the call. On failure *out is NULL. */
typedef gf_status gf_source_opener(const char *path, const gf_source_options *options, gf_source **out,
                                   gf_error *error);

gf_status gf_source_read(gf_source *source, int number, gf_frame *out, gf_error *error);

/* For work that needs a list which makes the whole frame. A source of images is refused, with gf_fail_no_list. */
gf_status gf_source_read_list(gf_source *source, int number, const gf_draw_list **out, gf_error *error);
gf_status gf_fail_no_list(const gf_source *source, gf_error *error);

/* Refuses a source whose type has no `trace`. */
gf_status gf_source_need_trace(const gf_source *source, gf_error *error);

/* The first flag in `options` that only a scene takes, or NULL. */
const char *gf_source_scene_flag(const gf_source_options *options);

bool gf_source_captures(const gf_source *source, int number);
bool gf_source_reads_file(const gf_source *source, const char *path);

/* `source` may be NULL. */
void gf_source_close(gf_source *source);

#endif
