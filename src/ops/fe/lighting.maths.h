#ifndef PXL_OPS_FE_LIGHTING_MATHS_H
#define PXL_OPS_FE_LIGHTING_MATHS_H

#include "graph/stage.maths.h"

/* One direction of the region: its outermost pixels, and the distance between taps. */
struct fe_sobel_axis {
    float first, last, spacing;
};

/* Sobel's slope along one direction, from the differences across the three lines of taps that run
 * that way. Leaving out what is beyond the region gives each of the specification's edge kernels.
 */
PXL_INLINE float fe_sobel(ARGUMENT_SPACE struct fe_sobel_axis *along, float at,
                          ARGUMENT_SPACE struct fe_sobel_axis *across, float line, float before,
                          float middle, float after)
{
    const float has_before = line - across->spacing >= across->first ? 1.0f : 0.0f;
    const float has_after = line + across->spacing <= across->last ? 1.0f : 0.0f;
    const float sum = pxl_fma(has_before, before, pxl_fma(has_after, after, 2.0f * middle));
    const float span =
        pxl_min(along->last - at, along->spacing) + pxl_min(at - along->first, along->spacing);
    return sum / (pxl_max(span, 1.0f) * (2.0f + has_before + has_after));
}

struct fe_normal {
    struct fe_sobel_axis x, y;
    float height;
};

/* From 3x3 alphas, x and y: a normal whose z is 1, and the height of the surface. */
PXL_STAGE_WITH(fe_normal, 11, 3, 50)
{
    const float x = in[9], y = in[10], scale = -2.0f * p->height;
    out[0] = scale * fe_sobel(&p->x, x, &p->y, y, in[2] - in[0], in[5] - in[3], in[8] - in[6]);
    out[1] = scale * fe_sobel(&p->y, y, &p->x, x, in[6] - in[0], in[7] - in[1], in[8] - in[2]);
    out[2] = p->height * in[4];
}

PXL_INLINE float fe_dot(float ax, float ay, float az, float bx, float by, float bz)
{
    return pxl_fma(ax, bx, pxl_fma(ay, by, az * bz));
}

PXL_INLINE float fe_squared(float x, float y, float z)
{
    return fe_dot(x, y, z, x, y, z);
}

struct fe_toward {
    float x, y, z;
};

/* From a point of the surface, the unit vector to the light. */
PXL_STAGE_WITH(fe_toward, 3, 3, 30)
{
    const float x = p->x - in[0], y = p->y - in[1], z = p->z - in[2];
    const float scale = pxl_reciprocal(pxl_sqrt(fe_squared(x, y, z)));
    out[0] = x * scale;
    out[1] = y * scale;
    out[2] = z * scale;
}

struct fe_spot {
    float x, y, z; /* the unit vector that it shines along */
    float exponent, least_cosine;
};

/* From the unit vector to a spot, and a brightness: what the spot leaves of that. */
PXL_STAGE_WITH(fe_spot, 4, 1, 45)
{
    const float cosine = -fe_dot(in[0], in[1], in[2], p->x, p->y, p->z);
    const float lit = in[3] * pxl_pow(pxl_min(cosine, 1.0f), p->exponent);
    out[0] = cosine >= p->least_cosine ? lit : 0.0f;
}

struct fe_diffuse {
    float reflectance;
};

/* The normal's x and y, and the unit vector to the light. */
PXL_STAGE_WITH(fe_diffuse, 5, 1, 25)
{
    const float length = pxl_sqrt(fe_squared(in[0], in[1], 1.0f));
    out[0] = p->reflectance * fe_dot(in[0], in[1], 1.0f, in[2], in[3], in[4]) / length;
}

struct fe_specular {
    float reflectance, exponent;
};

/* The same. The eye is straight above. */
PXL_STAGE_WITH(fe_specular, 5, 1, 70)
{
    const float z = in[4] + 1.0f;
    const float lengths = pxl_sqrt(fe_squared(in[0], in[1], 1.0f) * fe_squared(in[2], in[3], z));
    const float cosine = fe_dot(in[0], in[1], 1.0f, in[2], in[3], z) * pxl_reciprocal(lengths);
    out[0] = p->reflectance * pxl_pow(cosine, p->exponent);
}

#endif
