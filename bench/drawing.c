#include "drawing.h"

#include "render/image/image.h"
#include "render/renderer.h"

#include <goldframe/verify.h>

#include <stdio.h>
#include <stdlib.h>

gf_status bench_painter_open(bench_painter *painter, const bench *run, bench_frames frames, int threads,
                             gf_error *error)
{
    gf_renderer_desc desc = gf_renderer_defaults();
    desc.backend = threads == BENCH_LLVMPIPE ? GF_BACKEND_GL : GF_BACKEND_CPU;
    desc.isa = run->isa;
    desc.threads = threads;
    *painter = (bench_painter){.frames = frames};
    GF_TRY(gf_renderer_create(&desc, &painter->renderer, error));
    GF_TRY(gf_draw_list_create(&painter->list, error));
    GF_TRY(frames.fill(frames.context, 0, painter->list, error));
    gf_gl *gl = gf_renderer_gl(painter->renderer);
    if (!gl)
        return gf_image_create(gf_draw_list_width(painter->list), gf_draw_list_height(painter->list), &painter->frame,
                               error);
    if (!strstr(gf_gl_name(gl), "llvmpipe"))
        return gf_fail(error, GF_ERROR_UNAVAILABLE, "the peer must be llvmpipe, but GL here is %s", gf_gl_name(gl));
    gf_gl_set_static(gl, frames.vertices_move ? GF_GL_STATIC_BUT_POSITIONS : GF_GL_STATIC_EVERYTHING);
    return GF_OK;
}

void bench_painter_close(bench_painter *painter)
{
    gf_renderer_destroy(painter->renderer);
    gf_draw_list_destroy(painter->list);
    gf_image_destroy(painter->frame);
}

static gf_status fill(void *context, int round, gf_error *error)
{
    bench_painter *painter = context;
    return painter->frames.fill(painter->frames.context, round, painter->list, error);
}

static gf_status draw(void *context, int round, gf_error *error)
{
    (void)round;
    bench_painter *painter = context;
    gf_gl *gl = gf_renderer_gl(painter->renderer);
    return gl ? gf_gl_draw(gl, painter->list, NULL, error)
              : gf_renderer_draw(painter->renderer, painter->list, painter->frame, error);
}

bench_side bench_painter_side(bench_painter *painter)
{
    return (bench_side){.work = draw, .context = painter, .prepare = fill};
}

/* A race says nothing unless both sides draw the same thing: the peer's last frame must pass the verifier. */
static gf_status judge_peer(const bench_painter *peer, gf_image *frame, gf_error *error)
{
    gf_verifier *verifier;
    GF_TRY(gf_renderer_draw(peer->renderer, peer->list, frame, error));
    GF_TRY(gf_verifier_create(NULL, &verifier, error));
    gf_status status = gf_verifier_judge(verifier, peer->list, frame, NULL, error);
    gf_verifier_destroy(verifier);
    return status;
}

gf_status bench_name_llvmpipe(gf_error *error)
{
    gf_renderer_desc desc = gf_renderer_defaults();
    desc.backend = GF_BACKEND_GL;
    gf_renderer *renderer;
    GF_TRY(gf_renderer_create(&desc, &renderer, error));
    printf("GL is %s.\n", gf_renderer_name(renderer));
    gf_renderer_destroy(renderer);
    return GF_OK;
}

gf_status bench_against_llvmpipe(const bench *run, bench_frames frames, double seconds, bench_result *out,
                                 gf_error *error)
{
    bench_painter ours = {0}, peer = {0};
    bench_row race = {
        .ours = bench_painter_side(&ours), .peer = bench_painter_side(&peer), .turn = BENCH_FRAMES_A_TURN};
    gf_status status = bench_painter_open(&ours, run, frames, 1, error);
    if (status == GF_OK)
        status = bench_painter_open(&peer, run, frames, BENCH_LLVMPIPE, error);
    if (status == GF_OK)
        status = bench_measure(&race, seconds, out, error);
    if (status == GF_OK && seconds > 0)
        status = judge_peer(&peer, ours.frame, error);
    bench_painter_close(&ours);
    bench_painter_close(&peer);
    return status;
}

gf_status bench_race_llvmpipe(bench *run, const char *name, double target, double narrow_target, bench_frames frames,
                              gf_error *error)
{
    bench_row row = {.name = name,
                     .peer_name = "llvmpipe",
                     .target = run->isa == GF_ISA_AVX512 ? target : narrow_target,
                     .whole_target = true};
    bench_result result;
    GF_TRY(bench_against_llvmpipe(run, frames, run->seconds, &result, error));
    bench_print(run, &row, result);
    return GF_OK;
}

static gf_status compare_with_peer(const gf_image *ours, bench_peer peer, gf_error *error)
{
    gf_image *theirs;
    GF_TRY(gf_image_create(ours->width, ours->height, &theirs, error));
    gf_status status = peer.read(peer.side.context, theirs, error);
    size_t levels = 0;
    for (size_t i = 0; i < gf_image_bytes(ours); i++)
        levels += (size_t)abs(ours->pixels[i] - theirs->pixels[i]);
    gf_image_destroy(theirs);
    if (status == GF_OK && levels > gf_image_bytes(ours))
        return gf_fail(error, GF_ERROR_UNAVAILABLE, "%s did not draw the same picture", peer.name);
    return status;
}

gf_status bench_race_peer(bench *run, const char *name, double target, bench_frames frames, bench_peer peer,
                          gf_error *error)
{
    bench_painter ours;
    bench_result result;
    const bench_row row = {.name = name,
                           .peer_name = peer.name,
                           .ours = bench_painter_side(&ours),
                           .peer = peer.side,
                           .target = target,
                           .whole_target = true,
                           .turn = BENCH_FRAMES_A_TURN};
    gf_status status = bench_painter_open(&ours, run, frames, 1, error);
    if (status == GF_OK)
        status = bench_measure(&row, run->seconds, &result, error);
    if (status == GF_OK)
        status = compare_with_peer(ours.frame, peer, error);
    if (status == GF_OK)
        bench_print(run, &row, result);
    bench_painter_close(&ours);
    return status;
}
