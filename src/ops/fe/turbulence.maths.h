#ifndef PXL_OPS_FE_TURBULENCE_MATHS_H
#define PXL_OPS_FE_TURBULENCE_MATHS_H

#include "graph/stage.maths.h"

/* Look-ups are most of the cost of noise, so an octave makes six and not fourteen. Its table has
 * the shuffled lattice, as integers in the low bits of floats, and then the gradients in that
 * order, twice over. A gradient is two 16-bit numbers in the bits of one float, each of them
 * FE_GRADIENT_ZERO + FE_GRADIENT_ONE * component, which keeps that float normal. */
enum {
    FE_LATTICE = 256,
    FE_NOISE_TABLE = 3 * FE_LATTICE,
    FE_GRADIENT_ZERO = 0x4000,
    FE_GRADIENT_ONE = 16000
};

/* The lattice points from `wrap` on stand for those `period` earlier. */
struct fe_noise_axis {
    float frequency, wrap, period;
};

struct fe_lattice_span {
    int before, after;
    float fraction;
};

PXL_INLINE int fe_lattice_point(ARGUMENT_SPACE struct fe_noise_axis *axis, float point)
{
    return (int)(point >= axis->wrap ? point - axis->period : point) & (FE_LATTICE - 1);
}

PXL_INLINE struct fe_lattice_span fe_span_at(ARGUMENT_SPACE struct fe_noise_axis *axis,
                                             float position)
{
    const float t = pxl_clamp(position * axis->frequency, -1e9f, 1e9f);
    const float point = pxl_floor(t);
    struct fe_lattice_span span;
    span.before = fe_lattice_point(axis, point);
    span.after = fe_lattice_point(axis, point + 1.0f);
    span.fraction = t - point;
    return span;
}

PXL_INLINE float fe_slope(float gradient, float dx, float dy)
{
    const uint32_t bits = pxl_bits(gradient);
    const float x = (float)((int)(bits >> 16) - FE_GRADIENT_ZERO);
    const float y = (float)((int)(bits & 0xffffu) - FE_GRADIENT_ZERO);
    return pxl_fma(x, dx, y * dy);
}

PXL_INLINE float fe_s_curve(float t)
{
    return t * t * pxl_fma(-2.0f, t, 3.0f);
}

struct fe_octave {
    struct fe_noise_axis x, y;
    float weight;
    uint32_t kept_bits; /* all of them, or all but the sign */
};

/* x, y, and the sum of the octaves so far. */
PXL_STAGE_WITH(fe_octave, 3, 1, 110)
{
    const struct fe_lattice_span x = fe_span_at(&p->x, in[0]), y = fe_span_at(&p->y, in[1]);
    const int left = (int)(pxl_bits(table[x.before]) & 0xffffu);
    const int right = (int)(pxl_bits(table[x.after]) & 0xffffu);
    const float dx = x.fraction, dy = y.fraction, across = fe_s_curve(dx);
    const float top = pxl_mix(fe_slope(table[left + y.before], dx, dy),
                              fe_slope(table[right + y.before], dx - 1.0f, dy), across);
    const float bottom = pxl_mix(fe_slope(table[left + y.after], dx, dy - 1.0f),
                                 fe_slope(table[right + y.after], dx - 1.0f, dy - 1.0f), across);
    const float noise = pxl_mix(top, bottom, fe_s_curve(dy));
    out[0] = pxl_fma(pxl_from_bits(pxl_bits(noise) & p->kept_bits), p->weight, in[2]);
}

#endif
