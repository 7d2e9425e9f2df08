/* An in-order queue with its own pool of buffers and its own pinned memory. One piece of a job goes
 * up, through its kernels and down in one queue, and pieces in different queues overlap. So none
 * ever waits for another, and only its holder touches it. */
#ifndef PXL_OPENCL_QUEUE_H
#define PXL_OPENCL_QUEUE_H

#include "base/arena.h"
#include "base/pixels.h"
#include "graph/executor.h"
#include "opencl/session.h"

/* Rows that are on their way to pinned memory, and where they belong. */
struct pxl_cl_arrival {
    struct pxl_pixels staged, home;
};

struct pxl_cl_queue {
    struct pxl_cl_session *session;
    bool taken, stuck, is_timed;
    cl_command_queue handle;

    struct pxl_cl_buffer *buffers;
    int buffer_count;
    struct pxl_cl_buffer constants;
    struct pxl_cl_pinned staging;
    size_t staged;

    /* For one turn */
    struct pxl_pool *pool;
    struct pxl_arena arena; /* host memory that commands may still be using */
    struct pxl_cl_command *commands;
    struct pxl_cl_arrival arrival;
};

/* Lowers the budget, and frees what lies idle beyond it. */
void pxl_cl_shrink_budget(struct pxl_cl_session *session);

/* A queue for the caller alone. Without `wait`, NULL if all are in use. */
struct pxl_cl_queue *pxl_cl_take_queue(struct pxl_cl_session *session, bool wait);

/* The same without waiting, for a caller that holds the session's lock. */
struct pxl_cl_queue *pxl_cl_take_idle_queue(struct pxl_cl_session *session);

/* The bytes of buffers that one turn may ask for. The pool may hand them out a quarter too large.
 */
static inline uint64_t pxl_cl_queue_room(const struct pxl_cl_session *session)
{
    return (uint64_t)session->budget / PXL_CL_QUEUES / 5 * 4;
}

/* Waits for its commands, and hands it back. */
void pxl_cl_return_queue(struct pxl_cl_queue *queue);

/* Begins a turn. Only one that has a `job` can move pixels or time commands. */
pixcl_status pxl_cl_queue_begin(struct pxl_cl_queue *queue, const struct pxl_job *job,
                                pixcl_error *err);

/* A buffer until the turn ends or it is given back; commands already queued may still read it then.
 */
pixcl_status pxl_cl_borrow(struct pxl_cl_queue *queue, size_t size, cl_mem *memory,
                           pixcl_error *err);

/* The same for sizes that keep changing. It is up to PXL_CL_AMPLE times as large, so that the pool
 * has one. */
enum { PXL_CL_AMPLE = 2 };
pixcl_status pxl_cl_borrow_ample(struct pxl_cl_queue *queue, size_t size, cl_mem *memory,
                                 pixcl_error *err);

void pxl_cl_give_back(struct pxl_cl_queue *queue, cl_mem memory);

/* Room for the event of a command about to be queued, whose time will be added to `*seconds` unless
 * that is NULL. Returns NULL if memory ran out. */
cl_event *pxl_cl_event(struct pxl_cl_queue *queue, const char *what, double *seconds);

/* Each queues one command. Host memory must last until the next
 * wait. */
pixcl_status pxl_cl_write(struct pxl_cl_queue *queue, cl_mem to, size_t offset, const void *from,
                          size_t size, pixcl_error *err);
pixcl_status pxl_cl_read(struct pxl_cl_queue *queue, cl_mem from, void *to, size_t size,
                         pixcl_error *err);
pixcl_status pxl_cl_clear(struct pxl_cl_queue *queue, cl_mem memory, size_t size, pixcl_error *err);

/* All of the queue's pinned memory, grown to `size` bytes, while no command is pending. It is the
 * caller's until this is called again, or pixels are moved. */
pixcl_status pxl_cl_take_staging(struct pxl_cl_queue *queue, size_t size, uint8_t **bytes,
                                 pixcl_error *err);

/* The first replaces `*pinned`, which may be {0}. Any queue that has begun a turn can do either. */
pixcl_status pxl_cl_pin(struct pxl_cl_queue *queue, size_t size, struct pxl_cl_pinned *pinned,
                        pixcl_error *err);
void pxl_cl_unpin(struct pxl_cl_queue *queue, struct pxl_cl_pinned *pinned);

/* The buffer holds `rect` of the pixels, in packed rows from `offset` on. A download is whole after
 * the next wait.
 */
pixcl_status pxl_cl_upload(struct pxl_cl_queue *queue, cl_mem to, const struct pxl_pixels *from,
                           struct pxl_rect rect, double *seconds, pixcl_error *err);
pixcl_status pxl_cl_download(struct pxl_cl_queue *queue, const struct pxl_pixels *to, cl_mem from,
                             size_t offset, struct pxl_rect rect, double *seconds,
                             pixcl_error *err);

/* Waits for every command so far, and fails unless each one succeeded. */
pixcl_status pxl_cl_queue_wait(struct pxl_cl_queue *queue, pixcl_error *err);

void pxl_cl_queue_close(struct pxl_cl_queue *queue);

#endif
