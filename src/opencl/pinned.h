/* Pinned memory that a job fills or empties while it holds no queue. Pinning is slow, so the
 * session keeps what it has pinned. */
#ifndef PXL_OPENCL_PINNED_H
#define PXL_OPENCL_PINNED_H

#include "opencl/queue.h"

/* The caller holds no queue for either. Return it even after a failure. */
pixcl_status pxl_cl_take_pinned(struct pxl_cl_session *session, size_t size,
                                struct pxl_cl_pinned *pinned, pixcl_error *err);
void pxl_cl_return_pinned(struct pxl_cl_session *session, struct pxl_cl_pinned pinned);

/* Takes over a queue's staging, with what it holds, so that the queue can be returned first. */
struct pxl_cl_pinned pxl_cl_keep_staging(struct pxl_cl_queue *queue);

#endif
