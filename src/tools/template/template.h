/* Templates: the text of a scene, written from the name of an action or a transition, or from a model. */
#ifndef GF_TOOLS_TEMPLATE_TEMPLATE_H
#define GF_TOOLS_TEMPLATE_TEMPLATE_H

#include "cocos/action/keys.h"
#include "file/json/json.h"
#include "tools/template/scene_spec.h"

typedef struct gf_template {
    const gf_scene_spec *spec;
    gf_scene_options options; /* expanding takes out the overrides that are the template's own */
    gf_buffer text;
    gf_arena arena;
    gf_engine engine;
    int width, height;
} gf_template;

/* Fill `spec` and `options`, and zero the rest. */
gf_status gf_template_expand(gf_template *template, gf_error *error);
void gf_template_free(gf_template *template);

/* Nobody has seen a template's text, so an error's line in it would only mislead. */
void gf_template_drop_line(const char *label, gf_error *error);

typedef enum gf_transition_shape {
    GF_TRANSITION_PAGE,  /* the first picture turns away, or the second turns in */
    GF_TRANSITION_TILES, /* the first picture's tiles go */
    GF_TRANSITION_SPLIT, /* one goes out in strips, and the other comes in */
    GF_TRANSITION_FLIP,  /* they are the two sides of a card */
} gf_transition_shape;

typedef struct gf_transition {
    const char *name;
    gf_transition_shape shape;
    const gf_key *keys;  /* that --set gives to the transition as a whole: "duration", and perhaps one more */
    const char *action;  /* the type that does the work */
    const char *members; /* what else the engine gives that, as JSON */
    const char *summary;
} gf_transition;

/* Every transition, and then NULL. Names are found in any letter case, with or without "CC". */
const gf_transition *gf_transition_at(size_t index);
const gf_transition *gf_transition_find(const char *name);

/* Fails with "no such <what>", and the nearest name of an action or a transition. */
gf_status gf_fail_unknown_name(const char *name, const char *what, gf_error *error);

/* ---- For the three kinds of template ---- */

gf_status gf_template_of_action(gf_template *template, gf_error *error);
gf_status gf_template_of_transition(gf_template *template, gf_error *error);
gf_status gf_template_of_model(gf_template *template, gf_error *error);

/* The last value that the overrides give that key, or NULL. Taking it hides it from the scene. */
const gf_json *gf_template_peek(gf_template *template, const char *key);
gf_status gf_template_take(gf_template *template, const char *key, const gf_json **out, gf_error *error);

/* Writes up to the first node, with `settings` among the scene's keys; and what follows the last node. */
void gf_template_begin(gf_template *template, const char *settings);
void gf_template_end(gf_template *template);

/* The members of a sprite that shows a picture in the middle of the window, as large as fits. */
void gf_template_add_sprite(gf_template *template, const gf_asset *picture);

#endif
