/* A lane: an in-order queue with its own pool of buffers and its own pinned memory. One piece of a
 * job goes up, through its kernels and down in one lane, and pieces in different lanes overlap. So
 * no queue ever waits for another, and only the lane's holder touches it. */
#ifndef PXL_OPENCL_LANE_H
#define PXL_OPENCL_LANE_H

#include "base/arena.h"
#include "base/pixels.h"
#include "base/pool.h"
#include "opencl/devices.h"

struct pxl_cl_buffer {
    cl_mem memory;
    size_t size;
    bool in_use;
};

/* Rows that are on their way to pinned memory, and where they belong. */
struct pxl_cl_arrival {
    struct pxl_pixels staged, home;
};

struct pxl_cl_lane {
    struct pxl_cl_session *session;
    bool taken, stuck;
    cl_command_queue queue;

    struct pxl_cl_buffer *buffers;
    int buffer_count;
    struct pxl_cl_buffer constants, pinned;
    uint8_t *staging; /* where `pinned` is mapped */
    size_t staged;

    /* For one turn */
    struct pxl_pool *pool;
    struct pxl_arena arena; /* host memory that commands may still be using */
    struct pxl_cl_command *commands;
    struct pxl_cl_arrival arrival;
};

/* The smallest idle buffer that holds `size` bytes without wasting many; or NULL. */
struct pxl_cl_buffer *pxl_cl_best_fit(struct pxl_cl_buffer *buffers, int count, size_t size);

/* Begins a turn. `pool` copies rows to and from pinned memory. */
pixcl_status pxl_cl_lane_begin(struct pxl_cl_lane *lane, struct pxl_pool *pool, pixcl_error *err);

/* A buffer until the turn ends or it is given back; commands already queued may still read it then.
 */
pixcl_status pxl_cl_borrow(struct pxl_cl_lane *lane, size_t size, cl_mem *memory, pixcl_error *err);
void pxl_cl_give_back(struct pxl_cl_lane *lane, cl_mem memory);

/* Room for the event of a command about to be queued, whose time will be added to `*seconds` unless
 * that is NULL. Returns NULL if memory ran out. */
cl_event *pxl_cl_event(struct pxl_cl_lane *lane, const char *what, double *seconds);

/* The buffer holds `rect` of the pixels, in packed rows. A download is whole after the next wait.
 */
pixcl_status pxl_cl_upload(struct pxl_cl_lane *lane, cl_mem to, const struct pxl_pixels *from,
                           struct pxl_rect rect, double *seconds, pixcl_error *err);
pixcl_status pxl_cl_download(struct pxl_cl_lane *lane, const struct pxl_pixels *to, cl_mem from,
                             struct pxl_rect rect, double *seconds, pixcl_error *err);

/* Waits for every command so far, and fails unless each one succeeded. */
pixcl_status pxl_cl_lane_wait(struct pxl_cl_lane *lane, pixcl_error *err);

/* For the session: ending a turn however it went, and releasing everything. */
void pxl_cl_lane_reset(struct pxl_cl_lane *lane);
void pxl_cl_lane_close(struct pxl_cl_lane *lane);

#endif
