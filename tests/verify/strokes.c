/* strokes FRAMES [WIDTH [SCALE]]
 *
 * Draws seeded random lines and points, through scissored clears and a copy of the window. WIDTH is that of each
 * frame's last line, which 0 leaves out. In some frames, that line is made of short pieces or of points, or is just one
 * of those. With SCALE, all is drawn off screen and then shown so much larger, with each filter in turn. */
#define GL_GLEXT_PROTOTYPES
#include <GL/glx.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum { WIDTH = 160, HEIGHT = 120, PIECES = 36 };

static uint32_t seed = 1;

static int any_int(int count)
{
    seed = seed * 1664525 + 1013904223;
    return (int)((seed >> 8) % (uint32_t)count);
}

/* Often on a pixel's edge or centre, where renderers break ties. */
static float any_place(int size)
{
    int steps = any_int(2) ? 2 : 1000;
    return (float)any_int((size + 20) * steps) / (float)steps - 10;
}

static void draw(GLenum mode, int count)
{
    GLfloat places[8][2];
    GLubyte colors[8][4];
    for (int i = 0; i < count; i++) {
        places[i][0] = any_place(WIDTH);
        places[i][1] = i && !any_int(4) ? places[i - 1][1] : any_place(HEIGHT);
        for (int channel = 0; channel < 4; channel++)
            colors[i][channel] = (GLubyte)(128 + any_int(128));
    }
    glVertexPointer(2, GL_FLOAT, 0, places);
    glColorPointer(4, GL_UNSIGNED_BYTE, 0, colors);
    glEnableClientState(GL_COLOR_ARRAY);
    glDrawArrays(mode, 0, count);
    glDisableClientState(GL_COLOR_ARRAY);
}

/* It shows only through a copy, just where that copy's two triangles meet. */
static void draw_copied_point(bool is_left_out)
{
    static const GLfloat middle[] = {56, 56};
    glClear(GL_COLOR_BUFFER_BIT);
    glPointSize(1);
    glVertexPointer(2, GL_FLOAT, 0, middle);
    glDrawArrays(GL_POINTS, 0, !is_left_out);
    glBlitFramebuffer(40, 40, 72, 72, 72, 40, 104, 72, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glEnable(GL_SCISSOR_TEST);
    glScissor(40, 40, 32, 32);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

static void draw_frame(int frame, int last_width)
{
    static const GLenum modes[] = {GL_LINES, GL_LINE_STRIP, GL_LINE_LOOP};
    static const GLfloat last_line[] = {40, 100, 150, 110}, point_at_top[] = {100, HEIGHT - 0.3f};
    static const GLfloat line_along_edge[] = {20, 0, 60, -0.02f};
    glClearColor(0.1f, 0.2f, 0.3f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(50, 40, 10 + frame, 30);
    glClearColor(0.3f, 0, 0.1f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
    if (frame % 4 == 3)
        glBlitFramebuffer(40, 40, 72, 72, 0, 32, 32, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    (frame % 2 ? glEnable : glDisable)(GL_BLEND);
    glLineWidth((float)(1 + any_int(3)));
    draw(modes[frame % 3], 4);
    glVertexPointer(2, GL_FLOAT, 0, line_along_edge);
    glDrawArrays(GL_LINES, 0, 2);
    glPointSize((float)(1 + any_int(6)));
    draw(GL_POINTS, 8);
    glLineWidth((float)(last_width ? last_width : 1));
    glColor3f(1, 1, 0);
    glPointSize(5);
    glVertexPointer(2, GL_FLOAT, 0, point_at_top);
    glDrawArrays(GL_POINTS, 0, 1);
    if (frame == 8) {
        draw_copied_point(!last_width);
        return;
    }
    bool is_in_pieces = frame % 5 == 1 || frame % 5 == 4;
    GLfloat pieces[PIECES][2];
    for (int i = 0; i < PIECES; i++) {
        pieces[i][0] = (float)(40 + 3 * i);
        pieces[i][1] = (float)(100 + (i >> 2));
    }
    glPointSize(2);
    glVertexPointer(2, GL_FLOAT, 0, is_in_pieces ? (const GLfloat *)pieces : last_line);
    if (!last_width)
        return;
    if (frame % 10 == 6) {
        glPointSize(1);
        glDrawArrays(GL_POINTS, 0, 1);
    } else {
        glDrawArrays(frame % 5 == 1 ? GL_POINTS : GL_LINE_STRIP, 0, is_in_pieces && frame % 10 != 9 ? PIECES : 2);
    }
}

static GLuint make_target(void)
{
    GLuint texture, target;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glGenFramebuffers(1, &target);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return target;
}

int main(int count, char **arguments)
{
    Display *display = XOpenDisplay(NULL);
    XVisualInfo *visual =
        display ? glXChooseVisual(display, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, None}) : NULL;
    if (!visual || count < 2)
        return 1;
    const double scale = count > 3 ? strtod(arguments[3], NULL) : 1;
    const int width = (int)(WIDTH * scale), height = (int)(HEIGHT * scale);
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {.colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    Window window = XCreateWindow(display, root, 0, 0, (unsigned)width, (unsigned)height, 0, visual->depth, InputOutput,
                                  visual->visual, CWColormap, &attributes);
    XMapWindow(display, window);
    glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True));
    glViewport(0, 0, width, height);
    glOrtho(0, WIDTH, 0, HEIGHT, -1, 1);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glEnableClientState(GL_VERTEX_ARRAY);
    const GLuint target = count > 3 ? make_target() : 0;
    for (int frame = 0; frame < strtol(arguments[1], NULL, 10); frame++) {
        glBindFramebuffer(GL_FRAMEBUFFER, target);
        glViewport(0, 0, WIDTH, HEIGHT);
        draw_frame(frame, count < 3 ? 1 : (int)strtol(arguments[2], NULL, 10));
        if (target) {
            glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
            glViewport(0, 0, width, height);
            glClear(GL_COLOR_BUFFER_BIT);
            glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                              frame % 4 < 2 ? GL_LINEAR : GL_NEAREST);
        }
        glXSwapBuffers(display, window);
    }
    return 0;
}
