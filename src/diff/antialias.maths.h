/* The windows here are 3x3, column by column, so tap k lies in column k / 3 and row k % 3. */
#ifndef PXL_DIFF_ANTIALIAS_MATHS_H
#define PXL_DIFF_ANTIALIAS_MATHS_H

#include "diff/code.maths.h"

enum { DIFF_TAPS = 9, DIFF_CENTRE = 4, DIFF_NEIGHBOURS = 8 };

PXL_INLINE int diff_tap(int neighbour)
{
    return neighbour < DIFF_CENTRE ? neighbour : neighbour + 1;
}

/* `v` or 0, by a mask. Given many related `?:`, a compiler works out every combination of them. */
PXL_INLINE float diff_if(bool condition, float v)
{
    return pxl_from_bits(pxl_bits(v) & (0u - (uint32_t)condition));
}

/* Sets each tap's entry to 1 if it lies inside the picture, and else to 0. Returns 1 in
 * the outermost rows and columns, and else 0. */
PXL_INLINE float diff_neighbours(float *inside, float x, float y, float last_x, float last_y)
{
    const float columns[3] = {diff_if(x > 0.0f, 1.0f), 1.0f, diff_if(x < last_x, 1.0f)};
    const float rows[3] = {diff_if(y > 0.0f, 1.0f), 1.0f, diff_if(y < last_y, 1.0f)};
    PXL_UNROLL
    for (int k = 0; k < DIFF_TAPS; k++)
        inside[k] = columns[k / 3] * rows[k % 3];
    return 1.0f - inside[0] * inside[DIFF_TAPS - 1];
}

/* An RGBA pixel; its colour as one 24-bit number, its alpha's code value, and its darkness. */
PXL_STAGE(diff_traits, 4, 3, 30)
{
    out[0] = pxl_fma(pxl_fma(diff_code(in[0], 255.0f), 256.0f, diff_code(in[1], 255.0f)), 256.0f,
                     diff_code(in[2], 255.0f));
    out[1] = diff_code(in[3], 255.0f);
    out[2] = diff_darkness(in);
}

struct diff_flat {
    float last_x, last_y;
};

/* Windows of colour and of alpha, and the position; whether enough neighbours equal the pixel. */
PXL_STAGE_WITH(diff_flat, 20, 1, 50)
{
    const float *colour = in, *alpha = in + DIFF_TAPS;
    float inside[DIFF_TAPS];
    float equal = diff_neighbours(inside, in[18], in[19], p->last_x, p->last_y);
    PXL_UNROLL
    for (int n = 0; n < DIFF_NEIGHBOURS; n++) {
        const int k = diff_tap(n);
        equal += diff_if(alpha[k] == alpha[DIFF_CENTRE],
                         diff_if(colour[k] == colour[DIFF_CENTRE], inside[k]));
    }
    out[0] = equal >= 3.0f ? 1.0f : 0.0f;
}

struct diff_slope {
    float last_x, last_y;
};

/* Windows of darkness, of alpha and of whether both pictures are flat, and the position; whether
 * the pixel lies on a slope that ends in a flat area. */
PXL_STAGE_WITH(diff_slope, 29, 1, 110)
{
    const float *darkness = in, *alpha = in + DIFF_TAPS, *flat = in + 18;
    float inside[DIFF_TAPS];
    float level = diff_neighbours(inside, in[27], in[28], p->last_x, p->last_y);
    float steps[DIFF_TAPS], lowest = 0.0f, highest = 0.0f;
    PXL_UNROLL
    for (int n = 0; n < DIFF_NEIGHBOURS; n++) {
        const int k = diff_tap(n);
        const float by_luma = darkness[k] - darkness[DIFF_CENTRE];
        const float by_alpha = alpha[DIFF_CENTRE] - alpha[k];
        steps[k] = pxl_fma(diff_if(by_luma == 0.0f, by_alpha), 127.5f, by_luma) * inside[k];
        level += diff_if(steps[k] == 0.0f, inside[k]);
        lowest = pxl_min(steps[k], lowest);
        highest = pxl_max(steps[k], highest);
    }
    /* Backwards, so that the first of equal neighbours decides. */
    float lowest_flat = 0.0f, highest_flat = 0.0f;
    PXL_UNROLL
    for (int n = DIFF_NEIGHBOURS - 1; n >= 0; n--) {
        const int k = diff_tap(n);
        lowest_flat += diff_if(steps[k] == lowest, flat[k] - lowest_flat);
        highest_flat += diff_if(steps[k] == highest, flat[k] - highest_flat);
    }
    const float ends_flat = pxl_max(lowest_flat, highest_flat);
    const float both_ways = diff_if(pxl_min(-lowest, highest) > 0.0f, ends_flat);
    out[0] = diff_if(level <= 2.0f, both_ways);
}

PXL_STAGE(diff_both, 2, 1, 1)
{
    out[0] = in[0] * in[1];
}

/* A candidate, and whether it is anti-aliased in each picture; whether it counts, or is excused. */
PXL_STAGE(diff_excuse, 3, 2, 3)
{
    out[1] = in[0] * pxl_max(in[1], in[2]);
    out[0] = in[0] - out[1];
}

#endif
