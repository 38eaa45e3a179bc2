/* A GL program that draws one small frame for each part of the state machine. Its trace is drawn by goldframe and by
 * llvmpipe, and tour.trace is a stored one. */
#define GL_GLEXT_PROTOTYPES
#include <GL/glx.h>

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 128, HEIGHT = 96, SIDE = 16 };

static Display *display;
static Window window;
static XVisualInfo *visual;
static GLXContext context;
static uint8_t texels[SIDE * SIDE * 16];
static GLuint plain, textured;

static float chance(float most)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (float)(state >> 8) / (1 << 24) * most;
}

static GLuint program_of(const char *vertex, const char *fragment)
{
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, i ? &fragment : &vertex, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    return program;
}

static GLuint program_with(const char *fragment)
{
    return program_of("varying vec4 color, at; void main() { gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex; "
                      "color = gl_Color; at = gl_TextureMatrix[0] * gl_MultiTexCoord0; }",
                      fragment);
}

/* Texture coordinates go from `low` to `high`. */
static void box(int x, int y, int side, float low, float high)
{
    glBegin(GL_TRIANGLE_FAN);
    for (int i = 0; i < 4; i++) {
        int right = i == 1 || i == 2, top = i >= 2;
        glTexCoord2f(right ? high : low, top ? high : low);
        glVertex2i(x + right * side, y + top * side);
    }
    glEnd();
}

static void cell(int index, float low, float high)
{
    box(index % 4 * 32, index / 4 * 32, 32, low, high);
}

static void scatter(GLenum mode, int count, float x, float y, float side)
{
    glBegin(mode);
    for (int i = 0; i < count; i++) {
        float numbers[7];
        for (int n = 0; n < 7; n++)
            numbers[n] = chance(1);
        glColor4fv(numbers);
        glVertex3f(x + numbers[4] * side, y + numbers[5] * side, numbers[6] - 0.5f);
    }
    glEnd();
    glColor3f(1, 1, 1);
}

static GLuint texture_of(GLenum target, GLint filter)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
    return texture;
}

static void upload(GLint internal, GLenum format, GLenum type)
{
    glTexImage2D(GL_TEXTURE_2D, 0, internal, SIDE, SIDE, 0, format, type, texels);
}

static void modes(void)
{
    for (int i = 0; i < 12; i++) {
        int row = i / 4;
        glUseProgram(i % 2 ? plain : 0);
        glShadeModel(i >= 6 ? GL_FLAT : GL_SMOOTH);
        glFrontFace(i % 3 ? GL_CW : GL_CCW);
        (i % 4 ? glDisable : glEnable)(GL_CULL_FACE);
        scatter(GL_TRIANGLES + (GLenum)i % 6, 6, (float)(i % 4 * 32), (float)(row * 32), 32);
    }
    glShadeModel(GL_SMOOTH);
    glFrontFace(GL_CCW);
}

static void lines(void)
{
    glColor3f(1, 1, 0);
    for (int i = 0; i < 3; i++) {
        glBegin(GL_LINES + (GLenum)i);
        for (int n = 0; n < 12; n++) {
            float x = chance(WIDTH - 4);
            glVertex2f(x + 2, chance(HEIGHT - 4) + 2);
        }
        glEnd();
    }
}

static void lines_on_the_grid(void)
{
    for (int i = 0; i < 6; i++) {
        int left = 4 + i * 20;
        float x = (float)left + (i % 2 ? 0.5f : 0), y = i % 2 ? 4.5f : 4;
        int width = 1 + i / 2;
        glLineWidth((float)width);
        glBegin(GL_LINE_LOOP);
        glVertex2f(x, y), glVertex2f(x + 12, y), glVertex2f(x + 12, y + 80), glVertex2f(x, y + 80);
        glEnd();
    }
    glLineWidth(1);
}

static void points(void)
{
    for (int i = 0; i < 8; i++) {
        (i % 2 ? glEnable : glDisable)(GL_POINT_SPRITE);
        glPointSize(1 + (float)i * 0.7f);
        scatter(GL_POINTS, 12, (float)i * 4 + 4, 4, 88);
    }
    glEnable(GL_PROGRAM_POINT_SIZE);
    program_of("void main() { gl_Position = ftransform(); gl_PointSize = 4.0 + 8.0 * gl_Color.r; }",
               "#version 120\nvoid main() { gl_FragColor = vec4(gl_PointCoord, 0, 1); }");
    scatter(GL_POINTS, 6, 20, 10, 70);
}

static void formats(void)
{
    static const GLenum rows[][3] = {{GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE},
                                     {GL_RGB, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV},
                                     {GL_RGBA, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8},
                                     {GL_ALPHA, GL_ALPHA, GL_UNSIGNED_BYTE},
                                     {GL_LUMINANCE, GL_LUMINANCE, GL_UNSIGNED_BYTE},
                                     {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE},
                                     {GL_RG8, GL_RG, GL_UNSIGNED_BYTE},
                                     {GL_RGB, GL_RGB, GL_UNSIGNED_SHORT_5_6_5},
                                     {GL_RGBA, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4},
                                     {GL_RGBA, GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1},
                                     {GL_INTENSITY, GL_RGB, GL_UNSIGNED_BYTE}};
    glUseProgram(textured);
    glEnable(GL_BLEND);
    texture_of(GL_TEXTURE_2D, GL_NEAREST);
    for (int i = 0; i < 11; i++) {
        upload((GLint)rows[i][0], rows[i][1], rows[i][2]);
        cell(i, 0, 1);
    }
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, SIDE, SIDE, 0, SIDE * SIDE, texels);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 4, 8, 4, 4, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 16, texels + 40);
    cell(11, 0, 1);
}

static void sampling(void)
{
    static const GLint wraps[] = {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER};
    glUseProgram(textured);
    texture_of(GL_TEXTURE_2D, GL_LINEAR_MIPMAP_LINEAR);
    upload(GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE);
    cell(0, 0, 1); /* incomplete, and so black */
    glGenerateMipmap(GL_TEXTURE_2D);
    cell(1, 0, 4);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 2);
    cell(2, 0, 1);
    texture_of(GL_TEXTURE_2D, GL_LINEAR);
    upload(GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE);
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (const float[]){1, 0, 1, 1});
    for (int i = 0; i < 4; i++) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[i]);
        cell(3 + i, -0.5f, 1.5f);
    }
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7), glPixelStorei(GL_UNPACK_SKIP_ROWS, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 2, 3, 5, 9, GL_RGB, GL_UNSIGNED_BYTE, texels + 99);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0), glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
    glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, (const GLint[]){GL_ALPHA, GL_RED, GL_ONE, GL_BLUE});
    cell(7, 0, 1);
    glUseProgram(0), glEnable(GL_TEXTURE_2D), glColor3f(1, 0.5f, 0.25f);
    cell(8, 0, 1);
    glDisable(GL_TEXTURE_2D);
    texture_of(GL_TEXTURE_CUBE_MAP, GL_LINEAR);
    for (GLenum face = 0; face < 6; face++)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGB, 4, 4, 0, GL_RGB, GL_UNSIGNED_BYTE,
                     texels + face * 48);
    program_with("uniform samplerCube cube; varying vec4 at; "
                 "void main() { gl_FragColor = textureCube(cube, vec3(at.x, at.y * 0.9, 0.7)); }");
    cell(9, -2, 2);
    glUseProgram(textured);
    texture_of(GL_TEXTURE_2D, GL_LINEAR);
    for (int i = 0; i < 2; i++) {
        glTexImage2D(GL_TEXTURE_2D, 0, i ? GL_SRGB8 : GL_SRGB8_ALPHA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels + i);
        cell(10 + i, 0, 1);
    }
}

static void depth_and_stencil(void)
{
    static const GLenum ops[] = {GL_KEEP, GL_ZERO, GL_REPLACE, GL_INCR, GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};
    glClearDepth(0.5);
    glClear(GL_DEPTH_BUFFER_BIT);
    glClearDepth(1);
    glEnable(GL_DEPTH_TEST), glEnable(GL_STENCIL_TEST);
    for (GLenum i = 0; i < 16; i++) {
        glDepthFunc(GL_NEVER + (i * 3 + 1) % 8);
        glStencilFuncSeparate(i % 2 ? GL_FRONT : GL_BACK, GL_ALWAYS - i % 8, 1, 3);
        glStencilOp(ops[i % 8], ops[(i + 3) % 8], ops[(i + 2) % 8]);
        scatter(GL_TRIANGLES, 6, 0, -16, WIDTH);
    }
    glDepthFunc(GL_LESS);
}

static void blending(void)
{
    static const GLenum equations[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};
    glEnable(GL_SCISSOR_TEST), glEnable(GL_BLEND);
    glBlendColor(0.2f, 0.9f, 0.5f, 0.4f);
    for (GLenum i = 0; i < 12; i++) {
        glScissor((GLint)i % 4 * 32, (GLint)i / 4 * 32, 30, 30);
        glColorMask(i != 3, i != 7, 1, 1);
        glClearColor(0.6f, 0.3f, (float)i / 12, 0.5f);
        glClear(GL_COLOR_BUFFER_BIT);
        glBlendEquationSeparate(equations[i % 5], GL_FUNC_ADD);
        glBlendFuncSeparate(i < 9 ? GL_SRC_COLOR + i : GL_CONSTANT_COLOR, GL_SRC_COLOR + i * 3 % 8, GL_ONE, GL_ZERO);
        glColor4f(0.9f, 0.5f, 0.3f, 0.7f);
        box(0, 0, WIDTH, 0, 1);
    }
    glBlendEquation(GL_FUNC_ADD);
}

static void targets(void)
{
    GLuint framebuffer, color = texture_of(GL_TEXTURE_2D, GL_NEAREST);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGB8, 32, 32);
    GLuint depth = texture_of(GL_TEXTURE_2D, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, 32, 32, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, NULL);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    scatter(GL_TRIANGLES, 12, 0, 0, 32);
    glDisable(GL_DEPTH_TEST);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, 32, 32, 0, 0, 32, 32, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBlitFramebuffer(0, 0, 32, 32, 64, 32, 32, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBlitFramebuffer(0, 0, 32, 32, 64, 0, 128, 64, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glUseProgram(textured);
    cell(4, 0, 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    program_with("uniform sampler2DShadow map; varying vec4 at; "
                 "void main() { gl_FragColor = shadow2DProj(map, vec4(at.xy, 0.6 + at.x, 2)); }");
    cell(9, 0, 2);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_FUNC, GL_GREATER);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    cell(10, 0.5f, 1.5f);
    cell(11, 0, 2.5f);
    glUseProgram(textured), glBindTexture(GL_TEXTURE_2D, color);
    cell(5, 0, 1);
    texture_of(GL_TEXTURE_2D, GL_NEAREST);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 16, 16, 32, 32, 0);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 4, 4, 80, 20, 12, 20);
    cell(8, 0, 1);
}

/* Each cell's colours go beyond 0 and 1 in a target, and are scaled back when that is shown. */
static void float_targets(void)
{
    static const GLint kinds[] = {GL_RGBA16F, GL_RGBA32F, GL_R11F_G11F_B10F, GL_RG16F, GL_RGBA16, GL_RGB10_A2};
    GLuint framebuffer, bright = program_with("varying vec4 color; void main() { gl_FragColor = color * 1.5 - 0.1; }");
    GLuint dim = program_with("uniform sampler2D image; varying vec4 at; "
                              "void main() { gl_FragColor = texture2D(image, at.xy) * 0.3 + 0.2; }");
    glGenFramebuffers(1, &framebuffer);
    for (int i = 0; i < 6; i++) {
        GLuint color = texture_of(GL_TEXTURE_2D, GL_LINEAR);
        glTexImage2D(GL_TEXTURE_2D, 0, kinds[i], 32, 32, 0, GL_RGBA, GL_FLOAT, NULL);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color, 0);
        glClearColor(1.5f, -0.25f, 0.5f, 1), glClear(GL_COLOR_BUFFER_BIT);
        glUseProgram(bright), glEnable(GL_BLEND), glBlendFunc(GL_SRC_ALPHA, i % 2 ? GL_ONE_MINUS_SRC_ALPHA : GL_ONE);
        scatter(GL_TRIANGLES, 12, 0, 0, 32);
        texture_of(GL_TEXTURE_2D, GL_LINEAR_MIPMAP_LINEAR);
        glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, 0, 0, 32, 32, 0);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 8, 8, 2, 1, GL_RGB, GL_FLOAT, (const float[]){2, -0.5f, 1, 0, 2.5f, 0.25f});
        glGenerateMipmap(GL_TEXTURE_2D);
        glBindFramebuffer(GL_FRAMEBUFFER, 0), glDisable(GL_BLEND), glUseProgram(dim);
        cell(2 * i, 0, i < 3 ? 0.5f : 2);
        glBindTexture(GL_TEXTURE_2D, color);
        cell(2 * i + 1, 0, 1);
    }
}

static void buffers_and_instances(void)
{
    static const int16_t corners[] = {0, 0, 0, 0, 9, 0, 0, 9, 9, 9};
    static const uint8_t indices[] = {0, 1, 2, 255, 3, 2, 1};
    GLuint buffers[3], array;
    GLuint program =
        program_of("#version 140\nin vec2 corner; in vec4 tint; out vec4 color; uniform mat2x3 turn[2]; "
                   "layout(std140) uniform Placing { vec2 step; float scale; }; void main() { color = tint; "
                   "gl_Position = vec4((turn[1] * corner).xy * scale + step * gl_InstanceID - 0.9, 0, 1); }",
                   "#version 140\nin vec4 color; out vec4 result; void main() { result = color; }");
    glUniformMatrix2x3fv(glGetUniformLocation(program, "turn[1]"), 1, GL_TRUE, (const float[]){1, 0.3f, 0, 1, 0, 0});
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Placing"), 2);
    glGenBuffers(3, buffers);
    glBindBufferBase(GL_UNIFORM_BUFFER, 2, buffers[0]);
    glBufferData(GL_UNIFORM_BUFFER, 16, (const float[]){0.19f, 0.17f, 0.021f, 0}, GL_STATIC_DRAW);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    GLuint corner = (GLuint)glGetAttribLocation(program, "corner"), tint = (GLuint)glGetAttribLocation(program, "tint");
    glBindBuffer(GL_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ARRAY_BUFFER, 256, texels, GL_STATIC_DRAW);
    memcpy(glMapBufferRange(GL_ARRAY_BUFFER, 128, sizeof corners, GL_MAP_WRITE_BIT), corners, sizeof corners);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glVertexAttribPointer(corner, 2, GL_SHORT, GL_FALSE, 0, (const void *)128);
    glVertexAttribPointer(tint, GL_BGRA, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL);
    glVertexAttribDivisor(tint, 2);
    glEnableVertexAttribArray(corner), glEnableVertexAttribArray(tint);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[2]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    glEnable(GL_PRIMITIVE_RESTART), glPrimitiveRestartIndex(255);
    glDrawElementsInstancedBaseVertex(GL_TRIANGLE_STRIP, 7, GL_UNSIGNED_BYTE, NULL, 9, 1);
    glDisable(GL_PRIMITIVE_RESTART), glBindVertexArray(0), glBindBuffer(GL_ARRAY_BUFFER, 0);
}

static void matrices_and_client_arrays(void)
{
    static const float square[] = {-1, -1, 1, -1, 1, 1, -1, 1};
    program_of("varying vec3 n; void main() { gl_Position = ftransform(); "
               "n = gl_NormalMatrix * gl_Normal + 0.1 * gl_ModelViewMatrixInverse[3].xyz + 0.3 * gl_Color.rgb; }",
               "varying vec3 n; void main() { gl_FragColor = vec4(abs(n), 1); }");
    glMatrixMode(GL_PROJECTION), glPushMatrix(), glLoadIdentity(), glFrustum(-1, 1, -1, 1, 1, 9);
    glMatrixMode(GL_MODELVIEW), glTranslatef(0.2f, 0, -3), glRotatef(50, 1, 2, 0.5f), glScalef(1.5f, 1, 1.2f);
    glEnableClientState(GL_VERTEX_ARRAY), glEnableClientState(GL_COLOR_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, square), glColorPointer(4, GL_UNSIGNED_BYTE, 0, (const uint8_t[16]){255});
    glNormal3f(0.2f, 0.1f, 0.6f);
    glDrawElements(GL_QUADS, 4, GL_UNSIGNED_SHORT, (const uint16_t[]){0, 1, 2, 3});
    glDisableClientState(GL_VERTEX_ARRAY), glDisableClientState(GL_COLOR_ARRAY);
    glLoadIdentity(), glMatrixMode(GL_PROJECTION), glPopMatrix();
}

/* A bulging sheet that fills a cell. */
static void sheet(int index, GLuint list)
{
    int row = index / 4;
    glPushMatrix();
    glTranslatef((float)(index % 4 * 32 + 16), (float)(row * 32 + 16), -0.5f), glScalef(15, 15, 0.4f);
    glCallList(list);
    glPopMatrix();
}

static GLuint make_sheet(void)
{
    GLuint list = glGenLists(2);
    for (GLuint part = 0; part < 2; part++) {
        glNewList(list + part, GL_COMPILE);
        for (int y = part ? 0 : -2; y < (part ? 2 : 0); y++) {
            glBegin(GL_QUAD_STRIP);
            for (int i = 0; i < 10; i++) {
                int column = i / 2 - 2, row = y + (i % 2 == (int)part); /* the parts face opposite ways */
                float u = (float)column / 2, v = (float)row / 2;
                glColor4f(0.6f + u * 0.3f, 0.7f, 0.5f - v * 0.4f, 0.8f), glNormal3f(u * 9, v * 9, 0.35f);
                glMultiTexCoord2f(GL_TEXTURE0, u / 4, v / 4), glMultiTexCoord2f(GL_TEXTURE1, v / 8, u / 8);
                glVertex3f(u, v, u * v);
            }
            glEnd();
        }
        if (!part)
            glCallList(list + 1);
        glEndList();
    }
    return list;
}

static void light_cell(int index)
{
    static const GLint fogs[] = {GL_LINEAR, GL_EXP, GL_EXP2};
    const float place[] = {(float)(index % 4 * 32), (float)(index - index % 4) * 8, 20, 1};
    (index == 1 ? glDisable : glEnable)(GL_NORMALIZE);
    (index == 1 ? glEnable : glDisable)(GL_RESCALE_NORMAL);
    if (index >= 2) {
        glEnable(GL_LIGHT1), glLightfv(GL_LIGHT1, GL_POSITION, place),
            glLightf(GL_LIGHT1, GL_LINEAR_ATTENUATION, 0.02f);
        glLightfv(GL_LIGHT1, GL_DIFFUSE, (const float[]){0.6f, 0, 0.3f, 1});
        glLightfv(GL_LIGHT1, GL_SPECULAR, (const float[]){0, 1, 0, 1});
        glMaterialfv(GL_FRONT_AND_BACK, GL_SPECULAR, (const float[]){0.5f, 0.5f, 0.5f, 1});
        glMaterialf(GL_FRONT, GL_SHININESS, 6), glMaterialf(GL_BACK, GL_SHININESS, 2);
        glLightfv(GL_LIGHT0, GL_DIFFUSE, (const float[]){0.2f, 0.3f, 0.4f, 1});
    }
    if (index == 3)
        glLightf(GL_LIGHT1, GL_SPOT_CUTOFF, 50), glLightf(GL_LIGHT1, GL_SPOT_EXPONENT, 2);
    if (index == 4 || index == 5)
        glColorMaterial(GL_FRONT_AND_BACK, index == 4 ? GL_EMISSION : GL_DIFFUSE), glEnable(GL_COLOR_MATERIAL);
    glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, index == 5 || index == 6);
    glMaterialfv(GL_BACK, GL_AMBIENT, (const float[]){2, 0, 1, 1});
    glShadeModel(index == 6 ? GL_FLAT : GL_SMOOTH);
    glLightModeli(GL_LIGHT_MODEL_LOCAL_VIEWER, index == 7);
    glLightModeli(GL_LIGHT_MODEL_COLOR_CONTROL, index == 7 ? GL_SEPARATE_SPECULAR_COLOR : GL_SINGLE_COLOR);
    if (index >= 8 && index < 11)
        glEnable(GL_FOG), glFogi(GL_FOG_MODE, fogs[index - 8]), glFogfv(GL_FOG_COLOR, (const float[]){0, 0.5f, 1, 1});
    if (index == 11)
        glEnable(GL_CLIP_PLANE2), glClipPlane(GL_CLIP_PLANE2, (const double[]){-1, -0.3, 0, 140.02});
}

static void lights_and_fog(void)
{
    GLuint list = make_sheet();
    glUseProgram(0), glMatrixMode(GL_MODELVIEW);
    for (int i = 0; i < 12; i++) {
        glPushAttrib(GL_ALL_ATTRIB_BITS);
        glEnable(GL_LIGHTING), glEnable(GL_LIGHT0);
        light_cell(i);
        sheet(i, list);
        glPopAttrib();
    }
}

static void texture_environments(void)
{
    static const GLint rows[12][4] = {{GL_RGBA, GL_DECAL},
                                      {GL_LUMINANCE_ALPHA, GL_BLEND},
                                      {GL_INTENSITY, GL_ADD},
                                      {GL_ALPHA, GL_REPLACE},
                                      {GL_RGB, GL_REPLACE, GL_SPHERE_MAP},
                                      {GL_ALPHA, GL_MODULATE, GL_EYE_LINEAR},
                                      {GL_RGBA, GL_ADD, GL_OBJECT_LINEAR},
                                      {GL_RGB, GL_MODULATE, GL_REFLECTION_MAP},
                                      {GL_RGBA, GL_COMBINE, 0, GL_INTERPOLATE},
                                      {GL_RGBA, GL_COMBINE, 0, GL_DOT3_RGB},
                                      {GL_RGBA, GL_COMBINE, GL_NORMAL_MAP, GL_ADD_SIGNED},
                                      {GL_LUMINANCE, GL_COMBINE, 0, GL_SUBTRACT}};
    GLuint list = make_sheet();
    glUseProgram(0), glEnable(GL_BLEND), glEnable(GL_NORMALIZE);
    for (int i = 0; i < 12; i++) {
        glPushAttrib(GL_TEXTURE_BIT);
        for (GLenum unit = 0; unit < (i >= 8 ? 2u : 1u); unit++) {
            glActiveTexture(GL_TEXTURE0 + unit), glEnable(GL_TEXTURE_2D);
            texture_of(GL_TEXTURE_2D, GL_LINEAR);
            glTexImage2D(GL_TEXTURE_2D, 0, rows[i][0], 2, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels + 40 * unit);
        }
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, rows[i][1]);
        glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, (const float[]){0.9f, 0.1f, 0.4f, 0.3f});
        if (rows[i][3]) {
            glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, rows[i][3]), glTexEnvi(GL_TEXTURE_ENV, GL_ALPHA_SCALE, 2);
            glTexEnvi(GL_TEXTURE_ENV, GL_OPERAND0_RGB, i % 2 ? GL_ONE_MINUS_SRC_COLOR : GL_SRC_ALPHA);
            glTexEnvi(GL_TEXTURE_ENV, GL_SRC1_ALPHA, GL_PRIMARY_COLOR);
        }
        for (GLenum c = 0; rows[i][2] && c < 2; c++) {
            glEnable(GL_TEXTURE_GEN_S + c), glTexGeni(GL_S + c, GL_TEXTURE_GEN_MODE, rows[i][2]);
            glTexGenfv(GL_S + c, GL_EYE_PLANE, (const float[]){0.01f, 0.02f * (float)c, 0, 0.3f});
        }
        sheet(i, list);
        glPopAttrib();
    }
}

/* A list keeps the arrays as they were when it was made. */
static void lists_and_client_state(void)
{
    struct {
        uint8_t color[4];
        float x, y;
    } corners[] = {{{255, 0, 0, 255}, 0, 0}, {{0, 255, 0, 255}, 30, 0}, {{0, 0, 255, 255}, 0, 40}};
    GLuint list = glGenLists(3), buffer;
    glUseProgram(0);
    glGenBuffers(1, &buffer), glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glPushClientAttrib(GL_CLIENT_ALL_ATTRIB_BITS);
    glInterleavedArrays(GL_C4UB_V2F, 0, NULL);
    for (GLuint i = 0; i < 3; i++) {
        glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
        if (i == 1)
            glBindBuffer(GL_ARRAY_BUFFER, 0), glInterleavedArrays(GL_C4UB_V2F, 0, corners);
        glNewList(list + i, i == 2 ? GL_COMPILE_AND_EXECUTE : GL_COMPILE);
        glDrawArrays(GL_TRIANGLES, 0, 3), glTranslatef(20, 9, 0);
        glEndList();
        glPopClientAttrib();
        corners[2].y -= 12;
        glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof corners, corners);
    }
    glPopClientAttrib(), glBindBuffer(GL_ARRAY_BUFFER, 0);
    glListBase(list), glCallLists(4, GL_UNSIGNED_BYTE, (const uint8_t[]){1, 0, 2, 1});
    glDeleteLists(list, 1), glCallList(list);
    glLoadIdentity();

    glPushAttrib(GL_POINT_BIT | GL_TEXTURE_BIT);
    glEnable(GL_POINT_SPRITE), glTexEnvi(GL_POINT_SPRITE, GL_COORD_REPLACE, GL_TRUE), glEnable(GL_TEXTURE_2D);
    texture_of(GL_TEXTURE_2D, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glPointSize(14), glPointParameterfv(GL_POINT_DISTANCE_ATTENUATION, (const float[]){1, 5, 20});
    scatter(GL_POINTS, 5, 10, 50, 36);
    glPopAttrib();
}

static void mistakes(void)
{
    GLuint program = program_with("uniform vec4 tint; uniform bool on; void main() { if (on) gl_FragColor = tint; "
                                  "else gl_FragColor = vec4(1); }");
    GLint tint = glGetUniformLocation(program, "tint");
    glUniform4f(tint, 0, 1, 0, 0.5f), glUniform1f(glGetUniformLocation(program, "on"), 0.25f);
    glUniform3f(tint, 1, 0, 0), glUniform4i(tint, 1, 0, 0, 1), glUniform4fv(tint, 2, (const float[8]){1});
    glUseProgram(999), glBlendFunc(GL_LESS, GL_ONE), glViewport(0, 0, -1, 5), glDepthFunc(GL_ONE);
    glDeleteProgram(program); /* which stays in use */
    glEnable(GL_BLEND);
    cell(0, 0, 1);
    glUseProgram(textured);
    texture_of(GL_TEXTURE_2D, GL_NEAREST);
    upload(GL_RGB, GL_RGB, GL_UNSIGNED_BYTE);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 9, 0, 8, 8, GL_RGB, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    cell(1, 0, 1);
}

static void shared_context(void)
{
    GLXContext other = glXCreateContext(display, visual, context, True);
    glXMakeCurrent(display, window, other);
    GLuint texture = texture_of(GL_TEXTURE_2D, GL_NEAREST);
    upload(GL_RGB, GL_BGR, GL_UNSIGNED_BYTE);
    glColorMask(0, 0, 0, 0);
    glXMakeCurrent(display, window, context);
    glXDestroyContext(display, other);
    glBindTexture(GL_TEXTURE_2D, texture);
    glUseProgram(textured);
    box(16, 16, 64, 0, 1);
}

static void attach(int index, GLuint texture)
{
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + (GLenum)index, GL_TEXTURE_2D, texture, 0);
}

static GLuint new_framebuffer(void)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

static GLuint canvas_of(GLint format)
{
    GLuint texture = texture_of(GL_TEXTURE_2D, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, format, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    return texture;
}

static void linear_light(void)
{
    GLuint canvas = canvas_of(GL_SRGB8_ALPHA8), framebuffer = new_framebuffer();
    attach(0, canvas);
    glEnable(GL_FRAMEBUFFER_SRGB), glEnable(GL_BLEND);
    glClearColor(0.3f, 0.1f, 0.5f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    scatter(GL_TRIANGLES, 18, 0, -16, WIDTH);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    scatter(GL_TRIANGLES, 6, 64, 64, 32);
    glDisable(GL_FRAMEBUFFER_SRGB);
    scatter(GL_TRIANGLES, 6, 96, 64, 32);
    glDisable(GL_BLEND);
    glUseProgram(textured);
    for (int i = 0; i < 2; i++) {
        (i ? glEnable : glDisable)(GL_FRAMEBUFFER_SRGB);
        cell(i, 0, 1);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
        glBlitFramebuffer(0, 0, 64, 64, 64 + 32 * i, 0, 96 + 32 * i, 32, GL_COLOR_BUFFER_BIT, GL_LINEAR);
        glBlitFramebuffer(32, 32, 64, 64, 32 * i, 32, 32 + 32 * i, 64, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    glDeleteFramebuffers(1, &framebuffer);
    texture_of(GL_TEXTURE_2D, GL_LINEAR_MIPMAP_NEAREST);
    upload(GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE);
    glGenerateMipmap(GL_TEXTURE_2D);
    cell(6, 0, 4);
    texture_of(GL_TEXTURE_2D, GL_NEAREST);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, SIDE, SIDE, 0, SIDE * SIDE,
                           texels);
    cell(7, 0, 1);
    glDisable(GL_FRAMEBUFFER_SRGB);
}

static void show_canvases(const GLuint canvases[3])
{
    glUseProgram(textured);
    for (int i = 0; i < 3; i++) {
        glBindTexture(GL_TEXTURE_2D, canvases[i]);
        box(i % 2 * 64, i / 2 * 48, 48, 0, 1);
    }
}

/* The triangles of each draw hide one another, and count in the stencil. */
static void several_color_buffers(void)
{
    GLuint canvases[] = {canvas_of(GL_RGBA8), canvas_of(GL_RGBA16F), canvas_of(GL_RGBA8)}, depth;
    GLuint framebuffer = new_framebuffer();
    for (int i = 0; i < 3; i++)
        attach(i, canvases[i]);
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, WIDTH, HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, depth);
    glDrawBuffers(3, (const GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT2, GL_COLOR_ATTACHMENT1});
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST), glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_GREATER, 3, 255), glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    scatter(GL_TRIANGLES, 9, 0, -16, WIDTH);
    program_with("varying vec4 color; void main() { gl_FragData[0] = color; gl_FragData[1] = color.gbra; "
                 "gl_FragData[2] = 1.0 - color; }");
    scatter(GL_TRIANGLES, 15, 0, -16, WIDTH);
    GLuint program = program_with("#version 130\nin vec4 color; out vec4 glow, base; "
                                  "void main() { base = color; glow = color.rrra; }");
    glBindFragDataLocation(program, 1, "glow"), glBindFragDataLocation(program, 0, "base");
    glLinkProgram(program);
    glDrawBuffers(2, (const GLenum[]){GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT0});
    glDisable(GL_DEPTH_TEST);
    scatter(GL_TRIANGLES, 9, 30, 30, 90);
    glDeleteFramebuffers(1, &framebuffer);
    glDisable(GL_STENCIL_TEST);
    show_canvases(canvases);
}

static void color_buffers_apart(void)
{
    GLuint canvases[] = {canvas_of(GL_RGBA8), canvas_of(GL_RGBA8), canvas_of(GL_RGBA8)};
    GLuint framebuffer = new_framebuffer();
    for (int i = 0; i < 3; i++)
        attach(i, canvases[i]);
    glDrawBuffers(3, (const GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2});
    glClear(GL_COLOR_BUFFER_BIT);
    glColorMaski(1, GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
    glClearColor(0.6f, 0.7f, 0.1f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnablei(GL_BLEND, 0), glEnablei(GL_BLEND, 2);
    scatter(GL_TRIANGLES, 9, 0, -16, WIDTH);
    glPushAttrib(GL_COLOR_BUFFER_BIT);
    glColorMask(GL_FALSE, GL_TRUE, GL_TRUE, GL_TRUE), glEnable(GL_BLEND), glDisablei(GL_BLEND, 2);
    scatter(GL_TRIANGLES, 9, 0, -16, WIDTH);
    glPopAttrib();
    scatter(GL_TRIANGLES, 6, 0, -16, WIDTH);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE), glDisable(GL_BLEND);
    glDeleteFramebuffers(1, &framebuffer);
    show_canvases(canvases);
}

static void look_up(int index, const char *sampler, const char *color, float high)
{
    char text[256];
    snprintf(text, sizeof text, "#version 130\nuniform %s s; in vec4 at; void main() { gl_FragColor = %s; }", sampler,
             color);
    program_with(text);
    cell(index, 0, high);
}

static void layers(void)
{
    GLuint array = texture_of(GL_TEXTURE_2D_ARRAY, GL_LINEAR_MIPMAP_NEAREST);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, 8, 8, 9, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glPixelStorei(GL_UNPACK_IMAGE_HEIGHT, 7), glPixelStorei(GL_UNPACK_SKIP_IMAGES, 1);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 1, 2, 3, 4, 5, 2, GL_RGB, GL_UNSIGNED_BYTE, texels + 5);
    glPixelStorei(GL_UNPACK_IMAGE_HEIGHT, 0), glPixelStorei(GL_UNPACK_SKIP_IMAGES, 0);
    glCopyTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, 6, 0, 0, 8, 4);
    GLuint framebuffer = new_framebuffer();
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, array, 0, 7);
    scatter(GL_TRIANGLES, 6, -4, -4, 16);
    glDeleteFramebuffers(1, &framebuffer);
    glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
    look_up(0, "sampler2DArray", "texture(s, vec3(at.xy * vec2(1, 3), at.y * 11.0 - 1.0))", 1);
    look_up(1, "sampler2DArray", "texture(s, vec3(at.xy, at.x))", 8);
    look_up(2, "sampler2DArray", "texelFetch(s, ivec3(at.xy * 8.0, 4), 0)", 1);
    look_up(3, "sampler2DArray", "vec4(textureSize(s, 1), 1) / 10.0", 1);
    texture_of(GL_TEXTURE_2D_ARRAY, GL_NEAREST);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 8, 8, 3);
    glCompressedTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, 8, 8, 3, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 192, texels);
    look_up(4, "sampler2DArray", "texture(s, vec3(at.xy, at.x))", 3);

    texture_of(GL_TEXTURE_3D, GL_LINEAR);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, 4, 4, 16, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    look_up(5, "sampler3D", "texture(s, vec3(at.xy, at.x - at.y))", 1);
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
    look_up(6, "sampler3D", "textureProj(s, vec4(at.xy, at.x * 3.0 - 0.5, 2))", 1);
    glGenerateMipmap(GL_TEXTURE_3D);
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_WRAP_R, GL_MIRRORED_REPEAT);
    look_up(7, "sampler3D", "texture(s, vec3(at.xy, at.x * 5.0))", 1);
    look_up(8, "sampler3D", "textureLod(s, at.xyx, floor(at.y * 5.0))", 1);
    look_up(9, "sampler3D", "vec4(textureSize(s, 1), 1) / 10.0", 1);
    texture_of(GL_TEXTURE_3D, GL_LINEAR);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGB16F, 4, 4, 4, 0, GL_RGB, GL_UNSIGNED_BYTE, texels);
    look_up(10, "sampler3D", "texture(s, at.xyy)", 1);
}

static void old_formats_and_volumes(void)
{
    static const GLint sizes[] = {
        GL_RGB5,   GL_RGB4,       GL_RGBA2,     GL_R3_G3_B2, GL_LUMINANCE4_ALPHA4, GL_LUMINANCE6_ALPHA2,
        GL_ALPHA4, GL_LUMINANCE4, GL_INTENSITY4};
    glUseProgram(0), glEnable(GL_TEXTURE_2D), glEnable(GL_BLEND);
    texture_of(GL_TEXTURE_2D, GL_NEAREST);
    for (int i = 0; i < 9; i++) {
        upload(sizes[i], GL_RGBA, GL_UNSIGNED_BYTE);
        cell(i, 0, 1);
    }
    texture_of(GL_TEXTURE_3D, GL_LINEAR);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA, 4, 4, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glEnable(GL_TEXTURE_3D);
    glMatrixMode(GL_TEXTURE);
    for (int i = 0; i < 2; i++) {
        glLoadMatrixf((const float[]){1, 0, 0.7f, 0, 0, 1, 0, 0.5f * (float)i, 0, 0, 1, 0, 0, 0, 0.1f, 1});
        cell(9 + i, 0, 1);
    }
    glLoadIdentity();
    glDisable(GL_TEXTURE_3D), glDisable(GL_TEXTURE_2D);
}

/* Half of them are in perspective, and half are drawn off screen. */
static void smooth_lines(void)
{
    GLuint canvas = canvas_of(GL_RGBA8), framebuffer = new_framebuffer();
    attach(0, canvas);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_LINE_SMOOTH), glEnable(GL_BLEND);
    for (int i = 0; i < 8; i++) {
        if (i == 4) {
            glDeleteFramebuffers(1, &framebuffer);
            glUseProgram(textured);
            glColor4f(1, 1, 1, 1); /* Mesa would keep the last line's alpha */
            box(0, 0, WIDTH, 0, 1);
            glEnable(GL_DEPTH_TEST);
        }
        glUseProgram(i % 4 < 2 ? plain : 0);
        glShadeModel(i == 4 ? GL_FLAT : GL_SMOOTH);
        glLineWidth(0.6f + 0.7f * (float)i);
        glMatrixMode(GL_MODELVIEW), glPushMatrix();
        glTranslated(i % 4 * 30 + 4, i < 4 ? 4 : 52, 0);
        glMultMatrixf((const float[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, (float)(i % 2), 0, 0, 0, 1});
        scatter(GL_LINE_STRIP, 5, 0, 0, 30);
        scatter(GL_LINES, 2, 3, 3, 1);
        glPopMatrix();
    }
    glLineWidth(1), glDisable(GL_LINE_SMOOTH);
}

static void materials_between_vertices(void)
{
    glUseProgram(0), glEnable(GL_LIGHTING), glEnable(GL_LIGHT0);
    glNormal3f(0, 0, 1);
    glBegin(GL_TRIANGLE_STRIP);
    for (int i = 0; i < 140; i++) {
        for (GLenum part = GL_AMBIENT; part <= GL_DIFFUSE && (i < 70 ? i % 3 == 0 : i == 138); part++) {
            float color[4] = {0, 0, 0, 1};
            for (int c = 0; c < 3; c++)
                color[c] = chance(1);
            glMaterialfv(GL_FRONT, part, color);
        }
        glVertex2f((float)i * 0.9f, i % 2 ? 60 : 10);
    }
    glMaterialfv(GL_FRONT, GL_EMISSION, (const float[]){0.5f, 0, 0, 1});
    glEnd();
    box(8, 68, 20, 0, 1);
    glDisable(GL_LIGHTING);
}

static void outlines(void)
{
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    for (int i = 0; i < 12; i++) {
        int row = i / 4;
        glUseProgram(i % 2 ? plain : 0);
        glShadeModel(i >= 6 ? GL_FLAT : GL_SMOOTH);
        (i % 5 == 1 ? glEnable : glDisable)(GL_CULL_FACE);
        (i == 8 ? glEnable : glDisable)(GL_LINE_SMOOTH);
        scatter(GL_TRIANGLES + (GLenum)i % 6, 6, (float)(i % 4 * 32 + 2), (float)(row * 32 + 2), 28);
    }
    glShadeModel(GL_SMOOTH), glDisable(GL_CULL_FACE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

static void uploaded_depths(void)
{
    static const GLenum types[] = {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT};
    glUseProgram(textured);
    for (int i = 0; i < 3; i++) {
        texture_of(GL_TEXTURE_2D, GL_NEAREST);
        upload(GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, types[i]);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 3, 5, 2, 1, GL_DEPTH_COMPONENT, GL_FLOAT, (const float[]){0.25f, 7});
        cell(i, 0, 1);
    }
}

int main(void)
{
    static void (*const frames[])(void) = {modes,
                                           lines,
                                           lines_on_the_grid,
                                           points,
                                           formats,
                                           sampling,
                                           depth_and_stencil,
                                           blending,
                                           targets,
                                           mistakes,
                                           buffers_and_instances,
                                           matrices_and_client_arrays,
                                           float_targets,
                                           lights_and_fog,
                                           texture_environments,
                                           lists_and_client_state,
                                           shared_context,
                                           linear_light,
                                           several_color_buffers,
                                           layers,
                                           old_formats_and_volumes,
                                           color_buffers_apart,
                                           smooth_lines,
                                           materials_between_vertices,
                                           outlines,
                                           uploaded_depths};
    int wanted[] = {GLX_RGBA, GLX_DOUBLEBUFFER, GLX_ALPHA_SIZE, 8, GLX_DEPTH_SIZE, 24, GLX_STENCIL_SIZE, 8, None};
    if (!(display = XOpenDisplay(NULL)) || !(visual = glXChooseVisual(display, 0, wanted))) {
        fputs("tour: no display with GLX\n", stderr);
        return 1;
    }
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {.colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    window = XCreateWindow(display, root, 0, 0, WIDTH, HEIGHT, 0, visual->depth, InputOutput, visual->visual,
                           CWColormap | CWBorderPixel, &attributes);
    context = glXCreateContext(display, visual, NULL, True);
    glXMakeCurrent(display, window, context);
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i] = (uint8_t)(i * 37 % 251);
    textured = program_with("uniform sampler2D image; varying vec4 color, at; "
                            "void main() { gl_FragColor = texture2D(image, at.xy) * color; }");
    plain = program_of("void main() { gl_Position = ftransform(); gl_FrontColor = gl_Color; }",
                       "void main() { gl_FragColor = gl_Color; }");
    glXSwapBuffers(display, window); /* glretrace's window has its size only from frame 1 on */
    glMatrixMode(GL_PROJECTION);
    glOrtho(0, WIDTH, 0, HEIGHT, -1, 1);
    for (size_t i = 0; i < sizeof frames / sizeof *frames; i++) {
        glDisable(GL_BLEND), glDisable(GL_DEPTH_TEST), glDisable(GL_STENCIL_TEST), glDisable(GL_SCISSOR_TEST);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA), glColor3f(1, 1, 1), glUseProgram(plain);
        glClearColor(0.1f, 0.2f, 0.3f, 1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        frames[i]();
        glXSwapBuffers(display, window);
    }
    return 0;
}
