/* A finished shader: its code, for specialising, and the same as steps on registers, for running. */
#ifndef GF_RENDER_SHADER_STEPS_H
#define GF_RENDER_SHADER_STEPS_H

#include "render/shader/code.h"

#include <stdatomic.h>

/* A register is named by its offset in bytes. The first counts each lane's turns of loops. */
typedef uint32_t gf_register;
enum { GF_TURNS_REGISTER = 0, GF_NO_REGISTER = 0 };

/* Storing a result costs more than most operations. So arithmetic leaves its result in an accumulator, which the
 * processor's own registers hold, and the next step may take one operand from there. */
typedef enum gf_accumulated { GF_NO_OPERAND, GF_OPERAND_A, GF_OPERAND_B, GF_OPERAND_C } gf_accumulated;
#define GF_ACTION(op, accumulated) (4 * (uint32_t)(op) + (uint32_t)(accumulated))

/* Arithmetic stores nothing if `to` is GF_NO_REGISTER. An IF and a LOOP keep the lanes that were active in their
 * register, which their ends and WHILE have as `b`; for these, `c` is the step to jump to. A LOAD has k and its bound
 * as `b` and `c`. A LOOKUP has its index as `a`. The last step is an OUTPUT. */
typedef struct gf_step {
    uint32_t action;
    gf_register to, a, b, c;
} gf_step;

typedef struct gf_lookup_step {
    gf_lookup_mode mode;
    unsigned channels;
    gf_register coord[3], lod, dx[3], dy[3], result[4];
} gf_lookup_step;

/* A constant, a uniform, an input or an output, and where it is. */
typedef struct gf_binding {
    gf_op op;
    uint32_t k;
    gf_register place;
} gf_binding;

typedef struct gf_word_range {
    uint32_t first, count;
} gf_word_range;

struct gf_shader {
    atomic_size_t references;
    gf_shader_info info;
    bool has_form;
    gf_shader_form form;

    gf_instruction *code;
    gf_step *steps;
    gf_lookup_step *lookups;
    gf_binding *bindings;
    gf_word_range *ranges; /* the uniform words that it reads */
    size_t code_count, binding_count, range_count, register_count;
    uint32_t *uniforms; /* of a specialised one that indexes them as it runs */
};

typedef struct gf_shader_kernels {
    void (*fill)(gf_lanes *to, uint32_t bits);
    bool (*run)(gf_shader_scratch *scratch, uint64_t *lanes);
} gf_shader_kernels;

extern const gf_shader_kernels gf_shader_scalar, gf_shader_avx2, gf_shader_avx512, gf_shader_neon;

static inline gf_lanes *gf_register_at(gf_lanes *registers, gf_register offset)
{
    return (gf_lanes *)((char *)registers + offset);
}

bool gf_match_form(const gf_instruction *code, size_t count, gf_shader_form *form);

#endif
