#include "graph/region.h"

/* A pixel from a computed position, in the time of so many arithmetic operations. */
enum { SAMPLE_COST = 80 };

struct span {
    int low, high;
};

static struct pxl_rect joined(struct span x, struct span y)
{
    return pxl_rect_intersect((struct pxl_rect){x.low, y.low, x.high, y.high}, PXL_EVERYWHERE);
}

static struct span axis_reach(const struct pxl_axis *axis, int low, int high)
{
    return (struct span){low + axis->first, high + axis->first + (axis->taps - 1) * axis->step};
}

static struct span runs_reach(const struct pxl_runs *runs, int low, int high)
{
    return (struct span){runs->starts[pxl_run_index(runs, low)],
                         runs->starts[pxl_run_index(runs, high - 1)] + runs->taps};
}

/* The range of by_x * x + by_y * y + offset over `r`, widened by `margin`. */
static struct span affine_reach(struct pxl_rect r, int64_t by_x, int64_t by_y, int offset,
                                int margin)
{
    const int64_t left = by_x * r.x0, right = by_x * (r.x1 - 1);
    const int64_t top = by_y * r.y0, bottom = by_y * (r.y1 - 1);
    const int64_t low = PXL_MIN(left, right) + PXL_MIN(top, bottom) + offset - margin;
    const int64_t high = PXL_MAX(left, right) + PXL_MAX(top, bottom) + offset + margin + 1;
    return (struct span){(int)PXL_CLAMP(low, -PXL_FAR, PXL_FAR - 1),
                         (int)PXL_CLAMP(high, 1 - PXL_FAR, PXL_FAR)};
}

struct pxl_rect pxl_core_reach(const struct pxl_node *core, struct pxl_rect output)
{
    if (pxl_rect_empty(output))
        return output;
    switch (core->kind) {
    case PXL_NODE_SEPARABLE:
        return joined(axis_reach(&core->separable.x, output.x0, output.x1),
                      axis_reach(&core->separable.y, output.y0, output.y1));
    case PXL_NODE_RESAMPLE:
        return joined(runs_reach(&core->resample.x, output.x0, output.x1),
                      runs_reach(&core->resample.y, output.y0, output.y1));
    case PXL_NODE_STENCIL: {
        const struct pxl_rect extent = core->stencil.extent;
        return joined((struct span){output.x0 + extent.x0, output.x1 + extent.x1 - 1},
                      (struct span){output.y0 + extent.y0, output.y1 + extent.y1 - 1});
    }
    default: {
        const struct pxl_gather *g = &core->gather;
        return joined(affine_reach(output, g->xx, g->xy, g->x0, g->margin),
                      affine_reach(output, g->yx, g->yy, g->y0, g->margin));
    }
    }
}

static struct span edge_region(enum pxl_edge edge, struct span reach, int low, int high)
{
    if (edge == PXL_EDGE_OPEN)
        return reach;
    struct span read = reach;
    if (edge != PXL_EDGE_CLAMP) {
        read.high = PXL_MAX(read.high, 2 * low - reach.low + 1);
        read.low = PXL_MIN(read.low, 2 * high - reach.high - 1);
    }
    return (struct span){PXL_CLAMP(read.low, low, high - 1), PXL_CLAMP(read.high, low + 1, high)};
}

struct pxl_rect pxl_border_region(struct pxl_border border, struct pxl_rect reach)
{
    if (pxl_rect_empty(reach))
        return reach;
    const struct pxl_rect domain = border.domain;
    return joined(edge_region(border.x, (struct span){reach.x0, reach.x1}, domain.x0, domain.x1),
                  edge_region(border.y, (struct span){reach.y0, reach.y1}, domain.y0, domain.y1));
}

static void program_regions(const struct pxl_program *program, struct pxl_rect area,
                            struct pxl_rect *regions)
{
    for (int i = 0; i < program->length; i++) {
        const struct pxl_instruction *load = &program->code[i];
        if (load->opcode != PXL_DO_LOAD)
            continue;
        const struct pxl_view *view = &load->view;
        const struct pxl_rect read =
            pxl_rect_shift(pxl_rect_intersect(area, view->clip), view->dx, view->dy);
        regions[load->buffer] = pxl_rect_union(regions[load->buffer], read);
    }
}

void pxl_pass_regions(const struct pxl_pass *pass, struct pxl_rect output, struct pxl_rect *regions)
{
    program_regions(&pass->store, output, regions);
    if (pass->core)
        program_regions(&pass->load, pxl_core_region(pass->core, pxl_core_output(pass, output)),
                        regions);
}

void pxl_plan_regions(const struct pxl_plan *plan, struct pxl_rect area, struct pxl_rect *regions)
{
    memset(regions, 0, (size_t)plan->buffer_count * sizeof *regions);
    regions[plan->pass_count - 1] = area;
    for (int i = plan->pass_count - 1; i >= 0; i--)
        pxl_pass_regions(&plan->passes[i], regions[i], regions);
}

double pxl_pass_work(const struct pxl_pass *pass, struct pxl_rect output)
{
    const double pixels = (double)pxl_rect_area(output);
    const struct pxl_node *core = pass->core;
    if (!core || pixels == 0)
        return pixels * pass->store.cost;

    const struct pxl_rect reach = pxl_core_reach(core, pxl_core_output(pass, output));
    const double columns = (double)pxl_rect_width(reach) * pxl_rect_height(output);
    const int lanes = pass->load.output_count;
    double work = pixels * pass->store.cost;
    if (core->kind == PXL_NODE_GATHER)
        return work + pixels * core->gather.samples * (core->gather.map.stage->cost + SAMPLE_COST);
    if (core->kind == PXL_NODE_SEPARABLE)
        work += lanes * (columns * core->separable.y.taps + pixels * core->separable.x.taps);
    else if (core->kind == PXL_NODE_RESAMPLE)
        work += lanes * (columns * core->resample.y.taps + pixels * core->resample.x.taps);
    else
        work += lanes * pixels * core->stencil.tap_count;
    return work + (double)pxl_rect_area(reach) * pass->load.cost;
}

double pxl_plan_work(const struct pxl_plan *plan, const struct pxl_rect *regions)
{
    double work = 0;
    for (int i = 0; i < plan->pass_count; i++)
        work += pxl_pass_work(&plan->passes[i], regions[i]);
    return work;
}
