#ifndef PXL_OPS_PHOTO_FUNCTION_MATHS_H
#define PXL_OPS_PHOTO_FUNCTION_MATHS_H

#include "graph/stage.maths.h"

#define PXL_HORNER_TERMS 4

struct horner {
    float terms[PXL_HORNER_TERMS];
};

/* A value, and the polynomial of the terms before these. */
PXL_STAGE_WITH(horner, 2, 1, PXL_HORNER_TERMS)
{
    float sum = in[1];
    PXL_UNROLL
    for (int i = 0; i < PXL_HORNER_TERMS; i++)
        sum = pxl_fma(sum, in[0], p->terms[i]);
    out[0] = sum;
}

struct sinusoid {
    float frequency, phase, amplitude, bias;
};

PXL_STAGE_WITH(sinusoid, 1, 1, 16)
{
    const float wave = pxl_sin_turns(pxl_fma(p->frequency, in[0], p->phase));
    out[0] = pxl_fma(p->amplitude, wave, p->bias);
}

struct arcsin {
    float slope, centre, amplitude, bias;
};

/* Abramowitz and Stegun's formula 4.4.46. */
PXL_STAGE_WITH(arcsin, 1, 1, 24)
{
    const float sine = (in[0] - p->centre) * p->slope;
    const float t = pxl_min(pxl_abs(sine), 1.0f);
    float sum = -0.0012624911f;
    sum = pxl_fma(sum, t, 0.0066700901f);
    sum = pxl_fma(sum, t, -0.0170881256f);
    sum = pxl_fma(sum, t, 0.0308918810f);
    sum = pxl_fma(sum, t, -0.0501743046f);
    sum = pxl_fma(sum, t, 0.0889789874f);
    sum = pxl_fma(sum, t, -0.2145988016f);
    sum = pxl_fma(sum, t, 1.5707963050f);
    const float angle = pxl_fma(-pxl_sqrt(1.0f - t), sum, 1.5707963050f);
    out[0] = pxl_fma(p->amplitude, sine < 0.0f ? -angle : angle, p->bias);
}

struct arctan {
    float slope, centre, amplitude, bias;
};

/* Their formula 4.4.49, on the tangent or its reciprocal, whichever is within 1. */
PXL_STAGE_WITH(arctan, 1, 1, 28)
{
    const float tangent = (in[0] - p->centre) * p->slope;
    const float size = pxl_abs(tangent);
    const float t = pxl_min(size, 1.0f) / pxl_max(size, 1.0f);
    const float square = t * t;
    float sum = 0.0028662257f;
    sum = pxl_fma(sum, square, -0.0161657367f);
    sum = pxl_fma(sum, square, 0.0429096138f);
    sum = pxl_fma(sum, square, -0.0752896400f);
    sum = pxl_fma(sum, square, 0.1065626393f);
    sum = pxl_fma(sum, square, -0.1420889944f);
    sum = pxl_fma(sum, square, 0.1999355085f);
    sum = pxl_fma(sum, square, -0.3333314528f);
    const float shallow = pxl_fma(sum, square, 1.0f) * t;
    const float steep = 0.5f * PXL_PI - shallow;
    const float angle = size > 1.0f ? steep : shallow;
    out[0] = pxl_fma(p->amplitude, tangent < 0.0f ? -angle : angle, p->bias);
}

#endif
