/* The driver as a traced game sees it. It draws nothing, and its name, extensions and limits are the same whichever
 * version and driver of Mesa stands behind it. */
#include "game/record/preload/preload.h"

#include <GL/gl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* Those that goldframe draws, or that engines will not start without. Both llvmpipe and softpipe have them. */
static const char offered[] =
    " GL_ARB_ES2_compatibility GL_ARB_copy_buffer GL_ARB_debug_output GL_ARB_depth_texture GL_ARB_draw_buffers"
    " GL_ARB_draw_elements_base_vertex GL_ARB_draw_instanced GL_ARB_explicit_attrib_location GL_ARB_fragment_shader"
    " GL_ARB_framebuffer_object GL_ARB_half_float_vertex GL_ARB_instanced_arrays GL_ARB_map_buffer_range"
    " GL_ARB_multisample GL_ARB_point_parameters GL_ARB_texture_env_add GL_ARB_texture_env_combine"
    " GL_ARB_multitexture GL_ARB_pixel_buffer_object GL_ARB_point_sprite GL_ARB_sampler_objects GL_ARB_shader_objects"
    " GL_ARB_shader_texture_lod GL_ARB_shading_language_100 GL_ARB_sync GL_ARB_texture_border_clamp"
    " GL_ARB_texture_compression GL_ARB_texture_cube_map GL_ARB_texture_mirrored_repeat"
    " GL_ARB_texture_non_power_of_two GL_ARB_texture_rg GL_ARB_texture_storage GL_ARB_texture_swizzle"
    " GL_ARB_uniform_buffer_object GL_ARB_vertex_array_object GL_ARB_vertex_buffer_object GL_ARB_vertex_shader"
    " GL_EXT_bgra GL_EXT_blend_color GL_EXT_blend_equation_separate GL_EXT_blend_func_separate GL_EXT_blend_minmax"
    " GL_EXT_blend_subtract GL_EXT_frag_depth GL_EXT_framebuffer_blit GL_EXT_framebuffer_multisample"
    " GL_EXT_framebuffer_object GL_EXT_map_buffer_range GL_EXT_packed_depth_stencil GL_EXT_packed_pixels"
    " GL_EXT_stencil_wrap GL_EXT_texture_compression_dxt1 GL_EXT_texture_compression_s3tc GL_EXT_texture_edge_clamp"
    " GL_EXT_texture_format_BGRA8888 GL_EXT_texture_rg GL_EXT_texture_swizzle GL_EXT_unpack_subimage GL_KHR_debug"
    " GL_OES_compressed_ETC1_RGB8_texture GL_OES_depth24 GL_OES_depth_texture GL_OES_element_index_uint"
    " GL_OES_fbo_render_mipmap GL_OES_mapbuffer GL_OES_packed_depth_stencil GL_OES_rgb8_rgba8"
    " GL_OES_standard_derivatives GL_OES_stencil8 GL_OES_surfaceless_context GL_OES_texture_npot"
    " GL_OES_vertex_array_object ";

enum { ETC1_RGB8 = 0x8D64 }; /* only GL ES's headers have it */

static const struct {
    GLenum name;
    GLint most;
} limits[] = {
    {GL_MAX_TEXTURE_SIZE, 16384},
    {GL_MAX_RENDERBUFFER_SIZE, 16384},
    {GL_MAX_CUBE_MAP_TEXTURE_SIZE, 4096},
    {GL_MAX_3D_TEXTURE_SIZE, 256},
    {GL_MAX_ARRAY_TEXTURE_LAYERS, 256},
    {GL_MAX_SAMPLES, 0},
    {GL_SAMPLES, 0},
    {GL_SAMPLE_BUFFERS, 0},
    {GL_MAX_TEXTURE_IMAGE_UNITS, 16},
    {GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS, 16},
    {GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, 32},
    {GL_MAX_UNIFORM_BLOCK_SIZE, 65536},
    {GL_MAX_VERTEX_UNIFORM_COMPONENTS, 4096},
    {GL_MAX_FRAGMENT_UNIFORM_COMPONENTS, 4096},
    {GL_MAX_VERTEX_UNIFORM_VECTORS, 1024},
    {GL_MAX_FRAGMENT_UNIFORM_VECTORS, 1024},
    {GL_NUM_PROGRAM_BINARY_FORMATS, 0},
};

static const char *(*_Atomic real_string)(GLenum);
static const char *(*_Atomic real_indexed_string)(GLenum, GLuint);
static void (*_Atomic real_integers)(GLenum, GLint *);
static void (*_Atomic real_use_program)(GLuint);
static _Atomic PFNGLCOMPRESSEDTEXIMAGE2DPROC real_upload_compressed;
static _Atomic PFNGLUNIFORMBLOCKBINDINGPROC real_bind_block;
static void (*_Atomic real_flush)(void), (*_Atomic real_finish)(void);

/* Those that a kind of context has. A game may keep the strings, so none is ever freed. */
typedef struct extensions {
    char version[64];
    char text[sizeof offered], names[sizeof offered];
    const char *items[128];
    GLint count;
    struct extensions *next;
} extensions;

static bool driver_has(const char *version, const char *name)
{
    size_t length = strlen(name);
    if (!strstr(version, "Core")) {
        const char *all = real_string(GL_EXTENSIONS);
        for (const char *at = all; at && (at = strstr(at, name)); at += length)
            if (at[length] == ' ' || !at[length])
                return true;
        return false;
    }
    GLint count = 0;
    real_integers(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++)
        if (strcmp(real_indexed_string(GL_EXTENSIONS, (GLuint)i), name) == 0)
            return true;
    return false;
}

static extensions *list_extensions(const char *version)
{
    extensions *list = calloc(1, sizeof *list);
    if (!list)
        abort();
    snprintf(list->version, sizeof list->version, "%s", version);
    memcpy(list->names, offered, sizeof offered);
    char *rest, *end = list->text;
    for (char *name = strtok_r(list->names, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
        if (driver_has(version, name)) {
            list->items[list->count++] = name;
            end = stpcpy(stpcpy(end, name), " ");
        }
    }
    return list;
}

/* NULL if no context is current. */
static const extensions *current_extensions(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static extensions *known;
    if (!real_string)
        real_string = driver_function("glGetString");
    if (!real_indexed_string)
        real_indexed_string = driver_function("glGetStringi");
    if (!real_integers)
        real_integers = driver_function("glGetIntegerv");
    const char *whole = real_string(GL_VERSION), *mesa = whole ? strstr(whole, "Mesa") : NULL;
    if (!whole)
        return NULL;
    char version[sizeof known->version];
    snprintf(version, sizeof version, "%.*sgoldframe", (int)(mesa ? (size_t)(mesa - whole) : strlen(whole)), whole);
    pthread_mutex_lock(&lock);
    extensions *list = known;
    while (list && strcmp(list->version, version) != 0)
        list = list->next;
    if (!list) {
        list = list_extensions(version);
        list->next = known;
        known = list;
    }
    pthread_mutex_unlock(&lock);
    return list;
}

static const char *get_string(GLenum name)
{
    const extensions *list = current_extensions();
    const char *real = real_string(name);
    if (!real || !list)
        return real;
    return name == GL_EXTENSIONS                      ? list->text
           : name == GL_VERSION                       ? list->version
           : name == GL_VENDOR || name == GL_RENDERER ? "goldframe"
                                                      : real;
}

static const char *get_indexed_string(GLenum name, GLuint index)
{
    const extensions *list = current_extensions();
    if (name != GL_EXTENSIONS || !list)
        return real_indexed_string(name, index);
    return index < (GLuint)list->count ? list->items[index] : NULL;
}

/* Gives their number. An engine that finds no ETC2 or ASTC here decodes such pictures by itself. */
static GLint list_compressed_formats(GLint *out)
{
    GLint count = 0, kept = 0;
    real_integers(GL_NUM_COMPRESSED_TEXTURE_FORMATS, &count);
    GLint *all = calloc((size_t)count + 1, sizeof *all);
    if (!all)
        abort();
    real_integers(GL_COMPRESSED_TEXTURE_FORMATS, all);
    for (GLint i = 0; i < count; i++) {
        bool is_s3tc = all[i] >= GL_COMPRESSED_RGB_S3TC_DXT1_EXT && all[i] <= GL_COMPRESSED_RGBA_S3TC_DXT5_EXT;
        if (is_s3tc || all[i] == ETC1_RGB8)
            all[kept++] = all[i];
    }
    if (out)
        memcpy(out, all, (size_t)kept * sizeof *out);
    free(all);
    return kept;
}

/* Mesa takes ASTC though it is not offered. Axmol tries it, and unless that is an error, reads the texture back. */
static void upload_compressed(GLenum target, GLint level, GLenum format, GLsizei width, GLsizei height, GLint border,
                              GLsizei size, const void *data)
{
    bool is_astc = format >= GL_COMPRESSED_RGBA_ASTC_4x4_KHR && format <= GL_COMPRESSED_SRGB8_ALPHA8_ASTC_12x12_KHR;
    real_upload_compressed(target, level, is_astc ? GL_NONE : format, width, height, border, size, data);
}

static void get_integers(GLenum name, GLint *out)
{
    if (name == GL_COMPRESSED_TEXTURE_FORMATS) {
        list_compressed_formats(out);
        return;
    }
    real_integers(name, out);
    const extensions *list = name == GL_NUM_EXTENSIONS ? current_extensions() : NULL;
    if (list)
        *out = list->count;
    if (name == GL_NUM_COMPRESSED_TEXTURE_FORMATS)
        *out = list_compressed_formats(NULL);
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        if (limits[i].name == name && *out > limits[i].most)
            *out = limits[i].most;
}

/* goldframe's compiler lets through some of what GLSL forbids. A game may never ask whether its program linked, so if
 * it did not, that is asked again through the tracer. */
static void use_program(GLuint program)
{
    typedef void query(GLuint, GLenum, GLint *);
    static query *_Atomic ask;
    if (!ask)
        ask = driver_function("glGetProgramiv");
    GLint is_linked = GL_TRUE;
    if (program)
        ask(program, GL_LINK_STATUS, &is_linked);
    query *traced = is_linked ? NULL : real_dlsym(RTLD_DEFAULT, "glGetProgramiv");
    if (traced)
        traced(program, GL_LINK_STATUS, &is_linked);
    real_use_program(program);
}

/* Axmol binds each block by its number alone, so its name is asked for through the tracer. */
static void bind_block(GLuint program, GLuint block, GLuint binding)
{
    char name[1025] = ""; /* the longest that GLSL allows */
    static _Atomic PFNGLGETACTIVEUNIFORMBLOCKNAMEPROC traced;
    if (!traced)
        traced = real_dlsym(RTLD_DEFAULT, "glGetActiveUniformBlockName");
    if (traced)
        traced(program, block, sizeof name, NULL, name);
    real_bind_block(program, block, binding);
}

static atomic_bool has_described_window, has_swapped;

void forget_window(void)
{
    has_described_window = false;
    has_swapped = true;
}

/* A game with a single buffer shows each picture so, and would otherwise be waited for until the time is up. */
static void count_flush(void)
{
    enum { MOST_FLUSHES = 100 };
    static atomic_int flushes;
    surface window;
    const extensions *list = has_swapped || !has_described_window ? NULL : current_extensions();
    GLint buffer = GL_BACK;
    if (list && !strstr(list->version, "ES"))
        real_integers(GL_DRAW_BUFFER, &buffer);
    if ((buffer == GL_FRONT || buffer == GL_FRONT_LEFT) && ++flushes % MOST_FLUSHES == 0 &&
        find_current_surface(&window) && !is_hidden(&window))
        give_up("it draws into a single buffer and never swaps, so it has no frames; give its window two buffers");
}

static void flush(void)
{
    count_flush();
    real_flush();
}

static void finish(void)
{
    count_flush();
    real_finish();
}

/* No call says whether the window has depth, stencil and alpha, so each frame asks the tracer for what it lacks. */
static void draw_nothing(void)
{
    typedef void query(GLenum, GLenum, GLenum, GLint *);
    static const char name[] = "glGetFramebufferAttachmentParameteriv";
    static query *_Atomic ask;
    const extensions *list = has_described_window ? NULL : current_extensions();
    GLint answer = 1;
    if (list && !strstr(list->version, "ES-C")) /* ES 1 has no framebuffers */
        real_integers(GL_DRAW_FRAMEBUFFER_BINDING, &answer);
    if (answer)
        return;
    has_described_window = true;
    if (!ask)
        ask = driver_function(name);
    const GLenum questions[][2] = {
        {GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE},
        {GL_STENCIL, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE},
        {strstr(list->version, "ES") ? GL_BACK : GL_FRONT_LEFT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE},
        {strstr(list->version, "ES") ? GL_BACK : GL_FRONT_LEFT, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE}};
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
        /* With no window, the question of its alpha would be an error. */
        if (questions[i][1] == GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE && !answer)
            return;
        ask(GL_DRAW_FRAMEBUFFER, questions[i][0], questions[i][1], &answer);
        query *traced = answer ? NULL : real_dlsym(RTLD_DEFAULT, name);
        if (traced)
            traced(GL_DRAW_FRAMEBUFFER, questions[i][0], questions[i][1], &answer);
    }
}

/* Without its vertices, neither glBegin nor a display list draws. GL takes no questions between them. */
static void drop_vertex(void)
{
}

void *pinned_function(const char *name, void *real)
{
    static const char *const drawing[] = {"glDrawArrays",  "glDrawElements",    "glDrawRangeElements", "glMultiDraw",
                                          "glClearBuffer", "glBlitFramebuffer", "glCopyTexSubImage",   "glRect"};
    static const struct {
        const char *name;
        void *_Atomic *real;
        void *ours;
    } wrapped[] = {{"glGetString", (void *)&real_string, get_string},
                   {"glGetStringi", (void *)&real_indexed_string, get_indexed_string},
                   {"glGetIntegerv", (void *)&real_integers, get_integers},
                   {"glUseProgram", (void *)&real_use_program, use_program},
                   {"glCompressedTexImage2D", (void *)&real_upload_compressed, upload_compressed},
                   {"glUniformBlockBinding", (void *)&real_bind_block, bind_block},
                   {"glFlush", (void *)&real_flush, flush},
                   {"glFinish", (void *)&real_finish, finish}};
    if (!real)
        return NULL;
    for (size_t i = 0; i < sizeof wrapped / sizeof *wrapped; i++) {
        if (strcmp(name, wrapped[i].name) == 0) {
            *wrapped[i].real = real;
            return wrapped[i].ours;
        }
    }
    for (size_t i = 0; i < sizeof drawing / sizeof *drawing; i++)
        if (strncmp(name, drawing[i], strlen(drawing[i])) == 0)
            return draw_nothing;
    if (strncmp(name, "glVertex", 8) == 0 && name[8] >= '2' && name[8] <= '4')
        return drop_vertex;
    if (strcmp(name, "glClear") == 0)
        return draw_nothing;
    return real;
}
