#include "render/shader/steps.h"

#include "base/cpu.h"

#include <string.h>

void gf_shader_mark_uniforms(const gf_shader *shader, bool *is_read)
{
    for (size_t i = 0; i < shader->range_count; i++)
        memset(is_read + shader->ranges[i].first, true, shader->ranges[i].count);
}

bool gf_shader_reads_facing(const gf_shader *shader)
{
    return shader->info.input_count > 0 && memchr(shader->info.inputs, GF_IN_FRONT_FACING, shader->info.input_count);
}

const gf_shader_info *gf_shader_describe(const gf_shader *shader)
{
    return &shader->info;
}

const gf_shader_form *gf_shader_fast_form(const gf_shader *shader)
{
    return shader->has_form ? &shader->form : NULL;
}

gf_shader *gf_shader_retain(gf_shader *shader)
{
    if (shader)
        atomic_fetch_add(&shader->references, 1);
    return shader;
}

void gf_shader_release(gf_shader *shader)
{
    if (shader && atomic_fetch_sub(&shader->references, 1) == 1)
        gf_free(shader);
}

gf_status gf_shader_scratch_reserve(gf_shader_scratch *scratch, const gf_shader *shader, gf_error *error)
{
    if (shader->register_count <= scratch->capacity)
        return GF_OK;
    gf_lanes *registers = gf_alloc_aligned(shader->register_count, sizeof *registers);
    if (!registers)
        return gf_fail_memory(error);
    gf_free(scratch->registers);
    scratch->registers = memset(registers, 0, shader->register_count * sizeof *registers);
    scratch->capacity = shader->register_count;
    return GF_OK;
}

void gf_shader_scratch_free(gf_shader_scratch *scratch)
{
    gf_free(scratch->registers);
    *scratch = (gf_shader_scratch){0};
}

static const gf_shader_kernels *kernels_for(gf_isa isa)
{
    return GF_TABLE_FOR(isa, gf_shader);
}

void gf_shader_bind(gf_shader_scratch *scratch, const gf_shader *shader, const uint32_t *uniforms, gf_isa isa)
{
    scratch->shader = shader;
    scratch->uniforms = shader->uniforms ? shader->uniforms : uniforms;
    scratch->kernels = kernels_for(isa);
    memset(scratch->inputs, 0, sizeof scratch->inputs);
    memset(scratch->outputs, 0, sizeof scratch->outputs);
    for (const gf_binding *x = shader->bindings; x < shader->bindings + shader->binding_count; x++) {
        gf_lanes *place = gf_register_at(scratch->registers, x->place);
        if (x->op == GF_OP_INPUT)
            scratch->inputs[x->k] = place;
        else if (x->op == GF_OP_OUTPUT)
            scratch->outputs[x->k] = place;
        else
            scratch->kernels->fill(place, x->op == GF_OP_UNIFORM ? uniforms[x->k] : x->k);
    }
}

bool gf_shader_run(gf_shader_scratch *scratch, uint64_t *lanes)
{
    return scratch->kernels->run(scratch, lanes);
}
