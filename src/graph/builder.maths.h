#ifndef PXL_GRAPH_BUILDER_MATHS_H
#define PXL_GRAPH_BUILDER_MATHS_H

#include "graph/stage.maths.h"

/* This leaves room to add up many values, each with a weight. */
#define PXL_LARGEST 1e30f

PXL_STAGE(finite, 1, 1, 4)
{
    const float limited = pxl_clamp(in[0], -PXL_LARGEST, PXL_LARGEST);
    out[0] = pxl_abs(in[0]) > 1e-30f ? limited : 0.0f;
}

#endif
