/* The resample primitive: down the columns four rows at a time, and then along a whole group. */
#include "cpu/core.h"
#include "graph/cores.h"
#include "graph/region.h"

static bool init(struct pxl_core *core)
{
    return pxl_core_init_inputs(core, 2 * core->pass->core->resample.y.taps);
}

/* The runs of up to four neighbouring rows. */
struct row_runs {
    int count, taps;
    int top, starts[4]; /* from `top` */
    const float *weights[4];
};

static void sum_columns(struct pxl_core *core, const struct row_runs *runs, int lane, int y)
{
    const struct pxl_kernels *kernels = core->workspace->kernels;
    struct pxl_ahead *ahead = &core->workspace->ahead;
    const int x = core->columns.x0, width = core->columns.x1 - x, taps = runs->taps;
    float *out[4];
    pxl_ring_rows(&core->columns, lane, x, y, 1, 4, out);
    if (runs->count == 4 && runs->starts[3] <= taps) {
        kernels->sum_four(out, pxl_core_rows(core, lane, x, runs->top, 1, runs->starts[3] + taps),
                          runs->starts, runs->weights, taps, width, ahead);
        return;
    }
    for (int j = 0; j < runs->count; j++)
        kernels->fold(out[j], pxl_core_rows(core, lane, x, runs->top + runs->starts[j], 1, taps),
                      runs->weights[j], taps, PXL_FOLD_SUM, width, ahead);
}

static bool resample_down(struct pxl_core *core, struct pxl_rect output)
{
    const struct pxl_runs *all = &core->pass->core->resample.y;
    if (!pxl_core_load(core, output))
        return false;
    struct row_runs runs = {pxl_rect_height(output), all->taps,
                            all->starts[pxl_run_index(all, output.y0)]};
    for (int j = 0; j < runs.count; j++) {
        const int run = pxl_run_index(all, output.y0 + j);
        runs.starts[j] = all->starts[run] - runs.top;
        runs.weights[j] = all->weights + (ptrdiff_t)run * all->taps;
    }
    for (int lane = 0; lane < pxl_core_lanes(core); lane++)
        sum_columns(core, &runs, lane, output.y0);
    return true;
}

static bool advance(struct pxl_core *core)
{
    const struct pxl_rect output = core->output, reach = pxl_core_reach(core->pass->core, output);
    const int lanes = pxl_core_lanes(core);
    if (!pxl_ring_shape(&core->columns, lanes, reach.x0, reach.x1, PXL_GROUP_ROWS) ||
        !pxl_ring_shape(&core->scratch, 2 * PXL_GROUP_ROWS, reach.x0, reach.x1, 1) ||
        !pxl_ring_shape(&core->results, lanes, output.x0, output.x1, PXL_GROUP_ROWS))
        return false;
    for (int y = output.y0; y < output.y1; y += 4)
        if (!resample_down(core,
                           (struct pxl_rect){output.x0, y, output.x1, PXL_MIN(y + 4, output.y1)}))
            return false;

    float *in[(PXL_CORE_LANES + 1) * PXL_GROUP_ROWS], *out[COUNT(in)];
    for (ptrdiff_t i = 0; i <= lanes; i++) {
        const int lane = (int)PXL_MIN(i, lanes - 1);
        pxl_ring_rows(&core->columns, lane, reach.x0, output.y0, 1, PXL_GROUP_ROWS,
                      in + i * PXL_GROUP_ROWS);
        pxl_ring_rows(&core->results, lane, output.x0, output.y0, 1, PXL_GROUP_ROWS,
                      out + i * PXL_GROUP_ROWS);
    }
    const struct pxl_across job = {.runs = &core->pass->core->resample.x,
                                   .lanes = lanes,
                                   .in_x = reach.x0,
                                   .in_count = pxl_rect_width(reach),
                                   .out_x = output.x0,
                                   .out_count = pxl_rect_width(output),
                                   .scratch = core->scratch.data};
    core->workspace->kernels->across(out, (const float *const *)in, &job);
    return true;
}

const struct pxl_core_functions pxl_resample_core = {init, advance, pxl_core_give_results};
