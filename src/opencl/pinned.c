#include "opencl/pinned.h"

enum { LEAST_BYTES = 1 << 18, MOST_IDLE_BYTES = 1 << 28 };

/* The smallest that will do, or else the largest, which is to be replaced. */
static bool is_better(size_t size, size_t best, size_t wanted)
{
    return size >= wanted ? best < wanted || size < best : best < size;
}

/* It may be too small, or {0}. */
static struct pxl_cl_pinned take_idle(struct pxl_cl_session *session, size_t size)
{
    pthread_mutex_lock(&session->lock);
    struct pxl_cl_pinned *best = session->idle_pinned;
    for (struct pxl_cl_pinned *idle = best + 1; idle < session->idle_pinned + PXL_CL_IDLE_PINNED;
         idle++)
        best = is_better(idle->buffer.size, best->buffer.size, size) ? idle : best;
    const struct pxl_cl_pinned taken = *best;
    *best = (struct pxl_cl_pinned){0};
    pthread_mutex_unlock(&session->lock);
    return taken;
}

struct pxl_cl_pinned pxl_cl_keep_staging(struct pxl_cl_queue *queue)
{
    const struct pxl_cl_pinned kept = queue->staging;
    queue->staging = take_idle(queue->session, kept.buffer.size);
    return kept;
}

pixcl_status pxl_cl_take_pinned(struct pxl_cl_session *session, size_t size,
                                struct pxl_cl_pinned *pinned, pixcl_error *err)
{
    *pinned = take_idle(session, size);
    if (pinned->buffer.size >= size)
        return PIXCL_OK;

    struct pxl_cl_queue *queue = pxl_cl_take_queue(session, true);
    const size_t ample = PXL_MIN(size + size / 4 + LEAST_BYTES, session->device.largest_buffer);
    pixcl_status status = pxl_cl_queue_begin(queue, NULL, err);
    if (status == PIXCL_OK)
        status = pxl_cl_pin(queue, PXL_MAX(size, ample), pinned, err);
    pxl_cl_return_queue(queue);
    return status;
}

void pxl_cl_return_pinned(struct pxl_cl_session *session, struct pxl_cl_pinned pinned)
{
    struct pxl_cl_pinned *place = NULL;
    size_t total = pinned.buffer.size;
    pthread_mutex_lock(&session->lock);
    for (struct pxl_cl_pinned *idle = session->idle_pinned;
         idle < session->idle_pinned + PXL_CL_IDLE_PINNED; idle++) {
        total += idle->buffer.size;
        place = idle->bytes ? place : idle;
    }
    /* A device that is lost may still be reading it, and is sent nothing more. */
    const bool keeps = place && (total <= MOST_IDLE_BYTES || session->lost);
    if (keeps)
        *place = pinned;
    pthread_mutex_unlock(&session->lock);
    if (keeps || !pinned.bytes)
        return;
    struct pxl_cl_queue *queue = pxl_cl_take_queue(session, true);
    pxl_cl_unpin(queue, &pinned);
    pxl_cl_return_queue(queue);
}
