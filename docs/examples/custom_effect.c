/* An effect of your own: one function, which then works in containers and in scene files as a built-in one does.
 * As a program:  custom_effect SCENE OUT.png
 * As a plugin:   goldframe render SCENE --plugin custom_effect.so -o OUT.png */
#include <goldframe/goldframe.h>

#include <stdio.h>

typedef struct pinch {
    gf_vec2 centre;
    float strength;
} pinch;

/* Pulls the vertices toward a point, the near ones most. With only + - * and /, and built with -ffp-contract=off,
 * it gives the same bits on every machine; libm's sinf would not. */
static void update_pinch(const gf_action_call *call)
{
    const pinch *params = call->params;
    const gf_grid_view *grid = call->grid;
    for (size_t i = 0; i < grid->vertex_count; i++) {
        gf_vec3 from = grid->original[i];
        float dx = params->centre.x - from.x, dy = params->centre.y - from.y;
        float pull = params->strength * call->amplitude_rate * call->t / (1 + (dx * dx + dy * dy) / 4000);
        grid->current[i] = (gf_vec3){from.x + dx * pull, from.y + dy * pull, from.z};
    }
}

static const gf_param pinch_params[] = {
    {"centre", GF_PARAM_POINT, offsetof(pinch, centre), {240, 160}},
    {"strength", GF_PARAM_FLOAT, offsetof(pinch, strength), {0.9, 0}},
};

static gf_action_type_desc pinch_type(void)
{
    gf_action_type_desc type = gf_action_type_defaults();
    type.name = "Pinch";
    type.is_effect = true;
    type.update = update_pinch;
    type.params = pinch_params;
    type.param_count = sizeof pinch_params / sizeof pinch_params[0];
    type.params_size = sizeof(pinch);
    return type;
}

/* This is all that the command needs... */
GF_PLUGIN(plugin)
{
    gf_action_type_desc type = pinch_type();
    gf_plugin_add_action_type(plugin, &type);
}

/* ...and this is how a program of your own uses the type. */
int main(int count, char **words)
{
    if (count != 3) {
        fprintf(stderr, "usage: %s SCENE OUT.png\n", words[0]);
        return 2;
    }
    gf_action_type_desc type = pinch_type();
    const gf_action_type_desc *types[] = {&type};
    gf_scene_options options = gf_scene_options_defaults();
    options.action_types = types;
    options.action_type_count = 1;

    gf_scene *scene = NULL;
    gf_draw_list *list = NULL;
    gf_renderer *renderer = NULL;
    gf_image *frame = NULL;
    gf_error error;
    /* GF_OK is 0, so the first failure ends the chain. */
    bool failed = gf_scene_load(words[1], &options, &scene, &error) || gf_draw_list_create(&list, &error) ||
                  gf_scene_draw(scene, gf_scene_frame_count(scene) - 1, list, &error) ||
                  gf_image_create(gf_draw_list_width(list), gf_draw_list_height(list), &frame, &error) ||
                  gf_renderer_create(NULL, &renderer, &error) || gf_renderer_draw(renderer, list, frame, &error) ||
                  gf_image_save(frame, words[2], NULL, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    gf_image_destroy(frame);
    gf_renderer_destroy(renderer);
    gf_draw_list_destroy(list);
    gf_scene_destroy(scene);
    return failed;
}
