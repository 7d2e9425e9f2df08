/* ImageMagick's own blend modes. Each takes the straight source and backdrop. */
#ifndef PXL_OPS_COMPOSE_OPERATORS_MATHS_H
#define PXL_OPS_COMPOSE_OPERATORS_MATHS_H

#include "ops/core/blend.maths.h"

struct blend_polynomial {
    float product, source, backdrop, constant_term;
};

PXL_STAGE_WITH(blend_polynomial, 2, 1, 3)
{
    out[0] = pxl_fma(pxl_fma(p->product, in[1], p->source), in[0],
                     pxl_fma(p->backdrop, in[1], p->constant_term));
}

PXL_STAGE(blend_divide, 2, 1, 10)
{
    const float ratio = in[0] / (pxl_abs(in[1]) > PXL_BLEND_SLACK ? in[1] : 1.0f);
    const float by_zero = pxl_abs(in[0]) > PXL_BLEND_SLACK ? 1.0f : 0.0f;
    out[0] = pxl_abs(in[1]) > PXL_BLEND_SLACK ? ratio : by_zero;
}

struct blend_modulus {
    float sign;
};

PXL_STAGE_WITH(blend_modulus, 2, 1, 5)
{
    const float sum = pxl_fma(p->sign, in[1], in[0]);
    out[0] = sum + (sum > 1.0f + PXL_BLEND_SLACK ? -1.0f : sum < -PXL_BLEND_SLACK ? 1.0f : 0.0f);
}

PXL_STAGE(blend_vivid_light, 2, 1, 20)
{
    const float twice = 2.0f * pxl_saturate(in[0]);
    const float burned = 1.0f - (1.0f - in[1]) / pxl_max(twice, PXL_BLEND_SLACK);
    const float dodged = in[1] / pxl_max(2.0f - twice, PXL_BLEND_SLACK);
    const bool extreme = pxl_abs(twice - 1.0f) > 1.0f - PXL_BLEND_SLACK;
    out[0] = extreme ? pxl_saturate(in[0]) : twice <= 1.0f ? burned : dodged;
}

PXL_STAGE(blend_pin_light, 2, 1, 4)
{
    out[0] = pxl_clamp(in[1], pxl_fma(2.0f, in[0], -1.0f), 2.0f * in[0]);
}

PXL_STAGE(blend_pegtop_light, 2, 1, 4)
{
    out[0] = in[1] * pxl_fma(in[1], pxl_fma(-2.0f, in[0], 1.0f), 2.0f * in[0]);
}

PXL_STAGE(blend_hard_mix, 2, 1, 3)
{
    out[0] = in[0] + in[1] < 1.0f - PXL_BLEND_SLACK ? 0.0f : 1.0f;
}

#endif
