#include "engine/loop.h"

#include "base/cancel.h"
#include "engine/choose.h"
#include "engine/device_codecs.h"
#include "engine/pipe.h"
#include "engine/ports.h"

struct loop {
    pixcl_context *context;
    struct pxl_callbacks callbacks;
    struct pxl_job job;
    struct pxl_sink *sink;
    struct pxl_arena arena;
    struct pxl_bands bands;
    struct pxl_ports ports;
    struct pxl_choice choice;

    int done;          /* bands */
    double band_start; /* when the latest was submitted */
    double waited;     /* for the executor, since a band was last collected */
    bool starts_late, cancelled, changes_executor;
    /* Each band's tallies, merged only once it is done, since another executor may do it again. */
    int64_t *totals[PXL_DEEPEST_RUN];
    size_t totals_length;
};

static bool report_and_reconsider(void *user, double band_done)
{
    struct loop *loop = user;
    const double done = (loop->done + band_done) / loop->bands.count;
    const struct pxl_callbacks *callbacks = &loop->callbacks;
    loop->cancelled = pxl_is_cancelled() ||
                      (callbacks->progress && callbacks->progress(callbacks->progress_user, done));
    loop->changes_executor = !loop->cancelled && done < 1 &&
                             pxl_reconsider(&loop->choice, done, pxl_now() - loop->band_start);
    return !loop->cancelled && !loop->changes_executor;
}

static pixcl_status submit(struct loop *loop, struct pxl_run *run, int index, pixcl_error *err)
{
    const struct pxl_rect area = pxl_band_area(&loop->bands, index);
    struct pxl_band band = {&area, 1, loop->ports.buffers, loop->totals[index % run->depth]};
    TRY(pxl_ports_acquire(&loop->ports, index, &band, err));
    memset(band.totals, 0, loop->totals_length * sizeof *band.totals);
    loop->band_start = pxl_now();
    if (!report_and_reconsider(loop, 0))
        return PIXCL_OK;
    const double start = pxl_now(); /* the caller's callback is not the executor's time */
    TRY(run->submit(run, &band, err));
    loop->waited += pxl_now() - start;
    return PIXCL_OK;
}

static bool encodes_on_device(const struct loop *loop)
{
    return loop->bands.coded_on_device[loop->job.plan->pass_count - 1].device != NULL;
}

static pixcl_status collect(struct loop *loop, struct pxl_run *run, pixcl_error *err)
{
    const double start = pxl_now();
    if (run->collect)
        TRY(run->collect(run, err));
    loop->changes_executor =
        pxl_review_device(&loop->choice, loop->band_start, loop->waited + pxl_now() - start,
                          loop->done + 1, encodes_on_device(loop));
    loop->waited = 0;
    if (loop->done == loop->bands.count - 1)
        TRY(pxl_device_codecs_finish(&loop->bands, run, err));
    loop->choice.computed += pxl_now() - loop->band_start;
    pxl_totals_merge(&loop->job.plan->goal, loop->sink->totals,
                     loop->totals[loop->done % run->depth]);
    pxl_ports_release(&loop->ports, loop->done++);
    return PIXCL_OK;
}

static struct pxl_port_request request_for(pixcl_context *context, const struct pxl_log *log,
                                           struct pxl_arena *arena)
{
    return (struct pxl_port_request){.pool = context->cpu.pool,
                                     .threads = pxl_context_share(context),
                                     .isa = context->cpu.isa,
                                     .log = log,
                                     .arena = arena};
}

static pixcl_status open_ports(struct loop *loop, pixcl_error *err)
{
    return pxl_ports_open(&loop->ports, &loop->bands,
                          request_for(loop->context, &loop->job.log, &loop->arena), err);
}

/* For a job whose bands and ports depend on what its device will code. */
static pixcl_status start_late(struct loop *loop, struct pxl_run *run, pixcl_error *err)
{
    if (pxl_trusts_device_codecs(&loop->choice))
        TRY(pxl_device_codecs_start(&loop->bands, run,
                                    request_for(loop->context, &loop->job.log, &loop->arena), err));
    pxl_bands_cut(&loop->bands, loop->context, loop->choice.executor.is_device);
    return open_ports(loop, err);
}

/* After its device has failed or lost. The bands that it was to encode are lost, and if none is
 * left done, the job starts again. */
static pixcl_status leave_device_codecs(struct loop *loop, pixcl_error *err)
{
    if (encodes_on_device(loop))
        loop->done = 0;
    pxl_device_codecs_close(&loop->bands, loop->context->accelerator.session);
    if (loop->done)
        return pxl_ports_reopen(&loop->ports, loop->done, err);
    pxl_ports_close(&loop->ports);
    return PIXCL_OK;
}

static pixcl_status run_bands(struct loop *loop, struct pxl_run *run, pixcl_error *err)
{
    if (!pxl_ports_are_open(&loop->ports))
        TRY(start_late(loop, run, err));
    /* Codecs' threads already overlap with a device, and other jobs can use it meanwhile. */
    const int deepest = pxl_bands_have_codec(&loop->bands) ? 1 : run->depth;
    for (int i = 0; i < PXL_MIN(run->depth, loop->bands.count); i++)
        if (!loop->totals[i] &&
            !(loop->totals[i] = PXL_NEW(&loop->arena, int64_t, loop->totals_length)))
            return pxl_out_of_memory(err);
    TRY(pxl_ports_attach(&loop->ports, run, err));
    for (int next = loop->done;
         loop->done < loop->bands.count && !loop->cancelled && !loop->changes_executor;) {
        const int depth = pxl_pace_is_in_doubt(&loop->context->accelerator.pace) ? 1 : deepest;
        TRY(next < PXL_MIN(loop->done + depth, loop->bands.count) ? submit(loop, run, next++, err)
                                                                  : collect(loop, run, err));
    }
    return PIXCL_OK;
}

/* On the host, so that another executor would not help. */
static bool has_codec_failed(const struct loop *loop)
{
    return loop->ports.failed || (encodes_on_device(loop) && loop->sink->writer->has_failed);
}

/* Gives the bands that remain to the chosen executor. Fails only if no other can take them. */
static pixcl_status use_executor(struct loop *loop, int *failures, pixcl_error *err)
{
    const struct pxl_executor executor = loop->choice.executor;
    struct pxl_run *run = NULL;
    pixcl_error error = {0};
    loop->changes_executor = false;
    loop->waited = 0;
    error.status = executor.open(executor.state, &loop->job, &run, &error);
    if (error.status == PIXCL_OK)
        error.status = run_bands(loop, run, &error);
    const bool executor_failed =
        error.status != PIXCL_OK && !has_codec_failed(loop) && !pxl_is_cancelled();
    const bool tries_again =
        executor_failed && run && run->recover && run->recover(run, ++*failures, &error);
    if (run)
        run->close(run);
    const bool device_lost =
        error.status == PIXCL_OK && executor.is_device && !loop->choice.executor.is_device;
    if (!tries_again && !device_lost && !(executor_failed && pxl_fall_back(&loop->choice, &error)))
        return pxl_error_copy(err, &error);
    return loop->starts_late ? leave_device_codecs(loop, err) : PIXCL_OK;
}

static pixcl_status start(struct loop *loop, pixcl_error *err)
{
    struct pxl_bands *bands = &loop->bands;
    if (!pxl_bands_init(bands, loop->job.plan, loop->sink, &loop->arena))
        return pxl_out_of_memory(err);
    pxl_bands_cut(bands, loop->context, false);
    const bool likely_on_device = pxl_choose_quickly(&loop->choice, bands);
    loop->starts_late =
        likely_on_device && (!pxl_bands_have_codec(bands) || pxl_codecs_suit_device(bands));
    if (!loop->starts_late) {
        /* Decoders work while a device starts, so their bands are cut before that is certain. */
        if (likely_on_device)
            pxl_bands_cut(bands, loop->context, true);
        TRY(open_ports(loop, err));
    }
    return pxl_choose_finally(&loop->choice, err);
}

static pixcl_status run_loop(struct loop *loop, pixcl_error *err)
{
    const struct pxl_bands *bands = &loop->bands;
    TRY(start(loop, err));
    for (int failures = 0; loop->done < bands->count && !loop->cancelled;)
        TRY(use_executor(loop, &failures, err));
    if (!loop->cancelled)
        TRY(pxl_ports_finish(&loop->ports, err));
    return !loop->cancelled && report_and_reconsider(loop, 0) ? PIXCL_OK : pxl_cancelled(err);
}

pixcl_status pxl_run_plan(pixcl_context *context, const struct pxl_plan *plan,
                          struct pxl_sink *sink, pixcl_error *err)
{
    struct loop loop = {context, pxl_context_callbacks(context), .sink = sink,
                        .totals_length =
                            pxl_totals_length(plan->goal.tallies, plan->goal.tally_count)};
    loop.job = (struct pxl_job){plan,
                                context->cpu.pool,
                                loop.callbacks.log,
                                {report_and_reconsider, &loop},
                                context->launch_rows};
    pxl_plan_explain(plan, &loop.job.log);
    loop.choice = pxl_choice_begin(context, &loop.job);
    const pixcl_status status = run_loop(&loop, err);
    pxl_choice_end(&loop.choice, status == PIXCL_OK);
    pxl_ports_close(&loop.ports);
    pxl_device_codecs_close(&loop.bands, loop.starts_late ? context->accelerator.session : NULL);
    pxl_arena_free(&loop.arena);
    /* A library may take a read that was cancelled for a damaged file. */
    return status != PIXCL_OK && pxl_is_cancelled() ? pxl_cancelled(err) : status;
}

pixcl_status pxl_hold_whole(pixcl_context *context, struct pxl_source *source,
                            struct pxl_source **held, pixcl_error *err)
{
    struct pxl_arena arena = {0};
    const struct pxl_log log = pxl_context_callbacks(context).log;
    struct pxl_port *port = NULL;
    struct pxl_port_request request = request_for(context, &log, &arena);
    request.wanted = source->pixels.rect;
    pixcl_status status = source->open(source, &request, &port, err);
    if (status == PIXCL_OK)
        status = port->finish(port, err);
    if (status == PIXCL_OK) {
        *held = pxl_source_own(*port->pixels);
        port->pixels->data = NULL;
        status = *held ? PIXCL_OK : pxl_out_of_memory(err);
    }
    if (port)
        port->close(port);
    pxl_arena_free(&arena);
    return status != PIXCL_OK && pxl_is_cancelled() ? pxl_cancelled(err) : status;
}
