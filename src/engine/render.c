#include "engine/render.h"

#include <stdlib.h>

#include "engine/job.h"
#include "graph/region.h"
#include "opencl/resident.h"

/* A band's pixels for each thread: few when codecs wait on it, so that all stages stay busy. */
enum { STREAMED_BAND_PIXELS = 1 << 18, BAND_PIXELS = 1 << 23 };

/* Enough to hide a transfer's latency, and few enough that transfers overlap. */
enum { TRANSFERRED_BAND_PIXELS = 1 << 22 };

bool pxl_job_cancelled(void *user, double band_done)
{
    const struct pxl_job *job = user;
    const struct pxl_callbacks *callbacks = &job->callbacks;
    return callbacks->progress &&
           callbacks->progress(callbacks->progress_user,
                               (job->bands_done + band_done) / job->band_count);
}

static bool cpu_should_stop(void *job, double band_done)
{
    return pxl_job_cancelled(job, band_done) || pxl_job_reconsider(job, band_done);
}

static pixcl_status run_on_cpu(struct pxl_job *job, pixcl_error *err)
{
    for (; job->bands_done < job->band_count; job->bands_done++) {
        TRY(pxl_flow_enter(job, job->bands_done, err));
        job->pace.band_start = pxl_now();
        TRY(pxl_cpu_run(&job->context->cpu, &job->plan, pxl_job_band(job, job->bands_done),
                        job->buffers, job->target.totals, job->seconds,
                        (struct pxl_watch){cpu_should_stop, job}, err));
        job->pace.seconds += pxl_now() - job->pace.band_start;
        pxl_flow_leave(job, job->bands_done);
    }
    return PIXCL_OK;
}

/* Both give the same bytes, so the CPU can take over at whichever band the device stopped. */
static pixcl_status run_on_device(struct pxl_job *job, pixcl_error *err)
{
    pixcl_context *context = job->context;
    pixcl_error cause = {0};
    job->pace.expected = 0; /* there is no going back to the device */
    if (pxl_job_offload(job, &cause) == PIXCL_OK ||
        context->settings.device.kind != PXL_DEVICE_AUTO || job->codec_failed ||
        cause.status == PIXCL_ERR_CANCELLED)
        return pxl_error_copy(err, &cause);
    if (cause.status == PIXCL_ERR_DEVICE)
        pxl_accelerator_warn(&context->accelerator, &job->callbacks.log, &cause);
    pxl_log(&job->callbacks.log, PIXCL_LOG_EXPLAIN, "going on with the CPU: %s", cause.message);
    /* Bands that were kept on the device went with it, so such a job starts again. */
    job->avoids_device = job->target.kept && !job->buffers[job->plan.pass_count - 1].data;
    return job->avoids_device ? pxl_error_copy(err, &cause) : run_on_cpu(job, err);
}

static pixcl_status keep_on_host(struct pxl_job *job, pixcl_error *err)
{
    const struct pxl_pixels pixels =
        pxl_pixels_alloc(job->plan.goal.layout, job->plan.goal.area, 0);
    *job->target.kept = pxl_source_own(pixels);
    if (!*job->target.kept)
        return pxl_out_of_memory(err);
    job->buffers[job->plan.pass_count - 1] = pixels;
    return PIXCL_OK;
}

static int64_t band_pixels(const struct pxl_job *job, bool on_device)
{
    const struct pxl_plan *plan = &job->plan;
    if (!on_device)
        return (int64_t)pxl_pool_threads(job->context->cpu.pool) *
               (pxl_job_streams(job) ? STREAMED_BAND_PIXELS : BAND_PIXELS);
    bool transfers = job->buffers[plan->pass_count - 1].data || job->target.writer;
    for (int i = plan->pass_count; i < plan->buffer_count; i++)
        transfers |= !plan->buffers[i].source->resident;
    return transfers ? TRANSFERRED_BAND_PIXELS : INT32_MAX;
}

void pxl_job_decode_early(struct pxl_job *job)
{
    if (job->feeds || job->target.kept || !pxl_job_streams(job))
        return;
    pxl_job_cut_bands(job, band_pixels(job, true));
    job->early_error.status = pxl_flow_open(job, &job->early_error);
}

static pixcl_status run_bands(struct pxl_job *job, pixcl_error *err)
{
    const struct pxl_goal *goal = &job->plan.goal;
    bool on_device;
    if (job->target.pixels)
        job->buffers[job->plan.pass_count - 1] = *job->target.pixels;
    pxl_job_cut_bands(job, band_pixels(job, false));
    TRY(pxl_job_choose(job, &on_device, err));
    TRY(pxl_error_copy(err, &job->early_error));
    if (job->target.kept && !(on_device && pxl_cl_can_keep(job->context->accelerator.session,
                                                           goal->layout, goal->area)))
        TRY(keep_on_host(job, err));
    if (!job->feeds) {
        if (on_device)
            pxl_job_cut_bands(job, band_pixels(job, true));
        TRY(pxl_flow_open(job, err));
    }
    const pixcl_status status = on_device ? run_on_device(job, err) : run_on_cpu(job, err);
    TRY(job->pace.leaves_cpu && status == PIXCL_ERR_CANCELLED ? run_on_device(job, err) : status);
    pxl_job_settle(job);
    return pxl_flow_finish(job, err);
}

static pixcl_status check_overlap(struct pxl_job *job, pixcl_error *err)
{
    const struct pxl_plan *plan = &job->plan;
    pxl_plan_regions(plan, plan->goal.area, job->regions);
    for (int i = plan->pass_count; i < plan->buffer_count; i++) {
        const struct pxl_pixels *read = &plan->buffers[i].source->pixels;
        if (read->data && pxl_pixels_overlap(read, job->regions[i], job->target.pixels))
            return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                            "the memory to read into overlaps pixels that the image reads");
    }
    return PIXCL_OK;
}

static pixcl_status make_plan(struct pxl_job *job, const struct pxl_goal *goal, pixcl_error *err)
{
    const struct pxl_plan *plan = &job->plan;
    TRY(pxl_plan_make(&job->plan, goal, !job->context->unfused, err));
    job->buffers = PXL_NEW(&job->arena, struct pxl_pixels, plan->buffer_count);
    job->regions = PXL_NEW(&job->arena, struct pxl_rect, plan->buffer_count);
    job->seconds = PXL_NEW(&job->arena, double, plan->pass_count);
    return job->buffers && job->regions && job->seconds ? PIXCL_OK : pxl_out_of_memory(err);
}

static pixcl_status plan_again_if_stored(struct pxl_job *job, pixcl_error *err)
{
    struct pxl_goal rest = job->plan.goal;
    if (rest.stand_ins == job->stand_ins)
        return PIXCL_OK;
    rest.stand_ins = job->stand_ins;
    pxl_plan_free(&job->plan);
    return make_plan(job, &rest, err);
}

static pixcl_status run(struct pxl_job *job, const struct pxl_goal *goal, pixcl_error *err)
{
    const struct pxl_plan *plan = &job->plan;
    TRY(make_plan(job, goal, err));
    if (job->target.pixels)
        TRY(check_overlap(job, err));
    TRY(pxl_job_store_first(job, err));
    TRY(plan_again_if_stored(job, err));
    TRY(pxl_job_survey(job, err));
    TRY(plan_again_if_stored(job, err));
    pxl_plan_explain(plan, &job->callbacks.log);

    job->context->accelerator.jobs++;
    const pixcl_status status = run_bands(job, err);
    job->context->accelerator.jobs--;
    TRY(status);
    for (int i = 0; i < plan->pass_count; i++)
        if (job->seconds[i] > 0)
            pxl_log_time(&job->callbacks.log, job->seconds[i], "pass %d", i + 1);
    return pxl_job_cancelled(job, 0) ? pxl_fail(err, PIXCL_ERR_CANCELLED, "cancelled") : PIXCL_OK;
}

static pixcl_status render(pixcl_context *context, const struct pxl_goal *goal,
                           struct pxl_target target, struct pxl_fetched **fetched, pixcl_error *err)
{
    for (bool again = false;; again = true) {
        if (target.totals)
            memset(target.totals, 0,
                   pxl_totals_length(goal->tallies, goal->tally_count) * sizeof(int64_t));
        if (pxl_rect_empty(goal->area))
            return PIXCL_OK;
        struct pxl_job job = {.context = context,
                              .callbacks = pxl_context_callbacks(context),
                              .target = target,
                              .fetched = fetched,
                              .stand_ins = goal->stand_ins,
                              .avoids_device = again};
        pixcl_error error = {0};
        error.status = run(&job, goal, &error);
        pxl_flow_close(&job);
        pxl_plan_free(&job.plan);
        for (const struct pxl_stand_in *s = job.stores; s && s != goal->stand_ins; s = s->next)
            pxl_node_release(s->source);
        pxl_node_release(job.checkpoint.source);
        pxl_node_release(job.spare_checkpoint);
        pxl_arena_free(&job.arena);
        if (error.status != PIXCL_OK && target.kept) {
            pxl_source_release(*target.kept);
            *target.kept = NULL;
        }
        if (again || !job.avoids_device)
            return pxl_error_copy(err, &error);
    }
}

pixcl_status pxl_job_render(const struct pxl_job *job, const struct pxl_goal *goal,
                            struct pxl_target target, pixcl_error *err)
{
    return render(job->context, goal, target, job->fetched, err);
}

pixcl_status pxl_render(pixcl_context *context, const struct pxl_goal *goal,
                        struct pxl_target target, pixcl_error *err)
{
    struct pxl_fetched *fetched = NULL;
    if (target.kept)
        *target.kept = NULL;
    const pixcl_status status = render(context, goal, target, &fetched, err);
    for (struct pxl_fetched *next; fetched; fetched = next) {
        next = fetched->next;
        free(fetched->pixels.data);
        free(fetched);
    }
    return status;
}
