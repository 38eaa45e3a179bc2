/* Sampling a texel at a time: borders, the seams of cube maps, floats and depths. */
#include "render/pipeline/lookup.h"

enum { BORDER = -1 };

/* Each tap may be up to two texels outside. */
static gf_taps unwrapped_taps(int size, bool nearest, float u)
{
    float texels = gf_clamp_float(u * (float)size, -1, (float)size + 1);
    int steps = (int)lrintf((nearest ? floorf(texels) : texels) * GF_TEXEL_STEPS) - (nearest ? 0 : GF_TEXEL_STEPS / 2);
    return (gf_taps){steps >> 8, (steps >> 8) + 1, steps & 255};
}

static gf_taps taps_by(const gf_sampler *sampler, gf_sampler_wrap wrap, int size, bool nearest, float u)
{
    if (wrap == GF_SAMPLER_CLAMP_TO_BORDER || (wrap == GF_SAMPLER_CLAMP && !nearest)) {
        gf_taps taps = unwrapped_taps(size, nearest, wrap == GF_SAMPLER_CLAMP ? gf_clamp_float(u, 0, 1) : u);
        return (gf_taps){taps.first >= 0 && taps.first < size ? taps.first : BORDER,
                         taps.second >= 0 && taps.second < size ? taps.second : BORDER, taps.weight};
    }
    gf_texture_axis axis = {size, size, gf_plain_wrap(sampler, wrap)};
    return gf_taps_at(&axis, nearest, wrap == GF_SAMPLER_MIRROR_CLAMP_TO_EDGE ? fabsf(u) : u);
}

int gf_cube_face(gf_vec3 direction)
{
    float x = fabsf(direction.x), y = fabsf(direction.y), z = fabsf(direction.z);
    if (z >= x && z >= y)
        return 4 + (direction.z < 0);
    return x > y ? direction.x < 0 : 2 + (direction.y < 0);
}

/* For each face: the axes along which s, t and its normal lie, and their signs. */
static const struct {
    int axes[3];
    float signs[3];
} faces[GF_CUBE_FACES] = {
    {{2, 1, 0}, {-1, -1, 1}}, {{2, 1, 0}, {1, -1, -1}}, {{0, 2, 1}, {1, 1, 1}},
    {{0, 2, 1}, {1, -1, -1}}, {{0, 1, 2}, {1, -1, 1}},  {{0, 1, 2}, {-1, -1, -1}},
};

/* Along s, t and the normal. */
static gf_vec3 turn_to(int face, gf_vec3 direction)
{
    const float parts[3] = {direction.x, direction.y, direction.z}, *signs = faces[face].signs;
    const int *axes = faces[face].axes;
    return (gf_vec3){parts[axes[0]] * signs[0], parts[axes[1]] * signs[1], parts[axes[2]] * signs[2]};
}

gf_vec2 gf_cube_place(int face, gf_vec3 direction)
{
    gf_vec3 p = turn_to(face, direction);
    float scale = 0.5f / p.z;
    return (gf_vec2){p.x * scale + 0.5f, p.y * scale + 0.5f};
}

gf_vec2 gf_cube_slope(gf_vec3 direction, gf_vec3 derivative)
{
    int face = gf_cube_face(direction);
    gf_vec3 p = turn_to(face, direction), d = turn_to(face, derivative);
    float q = 1 / p.z;
    return (gf_vec2){(d.x - p.x * d.z * q) * q * 0.5f, (d.y - p.y * d.z * q) * q * 0.5f};
}

typedef struct texel {
    const gf_image *image; /* NULL for the border */
    int column, row;
} texel;

/* The texels that a sample mixes, row by row. */
typedef struct footprint {
    texel texels[4];
    int across, down; /* weights */
} footprint;

/* A tap that is off its face takes the nearest texel of the face that it points at. */
static texel cube_texel(const gf_sampler *sampler, int level, int face, int column, int row)
{
    const gf_image *image = gf_sampler_image(sampler, level, face);
    const float on_face[3] = {(float)(2 * column + 1) / (float)image->width - 1,
                              (float)(2 * row + 1) / (float)image->height - 1, 1};
    float parts[3] = {0};
    for (int i = 0; i < 3; i++)
        parts[faces[face].axes[i]] = on_face[i] * faces[face].signs[i];
    gf_vec3 direction = {parts[0], parts[1], parts[2]};
    face = gf_cube_face(direction);
    gf_vec2 place = gf_cube_place(face, direction);
    gf_texture texture = gf_sampler_texture(sampler, level, face, GF_FILTER_NEAREST);
    return (texel){gf_sampler_image(sampler, level, face), gf_taps_at(&texture.u, true, place.x).first,
                   gf_taps_at(&texture.v, true, place.y).first};
}

static inline footprint footprint_at(const gf_sampler *sampler, int level, int face, gf_filter filter, gf_vec2 place)
{
    const gf_image *image = gf_sampler_image(sampler, level, face);
    bool nearest = filter == GF_FILTER_NEAREST, is_seamless = sampler->is_cube && sampler->is_seamless;
    gf_taps columns = is_seamless ? unwrapped_taps(image->width, nearest, place.x)
                                  : taps_by(sampler, sampler->wrap_s, image->width, nearest, place.x);
    gf_taps rows = is_seamless ? unwrapped_taps(image->height, nearest, place.y)
                               : taps_by(sampler, sampler->wrap_t, image->height, nearest, place.y);
    footprint found = {.across = columns.weight, .down = rows.weight};
    for (int i = 0; i < 4; i++) {
        int column = i & 1 ? columns.second : columns.first, row = i & 2 ? rows.second : rows.first;
        found.texels[i] = is_seamless ? cube_texel(sampler, level, face, column, row)
                                      : (texel){column == BORDER || row == BORDER ? NULL : image, column, row};
    }
    return found;
}

gf_color gf_sample_at_edge(const gf_sampler *sampler, int level, int face, gf_filter filter, gf_vec2 place)
{
    const footprint found = footprint_at(sampler, level, face, filter, place);
    gf_color taps[4];
    for (int i = 0; i < 4; i++) {
        const texel *at = &found.texels[i];
        memcpy(&taps[i], at->image ? gf_image_at(at->image, at->column, at->row) : (const void *)&sampler->border,
               sizeof *taps);
    }
    return gf_mix(gf_mix(taps[0], taps[1], found.across), gf_mix(taps[2], taps[3], found.across), found.down);
}

bool gf_texel_under(const gf_sampler *sampler, const gf_lookup *lookup, size_t lane, int *column, int *row)
{
    if (!sampler->level_count || sampler->is_cube || sampler->layer_count || lookup->kind == GF_LOOKUP_SIZE)
        return false;
    const gf_image *image = gf_sampler_image(sampler, 0, 0);
    float place[2];
    for (int i = 0; i < 2; i++) {
        float size = (float)(i ? image->height : image->width);
        float given = lookup->kind == GF_LOOKUP_FETCH ? (float)lookup->coord[i]->i[lane] + 0.5f
                      : sampler->is_rectangle         ? lookup->coord[i]->f[lane]
                                                      : lookup->coord[i]->f[lane] * size;
        place[i] = (given + (float)lookup->offset[i]) / size;
    }
    const texel found = footprint_at(sampler, 0, 0, GF_FILTER_NEAREST, (gf_vec2){place[0], place[1]}).texels[0];
    *column = found.column;
    *row = found.row;
    return found.image;
}

gf_rgba gf_sample_deep(const gf_sampler *sampler, int level, int face, gf_filter filter, gf_vec2 place)
{
    const footprint found = footprint_at(sampler, level, face, filter, place);
    gf_rgba taps[4];
    for (int i = 0; i < 4; i++) {
        const texel *at = &found.texels[i];
        memcpy(&taps[i], at->image ? gf_image_floats_at(at->image, at->column, at->row) : sampler->deep_border,
               sizeof *taps);
    }
    return gf_deep_mix(gf_deep_mix(taps[0], taps[1], found.across), gf_deep_mix(taps[2], taps[3], found.across),
                       found.down);
}

static float depth_at(const gf_sampler *sampler, int column, int row, float reference)
{
    float depth = column == BORDER || row == BORDER ? (float)sampler->border.r * GF_BYTE_TO_FLOAT
                                                    : gf_depth_buffer_read(sampler->depths, column, row);
    if (!sampler->compare)
        return depth;
    /* A function has a bit for each outcome that passes. */
    reference = gf_clamp_float(reference, 0, 1);
    return (float)(sampler->compare >> (reference < depth ? 0 : reference == depth ? 1 : 2) & 1);
}

static float between(float from, float to, int weight)
{
    return from + (to - from) * ((float)weight / GF_TEXEL_STEPS);
}

float gf_sample_depth(const gf_sampler *sampler, gf_filter filter, gf_vec2 place, float reference)
{
    bool nearest = filter == GF_FILTER_NEAREST;
    gf_taps s = taps_by(sampler, sampler->wrap_s, sampler->depths->width, nearest, place.x);
    gf_taps t = taps_by(sampler, sampler->wrap_t, sampler->depths->height, nearest, place.y);
    if (nearest)
        return depth_at(sampler, s.first, t.first, reference);
    return between(between(depth_at(sampler, s.first, t.first, reference),
                           depth_at(sampler, s.second, t.first, reference), s.weight),
                   between(depth_at(sampler, s.first, t.second, reference),
                           depth_at(sampler, s.second, t.second, reference), s.weight),
                   t.weight);
}
