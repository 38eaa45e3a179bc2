#include "tools/plugin/contents.h"

#include "cocos/action/manager.h"

#include <math.h>

#define WORD_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789"

typedef struct registrar {
    gf_plugin plugin;
    gf_plugin_contents *contents;
    gf_action_type *last; /* that this plugin added */
    gf_error failure;     /* the first */
} registrar;

const gf_action_type *gf_plugin_contents_find(const gf_plugin_contents *contents, const char *name)
{
    for (size_t i = 0; i < contents->type_count; i++)
        if (gf_action_type_is(contents->types[i], name))
            return contents->types[i];
    return gf_action_type_find(name);
}

/* Names go into commands, JSON Pointers, the schema's patterns and C++, as they are. */
static gf_status check_name(const char *name, gf_error *error)
{
    if (name[0] && !name[strspn(name, WORD_LETTERS)] && (name[0] < '0' || name[0] > '9'))
        return GF_OK;
    return gf_fail(error, GF_ERROR_ARGUMENT, "the name \"%.100s\" must be one that C allows, such as Pinch_2", name);
}

/* A plugin that was built with older headers has a shorter descriptor, and `out` has the defaults of the rest. */
static gf_status take_desc(void *out, size_t own_size, const void *given, size_t size, size_t count, gf_error *error)
{
    if (size > own_size)
        return gf_fail(error, GF_ERROR_ARGUMENT, "it was built for a later goldframe than %s; build it again",
                       gf_version());
    if (count == GF_MAX_PLUGIN_ITEMS)
        return gf_fail(error, GF_ERROR_LIMIT, "plugins may add at most %d types, and as many loops",
                       GF_MAX_PLUGIN_ITEMS);
    if (given)
        memcpy(out, given, size);
    return GF_OK;
}

/* A point's slider spans the window, and needs no range. */
static void guess_usual_range(gf_key *key)
{
    if (key->count > 1 || key->kind == GF_KEY_BOOL || key->usual_low != key->usual_high)
        return;
    double reach = key->fallback[0] != 0 ? 4 * fabs(key->fallback[0]) : key->kind == GF_KEY_INT ? 10 : 1;
    key->usual_low = key->fallback[0] > 0 ? 0 : -reach;
    key->usual_high = reach;
}

static gf_status add_type(registrar *self, const gf_action_type_desc *given, size_t size, gf_error *error)
{
    gf_plugin_contents *contents = self->contents;
    gf_action_type_desc desc = gf_action_type_defaults();
    gf_action_type *type;
    GF_TRY(take_desc(&desc, sizeof desc, given, size, contents->type_count, error));
    GF_TRY(gf_action_type_make(&contents->arena, &desc, &type, error));
    GF_TRY(check_name(type->name, error));
    const gf_action_type *namesake = gf_plugin_contents_find(contents, type->name);
    if (namesake && namesake->user)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the action type \"%s\" has been added already", namesake->name);
    for (gf_key *key = (gf_key *)type->keys; key->name; key++) {
        GF_TRY(check_name(key->name, error));
        guess_usual_range(key);
    }
    type->family = desc.is_effect ? GF_FAMILY_EFFECT : GF_FAMILY_USER;
    type->summary = desc.is_effect ? "an effect from a plugin" : "an action from a plugin";
    contents->descs[contents->type_count] = type->user;
    contents->types[contents->type_count++] = self->last = type;
    return GF_OK;
}

static gf_status add_description(registrar *self, const char *name, const char *text, double low, double high,
                                 gf_error *error)
{
    if (!self->last)
        return gf_fail(error, GF_ERROR_ARGUMENT, "add a type before describing it");
    char *line = gf_arena_string(&self->contents->arena, text ? text : "");
    if (!line)
        return gf_fail_memory(error);
    for (char *at = line; (at = strpbrk(at, "\r\n"));) /* it becomes a comment in a scene file */
        *at = ' ';
    if (!name) {
        self->last->summary = line;
        return GF_OK;
    }
    gf_key *key = (gf_key *)gf_key_find(self->last->keys, name);
    if (!key)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s has no key \"%.100s\" to describe", self->last->name, name);
    if (!(low <= high) || isinf(high - low))
        return gf_fail(error, GF_ERROR_ARGUMENT, "the range of \"%s\" must rise from one number to another", name);
    key->help = line;
    if (low < high) {
        key->usual_low = low;
        key->usual_high = high;
    }
    return GF_OK;
}

static void do_nothing(const gf_action_call *call)
{
    (void)call;
}

/* A loop's params are checked, and made into keys, as those of a type are. */
static gf_status take_keys(gf_arena *arena, const gf_loop_desc *desc, gf_plugin_loop *loop, gf_error *error)
{
    gf_action_type_desc holder = {.name = desc->name,
                                  .update = do_nothing,
                                  .params = desc->params,
                                  .param_count = desc->param_count,
                                  .params_size = desc->params_size};
    gf_action_type *type;
    GF_TRY(gf_action_type_make(arena, &holder, &type, error));
    loop->name = type->name;
    loop->keys = type->keys + 1; /* past "duration" */
    for (const gf_key *key = loop->keys; key->name; key++) {
        const gf_key *own = loop->effect ? gf_key_find(loop->effect->keys, key->name) : NULL;
        if (!own || own->count != key->count || (own->kind == GF_KEY_SEED ? GF_KEY_INT : own->kind) != key->kind)
            return gf_fail(error, GF_ERROR_ARGUMENT, "the loop %s takes \"%s\", but %s has no key of that %s",
                           loop->name, key->name, loop->effect ? loop->effect->name : "skinning",
                           own ? "type" : "name");
    }
    return GF_OK;
}

static gf_status add_loop(registrar *self, const gf_loop_desc *given, size_t size, gf_error *error)
{
    gf_plugin_contents *contents = self->contents;
    gf_loop_desc desc = gf_loop_defaults();
    GF_TRY(take_desc(&desc, sizeof desc, given, size, contents->loop_count, error));
    if (!desc.name || !desc.run)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a loop needs a name, and a function to run");
    GF_TRY(check_name(desc.name, error));
    for (size_t i = 0; i < contents->loop_count; i++)
        if (strcmp(contents->loops[i].name, desc.name) == 0)
            return gf_fail(error, GF_ERROR_ARGUMENT, "the loop \"%s\" has been added already", desc.name);
    gf_plugin_loop loop = {.run = desc.run, .params_size = desc.params_size};
    loop.effect = desc.effect ? gf_plugin_contents_find(contents, desc.effect) : NULL;
    if (desc.effect && (!loop.effect || loop.effect->family != GF_FAMILY_EFFECT))
        return gf_fail(error, GF_ERROR_ARGUMENT, "the loop %s is for \"%.100s\", and there is no such effect yet",
                       desc.name, desc.effect);
    GF_TRY(take_keys(&contents->arena, &desc, &loop, error));
    contents->loops[contents->loop_count++] = loop;
    return GF_OK;
}

static void on_add_type(gf_plugin *plugin, const gf_action_type_desc *desc, size_t size)
{
    registrar *self = (registrar *)plugin;
    if (self->failure.status == GF_OK)
        (void)add_type(self, desc, size, &self->failure);
}

static void on_describe(gf_plugin *plugin, const char *key, const char *text, double low, double high)
{
    registrar *self = (registrar *)plugin;
    if (self->failure.status == GF_OK)
        (void)add_description(self, key, text, low, high, &self->failure);
}

static void on_add_loop(gf_plugin *plugin, const gf_loop_desc *desc, size_t size)
{
    registrar *self = (registrar *)plugin;
    if (self->failure.status == GF_OK)
        (void)add_loop(self, desc, size, &self->failure);
}

gf_status gf_plugin_contents_add(gf_plugin_contents *contents, gf_plugin_entry *entry, gf_error *error)
{
    registrar self = {.plugin = {on_add_type, on_describe, on_add_loop}, .contents = contents};
    entry(&self.plugin);
    return gf_propagate(&self.failure, error);
}
