#include "game/glsl/compiler.h"

#include "base/minmax.h"

const glsl_type glsl_void = {.base = GLSL_VOID, .name = "void"};

static const char *const vector_names[4][4] = {{"float", "vec2", "vec3", "vec4"},
                                               {"int", "ivec2", "ivec3", "ivec4"},
                                               {"uint", "uvec2", "uvec3", "uvec4"},
                                               {"bool", "bvec2", "bvec3", "bvec4"}};
static const char *const matrix_names[3][3] = {
    {"mat2", "mat2x3", "mat2x4"}, {"mat3x2", "mat3", "mat3x4"}, {"mat4x2", "mat4x3", "mat4"}};

const glsl_type *glsl_matrix(glsl_compiler *c, int base, int columns, int rows)
{
    return &c->numeric_types[base][columns - 1][rows - 1];
}

const glsl_type *glsl_vector(glsl_compiler *c, int base, int rows)
{
    return glsl_matrix(c, base, 1, rows);
}

static void make_numeric_type(glsl_compiler *c, int base, int columns, int rows)
{
    glsl_type *type = &c->numeric_types[base][columns - 1][rows - 1];
    *type = (glsl_type){.base = base, .columns = columns, .rows = rows};
    type->name = columns > 1 ? matrix_names[columns - 2][rows - 2] : vector_names[base][rows - 1];
    type->size = type->words = (uint32_t)(columns * rows);
    if (rows > 1) {
        type->element = glsl_vector(c, base, columns > 1 ? rows : 1);
        type->stride = type->element->size;
        type->length = (uint32_t)(columns > 1 ? columns : rows);
    }
}

void glsl_make_types(glsl_compiler *c)
{
    for (int base = 0; base <= GF_GLSL_BOOL; base++)
        for (int rows = 1; rows <= 4; rows++)
            for (int columns = 1; columns <= (base == GF_GLSL_FLOAT && rows > 1 ? 4 : 1); columns++)
                make_numeric_type(c, base, columns, rows);
}

static const glsl_type *finish_type(glsl_compiler *c, glsl_type type, uint64_t size)
{
    if (size > GF_MAX_SHADER_SCALARS)
        glsl_fail_as(c, GF_ERROR_LIMIT, "a type has more than %d components", GF_MAX_SHADER_SCALARS);
    if (type.depth > GF_MAX_SHADER_NESTING)
        glsl_fail_as(c, GF_ERROR_LIMIT, "a type is nested more than %d deep", GF_MAX_SHADER_NESTING);
    type.size = type.words = (uint32_t)size;
    return memcpy(GLSL_NEW(c, glsl_type), &type, sizeof type);
}

const glsl_type *glsl_array(glsl_compiler *c, const glsl_type *element, uint32_t length)
{
    if (element->size == 0)
        glsl_fail(c, "an array's elements have no size");
    glsl_type type = {.base = GLSL_ARRAY, .name = "an array", .element = element, .length = length};
    type.stride = element->size;
    type.depth = element->depth + 1;
    return finish_type(c, type, (uint64_t)element->size * length);
}

const glsl_type *glsl_struct(glsl_compiler *c, const char *name, glsl_field *fields, size_t count)
{
    glsl_type type = {.base = GLSL_STRUCT, .name = name, .fields = fields, .length = (uint32_t)count};
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++) {
        if (fields[i].type->size == 0)
            glsl_fail(c, "the field '%s' has no size", fields[i].name->text);
        fields[i].offset = (uint32_t)size;
        size += fields[i].type->size;
        type.depth = gf_max_int(type.depth, fields[i].type->depth + 1);
    }
    return finish_type(c, type, size);
}

static uint32_t round_up(uint32_t words, uint32_t multiple)
{
    return (uint32_t)gf_div_ceil(words, multiple) * multiple;
}

static void lay_out_fields(glsl_compiler *c, glsl_type *type, bool is_row_major)
{
    glsl_field *fields = glsl_alloc(c, type->length, sizeof *fields);
    uint32_t end = 0;
    for (uint32_t i = 0; i < type->length; i++) {
        const glsl_qualifiers *q = &type->fields[i].qualifiers;
        fields[i] = type->fields[i];
        const glsl_type *field =
            glsl_std140(c, fields[i].type, q->is_row_major || (is_row_major && !q->is_column_major));
        fields[i].type = field;
        fields[i].offset = round_up(end, field->words > 2 ? 4 : field->words == 2 ? 2 : 1);
        end = fields[i].offset + field->words;
    }
    type->fields = fields;
    type->words = round_up(end, 4);
}

const glsl_type *glsl_std140(glsl_compiler *c, const glsl_type *type, bool is_row_major)
{
    if (type->base < GLSL_STRUCT && type->columns <= 1)
        return type;
    glsl_type *copy = memcpy(GLSL_NEW(c, glsl_type), type, sizeof *type);
    if (type->base == GLSL_STRUCT) {
        lay_out_fields(c, copy, is_row_major);
    } else if (type->base != GLSL_ARRAY && is_row_major) {
        glsl_type *column = memcpy(GLSL_NEW(c, glsl_type), type->element, sizeof *type);
        column->stride = 4;
        copy->element = column;
        copy->stride = 1;
        copy->words = 4 * (uint32_t)type->rows;
    } else {
        copy->element = glsl_std140(c, type->element, is_row_major);
        copy->stride = round_up(copy->element->words, 4);
        copy->words = copy->stride * type->length;
    }
    return copy;
}

static const glsl_type *sampler_type(glsl_compiler *c, const char *name)
{
    static const char *const kinds[] = {"2D",      "Cube",      "2DRect", "3D",   "2DArray",   "1D",
                                        "1DArray", "CubeArray", "Buffer", "2DMS", "2DMSArray", "ExternalOES"};
    bool is_integer = name[0] == 'i' || name[0] == 'u';
    if (strncmp(name + is_integer, "sampler", 7) != 0)
        return NULL;
    const char *kind = name + is_integer + 7;
    for (size_t i = 0; i < GF_COUNT(kinds); i++) {
        size_t length = strlen(kinds[i]);
        if (strncmp(kind, kinds[i], length) != 0 || (kind[length] && strcmp(kind + length, "Shadow") != 0))
            continue;
        int base = i < 5 && !is_integer && !kind[length] ? GF_GLSL_SAMPLER_2D + (int)i : GF_GLSL_SAMPLER_OTHER;
        base = strcmp(name, "sampler2DShadow") == 0 ? GF_GLSL_SAMPLER_SHADOW : base;
        return finish_type(c, (glsl_type){.base = base, .columns = 1, .rows = 1, .name = name}, 1);
    }
    return NULL;
}

const glsl_type *glsl_builtin_type(glsl_compiler *c, const char *name)
{
    if (strncmp(name, "mat", 3) == 0 && name[3] >= '2' && name[3] <= '4') {
        if (!name[4])
            return glsl_matrix(c, GF_GLSL_FLOAT, name[3] - '0', name[3] - '0');
        if (name[4] == 'x' && name[5] >= '2' && name[5] <= '4' && !name[6] && c->version >= 120)
            return glsl_matrix(c, GF_GLSL_FLOAT, name[3] - '0', name[5] - '0');
    }
    for (int base = 0; base <= GF_GLSL_BOOL; base++)
        for (int rows = 1; rows <= 4 && (base != GF_GLSL_UINT || c->version >= 130); rows++)
            if (name[0] == vector_names[base][rows - 1][0] && strcmp(name, vector_names[base][rows - 1]) == 0)
                return glsl_vector(c, base, rows);
    return strcmp(name, "void") == 0 ? &glsl_void : sampler_type(c, name);
}

bool glsl_same_type(glsl_compiler *c, const glsl_type *a, const glsl_type *b)
{
    if (a == b)
        return true;
    glsl_spend(c, 8);
    if (a->base != b->base || a->length != b->length || strcmp(a->name, b->name) != 0)
        return false;
    for (uint32_t i = 0; a->base == GLSL_STRUCT && i < a->length; i++)
        if (a->fields[i].name != b->fields[i].name || !glsl_same_type(c, a->fields[i].type, b->fields[i].type))
            return false;
    return a->base != GLSL_ARRAY || glsl_same_type(c, a->element, b->element);
}

const glsl_type *glsl_scalar_at(glsl_compiler *c, const glsl_type *type, uint32_t index)
{
    while (type->length) {
        const glsl_field *field = type->fields;
        for (; field && index >= field->type->size; field++)
            index -= field->type->size;
        glsl_spend(c, field ? (size_t)(field - type->fields) + 1 : 1);
        type = field ? field->type : type->element;
        index %= type->size;
    }
    return type;
}
