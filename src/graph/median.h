/* Medians of floats. */
#ifndef PXL_GRAPH_MEDIAN_H
#define PXL_GRAPH_MEDIAN_H

#include "graph/median.maths.h"

/* The stage for `count` values, whose other inputs are pxl_median_padding(). */
const struct pxl_stage *pxl_median_stage(int count);

#endif
