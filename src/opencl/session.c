#include "opencl/session.h"

/* Buffers this small are all alike, so that a new size of table allocates nothing. */
enum { SMALL_BUFFER = 1 << 12 };

struct pxl_cl_buffer *pxl_cl_best_fit(struct pxl_cl_buffer *buffers, int count, size_t size)
{
    struct pxl_cl_buffer *best = NULL;
    for (int i = 0; i < count; i++) {
        const size_t room = buffers[i].size;
        if (buffers[i].memory && !buffers[i].in_use && room >= size &&
            room <= size + size / 4 + SMALL_BUFFER && (!best || room < best->size))
            best = &buffers[i];
    }
    return best;
}

pixcl_status pxl_cl_allocate(struct pxl_cl_session *session, cl_mem_flags flags, size_t size,
                             struct pxl_cl_buffer *buffer, pixcl_error *err)
{
    *buffer = (struct pxl_cl_buffer){0};
    const size_t whole_words = (size + 3) / 4 * 4; /* a kernel may read the last byte in one */
    TRY(CL_MAKE(err, buffer->memory, CreateBuffer, session->context, flags, whole_words, NULL));
    buffer->size = size;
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
    if ((int64_t)buffer.size <= session->budget / PXL_CL_QUEUES / PXL_CL_IDLE_RESIDENTS) {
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
