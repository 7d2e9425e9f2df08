/* Regions: the input that a rectangle of output needs. Tiles, bands, launches and streaming all
 * come from here. */
#ifndef PXL_GRAPH_REGION_H
#define PXL_GRAPH_REGION_H

#include "graph/plan.h"

/* The positions that a core's taps touch, some of which may lie beyond its border. */
struct pxl_rect pxl_core_reach(const struct pxl_node *core, struct pxl_rect output);

/* The pixels that those positions read. */
struct pxl_rect pxl_border_region(struct pxl_border border, struct pxl_rect reach);

static inline struct pxl_rect pxl_core_region(const struct pxl_node *core, struct pxl_rect output)
{
    return pxl_border_region(core->border, pxl_core_reach(core, output));
}

/* What a pass's core must give, in its own coordinates, for `output` of the pass. */
static inline struct pxl_rect pxl_core_output(const struct pxl_pass *pass, struct pxl_rect output)
{
    return pxl_rect_shift(output, pass->core_dx, pass->core_dy);
}

/* Grows each buffer's entry in `regions` by what `pass` reads of it for `output`. */
void pxl_pass_regions(const struct pxl_pass *pass, struct pxl_rect output,
                      struct pxl_rect *regions);

/* Sets each buffer's entry in `regions` to what `area` of the plan's result needs. */
void pxl_plan_regions(const struct pxl_plan *plan, struct pxl_rect area, struct pxl_rect *regions);

/* Roughly the arithmetic operations that `output` of a pass takes. */
double pxl_pass_work(const struct pxl_pass *pass, struct pxl_rect output);

/* The same for every pass, given the buffers' regions. */
double pxl_plan_work(const struct pxl_plan *plan, const struct pxl_rect *regions);

#endif
