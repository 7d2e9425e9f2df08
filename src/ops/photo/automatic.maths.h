#ifndef PXL_OPS_PHOTO_AUTOMATIC_MATHS_H
#define PXL_OPS_PHOTO_AUTOMATIC_MATHS_H

#include "ops/photo/histogram.maths.h"

/* Tallies take integers up to 2^24. A key is one, in the order of the values: evenly spaced from -1
 * to 1, where it holds every 16-bit code exactly, and beyond that as floats are. */
#define PXL_KEY_ZERO 8388608.0f
#define PXL_KEY_SCALE (65535.0f * 64.0f)
#define PXL_KEY_SHIFT 7

struct to_key {
    float sign;
};

/* Four values, and the greatest of their keys. A missing value has the least. */
PXL_STAGE_WITH(to_key, 4, 1, 24)
{
    float most = -1e18f;
    PXL_UNROLL
    for (int c = 0; c < 4; c++)
        most = pxl_max(pxl_is_missing(in[c]) ? -1e18f : p->sign * in[c], most);
    const float size = pxl_min(pxl_abs(most), 1e18f);
    const uint32_t beyond = (pxl_bits(pxl_max(size, 1.0f)) - pxl_bits(1.0f)) >> PXL_KEY_SHIFT;
    const float distance = pxl_rint(pxl_min(size, 1.0f) * PXL_KEY_SCALE) + (float)(int)beyond;
    out[0] = PXL_KEY_ZERO + (most < 0.0f ? -distance : distance);
}

PXL_STAGE(to_code, 1, 1, 4)
{
    out[0] = pxl_saturate(in[0]) * PXL_KEY_SCALE;
}

/* The table has the black point and a gain, which is 0 to change nothing. */
PXL_STAGE(surveyed_level, 1, 1, 5)
{
    const float black = table[0], gain = table[1];
    const float stretched = pxl_saturate((in[0] - black) * gain);
    out[0] = ((gain > 0.0f) & !pxl_is_missing(in[0])) ? stretched : in[0];
}

PXL_STAGE(surveyed_power, 1, 1, 40)
{
    out[0] = pxl_copysign(pxl_pow(pxl_abs(in[0]), table[0]), in[0]);
}

PXL_STAGE(surveyed_threshold, 1, 1, 2)
{
    out[0] = in[0] > table[0] ? 1.0f : 0.0f;
}

#endif
