#include "graph/core_kind.h"

#include <math.h>

#include "graph/median.h"

/* A pixel from a computed position, in the time of so many arithmetic operations. */
enum { SAMPLE_COST = 80 };

static struct pxl_rect separable_reach(const struct pxl_node *core, struct pxl_rect r)
{
    const struct pxl_axis *x = &core->separable.x, *y = &core->separable.y;
    return (struct pxl_rect){r.x0 + x->first, r.y0 + y->first,
                             r.x1 + x->first + (x->taps - 1) * x->step,
                             r.y1 + y->first + (y->taps - 1) * y->step};
}

static double separable_work(const struct pxl_node *core, int lanes, double pixels, double columns)
{
    return lanes * (columns * core->separable.y.taps + pixels * core->separable.x.taps);
}

static void describe_separable(const struct pxl_node *core, struct pxl_text *text)
{
    pxl_text_printf(text, "%dx%d", core->separable.x.taps, core->separable.y.taps);
}

static struct pxl_rect resample_reach(const struct pxl_node *core, struct pxl_rect r)
{
    const struct pxl_runs *x = &core->resample.x, *y = &core->resample.y;
    return (struct pxl_rect){x->starts[pxl_run_index(x, r.x0)], y->starts[pxl_run_index(y, r.y0)],
                             x->starts[pxl_run_index(x, r.x1 - 1)] + x->taps,
                             y->starts[pxl_run_index(y, r.y1 - 1)] + y->taps};
}

static double resample_work(const struct pxl_node *core, int lanes, double pixels, double columns)
{
    return lanes * (columns * core->resample.y.taps + pixels * core->resample.x.taps);
}

static void describe_resample(const struct pxl_node *core, struct pxl_text *text)
{
    pxl_text_printf(text, "%dx%d", core->resample.x.taps, core->resample.y.taps);
}

static struct pxl_scale resample_scale(const struct pxl_node *core)
{
    const struct pxl_runs *x = &core->resample.x, *y = &core->resample.y;
    return (struct pxl_scale){(x->starts[x->length - 1] - x->starts[0] + 1.0) / x->length,
                              (y->starts[y->length - 1] - y->starts[0] + 1.0) / y->length};
}

static struct pxl_rect stencil_reach(const struct pxl_node *core, struct pxl_rect r)
{
    const struct pxl_rect taps = core->stencil.extent;
    return (struct pxl_rect){r.x0 + taps.x0, r.y0 + taps.y0, r.x1 + taps.x1 - 1,
                             r.y1 + taps.y1 - 1};
}

static double stencil_work(const struct pxl_node *core, int lanes, double pixels, double columns)
{
    (void)columns;
    return lanes * pixels * core->stencil.tap_count;
}

static void describe_stencil(const struct pxl_node *core, struct pxl_text *text)
{
    pxl_text_printf(text, "%d", core->stencil.tap_count);
}

static double median_work(const struct pxl_node *core, int lanes, double pixels, double columns)
{
    (void)columns;
    return lanes * pixels * pxl_median_stage(core->stencil.tap_count)->cost;
}

static void describe_median(const struct pxl_node *core, struct pxl_text *text)
{
    pxl_text_printf(text, "median %d", core->stencil.tap_count);
}

/* The range of by_x * x + by_y * y + offset over `r`, widened by `margin`. */
static void affine_reach(struct pxl_rect r, double by_x, double by_y, double offset, int margin,
                         int *begin, int *end)
{
    const double left = by_x * r.x0, right = by_x * (r.x1 - 1);
    const double top = by_y * r.y0, bottom = by_y * (r.y1 - 1);
    const double low = floor(PXL_MIN(left, right) + PXL_MIN(top, bottom) + offset) - margin;
    const double high = ceil(PXL_MAX(left, right) + PXL_MAX(top, bottom) + offset) + margin + 1;
    *begin = (int)PXL_CLAMP(low, -PXL_FAR, PXL_FAR - 1);
    *end = (int)PXL_CLAMP(high, 1 - PXL_FAR, PXL_FAR);
}

static struct pxl_rect gather_reach(const struct pxl_node *core, struct pxl_rect r)
{
    const struct pxl_gather *g = &core->gather;
    struct pxl_rect reach;
    affine_reach(r, g->xx, g->xy, g->x0, g->margin, &reach.x0, &reach.x1);
    affine_reach(r, g->yx, g->yy, g->y0, g->margin, &reach.y0, &reach.y1);
    return reach;
}

static double gather_work(const struct pxl_node *core, int lanes, double pixels, double columns)
{
    (void)lanes, (void)columns;
    const struct pxl_gather *g = &core->gather;
    return pixels * g->samples * (g->map.stage->cost + SAMPLE_COST * g->side);
}

static void describe_gather(const struct pxl_node *core, struct pxl_text *text)
{
    pxl_text_printf(text, "%s %d", core->gather.map.stage->name,
                    core->gather.samples * core->gather.side * core->gather.side);
}

const struct pxl_core_kind *pxl_core_kind(const struct pxl_node *core)
{
    static const struct pxl_core_kind kinds[] = {
        [PXL_NODE_SEPARABLE] = {PXL_PRIMITIVE_SEPARABLE, separable_reach, separable_work,
                                describe_separable},
        [PXL_NODE_RESAMPLE] = {PXL_PRIMITIVE_RESAMPLE, resample_reach, resample_work,
                               describe_resample, resample_scale},
        [PXL_NODE_STENCIL] = {PXL_PRIMITIVE_STENCIL, stencil_reach, stencil_work, describe_stencil},
        [PXL_NODE_WINDOW] = {PXL_PRIMITIVE_STENCIL, stencil_reach, stencil_work, describe_stencil},
        [PXL_NODE_MEDIAN] = {PXL_PRIMITIVE_STENCIL, stencil_reach, median_work, describe_median},
        [PXL_NODE_GATHER] = {PXL_PRIMITIVE_GATHER, gather_reach, gather_work, describe_gather,
                             .gathers = true},
    };
    return &kinds[core->kind];
}
