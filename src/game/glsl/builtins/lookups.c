/* The texture functions, whose names spell what they take. */
#include "game/glsl/lower.h"

enum { FETCH = 1, SIZE = 2, PROJECTED = 4, LOD = 8, GRADIENT = 16, OFFSET = 32, OLD_SHADOW = 64 };

static bool skip(const char **at, const char *part)
{
    bool found = strncmp(*at, part, strlen(part)) == 0;
    *at += found ? strlen(part) : 0;
    return found;
}

static bool parse_name(const char *at, uint32_t *flags)
{
    static const char *const shapes[] = {"1D", "2D", "3D", "Cube", "Rect", "Array"};
    static const char *const parts[] = {"Size", "Proj", "Lod", "Grad", "Offset"};
    *flags = skip(&at, "texelFetch") ? FETCH : skip(&at, "shadow") ? OLD_SHADOW : 0;
    if (!*flags && !skip(&at, "texture"))
        return false;
    for (size_t i = 0; i < GF_COUNT(shapes); i++)
        skip(&at, shapes[i]);
    for (size_t i = 0; i < GF_COUNT(parts); i++)
        *flags |= skip(&at, parts[i]) ? (uint32_t)SIZE << i : 0;
    return !*at || strcmp(at, "ARB") == 0 || strcmp(at, "EXT") == 0;
}

/* Engines declare functions that they never call, so an unsupported sampler is refused only if its lookup is reached.
 */
static const glsl_type *result_type(glsl_compiler *c, const char *sampler, uint32_t flags)
{
    if (flags & SIZE) {
        int sides = strstr(sampler, "3D") ? 3 : strstr(sampler, "1D") || strstr(sampler, "Buffer") ? 1 : 2;
        return glsl_vector(c, GF_GLSL_INT, sides + (strstr(sampler, "Array") != NULL));
    }
    int base = sampler[0] == 'i' ? GF_GLSL_INT : sampler[0] == 'u' ? GF_GLSL_UINT : GF_GLSL_FLOAT;
    return glsl_vector(c, base, strstr(sampler, "Shadow") && !(flags & OLD_SHADOW) ? 1 : 4);
}

static bool has_layers(int sampler)
{
    return sampler == GF_GLSL_SAMPLER_3D || sampler == GF_GLSL_SAMPLER_ARRAY;
}

/* The number of coordinates that have a gradient and an offset. */
static int sides_of(int sampler)
{
    return sampler == GF_GLSL_SAMPLER_CUBE || sampler == GF_GLSL_SAMPLER_3D ? 3 : 2;
}

static bool convert_arguments(glsl_compiler *c, uint32_t flags, glsl_expression **arguments, size_t count)
{
    int sampler = arguments[0]->type->base, sides = sides_of(sampler);
    int base = flags & (FETCH | SIZE) ? GF_GLSL_INT : GF_GLSL_FLOAT;
    const glsl_type *wanted[8];
    size_t needed = 1;
    int coordinates = sides + (sampler == GF_GLSL_SAMPLER_SHADOW || sampler == GF_GLSL_SAMPLER_ARRAY);
    if (flags & PROJECTED)
        wanted[needed++] = glsl_vector(c, base, count > 1 && arguments[1]->type->rows == 3 && coordinates == 2 ? 3 : 4);
    else if (!(flags & SIZE))
        wanted[needed++] = glsl_vector(c, base, coordinates);
    if (flags & LOD || (base == GF_GLSL_INT && sampler != GF_GLSL_SAMPLER_RECT))
        wanted[needed++] = glsl_vector(c, base, 1);
    for (int i = 0; i < 2 && flags & GRADIENT; i++)
        wanted[needed++] = glsl_vector(c, base, sides);
    if (flags & OFFSET)
        wanted[needed++] = glsl_vector(c, GF_GLSL_INT, sides);
    if (count == needed + 1 && !(flags & (FETCH | SIZE | LOD | GRADIENT)))
        wanted[needed++] = glsl_vector(c, base, 1);
    for (size_t i = 1; i < count && count == needed; i++)
        arguments[i] = glsl_convert(c, arguments[i], wanted[i]);
    return count == needed;
}

glsl_expression *glsl_call_lookup(glsl_compiler *c, const char *name, glsl_expression **arguments, size_t count)
{
    uint32_t flags;
    if (!parse_name(name, &flags) || count == 0 || !glsl_is_sampler(arguments[0]->type))
        return NULL;
    /* Only these may be combined. */
    if ((flags & SIZE && flags != SIZE) || (flags & FETCH && flags & ~(uint32_t)(FETCH | OFFSET)) ||
        (flags & LOD && flags & GRADIENT))
        return NULL;
    if (arguments[0]->type->base != GF_GLSL_SAMPLER_OTHER && !convert_arguments(c, flags, arguments, count))
        return NULL;
    glsl_expression *node =
        glsl_node(c, GLSL_LOOKUP, result_type(c, arguments[0]->type->name, flags), arguments, count);
    node->bits = flags;
    return node;
}

static gf_ssa vector_of(glsl_compiler *c, const gf_ssa *values, bool has_third)
{
    return glsl_emit(c, GF_OP_VECTOR, values[0], values[1], has_third ? values[2] : GF_FALSE);
}

static unsigned char offset_of(glsl_compiler *c, gf_ssa value)
{
    if (!gf_is_constant(&c->code, value))
        glsl_fail(c, "a lookup's offset must be constant");
    return (unsigned char)c->code.at[value].k;
}

/* All but the sampler. */
static gf_instruction describe(glsl_compiler *c, const glsl_expression *node, gf_ssa *const *arguments)
{
    gf_ssa *const *end = arguments + node->operand_count;
    uint32_t flags = node->bits;
    gf_lookup_mode mode = {.bits = 0};
    gf_instruction lookup = {0};
    mode.is_cube = node->operands[0]->type->base == GF_GLSL_SAMPLER_CUBE;
    mode.is_shadow = node->operands[0]->type->base == GF_GLSL_SAMPLER_SHADOW;
    mode.has_layers = has_layers(node->operands[0]->type->base);
    bool has_third = mode.is_cube || mode.is_shadow || mode.has_layers;
    bool has_three_sides = sides_of(node->operands[0]->type->base) == 3;
    gf_ssa none[3] = {0}, *coord = flags & SIZE ? none : *++arguments;
    if (flags & PROJECTED) {
        gf_ssa scale = GLSL_OP2(DIV, GLSL_FLOAT(1), coord[node->operands[1]->type->size - 1]);
        for (int i = 0; i < 2 + has_third; i++)
            coord[i] = GLSL_OP2(MUL, coord[i], scale);
    }
    lookup.a = vector_of(c, coord, has_third);
    arguments++;
    if (flags & GRADIENT) {
        lookup.b = vector_of(c, *arguments++, has_three_sides);
        lookup.c = vector_of(c, *arguments++, has_three_sides);
    } else if (flags & LOD || (flags & (FETCH | SIZE) && node->operands[0]->type->base != GF_GLSL_SAMPLER_RECT)) {
        lookup.b = **arguments++;
    }
    if (flags & OFFSET) {
        if (has_three_sides && offset_of(c, (*arguments)[2]))
            glsl_refuse(c, "an offset along the third side of a texture");
        mode.offset_x = offset_of(c, (*arguments)[0]);
        mode.offset_y = offset_of(c, (*arguments++)[1]);
    }
    if (arguments < end)
        lookup.b = **arguments;

    if (flags & (SIZE | FETCH))
        mode.kind = flags & SIZE ? GF_LOOKUP_SIZE : GF_LOOKUP_FETCH;
    else if (flags & GRADIENT)
        mode.kind = GF_LOOKUP_GRADIENT;
    else if (flags & LOD || c->stage == GLSL_VERTEX)
        mode.kind = GF_LOOKUP_LOD;
    mode.has_lod = mode.kind == GF_LOOKUP_IMPLICIT ? lookup.b != GF_FALSE : mode.kind != GF_LOOKUP_GRADIENT;
    lookup.k = mode.bits;
    return lookup;
}

static void look_up_if(glsl_compiler *c, gf_ssa test, gf_instruction lookup, int sampler, gf_ssa *out)
{
    gf_lookup_mode mode = {.bits = lookup.k};
    mode.sampler = (uint8_t)sampler;
    if (test != GF_TRUE)
        GLSL_OP1(IF, test);
    gf_ssa result = gf_emit(&c->code, GF_OP_LOOKUP, lookup.a, lookup.b, lookup.c, mode.bits);
    if (test != GF_TRUE)
        GLSL_OP1(END_IF, 0);
    glsl_check_code(c, &c->code);
    for (uint32_t i = 0; i < 4; i++)
        out[i] = GLSL_SELECT(test, result + 1 + i, out[i]);
}

/* A sampler's value is the offset of its word. One that is not constant yet, as in a loop, may be any in an array. */
gf_ssa *glsl_lower_lookup(glsl_compiler *c, const glsl_expression *node, gf_ssa *const *arguments)
{
    const glsl_type *type = node->operands[0]->type;
    if (type->base == GF_GLSL_SAMPLER_OTHER)
        glsl_refuse(c, type->name);
    gf_instruction lookup = describe(c, node, arguments);
    gf_ssa *out = glsl_new_values(c, 4);
    glsl_spend(c, c->program->uniform_count);
    for (size_t i = 0; i < c->program->uniform_count; i++) {
        const gf_glsl_uniform *uniform = &c->program->uniforms[i];
        for (int element = 0; (int)uniform->base == type->base && element < uniform->count; element++) {
            glsl_spend(c, 16);
            gf_ssa test = GLSL_OP2(IEQUAL, *arguments[0], GLSL_BITS((uint32_t)uniform->offset + (uint32_t)element));
            if (test == GF_TRUE || (test != GF_FALSE && (uniform->is_array || strchr(uniform->name, '['))))
                look_up_if(c, test, lookup, glsl_sampler_index(c, uniform, element), out);
        }
    }
    return out;
}
