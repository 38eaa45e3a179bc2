/* What the machine says when it cannot draw something, or cannot be sure of it. */
#include "game/state/context.h"

#include <inttypes.h>
#include <stdio.h>

void gf_machine_place(const gf_machine *machine, gf_error *error)
{
    const gf_gl_call *call = machine->call;
    if (call && !error->place[0])
        gf_error_place(error, "frame %d, call %" PRIu64 " (%s)", machine->frame, call->number, call->function->name);
}

void gf_refusal_set(gf_machine *machine, gf_error *error, const char *format, ...)
{
    char what[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    gf_error_set(error, GF_ERROR_UNAVAILABLE, "%s is not supported", what);
    gf_machine_place(machine, error);
}

gf_status gf_keep_refusal(gf_error **slot, gf_error *error)
{
    if (*slot)
        return GF_OK;
    if (!(*slot = gf_alloc(1, sizeof **slot)))
        return gf_fail_memory(error);
    **slot = *error;
    (*slot)->status = GF_ERROR_UNAVAILABLE;
    return GF_OK;
}

gf_status gf_refuse_later(gf_machine *machine, const char *what, gf_error *error)
{
    gf_refusal_set(machine, error, "%s", what);
    return gf_keep_refusal(&machine->unknown_call, error);
}

void gf_machine_warn(gf_machine *machine, gf_warning warning)
{
    static const char *const texts[] = {
        [GF_WARN_READ_BACK] = "the game reads pixels back. It got the recording driver's, so whatever it makes of them "
                              "may differ between machines",
        [GF_WARN_QUERY] = "the game counts the fragments of its draws. It got the recording driver's count, so what "
                          "it draws may differ between machines",
        [GF_WARN_SHRUNK] = "this frame is drawn only in a corner of the window, so the window may have shrunk. A trace "
                           "does not say, and the frames keep their size; `record` knows the real one",
        [GF_WARN_SAMPLES] =
            "the game asks for a multisampled window, and is given one sample a pixel, so edges are not "
            "smoothed; --driver would give it more",
        [GF_WARN_ANISOTROPY] = "the game asks for anisotropic filtering, which it was not offered, and is given plain "
                               "mipmaps; --driver would filter them so",
        [GF_WARN_COMPRESSION] = "the game asks the driver to compress a texture, which each does in its own way. It is "
                                "drawn as it was uploaded",
    };
    const gf_machine_hooks *hooks = &machine->options.hooks;
    if (machine->warned >> warning & 1 || !hooks->warn)
        return;
    machine->warned |= 1u << warning;
    gf_error note;
    gf_error_set(&note, GF_ERROR_UNAVAILABLE, "%s", texts[warning]);
    gf_machine_place(machine, &note);
    hooks->warn(hooks->context, note.message);
}

gf_status gf_machine_spend(gf_machine *machine, uint64_t bytes, gf_error *error)
{
    if (bytes > machine->options.most_bytes - machine->bytes)
        return gf_fail(error, GF_ERROR_LIMIT, "the game's buffers, textures and targets need over %zu MiB",
                       machine->options.most_bytes >> 20);
    machine->bytes += bytes;
    return GF_OK;
}
