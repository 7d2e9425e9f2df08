/* Tensors, and many pictures in one call. */
#include <stdlib.h>

#include "engine/choose.h"
#include "loader/run.h"
#include "tensor/images.h"

static const struct pxl_keyword types[] = {
    {"uint8", PXL_TENSOR_U8},      {"uint16", PXL_TENSOR_U16},  {"float16", PXL_TENSOR_F16},
    {"bfloat16", PXL_TENSOR_BF16}, {"float32", PXL_TENSOR_F32}, {0}};

static pixcl_status parse_type(const char *text, enum pxl_tensor_type *type, pixcl_error *err)
{
    const struct pxl_keyword *known = types;
    while (known->name && (!text || strcmp(known->name, text) != 0))
        known++;
    *type = (enum pxl_tensor_type)known->value;
    return known->name ? PIXCL_OK
                       : pxl_fail(err, PIXCL_ERR_ARGUMENT,
                                  "'%.80s' is not uint8, uint16, float16, bfloat16 or float32",
                                  text ? text : "");
}

static pixcl_status parse_device(const char *text, DLDevice *device, pixcl_error *err)
{
    const char *digits = strncmp(text, "cuda:", 5) == 0 ? text + 5 : "";
    if (strcmp(text, "cpu") == 0 || strcmp(text, "opencl") == 0)
        *device = (DLDevice){*text == 'c' ? kDLCPU : kDLOpenCL};
    else if (strcmp(text, "cuda") == 0)
        *device = (DLDevice){kDLCUDA, -1};
    else if (*digits && strlen(digits) < 6 && !digits[strspn(digits, "0123456789")])
        *device = (DLDevice){kDLCUDA, (int)strtol(digits, NULL, 10)};
    else
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "'%.80s' is not cpu, opencl, cuda or cuda:N",
                        text);
    return PIXCL_OK;
}

pixcl_status pixcl_tensor_new(pixcl_context *context, const char *memory, const char *type,
                              int rank, const int64_t *shape, pixcl_tensor **out, pixcl_error *err)
{
    *out = NULL;
    DLDevice device;
    enum pxl_tensor_type known;
    TRY(parse_device(memory ? memory : "", &device, err));
    TRY(parse_type(type, &known, err));
    return pxl_tensor_new(context, device, known, rank, shape, out, err);
}

void *pixcl_tensor_data(const pixcl_tensor *tensor)
{
    return tensor->dl_tensor.data;
}

pixcl_tensor *pixcl_tensor_retain(pixcl_tensor *tensor)
{
    return pxl_tensor_retain(tensor);
}

void pixcl_tensor_release(pixcl_tensor *tensor)
{
    pxl_tensor_release(tensor);
}

pixcl_status pixcl_context_opencl(pixcl_context *context, void **cl_context_out,
                                  void **cl_device_out, pixcl_error *err)
{
    struct pxl_cl_session *session;
    *cl_context_out = *cl_device_out = NULL;
    TRY(pxl_start_session(context, true, &session, err));
    *cl_context_out = session->context;
    *cl_device_out = session->device.id;
    return PIXCL_OK;
}

pixcl_status pixcl_tensor_wrap_opencl(pixcl_context *context, void *buffer, const char *type,
                                      int rank, const int64_t *shape, pixcl_tensor **out,
                                      pixcl_error *err)
{
    *out = NULL;
    enum pxl_tensor_type known;
    TRY(parse_type(type, &known, err));
    return pxl_tensor_wrap(context, buffer, known, rank, shape, out, err);
}

pixcl_status pixcl_image_from_tensor(pixcl_context *context, pixcl_tensor *tensor,
                                     pixcl_image **out, pixcl_error *err)
{
    return pxl_image_from_tensor(context, tensor, out, err);
}

pixcl_status pixcl_image_read_tensor(pixcl_image *image, pixcl_tensor *tensor, pixcl_error *err)
{
    return pxl_image_read_tensor(image, tensor, err);
}

pixcl_status pixcl_load_batch(pixcl_context *context, pixcl_item *items, size_t item_count,
                              const char *const *words, size_t word_count, const pixcl_arg *options,
                              size_t option_count, pixcl_tensor *tensor, pixcl_error *err)
{
    if (!items || item_count < 1 || item_count > PXL_MAX_SIDE)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "a batch has from 1 to %d items", PXL_MAX_SIDE);
    const struct pxl_load load = {context, items, (int)item_count, .words = words, word_count};
    return pxl_load_run(load, options, option_count, tensor, err);
}
