/* The windows here are 3x3, column by column, so tap k lies in column k / 3 and row k % 3. */
#ifndef PXL_DIFF_ANTIALIAS_MATHS_H
#define PXL_DIFF_ANTIALIAS_MATHS_H

#include "diff/code.maths.h"

enum { DIFF_TAPS = 9, DIFF_CENTRE = 4 };

/* Sets each tap's entry to 1 if it is a neighbour inside the picture, and else to 0. Returns 1 in
 * the outermost rows and columns, and else 0. */
PXL_INLINE float diff_neighbours(float *inside, float x, float y, float last_x, float last_y)
{
    const float columns[3] = {x > 0.0f ? 1.0f : 0.0f, 1.0f, x < last_x ? 1.0f : 0.0f};
    const float rows[3] = {y > 0.0f ? 1.0f : 0.0f, 1.0f, y < last_y ? 1.0f : 0.0f};
    PXL_UNROLL
    for (int k = 0; k < DIFF_TAPS; k++)
        inside[k] = k == DIFF_CENTRE ? 0.0f : columns[k / 3] * rows[k % 3];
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
    for (int k = 0; k < DIFF_TAPS; k++) {
        const float if_colour = colour[k] == colour[DIFF_CENTRE] ? inside[k] : 0.0f;
        equal += alpha[k] == alpha[DIFF_CENTRE] ? if_colour : 0.0f;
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
    float lowest = 0.0f, highest = 0.0f, lowest_flat = 0.0f, highest_flat = 0.0f;
    PXL_UNROLL
    for (int k = 0; k < DIFF_TAPS; k++) {
        const float by_luma = darkness[k] - darkness[DIFF_CENTRE];
        const float by_alpha = 127.5f * (alpha[DIFF_CENTRE] - alpha[k]);
        const float step = (by_luma == 0.0f ? by_alpha : by_luma) * inside[k];
        const float is_flat = flat[k];
        level += step == 0.0f ? inside[k] : 0.0f;
        lowest_flat = step < lowest ? is_flat : lowest_flat;
        highest_flat = step > highest ? is_flat : highest_flat;
        lowest = pxl_min(step, lowest);
        highest = pxl_max(step, highest);
    }
    const float ends_flat = pxl_max(lowest_flat, highest_flat);
    const float both_ways = pxl_min(-lowest, highest) > 0.0f ? ends_flat : 0.0f;
    out[0] = level <= 2.0f ? both_ways : 0.0f;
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
