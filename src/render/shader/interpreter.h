/* The interpreter, which each kernels file compiles for its instruction set. */
#ifndef GF_RENDER_SHADER_INTERPRETER_H
#define GF_RENDER_SHADER_INTERPRETER_H

#include "base/limits.h"
#include "render/shader/arithmetic.h"

#include <string.h>

enum { VECTORS = GF_SHADER_LANES / WIDTH };

#if WIDTH >= 4
#define UNROLLED _Pragma("GCC unroll 16")
#else
#define UNROLLED
#endif

/* Loops and discard go by `exact`. A branch is taken for whole quads, so that a derivative never reads a neighbour that
 * was skipped or not by chance. */
typedef struct active_lanes {
    uint64_t exact, quads;
} active_lanes;

INLINE uint64_t whole_quads(uint64_t lanes)
{
    lanes |= lanes >> 1;
    return ((lanes | lanes >> 4) & 0x0505050505050505u) * 0x33;
}

INLINE uint64_t true_lanes(const gf_lanes *condition)
{
    uint64_t lanes = 0;
    UNROLLED
    for (int i = 0; i < VECTORS; i++)
        lanes |= sign_bits(((const ints *)condition)[i]) << i * WIDTH;
    return lanes;
}

static void fill(gf_lanes *to, uint32_t bits)
{
    UNROLLED
    for (int i = 0; i < VECTORS; i++)
        ((words *)to)[i] = (words){0} + bits;
}

INLINE void apply(gf_op op, gf_accumulated operand, words accumulator[VECTORS], gf_lanes *registers,
                  const gf_step *step)
{
    const words *a = (words *)gf_register_at(registers, step->a), *b = (words *)gf_register_at(registers, step->b);
    const words *c = (words *)gf_register_at(registers, step->c);
    UNROLLED
    for (int i = 0; i < VECTORS; i++) {
        words held = accumulator[i];
        accumulator[i] = compute(op, operand == GF_OPERAND_A ? held : a[i], operand == GF_OPERAND_B ? held : b[i],
                                 operand == GF_OPERAND_C ? held : c[i]);
    }
}

INLINE void store(gf_lanes *to, const words accumulator[VECTORS])
{
    UNROLLED
    for (int i = 0; i < VECTORS; i++)
        ((words *)to)[i] = accumulator[i];
}

static void divide(gf_lanes *to, const gf_lanes *a, const gf_lanes *b, bool is_signed)
{
    for (int i = 0; i < VECTORS; i++)
        ((words *)to)[i] = quotient(((const words *)a)[i], ((const words *)b)[i], is_signed);
}

/* Marks the lanes that go round a loop, and counts their turn. */
INLINE void begin_turn(gf_lanes *to, gf_lanes *turns, uint64_t lanes)
{
    static const gf_lanes bits = {.u = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768}};
    UNROLLED
    for (int i = 0; i < VECTORS; i++) {
        ints goes = (*(const words *)&bits & (uint32_t)(lanes >> i * WIDTH)) != 0;
        ((ints *)to)[i] = goes;
        ((ints *)turns)[i] -= goes;
    }
}

INLINE bool any_past_limit(const gf_lanes *turns)
{
    ints past = {0};
    for (int i = 0; i < VECTORS; i++)
        past |= ((const ints *)turns)[i] > (int)GF_MAX_SHADER_LOOPS;
    return sign_bits(past) != 0;
}

/* Each row has its own difference across, and each column its own difference up. */
INLINE void differentiate(gf_lanes *restrict to, const gf_lanes *restrict from, int neighbour, bool is_reversed)
{
    for (int block = 0; block < GF_SHADER_LANES; block += 8) {
        UNROLLED
        for (int i = 0; i < 8; i++) {
            float first = from->f[block + (i & ~neighbour)], second = from->f[block + (i | neighbour)];
            to->f[block + i] = is_reversed ? first - second : second - first;
        }
    }
}

static void load(gf_lanes *to, const gf_lanes *index, const uint32_t *table, uint32_t count)
{
    for (int i = 0; i < GF_SHADER_LANES; i++)
        to->u[i] = table[index->u[i] < count ? index->u[i] : count - 1];
}

INLINE const gf_lanes *argument(gf_lanes *registers, gf_register place)
{
    return place == GF_NO_REGISTER ? NULL : gf_register_at(registers, place);
}

static void look_up(gf_shader_scratch *scratch, const gf_lookup_step *step, uint64_t lanes)
{
    gf_lanes *registers = scratch->registers;
    gf_lookup lookup;
    lookup.kind = step->mode.kind;
    lookup.sampler = step->mode.sampler;
    lookup.lod = argument(registers, step->lod);
    lookup.offset[0] = (step->mode.offset_x ^ 128) - 128;
    lookup.offset[1] = (step->mode.offset_y ^ 128) - 128;
    lookup.lanes = lanes;
    lookup.channels = step->channels;
    for (int i = 0; i < 3; i++) {
        lookup.coord[i] = argument(registers, step->coord[i]);
        lookup.dx[i] = argument(registers, step->dx[i]);
        lookup.dy[i] = argument(registers, step->dy[i]);
    }
    for (int i = 0; i < 4; i++)
        lookup.result[i] = gf_register_at(registers, step->result[i]);
    scratch->sample(scratch->context, &lookup);
}

/* All of a run but its arithmetic. */
typedef struct run_state {
    gf_shader_scratch *scratch;
    active_lanes active;
    uint64_t alive;
    uint32_t all_turns;
    bool is_endless;
} run_state;

#define AT(field) gf_register_at(registers, step->field)

/* Gives the next step, or NULL at the end. */
static __attribute__((noinline)) const gf_step *control(run_state *state, const gf_step *step)
{
    gf_shader_scratch *scratch = state->scratch;
    gf_lanes *registers = scratch->registers, *turns = gf_register_at(registers, GF_TURNS_REGISTER);
    active_lanes *active = &state->active;
    gf_op op = (gf_op)(step->action / GF_ACTION(1, 0));
    switch (op) {
    case GF_OP_IDIV:
    case GF_OP_UDIV:
        divide(AT(to), AT(a), AT(b), op == GF_OP_IDIV);
        break;
    case GF_OP_LOAD:
        load(AT(to), AT(a), scratch->uniforms + step->b, step->c);
        break;
    case GF_OP_DX:
        differentiate(AT(to), AT(a), 1, false);
        break;
    case GF_OP_DY:
        differentiate(AT(to), AT(a), 4, scratch->rows_go_down);
        break;
    case GF_OP_LOOKUP:
        look_up(scratch, &scratch->shader->lookups[step->a], active->quads);
        break;
    case GF_OP_IF: {
        uint64_t taken = true_lanes(AT(a));
        if (!(taken & active->quads))
            return scratch->shader->steps + step->c;
        memcpy(AT(to), active, sizeof *active);
        *active = (active_lanes){active->exact & taken, whole_quads(active->quads & taken)};
        break;
    }
    case GF_OP_END_IF:
        memcpy(active, AT(b), sizeof *active);
        break;
    case GF_OP_LOOP:
        memcpy(AT(to), active, sizeof *active);
        break;
    case GF_OP_WHILE:
        active->exact &= true_lanes(AT(a)) & state->alive;
        active->quads = whole_quads(active->exact);
        if (!active->exact) {
            memcpy(active, AT(b), sizeof *active);
            return scratch->shader->steps + step->c;
        }
        begin_turn(AT(to), turns, active->exact);
        state->is_endless = ++state->all_turns > GF_MAX_SHADER_LOOPS && any_past_limit(turns);
        return state->is_endless ? NULL : step + 1;
    case GF_OP_END_LOOP:
        return scratch->shader->steps + step->c;
    case GF_OP_DISCARD:
        state->alive &= ~active->exact;
        return state->alive ? step + 1 : NULL;
    default:
        return NULL;
    }
    return step + 1;
}

#define CASE(name, operand)                                                                                            \
    case GF_ACTION(GF_OP_##name, operand):                                                                             \
        apply(GF_OP_##name, operand, accumulator, registers, step);                                                    \
        break;
#define CASES_1(name)                                                                                                  \
    case GF_ACTION(GF_OP_##name, GF_NO_OPERAND):                                                                       \
        apply(GF_OP_MOVE, GF_NO_OPERAND, accumulator, registers, step);                                                \
        __attribute__((fallthrough));                                                                                  \
        CASE(name, GF_OPERAND_A)
#define CASES_2(name) CASES_1(name) CASE(name, GF_OPERAND_B)
#define CASES_3(name) CASES_2(name) CASE(name, GF_OPERAND_C)
#define CASES(name, operands) CASES_##operands(name)

static bool run(gf_shader_scratch *scratch, uint64_t *lanes)
{
    gf_lanes *registers = scratch->registers;
    run_state state = {.scratch = scratch, .active = {*lanes, whole_quads(*lanes)}, .alive = *lanes};
    if (scratch->shader->info.has_loops)
        fill(gf_register_at(registers, GF_TURNS_REGISTER), 0);
    for (const gf_step *step = scratch->shader->steps; step; step = control(&state, step)) {
        words accumulator[VECTORS];
        UNROLLED
        for (int i = 0; i < VECTORS; i++)
            accumulator[i] = (words){0};
        for (;; step++) {
            switch (step->action) {
                GF_ARITHMETIC(CASES)
                CASES(MOVE, 1)
            default:
                goto not_arithmetic;
            }
            if (step->to != GF_NO_REGISTER)
                store(AT(to), accumulator);
        }
    not_arithmetic:;
    }
    *lanes = state.alive;
    return !state.is_endless;
}

#endif
