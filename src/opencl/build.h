/* Compiling kernels, once for each session and, through the cache, once for each driver. */
#ifndef PXL_OPENCL_BUILD_H
#define PXL_OPENCL_BUILD_H

#include "opencl/queue.h"

struct pxl_cl_kernel {
    struct pxl_cl_kernel *next;
    /* Held while it is built, and from setting its first argument until it is queued. */
    pthread_mutex_t lock;
    cl_program program;
    cl_kernel kernel;
    atomic_bool built;
    size_t largest_group;  /* which can be below the device's */
    cl_ulong local_memory; /* that it needs, with whatever its compiler added */
    char text[];
};

/* The kernel `run` of `text`, whose #include lines name embedded files. It lasts as long as the
 * session. Time spent compiling is added to `*seconds`. */
pixcl_status pxl_cl_build(struct pxl_cl_session *session, const char *text,
                          struct pxl_cl_kernel **kernel, double *seconds, pixcl_error *err);

/* Whether building `text` would be quick, since it is in memory or in the cache. */
bool pxl_cl_is_built(struct pxl_cl_session *session, const char *text);

void pxl_cl_kernels_free(struct pxl_cl_kernel *kernels);

struct pxl_cl_arg {
    size_t size;
    const void *value;
};

#define PXL_CL_ARG(variable) \
    ((struct pxl_cl_arg){sizeof(__typeof__(variable)), (const void *)&(variable)})

/* For the two parameters of a list. */
#define PXL_CL_ARGS(...) \
    (const struct pxl_cl_arg[]){__VA_ARGS__}, COUNT(((const struct pxl_cl_arg[]){__VA_ARGS__}))

/* Seconds, by the device's cautious speed. A display's watchdog resets a GPU that is busy for much
 * longer. */
#define PXL_CL_LONGEST_LAUNCH 0.04

/* The one way in which a kernel is queued: `groups` of `group` work-items each, along x and y. */
pixcl_status pxl_cl_launch(struct pxl_cl_queue *queue, struct pxl_cl_kernel *kernel,
                           const struct pxl_cl_arg *args, int arg_count, const int groups[2],
                           int group, double *seconds, pixcl_error *err);

#endif
