/* The host's part in decoding on a device. Pictures that wait for a queue share their launches,
 * which take as long for one as for several. The host walks any spans that the device could not
 * settle. */
#include <math.h>

#include "codecs/jpeg/device/kernels.h"
#include "codecs/jpeg/device/upload.h"
#include "codecs/jpeg/frame.h"
#include "opencl/errand.h"
#include "opencl/opencl.h"
#include "opencl/pinned.h"

enum { SETTLE, SUM, STORE, INVERSE, COLOR, KERNELS };

static const struct pxl_jpeg_kernel kernel_names[KERNELS] = {{"scan.cl", "SETTLE"},
                                                             {"scan.cl", "SUM"},
                                                             {"scan.cl", "STORE"},
                                                             {"inverse.cl", "INVERSE"},
                                                             {"inverse.cl", "COLOR"}};

enum {
    MOST_TOGETHER = 32,
    LEAST_SPAN_BITS = 1 << 10,
    MOST_SPAN_BITS = 1 << 13,
};

/* The most that settling a bit can take, in the operations of pxl_cl_speed(). */
#define OPERATIONS_A_BIT (10.0 * PXL_JPEG_ROUNDS)

struct request {
    struct pxl_cl_errand errand;
    const struct pxl_jpeg_device_scan *scan;
    struct pxl_jpeg_upload upload;
    const struct pxl_pixels *pixels;
    const struct pxl_job *job;
    struct pxl_cl_kernel *kernels[KERNELS];
    bool is_decoded;
};

/* Pictures that are decoded together. */
struct batch {
    struct pxl_cl_queue *queue;
    struct request *requests[MOST_TOGETHER];
    int count;
    double *seconds; /* for each kernel, or NULL */

    /* In pinned memory. What is uploaded starts with the pictures. */
    struct pxl_jpeg_outcome *outcomes;
    struct pxl_jpeg_picture *pictures;
    size_t size;

    uint32_t span_count, group_count, block_count;    /* of them all */
    uint32_t most_spans, most_blocks, most_span_bits; /* of any one */
    cl_mem uploaded, spans, totals, found, coefficients, samples;
};

static size_t aligned(size_t size)
{
    return (size + 127) / 128 * 128;
}

/* A walk falls into step within a few MCUs, so a span is about as long as two. */
static uint32_t span_bits_for(uint32_t bits, uint32_t mcus)
{
    uint32_t span_bits = LEAST_SPAN_BITS;
    while (span_bits < MOST_SPAN_BITS && span_bits < bits / mcus * 3 / 2)
        span_bits *= 2;
    return span_bits;
}

static void add_picture(struct batch *batch, const struct request *request,
                        struct pxl_jpeg_picture *picture)
{
    const struct pxl_jpeg_device_scan *scan = request->scan;
    const struct pxl_jpeg_upload *upload = &request->upload;
    const struct pxl_rect mcus = pxl_jpeg_mcus_for(scan->frame, request->pixels->rect);
    *picture = (struct pxl_jpeg_picture){
        .frame = *scan->frame,
        .scan = scan->tables->scan,
        .table_count = (uint32_t)scan->tables->table_count,
        .entries = (uint32_t)batch->size,
        .bytes = (uint32_t)(batch->size + upload->entries_size),
        .bits = 8 * (uint32_t)upload->scan_size,
        .first_span = batch->span_count,
        .first_group = batch->group_count,
        .first_block = batch->block_count,
        .left = mcus.x0,
        .top = mcus.y0,
        .columns = pxl_rect_width(mcus),
        .rows = pxl_rect_height(mcus),
    };
    picture->span_bits = span_bits_for(picture->bits, picture->scan.mcus);
    picture->span_count = (picture->bits + picture->span_bits - 1) / picture->span_bits;

    const uint32_t blocks = (uint32_t)(pxl_rect_area(mcus) * scan->frame->blocks);
    batch->size = aligned(picture->bytes + upload->scan_size + PXL_JPEG_PADDING);
    batch->span_count += picture->span_count + 1;
    batch->group_count += picture->span_count / PXL_JPEG_GROUP + 1;
    batch->block_count += blocks;
    batch->most_spans = PXL_MAX(batch->most_spans, picture->span_count + 1);
    batch->most_blocks = PXL_MAX(batch->most_blocks, blocks);
    batch->most_span_bits = PXL_MAX(batch->most_span_bits, picture->span_bits);
}

static size_t outcomes_size(const struct batch *batch)
{
    return (size_t)batch->count * sizeof *batch->outcomes;
}

/* Batches differ, so they take few sizes, and find them in the queue's pool. */
static pixcl_status borrow(const struct batch *batch, size_t size, cl_mem *memory, pixcl_error *err)
{
    size_t rounded = 1;
    while (rounded < size)
        rounded *= 2;
    return pxl_cl_borrow(batch->queue, rounded, memory, err);
}

static pixcl_status upload(struct batch *batch, pixcl_error *err)
{
    struct pxl_cl_queue *queue = batch->queue;
    const size_t pictures_size = (size_t)batch->count * sizeof *batch->pictures;
    uint8_t *pinned;
    TRY(pxl_cl_take_staging(queue, pictures_size + outcomes_size(batch), &pinned, err));
    batch->pictures = (struct pxl_jpeg_picture *)pinned;
    batch->outcomes = (struct pxl_jpeg_outcome *)(pinned + pictures_size);
    batch->size = aligned(pictures_size);
    for (int i = 0; i < batch->count; i++)
        add_picture(batch, batch->requests[i], &batch->pictures[i]);

    const size_t samples = (size_t)batch->block_count * PXL_JPEG_BLOCK;
    TRY(borrow(batch, batch->size, &batch->uploaded, err));
    TRY(borrow(batch, batch->span_count * sizeof(struct pxl_jpeg_span), &batch->spans, err));
    TRY(borrow(batch, batch->group_count * sizeof(struct pxl_jpeg_sums), &batch->totals, err));
    TRY(borrow(batch, outcomes_size(batch), &batch->found, err));
    TRY(borrow(batch, samples * sizeof(int16_t), &batch->coefficients, err));
    TRY(borrow(batch, samples, &batch->samples, err));
    TRY(pxl_cl_write(queue, batch->uploaded, 0, batch->pictures, pictures_size, err));
    for (int i = 0; i < batch->count; i++)
        TRY(pxl_jpeg_send_upload(&batch->requests[i]->upload, queue, batch->uploaded,
                                 batch->pictures[i].entries, err));
    /* The kernels' indices come from what is uploaded, so they must not run if that failed. */
    TRY(pxl_cl_queue_wait(queue, err));
    return pxl_cl_clear(queue, batch->coefficients, samples * sizeof(int16_t), err);
}

static pixcl_status launch(struct batch *batch, int kernel, int groups, int rows,
                           const struct pxl_cl_arg *args, int arg_count, pixcl_error *err)
{
    return pxl_cl_launch(batch->queue, batch->requests[0]->kernels[kernel], args, arg_count,
                         (const int[]){groups, rows}, PXL_JPEG_GROUP,
                         batch->seconds ? &batch->seconds[kernel] : NULL, err);
}

static pixcl_status settle(struct batch *batch, pixcl_error *err)
{
    const double operations =
        OPERATIONS_A_BIT * PXL_JPEG_GROUP * batch->most_span_bits * batch->count;
    const int all = pxl_ceil_div((int)batch->most_spans, PXL_JPEG_OWN);
    const int each = (int)fmin(
        1 + PXL_CL_LONGEST_LAUNCH * pxl_cl_speed(&batch->queue->session->device) / operations, all);
    for (int first = 0; first < all; first += each)
        TRY(launch(
            batch, SETTLE, PXL_MIN(each, all - first), batch->count,
            PXL_CL_ARGS(PXL_CL_ARG(batch->uploaded), PXL_CL_ARG(batch->spans), PXL_CL_ARG(first)),
            err));
    return PIXCL_OK;
}

/* A picture that is found unsettled stores nothing, so this can be done again. */
static pixcl_status make_pixels(struct batch *batch, pixcl_error *err)
{
    const struct pxl_cl_arg uploaded = PXL_CL_ARG(batch->uploaded),
                            spans = PXL_CL_ARG(batch->spans), totals = PXL_CL_ARG(batch->totals),
                            found = PXL_CL_ARG(batch->found),
                            coefficients = PXL_CL_ARG(batch->coefficients),
                            samples = PXL_CL_ARG(batch->samples);
    const int groups = pxl_jpeg_groups(batch->most_spans);
    TRY(pxl_cl_clear(batch->queue, batch->found, outcomes_size(batch), err));
    TRY(launch(batch, SUM, groups, batch->count, PXL_CL_ARGS(uploaded, spans, totals, found), err));
    TRY(launch(batch, STORE, groups, batch->count,
               PXL_CL_ARGS(uploaded, spans, totals, found, coefficients), err));
    TRY(launch(batch, INVERSE, pxl_jpeg_groups(batch->most_blocks), batch->count,
               PXL_CL_ARGS(uploaded, coefficients, samples, found), err));
    for (int i = 0; i < batch->count; i++) {
        const struct pxl_pixels *pixels = batch->requests[i]->pixels;
        cl_mem memory = pxl_cl_memory_of(pixels);
        TRY(launch(batch, COLOR,
                   pxl_jpeg_groups(pxl_rect_area(pixels->rect) / PXL_JPEG_PIXELS_AN_ITEM + 1), 1,
                   PXL_CL_ARGS(uploaded, PXL_CL_ARG(i), samples, PXL_CL_ARG(pixels->rect),
                               PXL_CL_ARG(memory)),
                   err));
    }
    TRY(pxl_cl_read(batch->queue, batch->found, batch->outcomes, outcomes_size(batch), err));
    return pxl_cl_queue_wait(batch->queue, err);
}

/* Follows the true walk through the spans that do not start where the one before ended. */
static void mend(const struct batch *batch, int index, struct pxl_jpeg_span *spans)
{
    const struct pxl_jpeg_picture *picture = &batch->pictures[index];
    struct request *request = batch->requests[index];
    const uint32_t *entries = request->scan->tables->entries;
    struct pxl_jpeg_walk walk = {picture->scan, pxl_jpeg_join_upload(&request->upload), entries,
                                 entries};
    struct pxl_jpeg_state state = {0};
    for (uint32_t i = 0; i < picture->span_count; i++) {
        const uint32_t end = PXL_MIN((i + 1) * picture->span_bits, picture->bits);
        if (!pxl_jpeg_same_state(spans[i].entry, state) ||
            !pxl_jpeg_can_pass(&walk.scan, spans[i].exit, end))
            spans[i] = pxl_jpeg_walk_span(&walk, state, end);
        state = spans[i].exit;
    }
}

static pixcl_status mend_unsettled(struct batch *batch, pixcl_error *err)
{
    struct pxl_jpeg_span *spans =
        PXL_NEW(&batch->queue->arena, struct pxl_jpeg_span, batch->span_count);
    if (!spans)
        return pxl_out_of_memory(err);
    TRY(pxl_cl_read(batch->queue, batch->spans, spans, batch->span_count * sizeof *spans, err));
    TRY(pxl_cl_queue_wait(batch->queue, err));
    for (int i = 0; i < batch->count; i++)
        if (batch->outcomes[i].is_unsettled)
            mend(batch, i, spans + batch->pictures[i].first_span);
    TRY(pxl_cl_write(batch->queue, batch->spans, 0, spans, batch->span_count * sizeof *spans, err));
    return make_pixels(batch, err);
}

static bool is_sound(const struct pxl_jpeg_outcome *outcome, struct pxl_jpeg_upload *upload)
{
    const size_t size = upload->scan_size, used = ((size_t)outcome->end_bit + 7) / 8;
    if (outcome->is_unsettled || outcome->is_damaged || used == 0 || used > size)
        return false;
    return size - used <= PXL_JPEG_MOST_SPARE_BYTES ||
           pxl_jpeg_spare_bytes(pxl_jpeg_join_upload(upload), size, outcome->end_bit) <=
               PXL_JPEG_MOST_SPARE_BYTES;
}

static pixcl_status decode_together(struct pxl_cl_queue *queue, struct pxl_cl_errand *errands,
                                    pixcl_error *err)
{
    const struct pxl_job *job = ((struct request *)errands)->job;
    double seconds[KERNELS] = {0};
    struct batch batch = {queue,
                          .seconds = pxl_log_wants(&job->log, PIXCL_LOG_PROFILE) ? seconds : NULL};
    for (; errands; errands = errands->next)
        batch.requests[batch.count++] = (struct request *)errands;
    TRY(pxl_cl_queue_begin(queue, job, err));
    TRY(upload(&batch, err));
    TRY(settle(&batch, err));
    TRY(make_pixels(&batch, err));
    bool is_unsettled = false;
    for (int i = 0; i < batch.count; i++)
        is_unsettled |= batch.outcomes[i].is_unsettled != 0;
    if (is_unsettled)
        TRY(mend_unsettled(&batch, err));
    for (int i = 0; i < batch.count; i++)
        batch.requests[i]->is_decoded = is_sound(&batch.outcomes[i], &batch.requests[i]->upload);
    pxl_jpeg_log_times(kernel_names, KERNELS, batch.seconds, &job->log);
    return PIXCL_OK;
}

/* `blocks` are those that are wanted. Buffers may be rounded up to twice their size. */
static double weight_of(const struct pxl_cl_session *session, int64_t blocks, uint64_t size)
{
    const double memory = pxl_jpeg_share_of_memory(session, (uint64_t)blocks,
                                                   size + sizeof(struct pxl_jpeg_tables), 2);
    return fmax(fmax(memory, 1.0 / MOST_TOGETHER), (double)size / PXL_JPEG_DEVICE_BYTES);
}

static pixcl_status run_request(struct request *request, struct pxl_run *run,
                                struct pxl_pixels *pixels, pixcl_error *err)
{
    struct pxl_cl_session *session = pxl_cl_session_of(run);
    TRY(pxl_jpeg_prepare_upload(&request->upload, session, request->scan, run->job->pool, err));
    if (request->upload.count) {
        TRY(run->allocate(run, pixels, err));
        if (!pixels->device)
            return PIXCL_OK;
        TRY(pxl_cl_run_errand(session, &request->errand, err));
    }
    if (!request->is_decoded)
        pxl_log(&run->job->log, PIXCL_LOG_EXPLAIN, PXL_JPEG_DOUBTED);
    return PIXCL_OK;
}

pixcl_status pxl_jpeg_decode_on_device(struct pxl_run *run, const struct pxl_jpeg_device_scan *scan,
                                       struct pxl_pixels *pixels, pixcl_error *err)
{
    struct pxl_cl_session *session = pxl_cl_session_of(run);
    const uint64_t size = pxl_jpeg_most_unstuffed(
        &scan->tables->scan, pxl_input_size(scan->start.input) - scan->start.offset);
    const int64_t blocks =
        pxl_rect_area(pxl_jpeg_mcus_for(scan->frame, pixels->rect)) * scan->frame->blocks;
    struct request request = {
        {decode_together, weight_of(session, blocks, size)}, scan, .pixels = pixels, run->job};
    bool usable = false;
    if (request.errand.weight <= 1)
        TRY(pxl_jpeg_build(session, kernel_names, KERNELS, request.kernels, &usable, &run->job->log,
                           err));
    const pixcl_status status = usable ? run_request(&request, run, pixels, err) : PIXCL_OK;
    pxl_cl_return_pinned(session, request.upload.pinned);
    if (status != PIXCL_OK || !request.is_decoded)
        pxl_pixels_leave_device(pixels);
    return status;
}
