/* The commonest frame, which is upright sprites over a background; and small sprites that each have an effect. */
#include "art.h"
#include "base/matrix.h"
#include "bgra.h"
#include "cocos/engine/random.h"
#include "effect.h"
#include "render/image/image.h"

#include <math.h>
#include <pixman.h>
#include <stdio.h>

enum { WIDTH = 1920, HEIGHT = 1080, SPRITES = 500, SIDE = 64, QUADS = 1 + SPRITES, SPRITES_WITH_EFFECTS = 20 };
enum { CELL = 125, CELLS_ACROSS = 8, SHEET = CELL * CELLS_ACROSS };

typedef struct crowd {
    bool is_between_pixels, is_from_sheet;
    gf_image *background, *art, *peers_frame;
    pixman_image_t *pixman_background, *pixman_art, *pixman_frame;
    gf_vec2 positions[QUADS][4], texcoords[QUADS][4]; /* the background's come first */
    uint16_t indices[QUADS][6];
} crowd;

/* A sprite's texels. Those of the sheet have sides from 25 to 103, and a transparent margin. */
static gf_viewport frame_of(const crowd *self, int sprite)
{
    const int cell = sprite % (CELLS_ACROSS * CELLS_ACROSS), side = 25 + cell * 37 % 79;
    if (!self->is_from_sheet)
        return (gf_viewport){0, 0, SIDE, SIDE};
    return (gf_viewport){cell % CELLS_ACROSS * CELL + 2, cell / CELLS_ACROSS * CELL + 2, side, side};
}

static gf_status make_sheet(crowd *self, gf_error *error)
{
    GF_TRY(gf_image_create(SHEET, SHEET, &self->art, error));
    for (int i = 0; i < CELLS_ACROSS * CELLS_ACROSS; i++) {
        const gf_viewport frame = frame_of(self, i);
        gf_image *ball;
        GF_TRY(bench_ball(frame.width, &ball, error));
        for (int y = 0; y < frame.height; y++)
            memcpy(gf_image_at(self->art, frame.x, frame.y + y), gf_image_at(ball, 0, y), 4 * (size_t)frame.width);
        gf_image_destroy(ball);
    }
    return GF_OK;
}

/* From the top left, as pixman counts. */
static void place_quad(crowd *self, int quad, gf_vec2 place, gf_viewport frame, const gf_image *image)
{
    for (int i = 0; i < 4; i++) {
        const int x = (i & 1) * frame.width, y = (i >> 1) * frame.height;
        self->texcoords[quad][i] =
            (gf_vec2){(float)(frame.x + x) / (float)image->width, (float)(frame.y + y) / (float)image->height};
        self->positions[quad][i] = (gf_vec2){place.x + (float)x, HEIGHT - (place.y + (float)y)};
    }
    for (int i = 0; i < 6; i++)
        self->indices[quad][i] = (uint16_t)(4 * quad + (i < 3 ? i : 6 - i));
}

/* Some sprites hang over the window's edges. */
static gf_status place_sprites(void *context, int round, gf_error *error)
{
    (void)error;
    crowd *self = context;
    const unsigned parts = self->is_between_pixels ? 1000 : 1;
    gf_random random;
    gf_random_seed(&random, (uint32_t)round + 1);
    place_quad(self, 0, (gf_vec2){0, 0}, (gf_viewport){0, 0, WIDTH, HEIGHT}, self->background);
    for (int i = 1; i < QUADS; i++) {
        float x = (float)(gf_random_next(&random) % (WIDTH * parts)) / (float)parts;
        float y = (float)(gf_random_next(&random) % (HEIGHT * parts)) / (float)parts;
        place_quad(self, i, (gf_vec2){x - SIDE / 2.0f, y - SIDE / 2.0f}, frame_of(self, i), self->art);
    }
    return GF_OK;
}

/* The background hides everything, so no side is asked to clear or to blend it. */
static gf_status fill(void *context, int round, gf_draw_list *list, gf_error *error)
{
    crowd *self = context;
    gf_pass_desc pass = gf_pass_defaults();
    pass.has_depth = pass.clear = false;
    gf_draw_desc draw = gf_draw_defaults();
    draw.position_size = 2;
    draw.positions.data = self->positions;
    draw.texcoords.data = self->texcoords;
    draw.index_type = GF_INDEX_U16;
    draw.matrix = gf_mat4_ortho(WIDTH, HEIGHT, 1);
    gf_draw_desc background = draw;
    background.vertex_count = 4;
    background.indices = self->indices[0];
    background.index_count = 6;
    background.texture = self->background;
    background.blend.destination = GF_BLEND_ZERO;
    draw.vertex_count = 4 * (size_t)QUADS;
    draw.indices = self->indices[1];
    draw.index_count = 6 * (size_t)SPRITES;
    draw.texture = self->art;
    GF_TRY(place_sprites(self, round, error));
    GF_TRY(gf_draw_list_begin(list, WIDTH, HEIGHT, error));
    GF_TRY(gf_draw_list_add_pass(list, &pass, error));
    GF_TRY(gf_draw_list_add_draw(list, &background, error));
    return gf_draw_list_add_draw(list, &draw, error);
}

static gf_status draw_with_pixman(void *context, int round, gf_error *error)
{
    (void)round, (void)error;
    const crowd *self = context;
    pixman_image_composite32(PIXMAN_OP_SRC, self->pixman_background, NULL, self->pixman_frame, 0, 0, 0, 0, 0, 0, WIDTH,
                             HEIGHT);
    for (int i = 1; i < QUADS; i++) {
        float x = self->positions[i][0].x, y = HEIGHT - self->positions[i][0].y, left = rintf(x), top = rintf(y);
        const gf_viewport frame = frame_of(self, i);
        if (self->is_between_pixels) {
            pixman_transform_t shift;
            pixman_transform_init_translate(&shift, pixman_double_to_fixed(left - x), pixman_double_to_fixed(top - y));
            pixman_image_set_transform(self->pixman_art, &shift);
        }
        pixman_image_composite32(PIXMAN_OP_OVER, self->pixman_art, NULL, self->pixman_frame, frame.x, frame.y, 0, 0,
                                 (int)left, (int)top, frame.width, frame.height);
    }
    return GF_OK;
}

static gf_status read_pixman(void *context, gf_image *frame, gf_error *error)
{
    (void)error;
    memcpy(gf_image_edit(frame), ((const crowd *)context)->peers_frame->pixels, gf_image_bytes(frame));
    return GF_OK;
}

/* As ARGB, for which pixman has the most fast paths. It treats red and blue alike. */
static pixman_image_t *wrap(gf_image *image)
{
    return pixman_image_create_bits(PIXMAN_a8r8g8b8, image->width, image->height, (void *)gf_image_edit(image),
                                    4 * image->width);
}

static gf_status race_pixman(bench *run, crowd *self, const char *name, gf_error *error)
{
    pixman_image_t *images[] = {self->pixman_background = wrap(self->background), self->pixman_art = wrap(self->art),
                                self->pixman_frame = wrap(self->peers_frame)};
    gf_status status = images[0] && images[1] && images[2] ? GF_OK : gf_fail_memory(error);
    if (status == GF_OK && self->is_between_pixels) {
        pixman_image_set_filter(self->pixman_art, PIXMAN_FILTER_BILINEAR, NULL, 0);
        pixman_image_set_repeat(self->pixman_art, PIXMAN_REPEAT_PAD);
    }
    if (status == GF_OK)
        status = bench_race_peer(run, name, self->is_between_pixels && !self->is_from_sheet ? 3 : 2,
                                 (bench_frames){fill, self, true},
                                 (bench_peer){"pixman", {draw_with_pixman, self, place_sprites}, read_pixman}, error);
    for (size_t i = 0; i < GF_COUNT(images); i++)
        if (images[i])
            pixman_image_unref(images[i]);
    return status;
}

static gf_status race_crowd(bench *run, crowd *self, const char *name, gf_error *error)
{
    GF_TRY(bench_photo(WIDTH, HEIGHT, &self->background, error));
    GF_TRY(self->is_from_sheet ? make_sheet(self, error) : bench_ball(SIDE, &self->art, error));
    GF_TRY(gf_image_create(WIDTH, HEIGHT, &self->peers_frame, error));
    GF_TRY(race_pixman(run, self, name, error));
    return self->is_from_sheet ? GF_OK : bench_race_bgra(run, name, 2, (bench_frames){fill, self, true}, error);
}

static gf_status race_upright(bench *run, const char *name, bool is_between_pixels, bool is_from_sheet, gf_error *error)
{
    if (!bench_wants(run, name))
        return GF_OK;
    crowd self = {.is_between_pixels = is_between_pixels, .is_from_sheet = is_from_sheet};
    gf_status status = race_crowd(run, &self, name, error);
    gf_image_destroy(self.background);
    gf_image_destroy(self.art);
    gf_image_destroy(self.peers_frame);
    return status;
}

static gf_status load_sprites(const bench *run, bool with_effects, gf_scene **out, gf_error *error)
{
    static const char *const effects[] = {"Waves3D", "Ripple3D", "Liquid", "Waves", "Shaky3D"};
    char path[BENCH_PATH_BYTES], json[256 * SPRITES_WITH_EFFECTS];
    GF_TRY(bench_photo_file(run, SIDE, SIDE, path, error));
    size_t length = (size_t)snprintf(
        json, sizeof json, "{\"version\": 1, \"size\": [%d, %d], \"frames\": 60, \"nodes\": [", WIDTH, HEIGHT);
    for (int i = 0; i < SPRITES_WITH_EFFECTS; i++) {
        char action[64] = "";
        if (with_effects)
            snprintf(action, sizeof action, "{\"type\": \"%s\"}", effects[(size_t)i % GF_COUNT(effects)]);
        length += (size_t)snprintf(json + length, sizeof json - length,
                                   "{\"actions\": [%s], \"children\": [{\"type\": \"sprite\", \"image\": \"%s\", "
                                   "\"position\": [%d, %d]}]}%s",
                                   action, strrchr(path, '/') + 1, 200 + i % 5 * 370, 150 + i / 5 * 250,
                                   i + 1 < SPRITES_WITH_EFFECTS ? "," : "]}");
    }
    return gf_scene_load_text(json, path, NULL, out, error);
}

static gf_status race_effects(bench *run, gf_error *error)
{
    const char *name = "twenty small sprites, each with its own effect";
    if (!bench_wants(run, name))
        return GF_OK;
    gf_scene *scenes[2] = {0};
    bench_painter painters[2] = {0};
    gf_status status = GF_OK;
    for (int i = 0; i < 2 && status == GF_OK; i++) {
        status = load_sprites(run, i == 1, &scenes[i], error);
        if (status == GF_OK)
            status = bench_painter_open(&painters[i], run, bench_frames_of(scenes[i]), 1, error);
    }
    bench_row row = {name,
                     "no effects",
                     bench_painter_side(&painters[1]),
                     bench_painter_side(&painters[0]),
                     .target = 5,
                     .turn = BENCH_FRAMES_A_TURN,
                     .is_floor = true};
    if (status == GF_OK)
        status = bench_race(run, &row, error);
    for (int i = 0; i < 2; i++) {
        bench_painter_close(&painters[i]);
        gf_scene_destroy(scenes[i]);
    }
    return status;
}

gf_status bench_rows_sprites(bench *run, gf_error *error)
{
    GF_TRY(race_upright(run, "500 upright sprites, on whole pixels", false, false, error));
    GF_TRY(race_upright(run, "500 upright sprites, between pixels", true, false, error));
    GF_TRY(race_upright(run, "500 upright sprites from a sheet, on whole pixels", false, true, error));
    GF_TRY(race_upright(run, "500 upright sprites from a sheet, between pixels", true, true, error));
    return race_effects(run, error);
}
