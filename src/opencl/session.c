#include "opencl/session.h"

/* Buffers this small are all alike, so that a new size of table allocates nothing. */
enum { SMALL_BUFFER = 1 << 12 };

/* Allocating stalls the whole device, so enough is kept for a picture on each of many threads. */
#define MOST_IDLE_BYTES (INT64_C(1) << 31)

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

/* A place for one more, unless the idle ones would then take too much. */
static struct pxl_cl_buffer *idle_place(struct pxl_cl_session *session, size_t size, size_t most)
{
    struct pxl_cl_buffer *place = NULL;
    for (int i = 0; i < PXL_CL_IDLE_RESIDENTS; i++) {
        size += session->idle_residents[i].size;
        place = session->idle_residents[i].memory ? place : &session->idle_residents[i];
    }
    return size <= most ? place : NULL;
}

void pxl_cl_return_resident(struct pxl_cl_session *session, struct pxl_cl_buffer buffer)
{
    if (!buffer.memory || pxl_cl_inherited())
        return;
    const size_t most = (size_t)PXL_MIN(session->budget / PXL_CL_QUEUES, MOST_IDLE_BYTES);
    while (buffer.size <= most / 2) {
        pthread_mutex_lock(&session->lock);
        struct pxl_cl_buffer *place = idle_place(session, buffer.size, most);
        if (!place)
            session->next_idle = (session->next_idle + 1) % PXL_CL_IDLE_RESIDENTS;
        struct pxl_cl_buffer *slot = place ? place : &session->idle_residents[session->next_idle],
                             displaced = *slot;
        *slot = place ? buffer : (struct pxl_cl_buffer){0};
        pthread_mutex_unlock(&session->lock);
        if (place)
            return;
        pxl_cl_free(&displaced);
    }
    pxl_cl_free(&buffer);
}
