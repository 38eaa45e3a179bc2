/* What lies under the bad pixels. The list is walked backwards with a mask for each target: where a blit covers a
 * masked pixel, the texel that it shows is masked in the grab. Hidden surfaces count too, since no depth is kept. */
#include "oracle/causes.h"

#include "draw/list.h"
#include "image/image.h"

#include <limits.h>

enum { MOST_DRAWS = 4, MOST_BONES = 4, LEAST_SHARE = 20 /* a draw under less than 1/20 of the pixels is left out */ };

/* Rows count from the bottom. */
typedef struct mask {
    int width, height;
    bool *marked; /* NULL until something is */
    size_t count;
    double bad_pixels; /* how many of the frame's they stand for */
} mask;

typedef struct walk {
    const gf_draw_list *list;
    mask *masks;
    double bad_pixels;
    gf_buffer text;
    int named;
    bool failed;
} walk;

typedef struct cover {
    size_t pixels;
    int low_column, low_row, high_column, high_row;
    double *bone_shares;
} cover;

/* In homogeneous window coordinates, so that nothing needs clipping. */
typedef struct corner {
    double x, y, w;
    gf_vec2 texcoord;
} corner;

static void mark(walk *walking, mask *target, int x, int y)
{
    if (!target->marked)
        target->marked = gf_alloc((size_t)target->width * (size_t)target->height, sizeof *target->marked);
    if (!target->marked) {
        walking->failed = true;
        return;
    }
    bool *at = &target->marked[(size_t)y * (size_t)target->width + (size_t)x];
    target->count += !*at;
    *at = true;
}

/* NaN gives 0. */
static int clamp(double value, int high)
{
    return value >= high ? high : value > 0 ? (int)value : 0;
}

static corner corner_of(const gf_draw_desc *draw, gf_viewport viewport, size_t at)
{
    size_t vertex = gf_draw_index(draw, at);
    gf_vec4 clip = gf_mat4_apply(&draw->matrix, gf_draw_position(draw, vertex));
    double w = clip.w;
    return (corner){(clip.x + w) * viewport.width / 2 + viewport.x * w,
                    (clip.y + w) * viewport.height / 2 + viewport.y * w, w, gf_draw_texcoord(draw, vertex)};
}

static void find_bounds(const corner corners[3], const mask *target, gf_pixel *low, gf_pixel *high)
{
    *low = (gf_pixel){INT_MAX, INT_MAX};
    *high = (gf_pixel){0, 0};
    for (int i = 0; i < 3; i++) {
        if (!(corners[i].w > 0)) {
            *low = (gf_pixel){0, 0};
            *high = (gf_pixel){target->width - 1, target->height - 1};
            return;
        }
        int x = clamp(corners[i].x / corners[i].w, target->width - 1);
        int y = clamp(corners[i].y / corners[i].w, target->height - 1);
        *low = (gf_pixel){x < low->x ? x : low->x, y < low->y ? y : low->y};
        *high = (gf_pixel){x > high->x ? x : high->x, y > high->y ? y : high->y};
    }
}

/* The corners' weights at a point, up to a common factor. */
static void weigh(const corner corners[3], double x, double y, double w, double weights[3])
{
    for (int i = 0; i < 3; i++) {
        const corner *a = &corners[(i + 1) % 3], *b = &corners[(i + 2) % 3];
        weights[i] =
            x * (a->y * b->w - b->y * a->w) + y * (b->x * a->w - a->x * b->w) + w * (a->x * b->y - b->x * a->y);
    }
}

static void mark_texel(walk *walking, mask *grab, const corner corners[3], const double weights[3])
{
    double u = 0, v = 0, sum = weights[0] + weights[1] + weights[2];
    for (int i = 0; i < 3; i++) {
        u += weights[i] * corners[i].texcoord.x;
        v += weights[i] * corners[i].texcoord.y;
    }
    mark(walking, grab, clamp(u / sum * grab->width, grab->width - 1), clamp(v / sum * grab->height, grab->height - 1));
}

static size_t count_covered(walk *walking, const gf_pass *pass, const gf_draw_desc *draw, size_t triangle)
{
    const mask *target = &walking->masks[pass->desc.target];
    corner corners[3];
    for (size_t i = 0; i < 3; i++)
        corners[i] = corner_of(draw, pass->desc.viewport, 3 * triangle + i);
    double weights[3];
    weigh(corners, corners[0].x, corners[0].y, corners[0].w, weights);
    double facing = weights[0];
    if (!(facing > 0 ? draw->cull != GF_CULL_FRONT : facing < 0 && draw->cull != GF_CULL_BACK))
        return 0;
    gf_pixel low, high;
    find_bounds(corners, target, &low, &high);
    size_t count = 0;
    for (int y = low.y; y <= high.y; y++) {
        for (int x = low.x; x <= high.x; x++) {
            if (!target->marked[(size_t)y * (size_t)target->width + (size_t)x])
                continue;
            weigh(corners, x + 0.5, y + 0.5, 1, weights);
            if (!(weights[0] * facing >= 0 && weights[1] * facing >= 0 && weights[2] * facing >= 0))
                continue;
            count++;
            if (draw->texture_target != GF_TARGET_FRAME)
                mark_texel(walking, &walking->masks[draw->texture_target], corners, weights);
        }
    }
    return count;
}

static void add_triangle(cover *covered, const gf_draw *draw, size_t triangle, size_t pixels)
{
    covered->pixels += pixels;
    int column, row;
    if (gf_draw_cell(draw, triangle, &column, &row)) {
        covered->low_column = column < covered->low_column ? column : covered->low_column;
        covered->low_row = row < covered->low_row ? row : covered->low_row;
        covered->high_column = column > covered->high_column ? column : covered->high_column;
        covered->high_row = row > covered->high_row ? row : covered->high_row;
    }
    const gf_draw_skin *skin = &draw->origin.skin;
    for (size_t i = 0; i < 3; i++) {
        size_t first = gf_draw_index(&draw->desc, 3 * triangle + i) * skin->influences;
        for (size_t at = first; at < first + skin->influences; at++)
            covered->bone_shares[skin->joints[at]] += (double)pixels * skin->weights[at] / 3;
    }
}

/* The heaviest first. This uses the shares up. */
static void tell_bones(gf_buffer *text, const gf_draw_skin *skin, const cover *covered)
{
    for (int told = 0; told < MOST_BONES && skin->joint_count && skin->joint_names; told++) {
        size_t heaviest = 0;
        for (size_t joint = 1; joint < skin->joint_count; joint++)
            heaviest = covered->bone_shares[joint] > covered->bone_shares[heaviest] ? joint : heaviest;
        if (covered->bone_shares[heaviest] * LEAST_SHARE < (double)covered->pixels)
            break;
        gf_buffer_printf(text, ", bone \"%s\"", skin->joint_names[heaviest]);
        covered->bone_shares[heaviest] = 0;
    }
}

static void tell_draw(walk *walking, const gf_draw *draw, const cover *covered)
{
    gf_buffer *text = &walking->text;
    const char *label = draw->desc.label ? draw->desc.label : "";
    gf_buffer_printf(text, "%s\"%s\"", walking->named++ == 0 ? "under the bad pixels: " : "; ", label);
    const char *cell = draw->origin.kind == GF_DRAW_TILED_GRID ? "tile" : "grid cell";
    if (covered->low_column == covered->high_column && covered->low_row == covered->high_row)
        gf_buffer_printf(text, ", %s (%d, %d)", cell, covered->low_column, covered->low_row);
    else if (covered->low_column != INT_MAX)
        gf_buffer_printf(text, ", %ss (%d, %d) to (%d, %d)", cell, covered->low_column, covered->low_row,
                         covered->high_column, covered->high_row);
    tell_bones(text, &draw->origin.skin, covered);
}

static void walk_draw(walk *walking, const gf_pass *pass, const gf_draw *draw)
{
    cover covered = {0, INT_MAX, INT_MAX, -1, -1, gf_alloc(draw->origin.skin.joint_count, sizeof(double))};
    if (!covered.bone_shares) {
        walking->failed = true;
        return;
    }
    for (size_t triangle = 0; triangle < draw->desc.index_count / 3; triangle++) {
        size_t pixels = count_covered(walking, pass, &draw->desc, triangle);
        if (pixels)
            add_triangle(&covered, draw, triangle, pixels);
    }
    const mask *target = &walking->masks[pass->desc.target];
    double bad_pixels = (double)covered.pixels * target->bad_pixels / (double)target->count;
    if (draw->desc.texture_target != GF_TARGET_FRAME)
        walking->masks[draw->desc.texture_target].bad_pixels += bad_pixels;
    if (covered.pixels && bad_pixels * LEAST_SHARE >= walking->bad_pixels)
        tell_draw(walking, draw, &covered);
    gf_free(covered.bone_shares);
}

static void walk_passes(walk *walking)
{
    for (size_t i = walking->list->pass_count; i-- > 0;) {
        const gf_pass *pass = &walking->list->passes[i];
        mask *target = &walking->masks[pass->desc.target];
        for (size_t draw = pass->draw_count; target->marked && walking->named < MOST_DRAWS && draw-- > 0;)
            walk_draw(walking, pass, &walking->list->draws[pass->first_draw + draw]);
        if (pass->desc.clear) {
            gf_free(target->marked);
            *target = (mask){.width = target->width, .height = target->height};
        }
    }
}

gf_status gf_causes_from_draws(gf_causes *causes, const gf_difference *difference, const gf_draw_list *list,
                               gf_error *error)
{
    walk walking = {.list = list, .masks = gf_alloc(list->target_count, sizeof(mask))};
    if (!walking.masks)
        return gf_fail_memory(error);
    for (size_t i = 0; i < list->target_count; i++)
        walking.masks[i] = (mask){.width = list->targets[i].width, .height = list->targets[i].height};
    for (gf_pixel at = GF_BEFORE_PIXELS; gf_difference_next(difference, &at);)
        mark(&walking, walking.masks, at.x, difference->actual->height - 1 - at.y);
    walking.bad_pixels = walking.masks->bad_pixels = (double)walking.masks->count;
    walk_passes(&walking);
    if (!walking.named)
        gf_buffer_add_text(&walking.text, "under the bad pixels: only the background");
    gf_causes_take(causes, "under", NULL, difference->frame, &walking.text);
    for (size_t i = 0; i < list->target_count; i++)
        gf_free(walking.masks[i].marked);
    gf_free(walking.masks);
    return walking.failed ? gf_fail_memory(error) : GF_OK;
}
