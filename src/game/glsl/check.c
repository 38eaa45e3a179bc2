/* Making the tree's nodes: the rules of types. */
#include "game/glsl/parser.h"

#include "base/minmax.h"

glsl_expression *glsl_node(glsl_compiler *c, glsl_expression_kind kind, const glsl_type *type,
                           glsl_expression *const *operands, size_t count)
{
    glsl_expression *node = GLSL_NEW(c, glsl_expression);
    *node = (glsl_expression){.kind = kind, .type = type, .line = c->line, .operand_count = count};
    node->operands = glsl_alloc(c, count, sizeof(glsl_expression *));
    node->has_effects = kind == GLSL_ASSIGN || kind == GLSL_CALL;
    node->is_constant = !node->has_effects && kind != GLSL_LOOKUP;
    for (size_t i = 0; i < count; i++) {
        if (operands[i]->type->base == GLSL_ARRAY && !operands[i]->type->length && (kind != GLSL_INDEX || i))
            glsl_fail(c, "an array of unknown size can only be indexed");
        node->operands[i] = operands[i];
        node->is_constant &= operands[i]->is_constant;
        node->has_effects |= operands[i]->has_effects;
    }
    return node;
}

glsl_expression *glsl_constant(glsl_compiler *c, int base, uint32_t bits)
{
    glsl_expression *node = glsl_node(c, GLSL_CONSTANT, glsl_vector(c, base, 1), NULL, 0);
    node->bits = bits;
    return node;
}

glsl_expression *glsl_reference(glsl_compiler *c, glsl_variable *variable)
{
    glsl_expression *node = glsl_node(c, GLSL_VARIABLE, variable->type, NULL, 0);
    node->variable = variable;
    node->is_constant = variable->bits && variable->qualifiers.storage == GLSL_PLAIN;
    variable->is_used = true;
    return node;
}

static bool base_converts(const glsl_type *from, int base)
{
    return glsl_is_integer(from) && (base == GF_GLSL_FLOAT || (base == GF_GLSL_UINT && from->base == GF_GLSL_INT));
}

bool glsl_converts(const glsl_type *from, const glsl_type *to)
{
    return base_converts(from, to->base) && from->rows == to->rows && to->columns == 1;
}

glsl_expression *glsl_convert(glsl_compiler *c, glsl_expression *value, const glsl_type *type)
{
    if (glsl_same_type(c, value->type, type) && (type->size || type->base == GLSL_VOID))
        return value;
    if (!glsl_converts(value->type, type))
        glsl_fail(c, "expected %s, not %s", type->name, value->type->name);
    return glsl_node(c, GLSL_CONSTRUCT, type, &value, 1);
}

static glsl_expression *promote(glsl_compiler *c, glsl_expression *value, const glsl_type *other)
{
    if (!base_converts(value->type, other->base))
        return value;
    return glsl_convert(c, value, glsl_vector(c, other->base, value->type->rows));
}

void glsl_mark_written(glsl_compiler *c, const glsl_expression *target)
{
    glsl_expression *index = NULL;
    while (target->kind == GLSL_INDEX || target->kind == GLSL_FIELD || target->kind == GLSL_SWIZZLE) {
        index = target->kind == GLSL_INDEX ? target->operands[1] : NULL;
        target = target->operands[0];
    }
    if (target->kind != GLSL_VARIABLE || target->variable->is_read_only)
        glsl_fail(c, "'%s' cannot be assigned to", target->variable ? target->variable->name->text : "this value");
    target->variable->is_written = true;
    bool is_output_array = target->variable->qualifiers.storage == GLSL_OUT && target->type->base == GLSL_ARRAY;
    const uint32_t *element = index && is_output_array ? glsl_constant_value(c, index) : NULL;
    target->variable->written_elements |= element && *element < 32 ? 1u << *element : UINT32_MAX;
}

glsl_expression *glsl_unary(glsl_compiler *c, const char *sign, glsl_expression *operand)
{
    const glsl_type *type = operand->type;
    if (*sign == '!' ? type->base != GF_GLSL_BOOL : *sign == '~' ? !glsl_is_integer(type) : type->base >= GF_GLSL_BOOL)
        glsl_fail(c, "'%s' does not take %s", sign, type->name);
    glsl_expression *node = glsl_node(c, GLSL_UNARY, type, &operand, 1);
    node->text = sign;
    return node;
}

/* NULL if the operator does not take these. */
static const glsl_type *binary_type(glsl_compiler *c, const char *sign, const glsl_type *a, const glsl_type *b)
{
    const glsl_type *boolean = glsl_vector(c, GF_GLSL_BOOL, 1);
    bool is_shift = strcmp(sign, "<<") == 0 || strcmp(sign, ">>") == 0;
    if (*sign == '=' || *sign == '!')
        return glsl_same_type(c, a, b) ? boolean : NULL;
    if (strcmp(sign, "^^") == 0)
        return a == boolean && b == boolean ? boolean : NULL;
    if (a->base >= GF_GLSL_BOOL || (is_shift ? !glsl_is_integer(b) : a->base != b->base))
        return NULL;
    if ((is_shift || strchr("%&|^", *sign)) && !glsl_is_integer(a))
        return NULL;
    if (!is_shift && (*sign == '<' || *sign == '>'))
        return a->size == 1 && b->size == 1 ? boolean : NULL;
    if (a->size == 1 || b->size == 1)
        return glsl_matrix(c, a->base, a->columns * b->columns, a->rows * b->rows);
    if (*sign != '*' || (a->columns == 1 && b->columns == 1))
        return a->columns == b->columns && a->rows == b->rows ? a : NULL;
    if (a->columns == 1)
        return a->rows == b->rows ? glsl_vector(c, a->base, b->columns) : NULL;
    return a->columns == b->rows ? glsl_matrix(c, a->base, b->columns, a->rows) : NULL;
}

glsl_expression *glsl_binary(glsl_compiler *c, const char *sign, glsl_expression *left, glsl_expression *right)
{
    if (strcmp(sign, "&&") == 0)
        return glsl_conditional(c, left, right, glsl_constant(c, GF_GLSL_BOOL, 0));
    if (strcmp(sign, "||") == 0)
        return glsl_conditional(c, left, glsl_constant(c, GF_GLSL_BOOL, UINT32_MAX), right);
    const char *names[] = {left->type->name, right->type->name};
    glsl_expression *operands[] = {left, right};
    if (strcmp(sign, "<<") != 0 && strcmp(sign, ">>") != 0) {
        operands[0] = promote(c, left, right->type);
        operands[1] = promote(c, right, left->type);
    }
    const glsl_type *type = binary_type(c, sign, operands[0]->type, operands[1]->type);
    if (!type)
        glsl_fail(c, "'%s' does not take %s and %s", sign, names[0], names[1]);
    glsl_expression *node = glsl_node(c, GLSL_BINARY, type, operands, 2);
    node->text = sign;
    return node;
}

glsl_expression *glsl_conditional(glsl_compiler *c, glsl_expression *test, glsl_expression *yes, glsl_expression *no)
{
    yes = promote(c, yes, no->type);
    glsl_expression *operands[] = {glsl_convert(c, test, glsl_vector(c, GF_GLSL_BOOL, 1)), yes, NULL};
    operands[2] = glsl_convert(c, no, yes->type);
    return glsl_node(c, GLSL_CONDITIONAL, yes->type, operands, 3);
}

glsl_expression *glsl_assign(glsl_compiler *c, const char *sign, glsl_expression *target, glsl_expression *value)
{
    glsl_mark_written(c, target);
    const glsl_expression *result = *sign ? glsl_binary(c, sign, target, value) : NULL;
    if (result && !glsl_same_type(c, result->type, target->type))
        glsl_fail(c, "expected %s, not %s", target->type->name, result->type->name);
    glsl_expression *operands[] = {target, result ? result->operands[1] : glsl_convert(c, value, target->type)};
    glsl_expression *node = glsl_node(c, GLSL_ASSIGN, target->type, operands, 2);
    node->text = sign;
    return node;
}

glsl_expression *glsl_index(glsl_compiler *c, glsl_expression *whole, glsl_expression *index)
{
    if (!whole->type->element || !glsl_is_integer(index->type) || index->type->size != 1)
        glsl_fail(c, "%s cannot be indexed by %s", whole->type->name, index->type->name);
    if (whole->type->length == 0) {
        const uint32_t *bits = glsl_constant_value(c, index);
        if (!bits || *bits >= GF_MAX_SHADER_SCALARS || !whole->variable)
            glsl_fail(c, "an array of unknown size needs small, constant indices");
        whole->variable->least_length = (uint32_t)gf_max_size(whole->variable->least_length, *bits + 1);
    }
    return glsl_node(c, GLSL_INDEX, whole->type->element, (glsl_expression *[]){whole, index}, 2);
}

glsl_expression *glsl_member(glsl_compiler *c, glsl_expression *whole, const glsl_name *name)
{
    static const char letters[] = "xyzwrgbastpq";
    const glsl_type *type = whole->type;
    for (uint32_t i = 0; type->base == GLSL_STRUCT && i < type->length; i++) {
        glsl_spend(c, 1);
        if (type->fields[i].name == name) {
            glsl_expression *node = glsl_node(c, GLSL_FIELD, type->fields[i].type, &whole, 1);
            node->bits = i;
            return node;
        }
    }
    uint32_t components = 0;
    int count = 0;
    for (; name->text[count]; count++) {
        const char *letter = strchr(letters, name->text[count]);
        if (!glsl_is_numeric(type) || type->columns > 1 || count == 4 || !letter ||
            (letter - letters) % 4 >= type->rows)
            glsl_fail(c, "%s has no '%s'", type->name, name->text);
        components |= (uint32_t)(letter - letters) % 4 << 2 * count;
    }
    glsl_expression *node = glsl_node(c, GLSL_SWIZZLE, glsl_vector(c, type->base, count), &whole, 1);
    node->bits = components;
    return node;
}

glsl_expression *glsl_construct(glsl_compiler *c, const glsl_type *type, glsl_expression **arguments, size_t count)
{
    if (type->base == GLSL_ARRAY && !type->length)
        type = glsl_array(c, type->element, (uint32_t)count);
    bool fits = count > 0 && (glsl_is_numeric(type) || count == type->length);
    size_t given = 0;
    for (size_t i = 0; fits && i < count; i++) {
        if (glsl_is_numeric(type))
            fits = glsl_is_numeric(arguments[i]->type);
        else
            arguments[i] = glsl_convert(c, arguments[i], type->fields ? type->fields[i].type : type->element);
        given += arguments[i]->type->size;
    }
    if (!fits ||
        (given < type->size && given != 1 && (count > 1 || type->columns == 1 || arguments[0]->type->columns == 1)))
        glsl_fail(c, "%s cannot be made of these", type->name);
    return glsl_node(c, GLSL_CONSTRUCT, type, arguments, count);
}

/* How many arguments need converting, or SIZE_MAX if one cannot be. */
static size_t count_conversions(glsl_compiler *c, const glsl_function *function, glsl_expression **arguments)
{
    size_t conversions = 0;
    for (size_t i = 0; i < function->parameter_count; i++) {
        const glsl_variable *parameter = function->parameters[i];
        const glsl_type *given = arguments[i]->type;
        if (glsl_same_type(c, given, parameter->type))
            continue;
        if (parameter->qualifiers.storage == GLSL_OUT
                ? !glsl_converts(parameter->type, given)
                : parameter->qualifiers.storage == GLSL_INOUT || !glsl_converts(given, parameter->type))
            return SIZE_MAX;
        conversions++;
    }
    return conversions;
}

glsl_expression *glsl_call(glsl_compiler *c, const glsl_name *name, glsl_expression **arguments, size_t count)
{
    glsl_function *best = NULL;
    size_t fewest = SIZE_MAX;
    for (glsl_function *function = name->functions[c->stage]; function; function = function->next) {
        glsl_spend(c, 8);
        bool is_visible = function->object == c->object || function->object == 0;
        size_t conversions =
            is_visible && function->parameter_count == count ? count_conversions(c, function, arguments) : SIZE_MAX;
        best = conversions < fewest ? function : best;
        fewest = gf_min_size(conversions, fewest);
    }
    /* In ES, a function adds to the built-in ones of its name, and nothing is converted. Elsewhere it hides them. */
    glsl_expression *node = NULL;
    if (!best || (fewest && c->is_es))
        node = glsl_call_builtin(c, name->text, arguments, count);
    if (node)
        return node;
    if (!best)
        glsl_fail(c, "no supported function '%s' takes these arguments", name->text);

    for (size_t i = 0; i < count; i++) {
        if (best->parameters[i]->qualifiers.storage >= GLSL_OUT)
            glsl_mark_written(c, arguments[i]);
        else
            arguments[i] = glsl_convert(c, arguments[i], best->parameters[i]->type);
    }
    node = glsl_node(c, GLSL_CALL, best->result, arguments, count);
    node->function = best;
    return node;
}
