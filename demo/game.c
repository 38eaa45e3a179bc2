/* A small game on SDL2 and GL ES 2, which knows nothing of goldframe. It reads the clock, seeds rand() from the date
 * and takes keys, as any game does: a rippling sea, a scrolling panel, a title, and a boat that the arrow keys steer.
 */
#include <SDL2/SDL.h>
#include <SDL2/SDL_opengles2.h>

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { WIDTH = 480, HEIGHT = 320, COLUMNS = 24, ROWS = 16, STARS = 24 };

#define WAVE_HEIGHT 6.0f
#define TITLE "GOLD SEA"

static const char vertex_source[] =
    "attribute vec4 corner;\n"
    "varying vec2 uv;\n"
    "void main() {\n"
    "    uv = corner.zw;\n"
    "    gl_Position = vec4(corner.x / 240.0 - 1.0, 1.0 - corner.y / 160.0, 0.0, 1.0);\n"
    "}\n";

/* Darker towards the window's corners. */
static const char fragment_source[] = "precision highp float;\n"
                                      "uniform sampler2D image;\n"
                                      "uniform vec4 tint;\n"
                                      "varying vec2 uv;\n"
                                      "void main() {\n"
                                      "    vec2 away = gl_FragCoord.xy / vec2(480.0, 320.0) - 0.5;\n"
                                      "    float light = 1.0 - 0.9 * dot(away, away);\n"
                                      "    gl_FragColor = texture2D(image, uv) * tint * vec4(vec3(light), 1.0);\n"
                                      "}\n";

typedef struct corner {
    float x, y, u, v;
} corner;

static GLuint sea, white;
static GLint tint;
static SDL_FPoint stars[STARS];

static void attach(GLuint program, GLenum kind, const char *source)
{
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static GLuint make_texture(int side, const void *texels)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return texture;
}

static void load(void)
{
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex_source);
    attach(program, GL_FRAGMENT_SHADER, fragment_source);
    glBindAttribLocation(program, 0, "corner");
    glLinkProgram(program);
    glUseProgram(program);
    tint = glGetUniformLocation(program, "tint");
    glEnableVertexAttribArray(0);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);

    static SDL_Color texels[64][64];
    for (int y = 0; y < 64; y++)
        for (int x = 0; x < 64; x++)
            texels[y][x] = (x / 8 + y / 8) % 2 ? (SDL_Color){30, 90, 170, 255} : (SDL_Color){50, 140, 210, 255};
    sea = make_texture(64, texels);
    white = make_texture(1, &(SDL_Color){255, 255, 255, 255});

    srand((unsigned)time(NULL));
    for (int i = 0; i < STARS; i++)
        stars[i] = (SDL_FPoint){(float)(rand() % WIDTH), (float)(rand() % 70)};
}

static void draw_strip(GLuint texture, const corner *corners, int count)
{
    glBindTexture(GL_TEXTURE_2D, texture);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, corners);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, count);
}

static void draw_box(float x, float y, float width, float height)
{
    corner corners[] = {{x, y, 0, 0}, {x + width, y, 1, 0}, {x, y + height, 0, 1}, {x + width, y + height, 1, 1}};
    draw_strip(white, corners, 4);
}

/* Letters of 3 by 5 dots, with an octal digit for each row. */
static void draw_text(const char *text, float x, float y, float dot)
{
    static const unsigned short letters[26] = {025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227,
                                               011152, 055655, 044447, 057755, 065555, 025552, 065644, 025563, 065655,
                                               034216, 072222, 055557, 055552, 055775, 055255, 055222, 071247};
    for (int i = 0; text[i]; i++)
        for (int row = 0; row < 5; row++)
            for (int column = 0; column < 3; column++)
                if (text[i] != ' ' && letters[text[i] - 'A'] >> (14 - 3 * row - column) & 1)
                    draw_box(x + (float)(4 * i + column) * dot, y + (float)row * dot, dot, dot);
}

static void draw_sea(float seconds)
{
    glUniform4f(tint, 1, 1, 1, 1);
    for (int row = 0; row < ROWS; row++) {
        corner strip[2 * (COLUMNS + 1)];
        for (int i = 0; i < 2 * (COLUMNS + 1); i++) {
            int column = i / 2;
            float across = (float)column / COLUMNS, down = (float)(row + i % 2) / ROWS;
            float lift = WAVE_HEIGHT * sinf(4 * seconds + 14 * across + 6 * down);
            strip[i] = (corner){across * WIDTH, 90 + 250 * down + lift, 3 * across, 2 * down};
        }
        draw_strip(sea, strip, 2 * (COLUMNS + 1));
    }
}

static void draw_panel(float seconds)
{
    static const char *const lines[] = {"HOIST SAIL", "FIND GOLD", "MIND ROCKS", "SAIL HOME"};
    glEnable(GL_SCISSOR_TEST);
    glScissor(340, 20, 120, 60);
    glUniform4f(tint, 0, 0, 0, 0.6f);
    draw_box(0, 0, WIDTH, HEIGHT);
    glUniform4f(tint, 1, 1, 1, 1);
    for (int i = 0; i < 8; i++)
        draw_text(lines[i % 4], 350, 246 + 20 * (float)i - fmodf(20 * seconds, 80), 2);
    glDisable(GL_SCISSOR_TEST);
}

static void draw(float seconds, float boat)
{
    glClearColor(0.05f, 0.05f, 0.15f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glUniform4f(tint, 1, 1, 1, 0.8f);
    for (int i = 0; i < STARS; i++)
        draw_box(stars[i].x, stars[i].y, 2, 2);
    draw_sea(seconds);
    glUniform4f(tint, 1, 0.8f, 0.2f, 1);
    draw_text(TITLE, 147, 24, 6);
    draw_box(boat, 190, 48, 12);
    draw_box(boat + 22, 160, 4, 30);
    draw_panel(seconds);
}

/* With an argument, it quits after that many frames. */
int main(int count, char **arguments)
{
    long frames = count > 1 ? strtol(arguments[1], NULL, 10) : LONG_MAX;
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 2);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
    SDL_Window *window =
        SDL_CreateWindow(TITLE, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    if (!window || !SDL_GL_CreateContext(window)) {
        SDL_Log("%s", SDL_GetError());
        return 1;
    }
    load();
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    Uint32 began = SDL_GetTicks();
    float boat = 100, before = 0;
    while (frames-- > 0 && !SDL_QuitRequested()) {
        SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
        float seconds = (float)(SDL_GetTicks() - began) / 1000;
        boat += 120 * (seconds - before) * (float)(keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT]);
        before = seconds;
        draw(seconds, boat);
        SDL_GL_SwapWindow(window);
    }
    SDL_Quit();
    return 0;
}
