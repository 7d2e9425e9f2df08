/* Rows on their way from decoders to the bands, and from the bands to the encoder. */
#include <stdlib.h>

#include "engine/job.h"
#include "graph/region.h"

/* A decoder may be this far ahead. With only one band, each hiccup of the engine would stop it. */
enum { BANDS_AHEAD = 2 };

static const struct pxl_pixels *in_memory(const struct pxl_job *job,
                                          const struct pxl_source *source)
{
    for (const struct pxl_fetched *fetched = *job->fetched; fetched; fetched = fetched->next)
        if (fetched->source == source)
            return &fetched->pixels;
    return source->pixels.data ? &source->pixels : NULL;
}

static pixcl_status decode_whole(struct pxl_job *job, struct pxl_source *source,
                                 const struct pxl_pixels *pixels, pixcl_error *err)
{
    const double start = pxl_now();
    struct pxl_reader *reader;
    TRY(source->open(source, &reader, err));
    const pixcl_status status =
        reader->read(reader, pixels->data, pixels->stride, pixels->rect.y1, err);
    reader->close(reader);
    pxl_log_time(&job->callbacks.log, pxl_now() - start, "decode");
    return status;
}

pixcl_status pxl_job_fetch(struct pxl_job *job, int buffer, pixcl_error *err)
{
    struct pxl_source *source = job->plan.buffers[buffer].source;
    if (in_memory(job, source))
        return PIXCL_OK;
    struct pxl_fetched *fetched = malloc(sizeof *fetched);
    if (!fetched)
        return pxl_out_of_memory(err);
    *fetched = (struct pxl_fetched){
        *job->fetched, source, pxl_pixels_alloc(source->pixels.layout, source->pixels.rect, 0)};
    *job->fetched = fetched;
    if (!fetched->pixels.data)
        return pxl_out_of_memory(err);
    job->buffers[buffer] = fetched->pixels;
    return decode_whole(job, source, &fetched->pixels, err);
}

bool pxl_job_is_streamed(const struct pxl_job *job, int buffer)
{
    const struct pxl_source *source = job->plan.buffers[buffer].source;
    return source->open && !in_memory(job, source);
}

bool pxl_job_streams(const struct pxl_job *job)
{
    for (int i = job->plan.pass_count; i < job->plan.buffer_count; i++)
        if (pxl_job_is_streamed(job, i))
            return true;
    return job->target.writer != NULL;
}

static pixcl_status start_pipe(struct pxl_job *job, struct pxl_pipe *pipe, int buffer,
                               struct pxl_rect rect, int rows, pixcl_error *err)
{
    pipe->ring = job->buffers[buffer] =
        pxl_pixels_alloc(job->plan.buffers[buffer].layout, rect, rows);
    if (!pipe->ring.data)
        return pxl_out_of_memory(err);
    pxl_pipe_start(pipe, job->context->cpu.pool);
    return PIXCL_OK;
}

/* Bands need not read downwards, so a row is kept until no later band reads it. */
static void chart_feeds(struct pxl_job *job)
{
    for (int band = job->band_count; band >= 0; band--) {
        if (band < job->band_count)
            pxl_plan_regions(&job->plan, pxl_job_band(job, band), job->regions);
        for (struct pxl_feed *feed = job->feeds; feed < job->feeds + job->feed_count; feed++) {
            const struct pxl_rect read = job->regions[feed->buffer];
            if (band == job->band_count) {
                feed->keep_from[band] = job->plan.buffers[feed->buffer].source->pixels.rect.y1;
            } else {
                const int later = feed->keep_from[band + 1];
                feed->keep_from[band] = pxl_rect_empty(read) ? later : PXL_MIN(later, read.y0);
                feed->need_to[band] = pxl_rect_empty(read) ? 0 : read.y1;
            }
        }
    }
}

static pixcl_status start_feed(struct pxl_job *job, struct pxl_feed *feed, pixcl_error *err)
{
    int rows = 1;
    for (int band = 0; band < job->band_count; band++)
        rows = PXL_MAX(rows, feed->need_to[band] - feed->keep_from[PXL_MAX(band - BANDS_AHEAD, 0)]);
    struct pxl_source *source = job->plan.buffers[feed->buffer].source;
    TRY(source->open(source, &feed->pipe.reader, err));
    TRY(start_pipe(job, &feed->pipe, feed->buffer, source->pixels.rect, pxl_round_up(rows, 32),
                   err));
    pxl_pipe_release(&feed->pipe, feed->keep_from[0]);
    return PIXCL_OK;
}

pixcl_status pxl_flow_open(struct pxl_job *job, pixcl_error *err)
{
    const struct pxl_plan *plan = &job->plan;
    job->feeds = PXL_NEW(&job->arena, struct pxl_feed, plan->buffer_count - plan->pass_count);
    if (!job->feeds)
        return pxl_out_of_memory(err);
    for (int i = plan->pass_count; i < plan->buffer_count; i++) {
        const struct pxl_pixels *pixels = in_memory(job, plan->buffers[i].source);
        if (pixels)
            job->buffers[i] = *pixels;
        if (!pxl_job_is_streamed(job, i))
            continue;
        struct pxl_feed *feed = &job->feeds[job->feed_count++];
        feed->buffer = i;
        feed->keep_from = PXL_NEW(&job->arena, int, job->band_count + 1);
        feed->need_to = PXL_NEW(&job->arena, int, job->band_count);
        if (!feed->keep_from || !feed->need_to)
            return pxl_out_of_memory(err);
    }
    if (job->feed_count)
        chart_feeds(job);
    for (int i = 0; i < job->feed_count; i++)
        TRY(start_feed(job, &job->feeds[i], err));

    job->drain.writer = job->target.writer;
    if (!job->drain.writer)
        return PIXCL_OK;
    return start_pipe(job, &job->drain, plan->pass_count - 1, plan->goal.area, 2 * job->band_rows,
                      err);
}

pixcl_status pxl_flow_enter(struct pxl_job *job, int band, pixcl_error *err)
{
    for (int i = 0; i < job->feed_count; i++)
        TRY(pxl_pipe_wait(&job->feeds[i].pipe, job->feeds[i].need_to[band], err));
    return job->drain.writer ? pxl_pipe_wait(&job->drain, pxl_job_band(job, band).y1, err)
                             : PIXCL_OK;
}

void pxl_flow_leave(struct pxl_job *job, int band)
{
    for (int i = 0; i < job->feed_count; i++)
        pxl_pipe_release(&job->feeds[i].pipe, job->feeds[i].keep_from[band + 1]);
    if (job->drain.writer)
        pxl_pipe_release(&job->drain, pxl_job_band(job, band).y1);
}

pixcl_status pxl_flow_finish(struct pxl_job *job, pixcl_error *err)
{
    for (int i = 0; i < job->feed_count; i++) {
        TRY(pxl_pipe_finish(&job->feeds[i].pipe, err));
        pxl_log_time(&job->callbacks.log, job->feeds[i].pipe.seconds, "decode");
    }
    if (job->drain.writer) {
        TRY(pxl_pipe_finish(&job->drain, err));
        pxl_log_time(&job->callbacks.log, job->drain.seconds, "encode");
    }
    return PIXCL_OK;
}

void pxl_flow_close(struct pxl_job *job)
{
    for (int i = 0; i < job->feed_count; i++) {
        struct pxl_pipe *pipe = &job->feeds[i].pipe;
        pxl_pipe_stop(pipe);
        if (pipe->reader)
            pipe->reader->close(pipe->reader);
        free(pipe->ring.data);
    }
    pxl_pipe_stop(&job->drain);
    free(job->drain.ring.data);
}
