/* Writing a PNG against libpng, and `diff` against odiff, on a photograph, on flat art and on a drawn frame. */
#include "art.h"
#include "bench.h"

#include "file/codec/picture.h"
#include "file/io/file.h"
#include "render/image/image.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 1920, HEIGHT = 1080, NAME_BYTES = 96, ODIFF_FOUND_DIFFERENCES = 22 };

typedef struct writer {
    const gf_image *image;
    bool compact;
    gf_buffer file;
} writer;

static gf_status write_ours(void *context, int round, gf_error *error)
{
    (void)round;
    writer *w = context;
    gf_buffer_truncate(&w->file, 0);
    gf_save_options options = gf_save_options_defaults();
    options.compact = w->compact;
    return gf_picture_encode(w->image, GF_PICTURE_PNG, &options, &w->file, error);
}

/* With room for the worst case, libpng compresses once. Its settings are the defaults. */
static gf_status write_with_libpng(void *context, int round, gf_error *error)
{
    (void)round;
    writer *w = context;
    png_image png = {.version = PNG_IMAGE_VERSION, .width = WIDTH, .height = HEIGHT, .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    gf_buffer_truncate(&w->file, 0);
    void *room = gf_buffer_extend(&w->file, size);
    if (!room || !png_image_write_to_memory(&png, room, &size, 0, w->image->pixels, 0, NULL))
        return gf_fail(error, GF_ERROR_MEMORY, "libpng could not write: %s", png.message);
    gf_buffer_truncate(&w->file, size);
    return GF_OK;
}

/* A golden is kept for years, so it may take longer, and must be smaller. */
static gf_status race_writing(bench *run, const char *name, const gf_image *image, bool is_golden, gf_error *error)
{
    const double most = is_golden ? 1.1 : 1.4;
    writer ours = {.image = image, .compact = is_golden}, peer = {.image = image};
    bench_row row = {name,
                     "libpng",
                     {write_ours, &ours, NULL},
                     {write_with_libpng, &peer, NULL},
                     .target = is_golden ? 2 : 20,
                     .whole_target = true};
    gf_status status = bench_race(run, &row, error);
    if (status == GF_OK && peer.file.size) {
        double ratio = (double)ours.file.size / (double)peer.file.size;
        bench_note(run, ratio <= most, "its size", "%zu kB, %.2f times libpng's; at most %g", ours.file.size / 1000,
                   ratio, most);
    }
    gf_buffer_free(&ours.file);
    gf_buffer_free(&peer.file);
    return status;
}

typedef struct process {
    const char *words[5];
    int expected_exit;
} process;

static gf_status run_process(void *context, int round, gf_error *error)
{
    (void)round;
    const process *p = context;
    bench_exit ended;
    GF_TRY(bench_spawn(p->words, &ended, error));
    if (ended.status != p->expected_exit)
        return gf_fail(error, GF_ERROR_MISMATCH, "%s gave exit %d, not %d", p->words[0], ended.status,
                       p->expected_exit);
    return GF_OK;
}

/* The second file differs in a patch of a tenth by a tenth. */
static gf_status write_pair(const gf_image *image, bool by_libpng, const char *const paths[2], gf_error *error)
{
    gf_image *changed;
    GF_TRY(gf_image_copy(image, &changed, error));
    for (int y = 0; y < HEIGHT / 10; y++)
        for (int x = 0; x < WIDTH / 10; x++)
            gf_image_at(changed, WIDTH / 2 + x, HEIGHT / 2 + y)[1] ^= 0x80;
    gf_status status = GF_OK;
    for (int i = 0; i < 2 && status == GF_OK; i++) {
        writer w = {.image = i ? changed : image};
        status = (by_libpng ? write_with_libpng : write_ours)(&w, 0, error);
        if (status == GF_OK)
            status = gf_file_write(paths[i], w.file.data, w.file.size, error);
        gf_buffer_free(&w.file);
    }
    gf_image_destroy(changed);
    return status;
}

static gf_status race_diff(bench *run, const char *name, const gf_image *image, bool by_libpng, gf_error *error)
{
    char a[4096], b[4096];
    const char *odiff = getenv("BENCH_ODIFF");
    if (!bench_wants(run, name))
        return GF_OK;
    if (!odiff || !*odiff) {
        bench_note(run, false, name, "not measured: run 'make odiff' first");
        return GF_OK;
    }
    snprintf(a, sizeof a, "%s/diff-a.png", run->folder);
    snprintf(b, sizeof b, "%s/diff-b.png", run->folder);
    GF_TRY(write_pair(image, by_libpng, (const char *[]){a, b}, error));
    process ours = {{run->command, "diff", a, b}, 1},
            peer = {{odiff, a, b, "--parsable-stdout"}, ODIFF_FOUND_DIFFERENCES};
    bench_row row = {
        name, "odiff", {run_process, &ours, NULL}, {run_process, &peer, NULL}, .target = 2, .whole_target = true};
    return bench_race(run, &row, error);
}

/* Patches of one colour with ragged edges, as in a cartoon. */
static void flatten(gf_image *image)
{
    for (size_t i = 0; i < gf_image_bytes(image); i += 4) {
        size_t x = i / 4 % WIDTH, y = i / 4 / WIDTH;
        size_t ring = (x * x + 2 * y * y) / 150000, stripe = (3 * x + y * y / 700) / 400;
        const uint8_t color[4] = {(uint8_t)(ring * 83), (uint8_t)(stripe * 59), (uint8_t)((ring + stripe) * 31), 255};
        memcpy(image->pixels + i, color, sizeof color);
    }
}

static gf_status make_photo(const bench *run, gf_image **out, gf_error *error)
{
    (void)run;
    return bench_photo(WIDTH, HEIGHT, out, error);
}

static gf_status make_flat_art(const bench *run, gf_image **out, gf_error *error)
{
    (void)run;
    GF_TRY(gf_image_create(WIDTH, HEIGHT, out, error));
    flatten(*out);
    return GF_OK;
}

static gf_status make_frame(const bench *run, gf_image **out, gf_error *error)
{
    const char *render[] = {run->command, "render", "Waves3D", "--set",     "/size=[1920,1080]",
                            "--frames",   "40",     "-o",      run->folder, NULL};
    char path[4096];
    snprintf(path, sizeof path, "%s/0040.png", run->folder);
    GF_TRY(bench_spawn(render, NULL, error));
    return gf_image_load(path, out, NULL, error);
}

gf_status bench_rows_pictures(bench *run, gf_error *error)
{
    static const struct {
        const char *name;
        gf_status (*make)(const bench *run, gf_image **out, gf_error *error);
    } kinds[] = {{"a photograph", make_photo}, {"flat art", make_flat_art}, {"a drawn frame", make_frame}};
    enum { FRAME, GOLDEN, OUR_FILES, LIBPNGS_FILES };
    static const char *const works[] = {"writing", "writing a golden of", "diff of our files of",
                                        "diff of libpng's files of"};
    for (size_t i = 0; i < GF_COUNT(kinds) * GF_COUNT(works); i++) {
        size_t kind = i / GF_COUNT(works), work = i % GF_COUNT(works);
        char name[NAME_BYTES];
        snprintf(name, sizeof name, "PNG: %s %s, 1920x1080", works[work], kinds[kind].name);
        if (!bench_wants(run, name))
            continue;
        gf_image *image;
        GF_TRY(kinds[kind].make(run, &image, error));
        gf_status status = work <= GOLDEN ? race_writing(run, name, image, work == GOLDEN, error)
                                          : race_diff(run, name, image, work == LIBPNGS_FILES, error);
        gf_image_destroy(image);
        GF_TRY(status);
    }
    return GF_OK;
}
