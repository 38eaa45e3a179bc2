/* Lowering expressions. Operands are evaluated from left to right. */
#include "game/glsl/lower.h"

static gf_ssa **evaluate_operands(glsl_compiler *c, const glsl_expression *node)
{
    gf_ssa **operands = glsl_alloc(c, node->operand_count, sizeof(gf_ssa *));
    for (size_t i = 0; i < node->operand_count; i++)
        operands[i] = glsl_evaluate(c, node->operands[i]);
    c->line = node->line;
    return operands;
}

static gf_ssa *evaluate_unary(glsl_compiler *c, const glsl_expression *node)
{
    gf_ssa *values = glsl_evaluate(c, node->operands[0]);
    for (uint32_t i = 0; *node->text != '+' && i < node->type->size; i++)
        values[i] = *node->text == '-' ? glsl_negate(c, node->type->base, values[i]) : GLSL_NOT(values[i]);
    return values;
}

static gf_ssa *evaluate_conditional(glsl_compiler *c, const glsl_expression *node)
{
    gf_ssa test = *glsl_evaluate(c, node->operands[0]);
    if (test == GF_TRUE || test == GF_FALSE)
        return glsl_evaluate(c, node->operands[test == GF_TRUE ? 1 : 2]);
    glsl_branch branch = glsl_begin_branch(c, test, node->has_effects);
    gf_ssa *yes = glsl_evaluate(c, node->operands[1]);
    glsl_second_branch(c, &branch);
    gf_ssa *no = glsl_evaluate(c, node->operands[2]);
    glsl_end_branch(c, &branch);
    for (uint32_t i = 0; i < node->type->size; i++)
        yes[i] = GLSL_SELECT(test, yes[i], no[i]);
    return yes;
}

static gf_ssa *evaluate_assignment(glsl_compiler *c, const glsl_expression *node)
{
    glsl_place place = glsl_locate(c, node->operands[0]);
    gf_ssa *values = glsl_evaluate(c, node->operands[1]), *old = NULL;
    if (*node->text) {
        old = glsl_read(c, &place);
        values = glsl_operator(c, node, old, values);
    }
    glsl_write(c, &place, values);
    return node->gives_old_value ? old : values;
}

static gf_ssa *evaluate_call(glsl_compiler *c, const glsl_expression *node)
{
    glsl_variable *const *parameters = node->function->parameters;
    gf_ssa **arguments = glsl_alloc(c, node->operand_count, sizeof(gf_ssa *));
    glsl_place *places = glsl_alloc(c, node->operand_count, sizeof *places);
    for (size_t i = 0; i < node->operand_count; i++) {
        if (parameters[i]->qualifiers.storage >= GLSL_OUT)
            places[i] = glsl_locate(c, node->operands[i]);
        if (parameters[i]->qualifiers.storage == GLSL_OUT)
            arguments[i] = glsl_new_values(c, parameters[i]->type->size);
        else
            arguments[i] = places[i].type ? glsl_read(c, &places[i]) : glsl_evaluate(c, node->operands[i]);
    }
    c->line = node->line;
    gf_ssa *result = glsl_inline(c, node->function, arguments);
    for (size_t i = 0; i < node->operand_count; i++) {
        for (uint32_t j = 0; places[i].type && j < parameters[i]->type->size; j++)
            arguments[i][j] = glsl_cast(c, arguments[i][j], parameters[i]->type->base, node->operands[i]->type->base);
        if (places[i].type)
            glsl_write(c, &places[i], arguments[i]);
    }
    return result;
}

static gf_ssa *evaluate_node(glsl_compiler *c, const glsl_expression *node)
{
    switch (node->kind) {
    case GLSL_CONSTANT:
        return glsl_copy_values(c, &(gf_ssa){GLSL_BITS(node->bits)}, 1);
    case GLSL_UNARY:
        return evaluate_unary(c, node);
    case GLSL_BINARY: {
        gf_ssa *left = glsl_evaluate(c, node->operands[0]);
        return glsl_operator(c, node, left, glsl_evaluate(c, node->operands[1]));
    }
    case GLSL_CONDITIONAL:
        return evaluate_conditional(c, node);
    case GLSL_ASSIGN:
        return evaluate_assignment(c, node);
    case GLSL_SEQUENCE:
        return evaluate_operands(c, node)[1];
    case GLSL_CONSTRUCT:
        return glsl_constructor(c, node, evaluate_operands(c, node));
    case GLSL_CALL:
        return evaluate_call(c, node);
    case GLSL_BUILTIN:
        return glsl_lower_builtin(c, node, evaluate_operands(c, node));
    case GLSL_LOOKUP:
        return glsl_lower_lookup(c, node, evaluate_operands(c, node));
    default: {
        glsl_place place = glsl_locate(c, node);
        return glsl_read(c, &place);
    }
    }
}

gf_ssa *glsl_evaluate(glsl_compiler *c, const glsl_expression *node)
{
    c->line = node->line;
    glsl_enter(c);
    glsl_spend(c, 16 * (size_t)node->type->size);
    gf_ssa *values = evaluate_node(c, node);
    glsl_check_code(c, &c->code);
    glsl_leave(c);
    return values;
}

const uint32_t *glsl_constant_value(glsl_compiler *c, const glsl_expression *expression)
{
    if (!expression->is_constant)
        return NULL;
    size_t before = c->code.count;
    gf_ssa *values = glsl_evaluate(c, expression);
    for (uint32_t i = 0; i < expression->type->size; i++)
        values[i] = c->code.at[values[i]].k;
    gf_code_truncate(&c->code, before);
    return values;
}
