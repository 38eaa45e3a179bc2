/* Recognising the shaders that need no interpreter. */
#include "render/shader/steps.h"

#include <string.h>

static bool is_varying(const gf_instruction *x)
{
    return x->op == GF_OP_INPUT && x->k < GF_MAX_VARYINGS;
}

/* Takes one of a channel's three terms, if it has none of that kind yet. */
static bool match_term(const gf_instruction *x, gf_form_channel *channel)
{
    if (x->op == GF_OP_TEXEL && channel->texel < 0)
        channel->texel = (int)x->k;
    else if (is_varying(x) && channel->varying < 0)
        channel->varying = (int)x->k;
    else if (x->op == GF_OP_CONSTANT && channel->factor == 1)
        memcpy(&channel->factor, &x->k, sizeof x->k);
    else
        return false;
    return true;
}

static bool match_channel(const gf_instruction *code, const gf_instruction *x, gf_form_channel *channel)
{
    *channel = (gf_form_channel){-1, -1, 1, false};
    if (x->op != GF_OP_MUL)
        return match_term(x, channel);
    const gf_instruction *inner = &code[x->a], *outer = &code[x->b];
    if (outer->op == GF_OP_MUL) {
        inner = outer;
        outer = &code[x->a];
    }
    if (inner->op != GF_OP_MUL)
        return match_term(inner, channel) && match_term(outer, channel);
    channel->factor_last = outer->op == GF_OP_CONSTANT;
    return !is_varying(outer) && match_term(outer, channel) && match_term(&code[inner->a], channel) &&
           match_term(&code[inner->b], channel);
}

static bool match_lookup(const gf_instruction *code, const gf_instruction *x, gf_shader_form *form)
{
    gf_lookup_mode mode = {.bits = x->k}, plain = {.bits = 0};
    plain.sampler = mode.sampler;
    const gf_instruction *u = &code[code[x->a].a], *v = &code[code[x->a].b];
    if (form->sampler >= 0 || mode.bits != plain.bits || !is_varying(u) || !is_varying(v))
        return false;
    form->sampler = mode.sampler;
    form->u = (int)u->k;
    form->v = (int)v->k;
    return true;
}

bool gf_match_form(const gf_instruction *code, size_t count, gf_shader_form *form)
{
    int matched = 0;
    form->sampler = form->u = form->v = -1;
    for (const gf_instruction *x = code; x < code + count; x++) {
        if (x->op == GF_OP_DISCARD || x->op == GF_OP_LOOP || (x->op == GF_OP_LOOKUP && !match_lookup(code, x, form)))
            return false;
        if (x->op != GF_OP_OUTPUT || x->k >= GF_OUT_COLOR + 4)
            continue;
        if (x->k < GF_OUT_COLOR || !match_channel(code, &code[x->a], &form->channels[x->k - GF_OUT_COLOR]))
            return false;
        matched++;
    }
    return matched == 4;
}
