/* A plugin is a shared library that gives the command action types and vertex loops of your own.
 *
 *     GF_PLUGIN(plugin)
 *     {
 *         gf_action_type_desc type = gf_action_type_defaults();
 *         type.name = "Pinch";
 *         type.is_effect = true;
 *         type.update = update_pinch;
 *         gf_plugin_add_action_type(plugin, &type);
 *     }
 *
 * Build it with -shared -fPIC, and give it to a command as --plugin FILE.so. It may call all of the public API without
 * linking libgoldframe, since the command provides that. Its functions may be called on several threads at once.
 *
 * Registering needs no checks: the command reports the first mistake, and refuses the plugin. Descriptors and texts are
 * copied. */
#ifndef GOLDFRAME_PLUGIN_H
#define GOLDFRAME_PLUGIN_H

#include "race.h"

/* What moves the vertices of one skinned mesh. Vertex k becomes the sum, over i from k * influences up to the next
 * vertex's, of weights[i] * palette[joints[i]] * original. Later versions may add fields at the end. */
typedef struct gf_skinning {
    size_t influences; /* for each vertex; at least 1 */
    const uint32_t *joints;
    const float *weights;
    const gf_mat4 *palette;
    size_t joint_count; /* of the palette */
} gf_skinning;

/* A candidate for `goldframe race`. Its job's strides are always sizeof(gf_vec3). */
typedef struct gf_loop_desc {
    const char *name;
    gf_vertex_function *run;

    /* The effect whose loop it stands in for: a built-in one, or one that a plugin has added before.
     * With NULL it stands in for skinning, and job->user points to a gf_skinning. */
    const char *effect;

    /* Those of the effect's keys that it needs. job->user points to a struct with the scene's values of them. */
    const gf_param *params; /* their fallbacks are not used: a key that the scene leaves out has the effect's default */
    size_t param_count;
    size_t params_size;
} gf_loop_desc;

static inline gf_loop_desc gf_loop_defaults(void)
{
    gf_loop_desc desc = GF_ZERO;
    return desc;
}

/* Its fields serve the functions below, and are not promised. */
typedef struct gf_plugin gf_plugin;
struct gf_plugin {
    void (*add_action_type)(gf_plugin *plugin, const gf_action_type_desc *desc, size_t size);
    void (*describe)(gf_plugin *plugin, const char *key, const char *text, double low, double high);
    void (*add_loop)(gf_plugin *plugin, const gf_loop_desc *desc, size_t size);
};

/* The type hides any built-in one of the same name. */
static inline void gf_plugin_add_action_type(gf_plugin *plugin, const gf_action_type_desc *desc)
{
    plugin->add_action_type(plugin, desc, sizeof *desc);
}

/* These two are optional, and describe the type that was added last, for `list`, the schema and the tuning page.
 * A key's slider runs from `low` to `high`; if they are equal, its range follows from the key's default,
 * and a point's spans the window. */
static inline void gf_plugin_describe_type(gf_plugin *plugin, const char *summary)
{
    plugin->describe(plugin, NULL, summary, 0, 0);
}

static inline void gf_plugin_describe_key(gf_plugin *plugin, const char *key, const char *help, double low, double high)
{
    plugin->describe(plugin, key, help, low, high);
}

static inline void gf_plugin_add_loop(gf_plugin *plugin, const gf_loop_desc *desc)
{
    plugin->add_loop(plugin, desc, sizeof *desc);
}

/* Begins the one function that a plugin must define. It is called once, when the plugin is loaded. */
#define GF_PLUGIN(name)                                                                                                \
    GF_API void goldframe_plugin(gf_plugin *);                                                                         \
    GF_API void goldframe_plugin(gf_plugin *name) /* NOLINT(bugprone-macro-parentheses) */

#endif
