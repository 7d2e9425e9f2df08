/* What statistics are tallied from. */
#ifndef PXL_OPS_PHOTO_STATISTICS_MATHS_H
#define PXL_OPS_PHOTO_STATISTICS_MATHS_H

#include "graph/stage.maths.h"

struct stored_code {
    float full;
};

PXL_STAGE_WITH(stored_code, 1, 1, 4)
{
    out[0] = (float)(int)(pxl_quantize(in[0], p->full) & 0xffff);
}

#endif
