/* A GL state machine: it takes a game's calls in order, and draws them. It knows no file.
 * docs/reference/opengl.md says what it draws and what it refuses. */
#ifndef GF_GAME_STATE_MACHINE_H
#define GF_GAME_STATE_MACHINE_H

#include "game/glsl/glsl.h"
#include "game/state/call.h"
#include "render/pipeline/pipeline.h"

typedef struct gf_machine gf_machine;

typedef struct gf_drawn_texture {
    const char *sampler;   /* the uniform's name */
    const char *label;     /* from glObjectLabel, or NULL */
    uint32_t name;         /* GL's number for it */
    uint64_t version;      /* new whenever any texture's or target's pixels change, and never used twice */
    bool is_drawn;         /* its pixels came from draws, which may still be queued, and not from the game's memory */
    const gf_image *image; /* its base level, or NULL; set even where the draw's sampler has been optimised away */
    uint64_t serial;       /* of that level */
} gf_drawn_texture;

typedef enum gf_drawn_kind { GF_DRAWN_DRAW, GF_DRAWN_CLEAR, GF_DRAWN_COPY } gf_drawn_kind;

/* Something that is about to change a target's pixels. It lasts only as long as the hook's call. */
typedef struct gf_drawn {
    gf_drawn_kind kind;
    int frame;
    const gf_gl_call *call;
    const char *group; /* the open debug groups, as "outer/inner", or "" */
    const gf_framebuffer *target;
    uint64_t serial; /* of its colours. Each level and window has its own, from 1, which is the same in every play. */
    const char *target_label; /* of the framebuffer object, or NULL */

    const gf_clear_call *clear;             /* of a clear */
    uint64_t source_serial;                 /* of a copy */
    double source_start[2], source_step[2]; /* x comes from start + (x + 0.5) * step, and likewise y */
    gf_viewport area;                       /* that a copy writes, in GL's coordinates */

    /* Of a draw. With instances, the hook is called for each. */
    const gf_draw_call *draw;
    const gf_glsl_program *program;
    uint32_t program_name;
    const char *program_label;
    uint64_t program_hash;            /* of its shaders' text */
    const uint32_t *words;            /* the uniforms' values, as program->uniforms lays them out */
    const gf_drawn_texture *textures; /* for each of program->samplers, as is draw->samplers */
} gf_drawn;

/* Any of them may be NULL. */
typedef struct gf_machine_hooks {
    void *context;

    /* A failure stops the machine. */
    gf_status (*on_draw)(void *context, const gf_drawn *drawn, gf_error *error);

    /* Called at each draw, for each uniform. What it writes to that uniform's words holds for that draw alone. */
    void (*override_uniform)(void *context, const gf_glsl_uniform *uniform, uint32_t *words);

    /* Called once for each way in which the frames may differ from what the game showed. */
    void (*warn)(void *context, const char *text);
} gf_machine_hooks;

typedef struct gf_machine_options {
    /* The window's real width and height, or zeros while they are not known; or NULL. Calls only hint at them. */
    const int *window_size;

    gf_isa isa;
    int threads;            /* 0 is one for each CPU */
    size_t most_bytes;      /* of buffers and pixels; 0 is GF_MAX_GL_MEBIBYTES */
    int first_frame;        /* the number of the first, in messages and hooks */
    bool refuses_read_back; /* the driver drew nothing, so the pixels and counts that it gave the game were wrong */
    bool keeps_history;     /* for gf_machine_list */
    bool is_the_driver;     /* the game was told what goldframe offers, so it may be given no more than that */
    gf_machine_hooks hooks;
} gf_machine_options;

gf_status gf_machine_create(const gf_machine_options *options, gf_machine **out, gf_error *error);
void gf_machine_destroy(gf_machine *machine);

/* Call these in the exact float mode, with an error that is not NULL. After a failure, only destroy the machine.
 * What is not supported fails with GF_ERROR_UNAVAILABLE, and its place names the frame and the call. */
gf_status gf_machine_call(gf_machine *machine, const gf_gl_call *call, gf_error *error);

/* The window that the last call swapped, or else the one that was last current, with its alpha as it was drawn.
 * The pixels last until the next call. */
gf_status gf_machine_window(gf_machine *machine, const gf_image **out, gf_error *error);

/* After gf_machine_window, for the verifier alone: all that the window's pixels came from, in this frame or an earlier
 * one. The list lasts until the next call. */
gf_status gf_machine_list(gf_machine *machine, const gf_draw_list **out, gf_error *error);

/* Numbers the frame that comes next, in messages and hooks. */
void gf_machine_set_frame(gf_machine *machine, int frame);

/* For gf_pipeline_set_watch and gf_pipeline_flush. Its draws are numbered as the calls are. */
gf_pipeline *gf_machine_pipeline(gf_machine *machine);

#endif
