#include "opencl/queue.h"

#include <stdlib.h>

enum {
    /* Pinning is slow, so staging grows only as far as transfers need it to. */
    LEAST_STAGING = 1 << 18,
    MOST_STAGING = 24 << 20,
};

struct pxl_cl_command {
    struct pxl_cl_command *earlier;
    cl_event event;
    const char *what;
    double *seconds;
};

pixcl_status pxl_cl_queue_begin(struct pxl_cl_queue *queue, const struct pxl_job *job,
                                pixcl_error *err)
{
    const struct pxl_cl_session *session = queue->session;
    queue->pool = job ? job->pool : NULL;
    if (session->lost)
        return pxl_fail(err, PIXCL_ERR_DEVICE, "the device failed earlier");
    /* Timing makes every command dearer, so it starts only once a job asks for it. */
    const bool starts_timing =
        job && pxl_log_wants(&job->log, PIXCL_LOG_PROFILE) && !queue->is_timed;
    if (queue->handle && !starts_timing)
        return PIXCL_OK;
    cl_command_queue handle;
    TRY(CL_MAKE(err, handle, CreateCommandQueue, session->context, session->device.id,
                starts_timing ? CL_QUEUE_PROFILING_ENABLE : 0));
    if (queue->handle)
        pxl_cl.ReleaseCommandQueue(queue->handle);
    queue->handle = handle;
    queue->is_timed = starts_timing;
    return PIXCL_OK;
}

/* Frees idle buffers, oldest first, until `size` more bytes fit the queue's share. */
static void make_room(struct pxl_cl_queue *queue, size_t size)
{
    enum { MOST_BUFFERS = 64 };
    int64_t total = (int64_t)size;
    for (int i = 0; i < queue->buffer_count; i++)
        total += (int64_t)queue->buffers[i].size;
    int kept = 0;
    for (int i = 0, left = queue->buffer_count; i < queue->buffer_count; i++) {
        struct pxl_cl_buffer *buffer = &queue->buffers[i];
        if (!buffer->in_use &&
            (total > queue->session->budget / PXL_CL_QUEUES || left > MOST_BUFFERS)) {
            total -= (int64_t)buffer->size;
            left--;
            pxl_cl_free(buffer);
        } else {
            queue->buffers[kept++] = *buffer;
        }
    }
    queue->buffer_count = kept;
}

pixcl_status pxl_cl_borrow(struct pxl_cl_queue *queue, size_t size, cl_mem *memory,
                           pixcl_error *err)
{
    struct pxl_cl_buffer *buffer = pxl_cl_best_fit(queue->buffers, queue->buffer_count, size);
    if (!buffer) {
        make_room(queue, size);
        struct pxl_cl_buffer *buffers =
            realloc(queue->buffers, (size_t)(queue->buffer_count + 1) * sizeof *buffers);
        if (!buffers)
            return pxl_out_of_memory(err);
        queue->buffers = buffers;
        buffer = &buffers[queue->buffer_count];
        TRY(pxl_cl_allocate(queue->session, CL_MEM_READ_WRITE, size, buffer, err));
        queue->buffer_count++;
    }
    buffer->in_use = true;
    *memory = buffer->memory;
    return PIXCL_OK;
}

pixcl_status pxl_cl_borrow_ample(struct pxl_cl_queue *queue, size_t size, cl_mem *memory,
                                 pixcl_error *err)
{
    size_t rounded = 1;
    while (rounded < size)
        rounded *= PXL_CL_AMPLE;
    return pxl_cl_borrow(queue, rounded, memory, err);
}

void pxl_cl_give_back(struct pxl_cl_queue *queue, cl_mem memory)
{
    for (int i = 0; i < queue->buffer_count; i++)
        if (queue->buffers[i].memory == memory)
            queue->buffers[i].in_use = false;
}

cl_event *pxl_cl_event(struct pxl_cl_queue *queue, const char *what, double *seconds)
{
    struct pxl_cl_command *command = PXL_NEW(&queue->arena, struct pxl_cl_command, 1);
    if (!command)
        return NULL;
    *command = (struct pxl_cl_command){queue->commands, NULL, what, seconds};
    queue->commands = command;
    return &command->event;
}

pixcl_status pxl_cl_write(struct pxl_cl_queue *queue, cl_mem to, size_t offset, const void *from,
                          size_t size, pixcl_error *err)
{
    cl_event *event = pxl_cl_event(queue, "an upload", NULL);
    return event ? CL_CALL(err, EnqueueWriteBuffer, queue->handle, to, CL_FALSE, offset, size, from,
                           0, NULL, event)
                 : pxl_out_of_memory(err);
}

pixcl_status pxl_cl_read(struct pxl_cl_queue *queue, cl_mem from, void *to, size_t size,
                         pixcl_error *err)
{
    cl_event *event = pxl_cl_event(queue, "a download", NULL);
    return event ? CL_CALL(err, EnqueueReadBuffer, queue->handle, from, CL_FALSE, 0, size, to, 0,
                           NULL, event)
                 : pxl_out_of_memory(err);
}

pixcl_status pxl_cl_clear(struct pxl_cl_queue *queue, cl_mem memory, size_t size, pixcl_error *err)
{
    static const uint32_t zero = 0;
    cl_event *event = pxl_cl_event(queue, "a fill", NULL);
    return event ? CL_CALL(err, EnqueueFillBuffer, queue->handle, memory, &zero, sizeof zero, 0,
                           size, 0, NULL, event)
                 : pxl_out_of_memory(err);
}

static pixcl_status ask_outcome(cl_event event, cl_int *outcome, pixcl_error *err)
{
    return CL_CALL(err, GetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *outcome,
                   outcome, NULL);
}

/* A command that failed still counts as finished, so each one's status is asked for. */
static pixcl_status check_command(const struct pxl_cl_command *command, pixcl_error *err)
{
    cl_int outcome;
    TRY(ask_outcome(command->event, &outcome, err));
    /* With several threads at work, NVIDIA's clFinish can return before an event says that it is
     * done. */
    if (outcome > CL_COMPLETE) {
        const cl_int code = pxl_cl.WaitForEvents(1, &command->event);
        if (code != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) /* the event has the cause */
            TRY(pxl_cl_check(code, "clWaitForEvents", err));
        TRY(ask_outcome(command->event, &outcome, err));
    }
    TRY(pxl_cl_check(outcome, command->what, err));
    if (command->seconds) {
        cl_ulong start, end;
        TRY(CL_CALL(err, GetEventProfilingInfo, command->event, CL_PROFILING_COMMAND_START,
                    sizeof start, &start, NULL));
        TRY(CL_CALL(err, GetEventProfilingInfo, command->event, CL_PROFILING_COMMAND_END,
                    sizeof end, &end, NULL));
        *command->seconds += 1e-9 * (double)(end - start);
    }
    return PIXCL_OK;
}

static void release_commands(struct pxl_cl_queue *queue)
{
    for (; queue->commands; queue->commands = queue->commands->earlier)
        if (queue->commands->event)
            pxl_cl.ReleaseEvent(queue->commands->event);
}

pixcl_status pxl_cl_queue_wait(struct pxl_cl_queue *queue, pixcl_error *err)
{
    TRY(CL_CALL(err, Finish, queue->handle));
    /* The earliest failure is the cause, and is checked last so that it is the one reported. */
    pixcl_status status = PIXCL_OK;
    for (const struct pxl_cl_command *command = queue->commands; command;
         command = command->earlier) {
        const pixcl_status own = check_command(command, err);
        status = own == PIXCL_OK ? status : own;
    }
    TRY(status);
    release_commands(queue);

    const struct pxl_cl_arrival *arrival = &queue->arrival;
    if (arrival->staged.data)
        pxl_pixels_copy_on(queue->pool, &arrival->home, &arrival->staged, arrival->staged.rect);
    queue->arrival = (struct pxl_cl_arrival){0};
    queue->staged = 0;
    return PIXCL_OK;
}

void pxl_cl_unpin(struct pxl_cl_queue *queue, struct pxl_cl_pinned *pinned)
{
    if (pinned->bytes && queue->handle) {
        pxl_cl.EnqueueUnmapMemObject(queue->handle, pinned->buffer.memory, pinned->bytes, 0, NULL,
                                     NULL);
        pxl_cl.Finish(queue->handle);
    }
    pinned->bytes = NULL;
    pxl_cl_free(&pinned->buffer);
}

pixcl_status pxl_cl_pin(struct pxl_cl_queue *queue, size_t size, struct pxl_cl_pinned *pinned,
                        pixcl_error *err)
{
    pxl_cl_unpin(queue, pinned);
    TRY(pxl_cl_allocate(queue->session, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size,
                        &pinned->buffer, err));
    const pixcl_status status =
        CL_MAKE(err, pinned->bytes, EnqueueMapBuffer, queue->handle, pinned->buffer.memory, CL_TRUE,
                CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL);
    if (status != PIXCL_OK) {
        pinned->bytes = NULL;
        pxl_cl_free(&pinned->buffer);
    }
    return status;
}

pixcl_status pxl_cl_take_staging(struct pxl_cl_queue *queue, size_t size, uint8_t **bytes,
                                 pixcl_error *err)
{
    if (size > queue->staging.buffer.size)
        TRY(pxl_cl_pin(
            queue,
            PXL_MAX(PXL_MIN(size + size / 4 + LEAST_STAGING, queue->session->device.largest_buffer),
                    size),
            &queue->staging, err));
    *bytes = queue->staging.bytes;
    return PIXCL_OK;
}

/* Pinned room for as many of `rect`'s first rows as fit. */
static pixcl_status take_pinned_rows(struct pxl_cl_queue *queue, struct pxl_layout layout,
                                     struct pxl_rect rect, struct pxl_pixels *staged,
                                     pixcl_error *err)
{
    const size_t stride = (size_t)pxl_rect_width(rect) * pxl_pixel_size(layout);
    const size_t share = (size_t)PXL_MIN(queue->session->budget / PXL_CL_QUEUES,
                                         (int64_t)queue->session->device.largest_buffer);
    const size_t most = PXL_MAX(PXL_MIN(MOST_STAGING, share), stride);
    const size_t size = PXL_MIN(stride * (size_t)pxl_rect_height(rect), most / stride * stride);
    if (queue->staged + size > queue->staging.buffer.size) {
        const size_t wanted =
            PXL_MIN(PXL_MAX((queue->staged + size) / 8 * 9 + 8, LEAST_STAGING), most);
        TRY(pxl_cl_queue_wait(queue, err));
        if (wanted > queue->staging.buffer.size)
            TRY(pxl_cl_pin(queue, wanted, &queue->staging, err));
    }
    rect.y1 = rect.y0 + (int)(size / stride);
    *staged = (struct pxl_pixels){queue->staging.bytes + queue->staged, stride, layout, rect, 0};
    queue->staged += size;
    return PIXCL_OK;
}

pixcl_status pxl_cl_upload(struct pxl_cl_queue *queue, cl_mem to, const struct pxl_pixels *from,
                           struct pxl_rect rect, double *seconds, pixcl_error *err)
{
    for (size_t offset = 0; !pxl_rect_empty(rect);) {
        struct pxl_pixels staged;
        TRY(take_pinned_rows(queue, from->layout, rect, &staged, err));
        pxl_pixels_copy_on(queue->pool, &staged, from, staged.rect);
        const size_t size = staged.stride * (size_t)pxl_rect_height(staged.rect);
        cl_event *event = pxl_cl_event(queue, "an upload", seconds);
        if (!event)
            return pxl_out_of_memory(err);
        TRY(CL_CALL(err, EnqueueWriteBuffer, queue->handle, to, CL_FALSE, offset, size, staged.data,
                    0, NULL, event));
        offset += size;
        rect.y0 = staged.rect.y1;
    }
    return PIXCL_OK;
}

pixcl_status pxl_cl_download(struct pxl_cl_queue *queue, const struct pxl_pixels *to, cl_mem from,
                             size_t offset, struct pxl_rect rect, double *seconds, pixcl_error *err)
{
    while (!pxl_rect_empty(rect)) {
        if (queue->arrival.staged.data)
            TRY(pxl_cl_queue_wait(queue, err));
        /* The queue is in order, so the uploads' room is free by the time that this runs. */
        if (queue->staging.buffer.size >= (size_t)pxl_rect_area(rect) * pxl_pixel_size(to->layout))
            queue->staged = 0;
        struct pxl_pixels staged;
        TRY(take_pinned_rows(queue, to->layout, rect, &staged, err));
        const size_t size = staged.stride * (size_t)pxl_rect_height(staged.rect);
        cl_event *event = pxl_cl_event(queue, "a download", seconds);
        if (!event)
            return pxl_out_of_memory(err);
        TRY(CL_CALL(err, EnqueueReadBuffer, queue->handle, from, CL_FALSE, offset, size,
                    staged.data, 0, NULL, event));
        queue->arrival = (struct pxl_cl_arrival){staged, *to};
        offset += size;
        rect.y0 = staged.rect.y1;
    }
    return PIXCL_OK;
}

/* Ends a turn, however it went. */
static void reset(struct pxl_cl_queue *queue)
{
    /* After a failure, commands may still be using the arena. If they cannot even be waited for, it
     * stays for as long as the queue does. */
    if (queue->commands && pxl_cl.Finish(queue->handle) != CL_SUCCESS) {
        queue->stuck = true;
        queue->session->lost = true;
    }
    release_commands(queue);
    if (!queue->stuck)
        pxl_arena_free(&queue->arena);
    queue->arrival = (struct pxl_cl_arrival){0};
    queue->staged = 0;
    for (int i = 0; i < queue->buffer_count; i++)
        queue->buffers[i].in_use = false;
    make_room(queue, 0);
}

void pxl_cl_queue_close(struct pxl_cl_queue *queue)
{
    pxl_cl_unpin(queue, &queue->staging);
    for (int i = 0; i < queue->buffer_count; i++)
        pxl_cl_free(&queue->buffers[i]);
    free(queue->buffers);
    pxl_cl_free(&queue->constants);
    if (queue->handle)
        pxl_cl.ReleaseCommandQueue(queue->handle);
    pxl_arena_free(&queue->arena);
}

void pxl_cl_shrink_budget(struct pxl_cl_session *session)
{
    pthread_mutex_lock(&session->lock);
    const int64_t budget = session->budget;
    session->budget = PXL_MIN(budget, (int64_t)1 << 30) / 4;
    for (int i = 0; i < PXL_CL_QUEUES; i++)
        if (!session->queues[i].taken)
            reset(&session->queues[i]);
    for (int i = 0; i < PXL_CL_IDLE_RESIDENTS; i++)
        pxl_cl_free(&session->idle_residents[i]);
    pthread_mutex_unlock(&session->lock);
}

struct pxl_cl_queue *pxl_cl_take_idle_queue(struct pxl_cl_session *session)
{
    for (struct pxl_cl_queue *queue = session->queues; queue < session->queues + PXL_CL_QUEUES;
         queue++) {
        if (!queue->taken) {
            queue->taken = true;
            return queue;
        }
    }
    return NULL;
}

struct pxl_cl_queue *pxl_cl_take_queue(struct pxl_cl_session *session, bool wait)
{
    struct pxl_cl_queue *queue;
    pthread_mutex_lock(&session->lock);
    while (!(queue = pxl_cl_take_idle_queue(session)) && wait)
        pthread_cond_wait(&session->queue_returned, &session->lock);
    pthread_mutex_unlock(&session->lock);
    return queue;
}

void pxl_cl_return_queue(struct pxl_cl_queue *queue)
{
    struct pxl_cl_session *session = queue->session;
    reset(queue);
    pthread_mutex_lock(&session->lock);
    queue->taken = false;
    pthread_cond_broadcast(&session->queue_returned);
    pthread_mutex_unlock(&session->lock);
}
