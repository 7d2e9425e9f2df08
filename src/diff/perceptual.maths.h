#ifndef PXL_DIFF_PERCEPTUAL_MATHS_H
#define PXL_DIFF_PERCEPTUAL_MATHS_H

#include "diff/code.maths.h"

enum { DIFF_LEVELS = 8, DIFF_BANDS = 6, DIFF_ADAPTING_LEVEL = 6 };

PXL_INLINE float diff_lab_curve(float t)
{
    const float root = diff_cube_root(t);
    return t > 216.0f / 24389.0f ? root : pxl_fma(t, 24389.0f / 27.0f / 116.0f, 16.0f / 116.0f);
}

struct diff_light {
    float backdrop; /* a code value */
};

/* An RGBA pixel, as Adobe RGB over a grey; its luminance in cd/m^2, and CIELAB's a and b. */
PXL_STAGE_WITH(diff_light, 4, 3, 260)
{
    const float alpha = diff_code(in[3], 255.0f), behind = p->backdrop * (255.0f - alpha);
    float v[3];
    PXL_UNROLL
    for (int c = 0; c < 3; c++)
        v[c] = pxl_pow(pxl_fma(diff_code(in[c], 255.0f), alpha, behind) / 65025.0f, 2.2f);
    const float x = 0.5767f * v[0] + 0.185556f * v[1] + 0.188212f * v[2];
    const float y = 0.297361f * v[0] + 0.627355f * v[1] + 0.0752847f * v[2];
    const float z = 0.0270328f * v[0] + 0.0706879f * v[1] + 0.991248f * v[2];
    const float curved_y = diff_lab_curve(y * (1.0f / 1.0000007f));
    out[0] = 100.0f * y;
    out[1] = 500.0f * (diff_lab_curve(x * (1.0f / 0.950468f)) - curved_y);
    out[2] = 200.0f * (curved_y - diff_lab_curve(z * (1.0f / 1.0889687f)));
}

/* Blurring a flat area may move it by a few units in the last place. That is no contrast, but the
 * finest bands of a wide picture weigh so much that it would pass for some. */
PXL_INLINE float diff_detail(float fine, float coarse)
{
    const float detail = pxl_abs(fine - coarse);
    return detail > 3e-7f * fine ? detail : 0.0f;
}

/* Daly's elevation of the threshold by a masking contrast. */
PXL_INLINE float diff_masking(float contrast)
{
    const float scaled = 0.0153f * pxl_pow(392.498f * contrast, 0.7f), square = scaled * scaled;
    return pxl_sqrt(pxl_sqrt(pxl_fma(square, square, 1.0f)));
}

/* Ward Larson's least visible step in luminance. */
PXL_INLINE float diff_least_step(float adapting)
{
    const float x = pxl_log2(adapting) * 0.30103f;
    const bool dim = x < -1.44f;
    const float curve =
        pxl_pow(dim ? pxl_fma(0.405f, x, 1.6f) : pxl_fma(0.249f, x, 0.65f), dim ? 2.18f : 2.7f);
    float r = x < 1.9f ? curve - 0.72f : x - 1.255f;
    r = x < -0.0184f ? x - 0.395f : r;
    r = dim ? curve - 2.86f : r;
    r = x < -3.94f ? -2.86f : r;
    return pxl_exp2(r * 3.3219281f);
}

struct diff_visible {
    float frequencies[DIFF_BANDS]; /* in cycles per degree */
    float weights[DIFF_BANDS];
};

/* Each picture's levels of blur, and then each one's a and b; whether the change can be seen. */
PXL_STAGE_WITH(diff_visible, 20, 1, 900)
{
    const float *before = in, *after = in + DIFF_LEVELS;
    const float adapting =
        pxl_max(0.5f * (before[DIFF_ADAPTING_LEVEL] + after[DIFF_ADAPTING_LEVEL]), 1e-5f);

    /* The parts of Barten's contrast sensitivity that do not depend on the frequency. */
    const float gain = 440.0f * pxl_pow(1.0f + 0.7f / adapting, -0.2f);
    const float decay = -0.3f * pxl_pow(1.0f + 100.0f / adapting, 0.15f);

    float masked = 0.0f, total = 0.0f;
    PXL_UNROLL
    for (int i = 0; i < DIFF_BANDS; i++) {
        const float detail =
            pxl_max(diff_detail(before[i], before[i + 1]), diff_detail(after[i], after[i + 1]));
        const float contrast = detail / pxl_max(pxl_max(before[i + 2], after[i + 2]), 1e-5f);
        const float d = pxl_max(pxl_exp(decay * p->frequencies[i]), 1e-30f);
        const float sensitivity = gain * p->frequencies[i] * pxl_sqrt(d * (d + 0.06f));
        masked = pxl_fma(contrast * diff_masking(contrast * sensitivity), p->weights[i], masked);
        total += contrast;
    }
    const float factor = pxl_clamp(masked / pxl_max(total, 1e-5f), 1.0f, 10.0f);

    const float a = in[16] - in[18], b = in[17] - in[19];
    const float colour = adapting >= 10.0f ? pxl_fma(a, a, b * b) : 0.0f;
    const float by_colour = colour > factor ? 1.0f : 0.0f;
    out[0] = pxl_abs(before[0] - after[0]) > factor * diff_least_step(adapting) ? 1.0f : by_colour;
}

/* Whether an RGBA pixel is hard to tell from a black backdrop, however opaque it is. */
PXL_INLINE bool diff_is_blackish(const float *pixel)
{
    const float lightest = diff_code(pxl_max3(pixel[0], pixel[1], pixel[2]), 255.0f);
    return (lightest < 64.0f) | (diff_code(pixel[3], 255.0f) == 0.0f);
}

/* Two RGBA pixels, and whether their change shows over black and over white. */
PXL_STAGE(diff_over_either, 10, 1, 24)
{
    const bool first = diff_is_blackish(in), second = diff_is_blackish(in + 4);
    const bool is_hidden = first & second & (diff_code(in[3], 255.0f) != diff_code(in[7], 255.0f));
    out[0] = is_hidden ? pxl_max(in[8], in[9]) : in[8];
}

#endif
