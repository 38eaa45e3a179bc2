/* A plugin whose action gives its node a sprite, and then repaints that sprite's image in every tick. */
#include <goldframe/plugin.h>

#include <string.h>

enum { SIDE = 256 };

typedef struct canvas {
    gf_image *image; /* the sprite holds it */
} canvas;

static void start(const gf_action_call *call)
{
    canvas *own = call->params;
    if (gf_image_create(SIDE, SIDE, &own->image, NULL) != GF_OK)
        return;
    gf_node_desc sprite = gf_node_defaults(GF_NODE_SPRITE);
    sprite.image = own->image;
    gf_status status = gf_node_create(call->stage, call->node, &sprite, NULL, NULL);
    gf_image_destroy(own->image);
    if (status != GF_OK)
        own->image = NULL;
}

static void update(const gf_action_call *call)
{
    const canvas *own = call->params;
    if (own->image)
        memset(gf_image_edit(own->image), (int)(call->t * 255), (size_t)4 * SIDE * SIDE);
}

GF_PLUGIN(plugin)
{
    gf_action_type_desc type = gf_action_type_defaults();
    type.name = "Paint";
    type.start = start;
    type.update = update;
    type.params_size = sizeof(canvas);
    gf_plugin_add_action_type(plugin, &type);
}
