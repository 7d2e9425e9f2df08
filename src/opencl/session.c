#include "opencl/session.h"

#include <stdlib.h>

#include "opencl/build.h"
#include "opencl/environment.h"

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
    struct pxl_cl_session *session = calloc(1, sizeof *session);
    if (!session)
        return pxl_out_of_memory(err);
    session->references = 1;
    session->device = *device;
    session->budget =
        budget ? PXL_MIN(budget, (int64_t)device->memory) : (int64_t)device->memory / 2;
    pthread_mutex_init(&session->lock, NULL);
    pthread_cond_init(&session->lane_returned, NULL);
    for (int i = 0; i < PXL_CL_LANES; i++)
        session->lanes[i].session = session;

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
    for (int i = 0; i < PXL_CL_LANES; i++)
        pxl_cl_lane_close(&session->lanes[i]);
    for (int i = 0; i < PXL_CL_IDLE_RESIDENTS; i++)
        pxl_cl_free(&session->idle_residents[i]);
    pxl_cl_kernels_free(session->kernels);
    pxl_cl.ReleaseContext(session->context);
    free(session);
}

void pxl_cl_session_shrink(struct pxl_cl_session *session)
{
    pthread_mutex_lock(&session->lock);
    const int64_t budget = session->budget;
    session->budget = PXL_MIN(budget, (int64_t)1 << 30) / 4;
    for (int i = 0; i < PXL_CL_LANES; i++)
        if (!session->lanes[i].taken)
            pxl_cl_lane_reset(&session->lanes[i]);
    for (int i = 0; i < PXL_CL_IDLE_RESIDENTS; i++)
        pxl_cl_free(&session->idle_residents[i]);
    pthread_mutex_unlock(&session->lock);
}

struct pxl_cl_lane *pxl_cl_take_lane(struct pxl_cl_session *session, bool wait)
{
    struct pxl_cl_lane *lane = NULL;
    pthread_mutex_lock(&session->lock);
    for (;;) {
        for (int i = 0; i < PXL_CL_LANES && !lane; i++)
            lane = session->lanes[i].taken ? NULL : &session->lanes[i];
        if (lane || !wait)
            break;
        pthread_cond_wait(&session->lane_returned, &session->lock);
    }
    if (lane)
        lane->taken = true;
    pthread_mutex_unlock(&session->lock);
    return lane;
}

void pxl_cl_return_lane(struct pxl_cl_lane *lane)
{
    struct pxl_cl_session *session = lane->session;
    pxl_cl_lane_reset(lane);
    pthread_mutex_lock(&session->lock);
    lane->taken = false;
    pthread_cond_signal(&session->lane_returned);
    pthread_mutex_unlock(&session->lock);
}

pixcl_status pxl_cl_allocate(struct pxl_cl_session *session, cl_mem_flags flags, size_t size,
                             struct pxl_cl_buffer *buffer, pixcl_error *err)
{
    *buffer = (struct pxl_cl_buffer){0};
    const size_t whole_words = (size + 3) / 4 * 4; /* a kernel may read the last byte in one */
    TRY(CL_MAKE(err, buffer->memory, CreateBuffer, session->context, flags, whole_words, NULL));
    buffer->size = size;
    session->allocations++;
    return PIXCL_OK;
}

void pxl_cl_free(struct pxl_cl_buffer *buffer)
{
    if (buffer->memory)
        pxl_cl.ReleaseMemObject(buffer->memory);
    *buffer = (struct pxl_cl_buffer){0};
}

pixcl_status pxl_cl_take_resident(struct pxl_cl_session *session, size_t size,
                                  struct pxl_cl_buffer *buffer, pixcl_error *err)
{
    pthread_mutex_lock(&session->lock);
    struct pxl_cl_buffer *idle =
        pxl_cl_best_fit(session->idle_residents, PXL_CL_IDLE_RESIDENTS, size);
    if (idle) {
        *buffer = *idle;
        *idle = (struct pxl_cl_buffer){0};
    }
    pthread_mutex_unlock(&session->lock);
    return idle ? PIXCL_OK : pxl_cl_allocate(session, CL_MEM_READ_WRITE, size, buffer, err);
}

void pxl_cl_return_resident(struct pxl_cl_session *session, struct pxl_cl_buffer buffer)
{
    if (!buffer.memory || pxl_cl_inherited())
        return;
    if ((int64_t)buffer.size <= session->budget / PXL_CL_LANES / PXL_CL_IDLE_RESIDENTS) {
        pthread_mutex_lock(&session->lock);
        int place = 0;
        while (place < PXL_CL_IDLE_RESIDENTS && session->idle_residents[place].memory)
            place++;
        if (place == PXL_CL_IDLE_RESIDENTS)
            place = session->next_idle = (session->next_idle + 1) % PXL_CL_IDLE_RESIDENTS;
        const struct pxl_cl_buffer displaced = session->idle_residents[place];
        session->idle_residents[place] = buffer;
        buffer = displaced;
        pthread_mutex_unlock(&session->lock);
    }
    pxl_cl_free(&buffer);
}
