/* The host's part in encoding on a device. It waits once for the symbols' counts, which give the
 * tables and the scan's size, and once for the scan. */
#include "codecs/jpeg/device.h"
#include "codecs/jpeg/device/kernels.h"
#include "codecs/jpeg/frame.h"
#include "opencl/opencl.h"
#include "opencl/pinned.h"

enum { SPLIT, FORWARD, COUNT_SYMBOLS, MEASURE, WRITE, KERNELS };

static const struct pxl_jpeg_kernel kernel_names[KERNELS] = {{"forward.cl", "SPLIT"},
                                                             {"forward.cl", "FORWARD"},
                                                             {"code.cl", "COUNT"},
                                                             {"code.cl", "MEASURE"},
                                                             {"code.cl", "WRITE"}};

enum {
    MOST_BYTES_A_BLOCK = PXL_JPEG_BLOCK * 27 / 8,
    INVERSES_BYTES = 2 * PXL_JPEG_BLOCK * sizeof(float),
    TABLE_BYTES = PXL_JPEG_SYMBOLS * sizeof(uint32_t)
};

struct encoding {
    struct pxl_cl_queue *queue;
    const struct pxl_jpeg_frame *frame;
    struct pxl_cl_kernel *kernels[KERNELS];
    double *seconds;                      /* for each kernel, or NULL */
    cl_mem coefficients, nonzeros, table; /* the last has the counts, and then the codes */
    uint64_t bits;
};

static size_t blocks_of(const struct pxl_jpeg_frame *frame)
{
    return (size_t)frame->columns * (size_t)frame->rows * (size_t)frame->blocks;
}

pixcl_status pxl_jpeg_fits_device(struct pxl_run *run, const struct pxl_jpeg_frame *frame,
                                  bool *fits, pixcl_error *err)
{
    struct pxl_cl_session *session = pxl_cl_session_of(run);
    struct pxl_cl_kernel *kernels[KERNELS];
    *fits = pxl_jpeg_share_of_memory(session, blocks_of(frame),
                                     blocks_of(frame) * MOST_BYTES_A_BLOCK, 1) <= 1;
    return *fits
               ? pxl_jpeg_build(session, kernel_names, KERNELS, kernels, fits, &run->job->log, err)
               : PIXCL_OK;
}

/* With a work-item for each block, or for SPLIT each sample of chroma. */
static pixcl_status launch(struct encoding *e, int kernel, const struct pxl_cl_arg *args,
                           int arg_count, pixcl_error *err)
{
    const int blocks[] = {pxl_jpeg_groups((int64_t)blocks_of(e->frame)), 1};
    const int samples[] = {pxl_jpeg_groups(8 * e->frame->columns), 8 * e->frame->rows};
    return pxl_cl_launch(e->queue, e->kernels[kernel], args, arg_count,
                         kernel == SPLIT ? samples : blocks, PXL_JPEG_GROUP,
                         e->seconds ? &e->seconds[kernel] : NULL, err);
}

#define BLOCKS(e)                                                                      \
    PXL_CL_ARG(*(e)->frame), PXL_CL_ARG((e)->coefficients), PXL_CL_ARG((e)->nonzeros), \
        PXL_CL_ARG((e)->table)

static pixcl_status count_symbols(struct encoding *e, cl_mem pixels, uint32_t *counts,
                                  pixcl_error *err)
{
    struct pxl_cl_queue *queue = e->queue;
    const size_t blocks = blocks_of(e->frame);
    uint8_t *pinned;
    TRY(pxl_cl_take_staging(queue, TABLE_BYTES + INVERSES_BYTES, &pinned, err));
    pxl_jpeg_invert_steps(e->frame, (void *)(pinned + TABLE_BYTES));

    cl_mem inverses, samples;
    TRY(pxl_cl_borrow(queue, INVERSES_BYTES, &inverses, err));
    TRY(pxl_cl_borrow(queue, blocks * PXL_JPEG_BLOCK, &samples, err));
    TRY(pxl_cl_borrow(queue, blocks * PXL_JPEG_BLOCK * sizeof(int16_t), &e->coefficients, err));
    TRY(pxl_cl_borrow(queue, blocks * sizeof(uint64_t), &e->nonzeros, err));
    TRY(pxl_cl_borrow(queue, TABLE_BYTES, &e->table, err));
    TRY(pxl_cl_write(queue, inverses, 0, pinned + TABLE_BYTES, INVERSES_BYTES, err));
    TRY(launch(e, SPLIT,
               PXL_CL_ARGS(PXL_CL_ARG(*e->frame), PXL_CL_ARG(pixels), PXL_CL_ARG(samples),
                           PXL_CL_ARG(e->table)),
               err));
    TRY(launch(e, FORWARD,
               PXL_CL_ARGS(PXL_CL_ARG(*e->frame), PXL_CL_ARG(inverses), PXL_CL_ARG(samples),
                           PXL_CL_ARG(e->coefficients), PXL_CL_ARG(e->nonzeros)),
               err));
    TRY(launch(e, COUNT_SYMBOLS, PXL_CL_ARGS(BLOCKS(e)), err));
    TRY(pxl_cl_read(queue, e->table, pinned, TABLE_BYTES, err));
    TRY(pxl_cl_queue_wait(queue, err));
    memcpy(counts, pinned, TABLE_BYTES);
    return PIXCL_OK;
}

/* Each block has one DC symbol, and no more than 63 others, each of which a picture can have. */
static bool are_possible(const uint32_t *counts, size_t blocks)
{
    uint64_t dc = 0, all = 0;
    bool possible = true;
    for (int i = 0; i < PXL_JPEG_SYMBOLS; i++) {
        const int symbol = i % PXL_JPEG_CHROMA_SYMBOLS;
        dc += symbol >= PXL_JPEG_DC_SYMBOLS ? counts[i] : 0;
        all += counts[i];
        possible &= !counts[i] || symbol % 16 <= 11;
    }
    return possible && dc == blocks && all <= blocks * PXL_JPEG_BLOCK;
}

/* The scan's last word is never full. */
static size_t size_of_scan(uint64_t bits)
{
    return (bits / 32 + 1) * sizeof(uint32_t);
}

/* Leaves the scan in the queue's staging, after the codes. */
static pixcl_status write_codes(struct encoding *e, const uint32_t *codes, size_t size,
                                pixcl_error *err)
{
    struct pxl_cl_queue *queue = e->queue;
    const size_t groups = (size_t)pxl_jpeg_groups((int64_t)blocks_of(e->frame));
    const uint32_t word_count = (uint32_t)(size / sizeof(uint32_t));
    uint8_t *pinned;
    TRY(pxl_cl_take_staging(queue, TABLE_BYTES + size, &pinned, err));

    cl_mem starts, totals, words;
    TRY(pxl_cl_borrow(queue, groups * PXL_JPEG_GROUP * sizeof(uint32_t), &starts, err));
    TRY(pxl_cl_borrow(queue, groups * sizeof(uint32_t), &totals, err));
    TRY(pxl_cl_borrow(queue, size, &words, err));
    TRY(pxl_cl_write(queue, e->table, 0, memcpy(pinned, codes, TABLE_BYTES), TABLE_BYTES, err));
    for (int kernel = MEASURE; kernel <= WRITE; kernel++)
        TRY(launch(e, kernel,
                   PXL_CL_ARGS(BLOCKS(e), PXL_CL_ARG(starts), PXL_CL_ARG(totals), PXL_CL_ARG(words),
                               PXL_CL_ARG(word_count)),
                   err));
    TRY(pxl_cl_read(queue, words, pinned + TABLE_BYTES, size, err));
    return pxl_cl_queue_wait(queue, err);
}

static pixcl_status encode(struct encoding *e, cl_mem pixels, struct pxl_jpeg_scan_writer writer,
                           pixcl_error *err)
{
    uint32_t counts[PXL_JPEG_SYMBOLS], codes[PXL_JPEG_SYMBOLS];
    TRY(count_symbols(e, pixels, counts, err));
    if (!are_possible(counts, blocks_of(e->frame)))
        return pxl_fail(err, PIXCL_ERR_DEVICE, "it counted symbols that no picture has");
    writer.choose_codes(writer.user, counts, codes);
    e->bits = pxl_jpeg_coded_bits(codes, counts);
    return write_codes(e, codes, size_of_scan(e->bits), err);
}

pixcl_status pxl_jpeg_encode_on_device(struct pxl_run *run, const struct pxl_jpeg_frame *frame,
                                       const struct pxl_pixels *pixels,
                                       struct pxl_jpeg_scan_writer writer, pixcl_error *err)
{
    struct pxl_cl_session *session = pxl_cl_session_of(run);
    const struct pxl_job *job = run->job;
    double seconds[KERNELS] = {0};
    struct encoding e = {.frame = frame,
                         .seconds = pxl_log_wants(&job->log, PIXCL_LOG_PROFILE) ? seconds : NULL};
    TRY(pxl_jpeg_build(session, kernel_names, KERNELS, e.kernels, &(bool){0}, &job->log, err));
    e.queue = pxl_cl_take_queue(session, true);
    pixcl_status status = pxl_cl_queue_begin(e.queue, job, err);
    if (status == PIXCL_OK)
        status = encode(&e, pxl_cl_memory_of(pixels), writer, err);
    /* Writing may wait for a disk or a pipe, and other jobs need the queue meanwhile. */
    const struct pxl_cl_pinned scan =
        status == PIXCL_OK ? pxl_cl_keep_staging(e.queue) : (struct pxl_cl_pinned){0};
    pxl_cl_return_queue(e.queue);
    if (status == PIXCL_OK)
        status = writer.write(writer.user, scan.bytes + TABLE_BYTES, e.bits, err);
    pxl_cl_return_pinned(session, scan);
    pxl_jpeg_log_times(kernel_names, KERNELS, e.seconds, &job->log);
    return status;
}
