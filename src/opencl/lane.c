#include "opencl/lane.h"

#include <stdlib.h>

#include "opencl/session.h"

enum {
    /* Pinning is slow, so staging grows only as far as transfers need it to. */
    LEAST_STAGING = 1 << 18,
    MOST_STAGING = 24 << 20,
    BYTES_PER_COPIER = 1 << 18,
    /* Buffers this small are all alike, so that a new size of table allocates nothing. */
    SMALL_BUFFER = 1 << 12,
};

struct pxl_cl_command {
    struct pxl_cl_command *earlier;
    cl_event event;
    const char *what;
    double *seconds;
};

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

pixcl_status pxl_cl_lane_begin(struct pxl_cl_lane *lane, struct pxl_pool *pool, pixcl_error *err)
{
    const struct pxl_cl_session *session = lane->session;
    lane->pool = pool;
    if (session->lost)
        return pxl_fail(err, PIXCL_ERR_DEVICE, "the device failed earlier");
    if (lane->queue)
        return PIXCL_OK;
    return CL_MAKE(err, lane->queue, CreateCommandQueue, session->context, session->device.id,
                   CL_QUEUE_PROFILING_ENABLE);
}

/* Frees idle buffers, oldest first, until `size` more bytes fit the lane's share. */
static void make_room(struct pxl_cl_lane *lane, size_t size)
{
    enum { MOST_BUFFERS = 64 };
    int64_t total = (int64_t)size;
    for (int i = 0; i < lane->buffer_count; i++)
        total += (int64_t)lane->buffers[i].size;
    int kept = 0;
    for (int i = 0, left = lane->buffer_count; i < lane->buffer_count; i++) {
        struct pxl_cl_buffer *buffer = &lane->buffers[i];
        if (!buffer->in_use &&
            (total > lane->session->budget / PXL_CL_LANES || left > MOST_BUFFERS)) {
            total -= (int64_t)buffer->size;
            left--;
            pxl_cl_free(buffer);
        } else {
            lane->buffers[kept++] = *buffer;
        }
    }
    lane->buffer_count = kept;
}

pixcl_status pxl_cl_borrow(struct pxl_cl_lane *lane, size_t size, cl_mem *memory, pixcl_error *err)
{
    struct pxl_cl_buffer *buffer = pxl_cl_best_fit(lane->buffers, lane->buffer_count, size);
    if (!buffer) {
        make_room(lane, size);
        struct pxl_cl_buffer *buffers =
            realloc(lane->buffers, (size_t)(lane->buffer_count + 1) * sizeof *buffers);
        if (!buffers)
            return pxl_out_of_memory(err);
        lane->buffers = buffers;
        buffer = &buffers[lane->buffer_count];
        TRY(pxl_cl_allocate(lane->session, CL_MEM_READ_WRITE, size, buffer, err));
        lane->buffer_count++;
    }
    buffer->in_use = true;
    *memory = buffer->memory;
    return PIXCL_OK;
}

void pxl_cl_give_back(struct pxl_cl_lane *lane, cl_mem memory)
{
    for (int i = 0; i < lane->buffer_count; i++)
        if (lane->buffers[i].memory == memory)
            lane->buffers[i].in_use = false;
}

cl_event *pxl_cl_event(struct pxl_cl_lane *lane, const char *what, double *seconds)
{
    struct pxl_cl_command *command = PXL_NEW(&lane->arena, struct pxl_cl_command, 1);
    if (!command)
        return NULL;
    *command = (struct pxl_cl_command){lane->commands, NULL, what, seconds};
    lane->commands = command;
    return &command->event;
}

struct copy {
    const struct pxl_pixels *to, *from;
    struct pxl_rect rect;
    int rows;
};

static void copy_some_rows(void *user, int index)
{
    const struct copy *copy = user;
    struct pxl_rect rect = copy->rect;
    rect.y0 += index * copy->rows;
    rect.y1 = PXL_MIN(rect.y1, rect.y0 + copy->rows);
    pxl_pixels_copy(copy->to, copy->from, rect);
}

/* One thread copies far more slowly than the bus does. */
static void copy_rows(struct pxl_pool *pool, const struct pxl_pixels *to,
                      const struct pxl_pixels *from, struct pxl_rect rect)
{
    const size_t row_size = (size_t)pxl_rect_width(rect) * pxl_pixel_size(to->layout);
    struct copy copy = {to, from, rect, (int)(BYTES_PER_COPIER / row_size) + 1};
    pxl_pool_for(pool, pxl_ceil_div(pxl_rect_height(rect), copy.rows), copy_some_rows, &copy);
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

static void release_commands(struct pxl_cl_lane *lane)
{
    for (; lane->commands; lane->commands = lane->commands->earlier)
        if (lane->commands->event)
            pxl_cl.ReleaseEvent(lane->commands->event);
}

pixcl_status pxl_cl_lane_wait(struct pxl_cl_lane *lane, pixcl_error *err)
{
    TRY(CL_CALL(err, Finish, lane->queue));
    /* The earliest failure is the cause, and is checked last so that it is the one reported. */
    pixcl_status status = PIXCL_OK;
    for (const struct pxl_cl_command *command = lane->commands; command;
         command = command->earlier) {
        const pixcl_status own = check_command(command, err);
        status = own == PIXCL_OK ? status : own;
    }
    TRY(status);
    release_commands(lane);

    const struct pxl_cl_arrival *arrival = &lane->arrival;
    if (arrival->staged.data)
        copy_rows(lane->pool, &arrival->home, &arrival->staged, arrival->staged.rect);
    lane->arrival = (struct pxl_cl_arrival){0};
    lane->staged = 0;
    return PIXCL_OK;
}

static void unpin(struct pxl_cl_lane *lane)
{
    if (lane->staging) {
        pxl_cl.EnqueueUnmapMemObject(lane->queue, lane->pinned.memory, lane->staging, 0, NULL,
                                     NULL);
        pxl_cl.Finish(lane->queue);
    }
    lane->staging = NULL;
    pxl_cl_free(&lane->pinned);
}

static pixcl_status pin(struct pxl_cl_lane *lane, size_t size, pixcl_error *err)
{
    unpin(lane);
    TRY(pxl_cl_allocate(lane->session, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size,
                        &lane->pinned, err));
    const pixcl_status status =
        CL_MAKE(err, lane->staging, EnqueueMapBuffer, lane->queue, lane->pinned.memory, CL_TRUE,
                CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL);
    if (status != PIXCL_OK)
        pxl_cl_free(&lane->pinned);
    return status;
}

/* Pinned room for as many of `rect`'s first rows as fit. */
static pixcl_status stage(struct pxl_cl_lane *lane, struct pxl_layout layout, struct pxl_rect rect,
                          struct pxl_pixels *staged, pixcl_error *err)
{
    const size_t stride = (size_t)pxl_rect_width(rect) * pxl_pixel_size(layout);
    const size_t share = (size_t)PXL_MIN(lane->session->budget / PXL_CL_LANES,
                                         (int64_t)lane->session->device.largest_buffer);
    const size_t most = PXL_MAX(PXL_MIN(MOST_STAGING, share), stride);
    const size_t size = PXL_MIN(stride * (size_t)pxl_rect_height(rect), most / stride * stride);
    if (lane->staged + size > lane->pinned.size) {
        const size_t wanted =
            PXL_MIN(PXL_MAX((lane->staged + size) / 8 * 9 + 8, LEAST_STAGING), most);
        TRY(pxl_cl_lane_wait(lane, err));
        if (wanted > lane->pinned.size)
            TRY(pin(lane, wanted, err));
    }
    rect.y1 = rect.y0 + (int)(size / stride);
    *staged = (struct pxl_pixels){lane->staging + lane->staged, stride, layout, rect, 0};
    lane->staged += size;
    return PIXCL_OK;
}

pixcl_status pxl_cl_upload(struct pxl_cl_lane *lane, cl_mem to, const struct pxl_pixels *from,
                           struct pxl_rect rect, double *seconds, pixcl_error *err)
{
    for (size_t offset = 0; !pxl_rect_empty(rect);) {
        struct pxl_pixels staged;
        TRY(stage(lane, from->layout, rect, &staged, err));
        copy_rows(lane->pool, &staged, from, staged.rect);
        const size_t size = staged.stride * (size_t)pxl_rect_height(staged.rect);
        cl_event *event = pxl_cl_event(lane, "an upload", seconds);
        if (!event)
            return pxl_out_of_memory(err);
        TRY(CL_CALL(err, EnqueueWriteBuffer, lane->queue, to, CL_FALSE, offset, size, staged.data,
                    0, NULL, event));
        offset += size;
        rect.y0 = staged.rect.y1;
    }
    return PIXCL_OK;
}

pixcl_status pxl_cl_download(struct pxl_cl_lane *lane, const struct pxl_pixels *to, cl_mem from,
                             struct pxl_rect rect, double *seconds, pixcl_error *err)
{
    for (size_t offset = 0; !pxl_rect_empty(rect);) {
        if (lane->arrival.staged.data)
            TRY(pxl_cl_lane_wait(lane, err));
        /* The queue is in order, so the uploads' room is free by the time that this runs. */
        if (lane->pinned.size >= (size_t)pxl_rect_area(rect) * pxl_pixel_size(to->layout))
            lane->staged = 0;
        struct pxl_pixels staged;
        TRY(stage(lane, to->layout, rect, &staged, err));
        const size_t size = staged.stride * (size_t)pxl_rect_height(staged.rect);
        cl_event *event = pxl_cl_event(lane, "a download", seconds);
        if (!event)
            return pxl_out_of_memory(err);
        TRY(CL_CALL(err, EnqueueReadBuffer, lane->queue, from, CL_FALSE, offset, size, staged.data,
                    0, NULL, event));
        lane->arrival = (struct pxl_cl_arrival){staged, *to};
        offset += size;
        rect.y0 = staged.rect.y1;
    }
    return PIXCL_OK;
}

void pxl_cl_lane_reset(struct pxl_cl_lane *lane)
{
    /* After a failure, commands may still be using the arena. If they cannot even be waited for, it
     * stays for as long as the queue does. */
    if (lane->commands && pxl_cl.Finish(lane->queue) != CL_SUCCESS) {
        lane->stuck = true;
        lane->session->lost = true;
    }
    release_commands(lane);
    if (!lane->stuck)
        pxl_arena_free(&lane->arena);
    lane->arrival = (struct pxl_cl_arrival){0};
    lane->staged = 0;
    for (int i = 0; i < lane->buffer_count; i++)
        lane->buffers[i].in_use = false;
    make_room(lane, 0);
}

void pxl_cl_lane_close(struct pxl_cl_lane *lane)
{
    unpin(lane);
    for (int i = 0; i < lane->buffer_count; i++)
        pxl_cl_free(&lane->buffers[i]);
    free(lane->buffers);
    pxl_cl_free(&lane->constants);
    if (lane->queue)
        pxl_cl.ReleaseCommandQueue(lane->queue);
    pxl_arena_free(&lane->arena);
}
