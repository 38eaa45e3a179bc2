#include "tools/template/test_card.h"

#include "base/error.h"
#include "render/image/image.h"
#include "tools/output/canvas.h"

enum { WIDTH = 480, HEIGHT = 320, SQUARE = 40, FRAME = 4, RADIUS = 92, RING = 6, BAR = 30 };

static const gf_color ink = {24, 22, 40, 255}, paper = {255, 250, 238, 255};

/* Top left, top right, bottom left and bottom right. */
static const uint8_t corner_colors[2][4][3] = {
    {{255, 200, 60}, {255, 120, 60}, {236, 64, 110}, {130, 60, 190}},
    {{30, 80, 200}, {30, 170, 230}, {20, 150, 140}, {150, 225, 110}},
};

static void draw_squares(gf_image *card, int which)
{
    enum { LAST_COLUMN = WIDTH / SQUARE - 1, LAST_ROW = HEIGHT / SQUARE - 1 };
    const uint8_t(*corners)[3] = corner_colors[which];
    for (int row = 0; row <= LAST_ROW; row++) {
        for (int column = 0; column <= LAST_COLUMN; column++) {
            uint8_t mixed[3];
            for (int c = 0; c < 3; c++) {
                int top = corners[0][c] * (LAST_COLUMN - column) + corners[1][c] * column;
                int bottom = corners[2][c] * (LAST_COLUMN - column) + corners[3][c] * column;
                int value = (top * (LAST_ROW - row) + bottom * row) / (LAST_COLUMN * LAST_ROW);
                mixed[c] = (uint8_t)((row + column) % 2 ? value * 3 / 4 : value);
            }
            gf_canvas_fill(card, column * SQUARE, row * SQUARE, SQUARE, SQUARE,
                           (gf_color){mixed[0], mixed[1], mixed[2], 255});
        }
    }
}

/* In the card's middle, with 4x4 samples a pixel. */
static void draw_disc(gf_image *card, int radius, gf_color color)
{
    const uint8_t channels[3] = {color.r, color.g, color.b};
    for (int y = -radius; y < radius; y++) {
        for (int x = -radius; x < radius; x++) {
            int inside = 0;
            for (int sample = 0; sample < 16; sample++) {
                int dx = 8 * x + 2 * (sample % 4) + 1, dy = 8 * y + 2 * (sample / 4) + 1;
                inside += dx * dx + dy * dy <= 64 * radius * radius;
            }
            uint8_t *pixel = gf_image_at(card, WIDTH / 2 + x, HEIGHT / 2 + y);
            for (int c = 0; c < 3; c++)
                pixel[c] = (uint8_t)((channels[c] * inside + pixel[c] * (16 - inside)) / 16);
        }
    }
}

/* The font's own letters fall apart at this size. */
static void draw_letter(gf_image *card, int which)
{
    enum { DOT = 13, ACROSS = 6, DOWN = 7, TOP = 98 };
    static const char *const letters[] = {" #### "
                                          "##  ##"
                                          "##  ##"
                                          "######"
                                          "##  ##"
                                          "##  ##"
                                          "##  ##",
                                          "##### "
                                          "##  ##"
                                          "##  ##"
                                          "##### "
                                          "##  ##"
                                          "##  ##"
                                          "##### "};
    for (int i = 0; i < ACROSS * DOWN; i++)
        if (letters[which][i] == '#')
            gf_canvas_fill(card, (WIDTH - ACROSS * DOT) / 2 + i % ACROSS * DOT, TOP + i / ACROSS * DOT, DOT, DOT, ink);
}

static void draw_marks(gf_image *card)
{
    static const gf_color bars[] = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}};
    for (int i = 0; i < (int)GF_COUNT(bars); i++)
        gf_canvas_fill(card, WIDTH - 12 - (4 - i) * BAR, HEIGHT - 12 - BAR / 2, BAR, BAR / 2, bars[i]);
    gf_canvas_fill(card, 0, 0, WIDTH, FRAME, paper);
    gf_canvas_fill(card, 0, HEIGHT - FRAME, WIDTH, FRAME, paper);
    gf_canvas_fill(card, 0, 0, FRAME, HEIGHT, paper);
    gf_canvas_fill(card, WIDTH - FRAME, 0, FRAME, HEIGHT, paper);
}

gf_status gf_test_card(int which, gf_image **out, gf_error *error)
{
    GF_TRY(gf_image_create(WIDTH, HEIGHT, out, error));
    draw_squares(*out, which);
    draw_disc(*out, RADIUS, ink);
    draw_disc(*out, RADIUS - RING, paper);
    draw_letter(*out, which);
    gf_canvas_text(*out, (WIDTH - gf_text_width("goldframe", 2)) / 2, 198, "goldframe", 2, ink);
    gf_canvas_text(*out, 14, 12, "top left", 2, which ? paper : ink);
    draw_marks(*out);
    return GF_OK;
}
