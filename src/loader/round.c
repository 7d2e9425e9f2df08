#include "loader/round.h"

#include <math.h>

#include "codecs/jpeg/jpeg.h"
#include "opencl/pinned.h"

enum {
    MOST_PICTURES = 1 << 12,
    MOST_BYTES = 1 << 30, /* of pixels and of weights, which keeps their offsets within 32 bits */
    USUAL_TABLES =
        24 << 10, /* of a JPEG, with its restart markers; a file with more may be declined */
    ALIGNMENT = 128,
};

/* A picture's part of each buffer. */
struct part {
    struct pxl_jpeg_member member;
    int index;
    size_t decoded, between, words; /* in bytes, pixels and words */
    bool is_ready;
};

struct round {
    const struct pxl_load_device *device;
    struct pxl_arena arena;
    struct part *parts;
    int count;
    size_t decoded, between, words; /* of them all */

    struct pxl_cl_pinned pinned;
    int *tables; /* each picture's first pass, each one's second, and then their axes */
    struct pxl_blob scans;
    _Atomic size_t used; /* of those */
};

static size_t aligned(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static size_t decoded_size(const struct pxl_item_plan *plan)
{
    return aligned((size_t)pxl_rect_area(plan->needed) *
                   pxl_pixel_size(plan->file->source.pixels.layout));
}

static size_t words_of(const struct pxl_pillow_axis *axis)
{
    return (size_t)axis->length * (1 + (size_t)axis->taps);
}

double pxl_load_weight(const struct pxl_load_device *device, const struct pxl_item_plan *plan)
{
    if (!plan->file || plan->file->codec != &pxl_codec_jpeg ||
        plan->file->source.coding.device_seconds == 0)
        return INFINITY;
    const struct pxl_cl_session *session = device->session;
    /* MCUs reach this far beyond what is needed, and have no more than a block for each 8x8
     * samples. */
    const int64_t blocks = 3 * pxl_rect_area(pxl_rect_grow(plan->needed, 16, 16)) / PXL_JPEG_BLOCK;
    const double bytes =
        (double)(decoded_size(plan) + 3 * (size_t)pxl_rect_area(pxl_item_between(plan)) +
                 sizeof(int) * (words_of(&plan->resize.x) + words_of(&plan->resize.y)));
    const double room =
        fmin(fmin((double)pxl_cl_queue_room(session), (double)session->device.largest_buffer) /
                 PXL_CL_AMPLE,
             MOST_BYTES);
    const double coding =
        pxl_jpeg_weight(session, blocks, pxl_input_size(plan->file->input) + USUAL_TABLES);
    return fmax(coding + bytes / room, 1.0 / MOST_PICTURES);
}

static void add_part(struct round *round, int index)
{
    const struct pxl_item_plan *plan = &round->device->slots[index].plan;
    round->parts[round->count++] =
        (struct part){.index = index, round->decoded, round->between, round->words};
    round->decoded += decoded_size(plan);
    round->between += (size_t)pxl_rect_area(pxl_item_between(plan));
    round->words += words_of(&plan->resize.x) + words_of(&plan->resize.y);
    round->scans.size += aligned(pxl_input_size(plan->file->input) + USUAL_TABLES);
}

static size_t pass_words(const struct round *round)
{
    return 2 * (size_t)round->count * sizeof(struct pxl_loader_pass) / sizeof(int);
}

/* Copies an axis to `*word` of the tables, and moves that on. */
static void add_axis(const struct round *round, const struct pxl_pillow_axis *axis, size_t *word,
                     struct pxl_loader_pass *pass)
{
    pass->taps = axis->taps;
    pass->starts = (uint32_t)*word;
    pass->weights = pass->starts + (uint32_t)axis->length;
    memcpy(round->tables + pass->starts, axis->starts, (size_t)axis->length * sizeof(int));
    memcpy(round->tables + pass->weights, axis->weights,
           (words_of(axis) - (size_t)axis->length) * sizeof(int));
    *word += words_of(axis);
}

static void describe_passes(const struct round *round, int number)
{
    const struct part *part = &round->parts[number];
    const struct pxl_load *load = round->device->load;
    const struct pxl_item_plan *plan = &round->device->slots[part->index].plan;
    const struct pxl_pillow_resize *resize = &plan->resize;
    const struct pxl_rect between = pxl_item_between(plan);
    struct pxl_loader_pass *first = (struct pxl_loader_pass *)round->tables + number,
                           *second = first + round->count;
    *first = (struct pxl_loader_pass){.from = (uint32_t)part->decoded,
                                      .to = (uint32_t)part->between,
                                      .from_width = pxl_rect_width(plan->needed),
                                      .from_channels = plan->file->source.pixels.layout.channels,
                                      .width = between.x1,
                                      .height = between.y1,
                                      .is_down = resize->down_first};
    *second = (struct pxl_loader_pass){.from = first->to * (uint32_t)load->channels,
                                       .to = (uint32_t)part->index *
                                             (uint32_t)(load->width * load->height),
                                       .from_width = between.x1,
                                       .from_channels = load->channels,
                                       .width = load->width,
                                       .height = load->height,
                                       .is_down = !resize->down_first};
    size_t word = pass_words(round) + part->words;
    add_axis(round, &resize->x, &word, resize->down_first ? second : first);
    add_axis(round, &resize->y, &word, resize->down_first ? first : second);
}

static bool unstuff(struct round *round, struct part *part, const struct pxl_jpeg_device_scan *scan,
                    struct pxl_rect needed)
{
    struct pxl_jpeg_cutting cutting;
    part->member = pxl_jpeg_member_of(scan, needed, (uint32_t)(part->decoded / sizeof(uint32_t)));
    const size_t size = aligned(pxl_jpeg_cut_upload(&part->member.upload, &cutting, scan, 1));
    const size_t offset = atomic_fetch_add(&round->used, size);
    return offset + size <= round->scans.size &&
           pxl_jpeg_fill_upload(&part->member.upload, &cutting, round->scans.bytes + offset,
                                round->device->job.pool);
}

/* Whatever is wrong with a file is left for the host's decoder to find and name. */
static void prepare(void *user, int number)
{
    struct round *round = user;
    struct part *part = &round->parts[number];
    const struct pxl_load *load = round->device->load;
    const struct pxl_item_plan *plan = &round->device->slots[part->index].plan;
    const struct pxl_file *file = plan->file;
    describe_passes(round, number);

    const struct pxl_port_request request = {.wanted = plan->needed,
                                             .pool = round->device->job.pool,
                                             .threads = 1,
                                             .isa = load->context->cpu.isa,
                                             .log = &load->log};
    const struct pxl_decoding decoding = {file->input, &file->pages->items[file->page], 1,
                                          .request = &request};
    struct pxl_header header = {0};
    struct pxl_reader *reader = NULL;
    struct pxl_jpeg_device_scan scan;
    struct stat seen = {0};
    part->is_ready = pxl_input_check(file->input, &seen, NULL) == PIXCL_OK &&
                     pxl_decode_jpeg(&decoding, &header, &reader, NULL) == PIXCL_OK &&
                     pxl_same_pixels(&header, &file->header) && pxl_jpeg_scan_of(reader, &scan) &&
                     unstuff(round, part, &scan, plan->needed) &&
                     pxl_input_check(file->input, &seen, NULL) == PIXCL_OK;
    if (reader)
        reader->close(reader);
}

static pixcl_status resample(const struct round *round, struct pxl_cl_queue *queue, cl_mem tables,
                             int first, cl_mem from, cl_mem to, pixcl_error *err)
{
    const struct pxl_loader_pass *passes = (struct pxl_loader_pass *)round->tables + first;
    int most = 0;
    for (int i = 0; i < round->count; i++)
        most = PXL_MAX(most, passes[i].width * passes[i].height);
    return pxl_cl_launch(queue, round->device->resample,
                         PXL_CL_ARGS(PXL_CL_ARG(tables), PXL_CL_ARG(first), PXL_CL_ARG(from),
                                     PXL_CL_ARG(to), PXL_CL_ARG(round->device->load->channels)),
                         (const int[]){pxl_ceil_div(most, PXL_LOADER_GROUP), round->count},
                         PXL_LOADER_GROUP, NULL, err);
}

/* A picture that is declined is resized all the same, and the host then writes over it. */
static pixcl_status run(struct round *round, struct pxl_cl_queue *queue, pixcl_error *err)
{
    const struct pxl_load_device *device = round->device;
    const size_t tables_size = (pass_words(round) + round->words) * sizeof(int), used = round->used;
    struct pxl_jpeg_member **members =
        PXL_NEW(&round->arena, struct pxl_jpeg_member *, round->count);
    struct pxl_jpeg_batch batch = {&device->job, &device->decoder, members,
                                   .block = {round->scans.bytes, PXL_MIN(used, round->scans.size)}};
    if (!members)
        return pxl_out_of_memory(err);
    cl_mem tables, decoded, between;
    TRY(pxl_cl_queue_begin(queue, &device->job, err));
    TRY(pxl_cl_borrow_ample(queue, tables_size, &tables, err));
    TRY(pxl_cl_borrow_ample(queue, round->decoded, &decoded, err));
    TRY(pxl_cl_borrow_ample(queue, round->between * (size_t)device->load->channels, &between, err));
    for (struct part *part = round->parts; part < round->parts + round->count; part++) {
        part->member.pixels = decoded;
        if (part->is_ready)
            members[batch.count++] = &part->member;
    }
    if (!batch.count)
        return PIXCL_OK;
    TRY(pxl_cl_write(queue, tables, 0, round->tables, tables_size, err));
    TRY(pxl_jpeg_decode_batch(queue, &batch, err));
    TRY(resample(round, queue, tables, 0, decoded, between, err));
    TRY(resample(round, queue, tables, round->count, between, device->stack.buffer.memory, err));
    TRY(pxl_cl_queue_wait(queue, err));
    for (const struct part *part = round->parts; part < round->parts + round->count; part++)
        device->slots[part->index].is_stacked = part->member.is_decoded;
    return PIXCL_OK;
}

static pixcl_status prepare_and_run(struct round *round, pixcl_error *err)
{
    const struct pxl_load_device *device = round->device;
    const size_t tables_size = aligned((pass_words(round) + round->words) * sizeof(int));
    TRY(pxl_cl_take_pinned(device->session, tables_size + round->scans.size, &round->pinned, err));
    round->tables = (int *)round->pinned.bytes;
    round->scans.bytes = round->pinned.bytes + tables_size;
    pxl_pool_for(device->job.pool, round->count, prepare, round);
    struct pxl_cl_queue *queue = pxl_cl_take_queue(device->session, true);
    const pixcl_status status = run(round, queue, err);
    pxl_cl_return_queue(queue);
    return status;
}

pixcl_status pxl_load_round(const struct pxl_load_device *device, int first, int end,
                            pixcl_error *err)
{
    struct round round = {device};
    round.parts = PXL_NEW(&round.arena, struct part, end - first);
    for (int i = first; round.parts && i < end; i++)
        if (device->slots[i].weight <= 1)
            add_part(&round, i);
    const pixcl_status status = !round.parts  ? pxl_out_of_memory(err)
                                : round.count ? prepare_and_run(&round, err)
                                              : PIXCL_OK;
    pxl_cl_return_pinned(device->session, round.pinned);
    pxl_arena_free(&round.arena);
    return status;
}
