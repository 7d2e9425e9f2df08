/* A context: the options, threads and device that a set of images shares. */
#ifndef PXL_ENGINE_CONTEXT_H
#define PXL_ENGINE_CONTEXT_H

#include "cpu/cpu.h"
#include "engine/accelerator.h"
#include "graph/builder.h"
#include "opencl/cuda.h"

struct pxl_callbacks {
    struct pxl_log log;
    pixcl_progress_fn *progress;
    void *progress_user;
};

struct pixcl_context {
    atomic_int references;
    struct pxl_context_options options;
    struct pxl_cpu cpu;
    struct pxl_accelerator accelerator;
    struct pxl_cuda_pool cuda;
    int side_by_side; /* the jobs that will run at once, if whoever runs them has said */

    /* No result depends on these, which tests prove by changing them. */
    bool unfused;
    int band_rows, launch_rows; /* 0 to let the engine choose */
    double cpu_handicap;        /* seconds that `auto` adds to the CPU's estimate */

    struct pxl_callbacks callbacks;
};

pixcl_status pxl_context_new(const struct pxl_context_options *options, pixcl_context **out,
                             pixcl_error *err);
pixcl_context *pxl_context_retain(pixcl_context *context);
void pxl_context_release(pixcl_context *context);

/* The first gives a copy, and the others go around any change. */
struct pxl_callbacks pxl_context_callbacks(pixcl_context *context);
void pxl_lock_callbacks(void);
void pxl_unlock_callbacks(void);

/* A job's share of the threads. It may use more, but sizes its memory for these. */
int pxl_context_share(const pixcl_context *context);

/* A builder with the context's limits, log and threads. */
struct pxl_builder pxl_context_builder(pixcl_context *context);

#endif
