/* Divides a plan into streams, and each stream into tiles. */
#include "cpu/cpu.h"

#include <math.h>
#include <stdlib.h>

#include "cpu/kernels.h"
#include "cpu/stream.h"
#include "graph/region.h"

enum {
    /* A wider strip gains no more from fewer calls, and one pass's rings leave the second cache. */
    STRIP_WIDTH = 1024,
    /* Narrower ones would keep a long chain's rings there too, but their calls cost more than that
       saves. So only a thread's memory narrows them. */
    MOST_RING_BYTES = 2 << 20,
    /* The most rows, and so pages, that one row of a strip may gather from. */
    SCATTERED_STRIP_ROWS = 128,
    /* Past this halo, computing a buffer whole costs less than each tile computing its share. */
    WIDEST_HALO = 80,
    LONGEST_STREAM = 48,
    TILES_PER_THREAD = 4,
    /* A vector holds four times as many bytes as floats, and none are converted. */
    DIRECT_GAIN = 6,
    /* Less work than this does not pay for waking a thread. */
    LEAST_TILE_WORK = 1 << 20,
};

/* A buffer this much smaller than its neighbour is cheap to hold whole. In a stream, the rings on
 * the large side would be wide, and a band would be only a row or two of the small side. */
#define STRONG_SCALING 2.5

struct placement {
    int root;             /* of the stream that writes this buffer; -1 until a reader is seen */
    bool whole;           /* it is the root's */
    struct pxl_rect halo; /* roughly, what one pixel of the root reads of it */
    int length;           /* of the stream, for a root */
    int last_root;        /* after whose stream it is no longer read */
};

struct run {
    struct pxl_run base;
    const struct pxl_cpu *cpu;
    const struct pxl_plan *plan;
    struct pxl_arena arena;
    struct placement *placements;
    double *seconds; /* for each pass */
    int members[LONGEST_STREAM];

    /* Of the part that is being computed */
    struct pxl_rect *regions;
    struct pxl_pixels *buffers;
    bool is_watched, stopped;
    double work, work_done, stream_work;
};

static bool shrinks_strongly(const struct pxl_node *core)
{
    return core && fmax(pxl_core_scale(core).x, pxl_core_scale(core).y) >= STRONG_SCALING;
}

/* What `halo` of a core's output reads. Only its size matters. */
static struct pxl_rect halo_before(const struct pxl_node *core, struct pxl_rect halo)
{
    if (!pxl_core_kind(core)->scale)
        return pxl_core_reach(core, halo);
    const struct pxl_scale scale = pxl_core_scale(core);
    const struct pxl_rect taps = pxl_core_reach(core, pxl_rect_sized(1, 1));
    return pxl_rect_sized(
        (int)fmin((pxl_rect_width(halo) - 1) * scale.x + pxl_rect_width(taps), PXL_FAR),
        (int)fmin((pxl_rect_height(halo) - 1) * scale.y + pxl_rect_height(taps), PXL_FAR));
}

static void note_reads(struct run *run, const struct pxl_program *program, int root,
                       struct pxl_rect halo, bool whole)
{
    for (int i = 0; i < program->length; i++) {
        const struct pxl_instruction *load = &program->code[i];
        if (load->opcode != PXL_DO_LOAD)
            continue;
        struct placement *read = &run->placements[load->buffer];
        read->whole |= whole || (read->root >= 0 && read->root != root);
        read->root = root;
        read->last_root = PXL_MAX(read->last_root, root);
        read->halo = pxl_rect_union(read->halo, pxl_rect_shift(halo, load->view.dx, load->view.dy));
    }
}

static void place_passes(struct run *run)
{
    const struct pxl_plan *plan = run->plan;
    for (int i = 0; i < plan->buffer_count; i++)
        run->placements[i].root = -1;
    for (int i = plan->pass_count - 1; i >= 0; i--) {
        const struct pxl_pass *pass = &plan->passes[i];
        struct placement *own = &run->placements[i];
        own->whole |=
            own->root < 0 || shrinks_strongly(pass->core) ||
            PXL_MAX(pxl_rect_width(own->halo), pxl_rect_height(own->halo)) > WIDEST_HALO ||
            run->placements[own->root].length == LONGEST_STREAM;
        if (own->whole) {
            own->root = i;
            own->halo = pxl_rect_sized(1, 1);
        }
        run->placements[own->root].length++;
        note_reads(run, &pass->store, own->root, own->halo, false);
        if (pass->core)
            note_reads(run, &pass->load, own->root,
                       halo_before(pass->core, pxl_core_output(pass, own->halo)),
                       pxl_core_kind(pass->core)->gathers ||
                           pxl_core_scale(pass->core).y * STRONG_SCALING <= 1);
    }
}

/* What a stream's cores ask of its tiles, in the root's pixels. */
struct demands {
    double halo_x, halo_y;
    double widest;     /* strip */
    double ring_bytes; /* for each of its columns */
};

static void add_demands(const struct run *run, const struct pxl_stream *stream, int index,
                        struct demands *demands)
{
    const struct pxl_pass *pass = &run->plan->passes[index];
    const struct pxl_node *core = pass->core;
    if (pxl_core_kind(core)->gathers) {
        const bool along_rows = pxl_gather_keeps_to_rows(&core->gather);
        const double rows_a_pixel =
            core->gather.margin < PXL_FAR ? fmin(fabs(core->gather.yx), 1) : 1;
        if (!along_rows || !stream->direct)
            demands->widest =
                fmin(demands->widest,
                     fmin(STRIP_WIDTH, SCATTERED_STRIP_ROWS / fmax(rows_a_pixel, 1e-3)));
        return;
    }
    if (stream->direct) /* it has no rings */
        return;
    const struct pxl_rect read = pxl_core_reach(core, pxl_core_output(pass, run->regions[index]));
    const struct pxl_rect halo = halo_before(core, run->placements[index].halo);
    const double scale_x = fmax(
        (double)(pxl_rect_width(read) - pxl_rect_width(halo)) / pxl_rect_width(stream->area), 1);
    const double scale_y = fmax(
        (double)(pxl_rect_height(read) - pxl_rect_height(halo)) / pxl_rect_height(stream->area), 1);
    demands->halo_x = fmax(demands->halo_x, pxl_rect_width(halo) / scale_x);
    demands->halo_y = fmax(demands->halo_y, pxl_rect_height(halo) / scale_y);
    demands->widest = fmin(demands->widest, STRIP_WIDTH / fmin(scale_x, 4));
    demands->ring_bytes += scale_x * (pxl_rect_height(halo) + 2 * PXL_GROUP_ROWS * scale_y) *
                           pass->load.output_count * sizeof(float);
}

/* Tiles are strips: narrow enough for the cache, and tall enough that the rows above each one,
 * which its neighbour computes too, are a small share. */
static void shape_tiles(const struct run *run, struct pxl_stream *stream)
{
    const int width = pxl_rect_width(stream->area), height = pxl_rect_height(stream->area);
    struct demands demands = {1, 1, 8 * STRIP_WIDTH, 1};
    for (int i = 0; i < stream->pass_count; i++)
        if (run->plan->passes[stream->passes[i]].core &&
            !pxl_rect_empty(run->regions[stream->passes[i]]))
            add_demands(run, stream, stream->passes[i], &demands);
    const double halo_y = demands.halo_y;
    const double strip =
        fmax(fmin(demands.widest, MOST_RING_BYTES / demands.ring_bytes), 6 * demands.halo_x);
    const int strips = (int)ceil(width / strip);
    stream->tile_width = pxl_round_up(pxl_ceil_div(width, strips), strip < 256 ? PXL_PADDING : 64);

    const int columns = pxl_ceil_div(width, stream->tile_width);
    const int threads = pxl_pool_threads(run->cpu->pool);
    const double most = fmax(run->stream_work / LEAST_TILE_WORK / columns, 1);
    const double for_balance = ceil((double)TILES_PER_THREAD * threads / columns);
    const double cheap = height / fmax(32 * halo_y, 64), bearable = height / (4 * halo_y);
    const int rows = (int)fmax(fmin(most, fmax(cheap, fmin(for_balance, bearable))), 1);
    stream->tile_height = pxl_round_up(pxl_ceil_div(height, rows), 8);

    if (run->cpu->tile_width) {
        stream->tile_width = run->cpu->tile_width;
        stream->tile_height = run->cpu->tile_height;
    }
}

static bool stream_goes_on(void *user, double done)
{
    struct run *run = user;
    const struct pxl_watch watch = run->base.job->watch;
    run->stopped =
        !watch.goes_on(watch.user, (run->work_done + done * run->stream_work) / run->work);
    return !run->stopped;
}

/* Finds a direct pass's curves by running its program on a row of every value, which stands in for
 * the area's first pixels. */
static pixcl_status trace_curves(struct run *run, struct pxl_stream stream,
                                 struct pxl_direct *direct, pixcl_error *err)
{
    const struct pxl_layout layout = direct->to->layout;
    uint8_t ramp[sizeof direct->curves];
    for (int i = 0; i < layout.channels * PXL_BYTE_VALUES; i++)
        ramp[i] = (uint8_t)(i / layout.channels);
    stream.area =
        pxl_rect_shift(pxl_rect_sized(PXL_BYTE_VALUES, 1), stream.area.x0, stream.area.y0);
    stream.tile_width = stream.tile_height = PXL_BYTE_VALUES;
    stream.watch = (struct pxl_watch){0};

    const struct pxl_view view = direct->load->view;
    struct pxl_pixels *from = &run->buffers[direct->load->buffer],
                      *to = &run->buffers[*stream.passes];
    const struct pxl_pixels source = *from, target = *to;
    *from = (struct pxl_pixels){ramp, sizeof ramp, layout,
                                pxl_rect_shift(stream.area, view.dx, view.dy)};
    *to = (struct pxl_pixels){*direct->curves, PXL_BYTE_VALUES, layout, stream.area,
                              .plane_stride = PXL_BYTE_VALUES};
    const pixcl_status status = pxl_stream_run(&stream, err);
    *from = source;
    *to = target;
    return status;
}

static pixcl_status run_stream(struct run *run, int root, int64_t *totals, pixcl_error *err)
{
    const struct pxl_plan *plan = run->plan;
    const bool last = root == plan->pass_count - 1;
    struct pxl_stream stream = {
        .pool = run->cpu->pool,
        .isa = run->cpu->isa,
        .plan = plan,
        .buffers = run->buffers,
        .area = run->regions[root],
        .totals = last && plan->goal.tally_count ? totals : NULL,
        .watch = {run->is_watched ? stream_goes_on : NULL, run},
    };
    run->stream_work = 0;
    int first = LONGEST_STREAM;
    for (int i = root, left = run->placements[root].length; left > 0; i--) {
        left -= run->placements[i].root == root;
        if (run->placements[i].root == root && !pxl_rect_empty(run->regions[i])) {
            run->members[--first] = i;
            run->stream_work += pxl_pass_work(&plan->passes[i], run->regions[i]);
        }
    }
    stream.passes = run->members + first;
    stream.pass_count = LONGEST_STREAM - first;
    if (!last) {
        run->buffers[root] = pxl_pixels_alloc(plan->buffers[root].layout, stream.area, 0);
        if (!run->buffers[root].data)
            return pxl_out_of_memory(err);
    }

    const double start = pxl_now();
    struct pxl_direct direct = pxl_direct_find(plan, root, run->buffers, stream.area);
    if (stream.pass_count == 1 && direct.kind != PXL_NOT_DIRECT) {
        if (direct.kind == PXL_DIRECT_CURVES)
            TRY(trace_curves(run, stream, &direct, err));
        stream.direct = &direct;
    }
    shape_tiles(run, &stream);
    TRY(pxl_stream_run(&stream, err));
    run->seconds[root] += pxl_now() - start;
    run->work_done += run->stream_work;
    return PIXCL_OK;
}

static void free_buffers_after(struct run *run, int root)
{
    for (int i = 0; i < run->plan->pass_count - 1; i++) {
        if (run->placements[i].last_root <= root)
            pxl_pixels_free(&run->buffers[i]);
    }
}

static pixcl_status run_part(struct run *run, struct pxl_rect area, int64_t *totals,
                             pixcl_error *err)
{
    pxl_plan_regions(run->plan, area, run->regions);
    run->work = pxl_plan_work(run->plan, run->regions);
    run->work_done = 0;
    pixcl_status status = PIXCL_OK;
    for (int i = 0; status == PIXCL_OK && !run->stopped && i < run->plan->pass_count; i++) {
        if (run->placements[i].whole && !pxl_rect_empty(run->regions[i])) {
            status = run_stream(run, i, totals, err);
            free_buffers_after(run, i);
        }
    }
    free_buffers_after(run, run->plan->pass_count);
    return status;
}

/* Codecs may already have been given the same memory. */
static void copy_part(const struct run *run, struct pxl_rect area)
{
    const double start = pxl_now();
    if (run->buffers[0].data != run->buffers[1].data)
        pxl_pixels_copy_on(run->cpu->pool, &run->buffers[0], &run->buffers[1], area);
    *run->seconds += pxl_now() - start;
}

static pixcl_status submit(struct pxl_run *base, const struct pxl_band *band, pixcl_error *err)
{
    struct run *run = (struct run *)base;
    memcpy(run->buffers, band->buffers, (size_t)run->plan->buffer_count * sizeof *run->buffers);
    run->is_watched = band->part_count == 1;
    for (int i = 0; i < band->part_count; i++) {
        if (pxl_plan_only_copies(run->plan))
            copy_part(run, band->parts[i]);
        else
            TRY(run_part(run, band->parts[i], band->totals, err));
    }
    return PIXCL_OK;
}

static void close_run(struct pxl_run *base)
{
    struct run *run = (struct run *)base;
    pxl_log_pass_times(run->plan, run->seconds, &run->base.job->log);
    pxl_arena_free(&run->arena);
    free(run);
}

static pixcl_status open_run(void *cpu, const struct pxl_job *job, struct pxl_run **out,
                             pixcl_error *err)
{
    struct run *run = malloc(sizeof *run);
    if (!run)
        return pxl_out_of_memory(err);
    *run = (struct run){{job, 1, submit, close_run}, cpu, job->plan};
    *out = &run->base;
    run->placements = PXL_NEW(&run->arena, struct placement, job->plan->buffer_count);
    run->seconds = PXL_NEW(&run->arena, double, job->plan->pass_count);
    run->regions = PXL_NEW(&run->arena, struct pxl_rect, job->plan->buffer_count);
    run->buffers = PXL_NEW(&run->arena, struct pxl_pixels, job->plan->buffer_count);
    if (!run->placements || !run->seconds || !run->regions || !run->buffers)
        return pxl_out_of_memory(err);
    place_passes(run);
    return PIXCL_OK;
}

bool pxl_cpu_is_direct(const struct pxl_plan *plan)
{
    return plan->pass_count == 1 && pxl_direct_kind(plan, 0, plan->goal.area) != PXL_NOT_DIRECT;
}

static double estimate(const void *cpu, const struct pxl_workload *load)
{
    /* Operations a second on one core. The baseline of x86-64 has no fma. */
#ifdef __x86_64__
    static const double speeds[PXL_ISA_COUNT] = {3e8, 1.8e10, 2.1e10};
#else
    static const double speeds[PXL_ISA_COUNT] = {7e9};
#endif
    const double speed =
        speeds[((const struct pxl_cpu *)cpu)->isa] * (load->is_direct ? DIRECT_GAIN : 1);
    return load->operations / (speed * load->processors);
}

struct pxl_executor pxl_cpu_executor(struct pxl_cpu *cpu)
{
    return (struct pxl_executor){cpu, false, estimate, open_run};
}
