/* A decoded model as bytes, for hashing. docs/reference/formats.md gives the order, which stored hashes depend on. */
#include "cocos/model/model.h"

#include "render/image/image.h"

static void add_word(gf_buffer *out, size_t word)
{
    uint8_t bytes[4] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16), (uint8_t)(word >> 24)};
    gf_buffer_add(out, bytes, sizeof bytes);
}

/* A count, and that many floats or 32-bit integers. NULL is an empty list. */
static void add_list(gf_buffer *out, const void *words, size_t count)
{
    add_word(out, words ? count : 0);
    for (size_t i = 0; words && i < count; i++) {
        uint32_t word;
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        add_word(out, word);
    }
}

static void add_name(gf_buffer *out, const char *name)
{
    add_word(out, strlen(name));
    gf_buffer_add_text(out, name);
}

static void add_node(gf_buffer *out, const gf_model_node *node)
{
    add_name(out, node->name);
    add_word(out, node->parent);
    add_word(out, node->is_bone);
    add_list(out, &node->rest.translation, 3);
    add_list(out, &node->rest.rotation, 4);
    add_list(out, &node->rest.scale, 3);
    add_list(out, &node->rest.length, 1);
    add_list(out, node->matrix, 16);
    add_list(out, node->morph_weights, node->morph_count);
}

static void add_mesh(gf_buffer *out, const gf_mesh *mesh)
{
    size_t count = mesh->vertex_count;
    add_word(out, mesh->primitive);
    add_list(out, mesh->indices, mesh->index_count);
    add_list(out, mesh->positions, 3 * count);
    add_list(out, mesh->normals, 3 * count);
    add_list(out, mesh->texcoords, 2 * count);
    add_list(out, mesh->colors, 4 * count);
    add_list(out, mesh->joints, mesh->influences * count);
    add_list(out, mesh->weights, mesh->influences * count);
    add_word(out, mesh->target_count);
    for (size_t t = 0; t < mesh->target_count; t++) {
        add_list(out, mesh->targets[t].positions, 3 * count);
        add_list(out, mesh->targets[t].normals, 3 * count);
    }
}

static void add_material(gf_buffer *out, const gf_model *model, const gf_material *material)
{
    size_t image = 0;
    while (image < model->image_count && model->images[image] != material->texture)
        image++;
    const uint32_t words[] = {material->texture ? (uint32_t)image : UINT32_MAX,
                              material->filter,
                              material->wrap_u,
                              material->wrap_v,
                              material->alpha_mode,
                              material->alpha_cutoff,
                              material->double_sided};
    add_list(out, &material->color, 4);
    add_list(out, words, GF_COUNT(words));
}

static void add_clip(gf_buffer *out, const gf_clip *clip)
{
    add_name(out, clip->name);
    add_list(out, &clip->length, 1);
    add_word(out, clip->track_count);
    for (size_t t = 0; t < clip->track_count; t++) {
        add_name(out, clip->tracks[t].name);
        add_word(out, clip->tracks[t].node);
        for (int property = 0; property < GF_CHANNELS; property++) {
            const gf_channel *channel = &clip->tracks[t].channels[property];
            size_t values_per_key = channel->interpolation == GF_KEYS_CUBIC ? 3 : 1;
            add_word(out, channel->interpolation);
            add_list(out, channel->times, channel->key_count);
            add_list(out, channel->values, channel->key_count * values_per_key * channel->width);
        }
    }
}

void gf_model_serialize(const gf_model *model, gf_buffer *out)
{
    add_word(out, model->is_bundle);
    add_word(out, model->node_count);
    for (size_t i = 0; i < model->node_count; i++)
        add_node(out, &model->nodes[i]);
    add_word(out, model->skin_count);
    for (size_t i = 0; i < model->skin_count; i++) {
        const gf_skin *skin = model->skins[i];
        add_word(out, skin->frame);
        add_list(out, skin->nodes, skin->joint_count);
        add_list(out, skin->inverse_binds, 16 * skin->joint_count);
    }
    add_word(out, model->part_count);
    for (size_t i = 0; i < model->part_count; i++) {
        const gf_part *part = &model->parts[i];
        add_word(out, part->node);
        add_word(out, part->skin ? part->skin->first_joint : UINT32_MAX);
        add_mesh(out, part->mesh);
        add_material(out, model, &part->material);
    }
    add_word(out, model->clip_count);
    for (size_t i = 0; i < model->clip_count; i++)
        add_clip(out, &model->clips[i]);
    add_word(out, model->image_count);
    for (size_t i = 0; i < model->image_count; i++) {
        add_word(out, (size_t)model->images[i]->width);
        add_word(out, (size_t)model->images[i]->height);
        gf_buffer_add(out, model->images[i]->pixels, gf_image_bytes(model->images[i]));
    }
}
