#include "render/draw/list.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "base/limits.h"
#include "base/minmax.h"
#include "render/draw/check.h"
#include "render/image/image.h"

gf_status gf_draw_list_create(gf_draw_list **out, gf_error *error)
{
    *out = gf_alloc(1, sizeof **out);
    return *out ? GF_OK : gf_fail_memory(error);
}

static void empty(gf_draw_list *list)
{
    for (size_t i = 0; i < list->draw_count; i++)
        gf_image_destroy((gf_image *)list->draws[i].desc.texture);
    list->target_count = list->pass_count = list->draw_count = 0;
    gf_arena_reset(&list->arena);
}

void gf_draw_list_destroy(gf_draw_list *list)
{
    if (!list)
        return;
    empty(list);
    gf_arena_free(&list->arena);
    gf_free(list->targets);
    gf_free(list->passes);
    gf_free(list->draws);
    gf_free(list);
}

static gf_status append_target(gf_draw_list *list, const char *what, int width, int height, gf_error *error)
{
    GF_TRY(gf_image_check_size(what, width, height, error));
    if (list->target_count > GF_MAX_TARGETS)
        return gf_fail(error, GF_ERROR_LIMIT, "a frame may draw into at most %d textures", GF_MAX_TARGETS);
    if (!GF_RESERVE(list->targets, list->target_capacity, list->target_count + 1))
        return gf_fail_memory(error);
    list->targets[list->target_count++] = (gf_target_size){width, height};
    return GF_OK;
}

gf_status gf_draw_list_begin(gf_draw_list *list, int width, int height, gf_error *error)
{
    empty(list);
    return append_target(list, "frame", width, height, error);
}

gf_status gf_draw_list_check_begun(const gf_draw_list *list, gf_error *error)
{
    if (list->target_count == 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the draw list has no frame; call gf_draw_list_begin first");
    return GF_OK;
}

gf_status gf_draw_list_add_target(gf_draw_list *list, int width, int height, gf_target *out, gf_error *error)
{
    GF_TRY(gf_draw_list_check_begun(list, error));
    GF_TRY(append_target(list, "target", width, height, error));
    *out = (gf_target)(list->target_count - 1);
    return GF_OK;
}

gf_status gf_draw_list_add_pass(gf_draw_list *list, const gf_pass_desc *desc, gf_error *error)
{
    gf_pass pass = {.desc = desc ? *desc : gf_pass_defaults(), .first_draw = list->draw_count};
    GF_TRY(gf_draw_list_check_begun(list, error));
    GF_TRY(gf_pass_validate(list, &pass.desc, error));
    if (!GF_RESERVE(list->passes, list->pass_capacity, list->pass_count + 1))
        return gf_fail_memory(error);
    list->passes[list->pass_count++] = pass;
    return GF_OK;
}

gf_status gf_draw_list_add_with_origin(gf_draw_list *list, const gf_draw_desc *desc, const gf_draw_origin *origin,
                                       gf_error *error)
{
    gf_draw draw = {desc ? *desc : gf_draw_defaults(), *origin};
    if (list->pass_count == 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a draw needs a pass; call gf_draw_list_add_pass first");
    /* Only a user's indices are unknown: grids make their own, and models check theirs on loading. */
    GF_TRY(gf_draw_validate(list, &draw.desc, origin->kind == GF_DRAW_USER, error));
    draw.desc.label = gf_arena_string(&list->arena, draw.desc.label ? draw.desc.label : "");
    if (!draw.desc.label || !GF_RESERVE(list->draws, list->draw_capacity, list->draw_count + 1))
        return gf_fail_memory(error);
    gf_image_retain(draw.desc.texture);
    list->draws[list->draw_count++] = draw;
    list->passes[list->pass_count - 1].draw_count++;
    return GF_OK;
}

gf_status gf_draw_list_add_draw(gf_draw_list *list, const gf_draw_desc *desc, gf_error *error)
{
    return gf_draw_list_add_with_origin(list, desc, &(gf_draw_origin){.kind = GF_DRAW_USER}, error);
}

int gf_draw_list_width(const gf_draw_list *list)
{
    return list->target_count ? list->targets[GF_TARGET_FRAME].width : 0;
}

int gf_draw_list_height(const gf_draw_list *list)
{
    return list->target_count ? list->targets[GF_TARGET_FRAME].height : 0;
}

bool gf_draw_cell(const gf_draw *draw, size_t triangle, int *column, int *row)
{
    int cell = (int)(triangle / 2);
    if (draw->origin.kind == GF_DRAW_MESH_GRID) {
        *column = cell % draw->origin.columns;
        *row = cell / draw->origin.columns;
    } else if (draw->origin.kind == GF_DRAW_TILED_GRID) {
        *column = cell / draw->origin.rows;
        *row = cell % draw->origin.rows;
    } else {
        return false;
    }
    return true;
}

void gf_draw_color(const gf_draw_desc *draw, size_t vertex, float rgba[4])
{
    if (draw->colors.data && draw->color_type == GF_COLOR_FLOATS) {
        memcpy(rgba, gf_attribute_at(draw->colors, vertex), 4 * sizeof(float));
        for (int i = 0; i < 4; i++)
            rgba[i] = gf_clamp_float(rgba[i], 0, 1); /* NaN becomes 0 */
        return;
    }
    const uint8_t *bytes = draw->colors.data ? gf_attribute_at(draw->colors, vertex) : (const void *)&draw->color;
    for (int i = 0; i < 4; i++)
        rgba[i] = (float)bytes[i] / 255;
}

gf_mat4 gf_mat4_ortho(float width, float height, float depth)
{
    gf_float_mode callers = gf_float_mode_enter();
    gf_mat4 matrix = gf_mat4_orthographic(width, height, depth);
    gf_float_mode_leave(callers);
    return matrix;
}
