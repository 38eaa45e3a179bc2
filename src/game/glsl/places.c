/* Reading and writing parts of variables. A dynamic index is clamped; it loads from a uniform, and otherwise selects
 * among all that it could mean, which folds away if unrolling makes it constant. */
#include "game/glsl/lower.h"

static glsl_place whole_place(glsl_compiler *c, const glsl_type *type, gf_ssa *cells)
{
    return (glsl_place){.type = type, .cells = cells, .choices = GLSL_NEW(c, uint32_t), .choice_count = 1};
}

static glsl_place locate_variable(glsl_compiler *c, const glsl_variable *variable)
{
    glsl_place place = whole_place(c, variable->type, NULL);
    if (variable->qualifiers.storage == GLSL_UNIFORM) {
        place.offset = glsl_uniform_offset(c, variable);
    } else if (variable->bits) {
        place.cells = glsl_new_values(c, variable->type->size);
        glsl_spend(c, 16 * (size_t)variable->type->size);
        for (uint32_t i = 0; i < variable->type->size; i++)
            place.cells[i] = GLSL_BITS(variable->bits[i]);
    } else {
        place.cells = c->cells + variable->cell;
    }
    return place;
}

static uint32_t swizzled(const glsl_place *place, uint32_t component)
{
    return place->swizzle_count ? place->swizzle >> 2 * component & 3 : component;
}

static void apply_index(glsl_compiler *c, glsl_place *place, gf_ssa index)
{
    const glsl_type *type = place->type;
    uint32_t length = place->swizzle_count ? place->swizzle_count : type->length;
    gf_ssa last = GLSL_BITS(length - 1);
    index = GLSL_SELECT(GLSL_OP2(ULESS, index, last), index, last);
    if (place->swizzle_count)
        index = GLSL_OP2(AND, GLSL_OP2(USHIFT_RIGHT, GLSL_BITS(place->swizzle), GLSL_OP2(IADD, index, index)),
                         GLSL_BITS(3));
    place->swizzle_count = 0;
    if (!type->element) /* a scalar, swizzled */
        return;
    place->type = type->element;
    if (gf_is_constant(&c->code, index)) {
        place->offset += c->code.at[index].k * type->stride;
        return;
    }
    place->moved = GLSL_OP2(IADD, place->moved, GLSL_OP2(IMUL, index, GLSL_BITS(type->stride)));
    uint32_t *choices = glsl_alloc(c, place->choice_count * type->length, sizeof *choices);
    for (size_t i = 0; i < place->choice_count * type->length; i++)
        choices[i] = place->choices[i / type->length] + (uint32_t)(i % type->length) * type->stride;
    place->choices = choices;
    place->choice_count *= type->length;
}

glsl_place glsl_locate(glsl_compiler *c, const glsl_expression *node)
{
    if (node->kind == GLSL_VARIABLE)
        return locate_variable(c, node->variable);
    if (node->kind != GLSL_INDEX && node->kind != GLSL_FIELD && node->kind != GLSL_SWIZZLE)
        return whole_place(c, node->type, glsl_evaluate(c, node));
    glsl_enter(c);
    glsl_place place = glsl_locate(c, node->operands[0]);
    if (node->kind == GLSL_INDEX) {
        apply_index(c, &place, *glsl_evaluate(c, node->operands[1]));
    } else if (node->kind == GLSL_FIELD) {
        place.offset += place.type->fields[node->bits].offset;
        place.type = place.type->fields[node->bits].type;
    } else {
        uint32_t swizzle = 0;
        for (uint32_t i = 0; i < node->type->size; i++)
            swizzle |= swizzled(&place, node->bits >> 2 * i & 3) << 2 * i;
        place.swizzle = swizzle;
        place.swizzle_count = node->type->size;
    }
    glsl_leave(c);
    return place;
}

static gf_ssa load_scalar(glsl_compiler *c, const glsl_place *place, const glsl_type *type, uint32_t word)
{
    if (glsl_is_sampler(type)) /* its value is where it is */
        return GLSL_OP2(IADD, place->moved, GLSL_BITS(word));
    uint32_t bound = place->choices[place->choice_count - 1] + 1;
    gf_ssa value = place->choice_count == 1 ? gf_emit(&c->code, GF_OP_UNIFORM, 0, 0, 0, word)
                                            : gf_emit(&c->code, GF_OP_LOAD, place->moved, GLSL_BITS(bound), 0, word);
    return type->base == GF_GLSL_BOOL ? glsl_cast(c, value, GF_GLSL_INT, GF_GLSL_BOOL) : value;
}

static gf_ssa *load(glsl_compiler *c, const glsl_place *place, const glsl_type *type, uint32_t word, gf_ssa *out)
{
    glsl_spend(c, 16);
    if (!type->length)
        *out++ = load_scalar(c, place, type, word);
    for (uint32_t i = 0; i < type->length; i++) {
        if (type->fields)
            out = load(c, place, type->fields[i].type, word + type->fields[i].offset, out);
        else
            out = load(c, place, type->element, word + i * type->stride, out);
    }
    return out;
}

static gf_ssa is_chosen(glsl_compiler *c, const glsl_place *place, size_t choice)
{
    glsl_spend(c, 16 * (size_t)place->type->size);
    return GLSL_OP2(IEQUAL, place->moved, GLSL_BITS(place->choices[choice]));
}

gf_ssa *glsl_read(glsl_compiler *c, const glsl_place *place)
{
    uint32_t size = place->type->size;
    gf_ssa *values = place->cells ? glsl_copy_values(c, place->cells + place->offset, size) : glsl_new_values(c, size);
    if (!place->cells)
        load(c, place, place->type, place->offset, values);
    for (size_t choice = 1; place->cells && choice < place->choice_count; choice++) {
        gf_ssa test = is_chosen(c, place, choice);
        for (uint32_t i = 0; i < size; i++)
            values[i] = GLSL_SELECT(test, place->cells[place->offset + place->choices[choice] + i], values[i]);
    }
    if (!place->swizzle_count)
        return values;
    gf_ssa *picked = glsl_new_values(c, place->swizzle_count);
    for (uint32_t i = 0; i < place->swizzle_count; i++)
        picked[i] = values[swizzled(place, i)];
    return picked;
}

void glsl_write(glsl_compiler *c, const glsl_place *place, const gf_ssa *values)
{
    for (size_t choice = 0; choice < place->choice_count; choice++) {
        gf_ssa test = is_chosen(c, place, choice), *cells = place->cells + place->offset + place->choices[choice];
        for (uint32_t i = 0; i < (place->swizzle_count ? place->swizzle_count : place->type->size); i++)
            cells[swizzled(place, i)] = GLSL_SELECT(test, values[i], cells[swizzled(place, i)]);
    }
}
