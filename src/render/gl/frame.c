/* Walks a draw list: targets, passes, and the state of each draw. */
#include "render/draw/state.h"
#include "render/gl/device.h"
#include "render/image/image.h"

static void enable(const gf_gl_api *api, unsigned capability, bool on)
{
    (on ? api->Enable : api->Disable)(capability);
}

static void set_color(void (*set)(float, float, float, float), gf_color color)
{
    set((float)color.r / 255, (float)color.g / 255, (float)color.b / 255, (float)color.a / 255);
}

static gf_status add_targets(gf_gl *gl, size_t count, gf_error *error)
{
    const gf_gl_api *api = &gl->api;
    if (!GF_RESERVE(gl->targets, gl->target_capacity, count))
        return gf_fail_memory(error);
    for (; gl->target_count < count; gl->target_count++) {
        gf_gl_target *target = &gl->targets[gl->target_count];
        *target = (gf_gl_target){0};
        api->GenFramebuffers(1, &target->framebuffer);
        api->GenTextures(1, &target->texture);
        api->GenRenderbuffers(1, &target->depth_buffer);
        /* Mesa rasterizes a window top row first, which rounds differently. This makes the frame such a window. */
        if (gl->target_count == GF_TARGET_FRAME && api->FramebufferParameteri) {
            api->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
            api->FramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, true);
        }
    }
    return GF_OK;
}

static gf_status shape_target(gf_gl *gl, gf_gl_target *target, gf_target_size size, gf_error *error)
{
    const gf_gl_api *api = &gl->api;
    if (target->size.width == size.width && target->size.height == size.height &&
        target->has_depth == target->needs_depth && target->has_stencil == target->needs_stencil)
        return GF_OK;
    GF_TRY(gf_gl_check_size(gl, size.width, size.height, error));
    target->size = (gf_target_size){0, 0};
    api->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    api->BindTexture(GL_TEXTURE_2D, target->texture);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR); /* or room is made for mipmaps */
    api->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.width, size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    api->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->texture, 0);
    if (target->needs_depth) {
        api->BindRenderbuffer(GL_RENDERBUFFER, target->depth_buffer);
        api->RenderbufferStorage(GL_RENDERBUFFER, target->needs_stencil ? GL_DEPTH24_STENCIL8 : GL_DEPTH_COMPONENT24,
                                 size.width, size.height);
    }
    api->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                 target->needs_depth ? target->depth_buffer : 0);
    api->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                                 target->needs_stencil ? target->depth_buffer : 0);
    if (api->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return gf_fail(error, GF_ERROR_UNAVAILABLE, "GL cannot make a %dx%d framebuffer", size.width, size.height);
    target->size = size;
    target->has_depth = target->needs_depth;
    target->has_stencil = target->needs_stencil;
    return GF_OK;
}

/* A target gets depth and stencil, and pays for clearing them, only if some draw tests them there. */
static gf_status prepare_targets(gf_gl *gl, const gf_draw_list *list, gf_error *error)
{
    GF_TRY(add_targets(gl, list->target_count, error));
    for (size_t i = 0; i < list->target_count; i++)
        gl->targets[i].needs_depth = gl->targets[i].needs_stencil = gl->targets[i].cleared = false;
    for (size_t p = 0; p < list->pass_count; p++) {
        const gf_pass *pass = &list->passes[p];
        for (size_t i = 0; pass->desc.has_depth && i < pass->draw_count; i++) {
            const gf_draw_desc *draw = &list->draws[pass->first_draw + i].desc;
            gl->targets[pass->desc.target].needs_depth |= draw->depth_test != GF_DEPTH_OFF || draw->stencil_test;
            gl->targets[pass->desc.target].needs_stencil |= draw->stencil_test;
        }
    }
    for (size_t i = 0; i < list->target_count; i++)
        GF_TRY(shape_target(gl, &gl->targets[i], list->targets[i], error));
    return GF_OK;
}

static void clear_target(const gf_gl_api *api, gf_gl_target *target, gf_color color)
{
    api->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    api->Disable(GL_SCISSOR_TEST);
    api->ColorMask(true, true, true, true);
    api->DepthMask(true);
    api->StencilMaskSeparate(GL_FRONT_AND_BACK, 255);
    set_color(api->ClearColor, color);
    api->Clear(GL_COLOR_BUFFER_BIT | (target->has_depth ? GL_DEPTH_BUFFER_BIT : 0) |
               (target->has_stencil ? GL_STENCIL_BUFFER_BIT : 0));
    target->cleared = true;
}

/* Until something clears it, a target must be transparent black. */
static void bind_target(const gf_gl_api *api, gf_gl_target *target)
{
    if (!target->cleared)
        clear_target(api, target, (gf_color){0, 0, 0, 0});
    api->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
}

static void set_blend(const gf_gl_api *api, const gf_fixed_state *state)
{
    const gf_blend_func color = state->color_blend, alpha = state->alpha_blend;
    const gf_blend_func none = gf_fixed_state_defaults().color_blend;
    enable(api, GL_BLEND, !gf_blend_funcs_equal(color, none) || !gf_blend_funcs_equal(alpha, none));
    api->BlendFuncSeparate(color.source, color.destination, alpha.source, alpha.destination);
    api->BlendEquationSeparate(color.equation, alpha.equation);
    set_color(api->BlendColor, state->blend_color);
    unsigned masked = state->masked_channels;
    api->ColorMask(!(masked & GF_CHANNEL_RED), !(masked & GF_CHANNEL_GREEN), !(masked & GF_CHANNEL_BLUE),
                   !(masked & GF_CHANNEL_ALPHA));
}

static void set_tests(const gf_gl_api *api, const gf_fixed_state *state)
{
    enable(api, GL_SCISSOR_TEST, state->scissor_test);
    if (state->scissor_test)
        api->Scissor(state->scissor.x, state->scissor.y, state->scissor.width, state->scissor.height);
    enable(api, GL_STENCIL_TEST, state->stencil_test);
    for (unsigned side = GL_FRONT; state->stencil_test && side <= GL_BACK; side++) {
        const gf_stencil *face = &state->stencil[side == GL_BACK];
        api->StencilFuncSeparate(side, face->func, face->reference, face->read_mask);
        api->StencilOpSeparate(side, face->fail, face->depth_fail, face->pass);
        api->StencilMaskSeparate(side, face->write_mask);
    }
    enable(api, GL_DEPTH_TEST, state->depth_test);
    api->DepthFunc(state->depth_func);
    api->DepthMask(state->depth_write);
}

static void set_state(const gf_gl_api *api, const gf_pass_desc *pass, const gf_draw_desc *draw)
{
    gf_fixed_state state = gf_fixed_state_of(pass, draw);
    set_blend(api, &state);
    set_tests(api, &state);
    enable(api, GL_CULL_FACE, draw->cull != GF_CULL_NONE);
    api->CullFace(draw->cull == GF_CULL_FRONT ? GL_FRONT : GL_BACK);
}

static gf_status run_draw(gf_gl *gl, const gf_pass_desc *pass, const gf_draw *draw, size_t number, gf_error *error)
{
    const gf_draw_desc *desc = &draw->desc;
    if (desc->index_count == 0)
        return GF_OK;
    if (desc->texture_target && !gl->targets[desc->texture_target].cleared) {
        bind_target(&gl->api, &gl->targets[desc->texture_target]);
        bind_target(&gl->api, &gl->targets[pass->target]);
    }
    set_state(&gl->api, pass, desc);
    GF_TRY(gf_gl_use_program(gl, draw, error));
    if (gf_draw_is_textured(desc))
        GF_TRY(gf_gl_bind_texture(gl, desc, error));
    if (gf_gl_skins(gl, draw))
        GF_TRY(gf_gl_bind_skin(gl, draw, error));
    return gf_gl_draw_mesh(gl, draw, number, error);
}

static gf_status run_passes(gf_gl *gl, const gf_draw_list *list, gf_error *error)
{
    const gf_gl_api *api = &gl->api;
    GF_TRY(prepare_targets(gl, list, error));
    for (size_t p = 0; p < list->pass_count; p++) {
        const gf_pass *pass = &list->passes[p];
        gf_gl_target *target = &gl->targets[pass->desc.target];
        gf_viewport view = pass->desc.viewport;
        if (pass->desc.clear)
            clear_target(api, target, pass->desc.clear_color);
        bind_target(api, target);
        api->Viewport(view.x, view.y, view.width, view.height);
        for (size_t i = pass->first_draw; i < pass->first_draw + pass->draw_count; i++)
            GF_TRY(run_draw(gl, &pass->desc, &list->draws[i], i, error));
    }
    bind_target(api, &gl->targets[GF_TARGET_FRAME]);
    return GF_OK;
}

gf_status gf_gl_draw_frame(gf_gl *gl, const gf_draw_list *list, gf_image *frame, gf_error *error)
{
    const gf_gl_api *api = &gl->api;
    gf_buffer_free(&gl->scratch);
    gf_status status = run_passes(gl, list, error);
    if (status == GF_OK && frame) {
        api->ReadPixels(0, 0, frame->width, frame->height, GL_RGBA, GL_UNSIGNED_BYTE, frame->pixels);
        gf_image_flip_rows(frame);
    }
    api->Finish();
    gf_gl_drop_unused_textures(gl);
    unsigned complaint = api->GetError();
    if (status != GF_OK || !complaint)
        return status;
    if (complaint == GL_OUT_OF_MEMORY)
        return gf_fail(error, GF_ERROR_MEMORY, "GL ran out of memory");
    return gf_fail(error, GF_ERROR_UNAVAILABLE, "GL refused the frame, with the error 0x%04x", complaint);
}
