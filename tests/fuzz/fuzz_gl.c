/* apitrace files, and the GL calls in them. */
#include "fuzz/fuzz.h"

#include "base/memory.h"
#include "base/minmax.h"
#include "game/apitrace/player.h"

#include <fcntl.h>
#include <math.h>
#include <snappy-c.h>
#include <unistd.h>

enum { MOST_DRAWS = 500, MOST_FRAMES = 30 };

static gf_status count_draw(void *context, const gf_drawn *drawn, gf_error *error)
{
    (void)drawn;
    return ++*(int *)context < MOST_DRAWS ? GF_OK : gf_fail(error, GF_ERROR_LIMIT, "enough");
}

static gf_machine_options small_machine(int *draws)
{
    return (gf_machine_options){
        .threads = 1, .most_bytes = 2 << 20, .hooks = {.context = draws, .on_draw = count_draw}};
}

typedef struct bytes {
    const uint8_t *data;
    size_t size;
} bytes;

static gf_status read_bytes(void *context, void *data, size_t room, size_t *size, gf_error *error)
{
    (void)error;
    bytes *left = context;
    if ((*size = gf_min_size(room, left->size)))
        memcpy(data, left->data, *size);
    *left = (bytes){left->data + *size, left->size - *size};
    return GF_OK;
}

static void play(bytes file)
{
    int draws = 0;
    gf_machine_options options = small_machine(&draws);
    gf_player player;
    const gf_image *window;
    FUZZ_REQUIRE(gf_player_init(&player, (gf_byte_source){read_bytes, &file}, &options, &fuzz_error) == GF_OK);
    while (player.frames < MOST_FRAMES && fuzz_ok(gf_player_next(&player, &window, &fuzz_error)) && window)
        FUZZ_REQUIRE(window->width > 0);
    gf_player_free(&player);
}

/* As a file, and as what a file unpacks to. */
void fuzz_apitrace(const uint8_t *data, size_t size)
{
    play((bytes){data, size});
    size_t length = snappy_max_compressed_length(size);
    uint8_t *file = gf_alloc(6 + length, 1);
    FUZZ_REQUIRE(file && snappy_compress((const char *)data, size, (char *)file + 6, &length) == SNAPPY_OK);
    file[0] = 'a', file[1] = 't';
    for (int i = 0; i < 4; i++)
        file[2 + i] = (uint8_t)(length >> 8 * i);
    play((bytes){file, 6 + length});
    gf_free(file);
}

/* Eight bytes: two of a call's number, one of an argument's, one that says what to do, and four of a value. */
static void change_call(gf_gl_call *call, const uint8_t *change, const gf_gl_call *earlier)
{
    static const double extremes[] = {NAN, INFINITY, -INFINITY, 1e38, -1e38, 1e-40, INT32_MAX, INT32_MIN};
    gf_gl_value *value = &call->arguments[change[2] % 10];
    int32_t number;
    memcpy(&number, change + 4, sizeof number);
    switch (change[3] % 7) {
    case 0:
        *value = (gf_gl_value){GF_VALUE_INTEGER, .integer = number};
        break;
    case 1:
        *value = (gf_gl_value){GF_VALUE_INTEGER, .integer = change[4] - 32};
        break;
    case 2:
        *value = (gf_gl_value){GF_VALUE_INTEGER, .integer = (uint32_t)gf_value_integer(value) + change[4] % 17u - 8};
        break;
    case 3:
        *value = (gf_gl_value){GF_VALUE_REAL, .real = extremes[change[4] % GF_COUNT(extremes)]};
        break;
    case 4:
        value->size = value->kind == GF_VALUE_STRING ? value->size : value->size * change[4] / 256;
        break;
    case 5:
        call->function = earlier->function ? earlier->function : call->function;
        break;
    default:
        call->thread++;
    }
}

/* The input is a list of changes to the stored trace's calls. */
void fuzz_gl_calls(const uint8_t *data, size_t size)
{
    int draws = 0, file = open("tests/game/apitrace/tour.trace", O_RDONLY);
    gf_machine_options options = small_machine(&draws);
    gf_player player;
    FUZZ_REQUIRE(file >= 0);
    FUZZ_REQUIRE(gf_player_init(&player, gf_byte_source_of_descriptor(&file), &options, &fuzz_error) == GF_OK);
    gf_gl_call call = {0};
    for (const gf_gl_call *read; gf_apitrace_read(player.reader, &read, &fuzz_error) == GF_OK && read;) {
        gf_gl_call earlier = call;
        call = *read;
        for (size_t at = 0; at + 8 <= size; at += 8)
            if ((data[at] | data[at + 1] << 8) % 2048 == (int)(call.number % 2048))
                change_call(&call, data + at, &earlier);
        if (!fuzz_ok(gf_machine_call(player.machine, &call, &fuzz_error)))
            break;
    }
    gf_player_free(&player);
    close(file);
}
