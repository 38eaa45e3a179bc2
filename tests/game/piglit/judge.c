/* judge FOLDER: draws each trace that record.sh kept. Wherever a test reads pixels, they must be as its probe says. */
#include "base/float_mode.h"
#include "base/words.h"
#include "file/io/file.h"
#include "file/io/number.h"
#include "game/apitrace/player.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define TOLERANCE 0.01 /* piglit's own */

typedef struct probe {
    char line[4096];
    double color[4];
    int channels;
} probe;

static bool next_probe(FILE *test, probe *out)
{
    while (fgets(out->line, sizeof out->line, test)) {
        const char *at = out->line + strspn(out->line, " \t");
        if (!gf_starts_with_word(at, "probe ") && !gf_starts_with_word(at, "relative probe "))
            continue;
        out->line[strcspn(out->line, "#\n")] = 0;
        out->channels = strstr(at, "rgba") ? 4 : 3;
        /* The trace has the place, so the numbers that give it are skipped. */
        for (int i = strstr(at, "all") ? 0 : strstr(at, "rect") ? -4 : -2; i < out->channels; i++) {
            gf_number number;
            if (!(at = gf_number_scan(at + strcspn(at, "-.0123456789"), &number)))
                return false;
            out->color[i < 0 ? 0 : i] = number.as_double;
        }
        return true;
    }
    return false;
}

static gf_status check_probe(gf_machine *machine, const gf_gl_call *read, FILE *test, gf_error *error)
{
    probe wanted;
    const gf_image *window;
    GF_TRY(gf_machine_window(machine, &window, error));
    int left = gf_arg_int(read, 0), bottom = gf_arg_int(read, 1);
    int right = left + gf_arg_int(read, 2), top = bottom + gf_arg_int(read, 3);
    if (!next_probe(test, &wanted) || left < 0 || bottom < 0 || right > window->width || top > window->height)
        return gf_fail(error, GF_ERROR_MISMATCH, "a read of pixels is no probe's");
    for (int y = bottom; y < top; y++) {
        for (int x = left; x < right; x++) {
            const uint8_t *pixel = window->pixels + 4 * ((window->height - 1 - y) * window->width + x);
            for (int i = 0; i < wanted.channels; i++)
                if (fabs(pixel[i] / 255.0 - wanted.color[i]) > TOLERANCE)
                    return gf_fail(error, GF_ERROR_MISMATCH, "%s: pixel %d,%d is (%d, %d, %d, %d)", wanted.line, x, y,
                                   pixel[0], pixel[1], pixel[2], pixel[3]);
        }
    }
    return GF_OK;
}

static gf_status play(gf_player *player, FILE *test, gf_error *error)
{
    for (const gf_gl_call *call;;) {
        GF_TRY(gf_apitrace_read(player->reader, &call, error));
        if (!call)
            return next_probe(test, &(probe){0}) ? gf_fail(error, GF_ERROR_MISMATCH, "a probe is not in the trace")
                                                 : GF_OK;
        GF_TRY(gf_machine_call(player->machine, call, error));
        if (strcmp(call->function->name, "glReadPixels") == 0)
            GF_TRY(check_probe(player->machine, call, test, error));
    }
}

static gf_status judge(const char *path, gf_error *error)
{
    char trace_path[4096];
    snprintf(trace_path, sizeof trace_path, "%.*s.trace", (int)(strrchr(path, '.') - path), path);
    FILE *test = fopen(path, "r");
    int trace = open(trace_path, O_RDONLY);
    gf_player player = {0};
    gf_machine_options options = {.isa = GF_ISA_BEST, .threads = 1};
    gf_status status = test && trace >= 0
                           ? gf_player_init(&player, gf_byte_source_of_descriptor(&trace), &options, error)
                           : gf_fail(error, GF_ERROR_MISMATCH, "it was not recorded");
    if (status == GF_OK)
        status = play(&player, test, error);
    gf_player_free(&player);
    if (trace >= 0)
        close(trace);
    if (test)
        fclose(test);
    return status;
}

int main(int count, char **arguments)
{
    gf_arena arena = {0};
    gf_folder_listing files;
    gf_error error;
    if (count != 2 || gf_folder_list(&arena, arguments[1], &files, &error) != GF_OK) {
        fputs("Usage: judge FOLDER\n", stderr);
        return 2;
    }
    gf_float_mode_enter();
    int right = 0, refused = 0, wrong = 0;
    for (size_t i = 0; i < files.count; i++) {
        if (!gf_ends_with_word(files.entries[i].name, ".shader_test"))
            continue;
        gf_status status = judge(files.entries[i].path, &error);
        ++*(status == GF_OK ? &right : status == GF_ERROR_MISMATCH ? &wrong : &refused);
        if (status != GF_OK)
            printf("%s %s: %s\n", status == GF_ERROR_MISMATCH ? "wrong" : "refused", files.entries[i].name,
                   error.message);
    }
    gf_arena_free(&arena);
    printf("%d right, %d refused, %d wrong\n", right, refused, wrong);
    return wrong || !right || right < 0.98 * (right + refused);
}
