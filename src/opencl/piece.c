/* One piece of a job: up, through every pass, and down. */
#include <math.h>

#include "graph/region.h"
#include "opencl/build.h"
#include "opencl/prepared.h"

enum {
    FIXED_ARGUMENTS = 8,
    LEAST_CONSTANTS = 1 << 12,
    /* The largest grid height that every driver takes. */
    MOST_GROUP_ROWS = 65535,
};

/* A buffer on the device, and the rectangle whose packed rows it holds. */
struct held {
    cl_mem memory;
    struct pxl_rect rect;
};

struct sending {
    struct pxl_cl_prepared *prepared;
    struct pxl_cl_piece *piece;
    struct pxl_cl_queue *queue;
    struct held *held;
    cl_mem partials, bins;
};

static size_t size_of(const struct pxl_cl_prepared *prepared, int buffer)
{
    return (size_t)pxl_rect_area(prepared->regions[buffer]) *
           pxl_pixel_size(prepared->plan->buffers[buffer].layout);
}

bool pxl_cl_fits(struct pxl_cl_prepared *prepared, struct pxl_rect area,
                 const struct pxl_pixels *buffers)
{
    const struct pxl_plan *plan = prepared->plan;
    pxl_plan_regions(plan, area, prepared->regions);
    const uint64_t room = pxl_cl_queue_room(prepared->session);
    uint64_t live = 0;
    for (int step = plan->pass_count; step < plan->pass_count + plan->buffer_count; step++) {
        const int buffer = step % plan->buffer_count; /* the sources, and then each pass's */
        if (buffers[buffer].device)
            continue;
        live += size_of(prepared, buffer);
        if (live > room || size_of(prepared, buffer) > prepared->session->device.largest_buffer ||
            pxl_rect_area(prepared->regions[buffer]) > UINT32_MAX)
            return false;
        const struct pxl_cl_recipe *recipe =
            buffer < plan->pass_count ? &prepared->recipes[buffer] : NULL;
        for (int i = 0; recipe && i < recipe->buffer_count; i++) {
            const int read = recipe->buffers[i];
            if (plan->buffers[read].last_reader == buffer && !buffers[read].device)
                live -= size_of(prepared, read);
        }
    }
    return true;
}

static double *timer(struct pxl_cl_prepared *prepared, double *seconds)
{
    return prepared->times.passes ? seconds : NULL;
}

static pixcl_status hold(struct sending *sending, int buffer, const struct pxl_pixels *pixels,
                         pixcl_error *err)
{
    struct held *held = &sending->held[buffer];
    if (pixels->device) {
        *held = (struct held){pxl_cl_memory_of(pixels), pixels->rect};
        return PIXCL_OK;
    }
    held->rect = sending->prepared->regions[buffer];
    const size_t size = size_of(sending->prepared, buffer);
    return size ? pxl_cl_borrow(sending->queue, size, &held->memory, err) : PIXCL_OK;
}

static pixcl_status upload_sources(struct sending *sending, const struct pxl_pixels *buffers,
                                   pixcl_error *err)
{
    struct pxl_cl_prepared *prepared = sending->prepared;
    for (int i = prepared->plan->pass_count; i < prepared->plan->buffer_count; i++) {
        TRY(hold(sending, i, &buffers[i], err));
        if (!buffers[i].device)
            TRY(pxl_cl_upload(sending->queue, sending->held[i].memory, &buffers[i],
                              prepared->regions[i], timer(prepared, &prepared->times.upload), err));
    }
    return PIXCL_OK;
}

/* The two words that find the pixel (x + dx, y + dy) of a buffer. */
static void place(int *base, int *stride, struct pxl_rect rect, int dx, int dy)
{
    *stride = pxl_rect_width(rect);
    *base = (int)((uint32_t)(dy - rect.y0) * (uint32_t)*stride + (uint32_t)(dx - rect.x0));
}

/* Fills in the launch, which has room for its words, for this piece. */
static void describe_launch(const struct sending *sending, int index, struct pxl_launch *launch)
{
    const struct pxl_cl_recipe *recipe = &sending->prepared->recipes[index];
    const struct pxl_pass *pass = &sending->prepared->plan->passes[index];
    const struct pxl_rect area = sending->prepared->regions[index];
    const struct pxl_rect read =
        pass->core ? pxl_core_region(pass->core, pxl_core_output(pass, area)) : area;
    *launch = recipe->launch;
    launch->goes_up = index % 2;
    launch->x.begin = area.x0;
    launch->x.end = area.x1;
    launch->x.read_begin = read.x0;
    launch->x.read_end = read.x1;
    launch->y.read_begin = read.y0;
    launch->y.read_end = read.y1;
    place(&launch->target_base, &launch->target_stride, sending->held[index].rect, 0, 0);
    int *words = (int *)(launch + 1);
    memcpy(words, recipe->words.chars, recipe->words.length);
    for (int i = 0; i < recipe->placement_count; i++) {
        const struct pxl_cl_placement *p = &recipe->placements[i];
        place(&words[p->word], &words[p->word + 1], sending->held[p->buffer].rect, p->dx, p->dy);
    }
}

static pixcl_status make_launch_argument(struct sending *sending, int index,
                                         struct pxl_cl_arg *argument, pixcl_error *err)
{
    const struct pxl_cl_recipe *recipe = &sending->prepared->recipes[index];
    struct pxl_cl_queue *queue = sending->queue;
    const size_t size = sizeof(struct pxl_launch) + recipe->words.length;
    struct pxl_launch *launch = pxl_arena_alloc(&queue->arena, 1, size);
    if (!launch)
        return pxl_out_of_memory(err);
    describe_launch(sending, index, launch);
    *argument =
        recipe->by_value ? (struct pxl_cl_arg){size, launch} : PXL_CL_ARG(queue->constants.memory);
    if (recipe->by_value)
        return PIXCL_OK;

    if (queue->constants.size < size) {
        pxl_cl_free(&queue->constants);
        TRY(pxl_cl_allocate(queue->session, CL_MEM_READ_ONLY, PXL_MAX(size, LEAST_CONSTANTS),
                            &queue->constants, err));
    }
    return pxl_cl_write(queue, queue->constants.memory, 0, launch, size, err);
}

static int rows_per_launch(const struct pxl_cl_prepared *prepared, int index)
{
    if (prepared->job->launch_rows)
        return prepared->job->launch_rows;
    const struct pxl_rect area = prepared->regions[index];
    const struct pxl_cl_recipe *recipe = &prepared->recipes[index];
    const int height = recipe->group_height * recipe->interleaved;
    const int most = MOST_GROUP_ROWS / recipe->interleaved;
    const double seconds = pxl_pass_work(&prepared->plan->passes[index], area) /
                           pxl_cl_speed(&prepared->session->device);
    const double rows = pxl_rect_height(area) * PXL_CL_LONGEST_LAUNCH / seconds;
    return (int)fmin(fmax(rows / height, 1), most) * height;
}

static int group_rows(const struct pxl_cl_recipe *recipe, int rows)
{
    return pxl_ceil_div(rows, recipe->group_height * recipe->interleaved) * recipe->interleaved;
}

static int histogram_count(const struct pxl_goal *goal)
{
    int count = 0;
    for (int i = 0; i < goal->tally_count; i++)
        count += goal->tallies[i].kind == PXL_TALLY_HISTOGRAM;
    return count;
}

static pixcl_status hold_tallies(struct sending *sending, int group_count, pixcl_error *err)
{
    const struct pxl_goal *goal = &sending->prepared->plan->goal;
    const size_t bins_size = (size_t)histogram_count(goal) * PXL_BINS * sizeof(uint32_t);
    sending->piece->group_count = group_count;
    TRY(pxl_cl_borrow(sending->queue,
                      (size_t)group_count * (size_t)goal->tally_count * sizeof(int64_t),
                      &sending->partials, err));
    if (!bins_size)
        return PIXCL_OK;
    TRY(pxl_cl_borrow(sending->queue, bins_size, &sending->bins, err));
    return pxl_cl_clear(sending->queue, sending->bins, bins_size, err);
}

static pixcl_status run_pass(struct sending *sending, int index, pixcl_error *err)
{
    struct pxl_cl_prepared *prepared = sending->prepared;
    const struct pxl_cl_recipe *recipe = &prepared->recipes[index];
    const struct pxl_rect area = prepared->regions[index];
    const int rows = rows_per_launch(prepared, index), height = pxl_rect_height(area);
    const int columns = pxl_ceil_div(pxl_rect_width(area), recipe->launch.group_width);
    if (index == prepared->plan->pass_count - 1 && prepared->plan->goal.tally_count)
        TRY(hold_tallies(sending,
                         columns * (height / rows * group_rows(recipe, rows) +
                                    group_rows(recipe, height % rows)),
                         err));
    struct pxl_cl_arg launch;
    TRY(make_launch_argument(sending, index, &launch, err));

    int top, bottom, first_group = 0;
    struct pxl_cl_arg *args =
        PXL_NEW(&sending->queue->arena, struct pxl_cl_arg, FIXED_ARGUMENTS + recipe->buffer_count);
    if (!args)
        return pxl_out_of_memory(err);
    const struct pxl_cl_arg fixed[FIXED_ARGUMENTS] = {PXL_CL_ARG(top),
                                                      PXL_CL_ARG(bottom),
                                                      PXL_CL_ARG(sending->partials),
                                                      PXL_CL_ARG(first_group),
                                                      PXL_CL_ARG(sending->bins),
                                                      launch,
                                                      PXL_CL_ARG(prepared->tables.memory),
                                                      PXL_CL_ARG(sending->held[index].memory)};
    memcpy(args, fixed, sizeof fixed);
    for (int i = 0; i < recipe->buffer_count; i++)
        args[FIXED_ARGUMENTS + i] = PXL_CL_ARG(sending->held[recipe->buffers[i]].memory);

    for (top = area.y0; top < area.y1; top = bottom) {
        bottom = PXL_MIN(top + rows, area.y1);
        const int groups[2] = {columns, group_rows(recipe, bottom - top)};
        TRY(pxl_cl_launch(sending->queue, prepared->kernels[index], args,
                          FIXED_ARGUMENTS + recipe->buffer_count, groups, recipe->group,
                          prepared->times.passes ? &prepared->times.passes[index] : NULL, err));
        first_group += groups[0] * groups[1];
    }
    return PIXCL_OK;
}

static pixcl_status read_back(struct pxl_cl_queue *queue, cl_mem from, size_t size, void **to,
                              pixcl_error *err)
{
    *to = pxl_arena_alloc(&queue->arena, 1, size);
    return *to ? pxl_cl_read(queue, from, *to, size, err) : pxl_out_of_memory(err);
}

static pixcl_status read_tallies(struct sending *sending, pixcl_error *err)
{
    const struct pxl_goal *goal = &sending->prepared->plan->goal;
    struct pxl_cl_piece *piece = sending->piece;
    if (sending->partials)
        TRY(read_back(sending->queue, sending->partials,
                      (size_t)piece->group_count * (size_t)goal->tally_count * sizeof(int64_t),
                      (void **)&piece->partials, err));
    if (sending->bins)
        TRY(read_back(sending->queue, sending->bins,
                      (size_t)histogram_count(goal) * PXL_BINS * sizeof(uint32_t),
                      (void **)&piece->bins, err));
    return PIXCL_OK;
}

pixcl_status pxl_cl_submit(struct pxl_cl_prepared *prepared, struct pxl_cl_piece *piece,
                           struct pxl_rect area, const struct pxl_pixels *buffers, pixcl_error *err)
{
    const struct pxl_plan *plan = prepared->plan;
    const int last = plan->pass_count - 1;
    struct sending sending = {.prepared = prepared, .piece = piece, .queue = piece->queue};
    TRY(pxl_cl_queue_begin(sending.queue, prepared->job, err));
    sending.held = PXL_NEW(&sending.queue->arena, struct held, plan->buffer_count);
    if (!sending.held)
        return pxl_out_of_memory(err);
    pxl_plan_regions(plan, area, prepared->regions);
    TRY(upload_sources(&sending, buffers, err));

    for (int index = 0; index <= last; index++) {
        TRY(hold(&sending, index, &buffers[index], err));
        if (!pxl_rect_empty(prepared->regions[index]))
            TRY(run_pass(&sending, index, err));
        for (int i = 0; i < prepared->recipes[index].buffer_count; i++)
            if (plan->buffers[prepared->recipes[index].buffers[i]].last_reader == index)
                pxl_cl_give_back(sending.queue,
                                 sending.held[prepared->recipes[index].buffers[i]].memory);
    }

    if (!buffers[last].device && plan->goal.layout.channels)
        TRY(pxl_cl_download(sending.queue, &buffers[last], sending.held[last].memory, 0, area,
                            timer(prepared, &prepared->times.download), err));
    TRY(read_tallies(&sending, err));
    return CL_CALL(err, Flush, sending.queue->handle);
}

pixcl_status pxl_cl_collect(struct pxl_cl_prepared *prepared, struct pxl_cl_piece *piece,
                            int64_t *totals, pixcl_error *err)
{
    TRY(pxl_cl_queue_wait(piece->queue, err));
    const struct pxl_goal *goal = &prepared->plan->goal;
    const uint32_t *bins = piece->bins;
    for (int i = 0; i < goal->tally_count; i++) {
        int64_t *total = totals + pxl_totals_length(goal->tallies, i);
        const enum pxl_tally_kind kind = goal->tallies[i].kind;
        for (int bin = 0; kind == PXL_TALLY_HISTOGRAM && bin < PXL_BINS; bin++)
            total[bin] += *bins++;
        for (ptrdiff_t group = 0; kind != PXL_TALLY_HISTOGRAM && group < piece->group_count;
             group++) {
            const int64_t partial = piece->partials[group * goal->tally_count + i];
            /* Unsigned, since a faulty device that is being checked may return anything. */
            const int64_t sum = (int64_t)((uint64_t)*total + (uint64_t)partial);
            *total = kind == PXL_TALLY_SUM ? sum : PXL_MAX(*total, partial);
        }
    }
    return PIXCL_OK;
}
