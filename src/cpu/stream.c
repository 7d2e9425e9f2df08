#include "cpu/stream.h"

#include <stdlib.h>

#include "cpu/core.h"
#include "graph/region.h"

/* The root's rows that all the passes finish before any goes further. */
enum { STEP_ROWS = PXL_GROUP_ROWS };

/* A resampling does not read the same number of rows for every step. */
enum { SPARE_ROWS = 2 };

/* What the threads of one stream share. */
struct shared {
    const struct pxl_stream *stream;
    int columns, tile_count;
    atomic_int next_tile;
    _Atomic pixcl_status status;
    pthread_t owner;
    pthread_mutex_t totals_lock;
};

struct runner {
    int index;
    const struct pxl_pass *pass;
    struct pxl_machine store;
    struct pxl_core core;
    struct pxl_rect extent; /* what the tile needs of this pass */
    struct pxl_rect todo;   /* and what the step still does */
};

struct worker {
    const struct pxl_stream *stream;
    struct pxl_workspace workspace;
    struct runner *runners;
    struct pxl_rect *regions;
    int64_t *totals; /* NULL unless the root has tallies */
};

static const struct pxl_kernels *kernels_for(enum pxl_isa isa)
{
#ifdef __x86_64__
    if (isa != PXL_ISA_BASELINE)
        return isa == PXL_ISA_AVX2 ? &pxl_kernels_AVX2 : &pxl_kernels_AVX512;
#endif
    (void)isa;
    return &pxl_kernels_BASELINE;
}

static bool worker_init(struct worker *worker, const struct pxl_stream *stream)
{
    const struct pxl_plan *plan = stream->plan;
    *worker = (struct worker){
        .stream = stream, .workspace = {kernels_for(stream->isa), stream->isa, stream->buffers}};
    struct pxl_arena *arena = &worker->workspace.arena;
    worker->workspace.rings = PXL_NEW(arena, struct pxl_ring, plan->buffer_count);
    worker->regions = PXL_NEW(arena, struct pxl_rect, plan->buffer_count);
    if (worker->workspace.rings && worker->regions)
        worker->runners = PXL_NEW(arena, struct runner, stream->pass_count);
    if (!worker->runners)
        return false;
    if (stream->totals) {
        worker->totals =
            PXL_NEW(arena, int64_t, pxl_totals_length(plan->goal.tallies, plan->goal.tally_count));
        if (!worker->totals)
            return false;
    }

    for (int i = 0; i < stream->pass_count; i++) {
        struct runner *runner = &worker->runners[i];
        runner->index = stream->passes[i];
        runner->pass = &plan->passes[runner->index];
        if (!pxl_machine_init(&runner->store, &runner->pass->store, &stream->buffers[runner->index],
                              &worker->workspace) ||
            (runner->pass->core && !pxl_core_init(&runner->core, runner->pass, &worker->workspace)))
            return false;
        /* Without cores the strip is wide, and the next row is far enough. */
        runner->store.rows_ahead =
            runner->pass->core || stream->pass_count > 1 ? PXL_GROUP_ROWS : 1;
        runner->store.core = pxl_core_results;
        runner->store.user = &runner->core;
    }
    return true;
}

static void worker_free(struct worker *worker)
{
    for (int i = 0; worker->runners && i < worker->stream->pass_count; i++) {
        pxl_core_free(&worker->runners[i].core);
        free(worker->workspace.rings[worker->stream->passes[i]].data);
    }
    pxl_arena_free(&worker->workspace.arena);
}

static void write_root_row(struct worker *worker, struct runner *root, int y)
{
    const struct pxl_kernels *kernels = worker->workspace.kernels;
    const struct pxl_goal *goal = &worker->stream->plan->goal;
    const struct pxl_pixels *target = &worker->stream->buffers[root->index];
    const int channels = target->layout.channels;
    for (int x = root->todo.x0; x < root->todo.x1; x += PXL_BLOCK) {
        const int count = PXL_MIN(PXL_BLOCK, root->todo.x1 - x);
        const float *results[PXL_MAX_LANES];
        pxl_machine_run(&root->store, x, y, count, results);
        if (channels) {
            if (root->store.folded->unpremultiplies)
                kernels->pack_premultiplied(pxl_pixel_at(target, x, y), results, count);
            else
                for (int i = 0; i < pxl_plane_count(target); i++)
                    kernels->pack(pxl_pixel_at(target, x, y) + (size_t)i * target->plane_stride,
                                  results + i, pxl_plane_layout(target), count);
            pxl_ahead_add(&worker->workspace.ahead, target, x, y + root->store.rows_ahead, count);
        }
        for (int i = 0; worker->totals && i < goal->tally_count; i++)
            kernels->tally(worker->totals + pxl_totals_length(goal->tallies, i),
                           goal->tallies[i].kind, results[channels + i], count);
    }
}

static bool run_pass(struct worker *worker, struct runner *runner)
{
    const struct pxl_rect todo = runner->todo;
    struct pxl_ring *ring = &worker->workspace.rings[runner->index];
    for (int top = todo.y0; top < todo.y1; top += PXL_GROUP_ROWS) {
        const struct pxl_rect group = {todo.x0, top, todo.x1,
                                       PXL_MIN(top + PXL_GROUP_ROWS, todo.y1)};
        if (runner->pass->core && !pxl_core_advance(&runner->core, group))
            return false;
        for (int y = group.y0; y < group.y1; y++) {
            if (ring->data)
                pxl_machine_fill(&runner->store, todo.x0, y, pxl_rect_width(todo), ring, y);
            else
                write_root_row(worker, runner, y);
        }
    }
    return true;
}

static void clear_regions(struct worker *worker)
{
    for (int i = 0; i < worker->stream->pass_count; i++)
        worker->regions[worker->runners[i].index] = (struct pxl_rect){0};
}

/* Works out from the root backwards which rows each ring lacks, and then computes them. */
static bool run_step(struct worker *worker, struct pxl_rect step, bool settling)
{
    const int root = worker->stream->pass_count - 1;
    clear_regions(worker);
    worker->runners[root].todo = step;
    pxl_pass_regions(worker->runners[root].pass, step, worker->regions);
    for (int i = root - 1; i >= 0; i--) {
        struct runner *runner = &worker->runners[i];
        const struct pxl_rect needed = worker->regions[runner->index], extent = runner->extent;
        struct pxl_ring *ring = &worker->workspace.rings[runner->index];
        runner->todo = (struct pxl_rect){0};
        if (pxl_rect_empty(needed))
            continue;
        if (!pxl_ring_shape(ring, runner->pass->store.output_count, extent.x0, extent.x1,
                            pxl_rect_height(needed)))
            return false;
        /* A tile's first step needed every later pass's halo at once. Going round that much memory
         * from now on would push the rings out of the cache. */
        const int steady_rows = pxl_rect_height(needed) + SPARE_ROWS;
        if (settling && 3 * steady_rows < 2 * ring->rows && !pxl_ring_shrink(ring, steady_rows))
            return false;
        runner->todo = (struct pxl_rect){extent.x0, pxl_ring_advance(ring, needed.y0, needed.y1),
                                         extent.x1, needed.y1};
        pxl_pass_regions(runner->pass, runner->todo, worker->regions);
    }
    for (int i = 0; i <= root; i++)
        if (!run_pass(worker, &worker->runners[i]))
            return false;
    return true;
}

static bool run_tile(struct worker *worker, struct pxl_rect tile)
{
    if (worker->stream->direct)
        return pxl_direct_run(worker->stream->direct, worker->workspace.kernels, tile);
    const int root = worker->stream->pass_count - 1;
    clear_regions(worker);
    worker->regions[worker->runners[root].index] = tile;
    for (int i = root; i >= 0; i--) {
        struct runner *runner = &worker->runners[i];
        runner->extent = worker->regions[runner->index];
        pxl_pass_regions(runner->pass, runner->extent, worker->regions);
    }
    for (int y = tile.y0; y < tile.y1; y += STEP_ROWS)
        if (!run_step(worker,
                      (struct pxl_rect){tile.x0, y, tile.x1, PXL_MIN(y + STEP_ROWS, tile.y1)},
                      y == tile.y0 + 2 * STEP_ROWS && y + 4 * STEP_ROWS < tile.y1))
            return false;
    return true;
}

static struct pxl_rect tile_rect(const struct shared *shared, int tile)
{
    const struct pxl_stream *stream = shared->stream;
    const int x = stream->area.x0 + tile % shared->columns * stream->tile_width;
    const int y = stream->area.y0 + tile / shared->columns * stream->tile_height;
    return pxl_rect_intersect(
        stream->area, (struct pxl_rect){x, y, x + stream->tile_width, y + stream->tile_height});
}

static void take_tiles(void *user)
{
    struct shared *shared = user;
    const struct pxl_stream *stream = shared->stream;
    const bool watching = stream->watch.goes_on && pthread_equal(pthread_self(), shared->owner);
    struct worker worker;
    if (!worker_init(&worker, stream))
        shared->status = PIXCL_ERR_MEMORY;

    for (int tile;
         shared->status == PIXCL_OK && (tile = shared->next_tile++) < shared->tile_count;) {
        if (watching &&
            !stream->watch.goes_on(stream->watch.user, (double)tile / shared->tile_count))
            shared->next_tile = shared->tile_count;
        else if (!run_tile(&worker, tile_rect(shared, tile)))
            shared->status = PIXCL_ERR_MEMORY;
    }
    if (worker.totals) {
        pthread_mutex_lock(&shared->totals_lock);
        pxl_totals_merge(&stream->plan->goal, stream->totals, worker.totals);
        pthread_mutex_unlock(&shared->totals_lock);
    }
    worker_free(&worker);
}

pixcl_status pxl_stream_run(const struct pxl_stream *stream, pixcl_error *err)
{
    struct shared shared = {
        .stream = stream,
        .columns = pxl_ceil_div(pxl_rect_width(stream->area), stream->tile_width),
        .owner = pthread_self(),
        .totals_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    shared.tile_count =
        shared.columns * pxl_ceil_div(pxl_rect_height(stream->area), stream->tile_height);
    pxl_pool_share(stream->pool, shared.tile_count, take_tiles, &shared);
    return shared.status == PIXCL_OK ? PIXCL_OK : pxl_out_of_memory(err);
}
