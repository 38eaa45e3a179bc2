#include "render/draw/check.h"

#include "base/error.h"
#include "base/limits.h"

#include <stdlib.h>

static const struct {
    gf_blend_factor factor;
    const char *name;
} blend_factors[] = {
    {GF_BLEND_ZERO, "ZERO"},
    {GF_BLEND_ONE, "ONE"},
    {GF_BLEND_SRC_COLOR, "SRC_COLOR"},
    {GF_BLEND_ONE_MINUS_SRC_COLOR, "ONE_MINUS_SRC_COLOR"},
    {GF_BLEND_SRC_ALPHA, "SRC_ALPHA"},
    {GF_BLEND_ONE_MINUS_SRC_ALPHA, "ONE_MINUS_SRC_ALPHA"},
    {GF_BLEND_DST_ALPHA, "DST_ALPHA"},
    {GF_BLEND_ONE_MINUS_DST_ALPHA, "ONE_MINUS_DST_ALPHA"},
    {GF_BLEND_DST_COLOR, "DST_COLOR"},
    {GF_BLEND_ONE_MINUS_DST_COLOR, "ONE_MINUS_DST_COLOR"},
    {GF_BLEND_SRC_ALPHA_SATURATE, "SRC_ALPHA_SATURATE"},
    {GF_BLEND_CONSTANT_COLOR, "CONSTANT_COLOR"},
    {GF_BLEND_ONE_MINUS_CONSTANT_COLOR, "ONE_MINUS_CONSTANT_COLOR"},
    {GF_BLEND_CONSTANT_ALPHA, "CONSTANT_ALPHA"},
    {GF_BLEND_ONE_MINUS_CONSTANT_ALPHA, "ONE_MINUS_CONSTANT_ALPHA"},
};

const char *gf_blend_factor_name(gf_blend_factor factor)
{
    for (size_t i = 0; i < GF_COUNT(blend_factors); i++)
        if (blend_factors[i].factor == factor)
            return blend_factors[i].name;
    return NULL;
}

bool gf_blend_factor_at(size_t index, gf_blend_factor *out)
{
    if (index >= GF_COUNT(blend_factors))
        return false;
    *out = blend_factors[index].factor;
    return true;
}

gf_status gf_blend_check(gf_blend blend, gf_error *error)
{
    if (!gf_blend_factor_name(blend.source) || !gf_blend_factor_name(blend.destination))
        return gf_fail(error, GF_ERROR_ARGUMENT, "the blend 0x%04x, 0x%04x is not a pair of GL ES 2 blend factors",
                       (unsigned)blend.source, (unsigned)blend.destination);
    if (blend.destination == GF_BLEND_SRC_ALPHA_SATURATE)
        return gf_fail(error, GF_ERROR_ARGUMENT, "SRC_ALPHA_SATURATE can only be a blend's source factor");
    return GF_OK;
}

static gf_status check_target(const gf_draw_list *list, const char *field, gf_target target, gf_error *error)
{
    if (target < 0 || (size_t)target >= list->target_count)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s is %d, but the list has only the targets 0 to %zu", field, target,
                       list->target_count - 1);
    return GF_OK;
}

gf_status gf_pass_validate(const gf_draw_list *list, gf_pass_desc *pass, gf_error *error)
{
    GF_TRY(check_target(list, "target", pass->target, error));
    gf_viewport *view = &pass->viewport;
    if (!view->x && !view->y && !view->width && !view->height)
        *view = (gf_viewport){0, 0, list->targets[pass->target].width, list->targets[pass->target].height};
    if (view->width < 1 || view->height < 1 || llabs(view->x) + view->width > GF_MAX_IMAGE_SIDE ||
        llabs(view->y) + view->height > GF_MAX_IMAGE_SIDE)
        return gf_fail(
            error, GF_ERROR_ARGUMENT,
            "the viewport is %dx%d at %d,%d; it must have an area, and |x| + width and |y| + height may be at most %d",
            view->width, view->height, view->x, view->y, GF_MAX_IMAGE_SIDE);
    return GF_OK;
}

size_t gf_draw_position_bytes(const gf_draw_desc *draw)
{
    return (size_t)draw->position_size * sizeof(float);
}

size_t gf_draw_color_bytes(const gf_draw_desc *draw)
{
    return draw->color_type == GF_COLOR_FLOATS ? 4 * sizeof(float) : 4;
}

size_t gf_draw_index_bytes(const gf_draw_desc *draw)
{
    return draw->index_type == GF_INDEX_U16 ? sizeof(uint16_t) : sizeof(uint32_t);
}

static gf_status check_choices(const gf_draw_desc *draw, gf_error *error)
{
    const struct {
        const char *field;
        unsigned value, last;
    } choices[] = {
        {"color_type", draw->color_type, GF_COLOR_FLOATS},
        {"index_type", draw->index_type, GF_INDEX_U16},
        {"filter", draw->filter, GF_FILTER_NEAREST},
        {"wrap_u", draw->wrap_u, GF_WRAP_MIRROR},
        {"wrap_v", draw->wrap_v, GF_WRAP_MIRROR},
        {"depth_test", draw->depth_test, GF_DEPTH_ALWAYS},
        {"masked_channels", draw->masked_channels, GF_CHANNEL_ALL},
        {"cull", draw->cull, GF_CULL_FRONT},
    };
    for (size_t i = 0; i < GF_COUNT(choices); i++)
        if (choices[i].value > choices[i].last)
            return gf_fail(error, GF_ERROR_ARGUMENT, "%s is %u, which is none of its GF_ values", choices[i].field,
                           choices[i].value);
    if (draw->position_size != 2 && draw->position_size != 3)
        return gf_fail(error, GF_ERROR_ARGUMENT, "position_size is %d; it must be 2 or 3", draw->position_size);
    return gf_blend_check(draw->blend, error);
}

static gf_status check_equation(const char *field, gf_blend_equation equation, gf_error *error)
{
    if (equation && equation != GF_EQUATION_ADD && equation != GF_EQUATION_MIN && equation != GF_EQUATION_MAX &&
        equation != GF_EQUATION_SUBTRACT && equation != GF_EQUATION_REVERSE_SUBTRACT)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s is 0x%04x, which is no GF_EQUATION_ value", field,
                       (unsigned)equation);
    return GF_OK;
}

static bool is_stencil_op(gf_stencil_op op)
{
    return op == GF_STENCIL_ZERO || op == GF_STENCIL_INVERT || (op >= GF_STENCIL_KEEP && op <= GF_STENCIL_DECREMENT) ||
           op == GF_STENCIL_INCREMENT_WRAP || op == GF_STENCIL_DECREMENT_WRAP;
}

static gf_status check_stencil(const char *field, const gf_stencil *stencil, gf_error *error)
{
    if (stencil->func < GF_FUNC_NEVER || stencil->func > GF_FUNC_ALWAYS)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s.func is 0x%04x, which is no GF_FUNC_ value", field,
                       (unsigned)stencil->func);
    if (!is_stencil_op(stencil->fail) || !is_stencil_op(stencil->depth_fail) || !is_stencil_op(stencil->pass))
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s has an operation that is no GF_STENCIL_ value", field);
    return GF_OK;
}

static gf_status check_optional_state(const gf_draw_desc *draw, gf_error *error)
{
    GF_TRY(check_equation("blend_equation", draw->blend_equation, error));
    if (draw->separate_alpha) {
        GF_TRY(check_equation("alpha_equation", draw->alpha_equation, error));
        GF_TRY(gf_blend_check(draw->alpha_blend, error));
    }
    if (draw->stencil_test) {
        GF_TRY(check_stencil("stencil_front", &draw->stencil_front, error));
        GF_TRY(check_stencil("stencil_back", &draw->stencil_back, error));
    }
    if (draw->scissor_test && (draw->scissor.width < 0 || draw->scissor.height < 0))
        return gf_fail(error, GF_ERROR_ARGUMENT, "the scissor is %dx%d; neither side may be negative",
                       draw->scissor.width, draw->scissor.height);
    return GF_OK;
}

static gf_status resolve_stride(gf_attribute *attribute, const char *field, size_t bytes, gf_error *error)
{
    enum { LONGEST_STRIDE = 65536 };
    if (attribute->stride == 0 || !attribute->data)
        attribute->stride = bytes;
    if (attribute->stride < bytes || attribute->stride > LONGEST_STRIDE)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s has a stride of %zu; it counts bytes, from %zu to %d", field,
                       attribute->stride, bytes, LONGEST_STRIDE);
    return GF_OK;
}

static gf_status check_texture(const gf_draw_list *list, const gf_draw_desc *draw, gf_error *error)
{
    GF_TRY(check_target(list, "texture_target", draw->texture_target, error));
    if (draw->texture && draw->texture_target)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a draw has both a texture and a texture_target");
    if (draw->texture_target && draw->texture_target == list->passes[list->pass_count - 1].desc.target)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a draw samples target %d while its pass draws into it",
                       draw->texture_target);
    if (gf_draw_is_textured(draw) && !draw->texcoords.data && draw->vertex_count > 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a draw has a texture but no texcoords");
    return GF_OK;
}

gf_status gf_draw_validate(const gf_draw_list *list, gf_draw_desc *draw, bool check_indices, gf_error *error)
{
    GF_TRY(check_choices(draw, error));
    GF_TRY(check_optional_state(draw, error));
    GF_TRY(check_texture(list, draw, error));
    GF_TRY(resolve_stride(&draw->positions, "positions", gf_draw_position_bytes(draw), error));
    GF_TRY(resolve_stride(&draw->texcoords, "texcoords", sizeof(gf_vec2), error));
    GF_TRY(resolve_stride(&draw->colors, "colors", gf_draw_color_bytes(draw), error));
    if (!draw->indices)
        draw->index_count = draw->vertex_count;
    if (draw->vertex_count > GF_MAX_VERTICES || draw->index_count > GF_MAX_INDICES)
        return gf_fail(error, GF_ERROR_LIMIT, "a draw has %zu vertices and %zu indices; the most is %d and %d",
                       draw->vertex_count, draw->index_count, GF_MAX_VERTICES, GF_MAX_INDICES);
    if (draw->index_count % 3 != 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a draw has %zu corners, which is not three for each triangle",
                       draw->index_count);
    if (!draw->positions.data && draw->vertex_count > 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a draw has %zu vertices but no positions", draw->vertex_count);
    for (size_t i = 0; check_indices && draw->indices && i < draw->index_count; i++)
        if (gf_draw_index(draw, i) >= draw->vertex_count)
            return gf_fail(error, GF_ERROR_ARGUMENT, "index %zu is %zu, but the draw has only %zu vertices", i,
                           gf_draw_index(draw, i), draw->vertex_count);
    return GF_OK;
}
