/* The separable primitive. A group's columns are folded at once. Its rows wait until a block is
 * asked for, so that their results need not leave the first cache. */
#include "cpu/core.h"
#include "graph/cores.h"
#include "graph/region.h"

static bool init(struct pxl_core *core)
{
    const struct pxl_separable *filter = &core->pass->core->separable;
    return pxl_core_init_inputs(core, PXL_MAX(filter->x.taps, filter->y.taps + PXL_GROUP_ROWS)) &&
           pxl_ring_shape(&core->results, pxl_core_lanes(core), 0, PXL_BLOCK, 1);
}

static void fold_columns(struct pxl_core *core, int lane, struct pxl_rect area)
{
    const struct pxl_separable *filter = &core->pass->core->separable;
    const struct pxl_axis *axis = &filter->y;
    const struct pxl_kernels *kernels = core->workspace->kernels;
    struct pxl_ahead *ahead = &core->workspace->ahead;
    const int width = pxl_rect_width(area), height = pxl_rect_height(area);
    if (axis->paired) {
        float *out[PXL_GROUP_ROWS];
        pxl_ring_rows(&core->columns, lane, area.x0, area.y0, 1, height, out);
        const float *const *rows =
            pxl_core_rows(core, lane, area.x0, area.y0 + axis->first, 1, height + axis->taps - 1);
        kernels->pairs_down(out, height, rows, axis, width, ahead);
        return;
    }
    int y = area.y0;
    if (axis->weights && axis->step == 1)
        y = pxl_core_sum_dense(core, &core->columns, lane, area,
                               (struct pxl_rect){0, axis->first, 1, axis->first + axis->taps},
                               axis->weights);
    for (; y < area.y1; y++)
        kernels->fold(pxl_ring_at(&core->columns, lane, area.x0, y),
                      pxl_core_rows(core, lane, area.x0, y + axis->first, axis->step, axis->taps),
                      axis->weights, axis->taps, filter->fold, width, ahead);
}

/* Whether neighbouring rows read the same ones. If not, the columns wait for a block too. */
static bool shares_rows(const struct pxl_core *core)
{
    return core->pass->core->separable.y.step == 1;
}

/* Folds the columns that `count` outputs read, in the place of any others. */
static float *fold_block(struct pxl_core *core, int lane, int x, int y, int count)
{
    const struct pxl_separable *filter = &core->pass->core->separable;
    const struct pxl_axis *axis = &filter->y;
    float *columns = core->columns.data + PXL_MARGIN;
    core->workspace->kernels->fold(
        columns,
        pxl_core_rows(core, lane, x + filter->x.first, y + axis->first, axis->step, axis->taps),
        axis->weights, axis->taps, filter->fold, count + (filter->x.taps - 1) * filter->x.step,
        &core->workspace->ahead);
    return columns;
}

static bool advance(struct pxl_core *core)
{
    const struct pxl_rect output = core->output, reach = pxl_core_reach(core->pass->core, output);
    if (!pxl_core_load(core, output) ||
        !pxl_ring_shape(&core->columns, pxl_core_lanes(core), reach.x0, reach.x1, PXL_GROUP_ROWS))
        return false;
    for (int lane = 0; shares_rows(core) && lane < pxl_core_lanes(core); lane++)
        fold_columns(core, lane, (struct pxl_rect){reach.x0, output.y0, reach.x1, output.y1});
    return true;
}

static void fold_row(struct pxl_core *core, float *out, float *row, int count)
{
    const struct pxl_separable *filter = &core->pass->core->separable;
    const struct pxl_axis *axis = &filter->x;
    const struct pxl_kernels *kernels = core->workspace->kernels;
    if (axis->paired) {
        kernels->pairs_along(out, row, axis, count, &core->workspace->ahead);
        return;
    }
    if (axis->weights && axis->step == 1) {
        kernels->sum_along(out, row, axis->weights, axis->taps, count, &core->workspace->ahead);
        return;
    }
    for (int k = 0; k < axis->taps; k++)
        core->rows[k] = row + (ptrdiff_t)k * axis->step;
    kernels->fold(out, (const float *const *)core->rows, axis->weights, axis->taps, filter->fold,
                  count, &core->workspace->ahead);
}

static void give(struct pxl_core *core, const float *const *controls, const float **out, int x,
                 int y, int count)
{
    (void)controls;
    float *columns[PXL_CORE_LANES], *results[PXL_CORE_LANES];
    pxl_ring_planes(&core->columns, x + core->pass->core->separable.x.first, y, columns);
    pxl_ring_planes(&core->results, 0, 0, results);
    for (int lane = 0; lane < core->results.lanes; lane++) {
        float *to = out[lane] ? (float *)out[lane] : results[lane];
        fold_row(core, to, shares_rows(core) ? columns[lane] : fold_block(core, lane, x, y, count),
                 count);
        out[lane] = to;
    }
}

const struct pxl_core_functions pxl_separable_core = {init, advance, give};
