#include "tensor/images.h"

#include <stdlib.h>

#include "engine/choose.h"
#include "engine/render.h"
#include "graph/planner/planner.h"

/* The pixels of height x width [x channels], as yet nowhere. */
static pixcl_status describe(const struct pxl_tensor *tensor, struct pxl_pixels *pixels,
                             pixcl_error *err)
{
    const int channels = tensor->rank == 3 ? (int)tensor->shape[2] : 1;
    if (tensor->rank < 2 || tensor->rank > 3 || channels > 4)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                        "the tensor is not height x width [x 1 to 4 channels]");
    if (tensor->type == PXL_TENSOR_F16 || tensor->type == PXL_TENSOR_BF16)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "an image's samples are uint8, uint16 or float32");
    *pixels = (struct pxl_pixels){
        .stride = tensor->size / (size_t)tensor->shape[0],
        .layout = {(enum pxl_sample)pxl_tensor_type_size(tensor->type), channels},
        .rect = pxl_rect_sized((int)tensor->shape[1], (int)tensor->shape[0])};
    return PIXCL_OK;
}

static struct pxl_cl_memory memory_of(pixcl_context *context, const struct pxl_tensor *tensor)
{
    return (struct pxl_cl_memory){.session = context->accelerator.session,
                                  {pxl_tensor_buffer(context, tensor), tensor->size}};
}

/* What an image reads: the caller's tensor, and copies of it where that is of no use. */
struct holder {
    struct pxl_tensor given, on_host, on_device;
    struct pxl_cl_memory memory;
};

static void release_holder(void *user)
{
    struct holder *holder = user;
    pxl_tensor_release(holder->given.managed);
    pxl_tensor_release(holder->on_host.managed);
    pxl_tensor_release(holder->on_device.managed);
    free(holder);
}

static pixcl_status copy_of(pixcl_context *context, const struct pxl_tensor *tensor,
                            bool wants_buffer, struct pxl_tensor *copy, pixcl_error *err)
{
    TRY(pxl_tensor_like(context, tensor, wants_buffer, copy, err));
    return pxl_tensor_copy(context, copy, tensor, err);
}

/* As with a kept image, `auto` needs the pixels on the host too. */
static pixcl_status hold(pixcl_context *context, struct holder *holder, struct pxl_pixels *pixels,
                         pixcl_error *err)
{
    const struct pxl_tensor *tensor = &holder->given;
    TRY(pxl_tensor_wait(tensor, err));
    if (tensor->memory == kDLCUDA && !pxl_tensor_buffer(context, tensor)) {
        TRY(copy_of(context, tensor, context->options.device.kind != PXL_DEVICE_CPU,
                    &holder->on_device, err));
        tensor = &holder->on_device;
    }
    pixels->data = pxl_tensor_bytes(tensor);
    if (pixels->data)
        return PIXCL_OK;
    holder->memory = memory_of(context, tensor);
    pixels->device = &holder->memory.base;
    if (context->options.device.kind == PXL_DEVICE_AUTO) {
        TRY(copy_of(context, tensor, false, &holder->on_host, err));
        pixels->data = pxl_tensor_bytes(&holder->on_host);
    }
    return PIXCL_OK;
}

pixcl_status pxl_image_from_tensor(pixcl_context *context, DLManagedTensor *managed,
                                   pixcl_image **out, pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(context);
    struct holder *holder = calloc(1, sizeof *holder);
    struct pxl_pixels pixels = {0};
    if (!holder)
        pxl_refuse_memory(&b);
    else if (pxl_tensor_describe(context, managed, &holder->given, &b.error) == PIXCL_OK &&
             describe(&holder->given, &pixels, &b.error) == PIXCL_OK &&
             pxl_check_size(&b, pixels.rect.x1, pixels.rect.y1))
        hold(context, holder, &pixels, &b.error);
    struct pxl_source *source = pxl_failed(&b) ? NULL : pxl_source_wrap(pixels);
    if (!source)
        pxl_refuse_memory(&b);
    const pxl_picture picture =
        source ? pxl_picture_of(&b, source, pxl_layout_format(pixels.layout)) : (pxl_picture){0};
    const pixcl_status status = pxl_image_finish(context, &b, picture, out, err);
    if (status == PIXCL_OK) {
        pxl_source_on_end(source, release_holder, holder);
    } else if (holder) {
        holder->given.managed = NULL;
        release_holder(holder);
    }
    pxl_source_release(source);
    return status;
}

/* A sink for a tensor that is not on the host. The first executor decides where the pixels go. */
struct writing {
    struct pxl_sink sink;
    pixcl_context *context;
    const struct pxl_tensor *tensor;
    struct pxl_tensor copy;
    struct pxl_cl_memory memory;
    bool has_left_device; /* so that the bands that it did are lost */
};

static pixcl_status place(struct pxl_port *port, struct pxl_run *run, pixcl_error *err)
{
    struct writing *w = (struct writing *)port->pixels;
    struct pxl_pixels *pixels = port->pixels;
    const bool is_device = run->allocate != NULL;
    if (pixels->data || (pixels->device && is_device))
        return PIXCL_OK;
    w->has_left_device = pixels->device != NULL;
    const struct pxl_tensor *target = w->tensor;
    if (!is_device || !pxl_tensor_buffer(w->context, target)) {
        pxl_tensor_release(w->copy.managed);
        TRY(pxl_tensor_like(w->context, target, is_device, &w->copy, err));
        target = &w->copy;
    }
    w->memory = memory_of(w->context, target);
    pixels->data = pxl_tensor_bytes(target);
    pixels->device = pixels->data ? NULL : &w->memory.base;
    pixels->stride = target->size / (size_t)target->shape[0];
    return pxl_tensor_wait(target, err);
}

static pixcl_status open_writing(struct pxl_sink *sink, const struct pxl_port_request *request,
                                 struct pxl_port **port, pixcl_error *err)
{
    TRY(pxl_open_held(&sink->pixels, request, port, err));
    (*port)->attach = place;
    return PIXCL_OK;
}

static pixcl_status check_unread(const struct pxl_goal *goal, cl_mem buffer, pixcl_error *err)
{
    struct pxl_plan plan = {0};
    pixcl_status status = buffer ? pxl_plan_make(&plan, goal, true, err) : PIXCL_OK;
    for (int i = plan.pass_count; status == PIXCL_OK && i < plan.buffer_count; i++) {
        const struct pxl_pixels *read = &plan.buffers[i].source->pixels;
        if (read->device && pxl_cl_memory_of(read) == buffer)
            status = pxl_fail(err, PIXCL_ERR_ARGUMENT,
                              "the memory to read into overlaps pixels that the image reads");
    }
    pxl_plan_free(&plan);
    return status;
}

static pixcl_status render_to_device(pixcl_context *context, const struct pxl_goal *goal,
                                     const struct pxl_tensor *tensor, pixcl_error *err)
{
    struct pxl_cl_session *session;
    TRY(pxl_start_session(context, false, &session, err));
    TRY(check_unread(goal, pxl_tensor_buffer(context, tensor), err));
    struct writing w = {
        {.open = open_writing, .prefers_device = true, .stays_on_device = true}, context, tensor};
    pixcl_status status = pxl_render(context, goal, &w.sink, err);
    if (status == PIXCL_OK && w.has_left_device)
        status = pxl_render_into(context, goal, &w.sink.pixels, NULL, err);
    if (status == PIXCL_OK && w.copy.managed)
        status = pxl_tensor_copy(context, tensor, &w.copy, err);
    pxl_tensor_release(w.copy.managed);
    return status;
}

pixcl_status pxl_image_read_tensor(const pixcl_image *image, DLManagedTensor *managed,
                                   pixcl_error *err)
{
    const pxl_picture *picture = &image->picture;
    struct pxl_tensor tensor;
    struct pxl_pixels pixels;
    TRY(pxl_tensor_describe(image->context, managed, &tensor, err));
    TRY(describe(&tensor, &pixels, err));
    if (!pxl_rect_equal(pixels.rect, pxl_bounds(picture)))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                        "the tensor is %d wide and %d high, and the image %dx%d", pixels.rect.x1,
                        pixels.rect.y1, picture->width, picture->height);
    struct pxl_builder b = pxl_context_builder(image->context);
    const struct pxl_goal goal = pxl_picture_goal(&b, *picture, pxl_layout_format(pixels.layout));
    pixels.data = pxl_tensor_bytes(&tensor);
    if (!pxl_failed(&b) && pixels.data)
        pxl_render_into(image->context, &goal, &pixels, NULL, &b.error);
    else if (!pxl_failed(&b))
        render_to_device(image->context, &goal, &tensor, &b.error);
    return pxl_builder_finish(&b, err);
}
