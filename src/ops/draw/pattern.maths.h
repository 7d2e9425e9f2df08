#ifndef PXL_OPS_DRAW_PATTERN_MATHS_H
#define PXL_OPS_DRAW_PATTERN_MATHS_H

#include "ops/fe/move.maths.h"

struct repeat_table {
    float width, height;
};

/* From x and y, the entry of a table of rows that repeats for ever. */
PXL_STAGE_WITH(repeat_table, 2, 1, 30)
{
    const float at =
        pxl_fma(fe_wrap(in[1], 0.0f, p->height), p->width, fe_wrap(in[0], 0.0f, p->width));
    out[0] = table[(int)pxl_clamp(at, 0.0f, p->width * p->height - 1.0f)];
}

struct hald_color {
    float level;
};

/* A row holds `level` runs of red, and `level` rows hold all the greens of one blue. */
PXL_STAGE_WITH(hald_color, 2, 3, 50)
{
    const float steps = p->level * p->level;
    const float run = pxl_floor(in[0] / steps), blue = pxl_floor(in[1] / p->level);
    out[0] = (in[0] - run * steps) / (steps - 1.0f);
    out[1] = ((in[1] - blue * p->level) * p->level + run) / (steps - 1.0f);
    out[2] = blue / (steps - 1.0f);
}

#endif
