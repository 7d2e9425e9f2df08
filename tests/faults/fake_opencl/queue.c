/* Queues, commands and events. The real driver runs each command at once, but its caller sees
 * nothing of that until it waits: events are unfinished, and downloads have not arrived. */
#include <unistd.h>

#include "inside.h"

struct transfer {
    struct transfer *next;
    void *download;     /* where the bytes go, or */
    const void *upload; /* where they must stay meanwhile */
    size_t size;
    char bytes[];
};

struct _cl_command_queue {
    cl_command_queue next, real;
    struct transfer *transfers, **end;
    long queued, finished;
};

struct _cl_event {
    cl_command_queue queue;
    long number;
    cl_int outcome;
    bool waited_for;
};

static cl_command_queue queues;

static void end_transfers(cl_command_queue queue, bool deliver)
{
    for (struct transfer *t; (t = queue->transfers); free(t)) {
        queue->transfers = t->next;
        if (deliver && t->download)
            memcpy(t->download, t->bytes, t->size);
        if (deliver && t->upload && memcmp(t->upload, t->bytes, t->size) != 0)
            fake_breach("host memory changed before its upload ended");
    }
    queue->end = &queue->transfers;
    queue->finished = queue->queued;
}

static struct transfer *add_transfer(cl_command_queue queue, size_t size)
{
    struct transfer *transfer = *queue->end = calloc(1, sizeof *transfer + size);
    transfer->size = size;
    queue->end = &transfer->next;
    return transfer;
}

void fake_cl_settle(void)
{
    LOCKED;
    for (cl_command_queue queue = queues; queue; queue = queue->next)
        end_transfers(queue, true);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *code)
{
    ENTER_MAKER(code);
    cl_command_queue queue = malloc(sizeof *queue);
    *queue = (struct _cl_command_queue){
        .next = queues,
        .real = real_cl.CreateCommandQueue(context, device, properties, code),
        .end = &queue->transfers,
    };
    return queues = fake_made(queue);
}

cl_int clReleaseCommandQueue(cl_command_queue queue)
{
    LOCKED;
    cl_command_queue *link = &queues;
    while (*link != queue)
        link = &(*link)->next;
    *link = queue->next;
    end_transfers(queue, false);
    const cl_int code = real_cl.ReleaseCommandQueue(queue->real);
    free(queue);
    fake_objects--;
    return code;
}

cl_int clFlush(cl_command_queue queue)
{
    (void)queue;
    ENTER;
    fake_cl_counts.flushes++;
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue)
{
    ENTER;
    end_transfers(queue, true);
    return CL_SUCCESS;
}

/* Queues a command, and returns whether it is to be run. */
static bool accept_command(cl_command_queue queue, cl_uint wait_count, const cl_event *waits,
                           cl_event *event)
{
    for (cl_uint i = 0; i < wait_count; i++)
        if (waits[i]->queue != queue && waits[i]->number > waits[i]->queue->finished)
            fake_breach("a command waits for another queue, which may never start");
    const bool runs = ++fake_cl_counts.commands != fake_cl.fail_command;
    queue->queued++;
    if (event) {
        *event = fake_made(malloc(sizeof **event));
        **event = (struct _cl_event){queue, queue->queued, runs ? CL_COMPLETE : fake_failure()};
    }
    return runs;
}

#define ACCEPT                                            \
    if (!accept_command(queue, wait_count, waits, event)) \
    return CL_SUCCESS

static cl_int check_launch(cl_kernel kernel, const size_t *global, const size_t *local)
{
    const long group = (long)(local[0] * local[1]);
    if (!global[0] || !global[1])
        return CL_INVALID_GLOBAL_WORK_SIZE;
    if (!group || global[0] % local[0] || global[1] % local[1] ||
        (fake_cl.group && group > fake_cl.group) ||
        (fake_cl.kernel_group && group > fake_cl.kernel_group))
        return CL_INVALID_WORK_GROUP_SIZE;
    if (fake_cl.group_width && local[0] > (size_t)fake_cl.group_width)
        return CL_INVALID_WORK_ITEM_SIZE;
    if (fake_cl.local_memory && kernel->local_memory > (cl_ulong)fake_cl.local_memory)
        return CL_OUT_OF_RESOURCES;
    if (fake_cl.free_memory && fake_bytes > fake_cl.free_memory)
        return fake_cl.shortage ? (cl_int)fake_cl.shortage : CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    ENTER;
    if (fake_cl.abort_on_launch)
        abort();
    CHECK(check_launch(kernel, global, local));
    ACCEPT;
    fake_cl_counts.launches++;
    if (fake_cl.launch_millis)
        usleep((useconds_t)(1000 * fake_cl.launch_millis));
    fake_cl_counts.most_items = PXL_MAX(fake_cl_counts.most_items, (long)(global[0] * global[1]));
    if (!kernel->dead)
        CHECK(real_cl.EnqueueNDRangeKernel(queue->real, kernel->real, dimensions, offset, global,
                                           local, 0, NULL, NULL));
    if (kernel->corrupt)
        CHECK(real_cl.EnqueueWriteBuffer(queue->real, kernel->output, CL_TRUE, 80, 4, "DDDD", 0,
                                         NULL, NULL));
    return real_cl.Finish(queue->real);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *from, cl_uint wait_count,
                            const cl_event *waits, cl_event *event)
{
    ENTER;
    CHECK(size ? CL_SUCCESS : CL_INVALID_VALUE);
    ACCEPT;
    fake_cl_counts.uploads++;
    fake_cl_counts.uploaded_bytes += (long)size;
    struct transfer *transfer = add_transfer(queue, size);
    transfer->upload = from;
    memcpy(transfer->bytes, from, size);
    if (blocking)
        end_transfers(queue, true);
    return real_cl.EnqueueWriteBuffer(queue->real, buffer, CL_TRUE, offset, size, from, 0, NULL,
                                      NULL);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *to, cl_uint wait_count, const cl_event *waits,
                           cl_event *event)
{
    ENTER;
    CHECK(size ? CL_SUCCESS : CL_INVALID_VALUE);
    ACCEPT;
    fake_cl_counts.downloads++;
    fake_cl_counts.downloaded_bytes += (long)size;
    struct transfer *transfer = add_transfer(queue, size);
    transfer->download = to;
    CHECK(real_cl.EnqueueReadBuffer(queue->real, buffer, CL_TRUE, offset, size, transfer->bytes, 0,
                                    NULL, NULL));
    if (blocking)
        end_transfers(queue, true);
    return CL_SUCCESS;
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint wait_count,
                           const cl_event *waits, cl_event *event)
{
    ENTER;
    CHECK(size ? CL_SUCCESS : CL_INVALID_VALUE);
    ACCEPT;
    CHECK(real_cl.EnqueueFillBuffer(queue->real, buffer, pattern, pattern_size, offset, size, 0,
                                    NULL, NULL));
    return real_cl.Finish(queue->real);
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                          const size_t *origin, const size_t *region, size_t row_pitch,
                          size_t slice_pitch, void *to, cl_uint wait_count, const cl_event *waits,
                          cl_event *event)
{
    ENTER;
    ACCEPT;
    return real_cl.EnqueueReadImage(queue->real, image, blocking, origin, region, row_pitch,
                                    slice_pitch, to, 0, NULL, NULL);
}

static void free_mapping(cl_mem buffer, void *mapping)
{
    (void)buffer;
    free(mapping);
}

/* A mapping is memory apart from the buffer, as on a device that holds its own copy. */
void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count,
                         const cl_event *waits, cl_event *event, cl_int *code)
{
    (void)queue, (void)blocking, (void)flags, (void)offset, (void)wait_count, (void)waits;
    ENTER_MAKER(code);
    if (event)
        fake_breach("a mapping's event is not supported");
    void *mapping = malloc(size);
    real_cl.SetMemObjectDestructorCallback(buffer, free_mapping, mapping);
    return mapping;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *mapping,
                               cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    (void)queue, (void)buffer, (void)mapping, (void)wait_count, (void)waits, (void)event;
    ENTER;
    return CL_SUCCESS;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t room, void *value, size_t *size)
{
    ENTER;
    CHECK(name == CL_EVENT_COMMAND_EXECUTION_STATUS ? CL_SUCCESS : CL_INVALID_VALUE);
    const bool late = fake_cl.late_events && !event->waited_for;
    const cl_int status = event->number > event->queue->finished ? CL_QUEUED
                          : late                                 ? CL_SUBMITTED
                                                                 : event->outcome;
    return fake_answer(&status, sizeof status, room, value, size);
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    ENTER;
    bool failed = false;
    for (cl_uint i = 0; i < count; i++) {
        end_transfers(events[i]->queue, true);
        events[i]->waited_for = true;
        failed |= events[i]->outcome < 0;
    }
    return failed ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t room, void *value,
                               size_t *size)
{
    ENTER;
    const cl_ulong time = 1000 * (cl_ulong)(event->number + (name == CL_PROFILING_COMMAND_END));
    return fake_answer(&time, sizeof time, room, value, size);
}

cl_int clReleaseEvent(cl_event event)
{
    LOCKED;
    fake_objects--;
    free(event);
    return CL_SUCCESS;
}
