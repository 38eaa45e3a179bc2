#include "game/apitrace/player.h"

#include "base/float_mode.h"
#include "oracle/runner/runner.h"

gf_status gf_player_init(gf_player *player, gf_byte_source source, const gf_machine_options *options, gf_error *error)
{
    *player = (gf_player){0};
    GF_TRY(gf_apitrace_reader_create(source, false, &player->reader, error));
    return gf_machine_create(options, &player->machine, error);
}

void gf_player_free(gf_player *player)
{
    gf_apitrace_reader_destroy(player->reader);
    gf_machine_destroy(player->machine);
    *player = (gf_player){0};
}

static __attribute__((noinline)) gf_status play_frame(gf_player *player, const gf_image **window, gf_error *error)
{
    const gf_gl_call *call;
    do {
        GF_TRY(gf_apitrace_read(player->reader, &call, error));
        if (call)
            GF_TRY(gf_machine_call(player->machine, call, error));
    } while (call && !call->function->ends_frame);
    if (!call && (player->frames || gf_apitrace_is_cut(player->reader)))
        return GF_OK;
    player->frames++;
    player->has_swapped = call != NULL;
    return gf_machine_window(player->machine, window, error);
}

gf_status gf_player_next(gf_player *player, const gf_image **window, gf_error *error)
{
    *window = NULL;
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = play_frame(player, window, error);
    gf_float_mode_leave(callers);
    return status;
}

gf_status gf_player_show(const gf_image *window, gf_image **frame, gf_error *error)
{
    GF_TRY(gf_image_fit(window->width, window->height, frame, error));
    typedef uint8_t four_pixels __attribute__((vector_size(16), may_alias));
    static const four_pixels opaque = {0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255};
    const uint8_t *from = window->pixels;
    uint8_t *to = (*frame)->pixels;
    size_t size = gf_image_bytes(window), at = 0;
    for (; at + sizeof opaque <= size; at += sizeof opaque)
        *(four_pixels *)(to + at) = *(const four_pixels *)(from + at) | opaque;
    for (; at < size; at++)
        to[at] = from[at] | opaque[at % 4];
    return GF_OK;
}
