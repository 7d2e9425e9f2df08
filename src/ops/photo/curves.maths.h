#ifndef PXL_OPS_PHOTO_CURVES_MATHS_H
#define PXL_OPS_PHOTO_CURVES_MATHS_H

#include "graph/stage.maths.h"

/* A logistic curve, which is `least` at 0 and `least + range` at 1. */
struct sigmoid {
    float contrast, middle, least, range;
};

PXL_STAGE_WITH(sigmoid, 1, 1, 28)
{
    const float logistic = 1.0f / (1.0f + pxl_exp(p->contrast * (p->middle - in[0])));
    out[0] = (logistic - p->least) * (1.0f / p->range);
}

/* The same curve. It falls short of 1 by `lack` at 1, which is kept apart for its precision. */
struct inverse_sigmoid {
    float per_contrast, middle, least, range, lack;
};

PXL_STAGE_WITH(inverse_sigmoid, 1, 1, 38)
{
    const float logistic = pxl_max(pxl_fma(in[0], p->range, p->least), 1e-12f);
    const float rest = pxl_max(pxl_fma(1.0f - in[0], p->range, p->lack), 1e-12f);
    out[0] = pxl_fma(pxl_ln(logistic / rest), p->per_contrast, p->middle);
}

/* A value, and what to add to it in the mid-tones. */
PXL_STAGE(tint_midtones, 2, 1, 3)
{
    out[0] = pxl_fma(4.0f * in[0] * (1.0f - in[0]), in[1], in[0]);
}

#endif
