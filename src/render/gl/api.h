/* The little of OpenGL 3.3 that the back end uses, declared here so that the core builds with nothing but libc. */
#ifndef GF_RENDER_GL_API_H
#define GF_RENDER_GL_API_H

#include <stddef.h>

enum {
    GL_TRIANGLES = 0x0004,
    GL_DEPTH_BUFFER_BIT = 0x0100,
    GL_STENCIL_BUFFER_BIT = 0x0400,
    GL_FRONT = 0x0404,
    GL_BACK = 0x0405,
    GL_FRONT_AND_BACK = 0x0408,
    GL_OUT_OF_MEMORY = 0x0505,
    GL_CULL_FACE = 0x0B44,
    GL_DEPTH_TEST = 0x0B71,
    GL_STENCIL_TEST = 0x0B90,
    GL_DITHER = 0x0BD0,
    GL_BLEND = 0x0BE2,
    GL_SCISSOR_TEST = 0x0C11,
    GL_MAX_TEXTURE_SIZE = 0x0D33,
    GL_SUBPIXEL_BITS = 0x0D50,
    GL_TEXTURE_2D = 0x0DE1,
    GL_UNSIGNED_BYTE = 0x1401,
    GL_UNSIGNED_SHORT = 0x1403,
    GL_UNSIGNED_INT = 0x1405,
    GL_FLOAT = 0x1406,
    GL_RED = 0x1903,
    GL_RGBA = 0x1908,
    GL_RENDERER = 0x1F01,
    GL_VERSION = 0x1F02,
    GL_EXTENSIONS = 0x1F03,
    GL_NEAREST = 0x2600,
    GL_LINEAR = 0x2601,
    GL_TEXTURE_MAG_FILTER = 0x2800,
    GL_TEXTURE_MIN_FILTER = 0x2801,
    GL_TEXTURE_WRAP_S = 0x2802,
    GL_TEXTURE_WRAP_T = 0x2803,
    GL_REPEAT = 0x2901,
    GL_COLOR_BUFFER_BIT = 0x4000,
    GL_RGBA8 = 0x8058,
    GL_CLAMP_TO_EDGE = 0x812F,
    GL_DEPTH_COMPONENT24 = 0x81A6,
    GL_NUM_EXTENSIONS = 0x821D,
    GL_R32F = 0x822E,
    GL_R32UI = 0x8236,
    GL_TEXTURE0 = 0x84C0,
    GL_RGBA32F = 0x8814,
    GL_ARRAY_BUFFER = 0x8892,
    GL_ELEMENT_ARRAY_BUFFER = 0x8893,
    GL_STREAM_DRAW = 0x88E0,
    GL_STATIC_DRAW = 0x88E4,
    GL_DEPTH24_STENCIL8 = 0x88F0,
    GL_FRAGMENT_SHADER = 0x8B30,
    GL_VERTEX_SHADER = 0x8B31,
    GL_COMPILE_STATUS = 0x8B81,
    GL_LINK_STATUS = 0x8B82,
    GL_FRAMEBUFFER_FLIP_Y_MESA = 0x8BBB,
    GL_FRAMEBUFFER_COMPLETE = 0x8CD5,
    GL_COLOR_ATTACHMENT0 = 0x8CE0,
    GL_DEPTH_ATTACHMENT = 0x8D00,
    GL_STENCIL_ATTACHMENT = 0x8D20,
    GL_FRAMEBUFFER = 0x8D40,
    GL_RENDERBUFFER = 0x8D41,
    GL_RED_INTEGER = 0x8D94,
};

/* X(result, name without "gl", parameters) */
#define GF_GL_FUNCTIONS(X)                                                                                             \
    X(void, ActiveTexture, (unsigned))                                                                                 \
    X(void, AttachShader, (unsigned, unsigned))                                                                        \
    X(void, BindBuffer, (unsigned, unsigned))                                                                          \
    X(void, BindFramebuffer, (unsigned, unsigned))                                                                     \
    X(void, BindRenderbuffer, (unsigned, unsigned))                                                                    \
    X(void, BindSampler, (unsigned, unsigned))                                                                         \
    X(void, BindTexture, (unsigned, unsigned))                                                                         \
    X(void, BindVertexArray, (unsigned))                                                                               \
    X(void, BlendColor, (float, float, float, float))                                                                  \
    X(void, BlendEquationSeparate, (unsigned, unsigned))                                                               \
    X(void, BlendFuncSeparate, (unsigned, unsigned, unsigned, unsigned))                                               \
    X(void, BufferData, (unsigned, ptrdiff_t, const void *, unsigned))                                                 \
    X(unsigned, CheckFramebufferStatus, (unsigned))                                                                    \
    X(void, Clear, (unsigned))                                                                                         \
    X(void, ClearColor, (float, float, float, float))                                                                  \
    X(void, ColorMask, (unsigned char, unsigned char, unsigned char, unsigned char))                                   \
    X(void, CompileShader, (unsigned))                                                                                 \
    X(unsigned, CreateProgram, (void))                                                                                 \
    X(unsigned, CreateShader, (unsigned))                                                                              \
    X(void, CullFace, (unsigned))                                                                                      \
    X(void, DeleteProgram, (unsigned))                                                                                 \
    X(void, DeleteShader, (unsigned))                                                                                  \
    X(void, DeleteTextures, (int, const unsigned *))                                                                   \
    X(void, DepthFunc, (unsigned))                                                                                     \
    X(void, DepthMask, (unsigned char))                                                                                \
    X(void, Disable, (unsigned))                                                                                       \
    X(void, DisableVertexAttribArray, (unsigned))                                                                      \
    X(void, DrawArrays, (unsigned, int, int))                                                                          \
    X(void, DrawElements, (unsigned, int, unsigned, const void *))                                                     \
    X(void, Enable, (unsigned))                                                                                        \
    X(void, EnableVertexAttribArray, (unsigned))                                                                       \
    X(void, Finish, (void))                                                                                            \
    X(void, FramebufferRenderbuffer, (unsigned, unsigned, unsigned, unsigned))                                         \
    X(void, FramebufferTexture2D, (unsigned, unsigned, unsigned, unsigned, int))                                       \
    X(void, GenBuffers, (int, unsigned *))                                                                             \
    X(void, GenFramebuffers, (int, unsigned *))                                                                        \
    X(void, GenRenderbuffers, (int, unsigned *))                                                                       \
    X(void, GenSamplers, (int, unsigned *))                                                                            \
    X(void, GenTextures, (int, unsigned *))                                                                            \
    X(void, GenVertexArrays, (int, unsigned *))                                                                        \
    X(unsigned, GetError, (void))                                                                                      \
    X(void, GetIntegerv, (unsigned, int *))                                                                            \
    X(void, GetProgramInfoLog, (unsigned, int, int *, char *))                                                         \
    X(void, GetProgramiv, (unsigned, unsigned, int *))                                                                 \
    X(void, GetShaderInfoLog, (unsigned, int, int *, char *))                                                          \
    X(void, GetShaderiv, (unsigned, unsigned, int *))                                                                  \
    X(const char *, GetString, (unsigned))                                                                             \
    X(const char *, GetStringi, (unsigned, unsigned))                                                                  \
    X(int, GetUniformLocation, (unsigned, const char *))                                                               \
    X(void, LinkProgram, (unsigned))                                                                                   \
    X(void, ReadPixels, (int, int, int, int, unsigned, unsigned, void *))                                              \
    X(void, RenderbufferStorage, (unsigned, unsigned, int, int))                                                       \
    X(void, SamplerParameteri, (unsigned, unsigned, int))                                                              \
    X(void, Scissor, (int, int, int, int))                                                                             \
    X(void, ShaderSource, (unsigned, int, const char *const *, const int *))                                           \
    X(void, StencilFuncSeparate, (unsigned, unsigned, int, unsigned))                                                  \
    X(void, StencilMaskSeparate, (unsigned, unsigned))                                                                 \
    X(void, StencilOpSeparate, (unsigned, unsigned, unsigned, unsigned))                                               \
    X(void, TexImage2D, (unsigned, int, int, int, int, int, unsigned, unsigned, const void *))                         \
    X(void, TexParameteri, (unsigned, unsigned, int))                                                                  \
    X(void, TexSubImage2D, (unsigned, int, int, int, int, int, unsigned, unsigned, const void *))                      \
    X(void, Uniform1f, (int, float))                                                                                   \
    X(void, Uniform1i, (int, int))                                                                                     \
    X(void, Uniform2f, (int, float, float))                                                                            \
    X(void, Uniform4fv, (int, int, const float *))                                                                     \
    X(void, UniformMatrix4fv, (int, int, unsigned char, const float *))                                                \
    X(void, UseProgram, (unsigned))                                                                                    \
    X(void, VertexAttribPointer, (unsigned, int, unsigned, unsigned char, int, const void *))                          \
    X(void, Viewport, (int, int, int, int))

typedef struct gf_gl_api {
#define GF_GL_MEMBER(result, name, parameters) result(*name) parameters; /* NOLINT(bugprone-macro-parentheses) */
    GF_GL_FUNCTIONS(GF_GL_MEMBER)
#undef GF_GL_MEMBER
    void (*FramebufferParameteri)(unsigned, unsigned, int); /* NULL without GL_MESA_framebuffer_flip_y */
} gf_gl_api;

#endif
