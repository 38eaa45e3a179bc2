/* What lies under the bad pixels. The passes are rasterized last to first, each through a mask of its target: where a
 * draw samples another target, the texel that it shows is marked in that one's mask. Hidden surfaces count too. */
#include "oracle/diagnose/causes.h"

#include "base/minmax.h"
#include "render/draw/list.h"
#include "render/history.h"
#include "render/image/image.h"

#include <limits.h>

enum { MOST_DRAWS = 4, MOST_BONES = 4, LEAST_SHARE = 20 /* a draw under less than 1/20 of the pixels is left out */ };

enum { MANY_PIXELS = 1 << 18 };

/* Its rows count as the rasterizer's do. */
typedef struct mask {
    bool *marked; /* NULL until something is */
    size_t count;
    double bad_pixels; /* how many of the frame's they stand for */
} mask;

/* One draw's fragments within the mask. */
typedef struct coverage {
    size_t pixels;
    int low_column, low_row, high_column, high_row;
    double *bone_shares;
} coverage;

typedef struct search {
    const gf_draw_list *list;
    mask *masks;     /* for each target */
    coverage *draws; /* for each draw */
    gf_arena arena;
    double bad_pixels;
    gf_buffer text;
    int named;
    bool out_of_memory;
} search;

static void mark(search *self, gf_target target, int x, int y)
{
    gf_target_size size = self->list->targets[target];
    mask *marks = &self->masks[target];
    if (!marks->marked)
        marks->marked = gf_alloc((size_t)size.width * (size_t)size.height, sizeof *marks->marked);
    if (!marks->marked) {
        self->out_of_memory = true;
        return;
    }
    bool *at = &marks->marked[(size_t)y * (size_t)size.width + (size_t)x];
    marks->count += !*at;
    *at = true;
}

static int texel_at(float coordinate, int size)
{
    return (int)gf_clamp_double((double)coordinate * size, 0, size - 1);
}

static void add_fragment(void *context, size_t number, size_t triangle, const gf_fragment *fragment)
{
    search *self = context;
    const gf_draw *draw = &self->list->draws[number];
    const gf_draw_skin *skin = &draw->origin.skin;
    coverage *covered = &self->draws[number];
    if (!covered->pixels)
        *covered =
            (coverage){0, INT_MAX, INT_MAX, -1, -1, gf_arena_alloc(&self->arena, skin->joint_count, sizeof(double))};
    if (!covered->bone_shares) {
        self->out_of_memory = true;
        return;
    }
    covered->pixels++;
    gf_target sampled = draw->desc.texture_target;
    gf_target_size size = self->list->targets[sampled];
    if (sampled != GF_TARGET_FRAME)
        mark(self, sampled, texel_at(fragment->texcoord.x, size.width), texel_at(fragment->texcoord.y, size.height));
    int column, row;
    if (gf_draw_cell(draw, triangle, &column, &row)) {
        covered->low_column = gf_min_int(covered->low_column, column);
        covered->low_row = gf_min_int(covered->low_row, row);
        covered->high_column = gf_max_int(covered->high_column, column);
        covered->high_row = gf_max_int(covered->high_row, row);
    }
    for (size_t i = 0; i < 3; i++) {
        size_t first = gf_draw_index(&draw->desc, 3 * triangle + i) * skin->influences;
        for (size_t at = first; at < first + skin->influences; at++)
            covered->bone_shares[skin->joints[at]] += skin->weights[at] / 3.0;
    }
}

/* The heaviest first. This uses the shares up. */
static void name_bones(gf_buffer *text, const gf_draw_skin *skin, const coverage *covered)
{
    for (int named = 0; named < MOST_BONES && skin->joint_count && skin->joint_names; named++) {
        size_t heaviest = 0;
        for (size_t joint = 1; joint < skin->joint_count; joint++)
            heaviest = covered->bone_shares[joint] > covered->bone_shares[heaviest] ? joint : heaviest;
        if (covered->bone_shares[heaviest] * LEAST_SHARE < (double)covered->pixels)
            break;
        gf_buffer_printf(text, ", bone \"%s\"", skin->joint_names[heaviest]);
        covered->bone_shares[heaviest] = 0;
    }
}

static void name_draw(search *self, const gf_draw *draw, const coverage *covered)
{
    gf_buffer *text = &self->text;
    const char *label = draw->desc.label ? draw->desc.label : "";
    gf_buffer_printf(text, "%s\"%s\"", self->named++ == 0 ? "under the bad pixels: " : "; ", label);
    const char *cell = draw->origin.kind == GF_DRAW_TILED_GRID ? "tile" : "grid cell";
    if (covered->low_column == covered->high_column && covered->low_row == covered->high_row)
        gf_buffer_printf(text, ", %s (%d, %d)", cell, covered->low_column, covered->low_row);
    else if (covered->low_column != INT_MAX)
        gf_buffer_printf(text, ", %ss (%d, %d) to (%d, %d)", cell, covered->low_column, covered->low_row,
                         covered->high_column, covered->high_row);
    name_bones(text, &draw->origin.skin, covered);
}

/* Where a fragment lies and what it samples do not depend on earlier passes, so this one is drawn alone. */
static gf_status search_pass(search *self, gf_pass *pass, gf_error *error)
{
    const mask *marks = &self->masks[pass->desc.target];
    gf_draw_list alone = *self->list;
    alone.passes = pass;
    alone.pass_count = 1;
    gf_watch watch = {.target = pass->desc.target, .mask = marks->marked, .on_fragment = add_fragment, .context = self};
    watch.mask_width = (size_t)alone.targets[pass->desc.target].width;
    GF_TRY(gf_raster_watch(&alone, &watch, error));
    for (size_t i = pass->first_draw + pass->draw_count; self->named < MOST_DRAWS && i-- > pass->first_draw;) {
        const gf_draw *draw = &self->list->draws[i];
        double bad_pixels = (double)self->draws[i].pixels * marks->bad_pixels / (double)marks->count;
        if (draw->desc.texture_target != GF_TARGET_FRAME)
            self->masks[draw->desc.texture_target].bad_pixels += bad_pixels;
        if (self->draws[i].pixels && bad_pixels * LEAST_SHARE >= self->bad_pixels)
            name_draw(self, draw, &self->draws[i]);
    }
    return GF_OK;
}

static gf_status search_passes(search *self, const gf_difference *difference, gf_error *error)
{
    /* Of very many bad pixels, every few rows show the same. */
    int step = difference->comparison.counted > MANY_PIXELS ? 7 : 1;
    for (gf_pixel at = GF_BEFORE_PIXELS; gf_difference_next(difference, &at);)
        if ((at.y - difference->comparison.box.y) % step == 0)
            mark(self, GF_TARGET_FRAME, at.x, at.y);
    self->bad_pixels = self->masks->bad_pixels = (double)self->masks->count;
    for (size_t i = self->list->pass_count; self->named < MOST_DRAWS && i-- > 0;) {
        gf_pass *pass = &self->list->passes[i];
        mask *marks = &self->masks[pass->desc.target];
        if (marks->marked)
            GF_TRY(search_pass(self, pass, error));
        if (pass->desc.clear) {
            gf_free(marks->marked);
            *marks = (mask){0};
        }
    }
    return self->out_of_memory ? gf_fail_memory(error) : GF_OK;
}

gf_status gf_causes_from_draws(gf_causes *causes, const gf_difference *difference, const gf_draw_list *list,
                               gf_error *error)
{
    search self = {.list = list};
    self.masks = gf_arena_alloc(&self.arena, list->target_count, sizeof *self.masks);
    self.draws = gf_arena_alloc(&self.arena, list->draw_count, sizeof *self.draws);
    gf_status status = self.masks && self.draws ? search_passes(&self, difference, error) : gf_fail_memory(error);
    if (!self.named)
        gf_buffer_add_text(&self.text, "under the bad pixels: only the background");
    gf_causes_take(causes, "under", NULL, difference->frame, &self.text);
    for (size_t i = 0; self.masks && i < list->target_count; i++)
        gf_free(self.masks[i].marked);
    gf_arena_free(&self.arena);
    return status;
}
