/* Lines and points as triangles, so that every back end draws them alike. */
#include "cocos/model/surface.h"

#include "base/limits.h"

#include <math.h>

typedef struct corner {
    gf_vec3 position;
    gf_vec2 texcoord;
    gf_color color;
} corner;

/* A vertex in clip space, with what it carries. */
typedef struct end {
    gf_vec4 clip;
    gf_vec2 texcoord;
    gf_color color;
} end;

typedef struct quads {
    corner *corners;
    uint32_t *indices;
    size_t count;
    gf_vec2 pixel; /* its size, where the viewport runs from -1 to 1 */
    float reach;   /* half the width, in pixels */
} quads;

static end end_at(const gf_draw_desc *desc, size_t vertex)
{
    const gf_color *colors = desc->colors.data;
    return (end){gf_mat4_apply(&desc->matrix, gf_draw_position(desc, vertex)), gf_draw_texcoord(desc, vertex),
                 colors ? colors[vertex] : desc->color};
}

/* A corner so many pixels from an end. */
static corner beside(const quads *out, const end *from, float right, float up)
{
    gf_vec4 c = from->clip;
    gf_vec3 position = {c.x / c.w + right * out->pixel.x, c.y / c.w + up * out->pixel.y, c.z / c.w};
    return (corner){position, from->texcoord, from->color};
}

/* The quad reaches past both ends by half its width, so lines meet without a notch, and a point is a square. */
static void add_quad(quads *out, const end *a, const end *b)
{
    if (!(a->clip.w > 0 && b->clip.w > 0))
        return;
    float dx = (b->clip.x / b->clip.w - a->clip.x / a->clip.w) / out->pixel.x;
    float dy = (b->clip.y / b->clip.w - a->clip.y / a->clip.w) / out->pixel.y;
    float length = sqrtf(dx * dx + dy * dy);
    float x = length > 0 ? dx / length * out->reach : out->reach, y = length > 0 ? dy / length * out->reach : 0;
    corner *corners = out->corners + 4 * out->count;
    corners[0] = beside(out, a, -x + y, -y - x);
    corners[1] = beside(out, b, x + y, y - x);
    corners[2] = beside(out, b, x - y, y + x);
    corners[3] = beside(out, a, -x - y, -y + x);
    static const uint32_t order[6] = {0, 1, 2, 0, 2, 3};
    for (size_t i = 0; i < GF_COUNT(order); i++)
        out->indices[6 * out->count + i] = (uint32_t)(4 * out->count) + order[i];
    out->count++;
}

/* Only the near plane matters here: what lies behind the eye cannot be divided by its w. */
static bool clip_to_near_plane(end *moved, const end *other)
{
    gf_vec4 a = moved->clip, b = other->clip;
    float inside_a = a.z + a.w, inside_b = b.z + b.w;
    if (inside_a >= 0 || inside_b < 0)
        return inside_a >= 0;
    float u = inside_a / (inside_a - inside_b), w = a.w + (b.w - a.w) * u;
    moved->clip = (gf_vec4){a.x + (b.x - a.x) * u, a.y + (b.y - a.y) * u, -w, w};
    return true;
}

/* An edge that two triangles share comes out the same both times. */
static void add_edge(quads *out, const gf_draw_desc *desc, size_t from, size_t to)
{
    end a = end_at(desc, from < to ? from : to), b = end_at(desc, from < to ? to : from);
    if (clip_to_near_plane(&a, &b) && clip_to_near_plane(&b, &a))
        add_quad(out, &a, &b);
}

static void add_all(quads *out, const gf_draw_desc *desc, gf_primitive given, gf_primitive wanted, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (given == GF_PRIMITIVE_POINTS || wanted == GF_PRIMITIVE_POINTS) {
            size_t vertex = given == GF_PRIMITIVE_POINTS ? gf_draw_index(desc, i) : i;
            add_edge(out, desc, vertex, vertex);
        } else if (given == GF_PRIMITIVE_LINES) {
            add_edge(out, desc, gf_draw_index(desc, 2 * i), gf_draw_index(desc, 2 * i + 1));
        } else {
            add_edge(out, desc, gf_draw_index(desc, i), gf_draw_index(desc, i % 3 == 2 ? i - 2 : i + 1));
        }
    }
}

gf_status gf_surface_outline(gf_draw_list *list, gf_draw *draw, gf_primitive given, gf_primitive wanted, float width,
                             gf_error *error)
{
    gf_draw_desc *desc = &draw->desc;
    size_t count = given == GF_PRIMITIVE_LINES ? desc->index_count / 2 : desc->index_count;
    if (wanted == GF_PRIMITIVE_POINTS && given != GF_PRIMITIVE_POINTS)
        count = desc->vertex_count;
    if (count > GF_MAX_VERTICES / 4)
        return gf_fail(error, GF_ERROR_LIMIT, "a mesh has %zu lines or points; the most is %d", count,
                       GF_MAX_VERTICES / 4);
    gf_viewport viewport = list->passes[list->pass_count - 1].desc.viewport;
    quads out = {.corners = gf_arena_alloc(&list->arena, 4 * count, sizeof(corner)),
                 .indices = gf_arena_alloc(&list->arena, 6 * count, sizeof(uint32_t)),
                 .pixel = {2 / (float)viewport.width, 2 / (float)viewport.height},
                 .reach = width / 2};
    if (!out.corners || !out.indices)
        return gf_fail_memory(error);
    add_all(&out, desc, given, wanted, count);

    desc->vertex_count = 4 * out.count;
    desc->positions = (gf_attribute){&out.corners->position, sizeof(corner)};
    desc->texcoords = (gf_attribute){desc->texture ? &out.corners->texcoord : NULL, sizeof(corner)};
    if (desc->colors.data)
        desc->colors = (gf_attribute){&out.corners->color, sizeof(corner)};
    desc->indices = out.indices;
    desc->index_count = 6 * out.count;
    desc->matrix = gf_mat4_identity();
    desc->cull = GF_CULL_NONE;
    draw->origin.skin = (gf_draw_skin){0};
    return GF_OK;
}
