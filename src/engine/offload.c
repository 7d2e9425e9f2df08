/* Running a job's bands on the device, in pieces that fit its memory, several at a time. */
#include "engine/job.h"
#include "opencl/opencl.h"

/* One going up, one computing and one coming down. */
enum { PIECES_IN_FLIGHT = 3, MOST_RETRIES = 3 };

struct flight {
    struct pxl_cl_piece piece;
    bool ends_band;
};

struct offload {
    struct pxl_job *job;
    struct pxl_cl_job cl;
    struct pxl_resident *kept;
    struct flight flights[PIECES_IN_FLIGHT]; /* oldest first */
    int flight_count;
    int64_t *band_totals; /* they count only once the band is whole, since it may be done again */
    size_t totals_size;
    bool over_budget; /* even one pixel is, which is no fault of the device's */
};

static void drop_oldest(struct offload *o)
{
    pxl_cl_return_lane(o->flights[0].piece.lane);
    memmove(o->flights, o->flights + 1, (size_t)--o->flight_count * sizeof *o->flights);
}

static pixcl_status land_oldest(struct offload *o, pixcl_error *err)
{
    struct pxl_job *job = o->job;
    const bool ends_band = o->flights[0].ends_band;
    TRY(pxl_cl_collect(&o->cl, &o->flights[0].piece, o->band_totals, err));
    drop_oldest(o);
    if (ends_band) {
        pxl_totals_merge(&job->plan.goal, job->target.totals, o->band_totals);
        memset(o->band_totals, 0, o->totals_size);
        pxl_flow_leave(job, job->bands_done++);
    }
    return PIXCL_OK;
}

static pixcl_status land_all(struct offload *o, pixcl_error *err)
{
    while (o->flight_count)
        TRY(land_oldest(o, err));
    return PIXCL_OK;
}

static pixcl_status send_piece(struct offload *o, struct pxl_rect area, bool ends_band,
                               pixcl_error *err)
{
    /* Only a job that holds no lane waits for one, so jobs cannot block each other for ever. */
    struct pxl_cl_lane *lane = NULL;
    while (o->flight_count == PIECES_IN_FLIGHT ||
           !(lane = pxl_cl_take_lane(o->cl.session, o->flight_count == 0)))
        TRY(land_oldest(o, err));
    struct flight *flight = &o->flights[o->flight_count++];
    *flight = (struct flight){{.lane = lane}, ends_band};
    return pxl_cl_submit(&o->cl, &flight->piece, area, o->job->buffers, o->kept, err);
}

static pixcl_status send_area(struct offload *o, struct pxl_rect area, bool ends_band,
                              pixcl_error *err)
{
    if (pxl_cl_fits(&o->cl, area, o->kept != NULL)) {
        if (pxl_job_cancelled(o->job, 0))
            return pxl_fail(err, PIXCL_ERR_CANCELLED, "cancelled");
        return send_piece(o, area, ends_band, err);
    }
    if (pxl_rect_area(area) == 1) {
        o->over_budget = true;
        return pxl_fail(
            err, PIXCL_ERR_LIMIT,
            "one pixel needs more input than fits the limit of %lld bytes (device-memory)",
            (long long)o->cl.session->budget);
    }
    struct pxl_rect first = area, second = area;
    if (pxl_rect_width(area) > pxl_rect_height(area))
        first.x1 = second.x0 = area.x0 + pxl_rect_width(area) / 2;
    else
        first.y1 = second.y0 = area.y0 + pxl_rect_height(area) / 2;
    TRY(send_area(o, first, false, err));
    return send_area(o, second, ends_band, err);
}

static pixcl_status send_bands(struct offload *o, pixcl_error *err)
{
    struct pxl_job *job = o->job;
    const bool streams = pxl_job_streams(job);
    memset(o->band_totals, 0, o->totals_size);
    for (int band = job->bands_done; band < job->band_count; band++) {
        const pixcl_status status = pxl_flow_enter(job, band, err);
        job->codec_failed = status != PIXCL_OK;
        TRY(status);
        TRY(send_area(o, pxl_job_band(job, band), true, err));
        /* The codecs' threads already overlap with the device, and others can use the lanes
         * meanwhile. */
        if (streams)
            TRY(land_all(o, err));
    }
    return land_all(o, err);
}

static pixcl_status run(struct offload *o, pixcl_error *err)
{
    struct pxl_job *job = o->job;
    const struct pxl_goal *goal = &job->plan.goal;
    o->totals_size = pxl_totals_length(goal->tallies, goal->tally_count) * sizeof(int64_t);
    o->band_totals = pxl_arena_alloc(&job->arena, 1, o->totals_size);
    if (!o->band_totals)
        return pxl_out_of_memory(err);
    if (o->cl.session->lost)
        return pxl_fail(err, PIXCL_ERR_DEVICE, "the device failed earlier");
    if (job->target.kept && !*job->target.kept)
        TRY(pxl_cl_keep(o->cl.session, goal->layout, goal->area, job->target.kept, err));
    o->kept = job->target.kept ? (*job->target.kept)->resident : NULL;
    TRY(pxl_cl_job_open(&o->cl, err));
    TRY(send_bands(o, err));
    /* The caller of `auto` did not choose the device, and so must lose nothing with it. */
    const bool may_fall_back = job->context->settings.device.kind == PXL_DEVICE_AUTO;
    return o->kept && may_fall_back ? pxl_cl_back_up(o->kept, o->cl.pool, err) : PIXCL_OK;
}

static void report_times(const struct offload *o)
{
    const struct pxl_log *log = &o->job->callbacks.log;
    const struct pxl_cl_times *times = &o->cl.times;
    if (times->build > 0)
        pxl_log_time(log, times->build, "build");
    if (times->upload > 0)
        pxl_log_time(log, times->upload, "upload");
    if (times->download > 0)
        pxl_log_time(log, times->download, "download");
}

/* Runs the bands that remain. Returns whether it failed through the device's fault. */
static bool attempt(struct pxl_job *job, pixcl_error *error)
{
    pixcl_context *context = job->context;
    const bool timed = pxl_log_wants(&job->callbacks.log, PIXCL_LOG_PROFILE);
    struct offload o = {
        .job = job,
        .cl = {context->accelerator.session,
               &job->plan,
               context->cpu.pool,
               {.passes = timed ? job->seconds : NULL},
               context->launch_rows},
    };
    error->status = run(&o, error);
    while (o.flight_count)
        drop_oldest(&o);
    report_times(&o);
    pxl_cl_job_close(&o.cl);
    return (error->status == PIXCL_ERR_DEVICE || error->status == PIXCL_ERR_LIMIT) &&
           !job->codec_failed && !o.over_budget;
}

pixcl_status pxl_job_offload(struct pxl_job *job, pixcl_error *err)
{
    struct pxl_cl_session *session = job->context->accelerator.session;
    const int64_t budget = session->budget;
    pixcl_error error = {0};
    bool device_fault = attempt(job, &error);

    /* A device may have less memory free than it has. Then smaller pieces may still do. */
    int retries = 0;
    for (; device_fault && error.status == PIXCL_ERR_LIMIT && !session->lost &&
           retries < MOST_RETRIES;
         retries++) {
        pxl_cl_session_shrink(session);
        device_fault = attempt(job, &error);
    }
    if (retries && error.status == PIXCL_ERR_LIMIT) /* they did not, and would slow later jobs */
        session->budget = budget;

    if (device_fault) {
        *(error.status == PIXCL_ERR_LIMIT ? &session->exhausted : &session->lost) = true;
        error.status = PIXCL_ERR_DEVICE;
        pxl_error_prefix(&error, "%s", session->device.name);
    }
    return pxl_error_copy(err, &error);
}
