#ifndef PXL_GRAPH_MEDIAN_STAGES_MATHS_H
#define PXL_GRAPH_MEDIAN_STAGES_MATHS_H

#include "graph/median.maths.h"

PXL_DEFINE_MEDIAN(pxl_median_of_floats, float, pxl_min, pxl_max)

/* Adding zero makes either zero positive, so it does not matter which a comparison takes. */
#define PXL_MEDIAN_STAGE(name, side)                           \
    PXL_STAGE(name, (side) * (side), 1, PXL_MEDIAN_COST(side)) \
    {                                                          \
        float values[(side) * (side)];                         \
        PXL_UNROLL                                             \
        for (int k = 0; k < (side) * (side); k++)              \
            values[k] = in[k];                                 \
        out[0] = pxl_median_of_floats(values, side) + 0.0f;    \
    }

PXL_MEDIAN_STAGE(median_of_9, 3)
PXL_MEDIAN_STAGE(median_of_25, 5)
PXL_MEDIAN_STAGE(median_of_49, 7)

#endif
