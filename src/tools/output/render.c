#include "tools/output/render.h"

#include "tools/output/overlay.h"
#include "tools/output/terminal.h"

typedef struct rendering {
    gf_source *source;
    const bool *wanted;
    const gf_render_desc *desc;
    gf_progress progress;
} rendering;

static gf_status render_frame(void *context, gf_worker *worker, const gf_frame *frame, gf_error *error)
{
    rendering *job = context;
    const gf_render_desc *desc = job->desc;
    if ((frame->image && desc->renderer.backend != GF_BACKEND_CPU) || (desc->overlay && !frame->list))
        return gf_fail_no_list(job->source, error);
    gf_image *image;
    GF_TRY(gf_worker_draw(worker, desc->renderer.backend, frame, &image, error));
    if (desc->overlay)
        gf_overlay_mesh(frame->list, image);
    GF_TRY(desc->write(desc->context, worker, frame->number, image, error));
    gf_progress_advance(&job->progress, 1);
    return GF_OK;
}

static gf_status play(void *context, gf_worker *worker, gf_error *error)
{
    rendering *job = context;
    return gf_worker_play(worker, job->source, job->wanted, render_frame, job, error);
}

gf_status gf_render_frames(gf_source *source, const gf_frame_list *frames, const gf_render_desc *desc, gf_error *error)
{
    rendering job = {.source = source, .wanted = frames ? frames->chosen : NULL, .desc = desc};
    size_t count = frames ? frames->count : (size_t)source->frame_count;
    gf_progress_begin(&job.progress, desc->label, count);
    gf_status status = gf_run_single(desc->renderer, source, count, play, &job, error);
    gf_progress_end(&job.progress);
    return status;
}
