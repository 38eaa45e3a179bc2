/* The frames of a game that the driver draws. */
#include "game/record/run_state.h"

#include <sys/mman.h>
#include <sys/socket.h>

static gf_status map_pixels(gf_game_run *run, const gf_swap *swap, gf_error *error)
{
    size_t size = 2 * gf_frame_room(swap->width, swap->height);
    void *pixels = mmap(NULL, size, PROT_READ, MAP_SHARED, run->files[SHARED], run->pixels_at);
    if (pixels == MAP_FAILED)
        return gf_fail_memory(error);
    run->pixels = pixels;
    run->image = (gf_image){.width = swap->width, .height = swap->height, .ref_count = 1};
    return GF_OK;
}

gf_status gf_game_run_next(gf_game_run *run, const gf_image **out, gf_error *error)
{
    if (!run->supervisor)
        GF_TRY(gf_game_run_start(run, error));
    gf_game_run_reset_timeout(run);
    gf_swap swap;
    do {
        heard what;
        GF_TRY(gf_game_run_wait(run, &swap, &what, error));
        GF_TRY(gf_game_run_count_swap(run, &swap, error));
    } while (run->frame <= 0);

    if (!run->pixels)
        GF_TRY(map_pixels(run, &swap, error));
    run->image.pixels = run->pixels + (size_t)(swap.frame % 2) * gf_frame_room(swap.width, swap.height);
    if (run->frame == run->game->length)
        gf_game_run_stop(run);
    else
        send(run->files[GAME], "", 1, MSG_NOSIGNAL);
    *out = &run->image;
    return GF_OK;
}

const char *gf_game_run_driver(const gf_game_run *run)
{
    return run->first.text;
}
