#ifndef PXL_DIFF_DISTANCE_MATHS_H
#define PXL_DIFF_DISTANCE_MATHS_H

#include "diff/code.maths.h"
#include "graph/picture.maths.h"

struct diff_yiq {
    float limit; /* of the squared distance, in the units of diff_ink() */
};

/* Two RGBA pixels; whether they are too far apart. */
PXL_STAGE_WITH(diff_yiq, 8, 1, 60)
{
    const float r = diff_ink(in[0], in[3]) - diff_ink(in[4], in[7]);
    const float g = diff_ink(in[1], in[3]) - diff_ink(in[5], in[7]);
    const float b = diff_ink(in[2], in[3]) - diff_ink(in[6], in[7]);
    const float y = diff_luma(r, g, b);
    const float i = pxl_fma(0.59597799f, r, pxl_fma(-0.27417610f, g, -0.32180189f * b));
    const float q = pxl_fma(0.21147017f, r, pxl_fma(-0.52261711f, g, 0.31114694f * b));
    const float distance = pxl_fma(0.5053f * y, y, pxl_fma(0.299f * i, i, 0.1957f * q * q));
    out[0] = distance > p->limit ? 1.0f : 0.0f;
}

struct diff_backdrop {
    uint32_t width;
};

/* A position; the colour behind translucent pixels there, in code values. */
PXL_STAGE_WITH(diff_backdrop, 2, 3, 16)
{
    const uint32_t number = (uint32_t)pxl_whole(in[1]) * p->width + (uint32_t)pxl_whole(in[0]);
    const uint32_t hash = number * 0x9E3779B1u;
    PXL_UNROLL
    for (int c = 0; c < 3; c++)
        out[c] = (hash >> (31 - c) & 1u) != 0u ? 207.0f : 48.0f;
}

/* An RGBA pixel and its backdrop; OKLab's Lr, a and b. */
PXL_STAGE(diff_oklab, 7, 3, 280)
{
    const float alpha = diff_code(in[3], 255.0f);
    float rgb[3];
    PXL_UNROLL
    for (int c = 0; c < 3; c++) {
        const float blend = pxl_fma(diff_code(in[c], 255.0f), alpha, in[4 + c] * (255.0f - alpha));
        rgb[c] = pxl_decode_srgb(blend * (1.0f / 65025.0f));
    }
    const float l =
        diff_cube_root(0.4122214708f * rgb[0] + 0.5363325363f * rgb[1] + 0.0514459929f * rgb[2]);
    const float m =
        diff_cube_root(0.2119034982f * rgb[0] + 0.6806995451f * rgb[1] + 0.1073969566f * rgb[2]);
    const float s =
        diff_cube_root(0.0883024619f * rgb[0] + 0.2817188376f * rgb[1] + 0.6299787005f * rgb[2]);

    const float scaled =
        (0.2104542553f * l + 0.7936177850f * m - 0.0040720468f * s) * (1.206f / 1.03f);
    const float u = scaled - 0.206f;
    out[0] = 0.5f * (u + pxl_sqrt(pxl_fma(u, u, 0.12f * scaled)));
    out[1] = 1.9779984951f * l - 2.4285922050f * m + 0.4505937099f * s;
    out[2] = 0.0259040371f * l + 0.7827717662f * m - 0.8086757660f * s;
}

struct diff_hyab {
    float limit;
};

/* Two OKLab colours; whether they are too far apart. */
PXL_STAGE_WITH(diff_hyab, 6, 1, 16)
{
    const float a = in[1] - in[4], b = in[2] - in[5];
    const float distance = pxl_abs(in[0] - in[3]) + pxl_sqrt(pxl_fma(a, a, b * b));
    out[0] = distance > p->limit ? 1.0f : 0.0f;
}

#endif
