/* Vertex colours and the headlight. */
#include "cocos/model/surface.h"

#include "base/minmax.h"
#include "cocos/model/headlight.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

typedef int32_t int4 __attribute__((vector_size(16)));

static inline int4 to_bytes(gf_float4 level)
{
#if defined(__SSE2__)
    return (int4)_mm_cvttps_epi32(_mm_min_ps(_mm_max_ps(level, _mm_setzero_ps()), _mm_set1_ps(1)) * 255 + 0.5f);
#else
    int4 is_full = level >= 1, is_between = (level > 0) & ~is_full;
    return __builtin_convertvector((gf_float4)((int4)(level * 255 + 0.5f) & is_between), int4) | (is_full & 255);
#endif
}

/* Four vertices, one in each lane. */
typedef struct lit_colors {
    gf_float4 r, g, b, a, light;
} lit_colors;

static inline __attribute__((always_inline)) void tint_colors(lit_colors in, const gf_material *material,
                                                              bool stays_straight, gf_color out[4])
{
    gf_vec4 tint = material->color;
    gf_float4 alpha = material->alpha_mode == GF_ALPHA_MODE_OPAQUE ? (gf_float4){1, 1, 1, 1} : in.a * tint.w;
    if (material->alpha_mode == GF_ALPHA_MODE_BLEND && !stays_straight)
        in.light *= alpha;
    int4 r = to_bytes(in.r * tint.x * in.light), g = to_bytes(in.g * tint.y * in.light),
         b = to_bytes(in.b * tint.z * in.light);
    typedef uint32_t word4 __attribute__((vector_size(16)));
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "red is the low byte");
    word4 words = (word4)(r | g << 8 | b << 16) | (word4)to_bytes(alpha) << 24;
    memcpy(out, &words, sizeof words);
}

/* `own` and `light` may be NULL. */
static inline __attribute__((always_inline)) lit_colors load_colors(const gf_vec4 *own, const float *light,
                                                                    size_t first, size_t count)
{
    const gf_float4 ones = {1, 1, 1, 1};
    lit_colors in = {ones, ones, ones, ones, ones};
    size_t i = first, j = gf_min_size(i + 1, count - 1), k = gf_min_size(i + 2, count - 1),
           l = gf_min_size(i + 3, count - 1);
    if (own)
        in = (lit_colors){{own[i].x, own[j].x, own[k].x, own[l].x},
                          {own[i].y, own[j].y, own[k].y, own[l].y},
                          {own[i].z, own[j].z, own[k].z, own[l].z},
                          {own[i].w, own[j].w, own[k].w, own[l].w},
                          ones};
    if (light)
        in.light = (gf_float4){light[i], light[j], light[k], light[l]};
    return in;
}

gf_status gf_surface_color(gf_draw_list *list, gf_draw *draw, const gf_material *material, float *light,
                           gf_error *error)
{
    const gf_vec4 *own = draw->desc.colors.data;
    const size_t count = draw->desc.vertex_count;
    const bool stays_straight = draw->desc.straight_colors;
    gf_color plain[4];
    tint_colors(load_colors(NULL, NULL, 0, 1), material, stays_straight, plain);
    draw->desc.color = plain[0];
    if (!own && !light)
        return GF_OK;
    gf_color *colors = light ? (gf_color *)light : gf_arena_alloc(&list->arena, count + 3, sizeof *colors);
    if (!colors)
        return gf_fail_memory(error);
    const gf_material held = *material; /* a store of bytes cannot change this copy */
    size_t v = 0;
    /* The usual lit part has no colours of its own, and a white or grey material: so one channel stands for three. */
    gf_material grey = held;
    grey.color.y = grey.color.z = grey.color.x;
    bool is_grey = !own && held.color.y == held.color.x && held.color.z == held.color.x;
    for (lit_colors in = load_colors(NULL, NULL, 0, 1); is_grey && v + 4 <= count; v += 4) {
        memcpy(&in.light, light + v, sizeof in.light);
        tint_colors(in, &grey, stays_straight, colors + v);
    }
    for (; v < count; v += 4)
        tint_colors(load_colors(own, light, v, count), &held, stays_straight, colors + v);
    draw->desc.colors = (gf_attribute){colors, sizeof *colors};
    draw->desc.color_type = GF_COLOR_BYTES;
    return GF_OK;
}

static gf_color product(gf_color a, gf_color b)
{
    return (gf_color){gf_byte_product(a.r, b.r), gf_byte_product(a.g, b.g), gf_byte_product(a.b, b.b),
                      gf_byte_product(a.a, b.a)};
}

void gf_surface_tint(gf_draw_desc *desc, gf_color tint)
{
    if (tint.r == 255 && tint.g == 255 && tint.b == 255 && tint.a == 255)
        return;
    if (tint.a < 255 && desc->blend.destination != GF_BLEND_ONE_MINUS_SRC_ALPHA) {
        /* A solid part has an alpha that means nothing, or that a cutoff reads, so it is faded by a constant. */
        desc->blend = (gf_blend){GF_BLEND_CONSTANT_ALPHA, GF_BLEND_ONE_MINUS_CONSTANT_ALPHA};
        desc->blend_color = (gf_color){0, 0, 0, tint.a};
        tint.a = 255;
    } else if (desc->blend.source == GF_BLEND_ONE && !desc->straight_colors) {
        tint = product(tint, (gf_color){tint.a, tint.a, tint.a, 255});
    }
    desc->color = product(desc->color, tint);
    gf_color *colors = (gf_color *)desc->colors.data; /* in the list's arena */
    for (size_t v = 0; colors && v < desc->vertex_count; v++)
        colors[v] = product(colors[v], tint);
}

/* One item for each index of the draw. Clears *ok on failure. */
static const void *per_corner(gf_draw_list *list, const gf_draw_desc *desc, const void *items, size_t size, bool *ok)
{
    if (!items)
        return NULL;
    char *copy = gf_arena_alloc(&list->arena, desc->index_count, size);
    *ok &= copy != NULL;
    for (size_t i = 0; copy && i < desc->index_count; i++)
        memcpy(copy + i * size, (const char *)items + gf_draw_index(desc, i) * size, size);
    return copy;
}

static bool separate_triangles(gf_draw_list *list, gf_draw *draw)
{
    gf_draw_desc *desc = &draw->desc;
    gf_draw_skin *skin = &draw->origin.skin;
    bool ok = true;
    desc->positions.data = per_corner(list, desc, desc->positions.data, sizeof(gf_vec3), &ok);
    desc->texcoords.data = per_corner(list, desc, desc->texcoords.data, sizeof(gf_vec2), &ok);
    desc->colors.data = per_corner(list, desc, desc->colors.data, sizeof(gf_vec4), &ok);
    skin->bind_positions = per_corner(list, desc, skin->bind_positions, sizeof(gf_vec3), &ok);
    skin->joints = per_corner(list, desc, skin->joints, skin->influences * sizeof(uint32_t), &ok);
    skin->weights = per_corner(list, desc, skin->weights, skin->influences * sizeof(float), &ok);
    desc->indices = NULL;
    desc->vertex_count = desc->index_count;
    return ok;
}

static void light_vertices(const gf_pose *pose, const gf_part *part, const gf_vec3 *normals,
                           const gf_normal_matrix *model_view, float *light)
{
    gf_skin_job skin = part->skin ? gf_pose_skin_job(pose, part) : (gf_skin_job){0};
    gf_mat4 frame = gf_pose_frame(pose, part->node);
    gf_headlight_job job = {part->mesh->vertex_count, normals, part->skin ? &skin : NULL, gf_normal_matrix_of(&frame),
                            *model_view};
    gf_headlight_vertices(&job, pose->isa, light);
}

gf_status gf_surface_light(gf_draw_list *list, gf_draw *draw, const gf_pose *pose, const gf_part *part,
                           const gf_mat4 *model_view, float **light, gf_error *error)
{
    const gf_mesh *mesh = part->mesh;
    if (!mesh->normals && !separate_triangles(list, draw))
        return gf_fail_memory(error);
    float *levels = gf_arena_alloc(&list->arena, draw->desc.vertex_count + 3, sizeof *levels);
    gf_vec3 *morphed = gf_arena_alloc(&list->arena, mesh->target_count ? mesh->vertex_count : 0, sizeof *morphed);
    if (!levels || !morphed)
        return gf_fail_memory(error);
    gf_normal_matrix to_eye = gf_normal_matrix_of(model_view);
    if (mesh->normals)
        light_vertices(pose, part, gf_pose_morph(pose, part, true, morphed), &to_eye, levels);
    else
        gf_headlight_faces(draw->desc.positions.data, draw->desc.vertex_count, &to_eye, levels);
    *light = levels;
    return GF_OK;
}
