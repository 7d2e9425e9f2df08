#ifndef PXL_DIFF_FINDINGS_MATHS_H
#define PXL_DIFF_FINDINGS_MATHS_H

#include "diff/code.maths.h"

/* A loss is summed as three digits: whole units of 2^-21, and two more of 24 bits each. */
#define DIFF_LOSS_UNITS 2097152.0f
#define DIFF_DIGIT_BASE 16777216.0f

struct diff_round {
    float full, step;
};

PXL_STAGE_WITH(diff_round, 1, 1, 5)
{
    out[0] = diff_code(pxl_saturate(in[0]), p->full) * p->step;
}

PXL_STAGE(diff_saturate, 1, 1, 2)
{
    out[0] = pxl_saturate(in[0]);
}

struct diff_samples {
    float slack; /* for one value that was stored at two depths */
};

/* Two RGBA pixels; whether they differ, and by how many 16-bit code values in each channel. */
PXL_STAGE_WITH(diff_samples, 8, 5, 18)
{
    const float scale = pxl_max_abs(in[3], in[7]) > 0.0f ? 65535.0f : 0.0f;
    PXL_UNROLL
    for (int c = 0; c < 4; c++)
        out[1 + c] = pxl_abs(in[c] - in[4 + c]) * scale;
    const float largest = pxl_max_abs(pxl_max_abs(out[1], out[2]), pxl_max_abs(out[3], out[4]));
    out[0] = largest > p->slack ? 1.0f : 0.0f;
}

/* Floats are tallied by their leading 24 bits, which grow as they do. */
#define DIFF_DROPPED_BITS 7

PXL_INLINE float diff_leading_bits(float magnitude)
{
    const uint32_t bits = pxl_bits(magnitude) & 0x7fffffffu, largest = 0x7f000000u;
    const uint32_t usable = bits < 0x00800000u ? 0u : bits < largest ? bits : largest;
    return (float)(int)((usable + (1u << DIFF_DROPPED_BITS) - 1u) >> DIFF_DROPPED_BITS);
}

/* By their bits, since a device may take denormals for zero. Every NaN is the same. */
PXL_INLINE bool diff_same_float(float a, float b)
{
    const uint32_t first = pxl_bits(a) << 1, second = pxl_bits(b) << 1;
    return (pxl_bits(a) == pxl_bits(b)) | ((first | second) == 0u) |
           ((first > 0xff000000u) & (second > 0xff000000u));
}

/* Past this, a score's squares would leave the range of a sum. */
#define DIFF_LARGEST 1e14f

/* One channel of both sides, and whether others were found to differ beyond 0..1 or in NaN. */
PXL_STAGE(diff_beyond, 3, 1, 16)
{
    const float gap = (in[0] - pxl_saturate(in[0])) - (in[1] - pxl_saturate(in[1]));
    out[0] = (diff_same_float(in[0], in[1]) | (pxl_abs(gap) < 0.5f / 255.0f)) ? in[2] : 1.0f;
}

struct diff_floats {
    float slack; /* for one value that was stored at two depths; otherwise negative */
};

/* Two RGBA pixels; whether they differ, the leading bits of how much in each channel, and whether
 * they do so in a number that no score can take. */
PXL_STAGE_WITH(diff_floats, 8, 6, 80)
{
    const bool shows = (pxl_bits(in[3]) | pxl_bits(in[7])) << 1 != 0u;
    out[0] = out[5] = 0.0f;
    PXL_UNROLL
    for (int c = 0; c < 4; c++) {
        const float gap = pxl_abs(in[c] - in[4 + c]);
        const bool differs = shows & !diff_same_float(in[c], in[4 + c]) & !(gap <= p->slack);
        const bool in_range = (pxl_abs(in[c]) < DIFF_LARGEST) & (pxl_abs(in[4 + c]) < DIFF_LARGEST);
        out[0] = differs ? 1.0f : out[0];
        out[1 + c] = differs ? diff_leading_bits(gap) : 0.0f;
        out[5] = (differs & !in_range) ? 1.0f : out[5];
    }
}

PXL_STAGE(diff_scorable, 1, 1, 3)
{
    out[0] = pxl_abs(in[0]) < DIFF_LARGEST ? in[0] : 0.0f;
}

PXL_STAGE(diff_magnitude, 1, 1, 6)
{
    out[0] = diff_leading_bits(in[0]);
}

PXL_STAGE(diff_masked, 2, 1, 1)
{
    out[0] = in[0] * in[1];
}

struct diff_box {
    float width, height;
};

/* Whether a pixel counts, and its position; how far it reaches from the right, the bottom, the left
 * and the top. The largest of each give the box around all that count. */
PXL_STAGE_WITH(diff_box, 3, 4, 6)
{
    out[0] = in[0] * (p->width - in[1]);
    out[1] = in[0] * (p->height - in[2]);
    out[2] = pxl_fma(in[0], in[1], in[0]);
    out[3] = pxl_fma(in[0], in[2], in[0]);
}

struct diff_digits {
    float units;
};

PXL_STAGE_WITH(diff_digits, 1, 3, 8)
{
    const float units = in[0] * p->units;
    out[0] = pxl_floor(units);
    const float rest = (units - out[0]) * DIFF_DIGIT_BASE;
    out[1] = pxl_floor(rest);
    out[2] = (rest - out[1]) * DIFF_DIGIT_BASE;
}

/* Whether a pixel counts, and whether it is excused. */
PXL_STAGE(diff_mark, 2, 1, 1)
{
    out[0] = pxl_fma(in[1], 0.5f, in[0]);
}

#endif
