/* Parsing the declarations of types, variables, blocks and functions. */
#include "game/glsl/parser.h"

typedef enum qualifier {
    IGNORED,
    CONST,
    UNIFORM,
    IN,
    OUT,
    INOUT,
    VARYING,
    FLAT,
    NOPERSPECTIVE,
    LAYOUT,
    NONE
} qualifier;

static qualifier qualifier_at(const glsl_compiler *c)
{
    static const struct {
        const char *word;
        qualifier meaning;
    } words[] = {{"const", CONST},
                 {"uniform", UNIFORM},
                 {"attribute", IN},
                 {"in", IN},
                 {"out", OUT},
                 {"inout", INOUT},
                 {"varying", VARYING},
                 {"flat", FLAT},
                 {"noperspective", NOPERSPECTIVE},
                 {"layout", LAYOUT},
                 {"smooth", IGNORED},
                 {"centroid", IGNORED},
                 {"invariant", IGNORED},
                 {"precise", IGNORED},
                 {"lowp", IGNORED},
                 {"mediump", IGNORED},
                 {"highp", IGNORED}};
    /* An older version may use a newer one's keyword as a name. No name is followed by a word. */
    const glsl_token *token = c->token;
    for (size_t i = 0; i < GF_COUNT(words) && !token->name->symbol; i++)
        if (glsl_is(token, words[i].word) &&
            (words[i].meaning == LAYOUT ? !token->name->functions[c->stage] : token[1].kind == GLSL_WORD))
            return words[i].meaning;
    return glsl_is(token, "uniform") ? UNIFORM : NONE;
}

static void parse_layout(glsl_compiler *c, glsl_qualifiers *q)
{
    glsl_expect(c, "(");
    do {
        const char *word = glsl_expect_name(c)->text;
        int value = glsl_accept(c, "=") ? (int)(glsl_parse_constant_integer(c) & 0xffff) : 0;
        if (strcmp(word, "location") == 0)
            q->location = value;
        else if (strcmp(word, "binding") == 0)
            q->binding = value;
        else if (strcmp(word, "row_major") == 0)
            q->is_row_major = true;
        else if (strcmp(word, "column_major") == 0)
            q->is_column_major = true;
        else if (strcmp(word, "std140") == 0)
            q->is_std140 = true;
        else if (strcmp(word, "shared") != 0 && (strcmp(word, "index") != 0 || value))
            glsl_fail(c, "layout(%s) is not supported", word);
    } while (glsl_accept(c, ","));
    glsl_expect(c, ")");
}

static glsl_qualifiers parse_qualifiers(glsl_compiler *c)
{
    glsl_qualifiers q = {.location = -1, .binding = -1};
    for (qualifier word; (word = qualifier_at(c)) != NONE;) {
        glsl_take(c);
        q.is_const |= word == CONST;
        q.is_flat |= word == FLAT;
        q.is_noperspective |= word == NOPERSPECTIVE;
        if (word == LAYOUT)
            parse_layout(c, &q);
        else if (word == VARYING)
            q.storage = c->stage == GLSL_VERTEX ? GLSL_OUT : GLSL_IN;
        else if (word >= UNIFORM && word <= INOUT)
            q.storage = word == UNIFORM ? GLSL_UNIFORM : word == IN ? GLSL_IN : word == OUT ? GLSL_OUT : GLSL_INOUT;
    }
    return q;
}

bool glsl_at_declaration(glsl_compiler *c)
{
    const glsl_token *at = c->token;
    if (qualifier_at(c) != NONE || glsl_is(at, "struct") || (glsl_is(at, "precision") && at[1].kind == GLSL_WORD))
        return true;
    if (!glsl_type_named(c, at++))
        return false;
    for (int open = 0; at->kind != GLSL_END && (open || glsl_is(at, "[")); at++)
        open += glsl_is(at, "[") - glsl_is(at, "]");
    return !glsl_is(at, "(");
}

const glsl_type *glsl_parse_array_sizes(glsl_compiler *c, const glsl_type *element)
{
    if (!glsl_accept(c, "["))
        return element;
    uint32_t length = 0;
    if (!glsl_is(c->token, "]") && (int32_t)(length = glsl_parse_constant_integer(c)) <= 0)
        glsl_fail(c, "an array's size must be more than 0");
    glsl_expect(c, "]");
    glsl_enter(c);
    element = glsl_parse_array_sizes(c, element);
    glsl_leave(c);
    return glsl_array(c, element, length);
}

static const glsl_type *parse_type(glsl_compiler *c);

static const glsl_type *parse_fields(glsl_compiler *c, const char *name)
{
    glsl_field *fields = NULL;
    size_t count = 0;
    glsl_enter(c);
    glsl_expect(c, "{");
    do {
        glsl_field field = {.qualifiers = parse_qualifiers(c)};
        const glsl_type *type = parse_type(c);
        do {
            field.name = glsl_expect_name(c);
            field.type = glsl_parse_array_sizes(c, type);
            GLSL_PUSH(c, fields, count, field);
        } while (glsl_accept(c, ","));
        glsl_expect(c, ";");
    } while (!glsl_accept(c, "}"));
    glsl_leave(c);
    return glsl_struct(c, name, fields, count);
}

static const glsl_type *parse_type(glsl_compiler *c)
{
    const glsl_token *token = glsl_take(c);
    const glsl_type *type = glsl_type_named(c, token);
    if (glsl_is(token, "struct")) {
        glsl_name *name = glsl_is(c->token, "{") ? token->name : glsl_expect_name(c);
        type = parse_fields(c, name->text);
        if (name != token->name)
            glsl_add_symbol(c, name, NULL, type);
    }
    if (!type)
        glsl_fail(c, "'%s' is not a supported type", token->name->text);
    return glsl_parse_array_sizes(c, type);
}

static glsl_variable *new_variable(glsl_compiler *c, glsl_name *name, const glsl_type *type, glsl_qualifiers q)
{
    if (type->base == GLSL_VOID)
        glsl_fail(c, "'%s' cannot be void", name->text);
    glsl_variable *variable = GLSL_NEW(c, glsl_variable);
    *variable = (glsl_variable){.name = name, .type = type, .qualifiers = q, .is_read_only = q.is_const};
    return variable;
}

/* An array may be declared again with its size. */
static void merge_types(glsl_compiler *c, glsl_variable *old, const glsl_type *type)
{
    bool are_arrays = type->base == GLSL_ARRAY && old->type->base == GLSL_ARRAY;
    if (are_arrays && (!type->length || !old->type->length) && glsl_same_type(c, type->element, old->type->element))
        old->type = type->length ? type : old->type;
    else if (!glsl_same_type(c, type, old->type))
        glsl_fail(c, "'%s' is declared with two types", old->name->text);
}

static glsl_variable *declare_global(glsl_compiler *c, glsl_name *name, const glsl_type *type, glsl_qualifiers q)
{
    bool is_uniform = q.storage == GLSL_UNIFORM;
    if (is_uniform && q.location >= 0)
        glsl_refuse(c, "layout(location) on a uniform");
    glsl_variable **known = is_uniform ? &name->uniform : &name->globals[c->stage];
    glsl_variable ***end = is_uniform ? &c->uniforms_end : &c->globals_end[c->stage];
    if (!*known && c->scope != GLSL_BUILTIN_SCOPE && strncmp(name->text, "gl_", 3) == 0)
        glsl_refuse(c, name->text);
    if (!*known) {
        **end = *known = new_variable(c, name, type, q);
        *end = &(*known)->next;
        (*known)->is_read_only = is_uniform || q.storage == GLSL_IN;
    } else if (strncmp(name->text, "gl_", 3) != 0) {
        merge_types(c, *known, type);
    }
    (*known)->qualifiers.is_flat |= q.is_flat;
    (*known)->qualifiers.is_noperspective |= q.is_noperspective;
    return *known;
}

static glsl_statement *parse_variable(glsl_compiler *c, glsl_name *name, const glsl_type *type, glsl_qualifiers q)
{
    type = glsl_parse_array_sizes(c, type);
    glsl_expression *value = glsl_accept(c, "=") ? glsl_parse_assignment(c) : NULL;
    if (value && type->base == GLSL_ARRAY && !type->length && value->type->base == GLSL_ARRAY)
        type = glsl_array(c, type->element, value->type->length);
    value = value ? glsl_convert(c, value, type) : NULL;
    const uint32_t *bits = value && (q.is_const || q.storage == GLSL_UNIFORM) ? glsl_constant_value(c, value) : NULL;
    bool is_global = c->scope <= GLSL_GLOBAL_SCOPE;
    bool sets_builtin = value && c->scope == GLSL_GLOBAL_SCOPE && strncmp(name->text, "gl_", 3) == 0;
    if (sets_builtin || (q.storage != GLSL_PLAIN && (!is_global || (value && !bits))))
        glsl_fail(c, "'%s' cannot be declared so here", name->text);

    glsl_variable *variable = name->symbol && name->symbol->scope == c->scope ? name->symbol->variable : NULL;
    if (is_global && !(bits && q.storage == GLSL_PLAIN))
        variable = declare_global(c, name, type, q);
    else if (variable && variable->type->size == 0 && !value)
        merge_types(c, variable, type);
    else
        variable = new_variable(c, name, type, q);
    bool is_new = !name->symbol || name->symbol->variable != variable;
    glsl_add_symbol(c, name, variable, NULL);
    if (bits)
        variable->bits = bits;
    if (bits || (is_global ? !value : !is_new))
        return NULL;

    glsl_statement *statement = glsl_new_statement(c, GLSL_DECLARE, value);
    statement->variable = variable;
    variable->is_used |= is_global;
    return statement;
}

/* Without std140, a driver may pack small elements and structs more tightly. */
static bool has_one_layout(const glsl_type *type)
{
    if (type->base == GLSL_ARRAY)
        return type->element->size > 2 && has_one_layout(type->element);
    return type->base != GLSL_STRUCT && (type->columns == 1 || (type->columns > 2 && type->rows > 2));
}

static void declare_uniform_block(glsl_compiler *c, glsl_name *name, const glsl_type *type, glsl_qualifiers q,
                                  glsl_name *instance)
{
    for (uint32_t i = 0; !q.is_std140 && !c->is_std140 && i < type->length; i++)
        if (!has_one_layout(type->fields[i].type))
            glsl_fail(c, "the block '%s' is not supported without layout(std140)", name->text);
    if (!name->block) {
        name->block = GLSL_NEW(c, glsl_block);
        type = glsl_std140(c, type, q.is_row_major || (c->is_row_major && !q.is_column_major));
        *name->block = (glsl_block){.name = name->text,
                                    .type = type,
                                    .binding = q.binding < 0 ? 0 : q.binding,
                                    .has_instance = instance != NULL};
    } else if (!glsl_same_type(c, type, name->block->type)) {
        glsl_fail(c, "the block '%s' is declared in two ways", name->text);
    }
    glsl_field whole = {.name = instance, .type = name->block->type};
    for (uint32_t i = 0; i < (instance ? 1 : type->length); i++) {
        const glsl_field *field = instance ? &whole : &whole.type->fields[i];
        glsl_variable *variable = new_variable(c, field->name, field->type, q);
        variable->block = name->block;
        variable->offset = field->offset;
        variable->is_read_only = true;
        glsl_add_symbol(c, field->name, variable, NULL);
    }
}

static void parse_block(glsl_compiler *c, glsl_qualifiers q)
{
    glsl_name *name = glsl_expect_name(c);
    const glsl_type *type = parse_fields(c, name->text);
    glsl_name *instance = glsl_is(c->token, ";") ? NULL : glsl_expect_name(c);
    if (glsl_is(c->token, "["))
        glsl_refuse(c, "an array of blocks");
    if (q.storage == GLSL_UNIFORM) {
        declare_uniform_block(c, name, type, q, instance);
    } else if (instance) {
        glsl_add_symbol(c, instance, declare_global(c, name, type, q), NULL);
    } else {
        for (const glsl_field *field = type->fields; field < type->fields + type->length; field++) {
            glsl_qualifiers own = field->qualifiers;
            own.storage = q.storage;
            if (strcmp(name->text, "gl_PerVertex") != 0)
                glsl_add_symbol(c, field->name, declare_global(c, field->name, field->type, own), NULL);
        }
    }
    glsl_expect(c, ";");
}

static void parse_parameters(glsl_compiler *c, glsl_function *function)
{
    if (glsl_is(c->token, "void") && glsl_is(c->token + 1, ")"))
        glsl_take(c);
    while (!glsl_accept(c, ")")) {
        if (function->parameter_count)
            glsl_expect(c, ",");
        glsl_qualifiers q = parse_qualifiers(c);
        const glsl_type *type = parse_type(c);
        glsl_name *name = c->token->kind == GLSL_WORD ? glsl_expect_name(c) : glsl_name_of(c, "a parameter");
        glsl_variable *parameter = new_variable(c, name, glsl_parse_array_sizes(c, type), q);
        if (parameter->type->size == 0 || q.storage == GLSL_UNIFORM)
            glsl_fail(c, "'%s' cannot be declared so here", name->text);
        GLSL_PUSH(c, function->parameters, function->parameter_count, parameter);
    }
}

static bool same_parameters(glsl_compiler *c, const glsl_function *a, const glsl_function *b)
{
    glsl_spend(c, 8);
    bool same = a->parameter_count == b->parameter_count;
    for (size_t i = 0; same && i < a->parameter_count; i++)
        same = glsl_same_type(c, a->parameters[i]->type, b->parameters[i]->type);
    return same;
}

static void parse_function(glsl_compiler *c, glsl_name *name, const glsl_type *result)
{
    glsl_function declared = {.name = name, .result = result}, **known = &name->functions[c->stage];
    parse_parameters(c, &declared);
    while (*known && !same_parameters(c, *known, &declared))
        known = &(*known)->next;
    if (!*known)
        *known = memcpy(GLSL_NEW(c, glsl_function), &declared, sizeof declared);
    glsl_function *function = *known;
    bool agrees = glsl_same_type(c, function->result, result);
    for (size_t i = 0; i < declared.parameter_count; i++)
        agrees &= (declared.parameters[i]->qualifiers.storage >= GLSL_OUT) ==
                  (function->parameters[i]->qualifiers.storage >= GLSL_OUT);
    if (!agrees)
        glsl_fail(c, "'%s' is declared in two ways", name->text);
    function->object = c->scope == GLSL_BUILTIN_SCOPE ? 0 : c->object;
    if (glsl_accept(c, ";"))
        return;
    if (c->function || (function->body && strcmp(name->text, "ftransform") != 0))
        glsl_fail(c, "'%s' is defined twice, or inside a function", name->text);

    c->function = function;
    function->parameters = declared.parameters;
    glsl_open_scope(c);
    glsl_open_scope(c);
    for (size_t i = 0; i < function->parameter_count; i++)
        glsl_add_symbol(c, function->parameters[i]->name, function->parameters[i], NULL);
    function->body = glsl_parse_block(c);
    glsl_close_scope(c);
    glsl_close_scope(c);
    c->function = NULL;
}

/* A precision, defaults for layout, or `invariant` on what is declared already. */
static bool skip_defaults(glsl_compiler *c, const glsl_qualifiers *q, bool has_qualifiers)
{
    const glsl_symbol *symbol = c->token->name->symbol;
    if (!glsl_is(c->token, "precision") &&
        !(has_qualifiers && (glsl_is(c->token, ";") || (symbol && symbol->variable))))
        return false;
    c->is_std140 |= q->is_std140;
    c->is_row_major = q->is_row_major || (c->is_row_major && !q->is_column_major);
    while (!glsl_accept(c, ";"))
        glsl_take(c);
    return true;
}

glsl_statement *glsl_parse_declaration(glsl_compiler *c, bool in_condition)
{
    const glsl_token *start = c->token;
    glsl_qualifiers q = parse_qualifiers(c);
    if (q.storage != GLSL_PLAIN && !c->function && glsl_is(c->token + 1, "{") && !glsl_is(c->token, "struct")) {
        parse_block(c, q);
        return NULL;
    }
    if (skip_defaults(c, &q, c->token != start))
        return NULL;
    const glsl_type *type = parse_type(c);
    if (glsl_accept(c, ";"))
        return NULL;
    glsl_statement *first = NULL, **end = &first;
    do {
        glsl_name *name = glsl_expect_name(c);
        if (!first && glsl_accept(c, "(")) {
            parse_function(c, name, type);
            return NULL;
        }
        if ((*end = parse_variable(c, name, type, q)))
            end = &(*end)->next;
    } while (!in_condition && glsl_accept(c, ","));
    if (!in_condition)
        glsl_expect(c, ";");
    return first;
}
