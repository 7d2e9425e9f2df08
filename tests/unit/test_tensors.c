/* Tensors as a C program has them. The Python tests hold batches to Pillow's. */
#include <stdlib.h>
#include <string.h>

#include "engine/context.h"
#include "support/support.h"
#include "tensor/tensor.h"

enum { WIDTH = 37, HEIGHT = 20, SIZE = WIDTH * HEIGHT * 3 };

static pixcl_context *opencl_context(void)
{
    if (getenv("PIXCL_TEST_CPU_ONLY"))
        skip();
    pixcl_context *context;
    expect_ok(pixcl_context_new(&(pixcl_arg)PIXCL_TEXT("device", "opencl"), 1, &context, &err));
    return context;
}

static void read_buffer(pixcl_context *context, cl_mem buffer, void *bytes, size_t size)
{
    void *cl, *device;
    expect_ok(pixcl_context_opencl(context, &cl, &device, &err));
    cl_command_queue queue = pxl_cl.CreateCommandQueue(cl, device, 0, NULL);
    assert_int_equal(
        pxl_cl.EnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, bytes, 0, NULL, NULL),
        CL_SUCCESS);
    pxl_cl.ReleaseCommandQueue(queue);
}

static void a_buffer_is_wrapped_and_another_returned(void **state)
{
    (void)state;
    pixcl_context *context = opencl_context();
    uint8_t codes[SIZE], got[SIZE];
    for (int i = 0; i < SIZE; i++)
        codes[i] = (uint8_t)(i * 7);
    void *cl, *device;
    expect_ok(pixcl_context_opencl(context, &cl, &device, &err));
    cl_mem buffer = pxl_cl.CreateBuffer(cl, CL_MEM_COPY_HOST_PTR, SIZE, codes, NULL);
    const int64_t shape[] = {HEIGHT, WIDTH, 3};
    pixcl_tensor *in, *out;
    assert_int_equal(pixcl_tensor_wrap_opencl(context, buffer, "uint16", 3, shape, &in, NULL),
                     PIXCL_ERR_ARGUMENT);
    expect_ok(pixcl_tensor_wrap_opencl(context, buffer, "uint8", 3, shape, &in, &err));
    pxl_cl.ReleaseMemObject(buffer);

    pixcl_image *image, *negated;
    expect_ok(pixcl_image_from_tensor(context, in, &image, &err));
    expect_ok(pixcl_apply(image, "negate", NULL, 0, &negated, &err));
    expect_ok(pixcl_tensor_new(context, "opencl", "uint8", 3, shape, &out, &err));
    expect_ok(pixcl_image_read_tensor(negated, out, &err));
    read_buffer(context, pixcl_tensor_data(out), got, SIZE);
    for (int i = 0; i < SIZE; i++)
        assert_int_equal(got[i], 255 - codes[i]);
    pixcl_context_release(context);
    pixcl_image_release(image);
    pixcl_image_release(negated);
    pixcl_tensor_release(out);
}

static void *jpeg_of(int width, int height, size_t *size)
{
    const struct picture picture = random_picture(width, height, false, 1);
    pixcl_image *image = image_of(test_context(0), &picture, PIXCL_U8);
    void *bytes;
    expect_ok(pixcl_image_encode(image, "jpg", NULL, 0, &bytes, size, &err));
    pixcl_image_release(image);
    return bytes;
}

struct batch {
    pixcl_item *items;
    const char *type, *layout;
    int64_t shape[4];
    size_t word_count;
};

/* Returns its bytes. */
static void *load(pixcl_context *context, const char *memory, const struct batch *batch,
                  size_t *size)
{
    const pixcl_arg options[] = {PIXCL_TEXT("layout", batch->layout), PIXCL_TEXT("flop", "0,1,1,0"),
                                 PIXCL_TEXT("window", "0.7,1.2,0.3,0.9"),
                                 PIXCL_TEXT("resample", "lanczos")};
    pixcl_tensor *tensor;
    struct pxl_tensor described;
    expect_ok(pixcl_tensor_new(context, memory, batch->type, 4, batch->shape, &tensor, &err));
    expect_ok(pixcl_load_batch(context, batch->items, 4, (const char *[]){"-gamma", "1.5"},
                               batch->word_count, options, COUNT(options), tensor, &err));
    for (int i = 0; i < 4; i++)
        assert_int_equal(batch->items[i].error.status, i == 2 ? PIXCL_ERR_FORMAT : PIXCL_OK);
    expect_ok(pxl_tensor_describe(context, tensor, &described, &err));
    void *bytes = test_memory(*size = described.size, 1);
    if (described.memory == kDLCPU)
        memcpy(bytes, pixcl_tensor_data(tensor), *size);
    else
        read_buffer(context, pixcl_tensor_data(tensor), bytes, *size);
    pixcl_tensor_release(tensor);
    return bytes;
}

static void expect_same_everywhere(const struct batch *batch)
{
    size_t size;
    const void *wanted = load(test_context(0), "cpu", batch, &size);
    for (int i = 1; i < test_context_count(); i++) {
        assert_memory_equal(load(test_context(i), "cpu", batch, &size), wanted, size);
        if (test_context(i)->options.device.kind != PXL_DEVICE_CPU)
            assert_memory_equal(load(test_context(i), "opencl", batch, &size), wanted, size);
    }
}

static void a_batch_has_the_same_bytes_everywhere(void **state)
{
    (void)state;
    static const char *const types[] = {"uint8", "float16", "bfloat16", "float32"};
    static const struct size sizes[] = {{1, 1}, {131, 40}, {50, 50}, {9, 170}};
    pixcl_item items[4] = {0};
    for (int i = 0; i < 4; i++)
        items[i].bytes = jpeg_of(sizes[i].width, sizes[i].height, &items[i].size);
    items[2].size /= 2;
    for (int i = 0; i < 16; i++) {
        const int channels = i % 3 ? 3 : 1, height = 1 + 3 * i, width = 50 - 3 * i;
        const size_t words = i & 8 ? 2 : 0;
        expect_same_everywhere(
            i & 4
                ? &(struct batch){items, types[i % 4], "NHWC", {4, height, width, channels}, words}
                : &(struct batch){
                      items, types[i % 4], "NCHW", {4, channels, height, width}, words});
    }
    for (int i = 0; i < 4; i++)
        pixcl_free((void *)items[i].bytes);
}

static void a_flag_cancels_the_threads_jobs(void **state)
{
    (void)state;
    const struct picture picture = random_picture(WIDTH, HEIGHT, false, 1);
    pixcl_image *image = image_from_steps(test_context(0), &picture, 1, "-negate");
    uint8_t got[SIZE];
    pixcl_cancel_when(&(const int){1});
    assert_int_equal(pixcl_image_read(image, got, 0, PIXCL_RGB | PIXCL_U8, NULL),
                     PIXCL_ERR_CANCELLED);
    pixcl_cancel_when(NULL);
    expect_ok(pixcl_image_read(image, got, 0, PIXCL_RGB | PIXCL_U8, &err));
    pixcl_image_release(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffer_is_wrapped_and_another_returned),
        cmocka_unit_test(a_batch_has_the_same_bytes_everywhere),
        cmocka_unit_test(a_flag_cancels_the_threads_jobs),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
