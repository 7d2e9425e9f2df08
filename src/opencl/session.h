/* An open device: its OpenCL context, compiled kernels and lanes. Jobs on any threads share it. */
#ifndef PXL_OPENCL_SESSION_H
#define PXL_OPENCL_SESSION_H

#include <pthread.h>
#include <stdatomic.h>

#include "opencl/lane.h"

enum { PXL_CL_LANES = 4, PXL_CL_IDLE_RESIDENTS = 4 };

struct pxl_cl_session {
    atomic_int references;
    struct pxl_cl_device device;
    cl_context context;
    _Atomic int64_t budget; /* bytes for all the lanes' buffers */
    atomic_long builds, allocations, launches;

    /* After a failure the context may be unusable, so nothing is sent to it again. */
    atomic_bool lost;
    /* It ran out of memory even for small pieces. */
    atomic_bool exhausted;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t lane_returned;
    struct pxl_cl_lane lanes[PXL_CL_LANES];
    struct pxl_cl_kernel *kernels;
    struct pxl_cl_buffer idle_residents[PXL_CL_IDLE_RESIDENTS];
    int next_idle;
};

/* A `budget` of 0 means half the device's memory. */
pixcl_status pxl_cl_session_open(const struct pxl_cl_device *device, int64_t budget,
                                 struct pxl_cl_session **out, pixcl_error *err);
struct pxl_cl_session *pxl_cl_session_retain(struct pxl_cl_session *session);
void pxl_cl_session_release(struct pxl_cl_session *session);

/* Lowers the budget, and frees what lies idle beyond it. */
void pxl_cl_session_shrink(struct pxl_cl_session *session);

/* A lane for the caller alone. Without `wait`, NULL if all are in use. */
struct pxl_cl_lane *pxl_cl_take_lane(struct pxl_cl_session *session, bool wait);

/* Waits for whatever is still in the lane's queue, and hands the lane back. */
void pxl_cl_return_lane(struct pxl_cl_lane *lane);

pixcl_status pxl_cl_allocate(struct pxl_cl_session *session, cl_mem_flags flags, size_t size,
                             struct pxl_cl_buffer *buffer, pixcl_error *err);
void pxl_cl_free(struct pxl_cl_buffer *buffer);

/* A buffer that outlasts a lane's turn: a kept image, or a job's tables. A few are pooled. */
pixcl_status pxl_cl_take_resident(struct pxl_cl_session *session, size_t size,
                                  struct pxl_cl_buffer *buffer, pixcl_error *err);
void pxl_cl_return_resident(struct pxl_cl_session *session, struct pxl_cl_buffer buffer);

#endif
