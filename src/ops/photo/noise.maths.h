#ifndef PXL_OPS_PHOTO_NOISE_MATHS_H
#define PXL_OPS_PHOTO_NOISE_MATHS_H

#include "graph/stage.maths.h"

/* A permutation in which each input bit flips half of the output's. The constants are Chris
 * Wellons's "lowbias32". */
PXL_INLINE uint32_t pxl_scramble(uint32_t bits)
{
    bits = (bits ^ (bits >> 16)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bu;
    return bits ^ (bits >> 16);
}

struct draw_uniform {
    uint32_t column_key, row_key;
};

/* From x and y, four independent numbers strictly between 0 and 1. */
PXL_STAGE_WITH(draw_uniform, 2, 4, 70)
{
    const uint32_t pixel = pxl_scramble((uint32_t)pxl_whole(in[0]) + p->column_key) -
                           pxl_scramble((uint32_t)pxl_whole(in[1]) + p->row_key);
    PXL_UNROLL
    for (int c = 0; c < 4; c++) {
        const uint32_t bits = pxl_scramble(pixel + (uint32_t)c * 0x9e3779b9u);
        out[c] = (float)(int)((bits >> 8) | 1u) * (1.0f / 16777216.0f);
    }
}

/* Two uniform numbers to two standard normal ones, by Box and Muller's method. */
PXL_STAGE(draw_normal, 2, 2, 56)
{
    const float radius = pxl_sqrt(pxl_max(-2.0f * pxl_ln(in[0]), 0.0f));
    out[0] = radius * pxl_cos_turns(in[1]);
    out[1] = radius * pxl_sin_turns(in[1]);
}

/* A uniform number to a Laplace variate of scale 1. */
PXL_STAGE(draw_laplace, 1, 1, 26)
{
    out[0] = pxl_copysign(pxl_ln(2.0f * pxl_min(in[0], 1.0f - in[0])), in[0] - 0.5f);
}

/* The remaining stages take a value and then its draws. */

struct add_noise {
    float mean, scale;
};

PXL_STAGE_WITH(add_noise, 2, 1, 2)
{
    out[0] = pxl_fma(in[1] - p->mean, p->scale, in[0]);
}

struct multiply_noise {
    float scale;
};

PXL_STAGE_WITH(multiply_noise, 2, 1, 2)
{
    out[0] = in[0] * pxl_fma(in[1], p->scale, 1.0f);
}

struct impulse_noise {
    float share;
};

PXL_STAGE_WITH(impulse_noise, 2, 1, 5)
{
    const float salted = 1.0f - in[1] <= p->share ? 1.0f : in[0];
    out[0] = in[1] < p->share ? 0.0f : salted;
}

#define PXL_POISSON_SMALL_MEAN 4.0f

/* Walks up the distribution until it passes `uniform`. For a small mean, one draw in a million
 * would need more steps. */
PXL_INLINE float pxl_poisson_small(float mean, float uniform)
{
    float chance = pxl_exp(-mean), count = 0.0f;
    PXL_UNROLL
    for (int k = 1; k <= 16; k++) {
        uniform -= chance;
        count += uniform > 0.0f ? 1.0f : 0.0f;
        /* The floor keeps denormals, which are slow, out of the product. */
        chance = pxl_max(chance * (mean * (1.0f / (float)k)), 1e-15f);
    }
    return count;
}

/* The Cornish-Fisher expansion of the quantile at which a standard normal variate is `w`. */
PXL_INLINE float pxl_poisson_large(float mean, float w)
{
    const float root = pxl_sqrt(mean), inverse = 1.0f / root, square = w * w;
    float sum = pxl_fma(pxl_fma(square, 1.0f / 270.0f, 7.0f / 810.0f), square, -8.0f / 405.0f);
    sum = pxl_fma(sum, inverse, w * pxl_fma(square, -1.0f / 72.0f, -1.0f / 36.0f));
    sum = pxl_fma(sum, inverse, pxl_fma(square, 1.0f / 6.0f, 1.0f / 3.0f));
    return pxl_max(pxl_floor(pxl_fma(root, w, mean) + sum), 0.0f);
}

struct poisson_noise {
    float photons, per_photon;
};

/* It takes a uniform draw and a normal one, and uses whichever suits the mean. */
PXL_STAGE_WITH(poisson_noise, 3, 1, 140)
{
    const float mean = pxl_clamp(in[0] * p->photons, 1e-12f, 1e18f);
    const float few = pxl_poisson_small(pxl_min(mean, PXL_POISSON_SMALL_MEAN), in[1]);
    const float many = pxl_poisson_large(pxl_max(mean, PXL_POISSON_SMALL_MEAN), in[2]);
    out[0] = (mean < PXL_POISSON_SMALL_MEAN ? few : many) * p->per_photon;
}

#endif
