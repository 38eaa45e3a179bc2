/* Optimising is writing the code a second time, so that gf_emit folds what has become constant. */
#include "render/shader/code.h"

#include "base/limits.h"
#include "base/minmax.h"

/* A loop is left a loop if unrolling it gives more than this, or once the whole rewrite has taken so many steps. */
enum { UNROLLED_OPERATIONS = 4096, UNROLLED_TURNS = 256, UNROLLING_STEPS = 100000 };

/* An IF costs about as much as this many operations. */
enum { IF_COST = 6 };

typedef struct rewrite {
    gf_code *code;
    const gf_instruction *from;
    const gf_shader_constants *constants;
    gf_ssa *map; /* from old values to new */
    size_t steps;
    gf_ssa coverage; /* if the constants ask for it */
} rewrite;

static void rewrite_range(rewrite *r, gf_ssa first, gf_ssa end);

static gf_ssa rewrite_uniform(rewrite *r, uint32_t word)
{
    return r->constants ? gf_emit_bits(r->code, r->constants->uniforms[word])
                        : gf_emit(r->code, GF_OP_UNIFORM, 0, 0, 0, word);
}

static gf_ssa rewrite_value(rewrite *r, const gf_instruction *old)
{
    gf_code *code = r->code;
    gf_ssa a = r->map[old->a];
    if (old->op == GF_OP_MOVE)
        return a;
    if (old->op == GF_OP_UNIFORM)
        return rewrite_uniform(r, old->k);
    if (old->op == GF_OP_LOAD && gf_is_constant(code, a))
        return rewrite_uniform(r, old->k + (uint32_t)gf_min_size(code->at[a].k, r->from[old->b].k - 1));
    if (old->op == GF_OP_TEXEL && r->constants) {
        gf_lookup_mode mode = {.bits = r->from[old->a].k};
        if (mode.kind < GF_LOOKUP_FETCH && r->constants->solid >> mode.sampler & 1)
            return gf_emit_float(code, r->constants->colors[mode.sampler][old->k]);
    }
    if (old->op == GF_OP_TEXEL)
        return a ? a + 1 + old->k : GF_FALSE;
    if (old->op == GF_OP_OUTPUT && old->k >= GF_OUT_COLOR && r->constants) {
        uint32_t channel = old->k - GF_OUT_COLOR - 4 * (uint32_t)r->constants->draw_buffer;
        if (channel == 3 && r->constants->antialiasing)
            a = gf_emit(code, GF_OP_MUL, a, r->coverage, 0, 0);
        return channel < 4 ? gf_emit(code, GF_OP_OUTPUT, a, 0, 0, GF_OUT_COLOR + channel) : GF_FALSE;
    }
    return gf_emit(code, old->op, a, r->map[old->b], r->map[old->c], old->k);
}

/* Constants stand where they were first needed, but belong to no region. */
static void skip_range(rewrite *r, gf_ssa first, gf_ssa end)
{
    for (gf_ssa i = first; i < end; i++)
        r->map[i] = gf_is_preset(r->from[i].op) ? rewrite_value(r, &r->from[i]) : GF_FALSE;
    r->steps += end - first;
}

/* Where a loop's parts begin. */
typedef struct loop {
    gf_ssa phis, test, check, nexts, end;
} loop;

static loop find_parts(const gf_instruction *from, gf_ssa start)
{
    loop l = {start + 1, start + 1, start + 1, from[start].link, from[start].link};
    while (from[l.test].op == GF_OP_PHI)
        l.test++;
    while (from[l.check].op != GF_OP_WHILE || from[l.check].region != start)
        l.check++;
    while (from[l.nexts - 1].op == GF_OP_NEXT)
        l.nexts--;
    return l;
}

static bool unroll(rewrite *r, loop l)
{
    size_t most = gf_min_size(r->code->count + UNROLLED_OPERATIONS, GF_MAX_SHADER_OPERATIONS / 4);
    for (gf_ssa i = l.phis; i < l.test; i++)
        r->map[i] = r->map[r->from[i].a];
    for (int turn = 0; turn <= UNROLLED_TURNS && r->code->count < most && r->steps < UNROLLING_STEPS; turn++) {
        rewrite_range(r, l.test, l.check);
        gf_ssa goes_on = r->map[r->from[l.check].a];
        if (goes_on == GF_FALSE && turn == 0)
            skip_range(r, l.check, l.end);
        if (goes_on != GF_TRUE)
            return goes_on == GF_FALSE;
        rewrite_range(r, l.check + 1, l.nexts);
        for (gf_ssa i = l.nexts; i < l.end; i++)
            r->map[i] = r->map[r->from[i].b];
        for (gf_ssa i = l.nexts; i < l.end; i++)
            r->map[r->from[i].a] = r->map[i];
    }
    return false;
}

static void rewrite_loop(rewrite *r, gf_ssa start)
{
    gf_code *code = r->code;
    loop l = find_parts(r->from, start);
    size_t before = code->count;
    if (unroll(r, l) || code->status != GF_OK)
        return;
    gf_code_truncate(code, before);

    gf_emit(code, GF_OP_LOOP, 0, 0, 0, 0);
    for (gf_ssa i = l.phis; i < l.test; i++) {
        gf_ssa first = r->map[r->from[i].a];
        r->map[i] = r->from[i].k ? gf_emit(code, GF_OP_PHI, first, 0, 0, 0) : first;
    }
    rewrite_range(r, l.test, l.nexts);
    for (gf_ssa i = l.nexts; i < l.end; i++)
        r->map[i] = gf_emit_carried(code, r->map[r->from[i].b]);
    for (gf_ssa i = l.nexts; i < l.end; i++)
        gf_emit(code, GF_OP_NEXT, r->map[r->from[i].a], r->map[i], r->map[l.check], 0);
    gf_emit(code, GF_OP_END_LOOP, 0, 0, 0, 0);
}

static void rewrite_range(rewrite *r, gf_ssa first, gf_ssa end)
{
    for (gf_ssa i = first; i < end && r->code->status == GF_OK; i++, r->steps++) {
        const gf_instruction *old = &r->from[i];
        bool is_if = old->op == GF_OP_IF || old->op == GF_OP_END_IF;
        gf_ssa condition = r->map[old->op == GF_OP_END_IF ? r->from[old->region].a : old->a];
        if (old->op == GF_OP_LOOP) {
            rewrite_loop(r, i);
            i = old->link;
        } else if (is_if && condition == GF_FALSE) {
            skip_range(r, i, old->link);
            i = old->link;
        } else if (!is_if || condition != GF_TRUE) {
            r->map[i] = rewrite_value(r, old);
        }
    }
}

typedef struct liveness {
    gf_ssa *is_live;
    gf_ssa *partner; /* of a PHI its NEXT, and of a LOOP its WHILE */
    gf_ssa *pending;
    size_t pending_count;
} liveness;

static void keep(liveness *l, gf_ssa value)
{
    if (!l->is_live[value])
        l->pending[l->pending_count++] = value;
    l->is_live[value] = true;
}

static void find_live(const gf_code *code, liveness *l)
{
    keep(l, GF_FALSE);
    keep(l, GF_TRUE);
    for (gf_ssa i = 0; i < code->count; i++) {
        const gf_instruction *x = &code->at[i];
        if (x->op == GF_OP_OUTPUT || x->op == GF_OP_DISCARD)
            keep(l, i);
        else if (x->op == GF_OP_NEXT || x->op == GF_OP_WHILE)
            l->partner[x->op == GF_OP_NEXT ? x->a : x->region] = i;
    }
    while (l->pending_count) {
        gf_ssa value = l->pending[--l->pending_count];
        const gf_instruction *x = &code->at[value];
        keep(l, x->a);
        keep(l, x->b);
        keep(l, x->c);
        keep(l, l->partner[value]);
        if (x->op > GF_OP_MOVE) /* it depends on which lanes are active */
            keep(l, x->region);
    }
}

static uint32_t cost_of(gf_op op)
{
    if (gf_is_preset(op))
        return 0;
    if (op == GF_OP_LOOKUP || op == GF_OP_LOAD || op == GF_OP_IDIV || op == GF_OP_UDIV)
        return 2 * IF_COST;
    return op == GF_OP_DIV || (op >= GF_OP_SQRT && op <= GF_OP_LOG2) ? IF_COST : 1;
}

/* Keeps the IFs that are worth their cost, and the end of every region that is kept. */
static void keep_regions(const gf_code *code, gf_ssa *is_live, uint32_t *cost_before)
{
    uint32_t cost = 0;
    for (gf_ssa i = 0; i < code->count; i++) {
        const gf_instruction *x = &code->at[i];
        cost_before[i] = cost;
        cost += is_live[i] ? cost_of(x->op) : 0;
        if (x->op == GF_OP_END_IF && is_live[code->at[x->region].a] && cost - cost_before[x->region] > IF_COST)
            is_live[x->region] = true;
        if (x->op == GF_OP_END_IF || x->op == GF_OP_END_LOOP)
            is_live[i] = is_live[x->region];
    }
}

static void remove_dead(gf_code *code, gf_ssa *spare)
{
    liveness l = {spare, spare + code->count, spare + 2 * code->count, 0};
    find_live(code, &l);
    keep_regions(code, l.is_live, l.pending);

    gf_ssa *map = l.partner, count = 0;
    for (gf_ssa i = 0; i < code->count; i++) {
        gf_instruction x = code->at[i];
        map[i] = l.is_live[i] ? count : map[x.region]; /* what a dropped IF held joins the region around it */
        if (!l.is_live[i])
            continue;
        code->at[count] = (gf_instruction){x.op, map[x.a], map[x.b], map[x.c], x.k, map[x.region], 0};
        if (x.op == GF_OP_END_IF || x.op == GF_OP_END_LOOP)
            code->at[map[x.region]].link = count;
        count++;
    }
    code->count = count;
}

static gf_ssa emit(gf_code *code, gf_op op, gf_ssa a, gf_ssa b)
{
    return gf_emit(code, op, a, b, 0, 0);
}

static gf_ssa emit_saturated(gf_code *code, gf_ssa value)
{
    return emit(code, GF_OP_MIN, emit(code, GF_OP_MAX, value, GF_FALSE), gf_emit_float(code, 1));
}

static gf_ssa emit_coverage(gf_code *code, const gf_shader_constants *constants)
{
    gf_ssa in[4], parts[2];
    for (uint32_t i = 0; i < 4; i++)
        in[i] = gf_emit(code, GF_OP_INPUT, 0, 0, 0, constants->coverage_slot + i);
    if (constants->antialiasing == GF_ANTIALIASING_LINE) {
        for (int i = 0; i < 2; i++) {
            gf_ssa distance = emit(code, GF_OP_AND, in[i], gf_emit_bits(code, INT32_MAX));
            parts[i] = emit_saturated(code, emit(code, GF_OP_SUB, in[2 + i], distance));
        }
        return emit(code, GF_OP_MUL, parts[0], parts[1]);
    }
    gf_ssa square = emit(code, GF_OP_ADD, emit(code, GF_OP_MUL, in[0], in[0]), emit(code, GF_OP_MUL, in[1], in[1]));
    gf_ssa inside = emit(code, GF_OP_SUB, in[2], emit(code, GF_OP_SQRT, square, 0));
    emit(code, GF_OP_IF, emit(code, GF_OP_LESS_EQUAL, inside, GF_FALSE), 0);
    emit(code, GF_OP_DISCARD, 0, 0);
    emit(code, GF_OP_END_IF, 0, 0);
    return emit_saturated(code, inside);
}

void gf_code_optimize(gf_code *code, const gf_instruction *from, size_t count, const gf_shader_constants *constants)
{
    gf_code_reset(code);
    rewrite r = {code, from, constants, gf_arena_alloc(&code->scratch, count, sizeof(gf_ssa)), 0, GF_FALSE};
    if (constants && constants->antialiasing)
        r.coverage = emit_coverage(code, constants);
    if (r.map)
        rewrite_range(&r, 0, (gf_ssa)count);
    gf_ssa *spare = gf_arena_alloc(&code->scratch, 3 * code->count, sizeof *spare);
    if (!r.map || !spare)
        code->status = GF_ERROR_MEMORY;
    else if (code->status == GF_OK)
        remove_dead(code, spare);
}
