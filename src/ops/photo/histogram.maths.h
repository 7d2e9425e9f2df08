#ifndef PXL_OPS_PHOTO_HISTOGRAM_MATHS_H
#define PXL_OPS_PHOTO_HISTOGRAM_MATHS_H

#include "graph/stage.maths.h"

PXL_INLINE int pxl_bin(float v)
{
    return (int)(pxl_quantize(v, 65535.0f) & 0xffffu);
}

PXL_STAGE(to_bin, 1, 1, 5)
{
    out[0] = (float)pxl_bin(in[0]);
}

/* NaN, the infinities and the huge numbers that mark where there is no data */
PXL_INLINE bool pxl_is_missing(float v)
{
    return !(pxl_abs(v) < 1e30f);
}

/* A bin from the leading bits of a float, in the order of the numbers. Missing ones go to bin 0. */
PXL_STAGE(to_rough_bin, 1, 1, 8)
{
    const uint32_t magnitude = pxl_bits(in[0]) >> 16 & 0x7fffu;
    const uint32_t bin = pxl_bits(in[0]) >> 31 != 0u ? 0x8000u - magnitude : 0x8000u + magnitude;
    out[0] = pxl_is_missing(in[0]) ? 0.0f : (float)(int)bin;
}

/* A value, which is missing where its alpha is zero. */
PXL_STAGE(unless_hidden, 2, 1, 2)
{
    out[0] = in[1] > 0.0f ? in[0] : 2e30f;
}

/* What a table of ranges has for each histogram. */
enum { PXL_RANGE_LEAST, PXL_RANGE_GAIN, PXL_RANGE_MISSING, PXL_RANGE_ENTRIES };

/* Four values, as shares of their ranges. */
PXL_STAGE(within_range, 4, 4, 16)
{
    PXL_UNROLL
    for (int c = 0; c < 4; c++) {
        const float share = (in[c] - table[PXL_RANGE_ENTRIES * c + PXL_RANGE_LEAST]) *
                            table[PXL_RANGE_ENTRIES * c + PXL_RANGE_GAIN];
        out[c] = pxl_is_missing(in[c]) ? 0.0f : share;
    }
}

/* Four values, and then their shares of the range. For each the table has the black bin and a gain,
 * which is 0 to change nothing. */
PXL_STAGE(stretch_bins, 8, 4, 48)
{
    PXL_UNROLL
    for (int c = 0; c < 4; c++) {
        const float black = table[2 * c], gain = table[2 * c + 1];
        const float stretched = pxl_saturate(((float)pxl_bin(in[4 + c]) - black) * gain);
        out[c] = ((gain > 0.0f) & !pxl_is_missing(in[c])) ? stretched : in[c];
    }
}

struct look_up_bin {
    float last_curve;
};

/* A value, its share of the range, and which of the table's curves it follows. A negative entry
 * changes nothing. */
PXL_STAGE_WITH(look_up_bin, 3, 1, 22)
{
    const int curve = (int)pxl_clamp(in[2], 0.0f, p->last_curve);
    const float entry = table[curve * 65536 + pxl_bin(in[1])];
    out[0] = ((entry < 0.0f) | pxl_is_missing(in[0])) ? in[0] : entry;
}

#endif
