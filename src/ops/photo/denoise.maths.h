#ifndef PXL_OPS_PHOTO_DENOISE_MATHS_H
#define PXL_OPS_PHOTO_DENOISE_MATHS_H

#include "graph/stage.maths.h"

struct shrink_detail {
    float limit, share;
};

/* The result so far, and the picture before and after one more level of smoothing. The details and
 * the last level add up to the picture, so it is enough to take away what each detail loses. */
PXL_STAGE_WITH(shrink_detail, 3, 1, 4)
{
    out[0] = pxl_fma(-p->share, pxl_clamp(in[1] - in[2], -p->limit, p->limit), in[0]);
}

struct add_similar {
    float weights[5];
};

/* Five pixels of a row, channel after channel; this pixel; and four weighted sums with their total
 * weight, to which it adds those of the five that are like this pixel. */
PXL_STAGE_WITH(add_similar, 29, 5, 150)
{
    const float *own = in + 20;
    PXL_UNROLL
    for (int c = 0; c < 5; c++)
        out[c] = in[24 + c];
    PXL_UNROLL
    for (int k = 0; k < 5; k++) {
        float distance = 0.0f;
        PXL_UNROLL
        for (int c = 0; c < 4; c++) {
            const float other = in[5 * c + k], apart = other - own[c];
            const float stress = pxl_fma(other + own[c], c == 0 ? 0.5f : -0.5f,
                                         c == 0   ? 4.0f
                                         : c == 1 ? 7.0f
                                                  : 5.0f);
            distance = pxl_fma(stress * apart, apart, distance);
        }
        const float weight = distance < 0.069f ? p->weights[k] : 0.0f;
        PXL_UNROLL
        for (int c = 0; c < 4; c++)
            out[c] = pxl_fma(weight, in[5 * c + k], out[c]);
        out[4] += weight;
    }
}

PXL_STAGE(mean_of_similar, 2, 1, 7)
{
    out[0] = in[0] / pxl_max(in[1], 1.0f);
}

#endif
