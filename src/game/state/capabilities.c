#include "game/state/context.h"

enum { ANY = GF_USES_POINTS | GF_USES_LINES | GF_USES_TRIANGLES };

/* clang-format off */
#define REFUSED(value, uses) {value, #value, uses}

/* Each one's bit is its index. What is not here changes no pixel of a target with one sample, or only matters under
 * something that is here. */
static const struct {
    uint32_t value;
    const char *name;
    unsigned uses;
} capabilities[] = {
    [GF_CAP_BLEND] = {.value = GL_BLEND},
    [GF_CAP_CULL_FACE] = {.value = GL_CULL_FACE},
    [GF_CAP_DEPTH_TEST] = {.value = GL_DEPTH_TEST},
    [GF_CAP_STENCIL_TEST] = {.value = GL_STENCIL_TEST},
    [GF_CAP_SCISSOR_TEST] = {.value = GL_SCISSOR_TEST},
    [GF_CAP_ALPHA_TEST] = {.value = GL_ALPHA_TEST},
    [GF_CAP_POLYGON_OFFSET] = {.value = GL_POLYGON_OFFSET_FILL},
    [GF_CAP_PROGRAM_POINT_SIZE] = {.value = GL_PROGRAM_POINT_SIZE},
    [GF_CAP_POINT_SPRITE] = {.value = GL_POINT_SPRITE},
    [GF_CAP_SEAMLESS] = {.value = GL_TEXTURE_CUBE_MAP_SEAMLESS},
    [GF_CAP_DISCARD] = {.value = GL_RASTERIZER_DISCARD},
    [GF_CAP_RESTART] = {.value = GL_PRIMITIVE_RESTART},
    [GF_CAP_FIXED_RESTART] = {.value = GL_PRIMITIVE_RESTART_FIXED_INDEX},
    [GF_CAP_SRGB] = {.value = GL_FRAMEBUFFER_SRGB},
    [GF_CAP_FIRST_REFUSED] = REFUSED(GL_COLOR_LOGIC_OP, ANY),
    REFUSED(GL_DEPTH_CLAMP, ANY), REFUSED(GL_DEPTH_BOUNDS_TEST_EXT, ANY), REFUSED(GL_STENCIL_TEST_TWO_SIDE_EXT, ANY),
    REFUSED(GL_VERTEX_PROGRAM_TWO_SIDE, GF_USES_COLORS),
    REFUSED(GL_CLIP_PLANE0, ANY), REFUSED(GL_CLIP_PLANE1, ANY), REFUSED(GL_CLIP_PLANE2, ANY),
    REFUSED(GL_CLIP_PLANE3, ANY), REFUSED(GL_CLIP_PLANE4, ANY), REFUSED(GL_CLIP_PLANE5, ANY),
    REFUSED(GL_CLIP_DISTANCE6, ANY), REFUSED(GL_CLIP_DISTANCE7, ANY),
    REFUSED(GL_POINT_SMOOTH, GF_USES_POINTS), REFUSED(GL_LINE_SMOOTH, GF_USES_LINES),
    REFUSED(GL_LINE_STIPPLE, GF_USES_LINES), REFUSED(GL_POLYGON_STIPPLE, GF_USES_TRIANGLES),
    REFUSED(GL_POLYGON_SMOOTH, GF_USES_TRIANGLES),
    REFUSED(GL_LIGHTING, GF_USES_FIXED_VERTEX), REFUSED(GL_VERTEX_PROGRAM_ARB, GF_USES_FIXED_VERTEX),
    REFUSED(GL_TEXTURE_GEN_S, GF_USES_FIXED_VERTEX), REFUSED(GL_TEXTURE_GEN_T, GF_USES_FIXED_VERTEX),
    REFUSED(GL_TEXTURE_GEN_R, GF_USES_FIXED_VERTEX), REFUSED(GL_TEXTURE_GEN_Q, GF_USES_FIXED_VERTEX),
    REFUSED(GL_FOG, GF_USES_FIXED_FRAGMENT), REFUSED(GL_COLOR_SUM, GF_USES_FIXED_FRAGMENT),
    REFUSED(GL_FRAGMENT_PROGRAM_ARB, GF_USES_FIXED_FRAGMENT),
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
    for (size_t i = 0; i < GF_COUNT(capabilities); i++) {
        if (capabilities[i].value == value && !is_missing(context, value)) {
            context->capabilities = (context->capabilities & ~((uint64_t)1 << i)) | (uint64_t)is_on << i;
            return;
        }
    }
    static const uint32_t targets[] = {GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_RECTANGLE, GL_TEXTURE_3D,
                                       GL_TEXTURE_1D};
    unsigned *enabled = &context->units[context->unit].enabled;
    for (unsigned i = 0; i < GF_COUNT(targets); i++)
        if (targets[i] == value)
            *enabled = (*enabled & ~(1u << i)) | (unsigned)is_on << i;
}

gf_status gf_capabilities_check(gf_machine *machine, unsigned uses, gf_error *error)
{
    uint64_t enabled = machine->context->capabilities;
    for (size_t i = GF_CAP_FIRST_REFUSED; enabled >> i; i++)
        if (enabled >> i & 1 && capabilities[i].uses & uses)
            return gf_refuse(machine, error, "%s", capabilities[i].name);
    return GF_OK;
}
