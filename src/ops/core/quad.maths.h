#ifndef PXL_OPS_CORE_QUAD_MATHS_H
#define PXL_OPS_CORE_QUAD_MATHS_H

#include "graph/stage.maths.h"

PXL_STAGE(quad_multiply_add, 3, 1, 1)
{
    out[0] = pxl_fma(in[0], in[1], in[2]);
}

PXL_STAGE(quad_mix, 3, 1, 2)
{
    out[0] = pxl_mix(in[0], in[1], in[2]);
}

/* A tenth of a 16-bit code value is put down to rounding. */
PXL_STAGE(quad_where_above, 4, 1, 3)
{
    out[0] = in[0] - in[1] > 1.5e-6f ? in[2] : in[3];
}

#endif
