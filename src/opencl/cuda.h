/* CUDA's memory, through its driver, which is loaded on first need. Where OpenCL can import it,
 * kernels write straight into what a framework will read.
 *
 * Any of the caller's streams may be using memory that pixcl is handed or gets back, and which one
 * is not known. So pixcl waits for the whole device before it touches such memory, and finishes
 * before it returns. */
#ifndef PXL_OPENCL_CUDA_H
#define PXL_OPENCL_CUDA_H

#include "opencl/session.h"

struct pxl_cuda_memory {
    struct pxl_cl_buffer shared; /* the same memory, unless OpenCL has not imported it */
    uint64_t address;
    size_t size;
    int device;
};

/* Memory that has been given back, oldest first. Allocating and sharing it take milliseconds. */
struct pxl_cuda_pool {
    pthread_mutex_t lock;
    struct pxl_cuda_memory idle[6];
    int count;
};

/* CUDA's number for a session's device, or -1 if it has none. `session` may be NULL. */
int pxl_cuda_device_of(const struct pxl_cl_session *session);

/* It is shared with `session` if that is on the same device, and can be. It may still be in use.
 * A shortage that freeing the pool does not end is PIXCL_ERR_LIMIT. */
pixcl_status pxl_cuda_take(struct pxl_cuda_pool *pool, int device, struct pxl_cl_session *session,
                           size_t size, struct pxl_cuda_memory *memory, pixcl_error *err);
void pxl_cuda_return(struct pxl_cuda_pool *pool, struct pxl_cuda_memory memory);
void pxl_cuda_free(struct pxl_cuda_memory *memory);

pixcl_status pxl_cuda_wait(int device, pixcl_error *err);

/* Between any two addresses, of the host or of CUDA. It waits for `device` before and after. */
pixcl_status pxl_cuda_copy(int device, uint64_t to, uint64_t from, size_t size, pixcl_error *err);

#endif
