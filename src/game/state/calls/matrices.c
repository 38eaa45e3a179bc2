/* Desktop GL's stacks of matrices. */
#include "game/state/calls/calls.h"

#include "base/trig.h"

static int current_stack(const gf_context *context)
{
    if (context->matrix_mode == GL_TEXTURE)
        return GF_MATRIX_TEXTURE + context->unit % GF_TEXCOORD_SETS;
    return context->matrix_mode == GL_PROJECTION ? GF_MATRIX_PROJECTION : GF_MATRIX_MODELVIEW;
}

static gf_mat4 *current_matrix(gf_machine *machine)
{
    return gf_top_matrix(machine->context, current_stack(machine->context));
}

static gf_status multiply(gf_machine *machine, const gf_mat4 *by)
{
    *current_matrix(machine) = gf_mat4_multiply(current_matrix(machine), by);
    return GF_OK;
}

GF_HANDLER(matrix_mode)
{
    uint32_t mode = gf_arg_uint(call, 0);
    if (mode == GL_MODELVIEW || mode == GL_PROJECTION || mode == GL_TEXTURE)
        machine->context->matrix_mode = mode;
    return GF_OK;
}

/* The variant is the change of depth. */
GF_HANDLER(push_or_pop)
{
    int *depth = &machine->context->matrix_depths[current_stack(machine->context)], step = call->function->variant;
    if (*depth + step < 0 || *depth + step >= GF_MATRIX_DEPTH)
        return GF_OK;
    gf_mat4 top = *current_matrix(machine);
    *depth += step;
    if (step > 0)
        *current_matrix(machine) = top;
    return GF_OK;
}

GF_HANDLER(load_identity)
{
    *current_matrix(machine) = gf_mat4_identity();
    return GF_OK;
}

enum { LOAD = 1, TRANSPOSE = 2 };

GF_HANDLER(given_matrix)
{
    gf_mat4 matrix;
    for (size_t i = 0; i < 16; i++)
        matrix.m[call->function->variant & TRANSPOSE ? i % 4 * 4 + i / 4 : i] =
            (float)gf_value_real(gf_value_item(&call->arguments[0], i));
    if (!(call->function->variant & LOAD))
        return multiply(machine, &matrix);
    *current_matrix(machine) = matrix;
    return GF_OK;
}

GF_HANDLER(translate)
{
    gf_mat4 matrix = gf_mat4_translation(gf_arg_float(call, 0), gf_arg_float(call, 1), gf_arg_float(call, 2));
    return multiply(machine, &matrix);
}

GF_HANDLER(scale)
{
    gf_mat4 matrix = gf_mat4_identity();
    for (int i = 0; i < 3; i++)
        matrix.m[i * 5] = gf_arg_float(call, i);
    return multiply(machine, &matrix);
}

GF_HANDLER(rotate)
{
    float radians = (float)(gf_arg_float(call, 0) * (M_PI / 180)), s = gf_sin(radians), c = gf_cos(radians);
    float axis[3] = {gf_arg_float(call, 1), gf_arg_float(call, 2), gf_arg_float(call, 3)};
    float length = sqrtf(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]);
    if (!(length > 0))
        return GF_OK;
    for (int i = 0; i < 3; i++)
        axis[i] /= length;
    gf_mat4 matrix = gf_mat4_identity();
    for (int column = 0; column < 3; column++) {
        int next = (column + 1) % 3, last = (column + 2) % 3;
        matrix.m[column * 4 + column] = (1 - c) * axis[column] * axis[column] + c;
        matrix.m[column * 4 + next] = (1 - c) * axis[column] * axis[next] + s * axis[last];
        matrix.m[column * 4 + last] = (1 - c) * axis[column] * axis[last] - s * axis[next];
    }
    return multiply(machine, &matrix);
}

/* The variant is true for glFrustum. */
GF_HANDLER(project)
{
    float sum[3], span[3], near = gf_arg_float(call, 4), far = gf_arg_float(call, 5);
    for (int i = 0; i < 3; i++) {
        sum[i] = gf_arg_float(call, 2 * i + 1) + gf_arg_float(call, 2 * i);
        span[i] = gf_arg_float(call, 2 * i + 1) - gf_arg_float(call, 2 * i);
        if (span[i] == 0)
            return GF_OK;
    }
    gf_mat4 ortho = {{[0] = 2 / span[0],
                      [5] = 2 / span[1],
                      [10] = -2 / span[2],
                      [12] = -sum[0] / span[0],
                      [13] = -sum[1] / span[1],
                      [14] = -sum[2] / span[2],
                      [15] = 1}};
    gf_mat4 frustum = {{[0] = 2 * near / span[0],
                        [5] = 2 * near / span[1],
                        [8] = sum[0] / span[0],
                        [9] = sum[1] / span[1],
                        [10] = -sum[2] / span[2],
                        [11] = -1,
                        [14] = -2 * far * near / span[2]}};
    if (!call->function->variant)
        return multiply(machine, &ortho);
    return near > 0 && far > 0 ? multiply(machine, &frustum) : GF_OK;
}

const gf_function_row gf_matrix_functions[] = {
    {"glMatrixMode", matrix_mode, 0},
    {"glPushMatrix", push_or_pop, 1},
    {"glPopMatrix", push_or_pop, -1},
    {"glLoadIdentity", load_identity, 0},
    {"glLoadMatrixf", given_matrix, LOAD},
    {"glLoadMatrixd", given_matrix, LOAD},
    {"glLoadTransposeMatrixf", given_matrix, LOAD | TRANSPOSE},
    {"glLoadTransposeMatrixd", given_matrix, LOAD | TRANSPOSE},
    {"glMultMatrixf", given_matrix, 0},
    {"glMultMatrixd", given_matrix, 0},
    {"glMultTransposeMatrixf", given_matrix, TRANSPOSE},
    {"glMultTransposeMatrixd", given_matrix, TRANSPOSE},
    {"glTranslatef", translate, 0},
    {"glTranslated", translate, 0},
    {"glScalef", scale, 0},
    {"glScaled", scale, 0},
    {"glRotatef", rotate, 0},
    {"glRotated", rotate, 0},
    {"glOrtho", project, false},
    {"glOrthof", project, false},
    {"glFrustum", project, true},
    {"glFrustumf", project, true},
    {0},
};
