/* From a function's name to its meaning. */
#include "game/state/calls/calls.h"

#include <fnmatch.h>
#include <stdio.h>

/* These change no pixel, or only do so under a capability or with an object that is refused at the draw. */
/* clang-format off */
static const char *const harmless[] = {
    "glX*", "egl*", "glGet*", "glIs*", "glAre*", "glCheck*", "glGen*", "glDelete*", "glValidate*", "glInvalidate*",
    "glDiscardFramebuffer", "glFlush*", "glFinish*", "glHint", "gl*Sync", "gl*Fence", "glEndQuery", "glQueryCounter",
    "glDebugMessage*", "glStringMarker", "glInsertEventMarker", "glFrameTerminator", "glObjectPtrLabel",
    "glReleaseShaderCompiler", "glMaxShaderCompilerThreads", "glProgramParameteri", "glPrioritizeTextures",
    "gl*Barrier", "glLockArrays", "glUnlockArrays", "glSample[CM]*", "glMinSampleShading",
    "glLogicOp",
    "glLineStipple", "glPolygonStipple", "glIndex*", "glClearIndex", "glClearAccum", "glDepthBounds",
    "glTex*Image1D", "glTexStorage1D", "glCompressedTex*Image1D", "glCopyTex*Image1D", "glTexImage?DMultisample",
    "glTexStorage?DMultisample", "glTexBuffer*",
    "glTransformFeedbackVaryings", "glEndTransformFeedback", "glRasterPos*", "glWindowPos*", "glPixelZoom",
};

/* The first that matches counts. */
static const struct {
    const char *pattern;
    gf_listing listing;
} listings[] = {
    {"glDrawArrays*", GF_LISTING_WITH_ARRAYS}, {"glDraw*Elements*", GF_LISTING_WITH_ARRAYS},
    {"glMultiDraw*", GF_LISTING_WITH_ARRAYS}, {"glCopyTex*", GF_LISTING_KEPT},
    {"gl*Tex*Image[23]D", GF_LISTING_REFUSED},
};

/* GL does these at once, even while a display list is being made. It keeps all others. */
static const char *const unlisted[] = {
    "glNewList", "glEndList", "glGe[nt]*", "glRead*Pixels", "glDelete*", "glCreate*", "gl*Client*", "gl*Pointer",
    "glInterleavedArrays", "gl*VertexAttribArray", "glBindVertexArray", "glPixelStore?", "glBindBuffer*", "glBuffer*",
    "gl*[Mm]apBuffer*", "glCopyBufferSubData", "glBind[FR][re]*buffer", "glFramebuffer*", "glRenderbuffer*",
    "glTexStorage*", "gl??tach*", "glCompileShader", "glLinkProgram", "glShader*", "glProgramBinary", "glBind*Location*",
    "gl*Label*", "gl*Group*",
};

/* Beside a vertex's attributes. */
static const char *const taken_in_begin[] = {"glEnd", "glEndList", "glMaterial*", "glCallList*", "glEdgeFlag*"};
/* clang-format on */

static bool matches_any(const char *name, const char *const *patterns, size_t count)
{
    while (count > 0 && fnmatch(patterns[count - 1], name, 0) != 0)
        count--;
    return count > 0;
}

static gf_listing listing_of(const char *name)
{
    if (matches_any(name, unlisted, GF_COUNT(unlisted)))
        return GF_LISTING_NONE;
    for (size_t i = 0; i < GF_COUNT(listings); i++)
        if (fnmatch(listings[i].pattern, name, 0) == 0)
            return listings[i].listing;
    return GF_LISTING_KEPT;
}

static const char *const suffixes[] = {"ARB", "EXT", "OES", "KHR", "APPLE", "ANGLE", "NV", "MESA", "GREMEDY"};

GF_HANDLER(unknown)
{
    return gf_refuse_later(machine, call->function->name, error);
}

static bool find_in(const gf_function_row *row, const char *name, gf_function *out)
{
    while (row->name && strcmp(row->name, name) != 0)
        row++;
    out->handler = row->handler;
    out->variant = row->variant;
    return row->name;
}

gf_function gf_function_find(const char *name)
{
    static const gf_function_row *const tables[] = {
        gf_setting_functions, gf_matrix_functions,      gf_buffer_functions, gf_array_functions,   gf_texture_functions,
        gf_upload_functions,  gf_framebuffer_functions, gf_copy_functions,   gf_program_functions, gf_draw_functions,
        gf_label_functions,   gf_fixed_functions,       gf_stack_functions,  gf_list_functions};
    char plain[128];
    (void)snprintf(plain, sizeof plain, "%s", name);
    for (size_t i = 0, length = strlen(plain); i < GF_COUNT(suffixes); i++)
        if (length > strlen(suffixes[i]) && strcmp(plain + length - strlen(suffixes[i]), suffixes[i]) == 0)
            plain[length - strlen(suffixes[i])] = '\0';

    gf_function function = {.name = name};
    function.ends_frame = find_in(gf_swap_functions, plain, &function);
    function.needs_no_context = function.ends_frame || find_in(gf_window_functions, plain, &function);
    if (function.needs_no_context)
        return function;
    function.draws = find_in(gf_draw_functions, plain, &function);
    function.listing = listing_of(plain);
    function.clears = strcmp(plain, "glClear") == 0 || strstr(plain, "glClearBuffer");
    function.blits = strcmp(plain, "glBlitFramebuffer") == 0;
    if (gf_find_attribute_function(plain, &function))
        return function;
    function.is_rejected_in_begin = !matches_any(plain, taken_in_begin, GF_COUNT(taken_in_begin));
    for (size_t i = 0; i < GF_COUNT(tables); i++)
        if (find_in(tables[i], plain, &function))
            return function;
    if (gf_find_uniform_function(plain, &function))
        return function;
    /* These would pass for harmless, though they fill a texture, a window or a display list. */
    bool has_pixels = strstr(plain, "BindTexImage") || strstr(plain, "CopySubBuffer") || strstr(plain, "Mipmap") ||
                      strstr(plain, "UseXFont");
    if (!has_pixels && matches_any(plain, harmless, GF_COUNT(harmless)))
        return function;
    /* With no context too, so that a trace of another window system or API is not taken for an empty one. */
    return (gf_function){.name = name, .handler = unknown, .needs_no_context = true};
}
