#include "tools/explain/pixel_history.h"

#include "file/io/number.h"
#include "file/json/json_write.h"
#include "oracle/diagnose/history_tree.h"
#include "tools/report/report.h"

enum { MOST_BONES = 12, INDENT = 4 };

typedef struct bone_share {
    const char *name;
    double weight;
} bone_share;

/* The bones of a triangle's corners, with their mean weights, heaviest first. */
static size_t bones_of(const gf_history_step *step, bone_share bones[MOST_BONES])
{
    const gf_draw_skin *skin = &step->draw->origin.skin;
    size_t count = 0;
    for (size_t i = 0; skin->joint_names && i < 3 * skin->influences; i++) {
        size_t vertex = gf_draw_index(&step->draw->desc, 3 * step->event.triangle + i % 3);
        size_t influence = vertex * skin->influences + i / 3, at = 0;
        const char *name = skin->joint_names[skin->joints[influence]];
        while (at < count && bones[at].name != name)
            at++;
        if (!(skin->weights[influence] > 0) || at == MOST_BONES)
            continue;
        if (at == count)
            bones[count++] = (bone_share){name, 0};
        bone_share grown = {name, bones[at].weight + skin->weights[influence] / 3.0};
        for (; at > 0 && bones[at - 1].weight < grown.weight; at--)
            bones[at] = bones[at - 1];
        bones[at] = grown;
    }
    return count;
}

static const char *kind_of(const gf_draw *draw)
{
    static const char *const kinds[] = {
        [GF_DRAW_USER] = "draw",      [GF_DRAW_SPRITE] = "sprite",         [GF_DRAW_COLOR] = "colour layer",
        [GF_DRAW_MESH_GRID] = "grid", [GF_DRAW_TILED_GRID] = "tiled grid", [GF_DRAW_MODEL] = "model"};
    return kinds[draw->origin.kind];
}

static double unit_depth(uint32_t depth)
{
    return (double)depth / GF_FARTHEST_DEPTH;
}

static void add_color(gf_buffer *out, const char *before, gf_color color)
{
    gf_buffer_printf(out, "%s(%d, %d, %d, %d)", before, color.r, color.g, color.b, color.a);
}

static void begin_line(gf_buffer *out, int depth)
{
    gf_buffer_printf(out, "\n%*s", depth * INDENT, "");
}

static void print_origin(gf_buffer *out, const gf_history_step *step)
{
    gf_buffer_printf(out, "%s \"", kind_of(step->draw));
    gf_log_add_text(out, step->draw->desc.label ? step->draw->desc.label : "");
    gf_buffer_add_text(out, "\"");
    int column, row;
    if (gf_draw_cell(step->draw, step->event.triangle, &column, &row))
        gf_buffer_printf(out, ", cell (%d, %d)", column, row);
    gf_buffer_printf(out, ", triangle %zu", step->event.triangle);
    bone_share bones[MOST_BONES];
    for (size_t i = 0, count = bones_of(step, bones); i < count; i++) {
        gf_buffer_add_text(out, i ? ", \"" : count > 1 ? ", bones \"" : ", bone \"");
        gf_log_add_text(out, bones[i].name);
        gf_buffer_printf(out, "\" %s%%", gf_fixed_text(100 * bones[i].weight, 0).text);
    }
}

static void print_fate(gf_buffer *out, const gf_history_step *step)
{
    const gf_fragment *fragment = &step->event.fragment;
    const gf_draw_desc *draw = &step->draw->desc;
    if (fragment->result == GF_FRAGMENT_DRAWN) {
        gf_buffer_printf(out, "blended %s, %s", gf_blend_factor_name(draw->blend.source),
                         gf_blend_factor_name(draw->blend.destination));
        add_color(out, ": before ", fragment->before);
        add_color(out, ", after ", fragment->after);
        return;
    }
    if (fragment->result == GF_FRAGMENT_FAILED_DEPTH)
        gf_buffer_printf(out, "failed the depth test against %s",
                         gf_fixed_text(unit_depth(fragment->depth_before), 8).text);
    else
        gf_buffer_printf(out, "dropped, as its alpha is below the cutoff of %d", draw->alpha_cutoff);
    add_color(out, ": stays ", fragment->after);
}

static void print_steps(gf_buffer *out, const gf_history_tree *tree, int depth);

static void print_fragment(gf_buffer *out, const gf_history_step *step, int depth)
{
    const gf_fragment *fragment = &step->event.fragment;
    bool is_textured = gf_draw_is_textured(&step->draw->desc);
    print_origin(out, step);
    begin_line(out, depth + 1);
    if (is_textured)
        gf_buffer_printf(out, "texcoord (%s, %s), ", gf_fixed_text(fragment->texcoord.x, 6).text,
                         gf_fixed_text(fragment->texcoord.y, 6).text);
    gf_buffer_printf(out, "depth %s", gf_fixed_text(unit_depth(fragment->depth), 8).text);
    if (is_textured)
        add_color(out, ", texel ", fragment->texel);
    if (!is_textured || memcmp(&fragment->texel, &fragment->color, sizeof(gf_color)) != 0)
        add_color(out, is_textured ? ", tinted to " : ", colour ", fragment->color);
    for (size_t i = 0; i < step->texel_count; i++) {
        const gf_history_tree *texel = &step->texels[i];
        begin_line(out, depth + 1);
        gf_buffer_printf(out, "%s%% from the off-screen target at %d,%d", gf_fixed_text(100 * texel->weight, 1).text,
                         texel->x, texel->y);
        add_color(out, ", which is ", texel->color);
        print_steps(out, texel, depth + 2);
    }
    begin_line(out, depth + 1);
    print_fate(out, step);
}

static void print_steps(gf_buffer *out, const gf_history_tree *tree, int depth)
{
    for (size_t i = 0; i < tree->step_count; i++) {
        begin_line(out, depth);
        if (tree->steps[i].draw)
            print_fragment(out, &tree->steps[i], depth);
        else
            add_color(out, "cleared to ", tree->steps[i].event.fragment.after);
    }
}

static void print_text(gf_buffer *out, const gf_history_tree *tree, int frame)
{
    gf_buffer_printf(out, "frame %d, pixel %d,%d", frame, tree->x, tree->y);
    print_steps(out, tree, 1);
    add_color(out, "\nfinal colour ", tree->color);
    gf_buffer_add_text(out, "\n");
}

static void write_color(gf_buffer *out, const char *key, gf_color color)
{
    gf_json_write_key(out, key);
    gf_buffer_printf(out, "[%d,%d,%d,%d]", color.r, color.g, color.b, color.a);
}

static void write_origin(gf_buffer *out, const gf_history_step *step)
{
    gf_report_write_text(out, "kind", kind_of(step->draw));
    gf_report_write_text(out, "node", step->draw->desc.label);
    int column, row;
    if (gf_draw_cell(step->draw, step->event.triangle, &column, &row))
        gf_buffer_printf(out, ",\"cell\":[%d,%d]", column, row);
    gf_buffer_printf(out, ",\"triangle\":%zu", step->event.triangle);
    bone_share bones[MOST_BONES];
    for (size_t i = 0, count = bones_of(step, bones); i < count; i++) {
        gf_buffer_add_text(out, i ? ",{" : ",\"bones\":[{");
        gf_report_write_text(out, "name", bones[i].name);
        gf_json_write_number_member(out, "weight", bones[i].weight);
        gf_buffer_add_text(out, i + 1 == count ? "}]" : "}");
    }
}

static void write_history(gf_buffer *out, const gf_history_tree *tree);

static void write_fragment(gf_buffer *out, const gf_history_step *step)
{
    const gf_fragment *fragment = &step->event.fragment;
    write_origin(out, step);
    if (gf_draw_is_textured(&step->draw->desc)) {
        gf_json_write_key(out, "texcoord");
        gf_json_write_floats(out, (float[]){fragment->texcoord.x, fragment->texcoord.y}, 2);
        write_color(out, "texel", fragment->texel);
    }
    gf_json_write_number_member(out, "depth", unit_depth(fragment->depth));
    write_color(out, "fragment", fragment->color);
    gf_report_write_text(out, "fate", gf_fragment_result_name(fragment->result));
    for (size_t i = 0; i < step->texel_count; i++) {
        gf_buffer_add_text(out, i ? ",{" : ",\"grab\":[{");
        gf_json_write_number_member(out, "weight", step->texels[i].weight);
        write_history(out, &step->texels[i]);
        gf_buffer_add_text(out, i + 1 == step->texel_count ? "}]" : "}");
    }
}

static void write_history(gf_buffer *out, const gf_history_tree *tree)
{
    gf_buffer_printf(out, ",\"pixel\":[%d,%d],\"history\":[", tree->x, tree->y);
    for (size_t i = 0; i < tree->step_count; i++) {
        const gf_history_step *step = &tree->steps[i];
        gf_buffer_add_text(out, i ? ",{" : "{");
        if (step->draw)
            write_fragment(out, step);
        else
            gf_report_write_text(out, "kind", "clear");
        write_color(out, "before", step->event.fragment.before);
        write_color(out, "after", step->event.fragment.after);
        gf_buffer_add_text(out, "}");
    }
    gf_buffer_add_text(out, "]");
    write_color(out, "color", tree->color);
}

static void write_json(gf_buffer *out, const gf_history_tree *tree, int frame)
{
    gf_buffer_printf(out, "{\"frame\":%d", frame);
    write_history(out, tree);
    gf_buffer_add_text(out, "}\n");
}

gf_status gf_explain_pixel(gf_source *source, int frame, int x, int y, bool as_json, gf_buffer *out, gf_error *error)
{
    if (source->type->explain)
        return source->type->explain(source, frame, x, y, as_json, out, error);
    const gf_draw_list *list;
    GF_TRY(gf_source_read_list(source, frame, &list, error));
    gf_arena arena = {0};
    gf_history_tree tree;
    gf_status status = gf_history_tree_of(&arena, list, x, y, &tree, error);
    if (status == GF_OK)
        (as_json ? write_json : print_text)(out, &tree, frame);
    gf_arena_free(&arena);
    return status;
}
