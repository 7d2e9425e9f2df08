/* The formulas of W3C's Compositing and Blending Level 1. Most stages work on one channel, so that
 * grey is computed once and an opaque picture's alpha not at all. */
#ifndef PXL_OPS_CORE_BLEND_MATHS_H
#define PXL_OPS_CORE_BLEND_MATHS_H

#include "graph/stage.maths.h"

/* Dividing by alpha leaves white and grey this far from exact, which must not tip a formula over
 * one of its steps. */
#define PXL_BLEND_SLACK 1e-6f

/* Premultiplied: the source, the backdrop, and the source's alpha. */
PXL_STAGE(source_over, 3, 1, 2)
{
    out[0] = pxl_fma(in[1], 1.0f - in[2], in[0]);
}

/* Each picture's factor is linear in the other's alpha. */
struct porter_duff {
    float source, source_by_alpha, backdrop, backdrop_by_alpha, most;
};

/* Premultiplied: the source, the backdrop, and their two alphas. */
PXL_STAGE_WITH(porter_duff, 4, 1, 5)
{
    const float source = pxl_fma(p->source_by_alpha, in[3], p->source);
    const float backdrop = pxl_fma(p->backdrop_by_alpha, in[2], p->backdrop);
    out[0] = pxl_min(p->most, pxl_fma(in[1], backdrop, in[0] * source)); /* NaN stays */
}

/* Straight: the source, the blend mode's result, and the backdrop's alpha. */
PXL_STAGE(blend_by_alpha, 3, 1, 2)
{
    out[0] = pxl_mix(in[0], in[1], in[2]);
}

/* The separable modes take the straight source and backdrop. The first six are arithmetic, and make
 * sense for any numbers; the rest limit theirs to 0..1. */

PXL_STAGE(blend_limit, 1, 1, 2)
{
    out[0] = pxl_saturate(in[0]);
}

PXL_STAGE(blend_multiply, 2, 1, 1)
{
    out[0] = in[0] * in[1];
}

PXL_STAGE(blend_screen, 2, 1, 2)
{
    out[0] = pxl_mix(in[1], 1.0f, in[0]);
}

PXL_STAGE(blend_darken, 2, 1, 1)
{
    out[0] = pxl_min(in[0], in[1]);
}

PXL_STAGE(blend_lighten, 2, 1, 1)
{
    out[0] = pxl_max(in[0], in[1]);
}

PXL_STAGE(blend_difference, 2, 1, 2)
{
    out[0] = pxl_abs(in[0] - in[1]);
}

PXL_STAGE(blend_exclusion, 2, 1, 3)
{
    out[0] = pxl_fma(-2.0f * in[0], in[1], in[0] + in[1]);
}

PXL_STAGE(blend_hard_light, 2, 1, 10)
{
    const float twice = 2.0f * pxl_saturate(in[0]), d = pxl_saturate(in[1]);
    const float darker = d * twice, lighter = pxl_mix(d, 1.0f, twice - 1.0f);
    out[0] = twice <= 1.0f ? darker : lighter;
}

PXL_STAGE(blend_soft_light, 2, 1, 22)
{
    const float strength = pxl_fma(2.0f, pxl_saturate(in[0]), -1.0f), d = pxl_saturate(in[1]);
    const float cubic = pxl_fma(pxl_fma(16.0f, d, -12.0f), d, 4.0f) * d;
    const float root = pxl_sqrt(pxl_max(d, 0.25f));
    const float down = d * (1.0f - d), up = (d <= 0.25f ? cubic : root) - d;
    out[0] = pxl_fma(strength, strength <= 0.0f ? down : up, d);
}

/* min(1, part / whole), and 0 for no part of nothing. */
PXL_INLINE float pxl_blend_ratio(float part, float whole)
{
    const float ratio = pxl_min(part / pxl_max(whole, PXL_BLEND_SLACK), 1.0f);
    return part > PXL_BLEND_SLACK ? ratio : 0.0f;
}

PXL_STAGE(blend_color_dodge, 2, 1, 16)
{
    out[0] = pxl_blend_ratio(pxl_saturate(in[1]), 1.0f - pxl_saturate(in[0]));
}

PXL_STAGE(blend_color_burn, 2, 1, 16)
{
    out[0] = 1.0f - pxl_blend_ratio(1.0f - pxl_saturate(in[1]), pxl_saturate(in[0]));
}

/* The non-separable modes are made of two stages. Each takes a straight colour, and then another
 * whose property the first is given. */

PXL_INLINE float pxl_blend_least(const float *c)
{
    return pxl_min(pxl_min(c[0], c[1]), c[2]);
}

PXL_INLINE float pxl_blend_most(const float *c)
{
    return pxl_max(pxl_max(c[0], c[1]), c[2]);
}

PXL_INLINE float pxl_blend_luminosity(const float *c)
{
    return pxl_fma(0.11f, pxl_saturate(c[2]),
                   pxl_fma(0.59f, pxl_saturate(c[1]), 0.3f * pxl_saturate(c[0])));
}

PXL_STAGE(set_saturation, 6, 3, 40)
{
    const float least = pxl_saturate(pxl_blend_least(in));
    const float range = pxl_saturate(pxl_blend_most(in)) - least;
    const float wanted =
        pxl_saturate(pxl_blend_most(in + 3)) - pxl_saturate(pxl_blend_least(in + 3));
    const float ratio = wanted / pxl_max(range, PXL_BLEND_SLACK);
    const float scale = range > PXL_BLEND_SLACK ? ratio : 0.0f;
    PXL_UNROLL
    for (int c = 0; c < 3; c++)
        out[c] = (pxl_saturate(in[c]) - least) * scale;
}

PXL_STAGE(set_luminosity, 6, 3, 50)
{
    const float own = pxl_blend_luminosity(in);
    const float wanted = pxl_min(pxl_blend_luminosity(in + 3), 1.0f);
    /* The colour spans at most 1, so it can leave the gamut on one side only. */
    const float below = own - pxl_saturate(pxl_blend_least(in));
    const float above = pxl_saturate(pxl_blend_most(in)) - own;
    const float headroom = 1.0f - wanted;
    const float room = below > wanted ? wanted : headroom, reach = below > wanted ? below : above;
    const float scale = pxl_min(room / pxl_max(reach, PXL_BLEND_SLACK), 1.0f);
    PXL_UNROLL
    for (int c = 0; c < 3; c++)
        out[c] = pxl_fma(pxl_saturate(in[c]) - own, scale, wanted);
}

#endif
