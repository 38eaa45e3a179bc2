#include "game/state/calls/calls.h"

#include "base/cpu.h"
#include "base/float_mode.h"
#include "base/limits.h"

gf_status gf_machine_create(const gf_machine_options *options, gf_machine **out, gf_error *error)
{
    gf_machine *machine = *out = gf_alloc(1, sizeof *machine);
    if (!machine)
        return gf_fail_memory(error);
    machine->options = *options;
    machine->frame = options->first_frame;
    gf_float_mode callers = gf_float_mode_enter();
    gf_srgb_init(&machine->srgb);
    gf_float_mode_leave(callers);
    if (!options->most_bytes)
        machine->options.most_bytes = (size_t)GF_MAX_GL_MEBIBYTES << 20;
    gf_status status = gf_isa_resolve(options->isa, &machine->options.isa, error);
    if (status == GF_OK)
        status = gf_pipeline_create(machine->options.isa, options->threads, &machine->pipeline, error);
    if (status == GF_OK && !(machine->scratch = gf_alloc(1, sizeof *machine->scratch)))
        status = gf_fail_memory(error);
    if (status == GF_OK && options->keeps_history && !(machine->history = gf_alloc(1, sizeof *machine->history)))
        status = gf_fail_memory(error);
    if (status != GF_OK) {
        gf_machine_destroy(machine);
        *out = NULL;
    }
    return status;
}

void gf_machine_destroy(gf_machine *machine)
{
    if (!machine)
        return;
    if (machine->pipeline)
        gf_pipeline_destroy(machine->pipeline);
    gf_draw_scratch_destroy(machine->scratch);
    gf_object_release(machine->shown);
    gf_table_free(&machine->threads);
    gf_table_free(&machine->contexts);
    gf_table_free(&machine->windows);
    gf_table_free(&machine->multisampled_configs);
    gf_surfaces_collect(machine);
    gf_history_destroy(machine);
    gf_free(machine->unknown_call);
    gf_free(machine);
}

gf_status gf_machine_run(gf_machine *machine, const gf_gl_call *call, gf_error *error)
{
    const gf_function *function = call->function;
    machine->call = call;
    if (function->is_rejected_in_begin && machine->context && machine->context->is_in_begin && !call->is_fake)
        return GF_OK;
    if (function->draws || function->clears || function->blits)
        GF_TRY(gf_window_note_draw(machine, error));
    return function->handler(machine, call, error);
}

gf_status gf_machine_call(gf_machine *machine, const gf_gl_call *call, gf_error *error)
{
    const gf_function *function = call->function;
    if (!function->handler)
        return GF_OK;
    if (call->thread != machine->thread)
        gf_machine_switch_thread(machine, call->thread);
    if (!machine->context && !function->needs_no_context)
        return GF_OK;
    if (machine->history && machine->has_just_swapped && machine->shown && machine->shown->color)
        gf_history_forget(machine, machine->shown->color);
    machine->has_just_swapped = function->ends_frame;
    machine->call = call;
    machine->listed_calls = 0;
    bool is_listed = function->listing && machine->context && machine->context->open_list;
    gf_status status = is_listed ? gf_list_add(machine, call, error) : GF_OK;
    if (status == GF_OK && !(is_listed && machine->context->only_compiles))
        status = gf_machine_run(machine, call, error);
    if (status == GF_OK && machine->dead_surfaces && (status = gf_pipeline_flush(machine->pipeline, error)) == GF_OK)
        gf_surfaces_collect(machine);
    if (status != GF_OK)
        gf_machine_place(machine, error);
    machine->call = NULL;
    return status;
}

gf_status gf_machine_window(gf_machine *machine, const gf_image **out, gf_error *error)
{
    GF_TRY(gf_raise_refusal(machine->unknown_call, error));
    gf_gl_surface *color = machine->shown ? machine->shown->color : NULL;
    if (!color)
        return gf_fail(error, GF_ERROR_FORMAT,
                       "no window was drawn to. If the game uses EGL, record it with `apitrace trace --api egl`");
    GF_TRY(gf_surface_flush(machine, color, error));
    *out = color->image;
    return GF_OK;
}

void gf_machine_set_frame(gf_machine *machine, int frame)
{
    machine->frame = frame;
}

gf_pipeline *gf_machine_pipeline(gf_machine *machine)
{
    return machine->pipeline;
}
