/* Runs one operation on random and awkward numbers. It needs nothing but the core, so that it builds for any machine.
 */
#ifndef GF_TESTS_RENDER_SHADER_OPERATIONS_H
#define GF_TESTS_RENDER_SHADER_OPERATIONS_H

#include "render/shader/code.h"

#include <stdlib.h>

/* Of all of them, with every NaN counted as one. A change here changes games' goldens. */
#define OPERATIONS_HASH 0x55f45880u

static inline uint32_t next_operand(uint64_t *state)
{
    static const uint32_t awkward[] = {0,          0x80000000, 0x7f800000, 0xff800000, 0x7fc00000, 0xffffffff,
                                       0x7f800001, 1,          0x00800000, 0x7f7fffff, 0x3f800000, 0xbf000000,
                                       0x4f000000, 0xcf000000, 0x43000000, 0xc2fc0000};
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    uint32_t bits = (uint32_t)(*state >> 32), kind = (uint32_t)(*state >> 28) & 3;
    return kind == 0 ? awkward[bits >> 28] : kind == 1 ? bits : (bits & 0x87ffffff) + 0x3c000000;
}

static inline gf_shader *shader_of(gf_op op)
{
    gf_code code = {0}, optimized = {0};
    gf_code_reset(&code);
    gf_ssa in[3];
    for (uint32_t i = 0; i < 3; i++)
        in[i] = gf_emit(&code, GF_OP_INPUT, 0, 0, 0, i);
    gf_emit(&code, GF_OP_OUTPUT, gf_emit(&code, op, in[0], in[1], in[2], 0), 0, 0, 0);
    gf_code_optimize(&optimized, code.at, code.count, NULL);
    gf_shader *shader;
    if (gf_code_finish(&optimized, NULL, &shader, NULL) != GF_OK)
        abort();
    gf_code_free(&code);
    gf_code_free(&optimized);
    return shader;
}

/* With `folds`, it hashes what folding gives for the same operands. */
static inline uint32_t hash_operations(gf_isa isa, bool folds)
{
    uint32_t hash = 0;
    uint64_t state = 1;
    gf_shader_scratch scratch = {0};
    for (gf_op op = 0; op < GF_OP_CONSTANT; op++) {
        gf_shader *shader = shader_of(op);
        if (gf_shader_scratch_reserve(&scratch, shader, NULL) != GF_OK)
            abort();
        gf_shader_bind(&scratch, shader, NULL, isa);
        gf_lanes unread, *in[3];
        for (int i = 0; i < 3; i++)
            in[i] = scratch.inputs[i] ? scratch.inputs[i] : &unread;
        bool gives_float = op <= GF_OP_LOG2 || (op >= GF_OP_MUL_ADD && op <= GF_OP_CLAMP);
        for (int run = 0; run < 200; run++) {
            for (int i = 0; i < 3 * GF_SHADER_LANES; i++)
                in[i % 3]->u[i / 3] = next_operand(&state);
            gf_shader_run(&scratch, &(uint64_t){UINT64_MAX});
            for (int i = 0; i < GF_SHADER_LANES; i++) {
                uint32_t bits = folds ? gf_fold(op, in[0]->u[i], in[1]->u[i], in[2]->u[i]) : scratch.outputs[0]->u[i];
                bits = gives_float && (bits & INT32_MAX) > 0x7f800000 ? GF_NAN_BITS : bits;
                hash = (hash ^ hash >> 15 ^ bits) * 0x9e3779b1u;
            }
        }
        gf_shader_release(shader);
    }
    gf_shader_scratch_free(&scratch);
    return hash;
}

#endif
