#include "diff/scan.h"

#include <stdlib.h>

#include "diff/findings.h"
#include "diff/stored.h"

enum {
    /* Changes are located to columns this wide, which is more than twice any metric's spread. */
    COLUMN_WIDTH = 32,
    /* Computing this many equal columns costs less than starting on another piece. */
    WIDEST_GAP = 4,
    /* A band's pixels for each thread, and its least rows for each row of halo. */
    BAND_PIXELS = 1 << 15,
    ROWS_PER_REACH = 6,
    ROW_GROUP = 32,
};

struct side {
    struct pxl_source *source;
    struct pxl_pixels pixels;
    struct pxl_pipe pipe; /* has a reader if the pixels come from a decoder */
};

struct scan {
    pixcl_context *context;
    struct pxl_callbacks callbacks;
    const struct pxl_metric *metric;
    struct pxl_target target;
    struct pxl_plan plan;
    struct pxl_arena arena;

    struct side sides[2];
    int side_count; /* 1 if a source is compared with itself, and so is only checked for damage */
    struct pxl_pixels *buffers;
    double *seconds;

    int band_rows, column_count;
    struct pxl_rect *changes; /* in each column of the band */
    int64_t computed;         /* pixels */
};

bool pxl_can_scan(const pixcl_context *context, const pxl_picture sides[2])
{
    const struct pxl_device_choice device = context->settings.device;
    const struct pxl_source *first = pxl_stored_source(&sides[0]);
    const struct pxl_source *second = pxl_stored_source(&sides[1]);
    if ((device.kind != PXL_DEVICE_AUTO && device.kind != PXL_DEVICE_CPU) || !first || !second ||
        first->resident || second->resident || pxl_hide_samples(sides))
        return false;
    bool alike =
        pxl_layout_format(first->pixels.layout) == pxl_layout_format(second->pixels.layout) &&
        sides[0].depth == sides[1].depth && sides[0].premultiplied == sides[1].premultiplied;
    for (int c = PXL_R; c <= PXL_A; c++)
        alike &= sides[0].ch[c].lane == sides[1].ch[c].lane &&
                 !sides[0].ch[c].node == !sides[1].ch[c].node;
    return alike;
}

static pixcl_status open_side(struct scan *scan, struct side *side, pixcl_error *err)
{
    side->pixels = side->source->pixels;
    if (side->pixels.data)
        return PIXCL_OK;
    /* The band in use with its halo, and as many rows again for the decoder to work on. */
    const int rows = pxl_round_up(2 * (scan->band_rows + scan->metric->reach), ROW_GROUP);
    side->pixels = side->pipe.ring = pxl_pixels_alloc(side->pixels.layout, side->pixels.rect, rows);
    if (!side->pixels.data)
        return pxl_out_of_memory(err);
    TRY(side->source->open(side->source, &side->pipe.reader, err));
    pxl_pipe_start(&side->pipe, scan->context->cpu.pool);
    return PIXCL_OK;
}

static void close_side(struct side *side)
{
    pxl_pipe_stop(&side->pipe);
    if (side->pipe.reader)
        side->pipe.reader->close(side->pipe.reader);
    free(side->pipe.ring.data);
}

static int choose_band_rows(const struct scan *scan)
{
    if (scan->context->band_rows)
        return scan->context->band_rows;
    const int pixels = pxl_pool_threads(scan->context->cpu.pool) * BAND_PIXELS;
    const int rows = pxl_ceil_div(pixels, scan->plan.goal.area.x1);
    return pxl_round_up(PXL_MAX(rows, ROWS_PER_REACH * scan->metric->reach), ROW_GROUP);
}

static pixcl_status prepare(struct scan *scan, pixcl_error *err)
{
    const struct pxl_plan *plan = &scan->plan;
    scan->band_rows = choose_band_rows(scan);
    scan->column_count = pxl_ceil_div(plan->goal.area.x1, COLUMN_WIDTH);
    scan->changes = PXL_NEW(&scan->arena, struct pxl_rect, scan->column_count);
    scan->buffers = PXL_NEW(&scan->arena, struct pxl_pixels, plan->buffer_count);
    scan->seconds = PXL_NEW(&scan->arena, double, plan->pass_count);
    if (!scan->changes || !scan->buffers || !scan->seconds)
        return pxl_out_of_memory(err);

    for (int i = 0; i < scan->side_count; i++)
        TRY(open_side(scan, &scan->sides[i], err));
    for (int i = plan->pass_count; i < plan->buffer_count; i++)
        scan->buffers[i] = scan->sides[plan->buffers[i].source != scan->sides[0].source].pixels;
    if (scan->target.pixels)
        scan->buffers[plan->pass_count - 1] = *scan->target.pixels;
    return PIXCL_OK;
}

static void find_changes_in_row(struct scan *scan, int y)
{
    const int width = scan->plan.goal.area.x1;
    const size_t size = pxl_pixel_size(scan->sides[0].pixels.layout);
    const uint8_t *old = pxl_pixel_at(&scan->sides[0].pixels, 0, y);
    const uint8_t *new = pxl_pixel_at(&scan->sides[1].pixels, 0, y);
    if (memcmp(old, new, (size_t)width * size) == 0)
        return;
    for (int x = 0; x < width; x += COLUMN_WIDTH) {
        const struct pxl_rect run = {x, y, PXL_MIN(x + COLUMN_WIDTH, width), y + 1};
        const size_t at = (size_t)x * size;
        struct pxl_rect *change = &scan->changes[x / COLUMN_WIDTH];
        if (memcmp(old + at, new + at, (size_t)pxl_rect_width(run) * size) != 0)
            *change = pxl_rect_union(*change, run);
    }
}

/* Takes the changes from `*column` on, up to the next wide gap. */
static struct pxl_rect take_piece(struct scan *scan, int *column)
{
    struct pxl_rect piece = {0};
    for (int gap = 0; *column < scan->column_count && gap <= WIDEST_GAP; ++*column) {
        struct pxl_rect *change = &scan->changes[*column];
        gap = pxl_rect_empty(*change) ? gap + 1 : 0;
        piece = pxl_rect_union(piece, *change);
        *change = (struct pxl_rect){0};
    }
    return piece;
}

static pixcl_status compute_changes(struct scan *scan, struct pxl_rect band, pixcl_error *err)
{
    const int spread = scan->metric->spread;
    const struct pxl_rect near =
        pxl_rect_intersect(pxl_rect_grow(band, 0, spread), scan->plan.goal.area);
    for (int y = near.y0; y < near.y1; y++)
        find_changes_in_row(scan, y);
    for (int column = 0; column < scan->column_count;) {
        const struct pxl_rect piece =
            pxl_rect_intersect(pxl_rect_grow(take_piece(scan, &column), spread, spread), band);
        if (pxl_rect_empty(piece))
            continue;
        TRY(pxl_cpu_run(&scan->context->cpu, &scan->plan, piece, scan->buffers, scan->target.totals,
                        scan->seconds, (struct pxl_watch){0}, err));
        scan->computed += pxl_rect_area(piece);
    }
    return PIXCL_OK;
}

static pixcl_status scan_band(struct scan *scan, struct pxl_rect band, pixcl_error *err)
{
    const int reach = scan->metric->reach, height = scan->plan.goal.area.y1;
    struct side *const end = scan->sides + scan->side_count;
    for (struct side *side = scan->sides; side < end; side++)
        if (side->pipe.reader)
            TRY(pxl_pipe_wait(&side->pipe, PXL_MIN(band.y1 + reach, height), err));
    if (scan->side_count == 2)
        TRY(compute_changes(scan, band, err));
    for (struct side *side = scan->sides; side < end; side++)
        if (side->pipe.reader)
            pxl_pipe_release(&side->pipe, band.y1 - reach);

    const struct pxl_callbacks *callbacks = &scan->callbacks;
    if (callbacks->progress &&
        callbacks->progress(callbacks->progress_user, (double)band.y1 / height))
        return pxl_fail(err, PIXCL_ERR_CANCELLED, "cancelled");
    return PIXCL_OK;
}

static void report(const struct scan *scan)
{
    const struct pxl_log *log = &scan->callbacks.log;
    pxl_log(log, PIXCL_LOG_EXPLAIN,
            "device: cpu (%s, %d threads): %lld of %lld pixels lie near bytes that differ",
            pxl_isa_name(scan->context->cpu.isa), pxl_pool_threads(scan->context->cpu.pool),
            (long long)scan->computed, (long long)pxl_rect_area(scan->plan.goal.area));
    pxl_plan_explain(&scan->plan, log);
    for (int i = 0; i < scan->side_count; i++)
        if (scan->sides[i].pipe.reader)
            pxl_log_time(log, scan->sides[i].pipe.seconds, "decode");
    for (int i = 0; i < scan->plan.pass_count; i++)
        if (scan->seconds[i] > 0)
            pxl_log_time(log, scan->seconds[i], "pass %d", i + 1);
}

static pixcl_status run(struct scan *scan, const struct pxl_goal *goal, pixcl_error *err)
{
    TRY(pxl_plan_make(&scan->plan, goal, !scan->context->unfused, err));
    TRY(prepare(scan, err));
    for (struct pxl_rect band = goal->area; band.y0 < goal->area.y1; band.y0 = band.y1) {
        band.y1 = PXL_MIN(band.y0 + scan->band_rows, goal->area.y1);
        TRY(scan_band(scan, band, err));
    }
    for (int i = 0; i < scan->side_count; i++)
        if (scan->sides[i].pipe.reader)
            TRY(pxl_pipe_finish(&scan->sides[i].pipe, err));
    report(scan);
    return PIXCL_OK;
}

pixcl_status pxl_scan(pixcl_context *context, const pxl_picture sides[2],
                      const struct pxl_metric *metric, const struct pxl_goal *goal,
                      struct pxl_target target, pixcl_error *err)
{
    struct scan scan = {.context = context,
                        .callbacks = pxl_context_callbacks(context),
                        .metric = metric,
                        .target = target,
                        .sides = {{pxl_stored_source(&sides[0])}, {pxl_stored_source(&sides[1])}}};
    scan.side_count = scan.sides[0].source == scan.sides[1].source ? 1 : 2;
    const pixcl_status status = run(&scan, goal, err);
    for (int i = 0; i < scan.side_count; i++)
        close_side(&scan.sides[i]);
    pxl_plan_free(&scan.plan);
    pxl_arena_free(&scan.arena);
    return status;
}
