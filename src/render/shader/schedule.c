/* From code to steps: pairs of operations are joined, and each value is given a register for as long as it is needed.
 */
#include "render/shader/steps.h"

#include <string.h>

/* A chain keeps all its operands alive until it ends, so it reaches back no further than this. */
enum { CHAIN_REACH = 128 };

typedef struct value_state {
    uint32_t uses;
    gf_ssa last_use;
    gf_ssa loop;         /* the innermost that it stands in, or 0 */
    gf_ssa dying, other; /* a list of the values whose last use is here */
    gf_register place;
    uint32_t index; /* of its step; of a LOOKUP, among the lookups */
    bool is_joined; /* it is now part of its one user, or is computed just before that */
    gf_ssa feeder;  /* its operand that is computed just before it */
    gf_ssa chain;   /* the first of the feeders that lead to it, or itself */
} value_state;

typedef struct scheduler {
    gf_shader *shader;
    gf_instruction *code;
    size_t count;
    value_state *values;
    gf_register *spare;
    size_t spare_count;
    uint32_t step_count, lookup_count;
    gf_ssa accumulated; /* by the latest step, or 0 */
} scheduler;

static bool take_over(scheduler *s, gf_ssa user, gf_ssa part, gf_op part_op, gf_op pair, gf_ssa other)
{
    gf_instruction *x = &s->code[user];
    const gf_instruction *inner = &s->code[part];
    if (inner->op != part_op || inner->region != x->region || s->values[part].uses != 1)
        return false;
    *x = (gf_instruction){pair, inner->a, inner->b, other, 0, x->region, 0};
    s->values[part].is_joined = true;
    return true;
}

static void join_pairs(scheduler *s)
{
    for (gf_ssa i = 0; i < s->count; i++) {
        s->values[s->code[i].a].uses++;
        s->values[s->code[i].b].uses++;
        s->values[s->code[i].c].uses++;
    }
    for (gf_ssa i = 0; i < s->count; i++) {
        gf_instruction x = s->code[i];
        if (x.op == GF_OP_ADD && !take_over(s, i, x.b, GF_OP_MUL, GF_OP_MUL_ADD, x.a))
            take_over(s, i, x.a, GF_OP_MUL, GF_OP_MUL_ADD, x.b);
        else if (x.op == GF_OP_SUB && !take_over(s, i, x.b, GF_OP_MUL, GF_OP_SUB_MUL, x.a))
            take_over(s, i, x.a, GF_OP_MUL, GF_OP_MUL_SUB, x.b);
        else if (x.op == GF_OP_MIN)
            take_over(s, i, x.a, GF_OP_MAX, GF_OP_CLAMP, x.b);
    }
}

static bool accumulates(gf_op op)
{
    return op < GF_OP_IDIV;
}

/* A value that is used once need never be stored, if it is computed just before its user. */
static void find_chains(scheduler *s)
{
    for (gf_ssa i = 0; i < s->count; i++) {
        const gf_instruction *x = &s->code[i];
        value_state *user = &s->values[i];
        gf_ssa operands[] = {x->a, x->b, x->c};
        for (int j = 0; j < 3 && accumulates(x->op) && !user->is_joined; j++) {
            const gf_instruction *operand = &s->code[operands[j]];
            const value_state *state = &s->values[operands[j]];
            if (accumulates(operand->op) && operand->region == x->region && state->uses == 1 &&
                i - state->chain < CHAIN_REACH && operands[j] > user->feeder)
                user->feeder = operands[j];
        }
        user->chain = user->feeder ? s->values[user->feeder].chain : i;
        s->values[user->feeder].is_joined = user->feeder != 0;
    }
}

/* A value from outside a loop is needed until that loop ends. */
static void use(scheduler *s, gf_ssa value, gf_ssa user)
{
    const gf_instruction *x = &s->code[value];
    if (x->op == GF_OP_VECTOR || s->values[value].is_joined) {
        use(s, x->a, user);
        use(s, x->b, user);
        use(s, x->c, user);
        return;
    }
    gf_ssa until = s->code[user].op == GF_OP_OUTPUT || gf_is_preset(x->op) ? (gf_ssa)s->count - 1 : user;
    if (s->values[value].last_use >= until)
        return;
    for (gf_ssa loop = s->values[user].loop; loop > value && !gf_is_preset(x->op); loop = s->values[loop].loop)
        until = s->code[loop].link;
    s->values[value].last_use = until;
}

static void find_lifetimes(scheduler *s)
{
    for (gf_ssa i = 0; i < s->count; i++) {
        const gf_instruction *x = &s->code[i];
        s->values[i].loop = s->code[x->region].op == GF_OP_LOOP ? x->region : s->values[x->region].loop;
        s->values[i].last_use = x->op == GF_OP_PHI ? s->code[x->region].link : x->link ? x->link : i;
        if (s->values[i].is_joined || x->op == GF_OP_VECTOR || x->op == GF_OP_TEXEL)
            continue;
        use(s, x->a, i);
        use(s, x->b, i);
        use(s, x->c, i);
    }
    for (gf_ssa i = 0; i < s->count; i++) {
        value_state *value = &s->values[i];
        if (!gf_is_preset(s->code[i].op)) {
            value->other = s->values[value->last_use].dying;
            s->values[value->last_use].dying = i;
        }
    }
}

static gf_register new_register(scheduler *s)
{
    return (gf_register)(s->shader->register_count++ * sizeof(gf_lanes));
}

static gf_register allocate(scheduler *s)
{
    return s->spare_count ? s->spare[--s->spare_count] : new_register(s);
}

static void release_dying(scheduler *s, gf_ssa at)
{
    for (gf_ssa i = s->values[at].dying; i; i = s->values[i].other)
        if (s->values[i].place != GF_NO_REGISTER)
            s->spare[s->spare_count++] = s->values[i].place;
}

/* A preset gets its register at its first use. No other value may have had that, since a run would spoil it. */
static gf_register place_of(scheduler *s, gf_ssa value)
{
    const gf_instruction *x = &s->code[value];
    if (s->values[value].place == GF_NO_REGISTER) {
        s->values[value].place = new_register(s);
        s->shader->bindings[s->shader->binding_count++] = (gf_binding){x->op, x->k, s->values[value].place};
    }
    return s->values[value].place;
}

static void place_vector(scheduler *s, gf_ssa vector, bool has_third, gf_register places[3])
{
    places[0] = place_of(s, s->code[vector].a);
    places[1] = place_of(s, s->code[vector].b);
    places[2] = has_third ? place_of(s, s->code[vector].c) : GF_NO_REGISTER;
}

/* Its TEXELs follow it at once. */
static void schedule_lookup(scheduler *s, gf_ssa at)
{
    const gf_instruction *x = &s->code[at];
    gf_lookup_step *lookup = &s->shader->lookups[s->lookup_count];
    gf_lookup_mode mode = lookup->mode = (gf_lookup_mode){.bits = x->k};
    place_vector(s, x->a, mode.is_cube || mode.is_shadow || mode.has_layers, lookup->coord);
    if (mode.kind == GF_LOOKUP_GRADIENT) {
        place_vector(s, x->b, mode.is_cube || mode.has_layers, lookup->dx);
        place_vector(s, x->c, mode.is_cube || mode.has_layers, lookup->dy);
    } else if (mode.has_lod) {
        lookup->lod = place_of(s, x->b);
    }
    for (int i = 0; i < 4; i++)
        lookup->result[i] = allocate(s);
    for (gf_ssa i = at + 1; s->code[i].op == GF_OP_TEXEL && s->code[i].a == at; i++) {
        s->values[i].place = lookup->result[s->code[i].k];
        lookup->channels |= 1u << s->code[i].k;
    }
    for (int i = 0; i < 4; i++)
        if (!(lookup->channels >> i & 1))
            s->spare[s->spare_count++] = lookup->result[i];
    s->shader->steps[s->step_count++] = (gf_step){.action = GF_ACTION(GF_OP_LOOKUP, 0), .a = s->lookup_count++};
    s->shader->info.samplers |= 1u << mode.sampler;
}

static gf_step schedule_control(scheduler *s, gf_ssa at)
{
    const gf_instruction *x = &s->code[at];
    const value_state *start = &s->values[x->region];
    gf_step step = {.action = GF_ACTION(x->op, 0), .b = start->place}, *steps = s->shader->steps;
    if (x->op == GF_OP_IF || x->op == GF_OP_WHILE)
        step.a = place_of(s, x->a);
    if (x->op == GF_OP_IF || x->op == GF_OP_WHILE || x->op == GF_OP_LOOP)
        step.to = s->values[at].place = allocate(s);
    if (x->op == GF_OP_END_IF)
        steps[start->index].c = s->step_count + 1;
    if (x->op == GF_OP_END_LOOP) {
        gf_ssa i = x->region + 1;
        while (s->code[i].op == GF_OP_PHI)
            i++;
        step.c = s->values[i].index;
        while (s->code[i].op != GF_OP_WHILE || s->code[i].region != x->region)
            i++;
        steps[s->values[i].index].c = s->step_count + 1;
    }
    return step;
}

static gf_step *add_arithmetic(scheduler *s, gf_ssa at)
{
    const gf_instruction *x = &s->code[at];
    if (s->values[at].feeder)
        add_arithmetic(s, s->values[at].feeder);
    gf_ssa held = s->accumulated;
    gf_accumulated operand = !held          ? GF_NO_OPERAND
                             : x->a == held ? GF_OPERAND_A
                             : x->b == held ? GF_OPERAND_B
                             : x->c == held ? GF_OPERAND_C
                                            : GF_NO_OPERAND;
    gf_step *step = &s->shader->steps[s->step_count++];
    *step = (gf_step){.action = GF_ACTION(x->op, operand)};
    step->a = operand == GF_OPERAND_A ? GF_NO_REGISTER : place_of(s, x->a);
    step->b = operand == GF_OPERAND_B ? GF_NO_REGISTER : place_of(s, x->b);
    step->c = operand == GF_OPERAND_C ? GF_NO_REGISTER : place_of(s, x->c);
    s->accumulated = at;
    return step;
}

/* The result may take the place of an operand that dies here. */
static void schedule_chain(scheduler *s, gf_ssa at)
{
    gf_step *last = add_arithmetic(s, at);
    release_dying(s, at);
    s->values[at].dying = 0;
    last->to = s->values[at].place = allocate(s);
}

static gf_step schedule_operation(scheduler *s, gf_ssa at)
{
    const gf_instruction *x = &s->code[at];
    gf_register a = place_of(s, x->a);
    if (x->op == GF_OP_NEXT)
        return (gf_step){GF_ACTION(GF_OP_SELECT, 0), a, place_of(s, x->c), place_of(s, x->b), a};
    gf_register b = x->op == GF_OP_LOAD ? x->k : place_of(s, x->b), c = x->op == GF_OP_LOAD ? s->code[x->b].k : 0;
    s->values[at].place = allocate(s);
    return (gf_step){GF_ACTION(x->op == GF_OP_PHI ? GF_OP_MOVE : x->op, 0), s->values[at].place, a, b, c};
}

static void schedule(scheduler *s)
{
    gf_shader *shader = s->shader;
    shader->register_count = 1;
    for (gf_ssa i = 0; i < s->count; i++) {
        const gf_instruction *x = &s->code[i];
        s->values[i].index = s->step_count;
        if (gf_is_preset(x->op) || s->values[i].is_joined || x->op == GF_OP_VECTOR || x->op == GF_OP_TEXEL)
            continue;
        if (accumulates(x->op)) {
            schedule_chain(s, i);
        } else if (x->op == GF_OP_LOOKUP) {
            schedule_lookup(s, i);
        } else if (x->op == GF_OP_OUTPUT) {
            gf_register place = place_of(s, x->a);
            shader->bindings[shader->binding_count++] = (gf_binding){x->op, x->k, place};
        } else {
            bool is_control = x->op >= GF_OP_IF && x->op != GF_OP_PHI && x->op != GF_OP_NEXT;
            gf_step step = is_control ? schedule_control(s, i) : schedule_operation(s, i);
            shader->steps[s->step_count++] = step;
        }
        s->accumulated = accumulates(x->op) ? i : 0;
        release_dying(s, i);
    }
    shader->steps[s->step_count] = (gf_step){.action = GF_ACTION(GF_OP_OUTPUT, 0)};
    shader->info.operations = s->step_count;
}

static void describe(gf_shader *shader, uint8_t *inputs)
{
    gf_shader_info *info = &shader->info;
    bool is_read[GF_SHADER_INPUTS] = {0};
    for (size_t i = 0; i < shader->code_count; i++) {
        const gf_instruction *x = &shader->code[i];
        if (x->op == GF_OP_INPUT)
            is_read[x->k] = true;
        if (x->op == GF_OP_UNIFORM || x->op == GF_OP_LOAD)
            shader->ranges[shader->range_count++] =
                (gf_word_range){x->k, x->op == GF_OP_LOAD ? shader->code[x->b].k : 1};
        info->discards |= x->op == GF_OP_DISCARD;
        info->has_derivatives |= x->op == GF_OP_DX || x->op == GF_OP_DY;
        info->has_loops |= x->op == GF_OP_LOOP;
        info->writes_depth |= x->op == GF_OP_OUTPUT && x->k == GF_OUT_DEPTH;
        info->writes_point_size |= x->op == GF_OP_OUTPUT && x->k == GF_OUT_POINT_SIZE;
    }
    for (int slot = 0; slot < GF_SHADER_INPUTS; slot++)
        if (is_read[slot])
            inputs[info->input_count++] = (uint8_t)slot;
    info->inputs = inputs;
    shader->has_form = gf_match_form(shader->code, shader->code_count, &shader->form);
}

static void *carve(char **memory, size_t count, size_t size)
{
    *memory += count * size;
    return *memory - count * size;
}

/* A shader is one allocation, since a game may make one for every draw. */
static gf_shader *create(const gf_code *code, const uint32_t *uniforms)
{
    size_t bindings = 0, lookups = 0, ranges = 0, words = 0;
    for (const gf_instruction *x = code->at; x < code->at + code->count; x++) {
        bindings += gf_is_preset(x->op) || x->op == GF_OP_OUTPUT;
        lookups += x->op == GF_OP_LOOKUP;
        ranges += x->op == GF_OP_UNIFORM || x->op == GF_OP_LOAD;
        if (uniforms && x->op == GF_OP_LOAD && x->k + code->at[x->b].k > words)
            words = x->k + code->at[x->b].k;
    }
    size_t steps = code->count - bindings + 1;
    char *memory = gf_alloc(1, sizeof(gf_shader) + code->count * sizeof(gf_instruction) + steps * sizeof(gf_step) +
                                   lookups * sizeof(gf_lookup_step) + bindings * sizeof(gf_binding) +
                                   ranges * sizeof(gf_word_range) + words * sizeof *uniforms + GF_SHADER_INPUTS);
    if (!memory)
        return NULL;
    gf_shader *shader = carve(&memory, 1, sizeof *shader);
    atomic_init(&shader->references, 1);
    shader->code_count = code->count;
    shader->code = memcpy(carve(&memory, code->count, sizeof *code->at), code->at, code->count * sizeof *code->at);
    shader->steps = carve(&memory, steps, sizeof(gf_step));
    shader->lookups = carve(&memory, lookups, sizeof(gf_lookup_step));
    shader->bindings = carve(&memory, bindings, sizeof(gf_binding));
    shader->ranges = carve(&memory, ranges, sizeof(gf_word_range));
    if (words)
        shader->uniforms = memcpy(carve(&memory, words, sizeof *uniforms), uniforms, words * sizeof *uniforms);
    describe(shader, (uint8_t *)memory);
    return shader;
}

gf_status gf_code_finish(gf_code *code, const uint32_t *uniforms, gf_shader **out, gf_error *error)
{
    *out = NULL;
    GF_TRY(gf_code_status(code, error));
    scheduler s = {.code = code->at, .count = code->count};
    s.values = gf_arena_alloc(&code->scratch, code->count, sizeof *s.values);
    s.spare = gf_arena_alloc(&code->scratch, code->count + 4, sizeof *s.spare);
    if (!s.values || !s.spare || !(s.shader = create(code, uniforms)))
        return gf_fail_memory(error);
    join_pairs(&s);
    find_chains(&s);
    find_lifetimes(&s);
    schedule(&s);
    *out = s.shader;
    return GF_OK;
}
