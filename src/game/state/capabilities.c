#include "game/state/context.h"

enum { ANY = GF_USES_POINTS | GF_USES_LINES | GF_USES_TRIANGLES };

/* clang-format off */
#define DRAWN(value, group) {value, GL_##group##_BIT, NULL, 0}
#define REFUSED(value, group, uses) {value, GL_##group##_BIT, #value, uses}
#define ONLY_FIXED(value, group, uses) {value, GL_##group##_BIT, #value " with a shader of the game's own", uses}
#define CLIP_PLANE(number) ONLY_FIXED(GL_CLIP_PLANE##number, TRANSFORM, GF_USES_PROGRAM)
#define LIGHT(number) DRAWN(GL_LIGHT##number, LIGHTING)

/* Each one's bit is its index. What is not here changes no pixel of a target with one sample, or only matters under
 * something that is here. */
static const struct {
    uint32_t value, group; /* for glPushAttrib, beside GL_ENABLE_BIT; 0 if it is never saved */
    const char *name;
    unsigned uses;
} capabilities[] = {
    [GF_CAP_CULL_FACE] = DRAWN(GL_CULL_FACE, POLYGON),
    [GF_CAP_DEPTH_TEST] = DRAWN(GL_DEPTH_TEST, DEPTH_BUFFER),
    [GF_CAP_STENCIL_TEST] = DRAWN(GL_STENCIL_TEST, STENCIL_BUFFER),
    [GF_CAP_SCISSOR_TEST] = DRAWN(GL_SCISSOR_TEST, SCISSOR),
    [GF_CAP_ALPHA_TEST] = DRAWN(GL_ALPHA_TEST, COLOR_BUFFER),
    [GF_CAP_POLYGON_OFFSET] = DRAWN(GL_POLYGON_OFFSET_FILL, POLYGON),
    [GF_CAP_PROGRAM_POINT_SIZE] = DRAWN(GL_PROGRAM_POINT_SIZE, ENABLE),
    [GF_CAP_POINT_SPRITE] = DRAWN(GL_POINT_SPRITE, POINT),
    [GF_CAP_SEAMLESS] = {.value = GL_TEXTURE_CUBE_MAP_SEAMLESS},
    [GF_CAP_DISCARD] = {.value = GL_RASTERIZER_DISCARD},
    [GF_CAP_RESTART] = {.value = GL_PRIMITIVE_RESTART},
    [GF_CAP_FIXED_RESTART] = {.value = GL_PRIMITIVE_RESTART_FIXED_INDEX},
    [GF_CAP_SRGB] = DRAWN(GL_FRAMEBUFFER_SRGB, COLOR_BUFFER),
    [GF_CAP_COLOR_MATERIAL] = DRAWN(GL_COLOR_MATERIAL, LIGHTING),
    [GF_CAP_NORMALIZE] = DRAWN(GL_NORMALIZE, TRANSFORM),
    [GF_CAP_RESCALE_NORMAL] = DRAWN(GL_RESCALE_NORMAL, TRANSFORM),
    [GF_CAP_POINT_SMOOTH] = DRAWN(GL_POINT_SMOOTH, POINT),
    [GF_CAP_LINE_SMOOTH] = DRAWN(GL_LINE_SMOOTH, LINE),
    [GF_CAP_LIGHT] = LIGHT(0), LIGHT(1), LIGHT(2), LIGHT(3), LIGHT(4), LIGHT(5), LIGHT(6), LIGHT(7),
    [GF_CAP_LIGHTING] = ONLY_FIXED(GL_LIGHTING, LIGHTING, GF_USES_LONE_FRAGMENT_SHADER),
    [GF_CAP_FOG] = ONLY_FIXED(GL_FOG, FOG, GF_USES_LONE_VERTEX_SHADER),
    [GF_CAP_COLOR_SUM] = ONLY_FIXED(GL_COLOR_SUM, FOG, GF_USES_LONE_VERTEX_SHADER),
    [GF_CAP_CLIP_PLANE] = CLIP_PLANE(0), CLIP_PLANE(1), CLIP_PLANE(2), CLIP_PLANE(3), CLIP_PLANE(4), CLIP_PLANE(5),
    REFUSED(GL_CLIP_DISTANCE6, TRANSFORM, ANY), REFUSED(GL_CLIP_DISTANCE7, TRANSFORM, ANY),
    REFUSED(GL_COLOR_LOGIC_OP, COLOR_BUFFER, ANY), REFUSED(GL_DEPTH_CLAMP, TRANSFORM, ANY),
    REFUSED(GL_DEPTH_BOUNDS_TEST_EXT, DEPTH_BUFFER, ANY), REFUSED(GL_STENCIL_TEST_TWO_SIDE_EXT, STENCIL_BUFFER, ANY),
    REFUSED(GL_VERTEX_PROGRAM_TWO_SIDE, ENABLE, GF_USES_COLORS),
    REFUSED(GL_LINE_STIPPLE, LINE, GF_USES_LINES), REFUSED(GL_POLYGON_STIPPLE, POLYGON, GF_USES_TRIANGLES),
    REFUSED(GL_POLYGON_SMOOTH, POLYGON, GF_USES_TRIANGLES), REFUSED(GL_POLYGON_OFFSET_LINE, POLYGON, GF_USES_OUTLINES),
    REFUSED(GL_VERTEX_PROGRAM_ARB, ENABLE, GF_USES_FIXED_VERTEX),
    REFUSED(GL_FRAGMENT_PROGRAM_ARB, ENABLE, GF_USES_FIXED_FRAGMENT),
};
/* clang-format on */

/* Those that ES or the core profile took out; it rejects them. */
static bool is_missing(const gf_context *context, uint32_t value)
{
    if (value == GL_ALPHA_TEST || value == GL_POINT_SMOOTH || value == GL_POINT_SPRITE || value == GL_LINE_STIPPLE ||
        value == GL_POLYGON_STIPPLE || value == GL_VERTEX_PROGRAM_TWO_SIDE)
        return context->is_es || context->is_core;
    return context->is_es && (value == GL_LINE_SMOOTH || value == GL_POLYGON_SMOOTH || value == GL_COLOR_LOGIC_OP);
}

void gf_capability_set(gf_context *context, uint32_t value, bool is_on)
{
    if (value == GL_BLEND) {
        context->blending = is_on ? ~0u : 0;
        return;
    }
    for (size_t i = 0; i < GF_COUNT(capabilities); i++) {
        if (capabilities[i].value == value && !is_missing(context, value)) {
            context->capabilities = (context->capabilities & ~((uint64_t)1 << i)) | (uint64_t)is_on << i;
            return;
        }
    }
    static const uint32_t targets[] = {[GF_TEXTURE_2D] = GL_TEXTURE_2D,
                                       [GF_TEXTURE_CUBE] = GL_TEXTURE_CUBE_MAP,
                                       [GF_TEXTURE_RECTANGLE] = GL_TEXTURE_RECTANGLE,
                                       [GF_TEXTURE_3D] = GL_TEXTURE_3D,
                                       [GF_TEXTURE_OTHER] = GL_TEXTURE_1D};
    unsigned *enabled = &context->units[context->unit].enabled, *generated = &context->units[context->unit].generated;
    unsigned coordinate = value - GL_TEXTURE_GEN_S;
    if (coordinate < 4)
        *generated = (*generated & ~(1u << coordinate)) | (unsigned)is_on << coordinate;
    for (unsigned i = 0; i < GF_COUNT(targets); i++)
        if (value && targets[i] == value)
            *enabled = (*enabled & ~(1u << i)) | (unsigned)is_on << i;
}

uint64_t gf_capabilities_in(uint32_t groups)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < GF_COUNT(capabilities); i++)
        if (capabilities[i].group && groups & (capabilities[i].group | GL_ENABLE_BIT))
            bits |= (uint64_t)1 << i;
    return bits;
}

gf_status gf_capabilities_check(gf_machine *machine, unsigned uses, gf_error *error)
{
    uint64_t enabled = machine->context->capabilities;
    for (size_t i = GF_CAP_FIRST_REFUSED; enabled >> i; i++)
        if (enabled >> i & 1 && capabilities[i].uses & uses)
            return gf_refuse(machine, error, "%s", capabilities[i].name);
    return GF_OK;
}
