/* A device's batches against the CPU's. */
#include "loader/run.h"
#include "selftest/selftest.h"

enum { PICTURES = 2, CHANNELS = 3, HEIGHT = 23, WIDTH = 41 };

static void release(void *tensor)
{
    pxl_tensor_release(tensor);
}

/* A tensor that the builder holds. */
static struct pxl_tensor new_tensor(struct pxl_builder *b, pixcl_context *context,
                                    DLDeviceType memory)
{
    static const int64_t shape[] = {PICTURES, CHANNELS, HEIGHT, WIDTH};
    struct pxl_tensor tensor = {0};
    DLManagedTensor *managed;
    if (!pxl_failed(b) &&
        pxl_tensor_new(context, (DLDevice){memory}, PXL_TENSOR_F16, 4, shape, &managed,
                       &b->error) == PIXCL_OK &&
        pxl_hold(b, release, managed))
        pxl_tensor_describe(context, managed, &tensor, &b->error);
    return tensor;
}

/* One picture is resized across first, and the other down. */
static void load(struct pxl_builder *b, pixcl_context *context, struct pxl_blob file,
                 const struct pxl_tensor *tensor)
{
    const pixcl_arg options[] = {PIXCL_TEXT("crop", "19,5,170,60, 3,21,30,150"),
                                 PIXCL_TEXT("flop", "0,1"),
                                 PIXCL_TEXT("gain", "1.3,1,0.7"),
                                 PIXCL_TEXT("mean", "0.4"),
                                 PIXCL_TEXT("deviation", "0.3"),
                                 PIXCL_TEXT("resample", "Bicubic")};
    pixcl_item items[PICTURES] = {{NULL, file.bytes, file.size}, {NULL, file.bytes, file.size}};
    if (!pxl_failed(b))
        pxl_load_run((struct pxl_load){context, items, PICTURES}, options, COUNT(options),
                     tensor->managed, &b->error);
}

bool pxl_loads_as_cpu(struct pxl_builder *b, pixcl_context *context, struct pxl_blob file)
{
    pixcl_context *cpu = NULL;
    if (!pxl_failed(b))
        pxl_context_new(&(struct pxl_context_options){{PXL_DEVICE_CPU, -1},
                                                      1,
                                                      .max_pixels = context->options.max_pixels},
                        &cpu, &b->error);
    const struct pxl_tensor on_device = new_tensor(b, context, kDLOpenCL),
                            got = new_tensor(b, context, kDLCPU),
                            wanted = new_tensor(b, context, kDLCPU);
    load(b, context, file, &on_device);
    load(b, cpu, file, &wanted);
    pxl_context_release(cpu);
    return pxl_failed(b) || pxl_tensor_copy(context, &got, &on_device, &b->error) != PIXCL_OK ||
           memcmp(pxl_tensor_bytes(&got), pxl_tensor_bytes(&wanted), got.size) == 0;
}
