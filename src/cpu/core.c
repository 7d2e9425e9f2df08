#include "cpu/core.h"

#include <stdlib.h>

#include "graph/region.h"

/* A gather's planes, as lanes of its scratch ring. The sums are interleaved over the last four. */
enum { SAMPLE_NUMBER, MAP_X, MAP_Y, MAP_WEIGHT, GOING, SUMS, GATHER_PLANES = SUMS + 4 };

static int most_rows_read(const struct pxl_node *node)
{
    if (node->kind == PXL_NODE_SEPARABLE)
        return PXL_MAX(node->separable.x.taps, 2 * node->separable.y.taps);
    if (node->kind == PXL_NODE_RESAMPLE)
        return 2 * node->resample.y.taps;
    return node->kind == PXL_NODE_STENCIL ? 2 * node->stencil.tap_count : 0;
}

bool pxl_core_init(struct pxl_core *core, const struct pxl_pass *pass,
                   struct pxl_workspace *workspace)
{
    const struct pxl_node *node = pass->core;
    *core = (struct pxl_core){.pass = pass, .workspace = workspace};
    if (node->kind == PXL_NODE_GATHER)
        return pxl_ring_shape(&core->scratch, GATHER_PLANES, 0, PXL_BLOCK, 1) &&
               pxl_ring_shape(&core->results, 4, 0, PXL_BLOCK, 1);
    if (node->kind == PXL_NODE_STENCIL) {
        core->weights = PXL_NEW(&workspace->arena, float, node->stencil.tap_count);
        if (!core->weights)
            return false;
        for (int i = 0; i < node->stencil.tap_count; i++)
            core->weights[i] = node->stencil.taps[i].weight;
    }
    core->rows = PXL_NEW(&workspace->arena, const float *, most_rows_read(node));
    return core->rows && pxl_machine_init(&core->load, &pass->load, workspace);
}

void pxl_core_free(struct pxl_core *core)
{
    free(core->inputs.data);
    free(core->columns.data);
    free(core->results.data);
    free(core->scratch.data);
}

int pxl_core_rows(const struct pxl_core *core)
{
    return core->pass->core->kind == PXL_NODE_RESAMPLE ? PXL_ACROSS_ROWS : 4;
}

/* Fills the columns from x0 up to x1, which lie beyond the border, from those inside it. */
static void extend_row(const struct pxl_ring *ring, struct pxl_border border, int y, int x0, int x1)
{
    for (int lane = 0; lane < ring->lanes && x0 < x1; lane++) {
        float *row = pxl_ring_at(ring, lane, ring->x0, y);
        for (int x = x0; x < x1; x++)
            row[x - ring->x0] =
                row[pxl_edge_index(border.x, x, border.domain.x0, border.domain.x1) - ring->x0];
    }
}

/* Runs the load program on whichever rows that `output` reads are not in the ring yet. */
static bool load_rows(struct pxl_core *core, struct pxl_rect output)
{
    const struct pxl_border border = core->pass->core->border;
    const struct pxl_rect reach = pxl_core_reach(core->pass->core, output);
    const struct pxl_rect read = pxl_border_region(border, reach);
    struct pxl_ring *ring = &core->inputs;
    if (!pxl_ring_shape(ring, core->pass->load.output_count, PXL_MIN(reach.x0, read.x0),
                        PXL_MAX(reach.x1, read.x1), pxl_rect_height(reach)))
        return false;
    const int first = pxl_ring_advance(ring, reach.y0, reach.y1);
    core->load.rows_ahead = reach.y1 - first;
    for (int y = first; y < reach.y1; y++) {
        const int from = pxl_edge_index(border.y, y, border.domain.y0, border.domain.y1);
        pxl_machine_fill(&core->load, read.x0, from, pxl_rect_width(read), ring, y);
        extend_row(ring, border, y, ring->x0, read.x0);
        extend_row(ring, border, y, read.x1, ring->x1);
    }
    return true;
}

/* Up to four neighbouring rows of output, each a fold of `taps` rows of the input ring. */
struct row_group {
    int count, taps, step;
    enum pxl_fold fold;
    int starts[4];
    const float *weights[4];
};

static void list_rows(const float **rows, const struct pxl_ring *ring, int lane, int x, int y,
                      int step, int count)
{
    const float *end = ring->data + (ptrdiff_t)(lane + 1) * ring->rows * ring->pitch;
    const float *row = pxl_ring_at(ring, lane, x, y);
    for (int k = 0; k < count; k++) {
        rows[k] = row;
        const ptrdiff_t stride = step * ring->pitch;
        row += end - row > stride ? stride : stride - ring->rows * ring->pitch;
    }
}

static void fold_down(struct pxl_core *core, const struct row_group *group, int lane, int x,
                      int width, float *const *out)
{
    const struct pxl_kernels *kernels = core->workspace->kernels;
    const int *starts = group->starts;
    if (group->count == 4 && group->fold == PXL_FOLD_SUM && group->step == 1 &&
        starts[3] - starts[0] <= group->taps) {
        const int offsets[4] = {0, starts[1] - starts[0], starts[2] - starts[0],
                                starts[3] - starts[0]};
        list_rows(core->rows, &core->inputs, lane, x, starts[0], 1, offsets[3] + group->taps);
        kernels->sum_four(out, core->rows, offsets, group->weights, group->taps, width,
                          &core->workspace->ahead);
        return;
    }
    for (int j = 0; j < group->count; j++) {
        list_rows(core->rows, &core->inputs, lane, x, starts[j], group->step, group->taps);
        kernels->fold(out[j], core->rows, group->weights[j], group->taps, group->fold, width,
                      &core->workspace->ahead);
    }
}

static bool run_separable(struct pxl_core *core, struct pxl_rect output)
{
    const struct pxl_separable *filter = &core->pass->core->separable;
    const struct pxl_rect reach = pxl_core_reach(core->pass->core, output);
    if (!load_rows(core, output) || !pxl_ring_shape(&core->columns, 4, reach.x0, reach.x1, 1))
        return false;
    struct row_group group = {
        pxl_rect_height(output), filter->y.taps, filter->y.step, filter->fold, {0}, {0}};
    for (int j = 0; j < group.count; j++) {
        group.starts[j] = reach.y0 + j;
        group.weights[j] = filter->y.weights;
    }
    float *columns[4];
    pxl_ring_planes(&core->columns, reach.x0, 0, columns);

    for (int lane = 0; lane < core->inputs.lanes; lane++) {
        fold_down(core, &group, lane, reach.x0, pxl_rect_width(reach), columns);
        for (int j = 0; j < group.count; j++) {
            for (int k = 0; k < filter->x.taps; k++)
                core->rows[k] = columns[j] + (ptrdiff_t)k * filter->x.step;
            core->workspace->kernels->fold(
                pxl_ring_at(&core->results, lane, output.x0, output.y0 + j), core->rows,
                filter->x.weights, filter->x.taps, filter->fold, pxl_rect_width(output),
                &core->workspace->ahead);
        }
    }
    return true;
}

/* The vertical half of a resampling, for up to four rows. */
static bool resample_down(struct pxl_core *core, struct pxl_rect output)
{
    const struct pxl_runs *runs = &core->pass->core->resample.y;
    if (!load_rows(core, output))
        return false;
    struct row_group group = {.count = pxl_rect_height(output), .taps = runs->taps, .step = 1};
    for (int j = 0; j < group.count; j++) {
        const int run = pxl_run_index(runs, output.y0 + j);
        group.starts[j] = runs->starts[run];
        group.weights[j] = runs->weights + (ptrdiff_t)run * runs->taps;
    }
    const struct pxl_ring *columns = &core->columns;
    for (int lane = 0; lane < columns->lanes; lane++) {
        float *out[4];
        for (int j = 0; j < 4; j++)
            out[j] = pxl_ring_at(columns, lane, columns->x0, output.y0 + j);
        fold_down(core, &group, lane, columns->x0, columns->x1 - columns->x0, out);
    }
    return true;
}

static bool run_resample(struct pxl_core *core, struct pxl_rect output)
{
    const struct pxl_rect reach = pxl_core_reach(core->pass->core, output);
    const int lanes = core->pass->load.output_count;
    if (!pxl_ring_shape(&core->columns, lanes, reach.x0, reach.x1, PXL_ACROSS_ROWS) ||
        !pxl_ring_shape(&core->scratch, PXL_ACROSS_ROWS, reach.x0, reach.x1, 1))
        return false;
    for (int y = output.y0; y < output.y1; y += 4)
        if (!resample_down(core,
                           (struct pxl_rect){output.x0, y, output.x1, PXL_MIN(y + 4, output.y1)}))
            return false;

    const struct pxl_across job = {&core->pass->core->resample.x, reach.x0,
                                   pxl_rect_width(reach),         output.x0,
                                   pxl_rect_width(output),        core->scratch.data};
    for (int lane = 0; lane < lanes; lane++) {
        const float *in[PXL_ACROSS_ROWS];
        float *out[PXL_ACROSS_ROWS];
        for (int j = 0; j < PXL_ACROSS_ROWS; j++) {
            in[j] = pxl_ring_at(&core->columns, lane, reach.x0, output.y0 + j);
            out[j] = pxl_ring_at(&core->results, lane, output.x0, output.y0 + j);
        }
        core->workspace->kernels->across(out, in, &job);
    }
    return true;
}

/* Four rows of a dense stencil share the loads of all but their outermost rows. */
static void sum_dense(struct pxl_core *core, struct pxl_rect output, int lane)
{
    const struct pxl_stencil *stencil = &core->pass->core->stencil;
    const struct pxl_rect extent = stencil->extent;
    const int width = pxl_rect_width(extent);
    const float **next = core->rows;
    for (int dy = extent.y0; dy < extent.y1 + 3; dy++) {
        const float *row = pxl_ring_at(&core->inputs, lane, output.x0 + extent.x0, output.y0 + dy);
        for (int i = 0; i < width; i++)
            *next++ = row + i;
    }
    float *out[4];
    for (int j = 0; j < 4; j++)
        out[j] = pxl_ring_at(&core->results, lane, output.x0, output.y0 + j);
    const float *const weights[4] = {core->weights, core->weights, core->weights, core->weights};
    core->workspace->kernels->sum_four(
        out, core->rows, (const int[]){0, width, 2 * width, 3 * width}, weights, stencil->tap_count,
        pxl_rect_width(output), &core->workspace->ahead);
}

static void list_taps(const struct pxl_core *core, int lane, int x, int y, const float **rows)
{
    const struct pxl_stencil *stencil = &core->pass->core->stencil;
    for (int i = 0; i < stencil->tap_count; i++)
        rows[i] =
            pxl_ring_at(&core->inputs, lane, x + stencil->taps[i].dx, y + stencil->taps[i].dy);
}

static bool run_stencil(struct pxl_core *core, struct pxl_rect output)
{
    const struct pxl_stencil *stencil = &core->pass->core->stencil;
    if (!load_rows(core, output))
        return false;
    const bool shares =
        stencil->dense && pxl_rect_height(stencil->extent) >= 3 && pxl_rect_height(output) == 4;
    for (int lane = 0; lane < core->inputs.lanes; lane++) {
        if (shares)
            sum_dense(core, output, lane);
        for (int y = output.y0; !shares && y < output.y1; y++) {
            list_taps(core, lane, output.x0, y, core->rows);
            core->workspace->kernels->fold(
                pxl_ring_at(&core->results, lane, output.x0, y), core->rows, core->weights,
                stencil->tap_count, PXL_FOLD_SUM, pxl_rect_width(output), &core->workspace->ahead);
        }
    }
    return true;
}

bool pxl_core_advance(struct pxl_core *core, struct pxl_rect output)
{
    const struct pxl_node *node = core->pass->core;
    output = core->output = pxl_core_output(core->pass, output);
    if (node->kind == PXL_NODE_GATHER)
        return true;
    if (pxl_is_window(node))
        return load_rows(core, output);
    if (!pxl_ring_shape(&core->results, core->pass->load.output_count, output.x0, output.x1,
                        pxl_core_rows(core)))
        return false;
    return node->kind == PXL_NODE_SEPARABLE  ? run_separable(core, output)
           : node->kind == PXL_NODE_RESAMPLE ? run_resample(core, output)
                                             : run_stencil(core, output);
}

static void gather(struct pxl_core *core, const float *const *controls, const float **out,
                   int count)
{
    const struct pxl_node *node = core->pass->core;
    const struct pxl_call *map = &node->gather.map;
    const struct pxl_program *load = &core->pass->load;
    const struct pxl_workspace *workspace = core->workspace;
    const struct pxl_pixels *from = &workspace->pixels[load->code[0].buffer];
    const struct pxl_rect region = pxl_core_region(node, core->output);
    const int padded = pxl_round_up(count, PXL_PADDING);

    float *planes[GATHER_PLANES], *channels[4];
    pxl_ring_planes(&core->scratch, 0, 0, planes);
    const float *in[PXL_MAX_LANES] = {planes[SAMPLE_NUMBER]};
    memcpy(in + 1, controls, (size_t)(map->stage->inputs - 1) * sizeof *controls);
    memset(planes[SUMS], 0, (size_t)count * 4 * sizeof(float));
    for (int i = 0; i < padded; i++)
        planes[GOING][i] = 1;

    for (int k = 0; k < node->gather.samples; k++) {
        for (int i = 0; i < padded; i++)
            planes[SAMPLE_NUMBER][i] = (float)k;
        map->stage->loops[workspace->isa](in, &planes[MAP_X], map->params, map->table, padded);
        if (!workspace->kernels->sample(planes[SUMS], planes[GOING], &planes[MAP_X], from, region,
                                        count))
            break;
    }
    pxl_ring_planes(&core->results, 0, 0, channels);
    workspace->kernels->unpack(channels, (const uint8_t *)planes[SUMS],
                               (struct pxl_layout){PXL_F32, 4}, count);
    for (int lane = 0; lane < load->output_count; lane++)
        out[lane] = channels[load->outputs[lane]];
}

void pxl_core_results(void *user, const float *const *controls, const float **out, int x, int y,
                      int count)
{
    struct pxl_core *core = user;
    const struct pxl_node *node = core->pass->core;
    x += core->pass->core_dx;
    y += core->pass->core_dy;
    if (node->kind == PXL_NODE_GATHER) {
        gather(core, controls, out, count);
        return;
    }
    for (int lane = 0; lane < core->inputs.lanes; lane++) {
        if (pxl_is_window(node))
            list_taps(core, lane, x, y, &out[lane * node->stencil.tap_count]);
        else
            out[lane] = pxl_ring_at(&core->results, lane, x, y);
    }
}
