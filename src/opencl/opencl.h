/* The OpenCL executor, and the life of the session that it runs in. */
#ifndef PXL_OPENCL_OPENCL_H
#define PXL_OPENCL_OPENCL_H

#include "graph/executor.h"
#include "opencl/session.h"

/* A `budget` of 0 means half the device's memory. */
pixcl_status pxl_cl_session_open(const struct pxl_cl_device *device, int64_t budget,
                                 struct pxl_cl_session **out, pixcl_error *err);
struct pxl_cl_session *pxl_cl_session_retain(struct pxl_cl_session *session);
void pxl_cl_session_release(struct pxl_cl_session *session);

/* Without a session, it can only estimate, for a common GPU. */
struct pxl_executor pxl_cl_executor(struct pxl_cl_session *session);

/* For a run of that executor. */
struct pxl_cl_session *pxl_cl_session_of(struct pxl_run *run);

/* How many of the job's kernels would have to be compiled. */
int pxl_cl_missing_kernels(struct pxl_cl_session *session, const struct pxl_job *job);

#endif
