#include "bgra.h"

#include "base/minmax.h"
#include "render/draw/list.h"
#include "render/gl/context.h"
#include "render/image/image.h"

enum { GL_BGRA = 0x80E1, MAX_TEXTURES = 4, INDICES_A_DRAW = 16 * 6 };

static const char vertex_shader[] = "#version 330\n"
                                    "layout(location = 0) in vec4 position; layout(location = 1) in vec2 texcoord;\n"
                                    "uniform mat4 matrix; out vec2 uv;\n"
                                    "void main() { gl_Position = matrix * position; uv = texcoord; }\n";
static const char fragment_shader[] = "#version 330\n"
                                      "uniform sampler2D picture; in vec2 uv; out vec4 color;\n"
                                      "void main() { color = texture(picture, uv); }\n";

typedef struct bgra {
    gf_gl_context context;
    gf_gl_api api;
    bench_frames frames;
    gf_draw_list *list;
    unsigned framebuffers[MAX_TEXTURES], targets[MAX_TEXTURES], textures[MAX_TEXTURES], buffers[3];
    const gf_image *images[MAX_TEXTURES]; /* that the textures hold */
    int matrix;
} bgra;

/* Red and blue change places on the way in, and back on the way out. */
static void define_texture(const gf_gl_api *api, int width, int height, const void *pixels)
{
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    api->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
}

static void add_shader(const gf_gl_api *api, unsigned program, unsigned kind, const char *text)
{
    unsigned shader = api->CreateShader(kind);
    api->ShaderSource(shader, 1, &text, NULL);
    api->CompileShader(shader);
    api->AttachShader(program, shader);
}

static void set_up(bgra *self)
{
    const gf_gl_api *api = &self->api;
    unsigned program = api->CreateProgram(), array;
    add_shader(api, program, GL_VERTEX_SHADER, vertex_shader);
    add_shader(api, program, GL_FRAGMENT_SHADER, fragment_shader);
    api->LinkProgram(program);
    api->UseProgram(program);
    self->matrix = api->GetUniformLocation(program, "matrix");
    api->GenVertexArrays(1, &array);
    api->BindVertexArray(array);
    api->GenBuffers(GF_COUNT(self->buffers), self->buffers);
    api->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, self->buffers[2]);
    api->GenTextures(MAX_TEXTURES, self->textures);
    api->GenTextures(MAX_TEXTURES, self->targets);
    api->GenFramebuffers(MAX_TEXTURES, self->framebuffers);
    api->Disable(GL_DITHER);
    for (size_t i = 0; i < gf_min_size(self->list->target_count, MAX_TEXTURES); i++) {
        api->BindTexture(GL_TEXTURE_2D, self->targets[i]);
        define_texture(api, self->list->targets[i].width, self->list->targets[i].height, NULL);
        api->BindFramebuffer(GL_FRAMEBUFFER, self->framebuffers[i]);
        api->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, self->targets[i], 0);
    }
}

static void bind_image(bgra *self, const gf_image *image)
{
    size_t i = 0;
    while (i < MAX_TEXTURES - 1 && self->images[i] && self->images[i] != image)
        i++;
    self->api.BindTexture(GL_TEXTURE_2D, self->textures[i]);
    if (self->images[i] != image)
        define_texture(&self->api, image->width, image->height, image->pixels);
    self->images[i] = image;
}

static void upload(const bgra *self, unsigned location, gf_attribute attribute, int floats, size_t count)
{
    size_t bytes = (count - 1) * attribute.stride + (size_t)floats * sizeof(float);
    self->api.BindBuffer(GL_ARRAY_BUFFER, self->buffers[location]);
    self->api.BufferData(GL_ARRAY_BUFFER, (ptrdiff_t)bytes, attribute.data, GL_STREAM_DRAW);
    self->api.VertexAttribPointer(location, floats, GL_FLOAT, false, (int)attribute.stride, NULL);
    self->api.EnableVertexAttribArray(location);
}

static void draw_one(bgra *self, const gf_draw_desc *draw)
{
    const gf_gl_api *api = &self->api;
    const size_t index_bytes = draw->index_type == GF_INDEX_U16 ? 2 : 4;
    if (draw->texture)
        bind_image(self, draw->texture);
    else
        api->BindTexture(GL_TEXTURE_2D, self->targets[draw->texture_target]);
    (draw->blend.destination == GF_BLEND_ZERO ? api->Disable : api->Enable)(GL_BLEND);
    api->BlendFuncSeparate(draw->blend.source, draw->blend.destination, draw->blend.source, draw->blend.destination);
    api->UniformMatrix4fv(self->matrix, 1, false, draw->matrix.m);
    upload(self, 0, draw->positions, draw->position_size, draw->vertex_count);
    upload(self, 1, draw->texcoords, 2, draw->vertex_count);
    api->BufferData(GL_ELEMENT_ARRAY_BUFFER, (ptrdiff_t)(draw->index_count * index_bytes), draw->indices,
                    GL_STREAM_DRAW);
    for (size_t first = 0; first < draw->index_count; first += INDICES_A_DRAW)
        api->DrawElements(GL_TRIANGLES, (int)gf_min_size(draw->index_count - first, INDICES_A_DRAW),
                          index_bytes == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                          (const void *)(first * index_bytes)); /* NOLINT(performance-no-int-to-ptr) */
}

static gf_status fill(void *context, int round, gf_error *error)
{
    bgra *self = context;
    return self->frames.fill(self->frames.context, round, self->list, error);
}

static gf_status draw(void *context, int round, gf_error *error)
{
    (void)round;
    bgra *self = context;
    const gf_gl_api *api = &self->api;
    if (self->list->target_count > MAX_TEXTURES)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the frame has too many targets for the BGRA peer");
    for (const gf_pass *pass = self->list->passes; pass < self->list->passes + self->list->pass_count; pass++) {
        const gf_viewport view = pass->desc.viewport;
        const gf_color color = pass->desc.clear_color;
        api->BindFramebuffer(GL_FRAMEBUFFER, self->framebuffers[pass->desc.target]);
        api->Viewport(view.x, view.y, view.width, view.height);
        api->ClearColor((float)color.b / 255, (float)color.g / 255, (float)color.r / 255, (float)color.a / 255);
        if (pass->desc.clear)
            api->Clear(GL_COLOR_BUFFER_BIT);
        for (size_t i = 0; i < pass->draw_count; i++)
            draw_one(self, &self->list->draws[pass->first_draw + i].desc);
    }
    api->Finish();
    return GF_OK;
}

static gf_status read_frame(void *context, gf_image *frame, gf_error *error)
{
    const bgra *self = context;
    for (int row = 0; row < frame->height; row++)
        self->api.ReadPixels(0, frame->height - 1 - row, frame->width, 1, GL_BGRA, GL_UNSIGNED_BYTE,
                             gf_image_at(frame, 0, row));
    return self->api.GetError() ? gf_fail(error, GF_ERROR_UNAVAILABLE, "GL could not draw to a BGRA target") : GF_OK;
}

gf_status bench_race_bgra(bench *run, const char *name, double target, bench_frames frames, gf_error *error)
{
    if (!bench_wants(run, name))
        return GF_OK;
    bgra self = {.frames = frames};
    GF_TRY(gf_gl_context_open(&self.context, &self.api, error));
    gf_status status = strstr(self.api.GetString(GL_RENDERER), "llvmpipe")
                           ? gf_draw_list_create(&self.list, error)
                           : gf_fail(error, GF_ERROR_UNAVAILABLE, "the peer must be llvmpipe, but GL here is not");
    if (status == GF_OK)
        status = fill(&self, 0, error);
    if (status == GF_OK) {
        set_up(&self);
        status = bench_race_peer(run, name, target, frames,
                                 (bench_peer){"llvmpipe, BGRA", {draw, &self, fill}, read_frame}, error);
    }
    gf_draw_list_destroy(self.list);
    self.context.provider->make_current(&self.context, false);
    gf_gl_context_close(&self.context);
    return status;
}
