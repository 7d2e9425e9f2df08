#ifndef PXL_OPS_HISTOGRAM_MATHS_H
#define PXL_OPS_HISTOGRAM_MATHS_H

#include "graph/stage.maths.h"

PXL_INLINE int pxl_bin(float v)
{
    return (int)(pxl_quantize(v, 65535.0f) & 0xffffu);
}

PXL_STAGE(to_bin, 1, 1, 5)
{
    out[0] = (float)pxl_bin(in[0]);
}

/* For each of four values the table has the black bin and a gain, which is 0 to change nothing. */
PXL_STAGE(stretch_bins, 4, 4, 40)
{
    PXL_UNROLL
    for (int c = 0; c < 4; c++) {
        const float black = table[2 * c], gain = table[2 * c + 1];
        const float stretched = pxl_saturate(((float)pxl_bin(in[c]) - black) * gain);
        out[c] = gain > 0.0f ? stretched : in[c];
    }
}

struct look_up_bin {
    float last_curve;
};

/* A value, and which of the table's curves it follows. A negative entry changes nothing. */
PXL_STAGE_WITH(look_up_bin, 2, 1, 20)
{
    const int curve = (int)pxl_clamp(in[1], 0.0f, p->last_curve);
    const float entry = table[curve * 65536 + pxl_bin(in[0])];
    out[0] = entry < 0.0f ? in[0] : entry;
}

#endif
