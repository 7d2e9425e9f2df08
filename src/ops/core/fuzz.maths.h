#ifndef PXL_OPS_CORE_FUZZ_MATHS_H
#define PXL_OPS_CORE_FUZZ_MATHS_H

#include "graph/stage.maths.h"

struct fuzzy_match {
    float red, green, blue, alpha;
    float limit; /* of the squared distance */
};

PXL_STAGE_WITH(fuzzy_match, 4, 1, 12)
{
    const float red = in[0] - p->red, green = in[1] - p->green, blue = in[2] - p->blue;
    const float alpha = in[3] - p->alpha;
    const float color = pxl_fma(red, red, pxl_fma(green, green, blue * blue)) * (1.0f / 3.0f);
    out[0] = pxl_fma(color, in[3] * p->alpha, alpha * alpha) <= p->limit ? 1.0f : 0.0f;
}

#endif
