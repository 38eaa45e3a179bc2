#include "game/record/replay.h"

#define USE_DRIVER "to have Mesa draw this game, record it with --driver, or set \"pixels\": \"driver\""

/* What the run reports has been worded already. Any other failure is ours, in reading or drawing the calls. */
static gf_status blame(gf_replay *replay, gf_status status, gf_error *error)
{
    replay->fault = gf_game_run_fault(replay->run);
    if (gf_game_run_has_failed(replay->run, error) || status == GF_ERROR_MEMORY)
        return status;
    /* exit() has the tracer write out its calls, even while another thread is adding to them. */
    if (status == GF_ERROR_FORMAT && gf_game_run_is_ending(replay->run, error)) {
        replay->fault = gf_game_run_fault(replay->run);
        return error->status;
    }
    gf_error why = *error;
    replay->fault = "unsupported";
    return gf_fail(error, GF_ERROR_ARGUMENT, "%s; " USE_DRIVER, why.message);
}

static gf_status next_window(gf_replay *replay, const gf_image **window, gf_error *error)
{
    gf_status status;
    do {
        if (!replay->player.machine) {
            replay->options.first_frame = -replay->game->skip;
            replay->options.window_size = replay->window_size;
            replay->options.refuses_read_back = true;
            replay->options.is_the_driver = true;
            GF_TRY(gf_player_init(&replay->player, gf_game_run_trace(replay->run), &replay->options, error));
        }
        gf_game_run_reset_timeout(replay->run);
        status = gf_player_next(&replay->player, window, error);
        if (gf_game_run_starts_over(replay->run))
            gf_player_free(&replay->player);
    } while (!replay->player.machine);
    if (status == GF_OK && (!*window || !replay->player.has_swapped))
        status = gf_fail(error, GF_ERROR_FORMAT, "the game makes its GL calls in a way that apitrace does not see");
    return status == GF_OK ? GF_OK : blame(replay, status, error);
}

gf_status gf_replay_next(gf_replay *replay, const gf_image **out, gf_error *error)
{
    const gf_image *window = NULL;
    int frame = -1;
    for (bool is_blank = true; is_blank || frame < 0;) {
        GF_TRY(next_window(replay, &window, error));
        gf_status status = gf_game_run_frame_of_swap(replay->run, replay->player.frames, &frame, &is_blank, error);
        if (status != GF_OK)
            return blame(replay, status, error);
        if (is_blank)
            gf_machine_set_frame(replay->player.machine, -replay->game->skip);
    }
    bool was_known = replay->window_size[0];
    gf_game_run_window_size(replay->run, replay->window_size);
    *out = NULL;
    if (window->width != replay->window_size[0] || window->height != replay->window_size[1]) {
        if (!was_known)
            return GF_OK;
        replay->fault = "unrepeatable";
        return gf_fail(error, GF_ERROR_ARGUMENT, "the game does not repeat: its window was %dx%d, and then %dx%d",
                       window->width, window->height, replay->window_size[0], replay->window_size[1]);
    }
    if (frame + 1 == replay->game->length)
        gf_game_run_stop(replay->run);
    GF_TRY(gf_player_show(window, &replay->image, error));
    *out = replay->image;
    return GF_OK;
}

void gf_replay_free(gf_replay *replay)
{
    gf_player_free(&replay->player);
    gf_image_destroy(replay->image);
    replay->image = NULL;
    replay->fault = NULL;
}
