#include "graph/region.h"

struct span {
    int low, high;
};

static struct pxl_rect joined(struct span x, struct span y)
{
    return pxl_rect_intersect((struct pxl_rect){x.low, y.low, x.high, y.high}, PXL_EVERYWHERE);
}

struct pxl_rect pxl_core_reach(const struct pxl_node *core, struct pxl_rect output)
{
    return pxl_rect_empty(output)
               ? output
               : pxl_rect_intersect(pxl_core_kind(core)->reach(core, output), PXL_EVERYWHERE);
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
    const struct pxl_core_kind *kind = pxl_core_kind(core);
    return pixels * pass->store.cost + kind->work(core, pass->load.output_count, pixels, columns) +
           (kind->gathers ? 0 : (double)pxl_rect_area(reach) * pass->load.cost);
}

double pxl_plan_work(const struct pxl_plan *plan, const struct pxl_rect *regions)
{
    double work = 0;
    for (int i = 0; i < plan->pass_count; i++)
        work += pxl_pass_work(&plan->passes[i], regions[i]);
    return work;
}
