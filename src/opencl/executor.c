/* Running bands on the device, in pieces that fit its memory, several at a time. */
#include <math.h>
#include <stdlib.h>

#include "opencl/opencl.h"
#include "opencl/prepared.h"

/* One going up, one computing and one coming down. */
enum { PIECES_IN_FLIGHT = PXL_DEEPEST_RUN, MOST_RETRIES = 3 };

#define BUS_BYTES_A_SECOND 2e10
#define SECONDS_A_LAUNCH 6e-5
#define OPERATIONS_A_BYTE 8

struct run {
    struct pxl_run base;
    struct pxl_cl_prepared prepared;
    struct sent {
        struct pxl_cl_piece piece;
        int64_t *totals;
        struct pxl_pixels sink;
        struct pxl_rect ended; /* the band that it is the last piece of, or empty */
    } sent[PIECES_IN_FLIGHT];  /* oldest first */
    int sent_count;
    int bands_done;   /* and not yet collected */
    bool stopped;     /* by the watch */
    bool over_budget; /* even one pixel is, which is no fault of the device's */
};

static void drop_oldest(struct run *run)
{
    pxl_cl_return_queue(run->sent->piece.queue);
    memmove(run->sent, run->sent + 1, (size_t)--run->sent_count * sizeof *run->sent);
}

/* Pixels that stay on the device come down too, if they are also held on the host. */
static pixcl_status copy_to_host(const struct sent *sent, pixcl_error *err)
{
    const struct pxl_pixels *sink = &sent->sink;
    if (!sink->data || !sink->device || pxl_rect_empty(sent->ended))
        return PIXCL_OK;
    const size_t offset = (size_t)(sent->ended.y0 - sink->rect.y0) *
                          (size_t)pxl_rect_width(sink->rect) * pxl_pixel_size(sink->layout);
    TRY(pxl_cl_download(sent->piece.queue, sink, pxl_cl_memory_of(sink), offset, sent->ended, NULL,
                        err));
    return pxl_cl_queue_wait(sent->piece.queue, err);
}

static pixcl_status finish_oldest(struct run *run, pixcl_error *err)
{
    TRY(pxl_cl_collect(&run->prepared, &run->sent->piece, run->sent->totals, err));
    TRY(copy_to_host(run->sent, err));
    run->bands_done += !pxl_rect_empty(run->sent->ended);
    drop_oldest(run);
    return PIXCL_OK;
}

static pixcl_status send_piece(struct run *run, const struct pxl_band *band, struct pxl_rect area,
                               struct sent sent, pixcl_error *err)
{
    /* Only a job that holds no queue waits for one, so jobs cannot block each other for ever. */
    while (run->sent_count == PIECES_IN_FLIGHT ||
           !(sent.piece.queue = pxl_cl_take_queue(run->prepared.session, run->sent_count == 0)))
        TRY(finish_oldest(run, err));
    run->sent[run->sent_count] = sent;
    return pxl_cl_submit(&run->prepared, &run->sent[run->sent_count++].piece, area, band->buffers,
                         err);
}

/* `last` describes the area's last piece. */
static pixcl_status send_area(struct run *run, const struct pxl_band *band, struct pxl_rect area,
                              struct sent last, pixcl_error *err)
{
    if (pxl_cl_fits(&run->prepared, area, band->buffers))
        return send_piece(run, band, area, last, err);
    run->over_budget = pxl_rect_area(area) == 1;
    if (run->over_budget)
        return pxl_fail(
            err, PIXCL_ERR_LIMIT,
            "one pixel needs more input than fits the limit of %lld bytes (device-memory)",
            (long long)run->prepared.session->budget);
    struct pxl_rect first = area, second = area;
    if (pxl_rect_width(area) > pxl_rect_height(area))
        first.x1 = second.x0 = area.x0 + pxl_rect_width(area) / 2;
    else
        first.y1 = second.y0 = area.y0 + pxl_rect_height(area) / 2;
    TRY(send_area(run, band, first, (struct sent){.totals = last.totals}, err));
    const struct pxl_watch watch = run->prepared.job->watch;
    run->stopped = run->stopped || !watch.goes_on(watch.user, 0);
    return run->stopped ? PIXCL_OK : send_area(run, band, second, last, err);
}

static pixcl_status submit(struct pxl_run *base, const struct pxl_band *band, pixcl_error *err)
{
    struct run *run = (struct run *)base;
    const struct pxl_pixels sink = band->buffers[run->prepared.job->plan->pass_count - 1];
    const struct pxl_rect area = *band->parts; /* a narrowed band stays on the CPU */
    return send_area(run, band, area, (struct sent){.totals = band->totals, sink, area}, err);
}

static pixcl_status collect(struct pxl_run *base, pixcl_error *err)
{
    struct run *run = (struct run *)base;
    while (run->bands_done == 0)
        TRY(finish_oldest(run, err));
    run->bands_done--;
    return PIXCL_OK;
}

static void release_memory(struct pxl_device_memory *base)
{
    struct pxl_cl_memory *memory = (struct pxl_cl_memory *)base;
    pxl_cl_return_resident(memory->session, memory->buffer);
    pxl_cl_session_release(memory->session);
    free(memory);
}

static pixcl_status allocate(struct pxl_run *base, struct pxl_pixels *pixels, pixcl_error *err)
{
    struct pxl_cl_session *session = ((struct run *)base)->prepared.session;
    const uint64_t count = (uint64_t)pxl_rect_area(pixels->rect);
    const uint64_t size = count * pxl_pixel_size(pixels->layout);
    if (count > UINT32_MAX ||
        size > PXL_MIN(session->device.largest_buffer, (uint64_t)session->budget))
        return PIXCL_OK;
    struct pxl_cl_memory *memory = malloc(sizeof *memory);
    if (!memory)
        return pxl_out_of_memory(err);
    *memory = (struct pxl_cl_memory){{release_memory}, pxl_cl_session_retain(session)};
    pixels->device = &memory->base;
    const pixcl_status status = pxl_cl_take_resident(session, size, &memory->buffer, err);
    if (status != PIXCL_OK)
        pxl_pixels_leave_device(pixels);
    return status;
}

/* A device may have less memory free than it has. Then smaller pieces may still do. */
static bool recover(struct pxl_run *base, int count, pixcl_error *error)
{
    struct run *run = (struct run *)base;
    struct pxl_cl_session *session = run->prepared.session;
    while (run->sent_count)
        drop_oldest(run);
    const bool is_short = error->status == PIXCL_ERR_LIMIT;
    if (is_short && !run->over_budget && !session->lost && count <= MOST_RETRIES) {
        pxl_cl_shrink_budget(session);
        return true;
    }
    if (is_short && count > 1) /* they did not, and would slow later jobs */
        session->budget = session->full_budget;
    if ((is_short && !run->over_budget) || error->status == PIXCL_ERR_DEVICE) {
        *(is_short ? &session->exhausted : &session->lost) = true;
        error->status = PIXCL_ERR_DEVICE;
        pxl_error_prefix(error, "%s", session->device.name);
    }
    return false;
}

static void close_run(struct pxl_run *base)
{
    struct run *run = (struct run *)base;
    while (run->sent_count)
        drop_oldest(run);
    pxl_cl_unprepare(&run->prepared);
    free(run);
}

static pixcl_status open_run(void *session, const struct pxl_job *job, struct pxl_run **out,
                             pixcl_error *err)
{
    struct run *run = malloc(sizeof *run);
    if (!run)
        return pxl_out_of_memory(err);
    *run = (struct run){{job, PIECES_IN_FLIGHT, submit, close_run, collect, allocate, recover},
                        {session, job}};
    *out = &run->base;
    return run->prepared.session->lost
               ? pxl_fail(err, PIXCL_ERR_DEVICE, "the device failed earlier")
               : pxl_cl_prepare(&run->prepared, err);
}

static double estimate(const void *state, const struct pxl_workload *load)
{
    (void)state; /* there is none until the device has started */
    const double operations =
        fmax(load->operations, OPERATIONS_A_BYTE * (load->host_bytes + load->inner_bytes));
    return operations / load->device_speed + load->host_bytes / BUS_BYTES_A_SECOND +
           (load->passes + 2) * SECONDS_A_LAUNCH;
}

struct pxl_executor pxl_cl_executor(struct pxl_cl_session *session)
{
    return (struct pxl_executor){session, true, estimate, open_run};
}

struct pxl_cl_session *pxl_cl_session_of(struct pxl_run *run)
{
    return ((struct run *)run)->prepared.session;
}
