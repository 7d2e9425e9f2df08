#include "opencl/errand.h"

/* These two are called with the session's lock held. */

static void stop_waiting(struct pxl_cl_session *session, struct pxl_cl_errand *errand)
{
    struct pxl_cl_errand **link = &session->errands;
    while (*link != errand)
        link = &(*link)->next;
    *link = errand->next;
    errand->next = NULL;
    errand->state = PXL_CL_TAKEN;
}

static void gather(struct pxl_cl_session *session, struct pxl_cl_errand *first)
{
    stop_waiting(session, first);
    double weight = first->weight;
    struct pxl_cl_errand *last = first;
    for (struct pxl_cl_errand *other = session->errands, *next; other; other = next) {
        next = other->next;
        if (other->run == first->run && weight + other->weight <= 1) {
            weight += other->weight;
            stop_waiting(session, other);
            last = last->next = other;
        }
    }
}

pixcl_status pxl_cl_run_errand(struct pxl_cl_session *session, struct pxl_cl_errand *errand,
                               pixcl_error *err)
{
    struct pxl_cl_queue *queue = NULL;
    pthread_mutex_lock(&session->lock);
    errand->next = session->errands;
    session->errands = errand;
    while (errand->state == PXL_CL_TAKEN ||
           (errand->state == PXL_CL_WAITING && !(queue = pxl_cl_take_idle_queue(session))))
        pthread_cond_wait(&session->queue_returned, &session->lock);
    if (queue)
        gather(session, errand);
    pthread_mutex_unlock(&session->lock);
    if (!queue)
        return pxl_error_copy(err, &errand->error);

    pixcl_error error = {0};
    error.status = errand->run(queue, errand, &error);
    /* Only now is the device sure to have left their buffers, even after a failure. */
    pxl_cl_return_queue(queue);
    if (errand->next) {
        pthread_mutex_lock(&session->lock);
        for (struct pxl_cl_errand *other = errand->next; other; other = other->next) {
            other->error = error;
            other->state = PXL_CL_DONE;
        }
        pthread_cond_broadcast(&session->queue_returned);
        pthread_mutex_unlock(&session->lock);
    }
    return pxl_error_copy(err, &error);
}
