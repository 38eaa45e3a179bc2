#include "action/types.h"

#include "action/task.h"

const gf_action_type *gf_action_type_at(size_t index)
{
    const gf_action_type *const halves[] = {gf_effect_types, gf_other_types};
    for (size_t half = 0; half < GF_COUNT(halves); half++)
        for (const gf_action_type *type = halves[half]; type->name; type++)
            if (index-- == 0)
                return type;
    return NULL;
}

bool gf_action_type_is(const gf_action_type *type, const char *name)
{
    return gf_same_word(name, type->name) || (gf_starts_with_word(name, "CC") && gf_same_word(name + 2, type->name));
}

static const gf_action_type *find_in(const gf_action_type *type, const char *name)
{
    while (type->name && !gf_action_type_is(type, name))
        type++;
    return type->name ? type : NULL;
}

const gf_action_type *gf_action_type_find(const char *name)
{
    const gf_action_type *type = find_in(gf_other_types, name);
    return type ? type : find_in(gf_effect_types, name);
}

gf_effect_params gf_effect_default_params(const gf_action_type *type, gf_vec2 window)
{
    gf_action_args args = {.effect = gf_effect_bare_params()};
    for (const gf_key *key = type->keys; key->name; key++)
        gf_key_store_default(key, (gf_vec2){window.x / 2, window.y / 2}, &args);
    args.effect.split_distance = window;
    return args.effect;
}
