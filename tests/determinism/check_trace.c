/* check_trace FILE: prints the hash of each frame of an apitrace file, alpha and all, and fails unless every
 * instruction set and number of threads gives the same. It needs none of the tools, so it can be built for an emulator.
 */
#include "base/buffer.h"
#include "base/cpu.h"
#include "game/apitrace/player.h"
#include "oracle/compare/hash.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static gf_status hash_frames(const char *path, gf_machine_options options, gf_buffer *out, gf_error *error)
{
    int file = open(path, O_RDONLY);
    gf_player player;
    const gf_image *window;
    gf_status status = gf_player_init(&player, gf_byte_source_of_descriptor(&file), &options, error);
    while (status == GF_OK && (status = gf_player_next(&player, &window, error)) == GF_OK && window)
        gf_buffer_printf(out, "%d %s\n", player.frames - 1, gf_hash_print(gf_hash_image(window, GF_ISA_SCALAR)).digits);
    gf_player_free(&player);
    if (file >= 0)
        close(file);
    return status;
}

int main(int count, char **words)
{
    gf_buffer first = {0}, other = {0};
    gf_error error = {.message = "usage: check_trace FILE"};
    gf_status status = count == 2 ? GF_OK : GF_ERROR_ARGUMENT;
    for (gf_isa isa = GF_ISA_SCALAR, resolved; isa <= GF_ISA_NEON; isa++) {
        for (int threads = 1; threads <= 3 && status == GF_OK && gf_isa_resolve(isa, &resolved, NULL) == GF_OK;
             threads += 2) {
            gf_buffer *hashes = first.size ? &other : &first;
            gf_buffer_truncate(hashes, 0);
            status = hash_frames(words[1], (gf_machine_options){.isa = isa, .threads = threads}, hashes, &error);
            if (status == GF_OK && strcmp(gf_buffer_text(hashes), gf_buffer_text(&first)) != 0)
                status = gf_fail(&error, GF_ERROR_MISMATCH, "%s on %d threads differs from scalar", gf_isa_name(isa),
                                 threads);
        }
    }
    if (status == GF_OK)
        fputs(gf_buffer_text(&first), stdout);
    else
        fprintf(stderr, "%s\n", error.message);
    gf_buffer_free(&first);
    gf_buffer_free(&other);
    return status != GF_OK;
}
