/* Work that several jobs can have done in the same launches, when they would otherwise wait for a
 * queue. */
#ifndef PXL_OPENCL_ERRAND_H
#define PXL_OPENCL_ERRAND_H

#include "opencl/queue.h"

/* Its owner sets the first two, and embeds it as its first member. */
struct pxl_cl_errand {
    /* Does a list of errands that have this function, on the thread of the first. */
    pixcl_status (*run)(struct pxl_cl_queue *queue, struct pxl_cl_errand *errands,
                        pixcl_error *err);
    double weight; /* those that are done together add up to 1 at most */

    struct pxl_cl_errand *next;
    enum { PXL_CL_WAITING, PXL_CL_TAKEN, PXL_CL_DONE } state;
    pixcl_error error;
};

/* Returns once it is done, by this thread or another. */
pixcl_status pxl_cl_run_errand(struct pxl_cl_session *session, struct pxl_cl_errand *errand,
                               pixcl_error *err);

#endif
