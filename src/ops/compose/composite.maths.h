#ifndef PXL_OPS_COMPOSE_COMPOSITE_MATHS_H
#define PXL_OPS_COMPOSE_COMPOSITE_MATHS_H

#include "graph/stage.maths.h"

/* A value, and a mask that is 0 where it stays as it is. */
PXL_STAGE(saturate_masked, 2, 1, 3)
{
    const float limited = pxl_saturate(in[0]);
    out[0] = in[1] != 0.0f ? limited : in[0];
}

#endif
