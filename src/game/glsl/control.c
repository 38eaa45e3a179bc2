/* Lowering statements.
 *
 * Lanes cannot jump, so break, continue and return set flags. The rest of a block then stands in a branch on the flag,
 * and a loop goes on while any lane has not left it. Flags are cells like any variable's, and most fold away. */
#include "game/glsl/lower.h"

/* A function, a loop or a switch. Its cells are these two flags, and then a function's result. */
enum { SKIPS_REST, HAS_LEFT, RESULT };

typedef struct glsl_jump_target {
    glsl_statement_kind kind; /* GLSL_RETURN, GLSL_WHILE or GLSL_SWITCH */
    gf_ssa *cells;
    struct glsl_jump_target *outer;
} glsl_jump_target;

size_t glsl_new_cells(glsl_compiler *c, size_t count, bool is_mutable)
{
    size_t first = c->cell_count;
    if (count > GF_MAX_SHADER_SCALARS - first)
        glsl_fail_as(c, GF_ERROR_LIMIT, "its variables have more than %d components", GF_MAX_SHADER_SCALARS);
    glsl_spend(c, count + 16);
    memset(c->cells + first, 0, count * sizeof *c->cells);
    memset(c->is_mutable + first, is_mutable, count);
    c->cell_count += count;
    return first;
}

void glsl_allocate(glsl_compiler *c, glsl_variable *variable)
{
    glsl_fix_size(c, variable);
    variable->cell = glsl_new_cells(c, variable->type->size, variable->is_written);
}

void glsl_initialize(glsl_compiler *c, const glsl_statement *declaration)
{
    const glsl_expression *value = declaration->expression;
    if (value)
        memcpy(c->cells + declaration->variable->cell, glsl_evaluate(c, value), value->type->size * sizeof *c->cells);
}

glsl_branch glsl_begin_branch(glsl_compiler *c, gf_ssa test, bool writes)
{
    size_t count = writes ? c->cell_count : 0;
    GLSL_OP1(IF, test);
    return (glsl_branch){test, glsl_copy_values(c, c->cells, count), count, false};
}

void glsl_second_branch(glsl_compiler *c, glsl_branch *branch)
{
    GLSL_OP1(END_IF, 0);
    GLSL_OP1(IF, GLSL_NOT(branch->test));
    for (size_t i = 0; i < branch->count; i++) {
        gf_ssa first = c->cells[i];
        c->cells[i] = branch->other[i];
        branch->other[i] = first;
    }
    branch->is_second = true;
}

void glsl_end_branch(glsl_compiler *c, const glsl_branch *branch)
{
    GLSL_OP1(END_IF, 0);
    const gf_ssa *yes = branch->is_second ? branch->other : c->cells;
    const gf_ssa *no = branch->is_second ? c->cells : branch->other;
    for (size_t i = 0; i < branch->count; i++)
        if (yes[i] != no[i])
            c->cells[i] = GLSL_SELECT(branch->test, yes[i], no[i]);
}

static void push_target(glsl_compiler *c, glsl_jump_target *target, glsl_statement_kind kind, size_t result_size)
{
    *target = (glsl_jump_target){kind, c->cells + glsl_new_cells(c, RESULT + result_size, true), c->target};
    c->target = target;
}

static void pop_target(glsl_compiler *c)
{
    c->cell_count = (size_t)(c->target->cells - c->cells);
    c->target = c->target->outer;
}

static void lower_jump(glsl_compiler *c, const glsl_statement *jump)
{
    const gf_ssa *result = jump->expression ? glsl_evaluate(c, jump->expression) : NULL;
    for (glsl_jump_target *target = c->target;; target = target->outer) {
        target->cells[SKIPS_REST] = GF_TRUE;
        if (jump->kind == GLSL_CONTINUE && target->kind == GLSL_WHILE)
            return;
        target->cells[HAS_LEFT] = GF_TRUE;
        if (target->kind == GLSL_RETURN && result)
            memcpy(target->cells + RESULT, result, jump->expression->type->size * sizeof *result);
        if (target->kind == GLSL_RETURN || jump->kind == GLSL_BREAK)
            return;
    }
}

static void lower_statement(glsl_compiler *c, const glsl_statement *statement);

/* Up to the next label. A switch has made room for its variables already. */
static void lower_list(glsl_compiler *c, const glsl_statement *statement, bool in_switch)
{
    glsl_branch *branches = NULL;
    size_t open = 0, cell_count = c->cell_count;
    gf_ssa *skips = &c->target->cells[SKIPS_REST];
    for (; statement && statement->kind != GLSL_CASE && *skips != GF_TRUE; statement = statement->next) {
        if (*skips != GF_FALSE) {
            GLSL_PUSH(c, branches, open, glsl_begin_branch(c, GLSL_NOT(*skips), true));
            *skips = GF_FALSE;
        }
        if (statement->kind == GLSL_DECLARE && !in_switch)
            glsl_allocate(c, statement->variable);
        lower_statement(c, statement);
    }
    while (open) {
        glsl_branch *branch = &branches[--open];
        branch->count = cell_count;
        glsl_end_branch(c, branch);
    }
    c->cell_count = cell_count;
}

static void lower_if(glsl_compiler *c, gf_ssa test, const glsl_statement *yes, const glsl_statement *no, bool in_switch)
{
    if (test == GF_TRUE || test == GF_FALSE) {
        lower_list(c, test == GF_TRUE ? yes : no, in_switch);
        return;
    }
    glsl_branch branch = glsl_begin_branch(c, test, true);
    lower_list(c, yes, in_switch);
    if (no) {
        glsl_second_branch(c, &branch);
        lower_list(c, no, in_switch);
    }
    glsl_end_branch(c, &branch);
}

static void lower_switch(glsl_compiler *c, const glsl_statement *statement)
{
    gf_ssa value = *glsl_evaluate(c, statement->expression), has_case = GF_FALSE, has_begun = GF_FALSE;
    glsl_jump_target target;
    push_target(c, &target, GLSL_SWITCH, 0);
    for (const glsl_statement *at = statement->body; at; at = at->next) {
        glsl_spend(c, 16);
        if (at->kind == GLSL_DECLARE)
            glsl_allocate(c, at->variable);
        if (at->kind == GLSL_CASE && at->expression)
            has_case = GLSL_OP2(OR, has_case, GLSL_OP2(IEQUAL, value, GLSL_BITS(at->expression->bits)));
    }
    for (const glsl_statement *at = statement->body; at; at = at->next) {
        if (at->kind != GLSL_CASE)
            continue;
        gf_ssa matches = at->expression ? GLSL_OP2(IEQUAL, value, GLSL_BITS(at->expression->bits)) : GLSL_NOT(has_case);
        has_begun = GLSL_OP2(OR, has_begun, matches);
        target.cells[SKIPS_REST] = GF_FALSE;
        lower_if(c, GLSL_OP2(AND, has_begun, GLSL_NOT(target.cells[HAS_LEFT])), at->next, NULL, true);
    }
    pop_target(c);
}

/* Evaluates an expression for the lanes that are still in the loop. If it is the test, those that fail it leave. */
static void evaluate_in_loop(glsl_compiler *c, const glsl_expression *expression, bool is_test)
{
    gf_ssa *has_left = &c->target->cells[HAS_LEFT];
    if (!expression || *has_left == GF_TRUE)
        return;
    bool is_guarded = *has_left != GF_FALSE;
    glsl_branch branch = is_guarded ? glsl_begin_branch(c, GLSL_NOT(*has_left), true) : (glsl_branch){0};
    const gf_ssa *value = glsl_evaluate(c, expression);
    if (is_test)
        *has_left = GLSL_NOT(*value);
    if (is_guarded)
        glsl_end_branch(c, &branch);
}

static void lower_turn(glsl_compiler *c, const glsl_statement *loop, bool is_tested)
{
    if (loop->kind == GLSL_WHILE && !is_tested) {
        evaluate_in_loop(c, loop->expression, true);
        c->target->cells[SKIPS_REST] = c->target->cells[HAS_LEFT];
    }
    lower_list(c, loop->body, false);
    evaluate_in_loop(c, loop->kind == GLSL_DO ? loop->expression : loop->step, loop->kind == GLSL_DO);
}

/* Every cell that could change gets a PHI. The optimiser drops those that have no NEXT. */
static void lower_loop(glsl_compiler *c, const glsl_statement *loop)
{
    size_t count = c->cell_count;
    gf_ssa *before = glsl_copy_values(c, c->cells, count);
    GLSL_OP1(LOOP, 0);
    for (size_t i = 0; i < count; i++)
        if (c->is_mutable[i] && (i < c->global_cells || i >= c->frame))
            c->cells[i] = GLSL_OP1(PHI, c->cells[i]);
    gf_ssa *phis = glsl_copy_values(c, c->cells, count), has_left = GLSL_OP1(PHI, GF_FALSE);

    bool is_tested = loop->kind == GLSL_WHILE && !loop->expression->has_effects;
    gf_ssa test = is_tested ? *glsl_evaluate(c, loop->expression) : GF_TRUE;
    gf_ssa lanes = GLSL_OP1(WHILE, GLSL_OP2(AND, test, GLSL_NOT(has_left)));
    glsl_jump_target target;
    push_target(c, &target, GLSL_WHILE, 0);
    lower_turn(c, loop, is_tested);
    gf_ssa leaves = gf_emit_carried(&c->code, target.cells[HAS_LEFT]);
    pop_target(c);

    for (size_t i = 0; i < count; i++)
        if (c->cells[i] != phis[i])
            c->cells[i] = gf_emit_carried(&c->code, c->cells[i]);
    if (leaves != GF_FALSE)
        glsl_emit(c, GF_OP_NEXT, has_left, leaves, lanes);
    for (size_t i = 0; i < count; i++) {
        if (c->cells[i] != phis[i])
            glsl_emit(c, GF_OP_NEXT, phis[i], c->cells[i], lanes);
        c->cells[i] = c->cells[i] != phis[i] ? phis[i] : before[i];
    }
    GLSL_OP1(END_LOOP, 0);
}

static void lower_statement(glsl_compiler *c, const glsl_statement *statement)
{
    c->line = statement->line;
    glsl_enter(c);
    glsl_spend(c, 16);
    switch (statement->kind) {
    case GLSL_EXPRESSION:
        glsl_evaluate(c, statement->expression);
        break;
    case GLSL_DECLARE:
        glsl_initialize(c, statement);
        break;
    case GLSL_BLOCK:
        lower_list(c, statement->body, false);
        break;
    case GLSL_IF:
        lower_if(c, *glsl_evaluate(c, statement->expression), statement->body, statement->otherwise, false);
        break;
    case GLSL_WHILE:
    case GLSL_DO:
        lower_loop(c, statement);
        break;
    case GLSL_SWITCH:
        lower_switch(c, statement);
        break;
    case GLSL_DISCARD:
        GLSL_OP1(DISCARD, 0);
        break;
    default:
        lower_jump(c, statement);
    }
    glsl_check_code(c, &c->code);
    glsl_leave(c);
}

gf_ssa *glsl_inline(glsl_compiler *c, glsl_function *function, gf_ssa **arguments)
{
    if (!function->body || function->is_running)
        glsl_fail(c, "'%s' %s", function->name->text, function->body ? "calls itself" : "is not defined");
    size_t callers_frame = c->frame;
    glsl_jump_target target;
    c->frame = c->cell_count;
    push_target(c, &target, GLSL_RETURN, function->result->size);
    for (size_t i = 0; i < function->parameter_count; i++) {
        glsl_variable *parameter = function->parameters[i];
        glsl_allocate(c, parameter);
        memcpy(c->cells + parameter->cell, arguments[i], parameter->type->size * sizeof *c->cells);
    }
    function->is_running = true;
    lower_statement(c, function->body);
    function->is_running = false;
    for (size_t i = 0; i < function->parameter_count; i++)
        arguments[i] =
            glsl_copy_values(c, c->cells + function->parameters[i]->cell, function->parameters[i]->type->size);
    pop_target(c);
    c->frame = callers_frame;
    return glsl_copy_values(c, target.cells + RESULT, function->result->size);
}
