/* The texture that each of a program's samplers reads, and how. */
#include "game/state/draw/draw.h"

/* Engines bind a small white texture where they want none. */
enum { MOST_SOLID_TEXELS = 64 };

typedef struct binding {
    const gf_texture_object *texture;
    const gf_texture_unit *unit;
    const gf_sampling *sampling;
    int first, level_count, face_count; /* no levels if it is incomplete; a layer counts as a face */
} binding;

static bool uses_mipmaps(const gf_sampling *sampling)
{
    return sampling->min_filter != GL_NEAREST && sampling->min_filter != GL_LINEAR;
}

/* Of a level that counts from the base. */
static int faces_in(const binding *bound, int level)
{
    return bound->texture->kind == GF_TEXTURE_3D ? gf_max_int(bound->face_count >> level, 1) : bound->face_count;
}

/* A 3D texture's smaller levels repeat their last layer. */
static gf_gl_surface *surface_at(const binding *bound, int index)
{
    int level = index / bound->face_count;
    int face = gf_min_int(index % bound->face_count, faces_in(bound, level) - 1);
    return bound->texture->surfaces[bound->first + level][face];
}

static binding binding_at(const gf_context *context, int unit, gf_texture_kind kind)
{
    const gf_texture_object *texture = gf_bound_texture(context, unit, kind);
    const gf_sampler_object *sampler = context->units[unit].sampler;
    binding bound = {texture,
                     &context->units[unit],
                     sampler ? &sampler->sampling : &texture->sampling,
                     texture->base_level,
                     0,
                     texture->base_level < GF_MAX_LEVELS ? gf_surface_count(texture, texture->base_level) : 0};
    const gf_gl_surface *base = bound.face_count ? surface_at(&bound, 0) : NULL;
    if (!base)
        return bound;
    int count = 1, last = gf_min_int(texture->max_level, GF_MAX_LEVELS - 1);
    if (uses_mipmaps(bound.sampling) && last < bound.first)
        return bound;
    int sides = base->width | base->height | (kind == GF_TEXTURE_3D ? bound.face_count : 0);
    while (uses_mipmaps(bound.sampling) && bound.first + count <= last && sides >> count &&
           (!texture->is_immutable || texture->surfaces[bound.first + count][0]))
        count++;
    for (int level = 1; level < count; level++)
        if (gf_surface_count(texture, bound.first + level) != faces_in(&bound, level))
            return bound;
    for (int i = 1; i < count * bound.face_count; i++) {
        const gf_gl_surface *surface = surface_at(&bound, i);
        int level = i / bound.face_count;
        if (!surface || surface->width != gf_max_int(base->width >> level, 1) ||
            surface->height != gf_max_int(base->height >> level, 1) || surface->format.value != base->format.value)
            return bound;
    }
    bound.level_count = count;
    return bound;
}

uint32_t gf_fixed_format(const gf_context *context, int unit, gf_texture_kind kind, bool *compares)
{
    binding bound = binding_at(context, unit, kind);
    const gf_format *format = bound.level_count ? &surface_at(&bound, 0)->format : NULL;
    bool is_depth = format && format->flags & GF_FORMAT_DEPTH;
    *compares = is_depth && bound.sampling->compare_mode != GL_NONE;
    if (is_depth)
        return bound.texture->depth_mode ? bound.texture->depth_mode : GL_LUMINANCE;
    return format ? format->base : 0;
}

static binding binding_of(const gf_machine *machine, size_t index)
{
    const gf_draw_scratch *scratch = machine->scratch;
    const gf_glsl_sampler *sampler = &scratch->program->executable.program->samplers[index];
    static const gf_texture_kind kinds[] = {
        [GF_GLSL_SAMPLER_2D] = GF_TEXTURE_2D,          [GF_GLSL_SAMPLER_CUBE] = GF_TEXTURE_CUBE,
        [GF_GLSL_SAMPLER_RECT] = GF_TEXTURE_RECTANGLE, [GF_GLSL_SAMPLER_3D] = GF_TEXTURE_3D,
        [GF_GLSL_SAMPLER_ARRAY] = GF_TEXTURE_ARRAY,    [GF_GLSL_SAMPLER_SHADOW] = GF_TEXTURE_2D,
        [GF_GLSL_SAMPLER_OTHER] = GF_TEXTURE_OTHER};
    return binding_at(machine->context, (int)(scratch->words[sampler->offset] % GF_TEXTURE_UNITS),
                      kinds[sampler->base]);
}

gf_gl_surface *gf_sampled_base(const gf_machine *machine, size_t index)
{
    binding bound = binding_of(machine, index);
    return bound.level_count ? surface_at(&bound, 0) : NULL;
}

/* What the format does to the channels, and then the texture's own swizzle. */
static void find_swizzle(const gf_machine *machine, const binding *bound, gf_swizzle out[4])
{
    const gf_context *context = machine->context;
    const gf_format *format = &surface_at(bound, 0)->format;
    gf_swizzle stored[] = {GF_SWIZZLE_RED,   GF_SWIZZLE_GREEN, GF_SWIZZLE_BLUE,
                           GF_SWIZZLE_ALPHA, GF_SWIZZLE_ZERO,  GF_SWIZZLE_ONE};
    if (format->flags & GF_FORMAT_DEPTH) {
        bool is_red = context->is_core || (context->is_es && format->value != format->base);
        uint32_t mode = is_red ? GL_RED : bound->texture->depth_mode;
        stored[0] = mode == GL_ALPHA ? GF_SWIZZLE_ZERO : GF_SWIZZLE_RED;
        stored[1] = stored[2] = mode == GL_RED ? GF_SWIZZLE_ZERO : stored[0];
        stored[3] = mode == GL_ALPHA || mode == GL_INTENSITY ? GF_SWIZZLE_RED : GF_SWIZZLE_ONE;
    }
    for (int c = 0; c < 4; c++)
        out[c] = stored[bound->texture->swizzle[c]];
}

static gf_status check_surface(gf_machine *machine, const binding *bound, gf_gl_surface *surface, gf_error *error)
{
    const gf_format *format = &surface->format;
    GF_TRY(gf_surface_use(machine, surface, error));
    if (surface->depth && (bound->level_count * bound->face_count > 1 || gf_has_layers(bound->texture) ||
                           !(format->flags & GF_FORMAT_DEPTH)))
        return gf_refuse(machine, error, "sampling stencil, or depth with mipmaps, faces or layers");
    return GF_OK;
}

static bool find_solid_color(const gf_machine *machine, const binding *bound, float out[4])
{
    const gf_sampling *sampling = bound->sampling;
    const gf_gl_surface *base = surface_at(bound, 0);
    if (!base->image || base->format.precision || base->width * base->height > MOST_SOLID_TEXELS)
        return false;
    for (int i = 0; i < (bound->texture->kind == GF_TEXTURE_3D ? 3 : 2); i++) {
        uint32_t wrap = i == 2 ? sampling->wrap_r : i ? sampling->wrap_t : sampling->wrap_s;
        if (wrap != GL_REPEAT && wrap != GL_CLAMP_TO_EDGE && wrap != GL_MIRRORED_REPEAT)
            return false;
    }
    const uint8_t *first = base->image->pixels;
    for (int i = 0; i < bound->level_count * bound->face_count; i++) {
        const gf_gl_surface *surface = surface_at(bound, i);
        if (!surface->image || surface->is_drawn || surface->refusal ||
            surface->format.flags & ~(sampling->skips_decode ? (unsigned)GF_FORMAT_SRGB : 0))
            return false;
        for (size_t at = 0; at < gf_image_bytes(surface->image); at += 4)
            if (memcmp(surface->image->pixels + at, first, 4) != 0)
                return false;
    }
    gf_swizzle swizzle[4];
    find_swizzle(machine, bound, swizzle);
    for (int c = 0; c < 4; c++)
        out[c] = swizzle[c] <= GF_SWIZZLE_ALPHA ? (float)first[swizzle[c]] * GF_BYTE_TO_FLOAT
                                                : (float)(swizzle[c] == GF_SWIZZLE_ONE);
    return true;
}

void gf_find_constant_samplers(gf_machine *machine, gf_shader_constants *constants)
{
    const gf_glsl_program *program = machine->scratch->program->executable.program;
    constants->solid = 0;
    for (size_t i = 0; i < program->sampler_count; i++) {
        binding bound = binding_of(machine, i);
        gf_drawn_texture *texture = &machine->scratch->textures[i];
        *texture = (gf_drawn_texture){program->samplers[i].name,
                                      bound.texture->object.label,
                                      (uint32_t)bound.texture->object.name,
                                      0,
                                      false,
                                      bound.level_count ? surface_at(&bound, 0)->image : NULL,
                                      bound.level_count ? surface_at(&bound, 0)->serial : 0};
        for (int at = 0; at < bound.level_count * bound.face_count; at++) {
            texture->version = gf_max_size(texture->version, surface_at(&bound, at)->version);
            texture->is_drawn |= surface_at(&bound, at)->is_drawn;
        }
        machine->scratch->samplers[i] = (gf_sampler){0};
        if (bound.level_count && program->samplers[i].base != GF_GLSL_SAMPLER_SHADOW &&
            find_solid_color(machine, &bound, constants->colors[i]))
            constants->solid |= 1u << i;
    }
}

static gf_status find_wrap(gf_machine *machine, uint32_t value, gf_sampler_wrap *out, gf_error *error)
{
    static const uint32_t wraps[] = {
        [GF_SAMPLER_CLAMP_TO_EDGE] = GL_CLAMP_TO_EDGE,
        [GF_SAMPLER_REPEAT] = GL_REPEAT,
        [GF_SAMPLER_MIRRORED_REPEAT] = GL_MIRRORED_REPEAT,
        [GF_SAMPLER_CLAMP_TO_BORDER] = GL_CLAMP_TO_BORDER,
        [GF_SAMPLER_CLAMP] = GL_CLAMP,
        [GF_SAMPLER_MIRROR_CLAMP_TO_EDGE] = GL_MIRROR_CLAMP_TO_EDGE,
    };
    for (size_t i = 0; i < GF_COUNT(wraps); i++) {
        if (wraps[i] == value) {
            *out = (gf_sampler_wrap)i;
            return GF_OK;
        }
    }
    return gf_refuse(machine, error, "the wrap mode 0x%04X", value);
}

static gf_status prepare(gf_machine *machine, size_t index, bool flush, gf_error *error)
{
    const gf_context *context = machine->context;
    binding bound = binding_of(machine, index);
    const gf_sampling *sampling = bound.sampling;
    gf_sampler *sampler = &machine->scratch->samplers[index];
    gf_draw_scratch *scratch = machine->scratch;
    if (bound.texture->unsupported)
        return gf_refuse(machine, error, "%s", bound.texture->unsupported);
    *sampler = (gf_sampler){.is_cube = bound.texture->kind == GF_TEXTURE_CUBE,
                            .swizzle = {GF_SWIZZLE_RED, GF_SWIZZLE_GREEN, GF_SWIZZLE_BLUE, GF_SWIZZLE_ALPHA}};
    if (!bound.level_count)
        return GF_OK;
    if (sampling->is_anisotropic && bound.level_count > 1) {
        if (!machine->options.is_the_driver)
            return gf_refuse(machine, error, "anisotropic filtering");
        gf_machine_warn(machine, GF_WARN_ANISOTROPY);
    }
    if (!GF_RESERVE(scratch->images[index].items, scratch->images[index].capacity,
                    (size_t)bound.level_count * (size_t)bound.face_count))
        return gf_fail_memory(error);
    gf_image **images = scratch->images[index].items;
    for (int i = 0; i < bound.level_count * bound.face_count; i++) {
        gf_gl_surface *surface = surface_at(&bound, i);
        GF_TRY(check_surface(machine, &bound, surface, error));
        if (flush)
            GF_TRY(gf_surface_flush(machine, surface, error));
        bool decodes = surface->format.flags & GF_FORMAT_SRGB && !sampling->skips_decode;
        if (decodes)
            GF_TRY(gf_surface_decode(machine, surface, error));
        images[i] = decodes ? surface->decoded : surface->image;
    }
    const gf_gl_surface *base = surface_at(&bound, 0);
    const gf_glsl_sampler *declared = &machine->scratch->program->executable.program->samplers[index];
    bool compares = base->depth && sampling->compare_mode != GL_NONE;
    if (compares != (declared->base == GF_GLSL_SAMPLER_SHADOW))
        return gf_refuse(machine, error, "giving \"%s\" a texture that %s depths, which GL leaves undefined,",
                         declared->name, compares ? "compares" : "does not compare");
    sampler->compare = compares ? (gf_compare_func)sampling->compare_func : 0;
    uint32_t min = sampling->min_filter;
    sampler->depths = base->depth;
    sampler->images = base->depth ? NULL : images;
    sampler->level_count = base->depth ? 0 : bound.level_count;
    sampler->layer_count = gf_has_layers(bound.texture) ? bound.face_count : 0;
    sampler->is_volume = bound.texture->kind == GF_TEXTURE_3D;
    sampler->is_seamless = context->is_es || gf_is_enabled(context, GF_CAP_SEAMLESS);
    sampler->is_rectangle = bound.texture->kind == GF_TEXTURE_RECTANGLE;
    sampler->mag_filter = sampling->mag_filter == GL_NEAREST ? GF_FILTER_NEAREST : GF_FILTER_LINEAR;
    sampler->min_filter = min == GL_NEAREST || min == GL_NEAREST_MIPMAP_NEAREST || min == GL_NEAREST_MIPMAP_LINEAR
                              ? GF_FILTER_NEAREST
                              : GF_FILTER_LINEAR;
    sampler->mipmap = bound.level_count == 1            ? GF_MIPMAP_NONE
                      : min >= GL_NEAREST_MIPMAP_LINEAR ? GF_MIPMAP_LINEAR
                                                        : GF_MIPMAP_NEAREST;
    memcpy(sampler->deep_border, sampling->border, sizeof sampling->border);
    gf_format_reduce_floats(&base->format, sampler->deep_border);
    sampler->border = gf_color_of_floats(sampling->border);
    gf_format_reduce(&base->format, (uint8_t *)&sampler->border, !base->depth);
    sampler->min_lod = sampling->min_lod;
    sampler->max_lod = sampling->max_lod;
    sampler->lod_bias = sampling->lod_bias + bound.unit->lod_bias;
    find_swizzle(machine, &bound, sampler->swizzle);
    /* A face never wraps round to its other side. */
    if (sampler->is_cube)
        return GF_OK;
    if (sampler->is_volume)
        GF_TRY(find_wrap(machine, sampling->wrap_r, &sampler->wrap_r, error));
    if (sampler->wrap_r > GF_SAMPLER_MIRRORED_REPEAT)
        return gf_refuse(machine, error, "the wrap mode 0x%04X between layers", sampling->wrap_r);
    GF_TRY(find_wrap(machine, sampling->wrap_s, &sampler->wrap_s, error));
    return find_wrap(machine, sampling->wrap_t, &sampler->wrap_t, error);
}

/* GL rejects such a draw, unless the driver has optimised one of the two away, and that cannot be known here. */
gf_status gf_check_sampler_units(gf_machine *machine, gf_error *error)
{
    const gf_glsl_program *program = machine->scratch->program->executable.program;
    const uint32_t *words = machine->scratch->words;
    uint32_t used = gf_shader_describe(program->vertex)->samplers | gf_shader_describe(program->fragment)->samplers;
    for (; used; used &= used - 1) {
        const gf_glsl_sampler *one = &program->samplers[__builtin_ctz(used)];
        for (uint32_t rest = used; rest; rest &= rest - 1) {
            const gf_glsl_sampler *other = &program->samplers[__builtin_ctz(rest)];
            if (one->base != other->base && words[one->offset] == words[other->offset])
                return gf_refuse(machine, error, "giving one texture unit to \"%s\" and \"%s\", whose types differ,",
                                 one->name, other->name);
        }
    }
    return GF_OK;
}

gf_status gf_prepare_samplers(gf_machine *machine, uint32_t used, bool flush, gf_error *error)
{
    for (; used; used &= used - 1)
        GF_TRY(prepare(machine, (size_t)__builtin_ctz(used), flush, error));
    return GF_OK;
}
