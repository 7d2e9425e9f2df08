#include "cpu/core.h"

#include <stdlib.h>

#include "graph/region.h"

/* A gather's planes, as lanes of its scratch ring. */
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
        return pxl_ring_shape(&core->scratch, GATHER_PLANES, 0, PXL_BLOCK, 1);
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
    free(core->loaded.data);
    free(core->columns.data);
    free(core->results.data);
    free(core->scratch.data);
}

int pxl_core_rows(const struct pxl_core *core)
{
    return core->pass->core->kind == PXL_NODE_RESAMPLE ? PXL_ACROSS_ROWS : 4;
}

/* Fills the columns of `row` that lie beyond the border from those inside it. `row` is at reach.x0.
 */
static void extend_row(float *row, struct pxl_border border, struct pxl_rect reach,
                       struct pxl_rect read)
{
    const int low = border.domain.x0, high = border.domain.x1;
    for (int x = reach.x0; x < PXL_MIN(read.x0, reach.x1); x++)
        row[x - reach.x0] = row[pxl_edge_index(border.x, x, low, high) - reach.x0];
    for (int x = PXL_MAX(read.x1, reach.x0); x < reach.x1; x++)
        row[x - reach.x0] = row[pxl_edge_index(border.x, x, low, high) - reach.x0];
}

/* If the load program would only copy an earlier pass's ring, that ring; else NULL. */
static const struct pxl_ring *ring_to_borrow(const struct pxl_core *core, struct pxl_rect reach,
                                             struct pxl_rect read)
{
    const struct pxl_program *program = &core->pass->load;
    const struct pxl_instruction *load = &program->code[0];
    if (program->length > 1 || load->opcode != PXL_DO_LOAD || load->view.dx || load->view.dy ||
        !pxl_rect_contains(load->view.clip, read))
        return NULL;
    for (int lane = 0; lane < program->output_count; lane++)
        if (program->outputs[lane] != lane)
            return NULL;
    /* An extension must fit the margins, or it would overwrite what another reader needs. */
    const struct pxl_ring *ring = &core->workspace->rings[load->buffer];
    const bool fits =
        (reach.x0 >= read.x0 || (read.x0 == ring->x0 && read.x0 - reach.x0 <= PXL_MARGIN)) &&
        (reach.x1 <= read.x1 || (read.x1 == ring->x1 && reach.x1 - read.x1 <= PXL_MARGIN));
    return ring->data && fits && read.y0 <= reach.y0 && read.y1 >= reach.y1 ? ring : NULL;
}

/* Points `inputs` at a ring that holds every row that `output` reads. */
static bool load_rows(struct pxl_core *core, struct pxl_rect output)
{
    const struct pxl_border border = core->pass->core->border;
    struct pxl_rect reach = pxl_core_reach(core->pass->core, output);
    const struct pxl_rect read = pxl_border_region(border, reach);
    const int lanes = core->pass->load.output_count;
    int first = reach.y0;
    core->inputs = ring_to_borrow(core, reach, read);
    if (!core->inputs) {
        core->inputs = &core->loaded;
        /* Every column is filled, since the next tile keeps the rows if it has the same shape. */
        reach.x0 = PXL_MIN(reach.x0, read.x0);
        reach.x1 = PXL_MAX(reach.x1, read.x1);
        if (!pxl_ring_shape(&core->loaded, lanes, reach.x0, reach.x1, pxl_rect_height(reach)))
            return false;
        first = pxl_ring_advance(&core->loaded, reach.y0, reach.y1);
        core->load.rows_ahead = reach.y1 - first;
        for (int y = first; y < reach.y1; y++)
            pxl_machine_fill(&core->load, read.x0,
                             pxl_edge_index(border.y, y, border.domain.y0, border.domain.y1),
                             pxl_rect_width(read), &core->loaded, y);
    }
    for (int y = first; y < reach.y1 && (reach.x0 < read.x0 || reach.x1 > read.x1); y++)
        for (int lane = 0; lane < lanes; lane++)
            extend_row(pxl_ring_at(core->inputs, lane, reach.x0, y), border, reach, read);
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
    const float *end =
        ring->data + PXL_MARGIN + (x - ring->x0) + (ptrdiff_t)(lane + 1) * ring->rows * ring->pitch;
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
        list_rows(core->rows, core->inputs, lane, x, starts[0], 1, offsets[3] + group->taps);
        kernels->sum_four(out, core->rows, offsets, group->weights, group->taps, width,
                          &core->workspace->ahead);
        return;
    }
    for (int j = 0; j < group->count; j++) {
        list_rows(core->rows, core->inputs, lane, x, starts[j], group->step, group->taps);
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

    for (int lane = 0; lane < core->pass->load.output_count; lane++) {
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
        const float *row = pxl_ring_at(core->inputs, lane, output.x0 + extent.x0, output.y0 + dy);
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
        rows[i] = pxl_ring_at(core->inputs, lane, x + stencil->taps[i].dx, y + stencil->taps[i].dy);
}

static bool run_stencil(struct pxl_core *core, struct pxl_rect output)
{
    const struct pxl_stencil *stencil = &core->pass->core->stencil;
    if (!load_rows(core, output))
        return false;
    const bool shares =
        stencil->dense && pxl_rect_height(stencil->extent) >= 3 && pxl_rect_height(output) == 4;
    for (int lane = 0; lane < core->pass->load.output_count; lane++) {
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

    float *planes[GATHER_PLANES];
    pxl_ring_planes(&core->scratch, 0, 0, planes);
    const float *in[PXL_MAX_LANES] = {planes[SAMPLE_NUMBER]};
    memcpy(in + 1, controls, (size_t)(map->stage->inputs - 1) * sizeof *controls);
    for (int c = 0; c < from->layout.channels; c++)
        memset(planes[SUMS + c], 0, (size_t)padded * sizeof(float));
    for (int i = 0; i < padded; i++)
        planes[GOING][i] = 1; /* NOLINT(clang-analyzer-core.NullDereference): all are set above */

    for (int k = 0; k < node->gather.samples; k++) {
        for (int i = 0; i < padded; i++)
            planes[SAMPLE_NUMBER][i] = (float)k;
        map->stage->loops[workspace->isa](in, &planes[MAP_X], map->params, map->table, padded);
        if (!workspace->kernels->sample(&planes[SUMS], planes[GOING], &planes[MAP_X], from, region,
                                        count))
            break;
    }
    for (int lane = 0; lane < load->output_count; lane++)
        out[lane] = planes[SUMS + load->outputs[lane]];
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
    for (int lane = 0; lane < core->pass->load.output_count; lane++) {
        if (pxl_is_window(node))
            list_taps(core, lane, x, y, &out[lane * node->stencil.tap_count]);
        else
            out[lane] = pxl_ring_at(&core->results, lane, x, y);
    }
}
