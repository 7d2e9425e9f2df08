/* Sharing the work of libjxl among the threads of a context. */
#ifndef PXL_CODECS_JXL_THREADS_H
#define PXL_CODECS_JXL_THREADS_H

#include <jxl/parallel_runner.h>

#include "base/pool.h"

struct pxl_jxl_threads {
    struct pxl_pool *pool; /* may be NULL for one thread */
    int count;
};

/* A JxlParallelRunner. */
JxlParallelRetCode pxl_jxl_run(void *threads, void *state, JxlParallelRunInit start,
                               JxlParallelRunFunction item, uint32_t first, uint32_t end);

#endif
