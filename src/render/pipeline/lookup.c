/* Sorts a lookup's lanes by the image and the filter that each needs, and samples each such group together.
 * `texels` is four arrays of lanes: one for each channel of an image with floats, or else bytes in the first. */
#include "render/pipeline/lookup.h"

/* A quad's lanes, from its first; and the first lane of every quad. */
#define QUAD UINT64_C(0x33)
#define QUAD_STARTS UINT64_C(0x0505050505050505)

typedef struct search {
    const gf_stages *stages;
    const gf_sampler *sampler;
    const gf_lookup *lookup;
    gf_target_size size;   /* of the first level */
    const gf_lanes *s, *t; /* 0 to 1 across an image */
    uint64_t on_face[GF_CUBE_FACES];
} search;

static gf_target_size size_of(const gf_sampler *sampler, int level)
{
    if (sampler->depths && level == 0)
        return (gf_target_size){sampler->depths->width, sampler->depths->height};
    if (sampler->depths || level < 0 || level >= sampler->level_count)
        return (gf_target_size){0, 0};
    const gf_image *image = gf_sampler_image(sampler, level, 0);
    return (gf_target_size){image->width, image->height};
}

/* Of a level that exists. */
static int layers_in(const gf_sampler *sampler, int level)
{
    return gf_max_int(sampler->layer_count >> (sampler->is_volume ? level : 0), 1);
}

static gf_vec3 vector_in(const gf_lanes *const parts[3], size_t lane)
{
    return (gf_vec3){parts[0]->f[lane], parts[1]->f[lane], parts[2] ? parts[2]->f[lane] : 0};
}

static void place_lanes(search *self, gf_lanes *s, gf_lanes *t)
{
    const gf_lookup *lookup = self->lookup;
    GF_EACH_LANE(lane, lookup->lanes) {
        gf_vec3 given = vector_in(lookup->coord, lane);
        int face = self->sampler->is_cube ? gf_cube_face(given) : 0;
        gf_vec2 place = self->sampler->is_cube
                            ? gf_cube_place(face, given)
                            : (gf_vec2){given.x / (float)self->size.width, given.y / (float)self->size.height};
        s->f[lane] = place.x;
        t->f[lane] = place.y;
        self->on_face[face] |= UINT64_C(1) << lane;
    }
    self->s = s;
    self->t = t;
}

/* Exact at powers of two, and straight between them, as llvmpipe's is. */
static float rough_log2(float value)
{
    uint32_t bits;
    value = gf_clamp_float(value, 0x1p-100f, 0x1p100f);
    memcpy(&bits, &value, sizeof bits);
    return (float)((int)(bits >> 23) - 127) + (float)(bits & 0x7fffff) * 0x1p-23f;
}

static float squared_length(const search *self, float s, float t)
{
    s *= (float)self->size.width;
    t *= (float)self->size.height;
    return s * s + t * t;
}

/* The square of the way, in texels, to the next pixel: the one in lane ^ step, unless the lookup gives gradients. */
static float squared_stride(const search *self, size_t lane, size_t step, const gf_lanes *const gradient[3])
{
    const gf_lookup *lookup = self->lookup;
    gf_vec3 from = vector_in(lookup->coord, lane), to = vector_in(lookup->coord, lane ^ step);
    gf_vec3 way = lookup->kind == GF_LOOKUP_GRADIENT ? vector_in(gradient, lane)
                                                     : (gf_vec3){to.x - from.x, to.y - from.y, to.z - from.z};
    if (self->sampler->is_rectangle)
        return way.x * way.x + way.y * way.y;
    gf_vec2 slope = self->sampler->is_cube ? gf_cube_slope(from, way) : (gf_vec2){way.x, way.y};
    if (!self->sampler->is_volume)
        return squared_length(self, slope.x, slope.y);
    float layers = way.z * (float)self->sampler->layer_count;
    return squared_length(self, slope.x, slope.y) + layers * layers;
}

/* A quad takes its first pixel's level of detail, except on a cube, where it may span faces. */
static bool shares_lod(const search *self)
{
    return self->lookup->kind == GF_LOOKUP_IMPLICIT && !self->sampler->is_cube;
}

static float lod_at(const search *self, size_t lane)
{
    const gf_lookup *lookup = self->lookup;
    float lod = lookup->lod && lookup->kind != GF_LOOKUP_GRADIENT ? lookup->lod->f[lane] : 0;
    if (shares_lod(self) && !self->sampler->is_volume) {
        const float *s = self->s->f + (lane & ~(size_t)5), *t = self->t->f + (lane & ~(size_t)5);
        lod += 0.5f * rough_log2(gf_max_float(squared_length(self, s[1] - s[0], t[1] - t[0]),
                                              squared_length(self, s[4] - s[0], t[4] - t[0])));
    } else if (lookup->kind != GF_LOOKUP_LOD) {
        lane &= shares_lod(self) ? ~(size_t)5 : SIZE_MAX;
        lod += 0.5f * rough_log2(gf_max_float(squared_stride(self, lane, 1, lookup->dx),
                                              squared_stride(self, lane, 4, lookup->dy)));
    }
    return gf_clamp_float(lod + self->sampler->lod_bias, self->sampler->min_lod, self->sampler->max_lod);
}

static bool is_inside(float u, int size)
{
    return u * (float)size >= 0.5f && u * (float)size <= (float)size - 0.5f;
}

static void sample_image(const search *self, int level, int face, gf_filter filter, uint64_t lanes, gf_lanes *texels)
{
    const gf_texture texture = gf_sampler_texture(self->sampler, level, face, filter);
    const gf_lanes *s = self->s, *t = self->t;
    const int *offset = self->lookup->offset;
    gf_lanes moved[2];
    if (offset[0] || offset[1]) {
        for (size_t lane = 0; lane < GF_SHADER_LANES; lane++) {
            moved[0].f[lane] = s->f[lane] + (float)offset[0] / (float)texture.u.size;
            moved[1].f[lane] = t->f[lane] + (float)offset[1] / (float)texture.v.size;
        }
        s = &moved[0];
        t = &moved[1];
    }
    if (gf_sampler_is_deep(self->sampler)) {
        if (self->stages->sample_deep)
            lanes = self->stages->sample_deep(gf_sampler_image(self->sampler, level, face), texture.nearest, s, t,
                                              lanes, texels);
        GF_EACH_LANE(lane, lanes)
            gf_deep_put(texels, lane,
                        gf_sample_deep(self->sampler, level, face, filter, (gf_vec2){s->f[lane], t->f[lane]}));
        return;
    }
    self->stages->sample(&texture, s, t, lanes, texels);
    if (!gf_sampler_has_special_edges(self->sampler, filter))
        return;
    GF_EACH_LANE(lane, lanes)
        if (!is_inside(s->f[lane], texture.u.size) || !is_inside(t->f[lane], texture.v.size))
            gf_put_in_lane(texels, lane,
                           gf_sample_at_edge(self->sampler, level, face, filter, (gf_vec2){s->f[lane], t->f[lane]}));
}

static void mix(const search *self, gf_lanes *texels, const gf_lanes *others, const gf_lanes *weights, uint64_t lanes)
{
    if (lanes)
        (gf_sampler_is_deep(self->sampler) ? self->stages->mix_deep : self->stages->mix)(texels, others, weights,
                                                                                         lanes);
}

static void sample_each_layer(const search *self, int level, gf_filter filter, const int *layers, uint64_t lanes,
                              gf_lanes *texels)
{
    for (uint64_t alike; lanes; lanes &= ~alike) {
        const int layer = layers[__builtin_ctzll(lanes)];
        alike = 0;
        GF_EACH_LANE(lane, lanes)
            alike |= (uint64_t)(layers[lane] == layer) << lane;
        sample_image(self, level, layer, filter, alike, texels);
    }
}

/* An array gives its nearest layer, and a volume is filtered between two. */
static void sample_layers(const search *self, int level, gf_filter filter, uint64_t lanes, gf_lanes *texels)
{
    const gf_sampler *sampler = self->sampler;
    const int count = layers_in(sampler, level);
    const gf_texture_axis axis = {count, count, gf_plain_wrap(sampler, sampler->wrap_r)};
    int near[GF_SHADER_LANES] = {0}, far[GF_SHADER_LANES] = {0};
    gf_lanes weights, others[4];
    uint64_t mixed = 0;
    GF_EACH_LANE(lane, lanes) {
        const float r = self->lookup->coord[2]->f[lane];
        gf_taps taps = sampler->is_volume
                           ? gf_taps_at(&axis, filter == GF_FILTER_NEAREST, r)
                           : (gf_taps){r > 0 ? (int)lrintf(gf_min_float(r, (float)(count - 1))) : 0, 0, 0};
        near[lane] = taps.first;
        far[lane] = taps.second;
        weights.i[lane] = taps.weight;
        mixed |= (uint64_t)(taps.weight != 0) << lane;
    }
    sample_each_layer(self, level, filter, near, lanes, texels);
    sample_each_layer(self, level, filter, far, mixed, others);
    mix(self, texels, others, &weights, mixed);
}

static void sample_level(const search *self, int level, gf_filter filter, uint64_t lanes, gf_lanes *texels)
{
    if (lanes && self->sampler->layer_count) {
        sample_layers(self, level, filter, lanes, texels);
        return;
    }
    for (int face = 0; lanes && face < GF_CUBE_FACES; face++) {
        if (lanes & self->on_face[face])
            sample_image(self, level, face, filter, lanes & self->on_face[face], texels);
        lanes &= ~self->on_face[face];
    }
}

static void sample_mipmaps(const search *self, gf_lanes *texels)
{
    const gf_sampler *sampler = self->sampler;
    const gf_lookup *lookup = self->lookup;
    const bool is_by_quad = shares_lod(self) && !lookup->lod;
    const int last = sampler->mipmap == GF_MIPMAP_NONE ? 0 : sampler->level_count - 1;
    uint64_t magnified = 0, mixed = 0, at_level[GF_MAX_LEVELS] = {0};
    gf_lanes weights, others[4];
    const bool is_one_lod = lookup->kind == GF_LOOKUP_LOD && lookup->lod &&
                            memcmp(lookup->lod->u, lookup->lod->u + 1, sizeof *lookup->lod - sizeof(float)) == 0;
    GF_EACH_LANE(lane, is_one_lod ? 1 : is_by_quad ? lookup->lanes & QUAD_STARTS : lookup->lanes) {
        const uint64_t alike = is_one_lod ? lookup->lanes : (is_by_quad ? QUAD : 1) << lane;
        float lod = lod_at(self, lane);
        if (!(lod > 0)) {
            magnified |= alike;
            continue;
        }
        int steps = (int)(gf_min_float(lod, (float)last) * GF_TEXEL_STEPS);
        if (sampler->mipmap == GF_MIPMAP_NEAREST)
            steps = (steps + GF_TEXEL_STEPS / 2) & -GF_TEXEL_STEPS;
        at_level[steps >> 8] |= alike;
        mixed |= steps & 255 ? alike : 0;
        weights.i[lane] = steps & 255;
        for (size_t other = 1; is_one_lod && other < GF_SHADER_LANES; other++)
            weights.i[other] = steps & 255;
        if (is_by_quad)
            weights.i[lane + 1] = weights.i[lane + 4] = weights.i[lane + 5] = steps & 255;
    }
    sample_level(self, 0, sampler->mag_filter, magnified, texels);
    for (int level = 0; level <= last; level++) {
        sample_level(self, level, sampler->min_filter, at_level[level], texels);
        sample_level(self, level + 1, sampler->min_filter, at_level[level] & mixed, others);
    }
    mix(self, texels, others, &weights, mixed);
}

/* A texel that does not exist is zero. For depths, a lane takes a float. */
static void fetch(const gf_sampler *sampler, const gf_lookup *lookup, gf_lanes *texels)
{
    GF_EACH_LANE(lane, lookup->lanes) {
        int level = lookup->lod ? lookup->lod->i[lane] : 0;
        gf_target_size size = size_of(sampler, level);
        int64_t column = (int64_t)lookup->coord[0]->i[lane] + lookup->offset[0];
        int64_t row = (int64_t)lookup->coord[1]->i[lane] + lookup->offset[1];
        int layer = sampler->layer_count ? lookup->coord[2]->i[lane] : 0;
        if (column < 0 || column >= size.width || row < 0 || row >= size.height || layer < 0 ||
            layer >= layers_in(sampler, level))
            gf_deep_put(texels, lane, (gf_rgba){0});
        else if (sampler->depths)
            texels->f[lane] = gf_depth_buffer_read(sampler->depths, (int)column, (int)row);
        else if (gf_sampler_is_deep(sampler))
            gf_deep_put(texels, lane, gf_deep_at(gf_sampler_image(sampler, level, layer), (int)column, (int)row));
        else
            memcpy(&texels->u[lane], gf_image_at(gf_sampler_image(sampler, level, layer), (int)column, (int)row), 4);
    }
}

static __attribute__((noinline)) void sample(const gf_stages *stages, const gf_sampler *sampler,
                                             const gf_lookup *lookup, gf_lanes *texels)
{
    search self = {stages, sampler, lookup, size_of(sampler, 0), lookup->coord[0], lookup->coord[1], {0}};
    gf_lanes places[2];
    if (sampler->is_cube || sampler->is_rectangle)
        place_lanes(&self, &places[0], &places[1]);
    else
        self.on_face[0] = lookup->lanes;
    if (sampler->depths) {
        gf_vec2 shift = {(float)lookup->offset[0] / (float)self.size.width,
                         (float)lookup->offset[1] / (float)self.size.height};
        GF_EACH_LANE(lane, lookup->lanes)
            texels->f[lane] = gf_sample_depth(
                sampler,
                gf_sampler_needs_lod(sampler) && lod_at(&self, lane) > 0 ? sampler->min_filter : sampler->mag_filter,
                (gf_vec2){self.s->f[lane] + shift.x, self.t->f[lane] + shift.y},
                lookup->coord[2] ? lookup->coord[2]->f[lane] : 0);
    } else if (gf_sampler_needs_lod(sampler)) {
        sample_mipmaps(&self, texels);
    } else {
        sample_level(&self, 0, sampler->mag_filter, lookup->lanes, texels);
    }
}

void gf_look_up(const gf_stages *stages, const gf_sampler *sampler, const gf_lookup *lookup)
{
    if (lookup->kind == GF_LOOKUP_SIZE) {
        GF_EACH_LANE(lane, lookup->lanes) {
            int level = lookup->lod ? lookup->lod->i[lane] : 0;
            gf_target_size size = size_of(sampler, level);
            lookup->result[0]->i[lane] = size.width;
            lookup->result[1]->i[lane] = size.height;
            lookup->result[2]->i[lane] = size.width ? layers_in(sampler, level) : 0;
        }
        return;
    }
    gf_lanes texels[4];
    bool is_complete = sampler->level_count > 0 || sampler->depths;
    if (is_complete && lookup->kind == GF_LOOKUP_FETCH) {
        fetch(sampler, lookup, texels);
    } else if (gf_sampler_is_plain(sampler) && !lookup->offset[0] && !lookup->offset[1]) {
        const gf_texture texture = gf_sampler_texture(sampler, 0, 0, sampler->mag_filter);
        stages->sample(&texture, lookup->coord[0], lookup->coord[1], lookup->lanes, texels);
    } else if (is_complete) {
        sample(stages, sampler, lookup, texels);
    }
    for (unsigned i = 0; i < 4; i++) {
        if (!(lookup->channels >> i & 1))
            continue;
        gf_swizzle source = is_complete ? sampler->swizzle[i] : i < 3 ? GF_SWIZZLE_ZERO : GF_SWIZZLE_ONE;
        gf_lanes *result = lookup->result[i];
        if (source >= GF_SWIZZLE_ZERO)
            for (size_t lane = 0; lane < GF_SHADER_LANES; lane++)
                result->f[lane] = source == GF_SWIZZLE_ONE ? 1.0f : 0.0f;
        else if (sampler->depths)
            *result = texels[0];
        else if (gf_sampler_is_deep(sampler))
            *result = texels[source];
        else
            stages->unpack(texels, source, lookup->lanes, result);
    }
}

void gf_sampler_look_up(const gf_sampler *sampler, const gf_lookup *lookup, gf_isa isa)
{
    gf_look_up(gf_stages_for(isa), sampler, lookup);
}
