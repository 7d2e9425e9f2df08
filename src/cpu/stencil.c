/* The stencil primitive: a weighted sum, a median, or a window, which only points a stage at its
 * taps. */
#include "cpu/core.h"
#include "graph/median.h"

int pxl_core_sum_dense(struct pxl_core *core, const struct pxl_ring *to, int lane,
                       struct pxl_rect area, struct pxl_rect extent, const float *weights)
{
    const int height = pxl_rect_height(extent);
    int y = area.y0;
    for (; y + 4 <= area.y1; y += 4) {
        float *out[4];
        pxl_ring_rows(to, lane, area.x0, y, 1, 4, out);
        const float *const *rows =
            pxl_core_rows(core, lane, area.x0 + extent.x0, y + extent.y0, 1, height + 3);
        core->workspace->kernels->dense(out, rows, weights, pxl_rect_width(extent), height,
                                        pxl_rect_width(area), &core->workspace->ahead);
    }
    return y;
}

static void list_taps(const struct pxl_core *core, int lane, int x, int y, const float **taps)
{
    const struct pxl_stencil stencil = core->pass->core->stencil;
    const struct pxl_ring ring = *core->inputs;
    for (int i = 0; i < stencil.tap_count; i++)
        taps[i] = pxl_ring_at(&ring, lane, x + stencil.taps[i].dx, y + stencil.taps[i].dy);
}

static bool init_sum(struct pxl_core *core)
{
    const struct pxl_stencil *stencil = &core->pass->core->stencil;
    core->weights = PXL_NEW(&core->workspace->arena, float, stencil->tap_count);
    for (int i = 0; core->weights && i < stencil->tap_count; i++)
        core->weights[i] = stencil->taps[i].weight;
    return core->weights && pxl_core_init_inputs(core, stencil->tap_count + 3);
}

static bool advance_sum(struct pxl_core *core)
{
    const struct pxl_stencil *stencil = &core->pass->core->stencil;
    const struct pxl_rect output = core->output;
    if (!pxl_core_load(core, output) ||
        !pxl_ring_shape(&core->results, pxl_core_lanes(core), output.x0, output.x1, PXL_GROUP_ROWS))
        return false;
    for (int lane = 0; lane < pxl_core_lanes(core); lane++) {
        int y = output.y0;
        if (stencil->dense)
            y = pxl_core_sum_dense(core, &core->results, lane, output, stencil->extent,
                                   core->weights);
        for (; y < output.y1; y++) {
            list_taps(core, lane, output.x0, y, (const float **)core->rows);
            core->workspace->kernels->fold(pxl_ring_at(&core->results, lane, output.x0, y),
                                           (const float *const *)core->rows, core->weights,
                                           stencil->tap_count, PXL_FOLD_SUM, pxl_rect_width(output),
                                           &core->workspace->ahead);
        }
    }
    return true;
}

const struct pxl_core_functions pxl_stencil_core = {init_sum, advance_sum, pxl_core_give_results};

static bool init_window(struct pxl_core *core)
{
    return pxl_core_init_inputs(core, core->pass->core->stencil.tap_count);
}

static bool advance_window(struct pxl_core *core)
{
    return pxl_core_load(core, core->output);
}

static void give_window(struct pxl_core *core, const float *const *controls, const float **out,
                        int x, int y, int count)
{
    (void)controls, (void)count;
    const int taps = core->pass->core->stencil.tap_count, total = taps * pxl_core_lanes(core);
    const ptrdiff_t lane_size = core->inputs->rows * core->inputs->pitch;
    list_taps(core, 0, x, y, out);
    for (int i = taps; i < total; i++)
        out[i] = out[i - taps] + lane_size;
}

const struct pxl_core_functions pxl_window_core = {init_window, advance_window, give_window};

/* The taps' rows are followed by the padding's, which never change. */
static bool init_median(struct pxl_core *core)
{
    const int taps = core->pass->core->stencil.tap_count, all = pxl_median_stage(taps)->inputs;
    if (!pxl_core_init_inputs(core, all) || !pxl_ring_shape(&core->scratch, 2, 0, PXL_BLOCK, 1) ||
        !pxl_ring_shape(&core->results, pxl_core_lanes(core), 0, PXL_BLOCK, 1))
        return false;
    for (int k = taps; k < all; k++) {
        core->rows[k] = pxl_ring_at(&core->scratch, (k - taps) % 2, 0, 0);
        for (int i = 0; i < PXL_BLOCK; i++)
            core->rows[k][i] = pxl_median_padding(k - taps);
    }
    return true;
}

static void give_median(struct pxl_core *core, const float *const *controls, const float **out,
                        int x, int y, int count)
{
    (void)controls;
    const struct pxl_stage *stage = pxl_median_stage(core->pass->core->stencil.tap_count);
    for (int lane = 0; lane < core->results.lanes; lane++) {
        float *to = pxl_ring_at(&core->results, lane, 0, 0);
        list_taps(core, lane, x, y, (const float **)core->rows);
        stage->loops[core->workspace->isa]((const float *const *)core->rows, &to, NULL, NULL,
                                           pxl_round_up(count, PXL_PADDING));
        out[lane] = to;
    }
}

const struct pxl_core_functions pxl_median_core = {init_median, advance_window, give_median};
