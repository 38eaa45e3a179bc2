/* The frames of a game that the driver draws. */
#include "game/record/run/state.h"

#include "base/minmax.h"
#include "render/image/image.h"

#include <sys/mman.h>
#include <sys/socket.h>

static gf_status map_pixels(gf_game_run *run, const gf_swap *swap, gf_error *error)
{
    GF_TRY(gf_image_create_unset(swap->width, swap->height, &run->image, error));
    void *pixels = mmap(NULL, gf_image_bytes(run->image), PROT_READ, MAP_SHARED, run->files[SHARED], run->pixels_at);
    if (pixels == MAP_FAILED)
        return gf_fail_memory(error);
    run->pixels = pixels;
    return GF_OK;
}

/* Red and blue are the low bytes of a pixel's two halves, so BGRA needs those swapped. A window shows no alpha,
 * whatever its buffer holds. */
static void copy_pixels(gf_game_run *run, bool is_bgra)
{
    typedef uint16_t halves __attribute__((vector_size(16), aligned(4), may_alias));
    const halves low = (halves){0} + 0xff, high = {0xff00, 0, 0xff00, 0, 0xff00, 0, 0xff00, 0}, opaque = ~(low | high);
    int width = run->image->width, height = run->image->height;
    for (int y = 0; y < height; y++) {
        const uint8_t *from = run->pixels + 4 * (size_t)y * (size_t)width;
        uint8_t *to = gf_image_at(run->image, 0, height - 1 - y);
        const uint8_t *next = gf_image_at(run->image, 0, gf_max_int(height - 2 - y, 0));
        int at = 0;
        for (; is_bgra && at + 16 <= 4 * width; at += 16) {
            halves four = *(const halves *)(from + at);
            __builtin_prefetch(next + at, 1);
            *(halves *)(to + at) =
                (__builtin_shufflevector(four, four, 1, 0, 3, 2, 5, 4, 7, 6) & low) | (four & high) | opaque;
        }
        for (int red = is_bgra ? 2 : 0; at < 4 * width; at += 4)
            memcpy(to + at, (uint8_t[]){from[at + red], from[at + 1], from[at + 2 - red], 255}, 4);
    }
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

    if (!run->image)
        GF_TRY(map_pixels(run, &swap, error));
    copy_pixels(run, swap.is_bgra);
    if (run->frame == run->game->length)
        gf_game_run_stop(run);
    else
        send(run->files[GAME], "", 1, MSG_NOSIGNAL);
    *out = run->image;
    return GF_OK;
}

const char *gf_game_run_driver(const gf_game_run *run)
{
    return run->first.text;
}
