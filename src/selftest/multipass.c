/* The multipass check of Khronos's conformance tests. It finds drivers that let a kernel start
 * before the one ahead of it has written its result, which shows as the accumulators' marker or a
 * lost term. */
#include <stdio.h>

#include "opencl/build.h"
#include "selftest/selftest.h"

enum { SIDE = 512, BYTES = SIDE * SIDE * 4, TERMS = 8, MARKER = 0xde, BUFFERS = 0, VARIANTS = 3 };

struct multipass {
    struct pxl_cl_queue *queue;
    int variant;
    cl_mem memory[TERMS + 2]; /* the terms, and then the accumulators */
    uint8_t *bytes;
};

static int term_sample(int term, int index)
{
    return pxl_test_sample(index / 4 % SIDE, index / 4 / SIDE, 4 * term + index % 4) % 32;
}

static pixcl_status create(struct multipass *m, int index, pixcl_error *err)
{
    for (int i = 0; i < BYTES; i++)
        m->bytes[i] = (uint8_t)(index < TERMS ? term_sample(index, i) : MARKER);
    cl_context context = m->queue->session->context;
    const cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    if (m->variant == BUFFERS)
        return CL_MAKE(err, m->memory[index], CreateBuffer, context, flags, BYTES, m->bytes);
    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};
    return CL_MAKE(err, m->memory[index], CreateImage, context, flags, &format, &shape, m->bytes);
}

static pixcl_status sum_terms(struct multipass *m, pixcl_error *err)
{
    char text[96];
    snprintf(text, sizeof text, "#define VARIANT %d\n#include \"selftest/multipass.cl\"\n",
             m->variant);
    struct pxl_cl_kernel *kernel;
    TRY(pxl_cl_build(m->queue->session, text, &kernel, &(double){0}, err));
    for (int i = 0; i < COUNT(m->memory); i++)
        TRY(create(m, i, err));

    const int group = kernel->largest_group >= 64 ? 64 : 1;
    cl_mem sum = m->memory[0];
    for (int term = 1; term < TERMS; term++) {
        cl_mem to = m->memory[TERMS + term % 2];
        const struct pxl_cl_arg args[] = {PXL_CL_ARG(sum), PXL_CL_ARG(m->memory[term]),
                                          PXL_CL_ARG(to)};
        TRY(pxl_cl_launch(m->queue, kernel, args, COUNT(args), (const int[]){SIDE / group, SIDE},
                          group, NULL, err));
        sum = to;
    }
    if (m->variant == BUFFERS)
        TRY(CL_CALL(err, EnqueueReadBuffer, m->queue->handle, sum, CL_TRUE, 0, BYTES, m->bytes, 0,
                    NULL, NULL));
    else
        TRY(CL_CALL(err, EnqueueReadImage, m->queue->handle, sum, CL_TRUE, (const size_t[3]){0},
                    (const size_t[]){SIDE, SIDE, 1}, 0, 0, m->bytes, 0, NULL, NULL));
    return pxl_cl_queue_wait(m->queue, err);
}

static void judge(const struct multipass *m, struct pxl_reporter reporter)
{
    static const char *const names[VARIANTS] = {"multipass, buffers",
                                                "multipass, images at integer coordinates",
                                                "multipass, images at float coordinates"};
    char fault[96] = "";
    for (int i = 0; i < BYTES && !*fault; i++) {
        int wanted = 0;
        for (int term = 0; term < TERMS; term++)
            wanted += term_sample(term, i);
        if (m->bytes[i] != wanted)
            snprintf(fault, sizeof fault, "channel %d of the pixel (%d, %d) is %d, not %d", i % 4,
                     i / 4 % SIDE, i / 4 / SIDE, m->bytes[i], wanted);
    }
    reporter.report(reporter.user, names[m->variant], *fault ? fault : NULL);
}

pixcl_status pxl_check_multipass(struct pxl_cl_session *session, struct pxl_reporter reporter,
                                 pixcl_error *err)
{
    pixcl_status status = PIXCL_OK;
    for (int variant = 0; variant < (session->device.images ? VARIANTS : 1) && status == PIXCL_OK;
         variant++) {
        struct multipass m = {.queue = pxl_cl_take_queue(session, true), .variant = variant};
        m.bytes = PXL_NEW(&m.queue->arena, uint8_t, BYTES);
        status = m.bytes ? pxl_cl_queue_begin(m.queue, NULL, err) : pxl_out_of_memory(err);
        if (status == PIXCL_OK)
            status = sum_terms(&m, err);
        if (status == PIXCL_OK)
            judge(&m, reporter);
        pxl_cl_return_queue(m.queue);
        for (int i = 0; i < COUNT(m.memory); i++)
            pxl_cl_free(&(struct pxl_cl_buffer){.memory = m.memory[i]});
    }
    return status;
}
