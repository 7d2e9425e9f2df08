/* Pinned memory that a job fills or empties while it holds no queue. Pinning is slow, so the
 * session keeps what it has pinned. */
#ifndef PXL_OPENCL_PINNED_H
#define PXL_OPENCL_PINNED_H

#include "opencl/session.h"

/* The caller holds no queue for either. Return it even after a failure. */
pixcl_status pxl_cl_take_pinned(struct pxl_cl_session *session, size_t size,
                                struct pxl_cl_pinned *pinned, pixcl_error *err);
void pxl_cl_return_pinned(struct pxl_cl_session *session, struct pxl_cl_pinned pinned);

#endif
