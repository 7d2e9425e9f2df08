/* Passes that an executor may run once on every value of a byte, and then look up. */
#ifndef PXL_GRAPH_CURVES_H
#define PXL_GRAPH_CURVES_H

#include "graph/plan.h"

/* The pass's one load, if each sample of `area` depends on nothing but the byte of it that it
 * replaces, and is dear to compute. Else NULL. */
const struct pxl_instruction *pxl_curves_load(const struct pxl_plan *plan, int pass,
                                              struct pxl_rect area);

#endif
