/* The host's part in decoding on a device. It walks any spans that the device could not settle. */
#include "codecs/jpeg/device/batch.h"

#include <math.h>

#include "codecs/jpeg/frame.h"

enum { SETTLE, SUM, STORE, INVERSE, COLOR, KERNELS };

static const struct pxl_jpeg_kernel kernel_names[KERNELS] = {{"scan.cl", "SETTLE"},
                                                             {"scan.cl", "SUM"},
                                                             {"scan.cl", "STORE"},
                                                             {"inverse.cl", "INVERSE"},
                                                             {"inverse.cl", "COLOR"}};

enum {
    LEAST_SPAN_BITS = 1 << 10,
    MOST_SPAN_BITS = 1 << 13,
};

/* The most that settling a bit can take, in the operations of pxl_cl_speed(). */
#define OPERATIONS_A_BIT (10.0 * PXL_JPEG_ROUNDS)

struct batch {
    struct pxl_jpeg_batch given;
    struct pxl_cl_queue *queue;
    double *seconds; /* for each kernel, or NULL */

    /* In pinned memory. What is uploaded starts with the pictures. */
    struct pxl_jpeg_outcome *outcomes;
    struct pxl_jpeg_picture *pictures;
    size_t size;

    uint32_t span_count, group_count, block_count;    /* of them all */
    uint32_t most_spans, most_blocks, most_span_bits; /* of any one */
    struct pxl_jpeg_span *mended;
    cl_mem uploaded, spans, totals, found, coefficients, samples;
};

static size_t aligned(size_t size)
{
    return (size + 127) / 128 * 128;
}

pixcl_status pxl_jpeg_build_decoder(struct pxl_cl_session *session,
                                    struct pxl_jpeg_decoder_kernels *kernels, bool *usable,
                                    const struct pxl_log *log, pixcl_error *err)
{
    _Static_assert(COUNT(kernels->items) == KERNELS, "each has a place");
    return pxl_jpeg_build(session, kernel_names, KERNELS, kernels->items, usable, log, err);
}

double pxl_jpeg_weight(const struct pxl_cl_session *session, int64_t blocks, uint64_t size)
{
    const double memory = pxl_jpeg_share_of_memory(
        session, (uint64_t)blocks, size + sizeof(struct pxl_jpeg_tables), PXL_CL_AMPLE);
    return fmax(memory, (double)size / PXL_JPEG_DEVICE_BYTES);
}

/* A walk falls into step within a few MCUs, so a span is about as long as two. */
static uint32_t span_bits_for(uint32_t bits, uint32_t mcus)
{
    uint32_t span_bits = LEAST_SPAN_BITS;
    while (span_bits < MOST_SPAN_BITS && span_bits < bits / mcus * 3 / 2)
        span_bits *= 2;
    return span_bits;
}

struct pxl_jpeg_member pxl_jpeg_member_of(const struct pxl_jpeg_device_scan *scan,
                                          struct pxl_rect rect, uint32_t first_word)
{
    const struct pxl_rect mcus = pxl_jpeg_mcus_for(scan->frame, rect);
    return (struct pxl_jpeg_member){.picture = {
                                        .frame = *scan->frame,
                                        .scan = scan->tables->scan,
                                        .table_count = (uint32_t)scan->tables->table_count,
                                        .left = mcus.x0,
                                        .top = mcus.y0,
                                        .columns = pxl_rect_width(mcus),
                                        .rows = pxl_rect_height(mcus),
                                        .rect = {rect.x0, rect.y0, rect.x1, rect.y1},
                                        .first_word = first_word,
                                    }};
}

/* Gives it its part of each buffer. */
static void add_picture(struct batch *batch, const struct pxl_jpeg_member *member,
                        struct pxl_jpeg_picture *picture)
{
    const struct pxl_jpeg_upload *upload = &member->upload;
    const struct pxl_blob block = batch->given.block;
    *picture = member->picture;
    picture->entries =
        (uint32_t)(batch->size + (block.size ? (size_t)(upload->pieces->bytes - block.bytes) : 0));
    picture->bytes = picture->entries + (uint32_t)upload->entries_size;
    picture->bits = 8 * (uint32_t)upload->scan_size;
    picture->span_bits = span_bits_for(picture->bits, picture->scan.mcus);
    picture->span_count = (picture->bits + picture->span_bits - 1) / picture->span_bits;
    picture->first_span = batch->span_count;
    picture->first_group = batch->group_count;
    picture->first_block = batch->block_count;

    const uint32_t blocks = (uint32_t)(picture->columns * picture->rows * picture->frame.blocks);
    if (!block.size)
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
    return (size_t)batch->given.count * sizeof *batch->outcomes;
}

static pixcl_status upload(struct batch *batch, pixcl_error *err)
{
    struct pxl_cl_queue *queue = batch->queue;
    const size_t pictures_size = (size_t)batch->given.count * sizeof *batch->pictures;
    uint8_t *pinned;
    TRY(pxl_cl_take_staging(queue, pictures_size + outcomes_size(batch), &pinned, err));
    batch->pictures = (struct pxl_jpeg_picture *)pinned;
    batch->outcomes = (struct pxl_jpeg_outcome *)(pinned + pictures_size);
    batch->size = aligned(pictures_size);
    for (int i = 0; i < batch->given.count; i++)
        add_picture(batch, batch->given.members[i], &batch->pictures[i]);

    const struct pxl_blob block = batch->given.block;
    const size_t samples = (size_t)batch->block_count * PXL_JPEG_BLOCK;
    TRY(pxl_cl_borrow_ample(queue, batch->size + block.size, &batch->uploaded, err));
    TRY(pxl_cl_borrow_ample(queue, batch->span_count * sizeof(struct pxl_jpeg_span), &batch->spans,
                            err));
    TRY(pxl_cl_borrow_ample(queue, batch->group_count * sizeof(struct pxl_jpeg_sums),
                            &batch->totals, err));
    TRY(pxl_cl_borrow_ample(queue, outcomes_size(batch), &batch->found, err));
    TRY(pxl_cl_borrow_ample(queue, samples * sizeof(int16_t), &batch->coefficients, err));
    TRY(pxl_cl_borrow_ample(queue, samples, &batch->samples, err));
    TRY(pxl_cl_write(queue, batch->uploaded, 0, batch->pictures, pictures_size, err));
    if (block.size)
        TRY(pxl_cl_write(queue, batch->uploaded, batch->size, block.bytes, block.size, err));
    for (int i = 0; i < batch->given.count && !block.size; i++)
        TRY(pxl_jpeg_send_upload(&batch->given.members[i]->upload, queue, batch->uploaded,
                                 batch->pictures[i].entries, err));
    /* The kernels' indices come from what is uploaded, so they must not run if that failed. */
    TRY(pxl_cl_queue_wait(queue, err));
    return pxl_cl_clear(queue, batch->coefficients, samples * sizeof(int16_t), err);
}

static pixcl_status launch(struct batch *batch, int kernel, int groups, int rows,
                           const struct pxl_cl_arg *args, int arg_count, pixcl_error *err)
{
    return pxl_cl_launch(batch->queue, batch->given.kernels->items[kernel], args, arg_count,
                         (const int[]){groups, rows}, PXL_JPEG_GROUP,
                         batch->seconds ? &batch->seconds[kernel] : NULL, err);
}

static pixcl_status settle(struct batch *batch, pixcl_error *err)
{
    const double operations =
        OPERATIONS_A_BIT * PXL_JPEG_GROUP * batch->most_span_bits * batch->given.count;
    const int all = pxl_ceil_div((int)batch->most_spans, PXL_JPEG_OWN);
    const int each = (int)fmin(
        1 + PXL_CL_LONGEST_LAUNCH * pxl_cl_speed(&batch->queue->session->device) / operations, all);
    for (int first = 0; first < all; first += each)
        TRY(launch(
            batch, SETTLE, PXL_MIN(each, all - first), batch->given.count,
            PXL_CL_ARGS(PXL_CL_ARG(batch->uploaded), PXL_CL_ARG(batch->spans), PXL_CL_ARG(first)),
            err));
    return PIXCL_OK;
}

/* Neighbours that go to one buffer share a launch. */
static pixcl_status color(struct batch *batch, pixcl_error *err)
{
    struct pxl_jpeg_member *const *members = batch->given.members;
    for (int first = 0, end = 0; first < batch->given.count; first = end) {
        int64_t most = 0;
        for (; end < batch->given.count && members[end]->pixels == members[first]->pixels; end++) {
            const int *rect = members[end]->picture.rect;
            most = PXL_MAX(most, (int64_t)(rect[2] - rect[0]) * (rect[3] - rect[1]));
        }
        TRY(launch(batch, COLOR, pxl_jpeg_groups(most / PXL_JPEG_PIXELS_AN_ITEM + 1), end - first,
                   PXL_CL_ARGS(PXL_CL_ARG(batch->uploaded), PXL_CL_ARG(first),
                               PXL_CL_ARG(batch->samples), PXL_CL_ARG(members[first]->pixels)),
                   err));
    }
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
    TRY(launch(batch, SUM, groups, batch->given.count, PXL_CL_ARGS(uploaded, spans, totals, found),
               err));
    TRY(launch(batch, STORE, groups, batch->given.count,
               PXL_CL_ARGS(uploaded, spans, totals, found, coefficients), err));
    TRY(launch(batch, INVERSE, pxl_jpeg_groups(batch->most_blocks), batch->given.count,
               PXL_CL_ARGS(uploaded, coefficients, samples, found), err));
    TRY(color(batch, err));
    TRY(pxl_cl_read(batch->queue, batch->found, batch->outcomes, outcomes_size(batch), err));
    return pxl_cl_queue_wait(batch->queue, err);
}

/* Follows the true walk through the spans that do not start where the one before ended. */
static void mend(void *user, int index)
{
    const struct batch *batch = user;
    if (!batch->outcomes[index].is_unsettled)
        return;
    const struct pxl_jpeg_picture *picture = &batch->pictures[index];
    struct pxl_jpeg_upload *upload = &batch->given.members[index]->upload;
    struct pxl_jpeg_span *spans = batch->mended + picture->first_span;
    const uint32_t *entries = (const uint32_t *)upload->pieces->bytes;
    struct pxl_jpeg_walk walk = {picture->scan, pxl_jpeg_join_upload(upload), entries, entries};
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
    batch->mended = spans;
    pxl_pool_for(batch->given.job->pool, batch->given.count, mend, batch);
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

pixcl_status pxl_jpeg_decode_batch(struct pxl_cl_queue *queue, const struct pxl_jpeg_batch *given,
                                   pixcl_error *err)
{
    const struct pxl_log *log = &given->job->log;
    double seconds[KERNELS] = {0};
    struct batch batch = {*given, queue, pxl_log_wants(log, PIXCL_LOG_PROFILE) ? seconds : NULL};
    TRY(upload(&batch, err));
    TRY(settle(&batch, err));
    TRY(make_pixels(&batch, err));
    bool is_unsettled = false;
    for (int i = 0; i < given->count; i++)
        is_unsettled |= batch.outcomes[i].is_unsettled != 0;
    if (is_unsettled)
        TRY(mend_unsettled(&batch, err));
    for (int i = 0; i < given->count; i++)
        given->members[i]->is_decoded = is_sound(&batch.outcomes[i], &given->members[i]->upload);
    pxl_jpeg_log_times(kernel_names, KERNELS, batch.seconds, log);
    return PIXCL_OK;
}
