/* Opening a session, and closing it with all that it owns. */
#include <stdlib.h>

#include "opencl/build.h"
#include "opencl/environment.h"
#include "opencl/opencl.h"

static pixcl_status create_context(struct pxl_cl_session *session, pixcl_error *err)
{
    const struct pxl_cl_device *device = &session->device;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)device->platform, 0};
    TRY(pxl_environment_save(err));
    const pixcl_status status =
        CL_MAKE(err, session->context, CreateContext, properties, 1, &device->id, NULL, NULL);
    pxl_environment_restore();
    return status;
}

pixcl_status pxl_cl_session_open(const struct pxl_cl_device *device, int64_t budget,
                                 struct pxl_cl_session **out, pixcl_error *err)
{
    struct pxl_cl_session *session =
        calloc(1, sizeof *session + PXL_CL_QUEUES * sizeof *session->queues);
    if (!session)
        return pxl_out_of_memory(err);
    session->references = 1;
    session->device = *device;
    session->queues = (struct pxl_cl_queue *)(session + 1);
    session->budget = session->full_budget =
        budget ? PXL_MIN(budget, (int64_t)device->memory) : (int64_t)device->memory / 2;
    pthread_mutex_init(&session->lock, NULL);
    pthread_cond_init(&session->queue_returned, NULL);
    for (int i = 0; i < PXL_CL_QUEUES; i++)
        session->queues[i].session = session;

    const pixcl_status status = create_context(session, err);
    if (status == PIXCL_OK)
        *out = session;
    else
        free(session);
    return status;
}

struct pxl_cl_session *pxl_cl_session_retain(struct pxl_cl_session *session)
{
    atomic_fetch_add(&session->references, 1);
    return session;
}

void pxl_cl_session_release(struct pxl_cl_session *session)
{
    if (!session || pxl_cl_inherited() || atomic_fetch_sub(&session->references, 1) != 1)
        return;
    for (int i = 0; i < PXL_CL_IDLE_PINNED; i++)
        pxl_cl_unpin(session->queues, &session->idle_pinned[i]);
    for (int i = 0; i < PXL_CL_QUEUES; i++)
        pxl_cl_queue_close(&session->queues[i]);
    for (int i = 0; i < PXL_CL_IDLE_RESIDENTS; i++)
        pxl_cl_free(&session->idle_residents[i]);
    pxl_cl_kernels_free(session->kernels);
    pxl_cl.ReleaseContext(session->context);
    free(session);
}
