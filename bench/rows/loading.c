/* Loading each format of game art, beside its library or the cost of its bytes. */
#include "art.h"
#include "bench.h"

#include "cocos/import/atlas.h"
#include "cocos/import/model_file.h"
#include "file/codec/picture.h"
#include "file/codec/texture/texels.h"

#include <plist/plist.h>
#include <stdio.h>
#include <stdlib.h>
#include <webp/decode.h>
#include <webp/encode.h>
#include <zlib.h>

enum { SIDE = 1024, BYTES = SIDE * SIDE * 4, SHEET_FRAMES = 2000, GRID = 200 };

typedef gf_status work(void *file, int round, gf_error *error);

static gf_status load_picture(void *context, int round, gf_error *error)
{
    (void)round;
    const gf_buffer *file = context;
    gf_image *image;
    gf_picture_facts facts;
    GF_TRY(gf_picture_decode_counted(&(gf_picture_total){0}, file->data, file->size, &image, &facts, error));
    gf_image_destroy(image);
    return GF_OK;
}

static gf_status load_sheet(void *context, int round, gf_error *error)
{
    (void)round;
    const gf_buffer *file = context;
    gf_arena arena = {0};
    gf_status status = gf_atlas_parse(&arena, file->data, file->size, &(gf_atlas){0}, error);
    gf_arena_free(&arena);
    return status;
}

static gf_status load_obj(void *context, int round, gf_error *error)
{
    (void)round;
    const gf_buffer *file = context;
    gf_model *model;
    GF_TRY(gf_model_parse(file->data, file->size, "grid.obj", (gf_model_options){0}, &model, error));
    gf_model_destroy(model);
    return GF_OK;
}

static gf_status copy_pixels(void *photo, int round, gf_error *error)
{
    (void)round;
    gf_image *copy;
    GF_TRY(gf_image_copy(photo, &copy, error));
    gf_image_destroy(copy);
    return GF_OK;
}

/* The file is a .ccz or gzip. */
static gf_status with_zlib(void *context, int round, gf_error *error)
{
    (void)round;
    const gf_buffer *file = context;
    size_t start = file->data[0] == 'C' ? 16 : 0;
    Bytef *room = malloc(BYTES + 64);
    z_stream z = {.next_in = (Bytef *)file->data + start,
                  .avail_in = (uInt)(file->size - start),
                  .next_out = room,
                  .avail_out = BYTES + 64};
    bool done = room && inflateInit2(&z, MAX_WBITS + 32) == Z_OK && inflate(&z, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&z);
    free(room);
    return done ? GF_OK : gf_fail(error, GF_ERROR_FORMAT, "zlib could not unpack the file");
}

static gf_status with_libwebp(void *context, int round, gf_error *error)
{
    (void)round;
    const gf_buffer *file = context;
    uint8_t *pixels = WebPDecodeRGBA((const uint8_t *)file->data, file->size, NULL, NULL);
    gf_status status = pixels ? GF_OK : gf_fail(error, GF_ERROR_FORMAT, "libwebp could not read the file");
    WebPFree(pixels);
    return status;
}

static gf_status with_libplist(void *context, int round, gf_error *error)
{
    (void)round;
    const gf_buffer *file = context;
    plist_t root = NULL;
    plist_from_bin(file->data, (uint32_t)file->size, &root);
    if (!root)
        return gf_fail(error, GF_ERROR_FORMAT, "libplist could not read the file");
    plist_free(root);
    return GF_OK;
}

static gf_status with_strtod(void *context, int round, gf_error *error)
{
    (void)round;
    const gf_buffer *file = context;
    double sum = 0;
    for (char *at = file->data; *(at += strspn(at, "fvt/ \n"));)
        sum += strtod(at, &at);
    return sum > 0 ? GF_OK : gf_fail(error, GF_ERROR_FORMAT, "the OBJ has no numbers");
}

/* Frees the file. With no `photo`, the peer is given the file too. */
static gf_status race(bench *run, const char *name, gf_buffer *file, work *ours, const char *peer_name, work *peer,
                      gf_image *photo, gf_error *error)
{
    bench_row row = {name, peer_name, {ours, file, NULL}, {peer, photo ? (void *)photo : file, NULL}, .target = 0};
    gf_status status = gf_buffer_status(file, error);
    if (status == GF_OK)
        status = bench_race(run, &row, error);
    gf_buffer_free(file);
    return status;
}

/* Any bytes are valid texels, so the photograph's stand for each format. */
static gf_buffer pvr_of(const gf_image *photo, gf_texel_format format, const char code[8])
{
    uint8_t header[52] = {'P', 'V', 'R', 3, [25] = SIDE >> 8, [29] = SIDE >> 8, [32] = 1, [36] = 1, [40] = 1, [44] = 1};
    memcpy(header + 8, code, 8);
    gf_buffer file = {0};
    gf_buffer_add(&file, header, sizeof header);
    gf_buffer_add(&file, photo->pixels, gf_texels_size(format, SIDE, SIDE));
    return file;
}

static gf_status race_texels(bench *run, gf_image *photo, gf_error *error)
{
    static const struct {
        const char *name;
        gf_texel_format format;
        char code[9];
    } kinds[] = {{"loading: RGBA8888, 1024x1024", GF_TEXELS_RGBA8888, "rgba\10\10\10\10"},
                 {"loading: RGBA4444, 1024x1024", GF_TEXELS_RGBA4444, "rgba\4\4\4\4"},
                 {"loading: RGB565, 1024x1024", GF_TEXELS_RGB565, "rgb\0\5\6\5"},
                 {"loading: DXT1, 1024x1024", GF_TEXELS_DXT1, "\7"},
                 {"loading: DXT3, 1024x1024", GF_TEXELS_DXT3, "\11"},
                 {"loading: DXT5, 1024x1024", GF_TEXELS_DXT5, "\13"},
                 {"loading: ETC1, 1024x1024", GF_TEXELS_ETC1, "\6"},
                 {"loading: PVRTC4, 1024x1024", GF_TEXELS_PVRTC4, "\3"},
                 {"loading: PVRTC2, 1024x1024", GF_TEXELS_PVRTC2, "\1"}};
    for (size_t i = 0; i < GF_COUNT(kinds); i++) {
        gf_buffer file = pvr_of(photo, kinds[i].format, kinds[i].code);
        GF_TRY(race(run, kinds[i].name, &file, load_picture, "copying its pixels", copy_pixels, photo, error));
    }
    return GF_OK;
}

static gf_status race_packed(bench *run, const gf_image *photo, bool is_ccz, gf_error *error)
{
    const char *name = is_ccz ? "loading: a .pvr.ccz, 1024x1024" : "loading: a .pvr.gz, 1024x1024";
    if (!bench_wants(run, name))
        return GF_OK;
    gf_buffer bare = pvr_of(photo, GF_TEXELS_RGBA8888, "rgba\10\10\10\10"), file = {0};
    gf_buffer_add(&file, (uint8_t[16]){'C', 'C', 'Z', '!', [13] = BYTES >> 16, [15] = 52}, is_ccz ? 16 : 0);
    z_stream z = {.next_in = (Bytef *)bare.data,
                  .avail_in = (uInt)bare.size,
                  .next_out = gf_buffer_extend(&file, (size_t)2 * BYTES),
                  .avail_out = 2 * BYTES};
    file.failed |= deflateInit2(&z, 6, Z_DEFLATED, MAX_WBITS + (is_ccz ? 0 : 16), 8, Z_DEFAULT_STRATEGY) != Z_OK ||
                   deflate(&z, Z_FINISH) != Z_STREAM_END;
    if (!file.failed)
        gf_buffer_truncate(&file, file.size - z.avail_out);
    deflateEnd(&z);
    gf_buffer_free(&bare);
    return race(run, name, &file, load_picture, "zlib", with_zlib, NULL, error);
}

static gf_status race_webp(bench *run, const gf_image *photo, gf_error *error)
{
    const char *name = "loading: a WebP, 1024x1024";
    if (!bench_wants(run, name))
        return GF_OK;
    uint8_t *bytes = NULL;
    size_t size = WebPEncodeRGBA(photo->pixels, SIDE, SIDE, SIDE * 4, 90, &bytes);
    gf_buffer file = {.failed = size == 0};
    gf_buffer_add(&file, bytes, size);
    WebPFree(bytes);
    return race(run, name, &file, load_picture, "libwebp", with_libwebp, NULL, error);
}

static gf_status race_sheet(bench *run, gf_error *error)
{
    gf_buffer text = {0}, file = {0};
    gf_buffer_add_text(&text, "<plist><dict><key>metadata</key><dict><key>format</key><integer>3</integer></dict>"
                              "<key>frames</key><dict>");
    for (int i = 0; i < SHEET_FRAMES; i++)
        gf_buffer_printf(
            &text,
            "<key>%d.png</key><dict><key>textureRect</key><string>{{%d,0},{9,9}}</string>"
            "<key>triangles</key><string>0 1 2 0 2 3</string><key>vertices</key><string>0 0 9 0 9 9 0 9</string>"
            "<key>verticesUV</key><string>%d 0 9 0 9 9 0 9</string></dict>",
            i, i, i);
    gf_buffer_add_text(&text, "</dict></dict></plist>");
    plist_t root = NULL;
    char *bytes = NULL;
    uint32_t size = 0;
    plist_from_xml(gf_buffer_text(&text), (uint32_t)text.size, &root);
    plist_to_bin(root, &bytes, &size);
    gf_buffer_add(&file, bytes, size);
    free(bytes);
    plist_free(root);
    gf_buffer_free(&text);
    return race(run, "loading: a binary sheet of 2,000 polygons", &file, load_sheet, "libplist", with_libplist, NULL,
                error);
}

static gf_status race_obj(bench *run, gf_error *error)
{
    gf_buffer file = {0};
    for (int i = 0; i < GRID * GRID; i++)
        gf_buffer_printf(&file, "v %d.%06d %d.250000 0.%06d\nvt 0.%06d 0.%06d\n", i % GRID, i, i / GRID, 7 * i, i,
                         3 * i);
    for (int i = 1; i < GRID * (GRID - 1); i++)
        gf_buffer_printf(&file, "f %d/%d %d/%d %d/%d %d/%d\n", i, i, i + 1, i + 1, i + GRID + 1, i + GRID + 1, i + GRID,
                         i + GRID);
    return race(run, "loading: an OBJ of 80,000 triangles", &file, load_obj, "strtod on its numbers", with_strtod, NULL,
                error);
}

static gf_status race_pictures(bench *run, gf_image *photo, gf_error *error)
{
    GF_TRY(race_texels(run, photo, error));
    GF_TRY(race_packed(run, photo, true, error));
    GF_TRY(race_packed(run, photo, false, error));
    return race_webp(run, photo, error);
}

gf_status bench_rows_loading(bench *run, gf_error *error)
{
    gf_image *photo;
    GF_TRY(bench_photo(SIDE, SIDE, &photo, error));
    gf_status status = race_pictures(run, photo, error);
    gf_image_destroy(photo);
    GF_TRY(status);
    GF_TRY(race_sheet(run, error));
    return race_obj(run, error);
}
