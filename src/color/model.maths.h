#ifndef PXL_COLOR_MODEL_MATHS_H
#define PXL_COLOR_MODEL_MATHS_H

#include "graph/stage.maths.h"

/* In sixths of a turn, from -1 to 5, and then turned by `sixths`. */
PXL_INLINE float pxl_hue_of(float r, float g, float b, float sixths)
{
    const float most = pxl_max3(r, g, b), chroma = most - pxl_min3(r, g, b);
    const float from_red = g - b, from_green = b - r, from_blue = r - g;
    const float offset = most == r ? from_red : most == g ? from_green : from_blue;
    const float primary = most == r ? 0.0f : most == g ? 2.0f : 4.0f;
    return pxl_fma(offset, pxl_reciprocal(chroma), primary + sixths);
}

PXL_INLINE void pxl_from_hue(float sixths, float chroma, float least, float *rgb)
{
    PXL_UNROLL
    for (int c = 0; c < 3; c++) {
        const float away = sixths - (float)(2 * c);
        const float distance = pxl_abs(pxl_fma(-6.0f, pxl_rint(away * (1.0f / 6.0f)), away));
        rgb[c] = pxl_fma(chroma, pxl_saturate(2.0f - distance), least);
    }
}

/* HSL has 1, and HSB 0. */
struct to_hue_model {
    int by_lightness;
};

PXL_STAGE_WITH(to_hue_model, 3, 3, 40)
{
    const float most = pxl_max3(in[0], in[1], in[2]), least = pxl_min3(in[0], in[1], in[2]);
    const float turns = pxl_hue_of(in[0], in[1], in[2], 0.0f) * (1.0f / 6.0f);
    const float sum = most + least, room = pxl_min(sum, 2.0f - sum), lightness = 0.5f * sum;
    out[0] = turns + (turns < 0.0f ? 1.0f : 0.0f);
    out[1] = (most - least) * pxl_reciprocal(p->by_lightness ? room : most);
    out[2] = p->by_lightness ? lightness : most;
}

struct from_hue_model {
    int by_lightness;
};

PXL_STAGE_WITH(from_hue_model, 3, 3, 32)
{
    const float room = 2.0f * pxl_min(in[2], 1.0f - in[2]);
    const float chroma = in[1] * (p->by_lightness ? room : in[2]);
    pxl_from_hue(6.0f * in[0], chroma, pxl_fma(p->by_lightness ? -0.5f : -1.0f, chroma, in[2]),
                 out);
}

/* Three rows, each of three factors and an offset. */
struct model_matrix {
    float rows[12];
};

PXL_STAGE_WITH(model_matrix, 3, 3, 9)
{
    const float x = in[0], y = in[1], z = in[2];
    PXL_UNROLL
    for (int c = 0; c < 3; c++)
        out[c] = pxl_fma(
            p->rows[4 * c], x,
            pxl_fma(p->rows[4 * c + 1], y, pxl_fma(p->rows[4 * c + 2], z, p->rows[4 * c + 3])));
}

/* CIELAB's cube root, which is straight near black. */
PXL_STAGE(lab_root, 1, 1, 40)
{
    const float root = pxl_pow(in[0], 1.0f / 3.0f),
                line = pxl_fma(in[0], 841.0f / 108.0f, 4.0f / 29.0f);
    out[0] = in[0] > 216.0f / 24389.0f ? root : line;
}

PXL_STAGE(lab_cube, 1, 1, 6)
{
    const float cube = in[0] * in[0] * in[0], line = (in[0] - 4.0f / 29.0f) * (108.0f / 841.0f);
    out[0] = in[0] > 6.0f / 29.0f ? cube : line;
}

PXL_STAGE(to_inks, 3, 4, 20)
{
    const float most = pxl_max3(in[0], in[1], in[2]), scale = pxl_reciprocal(most);
    PXL_UNROLL
    for (int c = 0; c < 3; c++)
        out[c] = (most - in[c]) * scale;
    out[3] = 1.0f - most;
}

PXL_STAGE(from_inks, 4, 3, 7)
{
    PXL_UNROLL
    for (int c = 0; c < 3; c++)
        out[c] = (1.0f - in[c]) * (1.0f - in[3]);
}

#endif
