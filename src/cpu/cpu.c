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
    /* Each pixel of such a strip reads another row, and so another page. */
    SCATTERED_STRIP_WIDTH = 128,
    /* Past this halo, computing a buffer whole costs less than each tile computing its share. */
    WIDEST_HALO = 80,
    LONGEST_STREAM = 48,
    TILES_PER_THREAD = 4,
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
    const struct pxl_cpu *cpu;
    const struct pxl_plan *plan;
    struct pxl_rect *regions;
    struct placement *placements;
    struct pxl_pixels *buffers;
    int *members;
    struct pxl_watch watch;
    double work, work_done, stream_work;
};

static double runs_scale(const struct pxl_runs *runs)
{
    return (runs->starts[runs->length - 1] - runs->starts[0] + 1.0) / runs->length;
}

static bool shrinks_strongly(const struct pxl_node *core)
{
    return core && core->kind == PXL_NODE_RESAMPLE &&
           fmax(runs_scale(&core->resample.x), runs_scale(&core->resample.y)) >= STRONG_SCALING;
}

static bool enlarges_strongly(const struct pxl_node *core)
{
    return core->kind == PXL_NODE_RESAMPLE && runs_scale(&core->resample.y) * STRONG_SCALING <= 1;
}

/* What `halo` of a core's output reads. Only its size matters. */
static struct pxl_rect halo_before(const struct pxl_node *core, struct pxl_rect halo)
{
    if (core->kind != PXL_NODE_RESAMPLE)
        return pxl_core_reach(core, halo);
    const struct pxl_runs *x = &core->resample.x, *y = &core->resample.y;
    return pxl_rect_sized(
        (int)fmin((pxl_rect_width(halo) - 1) * runs_scale(x) + x->taps, PXL_FAR),
        (int)fmin((pxl_rect_height(halo) - 1) * runs_scale(y) + y->taps, PXL_FAR));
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
                       pass->core->kind == PXL_NODE_GATHER || enlarges_strongly(pass->core));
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
    if (core->kind == PXL_NODE_GATHER) {
        const bool along_rows = pxl_gather_keeps_to_rows(&core->gather);
        demands->widest = fmin(demands->widest, along_rows ? STRIP_WIDTH : SCATTERED_STRIP_WIDTH);
        return;
    }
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

static bool stream_cancelled(void *user, double done)
{
    const struct run *run = user;
    return run->watch.cancelled(run->watch.user,
                                (run->work_done + done * run->stream_work) / run->work);
}

static pixcl_status run_stream(struct run *run, int root, int64_t *totals, double *seconds,
                               pixcl_error *err)
{
    const struct pxl_plan *plan = run->plan;
    const bool last = root == plan->pass_count - 1;
    struct pxl_stream stream = {
        .cpu = run->cpu,
        .plan = plan,
        .buffers = run->buffers,
        .passes = run->members,
        .pass_count = run->placements[root].length,
        .area = run->regions[root],
        .totals = last && plan->goal.tally_count ? totals : NULL,
        .watch = {run->watch.cancelled ? stream_cancelled : NULL, run},
    };
    run->stream_work = 0;
    for (int i = root, left = stream.pass_count; left > 0; i--) {
        if (run->placements[i].root == root) {
            run->members[--left] = i;
            run->stream_work += pxl_pass_work(&plan->passes[i], run->regions[i]);
        }
    }
    if (!last) {
        run->buffers[root] = pxl_pixels_alloc(plan->buffers[root].layout, stream.area, 0);
        if (!run->buffers[root].data)
            return pxl_out_of_memory(err);
    }
    shape_tiles(run, &stream);

    const double start = pxl_now();
    TRY(pxl_stream_run(&stream, err));
    seconds[root] += pxl_now() - start;
    run->work_done += run->stream_work;
    return PIXCL_OK;
}

static void free_buffers_after(struct run *run, int root)
{
    for (int i = 0; i < run->plan->pass_count - 1; i++) {
        if (run->placements[i].last_root <= root) {
            free(run->buffers[i].data);
            run->buffers[i].data = NULL;
        }
    }
}

static pixcl_status run_streams(struct run *run, int64_t *totals, double *seconds, pixcl_error *err)
{
    pixcl_status status = PIXCL_OK;
    for (int i = 0; status == PIXCL_OK && i < run->plan->pass_count; i++) {
        if (run->placements[i].whole && !pxl_rect_empty(run->regions[i])) {
            status = run_stream(run, i, totals, seconds, err);
            free_buffers_after(run, i);
        }
    }
    free_buffers_after(run, run->plan->pass_count);
    return status;
}

pixcl_status pxl_cpu_run(const struct pxl_cpu *cpu, const struct pxl_plan *plan,
                         struct pxl_rect area, const struct pxl_pixels *buffers, int64_t *totals,
                         double *seconds, struct pxl_watch watch, pixcl_error *err)
{
    struct pxl_arena arena = {0};
    struct run run = {
        .cpu = cpu,
        .plan = plan,
        .regions = PXL_NEW(&arena, struct pxl_rect, plan->buffer_count),
        .placements = PXL_NEW(&arena, struct placement, plan->buffer_count),
        .buffers = pxl_arena_copy(&arena, buffers, (size_t)plan->buffer_count, sizeof *buffers),
        .members = PXL_NEW(&arena, int, LONGEST_STREAM),
        .watch = watch,
    };
    pixcl_status status;
    if (run.regions && run.placements && run.buffers && run.members) {
        pxl_plan_regions(plan, area, run.regions);
        run.work = pxl_plan_work(plan, run.regions);
        place_passes(&run);
        status = run_streams(&run, totals, seconds, err);
    } else {
        status = pxl_out_of_memory(err);
    }
    pxl_arena_free(&arena);
    return status;
}
