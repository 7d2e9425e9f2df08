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
            const float stress = pxl_fma(other + own[c], c == 0 ? 0.5f : -0.5f, c == 0 ? 4.0f : c == 1 ? 7.0f : 5.0f);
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

struct to_code16 {
    int keeps_fractions; /* of integers that are finer than 16 bits */
};

PXL_STAGE_WITH(to_code16, 1, 1, 2)
{
    const float code = in[0] * 65535.0f, whole = pxl_rint(code);
    out[0] = p->keeps_fractions ? code : whole;
}

PXL_STAGE(from_code16, 1, 1, 1)
{
    out[0] = in[0] * (1.0f / 65535.0f);
}

/* One 8-bit code value, in 16-bit ones. */
#define PXL_HULL_UNIT 257.0f

struct hull {
    float sign;
};

/* The two passes of one hull of Crimmins's filter. Lowering pixels is raising their negatives. */

PXL_INLINE float pxl_hull_first(float here, float ahead)
{
    const float raised = here + PXL_HULL_UNIT;
    return ahead - here >= 2.0f * PXL_HULL_UNIT ? raised : here;
}

PXL_INLINE float pxl_hull_second(float behind, float here, float ahead)
{
    const bool in_a_dip = (behind - here >= 2.0f * PXL_HULL_UNIT) & (ahead > here);
    const float raised = here + PXL_HULL_UNIT;
    return in_a_dip ? raised : here;
}

/* Both passes, on four pixels in a line, of which the second is this one. `after_behind` is what
 * the first pass sees ahead of the first pixel. */
PXL_INLINE float pxl_hull(const float *line, float after_behind, float sign)
{
    return sign * pxl_hull_second(pxl_hull_first(sign * line[0], sign * after_behind),
                                  pxl_hull_first(sign * line[1], sign * line[2]),
                                  pxl_hull_first(sign * line[2], sign * line[3]));
}

PXL_STAGE_WITH(hull, 4, 1, 20)
{
    out[0] = pxl_hull(in, in[1], p->sign);
}

struct diagonal_hull {
    float sign, first_x, first_y; /* the column and row with nothing behind them */
};

/* The line, the pixels ahead in x alone and in y alone, x and y. Behind a pixel on the edge is its
 * neighbour along the edge, whose own diagonal misses this pixel. In a corner nothing can move. */
PXL_STAGE_WITH(diagonal_hull, 8, 1, 24)
{
    const float off_the_side = in[6] == p->first_x ? in[4] : in[1];
    out[0] = pxl_hull(in, in[7] == p->first_y ? in[5] : off_the_side, p->sign);
}

#endif
