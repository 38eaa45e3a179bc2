/* Copies a draw list, with every buffer that it borrows. */
#include "base/error.h"
#include "render/draw/check.h"

static bool own_attribute(gf_arena *arena, gf_attribute *attribute, size_t count, size_t bytes)
{
    if (!attribute->data)
        return true;
    char *packed = gf_arena_alloc(arena, count, bytes);
    if (!packed)
        return false;
    for (size_t i = 0; i < count; i++)
        memcpy(packed + i * bytes, gf_attribute_at(*attribute, i), bytes);
    *attribute = (gf_attribute){packed, bytes};
    return true;
}

static bool own_skin(gf_arena *arena, gf_draw_skin *skin, size_t vertex_count)
{
    if (skin->influences == 0)
        return true;
    const char **names = gf_arena_alloc(arena, skin->joint_count, sizeof(const char *));
    if (!names)
        return false;
    for (size_t i = 0; i < skin->joint_count; i++) {
        names[i] = gf_arena_string(arena, skin->joint_names[i]);
        if (!names[i])
            return false;
    }
    skin->joint_names = names;
    skin->bind_positions = gf_arena_copy(arena, skin->bind_positions, vertex_count, sizeof(gf_vec3));
    skin->joints = gf_arena_copy(arena, skin->joints, vertex_count * skin->influences, sizeof(uint32_t));
    skin->weights = gf_arena_copy(arena, skin->weights, vertex_count * skin->influences, sizeof(float));
    skin->palette = gf_arena_copy(arena, skin->palette, skin->joint_count, sizeof(gf_mat4));
    return skin->bind_positions && skin->joints && skin->weights && skin->palette;
}

static bool own_buffers(gf_arena *arena, gf_draw *draw)
{
    gf_draw_desc *desc = &draw->desc;
    if (desc->indices) {
        desc->indices = gf_arena_copy(arena, desc->indices, desc->index_count, gf_draw_index_bytes(desc));
        if (!desc->indices)
            return false;
    }
    return own_attribute(arena, &desc->positions, desc->vertex_count, gf_draw_position_bytes(desc)) &&
           own_attribute(arena, &desc->texcoords, desc->vertex_count, sizeof(gf_vec2)) &&
           own_attribute(arena, &desc->colors, desc->vertex_count, gf_draw_color_bytes(desc)) &&
           own_skin(arena, &draw->origin.skin, desc->vertex_count);
}

static gf_status copy_list(const gf_draw_list *list, gf_draw_list *copy, gf_error *error)
{
    GF_TRY(gf_draw_list_check_begun(list, error));
    GF_TRY(gf_draw_list_begin(copy, gf_draw_list_width(list), gf_draw_list_height(list), error));
    for (size_t i = 1; i < list->target_count; i++) {
        gf_target target;
        GF_TRY(gf_draw_list_add_target(copy, list->targets[i].width, list->targets[i].height, &target, error));
    }
    for (size_t i = 0; i < list->pass_count; i++) {
        const gf_pass *pass = &list->passes[i];
        GF_TRY(gf_draw_list_add_pass(copy, &pass->desc, error));
        for (size_t j = 0; j < pass->draw_count; j++) {
            gf_draw draw = list->draws[pass->first_draw + j];
            if (!own_buffers(&copy->arena, &draw))
                return gf_fail_memory(error);
            GF_TRY(gf_draw_list_add_with_origin(copy, &draw.desc, &draw.origin, error));
        }
    }
    return GF_OK;
}

gf_status gf_draw_list_snapshot(const gf_draw_list *list, gf_draw_list **out, gf_error *error)
{
    GF_TRY(gf_draw_list_create(out, error));
    gf_status status = copy_list(list, *out, error);
    if (status != GF_OK) {
        gf_draw_list_destroy(*out);
        *out = NULL;
    }
    return status;
}
