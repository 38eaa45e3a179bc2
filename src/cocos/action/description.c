#include "cocos/action/description.h"

#include "base/memory.h"
#include "cocos/model/model.h"

gf_action *gf_action_create(const char *type)
{
    gf_action *action = gf_alloc(1, sizeof *action);
    if (!action)
        return NULL;
    action->type = gf_copy_string(type ? type : "");
    if (action->type)
        return action;
    gf_free(action);
    return NULL;
}

static void free_setting(gf_setting *setting)
{
    gf_free(setting->key);
    gf_free((char *)setting->value.text);
}

void gf_action_destroy(gf_action *action)
{
    if (action && action->container)
        return;
    /* Children join the list of those still to be freed, so that no depth of nesting needs a deep stack. */
    while (action) {
        gf_action *next = action->next_sibling;
        if (action->last_child) {
            action->last_child->next_sibling = next;
            next = action->first_child;
        }
        for (size_t i = 0; i < action->setting_count; i++)
            free_setting(&action->settings[i]);
        for (size_t i = 0; i < action->frame_count; i++)
            gf_sprite_frame_release(&action->frames[i]);
        gf_model_destroy(action->clip_source);
        gf_arena_free(&action->arena);
        gf_free(action->frames);
        gf_free(action->points);
        gf_free(action->settings);
        gf_free(action->type);
        gf_free(action);
        action = next;
    }
}

void gf_action_append(gf_action *action, const char *key, gf_value value, int line)
{
    gf_setting setting = {gf_copy_string(key), value, line};
    setting.value.text = value.text ? gf_copy_string(value.text) : NULL;
    if (setting.key && (setting.value.text || !value.text) &&
        GF_RESERVE(action->settings, action->setting_capacity, action->setting_count + 1)) {
        action->settings[action->setting_count++] = setting;
        return;
    }
    free_setting(&setting);
    action->out_of_memory = true;
}

static void set(gf_action *action, const char *key, gf_value value)
{
    if (!action)
        return;
    key = key ? key : "";
    for (size_t i = 0; i < action->setting_count; i++) {
        if (gf_same_word(action->settings[i].key, key)) {
            free_setting(&action->settings[i]);
            action->settings[i] = action->settings[--action->setting_count];
            break;
        }
    }
    gf_action_append(action, key, value, 0);
}

void gf_action_set_number(gf_action *action, const char *key, double value)
{
    set(action, key, (gf_value){GF_VALUE_NUMBER, 1, {value}, NULL});
}

void gf_action_set_pair(gf_action *action, const char *key, double x, double y)
{
    set(action, key, (gf_value){GF_VALUE_NUMBERS, 2, {x, y}, NULL});
}

void gf_action_set_triple(gf_action *action, const char *key, double x, double y, double z)
{
    set(action, key, (gf_value){GF_VALUE_NUMBERS, 3, {x, y, z}, NULL});
}

void gf_action_set_numbers(gf_action *action, const char *key, const double *numbers, size_t count)
{
    gf_value value = {GF_VALUE_NUMBERS, count, {0}, NULL};
    for (size_t i = 0; i < count && i < GF_KEY_MAX_NUMBERS; i++)
        value.numbers[i] = numbers[i];
    set(action, key, value);
}

void gf_action_add_point(gf_action *action, float x, float y)
{
    if (action && GF_RESERVE(action->points, action->point_capacity, action->point_count + 1))
        action->points[action->point_count++] = (gf_vec2){x, y};
    else if (action)
        action->out_of_memory = true;
}

void gf_action_add_frame(gf_action *action, const gf_node_desc *sprite, const gf_vec2 *anchor)
{
    if (action && GF_RESERVE(action->frames, action->frame_capacity, action->frame_count + 1))
        action->frames[action->frame_count++] = gf_sprite_frame_copy(sprite, anchor);
    else if (action)
        action->out_of_memory = true;
}

void gf_action_set_bool(gf_action *action, const char *key, bool value)
{
    set(action, key, (gf_value){GF_VALUE_BOOL, 1, {value}, NULL});
}

void gf_action_set_text(gf_action *action, const char *key, const char *text)
{
    set(action, key, (gf_value){text ? GF_VALUE_TEXT : GF_VALUE_NULL, 0, {0}, text});
}

void gf_action_set_callback(gf_action *action, gf_callback *callback, void *user)
{
    if (!action)
        return;
    action->callback = callback;
    action->user = user;
}

void gf_action_set_clip_source(gf_action *action, const gf_model *model)
{
    if (!action)
        return;
    gf_model *earlier = action->clip_source;
    action->clip_source = gf_model_retain(model);
    gf_model_destroy(earlier);
}

static bool encloses(const gf_action *outer, const gf_action *inner)
{
    while (inner && inner != outer && outer->first_child)
        inner = inner->container;
    return inner == outer;
}

gf_action *gf_action_add(gf_action *container, gf_action *child)
{
    if (!container) {
        gf_action_destroy(child);
    } else if (!child) {
        container->out_of_memory = true;
    } else if (child->container || encloses(child, container)) {
        container->added_twice = true;
    } else {
        child->container = container;
        *(container->last_child ? &container->last_child->next_sibling : &container->first_child) = child;
        container->last_child = child;
        container->child_count++;
    }
    return container;
}

bool gf_action_has(const gf_action *action, const char *key)
{
    for (size_t i = 0; i < action->setting_count; i++)
        if (gf_same_word(action->settings[i].key, key))
            return true;
    return false;
}
