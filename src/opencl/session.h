/* An open device: its OpenCL context, compiled kernels and queues. Jobs on any threads share it. */
#ifndef PXL_OPENCL_SESSION_H
#define PXL_OPENCL_SESSION_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/pixels.h"
#include "opencl/devices.h"

enum {
    PXL_CL_QUEUES = 4,
    PXL_CL_IDLE_RESIDENTS = 64,
    PXL_CL_IDLE_PINNED = 32,
    PXL_CL_FAMILIES = 64
};

struct pxl_cl_buffer {
    cl_mem memory;
    size_t size;
    bool in_use;
};

/* Host memory that the device reads and writes at full speed. */
struct pxl_cl_pinned {
    struct pxl_cl_buffer buffer;
    uint8_t *bytes; /* where it is mapped */
};

struct pxl_cl_session {
    atomic_int references;
    struct pxl_cl_device device;
    cl_context context;
    _Atomic int64_t budget;      /* bytes for all the queues' buffers */
    int64_t full_budget;         /* before any shortage */
    _Atomic int64_t coded_bytes; /* of the pixels that jobs hold for its codecs */
    atomic_long launches;

    /* After a failure the context may be unusable, so nothing is sent to it again. */
    atomic_bool lost;
    /* It ran out of memory even for small pieces. */
    atomic_bool exhausted;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t queue_returned;
    struct pxl_cl_queue *queues;
    struct pxl_cl_errand *errands; /* that wait for one */
    struct pxl_cl_kernel *kernels;
    /* The latest kinds of filtering pass, and the length that has a kernel of its own. */
    struct pxl_cl_family {
        uint64_t programs;
        int taps_x, taps_y;
        float corner_weight; /* of the latest filter, to know it again */
        int repeats;
    } families[PXL_CL_FAMILIES];
    int next_family;
    struct pxl_cl_buffer idle_residents[PXL_CL_IDLE_RESIDENTS];
    int next_idle;
    struct pxl_cl_pinned idle_pinned[PXL_CL_IDLE_PINNED];
};

/* What a pxl_device_memory is. It keeps its session alive. */
struct pxl_cl_memory {
    struct pxl_device_memory base;
    struct pxl_cl_session *session;
    struct pxl_cl_buffer buffer;
};

static inline cl_mem pxl_cl_memory_of(const struct pxl_pixels *pixels)
{
    return ((const struct pxl_cl_memory *)pixels->device)->buffer.memory;
}

/* The smallest idle buffer that holds `size` bytes without wasting many; or NULL. */
struct pxl_cl_buffer *pxl_cl_best_fit(struct pxl_cl_buffer *buffers, int count, size_t size);

pixcl_status pxl_cl_allocate(struct pxl_cl_session *session, cl_mem_flags flags, size_t size,
                             struct pxl_cl_buffer *buffer, pixcl_error *err);
void pxl_cl_free(struct pxl_cl_buffer *buffer);

/* A buffer that outlasts a queue's turn: a kept image, or a job's tables. A few are pooled. */
pixcl_status pxl_cl_take_resident(struct pxl_cl_session *session, size_t size,
                                  struct pxl_cl_buffer *buffer, pixcl_error *err);
void pxl_cl_return_resident(struct pxl_cl_session *session, struct pxl_cl_buffer buffer);

#endif
