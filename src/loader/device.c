#include "loader/device.h"

#include <math.h>
#include <stdlib.h>

#include "base/cancel.h"
#include "loader/host.h"
#include "loader/round.h"
#include "loader/steps.h"
#include "opencl/pinned.h"

enum {
    MOST_ROWS = 65535, /* of a grid */
    MOST_OPEN = 1024,  /* pictures, each of which may hold its whole file */
};

struct work {
    struct pxl_load_device device;
    struct pxl_cl_kernel *store;

    int first, end; /* of the pictures that are open */
    int stacked_count;

    /* Those of them that are left to the host */
    int left[MOST_OPEN], left_count;
    uint8_t *places;
    struct pxl_pool *alone;
};

static pixcl_status build(struct work *work, bool *usable, pixcl_error *err)
{
    struct pxl_load_device *device = &work->device;
    TRY(pxl_jpeg_build_decoder(device->session, &device->decoder, usable, &device->job.log, err));
    if (!*usable)
        return PIXCL_OK;
    TRY(pxl_cl_build(device->session, "#define RESAMPLE\n#include \"loader/loader.cl\"\n",
                     &device->resample, &(double){0}, err));
    TRY(pxl_cl_build(device->session, "#define STORE\n#include \"loader/loader.cl\"\n",
                     &work->store, &(double){0}, err));
    *usable =
        PXL_MIN(device->resample->largest_group, work->store->largest_group) >= PXL_LOADER_GROUP;
    return PIXCL_OK;
}

static void open_item(void *user, int number)
{
    const struct work *work = user;
    const struct pxl_load_device *device = &work->device;
    const int index = work->first + number;
    struct pxl_load_slot *slot = &device->slots[index];
    slot->weight = pxl_item_open(device->load, index, &slot->plan)
                       ? pxl_load_weight(device, &slot->plan)
                       : INFINITY;
}

static pixcl_status run_rounds(const struct work *work, pixcl_error *err)
{
    const struct pxl_load_device *device = &work->device;
    for (int first = work->first, end = first; first < work->end; first = end) {
        TRY(pxl_check_cancelled(err));
        for (double total = 0; end < work->end; end++) {
            total += device->slots[end].weight <= 1 ? device->slots[end].weight : 0;
            if (total > 1)
                break;
        }
        TRY(pxl_load_round(device, first, end, err));
    }
    return PIXCL_OK;
}

static void load_left(void *user, int number)
{
    const struct work *work = user;
    const struct pxl_load *load = work->device.load;
    const int index = work->left[number];
    struct pxl_item_plan *plan = &work->device.slots[index].plan;
    if (pxl_is_cancelled())
        plan->b.error.status = pxl_cancelled(&plan->b.error);
    pxl_load_item_on_host(load, plan, work->left_count > 2 ? work->alone : work->device.job.pool,
                          work->places + (size_t)number * pxl_load_picture_size(load));
    pxl_item_close(load, index, plan);
    *plan = (struct pxl_item_plan){0};
}

/* Runs `use` in a queue's turn, and waits for it. */
static pixcl_status in_queue(struct work *work,
                             pixcl_status (*use)(struct work *work, struct pxl_cl_queue *queue,
                                                 const void *what, pixcl_error *err),
                             const void *what, pixcl_error *err)
{
    struct pxl_cl_queue *queue = pxl_cl_take_queue(work->device.session, true);
    pixcl_status status = pxl_cl_queue_begin(queue, &work->device.job, err);
    if (status == PIXCL_OK)
        status = use(work, queue, what, err);
    if (status == PIXCL_OK)
        status = pxl_cl_queue_wait(queue, err);
    pxl_cl_return_queue(queue);
    return status;
}

static pixcl_status upload_left(struct work *work, struct pxl_cl_queue *queue, const void *places,
                                pixcl_error *err)
{
    const size_t size = pxl_load_picture_size(work->device.load);
    for (int first = 0, end = 0; first < work->left_count; first = end) {
        while (end < work->left_count && work->left[end] - work->left[first] == end - first)
            end++;
        TRY(pxl_cl_write(queue, work->device.stack.buffer.memory, (size_t)work->left[first] * size,
                         (const uint8_t *)places + (size_t)first * size,
                         (size_t)(end - first) * size, err));
    }
    return PIXCL_OK;
}

static pixcl_status load_rest(struct work *work, pixcl_error *err)
{
    const struct pxl_load *load = work->device.load;
    work->left_count = 0;
    for (int i = work->first; i < work->end; i++) {
        if (work->device.slots[i].is_stacked)
            load->items[i].error = (pixcl_error){0};
        else
            work->left[work->left_count++] = i;
    }
    work->stacked_count += work->end - work->first - work->left_count;
    if (!work->left_count)
        return PIXCL_OK;
    work->places = pxl_alloc_large((size_t)work->left_count * pxl_load_picture_size(load));
    work->alone = pxl_pool_new(1);
    if (!work->places || !work->alone)
        return pxl_out_of_memory(err);
    pxl_pool_for(work->device.job.pool, work->left_count, load_left, work);
    return in_queue(work, upload_left, work->places, err);
}

/* Stacks the pictures from `first` up to `end`, and keeps nothing else of them. */
static pixcl_status load_part(struct work *work, pixcl_error *err)
{
    pxl_pool_for(work->device.job.pool, work->end - work->first, open_item, work);
    pixcl_status status = run_rounds(work, err);
    if (status == PIXCL_OK)
        status = load_rest(work, err);
    for (int i = work->first; i < work->end; i++)
        pxl_builder_finish(&work->device.slots[i].plan.b, NULL);
    pxl_pool_free(work->alone);
    free(work->places);
    work->alone = NULL;
    work->places = NULL;
    return status;
}

static pixcl_status download(struct work *work, struct pxl_cl_queue *queue, const void *to,
                             pixcl_error *err)
{
    const struct pxl_load *load = work->device.load;
    return pxl_cl_read(queue, work->device.stack.buffer.memory, (void *)to,
                       (size_t)load->count * pxl_load_picture_size(load), err);
}

/* The stack's bytes are fewer to download than the tensor's. */
static pixcl_status finish_on_host(struct work *work, pixcl_error *err)
{
    const struct pxl_load *load = work->device.load;
    struct pxl_cl_pinned pinned = {0};
    pixcl_status status = pxl_cl_take_pinned(
        work->device.session, (size_t)load->count * pxl_load_picture_size(load), &pinned, err);
    if (status == PIXCL_OK)
        status = in_queue(work, download, pinned.bytes, err);
    if (status == PIXCL_OK)
        status = pxl_load_finish_on_host(load, pinned.bytes, err);
    pxl_cl_return_pinned(work->device.session, pinned);
    return status;
}

struct storing {
    struct pxl_pixels stack;
    cl_mem tensor;
};

static pixcl_status store(struct work *work, struct pxl_cl_queue *queue, const void *what,
                          pixcl_error *err)
{
    const struct storing *storing = what;
    const struct pxl_load *load = work->device.load;
    const int has_floats = storing->stack.layout.sample == PXL_F32,
              is_planar = load->options.layout == PXL_NCHW, type = (int)load->tensor.type,
              pixels = load->width * load->height;
    const size_t size =
        (size_t)load->count * (size_t)load->channels * sizeof(struct pxl_loader_scaling);
    cl_mem stack = pxl_cl_memory_of(&storing->stack), scalings;
    uint8_t *pinned;
    TRY(pxl_cl_take_staging(queue, size, &pinned, err));
    for (int i = 0; i < load->count; i++)
        pxl_load_scalings(load, i, has_floats ? 1 : 255,
                          (struct pxl_loader_scaling *)pinned + (ptrdiff_t)i * load->channels);
    TRY(pxl_cl_borrow(queue, size, &scalings, err));
    TRY(pxl_cl_write(queue, scalings, 0, pinned, size, err));
    for (int first = 0; first < load->count; first += MOST_ROWS)
        TRY(pxl_cl_launch(queue, work->store,
                          PXL_CL_ARGS(PXL_CL_ARG(stack), PXL_CL_ARG(has_floats), PXL_CL_ARG(pixels),
                                      PXL_CL_ARG(load->channels), PXL_CL_ARG(first),
                                      PXL_CL_ARG(scalings), PXL_CL_ARG(is_planar), PXL_CL_ARG(type),
                                      PXL_CL_ARG(storing->tensor)),
                          (const int[]){pxl_ceil_div(pixels, PXL_LOADER_GROUP),
                                        PXL_MIN(load->count - first, MOST_ROWS)},
                          PXL_LOADER_GROUP, NULL, err));
    return PIXCL_OK;
}

/* The stack is only on the device, so this takes a context that cannot fall back to the CPU. */
static pixcl_status run_steps(struct work *work, struct pxl_pixels stack, struct pxl_sink *sink,
                              pixcl_error *err)
{
    const struct pxl_load *load = work->device.load;
    pixcl_context *context;
    TRY(pxl_context_new(
        &(struct pxl_context_options){
            {PXL_DEVICE_OPENCL, -1}, 1, .max_pixels = load->context->options.max_pixels},
        &context, err));
    pxl_accelerator_adopt(&context->accelerator, work->device.session);
    const pixcl_status status = pxl_load_run_steps(load, context, stack, sink, err);
    pxl_context_release(context);
    return status;
}

static pixcl_status store_into(struct work *work, const struct pxl_tensor *tensor, pixcl_error *err)
{
    const struct pxl_load *load = work->device.load;
    struct storing storing = {pxl_load_stack(load, PXL_U8),
                              pxl_tensor_buffer(load->context, tensor)};
    storing.stack.device = &work->device.stack.base;
    struct pxl_sink sink = pxl_keeping_sink(false);
    pixcl_status status = load->word_count ? run_steps(work, storing.stack, &sink, err) : PIXCL_OK;
    if (status == PIXCL_OK && load->word_count) {
        storing.stack = sink.pixels;
        status = sink.pixels.device
                     ? PIXCL_OK
                     : pxl_fail(err, PIXCL_ERR_LIMIT, "the batch does not fit the device's memory");
    }
    if (status == PIXCL_OK)
        status = pxl_tensor_wait(tensor, err);
    if (status == PIXCL_OK)
        status = in_queue(work, store, &storing, err);
    pxl_pixels_free(&sink.pixels);
    return status;
}

static pixcl_status finish(struct work *work, pixcl_error *err)
{
    const struct pxl_load *load = work->device.load;
    if (pxl_tensor_buffer(load->context, &load->tensor))
        return store_into(work, &load->tensor, err);
    if (pxl_tensor_bytes(&load->tensor))
        return finish_on_host(work, err);
    struct pxl_tensor copy;
    TRY(pxl_tensor_like(load->context, &load->tensor, true, &copy, err));
    const bool is_shared = pxl_tensor_buffer(load->context, &copy) != NULL;
    pixcl_status status = is_shared ? store_into(work, &copy, err) : finish_on_host(work, err);
    if (status == PIXCL_OK && is_shared)
        status = pxl_tensor_copy(load->context, &load->tensor, &copy, err);
    pxl_tensor_release(copy.managed);
    return status;
}

static pixcl_status run(struct work *work, size_t stack_size, pixcl_error *err)
{
    struct pxl_load_device *device = &work->device;
    const struct pxl_load *load = device->load;
    device->slots = calloc((size_t)load->count, sizeof *device->slots);
    if (!device->slots)
        return pxl_out_of_memory(err);
    TRY(pxl_cl_take_resident(device->session, stack_size, &device->stack.buffer, err));
    for (; work->first < load->count; work->first = work->end) {
        work->end = PXL_MIN(work->first + MOST_OPEN, load->count);
        TRY(load_part(work, err));
    }
    pxl_log(&load->log, PIXCL_LOG_EXPLAIN, PXL_LOAD_EXPLAINED, work->stacked_count, load->count);
    TRY(pxl_check_cancelled(err));
    return finish(work, err);
}

pixcl_status pxl_load_on_device(const struct pxl_load *load, struct pxl_cl_session *session,
                                bool *is_done, pixcl_error *err)
{
    struct work work = {{load,
                         session,
                         {.pool = load->context->cpu.pool, .log = load->log},
                         .stack.session = session}};
    const size_t stack_size = (size_t)load->count * pxl_load_picture_size(load);
    const uint64_t largest = stack_size * (load->word_count ? sizeof(float) : 1);
    *is_done =
        largest <=
        PXL_MIN(PXL_MIN(session->device.largest_buffer, (uint64_t)session->budget), INT32_MAX);
    if (*is_done)
        TRY(build(&work, is_done, err));
    const pixcl_status status = *is_done ? run(&work, stack_size, err) : PIXCL_OK;
    pxl_cl_return_resident(session, work.device.stack.buffer);
    free(work.device.slots);
    return status;
}
